"""Opens the wizard and the library, and shows in the status bar how teaching is going."""

from functools import partial
from importlib import import_module
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QMainWindow, QPushButton
from shiboken6 import isValid

from reviewer.app.background.serial_executor import run_in_thread
from reviewer.app.review import Review
from reviewer.app.teach.training_state import DOWNLOADING
from reviewer.gui.common.widgets import literal
from reviewer.gui.viewer.view import DocumentView
from reviewer.gui.window.commands import Commands
from reviewer.gui.window.review_state import ReviewState
from reviewer.matter.wording import excerpt

if TYPE_CHECKING:
    from reviewer.gui.teach.wizard import Wizard


class TrainingButton(QPushButton):
    """Shows training in the status bar. It preloads the wizard's modules once the window is up."""

    def __init__(
        self, window: QMainWindow, review_state: ReviewState, commands: Commands, view: DocumentView
    ) -> None:
        super().__init__(window)
        self._window, self._review_state, self._view = window, review_state, view
        self._review: Review | None = None
        self.wizard: Wizard | None = None
        self.setFlat(True)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.hide()
        self.clicked.connect(self._teach)
        commands.teach.triggered.connect(self._teach)
        review_state.type_wanted.connect(self._teach_type)
        commands.models.triggered.connect(self._open_library)
        review_state.matter_changed.connect(self._follow_matter)
        review_state.taught.connect(self._show)
        review_state.models_changed.connect(self._show)
        preload = partial(import_module, f"{__package__}.wizard")
        QTimer.singleShot(1500, self, lambda: run_in_thread("preload", preload))

    def _teach(self) -> None:
        from reviewer.gui.teach.wizard import Wizard

        if review := self._review_state.review:
            if not (self.wizard and isValid(self.wizard) and self.wizard.isVisible()):
                self.wizard = Wizard(self._window, self._review_state, review, self._view)
            self.wizard.show()
            self.wizard.activateWindow()

    def _teach_type(self, name: str) -> None:
        self._teach()
        if self.wizard and isValid(self.wizard):
            self.wizard.name_new_type(name)

    def _open_library(self) -> None:
        from reviewer.gui.teach.library import Library

        if review := self._review_state.review:
            Library(self._window, self._review_state, review).open()

    def _follow_matter(self) -> None:
        if self._review is not self._review_state.review:
            self._review = self._review_state.review
            if self.wizard and isValid(self.wizard):
                self.wizard.close()
            self._show()

    def _show(self) -> None:
        status = _status(self._review) if self._review else ""
        self.setText(literal(status))
        self.setVisible(bool(status))


def _status(review: Review) -> str:
    state = review.teacher.state
    if not state.plan:
        return ""
    from reviewer.gui.teach.progress_panel import how_far

    name = excerpt(state.plan.name, 24)
    if state.phase == "done":
        if len(state.models) == 1:
            return f"Ready to use: {name}"
        better = state.recommended is state.models[-1]
        return f"Better model ready: {name}" if better else f"Finished teaching {name}"
    unused = any((found := review.models.find(each.slot)) and not found.on for each in state.models)
    doing = "Downloading for" if state.progress.stage == DOWNLOADING else "Teaching"
    words = f"{doing} {name}: {how_far(state)}" if state.phase == "running" else f"Resume teaching {name}"
    return f"Quick model ready · {words}" if unused else words
