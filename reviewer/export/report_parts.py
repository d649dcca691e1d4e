"""The tables and lines that the Word report is made of."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import date

from reviewer.export import docx
from reviewer.export.docx import paragraph, run, text
from reviewer.export.scope import ExportedContract
from reviewer.export.tables import dated, moment
from reviewer.export.wording import STATES, SUPERSEDED, day, likelihood
from reviewer.matter.grid import GridCell
from reviewer.matter.highlights import Highlight, doubt
from reviewer.matter.wording import excerpt, spelled

SUGGESTED = "Undecided suggestions"
UNCONFIRMED = "Proposed by software. No lawyer has confirmed these, and some will be wrong."

_EXCERPT = 280  # Characters of a suggestion. What a lawyer decided on is quoted whole.
_AROUND = 20  # Characters. With more than this around a fact's value, its words are quoted too.
_SHORT = 900  # A row with no more characters is kept on one page.


def place(contract: ExportedContract, finding: Highlight) -> str:
    section, first, last = contract.where(finding)
    pages = "" if first is None else f"p.\xa0{first}" if first == last else f"pp.\xa0{first}–{last}"
    if section.startswith("“"):  # An unnumbered heading, which is often the contract's own long title.
        section = "" if pages else f"{excerpt(section[:-1], 24)}”"
    return "\n".join(filter(None, [section.replace("§ ", "§\xa0"), pages]))


def value_in_words(value: str) -> str:
    found = dated(value)
    return day(found) if isinstance(found, date) else value


def signed(who: str, when: str) -> str:
    made = moment(when)
    return f"{who}, {day(made)}" if made else who


def state_of(state: str) -> str:
    """As a run."""
    return run(STATES[state], state.capitalize() if state in ("accepted", "flagged") else "Quiet")


def fact_row(contract: ExportedContract, cell: GridCell) -> str:
    style = "Suggestion" if cell.state == "undecided" else "Cell"
    source = next((each for each in contract.findings if each.key in cell.keys), None)
    value = run("\n".join(excerpt(value_in_words(each), 2 * _EXCERPT) for each in cell.values))
    if source and len(cell.values) == 1 and len(source.quote) > len(cell.values[0]) + _AROUND:
        value += run(f"\n“{excerpt(source.quote, 2 * _EXCERPT)}”", "Quiet")
    if cell.superseded:
        value += run(f"\n{SUPERSEDED.capitalize()}", "Flagged")
    return docx.row(
        [
            paragraph(run(spelled(cell.clause), "Strong"), "Cell"),
            paragraph(value, style),
            text(place(contract, source).replace("\n", ", ") if source else "", style),
            paragraph(state_of(cell.state), style),
        ]
    )


def decided_row(contract: ExportedContract, finding: Highlight, title: str) -> str:
    about = paragraph(run(title, "Strong"), "Cell") + paragraph(state_of(finding.state), "Cell")
    if finding.risk:
        style = "Flagged" if finding.risk == "high" else ""
        about += paragraph(run(f"{finding.risk.capitalize()} risk", style), "Cell")
    about += paragraph(run(signed(finding.who, finding.when), "Quiet"), "Cell")
    lines = [line for line in f"“{finding.quote.strip()}”".split("\n\n") if line.strip()]
    words = "".join(text(" ".join(line.split()), "Cell") for line in lines)
    if finding.value and finding.value.split() != finding.quote.split():
        value = run(value_in_words(finding.value), "Strong")
        if contract.row.cell(finding.clause).superseded:
            value += run(f"  {SUPERSEDED.capitalize()}", "Flagged")
        words = paragraph(value, "Cell") + words
    cells = [about, text(place(contract, finding), "Cell"), words + _note(finding, "Note")]
    return docx.row(cells, whole=len(finding.quote) + len(finding.note) < _SHORT)


def _note(finding: Highlight, label: str) -> str:
    return paragraph(run(f"{label}: ", "Strong") + run(finding.note), "Note") if finding.note else ""


def suggestion_rows(contract: ExportedContract, findings: Iterable[Highlight], title: str = "") -> list[str]:
    """The same words are quoted once, for all their types. With no `title`, those types head the row."""
    passages = defaultdict(list)
    for each in findings:
        passages[each.start, each.end, each.quote].append(each)
    rows = []
    for (*_, quote), group in passages.items():
        about = (f"{title or spelled(each.clause)} ({_doubt(each)})" for each in sorted(group, key=doubt))
        notes = "".join(_note(each, f"Note by {each.who}") for each in group)
        cells = [
            "".join(text(line, "Suggestion") for line in about),
            text(place(contract, group[0]), "Suggestion"),
            text(f"“{excerpt(quote, _EXCERPT)}”", "Suggestion") + notes,
        ]
        rows.append(docx.row(cells, whole=sum(len(each.note) for each in group) < _SHORT))
    return rows


def is_bare_heading(finding: Highlight) -> bool:
    return finding.origin == "heading" and not (finding.note or finding.risk)


def headings(contract: ExportedContract, findings: Iterable[Highlight]) -> list[str]:
    """Each type that headings name, and where. Their words would only repeat its name."""
    places = defaultdict(list)
    for each in findings:
        section, page, _ = contract.where(each)
        places[spelled(each.clause)].append(section or (f"p. {page}" if page else excerpt(each.quote, 40)))
    return [f"{name} ({', '.join(found)})" for name, found in sorted(places.items())]


def _doubt(finding: Highlight) -> str:
    risk = finding.risk and f"rated {finding.risk} risk by {finding.who}"
    return "; ".join(filter(None, [likelihood(finding) or "undecided", risk]))


def section(heading: str, columns: dict[str, int], rows: Sequence[str], remark: str = "") -> str:
    """Nothing if there are no rows."""
    if not rows:
        return ""
    opening = text(heading, "heading 2") + (remark and text(remark, "Remark", keep=True))
    return opening + docx.table(columns, rows)


def listed(heading: str, names: Sequence[str], remark: str = "", style: str = "Cell") -> str:
    if not names:
        return ""
    opening = text(heading, "heading 2") + (remark and text(remark, "Remark", keep=True))
    return opening + text("; ".join(names) + ".", style)
