"""A contract's proposed answers and the lawyer's word on them, merged into what is shown."""

from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property
from typing import Literal

from reviewer.answers.answer import Answer, ContractAnswers, Party, Span, Value
from reviewer.answers.questions import Question
from reviewer.answers.renewals import KeyDates, key_dates
from reviewer.answers.sides import describe_side, find_our_party, is_against_us
from reviewer.answers.values import format_value, parse_value
from reviewer.errors import UserError
from reviewer.matter.answering.answer_records import AnswerRecord, record_from
from reviewer.matter.conclusions import OUR_PARTY, SUMMARY, Conclusions, answer_to
from reviewer.matter.decisions import find_again

AnswerState = Literal["proposed", "confirmed", "corrected", "cannot tell"]

_PENDING = "It has not been worked out yet."


@dataclass(frozen=True, slots=True)
class ShownAnswer:
    question: Question
    value: Value
    state: AnswerState
    evidence: tuple[Span, ...] = ()  # Best first.
    working: str = ""
    side: str = ""  # Such as "binds us". Empty while that is unknown.
    who: str = ""
    when: str = ""
    score: float | None = None  # Only a proposal has one.
    earlier: str = ""  # What the lawyer had settled in an earlier draft, whose words were different.

    @property
    def text(self) -> str:
        """The value as the lawyer reads it, or "" if there is none."""
        return "" if self.value is None else format_value(self.question, self.value)

    @property
    def settled(self) -> bool:
        return self.state in ("confirmed", "corrected")


@dataclass(frozen=True, eq=False)
class AnswerSheet:
    """All of one contract's answers. Each part is worked out when it is first asked for."""

    proposed: ContractAnswers = field(repr=False)
    conclusions: Conclusions = field(repr=False)
    questions: tuple[Question, ...] = field(repr=False)
    our_names: tuple[str, ...] = ()
    role: str = ""  # The side that the playbook is written for.
    as_of: date = field(default_factory=date.today)
    pending: bool = False  # The proposals are out of date, or have yet to be made.
    text: str | None = field(default=None, repr=False)  # The document's, if it is loaded.

    @property
    def title(self) -> str:
        return self.proposed.title

    @property
    def parties(self) -> tuple[Party, ...]:
        return self.proposed.parties

    @property
    def us_chosen(self) -> bool:
        """Whether the lawyer has said which party we act for here, or that it is none of them."""
        chosen = self.conclusions.get(OUR_PARTY)
        return chosen is not None and (not chosen.value or self.us is not None)

    @cached_property
    def us(self) -> Party | None:
        if chosen := self.conclusions.get(OUR_PARTY):
            return find_our_party(self.parties, [chosen.value])
        return find_our_party(self.parties, self.our_names, self.role)

    @property
    def summary_confirmed(self) -> bool:
        return SUMMARY in self.conclusions and self.conclusions[SUMMARY].value

    @cached_property
    def values(self) -> dict[str, Value]:
        """Each question's value by its id: the lawyer's, or else the proposed one."""
        settled = {id: record.value for id, record in self._records.items() if not record.redrafted}
        return dict.fromkeys(question.id for question in self.questions) | self.proposed.values | settled

    @cached_property
    def answers(self) -> dict[str, ShownAnswer]:
        """Each question's answer by its id, in the order of the questions."""
        proposals = {answer.question: answer for answer in self.proposed.answers}
        return {each.id: self._merged(each, proposals.get(each.id)) for each in self.questions}

    def answer(self, question_id: str) -> ShownAnswer | None:
        """Returns one of `answers` without working out the rest, for sorting thousands of contracts."""
        if "answers" in vars(self):
            return self.answers.get(question_id)
        question = next((each for each in reversed(self.questions) if each.id == question_id), None)
        proposal = next((each for each in self.proposed.answers if each.question == question_id), None)
        return self._merged(question, proposal) if question else None

    @cached_property
    def key_dates(self) -> KeyDates:
        return key_dates(self.values, self.as_of)

    def is_against_us(self, clause_type: str) -> bool:
        """Returns whether a type of clause may work against us here, as all may while the side is unknown."""
        return is_against_us(clause_type, self._values_for_sides, self.us)

    @cached_property
    def _values_for_sides(self) -> dict[str, Value]:
        """The values, without any that names someone who is not a listed party, and so might be us."""
        names = {party.name for party in self.parties}
        return {
            id: value if isinstance(value, tuple) and names.issuperset(value) else None
            for id, value in self.values.items()
        }

    @cached_property
    def _records(self) -> dict[str, AnswerRecord]:
        records = {}
        for question in self.questions if self.conclusions else ():
            if conclusion := self.conclusions.get(answer_to(question.id)):
                records[question.id] = record = record_from(conclusion.value)
                if isinstance(conclusion.value, str):  # Format 2 kept it as typed, whatever it was.
                    with suppress(UserError):
                        value = parse_value(question, conclusion.value) or conclusion.value
                        records[question.id] = AnswerRecord(value, record.state)
        return records

    def _merged(self, question: Question, proposal: Answer | None) -> ShownAnswer:
        record = self._records.get(question.id)
        has_side = question.kind == "parties"
        side = describe_side(question, self._values_for_sides[question.id], self.us) if has_side else ""
        if record and not record.redrafted:
            said = self.conclusions[answer_to(question.id)]
            evidence = self._evidence(record)
            return ShownAnswer(
                question, record.value, record.state, evidence, record.working, side, said.who, said.when
            )
        earlier = format_value(question, record.value) if record else ""
        if not proposal:
            working = _PENDING if self.pending and not self.proposed.answers else ""
            return ShownAnswer(question, None, "cannot tell", working=working, earlier=earlier)
        return ShownAnswer(
            question,
            proposal.value,
            "cannot tell" if proposal.value is None else "proposed",
            proposal.evidence,
            proposal.working,
            side,
            score=proposal.score,
            earlier=earlier,
        )

    def _evidence(self, record: AnswerRecord) -> tuple[Span, ...]:
        """Returns where a record's words are now: a better reader may have moved them."""
        text = self.text
        marks = (
            mark if text is None or text[mark.start : mark.end] == mark.quote else find_again(mark, text)
            for mark in record.rests_on
        )
        return tuple((mark.start, mark.end) for mark in marks if mark.start < mark.end)
