"""The schedule of restrictions and liability: what binds our side, and each cap."""

from collections.abc import Iterator
from typing import NamedTuple

from reviewer.export.diligence.evidence import LIKELY, TypeEvidence, evidence_for
from reviewer.export.diligence.quotes import quote_of
from reviewer.export.diligence.rows import (
    CONFIRMED,
    NOT_CHECKED,
    WITHHELD,
    ScheduleRow,
    Urgency,
    cautions,
    full_stop,
    row_for,
    sentences,
    state_of,
    unread_row,
)
from reviewer.export.scope import ExportedContract, ExportScope
from reviewer.matter.answering.shown_answers import AnswerSheet
from reviewer.matter.wording import POSSIBLE

COLUMNS = {"Side": 15, "Effect": 36}
CAP = "Cap On Liability"


class _Restriction(NamedTuple):
    result: str
    question: str  # The one that says whose it is, if any does.
    effect: str  # "{}" stands for the parties that the answer names.
    action: str


_REACH = "Check its scope, and whether it would reach the buyer's group."
RESTRICTIONS = {
    "Non-Compete": _Restriction("Non-compete", "restricted_from_competing", "{} may not compete.", _REACH),
    "Exclusivity": _Restriction(
        "Exclusivity", "restricted_from_competing", "{} must deal exclusively.", _REACH
    ),
    "Most Favored Nation": _Restriction(
        "Most favoured terms", "", "A party must match better terms given to others.", _REACH
    ),
    "Rofr/Rofo/Rofn": _Restriction(
        "Right of first refusal",
        "",
        "A party has a first right to buy, license or negotiate.",
        "Check whether the deal triggers it.",
    ),
    "Minimum Commitment": _Restriction(
        "Minimum commitment", "", "A party must meet a minimum.", "Check that it is being met."
    ),
    "Ip Ownership Assignment": _Restriction(
        "IP assigned", "", "Intellectual property passes to a party.", "Check what passes, and to whom."
    ),
    "Termination For Convenience": _Restriction(
        "Termination without cause",
        "convenience_termination_by",
        "{} may end it without cause.",
        "Allow for it when valuing the contract.",
    ),
    "Indemnity": _Restriction(
        "Indemnity", "indemnity_from", "{} must indemnify.", "Check its scope, and ask about claims."
    ),
    "Uncapped Liability": _Restriction(
        "Uncapped liability", "", "Some liability has no limit.", "Check whose it is, and ask about claims."
    ),
}


def remark(scope: ExportScope) -> str:
    return (
        "A restriction is listed unless it is known to bind only the other side. Unlikely suggestions are "
        "not listed, and a contract that has no row for a restriction may still contain one."
    )


def restriction_rows(contract: ExportedContract, scope: ExportScope) -> list[ScheduleRow]:
    if contract.sheet is None:
        return [unread_row(contract)]
    rows = list(_restrictions(contract, scope, contract.sheet))
    return rows + [_cap(contract, scope, contract.sheet)] * contract.row.playbook.includes(CAP)


def _withheld(contract: ExportedContract, subject: str) -> ScheduleRow:
    return row_for(contract, WITHHELD, Urgency.OPEN, action=f"Review the contract for: {subject.lower()}.")


def _side(evidence: TypeEvidence) -> str:
    return evidence.answer.side.capitalize() if evidence.answer and evidence.answer.side else "Not identified"


def _restrictions(
    contract: ExportedContract, scope: ExportScope, sheet: AnswerSheet
) -> Iterator[ScheduleRow]:
    playbook = contract.row.playbook
    for clause_type, restriction in RESTRICTIONS.items():
        evidence = evidence_for(contract, clause_type, restriction.question)
        red_flag = playbook.types.get(clause_type) == "red flag"
        spans = evidence.spans(POSSIBLE if red_flag else LIKELY)
        if not (spans and (evidence.kept or playbook.includes(clause_type))):
            continue
        if not sheet.is_against_us(clause_type) and (evidence.settled or not evidence.kept):
            continue
        accepted = any(each.state == "accepted" for each in evidence.kept)
        if not (evidence.kept or scope.proposals):
            yield _withheld(contract, restriction.result)
            continue
        named = evidence.named if evidence.settled or scope.proposals else None
        effect = restriction.effect.format(" and ".join(named or ["A party"]))
        notice = sheet.answers["convenience_notice"]
        confirmed = accepted and (evidence.settled or not named)
        if clause_type in notice.question.types and notice.text and (notice.settled or scope.proposals):
            effect += f" Notice: {notice.text}{' (not confirmed)' * (confirmed and not notice.settled)}."
        likely = bool(evidence.spans(LIKELY))
        yield row_for(
            contract,
            restriction.result if likely else f"Possible {restriction.result.lower()}",
            Urgency.OPEN if not likely else Urgency.NOTABLE if red_flag else Urgency.MINOR,
            state=state_of(confirmed),
            action=sentences([restriction.action if likely else "Read the clause.", cautions(contract)]),
            reason=effect,
            details={"Side": _side(evidence) if named else "Not identified", "Effect": effect * likely},
            quote=quote_of(contract, spans),
        )


def _cap(contract: ExportedContract, scope: ExportScope, sheet: AnswerSheet) -> ScheduleRow:
    """Returns the row for a contract's cap on liability, or for the lack of one."""
    evidence = evidence_for(contract, CAP, "liability_capped_for")
    spans = (evidence.answer_spans if evidence.named is not None else None) or evidence.spans()
    if evidence.absent and not evidence.settled:
        return row_for(contract, "No cap", Urgency.MINOR, state=CONFIRMED, action="Ask about claims.")
    if not spans and evidence.named is None:
        if not evidence.searched:
            return unread_row(contract)
        action = sentences(["Check that liability is unlimited.", cautions(contract)])
        return row_for(contract, "No cap found", Urgency.CLEAR, action=action)
    if not (evidence.settled or scope.proposals):
        return _withheld(contract, "cap on liability")
    if evidence.named is None:
        action = "Read the clause: its words do not settle whose liability is capped."
        return row_for(
            contract, "Cap: cannot tell", Urgency.OPEN, action=action, quote=quote_of(contract, spans)
        )
    capped = bool(evidence.named)
    effect = [
        full_stop(f"Capped for {' and '.join(evidence.named)}") if capped else "It sets no sum or formula."
    ]
    for name in ("liability_cap", "liability_carve_outs"):
        if (answer := sheet.answers[name]).value and (answer.settled or scope.proposals):
            doubt = " (not confirmed)" * (evidence.settled and not answer.settled)
            effect.append(full_stop(f"{answer.question.label}: {answer.text}{doubt}"))
            spans = [*spans, *answer.evidence[:1]]
    ours = capped and (sheet.us is None or sheet.us.name in evidence.named)
    return row_for(
        contract,
        "Liability capped" if ours else "Only their liability capped" if capped else "Exclusion, but no cap",
        Urgency.MINOR,
        state=state_of(evidence.settled) if evidence.answer else NOT_CHECKED,
        action=sentences(["None." if ours else "Ask about claims.", cautions(contract)]),
        details={"Side": _side(evidence) if capped else "", "Effect": sentences(effect)},
        quote=quote_of(contract, spans),
    )
