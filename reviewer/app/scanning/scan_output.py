"""The outcome of scanning one file, as a line of JSON or as a table to read."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from reviewer.answers.answer import Answer, ContractAnswers, Party
from reviewer.answers.clauses import Clause, group_clauses, is_painted
from reviewer.answers.contract import answer_contract
from reviewer.answers.playbook import Playbook, for_supplement, is_supplement, with_taught_types
from reviewer.answers.positions.judge import judge, presence_by_type
from reviewer.answers.positions.position import questions_by_id
from reviewer.answers.positions.verdict import ContractTerms, Verdict
from reviewer.answers.questions import QUESTIONS
from reviewer.answers.sides import describe_side, find_our_party, is_against_us
from reviewer.answers.values import format_value
from reviewer.app.scanning.batch import Scanned
from reviewer.app.scanning.scan_questions import ask_questions, quoted_lines
from reviewer.documents.document import Document
from reviewer.documents.sources import Skipped
from reviewer.documents.structure.citations import place_of, whereabouts
from reviewer.matter.file_entry import NOT_ENGLISH, PARTLY_UNREAD
from reviewer.matter.highlights import Highlight, likeliest_first, merge, visible
from reviewer.matter.storage.playbook_library import kept_playbook_for_kind
from reviewer.matter.tags import corrected

Record = dict[str, Any]

_LISTS = ("warnings", "findings", "heading_matches", "tags", "clauses", "parties", "answers", "verdicts")
_WORDS = 60  # Characters of a quote that a row has room for.


@dataclass(frozen=True)
class ScanResult:
    """What the window would show of a contract at one slider setting."""

    scanned: Scanned
    playbook: Playbook
    highlights: tuple[Highlight, ...]  # Of every type, whatever the playbook.
    clauses: tuple[Clause[Highlight], ...]
    answers: ContractAnswers
    us: Party | None
    warnings: tuple[str, ...]
    verdicts: tuple[Verdict, ...] = ()
    asked: dict[str, Answer] = field(default_factory=dict)  # Free questions, by their words.


def scan_result(
    scanned: Scanned,
    setting: int,
    playbook: Playbook | None = None,
    acting_for: Sequence[str] = (),
    ask: Sequence[str] = (),
) -> ScanResult:
    """Returns a contract's clauses and answers. With no playbook, it gets the one for its kind."""
    document, scan = scanned.document, scanned.scan
    tags = [tag.name for tag in corrected(scan.tags, {})]
    playbook = with_taught_types(playbook or kept_playbook_for_kind(tags), scan.taught)
    playbook = for_supplement(playbook) if is_supplement(tags) else playbook
    every_highlight = merge(document.text, scan, ())
    highlights = visible(every_highlight, setting)
    answers = answer_contract(document, scan.findings, playbook.questions)
    us = find_our_party(answers.parties, acting_for, playbook.role)
    warnings = [*document.warnings, *([] if scan.english else [NOT_ENGLISH])]
    if acting_for and us is None:
        warnings.append(f"No one party is named {' or '.join(acting_for)}, so no side was taken.")
    clauses = group_clauses(document, every_highlight, playbook, setting)
    terms = ContractTerms(
        questions_by_id(playbook.questions),
        {each.question: each for each in answers.answers},
        presence_by_type(every_highlight),
        answers.parties,
        us,
        unmentioned=() if playbook.for_supplement else answers.unmentioned,
        caveat=PARTLY_UNREAD if document.unread else "" if scan.english else NOT_ENGLISH,
    )
    verdicts = judge(playbook.positions, terms)
    asked = ask_questions(document, playbook, ask)
    return ScanResult(scanned, playbook, highlights, clauses, answers, us, tuple(warnings), verdicts, asked)


def notes(result: ScanResult | Skipped) -> tuple[str, ...]:
    """Returns why a file was not read, or else its warnings."""
    return (result.reason,) if isinstance(result, Skipped) else result.warnings


def record(result: ScanResult | Skipped) -> Record:
    """Returns a file's JSON record."""
    if isinstance(result, Skipped):
        failed: Record = {"path": str(result.source), "error": result.reason, "text": ""}
        return failed | {name: [] for name in _LISTS} | {"playbook": None, "acting_for": None}
    document, playbook = result.scanned.document, result.playbook
    listed = {each.key for clause in result.clauses for each in clause.members}
    return {
        "path": str(result.scanned.source),
        "text": document.text,
        "warnings": list(result.warnings),
        "findings": [
            _finding(document, each) | {"painted": each.key in listed and is_painted(each, playbook)}
            for each in result.highlights
            if each.origin == "model"
        ],
        "heading_matches": [_finding(document, x) for x in result.highlights if x.origin == "heading"],
        "tags": [{"tag": tag.name, "score": tag.score} for tag in corrected(result.scanned.scan.tags, {})],
        "clauses": [
            {"start": each.start, "end": each.end, "section": each.section or None, "types": list(each.types)}
            for each in result.clauses
        ],
        "parties": [{"name": each.name, "called": list(each.called)} for each in result.answers.parties],
        "answers": [_answer(each) for each in (*_worked_out(result), *result.asked.values())],
        "verdicts": list(map(_verdict, result.verdicts)),
        "playbook": playbook.key or playbook.name,
        "acting_for": result.us.name if result.us else None,
    }


