"""Links within a contract, and citations of it."""

from bisect import bisect_right
from dataclasses import dataclass
from operator import attrgetter
from typing import Literal

from reviewer.documents.crossrefs import find_mentions, is_annex
from reviewer.documents.document import Document, Section
from reviewer.documents.flow import Paragraph
from reviewer.documents.terms import find_terms

_START = attrgetter("start")


@dataclass(frozen=True, slots=True)
class Reference:
    start: int
    end: int
    kind: Literal["term", "section"]
    target_start: int  # The term's definition, or the whole section.
    target_end: int


def find_references(document: Document) -> tuple[Reference, ...]:
    """In order, and never overlapping."""
    found = [Reference(a, b, "section", to.start, to.end) for a, b, to in find_mentions(document)]
    found += [Reference(a, b, "term", to.start, to.end) for a, b, to in find_terms(document)]
    kept: list[Reference] = []
    for reference in sorted(found, key=lambda reference: (reference.start, -reference.end)):
        if not kept or kept[-1].end <= reference.start:
            kept.append(reference)
    return tuple(kept)


def citation(document: Document, name: str, start: int, end: int) -> str:
    """Where a quote is from: "Supply Agreement.pdf, Schedule 2, § 9.2, p. 7"."""
    section, first, last = whereabouts(document, start, end)
    page = "" if first is None else _span("p.", "pp.", str(first), str(last))
    return ", ".join(filter(None, [name, section, page]))


def whereabouts(document: Document, start: int, end: int) -> tuple[str, int | None, int | None]:
    """A quote's section as it is cited, and its first and last page."""
    quote = document.text[start:end]
    first = start + len(quote) - len(quote.lstrip()) if quote.strip() else start
    last = max(start + len(quote.rstrip()) - 1, first)
    section = _note(document, first) or ", ".join(filter(None, _sections(document, first, last)))
    return section, document.page_at(first), document.page_at(last)


def _note(document: Document, offset: int) -> str:
    """Notes come after the last section, but are not part of it."""
    for block in reversed(document.blocks):
        if isinstance(block, Paragraph) and (block.start <= offset or block.role == "body"):
            return block.role if block.role in ("footnote", "endnote") else ""
    return ""


def _sections(document: Document, first: int, last: int) -> list[str]:
    opening, closing = _holding(document, first), _holding(document, last)
    annex = next((section.number for section in opening if is_annex(section)), "")
    numbers = [[s.number for s in held if s.number and not is_annex(s)] for held in (opening, closing)]
    if not numbers[0]:
        heading = next((s.heading for s in reversed(opening) if s.heading and not is_annex(s)), "")
        return [annex, heading and f"“{heading}”"]
    number = numbers[0][-1]
    # A quote that opens in 9.2 and runs on into 9.2(b) is of 9.2.
    until = number if number in numbers[1] or not numbers[1] else numbers[1][-1]
    if " " in number + until:  # "Article IV" takes no section sign.
        return [annex, number if number == until else f"{number} to {until}"]
    return [annex, _span("§", "§§", number, until)]


def _holding(document: Document, offset: int) -> list[Section]:
    """Outermost first."""
    held = []
    for index in range(bisect_right(document.sections, offset, key=_START) - 1, -1, -1):
        section = document.sections[index]
        if offset < section.end:
            held.append(section)
        if section.level == 1:
            break
    return held[::-1]


def _span(one: str, several: str, first: str, last: str) -> str:
    return f"{one} {first}" if first == last else f"{several} {first}–{last}"
