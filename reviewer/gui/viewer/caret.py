"""Where a key takes the caret."""

import re
from itertools import islice

from PySide6.QtCore import QPointF
from PySide6.QtGui import QKeyEvent, QKeySequence

from reviewer.gui.viewer.layout.sheet import Sheet

_WORD = re.compile(r"\w+(?:['’.,-]\w+)*|\S")
_NEAR = 200  # How far back the start of a word is looked for.
_Key = QKeySequence.StandardKey

# The platform's own keys for each move, without and with selecting.
_MOVES = (
    ("character", 1, _Key.MoveToNextChar, _Key.SelectNextChar),
    ("character", -1, _Key.MoveToPreviousChar, _Key.SelectPreviousChar),
    ("word", 1, _Key.MoveToNextWord, _Key.SelectNextWord),
    ("word", -1, _Key.MoveToPreviousWord, _Key.SelectPreviousWord),
    ("line", 1, _Key.MoveToNextLine, _Key.SelectNextLine),
    ("line", -1, _Key.MoveToPreviousLine, _Key.SelectPreviousLine),
    ("line end", 1, _Key.MoveToEndOfLine, _Key.SelectEndOfLine),
    ("line end", -1, _Key.MoveToStartOfLine, _Key.SelectStartOfLine),
)


def move_for(event: QKeyEvent) -> tuple[str, int, bool] | None:
    """Returns the unit and direction of a key's move, and whether it selects."""
    for unit, step, moving, selecting in _MOVES:
        if event.matches(moving) or event.matches(selecting):
            return unit, step, event.matches(selecting)
    return None


def word_at(text: str, offset: int) -> tuple[int, int]:
    words = _WORD.finditer(text, max(offset - _NEAR, 0))
    return next((word.span() for word in words if word.end() > offset), (offset, offset))


def paragraph_at(text: str, offset: int) -> tuple[int, int]:
    end = text.find("\n", offset)
    return text.rfind("\n", 0, offset) + 1, len(text) if end < 0 else end


def moved(sheet: Sheet, text: str, offset: int, unit: str, step: int, x: float) -> int:
    """Returns the caret's offset after a move. `x` is the column that a move by lines keeps to."""
    if unit == "character":
        offset += step
        while 0 < offset < len(text) and text[offset - 1 : offset + 1].isspace():
            offset += step
        return min(max(offset, 0), len(text))
    if unit == "word":
        if step > 0:
            return word_at(text, offset)[1]
        words = _WORD.finditer(text, max(offset - _NEAR, 0), offset)
        return max((word.start() for word in words), default=max(offset - _NEAR, 0))
    if not (found := sheet.line_of(offset)):
        return offset
    index, here = found
    if unit == "line":
        for other, line in islice(sheet.lines_from(here.start, step), 50):
            level = (
                other == index and abs(line.box.center().y() - here.box.center().y()) < here.box.height() / 2
            )
            if (line.start - here.start) * step > 0 and not level:
                return line.offset_at(QPointF(x, line.box.center().y()))
    return here.end if step > 0 else here.start
