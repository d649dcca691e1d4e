"""What a lawyer has said about a passage, and how it finds its words again in a changed text."""

import hashlib
import re
from dataclasses import dataclass, replace
from typing import Literal

State = Literal["undecided", "accepted", "rejected", "flagged"]
Origin = Literal["model", "heading", "lawyer"]
Risk = Literal["", "low", "medium", "high"]

RISKS: tuple[Risk, ...] = ("", "low", "medium", "high")

_CONTEXT = 40


@dataclass(frozen=True, slots=True)
class Mark:
    """Some words, and the type of clause they are taken for."""

    clause: str
    start: int  # Equal to `end` when the words are not in the present text.
    end: int
    quote: str
    before: str  # The words just ahead, which tell one "Acme Ltd" from another.


@dataclass(frozen=True, slots=True)
class Decision:
    key: str
    document: str  # The hash of the file.
    text: str  # The fingerprint of the text that the offsets index.
    origin: Origin
    model: str  # The model that proposed it. Empty for a clause that the lawyer added.
    proposed: Mark
    mark: Mark  # As the lawyer has left it.
    score: float | None = None
    proposed_value: str | None = None
    state: State = "undecided"
    note: str = ""
    value: str | None = None  # A key fact as corrected in format 1 or 2, before there were answers.
    who: str = ""
    when: str = ""  # ISO 8601, in UTC.
    risk: Risk = ""
    redrafted: bool = False  # It was decided in an earlier draft, whose words were different.
    earlier_state: State = "undecided"  # What it was in that draft.
    earlier_risk: Risk = ""
    deliberate: bool = True  # False if it was only left unticked or dismissed in bulk, which teaches nothing.
    value_seen: bool = True  # It is of format 1 or 2, where accepting a key fact confirmed its value too.

    @property
    def says_nothing(self) -> bool:
        """Returns whether it leaves a proposal just as it was made."""
        source = self.key, self.document, self.text, self.origin, self.model
        blank = Decision(*source, self.proposed, self.proposed, self.score, self.proposed_value)
        return self.origin != "lawyer" and replace(self, who="", when="", value_seen=True) == blank


def fingerprint(text: str) -> str:
    return hashlib.sha256(text.encode("utf-8", "surrogatepass")).hexdigest()[:16]


def mark_in(text: str, clause: str, start: int, end: int) -> Mark:
    return Mark(clause, start, end, text[start:end], text[max(start - _CONTEXT, 0) : start])


def carried_to(text: str, decisions: list[Decision], now: str = "") -> list[Decision]:
    """Returns the decisions with offsets into `text`, which OCR or a better reader may have changed.

    `now` is the text's fingerprint, if the caller has it already.
    """
    now = now or fingerprint(text)
    return [
        old
        if old.text == now
        else replace(old, text=now, proposed=find_again(old.proposed, text), mark=find_again(old.mark, text))
        for old in decisions
    ]


def find_again(mark: Mark, text: str) -> Mark:
    words = r"\s*".join(map(re.escape, mark.quote.split()))
    before = "".join(mark.before.split())

    def distance(match: re.Match[str]) -> tuple[bool, int]:
        ahead = "".join(text[max(match.start() - 2 * _CONTEXT, 0) : match.start()].split())
        return not ahead.endswith(before), abs(match.start() - mark.start)

    best = min(re.finditer(words, text), key=distance, default=None)
    return mark_in(text, mark.clause, *best.span()) if best else replace(mark, start=0, end=0)
