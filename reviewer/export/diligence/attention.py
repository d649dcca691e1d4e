"""The report's other points: what a lawyer flagged, and what the playbook raises outside the schedules."""

from collections import defaultdict
from collections.abc import Collection, Iterator

from reviewer.answers.clauses import clause_key
from reviewer.cascade.catalogue import catalogue
from reviewer.documents.document import Document
from reviewer.export.diligence.evidence import LIKELY, evidence_for, without_headings
from reviewer.export.diligence.quotes import quote_of
from reviewer.export.diligence.restrictions import CAP, RESTRICTIONS
from reviewer.export.diligence.rows import (
    CONFIRMED,
    ScheduleRow,
    Urgency,
    full_stop,
    row_for,
    sentences,
    state_of,
)
from reviewer.export.scope import ExportedContract, ExportScope
from reviewer.matter.highlights import Highlight
from reviewer.matter.wording import POSSIBLE, excerpt, spelled

COLUMNS = {"Why": 40}
_IN_THE_SCHEDULES = (*RESTRICTIONS, CAP, "Change Of Control", "Anti-Assignment")


def remark(scope: ExportScope) -> str:
    return ""


def attention_rows(contract: ExportedContract, scope: ExportScope) -> list[ScheduleRow]:
    if contract.document is None:
        return []
    raised = _raised_by_a_lawyer(contract, contract.document)
    covered = (*(x.clause for each in raised for x in each), *(_IN_THE_SCHEDULES if scope.diligence else ()))
    rows = [*(_lawyers_row(contract, each) for each in raised), *_disagreements(contract, scope)]
    for clause in contract.row.red_flags:
        evidence = evidence_for(contract, clause)
        if clause not in covered and (spans := evidence.spans(POSSIBLE)):
            shown, likely = bool(evidence.kept or scope.proposals), bool(evidence.spans(LIKELY))
            why = sentences(["A red flag under the playbook.", _meaning(clause)])
            rows.append(
                row_for(
                    contract,
                    spelled(clause) if likely and shown else f"Possible {spelled(clause)}",
                    Urgency.NOTABLE if likely and shown else Urgency.OPEN,
                    state=state_of(bool(evidence.kept)),
                    action="Read the clause and advise.",
                    reason=why,
                    details={"Why": why},
                    quote=quote_of(contract, spans if shown else ()),
                )
            )
    for clause in contract.row.missing:
        if clause not in covered:
            absent = contract.row.state(clause) == "confirmed absent"
            why = f"The playbook expects this clause, and {'there is none' if absent else 'none was found'}."
            result = f"No {spelled(clause)}" if absent else f"{spelled(clause)} not found"
            urgency, state = (Urgency.NOTABLE, {"state": CONFIRMED}) if absent else (Urgency.OPEN, {})
            rows.append(
                row_for(
                    contract,
                    result,
                    urgency,
                    action="Advise on its absence." if absent else "Check by eye.",
                    reason=why,
                    details={"Why": why},
                    **state,
                )
            )
    return rows


def _disagreements(contract: ExportedContract, scope: ExportScope) -> Iterator[ScheduleRow]:
    for each in contract.disagreements:
        sides = [full_stop(f"{scope.person(side.who)}: {side.words}") for side in each.sides if side.who]
        why = sentences([full_stop(each.about), *sides * (not scope.for_client)])
        passage = [x for found in contract.by_type.values() for x in found if x.key == each.key]
        yield row_for(
            contract,
            "Not settled" if scope.for_client else "Reviewers disagree",
            Urgency.SERIOUS,
            action="Settle it before relying on this contract's rows.",
            reason=why,
            details={"Why": why},
            quote=quote_of(contract, [(x.start, x.end) for x in passage if scope.proposals]),
        )


def _meaning(clause: str) -> str:
    return entry.description if (entry := catalogue().get(clause)) else ""


def _raised_by_a_lawyer(contract: ExportedContract, document: Document) -> Collection[list[Highlight]]:
    """Returns each type's flagged and high-risk passages. Types that share the same clauses are one list."""
    by_place: defaultdict[frozenset[str], list[Highlight]] = defaultdict(list)
    for highlights in contract.by_type.values():
        raised = [x for x in highlights if x.state == "flagged" or (x.state, x.risk) == ("accepted", "high")]
        if raised:
            place = frozenset(clause_key(document, x.start, x.end) for x in without_headings(raised))
            by_place[place] += raised
    return by_place.values()


def _lawyers_row(contract: ExportedContract, raised: list[Highlight]) -> ScheduleRow:
    high, flagged = any(x.risk == "high" for x in raised), any(x.state == "flagged" for x in raised)
    label = ", ".join(["flagged"] * flagged + ["high risk"] * high).capitalize()
    passages, notes = without_headings(raised), sentences(each.note for each in raised)
    return row_for(
        contract,
        ", ".join(sorted({spelled(each.clause) for each in raised})),
        Urgency.CRITICAL if high else Urgency.SERIOUS,
        state=CONFIRMED if any(each.state == "accepted" for each in raised) else "Flagged by a lawyer",
        action="Advise on the clause." if high else "Take a second look at the clause.",
        reason=f"{label}. {notes or f'“{excerpt(passages[0].quote, 200)}”'}",
        details={"Why": sentences([f"{label}.", notes])},
        quote=quote_of(contract, [(each.start, each.end) for each in passages]),
    )
