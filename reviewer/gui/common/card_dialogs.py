"""Dialogs that list passages or files, any of which can be opened."""

from collections.abc import Callable, Sequence

from PySide6.QtWidgets import QDialogButtonBox, QLayout, QWidget

from reviewer.gui.common.card_list import CardList, PassageCard
from reviewer.gui.common.dialogs import Dialog
from reviewer.gui.common.redline import Redline
from reviewer.gui.common.row_list import ListRow, RowList
from reviewer.gui.common.widgets import label
from reviewer.gui.window.review_state import DOCUMENT, ReviewState
from reviewer.matter.file_entry import FileEntry


class CardDialog(Dialog):
    """A dialog with a list of cards, and the current card's full text below it."""

    def __init__(
        self, parent: QWidget, title: str, top: QLayout, go: Callable[[PassageCard], object]
    ) -> None:
        self.list, self.whole = CardList(title, 2), Redline("In full")
        self._go, paper = go, self.whole.on_paper()
        super().__init__(parent, title, top, self.list, paper)
        paper.setFixedHeight(8 * self.fontMetrics().height())
        self.list.setFrameShape(RowList.Shape.StyledPanel)
        self.go = self.buttons.addButton("Show in the contract", QDialogButtonBox.ButtonRole.ActionRole)
        self.go.clicked.connect(self._open)
        self.list.entered.connect(self._open)
        self.list.doubleClicked.connect(self._open)
        self.list.ready.connect(self.show_whole)
        self.show_whole(None)
        self.resize(860, 620)
        self.list.setFocus()

    def show_whole(self, card: PassageCard | None) -> None:
        self._card = card
        self.whole.show_runs(card.body if card else ())
        self.go.setEnabled(bool(card and card.subject))

    def _open(self) -> None:
        if self._card and self._card.subject:
            self.accept()
            self._go(self._card)


def list_files(
    parent: QWidget, review_state: ReviewState, title: str, about: str, files: Sequence[tuple[FileEntry, str]]
) -> None:
    """Opens a dialog that lists files, each with a remark."""

    def describe(number: int) -> ListRow:
        file, remark = files[number]
        return ListRow(file.name, detail=remark, file_name=True, more=(file.source, remark))

    def open_it() -> None:
        review_state.turn_to(DOCUMENT)
        review_state.show(files[listed.currentIndex().row()][0].id)

    listed = RowList(title, describe)
    listed.setFrameShape(RowList.Shape.StyledPanel)
    listed.show_rows(len(files), 0)
    dialog = Dialog(parent, title, label(about, wrap=True), listed, verb="Open")
    listed.entered.connect(dialog.accept)
    listed.doubleClicked.connect(dialog.accept)
    dialog.accepted.connect(open_it)
    dialog.resize(620, 440)
    listed.setFocus()
    dialog.open()
