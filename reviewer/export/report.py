"""The Word report: a summary, the schedules, each contract or type of clause, then scope and method."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, BinaryIO

from reviewer.cascade.catalogue import catalogue
from reviewer.cascade.findings import KEY_FACTS
from reviewer.export import report_parts as parts
from reviewer.export.answer_rows import NOT_QUOTED, answer_rows
from reviewer.export.diligence.chapters import schedule_chapter
from reviewer.export.diligence.rows import ScheduleRow, order_of
from reviewer.export.diligence.schedules import report_schedules
from reviewer.export.diligence.summary_page import summary_page, title_of
from reviewer.export.report_parts import SUGGESTED, UNCONFIRMED, cell_of
from reviewer.export.scope import COMPLETE, ExportedContract, ExportScope
from reviewer.export.word_writer import Block, TableRow, WordParagraph, WordRun, WordWriter, text
from reviewer.export.wording import ABSENT, ANSWER_KEY, ANSWER_STATES, CELLS, KEY, tag_lines, tally
from reviewer.matter.grid import GridCell
from reviewer.matter.highlights import Highlight
from reviewer.matter.wording import count, spelled

_DECIDED = ("accepted", "flagged")
_CONTRACTS = {"Contract": 31, "Read": 14, "Reviewed by": 18, "Decided": 12, "Flagged": 11, "Undecided": 14}
_ANSWERS = {"Question": 22, "Answer": 49, "Where": 14, "State": 15}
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
    """One contract's part of the schedules, and of the account of the scope."""

    reading: str
    reviewed: bool
    total: int  # Clauses, and the summary as one more, as the grid counts them.
    undecided: int
    row: TableRow
    schedules: list[list[ScheduleRow]]  # For each of the report's schedules.
    answers: TableRow | None  # If the lawyer confirmed or gave any answer.
    disagreements: int
    is_duplicate: bool


@dataclass(frozen=True)
class ClausePart:
    """One contract's part of the pages on one type of clause."""

    name: str
    state: str
    decided: list[TableRow]
    suggested: list[TableRow]
    unquoted: int


def _summary(contract: ExportedContract, scope: ExportScope) -> ContractSummary:
    name, reviewed, whole = contract.name, contract.row.reviewed, contract.reading in COMPLETE
    total, decided = contract.row.total, contract.row.decided
    flagged = contract.file.tally_under(contract.row.playbook).flagged
    counts = [f"{each:,}" if contract.document else "–" for each in (decided, flagged, total - decided)]
    lines = name * (contract.title != contract.file.name), contract.family, _tags(contract, scope)
    about = [WordRun(f"\n{line}", "Quiet") for line in lines if line]
    cells = [
        cell_of(WordRun(_heading(contract)), *about),
        cell_of(WordRun(contract.reading, "" if whole else "Flagged")),
        cell_of(
            WordRun(parts.signed(scope.person(reviewed.who), reviewed.when))
            if reviewed
            else WordRun("Not yet", "Quiet"),
            WordRun(_checked(contract, scope, "\n"), "Quiet"),
        ),
        *(cell_of(WordRun(number)) for number in counts),
    ]
    answers = [
        WordParagraph([WordRun(f"{row.question}: ", "Strong"), WordRun(parts.answer_words(row))], "Cell")
        for row in answer_rows(contract, scope)
        if row.settled
    ]
    named = cell_of(WordRun(name))
    return ContractSummary(
        contract.reading,
        reviewed is not None,
        total,
        total - decided,
        TableRow(cells),
        [each.rows(contract, scope) for each in report_schedules(scope)],
        TableRow([named, answers], on_one_page=False) if answers else None,
        len(contract.disagreements),
        bool(contract.duplicate_of),
    )


def _checked(contract: ExportedContract, scope: ExportScope, before: str) -> str:
    checked = contract.checked
    return f"{before}Checked by {parts.signed(scope.person(checked.who), checked.when)}" if checked else ""


def _heading(contract: ExportedContract) -> str:
    """Returns a contract's display name, or else the name that tells its file from the others."""
    return contract.name if contract.title == contract.file.name else contract.title


def _tags(contract: ExportedContract, scope: ExportScope) -> str:
    lines = tag_lines(contract.file, True)
    if not scope.suggestions:  # The lawyer's own come first.
        lines = lines[: any(tag.confirmed for tag in contract.file.tags)]
    return f"Tags ({'. '.join(lines)})" if lines else ""


