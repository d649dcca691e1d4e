"""Proposes which columns of a table hold the text, the labels, the document and the choices."""

import ast
import json
import warnings
from dataclasses import dataclass

from reviewer.training.data import headers
from reviewer.training.data.rows import folded
from reviewer.training.data.tables import ExampleTable

TICKED = frozenset({"1", "x", "y", "yes", "true", "✓", "✔"})
UNTICKED = frozenset({"", "0", "n", "no", "false", "-"})
_SEPARATORS = (";", "|", "\n", ",")


@dataclass(frozen=True)
class Columns:
    text: str
    labels: tuple[str, ...] = ()  # Columns that name labels, or a column of ticks for each label.
    document: str | None = None
    choices: tuple[str, ...] = ()  # One column that lists them, or a column for each.
    separator: str = ""  # Between several labels in one cell.
    blank_is_none: bool = False  # An empty cell means that no label fits, not that nobody has said.


def propose_columns(table: ExampleTable) -> Columns:
    """Guesses each column's role from its name where that is known, and otherwise from its cells."""
    free = {name: table.column(name) for name in table.header}
    length = {name: sum(map(len, cells)) for name, cells in free.items()}

    def take(names: tuple[str, ...], among: list[str]) -> list[str]:
        found = next(filter(None, ([c for c in among if headers.plain(c) == name] for name in names)), [])
        for name in found:
            del free[name]
        return found

    choices = take(headers.CHOICES, list(free)) if len(free) > 1 else []
    if not free or (len(choices) == 1 and not any(listed(c) or "|" in c for c in table.column(choices[0]))):
        free, choices = {name: table.column(name) for name in table.header}, []
    # A column called "Clause" may hold its words, its name or its number.
    longest = max(length[name] for name in free)
    wordy = [name for name in free if 3 * length[name] >= longest or headers.plain(name) == "text"]
    text = (take(headers.TEXT, wordy) or [max(free, key=length.__getitem__)])[0]
    free.pop(text, None)
    document = take(headers.DOCUMENT, list(free))
    labels = take(headers.LABEL, list(free))
    if not labels:
        ticks = [name for name, cells in free.items() if are_ticks(cells)]
        repeats = {name: sum(map(bool, cells)) / len(set(map(folded, cells))) for name, cells in free.items()}
        varied = [name for name in free if repeats[name] >= 2 and len(set(free[name])) > 1]
        labels = ticks if len(ticks) > 1 else sorted(varied, key=length.__getitem__)[-1:]
    cells = [cell for name in labels for cell in table.column(name)]
    plural = len(labels) > 1 or any(headers.plain(name) in headers.SEVERAL_LABELS for name in labels)
    separator = "" if choices else _separator(cells, plural)
    blank_is_none = plural or bool(separator) or len(set(map(folded, cells)) - {""}) == 1
    return Columns(text, tuple(labels), next(iter(document), None), tuple(choices), separator, blank_is_none)


def are_ticks(cells: list[str]) -> bool:
    values = set(map(folded, cells))
    return values <= TICKED | UNTICKED and bool(values & TICKED)


def listed(cell: str) -> list[str] | None:
    """Returns the items of a list as JSON or Python writes it, or None if the cell is no list."""
    if not (cell.startswith("[") and cell.endswith("]")):
        return None
    for parse in (json.loads, ast.literal_eval):
        try:
            with warnings.catch_warnings(action="ignore"):
                return [str(item) for item in parse(cell) if item is not None]
        except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            continue
    return None


def _separator(cells: list[str], plural: bool) -> str:
    """Returns what separates labels in a cell. “Fees; Expenses” is two only if such parts stand alone."""
    unlisted = {cell for cell in cells if listed(cell) is None}
    whole = set(map(folded, unlisted))
    for separator in _SEPARATORS:
        parts = [folded(part) for cell in unlisted if separator in cell for part in cell.split(separator)]
        if parts and ((plural and separator != ",") or sum(p in whole for p in parts) > 0.75 * len(parts)):
            return separator
    return ""
