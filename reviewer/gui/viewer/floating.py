"""What floats over the page: the action bar, and the definition that the keyboard asked for."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QEvent, QObject, QPoint, QRectF, QSize, Qt
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QFrame, QLabel, QToolTip, QWidget

from reviewer.gui.viewer.page_area import PageArea

CLEAR = 5  # Pixels between the bar and the highlight.
FURTHEST = 9  # Any further, and it would seem to belong to the next clause.


def place_beside(size: QSize, own: Sequence[QRectF], words: Sequence[QRectF], view: QSize) -> QPoint | None:
    """Returns a place near `own` that hides none of it and little of the other words, below if it can."""
    own = [box for box in own if box.bottom() > 0 and box.top() < view.height()]
    if not own:
        return None
    width, height = size.width(), size.height()
    top, bottom = min(box.top() for box in own), max(box.bottom() for box in own)
    left, right = min(box.left() for box in own), max(box.right() for box in own)
    xs = np.array([right - width, left, right + 2 * CLEAR, view.width()])
    away = np.arange(0, FURTHEST, 3)
    ys = np.concatenate([bottom + CLEAR + away, top - CLEAR - height - away, [own[-1].top(), own[0].top()]])
    xs = xs.clip(2, max(view.width() - width - 2, 2))
    ys = ys.clip(2, max(view.height() - height - 2, 2))
    x, y = (grid.ravel() for grid in np.meshgrid(xs, ys))

    def hidden(boxes: Sequence[QRectF], margin: float) -> np.ndarray:
        edges = np.array([box.getCoords() for box in boxes]).reshape(-1, 4, 1)
        across = np.minimum(edges[:, 2] + margin, x + width) - np.maximum(edges[:, 0] - margin, x)
        down = np.minimum(edges[:, 3] + margin, y + height) - np.maximum(edges[:, 1] - margin, y)
        return (across.clip(0) * down.clip(0)).sum(0)

    distance = (
        np.maximum(y - bottom, top - y - height).clip(0) + (left - x - width).clip(0) + (x - right).clip(0)
    )
    cost = (
        1000 * hidden(own, CLEAR - 1)
        + hidden(words, 0)
        + 100 * distance
        + width * height / 4 * (y < top - height)
    )
    best = int(cost.argmin())
    return QPoint(round(x[best]), round(y[best]))


class BarSlot(QObject):
    """Keeps a widget beside the current highlight."""

    def __init__(self, area: PageArea) -> None:
        super().__init__(area)
        self._area = area
        self._bar: QWidget | None = None
        self._tucked = False
        area.text_clicked.connect(lambda: self.tuck(True))
        area.highlight_clicked.connect(lambda: self.tuck(False))

    @property
    def room(self) -> int:
        """Returns the height to leave free below a highlight."""
        return self._bar.sizeHint().height() + 3 * CLEAR if self._bar else 0

    def hold(self, bar: QWidget) -> None:
        self._bar = bar
        bar.setParent(self._area.viewport())
        bar.setCursor(Qt.CursorShape.ArrowCursor)
        bar.setAttribute(Qt.WidgetAttribute.WA_NoMousePropagation)
        bar.installEventFilter(self)
        self.place()

    def tuck(self, tucked: bool) -> None:
        """Hides the bar or brings it back, so that the words beneath it can be read."""
        self._tucked = tucked
        self.place()

    def place(self) -> None:
        if not (bar := self._bar):
            return
        area, current, point = self._area, self._area.overlay.current, None
        size = bar.sizeHint().boundedTo(area.viewport().size())
        # It steps aside while words are being chosen, since they may be the ones beneath it.
        aside = self._tucked or area.selection() or area.caret_shown
        if current and not aside and (own := area.boxes(current.start, current.end)):
            point = place_beside(size, own, area.boxes(0, len(area.text)), area.viewport().size())
        if point is not None:
            bar.setGeometry(point.x(), point.y(), size.width(), size.height())
        bar.setVisible(point is not None)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.LayoutRequest:  # Its words have changed, and so may its size.
            self.place()
        return False


class Peek(QLabel):
    """Shows where the selected link leads. A real tooltip would go at the release of the key."""

    def __init__(self, area: PageArea) -> None:
        super().__init__(area.viewport(), wordWrap=True, margin=6, textFormat=Qt.TextFormat.RichText)
        self._area = area
        self.setFrameShape(QFrame.Shape.StyledPanel)
        self.setAutoFillBackground(True)
        self.setBackgroundRole(QPalette.ColorRole.ToolTipBase)
        self.setForegroundRole(QPalette.ColorRole.ToolTipText)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.setAccessibleName("Where the link leads")
        self.hide()

    def place(self) -> None:
        area, link, point = self._area, self._area.link_at_caret(), None
        if link and area.selection() == (link.start, link.end):
            self.setPalette(QToolTip.palette())
            self.setText(area.link_tip(link, "Press Enter"))
            width = min(440, area.viewport().width() - 20)
            self.resize(width, self.heightForWidth(width))
            point = place_beside(self.size(), area.boxes(link.start, link.end), [], area.viewport().size())
        if point is not None:
            self.move(point)
        self.setVisible(point is not None)
