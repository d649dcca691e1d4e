"""A document with no fixed pages, as one long sheet of paper."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from reviewer.documents.document import Aside, Document
from reviewer.documents.flow import Block, Cell, Paragraph, Table
from reviewer.gui.viewer.colours import Paper
from reviewer.gui.viewer.layout.sheet import Place, Sheet, Slab
from reviewer.gui.viewer.layout.typeset import GAP, LEADING, POINTS, Frame, Note, Typesetter
from reviewer.gui.viewer.notes import LONGEST_NOTE, gathered, notes_for, page_note

WIDTH = 530.0
MARGIN = 34.0
LONGEST_PARAGRAPH = 5000  # Characters, as is the next. Longer ones are split, to be laid out in parts.
LONGEST_ROW = 20_000
PARAGRAPH_COST = 100  # A paragraph takes as long to lay out as this many characters.
_GUESS = 11 * LEADING / 98  # The height that one character adds.

Part = tuple[int, int, Block | Note]  # A slab's start, end and content.


def _extent(blocks: Sequence[Block], step: int) -> int | None:
    """Returns where the first paragraph starts, or with a step of -1 where the last one ends."""
    for block in blocks[::step]:
        if isinstance(block, Paragraph):
            return block.start if step > 0 else block.end
        if (found := _cells_extent(block.cells, step)) is not None:
            return found
    return None


def _cells_extent(cells: Sequence[Cell], step: int) -> int | None:
    for cell in cells[::step]:
        if (found := _extent(cell.blocks, step)) is not None:
            return found
    return None


def _bands(table: Table) -> Iterator[tuple[Cell, ...]]:
    """Yields a table's rows, kept together where a merged cell joins them."""
    first, bottom = 0, 0
    for index, cell in enumerate(table.cells):
        if cell.row >= bottom and index > first:
            yield table.cells[first:index]
            first = index
        if cell.row + cell.rows > bottom:
            bottom = cell.row + cell.rows
    yield table.cells[first:]


def _pieces(paragraph: Paragraph, text: str) -> Iterator[Part]:
    start = paragraph.start
    while start < paragraph.end:
        end = min(start + LONGEST_PARAGRAPH, paragraph.end)
        if end < paragraph.end:
            half = start + LONGEST_PARAGRAPH // 2
            breaks = (text.rfind(mark, half, end) + len(mark) for mark in ("\n", ". ", " "))
            end = next((at for at in breaks if at > half), end)
        first_line = paragraph.first_line if start == paragraph.start else 0
        yield start, end, replace(paragraph, start=start, end=end, first_line=first_line)
        start = end


def _add_parts(blocks: Iterable[Block], text: str, parts: list[Part]) -> None:
    for block in blocks:
        if isinstance(block, Paragraph):
            if block.end - block.start > LONGEST_PARAGRAPH:
                parts += _pieces(block, text)
            else:
                parts.append((block.start, block.end, block))
            continue
        for cells in _bands(block):
            _add_rows(Table(cells, block.widths), text, parts)


def _add_rows(rows: Table, text: str, parts: list[Part]) -> None:
    start = _cells_extent(rows.cells, 1)
    if start is None:
        start = parts[-1][1] if parts else 0
    end = _cells_extent(rows.cells, -1) or start
    if end - start + PARAGRAPH_COST * text.count("\n\n", start, end) < LONGEST_ROW:
        parts.append((start, end, rows))
    elif rows.cells[0].row < rows.cells[-1].row:  # A cell merged down many pages stays in its first row.
        unmerged = tuple(Cell(cell.row, cell.column, cell.blocks, 1, cell.columns) for cell in rows.cells)
        _add_parts([Table(unmerged, rows.widths)], text, parts)
    else:  # A frame around many pages: its cells are shown in turn.
        _add_parts((block for cell in rows.cells for block in cell.blocks), text, parts)


def _page_notes(document: Document) -> Iterator[tuple[int, Note]]:
    for number, page in enumerate(document.pages, 1):
        yield page.start, page_note(page, number) or Note(f"Page {number}")


