"""Turns what a lawyer types into an answer's value, and a value into words to show."""

import re
from collections.abc import Sequence
from datetime import date

from reviewer.answers.answer import Party, Value
from reviewer.answers.phrases.dates import find_dates, format_date
from reviewer.answers.phrases.periods import read_period
from reviewer.answers.phrases.places import place_named
from reviewer.answers.questions import Question
from reviewer.errors import UserError

PERPETUAL = "perpetual"
CANNOT_TELL = "Cannot tell"

_WITHOUT_END = (PERPETUAL, "indefinite", "evergreen", "never", "in perpetuity", "until terminated")
_NOBODY = ("nobody", "none", "neither", "no one", "nothing")
_YES_NO = {"yes": "yes", "y": "yes", "no": "no", "n": "no"}
_NAMED_PERIODS = {"yearly": "1 year", "annually": "1 year", "annual": "1 year", "monthly": "1 month"}
# Spellings that are a date when typed as one, though not within a contract's sentences.
_RESPELLINGS = (
    (re.compile(r"\A((?:19|20)\d\d)(\d\d)(\d\d)\Z"), r"\1-\2-\3"),
    (re.compile(r"\A(\d{1,4})[. ] ?(\d\d?)[. ] ?(\d{1,4})\Z"), r"\1/\2/\3"),
    (re.compile(r"\A(\d{4})[ /-]([A-Za-z]{3,9})[ /-](\d\d?)\Z"), r"\3 \2 \1"),
    (re.compile(r"\A([A-Za-z]{3,9})[./ -]{1,2}(\d\d?)[a-z]{0,2}[,/ -]{1,2}'?(\d\d|\d{4})\Z"), r"\2-\1-\3"),
    (
        re.compile(r"\A(\d\d?)(?:st|nd|rd|th)?[./ -]{0,2}([A-Za-z]{3,9})[,./ -]{0,2}(\d\d|\d{4})\Z"),
        r"\1-\2-\3",
    ),
)
_BESIDE_A_DATE = re.compile(r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]{0,6}[.,]{0,2} )?(?:the )?\.?")


def parse_value(question: Question, typed: str, parties: Sequence[Party] = ()) -> Value:
    """Returns the value that the words stand for, or None for no words or "cannot tell".

    Raises UserError, naming the cause, if they are ambiguous or not of the question's kind.
    """
    words = " ".join(typed.split())
    folded = words.casefold()
    if folded in ("", CANNOT_TELL.casefold()):
        return None
    match question.kind:
        case "date":
            endless = question.id not in ("agreement_date", "effective_date") and folded in _WITHOUT_END
            return PERPETUAL if endless else parse_date(words).isoformat()
        case "period":
            if period := read_period(_NAMED_PERIODS.get(folded, words)):
                return str(period)
            raise UserError(f"“{words}” is not a period. Type a number and its unit, such as “90 days”.")
        case "place":
            return place_named(words) or words
        case "yes_no":
            return _YES_NO.get(folded) or _choice(words, question.choices or ("yes", "no"))
        case "choice":
            return _choice(words, question.choices)
        case "choices" | "parties" if folded in _NOBODY:
            return ()
        case "choices":
            chosen = {
                _choice(each.strip(), question.choices) for each in re.split("[,;]", words) if each.strip()
            }
            return tuple(choice for choice in question.choices if choice in chosen)
        case "parties":
            if parties and folded in ("both", "all", "either", "mutual"):
                return tuple(party.name for party in parties)
            return tuple(
                dict.fromkeys(_party(each.strip(), parties) for each in words.split(";") if each.strip())
            )
    return typed.strip()


def parse_date(typed: str) -> date:
    """Returns the date in any usual spelling. Raises UserError if it is none, or could be two."""
    words = " ".join(typed.split())
    spelled = words
    for pattern, usual in _RESPELLINGS:
        spelled = pattern.sub(usual, spelled)
    found = find_dates(spelled)
    if len(found) != 1 or not _BESIDE_A_DATE.fullmatch(
        (spelled[: found[0].start] + spelled[found[0].end :]).lower()
    ):
        raise UserError(f"“{words}” is not a date. Type the day, month and year, such as “31 Mar 2027”.")
    readings = found[0].readings
    if not readings:
        raise UserError(f"“{words}” is not a day in the calendar.")
    if len(readings) > 1:
        either = " or ".join(map(format_date, readings))
        raise UserError(f"Is “{words}” {either}? Type the month's name.")
    return readings[0]


def value_as_date(value: Value) -> date | None:
    """Returns the date that a value holds, if it holds one."""
    try:
        return date.fromisoformat(value) if isinstance(value, str) else None
    except ValueError:
        return None


def format_value(question: Question, value: Value) -> str:
    """Returns a value as the lawyer reads it. `parse_value` reads it back."""
    if value is None:
        return CANNOT_TELL
    if not isinstance(value, str):
        if question.kind == "parties":
            return "; ".join(value) or "Nobody"
        return ", ".join(value) or "Nothing"
    if question.kind == "date" and (day := value_as_date(value)):
        return format_date(day)
    return value.capitalize() if question.kind == "yes_no" or value == PERPETUAL else value


def sort_key(question: Question, value: Value) -> tuple[int, float, str]:
    """Returns a key that puts dates and periods in order of time, and "cannot tell" last."""
    if question.kind == "date" and (day := value_as_date(value)):
        return 0, day.toordinal(), ""
    if question.kind == "period" and isinstance(value, str) and (period := read_period(value)):
        return 0, period.rough_days, ""
    return 1 + (value is None), 0, format_value(question, value).casefold()


def _choice(words: str, choices: Sequence[str]) -> str:
    for choice in choices:
        if choice.casefold() == words.casefold():
            return choice
    raise UserError(f"“{words}” is not one of the choices: {', '.join(choices)}.")


def _party(words: str, parties: Sequence[Party]) -> str:
    named = (party for party in parties if words.casefold() in map(str.casefold, (party.name, *party.called)))
    return next(named, Party(words)).name
