"""The Excel workbook: the grid, a row for each answer and each finding, and what was and was not read."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from datetime import date
from functools import cache, lru_cache
from typing import Any, BinaryIO, NamedTuple

import xlsxwriter
from xlsxwriter.exceptions import FileCreateError

from reviewer.export import tables
from reviewer.export.answer_rows import ANSWER_COLUMNS, AnswerRow, answer_rows
from reviewer.export.scope import COMPLETE, ExportedContract, ExportScope
from reviewer.export.wording import (
    ANSWER_KEY,
    ANSWER_STATES,
    CELLS,
    KEY,
    LEGEND,
    STATES,
    CellValue,
    legible,
    tally,
)


class CellFormat(NamedTuple):
    ink: str = "16181C"
    fill: str = ""
    bold: bool = False
    italic: bool = False
    size: int = 10
    wrap: bool = True
    form: str = ""  # A number format.
    ruled: bool = True


class SheetRow(NamedTuple):
    height: int
    values: Sequence[CellValue]
    looks: Sequence[CellFormat]


MOST_ROWS = 1_048_576

_TALLEST = 409  # Points.
_FIRST_DAY = "1900-03-01"  # Excel has no earlier dates, or has them wrong.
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
_ANSWER_LOOKS = {
    ANSWER_STATES["confirmed"]: _LOOKS["accepted"],
    ANSWER_STATES["corrected"]: _LOOKS["accepted"],
    ANSWER_STATES["proposed"]: _LOOKS["undecided"],
    CELLS["not read"]: _LOOKS["not read"],
}


def _dated(look: CellFormat, before: str = "", after: str = "") -> CellFormat:
    """Returns a format that shows words around a date, which still sorts and filters as one."""
    return look._replace(form=f'"{before}"{_DAY}"{after}"'.replace('""', ""))


_WHEN = _PLAIN._replace(form=_TIME)


class ContractRows(NamedTuple):
    """One contract's part of each sheet."""

    grid: list[SheetRow]
    answers: list[SheetRow]
    findings: list[SheetRow]
    read: list[SheetRow]
    reading: str


def render(contract: ExportedContract, scope: ExportScope) -> ContractRows:
    read = [(value, _WHEN if isinstance(value, date) else _PLAIN) for value in tables.reading_row(contract)]
    read[1] = contract.reading, _LOOKS["" if contract.reading in COMPLETE else "not read"]
    return ContractRows(
        _row(map(_grid_cell, tables.grid_row(contract, scope)), [x for _, x in tables.grid_columns(scope)]),
        [row for answer in answer_rows(contract, scope) for row in _answer(answer)],
        [row for finding in tables.finding_rows(contract, scope) for row in _finding(finding)],
        _row(read, tables.READING_COLUMNS.values()),
        contract.reading,
    )


def _grid_cell(entry: tables.GridValue) -> tuple[CellValue, CellFormat]:
    look = _LOOKS[entry.state]
    # A file's name in a remark could hold a quotation mark, or overrun the length of a number format.
    if isinstance(entry.value, date) and '"' not in entry.after and len(entry.after) < 100:
        return entry.value, _dated(look, entry.before, legible(entry.after))
    return f"{entry.before}{entry.value}{entry.after}", look


def _row(cells: Iterable[tuple[CellValue, CellFormat]], widths: Iterable[int]) -> list[SheetRow]:
    pairs = list(cells)
    return _fitted_rows([value for value, _ in pairs], [look for _, look in pairs], widths)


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


def _finding(finding: tables.FindingRow) -> list[SheetRow]:
    looks = _finding_looks(finding.state, isinstance(finding.value, date))
    return _fitted_rows(finding, looks, tables.FINDING_COLUMNS.values())


def _answer(answer: AnswerRow) -> list[SheetRow]:
    words = _PLAIN if answer.settled else _GREY
    special = {
        "state": _ANSWER_LOOKS.get(answer.state, _LOOKS["none found"]),
        "answer": _dated(words) if isinstance(answer.answer, date) else words,
        "side": words,
        "quote": words,
        "working": words,
        "when": _WHEN,
    }
    looks = [special.get(name, _PLAIN) for name in AnswerRow._fields]
    return _fitted_rows(answer, looks, ANSWER_COLUMNS.values())


def _fitted_rows(
    values: Sequence[CellValue], looks: Sequence[CellFormat], widths: Iterable[int]
) -> list[SheetRow]:
    """Returns a row with its height, and more rows if some text is too long for one cell."""
    rows = []
    for line in tables.split_long_row(values):
        cells, heights = zip(*map(_fitted_cell, line, looks, widths), strict=True)
        rows.append(SheetRow(min(round(max(heights)) + 5, _TALLEST), cells, looks))
    return rows


@lru_cache(maxsize=1024)
def _fitted_cell(value: CellValue, look: CellFormat, width: int) -> tuple[CellValue, float]:
    """Returns a value that Excel can hold, and its height. Not every program fits rows to their text."""
    lines = 1
    if isinstance(value, date) and value.isoformat() < _FIRST_DAY:
        value = value.isoformat()
    if isinstance(value, str):
        value = legible(value)
        if look.wrap:
            room = (width - 1) / (1.35 if value.isupper() else 1.1 if look.bold else 1.03)
            lines = sum([int(len(line) / room) + 1 for line in value.split("\n")])
    return value, lines * look.size * 1.28


