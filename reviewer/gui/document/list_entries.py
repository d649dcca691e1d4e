"""Which rows the list of clauses has, given what is folded away."""

from collections.abc import Callable, Collection, Iterator
from typing import Literal, NamedTuple

from reviewer.app.views.listing import Listing
from reviewer.matter.answering.shown_answers import ShownAnswer
from reviewer.matter.highlights import Highlight
from reviewer.matter.listed_clauses import ListedClause

# The keys of the folds. No clause or type has such a name.
WEAK, NOT_FOUND, OTHER_TYPES = "\0weak", "\0not found", "\0other types"


class ListEntry(NamedTuple):
    kind: Literal["clause", "passage", "fold", "missing"]
    key: str  # Of its clause, highlight or fold, or the name of a type that was not found.
    inside: str = ""  # The key of the row that folds it away.
    clause: ListedClause | None = None
    highlight: Highlight | None = None  # A passage that is not work: a near miss, or of another type.

    @property
    def folds(self) -> bool:
        return self.kind in ("fold", "missing")


def entries_of(
    listing: Listing, is_open: Callable[[str], bool], current: Highlight | None
) -> list[ListEntry]:
    """Returns the rows. The current highlight always has one, since its card stands in the list."""
    entries = list(_entries(listing, is_open))
    if current and not listing.clause(current.key) and all(each.key != current.key for each in entries):
        entries.insert(0, ListEntry("passage", current.key, highlight=current))
    return entries


def folds_holding(listing: Listing, key: str) -> set[str]:
    """Returns the folds that must be open for a highlight's row to show."""
    if clause := listing.clause(key):
        return {WEAK} if clause.weak else set()
    for missing in listing.not_found:
        if any(each.key == key for each in missing.candidates):
            return {NOT_FOUND, missing.clause}
    return set()


def answers_beside(listing: Listing, clause: ListedClause, ticked: Collection[str]) -> list[ShownAnswer]:
    """Returns the answers for a clause's ticked types, less those whose words are on another's card."""
    return [
        answer
        for answer in clause.answers_for(ticked)
        if clause.holds(answer) or answer.question.id not in listing.answered_on_cards
    ]


def _entries(listing: Listing, is_open: Callable[[str], bool]) -> Iterator[ListEntry]:
    yield from (ListEntry("clause", each.key, clause=each) for each in listing.clauses if not each.weak)
    if weak := [each for each in listing.clauses if each.weak]:
        yield ListEntry("fold", WEAK)
        if is_open(WEAK):
            yield from (ListEntry("clause", each.key, WEAK, each) for each in weak)
    if listing.margin_names:
        yield ListEntry("fold", OTHER_TYPES)
        if is_open(OTHER_TYPES):
            likeliest = (name.members[0] for name in listing.margin_names)
            yield from (ListEntry("passage", each.key, OTHER_TYPES, highlight=each) for each in likeliest)
    if listing.not_found:
        yield ListEntry("fold", NOT_FOUND)
    expected = listing.playbook.having("expected")
    for missing in sorted(listing.not_found, key=lambda each: each.clause not in expected):
        if is_open(NOT_FOUND):
            yield ListEntry("missing", missing.clause, NOT_FOUND)
            for each in missing.candidates if is_open(missing.clause) else ():
                yield ListEntry("passage", each.key, missing.clause, highlight=each)
