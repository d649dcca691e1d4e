"""The Word report: a summary for the reader in a hurry, then each contract or each type of clause."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import BinaryIO

from reviewer.cascade.catalogue import catalogue
from reviewer.cascade.findings import KEY_FACTS
from reviewer.export import docx
from reviewer.export import report_parts as parts
from reviewer.export.docx import paragraph, run, text
from reviewer.export.report_parts import SUGGESTED, UNCONFIRMED
from reviewer.export.scope import COMPLETE, ExportedContract, ExportScope
from reviewer.export.wording import ABSENT, CELLS, KEY, LEGEND, alerts, day, tag_lines, tally
from reviewer.matter.grid import GridCell
from reviewer.matter.highlights import Highlight
from reviewer.matter.wording import count, excerpt, spelled

MOST_SUGGESTIONS = 20_000  # Some 1,500 pages. Past that they are only counted, or Word would not open it.

_TITLE = "Contract review report"
_DECIDED = ("accepted", "flagged")
_ATTENTION = {"Contract": 26, "Clause": 26, "Why": 48}
_CONTRACTS = {"Contract": 34, "Read": 14, "Reviewed by": 18, "Accepted": 11, "Flagged": 10, "Undecided": 13}
_FACTS = {"Fact": 24, "Value": 47, "Where": 15, "State": 14}
_WITHOUT = {
    "confirmed absent": (ABSENT, ""),
    "none found": (
        "None found",
        "The software can miss clauses. No lawyer has confirmed that these are absent.",
    ),
    "not read": (
        "Not read, or not searched",
        "These may be in the contract, since not all of it was searched for them.",
    ),
}


@dataclass(frozen=True)
class ContractSummary:
    """One contract's part of the first pages."""

    reading: str
    reviewed: bool
    states: Counter[str]
    row: str
    attention: list[str]
    to_check: str  # A row, if the checklist brings out something that no lawyer has confirmed.
    unread: str  # A row, unless it was read in full.
    answers: str  # A row, if the lawyer answered in any column of their own.


@dataclass(frozen=True)
class Share:
    """One contract's part of the pages on one type of clause."""

    name: str
    state: str
    decided: list[str]
    suggested: list[str]
    unquoted: int


def _summary(contract: ExportedContract, scope: ExportScope) -> ContractSummary:
    name, reviewed, whole = contract.name, contract.row.reviewed, contract.reading in COMPLETE
    counts = [
        f"{contract.states[state]:,}" if contract.document else "–" for state in (*_DECIDED, "undecided")
    ]
    cells = [
        run(name)
        + "".join(run(f"\n{line}", "Quiet") for line in (contract.family, _tags(contract, scope)) if line),
        run(contract.reading, "" if whole else "Flagged"),
        run(parts.signed(reviewed.who, reviewed.when)) if reviewed else run("Not yet", "Quiet"),
        *map(run, counts),
    ]
    answers = "".join(
        paragraph(run(f"{column.name}: ", "Strong") + run(answer), "Cell")
        for column in scope.columns
        if (answer := contract.row.answer(column))
    )
    to_check = "".join(
        text(f"{why}: {names}.", "Suggestion")
        for (confirmed, why), names in alerts(_cells(contract, scope)).items()
        if not confirmed
    )
    return ContractSummary(
        contract.reading,
        reviewed is not None,
        contract.states,
        docx.row(paragraph(cell, "Cell") for cell in cells),
        [docx.row([text(name, "Cell"), *cells]) for cells in _attention(contract, scope)],
        to_check and docx.row([text(name, "Cell"), to_check]),
        "" if whole else docx.row([text(name, "Cell"), text(contract.warning, "Cell")]),
        answers and docx.row([text(name, "Cell"), answers], whole=False),
    )


def _tags(contract: ExportedContract, scope: ExportScope) -> str:
    lines = tag_lines(contract.file, scope.suggestions)
    return f"Tags ({'. '.join(lines)})" if lines else ""


