"""Gathers a page's words into rows, with the page turned so that its text runs level."""

import re
from bisect import bisect_left
from dataclasses import dataclass
from operator import attrgetter

import numpy as np

from reviewer.documents.pdf.glyphs import TICKED, UNTICKED
from reviewer.documents.pdf.words import Boxes, Mask, PageWords

# What opens a clause or an item of a list.
LABEL = re.compile(
    r"\(?(?:\d{1,3}|[A-Za-z]|([A-Za-z])\1|[ivxl]{2,6}|[IVXL]{2,6})(?:\.\d{1,3})*(?:\.?\)\.?|\.)(?:\(\w{1,4}\))*"
    r"|\d{1,3}(?:\.\d{1,3})+(?:\(\w{1,4}\))*|[•·●○■▪◦‣➢✓☐☒\ue000-\uf8ff]"
)
HANGING = re.compile(rf"(?:{LABEL.pattern})|\d{{1,3}}|[-–—*o]")  # These need a gap after them to count.
_BLANK = re.compile(r"_{2,}|\.{5,}|…{2,}")


@dataclass(slots=True)
class Piece:
    """Words side by side with no wide gap between them."""

    left: float
    top: float
    right: float
    bottom: float
    words: list[int]  # Places in the page's list of words, which is in the order they were drawn.
    hanging: bool = False  # It opens with a number that stands apart.


@dataclass(slots=True)
class TextRow:
    pieces: list[Piece]  # From left to right.
    top: float
    bottom: float
    after_break: bool = False  # A header, a footer or a rule has been taken from above it.

    @property
    def words(self) -> list[int]:
        if len(self.pieces) == 1:
            return self.pieces[0].words
        return [word for piece in self.pieces for word in piece.words]


def gap_between(one: TextRow, other: TextRow) -> float:
    """Returns the gap between the two, in heights of a line."""
    space = max(one.top - other.bottom, other.top - one.bottom)
    return space / min(one.bottom - one.top, other.bottom - other.top)


def find_pieces(words: PageWords, boxes: Boxes, keep: Mask) -> list[Piece]:
    left, top, right, bottom = boxes.T
    starts = words.starts.copy()
    starts[1:] |= (left[1:] - right[:-1] > 1.5 * (bottom - top)[1:]) | (keep[1:] != keep[:-1])
    first = np.flatnonzero(starts)
    # Weighted by width, so that a bullet or a footnote mark does not move its line.
    weights = np.maximum(right - left, 0.1)
    total = np.add.reduceat(weights, first)
    columns = (
        np.minimum.reduceat(left, first),
        np.add.reduceat(top * weights, first) / total,
        np.maximum.reduceat(right, first),
        np.add.reduceat(bottom * weights, first) / total,
        first,
        np.append(first[1:], len(boxes)),
        keep[first],
    )
    return [
        Piece(x0, y0, x1, max(y1, y0 + 1), list(range(start, end)))
        for x0, y0, x1, y1, start, end, kept in zip(*(column.tolist() for column in columns), strict=True)
        if kept
    ]


def find_rows(pieces: list[Piece], texts: list[str], boxes: Boxes) -> list[TextRow]:
    """Returns the page's rows from top to bottom, and mends `texts` where a blank has been filled in."""
    rows: list[TextRow] = []
    for piece in sorted(pieces, key=lambda piece: piece.top + piece.bottom):
        if rows and piece.top < rows[-1].bottom and _is_level(row := rows[-1], piece, texts):
            if piece.right - piece.left > row.pieces[0].right - row.pieces[0].left:
                row.pieces.insert(0, piece)  # The widest speaks for the row.
                row.top, row.bottom = piece.top, piece.bottom
            else:
                row.pieces.append(piece)
        else:
            rows.append(TextRow([piece], piece.top, piece.bottom))
    for row in rows:
        if len(row.pieces) > 1:
            row.pieces = _joined(sorted(row.pieces, key=attrgetter("left")), texts, boxes)
    return _without_rules(rows, texts)


