"""What the window lists for one contract at one slider setting."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from heapq import nsmallest
from typing import Literal

from reviewer.cascade.card import ModelCard
from reviewer.cascade.findings import KEY_FACTS
from reviewer.matter.highlights import Highlight, fact_sources, likeliest_first, visible

CANDIDATES = 3


@dataclass(frozen=True)
class Passage:
    """Words that are read once, however many types of clause they may be."""

    start: int
    end: int
    highlights: tuple[Highlight, ...]  # Likeliest first.


@dataclass(frozen=True)
class Group:
    clause: str
    description: str
    highlights: tuple[Highlight, ...]  # Likeliest first.
    heading_matches: tuple[Highlight, ...]


@dataclass(frozen=True)
class KeyFact:
    clause: str
    values: tuple[str, ...]  # One, except for the parties or where the lawyer has accepted several.
    highlights: tuple[Highlight, ...]  # Where each of the values comes from.


@dataclass(frozen=True)
class NotFound:
    clause: str
    description: str
    candidates: tuple[Highlight, ...]


@dataclass(frozen=True)
class Listing:
    highlights: tuple[Highlight, ...]  # In reading order.
    facts: tuple[KeyFact, ...]
    groups: tuple[Group, ...]
    not_found: tuple[NotFound, ...]  # Empty until the contract has been scanned.
    caveat: str  # Why "not found" cannot be trusted here, if it cannot.

    @property
    def total(self) -> int:
        return len(self.highlights)

    @property
    def decided(self) -> int:
        return sum(each.state != "undecided" for each in self.highlights)

    @cached_property
    def passages(self) -> tuple[Passage, ...]:
        return _passages(self.highlights)

    @cached_property
    def _passage_by_key(self) -> dict[str, Passage]:
        return {each.key: passage for passage in self.passages for each in passage.highlights}

    def passage_of(self, key: str) -> Passage | None:
        return self._passage_by_key.get(key)

    def in_order(self, by: Literal["list", "document"] = "list") -> list[Highlight]:
        """Returns the highlights in review order, with a passage's other types straight after its first."""
        listed = (each for group in self.groups for each in (*group.highlights, *group.heading_matches))
        ordered: dict[str, Highlight] = {}
        for first in listed if by == "list" else (passage.highlights[0] for passage in self.passages):
            for each in (first, *self._passage_by_key[first.key].highlights):
                ordered.setdefault(each.key, each)
        return list(ordered.values())

    def next_undecided(
        self,
        after_key: str | None = None,
        by: Literal["list", "document"] = "list",
        backwards: bool = False,
        among: Callable[[Highlight], bool] = lambda _: True,
    ) -> Highlight | None:
        """Returns the next undecided highlight, wrapping round. Never `after_key`, which may be saving."""
        order = self.in_order(by)[:: -1 if backwards else 1]
        at = next((index for index, each in enumerate(order) if each.key == after_key), None)
        others = order if at is None else order[at + 1 :] + order[:at]
        return next((each for each in others if each.state == "undecided" and among(each)), None)


def listing(
    highlights: tuple[Highlight, ...], card: ModelCard, setting: int, scanned: bool, caveat: str
) -> Listing:
    by_clause = defaultdict(list)
    for each in highlights:
        by_clause[each.clause].append(each)
    descriptions = {kind.name: kind.description for kind in card.types}
    groups = {}
    for clause, of_clause in by_clause.items():
        if shown := sorted(visible(of_clause, setting), key=likeliest_first):
            scored = tuple(each for each in shown if each.origin != "heading")
            headed = tuple(each for each in shown if each.origin == "heading")
            groups[clause] = Group(clause, descriptions.get(clause, ""), scored, headed)
    facts = (_fact(groups[clause]) for clause in KEY_FACTS if clause in groups)
    missing = [clause for clause in descriptions if scanned and clause not in groups]
    return Listing(
        highlights=visible(highlights, setting),
        facts=tuple(fact for fact in facts if fact.values),
        groups=tuple(sorted(groups.values(), key=_place)),
        not_found=tuple(NotFound(c, descriptions[c], nearest(by_clause[c], setting)) for c in missing),
        caveat=caveat,
    )


def nearest(highlights: Iterable[Highlight], setting: int) -> tuple[Highlight, ...]:
    """Returns the likeliest of the highlights that the slider hides."""
    return tuple(
        nsmallest(CANDIDATES, (each for each in highlights if each.level > setting), key=likeliest_first)
    )


def _place(group: Group) -> tuple[int, float, str]:
    rank = KEY_FACTS.index(group.clause) if group.clause in KEY_FACTS else len(KEY_FACTS)
    return rank, likeliest_first((*group.highlights, *group.heading_matches)[0])[0], group.clause


def _fact(group: Group) -> KeyFact:
    sources = fact_sources(group.clause, group.highlights)
    return KeyFact(group.clause, tuple(str(each.value) for each in sources), sources)


def _passages(highlights: tuple[Highlight, ...]) -> tuple[Passage, ...]:
    passages: list[list[Highlight]] = []
    open_ones: list[list[Highlight]] = []
    for each in highlights:
        open_ones = [members for members in open_ones if members[0].end > each.start]
        home = next((members for members in open_ones if _same_words(members[0], each)), None)
        if home is None:
            passages.append(home := [])
            open_ones.append(home)
        home.append(each)
    return tuple(
        Passage(
            members[0].start, max(each.end for each in members), tuple(sorted(members, key=likeliest_first))
        )
        for members in passages
    )


def _same_words(one: Highlight, other: Highlight) -> bool:
    shared = min(one.end, other.end) - max(one.start, other.start)
    return 2 * shared >= max(one.end - one.start, other.end - other.start)
