"""Reads dates as contracts write them, and never guesses."""

import re
from collections.abc import Iterator
from datetime import date

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_UNITS = "first second third fourth fifth sixth seventh eighth ninth".split()  # noqa: SIM905
_TEENS = "tenth eleventh twelfth thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth"
_ORDINALS = (
    *_UNITS,
    *_TEENS.split(),
    "twentieth",
    *(f"twenty{unit}" for unit in _UNITS),
    "thirtieth",
    "thirtyfirst",
)

_MONTH = (
    r"(?P<month>jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?"
    r"|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\.?"
)
_SPELLED = "|".join(re.sub("^(twenty|thirty)", r"\1[- ]?", word) for word in reversed(_ORDINALS))
_DAY = rf"(?P<day>\d\d?|{_SPELLED})\s?(?:s ?t|n ?d|r ?d|t ?h)?(?: \(\d\d?\w*\))?"
_YEAR = r"(?P<year>(?:19|20)\d\d)(?!\d)"
_WRITTEN = [
    re.compile(form, re.IGNORECASE)
    for form in (
        rf"(?<![a-z]){_MONTH}[ _]*(?:the )?{_DAY}[ _,.]+{_YEAR}",
        rf"(?<![\da-z]){_DAY}[ _.,-]*(?:day[ _]*)?(?:of[ _-]*)?{_MONTH}[ _,-]*(?:of |in the year )?{_YEAR}",
        rf"\b{_YEAR}[-/.](?P<month>\d\d?)[-/.](?P<day>\d\d?)\b",
    )
]
_NUMERIC = re.compile(rf"(?<![\d./-])(\d\d?) ?([-/.]) ?(\d\d?) ?\2 ?{_YEAR}")


def dates_in(words: str) -> list[tuple[int, str]]:
    """Returns each full date's position, and the date in ISO 8601 or, if it is ambiguous, as written."""
    return sorted(_dates(words))


def _dates(words: str) -> Iterator[tuple[int, str]]:
    for form in _WRITTEN:
        for match in form.finditer(words):
            month, day = match["month"].lower(), re.sub("[- ]", "", match["day"].lower())
            numbers = (
                int(month) if month.isdigit() else _MONTHS.index(month[:3]) + 1,
                int(day) if day.isdigit() else _ORDINALS.index(day) + 1,
            )
            yield match.start(), _only_reading(match, {numbers})
    for match in _NUMERIC.finditer(words):
        one, other = int(match[1]), int(match[3])
        yield match.start(), _only_reading(match, {(one, other), (other, one)})


def _only_reading(match: re.Match[str], months_and_days: set[tuple[int, int]]) -> str:
    readings = []
    for month, day in months_and_days:
        try:
            readings.append(date(int(match["year"]), month, day).isoformat())
        except ValueError:
            continue
    return readings[0] if len(readings) == 1 else match.group()
