"""Lays out and draws the names of clause types in the margin, clear of the text and of one another."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import inf

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QFont, QFontMetrics, QPainter, QTextLayout

from reviewer.gui.viewer.colours import Paper, strong
from reviewer.gui.viewer.highlights import MarginLabel, draw_badge
from reviewer.gui.viewer.overlay import Boxes

CLEARANCE = 14  # Pixels between a name and the text.
_BADGE = 13
_SPACING = 2  # Pixels between two names.
_MOST_LINES = 3


@dataclass(frozen=True)
class PlacedName:
    name: MarginLabel
    box: QRectF
    lines: tuple[str, ...]
    left_out: tuple[MarginLabel, ...] = ()  # Those of the same place for which there was no room.


def margin_font(font: QFont, quiet: bool = False) -> QFont:
    smaller = QFont(font)
    smaller.setPointSizeF(max(font.pointSizeF() * 0.88, 7))
    smaller.setWeight(QFont.Weight.Normal if quiet else QFont.Weight.DemiBold)
    return smaller


def margin_width(font: QFont) -> int:
    """Returns the pixels that the names need to the left of the text."""
    return QFontMetrics(margin_font(font)).horizontalAdvance("Indemnification") + _BADGE + CLEARANCE + 4


def _wrap(text: str, font: QFont, width: int, most: int, ending: str = "") -> tuple[str, ...]:
    """Returns at most `most` lines. The last is cut short if it must be, and keeps its `ending`."""
    layout = QTextLayout(text + ending, font)
    starts: list[int] = []
    layout.beginLayout()
    while len(starts) < most and (line := layout.createLine()).isValid():
        line.setLineWidth(width)
        starts.append(line.textStart())
    layout.endLayout()
    metrics = QFontMetrics(font)

    def cut(words: str, room: int) -> str:
        return metrics.elidedText(words.strip(), Qt.TextElideMode.ElideRight, room)

    lines = [cut(text[start:end], width) for start, end in pairwise(starts)]
    last = cut(text[starts[-1] if starts else 0 :], width - metrics.horizontalAdvance(ending))
    return (*lines, (last + ending).strip())


def place_names(names: Sequence[MarginLabel], boxes: Boxes, area: QRectF, font: QFont) -> list[PlacedName]:
    """Returns where each name goes within `area`: level with the first of its lines that is on screen.

    Names that would run into the next place's are left out, and counted after the last that fits.
    """
    levels: defaultdict[int, list[MarginLabel]] = defaultdict(list)
    bottoms: dict[int, float] = {}
    height = QFontMetrics(margin_font(font)).height()
    for name in names:
        span = name.beside or (name.start, name.end)
        lines = [box for box in boxes(*span) if box.center().y() > area.top()]
        if lines and lines[0].top() < area.bottom():
            top = round(max(lines[0].center().y() - height / 2, area.top()))
            levels[top].append(name)
            bottoms[top] = max(bottoms.get(top, 0), *(box.bottom() for box in lines))
    placed: list[PlacedName] = []
    tops, free = sorted(levels), -inf
    for top, limit in zip(tops, [*tops[1:], inf], strict=False):
        waiting = sorted(levels[top], key=lambda name: name.quiet)
        y = max(top, free)
        if y > bottoms[top]:  # Any lower, and it would seem to belong to other words.
            last = placed.pop()
            y, waiting = last.box.top(), [last.name, *last.left_out, *waiting]
        while waiting:
            name, waiting = waiting[0], waiting[1:]
            face = margin_font(font, name.quiet)
            width = int(area.width()) - (_BADGE + 3 if name.state != "undecided" else 0)
            most = max(int(min((limit - y) // height if limit < inf else inf, _MOST_LINES)), 1)
            words = _wrap(name.text, face, width, most)
            left_out: tuple[MarginLabel, ...] = ()
            if waiting and y + (len(words) + 1) * height + _SPACING > limit:
                left_out, waiting = tuple(waiting), []
                words = _wrap(name.text, face, width, most, f" +{len(left_out)}")
            box = QRectF(area.left(), y, area.width(), len(words) * height)
            placed.append(PlacedName(name, box, words, left_out))
            y = box.bottom() + _SPACING
        free = y - _SPACING
    return placed


def paint_names(painter: QPainter, placed: Sequence[PlacedName], font: QFont, paper: Paper) -> None:
    for each in placed:
        name, height = each.name, each.box.height() / len(each.lines)
        painter.setFont(margin_font(font, name.quiet))
        painter.setPen(paper.faint if name.quiet else strong(name.state, paper.dark))
        for number, words in enumerate(each.lines):
            line = QRectF(each.box.left(), each.box.top() + number * height, each.box.width(), height)
            painter.drawText(line, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter, words)
        if name.state != "undecided":
            left = each.box.right() - painter.fontMetrics().horizontalAdvance(each.lines[0]) - _BADGE - 3
            badge = QRectF(left, each.box.top() + (height - _BADGE) / 2, _BADGE, _BADGE)
            draw_badge(painter, badge, name.state, paper.dark)
