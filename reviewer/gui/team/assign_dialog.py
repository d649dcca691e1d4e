"""Says who is to review which contracts."""

from collections.abc import Callable

from PySide6.QtWidgets import QComboBox, QDialogButtonBox, QLineEdit, QWidget

from reviewer.app.review import Review
from reviewer.gui.common.dialogs import Dialog
from reviewer.gui.common.row_list import ListRow, RowList
from reviewer.gui.common.widgets import button, label, row
from reviewer.gui.window.review_state import ReviewState
from reviewer.matter.file_entry import FileEntry
from reviewer.matter.team.people import LONGEST_NAME, assign, assignments, people_in
from reviewer.matter.wording import count


class AssignDialog(Dialog):
    def __init__(
        self, parent: QWidget, review_state: ReviewState, review: Review, send: Callable[[], object]
    ) -> None:
        self._review_state, self._review = review_state, review
        self._shown: list[FileEntry] = []
        self.words = QLineEdit(
            placeholderText="Filter by name, folder, tag or person", clearButtonEnabled=True
        )
        self.words.setAccessibleName(self.words.placeholderText())
        self.list = RowList("Contracts to assign", self._describe)
        self.list.setFrameShape(RowList.Shape.StyledPanel)
        self.list.setSelectionMode(RowList.SelectionMode.ExtendedSelection)
        self.person = QComboBox(editable=True, insertPolicy=QComboBox.InsertPolicy.NoInsert)
        self.person.setAccessibleName("Colleague's name")
        if field := self.person.lineEdit():
            field.setPlaceholderText("Colleague's name")
            field.setMaxLength(LONGEST_NAME)
        self._assign = button("Assign", lambda: self._give(self.person.currentText()))
        self._unassign = button("Unassign", lambda: self._give(""))
        self._totals = label(role="muted", wrap=True)
        top = row(self.words, button("Select all", self.list.selectAll))
        bottom = row(label("To:"), self.person, self._assign, self._unassign)
        bottom.setStretch(1, 1)
        super().__init__(parent, "Assign contracts", top, self.list, bottom, self._totals)
        self._assign.setDefault(True)
        self.send = button("Send a share…", self.accept)
        self.buttons.addButton(self.send, QDialogButtonBox.ButtonRole.ActionRole)
        self.accepted.connect(send)
        self.words.textChanged.connect(self._narrow)
        self.person.editTextChanged.connect(self._enable)
        self.list.selectionModel().selectionChanged.connect(self._enable)
        review_state.files_changed.connect(self._refresh)
        self.person.addItems(people_in(review.files, review.setup))
        self.person.setCurrentIndex(-1)
        self._narrow()
        self.resize(680, 560)

    def _describe(self, number: int) -> ListRow:
        file = self._shown[number]
        person = assignments(self._review.setup).get(file.id, "")
        return ListRow(file.display_name, person, file.name, trailing_tone="text", more=(file.source,))

    def _narrow(self) -> None:
        people, words = assignments(self._review.setup), self.words.text().casefold().split()

        def matches(file: FileEntry) -> bool:
            about = file.display_name, file.source, people.get(file.id, "unassigned")
            text = " ".join((*about, *(tag.name for tag in file.tags))).casefold()
            return all(word in text for word in words)

        self._shown = [file for file in self._review.files if not file.earlier and matches(file)]
        self.list.clearSelection()
        self.list.show_rows(len(self._shown), None)
        self._refresh()

    def _refresh(self) -> None:
        people = assignments(self._review.setup)
        names = [people.get(file.id, "Unassigned") for file in self._review.files if not file.earlier]
        self._totals.setText(" · ".join(f"{name}: {names.count(name):,}" for name in sorted(set(names))))
        self.send.setEnabled(bool(people))
        self.list.viewport().update()
        self._enable()

    def _selected(self) -> list[int]:
        return [self._shown[index.row()].id for index in self.list.selectionModel().selectedIndexes()]

    def _enable(self) -> None:
        number = len(self._selected())
        self._assign.setText(f"Assign {count(number, 'contract')}" if number else "Assign")
        self._assign.setEnabled(number > 0 and bool(self.person.currentText().strip()))
        self._unassign.setEnabled(number > 0)

    def _give(self, person: str) -> None:
        work = self._review.arrange(assign, self._selected(), person)
        self._review_state.when_done(work, "Nothing was assigned.")
