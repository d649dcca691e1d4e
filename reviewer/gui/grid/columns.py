"""Choosing which columns the grid shows, and making one's own."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit, QListWidget, QListWidgetItem, QRadioButton, QWidget

from reviewer.app.views.grid_view import Heading
from reviewer.gui.common.dialogs import Dialog
from reviewer.gui.common.widgets import STRETCH, button, column, label, row
from reviewer.gui.grid.forms import Form
from reviewer.gui.window.review_state import ReviewState
from reviewer.matter import setup
from reviewer.matter.setup import Column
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
            each.id: QListWidgetItem(each.name if each.own else spelled(each.name), self.list)
            for each in headings
            if each.kind != "progress"
        }
        for heading_id, item in self._items.items():
            item.setCheckState(_OFF if heading_id in hidden else _ON)
        every = row(button("All", lambda: self._tick(_ON)), button("None", lambda: self._tick(_OFF)), STRETCH)
        hint = label(
            "This changes only what the grid shows. A checklist narrows the review itself.",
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


class ColumnEditor(Form):
    def __init__(self, parent: QWidget, review_state: ReviewState, old: Column | None = None) -> None:
        self._old = old
        self.name = QLineEdit(old.name if old else "", placeholderText="On a change of control", maxLength=80)
        self.name.setAccessibleName("Name of the column")
        self.free, self.listed = (
            QRadioButton("&Free text"),
            QRadioButton("A &pick-list, with “ / ” between the choices"),
        )
        self.choices = QLineEdit(
            " / ".join(old.choices if old else ()), placeholderText="consent / notice / terminates"
        )
        self.choices.setAccessibleName("Choices")
        self.choices.textEdited.connect(lambda: self.listed.setChecked(True))
        parts = (
            column(label("Name", "strong"), self.name),
            column(label("Answers", "strong"), self.free, self.listed, self.choices),
        )
        super().__init__(
            parent, review_state, "Your own column", *parts, verb="Save column" if old else "Add column"
        )
        (self.listed if old and old.choices else self.free).setChecked(True)

    def save(self) -> None:
        typed = self.choices.text()
        # With spaces round the strokes, a choice can be "n/a".
        parts = typed.split(" / " if " / " in typed else "/")
        choices = tuple(dict.fromkeys(filter(None, map(str.strip, parts)))) * self.listed.isChecked()
        if self.listed.isChecked() and len(choices) < 2:
            self.refuse("A pick-list needs at least two choices.")
        else:
            self.arrange(setup.save_column, self.name.text(), choices, self._old.id if self._old else "")
