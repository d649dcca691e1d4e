"""Says where a passage is. The window, `scan` and the exports all cite through `whereabouts`.

`Document.sections` runs every number on until the next one, which suits the models. A citation claims
more, so here a number covers only what a reader would take it to: not the text after a list, the parts
under a later heading, or the signatures. In doubt, the wider section or the heading is cited.
"""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from math import inf
from operator import attrgetter
from typing import NamedTuple

from reviewer.documents.document import Aside, Document, Section, once_per_document
from reviewer.documents.flow import Paragraph
from reviewer.documents.structure.crossrefs import is_annex
from reviewer.documents.structure.gaps import starts_of

_START = attrgetter("start")
_SHORT_ITEM = 100  # Characters.
_NEW_PARAGRAPH = re.compile(r"\.[\"'”’)\]]{0,3}[^\S\n]*+\n[^\S\n]*+\n\s*+(?=[\"“]?[^\W\d_])")
_BLANK_LINE = re.compile(r"[^\S\n]*+\n[^\S\n]*+\n")
_LIST_GOES_ON = re.compile(r"(?:[:;,—–-]|\b(?:and|or))$")
_ITEM_NUMBER = re.compile(r"\)$|^\w{1,4}$")  # "9.2(b)", "4" or "C", but not "9.2" or "Annex 1".
_SIGNING = re.compile(r"(?i:\bin witness whereof)\b|\bAS WITNESS\b|(?<=\n)(?:SIGNED|Signed) (?:by|for)\b")
# What each match of that holds, and where it starts from there. Searching with the pattern is far slower.
_SIGNING_CUES = {"itness": -4, "ITNESS": -4, "\nSIGNED": 1, "\nSigned": 1}


class Whereabouts(NamedTuple):
    section: str  # As it is cited: "Schedule 2, § 9.2", "“Governing Law”" or "footnote". May be empty.
    first_page: int | None
    last_page: int | None
    number: str  # The bare number of the section in which the passage starts. May be empty.


@dataclass(frozen=True)
class _CitedSpan:
    """Text from `start` up to the next stretch, all of which is cited alike."""

    start: int
    sections: tuple[Section, ...] = ()  # Outermost first.
    note: str = ""

    @cached_property
    def whole_until(self) -> float:
        """Where the first of its sections ends."""
        return min((each.end for each in self.sections), default=inf)

    @cached_property
    def cited(self) -> tuple[str, str]:
        """The section and bare number of a passage that lies within it."""
        return _section_and_number(self, self)


def whereabouts(document: Document, start: int, end: int) -> Whereabouts:
    """Returns a passage's section and pages."""
    quote = document.text[start:end]
    first = start + len(quote) - len(quote.lstrip()) if quote.strip() else start
    last = max(start + len(quote.rstrip()) - 1, first)
    opening = _stretch_at(document, first)
    closing = opening if last == first else _stretch_at(document, last)
    section, number = opening.cited if closing is opening else _section_and_number(opening, closing)
    return Whereabouts(section, document.page_at(first), document.page_at(last), number)


def _section_and_number(opening: _CitedSpan, closing: _CitedSpan) -> tuple[str, str]:
    section = opening.note or ", ".join(filter(None, _cited(opening.sections, closing.sections)))
    return section, next((each.number for each in reversed(opening.sections) if each.number), "")


def citation(document: Document, name: str, start: int, end: int) -> str:
    """Returns where a quote is from: "Supply Agreement.pdf, Schedule 2, § 9.2, p. 7"."""
    section, first, last, _ = whereabouts(document, start, end)
    page = "" if first is None else _range("p.", "pp.", str(first), str(last))
    return ", ".join(filter(None, [name, section, page]))


def place_of(document: Document, offset: int) -> str:
    """Returns the citation of one character, without the file's name: "§ 9.2, p. 7"."""
    return citation(document, "", offset, offset)


