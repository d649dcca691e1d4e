"""Which of the grid's rows and columns the lawyer has asked to see, and in what order."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from itertools import chain
from typing import Any, Literal, get_args

from reviewer.cascade.findings import KEY_FACTS
from reviewer.documents.names import naturally
from reviewer.matter.decisions import RISKS
from reviewer.matter.grid import AFFIRMED, FOUND, CellState, Grid, GridRow
from reviewer.matter.setup import Column
from reviewer.matter.wording import POSSIBLE, spelled

NAME = "name"
STATES: tuple[CellState, ...] = get_args(CellState)
ANY_FOUND, UNANSWERED, UNTAGGED = "found", "not answered", "without a tag"

_DAYS = {"day": 1, "business day": 1.4, "working day": 1.4, "week": 7, "month": 30.4, "year": 365}
_PERIOD = re.compile(rf"(\d+) ({'|'.join(_DAYS)})s?")


@dataclass(frozen=True)
class Heading:
    kind: Literal["progress", "tags", "alerts", "own", "clause"]
    name: str
    own: Column | None = None

    @property
    def id(self) -> str:
        return f"{self.kind}/{self.own.id if self.own else self.name}"


@dataclass(frozen=True)
class GridOptions:
    sort: str = ""  # A heading's id, or NAME. With neither, contracts come as they were added.
    descending: bool = False
    hidden: frozenset[str] = frozenset()
    words: str = ""
    show: str = ""  # One of SHOWS.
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
    with_red_flags: int
    with_missing: int
    not_wholly_read: int


def _highest_risk(row: GridRow) -> int:
    checklist, grid_cache = row.scope.checklist, row.file.grid_cache
    clauses = checklist.roles if checklist else grid_cache.clauses if grid_cache else ()
    return max((RISKS.index(row.count(clause).risk) for clause in clauses), default=0)


def _red(row: GridRow, strength: float) -> bool:
    return bool(row.red_flags) and row.strength(row.red_flags[0]) >= strength


SHOWS: dict[str, Callable[[GridRow], object]] = {
    "Not reviewed": lambda row: not row.reviewed,
    "Reviewed": lambda row: row.reviewed,
    "Something undecided": lambda row: row.decided < row.total,
    "Something flagged": lambda row: row.file.tally_under(row.scope.checklist).flagged,
    "High risk": lambda row: RISKS[_highest_risk(row)] == "high",
    "Red flag accepted or flagged": lambda row: _red(row, AFFIRMED),
    "Possible red flag": lambda row: _red(row, POSSIBLE),
    "Red flag, even a long shot": lambda row: row.red_flags,
    "Expected clause not found": lambda row: row.missing,
    "Not wholly read": lambda row: row.file.caveat,
    "In a family": lambda row: row.base or row.has_members,
}


def headings_of(table: Grid) -> tuple[Heading, ...]:
    roles = table.checklist.roles if table.checklist else {}
    # A laptop shows six or so columns, and those that can raise an alert should be among them.
    clauses = sorted(
        table.clauses, key=lambda clause: ("red flag", "expected", "").index(roles.get(clause, ""))
    )
    return (
        Heading("progress", "Progress"),
        *[Heading("alerts", "Checklist")] * any(roles.values()),
        Heading("tags", "Tags"),
        *(Heading("own", column.name, column) for column in table.columns),
        *(Heading("clause", clause) for clause in clauses),
    )


def arrange(table: Grid, view: GridOptions) -> Arranged:
    """Filters and sorts the grid. It is slow in a large matter, so call it off the window's thread."""
    headings = {heading.id: heading for heading in headings_of(table)}
    rows = [row for row in table.rows if not view.show or SHOWS[view.show](row)]
    for heading_id, wanted in view.only:
        if heading := headings.get(heading_id):
            rows = [row for row in rows if _has(row, heading, wanted)]
    if words := view.words.casefold().split():
        rows = [row for row in rows if _mentions(row, table, words)]
    if view.sort == NAME:
        rows.sort(key=lambda row: naturally(row.file.name), reverse=view.descending)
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
        with_red_flags=sum(_red(row, POSSIBLE) for row in table.rows),
        with_missing=sum(bool(row.missing) for row in table.rows),
        not_wholly_read=sum(bool(row.file.caveat) for row in table.rows),
    )


def _has(row: GridRow, heading: Heading, wanted: str) -> bool:
    if heading.kind == "tags":
        return wanted.casefold() in ([name.casefold() for name in _tags(row)] or [UNTAGGED])
    if heading.own:
        return (row.answer(heading.own) or UNANSWERED) == wanted
    return row.state(heading.name) in (FOUND if wanted == ANY_FOUND else (wanted,))


def _tags(row: GridRow) -> list[str]:
    return [spelled(tag.name) for tag in row.file.tags]


def tags_in(table: Grid) -> list[str]:
    return sorted({name for row in table.rows for name in _tags(row)}, key=naturally)


def _mentions(row: GridRow, table: Grid, words: list[str]) -> bool:
    facts = (value for clause in KEY_FACTS if clause in table.clauses for value in row.values(clause))
    for text in chain([row.file.name], _tags(row), map(row.answer, table.columns), facts):
        if not (words := [word for word in words if word not in text.casefold()]):
            return True
    return False


def _sort_key(row: GridRow, heading: Heading) -> tuple[Any, ...]:
    """Returns a sort key that puts first what most needs attention, or () if the cell is empty."""
    if heading.kind == "progress":
        return row.reviewed is not None, row.decided / row.total if row.total else not row.file.caveat
    if heading.kind == "tags":
        return tuple(map(naturally, _tags(row)))
    if heading.kind == "alerts":
        return [*(-row.strength(each) for each in row.red_flags), 1], -len(row.missing)
    if heading.own:
        answer, choices = row.answer(heading.own), heading.own.choices
        return (
            (choices.index(answer) if answer in choices else len(choices), naturally(answer))
            if answer
            else ()
        )
    if heading.name in KEY_FACTS:
        values = row.values(heading.name)
        if period := values and _PERIOD.fullmatch(values[0]):
            return 0, int(period[1]) * _DAYS[period[2]]
        return (1, naturally(values[0])) if values else ()
    state = row.state(heading.name)
    strength = row.strength(heading.name) if state in FOUND else 0
    return -RISKS.index(row.count(heading.name).risk), STATES.index(state), -strength
