"""Finds a document's title, and tells from a title whether the document amends another."""

import re
from typing import Literal

from reviewer.answers.facts.contract_text import ContractText

LONGEST_TITLE = 160
_OPENING = 1_500

_AMENDMENT = re.compile(
    r"\b(?:amendments?|amending|amended (?:and )?restated|addendum|variation|modification|side letter"
    r"|change order)\b"
)
# "Exhibit 10.4", "Exhibit (h)(2)" and "Schedule 13G" are what whole agreements are filed under with the SEC.
_SCHEDULE = re.compile(
    r"\b(?:schedule(?! 13 ?[dg])|annex|appendix|attachment|statement of work|sow|order form|work order"
    r"|exhibit [a-z](?! \d))\b"
)
_INSTRUMENT = (
    r"agreement|contract|amendment|addendum|lease|licen[cs]e|deed|terms|order form|statement of work"
    r"|memorandum"
    r"|letter|guarant(?:y|ee)|undertaking|nda"
)
_NAMES_AN_INSTRUMENT = re.compile(rf"\b(?:{_INSTRUMENT})\b", re.IGNORECASE)
_ORDINAL = r"(?:first|second|third|fourth|fifth|sixth|seventh|eighth|ninth|[a-z]{3,8}th|\d\d?(?:st|nd|rd|th))"
_AMENDMENT_TITLE = re.compile(
    rf"\b(?:{_ORDINAL} )?(?:amendment|addendum)(?: (?:no\.?|number|#) ?\w{{1,6}}| \d\d?\b)?"
    r"(?: to (?:[\w&,/-]{1,25} ){0,9}?(?:agreement|contract|lease)\b| agreement\b)?"
)
_SELF_NAMED = re.compile(
    rf"\b(?:This|THIS) ((?:(?:[A-Z][\w&/,-]{{0,25}}|and|of|as a) ){{1,9}}(?i:{_INSTRUMENT}))\b"
)
_AS_A = re.compile(r"\b[A-Z]\w{1,25}(?i:[ -]as[ -]a[ -])$")  # "Software as a", before "Service Agreement".
_LINE = re.compile(r"[^\n\r]{1,400}")
_TITLE_WORD = re.compile(r"[a-z&/-]{1,30}")  # No number, bracket or stop, as a filing's header has.
_FILING_LABEL = re.compile(r"(?:exhibit|ex)[ -][\d(][\w.()-]{0,12} ", re.IGNORECASE)


def document_relation(title: str) -> Literal["amendment", "schedule", ""]:
    """Returns what a title or a file's name says that a document is to some other agreement."""
    words = " ".join(re.findall(r"[^\W_]+", title.casefold()))
    return "amendment" if _AMENDMENT.search(words) else "schedule" if _SCHEDULE.search(words) else ""


def find_title(contract: ContractText) -> str:
    """Returns the title as it is written, or "". An amendment has its own, and not that of what it amends."""
    flat = contract.flat
    found = [each for each in contract.findings("Document Name") if each[0] >= 0.2]
    first = min((start for _, start, _ in found), default=_OPENING)
    for title in _AMENDMENT_TITLE.finditer(flat.lower, 0, min(first + 250, 2 * _OPENING)):
        before = flat.lines[max(title.start() - 5, 0) : title.start()]
        stands_out = not before or before.endswith(("\n", "\r", "This ", "THIS ")) or title.start() < first
        in_body = contract.preamble and title.start() > contract.preamble.end
        # A bare "Amendment" after the title may be a clause's heading.
        is_title = title.start() <= first or title[0] != "amendment" or before.lower() == "this "
        if not flat.text[title.start()].islower() and stands_out and is_title and not in_body:
            return flat.text[title.start() : title.end()]
    heading = _heading(contract)
    for _, start, end in found:
        as_a = _AS_A.search(flat.text, max(start - 40, 0), start)
        words = flat.text[as_a.start() if as_a else start : end].strip(' .,:;"(')
        if len(words) <= LONGEST_TITLE and (_NAMES_AN_INSTRUMENT.search(words) or not heading):
            return heading if _is_part_of_title(words, heading) else words
    named = _SELF_NAMED.search(flat.text, 0, 2 * _OPENING)
    return heading or (named[1] if named else "")


def _is_part_of_title(words: str, heading: str) -> bool:
    """Returns whether a name is only one word or the end of the heading, as "Service Agreement" may be."""
    if " " not in words:
        return words.lower() in heading.lower()
    whole, end = heading.lower().split(), words.lower().split()
    return len(whole) > len(end) and whole[-len(end) :] == end and all(map(_TITLE_WORD.fullmatch, whole))


def _heading(contract: ContractText) -> str:
    """Returns the first short line that names a kind of instrument."""
    above = ""
    for line in _LINE.findall(contract.flat.lines, 0, _OPENING):
        label = _FILING_LABEL.match(line)
        words = str(line[label.end() if label else 0 :]).replace("\t", " ").strip()
        sentence = words.endswith((".", ",", ";")) or words.lower().startswith(
            ("this ", "term of ", "how to ")
        )
        if len(words) <= 90 and not sentence and _NAMES_AN_INSTRUMENT.search(words):
            return f"{above} {words}" if words[0].islower() and 0 < len(above) < 60 else words
        above = words
    return ""
