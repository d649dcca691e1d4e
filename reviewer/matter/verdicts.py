"""A contract's verdicts under the matter's setup, with those that the lawyer has overruled."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache
from weakref import WeakKeyDictionary

from reviewer.answers.playbook import Playbook
from reviewer.answers.positions.judge import judge, presence_among, presence_by_type
from reviewer.answers.positions.verdict import (
    OUTCOMES,
    ContractTerms,
    Outcome,
    Overruling,
    Presence,
    Verdict,
    worst_first,
)
from reviewer.cascade.findings import DEFAULT_RECALL
from reviewer.matter.answering.shown_answers import AnswerSheet
from reviewer.matter.conclusions import absence_of
from reviewer.matter.contract_view import answer_sheet, answer_sheet_of, playbook_of
from reviewer.matter.decisions import fingerprint
from reviewer.matter.edits import Edit
from reviewer.matter.file_entry import FileEntry
from reviewer.matter.setup import MatterSetup
from reviewer.matter.storage.document_store import ReviewedDocument

# By caveat. A file has a new sheet whenever it or the setup changes, but not for each move of the slider.
_known_verdicts: WeakKeyDictionary[AnswerSheet, dict[str, tuple[Verdict, ...]]] = WeakKeyDictionary()


def verdicts_of(reviewed: ReviewedDocument, file: FileEntry, setup: MatterSetup) -> tuple[Verdict, ...]:
    """Returns the verdicts on a document that is loaded, worst first."""
    playbook = playbook_of(file, setup)
    return verdicts_under(playbook, reviewed, answer_sheet_of(reviewed, setup, playbook), file.caveat)


def verdicts_under(
    playbook: Playbook, reviewed: ReviewedDocument, sheet: AnswerSheet, caveat: str
) -> tuple[Verdict, ...]:
    """Returns the verdicts from a loaded document's answers, worst first."""
    if not playbook.positions:
        return ()
    presence = presence_by_type(reviewed.highlights, lambda name: absence_of(name) in reviewed.conclusions)
    return _verdicts(playbook, sheet, presence, caveat)


def cached_verdicts(file: FileEntry, setup: MatterSetup, caveat: str = "") -> tuple[Verdict, ...]:
    """Returns a contract's verdicts from the grid's cache, without loading its document."""
    playbook, grid = playbook_of(file, setup), file.grid_cache
    if not playbook.positions:
        return ()

    sheet, caveat = answer_sheet(file, setup), file.caveat or caveat

    @cache
    def presence(name: str) -> Presence:
        highlights = grid.cell_highlights(name, DEFAULT_RECALL) if grid and name in grid.clauses else ()
        return presence_among(highlights, absence_of(name) in file.conclusions)

    known = _known_verdicts.setdefault(sheet, {})
    if caveat not in known:
        known[caveat] = _verdicts(playbook, sheet, presence, caveat)
    return known[caveat]


def overrule(reviewed: ReviewedDocument, verdict: Verdict, outcome: Outcome | None, why: str = "") -> Edit:
    """Puts the lawyer's outcome in place of a verdict's. None takes that back."""
    topic = _topic(verdict)
    if outcome is None:
        return Edit(f"Restore the verdict on {verdict.label}", {}, {topic: None})
    said = {"outcome": outcome, "why": " ".join(why.split()), "basis": _basis(verdict)}
    return Edit(f"Overrule the verdict on {verdict.label}", {}, {topic: said})


def _verdicts(
    playbook: Playbook, sheet: AnswerSheet, presence: Callable[[str], Presence], caveat: str
) -> tuple[Verdict, ...]:
    if sheet.pending and not sheet.proposed.answers:
        caveat = caveat or "Its answers have not been worked out yet."
    terms = ContractTerms(
        questions={each.id: each for each in sheet.questions},
        answers=sheet.answers,
        presence=presence,
        parties=sheet.parties,
        us=sheet.us,
        settled=frozenset(id for id, answer in sheet.answers.items() if answer.settled),
        unmentioned=() if playbook.for_supplement else sheet.proposed.unmentioned,
        caveat=caveat,
    )
    return worst_first(_as_overruled(each, sheet) for each in judge(playbook.positions, terms))


def _as_overruled(verdict: Verdict, sheet: AnswerSheet) -> Verdict:
    said = sheet.conclusions.get(_topic(verdict))
    if not said or said.value.get("basis") != _basis(verdict) or said.value["outcome"] not in OUTCOMES:
        return verdict
    overruled = Overruling(verdict.outcome, said.value["why"], said.who, said.when)
    return replace(verdict, outcome=said.value["outcome"], overruled=overruled)


def _topic(verdict: Verdict) -> str:
    return f"verdict/{verdict.position.id}"


def _basis(verdict: Verdict) -> str:
    """Returns a digest of what the lawyer saw. An overruling lapses when that changes."""
    position = verdict.position
    return fingerprint(repr((position.subject, position.test, position.expected, verdict.found)))
