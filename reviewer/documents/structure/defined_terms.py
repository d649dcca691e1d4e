"""Defined terms: where each is defined, and where it is used."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from reviewer.documents.document import Document, once_per_document
from reviewer.documents.flow import Block, Paragraph, Table

LONGEST_DEFINITION = 2_000
_LONGEST_TERM = 10  # Words.
_LEAD_IN = 500  # Characters kept before (the "Term").

# Where a term is defined more than once, the lowest of these wins.
_STATED, _IN_TABLE, _IN_PASSING, _POINTER = range(4)

_QUOTED = re.compile(
    r"""[“"]\s?([^\W_a-z][^“”"]{0,90}?)[\s,.:]{0,2}[”"]|(?<!\w)[‘']([A-Z][^‘’'\n]{0,60})[’'](?!\w)"""
)
_VERB = (
    r"(?:shall\s+|will\s+|each\s+){0,2}(?:means?\b|(?P<pointer>ha(?:s|ve)\s+the\s+(?:same\s+|respective\s+)?"
    r"(?:meaning|definition)|(?:is|as)\s+defined\s+(?:in|above|below))|refers?\s+to\b|(?:is|be)\s+defined\s+as\b)"
)
_ALIASES = r"""(?:[\s,(]{0,9}(?:or|and)?\s{0,9}(?:(?:the|an?)\s)?[“"][^“”"]{1,60}[”"]){0,6}"""
_MEANS = re.compile(
    rf"""(?<!\.[”"]){_ALIASES}(?:[^.;:“"]{{0,90}}?\b{_VERB}|\s+(?:shall\s+)?(?:includes?|is|are|be)\b)""",
    re.IGNORECASE,
)
_POINTS = re.compile(r"\W{0,6}(?:has|have|shall\s+have)\s+the\s+meaning", re.IGNORECASE)
_NAMED = re.compile(
    r"(?:referred\s+to(?:\s+\w+){0,5}\s+as|called|hereinafter|collectively|together|known\s+as|constitutes?)"
    r",?\s+(?:as\s+)?(?:(?:the|an?)\s+)?$"
)
_EXAMPLE = re.compile(
    r"(?:e\.g\.|such\sas|marked|labell?ed|entitled|titled|as\sdefined|words?)[^().:\n]{0,30}\Z"
)
_LABEL = r"[A-Z][\w&/’'-]*+(?:[ ](?:(?:of|and|in|for|to|the|&)[ ]){0,2}[A-Z][\w&/’'-]*+){0,6}"
_UNQUOTED = re.compile(
    rf"(?:^|(?<=[\t])|(?<=[.)\d][ ]))(?P<term>{_LABEL})(?:\s{{1,9}}{_VERB}|(?P<colon>:)\s)", re.MULTILINE
)
_LABELLED = re.compile(
    rf"^[ ]{{0,9}}(?P<term>{_LABEL})(?:(?P<colon>:)|(?=\t|[ ]{{2}}|[ ]?\n|[ ][$£€\d]))\s{{0,20}}",
    re.MULTILINE,
)
_NEXT_ROW = re.compile(rf"\n[ ]{{0,9}}(?:{_LABEL}[ ]?[\n\t:]|\d{{1,3}}\.)")
_WHOLE_LABEL = re.compile(_LABEL)
_OPENS = re.compile(r"(?:\A|\n[^\S\n]*\n)\s*(?:[\w(.)]{1,9}\s+)?\Z")
_PARAGRAPH_END = re.compile(r"\n[^\S\n]*\n\s*")
_ITEM = re.compile(r"\(?(?:[a-z]{1,4}|\d\d?)\)|[a-z]|[•●◦▪]")
_ITEM_LABEL = re.compile(r"\(\w{1,4}\)")
_NEXT_LABEL = re.compile(r"(?<=\s)(?:\(\w{1,4}\)|\d\d?\.\d\d?)\Z")
_SENTENCE = re.compile(r"\n[^\S\n]*\n\s*|(?<=[a-z)”\"]{4})[.;]\s+(?=[A-Z])")
_WORD = re.compile(r"\w+|[^\w\s]")
_CAPITALISED = re.compile(r"(?<!\w)[^\W_a-z]\w*")
_NEXT_WORD = re.compile(r"[^\S\n]{0,20}\n?[^\S\n]{0,20}(\w+|[^\w\s])")
# Labels of forms and signature blocks, and words that only happen to open a sentence.
_NOT_TERMS = {
    *("name", "title", "date", "by", "signature", "address", "email", "attention", "print name", "yes", "no"),
    *("this", "that", "it", "which", "the", "a", "as is", "as available", "note", "section", "phone", "fax"),
}


