"""Lets the training NDAs with the most similar wording vote on an answer, since many NDAs share a form."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

_SHARPNESS = 4  # A vote counts for its similarity to this power.
_PRIOR_VOTES = 0.02  # What the other models count for, so that they decide when no NDA is similar.


@dataclass(frozen=True, eq=False)
class Neighbours:
    """For each question, a unit TF-IDF vector of each training NDA's likeliest passages, and its answer."""

    idf: NDArray[np.float16]  # Question, term.
    vector_bounds: NDArray[np.int32]  # Question, NDA: where its entries start. Then where the last one's end.
    vector_terms: NDArray[np.int32]
    vector_values: NDArray[np.float16]
    answers: NDArray[np.int8]  # Question, NDA.

    def vote(
        self,
        question: int,
        terms: NDArray[np.intp],
        strengths: NDArray[np.float32],
        prior: NDArray[np.float32],
    ) -> NDArray[np.float32]:
        """Returns each value's share of the votes, given an NDA's terms and the other models' chances."""
        vector = np.zeros(self.idf.shape[1], np.float32)
        vector[terms] = unit_tf_idf(strengths, self.idf[question, terms])
        bounds = self.vector_bounds[question]
        entries = slice(bounds[0], bounds[-1])
        products = vector[self.vector_terms[entries]] * self.vector_values[entries]
        similarities = np.diff(np.r_[0, products.cumsum(dtype=np.float64)][bounds - bounds[0]])
        votes = np.bincount(self.answers[question], similarities**_SHARPNESS, len(prior))
        return np.asarray((votes + _PRIOR_VOTES * prior) / (votes.sum() + _PRIOR_VOTES), np.float32)


def unit_tf_idf(strengths: NDArray[np.float32], idf: NDArray[np.float16]) -> NDArray[np.float32]:
    """Returns a vector's values. `strengths` has the chance that each term's passage is evidence."""
    values = np.sqrt(strengths.clip(0)) * idf
    return np.asarray(values / (np.linalg.norm(values) + 1e-9), np.float32)