def searchable_asides(document: Document) -> dict[int, Aside]:
    """Returns the headers, footers and comments, by their number in `Document.asides`.

    Hidden and deleted words are never searched. A header that is repeated on each page is given once.
    """
    first: dict[object, int] = {}
    for number, aside in enumerate(document.asides):
        if aside.kind == "comment":
            first[number] = number
        elif aside.kind in ("header", "footer"):
            page = str(document.page_at(aside.start))
            if words := tuple(word for word in aside.text.split() if word != page):
                first.setdefault((aside.kind, words), number)
    return {number: document.asides[number] for number in first.values()}


def place_of_aside(document: Document, aside: Aside) -> str:
    """Returns where a header, footer or comment is: "Footer, p. 2" or "Comment, § 9.2"."""
    page = document.page_at(aside.start)
    where = place_of(document, aside.start) if aside.kind == "comment" else page and f"p. {page}"
    return aside.kind.capitalize() + (f", {where}" if where else "")


def _cited(opening: Sequence[Section], closing: Sequence[Section]) -> list[str]:
    annex = next((section.number for section in opening if is_annex(section)), "")
    numbers = [[s.number for s in held if s.number and not is_annex(s)] for held in (opening, closing)]
    if not numbers[0]:
        heading = next((s.heading for s in reversed(opening) if s.heading and not is_annex(s)), "")
        return [annex, heading and f"“{heading}”"]
    number = numbers[0][-1]
    # A quote that opens in 9.2 and runs on into 9.2(b) is of 9.2.
    until = number if number in numbers[1] or not numbers[1] else numbers[1][-1]
    if until in numbers[0]:  # So is one that opens in 9.2(b) and runs on into the words after the list.
        number = until
    if " " in number + until:  # "Article IV" takes no section sign.
        return [annex, number if number == until else f"{number} to {until}"]
    return [annex, _range("§", "§§", number, until)]


def _range(one: str, several: str, first: str, last: str) -> str:
    return f"{one} {first}" if first == last else f"{several} {first}–{last}"


@once_per_document
def _stretches(document: Document) -> list[_CitedSpan]:
    notes = _note_stretches(document)
    body = [each for each in _body_stretches(document) if not notes or each.start < notes[0].start]
    return [_CitedSpan(0), *body, *notes]


def _stretch_at(document: Document, offset: int) -> _CitedSpan:
    stretches = _stretches(document)
    stretch = stretches[max(bisect_right(stretches, offset, key=_START) - 1, 0)]
    if offset < stretch.whole_until:
        return stretch
    return _CitedSpan(stretch.start, tuple(x for x in stretch.sections if offset < x.end), stretch.note)


def _note_stretches(document: Document) -> list[_CitedSpan]:
    """Notes come after the last section, but are not part of it."""
    notes = []
    for block in reversed(document.blocks):
        if isinstance(block, Paragraph):
            if block.role not in ("footnote", "endnote"):
                break
            notes.append(_CitedSpan(block.start, note=block.role))
    return notes[::-1]


def _body_stretches(document: Document) -> Iterator[_CitedSpan]:
    text, sections = document.text, document.sections
    limits = [*(each.start for each in sections[1:]), len(text)]
    followed, signings = _followed(sections), _signings(text)
    repeats = Counter(each.heading for each in sections if not each.number)
    held: list[Section] = []
    listed_until = 0
    long_levels: set[int] = set()  # Where an earlier item of the run had several paragraphs.
    subheaded: set[int] = set()  # Where an earlier section of the run had unnumbered headings.
    for index, section in enumerate(sections):
        limit = min(limits[index], section.end)
        if index >= listed_until:
            listed_until = index + _list_length(document, index, held)
        if index < listed_until:
            # The item is cited by what holds its lead-in, which therefore runs on over it.
            held = [replace(each, end=max(each.end, section.end)) for each in held]
        else:
            held = [each for each in held if section.start < each.end]
            if not section.number and repeats[section.heading] < 3:  # Or it is a page's header.
                alone = _BLANK_LINE.match(text, section.body) is not None
                held = [
                    each
                    for each in held
                    if not _ends_at_heading(
                        text, each, section, alone, each.start in followed or each.level in subheaded
                    )
                ]
                subheaded.update(each.level for each in held if each.number and alone)
            holder = section.number.rpartition("(")[0]
            if holder and all(each.number != holder for each in held):
                section = replace(section, number="")  # Its number was made from one that has ended.
            held.append(section)
        yield _CitedSpan(section.start, tuple(held))

        long_levels = {level for level in long_levels if level <= section.level}
        after = _NEW_PARAGRAPH.search(text, section.body, limit)
        is_item = index >= listed_until and not section.heading and _ITEM_NUMBER.search(section.number)
        ended = section.start
        if after and is_item and not text[after.end()].islower():
            if section.start in followed or section.level in long_levels:
                long_levels.add(section.level)
            elif not _holds_numbers(sections, index):
                ended = after.end()
                held.pop()
                yield _CitedSpan(ended, tuple(held))
        if (signing := signings[bisect_left(signings, section.body)]) < limit == section.end:
            held = [each for each in held if is_annex(each)]
            yield _CitedSpan(max(signing, ended), tuple(held))


