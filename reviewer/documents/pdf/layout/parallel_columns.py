"""Reads a contract that is set in two languages, side by side, so that neither runs into the other.

A page's text is all in one stretch, so only one paragraph can run over a page break unbroken. That is the
English one if there is one, since only English is reviewed.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import groupby, pairwise

from reviewer.documents.pdf.layout.lines import TextRow
from reviewer.documents.pdf.layout.page_layout import PageLayout
from reviewer.documents.pdf.layout.paragraphs import Typed, continues, footnotes, typed_lines, usual_pitch
from reviewer.documents.pdf.layout.reading_order import OrderedLine, read_rows, split_at_gutter
from reviewer.documents.pdf.legibility import common_share, english_share

_ENGLISH = 0.2  # The least share of common English words in English prose. Other languages have about 0.05.
_KNOWN = 0.8  # Less of another language's long words are in the list of English ones.
_FEWEST_WORDS = 12  # That tell a language.
_PITCH = 1.3

Paragraph = list[OrderedLine]


@dataclass(frozen=True, slots=True)
class _Columns:
    gutter: float
    english_left: bool

    def split(self, rows: list[TextRow]) -> tuple[list[TextRow], list[TextRow]]:
        """Returns the English column's rows, and the translation's."""
        left, right = split_at_gutter(rows, self.gutter)
        return (left, right) if self.english_left else (right, left)


def reading_orders(sheets: list[PageLayout]) -> list[list[OrderedLine]]:
    """Returns each page's lines in reading order."""
    found = [_find_columns(sheet) for sheet in sheets]
    pages: list[list[Paragraph]] = []
    notes: list[list[OrderedLine]] = []
    for index, sheet in enumerate(sheets):
        # The line or two that a page may hold are too few to tell a language by.
        columns = found[index] or next(filter(None, found[max(0, index - 1) : index + 2]), None)
        end = _start_of_notes(sheet) if columns else len(sheet.rows)
        pages.append(_read_page(sheet, sheet.rows[:end], columns))
        notes.append(read_rows(sheet, sheet.rows[end:]))
    joined = False
    for index in range(1, len(sheets)):
        joined = bool(found[index - 1] or found[index]) and _bring_together(
            sheets[index - 1], pages[index - 1], sheets[index], pages[index], joined
        )
    return [
        [line for paragraph in page for line in paragraph] + below
        for page, below in zip(pages, notes, strict=True)
    ]


def _find_columns(sheet: PageLayout) -> _Columns | None:
    """Returns the division of the page that has the most English prose beside another language."""
    pieces = [piece for row in sheet.rows for piece in row.pieces]
    left, right = min((p.left for p in pieces), default=0), max((p.right for p in pieces), default=0)
    starts = [round(p.left) - 1 for p in pieces if p.left > left + 0.3 * (right - left)]
    if len(starts) < 2:
        return None
    best, most = None, 0
    for gutter in dict.fromkeys(
        (*(x for x, _ in Counter(starts).most_common(4)), min(starts), (left + right) / 2)
    ):
        counts = {True: 0, False: 0}  # Rows of translation, by whether the English is on the left.
        for divided, rows in _stretches(sheet.rows, gutter):
            if divided and _has_two_sides(rows, gutter):
                one, other = (_texts(sheet, side) for side in split_at_gutter(rows, gutter))
                counts[True] += len(rows) * _is_translated(one, other)
                counts[False] += len(rows) * _is_translated(other, one)
        for english_left, count in counts.items():
            if count > most:
                best, most = _Columns(gutter, english_left), count
    return best


def _has_two_sides(rows: list[TextRow], gutter: float) -> bool:
    return len({piece.left < gutter for row in rows for piece in row.pieces}) > 1


def _stretches(rows: list[TextRow], gutter: float) -> list[tuple[bool, list[TextRow]]]:
    """Returns the runs of rows, each with whether the gutter is clear all the way down it."""
    runs = groupby(rows, lambda row: not any(piece.left < gutter < piece.right for piece in row.pieces))
    return [(divided, list(run)) for divided, run in runs]


def _texts(sheet: PageLayout, rows: list[TextRow]) -> list[str]:
    return [sheet.words.texts[word].lower() for row in rows for word in row.words]


def _is_translated(english: list[str], other: list[str]) -> bool:
    """Returns whether English prose has about as much beside it in another language, not figures or names."""
    return (
        len(english) >= _FEWEST_WORDS
        and (share := common_share(english)) > _ENGLISH
        and common_share(other) < 0.6 * share
        and _length(other) > 0.5 * _length(english)
        and english_share(other) < _KNOWN
    )


def _length(words: list[str]) -> int:
    """Counts letters. A Chinese, Japanese or Korean character says about as much as three."""
    text = "".join(words)
    wide = 0 if max(text, default="") <= "\u3000" else sum(x > "\u3000" and x.isalpha() for x in text)
    return sum(map(str.isalpha, text)) + 2 * wide


def _start_of_notes(sheet: PageLayout) -> int:
    return footnotes([Typed(sheet, read_rows(sheet, [row])[0]) for row in sheet.rows])


