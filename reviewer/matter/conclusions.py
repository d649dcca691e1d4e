"""What a lawyer has said about a whole contract, or about the matter, as opposed to one passage."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from datetime import datetime
from typing import Any

REVIEWED = "reviewed"
CHECKED = "checked"  # A second lawyer has checked the review. It comes off with the REVIEWED mark.
LAPSED_REVIEW = "lapsed review"  # Its value holds the fields of the REVIEWED mark that a change took off.
SUMMARY = "summary"  # The lawyer has confirmed the contract's summary.
OUR_PARTY = "our party"  # The name of the party that we act for here, or "" for none of them.
NAME = "name"  # What the lawyer calls the contract.
PLAYBOOK = "playbook"  # The fields of the playbook chosen for this contract alone.
# Wherever a playbook is stored, it has format 2's word for one, which that format's undo steps refer to.
STORED_PLAYBOOK = "checklist"
OTHER_PARTS = 0  # In place of a page's number: whatever was not read and is no page, such as an attachment.


@dataclass(frozen=True, slots=True)
class Conclusion:
    value: Any  # Anything that JSON can hold.
    who: str
    when: str  # ISO 8601, in UTC.


Conclusions = dict[str, Conclusion]  # By topic.


def absence_of(clause: str) -> str:
    return f"absent/{clause}"


def reading_of(page: int) -> str:
    """Returns the topic under which a lawyer records having read a page that Reviewer could not."""
    return f"read/{page}"


def page_read_in(topic: str) -> int | None:
    """Returns the page that a topic from `reading_of` is about, or None for any other topic."""
    kind, _, page = topic.partition("/")
    return int(page) if kind == "read" else None


def lapsing(conclusions: Conclusions) -> dict[str, Any]:
    """Returns the changes, by topic, that take a "reviewed" mark off and leave word of it."""
    if REVIEWED not in conclusions:
        return {}
    return {REVIEWED: None, CHECKED: None, LAPSED_REVIEW: asdict(conclusions[REVIEWED])}


def playbook_in(mark: Conclusion) -> str:
    """Returns the name of the playbook that a "reviewed" mark was made under, or "" if it had none."""
    return mark.value.get(STORED_PLAYBOOK, "")


def is_signed_off(topic: str) -> bool:
    """Returns whether a "reviewed" mark vouches for a topic. Tags and names only file a contract."""
    return topic not in (NAME, CHECKED) and not topic.startswith("tag/")


def day_of(conclusion: Conclusion) -> str:
    when = datetime.fromisoformat(conclusion.when).astimezone()
    return f"{when.day} {when:%B %Y}"


def answer_to(question_id: str) -> str:
    return f"answer/{question_id}"


def amended(conclusions: Conclusions, changes: Mapping[str, Conclusion | None]) -> Conclusions:
    return {topic: each for topic, each in {**conclusions, **changes}.items() if each}
