"""The table itself. Contracts' names are its row headings, so that they stay in view."""

from typing import Any, NamedTuple

from PySide6.QtCore import QAbstractTableModel, QPoint, QRect, QSize, Qt, Signal
from PySide6.QtGui import QContextMenuEvent, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import (
    QAbstractButton,
    QHeaderView,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
)

from reviewer.app.views.grid_view import NAME, Arranged, Heading
from reviewer.gui.common.row_list import Index, Tone
from reviewer.gui.common.widgets import tooltip
from reviewer.gui.grid import painting
from reviewer.gui.grid.cell_content import CellContent, brief_name, cell_content, under_name
from reviewer.matter.grid import GridRow
from reviewer.matter.wording import spelled

_Role = Qt.ItemDataRole
_ACROSS, _DOWN = Qt.Orientation.Horizontal, Qt.Orientation.Vertical
# In letters.
_WIDTHS = {
    "name": 35,
    "progress": 19,
    "verdicts": 27,
    "tags": 17,
    "alerts": 25,
    "date": 17,
    "question": 20,
    "clause": 27,
}


class _Place(NamedTuple):
    file_id: int | None = None
    heading_id: str = ""
    down: int = 0  # These two are for when the contract or the column has gone.
    across: int = 0


class GridModel(QAbstractTableModel):
    def __init__(self, parent: QTableView) -> None:
        super().__init__(parent)
        self.arranged: Arranged | None = None
        self.rows: tuple[GridRow, ...] = ()
        self.headings: tuple[Heading, ...] = ()
        self.working = False

    def rowCount(self, parent: Index | None = None) -> int:
        return 0 if parent is not None and parent.isValid() else len(self.rows)

    def columnCount(self, parent: Index | None = None) -> int:
        return 0 if parent is not None and parent.isValid() else len(self.headings)

    def look(self, index: Index) -> CellContent:
        return cell_content(self.rows[index.row()], self.headings[index.column()], self.working)

    def data(self, index: Index, role: int = _Role.DisplayRole) -> Any:
        if role in (_Role.DisplayRole, _Role.AccessibleTextRole):
            return self.look(index).spoken
        return tooltip(*self.look(index).more) if role == _Role.ToolTipRole else None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole) -> Any:
        if role not in (_Role.DisplayRole, _Role.AccessibleTextRole, _Role.ToolTipRole):
            return None
        if section >= len(self.headings if orientation == _ACROSS else self.rows):
            return None
        if orientation == _ACROSS:
            heading = self.headings[section]
            words = self.title(heading), self.caption(heading.id)[0]
            if role == _Role.ToolTipRole and heading.question:
                return tooltip(*words, heading.question.asks)
        else:
            words = self.rows[section].name, " · ".join(under_name(self.rows[section]))
        return tooltip(*words) if role == _Role.ToolTipRole else ", ".join(filter(None, words))

    def title(self, heading: Heading) -> str:
        return heading.name if heading.question else spelled(heading.name)

    def caption(self, heading_id: str) -> tuple[str, Tone]:
        """Returns the text under a column's name, and its tone."""
        if not self.arranged:
            return "", "muted"
        view, role = self.arranged.view, self.arranged.table.role_of(heading_id.removeprefix("clause/"))
        only = dict(view.only).get(heading_id)
        parts = (
            ("↓ sorted" if view.descending else "↑ sorted") * (view.sort == heading_id),
            f"only {only}" if only else "",
            role,
        )
        return " · ".join(filter(None, parts)), "bad" if role == "red flag" else "muted"

    def show(self, arranged: Arranged | None) -> None:
        self.beginResetModel()
        self.arranged = arranged
        self.rows, self.headings = (arranged.rows, arranged.headings) if arranged else ((), ())
        self.endResetModel()


class _CellPainter(QStyledItemDelegate):
    def __init__(self, sheet: "GridTableView") -> None:
        super().__init__(sheet)
        self._cells = sheet.cells

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        current = bool(option.state & QStyle.StateFlag.State_Selected)
        focused = bool(option.state & QStyle.StateFlag.State_HasFocus)
        painting.paint_cell(painter, option.rect, self._cells.look(index), current, focused)


