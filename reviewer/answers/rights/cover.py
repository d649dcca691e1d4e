"""Follows a defined term to its row on a cover page or order form, or to its definition."""

import re
from dataclasses import dataclass
from itertools import islice

from reviewer.answers.phrases.flat_text import FlatText
from reviewer.answers.phrases.options import BOX
from reviewer.answers.phrases.terms import definitions_of
from reviewer.documents.document import Document

_REACH = 4000  # Characters of a row.

_LINE = re.compile(r"\S[^\n]*")
_NONE = re.compile(r"\W{0,5}(?:none|n/a|not applicable|not included)\W{0,3}$", re.IGNORECASE)
_COVER_PAGE = re.compile(r"(?m)^(?:Key Terms|Cover Page|Order Form)$")
_OMITTED_IS_NONE = re.compile(r"\bomits? or (?:do|does) not define\b[^.]{0,200}\bnone\b")
_NOTE = re.compile(r"\[(?:drafting|guidance) note", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Entry:
    start: int
    end: int
    text: str  # Without the options that are not ticked.
    ticked: int | None = None  # How many options are, or None where it offers none.


def defined_value(document: Document, term: str) -> Entry | None:
    """Returns what the contract says that a term is."""
    text = document.text
    if term not in text:
        return None
    if row := re.search(rf"(?m)^{re.escape(term)}(?:[:\t]|$)", text):
        lines = islice(_LINE.finditer(text, row.end(), row.end() + _REACH), 30)
        return _row([line for line in lines if not _NOTE.match(line[0])])
    flat = FlatText(text)
    values = [value for value in definitions_of(flat, term) if not value.in_passing]
    if len(values) != 1:
        return None
    start, end = values[0].start, values[0].end
    return Entry(*flat.original(start, end), flat.text[start:end])


def switched_off(document: Document, offset: int, term: str = "") -> tuple[int, int] | None:
    """Returns the words that switch off the standard term at an offset, or None if it stands.

    They delete its section, or leave unticked, empty or out the cover page's `term` on which it depends.
    """
    text, section = document.text, document.section_at(offset)
    if section and section.number[:1].isdigit():
        numbers = "|".join(map(re.escape, {section.number, section.number.partition(".")[0]}))
        deleted = re.search(
            rf"(?:Section|Clause) (?:{numbers})(?: \([^()]{{1,60}}\))?(?: of the [A-Z][\w ]{{1,30}}?)? "
            r"(?:is (?:hereby )?(?:deleted|removed)(?: in its entirety)?|(?:does|will|shall) not apply)\.",
            text,
        )
        if deleted and not (is_unticked(text, deleted.start()) or is_drafting_note(text, deleted.start())):
            return deleted.span()
    if not term:
        return None
    if row := re.search(rf"(?m)^[^\n]{{0,12}}?{re.escape(term)}(?:[:\t][^\S\n]{{0,9}}|\n\n)([^\n]*)", text):
        return row.span() if is_unticked(text, row.start()) or _NONE.match(row[1]) else None
    rule = _OMITTED_IS_NONE.search(text)
    is_omitted = rule and _COVER_PAGE.search(text) and not definitions_of(FlatText(text), term)
    return rule.span() if rule and is_omitted else None


def is_unticked(text: str, offset: int) -> bool:
    """Returns whether the sentence at an offset is, or follows on from, an option that is not ticked."""
    end = text.find("\n", offset, offset + _REACH)
    lines = [
        line for line in text[max(offset - 600, 0) : end if end >= 0 else offset + 20].split("\n") if line
    ]
    for line in reversed(lines[-3:]):
        if box := BOX.match(line.lstrip()):
            return bool(box["empty"])
        if not line.rstrip().endswith(".") or line[0].isdigit():
            break
    return False


def is_drafting_note(text: str, offset: int) -> bool:
    """Returns whether an offset is inside a bracketed note to the drafter."""
    notes = list(_NOTE.finditer(text, max(offset - _REACH, 0), offset + 16))
    inside = text[notes[-1].start() : max(offset, notes[-1].end())] if notes else ""
    return inside.count("[") > inside.count("]")


def _row(lines: list[re.Match[str]]) -> Entry | None:
    """Reads the lines after a row's label. The first may only describe the row."""
    first = next((place for place, line in enumerate(lines[:2]) if BOX.match(line[0])), None)
    if first is None:
        line = next((line for line in lines[:2] if re.search(r"[\d$£€\[{_]|\bfees\b", line[0], re.I)), None)
        return Entry(line.start(), line.end(), line[0].strip()) if line else None
    ticked: list[tuple[int, int, str]] = []
    end = lines[first].end()
    for line in lines[first:]:
        if not (box := BOX.match(line[0])):
            break
        end = line.end()
        if not box["empty"]:
            ticked.append((line.start(), line.end(), line[0][box.end() :].strip()))
    if not ticked:
        return Entry(lines[first].start(), end, "", 0)
    return Entry(ticked[0][0], ticked[-1][1], "; ".join(words for _, _, words in ticked), len(ticked))
