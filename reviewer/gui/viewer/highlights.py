"""Marks on the words, names in the margin, and the badges that tell their states apart."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from typing import Generic, Literal, TypeVar

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QIcon, QPainter, QPalette, QPen, QPixmap, QPolygonF

from reviewer.gui.viewer.colours import DARK, LIGHT, is_dark, strong

State = Literal["undecided", "accepted", "rejected", "flagged"]

# Where highlights overlap, the words take the colour of the state that comes first here.
RANK: dict[State, int] = {"flagged": 0, "undecided": 1, "accepted": 2, "rejected": 3}


@dataclass(frozen=True, slots=True)
class PageMark:
    key: Hashable
    start: int
    end: int
    state: State = "undecided"
    label: str = ""  # Shown on hovering.
    faint: bool = False  # It is underlined, and takes its colour only while it is current.
    score: float = 0  # Of several on the same words, a click picks the highest.


@dataclass(frozen=True, slots=True)
class MarginLabel:
    """A type's name beside a clause, whose whole extent is `start` to `end`."""

    key: Hashable
    start: int
    end: int
    text: str
    state: State = "undecided"
    quiet: bool = False  # It is only a weak candidate, or the playbook does not ask for it.
    label: str = ""  # Shown on hovering.
    beside: tuple[int, int] | None = None  # The type's own words, where they are only part of the clause.


Item = TypeVar("Item", PageMark, MarginLabel)


class SpanIndex(Generic[Item]):
    """Marks or names, to look up by key or by place. Those of one span keep their order."""

    def __init__(self, items: Iterable[Item] = ()) -> None:
        self.all: list[Item] = sorted(items, key=lambda item: (item.start, item.end))
        self.by_key: dict[Hashable, Item] = {item.key: item for item in self.all}
        self.starts = np.array([item.start for item in self.all], dtype=np.int64)
        self.ends = np.array([item.end for item in self.all], dtype=np.int64)

    def touching(self, start: int, end: int) -> list[Item]:
        return [self.all[i] for i in np.flatnonzero((self.starts < end) & (self.ends > start))]


def stretches(
    highlights: Sequence[PageMark], current: PageMark | None = None
) -> list[tuple[int, int, State]]:
    """Splits overlapping highlights into spans that do not overlap, so that no word is tinted twice."""
    edges = sorted({edge for highlight in highlights for edge in (highlight.start, highlight.end)})
    states: list[State | None] = [None] * max(len(edges) - 1, 0)
    index = {edge: i for i, edge in enumerate(edges)}
    for highlight in sorted(highlights, key=lambda highlight: (highlight is current, -RANK[highlight.state])):
        first, last = index[highlight.start], index[highlight.end]
        states[first:last] = [highlight.state] * (last - first)
    found: list[tuple[int, int, State]] = []
    for (start, end), state in zip(pairwise(edges), states, strict=True):
        if found and found[-1][1:] == (start, state):
            found[-1] = (found[-1][0], end, found[-1][2])
        elif state:
            found.append((start, end, state))
    return found


def _points(*coordinates: float) -> QPolygonF:
    return QPolygonF([QPointF(x, y) for x, y in zip(coordinates[::2], coordinates[1::2], strict=True)])


def draw_badge(painter: QPainter, box: QRectF, state: State, dark: bool) -> None:
    """Draws a state's badge. Each has its own shape, for those who cannot tell the colours apart."""

    def pen(colour: QColor, width: float) -> QPen:
        return QPen(colour, width, Qt.PenStyle.SolidLine, Qt.PenCapStyle.RoundCap, Qt.PenJoinStyle.RoundJoin)

    colour = strong(state, dark)
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.translate(box.topLeft())
    painter.scale(box.width() / 16, box.height() / 16)
    painter.setPen(pen(colour, 2))
    painter.setBrush(Qt.BrushStyle.NoBrush if state == "undecided" else colour)
    if state == "undecided":
        painter.drawEllipse(QPointF(8, 8), 5.3, 5.3)
    elif state == "accepted":
        painter.drawEllipse(QPointF(8, 8), 6.2, 6.2)
        painter.setPen(pen((DARK if dark else LIGHT).fill, 1.9))
        painter.drawPolyline(_points(4.7, 8.2, 7, 10.6, 11.3, 5.6))
    elif state == "rejected":
        painter.drawPolyline(_points(4, 4, 12, 12))
        painter.drawPolyline(_points(12, 4, 4, 12))
    else:
        painter.drawPolygon(_points(4, 14.5, 4, 2, 13, 5.5, 4, 9))
    painter.restore()


def badge_picture(state: State, dark: bool, size: int, ratio: float = 1) -> QPixmap:
    picture = QPixmap(round(size * ratio), round(size * ratio))
    picture.setDevicePixelRatio(ratio)
    picture.fill(Qt.GlobalColor.transparent)
    with QPainter(picture) as painter:
        draw_badge(painter, QRectF(0, 0, size, size), state, dark)
    return picture


def state_icon(state: State, palette: QPalette) -> QIcon:
    """Returns the page's badge for a state as an icon, for use in lists."""
    return _state_icon(state, is_dark(palette))


@cache
def _state_icon(state: State, dark: bool) -> QIcon:
    icon = QIcon()
    for size in (16, 32, 48):
        icon.addPixmap(badge_picture(state, dark, size))
    return icon
