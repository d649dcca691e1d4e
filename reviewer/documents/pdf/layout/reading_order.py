"""Puts a page's rows in reading order: down the page, but a column or a table's cell at a time.

Where things stand side by side, the order in which the file draws them is the best evidence. A scan has
none, and some files draw straight across, so white gutters decide the rest.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from statistics import median

from reviewer.documents.pdf.layout.lines import HANGING, LABEL, Piece, TextRow, gap_between
from reviewer.documents.pdf.layout.page_layout import PageLayout

_DEEPEST = 12  # Columns within columns.


@dataclass(slots=True)
class OrderedLine:
    left: float
    top: float
    right: float
    bottom: float
    words: list[int]
    hanging: bool
    tabular: bool  # It is a whole row of a table.
    after_break: bool
    margins: tuple[float, float]  # Of its column.
    translation: bool = False  # It is in a column of another language, beside the English.


def read_rows(sheet: PageLayout, rows: list[TextRow]) -> list[OrderedLine]:
    """Returns the lines of some of a page's rows, in reading order."""
    return list(_read(sheet, rows, 0))


def _read(sheet: PageLayout, rows: list[TextRow], depth: int) -> Iterator[OrderedLine]:
    if not rows:
        return
    margins = min(row.pieces[0].left for row in rows), max(row.pieces[-1].right for row in rows)
    if depth >= _DEEPEST or not _has_sides(rows):
        yield from [_line(row, margins) for row in rows]
        return
    done = 0
    for start, end, gutter in _drawn_as_columns(sheet, rows):
        yield from _read_across(sheet, rows[done:start], margins, depth)
        yield from _read_down(sheet, rows[start:end], gutter, margins, depth)
        done = end
    yield from _read_across(sheet, rows[done:], margins, depth)


def _has_sides(rows: list[TextRow]) -> bool:
    """Returns whether any text stands side by side. Most pages have none."""
    return any(
        len(above.pieces) > 1 or len(row.pieces) > 1 or _are_abreast(above, row)
        for above, row in pairwise(rows)
    )


def _are_abreast(above: TextRow, row: TextRow) -> bool:
    upper, lower = above.pieces[0], row.pieces[0]
    return upper.left > lower.right or (row.top < above.bottom and lower.left > upper.right)


def _read_down(
    sheet: PageLayout, rows: list[TextRow], gutter: float, margins: tuple[float, float], depth: int
) -> Iterator[OrderedLine]:
    left, right = split_at_gutter(rows, gutter)
    if _is_form(sheet, left, right):
        yield from (_line(row, margins) for row in rows)
    else:
        yield from _read(sheet, left, depth + 1)
        yield from _read(sheet, right, depth + 1)


def _read_across(
    sheet: PageLayout, rows: list[TextRow], margins: tuple[float, float], depth: int
) -> Iterator[OrderedLine]:
    done = 0
    for start, end, gutter in _gutters(rows):
        yield from (_line(row, margins) for row in rows[done:start])
        for group in _side_by_side(sheet, rows[start:end], gutter):
            if len(group) > 1 and not _spills(sheet, group, gutter):
                yield from _read_down(sheet, group, gutter, margins, depth)
            else:
                yield from (_line(row, margins) for row in group)
        done = end
    yield from (_line(row, margins) for row in rows[done:])


def _line(row: TextRow, margins: tuple[float, float]) -> OrderedLine:
    first = row.pieces[0]
    words, tabular = first.words, False
    if len(row.pieces) > 1:
        words = row.words
        tabular = any(b.left - a.right > 3 * (row.bottom - row.top) for a, b in pairwise(row.pieces))
    return OrderedLine(
        first.left,
        row.top,
        row.pieces[-1].right,
        row.bottom,
        words,
        first.hanging,
        tabular,
        row.after_break,
        margins,
    )


def split_at_gutter(rows: list[TextRow], gutter: float) -> tuple[list[TextRow], list[TextRow]]:
    """Returns what the rows have on its left, and on its right."""
    sides: tuple[list[TextRow], list[TextRow]] = [], []
    for row in rows:
        count = sum(piece.left + piece.right < 2 * gutter for piece in row.pieces)
        for side, pieces in zip(sides, (row.pieces[:count], row.pieces[count:]), strict=True):
            if pieces:
                side.append(TextRow(pieces, pieces[0].top, pieces[0].bottom, row.after_break))
    return sides


