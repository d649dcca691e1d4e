"""The Excel workbook: the schedules, the grid, each finding and answer, and what was and was not read."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Sequence
from datetime import date
from functools import cache, lru_cache, partial
from operator import itemgetter
from string import ascii_uppercase
from typing import Any, BinaryIO, NamedTuple

import xlsxwriter
from xlsxwriter.exceptions import FileCreateError

from reviewer.export import tables
from reviewer.export.answer_rows import ANSWER_COLUMNS, AnswerRow, answer_rows
from reviewer.export.diligence.rows import CONFIRMED, UNCONFIRMED, ScheduleRow, Urgency, order_of
from reviewer.export.diligence.schedules import Schedule, sheet_schedules
from reviewer.export.scope import COMPLETE, ExportedContract, ExportScope
from reviewer.export.wording import ANSWER_KEY, ANSWER_STATES, CELLS, KEY, STATES, CellValue, legible, tally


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

_TALLEST = 409  # Points. Excel hides the rest of a taller row.
_SMALL = 8  # The size of a text that would otherwise be too tall.
_LEADING = 1.28
_RAGGED = 3  # The letters that wrapping leaves unused on a line.
_MOST_IN_A_PART = 5000  # Characters.
_FIRST_DAY = "1900-03-01"  # Excel has no earlier dates, or has them wrong.
_ASCII_CAPITALS = ascii_uppercase.encode()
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
    schedules: list[list[tuple[Any, list[SheetRow]]]]  # For each schedule, its rows with their sort keys.


def render(contract: ExportedContract, scope: ExportScope) -> ContractRows:
    read = [(x, _WHEN if isinstance(x, date) else _PLAIN) for x in tables.reading_row(contract, scope)]
    read[1] = contract.reading, _LOOKS["" if contract.reading in COMPLETE else "not read"]
    return ContractRows(
        _row(map(_grid_cell, tables.grid_row(contract, scope)), [x for _, x in tables.grid_columns(scope)]),
        [row for answer in answer_rows(contract, scope) for row in _answer(answer)],
        [row for finding in tables.finding_rows(contract, scope) for row in _finding(finding)],
        _row(read, tables.reading_columns(scope).values()),
        contract.reading,
        [
            [(order_of(x), _schedule_row(each, x)) for x in each.rows(contract, scope)]
            for each in sheet_schedules(scope)
        ],
    )


def _schedule_columns(schedule: Schedule) -> dict[str, int]:
    """Returns the headings and their widths. The last is for tracing a row, and is not printed."""
    about = {"Contract": 24, "Counterparty": 19, "Result": 16, "State": 14}
    return {
        **about,
        **schedule.columns,
        "Action": 24,
        "Section": 13,
        "Quote": 76,
        "Document": 40,
    }


def _schedule_row(schedule: Schedule, row: ScheduleRow) -> list[SheetRow]:
    words = _PLAIN._replace(italic=True) if row.state == UNCONFIRMED else _PLAIN
    fill = "flagged" if row.needs_action else "not read" if row.urgency == Urgency.OPEN else ""
    state = {CONFIRMED: "accepted", UNCONFIRMED: "undecided"}.get(row.state, "none found")
    details = (row.details.get(name) for name in schedule.columns)
    cells = [
        (row.contract, _LOOKS["name"]),
        (row.counterparty, _PLAIN),
        (row.result, words._replace(fill=_LOOKS[fill].fill, bold=row.confirmed)),
        (row.state, _LOOKS[state]),
        *((value, _dated(words) if isinstance(value, date) else words) for value in details),
        (row.all_actions, words),
        (row.quote.section, _PLAIN),
        (row.quote.words, _PLAIN._replace(size=9)),
        (row.document, _LOOKS["none found"]),
    ]
    return _row(cells, _schedule_columns(schedule).values())


def _grid_cell(entry: tables.GridValue) -> tuple[CellValue, CellFormat]:
    look = _LOOKS[entry.state]
    # A file's name in a remark could hold a quotation mark, or overrun the length of a number format.
    if isinstance(entry.value, date) and '"' not in entry.after and len(entry.after) < 100:
        return entry.value, _dated(look, entry.before, legible(entry.after))
    return f"{entry.before}{entry.value}{entry.after}", look


def _row(cells: Iterable[tuple[CellValue, CellFormat]], widths: Collection[int]) -> list[SheetRow]:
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
    values: Sequence[CellValue], looks: Sequence[CellFormat], widths: Collection[int]
) -> list[SheetRow]:
    """Returns a row with its height, and more rows if some text is too tall for one."""
    cells, heights = zip(*map(_fitted_cell, values, looks, widths), strict=True)
    if max(heights) <= _TALLEST:
        return [SheetRow(max(heights), cells, looks)]
    looks = [
        x._replace(size=_SMALL) if tall > _TALLEST else x for x, tall in zip(looks, heights, strict=True)
    ]
    return [
        SheetRow(max(height for _, height in map(_fitted_cell, line, looks, widths)), line, looks)
        for line in tables.continued_rows(list(map(_parts, cells, looks, widths)))
    ]


@lru_cache(maxsize=1024)
def _fitted_cell(value: CellValue, look: CellFormat, width: int) -> tuple[CellValue, int]:
    """Returns a value that Excel can hold, and its height. Not every program fits rows to their text."""
    lines = 1
    if isinstance(value, date) and value.isoformat() < _FIRST_DAY:
        value = value.isoformat()
    if isinstance(value, str):
        value = legible(value)
        if look.wrap:
            lines = sum([_lines(line, look, width) for line in value.split("\n")])
    return value, round(lines * look.size * _LEADING) + 5


def _lines(paragraph: str, look: CellFormat, width: int) -> int:
    """Returns how many lines a paragraph takes at most. Capitals are wider, and each line ends short."""
    room = (width - 1) * 10 / look.size / (1.06 if look.bold else 1)
    if 1.4 * len(paragraph) <= room:
        return 1
    length = len(paragraph) + 0.4 * _capitals(paragraph)
    return 1 if length <= room else int(length / max(room - _RAGGED, 1)) + 1


def _capitals(words: str) -> int:
    if words.isascii():  # Ten times as quick.
        return len(words) - len(words.encode().translate(None, _ASCII_CAPITALS))
    return sum(map(str.isupper, words))


def _parts(value: CellValue, look: CellFormat, width: int) -> list[CellValue]:
    """Returns a text in parts that each fit a row. They are cut between words, and add up to the whole."""
    if not isinstance(value, str) or _fitted_cell(value, look, width)[1] <= _TALLEST:
        return [value]
    parts: list[CellValue] = []
    start = 0
    while start < len(value):
        end = start + _MOST_IN_A_PART
        while _fitted_cell(f"[Part 999 of 999] {value[start:end]}", look, width)[1] > _TALLEST:
            end = start + (end - start) * 9 // 10
        if end < len(value):
            end = value.rfind(" ", (start + end) // 2, end) + 1 or end
        parts.append(value[start:end])
        start = end
    return parts


def write(file: BinaryIO, scope: ExportScope, contracts: Iterable[ContractRows]) -> None:
    """Writes the workbook, through temporary files only if the scope has a folder for them."""
    storage = (
        {"constant_memory": True, "tmpdir": scope.temp_folder} if scope.temp_folder else {"in_memory": True}
    )
    book = xlsxwriter.Workbook(file, {"remove_timezone": True, **storage})
    book.set_properties({"title": legible(scope.matter)})
    formats = cache(lambda look: book.add_format(_format_properties(look)))
    sheet = partial(_SheetWriter, book, formats, scope.legend)

    def schedule_sheets() -> list[_SheetWriter]:
        return [
            sheet(each.name, _schedule_columns(each).items(), remark=each.remark(scope))
            for each in sheet_schedules(scope)
        ]

    schedules = schedule_sheets() if scope.diligence else []
    grid = sheet("Grid", tables.grid_columns(scope), fit_to_page=False)
    findings = sheet("Findings", tables.FINDING_COLUMNS.items(), gridlines=True)
    answers = sheet("Answers", ANSWER_COLUMNS.items(), gridlines=True)
    read, readings = [], Counter[str]()
    scheduled: list[list[tuple[Any, list[SheetRow]]]] = [[] for _ in sheet_schedules(scope)]
    for rows in contracts:
        grid.add(rows.grid)
        answers.add(rows.answers)
        findings.add(rows.findings)
        read += rows.read
        readings[rows.reading] += 1
        for gathered, more in zip(scheduled, rows.schedules, strict=True):
            gathered += more
    for writer, gathered in zip(schedules or schedule_sheets(), scheduled, strict=True):
        writer.add(row for _, lines in sorted(gathered, key=itemgetter(0)) for row in lines)
    sheet("What was read", tables.reading_columns(scope).items(), _preface(scope, readings)).add(read)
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
        legend: str,
        name: str,
        columns: Iterable[tuple[str, int]],
        preface: Sequence[SheetRow] = (),
        fit_to_page: bool = True,
        remark: str = "",
        gridlines: bool = False,
    ) -> None:
        """With `gridlines`, an empty cell needs no border and is not written. Nearly half are empty."""
        self._gridlines = gridlines
        self._legend, self._remark = legend, remark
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
                if value is not None and value != "":
                    # Never `write` for text, which would take some for a formula or a link.
                    put = sheet.write_string if isinstance(value, str) else sheet.write
                    put(row, column, value, self._formats(look))
                elif look.fill or not self._gridlines:
                    sheet.write_blank(row, column, None, self._formats(look))
            self._count += 1
        self._set_filter()

    def _set_filter(self) -> None:
        self._sheet.autofilter(len(self._head) - 1, 0, self._count - 1, len(self._widths) - 1)
        if self._remark:
            self._sheet.print_area(0, 0, self._count - 1, len(self._widths) - 2)

    def _start_sheet(self) -> None:
        self._sheets += 1
        name = self._name if self._sheets == 1 else f"{self._name} ({self._sheets})"
        self._sheet = sheet = self._book.add_worksheet(name)
        empty = self._formats(_PLAIN._replace(ruled=False)) if self._gridlines else None
        for column, width in enumerate(self._widths):
            sheet.set_column(column, column, width, empty)
        if len(self._head) == 1:
            sheet.freeze_panes(1, 1)
        sheet.hide_gridlines(0 if self._gridlines else 2)
        sheet.set_paper(9)  # A4.
        sheet.set_landscape()
        sheet.set_margins(0.4, 0.4, 0.7, 0.7)
        sheet.fit_to_pages(1, 0) if self._fit_to_page else sheet.set_print_scale(65)
        sheet.repeat_rows(len(self._head) - 1)
        sheet.repeat_columns(0)
        sheet.set_header(f"&C{self._legend}")
        sheet.set_footer(f"&L{self._remark}&R&A, page &P" if self._remark else "&C&A, page &P")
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
    facts |= {each.name: each.remark(scope) for each in sheet_schedules(scope)}
    lines: list[Sequence[tuple[CellValue, CellFormat]]] = [
        [(scope.matter, _TITLE)],
        [(scope.legend, _ALARM)],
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
    widths = tables.reading_columns(scope).values()
    return [row for line in lines for row in _row(line or [(None, _LINE)], widths)]