class FlowSheet(Sheet):
    """Reflowed text: a Word or text file, or a PDF whose pages cannot be drawn."""

    def __init__(
        self,
        document: Document,
        paper: Paper,
        changes: bool = False,
        proposals: Sequence[tuple[int, Note]] = (),
    ) -> None:
        self._proposals = proposals
        self._text = text = document.text
        parts: list[Part] = []
        plain = (Paragraph(*line.span()) for line in re.finditer("[^\n]+", text))
        _add_parts(document.blocks or plain, text, parts)
        self._inline: list[Aside] = []
        self._parts = self._with_notes(parts, document, changes)
        self._reach = np.array([(aside.start, aside.end) for aside in self._inline]).reshape(-1, 2)
        starts = [part[0] for part in self._parts]
        heights = [(part[1] - part[0]) * _GUESS + GAP + 8 for part in self._parts]
        super().__init__(WIDTH, starts, heights, len(text), paper)
        self.blank = MARGIN
        if document.pages:
            notes = enumerate(part[2] for part in self._parts)
            self.unread = [i for i, note in notes if isinstance(note, Note) and note.tone == "alarm"]

    def _with_notes(self, parts: list[Part], document: Document, changes: bool) -> list[Part]:
        starts = [part[0] for part in parts]
        notes = [(bisect_left(starts, at), note) for at, note in _page_notes(document)]
        for aside in gathered(document.asides):
            if aside.kind in ("deleted", "inserted") and not changes:
                continue
            after = max(bisect_right(starts, max(aside.start, aside.end - 1)), min(len(parts), 1))
            if aside.kind in POINTS and parts and self._fits(aside, parts[after - 1]):
                self._inline.append(aside)
                continue
            if aside.kind in ("comment", "inserted"):
                self._inline.append(aside)
            if aside.kind != "inserted":
                before = {"header": 0, "footer": len(parts)}.get(aside.kind, after)
                notes += [(before, note) for note in notes_for(aside)]
        notes += [(bisect_right(starts, at), note) for at, note in self._proposals]
        if not parts:
            notes.append((0, Note("There is no text to show.")))
        self._inline.sort(key=lambda aside: aside.start)
        merged: list[Part] = []
        done = 0
        for before, note in sorted(notes, key=lambda pair: pair[0]):
            merged += parts[done:before]
            done = before
            at = starts[before] if before < len(parts) else len(self._text)
            merged.append((at, at + len(note.text), note))
        return merged + parts[done:]

    def _fits(self, aside: Aside, part: Part) -> bool:
        """Returns whether an aside can stand inside a paragraph, with no box of its own."""
        short = aside.kind == "note" or len(aside.text) < LONGEST_NOTE
        return short and part[0] <= aside.start <= part[1]

    def aside_place(self, aside: Aside) -> Place:
        if aside.kind == "comment":
            first, notes = self.slab_of(max(aside.start, aside.end - 1)), notes_for(aside)
            shown = (index for index in range(first, len(self)) if self._parts[index][2] in notes)
            return Place(next(shown, first), 0)
        return Place(0 if aside.kind == "header" else len(self) - 1, 0)

    def lay_out(self, index: int) -> Slab:
        start, end, block = self._parts[index]
        before = self._parts[index - 1][2] if index else None
        after = self._parts[index + 1][2] if index + 1 < len(self) else None
        near = np.flatnonzero((self._reach[:, 0] <= end) & (self._reach[:, 1] >= start))
        setter = Typesetter(self._text, self.paper, [self._inline[i] for i in near])
        y = 0.0 if before else MARGIN
        if isinstance(block, Paragraph) and before:
            y += GAP if (block.heading or block.size > 13) and end - start < 120 else 0
            if block.role in ("footnote", "endnote") and getattr(before, "role", "") != block.role:
                setter.drawings.append(Frame(QRectF(MARGIN, y + GAP, 140, 0.7), "rule"))
                y += 2 * GAP
        y = setter.block(block, MARGIN, y, WIDTH - 2 * MARGIN)
        if isinstance(block, Table):
            y += 0 if isinstance(after, Table) and after.widths is block.widths else 1.5 * GAP
        else:
            y += GAP
        return setter.slab(y if after else y + MARGIN)

    def begin(self, painter: QPainter, seen: QRectF) -> None:
        painter.fillRect(seen.intersected(QRectF(0, 0, WIDTH, self.height)), self.paper.fill)
