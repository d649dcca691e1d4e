"""What a lawyer has said about a whole contract, or about the matter, as opposed to one passage."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any

REVIEWED = "reviewed"


@dataclass(frozen=True, slots=True)
class Verdict:
    value: Any  # Anything that JSON can hold.
    who: str
    when: str  # ISO 8601, in UTC.


Verdicts = Mapping[str, Verdict]  # By topic.


def absence_of(clause: str) -> str:
    return f"absent/{clause}"


def answer_to(column: str) -> str:
    return f"answer/{column}"


def answer_in(verdicts: Verdicts, column: str) -> str:
    verdict = verdicts.get(answer_to(column))
    return verdict.value if verdict else ""


def amended(verdicts: Verdicts, changes: Mapping[str, Verdict | None]) -> Verdicts:
    return {topic: each for topic, each in {**verdicts, **changes}.items() if each}


def verdict_fields(verdicts: Verdicts) -> dict[str, Any]:
    return {topic: asdict(each) for topic, each in verdicts.items()}


def verdicts_from(fields: dict[str, Any]) -> Verdicts:
    return {topic: Verdict(**each) for topic, each in fields.items()}
