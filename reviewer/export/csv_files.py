"""The findings or the grid as CSV, in UTF-8 with the mark by which Excel knows it."""

import codecs
import csv
import io
from collections.abc import Iterable
from datetime import date, datetime
from typing import BinaryIO

from reviewer.export import tables
from reviewer.export.scope import ExportedContract, ExportScope
from reviewer.export.tables import split_long_row
from reviewer.export.wording import CellValue, legible

_FORMULA = ("=", "+", "-", "@")


def render_findings(contract: ExportedContract, scope: ExportScope) -> bytes:
    return _lines(tables.finding_rows(contract, scope))


def render_grid(contract: ExportedContract, scope: ExportScope) -> bytes:
    return _lines([[f"{x.before}{x.value}{x.after}" for x in tables.grid_row(contract, scope)]])


def write_findings(file: BinaryIO, scope: ExportScope, contracts: Iterable[bytes]) -> None:
    _write(file, list(tables.FINDING_COLUMNS), contracts)


def write_grid(file: BinaryIO, scope: ExportScope, contracts: Iterable[bytes]) -> None:
    _write(file, [name for name, _ in tables.grid_columns(scope)], contracts)


def _write(file: BinaryIO, heading: list[str], contracts: Iterable[bytes]) -> None:
    file.write(codecs.BOM_UTF8 + _lines([heading]))
    file.writelines(contracts)


def _lines(rows: Iterable[Iterable[CellValue]]) -> bytes:
    """Returns the rows as CSV. Long ones are split, since Excel would cut or scatter them."""
    lines = io.StringIO()
    csv.writer(lines).writerows(map(_field, line) for row in rows for line in split_long_row(list(row)))
    return lines.getvalue().encode()


def _field(value: CellValue) -> str | int | None:
    if isinstance(value, datetime):
        return f"{value:%Y-%m-%d %H:%M:%S}"
    if isinstance(value, date):
        return value.isoformat()
    if isinstance(value, str):
        text = legible(value)
        return "'" * text.lstrip().startswith(_FORMULA) + text  # A spreadsheet would run it otherwise.
    return value