def _drawn_as_columns(sheet: PageLayout, rows: list[TextRow]) -> Iterator[tuple[int, int, float]]:
    """Yields the rows and the gutter of each stretch where drawing goes back up the page to start further
    right.
    """
    drawn = sorted(
        (piece.words[0], place, piece.left, piece.right)
        for place, row in enumerate(rows)
        for piece in row.pieces
        if piece.words[0] < sheet.drawn_in_order
    )
    climbs = sorted(
        (top, foot + 1, left - 1)
        for (_, foot, _, right), (_, top, left, _) in pairwise(drawn)
        if top < foot and left > right
    )
    backward = sum(top < foot and left < right for (_, foot, _, right), (_, top, left, _) in pairwise(drawn))
    if backward > 1 + 0.1 * len(drawn):
        return  # It was drawn in no order at all.
    stretches: list[list[tuple[int, int, float]]] = []
    reach = 0
    for start, end, x in climbs:
        # The first line of the new column may be indented or centred.
        gutter = _clear_left_of(rows[start:end], x)
        if gutter is not None:
            if start >= reach:
                stretches.append([])
            stretches[-1].append((start, end, gutter))
            reach = max(reach, end)
    limits = [stretch[0][0] for stretch in stretches[1:]] + [len(rows)]
    for stretch, limit in zip(stretches, limits, strict=False):
        start, end = stretch[0][0], max(climb[1] for climb in stretch)
        gutter = next((x for _, _, x in stretch if _clear_left_of(rows[start:end], x) == x), None)
        if gutter is None:
            start, end, gutter = max(stretch, key=lambda climb: climb[1] - climb[0])
        # Columns of prose go on for as long as their gutter does, even if a line was drawn out of turn.
        if end - start > 8 and _is_columns(sheet, rows[start:end], gutter):
            while end < limit and _lies_beside(rows[end], rows[end - 1], gutter):
                end += 1
        yield start, end, gutter


def _lies_beside(row: TextRow, above: TextRow, gutter: float) -> bool:
    return gap_between(row, above) < 1.5 and not any(
        piece.left < gutter < piece.right for piece in row.pieces
    )


def _clear_left_of(rows: list[TextRow], x: float) -> float | None:
    """Returns the nearest place, from `x` leftwards, that no piece crosses and that has something on its
    left.
    """
    for right, left in sorted(
        ((piece.right, piece.left) for row in rows for piece in row.pieces), reverse=True
    ):
        if right <= x:
            return x
        x = min(x, left)
    return None


def _gutters(rows: list[TextRow]) -> Iterator[tuple[int, int, float]]:
    """Yields the rows and the middle of each white strip that runs between pieces of text."""
    done = place = 0
    while place < len(rows):
        row = rows[place]
        pieces = row.pieces
        if place + 1 < len(rows) and rows[place + 1].top < row.bottom - 1:
            pieces = sorted(pieces + rows[place + 1].pieces, key=lambda piece: piece.left)
        if len(pieces) > 1:
            height = row.bottom - row.top
            strips = (_strip(rows, place, done, a.right, b.left, height) for a, b in pairwise(pieces[:12]))
            if found := max(filter(None, strips), key=lambda strip: strip[1] - strip[0], default=None):
                yield found
                done = place = found[1]
                continue
        place += 1


def _strip(
    rows: list[TextRow], seed: int, first: int, left: float, right: float, height: float
) -> tuple[int, int, float] | None:
    reached = []
    for places in (range(seed, len(rows)), range(seed - 1, first - 1, -1)):
        count = 0
        for place in places:
            narrowed = _narrow(rows[place].pieces, left, right)
            if narrowed[1] - narrowed[0] < 0.7 * height:
                break
            left, right = narrowed
            count += 1
        reached.append(count)
    start, end = seed - reached[1], seed + reached[0]
    if end - start < 2 or not reached[0]:
        return None
    # Justified lines have wide gaps too, and a few can fall one under another.
    lone = any(0 <= row.pieces[0].left - right < height for row in rows[start:end])
    if sum(any(0 <= piece.left - right < height for piece in row.pieces) for row in rows[start:end]) < 2:
        return None
    both = sum(row.pieces[0].left < left and row.pieces[-1].right > right for row in rows[start:end])
    return (start, end, (left + right) / 2) if lone or both >= 5 or right - left > 2.5 * height else None


def _narrow(pieces: list[Piece], left: float, right: float) -> tuple[float, float]:
    for piece in pieces:
        if piece.left < right and piece.right > left:
            if right - piece.right >= piece.left - left:
                left = piece.right
            else:
                right = piece.left
    return left, right


