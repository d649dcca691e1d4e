"""What a playbook requires of one answer or clause type, and how that is written in its file."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from difflib import get_close_matches
from typing import Any, Literal, get_args

from reviewer.answers.phrases.periods import read_period
from reviewer.answers.questions import QUESTIONS, Question
from reviewer.answers.rights.caps import read_cap
from reviewer.answers.values import parse_value
from reviewer.cascade.catalogue import catalogue
from reviewer.errors import UserError

PositionTest = Literal["present", "absent", "at least", "at most", "one of", "mutual", "in our favour"]
Importance = Literal["essential", "important", "minor"]

IMPORTANCES: tuple[Importance, ...] = get_args(Importance)
TESTS_WITH_VALUE = ("at least", "at most", "one of")
CAP = "liability_cap"

_TESTS_BY_KIND: dict[str, tuple[PositionTest, ...]] = {
    "date": ("at least", "at most"),
    "period": ("at least", "at most"),
    "choices": ("at least", "at most"),
    "parties": ("in our favour", "mutual"),
    "text": ("one of", "at least", "at most"),
}
# A question's own label is written to be read on its clause's card.
_LABELS = {CAP: "Liability cap", "indemnity_from": "Indemnity from"}


@dataclass(frozen=True, slots=True)
class Position:
    id: str
    subject: str  # A question's id, or a clause type.
    test: PositionTest
    expected: tuple[str, ...] = ()  # The limit, or the acceptable answers.
    importance: Importance = "important"
    wording: str = ""  # What we propose first. See `fill_wording` for words in square brackets.
    fallbacks: tuple[str, ...] = ()  # What we would settle for, best first.
    comment: str = ""  # The other side reads it.
    note: str = ""  # Only we do.


def questions_by_id(questions: Iterable[Question] = ()) -> dict[str, Question]:
    """Returns the questions that every scan answers, and these."""
    return {each.id: each for each in (*QUESTIONS, *questions)}


def subject_label(subject: str, question: Question | None) -> str:
    return _LABELS.get(subject, question.label if question else subject)


def tests_for(question: Question | None) -> tuple[PositionTest, ...]:
    """Returns the tests that suit a question, or a clause type if there is no question."""
    if question is None:
        return ("present", "absent")
    return ("at least", "at most") if question.id == CAP else _TESTS_BY_KIND.get(question.kind, ("one of",))


def checked_position(position: Position, question: Question | None) -> Position:
    """Returns a position with its values in their normal form. Raises UserError if it could not be judged."""
    label, tests = subject_label(position.subject, question), tests_for(question)
    if position.test not in tests:
        raise UserError(f"“{position.test}” is not a test for {label}. Use {_either(tests)}.")
    if position.importance not in IMPORTANCES:
        raise UserError(f"“{position.importance}” is not an importance. Use {_either(IMPORTANCES)}.")
    typed = [words for each in position.expected if (words := " ".join(each.split()))]
    if question is None or position.test not in TESTS_WITH_VALUE:
        if typed:
            raise UserError(f"The test “{position.test}” takes no value, but “{typed[0]}” was given.")
        return replace(position, expected=())
    if not typed:
        raise UserError(f"Say what {label} must be: {position.test} what?")
    if len(typed) > 1 and position.test != "one of" and question.kind != "choices":
        raise UserError(f"The test “{position.test}” takes one value, but {len(typed)} were given.")
    values = (value for words in typed for value in _normal_values(question, position.test, words))
    return replace(position, expected=tuple(dict.fromkeys(values)))


def positions_from(
    rows: Sequence[Mapping[str, Any]], questions: Iterable[Question], types: Iterable[str]
) -> tuple[Position, ...]:
    """Returns the positions in a playbook's file. Raises UserError, naming the row, if one is mistyped."""
    asked = questions_by_id(questions)
    subjects = {subject_label(id, each).casefold(): id for id, each in asked.items()}
    subjects |= {name.casefold(): name for name in (*catalogue(), *types)} | {id: id for id in asked}
    positions: dict[str, Position] = {}
    for number, row in enumerate(rows, 1):
        try:
            position = _position_from(row, subjects, asked)
            if position.id in positions:
                raise UserError(f"An earlier position also has the id “{position.id}”.")
        except UserError as error:
            raise UserError(f"Position {number}: {error}") from error
        positions[position.id] = position
    return tuple(positions.values())


def position_fields(position: Position) -> dict[str, Any]:
    """Returns a position as JSON can hold it, without its empty fields."""
    values = ((field.name, getattr(position, field.name)) for field in fields(Position))
    return {name: list(value) if isinstance(value, tuple) else value for name, value in values if value}


def _position_from(
    row: Mapping[str, Any], subjects: Mapping[str, str], asked: Mapping[str, Question]
) -> Position:
    names = [field.name for field in fields(Position)]
    if not isinstance(row, Mapping) or "subject" not in row or "test" not in row:
        raise UserError("It needs a “subject” and a “test”.")
    given: dict[str, Any] = {}
    for name, value in row.items():
        if name not in names:
            raise UserError(f"“{name}” is not a field of a position.{_suggestion(name, names)}")
        is_list = name in ("expected", "fallbacks")
        texts = value if is_list and isinstance(value, list) else [value]
        if not all(isinstance(each, str) for each in texts):
            raise UserError(f"“{name}” must be words in quotation marks.")
        given[name] = tuple(each.strip() for each in texts if each.strip()) if is_list else value.strip()
    test = " ".join(given["test"].lower().replace("_", " ").replace("favor", "favour").split())
    typed = given["subject"]
    if not (subject := typed if typed in asked else subjects.get(typed.casefold())):
        raise UserError(
            f"“{typed}” is not a question or a clause type.{_suggestion(typed, subjects.values())}"
        )
    if subject not in asked and test not in tests_for(None):  # "Governing Law" names a type and a question.
        subject = next(
            (id for id, each in asked.items() if each.label.casefold() == typed.casefold()), subject
        )
    given |= {"subject": subject, "test": test, "importance": given.get("importance", "important").lower()}
    given["id"] = given.get("id") or f"{subject} {test}"
    return checked_position(Position(**given), asked.get(subject))


def _normal_values(question: Question, test: PositionTest, words: str) -> tuple[str, ...]:
    if question.kind == "text" and test != "one of":
        period = read_period(words)
        if limit := read_cap(f"{period} fees" if period and question.id == CAP else words) or period:
            return (str(limit),)
        raise UserError(f"“{words}” is not a limit. Type one such as “12 months' fees” or “$500,000”.")
    value = parse_value(question, words)
    if not value:
        raise UserError(f"“{words}” is not an answer that a position can ask for.")
    return (value,) if isinstance(value, str) else value


def _either(words: Sequence[str]) -> str:
    return " or ".join(f"“{each}”" for each in words)


def _suggestion(typed: str, known: Iterable[str]) -> str:
    by_folded = {each.casefold(): each for each in known}
    close = get_close_matches(typed[:100].casefold(), by_folded, 1)
    return f" Did you mean “{by_folded[close[0]]}”?" if close else ""
