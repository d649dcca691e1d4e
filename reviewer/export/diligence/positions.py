"""The Positions schedule: each verdict under a playbook that has positions."""

from reviewer.answers.positions.position import IMPORTANCES
from reviewer.answers.positions.verdict import OUTCOME_WORDS, Verdict
from reviewer.export.diligence.evidence import evidence_for
from reviewer.export.diligence.quotes import quote_of
from reviewer.export.diligence.rows import (
    NOT_CHECKED,
    WITHHELD,
    ScheduleRow,
    Urgency,
    cautions,
    full_stop,
    row_for,
    sentences,
    state_of,
)
from reviewer.export.scope import ExportedContract, ExportScope

COLUMNS = {"Subject": 20, "Found": 30, "Position": 26, "Importance": 13}
_FAILURES = dict(zip(IMPORTANCES, (Urgency.CRITICAL, Urgency.SERIOUS, Urgency.NOTABLE), strict=False))
_ACTIONS = {
    "fail": "Negotiate it, or advise on accepting it.",
    "cannot tell": "Read the clause.",
    "not found": "Check by eye.",
    "pass": "None.",
}


def remark(scope: ExportScope) -> str:
    return "A verdict is confirmed only when a lawyer has confirmed what it rests on, or has overruled it."


def position_rows(contract: ExportedContract, scope: ExportScope) -> list[ScheduleRow]:
    return [_row(contract, scope, verdict) for verdict in contract.verdicts]


def _rests_on_a_lawyers_word(contract: ExportedContract, verdict: Verdict) -> bool:
    subject = verdict.position.subject
    evidence = evidence_for(contract, subject, subject)
    types = verdict.question.types if verdict.question else (subject,)
    absent = bool(types) and verdict.value is None and all(evidence_for(contract, x).absent for x in types)
    return absent or evidence.settled or any(each.state == "accepted" for each in evidence.kept)


def _row(contract: ExportedContract, scope: ExportScope, verdict: Verdict) -> ScheduleRow:
    position, outcome, overruled = verdict.position, verdict.outcome, verdict.overruled
    settled = _rests_on_a_lawyers_word(contract, verdict)
    told = outcome in ("pass", "fail")
    details = {
        "Subject": verdict.label,
        "Found": "",
        "Position": verdict.needed,
        "Importance": position.importance.capitalize(),
    }
    if not (scope.proposals or settled or overruled):
        return row_for(contract, WITHHELD, Urgency.OPEN, action="Review the contract.", details=details)
    found = full_stop(verdict.found[:1].upper() + verdict.found[1:])
    if outcome == "cannot tell" or (outcome == "fail" and not verdict.evidence):  # No quote explains it.
        found = sentences([found, verdict.working])
    if overruled:
        said = f"The verdict is that of {scope.person(overruled.who)}."
        found = sentences([found, said, overruled.why * (not scope.for_client)])
    urgency = {"fail": _FAILURES.get(position.importance, Urgency.NOTABLE), "pass": Urgency.CLEAR}
    return row_for(
        contract,
        OUTCOME_WORDS[outcome],
        urgency.get(outcome, Urgency.OPEN),
        state=state_of(settled or bool(overruled)) if told else NOT_CHECKED,
        action=_ACTIONS[outcome],
        checks=cautions(contract),
        reason=f"{verdict.label}: {full_stop(verdict.found)} {verdict.needed}",
        details=details | {"Found": found},
        quote=quote_of(contract, verdict.evidence[:1]),
    )
