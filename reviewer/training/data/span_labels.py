"""What a lawyer said of one type of clause in one document."""

from dataclasses import dataclass

Span = tuple[int, int]


@dataclass(frozen=True)
class SpanLabels:
    accepted: tuple[Span, ...] = ()
    rejected: tuple[Span, ...] = ()  # Not this type of clause.
    complete: bool = False  # They looked for every instance, so the rest of the text is not of this type.
    unsure: tuple[Span, ...] = ()  # Exceptions to that: what they flagged or have yet to decide.

    @property
    def decided(self) -> int:
        return len(self.accepted) + len(self.rejected)
