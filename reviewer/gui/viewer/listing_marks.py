"""Turns a contract's listing into the marks on its words and the names in its margin."""

from collections.abc import Iterator

from reviewer.answers.clauses import is_painted
from reviewer.answers.playbook import Playbook
from reviewer.app.views.listing import Listing
from reviewer.gui.viewer.highlights import MarginLabel, PageMark
from reviewer.matter.highlights import Highlight, likeliest_first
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


def margin_labels(listing: Listing) -> Iterator[MarginLabel]:
    for clause in listing.clauses:
        if clause.start < clause.end:
            yield from _clause_labels(clause, listing.playbook)
    for section in listing.margin_names:
        for name in section.types:
            best = min((each for each in section.members if each.clause == name), key=likeliest_first)
            yield MarginLabel(
                best.key,
                section.start,
                section.end,
                spelled(name),
                quiet=True,
                label=f"{spelled(name)}. It needs no decision, but you can click it and accept it.",
                beside=None if best.origin == "heading" else (best.start, best.end),
            )


def _clause_labels(clause: ListedClause, playbook: Playbook) -> Iterator[MarginLabel]:
    """Yields the types that the lawyer kept, or until then the likely ones, each beside its own words."""
    kept = [kind for kind in clause.types if kind.state in _KEPT]
    likely = [kind for kind in clause.types if kind.ticked and kind.state == "undecided"]
    for kind in kept + likely or clause.types[:1]:
        doubtful = clause.weak and kind.state == "undecided"
        best = kind.members[0]
        words = [best, *(x for x in kind.members if is_painted(x, playbook) and x.start < x.end)]
        beside = min(each.start for each in words), max(each.end for each in words)
        yield MarginLabel(
            best.key,
            clause.start,
            clause.end,
            spelled(kind.name) + "?" * doubtful,
            kind.state,
            quiet=doubtful or kind.state == "rejected",
            label=_label(best),
            beside=beside if beside[0] < beside[1] else None,
        )


def _label(highlight: Highlight) -> str:
    return f"{spelled(highlight.clause)} ({status_word(highlight)})"
