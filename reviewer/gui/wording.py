"""Figures and states in the lawyer's words."""

import re
from datetime import datetime
from typing import Literal

from reviewer.cascade.card import ClauseType
from reviewer.documents.document import Document
from reviewer.matter.decisions import State
from reviewer.matter.highlights import Highlight

_INITIALS = re.compile(r"\b(?:Ip|Rofr|Rofo|Rofn)\b")

GAPS = {
    "redacted": ("redacted", "Part of it is redacted."),
    "unfilled": ("blank", "It has a blank that was not filled in."),
    "unticked": ("unticked", "It has an option that is not ticked."),
}


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def spelled(text: str) -> str:
    """CUAD's names for clause types, which files and the command line keep, as a lawyer writes them."""
    return _INITIALS.sub(lambda match: match[0].upper(), text)


def misses(setting: int) -> str:
    """A test result and not a promise, in the simplest fraction that does not flatter it."""
    missed = 100 - setting
    if missed <= 25 or 100 % missed == 0:
        return f"In tests it missed about 1 clause in {100 // missed}"
    if missed % 10 == 0:
        return f"In tests it missed about {missed // 10} clauses in 10"
    return f"In tests it missed about {missed} clauses in 100"


def measured(kind: ClauseType, setting: int) -> str:
    recall = kind.recall(setting)
    if recall is None:
        return "How often this type is missed has not been measured."
    return (
        f"At this setting it found {recall.found:.0%} of {count(recall.examples, 'test clause')} "
        f"(true rate probably {recall.low:.0%} to {recall.high:.0%})."
    )


def standing(highlight: Highlight) -> str:
    """The decision if there is one, and otherwise how likely the suggestion is."""
    if highlight.state != "undecided":
        return highlight.state
    if highlight.score is None:
        return "heading" if highlight.origin == "heading" else "undecided"
    steps = ((0.85, "very likely"), (0.5, "likely"), (0.15, "possible"), (0, "long shot"))
    return next(word for floor, word in steps if highlight.score >= floor)


def look(highlight: Highlight) -> State | Literal["heading"]:
    """Which colour and badge it has."""
    return "heading" if (highlight.state, highlight.origin) == ("undecided", "heading") else highlight.state


def place(document: Document, highlight: Highlight) -> str:
    if highlight.start == highlight.end:
        return "No longer in the text"
    section, page = document.section_at(highlight.start), document.page_at(highlight.start)
    cited = [f"§{section.number}"] if section and section.number else []
    cited += [f"p. {page}"] if page else []
    if cited:
        return ", ".join(cited)
    if section:
        return f"Under “{excerpt(section.heading, 24)}”"
    return (
        "Opening words"
        if highlight.start < 500
        else f"{highlight.start / len(document.text):.0%} of the way in"
    )


def excerpt(text: str, length: int) -> str:
    words = " ".join(text[: 2 * length].split())
    return words if len(words) <= length else words[: length - 1].rstrip() + "…"


def signed(highlight: Highlight) -> str:
    if not highlight.when:
        return ""
    when = datetime.fromisoformat(highlight.when).astimezone()
    verb = "Changed" if highlight.state == "undecided" else highlight.state.capitalize()
    return f"{verb} by {highlight.who} on {when.day} {when:%B %Y} at {when:%H:%M}."
