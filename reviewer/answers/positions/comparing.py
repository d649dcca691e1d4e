"""Compares an answer's value with what a position asks for."""

from collections.abc import Sequence

from reviewer.answers.answer import Party
from reviewer.answers.phrases.periods import Period, read_period
from reviewer.answers.positions.position import Position
from reviewer.answers.questions import Question
from reviewer.answers.rights.caps import is_at_least, read_cap
from reviewer.answers.values import PERPETUAL, value_as_date

# Being named by these is a burden. By any other question but the indemnity's, it is a right.
BURDENS = ("assignment_consent", "change_of_control_of", "restricted_from_competing")
INDEMNITY = "indemnity_from"


def meets_value(position: Position, question: Question, value: str | tuple[str, ...]) -> bool | None:
    """Returns whether a value passes "at least", "at most" or "one of", or None if it cannot be told."""
    expected = position.expected
    if not isinstance(value, str):
        return set(value) >= set(expected) if position.test == "at least" else set(value) <= set(expected)
    if position.test == "one of":
        return any(_is_same(value, each, question) for each in expected)
    larger, smaller = (value, expected[0]) if position.test == "at least" else (expected[0], value)
    if question.kind == "date":
        if PERPETUAL in (larger, smaller):
            return larger == PERPETUAL
        late, early = value_as_date(larger), value_as_date(smaller)
        return late >= early if late and early else None
    if (long := read_period(larger)) and (short := read_period(smaller)):
        return _lasts_as_long(long, short)
    cap, floor = read_cap(larger), read_cap(smaller)
    return is_at_least(cap, floor) if cap and floor else None


def meets_side(
    position: Position, named: Sequence[str], parties: Sequence[Party], us: Party | None
) -> bool | None:
    """Returns whether the parties named pass "mutual" or "in our favour", or None if the side decides it."""
    names = {party.name for party in parties}
    if not named:
        return position.subject in BURDENS
    if len(names) < 2 or not names.issuperset(named):
        return None
    if position.test == "mutual":
        if len(set(named)) == 1 or len(set(named)) == len(names):
            return len(set(named)) > 1
        return us.name in named if us else None
    if names == set(named):
        return position.subject not in BURDENS
    if us is None:
        return None
    if position.subject == INDEMNITY:
        return any(name != us.name for name in named)
    return (us.name in named) != (position.subject in BURDENS)


def _is_same(value: str, wanted: str, question: Question) -> bool:
    value, wanted = value.casefold(), wanted.casefold()
    if question.kind != "place":
        return value == wanted
    # "Ontario, Canada" is the law of Ontario, and English law is that of England and Wales.
    return len({each.partition(",")[0].removesuffix(" and wales") for each in (value, wanted)}) == 1


def _lasts_as_long(period: Period, other: Period) -> bool:
    """Returns whether a period is at least another. Lawyers take 30 days for a month, and 90 for three."""
    in_months = [any(unit in ("month", "year") for _, unit in each.parts) for each in (period, other)]
    slack = min(0.015 * other.rough_days, 2.6) if in_months[0] != in_months[1] else 1e-6
    return period.rough_days >= other.rough_days - slack
