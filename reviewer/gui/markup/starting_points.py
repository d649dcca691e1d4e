"""What the dialog offers to start from: the playbook's wording and fallbacks, or the words as they stand."""

import re
from collections.abc import Iterable

from reviewer.answers.positions.drafting import draft_proposal, place_for_clause
from reviewer.answers.positions.verdict import Verdict
from reviewer.answers.proposal import Proposal, paragraphs_around, widened
from reviewer.app.views.open_contract import OpenContract
from reviewer.gui.markup.dialog import StartingPoint
from reviewer.matter.proposed_wording import saved_proposals

_NUMBER = re.compile(r"[^\t\n]{1,24}\t")


def from_playbook(contract: OpenContract, verdicts: Iterable[Verdict]) -> list[StartingPoint]:
    """Returns each verdict's preferred wording and then its fallbacks, in this contract's own terms."""
    verdicts, sheet, starts = list(verdicts), contract.sheet, []
    for verdict in verdicts:
        position = verdict.position
        fallbacks = ((f"Fallback {number}", each) for number, each in enumerate(position.fallbacks, 1))
        for name, wording in (("Preferred wording", None), *fallbacks):
            if draft := draft_proposal(verdict, contract.document, sheet.parties, sheet.us, wording):
                title = f"{verdict.label}: {name.lower()}" if len(verdicts) > 1 else name
                starts.append(StartingPoint(title, in_context(contract, draft), position.id, position.note))
    return starts


def as_it_stands(contract: OpenContract, start: int, end: int) -> StartingPoint:
    text = contract.document.text
    start = min(_after_number(text, start), end)
    return StartingPoint("Their wording", Proposal(start, end, text[start:end]))


def new_clause(contract: OpenContract, after: int | None = None) -> StartingPoint:
    document = contract.document
    at = place_for_clause(document) if after is None else paragraphs_around(document.text, after, after)[1]
    return StartingPoint("A new paragraph", Proposal(at, at, "\n\n"))


def in_context(contract: OpenContract, proposal: Proposal, own_id: str = "") -> Proposal:
    """Returns a proposal with the rest of its paragraphs, up to any other proposal, to be edited whole."""
    text = contract.document.text
    if proposal.adds_paragraphs or not proposal.changes(text):
        return proposal
    start, end = paragraphs_around(text, proposal.start, proposal.end)
    for other in saved_proposals(contract.reviewed):
        if other.id != own_id and not other.stale and other.proposal.changes(text):
            start = max(start, other.proposal.end) if other.proposal.end <= proposal.start else start
            end = min(end, other.proposal.start) if other.proposal.start >= proposal.end else end
    return widened(proposal, text, _after_number(text, start), end)


def _after_number(text: str, start: int) -> int:
    """Returns the offset after the automatic number that starts here, if one does."""
    number = _NUMBER.match(text, start) if start == 0 or text[start - 1] == "\n" else None
    return number.end() if number else start
