"""The lawyer's word on a question, as it is stored, with the words that it rests on."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Literal

from reviewer.answers.answer import Value
from reviewer.answers.questions import QUESTIONS, QUESTIONS_BY_ID
from reviewer.answers.values import parse_value
from reviewer.cascade.findings import DEFAULT_RECALL, KEY_FACTS
from reviewer.errors import UserError
from reviewer.matter.conclusions import SUMMARY, Conclusion, Conclusions, answer_to
from reviewer.matter.decisions import Mark
from reviewer.matter.highlights import Highlight
from reviewer.matter.records import from_json, to_json

_QUESTION_FOR_KEY_FACT = {
    question.types[0]: question for question in QUESTIONS if question.in_summary and question.kind != "yes_no"
}


@dataclass(frozen=True)
class AnswerRecord:
    value: Value
    state: Literal["confirmed", "corrected"]
    rests_on: tuple[Mark, ...] = ()
    text: str = ""  # The fingerprint of the text that the marks' offsets index.
    working: str = ""
    redrafted: bool = False  # It was settled in an earlier draft, whose words were different.


def record_from(stored: Any) -> AnswerRecord:
    """Returns the record in a conclusion's value. Format 2 stored only what the lawyer had typed."""
    return AnswerRecord(stored, "corrected") if isinstance(stored, str) else from_json(AnswerRecord, stored)


def rests_on_any(topic: str, stored: Any, passages: Iterable[Mark]) -> bool:
    """Returns whether a conclusion is an answer that was confirmed, not typed, from one of the passages."""
    if not topic.startswith(answer_to("")) or (record := record_from(stored)).state != "confirmed":
        return False
    question = QUESTIONS_BY_ID.get(topic.removeprefix(answer_to("")))
    return any(
        passage.clause in (question.types if question else (words.clause,))
        and passage.start < words.end
        and words.start < passage.end
        for passage in passages
        for words in record.rests_on[:1]
    )


def conclusions_from_key_facts(highlights: Iterable[Highlight]) -> Conclusions:
    """Returns what the key facts decided in formats 1 and 2 amount to: answers, and a confirmed summary.

    They are worked out from the decisions each time, so that undoing one of those takes its answer back.
    """
    facts = [h for h in highlights if h.clause in KEY_FACTS and h.level <= DEFAULT_RECALL]
    seen = sorted((h for h in facts if h.who and h.value_seen), key=lambda h: (h.corrected, h.when))
    conclusions = {}
    for each in seen:
        if each.clause in _QUESTION_FOR_KEY_FACT and (record := _key_fact_record(each)):
            topic = answer_to(_QUESTION_FOR_KEY_FACT[each.clause].id)
            conclusions[topic] = Conclusion(to_json(record), each.who, each.when)
    if seen and all(each.state != "undecided" for each in facts):
        conclusions[SUMMARY] = Conclusion(True, seen[-1].who, seen[-1].when)
    return conclusions


def _key_fact_record(fact: Highlight) -> AnswerRecord | None:
    if not fact.value or fact.state == "rejected" or not (fact.corrected or fact.state == "accepted"):
        return None
    question, value = _QUESTION_FOR_KEY_FACT[fact.clause], None
    # A passage that was shown as written was accepted as a passage, and not as a value.
    if fact.corrected or len(fact.value.split()) < 6 or fact.value.split() != fact.quote.split():
        try:
            value = parse_value(question, fact.value)
        except UserError:
            value = fact.value if fact.corrected else None
    if value is None:
        return None
    marks = (Mark(fact.clause, fact.start, fact.end, fact.quote, ""),)
    return AnswerRecord(value, "corrected" if fact.corrected else "confirmed", marks)
