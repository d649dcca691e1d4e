"""The clause types that Reviewer knows by name: their descriptions and the headings that name them."""

import json
import re
from dataclasses import dataclass
from functools import cache, lru_cache

from reviewer.cascade.findings import HeadingMatch
from reviewer.documents.document import Document
from reviewer.shipped import RESOURCES

_JOINT = re.compile(r"[;,/&]|\band\b")


@dataclass(frozen=True)
class CatalogueEntry:
    """In a phrase, a closing * stands for any ending, and an opening = means "and no other words"."""

    name: str
    description: str
    headings: tuple[str, ...] = ()
    near: tuple[str, ...] = ()  # Headings under which the type is often found, though they do not name it.


@cache
def catalogue() -> dict[str, CatalogueEntry]:
    rows = json.loads((RESOURCES / "clauses.json").read_text(encoding="utf-8"))
    return {
        row["name"]: CatalogueEntry(
            row["name"], row["description"], tuple(row["headings"]), tuple(row.get("near", ()))
        )
        for row in rows
    }


def topics(heading: str) -> list[str]:
    """Returns the parts of a heading such as "Indemnity and Insurance", in plain lower-case words."""
    parts = (" ".join(re.findall(r"\w+", part)) for part in _JOINT.split(heading.lower()))
    return [part for part in parts if part]


@cache
def pattern(phrases: tuple[str, ...]) -> re.Pattern[str]:
    """Finds any of the phrases in a topic."""
    forms = (
        f"^{re.escape(phrase[1:])}$"
        if phrase[0] == "="
        else r"\b" + re.escape(phrase.rstrip("*")) + ("" if phrase[-1] == "*" else r"\b")
        for phrase in phrases
    )
    return re.compile("|".join(forms))


@lru_cache(maxsize=4096)
def named_by(heading: str, names: tuple[str, ...]) -> tuple[str, ...]:
    """Returns which of the clause types a heading names."""
    lines = topics(heading)
    return tuple(name for name in names if any(map(_naming(name).search, lines)))


@cache
def _naming(name: str) -> re.Pattern[str]:
    entry = catalogue().get(name)
    return pattern(("=" + " ".join(topics(name)), *(entry.headings if entry else ())))


def match_headings(document: Document, names: tuple[str, ...]) -> tuple[HeadingMatch, ...]:
    return tuple(
        HeadingMatch(name, section.start, section.body)
        for section in document.sections
        if section.heading
        for name in named_by(section.heading, names)
    )
