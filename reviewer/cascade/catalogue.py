"""The clause types that Reviewer knows by name: their descriptions and the headings that name them."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, lru_cache

from reviewer.cascade.findings import HeadingMatch
from reviewer.documents.document import Document
from reviewer.shipped import RESOURCES

_JOINT = re.compile(r"[;,/&]|\band\b")
_OPENING = 5  # The most letters by which a heading's words are looked up, so that few patterns need be tried.

# The shipped tagger's tags for the kinds of contract that CUAD lacks.
OTHER_KINDS = (
    "NDA",
    "SaaS",
    "DPA",
    "Lease",
    "Employment",
    "Loan",
    "Purchase",
    "Merger",
    "Amendment",
    "Order Form",
)
_PACK_OF_TAG = {"Consulting": "consultancy", "Order Form": "saas"}  # Any other tag's pack has its name.


@dataclass(frozen=True)
class CatalogueEntry:
    """In a phrase, a closing * stands for any ending, and an opening = means "and no other words"."""

    name: str
    description: str
    headings: tuple[str, ...] = ()
    near: tuple[str, ...] = ()  # Headings under which the type is often found, though they do not name it.
    packs: tuple[str, ...] = ()  # The kinds of contract that it belongs to, such as "lease" or "general".


@cache
def catalogue() -> dict[str, CatalogueEntry]:
    rows = json.loads((RESOURCES / "clauses.json").read_text(encoding="utf-8"))
    return {
        row["name"]: CatalogueEntry(
            row["name"],
            row["description"],
            *(tuple(row.get(key, ())) for key in ("headings", "near", "packs")),
        )
        for row in rows
    }


def unmeasured_kind(tags: Iterable[str]) -> str:
    """Returns the tag, if any, that puts a contract outside what the clause finder was measured on."""
    return next((tag for tag in tags if tag in OTHER_KINDS), "")


def belongs_to_kind(clause_type: str, tags: Iterable[str]) -> bool:
    """Returns whether a type is in the general pack, or in that of a kind which the tags give."""
    entry = catalogue().get(clause_type)
    packs = {"general", *(_PACK_OF_TAG.get(tag, tag.casefold()) for tag in tags)}
    return not entry or not entry.packs or not packs.isdisjoint(entry.packs)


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
    index, places = _by_opening(names), set[int]()
    for topic in topics(heading):
        suspects = {*index.get(f"={topic}", ())}
        openings = {word[: end + 1] for word in topic.split() for end in range(_OPENING)}
        suspects.update(*(index[opening] for opening in openings if opening in index))
        places.update(place for place in suspects if pattern(_naming(names[place])).search(topic))
    return tuple(names[place] for place in sorted(places))


@lru_cache(maxsize=64)
def _by_opening(names: tuple[str, ...]) -> dict[str, set[int]]:
    """Returns the places in `names`, by whole phrase for "=" phrases and by first letters for the rest."""
    index = defaultdict(set)
    for place, name in enumerate(names):
        for phrase in _naming(name):
            index[phrase if phrase[0] == "=" else phrase.split()[0].rstrip("*")[:_OPENING]].add(place)
    return dict(index)


@cache
def _naming(name: str) -> tuple[str, ...]:
    entry = catalogue().get(name)
    return ("=" + " ".join(topics(name)), *(entry.headings if entry else ()))


def match_headings(document: Document, names: tuple[str, ...]) -> tuple[HeadingMatch, ...]:
    return tuple(
        HeadingMatch(name, section.start, section.body)
        for section in document.sections
        if section.heading
        for name in named_by(section.heading, names)
    )
