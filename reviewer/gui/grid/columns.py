"""Choosing which columns the grid shows."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QWidget

from reviewer.app.views.grid_view import Heading
from reviewer.gui.common.dialogs import Dialog
from reviewer.gui.common.widgets import STRETCH, button, label, row
from reviewer.matter.wording import spelled

_ON, _OFF = Qt.CheckState.Checked, Qt.CheckState.Unchecked


class ColumnChooser(Dialog):
    def __init__(
        self,
        parent: QWidget,
        headings: Sequence[Heading],
        hidden: frozenset[str],
        then: Callable[[frozenset[str]], object],
    ) -> None:
        self.list = QListWidget()
        self.list.setObjectName("ticks")
        self.list.setAccessibleName("Columns to show")
        # Progress always shows, since it is what says that a file was not read.
        self._items = {
            each.id: QListWidgetItem(each.name if each.question else spelled(each.name), self.list)
            for each in headings
            if each.kind != "progress"
        }
        for heading_id, item in self._items.items():
            item.setCheckState(_OFF if heading_id in hidden else _ON)
        every = row(button("All", lambda: self._tick(_ON)), button("None", lambda: self._tick(_OFF)), STRETCH)
        hint = label(
            "This changes only what the grid shows. A playbook narrows the review itself.",
            "muted",
            wrap=True,
        )
        super().__init__(parent, "Choose columns", hint, self.list, every, verb="Show these")
        self.accepted.connect(
            lambda: then(
                hidden.difference(self._items)
                | {each for each, item in self._items.items() if item.checkState() == _OFF}
            )
        )
        self.resize(460, 560)

    def _tick(self, state: Qt.CheckState) -> None:
        for item in self._items.values():
            item.setCheckState(state)
