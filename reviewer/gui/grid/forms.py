"""A dialog that stays open, with all that was typed, until its change has been saved."""

from collections.abc import Callable
from concurrent.futures import Future

from PySide6.QtWidgets import QLayout, QWidget

from reviewer.app.review import Change
from reviewer.errors import UserError
from reviewer.gui.common.background import Receiver
from reviewer.gui.common.dialogs import Dialog
from reviewer.gui.common.widgets import label, show_text
from reviewer.gui.document.decision_actions import saving
from reviewer.gui.window.review_state import ReviewState
from reviewer.matter.setup import SetupEdit


class Form(Dialog):
    def __init__(
        self, parent: QWidget, review_state: ReviewState, title: str, *parts: QWidget | QLayout, verb: str
    ) -> None:
        self._review_state, self.objection = review_state, label(role="bad", wrap=True)
        super().__init__(parent, title, *parts, self.objection, verb=verb)
        self.objection.hide()

    def save(self) -> None:
        raise NotImplementedError

    def accept(self) -> None:
        self.save()

    def refuse(self, words: str) -> None:
        show_text(self.objection, words)

    def arrange(self, make: Callable[..., SetupEdit], *details: object) -> None:
        if review := self._review_state.review:
            self.commit(review.arrange(make, *details))

    def commit(self, change: Future[Change]) -> None:
        def finish(done: Future[Change]) -> None:
            if dialog.redeem(done):
                self.buttons.setEnabled(True)
                if isinstance(error := done.exception(), UserError):
                    self.refuse(str(error))
                    return
                self.done(Dialog.DialogCode.Accepted)
            saving(self._review_state, done)  # Its outcome is told even if the dialog has gone.

        self.buttons.setEnabled(False)
        dialog = Receiver(self)
        dialog.admit(change)
        self._review_state.window_results.expect(change, finish)
