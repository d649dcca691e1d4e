"""The Excel workbook: the grid, a row for each finding, and what was and was not read."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from functools import cache
from itertools import product
from typing import BinaryIO, NamedTuple

from reviewer.export import tables, xlsx
from reviewer.export.scope import COMPLETE, ExportedContract, ExportScope
from reviewer.export.wording import CELLS, KEY, LEGEND, STATES, SUPERSEDED, tally
from reviewer.export.xlsx import CellFormat, Row, Value

_DAY, _TIME = "d mmm yyyy", "d mmm yyyy hh:mm"
_PLAIN, _GREY = CellFormat(), CellFormat("5B616B", italic=True)
_HEADING = CellFormat("FFFFFF", "1F3552", bold=True)
_LINE = CellFormat(wrap=False, ruled=False)
_LABEL, _TITLE = _LINE._replace(bold=True), _LINE._replace(bold=True, size=14, ink="1F3552")
_ALARM = _LINE._replace(bold=True, ink="B3261E")
_LOOKS = {
    "": _PLAIN,
    "name": CellFormat(bold=True),
    "accepted": CellFormat(fill="DDF3E3"),
    "flagged": CellFormat(fill="FFDCD3"),
    "rejected": CellFormat("6B717B", "EEEFF1"),
    "undecided": _GREY._replace(fill="FFFBE6"),
    "none found": CellFormat("6B717B"),
    "confirmed absent": CellFormat(fill="E3ECF9"),
    "not read": CellFormat("7A3E00", "FBD9A5", bold=True),
}
_BY_LABEL = {label: _LOOKS[state] for state, label in CELLS.items()}


def _dated(look: CellFormat, before: str = "", after: str = "") -> CellFormat:
    """A number format shows the state beside a date, which then still sorts and filters as one."""
    return look._replace(form=f'"{before}"{_DAY}"{after}"'.replace('""', ""))


_WHEN = _PLAIN._replace(form=_TIME)
_STYLES = xlsx.WorkbookStyles(
    [
        *(_GREY, _HEADING, _LINE, _LABEL, _TITLE, _ALARM, _WHEN, _LINE._replace(form=_TIME)),
        *(_dated(_PLAIN), _dated(_GREY), *_LOOKS.values()),
        *(
            _dated(_LOOKS[state], f"{label}: ", after)
            for (state, label), after in product(STATES.items(), ("", f" ({SUPERSEDED})"))
        ),
    ]
)


class Rows(NamedTuple):
    """One contract's part of each sheet."""

    grid: list[Row]
    findings: list[Row]
    read: list[Row]
    reading: str


def render(contract: ExportedContract, scope: ExportScope) -> Rows:
    read = [(value, _WHEN if isinstance(value, date) else _PLAIN) for value in tables.reading_row(contract)]
    read[1] = contract.reading, _LOOKS["" if contract.reading in COMPLETE else "not read"]
    return Rows(
        _row(map(_grid_cell, tables.grid_row(contract, scope)), [x for _, x in tables.grid_columns(scope)]),
        [row for finding in tables.finding_rows(contract, scope) for row in _finding(finding)],
        _row(read, tables.READING_COLUMNS.values()),
        contract.reading,
    )


def _grid_cell(entry: tables.GridValue) -> tuple[Value, CellFormat]:
    look = _LOOKS[entry.state]
    if isinstance(entry.value, date):
        return entry.value, _dated(look, entry.before, entry.after)
    return f"{entry.before}{entry.value}{entry.after}", look


def _row(cells: Iterable[tuple[Value, CellFormat]], widths: Iterable[int]) -> list[Row]:
    pairs = list(cells)
    return _STYLES.row([value for value, _ in pairs], [look for _, look in pairs], widths)


@cache
def _finding_looks(state: str, has_date: bool) -> list[CellFormat]:
    words = _GREY if state in (STATES["undecided"], STATES["rejected"]) else _PLAIN
    special = {
        "state": _BY_LABEL.get(state, _LOOKS["not read"]),
        "quote": words,
        "value": _dated(words) if has_date else words,
        "when": _WHEN,
    }
    return [special.get(name, _PLAIN) for name in tables.FindingRow._fields]


def _finding(finding: tables.FindingRow) -> list[Row]:
    looks = _finding_looks(finding.state, isinstance(finding.value, date))
    return _STYLES.row(finding, looks, tables.FINDING_COLUMNS.values())


def write(file: BinaryIO, scope: ExportScope, contracts: Iterable[Rows]) -> None:
    grid, read, readings = [], [], Counter[str]()

    def findings() -> Iterator[list[Row]]:
        for rows in contracts:
            grid.append(rows.grid)
            read.append(rows.read)
            readings[rows.reading] += 1
            yield rows.findings

    with xlsx.writing(file, _STYLES, scope.matter, LEGEND) as book:
        book.add(_sheet("Findings", tables.FINDING_COLUMNS.items()), 2, findings())
        book.add(_sheet("Grid", tables.grid_columns(scope), across=True), 1, grid)
        book.add(_sheet("What was read", tables.READING_COLUMNS.items(), _preface(scope, readings)), 3, read)


def _sheet(
    name: str, columns: Iterable[tuple[str, int]], preface: Iterable[Row] = (), across: bool = False
) -> xlsx.Worksheet:
    names, widths = zip(*columns, strict=True)
    return xlsx.Worksheet(
        name, widths, [*preface, *_row(((each, _HEADING) for each in names), widths)], across
    )


def _preface(scope: ExportScope, readings: Counter[str]) -> list[Row]:
    facts = {"Files": f"{readings.total():,} in all: {tally(readings)}.", **scope.basis}
    lines: list[Sequence[tuple[Value, CellFormat]]] = [
        [(scope.matter, _TITLE)],
        [(LEGEND, _ALARM)],
        [],
        [("Exported", _LABEL), (scope.made, _LINE._replace(form=_TIME)), (f"UTC{scope.made:%z}", _LINE)],
        *([(name, _LABEL), (words, _LINE)] for name, words in facts.items()),
        [],
        *([(CELLS[state], _LOOKS[state]), (meaning, _LINE)] for state, meaning in KEY.items()),
        [],
    ]
    return [row for line in lines for row in _row(line or [(None, _LINE)], tables.READING_COLUMNS.values())]
