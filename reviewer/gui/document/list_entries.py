"""Which lines the list of findings has, given what is filtered out and what is folded away."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from reviewer.app.views.listing import Listing
from reviewer.cascade.findings import KEY_FACTS
from reviewer.matter.highlights import Highlight

Nearest = Callable[[str], Sequence[Highlight]]  # A type's best passages from below the slider.

NOT_FOUND = "\0not found"  # The fold of all the types that were not found. No type has this name.


@dataclass(frozen=True)
class Filter:
    clause: str = ""  # Empty for every type, and likewise for `state`.
    state: str = ""
    by_page: bool = False

    @property
    def narrows(self) -> bool:
        return bool(self.clause or self.state)

    def passes(self, highlight: Highlight) -> bool:
        return self.clause in ("", highlight.clause) and self.state in ("", highlight.state)

    def keep(self, highlights: Sequence[Highlight]) -> Sequence[Highlight]:
        return [each for each in highlights if self.passes(each)] if self.narrows else highlights


class ListEntry(NamedTuple):
    kind: Literal["caption", "remark", "fact", "type", "finding", "passage", "not found", "missing"]
    name: str  # Its words, or its clause type.
    highlights: Sequence[Highlight] = ()  # Moving to the line shows the first.
    fold: str | None = None  # What it opens and closes.
    inside: str | None = None  # The fold that holds it.

    @property
    def identity(self) -> tuple[str, str]:
        return self.kind, self.highlights[0].key if self.kind in ("finding", "passage") else self.name


def in_order(listing: Listing, wanted: Filter) -> Sequence[Highlight]:
    """Returns the highlights that pass the filter, in the list's order."""
    if wanted.by_page:
        return wanted.keep([each for passage in listing.passages for each in passage.highlights])
    return wanted.keep([each for g in listing.groups for each in (*g.highlights, *g.heading_matches)])


def entries_of(
    listing: Listing, wanted: Filter, is_open: Callable[[str], bool], nearest: Nearest
) -> list[ListEntry]:
    found = _by_page(listing, wanted) if wanted.by_page else _by_type(listing, wanted, is_open, nearest)
    return [*found, *_not_found(listing, wanted, is_open)]


def _by_page(listing: Listing, wanted: Filter) -> Iterator[ListEntry]:
    for passage in listing.passages:
        if kept := wanted.keep(passage.highlights):
            yield ListEntry("passage", kept[0].clause, kept)


def _by_type(
    listing: Listing, wanted: Filter, is_open: Callable[[str], bool], nearest: Nearest
) -> Iterator[ListEntry]:
    caption, sources = "", {fact.clause: fact.highlights[0] for fact in listing.facts}
    for group in listing.groups:
        scored, headed = wanted.keep(group.highlights), wanted.keep(group.heading_matches)
        if not scored and not headed:
            continue
        name, fact = group.clause, group.clause in KEY_FACTS
        if caption != (caption := "Key facts" if fact else "Clauses"):
            yield ListEntry("caption", caption)
        members = [*scored, *headed]
        if source := sources.get(name):  # A value leads to the words that it came from.
            members.sort(key=lambda each: each is not source)
        yield ListEntry("fact" if fact else "type", name, members, fold=name)
        if is_open(name):
            yield from (ListEntry("finding", name, (each,), inside=name) for each in scored)
            if headed:
                yield ListEntry("remark", "Sections with this heading", inside=name)
                yield from (ListEntry("finding", name, (each,), inside=name) for each in headed)
            if not wanted.state and all(each.state == "rejected" for each in scored):
                yield from _nearest(name, nearest(name))  # As good as not found.


def _not_found(listing: Listing, wanted: Filter, is_open: Callable[[str], bool]) -> Iterator[ListEntry]:
    missing = [each for each in listing.not_found if wanted.clause in ("", each.clause)]
    if wanted.state or not missing:
        return
    yield ListEntry("not found", str(len(missing)), fold=NOT_FOUND)
    if not is_open(NOT_FOUND):
        return
    for each in missing:
        yield ListEntry("missing", each.clause, fold=each.clause, inside=NOT_FOUND)
        if is_open(each.clause):
            yield from _nearest(each.clause, each.candidates)


def _nearest(clause: str, candidates: Sequence[Highlight]) -> Iterator[ListEntry]:
    yield ListEntry("remark", "Nearest passages" if candidates else "No passage came near it", inside=clause)
    yield from (ListEntry("finding", clause, (each,), inside=clause) for each in candidates)