def _read_page(sheet: PageLayout, rows: list[TextRow], columns: _Columns | None) -> list[Paragraph]:
    if not rows or not columns:
        return [read_rows(sheet, rows)] if rows else []
    stretches = _stretches(rows, columns.gutter)
    parallel = [
        divided and _is_parallel(sheet, run, columns, at_edge=place in (0, len(stretches) - 1))
        for place, (divided, run) in enumerate(stretches)
    ]
    paragraphs: list[Paragraph] = []
    for is_parallel, group in groupby(zip(parallel, stretches, strict=True), lambda pair: pair[0]):
        run = [row for _, (_, some) in group for row in some]
        if is_parallel:
            english, other = (read_rows(sheet, side) for side in columns.split(run))
            other = [replace(line, translation=True) for line in other]
            paragraphs += _interleave(sheet, _paragraphs(sheet, english), _paragraphs(sheet, other))
        else:
            paragraphs += _paragraphs(sheet, read_rows(sheet, run))
    return paragraphs


def _is_parallel(sheet: PageLayout, rows: list[TextRow], columns: _Columns, at_edge: bool) -> bool:
    """Returns whether the rows hold English beside its translation.

    At the top or foot of a page, it is enough that neither column is plainly in the other's language.
    """
    english, other = (_texts(sheet, side) for side in columns.split(rows))
    if _is_translated(english, other):
        return True
    if len(english) >= _FEWEST_WORDS and common_share(english) < _ENGLISH and english_share(english) < _KNOWN:
        return False
    return (
        at_edge and _length(other) > 0 and (common_share(other) < _ENGLISH or english_share(other) < _KNOWN)
    )


def _paragraphs(sheet: PageLayout, lines: list[OrderedLine]) -> list[Paragraph]:
    typed = typed_lines(sheet, lines)
    pitch = usual_pitch(typed) or _PITCH
    paragraphs = [lines[:1]] if lines else []
    for place, (above, line) in enumerate(pairwise(typed)):
        if continues(typed[place - 1] if len(paragraphs[-1]) > 1 else None, above, line, pitch):
            paragraphs[-1].append(line.line)
        else:
            paragraphs.append([line.line])
    return paragraphs


def _interleave(sheet: PageLayout, english: list[Paragraph], other: list[Paragraph]) -> Iterator[Paragraph]:
    """Yields the English, then its translation, afresh wherever both start a paragraph side by side."""
    done = 0
    for place, paragraph in enumerate(english):
        first = paragraph[0]
        level = next((i for i in range(done, len(other)) if _are_level(first, other[i][0])), None)
        # "By:" and "Name:" belong with the party over them.
        if level is not None and (not place or sheet.words.texts[first.words[0]][-1] != ":"):
            yield from other[done:level]
            done = level
        yield paragraph
    yield from other[done:]


def _are_level(one: OrderedLine, other: OrderedLine) -> bool:
    return abs(one.bottom - other.bottom) < 0.5 * (one.bottom - one.top)


def _bring_together(
    sheet: PageLayout, page: list[Paragraph], next_sheet: PageLayout, next_page: list[Paragraph], joined: bool
) -> bool:
    """Moves the halves of a paragraph up to the page break that cuts it. Returns whether there was one.

    `joined` says that the first paragraph of `page` is itself such a half, and has to stay first.
    """
    for translation in (False, True):
        tails = [i for i, paragraph in enumerate(page) if paragraph[0].translation == translation]
        heads = [i for i, paragraph in enumerate(next_page) if paragraph[0].translation == translation]
        if not tails or not heads or (translation and tails[-1] != len(page) - 1):
            continue
        tail, head = typed_lines(sheet, page[tails[-1]]), Typed(next_sheet, next_page[heads[0]][0])
        at_top = head.line.top < next_page[0][0].bottom
        if not at_top or not continues(tail[-2] if len(tail) > 1 else None, tail[-1], head, _PITCH):
            continue
        if joined and tails[-1] == 0 and len(page) > 1:
            page[0], last = _split_at_last_sentence(sheet, page[0])
            if not last:
                return False
            page.append(last)
        else:
            page.append(page.pop(tails[-1]))
        next_page.insert(0, next_page.pop(heads[0]))
        return True
    return False


def _split_at_last_sentence(sheet: PageLayout, paragraph: Paragraph) -> tuple[Paragraph, Paragraph]:
    """Makes room for the translation in a paragraph that fills its page. With one sentence, there is none."""
    texts = sheet.words.texts
    words = [(place, at, word) for place, line in enumerate(paragraph) for at, word in enumerate(line.words)]
    for (_, _, before), (place, at, word) in reversed(list(pairwise(words))):
        ending = texts[before]
        if ending[-1] == ";" or (ending[-1] == "." and len(ending) > 5 and texts[word][0].isupper()):
            line = paragraph[place]
            kept = [replace(line, words=line.words[:at])] if at else []
            return paragraph[:place] + kept, [replace(line, words=line.words[at:]), *paragraph[place + 1 :]]
    return paragraph, []
