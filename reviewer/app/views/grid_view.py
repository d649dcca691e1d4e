"""Which of the grid's rows and columns the lawyer has asked to see, and in what order."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from datetime import date
from functools import partial
from itertools import chain
from typing import Any, Literal, get_args

from reviewer.answers.questions import Question
from reviewer.answers.renewals import months_until
from reviewer.answers.values import sort_key
from reviewer.app.team.grid_filters import team_filter
from reviewer.documents.names import naturally
from reviewer.matter.decisions import RISKS
from reviewer.matter.grid import AFFIRMED, FOUND, CellState, Grid, GridRow
from reviewer.matter.wording import POSSIBLE, spelled

NAME = "name"
STATES: tuple[CellState, ...] = get_args(CellState)
ANY_FOUND, UNANSWERED, UNTAGGED = "found", "not answered", "without a tag"
PROPOSED, SETTLED, NAMES_US = "proposed", "confirmed or corrected", "naming us"
TERM_END, NOTICE_DUE = "Current term ends", "Notice due"


@dataclass(frozen=True)
class ClosestWords:
    """The sentence of a contract that is closest to a free question. It is empty if nothing is near."""

    text: str = ""
    place: str = ""
    loose: bool = False


@dataclass(frozen=True)
class Heading:
    kind: Literal["progress", "verdicts", "tags", "alerts", "date", "question", "clause"]
    name: str
    question: Question | None = None
    own: bool = False  # The lawyer added the question to this matter.
    # For a free question: by the hash of each document that has been embedded.
    quotes: Mapping[str, ClosestWords] | None = field(default=None, compare=False)

    @property
    def id(self) -> str:
        if self.question:
            return f"{'own' if self.own else 'question'}/{self.question.id}"
        return f"{self.kind}/{self.name}"


@dataclass(frozen=True)
class GridOptions:
    sort: str = ""  # A heading's id, or NAME. With neither, contracts come as they were added.
    descending: bool = False
    hidden: frozenset[str] = frozenset()
    words: str = ""
    show: str = ""  # One of SHOWS, or of `team_filters`.
    only: tuple[tuple[str, str], ...] = ()  # A heading's id, and the state or answer that it must have.

    @property
    def narrows(self) -> bool:
        return bool(self.words or self.show or self.only)


@dataclass(frozen=True)
class Arranged:
    table: Grid
    view: GridOptions
    headings: tuple[Heading, ...]
    rows: tuple[GridRow, ...]
    with_missing: int
    not_wholly_read: int
    preparing: bool = False  # Some contract's quotes are still to come.


def _due_within(months: int, row: GridRow) -> bool:
    """Returns whether a notice deadline or the end of the term falls so soon after the matter's date."""
    dates, as_of = row.sheet.key_dates, row.sheet.as_of
    due = (day for day in (dates.next_notice_deadline, dates.term_end) if day and day >= as_of)
    return any(months_until(day, as_of) <= months for day in due)


SHOWS: dict[str, Callable[[GridRow], object]] = {
    "Not reviewed": lambda row: not row.reviewed,
    "Reviewed": lambda row: row.reviewed,
    "Something undecided": lambda row: row.decided < row.total,
    "Something flagged": lambda row: any(row.count(each).flagged for each in row.concerns),
    "High risk": lambda row: any(row.count(each).high_risk for each in row.concerns),
    "Red flag accepted or flagged": lambda row: row.has_red_flag(AFFIRMED),
    "Possible red flag": lambda row: row.has_red_flag(POSSIBLE),
    "Red flag, even a long shot": lambda row: row.red_flags,
    "Fails a position": lambda row: row.verdicts and row.verdicts[0].outcome == "fail",
    "Expected clause not found": lambda row: row.missing,
    **{f"Notice or expiry within {months} months": partial(_due_within, months) for months in (3, 6, 12)},
    "Not wholly read": lambda row: row.file.caveat,
    "In a family": lambda row: row.base or row.has_members,
}


def headings_of(table: Grid) -> tuple[Heading, ...]:
    """Returns the columns. A laptop shows six or so, so those that can raise an alert come early."""
    own = table.own_questions
    asked = [Heading("question", each.label, each) for each in table.questions if each not in own]
    red_flags = [each for each in table.clauses if table.role_of(each) == "red flag"]
    others = sorted(
        (each for each in table.clauses if each not in red_flags), key=lambda each: not table.role_of(each)
    )
    return (
        Heading("progress", "Progress"),
        *[Heading("verdicts", "Positions")] * any(each.positions for each in table.playbooks),
        Heading("alerts", "Stands out"),
        *(Heading("question", each.label, each, own=True) for each in own),
        Heading("date", TERM_END),
        Heading("date", NOTICE_DUE),
        *(Heading("clause", each) for each in red_flags),
        *asked,
        Heading("tags", "Tags"),
        *(Heading("clause", each) for each in others),
    )


def key_date(row: GridRow, heading: Heading) -> date | None:
    dates = row.sheet.key_dates
    return dates.term_end if heading.name == TERM_END else dates.next_notice_deadline or dates.notice_deadline