class Definition(NamedTuple):
    start: int
    end: int
    term: str
    rank: int

    @property
    def in_passing(self) -> bool:
        """Whether the term follows its meaning, in brackets, as a party's short name does."""
        return self.rank == _IN_PASSING

    @property
    def is_pointer(self) -> bool:
        """Whether it only says where the term is defined."""
        return self.rank == _POINTER


@once_per_document
def find_definitions(document: Document) -> tuple[Definition, ...]:
    """Returns every definition, including several of one term."""
    return *_in_tables(document.text, document.blocks), *_in_text(document)


def find_labelled_values(text: str) -> Iterator[Definition]:
    """Yields each line that opens with a label, and its value, as on a cover page that is no table."""
    for label in _LABELLED.finditer(text):
        value = label.end()
        gap = _PARAGRAPH_END.search(text, value + 1, value + LONGEST_DEFINITION)
        end = gap.start() if gap else min(value + LONGEST_DEFINITION, len(text))
        if "\n" in label[0]:  # Under a label, the value may be several paragraphs, such as options to tick.
            limit = min(value + LONGEST_DEFINITION, len(text))
            end = row.start() if (row := _NEXT_ROW.search(text, end, limit)) else limit
        following = _LABELLED.search(text, value + 1, end)
        if following and following["colon"]:
            end = following.start()
        if " " in label["term"] or any(map(str.isdigit, text[value:end])):
            yield Definition(label.start("term"), end, label["term"], _IN_TABLE)


def find_terms(
    document: Document, definitions: Sequence[Definition] | None = None
) -> Iterator[tuple[int, int, Definition]]:
    """Yields each use of a defined term, in order."""
    text = document.text
    defined = _by_spelling(find_definitions(document) if definitions is None else definitions)
    openings = {words[:n] for words in defined for n in range(1, len(words) + 1)}
    done = 0
    for first in _CAPITALISED.finditer(text):
        words: tuple[str, ...] = (first[0],)
        if words not in openings or first.start() < done:
            continue
        start, end = first.span()
        longest = None
        while words in openings:
            if words in defined:
                longest, done = defined[words], end
            following = _NEXT_WORD.match(text, end)
            if not following:
                break
            words, end = (*words, following[1]), following.end()
        if longest:
            # A schedule may define a term afresh, so the last definition before the use is the likeliest.
            definition = longest[max(bisect_right(longest, start, key=lambda x: x.start) - 1, 0)]
            if not definition.start <= start < definition.end:
                yield start, done, definition


def _by_spelling(definitions: Sequence[Definition]) -> dict[tuple[str, ...], list[Definition]]:
    """Returns the best definitions of each term, under every way in which it may be written."""
    exact: dict[tuple[str, ...], list[Definition]] = {}
    for definition in sorted(definitions, key=lambda x: (x.rank, x.start)):
        term = definition.term.removesuffix("(s)")
        words = tuple(_WORD.findall(term))
        if len(words) <= _LONGEST_TERM and sum(map(str.isalpha, term)) > 1 and term.lower() not in _NOT_TERMS:
            rivals = exact.setdefault(words, [])
            if not rivals or rivals[0].rank == definition.rank == _STATED:
                rivals.append(definition)
    found: dict[tuple[str, ...], list[Definition]] = {}
    for words, rivals in exact.items():
        plain = (
            tuple(map(str.title, words)) if " ".join(words).isupper() and len("".join(words)) > 4 else words
        )
        for last in _numbers(plain[-1]):
            found.setdefault((*plain[:-1], last), rivals)
            found.setdefault(tuple(map(str.upper, (*plain[:-1], last))), rivals)
    return found | exact


def _numbers(word: str) -> tuple[str, ...]:
    """Returns a word in the singular and the plural."""
    if word.endswith("ies"):
        return word, word[:-3] + "y"
    if word.endswith(("ss", "x", "ch")):
        return word, word + "es"
    if word.endswith("s"):
        return word, word[:-2] if word.endswith(("sses", "xes")) else word[:-1]
    return word, word[:-1] + "ies" if word.endswith("y") and word[-2:-1] not in "aeou" else word + "s"


