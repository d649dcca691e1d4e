"""The dialog in which a lawyer records having read the pages that Reviewer could not."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QWidget

from reviewer.app.review import Review
from reviewer.gui import wording
from reviewer.gui.deciding import saving
from reviewer.gui.desk import Desk
from reviewer.gui.dialogs import Dialog
from reviewer.gui.parts import STRETCH, button, label, row
from reviewer.matter import edits
from reviewer.matter.files import FileEntry
from reviewer.matter.verdicts import OTHER_PARTS, reading_of

_TICKED, _CLEAR = Qt.CheckState.Checked, Qt.CheckState.Unchecked
_ADVICE = (
    "Tick what you have read yourself. Your name and the date go into the exports. "
    "Words that Reviewer could not read are still not searched or quoted."
)


class ReadMyselfDialog(Dialog):
    def __init__(self, parent: QWidget, desk: Desk, review: Review, file: FileEntry) -> None:
        self._file, self.pages = file, QListWidget()
        self.pages.setAccessibleName("What Reviewer could not read")
        for page in file.unread_pages:
            words = (
                "The parts named in the warning above the contract" if page == OTHER_PARTS else f"Page {page}"
            )
            if verdict := file.verdicts.get(reading_of(page)):
                words += f". {wording.by_whom('Read', verdict.who, verdict.when)}"
            QListWidgetItem(words, self.pages).setCheckState(_TICKED if verdict else _CLEAR)
        self.pages.setCurrentRow(0)
        tick_all = button("Tick all", self._tick_all)
        tick_all.setAutoDefault(False)
        tick_all.setVisible(len(file.unread_pages) > 1)
        above = label(file.name, "strong", wrap=True), label(_ADVICE, wrap=True)
        super().__init__(
            parent, "I read these myself", *above, self.pages, row(tick_all, STRETCH), verb="Save"
        )
        self.accepted.connect(
            lambda: saving(desk, review.edit(file.id, edits.record_pages_read, file.document, self._ticked()))
        )

    def _tick_all(self) -> None:
        for number in range(self.pages.count()):
            self.pages.item(number).setCheckState(_TICKED)

    def _ticked(self) -> set[int]:
        pages = enumerate(self._file.unread_pages)
        return {page for number, page in pages if self.pages.item(number).checkState() == _TICKED}
