"""Which draft each document follows, and carrying the decisions over once it has been read."""

from dataclasses import dataclass, field, replace

from reviewer.answers.parties.find import find_parties
from reviewer.documents.errors import Unreadable
from reviewer.matter.answering.answer_records import record_from
from reviewer.matter.answering.corrected_parties import PARTIES
from reviewer.matter.conclusions import NAME, OUR_PARTY, PLAYBOOK, SUMMARY, Conclusions, answer_to
from reviewer.matter.decisions import Decision
from reviewer.matter.drafts.alignment import Alignment, carried, carried_answer
from reviewer.matter.records import to_json
from reviewer.matter.storage.database import Database
from reviewer.matter.storage.document_store import DocumentStore, ReviewedDocument, waits_for_ocr
from reviewer.matter.storage.history import History
from reviewer.matter.tags import TOPIC


@dataclass(frozen=True)
class CarryOver:
    old: ReviewedDocument
    new: ReviewedDocument
    decisions: tuple[Decision, ...] = ()  # Those of `old`, as they stand in `new`.
    conclusions: Conclusions = field(default_factory=dict)


def line_up_drafts(old: ReviewedDocument, new: ReviewedDocument) -> CarryOver:
    """Returns the decisions and answers that carry over. It is too slow for the matter's thread."""
    conclusions = _inheritable(old)
    if not old.decisions and not conclusions:
        return CarryOver(old, new)
    alignment, text = Alignment(old.document, new.document), new.document.text
    heirs = (carried(each, alignment, new.hash, text) for each in old.decisions.values())
    for topic, each in list(conclusions.items()):
        if topic.startswith(answer_to("")):
            record = carried_answer(record_from(each.value), alignment, text)
            conclusions[topic] = replace(each, value=to_json(record))
    if SUMMARY in conclusions and not alignment.same_text:
        # A change anywhere may have added a party or a date, though each answer that stands stays confirmed.
        # False, unlike no conclusion, also overrules key facts that were decided in an earlier format.
        conclusions[SUMMARY] = replace(conclusions[SUMMARY], value=False)
    if PARTIES in conclusions and _parties_as_read(old) != _parties_as_read(new):
        del conclusions[PARTIES]  # The corrected list would hide a party that the new draft adds.
    return CarryOver(old, new, tuple(filter(None, heirs)), conclusions)


def _parties_as_read(reviewed: ReviewedDocument) -> list[str]:
    return [party.name for party in find_parties(reviewed.document)]


def would_decrypt(old: ReviewedDocument, new: ReviewedDocument) -> bool:
    """Returns whether carrying over would store in the clear what a password protects."""
    return old.document.protected and not new.document.protected and bool(old.decisions or _inheritable(old))


def _inheritable(old: ReviewedDocument) -> Conclusions:
    """Returns the conclusions that a new draft may get. The rest were about all of the earlier one."""
    return {
        topic: each
        for topic, each in (old.key_fact_conclusions | old.conclusions).items()
        if topic.startswith((answer_to(""), TOPIC)) or topic in (SUMMARY, OUR_PARTY, NAME, PLAYBOOK, PARTIES)
    }


class DraftLinks:
    def __init__(self, database: Database, documents: DocumentStore, history: History) -> None:
        self._database, self._documents, self._history = database, documents, history

    def earlier(self) -> dict[str, str]:
        return dict(self._database.run("SELECT document, earlier FROM drafts"))

    def owed(self, document: str) -> str | None:
        """Returns the earlier draft, if its decisions have yet to be carried to this one."""
        return self._database.value("SELECT earlier FROM drafts WHERE document = ? AND NOT carried", document)

    def record(self, document: str, earlier: str) -> None:
        """Records that a document follows an earlier draft. Callers hold a transaction."""
        if document != earlier:
            self._database.run("REPLACE INTO drafts VALUES (?, ?, FALSE)", document, earlier)

    def owing(self) -> list[str]:
        """Returns the drafts that have yet to get an earlier one's decisions."""
        return [each for (each,) in self._database.run("SELECT document FROM drafts WHERE NOT carried")]

    def due(self, document: str) -> tuple[ReviewedDocument, ReviewedDocument] | None:
        """Returns the earlier draft and this one, if decisions are owed and neither is locked or unread."""
        if not (earlier := self.owed(document)):
            return None
        try:
            new = self._documents.load(document)
            old = new and not waits_for_ocr(new.document) and self._documents.load(earlier)
        except Unreadable:
            return None
        return (old, new) if old and new else None

    def inherit(self, inheritance: CarryOver) -> ReviewedDocument | None:
        """Saves what carries over. Returns None if either draft has changed since they were lined up."""
        if not (due := self.due(inheritance.new.hash)):
            return None
        old, new = due
        was = inheritance.old
        if (old.hash, old.decisions, old.conclusions, new.document.text) != (
            was.hash,
            was.decisions,
            was.conclusions,
            inheritance.new.document.text,
        ):
            return None
        judged = {(each.mark.clause, each.mark.start, each.mark.end) for each in new.decisions.values()}
        decisions = [
            each
            for each in inheritance.decisions
            if each.key not in new.decisions
            and (each.mark.clause, each.mark.start, each.mark.end) not in judged
        ]
        conclusions = {
            topic: each for topic, each in inheritance.conclusions.items() if topic not in new.conclusions
        }
        with self._database.transaction():
            self.settle(new.hash)
            return self._history.inherit(new, decisions, conclusions)

    def settle(self, document: str) -> None:
        """Records that nothing more is owed to a draft. Callers hold a transaction."""
        self._database.run("UPDATE drafts SET carried = TRUE WHERE document = ?", document)
