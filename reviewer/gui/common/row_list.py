"""The list that shows both files and findings.

It is a one-column table, because Qt's lists and trees call into Python for every row whenever the rows
change, and a table only for those on screen. Rows are put into words only when they are looked at.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

from PySide6.QtCore import QAbstractListModel, QModelIndex, QPersistentModelIndex, QRect, Qt, Signal
from PySide6.QtGui import QColor, QFont, QFontMetrics, QIcon, QKeyEvent, QPainter
from PySide6.QtWidgets import QHeaderView, QStyle, QStyledItemDelegate, QStyleOptionViewItem, QTableView

from reviewer.gui.common.theme import colours
from reviewer.gui.common.widgets import tooltip

Index = QModelIndex | QPersistentModelIndex
Tone = Literal["text", "muted", "good", "warning", "bad"]

_ICON, _GAP = 16, 6
_ENDING = 3  # Letters of a long name that always show, since drafts often differ only there.


@dataclass(frozen=True, slots=True)
class ListRow:
    title: str
    trailing: str = ""  # At the right of the first line.
    detail: str = ""  # The second line.
    icon: QIcon | None = None
    indent: int = 0
    caption: bool = False  # It names the rows below it.
    strong: bool = False
    file_name: bool = False  # Such titles often differ only at the end, so they are cut in the middle.
    tone: Tone = "text"
    trailing_tone: Tone = "muted"
    detail_tone: Tone = "muted"
    more: tuple[str, ...] = ()  # For the tooltip and for screen readers.
    subtitle: str = ""  # A line between the title and the detail, in a list with room for three.

    @property
    def spoken(self) -> str:
        return ", ".join(filter(None, (self.title, self.subtitle, self.trailing, self.detail)))


class RowModel(QAbstractListModel):
    def __init__(self, parent: QTableView, describe: Callable[[int], ListRow]) -> None:
        super().__init__(parent)
        self.describe = describe
        self._count = 0

    def rowCount(self, parent: Index | None = None) -> int:
        return 0 if parent is not None and parent.isValid() else self._count

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role in (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.AccessibleTextRole):
            return self.describe(index.row()).spoken
        if role == Qt.ItemDataRole.AccessibleDescriptionRole:
            return " ".join(self.describe(index.row()).more)
        if role == Qt.ItemDataRole.ToolTipRole:
            return tooltip(*self.describe(index.row()).more)
        return None

    def resize(self, count: int) -> None:
        """Adds or removes rows at the end, which unlike a reset keeps the scroll position."""
        if count > self._count:
            self.beginInsertRows(QModelIndex(), self._count, count - 1)
            self._count = count
            self.endInsertRows()
        elif count < self._count:
            self.beginRemoveRows(QModelIndex(), count, self._count - 1)
            self._count = count
            self.endRemoveRows()


class _RowDelegate(QStyledItemDelegate):
    def __init__(self, view: "RowList") -> None:
        super().__init__(view)
        self._rows = view.rows

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        self.paint_row(painter, option, self._rows.describe(index.row()))

    def paint_row(self, painter: QPainter, option: QStyleOptionViewItem, row: ListRow) -> None:
        theme = colours()
        box: QRect = option.rect
        painter.save()
        if row.caption:
            painter.fillRect(box, QColor(theme.window))
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(box, QColor(theme.chosen))
            if option.state & QStyle.StateFlag.State_HasFocus:
                painter.fillRect(box.left(), box.top(), 3, box.height(), QColor(theme.accent))
        height = option.fontMetrics.height()
        top = box.top() + (box.height() - height * (1 + bool(row.subtitle) + bool(row.detail))) // 2
        line = QRect(box.left() + 8 + 14 * row.indent, top, 0, height)
        if row.icon:
            row.icon.paint(painter, line.left(), top + (height - _ICON) // 2, _ICON, _ICON)
            line.translate(_ICON + _GAP, 0)
        line.setRight(box.right() - 8)

        def write(text: str, font: QFont, tone: Tone, room: QRect, side: Qt.AlignmentFlag) -> None:
            painter.setFont(font)
            painter.setPen(QColor(getattr(theme, tone)))
            metrics, ending = QFontMetrics(font), ""
            if row.file_name and text is row.title and metrics.horizontalAdvance(text) > room.width():
                stem = text.rpartition(".")[0] or text
                text, ending = stem[:-_ENDING], stem[-_ENDING:]
            space = room.width() - metrics.horizontalAdvance(ending)
            cut = metrics.elidedText(text, Qt.TextElideMode.ElideRight, space) + ending
            painter.drawText(room, side | Qt.AlignmentFlag.AlignVCenter, cut)

        plain, first = option.font, QFont(option.font)
        if row.strong or row.caption:
            first.setWeight(QFont.Weight.DemiBold)
        # When the two do not both fit, each is sure of some of the line.
        spare = line.width() - QFontMetrics(first).horizontalAdvance(row.title) - 2 * _GAP
        width = min(option.fontMetrics.horizontalAdvance(row.trailing) + 2, max(spare, line.width() * 2 // 5))
        left, right = Qt.AlignmentFlag.AlignLeft, Qt.AlignmentFlag.AlignRight
        room = line.adjusted(0, 0, -width - _GAP if row.trailing else 0, 0)
        write(row.title, first, "muted" if row.caption else row.tone, room, left)
        write(row.trailing, plain, row.trailing_tone, line.adjusted(line.width() - width, 0, 0, 0), right)
        if row.subtitle:
            line.translate(0, height)
            write(row.subtitle, plain, row.tone, line, left)
        write(row.detail, plain, row.detail_tone, line.translated(0, height), left)
        painter.restore()


class RowList(QTableView):
    chosen = Signal(int)  # The lawyer moved to a row.
    entered = Signal(int)  # Enter or Space.
    turned = Signal(int, bool)  # Right (True) or Left.

    def __init__(self, name: str, describe: Callable[[int], ListRow], lines: int = 2) -> None:
        super().__init__()
        self._quiet = False
        self._short: set[int] = set()
        self.rows = RowModel(self, describe)
        self.setModel(self.rows)
        self.setItemDelegate(_RowDelegate(self))
        self.setAccessibleName(name)
        self.setFrameShape(QTableView.Shape.NoFrame)
        self.setShowGrid(False)
        self.setTabKeyNavigation(False)
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.setVerticalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.horizontalHeader().hide()
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.verticalHeader().hide()
        self.verticalHeader().setMinimumSectionSize(1)
        self.verticalHeader().setDefaultSectionSize(lines * self.fontMetrics().height() + 10)

    def show_rows(self, count: int, current: int | None, short: set[int] | None = None) -> None:
        """Shows `count` rows. The `short` ones have one line, and the rest all `lines`."""
        self._quiet = True
        self.rows.resize(count)
        header, short = self.verticalHeader(), short or set()
        one_line = self.fontMetrics().height() + 8
        for number in short ^ self._short:
            if number < count:
                header.resizeSection(number, one_line if number in short else header.defaultSectionSize())
        self._short = short
        self.setAutoScroll(False)
        self.setCurrentIndex(QModelIndex() if current is None else self.rows.index(current))
        self.setAutoScroll(True)
        self._quiet = False
        self.viewport().update()

    def bring_into_view(self, number: int) -> None:
        self.updateGeometries()
        self.scrollTo(self.rows.index(number))

    def selectionChanged(self, selected: Any, deselected: Any) -> None:
        super().selectionChanged(selected, deselected)
        if not self._quiet and (indexes := selected.indexes()):
            self.chosen.emit(indexes[0].row())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        number, key = self.currentIndex().row(), event.key()
        if number >= 0 and key in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space):
            if not event.isAutoRepeat():
                self.entered.emit(number)
        elif number >= 0 and key in (Qt.Key.Key_Left, Qt.Key.Key_Right):
            self.turned.emit(number, key == Qt.Key.Key_Right)
        elif self.rows.rowCount() and key in (Qt.Key.Key_Home, Qt.Key.Key_End):
            self.setCurrentIndex(self.rows.index(0 if key == Qt.Key.Key_Home else self.rows.rowCount() - 1))
        else:
            super().keyPressEvent(event)

    def keyboardSearch(self, search: str) -> None:
        """Does nothing: letters are commands, and a disabled one must not jump to a row instead."""
