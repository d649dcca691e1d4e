"""The Consents schedule: what each contract needs before the deal can close."""

from dataclasses import dataclass, replace

from reviewer.answers.answer import Span
from reviewer.export.diligence.dates import lapse_of
from reviewer.export.diligence.evidence import TypeEvidence, evidence_for
from reviewer.export.diligence.quotes import quote_of
from reviewer.export.diligence.rows import (
    CANNOT_TELL,
    NONE_FOUND,
    NOT_CHECKED,
    NOT_READ,
    ScheduleRow,
    Urgency,
    cautions,
    full_stop,
    row_for,
    sentences,
    state_of,
    unread_row,
    withheld_row,
)
from reviewer.export.scope import ExportedContract, ExportScope
from reviewer.matter.answering.shown_answers import AnswerSheet

COLUMNS = {"Trigger": 22, "Consequence": 20, "Exception": 20}
CONSENT, TERMINATION, NOTICE = "Consent needed", "May be terminated", "Notice needed"
TRIGGERED, EXEMPT, NOT_TRIGGERED = "Clause triggered", "Exception may apply", "Not triggered"

_ASSIGNMENT, _CONTROL = "Anti-Assignment", "Change Of Control"
# For each effect of a change of control, worst first: the result, its urgency, the consequence, the action.
_EFFECTS = {
    "termination": (
        TERMINATION,
        Urgency.CRITICAL,
        "The contract may be terminated.",
        "Obtain a waiver of the right to terminate before closing.",
    ),
    "consent": (CONSENT, Urgency.SERIOUS, "Consent is required.", "Obtain written consent before closing."),
    "notice": (NOTICE, Urgency.NOTABLE, "Notice must be given.", "Give notice as the clause requires."),
    "other": (TRIGGERED, Urgency.NOTABLE, "See the clause for its effect.", "Read the clause and advise."),
}
_READ_IT = "Read the {} clause: its words do not settle whom it binds."


@dataclass(frozen=True)
class _Trigger:
    """What assignment, or a change of control, comes to in one contract."""

    result: str
    urgency: Urgency
    confirmed: bool = False
    trigger: str = ""
    consequence: str = ""
    exception: str = ""
    action: str = ""
    spans: tuple[Span, ...] = ()
    proposed: bool = False  # It shows something that the software proposed.


def remark(scope: ExportScope) -> str:
    """Returns what the schedule assumes about the deal and the side."""
    deal = {
        "": "The type of deal is not recorded, so every trigger is listed.",
        "shares": "The deal is a sale of shares: a change of control bites, and a bar on assignment "
        "ordinarily does not.",
        "assets": "The deal is a sale of assets: a bar on assignment bites, and a control clause may.",
        "merger": "The deal is a merger: a change of control bites, and so may a bar on assignment.",
    }[scope.setup.deal]
    return sentences([deal, "Where our side is not identified, any party's restriction is listed."])


def consent_rows(contract: ExportedContract, scope: ExportScope) -> list[ScheduleRow]:
    """Returns the contract's one row. Its result is that of the worse of its two triggers."""
    if contract.sheet is None:
        return [unread_row(contract)]
    deal = scope.setup.deal
    control, assignment = _control(contract, contract.sheet), _assignment(contract, contract.sheet)
    if deal == "shares":
        assignment = _beside_a_share_sale(assignment)
    elif deal == "assets" and control.urgency < Urgency.OPEN:
        check = "Check whether the change-of-control clause covers a sale of assets. If so: "
        control = replace(
            control,
            result=CANNOT_TELL,
            urgency=Urgency.OPEN,
            action=check + _lower(control.action),
        )
    both = sorted((control, assignment), key=lambda each: (each.urgency, each.confirmed))
    if not scope.proposals and any(each.proposed for each in both):
        if both[0].proposed or both[0].urgency > Urgency.NOTABLE:
            return [withheld_row(contract)]
        both[1] = _Trigger(CANNOT_TELL, Urgency.OPEN, action="The other trigger is awaiting review.")
    worst = both[0]
    if worst.result == NOT_READ and not any(each.spans for each in both):
        return [unread_row(contract)]
    # An unconfirmed trigger is named as such, where the row as a whole is confirmed by the other.
    mark = ["", " (not confirmed)" * (worst.confirmed and both[1].proposed)]
    triggers = [full_stop(x.trigger + m) for x, m in zip(both, mark, strict=True) if x.trigger]
    # That nothing is needed is a conclusion only when both triggers have been ruled out.
    confirmed = worst.confirmed and (worst.urgency <= Urgency.NOTABLE or both[1].confirmed)
    told = worst.result not in (CANNOT_TELL, NONE_FOUND, NOT_READ)
    if worst.urgency <= Urgency.NOTABLE and (lapse := lapse_of(contract, scope)):
        action = f"{lapse} If it is still in force: {_lower(worst.action)}"
        both[1] = replace(both[1], action=both[1].action * (both[1].action != worst.action))
        worst = replace(worst, urgency=Urgency.NOTABLE, action=action)
    return [
        row_for(
            contract,
            worst.result,
            worst.urgency,
            state=state_of(confirmed) if told else NOT_CHECKED,
            action=sentences([worst.action or both[1].action or "None.", cautions(contract)]),
            checks=both[1].action * (worst.action not in ("", both[1].action)),
            reason=": ".join(filter(None, [worst.trigger, _lower(worst.consequence)])),
            details={
                "Trigger": "\n".join(triggers),
                "Consequence": "\n".join(each.consequence for each in both if each.consequence),
                "Exception": "\n".join(each.exception for each in both if each.exception),
            },
            quote=quote_of(contract, [span for each in both for span in each.spans]),
            reason_section=quote_of(contract, worst.spans).section,
        )
    ]


