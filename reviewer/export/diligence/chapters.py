"""A schedule as a chapter of the report."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import date

from reviewer.export.diligence.dates import MONTHS
from reviewer.export.diligence.rows import ScheduleRow
from reviewer.export.diligence.schedules import CONSENTS, DATES, Schedule
from reviewer.export.report_parts import cell_of, unbroken
from reviewer.export.scope import ExportScope
from reviewer.export.word_writer import Block, TableRow, WordParagraph, WordRun, WordTable, text
from reviewer.export.wording import day
from reviewer.matter.wording import count

_COLUMNS = {"Contract": 28, "Finding": 47, "Action": 25}


def schedule_chapter(scope: ExportScope, schedule: Schedule, rows: Sequence[ScheduleRow]) -> list[Block]:
    if not rows:
        return []
    remark = schedule.remark(scope)
    if any(_is_shortened(schedule, row) for row in rows):
        remark += " A clause that calls for no action yet is quoted in part here, and whole in the workbook."
    # Contracts of which the same is said share a line, except where each is to have its own.
    alike: dict[object, list[ScheduleRow]] = defaultdict(list)
    for number, row in enumerate(rows):
        alone = row.quote.words or schedule in (CONSENTS, DATES)
        alike[number if alone else (row.result, row.state, row.all_actions, *row.details.values())].append(
            row
        )
    table = WordTable(_COLUMNS, [_table_row(schedule, each) for each in alike.values()])
    return [text(schedule.name, "Heading 1"), *[text(remark.strip(), "Remark", True)] * bool(remark), table]


def _is_shortened(schedule: Schedule, row: ScheduleRow) -> bool:
    return bool(row.quote.extract) and schedule is not CONSENTS and not row.needs_action


def result_runs(row: ScheduleRow) -> list[WordRun]:
    """Returns a row's result, which is never shown without whether a lawyer has confirmed it."""
    state = WordRun(f" ({row.state.lower()})" * bool(row.state), "Accepted" if row.confirmed else "Quiet")
    return [WordRun(row.result, "Flagged" if row.needs_action else "Strong"), state]


def _table_row(schedule: Schedule, rows: Sequence[ScheduleRow]) -> TableRow:
    row = rows[0]
    names = cell_of(WordRun(count(len(rows), "contract") if rows[1:] else row.contract, "Strong"))
    names += cell_of(WordRun(row.counterparty, "Quiet")) * bool(row.counterparty and schedule is CONSENTS)
    finding = cell_of(*result_runs(row))
    for name, value in row.details.items():
        if value and name != MONTHS:
            words = day(value) if isinstance(value, date) else str(value).replace("\n", " ")
            finding += cell_of(WordRun(f"{name}: ", "Quiet"), WordRun(words))
    words = row.quote.extract if _is_shortened(schedule, row) else row.quote.words
    quote = [text(line, "Quote") for line in words.split("\n") if line]
    if quote and row.quote.section:
        quote[0] = WordParagraph(
            [WordRun(f"{unbroken(row.quote.section)}: ", "Strong"), *quote[0].runs], "Quote"
        )
    if rows[1:]:  # In the narrow first column, their names would run on for pages.
        quote = [text(each.contract, "Quote") for each in rows]
    short = sum(len(str(value)) for value in row.details.values()) < 1500
    return TableRow([names, finding, cell_of(WordRun(row.all_actions))], short, quote)
