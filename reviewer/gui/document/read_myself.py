"""The dialog in which a lawyer records having read the pages that Reviewer could not."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QWidget

from reviewer.app.review import Review
from reviewer.gui.common import wording
from reviewer.gui.common.dialogs import Dialog
from reviewer.gui.common.widgets import STRETCH, button, label, row
from reviewer.gui.document.decision_actions import saving
from reviewer.gui.window.review_state import ReviewState
from reviewer.matter import edits
from reviewer.matter.conclusions import OTHER_PARTS, reading_of
from reviewer.matter.file_entry import FileEntry

_TICKED, _CLEAR = Qt.CheckState.Checked, Qt.CheckState.Unchecked
_ADVICE = (
    "Tick what you have read yourself. Your name and the date go into the exports. "
    "Words that Reviewer could not read are still not searched or quoted."
)


class ReadMyselfDialog(Dialog):
    def __init__(self, parent: QWidget, review_state: ReviewState, review: Review, file: FileEntry) -> None:
        self._file, self.pages = file, QListWidget()
        self.pages.setAccessibleName("What Reviewer could not read")
        for page in file.unread_pages:
            words = (
                "The parts named in the warning above the contract" if page == OTHER_PARTS else f"Page {page}"
            )
            if conclusion := file.conclusions.get(reading_of(page)):
                words += f". {wording.by_whom('Read', conclusion.who, conclusion.when)}"
            QListWidgetItem(words, self.pages).setCheckState(_TICKED if conclusion else _CLEAR)
        self.pages.setCurrentRow(0)
        tick_all = button("Tick all", self._tick_all)
        tick_all.setAutoDefault(False)
        tick_all.setVisible(len(file.unread_pages) > 1)
        above = label(file.name, "strong", wrap=True), label(_ADVICE, wrap=True)
        super().__init__(
            parent, "I read these myself", *above, self.pages, row(tick_all, STRETCH), verb="Save"
        )
        self.accepted.connect(
            lambda: saving(
                review_state, review.edit(file.id, edits.record_pages_read, file.document, self._ticked())
            )
        )

    def _tick_all(self) -> None:
        for number in range(self.pages.count()):
            self.pages.item(number).setCheckState(_TICKED)

    def _ticked(self) -> set[int]:
        pages = enumerate(self._file.unread_pages)
        return {page for number, page in pages if self.pages.item(number).checkState() == _TICKED}
