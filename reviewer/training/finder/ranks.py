"""How high a clause finder placed the marked clauses of a contract that it had not seen.

Unlike precision, this can be measured in a contract that is only half reviewed.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from reviewer.cascade.tokens import Floats, Ints

NEAR_THE_TOP = 3


@dataclass(frozen=True)
class MarkRank:
    clause: str
    document: int
    span: tuple[int, int]
    behind: int  # How many unmarked sentences of its contract were placed ahead of it.
    rival: tuple[int, int]  # The first of those.

    @property
    def near_the_top(self) -> bool:
        return self.behind < NEAR_THE_TOP


def rank_marks(
    clause: str, document: int, scores: Floats, spans: Ints, marks: Sequence[Ints]
) -> Iterator[MarkRank]:
    """Yields the rank of each marked clause, whose sentences are in `marks`, among unmarked sentences."""
    unmarked = scores.copy()
    for rows in marks:
        unmarked[rows] = -np.inf
    rival = spans[np.argmax(unmarked)].tolist()
    for rows in filter(len, marks):
        span = int(spans[rows[0], 0]), int(spans[rows[-1], 1])
        yield MarkRank(
            clause, document, span, int((unmarked >= scores[rows].max()).sum()), (rival[0], rival[1])
        )
