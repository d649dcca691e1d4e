"""The rows of the grid, the findings and the list of what was read, for the workbook and for CSV."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import date, datetime
from typing import NamedTuple

from reviewer.cascade.findings import KEY_FACTS
from reviewer.export.answer_rows import CLOSEST, LOOSE, AnswerRow, answer_row
from reviewer.export.scope import COMPLETE, IN_FULL, ExportedContract, ExportScope
from reviewer.export.wording import (
    ABSENT,
    ANSWER_STATES,
    CELLS,
    STATES,
    SUPERSEDED,
    CellValue,
    alerts,
    cell_likelihood,
    likelihood,
    moment,
    short_value,
    tag_lines,
)
from reviewer.matter.grid import GridCell
from reviewer.matter.storage.grid_cache import WORDS
from reviewer.matter.wording import count, excerpt, spelled

_LONGEST_CELL = 32_767  # UTF-16 units, in Excel.
_ALWAYS_FITS = 16_000  # Characters, of up to two units each.
_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d")
_SHORT = 100  # A longer quote is not repeated as its own value.


class FindingRow(NamedTuple):
    """A row of the findings. One whose state is no decision says that a contract or a clause is missing."""

    document: str
    clause: str
    state: str
    risk: str = ""
    section: str = ""
    page: int | None = None
    quote: str = ""
    value: CellValue = None
    note: str = ""
    who: str = ""
    when: datetime | None = None
    remarks: str = ""


FINDING_COLUMNS = {
    "Document": 28,
    "Clause type": 24,
    "State": 23,
    "Risk": 10,
    "Section": 22,
    "Page": 9,
    "Quote": 72,
    "Value": 20,
    "Note": 34,
    "Who": 12,
    "When": 19,
    "Remarks": 26,
}
_READING_COLUMNS = {
    "Document": 36,
    "Read": 17,
    "Pages": 9,
    "Details": 70,
    "Reviewed by": 14,
    "Reviewed on": 19,
    "At recall": 12,
    "Accepted": 12,
    "Flagged": 11,
    "Rejected": 12,
    "Undecided": 13,
    "Checked by": 14,
}


class GridValue(NamedTuple):
    """A cell of the grid. A date stays one, so the words on either side of it are kept apart."""

    value: CellValue
    state: str = ""
    before: str = ""
    after: str = ""


def dated(value: str) -> date | str:
    if _ISO_DATE.fullmatch(value):
        with suppress(ValueError):
            return date.fromisoformat(value)
    return value


def finding_rows(contract: ExportedContract, scope: ExportScope) -> Iterator[FindingRow]:
    name, row = contract.name, contract.row
    if contract.reading != IN_FULL:
        yield FindingRow(name, "", contract.reading, remarks=contract.warning or contract.remarks)
    if contract.disputes and contract.reading == IN_FULL:
        yield FindingRow(name, "", "Not settled", remarks=contract.disputes)
    if contract.reading in COMPLETE and not contract.table_findings:
        hidden = len(contract.undecided)
        said = f"{count(hidden, 'undecided suggestion')} left out." if hidden else ""
        yield FindingRow(name, "", CELLS["undecided" if hidden else "none found"], remarks=said)
    for each in contract.table_findings:
        section, page, _ = contract.where(each)
        remarks = likelihood(each)
        if row.amended_by and each.clause in KEY_FACTS:
            remarks = "; ".join(filter(None, [remarks, SUPERSEDED]))
        if not each.deliberate:
            remarks = "left unticked, or dismissed with others"
        value = dated(each.value or "") if each.value else None
        yield FindingRow(
            name,
            spelled(each.clause),
            STATES[each.state],
            each.risk.capitalize(),
            section,
            page,
            each.quote,
            value if len(each.quote) < _SHORT else short_value(each) and value,
            each.note,
            each.who,
            moment(each.when),
            remarks.capitalize(),
        )
    for clause in (*KEY_FACTS, *scope.clauses):
        if row.state(clause) == "confirmed absent" and (absent := row.cell(clause).absent):
            yield FindingRow(
                name, spelled(clause), ABSENT, who=scope.person(absent.who), when=moment(absent.when)
            )


def grid_columns(scope: ExportScope) -> list[tuple[str, int]]:
    about = [
        ("Document", 30),
        ("Review", 20),
        ("Family", 20),
        ("Tags", 30),
        ("Contract", 30),
        ("Parties", 34),
    ]
    questions = [(question.label, 34) for question in scope.questions]
    clauses = [(spelled(clause), 38) for clause in scope.clauses]
    return [*about, ("Playbook alerts", 44), *questions, *clauses]


def grid_row(contract: ExportedContract, scope: ExportScope) -> list[GridValue]:
    row = contract.row
    progress = (
        f"Reviewed by {scope.person(row.reviewed.who)}"
        if row.reviewed
        else row.file.lapsed_review or "Not marked reviewed"
    )
    if contract.disputes:
        progress = contract.disputes
    if contract.checked:
        progress += f", checked by {scope.person(contract.checked.who)}"
    lines = [contract.reading] * (contract.reading != IN_FULL)
    if contract.duplicate_of:
        lines.append(f"Same as {contract.duplicate_of}")
    if contract.document:
        lines += [progress, f"{row.decided:,} of {row.total:,} decided"]
    entries = [
        GridValue(contract.name, "name"),
        GridValue("\n".join(lines), "" if contract.reading in COMPLETE else "not read"),
        GridValue(contract.family),
        _tags(contract, scope),
        GridValue(contract.title),
        _parties(contract),
    ]
    cells = [row.cell(clause) for clause in scope.clauses]
    raised = alerts(cells, likelihoods=not scope.for_client)
    state = "flagged" if any(confirmed for confirmed, _ in raised) else "undecided" * bool(raised)
    entries.append(GridValue("\n".join(f"{why}: {names}" for (_, why), names in raised.items()), state))
    entries += [_answer_value(answer_row(contract, scope, question)) for question in scope.questions]
    if contract.document is None:
        return entries + [GridValue(CELLS["not read"], "not read")] * len(cells)
    return entries + [_clause_value(cell, scope) for cell in cells]


def _tags(contract: ExportedContract, scope: ExportScope) -> GridValue:
    file = contract.file
    if not file.tags:
        return GridValue("No tag" if file.taggers else "Not tagged", "none found")
    state = "accepted" if all(tag.confirmed for tag in file.tags) else "undecided"
    return GridValue("\n".join(tag_lines(file, scope.suggestions)), state)


def _parties(contract: ExportedContract) -> GridValue:
    if not (contract.sheet and contract.parties):
        return GridValue(ANSWER_STATES["cannot tell"] if contract.sheet else CELLS["not read"], "none found")
    return GridValue("\n".join(contract.parties), *_answer_look(contract.sheet.summary_confirmed))


def _answer_look(settled: bool) -> tuple[str, str]:
    """Returns the state in which an answer is drawn, and the words before it."""
    return ("accepted", "Confirmed: ") if settled else ("undecided", "Proposed: ")


def _answer_value(row: AnswerRow) -> GridValue:
    if row.state in (CLOSEST, LOOSE) and row.quote:
        place = ", ".join(filter(None, [row.section, f"p. {row.page}" * bool(row.page)]))
        return GridValue(
            f"“{excerpt(row.quote, WORDS)}”", "undecided", f"{row.state}: ", place and f" ({place})"
        )
    if row.answer is None:
        return GridValue(row.state, "not read" if row.state == CELLS["not read"] else "none found")
    extras = "; ".join(filter(None, [row.side.lower(), row.remarks]))
    state, label = _answer_look(row.settled)
    return GridValue(row.answer, state, label, f" ({extras})" if extras else "")


def _clause_value(cell: GridCell, scope: ExportScope) -> GridValue:
    label = CELLS[cell.state]
    if cell.state not in STATES:
        return GridValue(label, cell.state)
    if cell.state == "undecided" and not scope.suggestions:
        return GridValue(f"{count(cell.undecided, 'undecided suggestion')}, not quoted", cell.state)
    extras = [cell.side] if cell.side else []
    if doubt := cell_likelihood(cell):
        extras.append(doubt)
    if cell.risk:
        extras.append(f"{cell.risk} risk")
    if cell.count > 1:
        extras.append(f"{cell.count - 1} more")
    return GridValue(
        excerpt(cell.words, WORDS), cell.state, f"{label}: ", f" ({'; '.join(extras)})" if extras else ""
    )


def reading_columns(scope: ExportScope) -> dict[str, int]:
    internal = ("At recall", "Rejected") if scope.for_client else ()
    return {name: width for name, width in _READING_COLUMNS.items() if name not in internal}


def reading_row(contract: ExportedContract, scope: ExportScope) -> list[CellValue]:
    document, reviewed = contract.document, contract.row.reviewed
    counts = [contract.states[state] for state in ("accepted", "flagged", "rejected", "undecided")]
    values: list[CellValue] = [
        contract.name,
        contract.reading,
        len(document.pages) or None if document else None,
        contract.remarks,
        scope.person(reviewed.who) if reviewed else None,
        moment(reviewed.when) if reviewed else None,
        f"{reviewed.value['setting']}%" if reviewed else None,
        *(counts if document else [None] * len(counts)),
        scope.person(contract.checked.who) if contract.checked else None,
    ]
    by_name = dict(zip(_READING_COLUMNS, values, strict=True))
    return [by_name[name] for name in reading_columns(scope)]


def split_long_row(row: Sequence[CellValue]) -> Sequence[Sequence[CellValue]]:
    """Returns the row, as several if a text is too long for a cell."""
    if not [value for value in row if type(value) is str and len(value) > _ALWAYS_FITS]:
        return (row,)
    return continued_rows([_split_text(value) if isinstance(value, str) else [value] for value in row])


def continued_rows(columns: Sequence[Sequence[CellValue]]) -> list[list[CellValue]]:
    """Returns the rows that hold each column's parts. A value of one part repeats, for sorting."""
    return [
        [
            parts[0]
            if len(parts) == 1
            else f"[Part {line + 1} of {len(parts)}] {parts[line]}"
            if line < len(parts)
            else None
            for parts in columns
        ]
        for line in range(max(map(len, columns)))
    ]


def _split_text(text: str) -> list[CellValue]:
    if len(text.encode("utf-16-le", "surrogatepass")) < 2 * _LONGEST_CELL:
        return [text]
    return [text[at : at + _ALWAYS_FITS] for at in range(0, len(text), _ALWAYS_FITS)]
