"""Sets paragraphs, tables and notes in type."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import accumulate
from typing import Literal

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import (
    QFont,
    QFontMetricsF,
    QPainter,
    QPen,
    QTextCharFormat,
    QTextLayout,
    QTextLine,
    QTextOption,
)

from reviewer.documents.document import Aside
from reviewer.documents.flow import Block, Emphasis, Paragraph, Table
from reviewer.gui.viewer.colours import Paper
from reviewer.gui.viewer.layout.sheet import Drawing, LaidOutLine, Slab

FINE = 2  # Qt sizes fonts in whole pixels and Word in half points, so type is set at twice its size.
LEADING = 1.3
GAP = 7.0
PADDING = 5.0
TAB = 28.0
POINTS = ("deleted", "note", "unread")  # The asides that stand between two characters.
SERIF = ("Times New Roman", "Liberation Serif", "Times")
SANS = ("Segoe UI", "Helvetica Neue", "Arial", "Liberation Sans")

_ASTRAL = re.compile("[\U00010000-\U0010ffff]")
_CONTENTS_ENTRY = re.compile(r"((?:[^\t\n]{0,15}\t)?[^\t\n]{4,150})\t(?:\d{1,4}|[ivxIVX]{1,5})")
_ALIGN = {
    "left": Qt.AlignmentFlag.AlignLeft,
    "justify": Qt.AlignmentFlag.AlignLeft,  # A ragged edge reads better on a screen.
    "center": Qt.AlignmentFlag.AlignHCenter,
    "right": Qt.AlignmentFlag.AlignRight,
}


@dataclass(frozen=True, slots=True)
class Note:
    """Words shown in a box of their own, because they are not the contract's."""

    title: str
    text: str = ""
    tone: Literal["note", "comment", "alarm", "deleted"] = "note"
    changes: tuple[tuple[int, int, str], ...] = ()  # Spans of `text` that are "inserted" or "deleted".


@cache
def font_for(size: float, families: tuple[str, ...] = SERIF) -> QFont:
    font = QFont(list(families))
    font.setStyleHint(QFont.StyleHint.Serif if families is SERIF else QFont.StyleHint.SansSerif)
    font.setPixelSize(round(size * FINE))
    font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)  # Lines then scale evenly.
    return font


def utf16_length(text: str) -> int:
    """Returns a text's length in UTF-16 code units, which is how Qt counts."""
    return len(text) + len(_ASTRAL.findall(text))


@dataclass(frozen=True, slots=True)
class Type:
    layout: QTextLayout
    origin: QPointF

    def draw(self, painter: QPainter, paper: Paper) -> None:
        painter.save()
        painter.translate(self.origin)
        painter.scale(1 / FINE, 1 / FINE)
        painter.setPen(paper.ink)
        self.layout.draw(painter, QPointF())
        painter.restore()

    def placed(self, fine: QRectF) -> QRectF:
        box = QRectF(fine.x() / FINE, fine.y() / FINE, fine.width() / FINE, fine.height() / FINE)
        return box.translated(self.origin)

    def between(self, line: QTextLine, *places: int) -> QRectF:
        left, right = sorted(line.cursorToX(place)[0] for place in places)  # type: ignore[index]
        return self.placed(QRectF(left, line.y(), right - left, line.height()))


@dataclass(frozen=True, slots=True)
class Frame:
    box: QRectF
    fill: str = ""  # The name of one of the paper's colours. With none, only the edge is drawn.

    def draw(self, painter: QPainter, paper: Paper) -> None:
        if self.fill:
            painter.fillRect(self.box, getattr(paper, self.fill))
        else:
            painter.setPen(QPen(paper.rule, 0))
            painter.drawRect(self.box)


@dataclass(frozen=True, slots=True)
class DisplayText:
    """A paragraph's characters as Qt counts them, with note marks and deleted words put in between them."""

    start: int
    lefts: Sequence[int]  # Where each character starts, and then where the paragraph ends.
    rights: Sequence[int]  # 0, and then where each character ends.

    def places(self, start: int, end: int) -> tuple[int, int]:
        last = len(self.lefts) - 1
        left = self.lefts[min(max(start - self.start, 0), last)]
        return left, max(left, self.rights[min(max(end - self.start, 0), last)])

    def offset(self, place: int) -> int:
        return self.start + min(bisect_left(self.lefts, place), len(self.lefts) - 1)


class TypeLine:
    def __init__(self, line: QTextLine, owner: Type, shown: DisplayText, start: int, end: int) -> None:
        self._line, self._owner, self._shown = line, owner, shown  # A QTextLine dies with its layout.
        self.start, self.end = start, end
        self.box = owner.placed(line.naturalTextRect())

    def span(self, start: int, end: int) -> QRectF:
        return self._owner.between(self._line, *self._shown.places(start, end))

    def offset_at(self, point: QPointF) -> int:
        place = self._line.xToCursor((point.x() - self._owner.origin.x()) * FINE)
        return min(max(self._shown.offset(place), self.start), self.end)


def _format(start: int, end: int, style: QTextCharFormat) -> QTextLayout.FormatRange:
    stretch = QTextLayout.FormatRange()
    stretch.start, stretch.length, stretch.format = start, end - start, style
    return stretch