def _attention(contract: ExportedContract, scope: ExportScope) -> Iterator[tuple[str, str]]:
    raised = set()
    for each in contract.findings:
        if each.state == "flagged" or (each.state == "accepted" and each.risk == "high"):
            raised.add(each.clause)
            reasons = ["flagged"] * (each.state == "flagged") + [f"{each.risk} risk"] * bool(each.risk)
            reasons += ["red flag"] * (contract.row.cell(each.clause).role == "red flag")
            where = parts.place(contract, each).replace("\n", ", ")
            why = run(f"{', '.join(reasons).capitalize()}. ", "Flagged")
            why += run(excerpt(each.note, 400) or f"“{excerpt(each.quote, 200)}”")
            clause = run(spelled(each.clause)) + (where and run(f"\n{where}", "Quiet"))
            yield paragraph(clause, "Cell"), paragraph(why, "Cell")
    for (confirmed, why), names in alerts(
        x for x in _cells(contract, scope) if x.clause not in raised
    ).items():
        if confirmed:
            yield text(names, "Cell"), paragraph(run(f"{why}.", "Flagged"), "Cell")


def _cells(contract: ExportedContract, scope: ExportScope) -> list[GridCell]:
    return [contract.row.cell(clause) for clause in scope.clauses] if contract.document else []


def _unquoted(contract: ExportedContract) -> list[Highlight]:
    quoted = {each.key for each in contract.findings}
    return [each for each in contract.undecided if each.key not in quoted]


def render_contract(contract: ExportedContract, scope: ExportScope) -> tuple[ContractSummary, str]:
    summary, reviewed = _summary(contract, scope), contract.row.reviewed
    status = contract.file.lapsed_review or "Not marked as reviewed"
    if reviewed:
        status = f"Reviewed by {parts.signed(reviewed.who, reviewed.when)}"
        status += f", at {reviewed.value['setting']}% recall"
    pages = len(contract.document.pages) if contract.document else 0
    about = (
        ". ".join(
            filter(
                None, [status, count(pages, "page") * bool(pages), contract.family, _tags(contract, scope)]
            )
        )
        + "."
    )
    body = text(contract.name, "heading 1")
    if contract.warning:
        body += paragraph(run(f"{contract.reading}. ", "Strong") + run(contract.remarks), "Warning")
    if contract.document is None:
        return summary, body
    body += text(about if contract.warning else f"{about} {contract.remarks}".strip(), "Remark")
    cells = _cells(contract, scope)
    facts = [x for x in cells if x.values and (x.state in _DECIDED or scope.suggestions)]
    body += parts.section("Key facts", _FACTS, [parts.fact_row(contract, cell) for cell in facts])
    answers = [
        docx.row([paragraph(run(column.name, "Strong"), "Cell"), text(answer, "Cell")], whole=False)
        for column in scope.columns
        if (answer := contract.row.answer(column))
    ]
    body += parts.section("Answers", {"Question": 24, "Answer": 76}, answers)
    # The table of key facts has said all there is to say of most of them.
    told = {key for cell in facts for key in cell.keys}
    rest = [x for x in contract.findings if x.key not in told or x.note or x.risk or x.state == "flagged"]
    decided = [parts.decided_row(contract, x, spelled(x.clause)) for x in rest if x.state in _DECIDED]
    body += parts.section("Findings", {"Clause": 24, "Where": 15, "Words": 61}, decided)
    undecided = [x for x in rest if x.state == "undecided"]
    suggested = parts.suggestion_rows(contract, (x for x in undecided if not parts.is_bare_heading(x)))
    body += parts.section(SUGGESTED, {"May be": 35, "Where": 12, "Words": 53}, suggested, UNCONFIRMED)
    named = parts.headings(contract, filter(parts.is_bare_heading, undecided))
    body += parts.listed(f"{SUGGESTED}, from headings", named, style="Suggestion")
    unquoted = Counter(spelled(each.clause) for each in _unquoted(contract))
    names = [f"{name} ({number})" for name, number in sorted(unquoted.items())]
    body += parts.listed(f"{SUGGESTED}, not quoted", names, UNCONFIRMED, "Suggestion")
    for state, (heading, remark) in _WITHOUT.items():
        names = [
            spelled(x.clause) + (f" ({parts.signed(x.absent.who, x.absent.when)})" if x.absent else "")
            for x in cells
            if x.state == state
        ]
        body += parts.listed(heading, names, remark)
    return summary, body


def render_clauses(
    contract: ExportedContract, scope: ExportScope
) -> tuple[ContractSummary, dict[str, Share]]:
    found = defaultdict(list)
    for each in contract.findings:
        found[each.clause].append(each)
    unquoted, name = Counter(each.clause for each in _unquoted(contract)), contract.name
    return _summary(contract, scope), {
        clause: Share(
            name,
            contract.row.cell(clause).state if contract.document else "not read",
            [parts.decided_row(contract, x, name) for x in found[clause] if x.state in _DECIDED],
            parts.suggestion_rows(contract, (x for x in found[clause] if x.state == "undecided"), name),
            unquoted[clause],
        )
        for clause in dict.fromkeys([*scope.clauses, *found])
    }


