"""Shows which columns of a table were taken for what, and lets the lawyer say otherwise."""

from collections.abc import Sequence

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QGridLayout, QMenu, QPushButton, QSizePolicy, QWidget

from reviewer.gui.common.widgets import label, literal
from reviewer.gui.teach.steps import drop_down
from reviewer.matter.wording import excerpt
from reviewer.training.data.columns import Columns
from reviewer.training.data.tables import ExampleTable

_SEPARATORS = {
    "One label": "",
    "Several, by ;": ";",
    "Several, by ,": ",",
    "Several, by |": "|",
    "One a line": "\n",
}


class _MultiSelectButton(QPushButton):
    """A drop-down list in which any number can be ticked."""

    changed = Signal()

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setAutoDefault(False)
        self.setStyleSheet("text-align: left")
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._menu = QMenu(self)
        self._menu.triggered.connect(self._turned)
        self.setMenu(self._menu)

    @property
    def ticked(self) -> tuple[str, ...]:
        return tuple(action.data() for action in self._menu.actions() if action.isChecked())

    def offer(self, names: Sequence[str], ticked: Sequence[str]) -> None:
        self._menu.clear()
        for name in names:
            action = self._menu.addAction(literal(name))
            action.setData(name)
            action.setCheckable(True)
            action.setChecked(name in ticked)
        self._name()

    def _name(self) -> None:
        self.setText(literal(excerpt(", ".join(self.ticked), 22)) or "(none)")

    def _turned(self) -> None:
        self._name()
        self.changed.emit()


class ColumnPicker(QWidget):
    changed = Signal(object)
    sheet_chosen = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.text, self.labels = drop_down("Column of the text"), _MultiSelectButton("Columns of the labels")
        self.document, self.choices = (
            drop_down("Column of the document"),
            _MultiSelectButton("Columns of the choices"),
        )
        self.separator, self.sheet = drop_down("Labels in one cell"), drop_down("Sheet")
        self.blank = QCheckBox("An empty label means that no label fits")
        self._sheet_name = label("Sheet", "muted")
        for words, separator in _SEPARATORS.items():
            self.separator.addItem(words, separator)
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setVerticalSpacing(3)
        named = {"Text": self.text, "Label": self.labels, "In each label cell": self.separator}
        named |= {"From which document": self.document, "Multiple choices": self.choices}
        for place, (name, box) in enumerate(named.items()):
            grid.addWidget(label(name, "muted"), 0, place)
            grid.addWidget(box, 1, place)
            grid.setColumnStretch(place, 1)
        grid.addWidget(self._sheet_name, 0, len(named))
        grid.addWidget(self.sheet, 1, len(named))
        grid.addWidget(self.blank, 2, 0, 1, len(named))
        signals = (self.text.activated, self.document.activated, self.separator.activated, self.blank.clicked)
        for signal in (*signals, self.labels.changed, self.choices.changed):
            signal.connect(self._tell)
        self.sheet.textActivated.connect(self.sheet_chosen)

    def offer(self, table: ExampleTable, columns: Columns) -> None:
        for box, names, chosen in (
            (self.text, table.header, columns.text),
            (self.document, (None, *table.header), columns.document),
            (self.sheet, table.sheets, next(iter(table.sheets), None)),
        ):
            box.clear()
            for name in names:
                box.addItem(name or "(none)", name)
            box.setCurrentIndex(max(box.findData(chosen), 0))
        self.labels.offer(table.header, columns.labels)
        self.choices.offer(table.header, columns.choices)
        self.separator.setCurrentIndex(self.separator.findData(columns.separator))
        self.blank.setChecked(columns.blank_is_none)
        for part in (self._sheet_name, self.sheet):
            part.setVisible(len(table.sheets) > 1)
        self.show()

    def _tell(self) -> None:
        self.changed.emit(
            Columns(
                self.text.currentData(),
                self.labels.ticked,
                self.document.currentData(),
                self.choices.ticked,
                self.separator.currentData(),
                self.blank.isChecked(),
            )
        )