def _emphasised(emphasis: Emphasis) -> QTextCharFormat:
    style = QTextCharFormat()
    if emphasis.bold:
        style.setFontWeight(QFont.Weight.Bold)
    if emphasis.superscript:
        style.setVerticalAlignment(QTextCharFormat.VerticalAlignment.AlignSuperScript)
    if emphasis.caps:
        style.setFontCapitalization(QFont.Capitalization.AllUppercase)
    style.setFontItalic(emphasis.italic)
    style.setFontUnderline(emphasis.underline)
    style.setFontStrikeOut(emphasis.struck)
    return style


def _marked(kind: str, paper: Paper) -> QTextCharFormat:
    style = QTextCharFormat()
    if kind == "comment":
        style.setBackground(paper.comment)
    elif kind == "inserted":
        style.setForeground(paper.inserted)
        style.setFontUnderline(True)
    elif kind == "deleted":
        style.setForeground(paper.deleted)
        style.setFontStrikeOut(True)
    else:
        style.setForeground(paper.link if kind == "note" else paper.faint)
    return style


def _inline_text(aside: Aside) -> str:
    """Returns the inline text for an aside: a note's mark, or deleted words."""
    if aside.kind == "note":
        return aside.text.partition(" ")[0]
    return f" [{aside.text} not shown] " if aside.kind == "unread" else aside.text


def _break_lines(layout: QTextLayout, size: float, first: float, rest: float, width: float) -> float:
    """Wraps a layout and returns its height. `first` and `rest` are how far lines are indented."""
    y, indent = 0.0, first
    layout.setCacheEnabled(True)
    layout.beginLayout()
    while (line := layout.createLine()).isValid():
        line.setLineWidth((width - indent) * FINE)
        line.setPosition(QPointF(indent * FINE, y))
        y += max(size * LEADING * FINE, line.height())
        indent = rest
    layout.endLayout()
    return y / FINE


def _layout(text: str, font: QFont, align: str = "left", tabs: Sequence[QTextOption.Tab] = ()) -> QTextLayout:
    layout = QTextLayout(text.replace("\n", "\u2028"), font)
    option = QTextOption(_ALIGN[align])
    option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
    option.setUseDesignMetrics(True)
    option.setTabStopDistance(TAB * FINE)
    option.setTabs(list(tabs))
    layout.setTextOption(option)
    return layout


def _tabs(words: str, font: QFont, hang: float, width: float) -> list[QTextOption.Tab]:
    """Returns the tab stops after a paragraph's number and for a page number in a table of contents."""
    tabs = []
    entry = _CONTENTS_ENTRY.fullmatch(words)
    label, tab, _ = (entry[1] if entry else words).partition("\t")
    if tab and len(label) < 16:
        clear = 1.08 * QFontMetricsF(font).horizontalAdvance(label) / FINE + 4  # With room to be bold.
        tabs.append(
            QTextOption.Tab(max(hang if hang > 0 else TAB, clear) * FINE, QTextOption.TabType.LeftTab)
        )
    if entry and (tabs or not tab):
        tabs.append(QTextOption.Tab((width - 1) * FINE, QTextOption.TabType.RightTab))
    return tabs


def size_of(paragraph: Paragraph) -> float:
    """Returns a paragraph's font size. Small print is enlarged, since a screen is coarser than paper."""
    return 9.5 if paragraph.role in ("footnote", "endnote") else min(max(paragraph.size, 10.5), 24)


