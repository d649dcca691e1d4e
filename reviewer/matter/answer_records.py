"""The lawyer's word on a question, as it is stored, with the words that it rests on."""

from dataclasses import dataclass
from typing import Any, Literal

from reviewer.matter.decisions import Mark
from reviewer.matter.records import from_json

Value = str | tuple[str, ...] | None  # None is "cannot tell".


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
