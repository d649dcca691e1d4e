"""The Dates schedule: each contract's expiry, renewal and notice deadline, against the closing date."""

from dataclasses import dataclass
from datetime import date

from reviewer.answers.answer import Span, Value
from reviewer.answers.phrases.dates import format_date
from reviewer.answers.renewals import KeyDates, key_dates, months_until
from reviewer.answers.values import PERPETUAL, value_as_date
from reviewer.export.diligence.evidence import evidence_for
from reviewer.export.diligence.quotes import quote_of
from reviewer.export.diligence.rows import (
    CANNOT_TELL,
    NONE_FOUND,
    NOT_CHECKED,
    ScheduleRow,
    Urgency,
    cautions,
    row_for,
    sentences,
    state_of,
    unread_row,
    withheld_row,
)
from reviewer.export.scope import ExportedContract, ExportScope
from reviewer.export.wording import day
from reviewer.matter.answering.shown_answers import AnswerSheet
from reviewer.matter.wording import count

TERM_END, DEADLINE, MONTHS = "Term ends", "Next notice deadline", "Within (months)"
COLUMNS = {TERM_END: 14, "Renewal": 18, DEADLINE: 14, MONTHS: 11, "Working": 34}
SOON = 6  # Months. A date within so many needs action, unless the lawyer asked for another number.

_TERM_QUESTIONS = ("expiry_date", "renews_automatically", "renewal_term", "renewal_notice")
_BEFORE_CLOSING = "Notice due before closing"
_DECIDE = "Decide by {} whether to let it renew."


@dataclass(frozen=True)
class ContractTerm:
    """A contract's term, with what its amendments were confirmed to change."""

    values: dict[str, Value]
    dates: KeyDates
    confirmed: bool  # Only if every answer behind the dates is.
    working: str
    spans: tuple[Span, ...]


def term_of(contract: ExportedContract, sheet: AnswerSheet) -> ContractTerm:
    values, notes, confirmed = dict(sheet.values), [], []
    spans: list[Span] = []
    for name in _TERM_QUESTIONS:
        answer, amendments = sheet.answers[name], contract.row.amendments(name)
        spans += answer.evidence[:1] if answer.value is not None else ()
        notes += [f"{x.file.name} changes “{answer.question.label}” to {x.answer.text}." for x in amendments]
        if amendments:  # Of two that differ, nothing here says which is the later.
            agreed = len({each.answer.value for each in amendments}) == 1
            values[name] = amendments[0].answer.value if agreed else None
        if values[name] is not None:
            confirmed.append(bool(amendments) or answer.settled)
    dates = key_dates(values, sheet.as_of)
    return ContractTerm(
        values, dates, bool(confirmed) and all(confirmed), sentences([*notes, dates.working]), (*spans,)
    )


def lapse_of(contract: ExportedContract, scope: ExportScope) -> str:
    """Returns a sentence on a term that is over already, or "" if it is not known to be."""
    # An amendment that nobody has reviewed yet may well extend it.
    term = term_of(contract, contract.sheet) if contract.sheet and not contract.row.amended_by else None
    if not (term and (term.confirmed or scope.proposals)) or term.values["renews_automatically"] == "yes":
        return ""
    if not (end := term.dates.term_end) or end >= min(scope.as_of, scope.made.date()):
        return ""
    return f"Its term {'ended' if term.confirmed else 'seems to have ended'} on {format_date(end)}."


def remark(scope: ExportScope) -> str:
    """Returns the date that the schedule counts from, and what it leaves out."""
    said = f"Dates are counted from {day(scope.as_of)}, on the footing that nobody has ended a contract."
    if scope.within:
        said += f" Those whose next date is over {count(scope.within, 'month')} later are left out."
    return said


def date_rows(contract: ExportedContract, scope: ExportScope) -> list[ScheduleRow]:
    """Returns the contract's one row, or none if its next date is known to be later than was asked for."""
    if (sheet := contract.sheet) is None:
        return [unread_row(contract)]
    term = term_of(contract, sheet)
    endless, first_end = term.values["expiry_date"] == PERPETUAL, value_as_date(term.values["expiry_date"])
    if not (endless or first_end):
        return [_unknown(contract, scope, sheet, term)]
    if not (term.confirmed or scope.proposals):
        return [withheld_row(contract)]
    result, urgency, action, due = _outcome(term, scope)
    months = months_until(due, scope.as_of) if due else None
    if scope.within and urgency == Urgency.CLEAR:
        return []
    working = term.working
    if result == _BEFORE_CLOSING:  # Counted from closing, a deadline still to come would read as missed.
        working = working.replace(term.dates.working, key_dates(term.values, scope.made.date()).working)
    row = row_for(
        contract,
        result,
        urgency,
        state=NOT_CHECKED if result == CANNOT_TELL else state_of(term.confirmed),
        action=sentences([action, cautions(contract)]),
        reason=_reason(term, result, due),
        details={
            TERM_END: term.dates.term_end,
            "Renewal": _renewal(term.values),
            DEADLINE: due if term.dates.notice_deadline else None,
            MONTHS: months,
            "Working": working,
        },
        quote=quote_of(contract, term.spans),
        due=due,
    )
    return [row]


