"""The answers that Reviewer proposes for a document, and when they must be made again."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cache

from reviewer.answers.answer import NOT_FOUND, Answer, ContractAnswers, Party
from reviewer.answers.clauses import LIKELY
from reviewer.answers.contract import ANSWERS_VERSION, answer_contract
from reviewer.answers.nda.answer import NDA_QUESTIONS
from reviewer.answers.playbook import builtin_playbooks
from reviewer.answers.questions import QUESTIONS
from reviewer.cascade.findings import HIGHEST_RECALL, KEY_FACTS, Finding, Scan
from reviewer.documents.document import Document
from reviewer.matter.decisions import Decision, fingerprint
from reviewer.matter.highlights import Highlight

_ANSWERING_TYPES = frozenset(KEY_FACTS).union(*(question.types for question in QUESTIONS))
_REJECTED_CLAUSE = "The clause that was found has been rejected, and no other was found."


@dataclass(frozen=True)
class Proposals:
    answers: ContractAnswers
    basis: str  # What `basis_of` gave when they were made.


def basis_of(
    model: str | None, decisions: Iterable[Decision], parties: tuple[Party, ...] | None = None
) -> str:
    """Returns a digest of what proposals depend on besides the text, whose change drops them.

    `parties` are the lawyer's, if they have corrected them.
    """
    changes = sorted(
        (each.key, each.mark.clause, each.mark.start, each.mark.end, each.state == "rejected", sure)
        for each in decisions
        if {each.mark.clause, each.proposed.clause} & _ANSWERING_TYPES and each.origin != "heading"
        if (sure := _is_vouched_for(each)) or each.state == "rejected" or each.mark != each.proposed
    )
    return fingerprint(repr((ANSWERS_VERSION, model, changes, parties)))


def propose(
    document: Document, scan: Scan, highlights: Iterable[Highlight], parties: tuple[Party, ...] | None = None
) -> ContractAnswers:
    """Returns the answers from the findings as the lawyer has left them. It is too slow for a key press."""
    findings = [each for each in scan.findings if each.clause not in _ANSWERING_TYPES] + [
        Finding(h.clause, h.start, h.end, 1.0 if _is_vouched_for(h) else h.score or 0.0, h.level, h.value)
        for h in highlights
        if h.clause in _ANSWERING_TYPES and h.origin != "heading"
        if h.state != "rejected" and h.start < h.end
    ]
    # The NDA's questions are asked whatever the playbook, so that choosing another needs no new proposals.
    return answer_contract(document, sorted(findings, key=lambda each: each.start), NDA_QUESTIONS, parties)


def without_rejected(proposed: ContractAnswers, highlights: Iterable[Highlight]) -> ContractAnswers:
    """Returns the proposals with "cannot tell" for any that rests on words which the lawyer rejected."""
    listed = [h for h in highlights if h.level <= HIGHEST_RECALL and h.origin != "heading"]
    if not (rejected := {h.clause for h in listed if h.state == "rejected"}):
        return proposed
    # A type that was only left unticked is no word against an answer. Fresh proposals do without it.
    listed = [h for h in listed if h.deliberate]

    def checked(answer: Answer) -> Answer:
        if rejected.isdisjoint(types := _types_by_question().get(answer.question, ())):
            return answer
        if answer.working == NOT_FOUND:  # It was worked out without the rejected findings.
            return replace(answer, working=_REJECTED_CLAUSE)
        if answer.value in (None, "silent") or not answer.evidence:
            return answer
        start, end = answer.evidence[0]
        states = {h.state for h in listed if h.clause in types and h.start < end and start < h.end}
        if states != {"rejected"}:
            return answer
        return Answer(answer.question, None, 0, answer.evidence, "The passage that gave it was rejected.")

    return replace(proposed, answers=tuple(map(checked, proposed.answers)))


@cache
def _types_by_question() -> dict[str, tuple[str, ...]]:
    """Returns the clause types that each proposed answer belongs to. The NDA's are in its playbook."""
    asked = (question for playbook in builtin_playbooks() for question in playbook.questions)
    return {question.id: question.types for question in (*asked, *QUESTIONS)}


def _is_vouched_for(passage: Decision | Highlight) -> bool:
    """Returns whether the lawyer marked a passage, or accepted one that the model doubted."""
    return passage.score is None or (passage.state == "accepted" and passage.score < LIKELY)
