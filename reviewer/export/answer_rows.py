"""A contract's answers as rows, for the workbook, CSV and the report."""

from collections.abc import Iterator
from datetime import datetime
from typing import NamedTuple

from reviewer.answers.answer import Answer
from reviewer.answers.asking.ranking import CLOSE
from reviewer.answers.questions import QUESTIONS_BY_ID, Question
from reviewer.answers.values import CANNOT_TELL, value_as_date
from reviewer.export.diligence.dates import term_of
from reviewer.export.scope import COMPLETE, ExportedContract, ExportScope
from reviewer.export.wording import ANSWER_STATES, CELLS, CellValue, day, moment
from reviewer.matter.answering.shown_answers import ShownAnswer

NOT_QUOTED = "Not quoted"
CLOSEST, LOOSE, NOTHING_NEAR = "Closest sentence", "Closest sentence, a loose match", "Nothing comes near"


class AnswerRow(NamedTuple):
    document: str
    contract: str
    question: str
    state: str
    answer: CellValue = None
    side: str = ""
    section: str = ""
    page: int | None = None
    quote: str = ""
    working: str = ""
    who: str = ""
    when: datetime | None = None
    remarks: str = ""

    @property
    def settled(self) -> bool:
        """Whether the answer is a lawyer's, and not the software's."""
        return self.state in (ANSWER_STATES["confirmed"], ANSWER_STATES["corrected"])


ANSWER_COLUMNS = {
    "Document": 26,
    "Contract": 28,
    "Question": 24,
    "State": 20,
    "Answer": 28,
    "Side": 14,
    "Section": 14,
    "Page": 9,
    "Quote": 72,
    "Working": 40,
    "Who": 12,
    "When": 19,
    "Remarks": 30,
}
TERM_END, NOTICE_DEADLINE = "Current term ends", "Last day to give notice"


def answer_rows(contract: ExportedContract, scope: ExportScope) -> Iterator[AnswerRow]:
    """Yields a row for each question, then for the dates that follow from the answers."""
    if contract.sheet:
        for answer in contract.sheet.answers.values():
            if answer.question.id not in scope.hidden:
                yield answer_row(contract, scope, answer.question)
        yield from _date_rows(contract, scope)


def answer_row(contract: ExportedContract, scope: ExportScope, question: Question) -> AnswerRow:
    row = AnswerRow(contract.name, contract.title, question.label, CELLS["not read"])
    if contract.sheet is None or contract.document is None:
        return row
    answer = contract.sheet.answers.get(question.id)
    if question.id in contract.closest and not (answer and (answer.settled or answer.text)):
        return _closest_row(row, contract, scope, contract.closest[question.id])
    if answer is None or not (answer.settled or question.id in QUESTIONS_BY_ID or answer.text):
        return row._replace(state="Not answered")
    if answer.value is None and not answer.settled:
        if contract.reading not in COMPLETE and not answer.evidence:
            return row
    elif not (answer.settled or scope.suggestions):
        return row._replace(state=ANSWER_STATES["proposed"], answer=NOT_QUOTED)
    else:
        row = row._replace(answer=_value(answer), side=answer.side.capitalize())
    if answer.evidence and (answer.settled or scope.suggestions):
        start, end = answer.evidence[0]
        section, page, _ = contract.where_is(start, end)
        row = row._replace(section=section, page=page, quote=contract.document.text[start:end])
    return row._replace(
        state=ANSWER_STATES[answer.state],
        working=answer.working if answer.settled or scope.suggestions else "",
        who=scope.person(answer.who),
        when=moment(answer.when),
        remarks=_remarks(contract, answer),
    )


def _closest_row(
    row: AnswerRow, contract: ExportedContract, scope: ExportScope, closest: Answer
) -> AnswerRow:
    """Returns the row for a free question that no lawyer has answered: the sentence that the grid quotes."""
    assert contract.document
    if not scope.suggestions:
        return row._replace(state="Not answered")
    if not closest.evidence:
        return row._replace(state=NOTHING_NEAR) if contract.reading in COMPLETE else row
    start, end = closest.evidence[0]
    section, page, _ = contract.where_is(start, end)
    return row._replace(
        state=LOOSE if closest.score < CLOSE else CLOSEST,
        section=section,
        page=page,
        quote=contract.document.text[start:end],
        working="The software chose it. It may not settle the question.",
    )


def _value(answer: ShownAnswer) -> CellValue:
    as_date = value_as_date(answer.value) if answer.question.kind == "date" else None
    return as_date or answer.text or CANNOT_TELL


def _remarks(contract: ExportedContract, answer: ShownAnswer) -> str:
    """Returns what an amendment or an earlier draft says otherwise."""
    row = contract.row
    said = [f"{each.file.name} makes it {each.answer.text}" for each in row.amendments(answer.question.id)]
    if not said and row.amended_by and answer.value is not None:
        said.append("Possibly superseded")
    if answer.earlier:
        said.append(f"Was {answer.earlier} in an earlier draft")
    return "; ".join(said)


def _date_rows(contract: ExportedContract, scope: ExportScope) -> Iterator[AnswerRow]:
    """Yields the dates that are worked out. They are confirmed only if all that they rest on is."""
    assert contract.sheet
    term = term_of(contract, contract.sheet)
    dates, settled = term.dates, term.confirmed
    for label, value in ((TERM_END, dates.term_end), (NOTICE_DEADLINE, dates.notice_deadline)):
        if value and (settled or scope.suggestions):
            yield AnswerRow(
                contract.name,
                contract.title,
                label,
                ANSWER_STATES["confirmed" if settled else "proposed"],
                value,
                working=f"As of {day(contract.sheet.as_of)}. {term.working}",
                remarks="Possibly superseded" if contract.row.amended_by else "",
            )
