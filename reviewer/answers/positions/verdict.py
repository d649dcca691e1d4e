"""Whether a contract meets a position, and what that is judged from."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Literal, Protocol, get_args

from reviewer.answers.answer import Party, Span, Value
from reviewer.answers.positions.position import IMPORTANCES, Position
from reviewer.answers.questions import Question

Outcome = Literal["fail", "cannot tell", "not found", "pass"]

OUTCOMES: tuple[Outcome, ...] = get_args(Outcome)  # Worst first.
OUTCOME_WORDS = {"fail": "Fails", "cannot tell": "Cannot tell", "not found": "Not found", "pass": "Passes"}


class AnswerInView(Protocol):
    """A proposed answer, or one that the lawyer has settled."""

    @property
    def value(self) -> Value: ...
    @property
    def evidence(self) -> tuple[Span, ...]: ...
    @property
    def working(self) -> str: ...


@dataclass(frozen=True, slots=True)
class Presence:
    """How far a contract is known to hold a type of clause. The slider has no bearing on it."""

    # Kept by the lawyer or likely; listed but unlikely; not listed; or confirmed absent by the lawyer.
    state: Literal["found", "possible", "not found", "absent"]
    evidence: tuple[Span, ...] = ()


@dataclass(frozen=True)
class ContractTerms:
    """All that a contract's verdicts are worked out from."""

    questions: Mapping[str, Question]
    answers: Mapping[str, AnswerInView]
    presence: Callable[[str], Presence]
    parties: tuple[Party, ...] = ()
    us: Party | None = None
    settled: frozenset[str] = frozenset()  # The questions whose answers are the lawyer's.
    unmentioned: tuple[str, ...] = ()  # See mentions.py.
    caveat: str = ""  # Why the whole text cannot be said to have been searched.


@dataclass(frozen=True, slots=True)
class Overruling:
    outcome: Outcome  # What Reviewer had made of it.
    why: str = ""
    who: str = ""
    when: str = ""


@dataclass(frozen=True, slots=True)
class Verdict:
    position: Position
    outcome: Outcome
    label: str  # "Liability cap".
    found: str  # What the contract says: "3 months' fees".
    needed: str  # A sentence: "You need at least 12 months' fees."
    evidence: tuple[Span, ...] = ()  # Best first.
    working: str = ""  # How the answer was worked out, or why it cannot be told.
    question: Question | None = None  # None if the position is on a clause type.
    value: Value = None  # The question's answer.
    overruled: Overruling | None = None  # Then `outcome` is the lawyer's.

    @property
    def reason(self) -> str:
        """The whole verdict: "Liability cap: 3 months' fees. You need at least 12 months' fees. Fails."."""
        ending = f"{OUTCOME_WORDS[self.outcome]}."
        if self.overruled:
            ending = f"{OUTCOME_WORDS[self.outcome]}, says {self.overruled.who}. {self.overruled.why}".strip()
        return f"{self.label}: {self.found.rstrip('.')}. {self.needed} {ending}"


def worst_first(verdicts: Iterable[Verdict]) -> tuple[Verdict, ...]:
    """Returns verdicts by outcome and then importance. An unwanted clause that was not found comes late."""

    def rank(verdict: Verdict) -> tuple[int, bool, int]:
        harmless = verdict.outcome == "not found" and verdict.position.test == "absent"
        return OUTCOMES.index(verdict.outcome), harmless, IMPORTANCES.index(verdict.position.importance)

    return tuple(sorted(verdicts, key=rank))


def count_outcomes(verdicts: Iterable[Verdict]) -> str:
    """Returns words such as "4 fail, 2 to check, 5 pass"."""
    outcomes = [each.outcome for each in verdicts]
    failed, passed = outcomes.count("fail"), outcomes.count("pass")
    counts = (
        (failed, "fails" if failed == 1 else "fail"),
        (len(outcomes) - failed - passed, "to check"),
        (passed, "passes" if passed == 1 else "pass"),
    )
    return ", ".join(f"{number} {words}" for number, words in counts if number)