def _side_by_side(sheet: PageLayout, rows: list[TextRow], gutter: float) -> Iterator[list[TextRow]]:
    """Yields all the rows together if they are columns of prose, or else the lines of each row of a table."""
    left, right = split_at_gutter(rows, gutter)
    texts = sheet.words.texts
    labels = [{texts[row.pieces[0].words[0]] for row in side} for side in (left, right)]
    signatures = sum(":" in label for label in labels[0] & labels[1]) > 1
    if signatures or _is_columns(sheet, rows, gutter):
        yield rows
        return
    spaces = [row.top - above.bottom for side in (left, right) for above, row in pairwise(side)]
    tight = min(spaces, default=0)
    group = rows[:1]
    for above, row in pairwise(rows):
        height = row.bottom - row.top
        space = row.top - above.bottom
        both = row.pieces[0].left < gutter < row.pieces[-1].right
        carried = any(_runs_on(sheet, group[-2:], piece) for piece in row.pieces)
        item = row.pieces[0].left > gutter and LABEL.fullmatch(texts[row.pieces[0].words[0]])
        # A term may be centred beside its meaning, which then starts first.
        flush = max(gutter, row.pieces[-1].left - 2 * height), row.pieces[-1].left + 2 * height
        unnamed = all(flush[0] < one.pieces[0].left < flush[1] for one in group[-30:])
        close = space < min(max(tight, 0) + 0.25 * height, height)
        if space < -0.3 * height or item or (close and (carried or unnamed or not both)):
            group.append(row)
        else:
            yield group
            group = [row]
    yield group


def _spills(sheet: PageLayout, rows: list[TextRow], gutter: float) -> bool:
    """Returns whether the columns are really one line with a gap in it.

    Only the first row reaches the right, and it stops in mid-sentence: it is a line with a gap in it.
    """
    last = rows[0].pieces[-1]
    word = sheet.words.texts[last.words[-1]]
    alone = last.left > gutter and all(row.pieces[-1].left < gutter for row in rows[1:])
    return alone and word.isalpha() and word.islower()


def _runs_on(sheet: PageLayout, above: list[TextRow], piece: Piece) -> bool:
    """Returns whether it carries on the sentence over it."""
    texts = sheet.words.texts
    over = [one for row in above for one in row.pieces if one.left < piece.right and one.right > piece.left]
    if not over or len(over[-1].words) < 3:
        return False
    first, last = texts[piece.words[0]], texts[over[-1].words[-1]]
    if last[-1] in ".;:":
        return False
    wide = over[-1].right > piece.right - 0.3 * (piece.right - piece.left)
    return wide and (first[0].islower() or (len(over[-1].words) > 6 and last.islower()))


def _is_columns(sheet: PageLayout, rows: list[TextRow], gutter: float) -> bool:
    left, right = split_at_gutter(rows, gutter)
    return _is_prose(sheet, [row.pieces[-1] for row in left]) and _is_prose(
        sheet, [row.pieces[0] for row in right]
    )


def _is_prose(sheet: PageLayout, pieces: list[Piece]) -> bool:
    if len(pieces) < 3 or median(len(piece.words) for piece in pieces) < 4:
        return False
    texts = sheet.words.texts
    return sum(texts[piece.words[0]][0].islower() for piece in pieces) >= 0.25 * len(pieces) or (
        len(pieces) >= 6 and median(len(piece.words) for piece in pieces) >= 6 and _is_ragged(sheet, pieces)
    )


def _is_ragged(sheet: PageLayout, pieces: list[Piece]) -> bool:
    """Returns whether only some lines end a sentence, as in running text and unlike in a list."""
    ends = sum(sheet.words.texts[piece.words[-1]][-1] in ".;" for piece in pieces)
    return 0 < ends < 0.7 * len(pieces)


def _is_form(sheet: PageLayout, left: list[TextRow], right: list[TextRow]) -> bool:
    """Labels with their answers, or items with their prices, each pair on a line of its own."""
    texts = sheet.words.texts
    if len(left) < 2 or len(right) < 2:
        return False
    level = sum(any(abs(row.bottom - other.bottom) < 4 for other in left) for row in right[:50])
    if level < 0.9 * len(right[:50]):
        return False

    def share(rows: list[TextRow], test: Callable[[list[str]], bool]) -> float:
        return sum(test([texts[word] for word in row.words]) for row in rows) / len(rows)

    asks = share(left, lambda words: words[-1][-1] == ":" or bool(HANGING.fullmatch(" ".join(words))))
    answers = share(right, lambda words: not any(word[-1] == ":" for word in words[:3]))
    figures = share(
        right, lambda words: sum(word[-1].isdigit() or word[-1] == "%" for word in words) * 2 >= len(words)
    )
    return (asks > 0.6 and answers > 0.6) or (figures > 0.7 and len(right) > 0.7 * len(left))
