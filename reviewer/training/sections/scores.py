"""Scores a section classifier's probabilities, type by type."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from reviewer.cascade.card import ENOUGH_TO_MEASURE
from reviewer.cascade.tokens import Floats
from reviewer.training.sections.examples import SectionAnswers

_FEWEST_DOCUMENTS = 10


@dataclass(frozen=True)
class SectionScore:
    """How one type did at a probability of one half."""

    name: str
    sections: int
    documents: int
    precision: float
    recall: float
    f1: float

    @property
    def measured(self) -> bool:
        return self.sections >= ENOUGH_TO_MEASURE and self.documents >= _FEWEST_DOCUMENTS


def score_types(names: Sequence[str], answers: SectionAnswers, chances: Floats) -> list[SectionScore]:
    """Returns each type's score on the examples that may be tested on."""
    right = answers.right & answers.testable[:, None]
    given = (chances >= 0.5) & answers.judged & answers.testable[:, None]
    scores = []
    for name, due, said in zip(names, right.T, given.T, strict=True):
        hits, sections, claims = int((due & said).sum()), int(due.sum()), int(said.sum())
        shares = hits / max(claims, 1), hits / max(sections, 1), 2 * hits / max(sections + claims, 1)
        documents = len(np.unique(answers.groups[due]))
        scores.append(SectionScore(name, sections, documents, *(round(share, 3) for share in shares)))
    return scores
