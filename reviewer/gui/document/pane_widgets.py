"""Small widgets that the summary and the card share."""

from collections.abc import Callable

from PySide6.QtCore import QPoint, QRect, QSize, Qt
from PySide6.QtGui import QAction, QMouseEvent
from PySide6.QtWidgets import QLabel, QLayout, QLayoutItem, QPushButton, QWidget

from reviewer.gui.common.widgets import button_for

_GAP = 3


def set_style(widget: QWidget, name: str, value: str) -> None:
    """Sets a property that the style sheet selects by, which Qt does not notice by itself."""
    if widget.property(name) != value:
        widget.setProperty(name, value)
        if widget.testAttribute(Qt.WidgetAttribute.WA_WState_Polished):  # Or it is styled when first shown.
            widget.style().unpolish(widget)
            widget.style().polish(widget)


def discard(widget: QWidget) -> None:
    widget.hide()
    widget.deleteLater()


def link_for(action: QAction, text: str) -> QPushButton:
    """Returns a quiet button for something that most reviews do without."""
    made = button_for(action, text)
    made.setFlat(True)
    return made


class LinkLabel(QLabel):
    """Plain text that wraps, and can be clicked while it is linked."""

    def __init__(self, clicked: Callable[[], object]) -> None:
        super().__init__(wordWrap=True)
        self.setTextFormat(Qt.TextFormat.PlainText)
        self._clicked = clicked

    def set_linked(self, linked: bool) -> None:
        set_style(self, "role", "link" if linked else "muted")
        self.setCursor(Qt.CursorShape.PointingHandCursor if linked else Qt.CursorShape.ArrowCursor)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._clicked()


class FlowLayout(QLayout):
    """Lays widgets out as words are, starting a new line when one is full."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self._items: list[QLayoutItem] = []
        self.setContentsMargins(0, 0, 0, 0)

    def addItem(self, item: QLayoutItem) -> None:
        self._items.append(item)

    def count(self) -> int:
        return len(self._items)

    def itemAt(self, index: int) -> QLayoutItem | None:
        return self._items[index] if 0 <= index < len(self._items) else None

    def takeAt(self, index: int) -> QLayoutItem | None:
        return self._items.pop(index) if 0 <= index < len(self._items) else None

    def hasHeightForWidth(self) -> bool:
        return True

    def heightForWidth(self, width: int) -> int:
        return max((box.bottom() + 1 for box in self._boxes(width)), default=0)

    def sizeHint(self) -> QSize:
        return QSize(60, self.heightForWidth(10_000))

    def setGeometry(self, area: QRect) -> None:
        super().setGeometry(area)
        for item, box in zip(self._items, self._boxes(area.width()), strict=True):
            item.setGeometry(box.translated(area.topLeft()))

    def _boxes(self, width: int) -> list[QRect]:
        boxes, x, y = [], 0, 0
        for item in self._items:
            if item.isEmpty():
                boxes.append(QRect())
                continue
            size = item.sizeHint().boundedTo(QSize(width, 10_000))
            if x and x + size.width() > width:
                x, y = 0, y + size.height() + _GAP
            boxes.append(QRect(QPoint(x, y), size))
            x += size.width() + _GAP
        return boxes