def _lower(sentence: str) -> str:
    return sentence[:1].lower() + sentence[1:]


def _ours(sheet: AnswerSheet, named: tuple[str, ...]) -> tuple[str, ...]:
    """Returns those of the named parties that are, or could be, our side."""
    others = {party.name for party in sheet.parties if party != sheet.us} if sheet.us else set()
    return tuple(name for name in named if name not in others)


def _surely_ours(sheet: AnswerSheet, named: tuple[str, ...]) -> bool:
    """Returns whether the named parties include our side, as they must if they are all the parties."""
    if sheet.us:
        return sheet.us.name in named
    return len(sheet.parties) > 1 and all(party.name in named for party in sheet.parties)


def _unless_it_binds_us(evidence: TypeEvidence, sheet: AnswerSheet, noun: str) -> _Trigger | None:
    """Returns the outcome of a trigger that is not known to bind us, or None if it is."""
    spans = tuple(evidence.answer_spans or evidence.spans())
    if evidence.absent and not evidence.settled:
        return _Trigger(NOT_TRIGGERED, Urgency.CLEAR, True, f"No {noun} clause")
    if evidence.named is None:
        if evidence.spans() or (spans and evidence.answer and evidence.answer.settled):
            action, proposed = _READ_IT.format(noun), not evidence.kept
            trigger = f"{'Possible ' + noun if proposed else noun.capitalize()} clause"
            return _Trigger(CANNOT_TELL, Urgency.OPEN, False, trigger, "", "", action, spans, proposed)
        if not evidence.searched:
            return _Trigger(NOT_READ, Urgency.OPEN, action=f"Check by eye for any {noun} clause.")
        unlikely = ": only unlikely passages were found" * bool(evidence.suggested)
        return _Trigger(NONE_FOUND, Urgency.MINOR, action=f"Check that there is no {noun} clause{unlikely}.")
    if _ours(sheet, evidence.named):
        return None
    whom = f"binds only {' and '.join(evidence.named)}" if evidence.named else "restricts nobody"
    trigger = f"The {noun} clause {whom}"
    if not (evidence.settled or evidence.searched):  # An unread page may hold one that binds us.
        return _Trigger(CANNOT_TELL, Urgency.OPEN, False, trigger, spans=spans, proposed=True)
    return _Trigger(
        NOT_TRIGGERED, Urgency.CLEAR, evidence.settled, trigger, spans=spans, proposed=not evidence.settled
    )


def _control(contract: ExportedContract, sheet: AnswerSheet) -> _Trigger:
    evidence = evidence_for(contract, _CONTROL, "change_of_control_of")
    if outcome := _unless_it_binds_us(evidence, sheet, "change-of-control"):
        return outcome
    effect = evidence_for(contract, _CONTROL, "change_of_control_effect")
    effects = [row for name, row in _EFFECTS.items() if name in (effect.named or ())] or [_EFFECTS["other"]]
    settled = evidence.settled and (effect.settled or effect.named is None)
    return _Trigger(
        effects[0][0],
        effects[0][1],
        settled and _surely_ours(sheet, evidence.named or ()),
        f"Change of control of {' or '.join(_ours(sheet, evidence.named or ()))}",
        sentences(each[2] for each in effects),
        action=sentences(each[3] for each in effects),
        spans=(*evidence.answer_spans, *effect.answer_spans),
        proposed=not settled,
    )


def _assignment(contract: ExportedContract, sheet: AnswerSheet) -> _Trigger:
    evidence = evidence_for(contract, _ASSIGNMENT, "assignment_consent")
    if outcome := _unless_it_binds_us(evidence, sheet, "assignment"):
        return outcome
    ours = _ours(sheet, evidence.named or ())
    successor = evidence_for(contract, _ASSIGNMENT, "assignment_to_successor")
    excepted = [name for name in ours if name in (successor.named or ())]
    settled = evidence.settled and (successor.settled or not excepted)
    exception = "None found." if successor.named is not None else "Cannot tell."
    if excepted:
        exception = f"{' and '.join(excepted)} may assign in a merger or to a buyer of the business."
    exempt = len(excepted) == len(ours)
    return _Trigger(
        EXEMPT if exempt else CONSENT,
        Urgency.OPEN if exempt else Urgency.SERIOUS,
        settled and _surely_ours(sheet, ours),
        f"Assignment by {' or '.join(ours)}",
        "Not permitted without consent.",
        exception,
        "Check that the deal meets the exception, and give any notice that it requires."
        if exempt
        else _EFFECTS["consent"][3],
        (*evidence.answer_spans, *(successor.answer_spans if excepted else ())),
        not settled,
    )


def _beside_a_share_sale(assignment: _Trigger) -> _Trigger:
    """Returns what an assignment clause comes to when the contract stays with the same company."""
    if not assignment.spans and not assignment.consequence:
        return _Trigger(NOT_TRIGGERED, Urgency.CLEAR, True)
    if assignment.result == NOT_TRIGGERED:
        return assignment
    return replace(
        assignment,
        result=NOT_TRIGGERED,
        urgency=Urgency.CLEAR,
        consequence="A sale of shares is not ordinarily an assignment.",
        exception="",
        action="" if assignment.confirmed else "Check that the assignment clause does not deem it one.",
    )
