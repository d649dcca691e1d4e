"""Reads a CSV, XLSX, JSON Lines or label-tagged file as a header and rows of text."""

import csv
import io
import json
import re
import warnings
import zipfile
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

from reviewer.documents import limits
from reviewer.documents.errors import Unreadable
from reviewer.documents.text.decoding import decode
from reviewer.errors import UserError
from reviewer.training.data import headers
from reviewer.training.data.json_lines import parse_json_lines
from reviewer.training.data.rows import TAG, folded, tidy

MOST_ROWS = 200_000
MOST_COLUMNS = 500
_SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx", ".xlsm", ".jsonl", ".ndjson", ".json")
_DELIMITERS = "\t;|,"  # A tie goes to the one that is rarer in prose.
_TOP = 30  # Rows among which the header is looked for.
_LONGEST_NAME = 40
_TEXT_MARKS = re.compile(r"<\|(?:start|end)oftext\|>")

Lines = list[tuple[int, list[str]]]


@dataclass(frozen=True)
class ExampleTable:
    name: str
    header: tuple[str, ...]  # No two alike.
    rows: tuple[tuple[str, ...], ...]  # As wide as the header. A list in a cell is written as JSON.
    places: tuple[str, ...]  # Where each row is in the file: "line 12".
    sheets: tuple[str, ...] = ()  # A workbook's sheets that hold anything. The one read is first.

    def column(self, name: str) -> list[str]:
        if name not in self.header:
            raise UserError(f"{self.name} has no column “{name}”. It has: {', '.join(self.header)}.")
        place = self.header.index(name)
        return [row[place] for row in self.rows]


def is_table(path: Path) -> bool:
    return path.suffix.lower() in _SUFFIXES


def read_table(path: Path, sheet: str | None = None) -> ExampleTable:
    suffix = path.suffix.lower()
    try:
        limits.check_size(path.stat().st_size)
        if not is_table(path):
            raise Unreadable(
                "Examples must be in CSV, XLSX, JSON Lines or label-tagged text. Save it as one."
            )
        if suffix in (".xlsx", ".xlsm"):
            return _workbook(path, sheet)
        data = path.read_bytes()
        text = decode(data) if data else ""
        if suffix in (".jsonl", ".ndjson", ".json"):
            return _records(path.name, text)
        if suffix == ".txt" and not headers.is_header(re.split("[,;\t]", text.lstrip().partition("\n")[0])):
            return _tagged(path.name, text)
        return _grid(path.name, _delimited(text), "line")
    except OSError as error:
        raise UserError(f"{path} cannot be read: {error.strerror}.") from error
    except Unreadable as error:
        raise UserError(f"{path.name}: {error}") from error


def _delimited(text: str) -> Lines:
    csv.field_size_limit(limits.CHARACTERS)
    if stated := re.match(r'"?sep=(.)"?\n', text):
        return _cells("\n" + text[stated.end() :], stated[1])

    def fit(delimiter: str) -> tuple[int, float]:
        top = [row for row in islice(_reader(text, delimiter), 10 * _TOP) if any(map(str.strip, row))]
        named = max((sum(map(headers.is_known, row)) for row in top[:_TOP]), default=0)
        widths = Counter(map(len, top)).most_common(1) or [(0, 0)]
        # A lone column with a known name is rightly whole. Otherwise a delimiter should part something.
        return named, widths[0][1] * (widths[0][0] > 1 or 0.9 * bool(named))

    return _cells(text, max(_DELIMITERS, key=fit))


def _reader(text: str, delimiter: str, strict: bool = False) -> "csv._reader":  # type: ignore[name-defined]
    return csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=strict)


