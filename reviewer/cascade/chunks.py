"""Cuts a document into the sentences, list items and headings that models score."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from reviewer.documents.document import Document, Section, once_per_document
from reviewer.documents.structure.abbreviations import sentence_goes_on

LONGEST = 1200  # Characters.
_PASSAGE = 2500  # An unnumbered run of text is cut into passages of about this many characters.

# What a plain copy keeps of its pages: their numbers, and the footer that EDGAR's viewers print.
FURNITURE = re.compile(
    r"(?<!\s)(?:\s{3,}+|\n\n)"
    r"(?P<line>(?:Page )?[-–]? ?\d{1,3}(?: of \d+)?(?: ?[-–])?|(?P<source>Source: [^\n]{1,120}/\d{4}))"
    r"(?=[^\S\n]*\n[^\S\n]*\n)"
)
_RULE = re.compile(r"(?P<line>[-=]{4,}|(?<=___)_+|(?<=\.\.\.)\.+)")  # Underlining, long blanks and leaders.
_BREAK = re.compile(r"""[.!?]["'”’)\]]*\s+(?=["'“‘(\[]*[^\W\d_a-z]|[•·●])|\n[^\S\n]*\n\s*|\s(?=[•●])""")
_ITEM = re.compile(
    r"(?:(?:[:;,]|\b(?:and|or))\s+|\n|(?<![Ss]ection)(?<!clause)(?<!paragraph) (?=\([ai1]\)))"
    r"(?=(?:\(?(?:[a-zA-Z]|[ivx]{2,4}|\d\d?)\)|(?:[a-zA-H]|[ivx]{2,4}|\d\d?)\.|[-–•·\ue000-\uf8ff])\s)"
    # A line that ends a part, or that opens with a number such as 3.2, where the reader saw no section.
    r"|(?:[.:;]|[;,] (?:and|or),?) ?\n|\n(?= ?(?:\d\d?(?:\.\d\d?){1,3}\.?|[>*])\s)"
)
_CUTS = tuple(map(re.compile, (r"[;:]\s+", r",\s+(?=\(|provided|and|or)", r",\s+", r"\s+")))


@dataclass(frozen=True, slots=True)
class Chunk:
    start: int
    end: int
    words: str  # Its text, with any page furniture blanked out, so that offsets still hold.
    is_heading: bool = False
    headings: tuple[int, ...] = ()  # The chunks that hold its two nearest headings, outer first.
    passage: int = 0  # Chunks under one section number share this.
    opens_section: bool = False


def split_into_chunks(document: Document, items: bool = False) -> list[Chunk]:
    """Returns the document's chunks.

    Every word of the text is in exactly one chunk, apart from bare section numbers and page furniture.

    With `items`, a list inside a sentence is cut into its items, and its opening words head them.
    """
    return _split(document, items=True) if items else list(_sentence_chunks(document))


@once_per_document  # The finder, the section classifier and the answers all ask.
def _sentence_chunks(document: Document) -> list[Chunk]:
    return _split(document, items=False)


def _split(document: Document, items: bool) -> list[Chunk]:
    text = _RULE.sub(_blanked, FURNITURE.sub(_blanked, document.text))
    chunks: list[Chunk] = []
    above: list[tuple[int, int]] = []  # Where each open heading's section ends, and the heading's chunk.
    passage = passage_start = 0
    lead_in: tuple[int, ...] = ()

    def add(start: int, end: int, is_heading: bool, opens: bool) -> None:
        nonlocal passage, passage_start
        for low, high in _short_enough(text, start, end):
            if low - passage_start > _PASSAGE:
                passage, passage_start = passage + 1, low
            headings = (*(index for _, index in above), *lead_in)[-2:]
            chunks.append(Chunk(low, high, text[low:high], is_heading, headings, passage, opens))
            opens = False

    parts = [Section(0, 0, len(text), "", "", 0), *document.sections]
    for part, limit in zip(parts, [s.start for s in document.sections] + [len(text)], strict=True):
        while above and above[-1][0] <= part.start:
            above.pop()
        if part.heading or not part.number.endswith(")"):
            passage, passage_start = passage + 1, part.start
        body = min(part.body, limit)
        if part.heading:
            count, lead_in = len(chunks), ()
            add(part.start, body, True, True)
            above += [(part.end, count)] * (len(chunks) > count)
        for place, (start, end) in enumerate(_sentences(text, body, limit)):
            listed = place == 0 and not part.heading and part.number.endswith(")")
            if not listed:
                lead_in = ()
            cuts = [m.end() for m in _ITEM.finditer(text, start + 8, end)] if items else []
            for low, high in pairwise([start, *cuts, end]):
                add(low, high, False, place == 0 and low == start)
                if items and chunks and not lead_in and (cuts or chunks[-1].words.endswith(":")):
                    lead_in = (len(chunks) - 1,)
    return chunks


def overlapping(chunks: list[Chunk], start: int, end: int) -> range:
    """Returns the chunks that share a character with a span."""
    return range(
        bisect_right(chunks, start, key=lambda chunk: chunk.end),
        bisect_right(chunks, end - 1, key=lambda chunk: chunk.start),
    )


def _blanked(match: re.Match[str]) -> str:
    return match.group()[: match.start("line") - match.start()] + " " * len(match["line"])


def _sentences(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    cuts = [start]
    for match in _BREAK.finditer(text, start, end):
        if _ends_sentence(text, cuts[-1], match):
            cuts.append(match.end())
    return ((low, high) for low, high in pairwise([*cuts, end]) if text[low:high].strip())


def _ends_sentence(text: str, start: int, match: re.Match[str]) -> bool:
    before = text[max(start, match.start() - 70) : match.start()]
    paragraph = match.group().count("\n") > 1
    if match.group()[0] == ".":
        return paragraph or not sentence_goes_on(text, match.start(), match.end())
    if paragraph and match.group()[0] == "\n":
        # A line or page that ends in mid-sentence.
        last, following = before.rstrip()[-1:], text[match.end() : match.end() + 1]
        if following.islower():
            return last in ".;:"
        full_line = match.start() - start >= (65 if before.isupper() else 90)
        return not (full_line and (last.isalpha() or last == ",") and following not in "•·●")
    return True


def _short_enough(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    """Trims a span, and cuts an overlong one at the strongest punctuation that leaves fair pieces."""
    while start < end:
        stop = end
        if end - start > LONGEST:
            reach = start + min(LONGEST, (end - start) * 2 // 3)
            found = ([m.end() for m in cut.finditer(text, start + LONGEST // 4, reach)] for cut in _CUTS)
            stop = next((places[-1] for places in found if places), reach)
        piece = text[start:stop]
        if piece.strip():
            yield start + len(piece) - len(piece.lstrip()), start + len(piece.rstrip())
        start = stop