def _without_rules(rows: list[TextRow], texts: list[str]) -> list[TextRow]:
    """Returns the rows less those that only underline.

    Typewritten contracts underline with a row of dashes, in the middle of a sentence.
    """
    kept, ruled = [], False
    for row in rows:
        row.after_break = ruled
        ruled = texts[row.pieces[-1].words[-1]][-1] in "-=" and _is_rule([texts[word] for word in row.words])
        if not ruled:
            kept.append(row)
    return kept


def _is_rule(words: list[str]) -> bool:
    return max(map(len, words)) > 3 and not "".join(words).strip("-=")


def _is_level(row: TextRow, piece: Piece, texts: list[str]) -> bool:
    height = min(row.bottom - row.top, piece.bottom - piece.top)
    if min(row.bottom, piece.bottom) - max(row.top, piece.top) < 0.5 * height:
        return False
    # Lines set very tight overlap too, but then one is over the other, and neither is a blank to fill in.
    return not any(
        min(other.right, piece.right) - max(other.left, piece.left) > 2 * height
        and abs(other.bottom - piece.bottom) > 0.25 * height
        and not any(_BLANK.search(texts[word]) for word in other.words + piece.words)
        for other in row.pieces[-20:]
    )


def _joined(pieces: list[Piece], texts: list[str], boxes: Boxes) -> list[Piece]:
    joined, overlaid = pieces[:1], set()
    for piece in pieces[1:]:
        last = joined[-1]
        height = min(last.bottom - last.top, piece.bottom - piece.top)
        gap = piece.left - last.right
        mark = texts[last.words[0]]
        reach = 2.5 if mark in (TICKED, UNTICKED) else 7  # Further off, a tick box has a cell of its own.
        label = len(last.words) == 1 and gap < reach * height and bool(HANGING.fullmatch(mark))
        following = piece.words[0] == last.words[-1] + 1
        if gap > (0.6 if following else 0.3) * height and not label:
            joined.append(piece)
            continue
        # Some files let each run of a line overlap the next a little.
        if gap < -0.5 * height and (not following or gap < -3 * height or piece.left < last.left + 1):
            overlaid.add(len(joined) - 1)
        last.words += piece.words
        if piece.right - piece.left > last.right - last.left:
            last.top, last.bottom = piece.top, piece.bottom
        last.right = max(last.right, piece.right)
        last.hanging |= label and gap > 0.5 * height
    for place in overlaid:
        joined[place].words = _untangled(joined[place].words, texts, boxes)
    return joined


def _untangled(words: list[int], texts: list[str], boxes: Boxes) -> list[int]:
    """Returns the words of a line, with overlaps resolved.

    Some are written on others: a value on its blank, a cross in its box, a word twice to look bold.
    """
    placed = sorted(zip(boxes[words, 0].tolist(), boxes[words, 2].tolist(), words, strict=True))
    kept = placed[:1]
    for place, (left, right, word) in enumerate(placed[1:], 1):
        last_left, last_right, last = kept[-1]
        if min(right, last_right) - left > 0.3 * min(right - left, last_right - last_left):
            if texts[word] == texts[last] and (
                left - last_left < 0.3 * (right - left) or texts[word] == UNTICKED
            ):
                continue
            if _BLANK.search(texts[last]):
                before, *_, after = _BLANK.split(texts[last])
                # What followed the blank now follows the value, which may run to several words.
                texts[placed[max(place, bisect_left(placed, (last_right,)) - 1)][2]] += after
                texts[last] = before
                if not before:
                    kept.pop()
            elif _BLANK.search(texts[word]):
                texts[word] = _BLANK.sub("", texts[word])
                if not texts[word]:
                    continue
            elif {texts[word], texts[last]} & {TICKED, UNTICKED} and len(texts[word] + texts[last]) == 2:
                texts[last] = TICKED
                continue
        kept.append((left, right, word))
    return [word for _, _, word in kept]
