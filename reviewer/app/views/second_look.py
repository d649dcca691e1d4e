"""What is put to the lawyer before a contract is marked reviewed."""

from concurrent.futures import Future
from dataclasses import dataclass

from reviewer.answers.playbook import Playbook
from reviewer.app.review import Review
from reviewer.cascade.findings import HIGHEST_RECALL, KEY_FACTS
from reviewer.documents.document import Document
from reviewer.matter.answering.shown_answers import AnswerSheet
from reviewer.matter.conclusions import absence_of
from reviewer.matter.contract_view import answer_sheet_of, playbook_of
from reviewer.matter.file_list import Removed
from reviewer.matter.highlights import Highlight, likeliest_first
from reviewer.matter.listed_clauses import list_clauses
from reviewer.matter.matter import Matter
from reviewer.matter.storage.document_store import ReviewedDocument

CANDIDATES = 5


@dataclass(frozen=True)
class SecondLook:
    document: Document
    candidates: tuple[Highlight, ...]
    undecided: int  # Clauses, and the summary as one more.
    flagged: int
    missing: tuple[str, ...]  # Expected, and neither found nor confirmed absent.


def second_look_at(review: Review, file_id: int) -> "Future[SecondLook]":
    def look(matter: Matter) -> SecondLook:
        if not (reviewed := matter.load(file_id)):
            raise Removed
        playbook = playbook_of(matter.file(file_id), matter.setup)
        return second_look(
            reviewed, playbook, review.setting, answer_sheet_of(reviewed, matter.setup, playbook)
        )

    return review.ask(look)


def second_look(
    reviewed: ReviewedDocument, playbook: Playbook, setting: int, sheet: AnswerSheet
) -> SecondLook:
    """Returns what is left undecided, and a few hidden passages: red flags and missing types first."""
    clauses = list_clauses(reviewed, playbook, setting, sheet)
    found = {h.clause for h in reviewed.highlights if h.level <= setting and h.state != "rejected"}
    concluded = reviewed.conclusions
    missing = [x for x in playbook.having("expected") if x not in found and absence_of(x) not in concluded]
    # A red flag's hidden passage may bind us even where the one that was found binds only them.
    favoured = {*missing, *playbook.having("red flag")}
    best: dict[str, Highlight] = {}
    for each in sorted((each for each in reviewed.highlights if each.level > setting), key=likeliest_first):
        if playbook.needs_decision(each.clause) or each.clause in missing:
            best.setdefault(each.clause, each)
    # Beyond the slider's reach, a favoured type's passage is too long a shot to take a likelier one's place.
    ordered = sorted(
        best.values(),
        key=lambda h: not (h.clause in missing or (h.clause in favoured and h.level <= HIGHEST_RECALL)),
    )
    return SecondLook(
        document=reviewed.document,
        candidates=tuple(ordered[:CANDIDATES]),
        undecided=sum(x.counted and x.state == "undecided" for x in clauses) + (not sheet.summary_confirmed),
        flagged=sum(any(each.state == "flagged" for each in clause.types) for clause in clauses)
        + sum(h.state == "flagged" for h in reviewed.highlights if h.clause in KEY_FACTS),
        missing=tuple(missing),
    )