def write(file: BinaryIO, scope: ExportScope, contracts: Iterable[ContractRows]) -> None:
    """Writes the workbook, through temporary files only if the scope has a folder for them."""
    storage = (
        {"constant_memory": True, "tmpdir": scope.temp_folder} if scope.temp_folder else {"in_memory": True}
    )
    book = xlsxwriter.Workbook(file, {"remove_timezone": True, **storage})
    book.set_properties({"title": legible(scope.matter)})
    formats = cache(lambda look: book.add_format(_format_properties(look)))
    grid = _SheetWriter(book, formats, "Grid", tables.grid_columns(scope), fit_to_page=False)
    findings = _SheetWriter(book, formats, "Findings", tables.FINDING_COLUMNS.items())
    answers = _SheetWriter(book, formats, "Answers", ANSWER_COLUMNS.items())
    read, readings = [], Counter[str]()
    for rows in contracts:
        grid.add(rows.grid)
        answers.add(rows.answers)
        findings.add(rows.findings)
        read += rows.read
        readings[rows.reading] += 1
    preface = _preface(scope, readings)
    _SheetWriter(book, formats, "What was read", tables.READING_COLUMNS.items(), preface).add(read)
    try:
        book.close()
    except FileCreateError as error:
        raise error.args[0] from None  # The OSError, such as a full disk.


class _SheetWriter:
    """Writes one table from the top down. Rows past Excel's limit go on a further sheet."""

    def __init__(
        self,
        book: Any,
        formats: Callable[[CellFormat], Any],
        name: str,
        columns: Iterable[tuple[str, int]],
        preface: Sequence[SheetRow] = (),
        fit_to_page: bool = True,
    ) -> None:
        self._book, self._formats, self._name, self._fit_to_page = book, formats, name, fit_to_page
        names, self._widths = zip(*columns, strict=True)
        self._head = [*preface, *_row(((each, _HEADING) for each in names), self._widths)]
        self._sheets = 0
        self._start_sheet()

    def add(self, rows: Iterable[SheetRow]) -> None:
        for height, values, looks in rows:
            if self._count == MOST_ROWS:
                self._set_filter()
                self._start_sheet()
            sheet, row = self._sheet, self._count
            sheet.set_row(row, height)
            for column, (value, look) in enumerate(zip(values, looks, strict=True)):
                # Never `write` for text, which would take some for a formula or a link.
                put = sheet.write_string if value and isinstance(value, str) else sheet.write
                put(row, column, value, self._formats(look))
            self._count += 1
        self._set_filter()

    def _set_filter(self) -> None:
        self._sheet.autofilter(len(self._head) - 1, 0, self._count - 1, len(self._widths) - 1)

    def _start_sheet(self) -> None:
        self._sheets += 1
        name = self._name if self._sheets == 1 else f"{self._name} ({self._sheets})"
        self._sheet = sheet = self._book.add_worksheet(name)
        for column, width in enumerate(self._widths):
            sheet.set_column(column, column, width)
        if len(self._head) == 1:
            sheet.freeze_panes(1, 1)
        sheet.hide_gridlines(2)
        sheet.set_paper(9)  # A4.
        sheet.set_landscape()
        sheet.set_margins(0.4, 0.4, 0.7, 0.7)
        sheet.fit_to_pages(1, 0) if self._fit_to_page else sheet.set_print_scale(65)
        sheet.repeat_rows(len(self._head) - 1)
        sheet.repeat_columns(0)
        sheet.set_header(f"&C{LEGEND}")
        sheet.set_footer("&C&A, page &P")
        self._count = 0
        self.add(self._head)


def _format_properties(look: CellFormat) -> dict[str, object]:
    return {
        **{"font_name": "Arial", "font_size": look.size, "font_color": f"#{look.ink}"},
        **{"bold": look.bold, "italic": look.italic, "align": "left", "valign": "top", "indent": 1},
        **({"bg_color": f"#{look.fill}"} if look.fill else {}),
        **({"border": 1, "border_color": "#D5D9E0"} if look.ruled else {}),
        # A date cannot wrap, and would show as #### where it does not fit.
        **({"num_format": look.form, "shrink": True} if look.form else {"text_wrap": look.wrap}),
        "quote_prefix": not look.form,  # Keeps "=…" as text even after somebody edits its cell.
    }


def _preface(scope: ExportScope, readings: Counter[str]) -> list[SheetRow]:
    facts = {"Files": f"{readings.total():,} in all: {tally(readings)}.", **scope.basis}
    lines: list[Sequence[tuple[CellValue, CellFormat]]] = [
        [(scope.matter, _TITLE)],
        [(LEGEND, _ALARM)],
        [],
        [("Exported", _LABEL), (scope.made, _LINE._replace(form=_TIME)), (f"UTC{scope.made:%z}", _LINE)],
        *([(name, _LABEL), (words, _LINE)] for name, words in facts.items()),
        [],
        *([(CELLS[state], _LOOKS[state]), (meaning, _LINE)] for state, meaning in KEY.items()),
        *(
            [(label, _ANSWER_LOOKS.get(label, _LOOKS["none found"])), (ANSWER_KEY[state], _LINE)]
            for state, label in ANSWER_STATES.items()
        ),
        [],
    ]
    return [row for line in lines for row in _row(line or [(None, _LINE)], tables.READING_COLUMNS.values())]
