"""Draws the grid's cells and headings."""

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QColor, QFont, QPainter, QTextLayout, QTextOption

from reviewer.gui.common.icons import icon
from reviewer.gui.common.row_list import Tone
from reviewer.gui.common.theme import colours
from reviewer.gui.grid.cell_content import CellContent

MARGIN, ICON, HANDLE = 8, 14, 22
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter


def write(
    painter: QPainter,
    line: QRect,
    text: str,
    tone: Tone,
    lines: int = 1,
    cut: Qt.TextElideMode = Qt.TextElideMode.ElideRight,
) -> QRect:
    """Draws wrapped text from `line` down, with the last line elided, and returns the next line's box."""
    painter.setPen(QColor(getattr(colours(), tone)))
    metrics = painter.fontMetrics()
    while text and lines > 1 and metrics.horizontalAdvance(text) > line.width():
        first, text = _break(text, painter.font(), line.width())
        painter.drawText(line, _LEFT, first)
        line, lines = line.translated(0, line.height()), lines - 1
    painter.drawText(line, _LEFT, metrics.elidedText(text, cut, line.width()))
    return line.translated(0, line.height())


def _break(text: str, font: QFont, width: int) -> tuple[str, str]:
    layout = QTextLayout(text[:200], font)
    option = QTextOption()
    option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
    layout.setTextOption(option)
    layout.beginLayout()
    line = layout.createLine()
    line.setLineWidth(width)
    layout.endLayout()
    units = text.encode("utf-16-le", "replace")  # Qt counts in these.
    first = units[: 2 * line.textLength()].decode("utf-16-le", "ignore")
    return first, text[len(first) :]


def _first_line(painter: QPainter, box: QRect, lines: int) -> QRect:
    height = painter.fontMetrics().height()
    top = box.top() + (box.height() - lines * height) // 2
    return QRect(box.left() + MARGIN, top, box.width() - 2 * MARGIN, height)


def _rule(painter: QPainter, box: QRect, fill: str) -> None:
    painter.fillRect(box, QColor(colours().line))
    painter.fillRect(box.adjusted(0, 0, -1, -1), QColor(fill))


def paint_cell(painter: QPainter, box: QRect, look: CellContent, current: bool, focused: bool) -> None:
    theme = colours()
    _rule(painter, box, theme.chosen if current else theme.warning_fill if look.alert else theme.base)
    if current and focused:
        painter.setPen(QColor(theme.accent))
        painter.drawRect(box.adjusted(0, 0, -2, -2))
    line = _first_line(painter, box, 3)
    if look.icon:
        look.icon.paint(painter, line.left(), line.center().y() - ICON // 2 + 1, ICON, ICON)
        line.setLeft(line.left() + ICON + 5)
    upright, font = QFont(painter.font()), QFont(painter.font())
    font.setItalic(look.proposed)
    painter.setFont(font)
    lines = 3 - bool(look.foot) - (look.share is not None)
    line = write(painter, line, look.words, look.tone, lines)
    painter.setFont(upright)
    if look.foot:
        line = write(painter, line, look.foot, look.foot_tone, (box.bottom() - line.top()) // line.height())
    if look.share is not None:
        bar = QRect(line.left(), line.center().y() - 1, line.width(), 4)
        painter.fillRect(bar, QColor(theme.line))
        bar.setWidth(round(bar.width() * look.share))
        painter.fillRect(bar, QColor(theme.good if look.share == 1 else theme.accent))


def paint_name(painter: QPainter, box: QRect, name: str, under: str, member: bool, current: bool) -> None:
    _rule(painter, box, colours().chosen if current else colours().window)
    line = _first_line(painter, box, 3)
    if member:
        icon("member").paint(painter, line.left(), line.center().y() - ICON // 2, ICON, ICON)
        line.setLeft(line.left() + ICON + 4)
    name = name.replace("_", "_\N{ZERO WIDTH SPACE}")  # Where a line may break.
    title, _, parties = name.partition(": ")
    if parties:
        line = write(painter, line, title, "text")
    # Names often differ only at the end, in a party or a number.
    lines = 1 if parties else 2 if under else 3
    line = write(painter, line, parties or name, "text", lines, Qt.TextElideMode.ElideMiddle)
    write(painter, line, under, "muted", cut=Qt.TextElideMode.ElideMiddle)


def paint_heading(painter: QPainter, box: QRect, name: str, under: str, tone: Tone, menu: bool) -> None:
    _rule(painter, box, colours().window)
    painter.fillRect(box.left(), box.top(), box.width(), 1, QColor(colours().line))
    line = _first_line(painter, box, 2)
    if menu:
        line.setRight(box.right() - HANDLE)
        icon("opened").paint(painter, line.right() + 2, box.center().y() - ICON // 2, ICON, ICON)
    plain, strong = QFont(painter.font()), QFont(painter.font())
    strong.setWeight(QFont.Weight.DemiBold)
    painter.setFont(strong)
    if not under and painter.fontMetrics().horizontalAdvance(name) <= line.width():
        line.translate(0, line.height() // 2)
    line = write(painter, line, name, "text", 1 if under else 2)
    painter.setFont(plain)
    write(painter, line, under, tone)
