"""Tables: where each cell sits, with merged cells once."""

from collections.abc import Callable, Iterable

from reviewer.documents.errors import Unreadable
from reviewer.documents.word.parsed import MERGED, Item, ParsedCell, ParsedTable, RunStatus, is_shown
from reviewer.documents.word.runs import status_from_properties
from reviewer.documents.word.xml_names import VAL, Element, W, child, integer, outermost, points, value

COLUMNS = 1_000  # Word allows 63 cells in a row, but rows that do not line up make a finer grid.
_ROW, _CELL = W + "tr", W + "tc"
_MISPLACED = (W + "p", W + "tbl")  # Some programs write these straight into a table or row.

ReadBlocks = Callable[[Iterable[Element], RunStatus | None], list[Item]]


def read_table(
    table: Element, status: RunStatus | None, read: ReadBlocks, show_control: Callable[[Element], None]
) -> ParsedTable:
    boxes: list[ParsedCell] = []
    left_out: list[Item] = []  # Of deleted rows and the like. It joins a neighbouring cell as asides.
    above: dict[int, ParsedCell] = {}
    row_number = 0
    for row in outermost(table, (_ROW, *_MISPLACED)):
        row_settings = child(row, W + "trPr")
        row_status = status_from_properties(status, row_settings)
        column = max(integer(value(row_settings, "gridBefore")), 0)
        here: dict[int, ParsedCell] = {}
        before: ParsedCell | None = None
        for cell in outermost(row, (_CELL, *_MISPLACED)) if row.tag == _ROW else (row,):
            settings = child(cell, W + "tcPr")
            content = cell if cell.tag == _CELL else (cell,)
            cell_status = status_from_properties(row_status, settings)
            span = max(integer(value(settings, "gridSpan")), 1)
            if cell.getparent().tag == W + "sdtContent":
                show_control(cell.getparent().getparent())
            box = None
            if not is_shown(cell_status):
                left_out += read(content, cell_status)
            elif _continues(settings, "vMerge") and column in above and above[column].columns == span:
                box = here[column] = above[column]
                box.rows += 1
            elif _continues(settings, "hMerge") and before:
                box = before
                box.columns += span if box.row == row_number else 0
            else:
                before = here[column] = ParsedCell(
                    row_number, column, left_out + read(content, cell_status), 1, span
                )
                boxes.append(before)
                left_out = []
            if box:  # Word does not show what a cell holds once it is merged into another.
                before = None if box.row < row_number else box
                box.items += read(content, MERGED)
            if is_shown(cell_status):
                column += span
            if column > COLUMNS:
                raise Unreadable(f"A table has more columns than the limit of {COLUMNS:,}.")
        if here:
            above = here
            row_number += 1
    if not boxes:
        return ParsedTable([ParsedCell(0, 0, left_out)], ())
    boxes[-1].items += left_out
    grid = child(table, W + "tblGrid")
    widths = () if grid is None else tuple(points(x.get(W + "w")) for x in grid.iterchildren(W + "gridCol"))
    count = max(box.column + box.columns for box in boxes)
    return ParsedTable(boxes, widths[:count] if len(widths) >= count and min(widths[:count]) > 0 else ())


def _continues(settings: Element | None, direction: str) -> bool:
    merge = child(settings, W + direction)
    return merge is not None and merge.get(VAL) != "restart"
