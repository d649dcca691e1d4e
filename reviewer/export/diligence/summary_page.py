"""The report's first page: what needs action, worst first, each point with its reason and citation."""

from collections import Counter
from collections.abc import Mapping, Sequence

from reviewer.export.diligence.chapters import result_runs
from reviewer.export.diligence.rows import NOT_READ, ScheduleRow, Urgency
from reviewer.export.diligence.schedules import TO_REQUEST, Schedule
from reviewer.export.report_parts import cell_of, unbroken
from reviewer.export.scope import ExportScope
from reviewer.export.word_writer import Block, TableRow, WordParagraph, WordRun, WordTable, text
from reviewer.export.wording import day
from reviewer.matter.wording import DEALS, excerpt

_COLUMNS = {"Contract": 28, "Point and reason": 48, "Action": 24}  # A line holds about as many letters.
_LINES = 42  # That the counts and the points have between them, on one page.
_LETTERS = 105  # On a whole line.
_MOST_RESULTS = 5  # That a schedule's line counts by name.


def title_of(scope: ExportScope) -> str:
    return "Contract due diligence report" if scope.diligence else "Contract review report"


def summary_page(
    scope: ExportScope, schedules: Mapping[Schedule, Sequence[ScheduleRow]], standing: str
) -> list[Block]:
    """Returns the page. Each schedule's rows must come worst first."""
    about = [scope.matter, *["; ".join(scope.setup.acting_for[:1])] * bool(scope.setup.acting_for)]
    if scope.diligence:
        about += [DEALS.get(scope.setup.deal, "Type of deal not recorded"), f"As of {day(scope.as_of)}"]
    memo = {
        "To": scope.memo.to,
        "From": scope.memo.sender,
        "Date": day(scope.made),
        "Re": "  ·  ".join(about),
    }
    lines = [
        TableRow([cell_of(WordRun(name, "Strong")), cell_of(WordRun(words))])
        for name, words in memo.items()
        if words
    ]
    body: list[Block] = [
        text(title_of(scope), "Title"),
        WordTable({"Item": 8, "Entry": 92}, lines, headed=False),
    ]
    body += [text("Summary", "Heading 2"), text(standing, "Cell")]
    counts = {
        schedule.name: _counted(rows, schedule is not TO_REQUEST)
        for schedule, rows in schedules.items()
        if rows
    }
    body += [WordParagraph([WordRun(f"{a}. ", "Strong"), WordRun(b)], "Line") for a, b in counts.items()]
    room = _LINES - sum(len(name + words) // _LETTERS + 1.5 for name, words in counts.items())
    body.append(text("What needs action, worst first", "Heading 2"))
    points = [
        [x for x in rows if x.urgency <= Urgency.OPEN and (x.result != NOT_READ or schedule is TO_REQUEST)]
        for schedule, rows in schedules.items()  # An unread file is one point, and not one in each schedule.
    ]
    if not (shown := _that_fit(points, room)):
        nothing = "Nothing was found that needs action. The software can miss clauses."
        return [*body, text(nothing, "Cell")]
    body.append(WordTable(_COLUMNS, list(map(_point, shown))))
    notes = []
    if more := sum(map(len, points)) - len(shown):
        notes.append(f"{more:,} more {'is' if more == 1 else 'are'} in the chapters that follow.")
    if not all(row.confirmed for row in shown):
        notes.append("A point that no lawyer has confirmed is no conclusion.")
    return body + [WordParagraph([WordRun(" ".join(notes), "Quiet")], "Line")] * bool(notes)


def _counted(rows: Sequence[ScheduleRow], confirmable: bool) -> str:
    """Returns how many rows have each result, and how many of them all are confirmed."""
    results = Counter(row.result for row in rows)
    named = list(results.items())[: _MOST_RESULTS + (len(results) == _MOST_RESULTS + 1)]
    said = [f"{result}: {number:,}" for result, number in named]
    said += [f"Other: {rest:,}"] if (rest := len(rows) - sum(number for _, number in named)) else []
    confirmed = sum(row.confirmed for row in rows)
    return "; ".join(said) + "." + f" Confirmed: {confirmed:,} of {len(rows):,}." * confirmable


def _that_fit(points: Sequence[Sequence[ScheduleRow]], room: float) -> list[ScheduleRow]:
    """Returns the worst points that fit the page. Each schedule's worst is in, so that none hides another."""
    places = [(row.urgency, n, at) for n, rows in enumerate(points) for at, row in enumerate(rows[:_LINES])]
    shown = []
    for urgency, number, at in sorted(places, key=lambda x: (x[2] > 0 or x[0] == Urgency.OPEN, x)):
        room -= _height(_point(points[number][at])) + 0.5
        if room < 0:
            break
        shown.append((urgency, number, at))
    return [points[number][at] for _, number, at in sorted(shown)]


def _height(row: TableRow) -> int:
    """Returns how many lines a point takes, allowing for capitals and for a wide typeface."""

    def letters(paragraph: WordParagraph) -> float:
        return sum(1.1 * len(run.text) + 0.4 * sum(map(str.isupper, run.text)) for run in paragraph.runs)

    return max(
        sum(int(letters(paragraph) / share) + 1 for paragraph in cell)
        for cell, share in zip(row.cells, _COLUMNS.values(), strict=True)
    )


def _point(row: ScheduleRow) -> TableRow:
    where = unbroken(excerpt(row.reason_section or row.quote.section, 50))
    reason = (
        WordRun(excerpt(row.reason or str(row.details.get("Why") or row.details.get("Working") or ""), 220)),
        WordRun(f" ({where})" * bool(where), "Quiet"),
    )
    return TableRow(
        [
            cell_of(WordRun(excerpt(row.contract, 130))),
            cell_of(*result_runs(row)) + cell_of(*reason) * any(run.text for run in reason),
            cell_of(WordRun(excerpt(row.action, 130))),
        ]
    )
