"""The document's sections as a tree, with the clause types that each holds."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from PySide6.QtCore import QAbstractItemModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QHeaderView, QTreeView, QWidget

from reviewer.documents.document import Section
from reviewer.gui.viewer.colours import paper_for, strong
from reviewer.gui.viewer.links import tooltip_html
from reviewer.gui.viewer.view import DocumentView

Index = QModelIndex | QPersistentModelIndex
ROOT = QModelIndex()
_Role = Qt.ItemDataRole


class SectionModel(QAbstractItemModel):
    """The tree of sections. An index's id is its section's place in `Document.sections`."""

    def __init__(self, view: DocumentView, parent: QWidget) -> None:
        super().__init__(parent)
        self._view = view
        self.sections: Sequence[Section] = ()
        self._children: dict[int, list[int]] = {}
        self._places: list[tuple[int, int]] = []  # Each section's parent (-1 for none) and row.

    def reload(self) -> None:
        self.beginResetModel()
        self.sections = self._view.document.sections if self._view.document else ()
        self._children, self._places = defaultdict(list), []
        around: list[int] = []
        for number, section in enumerate(self.sections):
            while around and self.sections[around[-1]].end <= section.start:
                around.pop()
            parent = around[-1] if around else -1
            self._places.append((parent, len(self._children[parent])))
            self._children[parent].append(number)
            around.append(number)
        self.endResetModel()

    def _under(self, parent: Index) -> Sequence[int]:
        if not parent.isValid():
            return self._children.get(-1, ())
        return self._children.get(parent.internalId(), ()) if parent.column() == 0 else ()

    def index_of(self, number: int) -> QModelIndex:
        return self.createIndex(self._places[number][1], 0, number) if number >= 0 else QModelIndex()

    def index(self, row: int, column: int, parent: Index = ROOT) -> QModelIndex:
        children = self._under(parent)
        return self.createIndex(row, column, children[row]) if 0 <= row < len(children) else QModelIndex()

    def parent(self, index: Index) -> QModelIndex:  # type: ignore[override]
        return self.index_of(self._places[index.internalId()][0]) if index.isValid() else QModelIndex()

    def rowCount(self, parent: Index = ROOT) -> int:
        return len(self._under(parent))

    def columnCount(self, parent: Index = ROOT) -> int:
        return 2

    def headerData(self, column: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole) -> Any:
        return ("Section", "Clause types")[column] if role == _Role.DisplayRole else None

    def _title(self, section: Section) -> str:
        text = self._view.document.text if self._view.document else ""
        words = section.heading or text[section.body : min(section.body + 80, section.end)]
        return " ".join(f"{section.number} {words}".split())

    def data(self, index: Index, role: int = _Role.DisplayRole) -> Any:
        roles = (_Role.DisplayRole, _Role.ToolTipRole, _Role.AccessibleTextRole, _Role.ForegroundRole)
        if not index.isValid() or role not in roles:
            return None
        section = self.sections[index.internalId()]
        title = self._title(section)
        if not index.column() and role in (_Role.DisplayRole, _Role.ForegroundRole):
            return title if role == _Role.DisplayRole else None
        names = sorted(self._view.names.touching(section.start, section.end), key=lambda name: name.quiet)
        types = list(dict.fromkeys(name.text for name in names))
        if role == _Role.DisplayRole:
            return ", ".join(types)
        if role == _Role.ForegroundRole:
            if not names:
                return None
            paper = paper_for(self._view.palette())
            return paper.faint if names[0].quiet else strong(names[0].state, paper.dark)
        held = ", ".join(types)
        return tooltip_html(title, held) if role == _Role.ToolTipRole else f"{title}. {held}".strip()


class Outline(QTreeView):
    def __init__(self, view: DocumentView, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self._view = view
        self._sections = SectionModel(view, self)
        self.setModel(self._sections)
        self.setAccessibleName("Outline of the sections")
        self.setUniformRowHeights(True)
        self.setIndentation(14)
        self.setHeaderHidden(True)
        self.header().setStretchLastSection(False)
        self.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.header().resizeSection(1, self.fontMetrics().horizontalAdvance("Cap On Liability, "))
        self.clicked.connect(self._go)
        self.activated.connect(self._go)
        view.document_changed.connect(self._sections.reload)
        view.highlights_changed.connect(self.viewport().update)
        view.position_changed.connect(self._follow)
        self._sections.reload()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self._view.document and not self._sections.sections:
            with QPainter(self.viewport()) as painter:
                painter.setPen(paper_for(self.palette()).faint)
                flags = Qt.AlignmentFlag.AlignHCenter | Qt.TextFlag.TextWordWrap
                box = self.viewport().rect().adjusted(12, 16, -12, 0)
                painter.drawText(box, flags, "No numbered or headed sections were found.")

    def _go(self, index: QModelIndex) -> None:
        section = self._sections.sections[index.internalId()]
        self._view.jump(section.start, section.body)

    def _follow(self, position: int) -> None:
        """Marks the section on screen, without opening any branch."""
        if self.hasFocus() or not self.isVisible():
            return
        number = bisect_right(self._sections.sections, position, key=lambda section: section.start) - 1
        index = shown = self._sections.index_of(number)
        while (index := index.parent()).isValid():
            if not self.isExpanded(index):
                shown = index
        self.setCurrentIndex(shown)
