"""The tables and lines that the Word report is made of."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import date

from reviewer.export.answer_rows import AnswerRow
from reviewer.export.diligence.quotes import cite
from reviewer.export.scope import ExportedContract
from reviewer.export.tables import dated
from reviewer.export.word_writer import Block, TableRow, WordParagraph, WordRun, WordTable, text
from reviewer.export.wording import STATES, day, likelihood, moment
from reviewer.matter.highlights import Highlight, likeliest_first
from reviewer.matter.wording import excerpt, spelled

SUGGESTED = "Undecided suggestions"
UNCONFIRMED = "Proposed by software. No lawyer has confirmed these, and some will be wrong."

_EXCERPT = 280  # Characters of a suggestion. What a lawyer decided on is quoted whole.
_SHORT = 900  # A row with no more characters is kept on one page.


def place(contract: ExportedContract, finding: Highlight) -> str:
    return unbroken(cite(contract, finding.start, finding.end)).replace(", p", "\np")


def unbroken(citation: str) -> str:
    """Returns a citation whose signs stay on the line of their numbers."""
    return citation.replace("§ ", "§\xa0").replace("p. ", "p.\xa0")


def value_in_words(value: str) -> str:
    found = dated(value)
    return day(found) if isinstance(found, date) else value


def signed(who: str, when: str) -> str:
    made = moment(when)
    return f"{who}, {day(made)}" if made else who


def cell_of(*runs: WordRun, style: str = "Cell") -> list[WordParagraph]:
    """Returns a table cell of one paragraph."""
    return [WordParagraph(runs, style)]


def _state_run(state: str) -> WordRun:
    return WordRun(STATES[state], state.capitalize() if state in ("accepted", "flagged") else "Quiet")


def answer_words(row: AnswerRow) -> str:
    """Returns an answer with its side: "Acme Ltd (binds us)"."""
    value = day(row.answer) if isinstance(row.answer, date) else str(row.answer or row.state)
    return value + (f" ({row.side.lower()})" if row.side else "")


def answer_table_row(row: AnswerRow) -> TableRow:
    style = "Cell" if row.settled else "Suggestion"
    words = [WordRun(answer_words(row), "Strong")]
    # Beside a quote, the working only repeats the answer, unless that is a computed date or there is none.
    repeats = isinstance(row.answer, str) or row.working.startswith("It says “")
    if row.working and not (row.quote and repeats):
        words.append(WordRun(f"\n{row.working}", "Quiet"))
    words += [WordRun(f"\n“{excerpt(row.quote, _EXCERPT)}”", "Quiet")] * bool(row.quote)
    words += [WordRun(f"\n{row.remarks}", "Flagged")] * bool(row.remarks)
    section = "" if row.page and row.section.startswith("“") else excerpt(row.section, 30)
    state = [WordRun(row.state, "Accepted" if row.settled else "Quiet")]
    state += [WordRun(f"\n{row.who}, {day(row.when)}", "Quiet")] if row.when else []
    cells = [
        cell_of(WordRun(row.question, "Strong")),
        cell_of(*words, style=style),
        [text(", ".join(filter(None, [section, f"p.\xa0{row.page}" * bool(row.page)])), style)],
        cell_of(*state, style=style),
    ]
    return TableRow(cells, on_one_page=len(words[0].text) < _SHORT)


def decided_row(contract: ExportedContract, finding: Highlight, title: str) -> TableRow:
    about = cell_of(WordRun(title, "Strong")) + cell_of(_state_run(finding.state))
    if finding.risk:
        about += cell_of(WordRun(f"{finding.risk.capitalize()} risk", "Flagged" * (finding.risk == "high")))
    about += cell_of(WordRun(signed(finding.who, finding.when), "Quiet"))
    lines = [line for line in f"“{finding.quote.strip()}”".split("\n\n") if line.strip()]
    words = [text(" ".join(line.split()), "Cell") for line in lines]
    if finding.value and finding.value.split() != finding.quote.split():
        words = cell_of(WordRun(value_in_words(finding.value), "Strong")) + words
    cells = [about, [text(place(contract, finding), "Cell")], words + _note(finding, "Note")]
    return TableRow(cells, on_one_page=len(finding.quote) + len(finding.note) < _SHORT)


def _note(finding: Highlight, label: str) -> list[WordParagraph]:
    return (
        cell_of(WordRun(f"{label}: ", "Strong"), WordRun(finding.note), style="Note") if finding.note else []
    )


def suggestion_rows(
    contract: ExportedContract, findings: Iterable[Highlight], title: str = ""
) -> list[TableRow]:
    """Returns a row for each passage, headed by `title` or else by all the types that it may be."""
    passages = defaultdict(list)
    for each in findings:
        passages[each.start, each.end, each.quote].append(each)
    rows = []
    for (*_, quote), group in passages.items():
        about = (
            f"{title or spelled(each.clause)} ({_doubt(each)})" for each in sorted(group, key=likeliest_first)
        )
        notes = [note for each in group for note in _note(each, f"Note by {each.who}")]
        cells = [
            [text(line, "Suggestion") for line in about],
            [text(place(contract, group[0]), "Suggestion")],
            [text(f"“{excerpt(quote, _EXCERPT)}”", "Suggestion"), *notes],
        ]
        rows.append(TableRow(cells, on_one_page=sum(len(each.note) for each in group) < _SHORT))
    return rows


def is_bare_heading(finding: Highlight) -> bool:
    return finding.origin == "heading" and not (finding.note or finding.risk)


def headings(contract: ExportedContract, findings: Iterable[Highlight]) -> list[str]:
    """Returns each type that headings name, with their places. Their words would only repeat its name."""
    places = defaultdict(list)
    for each in findings:
        section, page, _ = contract.where(each)
        places[spelled(each.clause)].append(section or (f"p. {page}" if page else excerpt(each.quote, 40)))
    return [f"{name} ({', '.join(found)})" for name, found in sorted(places.items())]


def _doubt(finding: Highlight) -> str:
    risk = finding.risk and f"rated {finding.risk} risk by {finding.who}"
    return "; ".join(filter(None, [likelihood(finding) or "undecided", risk]))


def section(heading: str, columns: dict[str, int], rows: Sequence[TableRow], remark: str = "") -> list[Block]:
    """Returns a heading and its table, or nothing if there are no rows."""
    return [*_heading(heading, remark), WordTable(columns, rows)] if rows else []


def listed(heading: str, names: Sequence[str], remark: str = "", style: str = "Cell") -> list[Block]:
    """Returns a heading and a line of names, or nothing if there are none."""
    return [*_heading(heading, remark), text("; ".join(names) + ".", style)] if names else []


def _heading(heading: str, remark: str) -> list[WordParagraph]:
    return [text(heading, "Heading 2"), *[text(remark, "Remark", keep_with_next=True)] * bool(remark)]