@dataclass
class Typesetter:
    """Sets blocks one below another, into one slab."""

    text: str
    paper: Paper
    asides: Sequence[Aside] = ()  # To mark within the text, in order.
    lines: list[LaidOutLine] = field(default_factory=list)
    drawings: list[Drawing] = field(default_factory=list)
    tips: list[tuple[QRectF, str]] = field(default_factory=list)

    def slab(self, height: float) -> Slab:
        return Slab(height, sorted(self.lines, key=lambda line: line.start), self.drawings, self.tips)

    def block(self, block: Block | Note, x: float, y: float, width: float) -> float:
        """Lays out a block, and returns the y at which it ends."""
        if isinstance(block, Table):
            return self._table(block, x, y, width)
        if isinstance(block, Note):
            return self._note(block, x, y, width)
        if block.role != "text box":
            return self._paragraph(block, x, y, width)
        bottom = self._paragraph(block, x + PADDING, y + PADDING, width - 2 * PADDING) + PADDING
        self.drawings.append(Frame(QRectF(x, y, width, bottom - y)))
        return bottom

    def _shown(self, paragraph: Paragraph) -> tuple[str, DisplayText, list[tuple[int, int, Aside]]]:
        """Returns the text to lay out, and where the inline asides lie in it."""
        start, end = paragraph.start, paragraph.end
        words = self.text[start:end]
        points = [aside for aside in self.asides if aside.kind in POINTS and start <= aside.start <= end]
        if not points and utf16_length(words) == len(words):
            return words, DisplayText(start, range(len(words) + 1), range(len(words) + 1)), []
        widths = [1 + (character > "\uffff") for character in words]
        extra = [0] * (len(words) + 1)
        pieces, put_in, done, place = [], [], 0, 0
        for aside in points:
            at, piece = aside.start - start, _inline_text(aside)
            pieces += [words[done:at], piece]
            place += utf16_length(words[done:at])
            put_in.append((place, place + utf16_length(piece), aside))
            extra[at] += utf16_length(piece)
            done, place = at, place + utf16_length(piece)
        rights = [0, *accumulate(width + more for width, more in zip(widths, extra, strict=False))]
        lefts = [right + more for right, more in zip(rights, extra, strict=True)]
        return "".join(pieces) + words[done:], DisplayText(start, lefts, rights), put_in

    def _paragraph(self, paragraph: Paragraph, x: float, y: float, width: float) -> float:
        words, shown, put_in = self._shown(paragraph)
        size = size_of(paragraph)
        rest = min(max(paragraph.indent, -paragraph.first_line, 0), width * 0.5)
        first = min(max(rest + paragraph.first_line, 0), width * 0.6)
        tabs = _tabs(words, font_for(size), rest - first, width - first)
        layout = _layout(words, font_for(size), paragraph.align, tabs)
        formats = [
            _format(*shown.places(emphasis.start, emphasis.end), _emphasised(emphasis))
            for emphasis in paragraph.emphasis
            if emphasis.start < paragraph.end and emphasis.end > paragraph.start
        ]
        formats += [
            _format(*shown.places(aside.start, aside.end), _marked(aside.kind, self.paper))
            for aside in self.asides
            if aside.kind not in POINTS and aside.start < paragraph.end and aside.end > paragraph.start
        ]
        formats += [_format(left, right, _marked(aside.kind, self.paper)) for left, right, aside in put_in]
        if formats:
            layout.setFormats(formats)
        height = _break_lines(layout, size, first, rest, width)
        owner = Type(layout, QPointF(x, y))
        self.drawings.append(owner)
        for left, right, aside in put_in:
            if aside.kind == "note":
                box = owner.between(layout.lineForTextPosition(left), left, right)
                self.tips.append((box.adjusted(-3, 0, 3, 0), aside.text))
        for number in range(layout.lineCount()):
            line = layout.lineAt(number)
            start, end = shown.offset(line.textStart()), shown.offset(line.textStart() + line.textLength())
            end = start + len(self.text[start:end].rstrip())
            if start < end:
                self.lines.append(TypeLine(line, owner, shown, start, end))
        return y + height

    def _note(self, note: Note, x: float, y: float, width: float) -> float:
        title = f"{note.title}  " if note.title else ""
        layout = _layout(title + note.text, font_for(9, families=SANS))
        bold = QTextCharFormat()
        bold.setFontWeight(QFont.Weight.Bold)
        formats = [_format(0, utf16_length(title), bold)]
        if note.tone == "deleted":
            formats.append(
                _format(utf16_length(title), utf16_length(title + note.text), _marked("deleted", self.paper))
            )
        for start, end, kind in note.changes:
            left, right = (utf16_length(title + note.text[:at]) for at in (start, end))
            formats.append(_format(left, right, _marked(kind, self.paper)))
        layout.setFormats(formats)
        height = _break_lines(layout, 9, 0, 0, width - 4 * PADDING) + 2 * PADDING - 1
        self.drawings += [
            Frame(QRectF(x, y, width, height), "note" if note.tone == "deleted" else note.tone),
            Frame(QRectF(x, y, 2, height), {"comment": "link", "note": "rule"}.get(note.tone, "deleted")),
            Type(layout, QPointF(x + 2 * PADDING, y + PADDING)),
        ]
        return y + height

    def _table(self, table: Table, x: float, y: float, width: float) -> float:
        if not table.cells:
            return y
        count = max(len(table.widths), *(cell.column + cell.columns for cell in table.cells))
        known = len(table.widths) == count and sum(table.widths) > 0
        shares = table.widths if known else (1.0,) * count
        edges = [x, *(x + width * share / sum(shares) for share in accumulate(shares))]
        rows = sorted({row for cell in table.cells for row in (cell.row, cell.row + cell.rows)})
        tops = [y] * len(rows)
        for cell in table.cells:  # In reading order, so a row's top is settled before its cells are set.
            left, right = edges[cell.column], edges[cell.column + cell.columns]
            padding = min(PADDING, (right - left) / 10)
            bottom = tops[bisect_left(rows, cell.row)] + PADDING - 1
            for block in cell.blocks:
                bottom = self.block(block, left + padding, bottom, max(right - left - 2 * padding, 8)) + 3
            for below in range(bisect_right(rows, cell.row + cell.rows) - 1, len(rows)):
                tops[below] = max(tops[below], bottom + (0 if cell.blocks else 2 * PADDING))
        for cell in table.cells:
            top, bottom = (tops[bisect_left(rows, row)] for row in (cell.row, cell.row + cell.rows))
            left, right = edges[cell.column], edges[cell.column + cell.columns]
            self.drawings.append(Frame(QRectF(left, top, right - left, bottom - top)))
        return tops[-1]
