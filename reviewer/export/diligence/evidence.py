"""What one contract's review says of a type of clause, and of the question that goes with it."""

from collections.abc import Sequence
from dataclasses import dataclass

from reviewer.answers.answer import Span
from reviewer.answers.run_on import is_heading
from reviewer.export.scope import ExportedContract
from reviewer.matter.answering.shown_answers import ShownAnswer
from reviewer.matter.highlights import Highlight, likeliest_first
from reviewer.matter.wording import POSSIBLE

LIKELY = 0.5
_MOST_PASSAGES = 3  # Of the software's. All that a lawyer kept are quoted.


@dataclass(frozen=True)
class TypeEvidence:
    answer: ShownAnswer | None
    kept: tuple[Highlight, ...]  # Accepted or flagged.
    suggested: tuple[Highlight, ...]  # Undecided, likeliest first.
    absent: bool  # A lawyer confirmed that there is none.
    searched: bool  # Whether finding nothing says anything.

    @property
    def named(self) -> tuple[str, ...] | None:
        """The parties that the answer names, or None if it cannot be told."""
        value = self.answer.value if self.answer else None
        return (value,) if isinstance(value, str) else value

    @property
    def settled(self) -> bool:
        """Whether a lawyer has confirmed or given the answer."""
        return bool(self.answer and self.answer.settled and self.answer.value is not None)

    def spans(self, floor: float = POSSIBLE) -> list[Span]:
        """Returns the passages that a lawyer kept, or else the suggestions that are at least so likely."""
        likely = [x for x in self.suggested if (POSSIBLE if x.score is None else x.score) >= floor]
        return [(each.start, each.end) for each in self.kept or likely[:_MOST_PASSAGES]]

    @property
    def answer_spans(self) -> list[Span]:
        """The words behind the answer, with any others that a lawyer kept."""
        behind = self.answer.evidence[:_MOST_PASSAGES] if self.answer else ()
        return [*behind, *((each.start, each.end) for each in self.kept)]


def without_headings(highlights: Sequence[Highlight]) -> tuple[Highlight, ...]:
    """Leaves out the headings that were decided along with a clause's words, since they say nothing."""
    return tuple([each for each in highlights if not is_heading(each)] or highlights)


def evidence_for(contract: ExportedContract, clause_type: str, question: str = "") -> TypeEvidence:
    found = sorted(contract.by_type.get(clause_type, ()), key=likeliest_first)
    state = contract.row.state(clause_type)
    absent = state == "confirmed absent"
    return TypeEvidence(
        contract.sheet.answers.get(question) if contract.sheet else None,
        without_headings([each for each in found if each.state in ("accepted", "flagged")]),
        tuple(each for each in found if each.state == "undecided" and not absent),
        absent,
        not contract.warning and clause_type in contract.row.scope.types,
    )