def _in_text(document: Document) -> Iterator[Definition]:
    text = document.text
    stated: list[tuple[int, str, int]] = []
    for quoted in _QUOTED.finditer(text):
        start, end = quoted.span()
        term = " ".join((quoted[1] or quoted[2]).split())
        before = text[max(start - 200, 0) : start]
        outside_items = _ITEM_LABEL.sub("", before)
        bracketed = outside_items.rfind("(") > outside_items.rfind(")")
        means = _MEANS.match(text, end)
        if _EXAMPLE.search(before[-50:]) and not means:
            continue
        if (bracketed and ")" in text[end : end + 150]) or _NAMED.search(before[-80:]):
            yield _in_passing(text, start, end, term)
        elif means or _OPENS.search(before[-40:]):
            stated.append((start, term, _POINTER if means and means["pointer"] else _STATED))
    for label in _UNQUOTED.finditer(text):
        start = label.start()
        if label["colon"] and not (
            _OPENS.search(text[max(start - 40, 0) : start]) and _in_glossary(document, start)
        ):
            continue
        pointer = label["pointer"] or _POINTS.match(text, label.end())
        stated.append((start, label["term"].removeprefix("The "), _POINTER if pointer else _STATED))
    stated.sort()
    starts = [start for start, _, _ in stated]
    sections = [section.start for section in document.sections if not section.number.endswith(")")]
    for start, term, rank in stated:
        # In '"Control" or "Controlled" means', the second term does not end the first one's definition.
        limit = min(_after(starts, start + len(term) + 30), _after(sections, start + len(term)), len(text))
        yield Definition(start, _definition_end(text, start, term, limit), term, rank)


def _after(starts: list[int], offset: int) -> int:
    index = bisect_right(starts, offset)
    return starts[index] if index < len(starts) else 1 << 62


def _in_glossary(document: Document, offset: int) -> bool:
    index = bisect_right(document.sections, offset, key=lambda section: section.start)
    near = document.sections[max(index - 300, 0) : index]
    return any(s.end > offset and re.search("defin|interpret", s.heading, re.IGNORECASE) for s in near)


def _definition_end(text: str, start: int, term: str, limit: int) -> int:
    """Returns the end of its paragraph, or of the list that the paragraph opens."""
    end = min(limit, start + LONGEST_DEFINITION)
    for gap in _PARAGRAPH_END.finditer(text, start + len(term) + 12, end):
        last = text[gap.start() - 8 : gap.start()].rstrip()
        if last.endswith(".") or not (last.endswith(":") or _ITEM.match(text, gap.end())):
            end = gap.start()
            break
    return start + len(_NEXT_LABEL.sub("", text[start:end].rstrip()).rstrip())


def _in_passing(text: str, start: int, end: int, term: str) -> Definition:
    """Returns the definition of a term in brackets, which is the words that lead up to it."""
    first = max(start - _LEAD_IN, 0)
    stops = [stop.end() for stop in _SENTENCE.finditer(text, first, max(start - 20, 0))]
    if stops and text[stops[-1] : stops[-1] + 4].lower() in ("here", "(her"):
        stops.pop()  # "Hereinafter the Company" is about the lines above it.
    if stops:
        first = stops[-1]
    elif first:
        first = max(text.find(" ", first, start) + 1, first)
    return Definition(first, max(text.find(")", end, end + 150) + 1, end), term, _IN_PASSING)


def _in_tables(text: str, blocks: tuple[Block, ...]) -> Iterator[Definition]:
    """Yields rows of a label and a value, as in a glossary or on a cover page."""
    for table in (block for block in blocks if isinstance(block, Table)):
        for number, cells in groupby(table.cells, key=lambda cell: cell.row):
            row = [cell.blocks for cell in cells if cell.blocks]
            for content in row:
                yield from _in_tables(text, content)
            if (
                len(row) == 2
                and isinstance(row[0][0], Paragraph)
                and not _heads_a_column(row[1], number, text)
            ):
                label = row[0][0]
                written = text[label.start : label.end].split("\n")[0].rpartition("\t")[2].strip(" :")
                end = min(_end_of(row[1]), label.start + LONGEST_DEFINITION)
                pointer = _POINTS.match(text, label.end)
                if quoted := _QUOTED.match(written):
                    yield Definition(
                        label.start, end, quoted[1] or quoted[2], _POINTER if pointer else _STATED
                    )
                elif _WHOLE_LABEL.fullmatch(written) and not (written.isupper() and len(written) > 5):
                    yield Definition(label.start, end, written, _POINTER if pointer else _IN_TABLE)


def _heads_a_column(content: tuple[Block, ...], row: int, text: str) -> bool:
    """Returns whether the cell is a short bold or stock title in the first row, such as "Meaning"."""
    title = content[0]
    if row or len(content) > 1 or not isinstance(title, Paragraph) or title.end - title.start > 40:
        return False
    bold = any(x.bold and (x.start, x.end) == (title.start, title.end) for x in title.emphasis)
    return bold or text[title.start : title.end].lower() in (
        "definition",
        "meaning",
        "description",
        "details",
    )


def _end_of(blocks: tuple[Block, ...]) -> int:
    last = blocks[-1]
    if isinstance(last, Paragraph):
        return last.end
    return _end_of(next(cell.blocks for cell in reversed(last.cells) if cell.blocks))
