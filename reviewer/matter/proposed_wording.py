"""The wording that a lawyer has proposed for a contract: how it is saved, and found again in its text."""

from dataclasses import dataclass, replace
from uuid import uuid4

from reviewer.answers.proposal import Proposal, paragraphs_around, trimmed, widened
from reviewer.documents.document import Document
from reviewer.documents.structure.citations import citation
from reviewer.errors import UserError
from reviewer.matter.conclusions import Conclusions
from reviewer.matter.decisions import fingerprint
from reviewer.matter.drafts.text_diff import Run, redline
from reviewer.matter.edits import Edit
from reviewer.matter.records import from_json, to_json
from reviewer.matter.storage.document_store import ReviewedDocument

TOPIC = "proposal/"
LONGEST_WORDING = 50_000  # Characters, of the wording and of the comment.
_BREAK = "\ue000"  # Stands for the end of a paragraph while words are compared.


@dataclass(frozen=True, slots=True)
class ProposalRecord:
    proposal: Proposal
    text: str  # The fingerprint of the text that its offsets index.
    context: str  # The whole paragraphs that it changes or follows.
    context_start: int
    subject: str = ""  # The clause type or position's label. It is never sent.
    position: str = ""  # The id of the position that it is to meet.


@dataclass(frozen=True, slots=True)
class SavedProposal:
    id: str
    proposal: Proposal
    subject: str
    position: str
    who: str
    stale: bool  # Its paragraphs have changed, so its offsets mean nothing and it is not exported.


def proposal_records(conclusions: Conclusions) -> dict[str, ProposalRecord]:
    """Returns the proposals as they are stored, by topic."""
    return {
        x: from_json(ProposalRecord, each.value) for x, each in conclusions.items() if x.startswith(TOPIC)
    }


def saved_proposals(reviewed: ReviewedDocument) -> tuple[SavedProposal, ...]:
    """Returns the lawyer's proposals in reading order, with stale ones last."""
    records, text = proposal_records(reviewed.conclusions), reviewed.document.text
    now, found = fingerprint(text) if records else "", []
    for topic, record in records.items():
        placed = record.proposal if record.text == now else _moved(record, text)
        about = record.subject, record.position, reviewed.conclusions[topic].who
        found.append(SavedProposal(topic.removeprefix(TOPIC), placed or record.proposal, *about, not placed))
    return tuple(sorted(found, key=lambda each: (each.stale, each.proposal.start, each.proposal.end)))


def _moved(record: ProposalRecord, text: str) -> Proposal | None:
    """Returns the proposal in a changed text, if its paragraphs stand there unchanged and only once."""
    padded, context = f"\n\n{text}\n\n", f"\n\n{record.context}\n\n"
    at = padded.find(context)
    if at < 0 or at != padded.rfind(context):
        return None
    shift, old = at - record.context_start, record.proposal
    return replace(old, start=old.start + shift, end=old.end + shift)


def save_proposal(
    reviewed: ReviewedDocument, seen: str, proposal: Proposal, subject: str, position: str = "", id: str = ""
) -> Edit:
    """Saves a proposal whose offsets are into the text `seen`, in place of the one with `id` if any."""
    text = reviewed.document.text
    if seen != text:
        raise UserError("The contract’s text has changed meanwhile. Copy your wording, and propose it again.")
    if max(len(proposal.wording), len(proposal.comment)) > LONGEST_WORDING:
        raise UserError(f"The wording and the comment can each have {LONGEST_WORDING:,} characters at most.")
    if (
        proposal.wording.split() == text[proposal.start : proposal.end].split()
        and not proposal.comment.strip()
    ):
        raise UserError("Change the wording, or write a comment for the other side.")
    proposal = trimmed(proposal, text)
    for other in saved_proposals(reviewed):
        if other.id != id and not other.stale and proposal.conflicts_with(other.proposal, text):
            raise UserError(
                f"Wording is already proposed for these words ({other.subject}). Edit that instead."
            )
    start, end = paragraphs_around(text, proposal.start, proposal.end)
    record = ProposalRecord(proposal, fingerprint(text), text[start:end], start, subject, position)
    return Edit(f"Propose wording for {subject}", {}, {TOPIC + (id or uuid4().hex): to_json(record)})


def withdraw_proposal(reviewed: ReviewedDocument, saved: SavedProposal) -> Edit:
    return Edit(f"Withdraw wording for {saved.subject}", {}, {TOPIC + saved.id: None})


def redline_of(proposal: Proposal, text: str) -> tuple[Run, ...]:
    """Returns a proposal as a redline of its whole paragraphs, with a line break between them."""
    if proposal.adds_paragraphs:
        return (Run("inserted", proposal.wording.strip().replace("\n\n", "\n")),)
    whole = widened(proposal, text, *paragraphs_around(text, proposal.start, proposal.end))
    old, new = (
        each.replace("\n\n", f" {_BREAK} ") for each in (text[whole.start : whole.end], whole.wording)
    )
    return tuple(
        Run(kind, words.replace(f"{_BREAK} ", "\n").replace(_BREAK, "\n"))
        for kind, words in redline(old, new)
    )


def cite_proposal(proposal: Proposal, document: Document) -> str:
    """Returns words such as "§ 9.1, p. 4" or "New, after § 12"."""
    start = max(proposal.start - 1, 0) if proposal.start == proposal.end else proposal.start
    place = citation(document, "", start, max(proposal.end, start + 1))
    if proposal.adds_paragraphs:
        return f"New, after {place}" if place else "New paragraph"
    return place
