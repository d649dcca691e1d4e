"""A document as a stack of slabs (pages, paragraphs, table rows), and where each character sits on it.

Everything here is in points. A slab is laid out only when it is needed, and until then its height is a
guess, so a `y` is good only until the next slab is laid out. What must last is kept as a `Place`.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from reviewer.documents.document import Aside
from reviewer.gui.viewer.colours import Paper

KEPT_SLABS = 400


class LaidOutLine(Protocol):
    """A line of contract text, in its slab's coordinates."""

    start: int
    end: int
    box: QRectF

    def span(self, start: int, end: int) -> QRectF:
        """Returns the box around some of its characters."""

    def offset_at(self, point: QPointF) -> int:
        """Returns the gap between characters that is nearest to a point."""


class Drawing(Protocol):
    def draw(self, painter: QPainter, paper: Paper) -> None: ...


@dataclass(frozen=True)
class Slab:
    height: float
    lines: Sequence[LaidOutLine] = ()  # In the order of the text.
    drawings: Sequence[Drawing] = ()
    tips: Sequence[tuple[QRectF, str]] = ()  # Words to show on hovering, such as a footnote's.


class Place(NamedTuple):
    slab: int
    down: float


class Sheet:
    def __init__(
        self, width: float, starts: Sequence[int], heights: Sequence[float], length: int, paper: Paper
    ) -> None:
        self.width = width
        self.paper = paper
        self.length = length
        self.blank = 0.0  # How far from the left edge the words begin. The margin's names may use it.
        self.used = width  # How much of the width, from the left, must be in view when the sheet is fitted.
        self.gap = 0.0  # What each slab leaves without paper at its foot.
        self.unread: list[int] = []  # The slabs that stand for pages whose words are not known.
        self._starts = starts
        self._heights = np.array(heights, dtype=np.float64)
        self._tops: NDArray[np.float64] | None = None
        self._slabs: dict[int, Slab] = {}

    def lay_out(self, index: int) -> Slab:
        raise NotImplementedError

    def aside_place(self, aside: Aside) -> Place:
        """Returns where a header, footer or comment is shown."""
        raise NotImplementedError

    def draw(self, painter: QPainter, index: int, seen: QRectF) -> None:
        """Draws a slab, of which `seen` is on screen, with the painter's origin at its top left."""
        for drawing in self.slab(index).drawings:
            drawing.draw(painter, self.paper)

    def begin(self, painter: QPainter, seen: QRectF) -> None:
        """Called before the slabs on screen are drawn, with the part of the sheet that they fill."""

    def finish(self) -> None:
        """Called after they have been drawn."""

    def page_number(self, index: int) -> int | None:
        return None

    def __len__(self) -> int:
        return len(self._starts)

    @property
    def tops(self) -> NDArray[np.float64]:
        """Returns where each slab starts, and then where the last one ends."""
        if self._tops is None:
            self._tops = np.concatenate(([0], np.cumsum(self._heights)))
        return self._tops

    @property
    def height(self) -> float:
        return float(self.tops[-1])

    def slab(self, index: int) -> Slab:
        slab = self._slabs.pop(index, None) or self.lay_out(index)
        self._slabs[index] = slab
        if len(self._slabs) > KEPT_SLABS:
            del self._slabs[next(iter(self._slabs))]
        if self._heights[index] != slab.height:
            self._heights[index] = slab.height
            self._tops = None
        return slab

    def measure(self, place: Place, above: float, below: float) -> None:
        """Lays out what lies around a place, so that distances from it are exact."""
        index, reach = place.slab, place.down
        while index > 0 and reach < above:
            index -= 1
            reach += self.slab(index).height
        index, reach = place.slab, -place.down
        while index < len(self) and reach < below:
            reach += self.slab(index).height
            index += 1

    def place(self, y: float) -> Place:
        index = min(max(int(self.tops.searchsorted(y, side="right")) - 1, 0), len(self) - 1)
        return Place(index, y - float(self.tops[index]))

    def y(self, place: Place) -> float:
        return float(self.tops[place.slab]) + place.down

    def slab_of(self, offset: int) -> int:
        """Returns the slab that holds an offset: the last, since an empty one starts where the next does."""
        return max(bisect_right(self._starts, offset) - 1, 0)

    def text_within(self, slabs: range, seen: QRectF) -> tuple[int, int]:
        """Returns the shortest span of text that holds every line in part of the sheet."""
        lines: list[LaidOutLine] = []
        for index in slabs:
            top, bottom = (y - float(self.tops[index]) for y in (seen.top(), seen.bottom()))
            lines += [
                line for line in self.slab(index).lines if line.box.bottom() > top and line.box.top() < bottom
            ]
        return (lines[0].start, lines[-1].end) if lines else (0, 0)

    def rough_ys(self, offsets: NDArray[np.int64]) -> NDArray[np.float64]:
        """Estimates how far down the sheet characters sit, without laying anything out."""
        return np.interp(offsets + 0.5, np.append(self._starts, self.length + 1), self.tops)

    def boxes(self, start: int, end: int, slabs: range) -> list[QRectF]:
        """Returns a box for each line of a span, as far as it lies in `slabs`."""
        found = []
        for index in range(max(self.slab_of(start), slabs.start), min(self.slab_of(end - 1) + 1, slabs.stop)):
            lines = self.slab(index).lines
            top = float(self.tops[index])
            first = bisect_right(lines, start, key=lambda line: line.end)
            for line in lines[first : bisect_left(lines, end, key=lambda line: line.start)]:
                whole = start <= line.start and line.end <= end
                box = line.box if whole else line.span(max(start, line.start), min(end, line.end))
                if box.width() > 0 and box.height() > 0:
                    found.append(box.translated(0, top))
        return found

    def lines_from(self, offset: int, step: int = 1) -> Iterator[tuple[int, LaidOutLine]]:
        """Yields (slab, line) from the line at or nearest to an offset, in the direction of `step`."""
        for index in range(self.slab_of(offset), len(self) if step > 0 else -1, step):
            if self._starts[index] == (self._starts[index + 1] if index + 1 < len(self) else self.length):
                continue  # It has no text, and a scan can have thousands of such pages.
            for line in self.slab(index).lines[::step]:
                if line.end >= offset if step > 0 else line.start <= offset:
                    yield index, line

    def line_of(self, offset: int) -> tuple[int, LaidOutLine] | None:
        return next(self.lines_from(offset), None) or next(self.lines_from(offset, -1), None)

    def caret(self, offset: int) -> QRectF | None:
        if not (found := self.line_of(offset)):
            return None
        index, line = found
        offset = min(max(offset, line.start), line.end)
        return line.span(offset, offset).translated(0, float(self.tops[index]))

    def first_offset(self, place: Place) -> int:
        """Returns the start of the first line at or below a place."""
        below = (line for line in self.slab(place.slab).lines if line.box.center().y() >= place.down)
        line = min(below, key=lambda line: line.box.top(), default=None)
        return line.start if line else self._starts[min(place.slab + 1, len(self) - 1)]

    def _nearest(self, point: QPointF) -> tuple[LaidOutLine | None, QPointF]:
        index, down = self.place(point.y())
        x, lines = point.x(), self.slab(index).lines

        def distance(line: LaidOutLine, weight: float) -> float:
            across = max(line.box.left() - x, x - line.box.right(), 0)
            return across + weight * max(line.box.top() - down, down - line.box.bottom(), 0)

        # The line level with the point is meant, however short, unless it is in another column.
        level, near = (min(lines, key=partial(distance, weight=weight), default=None) for weight in (200, 3))
        beside = (
            level and near and (level.box.right() < near.box.left() or near.box.right() < level.box.left())
        )
        return near if beside else level, QPointF(x, down)

    def offset_at(self, point: QPointF) -> int:
        """Returns the gap between characters that is nearest to a point."""
        line, local = self._nearest(point)
        return line.offset_at(local) if line else self._starts[self.place(point.y()).slab]

    def tip_at(self, point: QPointF) -> str:
        index, down = self.place(point.y())
        return next((tip for box, tip in self.slab(index).tips if box.contains(QPointF(point.x(), down))), "")

    def character_at(self, point: QPointF) -> int | None:
        """Returns the offset of the character under a point, if there is one."""
        line, local = self._nearest(point)
        if not line or not line.box.adjusted(-1, -2, 1, 2).contains(local):
            return None
        offset = line.offset_at(local)
        before = offset > line.start and line.span(offset - 1, offset).adjusted(0, -2, 0, 2).contains(local)
        return offset - 1 if before or offset == line.end else offset
