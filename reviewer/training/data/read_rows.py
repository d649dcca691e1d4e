"""Reads labelled texts from tables and folders."""

import re
from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path
from string import ascii_lowercase

from reviewer.documents import limits
from reviewer.documents.text.decoding import decode
from reviewer.errors import UserError
from reviewer.training.data.columns import TICKED, Columns, are_ticks, listed, propose_columns
from reviewer.training.data.rows import NO_LABEL, LabelledText, folded, tidy
from reviewer.training.data.tables import ExampleTable, read_table

TEXT_SUFFIXES = (".txt", ".text", ".md", "")
_NONE = frozenset({NO_LABEL, "nolabel", "(none)", "(nolabel)"})
_LITTER = re.compile(r"\..*|~\$.*|thumbs\.db|desktop\.ini|__macosx", re.IGNORECASE)
_FORMULA_ERROR = re.compile(r"#(?:N/A|REF!|VALUE!|NAME\?|DIV/0!)")

ReadFile = Callable[[Path], str]


def text_file(path: Path) -> str:
    if path.suffix.lower() not in TEXT_SUFFIXES:
        raise UserError("It is not a text file.")
    limits.check_size(path.stat().st_size)
    return decode(path.read_bytes()) if path.stat().st_size else ""


def read_rows(paths: Iterable[Path], read_file: ReadFile = text_file) -> list[LabelledText]:
    """Reads tables, by their proposed columns, and folders. `read_file` returns a file's text."""
    rows: list[LabelledText] = []
    for path in paths:
        if path.is_dir():
            rows += _folder(path, read_file)
        else:
            table = read_table(path)
            rows += rows_of(table, propose_columns(table))
    return rows


def rows_of(table: ExampleTable, columns: Columns) -> list[LabelledText]:
    """Returns a labelled text for each row of the table, in order."""
    count = len(table.rows)
    documents = table.column(columns.document) if columns.document else [""] * count
    offered = [table.column(name) for name in columns.choices]
    named = [table.column(name) for name in columns.labels]
    if len(named) > 1 and all(are_ticks(cells) or not any(cells) for cells in named):
        pairs = zip(columns.labels, named, strict=True)
        named = [[name if folded(cell) in TICKED else "[]" for cell in cells] for name, cells in pairs]
    rows = []
    for i, text in enumerate(table.column(columns.text)):
        cells = [cells[i] for cells in offered]
        choices = tuple(
            filter(str.strip, (listed(cells[0]) or cells[0].split("|")) if len(cells) == 1 else cells)
        )
        given = [cells[i] for cells in named]
        labels = tuple(filter(str.strip, given))[:1] or None if choices else _labels(given, columns)
        rows.append(
            LabelledText(text, labels, tidy(documents[i]), choices, f"{table.name}, {table.places[i]}")
        )
    return _answered(rows) if offered else rows


def _labels(cells: list[str], columns: Columns) -> tuple[str, ...] | None:
    if not cells or any(map(_FORMULA_ERROR.fullmatch, cells)):
        return None
    if not any(map(tidy, cells)) and not columns.blank_is_none:
        return None
    found: list[str] = []
    for cell in cells:
        items = listed(cell)
        found += (
            items if items is not None else cell.split(columns.separator) if columns.separator else [cell]
        )
    return tuple(tidy(label) for label in found if tidy(label) and folded(label) not in _NONE)


def _answered(rows: list[LabelledText]) -> list[LabelledText]:
    """Resolves each right choice, given in full, by its letter, or by its number from 0 or from 1."""
    answers = [folded((listed(row.labels[0]) or row.labels)[0]) if row.labels else "" for row in rows]
    spelt = [[folded(choice) for choice in row.choices] for row in rows]
    numbers = [(int(a), len(s)) for a, s in zip(answers, spelt, strict=True) if a.isdecimal() and a not in s]
    from_zero, from_one = any(n == 0 for n, _ in numbers), any(n == most for n, most in numbers)
    result = []
    for row, answer, choices in zip(rows, answers, spelt, strict=True):
        if answer and choices:
            place = -1
            if answer in choices:
                place = choices.index(answer)
            elif answer.isdecimal() and from_zero == from_one:
                raise UserError(
                    f"{row.place}: it is not clear whether choices count from 0 or from 1. Give the right "
                    "choice's letter or its words."
                )
            elif answer.isdecimal():
                place = int(answer) - from_one
            elif len(answer) == 1:
                place = ascii_lowercase.find(answer)
            if not 0 <= place < len(choices):
                raise UserError(f"{row.place}: the label is not one of the row's choices.")
            row = replace(row, labels=(row.choices[place],))
        result.append(row)
    return result


def _folder(folder: Path, read_file: ReadFile) -> list[LabelledText]:
    """Reads each file as a text, labelled by its subfolder. The same file under two labels has both."""
    rows: dict[tuple[str, str], LabelledText] = {}
    for path in sorted(folder.rglob("*")):
        parts = path.relative_to(folder).parts
        if any(map(_LITTER.fullmatch, parts)) or not path.is_file():
            continue
        try:
            text = read_file(path)
        except OSError as error:
            raise UserError(f"{path} cannot be read: {error.strerror}.") from error
        except UserError as error:
            raise UserError(f"{path}: {error}") from error
        labels = _labels(list(parts[:-1][:1]), Columns(""))
        key = (path.name, text)
        if key in rows and rows[key].labels is not None:
            labels = (rows[key].labels or ()) + (labels or ())
        rows[key] = LabelledText(text, labels, place="/".join((folder.name, *parts)))
    if not rows:
        raise UserError(f"{folder} holds no files. It should hold a folder of examples for each label.")
    return list(rows.values())
