"""The status bar: what was just saved, how the reading is going, and how much is decided."""

from PySide6.QtWidgets import QProgressBar, QStatusBar, QWidget

from reviewer.gui.common.widgets import ElidedLabel, button, label, show_text, tooltip
from reviewer.gui.window.commands import Commands
from reviewer.gui.window.review_state import DOCUMENT, ReviewState
from reviewer.matter.wording import spelled

_STEPS = 1000


class StatusBar(QStatusBar):
    def __init__(self, review_state: ReviewState, commands: Commands, switch: QWidget) -> None:
        super().__init__()
        self._review_state, self._commands = review_state, commands
        self.activity, self.decided = label(), label()
        self.bar = QProgressBar(maximum=_STEPS, textVisible=False)
        self.bar.setFixedWidth(140)
        self.bar.setAccessibleName("Progress of reading")
        self.cancel = button("Cancel", commands.stop.trigger)
        self.resume = button("Resume", commands.resume.trigger)
        self.decided.setToolTip("The clauses to read, and the summary")
        self.decided.setContentsMargins(16, 0, 8, 0)
        # Qt would write its messages over the switch, so they are given a label beside it.
        message = ElidedLabel()
        self.messageChanged.connect(message.setText)
        self.addPermanentWidget(switch)
        self.addPermanentWidget(message, 1)
        for part in (self.activity, self.bar, self.cancel, self.resume, self.decided):
            self.addPermanentWidget(part)
        self.setSizeGripEnabled(False)
        self.setMinimumHeight(self.cancel.sizeHint().height() + 6)

        commands.stop.triggered.connect(lambda: review_state.review.cancel() if review_state.review else None)
        commands.resume.triggered.connect(
            lambda: review_state.review.resume() if review_state.review else None
        )
        review_state.said.connect(lambda words: self.showMessage(f" {spelled(words)}", 10_000))
        review_state.progressed.connect(self._show_progress)
        review_state.files_changed.connect(self._show_progress)
        review_state.listing_changed.connect(self._show_decided)
        review_state.page_changed.connect(self._show_decided)
        review_state.contract_changed.connect(self._forget_message)
        self._show_progress()

    def _forget_message(self) -> None:
        """Clears the message, which was about the file that has just been left."""
        if not self._review_state.contract:
            self.clearMessage()

    def _show_progress(self) -> None:
        review = self._review_state.review
        progress = review.progress if review else None
        running = progress is not None and progress.running
        left = len(review.unfinished) if review and not running else 0
        if progress and running:
            self.bar.setValue(round(progress.fraction * _STEPS))
            self.activity.setToolTip(tooltip(progress.activity))
            show_text(self.activity, f"Reading {min(progress.done + 1, progress.total)} of {progress.total}")
        else:
            show_text(self.activity, f"Stopped with {left} not yet searched" if left else "")
        self.bar.setVisible(running)
        self.cancel.setVisible(running)
        self.resume.setVisible(left > 0)
        self._commands.stop.setEnabled(running)
        self._commands.resume.setEnabled(left > 0)

    def _show_decided(self) -> None:
        listing = self._review_state.listing if self._review_state.page == DOCUMENT else None
        self.decided.setText(
            f"{listing.decided} of {listing.total} decided" if listing and listing.total else ""
        )
