"""What is proposed about one contract: its title, its parties and an answer to each question."""

from dataclasses import dataclass

Value = str | tuple[str, ...] | None  # None is "cannot tell". Parties are given by their `name`.
Span = tuple[int, int]

SURE = 0.75  # A choice that is proposed with a lower score is shown as a close call.
NOT_FOUND = "No such clause was found."  # The working of a "cannot tell" that has no passage to read.


@dataclass(frozen=True, slots=True)
class Party:
    name: str  # Its legal name or, where that is blank or redacted, what the contract calls it.
    called: tuple[str, ...] = ()  # The short names that the contract gives it.
    start: int = 0
    end: int = 0


@dataclass(frozen=True, slots=True)
class Answer:
    question: str  # The question's id.
    value: Value
    score: float = 0.0
    evidence: tuple[Span, ...] = ()  # Best first.
    working: str = ""  # How the value was worked out, or why it cannot be told.


@dataclass(frozen=True, slots=True)
class ContractAnswers:
    title: str = ""
    parties: tuple[Party, ...] = ()
    answers: tuple[Answer, ...] = ()
    unmentioned: tuple[str, ...] = ()  # Clause types none of whose telltale words is in the text.

    @property
    def values(self) -> dict[str, Value]:
        """Returns each answer's value by its question's id."""
        return {answer.question: answer.value for answer in self.answers}
