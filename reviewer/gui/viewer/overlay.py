"""Draws what lies over the words: highlights, their badges, matches, links and the selection."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPen

from reviewer.gui.viewer.colours import Paper, strong, wash
from reviewer.gui.viewer.highlights import RANK, PageMark, PageMarks, draw_badge, stretches
from reviewer.gui.viewer.links import Links
from reviewer.gui.viewer.search import NO_MATCHES, Matches

Span = tuple[int, int]
Boxes = Callable[[int, int], list[QRectF]]
BADGE = 16


@dataclass
class Overlay:
    highlights: PageMarks = field(default_factory=PageMarks)
    current_key: Hashable = None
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


def _brackets(painter: QPainter, highlight: PageMark, boxes: Boxes, dark: bool) -> None:
    """Draws brackets at a highlight's ends, which colour cannot show where two meet or overlap."""
    colour = strong(highlight.state, dark)
    for box in boxes(highlight.start, highlight.start + 1):
        painter.fillRect(QRectF(box.left() - 2, box.top(), 1, box.height()), colour)
    for box in boxes(highlight.end - 1, highlight.end):
        painter.fillRect(QRectF(box.right() + 1, box.top(), 1, box.height()), colour)


def paint_marks(
    painter: QPainter, overlay: Overlay, seen: Span, selection: Span | None, boxes: Boxes, paper: Paper
) -> None:
    dark, current = paper.dark, overlay.current
    highlights = overlay.highlights.touching(*seen)
    # The selection is washed alone, since blue over yellow would pass for the green of "accepted".
    low, high = selection or (0, 0)
    modes = QPainter.CompositionMode
    painter.setCompositionMode(modes.CompositionMode_Screen if dark else modes.CompositionMode_Multiply)
    for start, end, state in stretches(highlights, current):
        for part in ((start, min(end, low)), (max(start, high), end)):
            if part[0] < part[1]:
                _wash(painter, boxes(*part), wash(state, dark))
    if selection:
        _wash(painter, boxes(*selection), wash("selection", dark))
    for match in overlay.matches.touching(*seen):
        _wash(painter, boxes(*match), wash("match", dark))
    painter.setCompositionMode(modes.CompositionMode_SourceOver)
    for link in overlay.links.touching(*seen):
        if link.kind == "section" or (link.start, link.end) == overlay.hovered:
            _underline(painter, boxes(link.start, link.end), paper.link)
    for highlight in {(each.start, each.end): each for each in highlights}.values():
        _brackets(painter, highlight, boxes, dark)
    if current:
        _outline(painter, boxes(current.start, current.end), strong(current.state, dark))
    if overlay.spot:
        _outline(painter, boxes(*overlay.spot), paper.link)


def paint_badges(
    painter: QPainter, highlights: Sequence[PageMark], boxes: Boxes, left: float, dark: bool
) -> list[tuple[QRectF, PageMark]]:
    """Draws a badge and a bar in the gutter for each highlight, and returns the badges' boxes."""
    badges: list[tuple[QRectF, PageMark]] = []
    passages = {(each.start, each.end, each.state): each for each in reversed(highlights)}
    extents = []
    for highlight in passages.values():
        if lines := boxes(highlight.start, highlight.end):
            top, bottom = min(box.top() for box in lines), max(box.bottom() for box in lines)
            extents.append((top, bottom, highlight, lines))
    for _, _, highlight, lines in sorted(extents, key=lambda extent: -RANK[extent[2].state]):
        for line in _without_line_gaps(lines):
            painter.fillRect(QRectF(left - 5, line.top(), 3, line.height()), strong(highlight.state, dark))
    free = 0.0
    for top, bottom, highlight, _ in sorted(extents, key=lambda extent: (extent[0], RANK[extent[2].state])):
        y = max(round(top), free)
        if y <= bottom + BADGE / 2:  # Any lower, and it would seem to belong to other words.
            badges.append((QRectF(left - 8 - BADGE, y, BADGE, BADGE), highlight))
            draw_badge(painter, badges[-1][0], highlight.state, dark)
            free = y + BADGE
    return badges