def _cells(text: str, delimiter: str) -> Lines:
    reader, lines, start = _reader(text, delimiter, strict=True), [], 1
    try:
        for row in islice(reader, 10 * MOST_ROWS):
            lines.append((start, row))
            start = reader.line_num + 1
    except csv.Error:
        raise Unreadable(f"A quotation mark on line {start} is not closed, or not doubled.") from None
    _check_count(len(lines) // 9)
    return lines


def _workbook(path: Path, wanted: str | None) -> ExampleTable:
    import openpyxl
    from openpyxl.utils.escape import unescape

    try:
        with zipfile.ZipFile(path) as archive:
            if (
                sum(part.file_size for part in archive.infolist() if ".xml" in part.filename)
                > limits.UNPACKED_BYTES
            ):
                raise Unreadable(f"It unpacks to over the limit of {limits.UNPACKED_BYTES // limits.MB} MB.")
        with path.open("rb") as file, warnings.catch_warnings():
            warnings.simplefilter("ignore")  # About styles and validation rules, which are not read.
            sheets: dict[str, Lines] = {}
            for sheet in openpyxl.load_workbook(file, read_only=True, data_only=True).worksheets:
                sheet.reset_dimensions()  # Some programs write a wrong size, and rows would be lost.
                lines = [
                    (number, [unescape(_written(cell)) for cell in row])
                    for number, row in enumerate(sheet.iter_rows(values_only=True), 1)
                    if any(cell is not None for cell in row)
                ]
                if lines and (sheet.sheet_state == "visible" or sheet.title == wanted):
                    sheets[sheet.title] = lines
    except (Unreadable, OSError):
        raise
    except Exception as error:  # openpyxl passes on whatever its parsers raise.
        raise Unreadable("It is damaged or has a password. Save a copy without one.") from error
    if not sheets:
        raise Unreadable("It is empty.")
    if wanted is not None and wanted not in sheets:
        raise Unreadable(f"It has no sheet “{wanted}”. It has: {', '.join(sheets)}.")
    chosen = wanted or max(
        sheets,
        key=lambda name: (any(headers.is_header(r) for _, r in sheets[name][:_TOP]), len(sheets[name])),
    )
    others = (name for name in sheets if name != chosen)
    return replace(_grid(path.name, sheets[chosen], "row"), sheets=(chosen, *others))


def _grid(name: str, lines: Lines, unit: str) -> ExampleTable:
    """Skips titles above the header, empty rows and columns, and the header where it is repeated."""
    lines = [(number, [cell.strip() for cell in row]) for number, row in lines if any(map(tidy, row))]
    if not lines:
        raise Unreadable("It is empty.")
    filled = [sum(map(bool, row)) for _, row in lines]
    usual = Counter(filled).most_common(1)[0][0]
    top = range(min(_TOP, len(lines)))
    named = max(top, key=lambda i: headers.is_header(lines[i][1]) * sum(map(headers.is_known, lines[i][1])))
    if headers.is_header(lines[named][1]) and filled[named] >= min(usual, 2):
        names, body = lines[named][1], lines[named + 1 :]
    elif headers.is_header(lines[named][1]) and named == 0 and len(lines[0][1]) == 1 and unit == "line":
        names, body = lines[0][1], lines[1:]
    else:
        first = next(i for i, count in enumerate(filled) if count >= usual)
        names, body = lines[first][1], lines[first + 1 :]
        below = {cell for _, row in body if row != names for cell in row if cell}
        if any(len(cell) > _LONGEST_NAME or cell in below for cell in names):  # An example, not a header.
            names, body = [], lines[first:]
    for number, row in body:
        if names and unit == "line" and any(row[len(names) :]):
            raise Unreadable(
                f"Line {number} has more cells than the header. Put quotation marks around its text, or save "
                "the table again from a spreadsheet."
            )
    used = sorted({i for row in (names, *(row for _, row in body)) for i, cell in enumerate(row) if cell})

    def picked(row: list[str]) -> tuple[str, ...]:
        return tuple(row[i] if i < len(row) else "" for i in used)

    _check_count(len(body), len(used))
    header = [tidy(cell) or f"Column {i + 1}" for i, cell in zip(used, picked(names), strict=True)]
    return _table(name, header, ((f"{unit} {n}", picked(r)) for n, r in body if picked(r) != picked(names)))


def _records(name: str, text: str) -> ExampleTable:
    records = list(parse_json_lines(text))
    header = list(dict.fromkeys(key for _, record in records for key in record))
    _check_count(len(records), len(header))
    return _table(name, header, ((at, tuple(_written(x.get(key)) for key in header)) for at, x in records))


def _tagged(name: str, text: str) -> ExampleTable:
    """Parses `text <|label|> label`, with the tag before each further label. A text may span lines."""
    lines = [(n, line) for n, line in enumerate(_TEXT_MARKS.sub(" ", text).split("\n"), 1) if tidy(line)]
    if TAG not in text:
        return _table(name, ["text"], ((f"line {n}", (line,)) for n, line in lines))
    if TAG not in lines[-1][1]:
        raise Unreadable(f"Line {lines[-1][0]} has no {TAG} after its text.")
    known = {folded(line.rpartition(TAG)[2]) for _, line in lines if TAG in line} - {""}
    rows, waiting = [], []
    for number, line in lines:
        waiting.append(line)
        if TAG in line:
            pieces = "\n".join(waiting).split(TAG)
            labels = [pieces.pop()]
            while len(pieces) > 1 and folded(pieces[-1]) in known:  # Any other tag is part of the text.
                labels.insert(0, pieces.pop())
            cell = labels[0].strip() if len(labels) == 1 else _written(labels)
            rows.append((f"line {number}", (TAG.join(pieces).strip(), cell or "[]")))
            waiting = []
    return _table(name, ["text", "label"], rows)


def _table(name: str, header: list[str], rows: Iterable[tuple[str, tuple[str, ...]]]) -> ExampleTable:
    kept = [(place, row) for place, row in rows if any(row)]
    if not kept:
        raise Unreadable("It has no rows.")
    _check_count(len(kept))
    unique = [f"{cell} ({n + 1})" if (n := header[:i].count(cell)) else cell for i, cell in enumerate(header)]
    return ExampleTable(name, tuple(unique), tuple(row for _, row in kept), tuple(place for place, _ in kept))


def _check_count(rows: int, columns: int = 0) -> None:
    if rows > MOST_ROWS or columns > MOST_COLUMNS:
        raise Unreadable(f"It is over the limit of {MOST_ROWS:,} rows and {MOST_COLUMNS} columns.")


def _written(value: object) -> str:
    if isinstance(value, list | dict):
        return json.dumps(value, ensure_ascii=False)
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return "" if value is None else str(value)
