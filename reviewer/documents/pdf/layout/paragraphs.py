"""Tells where one paragraph ends and the next begins. A PDF knows only lines."""

import re
from itertools import pairwise
from statistics import median

from reviewer.documents.pdf.layout.lines import HANGING, LABEL
from reviewer.documents.pdf.layout.page_layout import PageLayout
from reviewer.documents.pdf.layout.reading_order import OrderedLine

_CLOSERS = "\"'”’)]"
_TITLED = re.compile(r"(?i:article|section|clause|exhibit|schedule|annex|appendix)")
_REFERRING = re.compile(
    r"(?i:(?:sub-?)?(?:sections?|clauses?|paragraphs?)|articles?|exhibits?|schedules?|no\.|§+)"
)
_ABBREVIATION = re.compile(
    r"(?i:inc|ltd|co|corp|no|nos|etc|vs?|sec|seq|mr|mrs|ms|dr|st)\.|(?:[A-Za-z]\.){2,}"
)
_LITTLE = re.compile("the|of|to|an?|in|by|for|with|any|such|this|under|if|be")
_NOTE_MARK = re.compile(r"\d{1,3}(?![\d.)])|[*†‡]")


class Typed:
    """A line, with what its words say about how it starts and ends."""

    __slots__ = ("edge", "ended", "first", "height", "item", "last", "line", "lower", "sheet")

    def __init__(self, sheet: PageLayout, line: OrderedLine) -> None:
        texts, words = sheet.words.texts, line.words
        self.sheet, self.line, self.height = sheet, line, line.bottom - line.top
        self.first, self.last = first, last = texts[words[0]], texts[words[-1]]
        self.item = line.hanging or bool(LABEL.fullmatch(first))
        self.lower = not self.item and first.lstrip("\"'“‘(")[:1].islower()
        self.ended = last.rstrip(_CLOSERS)[-1:] in (".", ":", ";", "?", "!") or (
            last in ("and", "or", "and/or") and len(words) > 1 and texts[words[-2]][-1] == ";"
        )
        self.edge = line.margins[1]  # Where it would have had to wrap.

    def leaves_room_for(self, other: "Typed") -> bool:
        box = other.sheet.boxes[other.line.words[0]]
        return self.line.right + box[2] - box[0] + 1.2 * self.height < self.edge

    @property
    def dangles(self) -> bool:
        """Returns whether the line stops on a word that no heading or paragraph stops on."""
        return not self.ended and (self.last[-1] in ",-\xad" or (self.last.isalpha() and self.last.islower()))


def typed_lines(sheet: PageLayout, lines: list[OrderedLine]) -> list[Typed]:
    typed = [Typed(sheet, line) for line in lines]
    # An indented passage wraps short of the page's margin. Its own long lines show where.
    start = 0
    for end in range(1, len(lines) + 1):
        if end == len(lines) or not 0 < lines[end].top - lines[end - 1].top < 2.2 * typed[end].height:
            if end - start > 1:
                left, right = lines[start].margins
                edge = max(line.right for line in lines[start:end])
                if (
                    edge < right
                    and edge - left > 0.5 * (right - left)
                    and any(one.lower for one in typed[start + 1 : end])
                ):
                    for one in typed[start:end]:
                        one.edge = min(one.edge, edge)
            start = end
    return typed


def usual_pitch(lines: list[Typed]) -> float | None:
    """Returns the usual distance between a paragraph's lines, in heights of a line."""
    wrapped = [(above, line) for above, line in pairwise(lines) if not above.ended and not line.item]
    pairs = [pair for pair in wrapped if pair[1].lower] or [
        (above, line)
        for above, line in wrapped
        if len(above.line.words) > 6 and not above.leaves_room_for(line)
    ]
    pitches = [pitch for above, line in pairs if 0.5 < (pitch := _pitch(above, line)) < 3]
    return median(pitches) if pitches else None


def _pitch(above: Typed, line: Typed) -> float:
    return (line.line.bottom - above.line.bottom) / max(above.height, line.height)


