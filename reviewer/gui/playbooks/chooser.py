"""The box that chooses the matter's playbook."""

from PySide6.QtWidgets import QComboBox, QWidget

from reviewer.gui.common.widgets import choice, row
from reviewer.gui.document.decision_actions import saving
from reviewer.gui.window.commands import Commands
from reviewer.gui.window.review_state import ReviewState
from reviewer.matter import setup


class PlaybookChoice(QWidget):
    def __init__(self, review_state: ReviewState, commands: Commands) -> None:
        super().__init__()
        self._review_state, self._commands = review_state, commands
        self._shown: setup.MatterSetup | None = None
        self.box: QComboBox = choice("Playbook", 17)
        self.box.setToolTip("The playbook says which clause types to review, what to ask and what to accept.")
        self.setLayout(row(self.box))
        self.box.activated.connect(self._choose)
        review_state.files_changed.connect(self._show)
        review_state.matter_changed.connect(self._show)
        self._show()

    def _show(self) -> None:
        review = self._review_state.review
        self.setEnabled(review is not None)
        if review and review.setup is not self._shown:
            self._shown, chosen = review.setup, review.setup.playbook
            self.box.clear()
            self.box.addItem("Playbook: by kind")
            for name in dict.fromkeys([*review.setup.playbooks, *([chosen.name] if chosen else [])]):
                self.box.addItem(name, name)
            self.box.insertSeparator(self.box.count())
            self.box.addItem("Edit playbooks…")
            self.box.setCurrentIndex(self.box.findData(chosen.name) if chosen else 0)
            self.box.view().setMinimumWidth(min(self.box.view().sizeHintForColumn(0) + 40, 600))

    def _choose(self, number: int) -> None:
        review, name = self._review_state.review, self.box.itemData(number)
        self._shown = None
        self._show()  # It changes once the choice is saved.
        if number == self.box.count() - 1:
            self._commands.playbooks.trigger()
        elif review and (name is None or name in review.setup.playbooks):
            saving(self._review_state, review.arrange(setup.choose_playbook, name))