def filters_of(table: Grid, heading: Heading) -> tuple[str, ...]:
    """Returns what a column can be narrowed to."""
    if heading.kind == "tags":
        return *sorted({name for row in table.rows for name in _tags(row)}, key=naturally), UNTAGGED
    if question := heading.question:
        choices = question.choices or {"yes_no": ("yes", "no"), "parties": (NAMES_US,)}.get(question.kind, ())
        return *choices, *(() if heading.own else (PROPOSED, SETTLED)), UNANSWERED
    return (ANY_FOUND, *STATES) if heading.kind == "clause" else ()


def arrange(table: Grid, view: GridOptions) -> Arranged:
    """Filters and sorts the grid. It is slow in a large matter, so call it off the window's thread."""
    headings = {heading.id: heading for heading in headings_of(table)}
    shows = SHOWS.get(view.show) or team_filter(view.show)
    rows = [row for row in table.rows if not view.show or shows(row)]
    for heading_id, wanted in view.only:
        if heading := headings.get(heading_id):
            rows = [row for row in rows if _has(row, heading, wanted)]
    if words := view.words.casefold().split():
        rows = [row for row in rows if _mentions(row, table, words)]
    if view.sort == NAME:
        rows.sort(key=lambda row: naturally(row.name), reverse=view.descending)
    elif heading := headings.get(view.sort):
        # Rows with nothing there go last either way round.
        keyed = [(_sort_key(row, heading), row) for row in rows]
        filled = sorted(
            (pair for pair in keyed if pair[0]), key=lambda pair: pair[0], reverse=view.descending
        )
        rows = [row for _, row in filled] + [row for key, row in keyed if not key]
    _ = table.progress
    return Arranged(
        table=table,
        view=view,
        headings=tuple(heading for heading in headings.values() if heading.id not in view.hidden),
        rows=tuple(rows),
        with_missing=sum(bool(row.missing) for row in table.rows),
        not_wholly_read=sum(bool(row.file.caveat) for row in table.rows),
    )


def count_red_flags(table: Grid) -> int:
    """Returns how many contracts may have a red flag. It unpacks many answers, so show the grid first."""
    return sum(row.has_red_flag(POSSIBLE) for row in table.rows)


def _has(row: GridRow, heading: Heading, wanted: str) -> bool:
    if heading.kind == "tags":
        return wanted.casefold() in ([name.casefold() for name in _tags(row)] or [UNTAGGED])
    if heading.question:
        return wanted in _answer_traits(row, heading.question)
    return row.state(heading.name) in (FOUND if wanted == ANY_FOUND else (wanted,))


def _answer_traits(row: GridRow, question: Question) -> Iterator[str]:
    """Yields each of `filters_of` that an answer passes."""
    answer = row.answer(question.id)
    if not answer or answer.value is None:
        yield UNANSWERED
        return
    values = (answer.value,) if isinstance(answer.value, str) else answer.value
    yield from values
    yield SETTLED if answer.settled else PROPOSED
    if row.sheet.us and row.sheet.us.name in values:
        yield NAMES_US


def _tags(row: GridRow) -> list[str]:
    return [spelled(tag.name) for tag in row.file.tags]


def _answer_texts(row: GridRow, table: Grid) -> Iterator[str]:
    yield from (party.name for party in row.sheet.parties)
    for question in table.questions:
        if (answer := row.answer(question.id)) and answer.value is not None:
            yield answer.text


def _mentions(row: GridRow, table: Grid, words: list[str]) -> bool:
    for text in chain([row.name, row.file.name], _tags(row), _answer_texts(row, table)):
        if not (words := [word for word in words if word not in text.casefold()]):
            return True
    return False


def _sort_key(row: GridRow, heading: Heading) -> tuple[Any, ...]:
    """Returns a sort key that puts first what most needs attention, or () if the cell is empty."""
    if heading.kind == "progress":
        return row.reviewed is not None, row.decided / row.total if row.total else not row.file.caveat
    if heading.kind == "tags":
        return tuple(map(naturally, _tags(row)))
    if heading.kind == "verdicts":
        outcomes = [each.outcome for each in row.verdicts]
        return (-outcomes.count("fail"), outcomes.count("pass") - len(outcomes)) if outcomes else ()
    if heading.kind == "alerts":
        high = sum(row.count(each).high_risk for each in row.concerns)
        red_flags = [*(-row.strength(each) for each in row.red_flags), 1]
        return -high, -len(row.concerns), red_flags, -len(row.missing)
    if heading.kind == "date":
        return (day,) if (day := key_date(row, heading)) else ()
    if question := heading.question:
        answer = row.answer(question.id)
        if not answer or answer.value is None:
            return ()
        choices = question.choices
        *order, _ = sort_key(question, answer.value)
        return (
            choices.index(answer.value) if answer.value in choices else len(choices),
            order,
            naturally(answer.text),
        )
    state = row.state(heading.name)
    strength = row.strength(heading.name) if state in FOUND else 0
    return -RISKS.index(row.count(heading.name).risk), STATES.index(state), -strength