class _Names(QHeaderView):
    def __init__(self, sheet: "GridTableView") -> None:
        super().__init__(_DOWN, sheet)
        self._sheet = sheet
        self.setSectionsClickable(True)
        self.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.setDefaultSectionSize(3 * self.fontMetrics().height() + 10)

    def sizeHint(self) -> QSize:
        return QSize(self._sheet.width_of("name"), 0)  # Qt's own would measure a thousand names.

    def paintSection(self, painter: QPainter, rect: QRect, section: int) -> None:
        row, current = self._sheet.cells.rows[section], self._sheet.currentIndex().row() == section
        # Sorting can put a stranger above it, which an indent would make look like its base.
        above = self._sheet.cells.rows[section - 1]
        member = section > 0 and row.base is not None and row.base in (above.file, above.base)
        painting.paint_name(painter, rect, brief_name(row), next(iter(under_name(row)), ""), member, current)


class _Headings(QHeaderView):
    def __init__(self, sheet: "GridTableView") -> None:
        super().__init__(_ACROSS, sheet)
        self._sheet = sheet
        self.setMinimumSectionSize(80)

    def sizeHint(self) -> QSize:
        return QSize(0, 2 * self.fontMetrics().height() + 10)

    def paintSection(self, painter: QPainter, rect: QRect, section: int) -> None:
        cells = self._sheet.cells
        heading = cells.headings[section]
        painting.paint_heading(painter, rect, cells.title(heading), *cells.caption(heading.id), menu=True)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        x = round(event.position().x())
        section, grip = self.logicalIndexAt(x), 4
        inside = section >= 0 and self.logicalIndexAt(x - grip) == section == self.logicalIndexAt(x + grip)
        if not inside or event.button() != Qt.MouseButton.LeftButton:
            super().mousePressEvent(event)  # On an edge, it resizes the column.
            return
        left = self.sectionViewportPosition(section)
        if x > left + self.sectionSize(section) - painting.HANDLE:
            self._ask_menu(section)
        else:
            self._sheet.sort_asked.emit(self._sheet.cells.headings[section].id)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if (section := self.logicalIndexAt(event.pos())) >= 0:
            self._ask_menu(section)

    def _ask_menu(self, section: int) -> None:
        corner = self.mapToGlobal(QPoint(max(self.sectionViewportPosition(section), 0), self.height()))
        self._sheet.heading_menu_asked.emit(self._sheet.cells.headings[section], corner)


class _Corner(QAbstractButton):
    def __init__(self, sheet: "GridTableView") -> None:
        super().__init__(sheet)
        self._cells = sheet.cells
        self.setAccessibleName("Sort by the contract's name")
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painting.paint_heading(painter, self.rect(), "Contract", *self._cells.caption(NAME), menu=False)


