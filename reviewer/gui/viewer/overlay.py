"""Draws what lies over the words: the current clause, highlights, changes, matches, links, selection."""

from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass, field
from itertools import pairwise

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPen, QPolygonF

from reviewer.gui.viewer.colours import Paper, strong, wash
from reviewer.gui.viewer.highlights import MarginLabel, PageMark, SpanIndex, State, stretches
from reviewer.gui.viewer.links import Links
from reviewer.gui.viewer.search import NO_MATCHES, Matches

Span = tuple[int, int]
Boxes = Callable[[int, int], list[QRectF]]
_FAINT, _DEEPER = 95, 150  # Out of 255: the opacity of an underline, and of the current words' second wash.


@dataclass
class Overlay:
    highlights: SpanIndex[PageMark] = field(default_factory=SpanIndex[PageMark])
    names: SpanIndex[MarginLabel] = field(default_factory=SpanIndex[MarginLabel])
    # From the earlier draft. An empty one is a deletion, and a flagged one was not tracked.
    changes: SpanIndex[PageMark] = field(default_factory=SpanIndex[PageMark])
    current_key: Hashable = None
    extent: Span | None = None  # The whole of the current clause.
    matches: Matches = NO_MATCHES
    links: Links = field(default_factory=Links)
    hovered: Span | None = None
    spot: Span | None = None  # Where a link, a search or the window last pointed.

    @property
    def current(self) -> PageMark | None:
        return self.highlights.by_key.get(self.current_key)


def _without_line_gaps(boxes: list[QRectF]) -> list[QRectF]:
    """Makes the lines of a paragraph meet, so that a clause is one block of colour and not stripes."""
    boxes = [box.adjusted(-1, 0, 1, 0) for box in boxes]
    for upper, lower in pairwise(boxes):
        gap, height = lower.top() - upper.bottom(), min(upper.height(), lower.height())
        if -0.5 * height < gap < 0.7 * height:
            middle = round(upper.bottom() + gap / 2)
            upper.setBottom(middle)
            lower.setTop(middle)
        elif gap < 0 < lower.left() - upper.right() < height:  # Two parts of a skewed line.
            upper.setRight(lower.left())
    return boxes


def _wash(painter: QPainter, boxes: list[QRectF], colour: QColor) -> None:
    for box in _without_line_gaps(boxes):
        painter.fillRect(box, colour)


def _outline(painter: QPainter, boxes: list[QRectF], colour: QColor) -> None:
    path = QPainterPath()
    path.setFillRule(Qt.FillRule.WindingFill)
    for box in _without_line_gaps(boxes):
        path.addRect(QRectF(box.toAlignedRect().adjusted(-1, -1, 1, 1)))
    painter.strokePath(path.simplified(), QPen(colour, 2))


def _underline(painter: QPainter, boxes: list[QRectF], colour: QColor) -> None:
    for box in boxes:
        painter.fillRect(QRectF(box.left(), round(box.bottom()) - 1, box.width(), 1), colour)


def _uncoloured(highlights: list[PageMark], coloured: list[PageMark]) -> Iterator[tuple[int, int, State]]:
    """Yields the stretches of highlights that have no colour on them."""
    washed = stretches(coloured)
    for start, end, state in stretches(highlights):
        for low, high, _ in washed:
            if low < end and start < high:
                if start < low:
                    yield start, low, state
                start = high
        if start < end:
            yield start, end, state


def _blocks(lines: list[QRectF]) -> list[QRectF]:
    """Returns a box round each run of lines that follow one another down a column."""
    blocks: list[QRectF] = []
    for line in lines:
        if blocks and blocks[-1].top() - line.height() < line.top() < blocks[-1].bottom() + 3 * line.height():
            blocks[-1] = blocks[-1].united(line)
        else:
            blocks.append(line)
    return [QRectF(block.adjusted(-6, -3, 6, 3).toAlignedRect()) for block in blocks]


def _paint_change(painter: QPainter, change: PageMark, boxes: Boxes, paper: Paper) -> None:
    """Draws a double line under new words or a wedge where words went, and a bar at the page's edge."""
    colour = paper.deleted if change.state == "flagged" else paper.inserted
    is_deletion = change.start == change.end
    lines = (
        boxes(max(change.start - 1, 0), max(change.end, 1))
        if is_deletion
        else boxes(change.start, change.end)
    )
    if is_deletion and (lines := lines or boxes(change.start, change.start + 1)):
        x, y = lines[-1].right() + 1, lines[-1].bottom()
        wedge = QPainterPath()
        wedge.addPolygon(QPolygonF([QPointF(x, y - 7), QPointF(x + 5, y + 2), QPointF(x - 5, y + 2)]))
        painter.fillPath(wedge, paper.deleted)
    else:
        _underline(painter, [line.translated(0, drop) for line in lines for drop in (0, 2)], colour)
    edge = painter.device().width()
    for line in _without_line_gaps(lines):
        for inset in (5, 11) if change.state == "flagged" else (5,):
            painter.fillRect(QRectF(edge - inset, line.top(), 4, line.height()), colour)


def paint_marks(
    painter: QPainter, overlay: Overlay, seen: Span, selection: Span | None, boxes: Boxes, paper: Paper
) -> None:
    dark, current = paper.dark, overlay.current
    highlights = overlay.highlights.touching(*seen)
    coloured = [each for each in highlights if not each.faint or each is current]
    extent = _blocks(boxes(*overlay.extent)) if overlay.extent else []
    # The selection is washed alone, since blue over yellow would pass for the green of "accepted".
    low, high = selection or (0, 0)
    modes = QPainter.CompositionMode
    painter.setCompositionMode(modes.CompositionMode_Screen if dark else modes.CompositionMode_Multiply)
    for block in extent:
        painter.fillRect(block, wash("extent", dark))
    for start, end, state in stretches(coloured, current):
        for part in ((start, min(end, low)), (max(start, high), end)):
            if part[0] < part[1]:
                _wash(painter, boxes(*part), wash(state, dark))
    if current and not selection:  # A shade deeper, to tell it from the other types in its clause.
        deeper = wash(current.state, dark)
        deeper.setAlpha(_DEEPER)
        _wash(painter, boxes(current.start, current.end), deeper)
    if selection:
        _wash(painter, boxes(*selection), wash("selection", dark))
    for match in overlay.matches.touching(*seen):
        _wash(painter, boxes(*match), wash("match", dark))
    painter.setCompositionMode(modes.CompositionMode_SourceOver)
    for start, end, state in _uncoloured(highlights, coloured):
        colour = strong(state, dark)
        colour.setAlpha(_FAINT)
        _underline(painter, boxes(start, end), colour)
    for link in overlay.links.touching(*seen):
        if link.kind == "section" or (link.start, link.end) == overlay.hovered:
            _underline(painter, boxes(link.start, link.end), paper.link)
    for block in extent:
        painter.fillRect(QRectF(block.left() - 2, block.top(), 3, block.height()), strong("extent", dark))
    for change in overlay.changes.touching(seen[0] - 1, seen[1] + 1):
        _paint_change(painter, change, boxes, paper)
    if overlay.spot:
        _outline(painter, boxes(*overlay.spot), paper.link)
