"""Which contracts and columns an export has: those that the grid shows, or those that the lawyer ticks."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialogButtonBox, QLayout, QListWidget, QListWidgetItem, QWidget

from reviewer.app.views.grid_view import Arranged
from reviewer.gui.common.dialogs import Dialog
from reviewer.gui.common.widgets import STRETCH, button, column, label, row
from reviewer.matter.grid import Grid
from reviewer.matter.wording import count, spelled

_ID = Qt.ItemDataRole.UserRole


@dataclass(frozen=True)
class ExportSelection:
    files: tuple[int, ...] | None = None  # Their ids, in order. None is the whole matter.
    hidden: frozenset[str] = frozenset()  # The clause types and question ids to leave out.

    @property
    def size(self) -> str:
        less = f", without {count(len(self.hidden), 'column')}" * bool(self.hidden)
        return count(len(self.files or ()), "file") + less


def selection_in(grid: Arranged) -> ExportSelection:
    """Returns the rows and columns that the grid shows."""
    shown = {each.question.id if each.question else each.name for each in grid.headings}
    hidden = frozenset(_columns(grid.table)) - shown
    return ExportSelection(tuple(each.file.id for each in grid.rows), hidden)


def _columns(table: Grid) -> dict[str, str]:
    return {each.id: each.label for each in table.questions} | {x: spelled(x) for x in table.clauses}


class _TickList(QListWidget):
    def __init__(self, name: str, entries: Iterable[tuple[object, str, bool]]) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setUniformItemSizes(True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._items = []
        for key, words, ticked in entries:
            self._items.append(item := QListWidgetItem(words, self))
            item.setData(_ID, key)
            item.setCheckState(Qt.CheckState.Checked if ticked else Qt.CheckState.Unchecked)

    def ids(self, state: Qt.CheckState) -> list[Any]:
        return [item.data(_ID) for item in self._items if item.checkState() == state]

    def with_buttons(self) -> QLayout:
        every = button("All", lambda: self._set_all(Qt.CheckState.Checked))
        none = button("None", lambda: self._set_all(Qt.CheckState.Unchecked))
        return column(row(label(self.accessibleName(), "strong"), STRETCH, every, none), self)

    def _set_all(self, state: Qt.CheckState) -> None:
        self.blockSignals(True)
        for item in self._items:
            item.setCheckState(state)
        self.blockSignals(False)
        if self._items:
            self.itemChanged.emit(self._items[0])


class SelectionDialog(Dialog):
    def __init__(self, parent: QWidget, table: Grid, before: ExportSelection) -> None:
        chosen = None if before.files is None else set(before.files)
        self.contracts = _TickList(
            "Contracts", ((x.file.id, x.name, chosen is None or x.file.id in chosen) for x in table.rows)
        )
        self.columns = _TickList(
            "Columns", ((key, words, key not in before.hidden) for key, words in _columns(table).items())
        )
        self.contracts.setMinimumSize(400, 320)
        hint = label("The schedules and the summary keep their own columns.", "muted")
        lists = row(self.contracts.with_buttons(), self.columns.with_buttons(), gap=16)
        super().__init__(parent, "Choose what to export", lists, hint, verb="Choose")
        self.setMinimumWidth(760)
        self.contracts.itemChanged.connect(self._enable)

    def _enable(self) -> None:
        self.buttons.button(QDialogButtonBox.StandardButton.Ok).setEnabled(bool(self.selection.files))

    @property
    def selection(self) -> ExportSelection:
        hidden = frozenset(self.columns.ids(Qt.CheckState.Unchecked))
        return ExportSelection(tuple(self.contracts.ids(Qt.CheckState.Checked)), hidden)
