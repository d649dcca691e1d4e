"""The layout of a document that has no fixed pages. It holds offsets into the text, never words."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True, slots=True)
class Emphasis:
    start: int
    end: int
    bold: bool = False
    italic: bool = False
    underline: bool = False
    superscript: bool = False
    struck: bool = False
    caps: bool = False  # Shown in capitals. The text keeps the case that was typed.


@dataclass(frozen=True, slots=True)
class Paragraph:
    start: int  # An automatic number is part of the text, followed by a tab.
    end: int
    heading: int = 0  # The outline level from 1, or 0 for running text.
    indent: float = 0  # In points, as are the next two.
    first_line: float = 0  # Negative when it hangs.
    size: float = 11
    align: Literal["left", "center", "right", "justify"] = "left"
    role: Literal["body", "footnote", "endnote", "text box"] = "body"
    emphasis: tuple[Emphasis, ...] = ()


@dataclass(frozen=True, slots=True)
class Cell:
    row: int
    column: int
    blocks: tuple["Block", ...]
    rows: int = 1
    columns: int = 1


@dataclass(frozen=True, slots=True)
class Table:
    cells: tuple[Cell, ...]  # In reading order.
    widths: tuple[float, ...] = ()  # Of the columns, relative to each other.


Block = Paragraph | Table
