"""Rolls a contract's renewals forward to a date, and finds the last day to give notice."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date, timedelta

from reviewer.answers.answer import Value
from reviewer.answers.phrases.dates import format_date
from reviewer.answers.phrases.periods import Period, read_period
from reviewer.answers.values import PERPETUAL, value_as_date

_DAY = timedelta(1)


@dataclass(frozen=True, slots=True)
class KeyDates:
    term_end: date | None = None  # The last day of the term that runs on the date asked about.
    notice_deadline: date | None = None  # The last day to stop the renewal after it. It may have passed.
    working: str = ""
    renewals: int = 0  # How many there have been by then.
    next_notice_deadline: date | None = None  # The first such day that has not passed.


def key_dates(values: Mapping[str, Value], as_of: date | None = None) -> KeyDates:
    """Returns the dates that follow from the answers' values, by question id. `as_of` is today by default."""
    as_of = as_of or date.today()
    if values.get("expiry_date") == PERPETUAL:
        return KeyDates(working="It has no end date.")
    first_end = value_as_date(values.get("expiry_date"))
    if not first_end or first_end == date.max:
        return KeyDates(working="The end of the first term is not known.")
    working = f"The first term {'ended' if first_end < as_of else 'ends'} on {format_date(first_end)}."
    renews = values.get("renews_automatically")
    if renews == "no":
        return KeyDates(first_end, None, f"{working} It does not renew automatically.")
    if renews != "yes":
        return KeyDates(first_end, None, f"{working} Whether it renews is not known.")
    term, notice = _period(values.get("renewal_term")), _period(values.get("renewal_notice"))
    renewals, end = _roll_forward(first_end, term, as_of)
    if not end:
        return KeyDates(working=f"{working} It renews, but for how long is not known.")
    if renewals:
        working += (
            f" If nobody stopped it, {renewals} renewal{'s' * (renewals > 1)} of {term} "
            f"take{'s' * (renewals == 1)} it to {format_date(end)}."
        )
    deadline = _notice_deadline(end, notice)
    if not deadline:
        why = f"Count {notice} back from then for notice." if notice else "The notice period is not known."
        return KeyDates(end, None, f"{working} {why}", renewals)
    working += f" Notice of {notice} {'was' if deadline < as_of else 'is'} due by {format_date(deadline)}."
    upcoming: date | None = deadline
    if deadline < as_of and notice:
        upcoming = _next_deadline(first_end, term, notice, as_of)
        if upcoming:
            working += f" The next chance is by {format_date(upcoming)}."
    return KeyDates(end, deadline, working, renewals, upcoming)


def _period(value: Value) -> Period | None:
    return read_period(value) if isinstance(value, str) else None


def _roll_forward(first_end: date, term: Period | None, as_of: date) -> tuple[int, date | None]:
    """Returns how many renewals it takes to reach a date, and the day on which the last of them ends."""
    if first_end >= as_of:
        return 0, first_end
    if not term or not term.rough_days:
        return 0, None
    renewals = max(int((as_of - first_end).days / term.rough_days * 0.99) - 1, 1)
    # Each is counted from the first renewal's first day, so that a short month does not shorten the rest.
    while (following := term.added_to(first_end + _DAY, renewals)) and following <= as_of:
        renewals += 1
    return renewals, following - _DAY if following else None


def _notice_deadline(end: date, notice: Period | None) -> date | None:
    """Returns the last day that leaves the whole notice period before the term is over."""
    first_day = notice.added_to(end + _DAY, -1) if notice else None
    return first_day - _DAY if first_day else None


def _next_deadline(first_end: date, term: Period | None, notice: Period, as_of: date) -> date | None:
    after_notice = notice.added_to(as_of + _DAY)
    end = _roll_forward(first_end, term, after_notice - _DAY)[1] if after_notice else None
    return _notice_deadline(end, notice) if end else None


def months_until(day: date, start: date) -> int:
    """Returns the fewest whole months from `start` within which a day falls. It is 0 if that is no later."""
    months = (day.year - start.year) * 12 + day.month - start.month + (day.day > start.day)
    return months if day > start else 0