def _outcome(term: ContractTerm, scope: ExportScope) -> tuple[str, Urgency, str, date | None]:
    """Returns the result, its urgency, the action, and the next date that calls for one."""
    dates, closing, today = term.dates, scope.as_of, scope.made.date()
    end, deadline, renews = dates.term_end, dates.notice_deadline, term.values["renews_automatically"]

    def if_soon(when: date | None, urgency: Urgency) -> Urgency:
        return urgency if when and months_until(when, closing) <= (scope.within or SOON) else Urgency.CLEAR

    if term.values["expiry_date"] == PERPETUAL:
        return "No end date", Urgency.CLEAR, "None.", None
    # Between today and closing, a contract may pass a deadline and renew.
    if (
        today < closing
        and (sooner := key_dates(term.values, today).next_notice_deadline)
        and sooner < closing
    ):
        return _BEFORE_CLOSING, Urgency.SERIOUS, _DECIDE.format(format_date(sooner)), sooner
    if end is None:
        return CANNOT_TELL, Urgency.OPEN, "Read the renewal clause to find when the present term ends.", None
    if deadline and deadline < closing:
        upcoming = dates.next_notice_deadline
        action = f"Ask whether notice was given by {format_date(deadline)}. If not, it renews."
        return "Notice deadline passed", Urgency.NOTABLE, action, upcoming or deadline
    if deadline:
        urgency = if_soon(deadline, Urgency.SERIOUS)
        result = "Renews later" if urgency == Urgency.CLEAR else "Notice due soon"
        return result, urgency, _DECIDE.format(format_date(deadline)), deadline
    if renews == "yes":
        return "Deadline not known", Urgency.OPEN, "Read the clause to find the last day for notice.", end
    if today <= end < closing:
        return "Ends before closing", Urgency.SERIOUS, "Extend it, if it is wanted after closing.", end
    if end < closing:
        return "Term has ended", Urgency.MINOR, "Ask whether it was extended or is still performed.", None
    urgency = if_soon(end, Urgency.NOTABLE)
    action = "Extend it, if it is wanted." if renews == "no" else "Check whether it renews."
    return "Ends later" if urgency == Urgency.CLEAR else "Ends soon", urgency, action, end


def _reason(term: ContractTerm, result: str, due: date | None) -> str:
    end, deadline = term.dates.term_end, term.dates.notice_deadline
    if result == _BEFORE_CLOSING and due:
        return f"It renews unless notice is given by {format_date(due)}."
    if end and deadline:
        was = "is" if deadline == due else "was"
        return f"It renews after {format_date(end)}. Notice {was} due by {format_date(deadline)}."
    return f"The term ends on {format_date(end)}." if end else ""


def _renewal(values: dict[str, Value]) -> str:
    if values["renews_automatically"] != "yes":
        endless = values["expiry_date"] == PERPETUAL
        return "Not automatic" if values["renews_automatically"] else "" if endless else CANNOT_TELL
    period, notice = values["renewal_term"], values["renewal_notice"]
    return "Automatic" + f", for {period}" * bool(period) + f"; notice of {notice}" * bool(notice)


def _unknown(
    contract: ExportedContract, scope: ExportScope, sheet: AnswerSheet, term: ContractTerm
) -> ScheduleRow:
    """Returns the row of a contract whose first term has no known end."""
    evidence = evidence_for(contract, "Expiration Date", "expiry_date")
    spans = [*evidence.answer_spans[:1], *term.spans] or evidence.spans()[:1]
    if not spans:
        if not evidence.searched:
            return unread_row(contract)
        action = sentences(["Check whether it states a term.", cautions(contract)])
        return row_for(contract, NONE_FOUND, Urgency.MINOR, action=action)
    if not scope.proposals:
        return withheld_row(contract)
    renewal = _renewal(term.values) if term.values["renews_automatically"] else ""
    return row_for(
        contract,
        CANNOT_TELL,
        Urgency.OPEN,
        action=sentences(["Read the clause, and establish when the term ends.", cautions(contract)]),
        details={
            "Renewal": renewal,
            "Working": sentences([sheet.answers["expiry_date"].working, term.working]),
        },
        quote=quote_of(contract, spans),
    )