def _cells(contract: ExportedContract, scope: ExportScope) -> list[GridCell]:
    clauses = filter(contract.row.playbook.includes, scope.clauses) if contract.document else ()
    return list(map(contract.row.cell, clauses))


def _unquoted(contract: ExportedContract) -> list[Highlight]:
    quoted = {each.key for each in contract.findings}
    return [each for each in contract.undecided if each.key not in quoted]


def render(contract: ExportedContract, scope: ExportScope) -> tuple[ContractSummary, Any]:
    """Returns a contract's summary, with its chapter or else its part of each clause type's chapter."""
    return _summary(contract, scope), (_clause_parts if scope.by_clause else _contract_chapter)(
        contract, scope
    )


def _contract_chapter(contract: ExportedContract, scope: ExportScope) -> list[Block]:
    reviewed = contract.row.reviewed
    status = contract.file.lapsed_review or "Not marked as reviewed"
    if reviewed:
        status = f"Reviewed by {parts.signed(scope.person(reviewed.who), reviewed.when)}"
        status += f", at {reviewed.value['setting']}% recall" * (not scope.for_client)
    status += _checked(contract, scope, ". ")
    pages = len(contract.document.pages) if contract.document else 0
    file_name = contract.name * (contract.title != contract.file.name)
    facts = file_name, status, count(pages, "page") * bool(pages), contract.family, _tags(contract, scope)
    about = ". ".join(filter(None, facts)) + "."
    body: list[Block] = [text(_heading(contract), "Heading 1")]
    if contract.warning:
        body.append(
            WordParagraph([WordRun(f"{contract.reading}. ", "Strong"), WordRun(contract.remarks)], "Warning")
        )
    if contract.document is None:
        return body
    body.append(text(about if contract.warning else f"{about} {contract.remarks}".strip(), "Remark"))
    cells = _cells(contract, scope)
    if contract.sheet and contract.sheet.summary_confirmed:
        body += parts.listed("Parties", contract.parties)
    else:
        body += parts.listed("Parties", contract.parties, ANSWER_STATES["proposed"] + ".", "Suggestion")
    body += _key_facts(contract, scope) + _answers(contract, scope)
    # The answers stand for the key facts, except where a lawyer has decided or written on a passage.
    rest = [
        x for x in contract.findings if x.clause not in KEY_FACTS or x.state in _DECIDED or x.note or x.risk
    ]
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
            spelled(x.clause)
            + (f" ({parts.signed(scope.person(x.absent.who), x.absent.when)})" if x.absent else "")
            for x in cells
            if x.state == state
        ]
        body += parts.listed(heading, names, remark)
    return body


def _key_facts(contract: ExportedContract, scope: ExportScope) -> list[Block]:
    """Returns the proposed key facts as one line, where the table of answers has only the lawyer's."""
    if scope.suggestions or not (scope.proposals and contract.sheet):
        return []
    facts = [
        f"{each.question.label}: {each.text}"
        for each in contract.sheet.answers.values()
        if each.state == "proposed" and each.question.in_summary and each.question.id not in scope.hidden
    ]
    return parts.listed("Summary", facts, ANSWER_STATES["proposed"] + ".", "Suggestion")


def _answers(contract: ExportedContract, scope: ExportScope) -> list[Block]:
    rows = list(answer_rows(contract, scope))
    told = [row for row in rows if row.settled or row.quote or row.answer not in (None, NOT_QUOTED)]
    body = parts.section("Answers", _ANSWERS, list(map(parts.answer_table_row, told)))
    open_questions = defaultdict(list)
    for row in rows:
        if row not in told:
            open_questions[row.state].append(row.question)
    lines = [
        WordParagraph([WordRun(f"{state}: ", "Strong"), WordRun("; ".join(questions) + ".")], "Line")
        for state, questions in open_questions.items()
    ]
    return [*body, text("Open questions", "Heading 2"), *lines] if lines and not scope.diligence else body


def _clause_parts(contract: ExportedContract, scope: ExportScope) -> dict[str, ClausePart]:
    found = defaultdict(list)
    for each in contract.findings:
        found[each.clause].append(each)
    unquoted, name = Counter(each.clause for each in _unquoted(contract)), contract.name
    return {
        clause: ClausePart(
            name,
            contract.row.cell(clause).state if contract.document else "not read",
            [parts.decided_row(contract, x, name) for x in found[clause] if x.state in _DECIDED],
            parts.suggestion_rows(contract, (x for x in found[clause] if x.state == "undecided"), name),
            unquoted[clause],
        )
        for clause in dict.fromkeys([*scope.clauses, *found])
    }