def _signings(text: str) -> list[int]:
    """Returns where the words above signatures start, in order, and then the end of the text."""
    near = (at + shift for words, shift in _SIGNING_CUES.items() for at in starts_of(text, words))
    return [*sorted(at for at in near if at >= 0 and _SIGNING.match(text, at)), len(text)]


def _ends_at_heading(text: str, outer: Section, heading: Section, alone: bool, goes_on: bool) -> bool:
    """Returns whether a numbered section ends at an unnumbered heading, which may be its own subheading.

    `alone`: the heading is a paragraph of its own. `goes_on`: the numbering suggests that it is a subheading.
    """
    own_words = text[outer.body : min(heading.start, outer.body + 200)].strip()
    if not (outer.number[:1].isdigit() and own_words):
        return False
    if outer.heading or "." in outer.number:
        return alone and not goes_on
    return alone or not goes_on


def _holds_numbers(sections: Sequence[Section], index: int) -> bool:
    return any(each.number and each.level > sections[index].level for each in sections[index + 1 : index + 2])


def _followed(sections: Sequence[Section]) -> set[int]:
    """Returns the starts of the numbered sections whose numbering goes on after them."""
    followed: set[int] = set()
    latest: dict[int, Section] = {}
    for section in sections:
        if section.number:
            latest = {level: each for level, each in latest.items() if level <= section.level}
            earlier = latest.get(section.level)
            alike = earlier and earlier.number[-1].isdigit() == section.number[-1].isdigit()
            if earlier and alike and section.number != "1" and not is_annex(section):
                followed.add(earlier.start)
            latest[section.level] = section
    return followed


def _list_length(document: Document, index: int, held: Sequence[Section]) -> int:
    """Returns how many sections, from this one on, are only the items of a list numbered 1, 2, 3."""
    text, sections = document.text, document.sections
    first = sections[index]
    before = text[max(first.start - 40, 0) : first.start].rstrip()
    if not first.number.isdigit() or _has_heading_and_text(first) or not _LIST_GOES_ON.search(before):
        return 0
    if not first.heading and text[first.body : first.body + 2].islower():
        return 1  # It carries on a sentence.
    if first.number == "1" and first.heading:  # Short items pass for headings, but have nothing under them.
        count = 1
        while index + count < len(sections) and sections[index + count].number == str(count + 1):
            count += 1
            if _has_heading_and_text(sections[index + count - 1]):
                break
        if count > 2:
            return count
    host = next((each.number for each in held if each.number[:1].isdigit()), "")
    if first.number != "1" or not (top := re.match(r"\d+", host)):
        return 0
    # The numbering starts again inside a section. It was a list if that section's numbering comes back.
    end, count = index, 0
    while end < len(sections) and not _has_heading_and_text(sections[end]):
        if sections[end].number == str(count + 1):
            count += 1
        elif sections[end].level <= first.level:
            break
        end += 1
    if end == len(sections):  # Nothing comes back, so only short items show that it was a list.
        return end - index if first.end - first.start < _SHORT_ITEM else 0
    return end - index if sections[end].number.partition(".")[0] in (top[0], str(int(top[0]) + 1)) else 0


def _has_heading_and_text(section: Section) -> bool:
    return bool(section.heading) and section.end - section.body > 2