def _worked_out(result: ScanResult) -> list[Answer]:
    quoted = {each.question for each in result.asked.values()}
    return [each for each in result.answers.answers if each.question not in quoted or each.evidence]


def _finding(document: Document, highlight: Highlight) -> Record:
    cited = whereabouts(document, highlight.start, highlight.end)
    optional = {"score": highlight.score, "value": highlight.value}
    return {
        "clause": highlight.clause,
        "start": highlight.start,
        "end": highlight.end,
        "text": highlight.quote,
        "page": cited.first_page,
        "section": cited.number or None,
    } | {name: value for name, value in optional.items() if value is not None}


def _answer(answer: Answer) -> Record:
    return {
        "question": answer.question,
        "value": list(answer.value) if isinstance(answer.value, tuple) else answer.value,
        "score": round(answer.score, 5),
        "evidence": [list(span) for span in answer.evidence],
        "working": answer.working,
    }


def _verdict(verdict: Verdict) -> Record:
    return {
        "position": verdict.position.id,
        "subject": verdict.position.subject,
        "importance": verdict.position.importance,
        "outcome": verdict.outcome,
        "reason": verdict.reason,
        "evidence": [list(span) for span in verdict.evidence],
        "working": verdict.working,
    }


def as_json(result: ScanResult | Skipped) -> str:
    # Escaped to ASCII, so that no reader splits a line at U+2028 or mistakes its encoding.
    return json.dumps(record(result)) + "\n"


def as_table(result: ScanResult | Skipped) -> str:
    """Returns a file's parties and answers, then its clauses in reading order, with the weak ones last."""
    if isinstance(result, Skipped):
        lines = [str(result.source), f"  ! Not read. {result.reason}"]
    else:
        lines = [str(result.scanned.source), *(f"  {line}".rstrip() for line in _table_lines(result))]
    return "\n".join(map(printable, lines)) + "\n\n"


def _table_lines(result: ScanResult) -> Iterator[str]:
    yield from (f"! {warning}" for warning in result.warnings)
    if tags := [f"{tag.name} ({tag.score:.2f})" for tag in corrected(result.scanned.scan.tags, {})]:
        yield f"Tags: {', '.join(tags)}"
    yield f"Playbook: {result.playbook.name}"
    for party in result.answers.parties:
        called = f" ({', '.join(party.called)})" if party.called else ""
        yield f"Party: {party.name}{called}{', for whom we act' if party == result.us else ''}"
    if result.verdicts:
        yield ""
    for verdict in result.verdicts:
        where = place_of(result.scanned.document, verdict.evidence[0][0]) if verdict.evidence else ""
        yield verdict.reason + (where and f" ({where})")
    yield from _answer_lines(result)
    yield from quoted_lines(result.scanned.document, result.asked)
    yield ""
    if clauses := sorted(result.clauses, key=lambda clause: clause.weak):
        rows = [_clause_row(result, clause) for clause in clauses]
        yield from _aligned([("Section", "Page", "Score", "Words", "Clause"), *rows])
    else:
        yield "No clause of this playbook was found in the text that was read."
    found = {each.clause for each in result.highlights}
    if missing := [name for name in result.playbook.having("expected") if name not in found]:
        yield f"Expected, but none found: {', '.join(missing)}"
    if others := sorted(name for name in found if not result.playbook.includes(name)):
        yield f"Outside this playbook: {', '.join(others)}"


def _answer_lines(result: ScanResult) -> Iterator[str]:
    questions = {question.id: question for question in (*result.playbook.questions, *QUESTIONS)}
    rows, untold = [], []
    for answer in _worked_out(result):
        question = questions[answer.question]
        if answer.value is None and not answer.evidence:
            untold.append(question.label)
            continue
        side = describe_side(question, answer.value, result.us)
        where = place_of(result.scanned.document, answer.evidence[0][0]) if answer.evidence else ""
        rows.append((question.label, where, format_value(question, answer.value) + (side and f" ({side})")))
    if rows:
        yield ""
        yield from _aligned([("Question", "Where", "Proposed answer"), *rows])
    if untold:
        yield f"Cannot tell, since nothing was found: {'; '.join(untold)}"


def _clause_row(result: ScanResult, clause: Clause[Highlight]) -> tuple[str, ...]:
    best = min((each for each in clause.members if each.clause == clause.types[0]), key=likeliest_first)
    words = " ".join(best.quote.split())
    red_flags = result.playbook.having("red flag")
    types = (
        name
        + "?" * (clause.weak or name not in clause.ticked)
        + " (red flag)" * (name in red_flags and is_against_us(name, result.answers.values, result.us))
        for name in clause.types
    )
    return (
        clause.section,
        str(result.scanned.document.page_at(clause.start) or ""),
        "heading" if best.score is None else f"{best.score:.2f}",
        words if len(words) <= _WORDS else words[: _WORDS - 1] + "…",
        ", ".join(types),
    )


def _aligned(rows: Sequence[Sequence[str]]) -> list[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["  ".join(map(str.ljust, row, widths)) for row in rows]


def printable(line: str) -> str:
    """Blanks control characters, with which a contract or a file's name could command the terminal."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", line)