def write(file: BinaryIO, scope: ExportScope, contracts: Iterable[tuple[ContractSummary, Any]]) -> None:
    """Writes the report from what `render` returned for each contract."""
    summaries = []

    def chapters() -> Iterator[list[Block]]:
        by_clause = defaultdict(list)
        for summary, content in contracts:
            summaries.append(summary)
            if scope.by_clause:
                for clause, part in content.items():
                    by_clause[clause].append(part)
            else:
                yield content
        yield from (_clause_chapter(*pair) for pair in by_clause.items())

    writer = WordWriter(f"{title_of(scope)}: {scope.matter}", scope.legend, scope.memo.template)
    for number, chapter in enumerate(chapters()):
        writer.add(chapter if number else _on_a_new_page(chapter))
    schedules = {
        schedule: sorted((row for each in summaries for row in each.schedules[number]), key=order_of)
        for number, schedule in enumerate(report_schedules(scope))
    }
    writer.add(summary_page(scope, schedules, _standing(summaries)), at_start=True)
    blocks = [block for pair in schedules.items() for block in schedule_chapter(scope, *pair)]
    writer.add(_on_a_new_page(blocks), at_start=True)
    writer.add(_on_a_new_page(_scope_and_method(scope, summaries)))
    writer.save(file)


def _on_a_new_page(blocks: list[Block]) -> list[Block]:
    return [x._replace(new_page=True) for x in blocks[:1] if isinstance(x, WordParagraph)] + blocks[1:]


def _clause_chapter(clause: str, contracts: Sequence[ClausePart]) -> list[Block]:
    body: list[Block] = [text(spelled(clause), "Heading 1")]
    if clause not in KEY_FACTS and (entry := catalogue().get(clause)):
        body.append(text(entry.description, "Remark", keep_with_next=True))
    columns = {"Contract": 24, "Where": 15, "Words": 61}
    body += parts.section("Findings", columns, [row for each in contracts for row in each.decided])
    body += parts.section(SUGGESTED, columns, [row for x in contracts for row in x.suggested], UNCONFIRMED)
    unquoted = [f"{each.name} ({each.unquoted})" for each in contracts if each.unquoted]
    body += parts.listed(f"{SUGGESTED}, not quoted", unquoted, UNCONFIRMED, "Suggestion")
    for state, (heading, _) in _WITHOUT.items():
        if names := [each.name for each in contracts if each.state == state]:
            label = WordRun(f"{heading}: ", "Strong")
            body.append(WordParagraph([label, WordRun("; ".join(names) + ".")], "Line"))
    return body


def _standing(summaries: Sequence[ContractSummary]) -> str:
    """Returns what the report covers, and how far the review has gone."""
    readings, reviewed = Counter(each.reading for each in summaries), sum(x.reviewed for x in summaries)
    said = f"This report covers {count(len(summaries), 'file')}: {tally(readings)}. "
    distinct = [each for each in summaries if not each.is_duplicate]
    if copies := len(summaries) - len(distinct):
        said += f"The schedules leave out {count(copies, 'duplicate')}. "
    said += f"Marked as reviewed: {reviewed:,} of {len(summaries):,}."
    if undecided := sum(each.undecided for each in distinct):
        total = sum(each.total for each in distinct)
        said += f" The review is not finished. Clauses and summaries undecided: {undecided:,} of {total:,}."
    if disputed := sum(each.disagreements for each in distinct):
        said += f" The reviewers have yet to settle {count(disputed, 'point')}, shown here as undecided."
    return said


def _scope_and_method(scope: ExportScope, summaries: Sequence[ContractSummary]) -> list[Block]:
    body: list[Block] = [text("Scope and method", "Heading 1"), text(_standing(summaries))]
    body += parts.section("Contracts", _CONTRACTS, [each.row for each in summaries])
    answers = [each.answers for each in summaries if each.answers and scope.by_clause]
    body += parts.section("Answers", {"Contract": 30, "Answers": 70}, answers)
    body.append(text("How to read this report", "Heading 2"))
    lines = {CELLS[state]: KEY[state] for state in (*_DECIDED, "undecided", "none found")}
    lines |= {ANSWER_STATES[state]: ANSWER_KEY[state] for state in ("proposed", "cannot tell")} | scope.basis
    last = next(reversed(lines))
    return body + [
        WordParagraph([WordRun(f"{a}: ", "Strong"), WordRun(b)], "Remark", a != last)
        for a, b in lines.items()
    ]
