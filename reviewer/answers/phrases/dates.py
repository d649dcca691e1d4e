"""Reads dates as contracts write them, and never guesses."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date

from reviewer.answers.phrases.numbers import ORDINAL, UNDER_HUNDRED, read_number

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?"
    r"|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)"
)
_MONTH = rf"(?P<month>{MONTH})(?![a-z])\.?"
_DAY = rf"(?P<day>\d\d?(?!\d)|{ORDINAL})\]? ?(?:s ?t|n ?d|r ?d|t ?h)?(?: \(\d\d?\w{{0,2}}\))?"
_SPELLED_YEAR = (
    rf"(?:two thousand|nineteen hundred|one thousand,? nine hundred)(?:,? (?:and )?{UNDER_HUNDRED})?\b"
    rf"|(?:nineteen|twenty) (?=twenty|thirty|[a-z]{{3,5}}teen|[a-z]{{3,5}}ty|ten|eleven"
    rf"|twelve){UNDER_HUNDRED}\b"
)
_YEAR = (
    rf"(?:(?:of|in|in the year(?: of our lord)?|a\.d\.),? )?(?P<year>(?:19|20) ?\d ?\d(?!\d)|{_SPELLED_YEAR})"
)
_GAP = r"[ _,.\[\]-]{0,12}"
_MONTH_FIRST = re.compile(rf"{_MONTH}{_GAP}(?:the )?{_DAY}{_GAP}{_YEAR}", re.IGNORECASE)
_AFTER_DAY = re.compile(rf"{_MONTH}(?:{_GAP}{_YEAR}|(?:-| ')(?P<short>\d\d)(?![\d,]| ?\d))", re.IGNORECASE)
_DAY_BEFORE = re.compile(
    rf"(?:(?<![\da-z])|(?<=of)){_DAY}{_GAP}(?:day{_GAP})?(?:of{_GAP})?(?:the month of )?\Z", re.IGNORECASE
)
_ANY_MONTH = re.compile(rf"(?=[jfmasond]){MONTH}(?![a-z])", re.IGNORECASE)
_NUMERIC = re.compile(
    r"(?<![\d./-])(\d\d?|\d{4}) ?([-/.]) ?(\d\d?) ?\2 ?((?:19|20)\d\d|\d\d?)(?![\d/-]|\.\d)"
)
_FIRST_SHORT_YEAR = 70  # As POSIX has it, nearly: "98" is 1998, and "05" is 2005.


@dataclass(frozen=True, slots=True)
class DateMention:
    start: int
    end: int
    readings: tuple[date, ...]  # Two if day and month could be either way round, the month-first one first.

    @property
    def day(self) -> date | None:
        """Returns the date, unless it is ambiguous or no real day."""
        return self.readings[0] if len(self.readings) == 1 else None


def find_dates(words: str) -> list[DateMention]:
    """Returns the full dates in some words, in order. Each space in them must be a plain, single one."""
    return sorted([*_with_month_names(words), *_in_figures(words)], key=lambda mention: mention.start)


def format_date(day: date) -> str:
    """Returns a date as "31 Mar 2027", whatever the locale."""
    return f"{day.day} {_MONTHS[day.month - 1].title()} {day.year}"


def _with_month_names(words: str) -> Iterator[DateMention]:
    for month in _ANY_MONTH.finditer(words):
        at, number = month.start(), _MONTHS.index(month[0][:3].lower()) + 1
        if words[at - 1 : at].isalpha() and words[max(at - 2, 0) : at] != "of":
            continue
        if match := _MONTH_FIRST.match(words, at):
            yield DateMention(
                at, match.end(), _real(_year(match["year"]), (number, read_number(match["day"])))
            )
        elif (match := _AFTER_DAY.match(words, at)) and (
            day := _DAY_BEFORE.search(words, max(at - 50, 0), at)
        ):
            year = _year(match["year"] or match["short"])
            yield DateMention(day.start(), match.end(), _real(year, (number, read_number(day["day"]))))


def _in_figures(words: str) -> Iterator[DateMention]:
    for match in _NUMERIC.finditer(words):
        first, separator, second, last = match.groups()
        one, other = int(first), int(second)
        if len(first) == 4:
            if 1900 <= one < 2200:
                yield DateMention(*match.span(), _real(one, (other, int(last))))
        # "4.1.12" is a section's number.
        elif len(last) == 4 or (len(last) == 2 and (separator != "." or len(first + second) == 4)):
            yield DateMention(*match.span(), _real(_year(last), (one, other), (other, one)))


def _year(words: str) -> int:
    if century := re.fullmatch(rf"(nineteen|twenty) (?!hundred)({UNDER_HUNDRED})", words, re.IGNORECASE):
        return 100 * read_number(century[1]) + read_number(century[2])
    year = read_number(words.replace(" ", ""))
    return year if year > 99 else year + (1900 if year >= _FIRST_SHORT_YEAR else 2000)


def _real(year: int, *months_and_days: tuple[int, int]) -> tuple[date, ...]:
    readings = []
    for month, day in dict.fromkeys(months_and_days):
        try:
            readings.append(date(year, month, day))
        except ValueError:
            continue
    return tuple(readings)