def continues(before: Typed | None, above: Typed, line: Typed, usual: float) -> bool:
    """Returns whether `line` is in the paragraph of `above`. `before` precedes that, if it is in it too."""
    upper, lower = above.line, line.line
    if upper.translation != lower.translation:
        return False
    pitch = _pitch(above, line)
    jump = line.sheet is not above.sheet or lower.after_break or pitch < 0.3 or lower.margins != upper.margins
    if (
        len(upper.words) == 1
        and before is None
        and HANGING.fullmatch(above.first)
        and (not line.item or above.first in "☐☒")
    ):
        return lower.left > upper.right and (
            jump or pitch < 2
        )  # A number that stands a little above its text.
    if (lower.tabular or upper.tabular) and not (
        line.lower and (not lower.tabular or (above.dangles and len(upper.words) > 7))
    ):
        return False
    if line.lower:
        if above.ended and not _ABBREVIATION.fullmatch(above.last):
            return not above.leaves_room_for(line) and (jump or pitch < usual + 0.3)
        if jump or pitch < usual + 0.3:
            return True
        return len(upper.words) > 4 and (above.dangles or (pitch < 4 and not above.leaves_room_for(line)))

    if max(above.height, line.height) > 1.25 * min(above.height, line.height) and not _is_cut(above):
        return False
    if not above.dangles and (line.first[-1] == ":" or above.last.endswith("___")):
        return False  # The lines of a form.
    # In a narrow cell the longest line is always full, though it may be one line of an address.
    wide = len(upper.words) > 3 or (
        len(upper.words) > 1 and above.edge - upper.margins[0] > 16 * above.height
    )
    full = wide and not above.leaves_room_for(line)
    near = not jump and pitch < usual + 0.3
    if near and not line.item and _opens_quotation(above):
        return True
    if line.item:
        return not lower.hanging and _is_inline(before, above, line, full, near, jump)
    if not above.ended:
        left, _ = upper.margins
        long = len(upper.words) > 6 and upper.right - left > 0.8 * (above.edge - left)
        if near or (above.last == "the" and pitch < 2.7 and not jump):
            return full or (
                above.dangles and (long or (len(upper.words) > 2 and not upper.tabular and _is_cut(above)))
            )
        if jump:
            heading = _TITLED.fullmatch(line.first) and (line.first.isupper() or not above.dangles)
            return not heading and (
                _is_cut(above) or ((full or long) and (above.dangles or before is not None))
            )
        return above.dangles and (full or (long and _is_cut(above))) and pitch < 2.7
    # A sentence ends at the end of a full line. The paragraph goes on, unless the next is set in.
    if not full or (_TITLED.fullmatch(line.first) and (jump or line.first.isupper())):
        return False
    if jump and (
        len(lower.words) < 7 or above.last[-1] == ":" or upper.right < above.edge - 3 * above.height
    ):
        return False
    indent = (
        lower.left - upper.left - (lower.margins[0] - upper.margins[0] if line.sheet is above.sheet else 0)
    )
    return (near or jump) and (abs(indent) < above.height or (before is None and (indent < 0 or above.item)))


def _opens_quotation(line: Typed) -> bool:
    """Returns whether a quotation is left open, as by a defined term that wraps in its cell."""
    return line.first[0] in '"“' and not any(mark in line.sheet.text_of(line.line.words)[1:] for mark in '"”')


def _is_cut(line: Typed) -> bool:
    """Returns whether the line stops on a little word that must have more after it."""
    return bool(_LITTLE.fullmatch(line.last))


def _is_inline(before: Typed | None, above: Typed, line: Typed, full: bool, near: bool, jump: bool) -> bool:
    """Returns whether a line starts with a number only because the sentence happened to wrap there."""
    if not (near or jump) or not line.first[-1].isascii():
        return False
    if (len(above.line.words) > 5 and _REFERRING.fullmatch(above.last)) or (full and _is_cut(above)):
        return True
    if not full:
        return False
    indent = line.line.left - above.line.left
    flush = abs(indent) < 0.5 * above.height if before else indent < -0.5 * above.height
    if above.ended:
        return (
            flush
            and near
            and line.first[0] == "("
            and above.last.rstrip(_CLOSERS)[-1:] != "."
            and not _heads_list(before, above)
        )
    return flush or (before is None and not (above.item and abs(indent) < above.height) and above.dangles)


def _heads_list(before: Typed | None, above: Typed) -> bool:
    """Returns whether the line introduces a list.

    The items of a list can be set flush, with no space between them.
    """
    return (
        before is not None
        and before.item
        and before.first[0] == "("
        and abs(before.line.left - above.line.left) < 2
    )


def footnotes(lines: list[Typed]) -> int:
    """Returns where the small print under the page's text starts, if it is notes."""
    if len(lines) < 4:
        return len(lines)
    size = median(line.height for line in lines[: len(lines) // 2])
    start = len(lines)
    while start > 1 and lines[start - 1].height < 0.92 * size:
        start -= 1
    return start if start < len(lines) and _NOTE_MARK.match(lines[start].first) else len(lines)