def write_by_contract(
    file: BinaryIO, scope: ExportScope, contracts: Iterable[tuple[ContractSummary, str]]
) -> None:
    rendered = list(contracts)
    _write(file, scope, _opening(scope, [summary for summary, _ in rendered]), (body for _, body in rendered))


def write_by_clause(
    file: BinaryIO, scope: ExportScope, contracts: Iterable[tuple[ContractSummary, dict[str, Share]]]
) -> None:
    summaries, by_clause = [], defaultdict(list)
    for summary, shares in contracts:
        summaries.append(summary)
        for clause, share in shares.items():
            by_clause[clause].append(share)
    answers = [each.answers for each in summaries if each.answers]
    opening = _opening(scope, summaries, parts.section("Answers", {"Contract": 30, "Answers": 70}, answers))
    _write(file, scope, opening, (_clause(*pair) for pair in by_clause.items()))


def _clause(clause: str, shares: Sequence[Share]) -> str:
    body = text(spelled(clause), "heading 1")
    if clause not in KEY_FACTS and (entry := catalogue().get(clause)):
        body += text(entry.description, "Remark", keep=True)
    columns = {"Contract": 24, "Where": 15, "Words": 61}
    body += parts.section("Findings", columns, [row for each in shares for row in each.decided])
    body += parts.section(SUGGESTED, columns, [row for x in shares for row in x.suggested], UNCONFIRMED)
    unquoted = [f"{each.name} ({each.unquoted})" for each in shares if each.unquoted]
    body += parts.listed(f"{SUGGESTED}, not quoted", unquoted, UNCONFIRMED, "Suggestion")
    for state, (heading, _) in _WITHOUT.items():
        if names := [each.name for each in shares if each.state == state]:
            label = run(f"{heading}: ", "Strong")
            body += paragraph(label + run("; ".join(names) + "."), "Line")
    return body


def _opening(scope: ExportScope, summaries: Sequence[ContractSummary], answers: str = "") -> str:
    readings = Counter(each.reading for each in summaries)
    states = Counter[str]()
    for each in summaries:
        states.update(each.states)
    reviewed = sum(each.reviewed for each in summaries)
    accepted, flagged = states["accepted"], states["flagged"]
    body = text(_TITLE, "Title") + text(f"{scope.matter}  ·  {day(scope.made)}", "Subtitle")
    found = f"The review has accepted {count(accepted, 'finding')} and flagged {flagged:,}."
    body += text(
        f"This report covers {count(len(summaries), 'file')}: {tally(readings)}. "
        f"Marked as reviewed: {reviewed:,} of {len(summaries):,}. "
        + (found if accepted or flagged else "No finding has been accepted or flagged.")
    )
    if undecided := states["undecided"]:
        warning = f"The software made {count(undecided, 'suggestion')} that no lawyer has confirmed. "
        warning += "They are set apart in grey italics." if scope.suggestions else "They are only counted."
        body += paragraph(run("The review is not finished. ", "Strong") + run(warning), "Warning")
    body += parts.section("For attention", _ATTENTION, [row for x in summaries for row in x.attention])
    to_check = [each.to_check for each in summaries if each.to_check]
    body += parts.section("Checklist points not yet confirmed", {"Contract": 26, "To check": 74}, to_check)
    unread = [each.unread for each in summaries if each.unread]
    remark = "These may hold clauses that are not in this report."
    body += parts.section("Not read, or not in full", {"File": 30, "Why": 70}, unread, remark)
    body += parts.section("Contracts", _CONTRACTS, [each.row for each in summaries]) + answers
    body += text("How to read this report", "heading 2")
    lines = {CELLS[state]: KEY[state] for state in (*_DECIDED, "undecided", "none found")} | scope.basis
    last = next(reversed(lines))
    return body + "".join(
        paragraph(run(f"{a}: ", "Strong") + run(b), "Remark", keep=a != last) for a, b in lines.items()
    )


def _write(file: BinaryIO, scope: ExportScope, opening: str, chapters: Iterator[str]) -> None:
    first = next(chapters, "").replace("</w:pPr>", "<w:pageBreakBefore/></w:pPr>", 1)
    body = chain([opening, first], chapters, [text("")])
    docx.write_docx(file, body, f"{_TITLE}: {scope.matter}", LEGEND)
