"""One wording in full, against the standard, with the contracts that use it."""

from concurrent.futures import Future

from PySide6.QtCore import Signal
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QApplication, QBoxLayout, QPlainTextEdit, QPushButton, QWidget

from reviewer.app.review import Change
from reviewer.app.views.comparison import Comparison, Standard, Use, Wording
from reviewer.gui.common.dialogs import Dialog
from reviewer.gui.common.redline import Redline, plain
from reviewer.gui.common.row_list import ListRow, RowList
from reviewer.gui.common.widgets import ElidedLabel, button, column, label, literal, row
from reviewer.gui.document.decision_actions import NOT_SAVED
from reviewer.gui.document.entry_rows import TONES
from reviewer.gui.viewer.highlights import state_icon
from reviewer.gui.window.review_state import DOCUMENT, ReviewState
from reviewer.matter import edits
from reviewer.matter.drafts.text_diff import Run
from reviewer.matter.wording import count, spelled

UNLIKE = 0.25  # Below this likeness a redline is mostly noise, and is shown only when asked for.


def _headed(words: QWidget, *controls: QWidget) -> QBoxLayout:
    layout = row(words, *controls, gap=8, margins=(0, 5, 0, 0))
    layout.setStretch(0, 1)
    return layout


class CompareDetail(QWidget):
    changed = Signal()
    opened = Signal()

    def __init__(self, review_state: ReviewState) -> None:
        super().__init__()
        self._review_state = review_state
        self._comparison: Comparison | None = None
        self.wording: Wording | None = None
        self._runs: tuple[Run, ...] | None = None
        self._redline = review_state.receiver(self)
        self._waiting = False  # A change is on its way, so what is shown is about to be out of date.
        self.standard_title, self.uses_title = ElidedLabel("strong"), ElidedLabel("strong")
        self.standard, self.words = Redline("The standard"), Redline("This wording")
        self.marked = QPushButton()
        self.marked.setCheckable(True)
        self._own = button("Use your own…", self._ask_own)
        self._commonest = button("Use the commonest", lambda: self._set_standard(None))
        self._make_standard = button("Make it the standard", self._choose)
        self.uses = RowList("Contracts with this wording", self._describe)
        self.uses.setFrameShape(RowList.Shape.StyledPanel)
        self.accept, self.reject = button("", self._accept), button("Reject this one (R)", self._reject)
        self.limits = ElidedLabel("muted")
        self._heading, self._paper = QWidget(), self.words.on_paper()
        self._heading.setLayout(_headed(label("This wording", "strong"), self.marked, self._make_standard))
        layout = column(_headed(self.standard_title, self._commonest, self._own), margins=(12, 2, 12, 10))
        layout.addWidget(self.standard.on_paper(), 3)
        layout.addWidget(self._heading)
        layout.addWidget(self._paper, 5)
        layout.addLayout(_headed(self.uses_title, self.reject, button("Open", self.open)))
        layout.addWidget(self.uses, 3)
        layout.addLayout(_headed(self.limits, self.accept))
        self.setLayout(layout)
        self.marked.toggled.connect(self._show_words)
        self.uses.entered.connect(self.open)
        self.uses.doubleClicked.connect(self.open)
        self.uses.chosen.connect(self._enable)
        for key, pressed in (("A", self.accept), ("R", self.reject)):
            QShortcut(QKeySequence(key), self, pressed.click).setAutoRepeat(False)

    def show_wording(self, comparison: Comparison, wording: Wording, fresh: bool = False) -> None:
        """Shows a wording. A `fresh` comparison includes any pending change, so the buttons work again."""
        assert comparison.standard
        standard, before = comparison.standard, self._pair()
        self._comparison, self.wording = comparison, wording
        self._waiting &= not fresh
        source = "the wording you chose" if standard.uses else "your own wording"
        if not comparison.chosen:
            source = "the commonest wording" if standard.contracts > 1 else "the most typical wording"
        self.standard_title.setText(f"Standard: {source}")
        self.standard.show_runs(plain(standard.words))
        self._commonest.setVisible(comparison.chosen)
        for part in (self._heading, self._paper):
            part.setVisible(wording is not standard)
        self.uses_title.setText(
            f"In {count(wording.contracts, 'contract')}, word for word"
            if wording.uses
            else "No contract has it word for word"
        )
        same = before == self._pair()
        at = min(max(self.uses.currentIndex().row(), 0), len(wording.uses) - 1) if same else 0
        self.uses.show_rows(len(wording.uses), at if wording.uses else None)
        self._enable()
        if same:
            return
        self.uses.scrollToTop()
        self._redline.drop()
        self._runs = None
        self.marked.setChecked(wording is not standard and wording.likeness >= UNLIKE)
        self._show_words()
        if review := self._review_state.review:
            redlines = review.compare.redlines(standard, [wording])
            self._review_state.when_done(redlines, "", self._take_redline, via=self._redline)

    def clear(self) -> None:
        self._redline.drop()
        self._comparison = self.wording = self._runs = None
        self.uses.show_rows(0, None)
        for words in (self.standard, self.words):
            words.show_runs(())
        self._enable()

    def _pair(self) -> object:
        standard = self._comparison and self._comparison.standard
        return standard and self.wording and (standard.id, self.wording.id)

    def _take_redline(self, redlines: list[tuple[Run, ...]]) -> None:
        self._runs = redlines[0]
        self._show_words()

    def _show_words(self) -> None:
        self.marked.setText("Hide redline" if self.marked.isChecked() else "Show redline")
        if self.wording:
            self.words.show_runs((self.marked.isChecked() and self._runs) or plain(self.wording.words))

    @property
    def _use(self) -> Use | None:
        number = self.uses.currentIndex().row()
        return self.wording.uses[number] if self.wording and number >= 0 else None

    def _enable(self) -> None:
        left = len(self.wording.undecided) if self.wording else 0
        clause = literal(spelled(self._comparison.clause)) if self._comparison else ""
        self.accept.setText(f"Accept {f'all {left:,} undecided' if left > 1 else 'it'} as {clause} (A)")
        self.accept.setEnabled(left > 0 and not self._waiting)
        self.reject.setEnabled(self._use is not None and not self._waiting)
        limits = "Only the type is confirmed, never risk or answers." if left > 1 else ""
        self.limits.setText("Saving…" if self._waiting else limits)

    def _describe(self, number: int) -> ListRow:
        assert self.wording
        file, instance = self.wording.uses[number].file, self.wording.uses[number].instance
        return ListRow(
            file.display_name,
            " · ".join(filter(None, (instance.place, instance.state))),
            file.name if file.name != file.display_name else "",
            icon=state_icon(instance.state, QApplication.palette()),
            file_name=file.name == file.display_name,
            trailing_tone=TONES[instance.state],
            more=(file.source,),
        )

    def open(self) -> None:
        if use := self._use:
            self.opened.emit()
            self._review_state.turn_to(DOCUMENT)
            self._review_state.show(use.file.id, use.instance.key)

    def _accept(self) -> None:
        review, wording = self._review_state.review, self.wording
        if review and wording and self._comparison:
            if len(wording.undecided) > 1:
                self._save(review.compare.accept_all(self._comparison.clause, wording))
            else:
                use = wording.undecided[0]
                self._save(review.edit(use.file.id, edits.decide, [use.instance.key], "accepted"))

    def _reject(self) -> None:
        if (review := self._review_state.review) and (use := self._use):
            self._save(review.edit(use.file.id, edits.decide, [use.instance.key], "rejected"))

    def _save(self, edit: Future[Change]) -> None:
        def saved(change: Change) -> None:
            self._review_state.said.emit(f"Saved: {change.label}")
            self.changed.emit()

        self._waiting = True
        self._enable()
        self._review_state.when_done(edit, NOT_SAVED, saved, self.changed.emit)

    def _choose(self) -> None:
        if use := self._use:
            self._set_standard(Standard(document=use.file.document or "", start=use.instance.start))

    def _ask_own(self) -> None:
        standard = self._comparison and self._comparison.standard
        field = QPlainTextEdit(standard.words if standard and not standard.uses else "")
        field.setAccessibleName("Your standard wording")
        field.setTabChangesFocus(True)
        prompt = label("Type or paste the wording to compare with. It is saved in the matter.", wrap=True)
        dialog = Dialog(self, "Your own standard", prompt, field, verb="Use it")

        def use() -> None:
            if words := field.toPlainText().strip():
                self._set_standard(Standard(words))

        dialog.accepted.connect(use)
        dialog.open()

    def _set_standard(self, standard: Standard | None) -> None:
        if (review := self._review_state.review) and self._comparison:
            saved = review.compare.set_standard(self._comparison.clause, standard)
            self._review_state.when_done(
                saved, "The standard was not changed.", lambda _: self.changed.emit()
            )