class GridTableView(QTableView):
    moved = Signal()
    opened = Signal()  # The current cell, by a click or Enter.
    name_clicked = Signal()
    sort_asked = Signal(str)
    heading_menu_asked = Signal(object, QPoint)
    cell_menu_asked = Signal(QPoint)

    def __init__(self) -> None:
        super().__init__()
        self.cells = GridModel(self)
        self._widths: dict[str, int] = {}
        self._opening = False
        self.setVerticalHeader(_Names(self))
        self.setHorizontalHeader(_Headings(self))
        self.setModel(self.cells)
        self.setItemDelegate(_CellPainter(self))
        self.corner = _Corner(self)
        self.setAccessibleName("Contracts by question and clause type")
        self.setFrameShape(QTableView.Shape.NoFrame)
        self.setCornerButtonEnabled(False)
        self.setShowGrid(False)
        self.setTabKeyNavigation(False)
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.setVerticalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.corner.clicked.connect(lambda: self.sort_asked.emit(NAME))
        self.verticalHeader().sectionPressed.disconnect()
        self.verticalHeader().sectionClicked.connect(self._click_name)
        self.horizontalHeader().sectionResized.connect(self._keep_width)

    @property
    def row(self) -> GridRow | None:
        index = self.currentIndex()
        return self.cells.rows[index.row()] if index.isValid() else None

    @property
    def heading(self) -> Heading | None:
        index = self.currentIndex()
        return self.cells.headings[index.column()] if index.isValid() else None

    def _usual_width(self, heading: Heading) -> int:
        return self.width_of(heading.kind) * (1 if heading.quotes is None else 3)

    def width_of(self, kind: str) -> int:
        return _WIDTHS[kind] * self.fontMetrics().horizontalAdvance("0")

    def show_arranged(self, arranged: Arranged | None) -> None:
        """Shows a new table, keeping the scroll position and the cursor's contract and column."""
        place = self._place()
        bars = {bar: bar.value() for bar in (self.horizontalScrollBar(), self.verticalScrollBar())}
        self.cells.show(arranged)
        for number, each in enumerate(self.cells.headings):
            self.setColumnWidth(number, self._widths.get(each.id) or self._usual_width(each))
        self.updateGeometries()
        for bar, value in bars.items():
            bar.setValue(value)
        self._go(place, reveal=False)
        self.corner.update()

    def go_to(self, file_id: int | None) -> None:
        self._go(self._place()._replace(file_id=file_id), reveal=True)

    def _place(self) -> _Place:
        row, heading, index = self.row, self.heading, self.currentIndex()
        return _Place(row.file.id, heading.id, index.row(), index.column()) if row and heading else _Place()

    def _go(self, place: _Place, reveal: bool) -> None:
        rows, headings = self.cells.rows, self.cells.headings
        down = next((n for n, row in enumerate(rows) if row.file.id == place.file_id), place.down)
        across = next((n for n, each in enumerate(headings) if each.id == place.heading_id), place.across)
        self.setAutoScroll(reveal)
        self.setCurrentIndex(self.cells.index(min(down, len(rows) - 1), min(across, len(headings) - 1)))
        self.setAutoScroll(True)
        self.moved.emit()

    def below_cursor(self) -> QPoint:
        return self.viewport().mapToGlobal(self.visualRect(self.currentIndex()).bottomLeft())

    def _keep_width(self, section: int, _: int, width: int) -> None:
        self._widths[self.cells.headings[section].id] = width

    def _to_row(self, number: int) -> None:
        self.setCurrentIndex(self.cells.index(number, max(self.currentIndex().column(), 0)))

    def _click_name(self, number: int) -> None:
        self._to_row(number)
        self.name_clicked.emit()

    def currentChanged(self, current: Index, previous: Index) -> None:
        super().currentChanged(current, previous)
        self.verticalHeader().viewport().update()
        self.moved.emit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.corner.setGeometry(0, 0, self.width_of("name"), self.horizontalHeader().sizeHint().height())
        self.corner.raise_()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._opening = (
            event.button() == Qt.MouseButton.LeftButton and self.indexAt(event.position().toPoint()).isValid()
        )
        super().mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        """Keeps the cursor from slipping to the next cell when a pressed one scrolls into view."""

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        if self._opening:
            self._opening = False
            self.opened.emit()

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        by_mouse = event.reason() == QContextMenuEvent.Reason.Mouse
        if by_mouse:
            point = self.viewport().mapFromGlobal(event.globalPos())
            if (index := self.indexAt(point)).isValid():
                self.setCurrentIndex(index)
            elif point.x() < 0 <= self.rowAt(point.y()):
                self._to_row(self.rowAt(point.y()))
            else:
                return
        self.cell_menu_asked.emit(event.globalPos() if by_mouse else self.below_cursor())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space):
            self.opened.emit()
        else:
            super().keyPressEvent(event)

    def keyboardSearch(self, search: str) -> None:
        """Does nothing, since letters are commands."""

    def sizeHintForColumn(self, column: int) -> int:
        return self._usual_width(self.cells.headings[column])
