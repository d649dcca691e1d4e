"""A share being written or merged, and then what came of it."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QDialogButtonBox, QPlainTextEdit, QProgressBar, QWidget

from reviewer.gui.common.dialogs import Dialog
from reviewer.gui.common.widgets import button, label, show_text
from reviewer.gui.export.progress import ProgressState
from reviewer.matter.wording import excerpt


class TeamProgress(Dialog):
    def __init__(self, parent: QWidget, title: str) -> None:
        self.state = state = ProgressState()
        self._heading, self._words = label(role="strong", wrap=True), label(wrap=True)
        self._bar = QProgressBar(textVisible=False)
        self._bar.setAccessibleName("Progress")
        self.details = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self.details.setAccessibleName("What to know")
        super().__init__(parent, title, self._heading, self._bar, self._words, self.details)
        self._words.hide()
        self.details.hide()
        self._leave = self.buttons.button(QDialogButtonBox.StandardButton.Close)
        self._leave.setText("Cancel")
        self._leave.setAutoDefault(False)
        self.finished.connect(lambda: state.stop.set())
        self._timer = QTimer(self, interval=100)
        self._timer.timeout.connect(self._follow)
        self._timer.start()
        self._follow()

    def _follow(self) -> None:
        activity, share = self.state.latest
        self._heading.setText(f"{excerpt(activity, 55)}…")
        self._bar.setValue(round(share * 100))

    def tell(self, heading: str, words: str, notes: Sequence[tuple[str, str]]) -> None:
        self._timer.stop()
        self._bar.hide()
        self._leave.setText("Close")
        self._heading.setText(heading)
        show_text(self._words, words)
        self.details.setPlainText("\n\n".join(f"{name}: {note}" for name, note in notes))
        self.details.setVisible(bool(notes))
        self.adjustSize()

    def offer(self, words: str, then: Callable[[], object]) -> None:
        action = button(words, self.accept)
        action.clicked.connect(lambda: then())
        self.buttons.addButton(action, QDialogButtonBox.ButtonRole.ActionRole)
