"""The dialog that gives one contract a playbook of its own."""

from PySide6.QtWidgets import QListWidget, QWidget

from reviewer.app.review import Review
from reviewer.gui.common.dialogs import Dialog
from reviewer.gui.common.widgets import label
from reviewer.gui.document.decision_actions import saving
from reviewer.gui.window.review_state import ReviewState
from reviewer.matter.answering import answer_edits
from reviewer.matter.conclusions import PLAYBOOK
from reviewer.matter.contract_view import playbook_of
from reviewer.matter.file_entry import FileEntry


class ContractPlaybookDialog(Dialog):
    def __init__(self, parent: QWidget, review_state: ReviewState, review: Review, file: FileEntry) -> None:
        setup = review.setup
        playbooks = [None, *setup.playbooks.values()]
        usual = (
            f"The matter’s: {setup.playbook.name}" if setup.playbook else "The one for its kind of contract"
        )
        names = [each.name if each else usual for each in playbooks]
        own = playbook_of(file, setup).name if PLAYBOOK in file.conclusions else usual
        self.list = QListWidget()
        self.list.setObjectName("ticks")
        self.list.setAccessibleName("Playbooks")
        self.list.addItems(names)
        self.list.setCurrentRow(names.index(own) if own in names else 0)
        about = label(
            "A playbook says which types of clause need a decision. Your decisions stay.", wrap=True
        )
        above = label(file.display_name, "strong", wrap=True), about
        super().__init__(parent, "Playbook for this contract", *above, self.list, verb="Use")
        self.list.itemDoubleClicked.connect(self.accept)
        self.accepted.connect(
            lambda: saving(
                review_state,
                review.edit(file.id, answer_edits.set_contract_playbook, playbooks[self.list.currentRow()]),
            )
        )
