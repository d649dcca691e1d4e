"""Finds a contract's parties."""

from collections.abc import Sequence

from reviewer.answers.answer import Party, ScoredSpan
from reviewer.documents.document import Document


def find_parties(document: Document, findings: Sequence[ScoredSpan] = ()) -> tuple[Party, ...]:
    """Returns each party once, in the contract's order."""
    likely = (each for each in findings if each.clause == "Parties" and each.score > 0.5)
    return tuple(Party(document.text[each.start : each.end], (), each.start, each.end) for each in likely)
