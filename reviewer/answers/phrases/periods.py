"""Reads lengths of time as contracts write them, and counts them from a date."""

import re
from calendar import monthrange
from dataclasses import dataclass
from datetime import date, timedelta

from reviewer.answers.phrases.numbers import CARDINAL, read_number

_MONTHS_IN = {"year": 12, "month": 1}
_DAYS_IN = {"week": 7, "day": 1}

_FIGURE = r"(?:\d,?\d{3}(?=\)? days)|\d{1,3}(?:[ -]?[½¼¾]|[ -][13][/⁄][24]|\.\d{1,2})?|[½¼¾]|[13][/⁄][24])"
_HALF = r"[- ](?:and|&)[- ](?:a|one)[- ]half"
_SPELLED = rf"(?:one[- ]half(?: of)?(?: an?)?|half(?: of)? an?|{CARDINAL}(?:{_HALF})?)"
_COUNT = rf"(?:{_FIGURE}|{_SPELLED})"
_UNIT = r"(?:(?:business|working|banking|trading) )?(?:day|week|month|year)"
_PART = re.compile(
    rf"(?<![\w.,/⁄$])(?:\[?(?P<count>{_COUNT})\]?(?:[ -]?[(\[] ?(?P<again>{_COUNT}) ?[)\]])?"
    r"|(?P<article>an?|another)(?= ))\)?"
    r"[- ~]{0,3}(?:(?:additional|successive|consecutive|further|full|clear|calendar|contract|fiscal|more"
    r"|complete|subsequent|renewal|agreement|lease|license|natural),? ){0,3}"
    rf"(?P<unit>{_UNIT})(?:s|\(s\))?(?![a-z])(?P<half> and a half)?",
    re.IGNORECASE,
)
_UNIT_WORD = re.compile(r"(?:day|week|month|year)s?\b", re.IGNORECASE)
_JOIN = re.compile(r",? (?:and|plus) |,? ", re.IGNORECASE)
_FRACTIONS = {"½": 0.5, "¼": 0.25, "¾": 0.75, "1/2": 0.5, "1/4": 0.25, "3/4": 0.75}
_ORDER = ("year", "month", "week", "day", "business day")


@dataclass(frozen=True, slots=True)
class Period:
    parts: tuple[tuple[float, str], ...]  # Each count with its unit, the longest unit first.

    def __str__(self) -> str:
        return " and ".join(f"{count:g} {unit}{'s' * (count != 1)}" for count, unit in self.parts)

    @property
    def rough_days(self) -> float:
        """Returns a length by which periods can be sorted and compared."""
        days = {"year": 365, "month": 365 / 12, "week": 7, "day": 1, "business day": 1.4}
        return sum(count * days[unit] for count, unit in self.parts)

    def added_to(self, day: date, times: int = 1) -> date | None:
        """Returns the date so many periods later, or None if the calendar does not settle it.

        It does not for half a month, or for business days, which depend on the local holidays.
        """
        months = times * sum(count * _MONTHS_IN.get(unit, 0) for count, unit in self.parts)
        days = times * sum(count * _DAYS_IN.get(unit, 0) for count, unit in self.parts)
        if months % 1 or days % 1 or any(unit == "business day" for _, unit in self.parts):
            return None
        year, month = divmod(12 * day.year + day.month - 1 + int(months), 12)
        try:
            return date(year, month + 1, min(day.day, monthrange(year, month + 1)[1])) + timedelta(days)
        except (ValueError, OverflowError):
            return None


@dataclass(frozen=True, slots=True)
class PeriodMention:
    start: int
    end: int
    period: Period | None  # None where the words and the figure disagree.


def find_periods(words: str) -> list[PeriodMention]:
    """Returns the periods in some words, in order. Each space in them must be a plain, single one."""
    found: list[PeriodMention] = []
    done = 0
    # Looking back from each unit is many times faster than trying every number at every letter.
    for unit in _UNIT_WORD.finditer(words):
        match = _PART.search(words, max(done, unit.start() - 90), unit.end() + 12)
        if not match or match.start() > unit.start():
            continue
        done = match.end()
        period = _read_part(match)
        last = found[-1] if found else None
        if (
            last
            and last.period
            and period
            and _JOIN.fullmatch(words, last.end, match.start())
            and _ORDER.index(last.period.parts[-1][1]) < _ORDER.index(period.parts[0][1])
        ):
            found[-1] = PeriodMention(last.start, match.end(), Period(last.period.parts + period.parts))
        else:
            found.append(PeriodMention(match.start(), match.end(), period))
    return found


def read_period(words: str) -> Period | None:
    """Returns the period if the words are one period and nothing else."""
    words = " ".join(words.split()).rstrip(".'’")
    found = find_periods(words)
    return found[0].period if found and (found[0].start, found[0].end) == (0, len(words)) else None


def _read_part(match: re.Match[str]) -> Period | None:
    counts = {_read_count(words) for words in (match["count"], match["again"]) if words} or {1.0}
    if len(counts) > 1:
        return None
    unit = match["unit"].lower()
    return Period(((counts.pop() + 0.5 * bool(match["half"]), "business day" if " " in unit else unit),))


def _read_count(words: str) -> float:
    words = words.lower().replace("⁄", "/").replace(",", "")
    if "half" in words:
        whole = re.split(_HALF, words)
        return (read_number(whole[0]) if len(whole) > 1 else 0) + 0.5
    for written, fraction in _FRACTIONS.items():
        if words.endswith(written):
            return float(words.removesuffix(written).strip(" -") or 0) + fraction
    return float(words) if words[0].isdigit() else read_number(words)


_NOTICE_AFTER = re.compile(
    r"'?s?'?,? ?(?:(?:of|written|advance|advanced|prior|calendar|period|clear|its|in writing),? ){0,4}"
    r"(?:notice|notification|prior\b|before|in advance|ahead|preceding|of the (?:end|expir))"
)
_NOTICE_BEFORE = re.compile(r"(?:\bwithin|notice (?:period )?(?:of|is)(?: at least| not? less than)?) \Z")


def is_notice(lower: str, mention: PeriodMention) -> bool:
    """Returns whether a period in some lower-case words is a time for giving notice, and not a term."""
    return bool(
        _NOTICE_AFTER.match(lower, mention.end)
        or _NOTICE_BEFORE.search(lower, max(mention.start - 40, 0), mention.start)
    )
