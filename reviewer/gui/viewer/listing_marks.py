"""Turns a contract's listing into the marks on its words and the names in its margin."""

from collections.abc import Iterator

from reviewer.app.views.listing import Listing
from reviewer.gui.viewer.highlights import MarginLabel, PageMark
from reviewer.matter.highlights import Highlight
from reviewer.matter.listed_clauses import ListedClause
from reviewer.matter.wording import spelled, status_word

_KEPT = ("accepted", "flagged")


def page_mark(highlight: Highlight, faint: bool = False) -> PageMark:
    score = 1 if highlight.score is None else highlight.score
    return PageMark(
        highlight.key,
        highlight.start,
        highlight.end,
        highlight.state,
        _label(highlight),
        faint,
        score + (highlight.state in _KEPT) - (highlight.state == "rejected"),
    )


def page_marks(listing: Listing) -> Iterator[PageMark]:
    """Yields full marks for likely words and those that the lawyer kept, and faint ones for the rest."""
    for each in listing.summary.marks:
        if each.start < each.end:
            yield page_mark(each, faint=each.state not in _KEPT)
    for clause in listing.clauses:
        for kind in clause.types:
            # A heading is evidence for its clause, and is marked only where there is no other.
            members = [each for each in kind.members if each.origin != "heading"] or kind.members
            for each in members:
                if each.start < each.end:
                    yield page_mark(each, faint=each.key not in listing.painted)


def margin_names(listing: Listing) -> Iterator[MarginLabel]:
    for clause in listing.clauses:
        if clause.start < clause.end:
            yield from _clause_names(clause)
    for section in listing.margin_names:
        for name in section.types:
            best = max(
                (each for each in section.members if each.clause == name), key=lambda each: each.score or 0
            )
            tip = f"{spelled(name)}. The playbook does not ask for it: click to accept it anyway."
            yield MarginLabel(best.key, section.start, section.end, spelled(name), quiet=True, label=tip)


def _clause_names(clause: ListedClause) -> Iterator[MarginLabel]:
    """Yields the types that the lawyer kept, or until then the likely ones."""
    kept = [kind for kind in clause.types if kind.state in _KEPT]
    likely = [kind for kind in clause.types if kind.ticked and kind.state == "undecided"]
    for kind in kept + likely or clause.types[:1]:
        doubtful = clause.weak and kind.state == "undecided"
        best = kind.members[0]
        text = spelled(kind.name) + "?" * doubtful
        quiet = doubtful or kind.state == "rejected"
        yield MarginLabel(best.key, clause.start, clause.end, text, kind.state, quiet, _label(best))


def _label(highlight: Highlight) -> str:
    return f"{spelled(highlight.clause)} ({status_word(highlight)})"
