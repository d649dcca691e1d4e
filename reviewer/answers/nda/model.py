"""The regressions behind the NDA answers.

The first scores every passage by its terms, and so gives each question a shortlist. The second scores those
again with the question's cues. The third, averaged with a forest, weighs the result as yes, no or silent.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from reviewer.answers.nda.cues import CUES, QUESTION_IDS
from reviewer.answers.nda.forest import Forest
from reviewer.answers.nda.passages import NdaPassage
from reviewer.answers.nda.terms import terms_of
from reviewer.shipped import NDA_MODEL

Floats = NDArray[np.float32]
Indices = NDArray[np.intp]

VALUES = ("yes", "no", "silent")
WEIGHTS_FILE = "weights.npz"
NEVER = -10.0  # The score of a value that training saw too seldom to learn.

_SHORTLIST = 8  # Passages for each question, at most.
_LEAST_SCORE = -5.5


@dataclass(frozen=True)
class Shortlist:
    """The passages that may bear on one question."""

    passages: Indices
    terms: Sequence[Indices]
    cues: Floats  # Passage, cue.
    signals: Floats  # For each passage, its scores, its neighbours' and its cues.
    elsewhere: Floats  # How likely the NDA is to have evidence on each question.


@dataclass(frozen=True)
class Reading:
    """What an NDA's likeliest passages say on one question."""

    best: Indices  # Passage numbers, best first.
    chances: Floats  # That each of them is evidence for yes, for no, and for neither.
    signals: Floats
    terms: Indices
    strengths: Floats  # Of each of `terms`.


@dataclass(frozen=True, eq=False)
class NdaModel:
    vocabulary: Mapping[str, int]
    passage_weights: Floats  # Term, question, and evidence for yes, for no or for either.
    passage_bias: Floats
    shortlist_weights: Sequence[Floats]  # For each question: signal, value. The last row is the bias.
    term_weights: Floats  # Question, term, value.
    signal_weights: Sequence[Floats]  # Likewise, for a reading's signals.
    forest: Forest

    def read(self, passages: Sequence[NdaPassage]) -> list[tuple[Reading, Floats]]:
        """Returns, for each question, its reading and the chance of each value. There must be a passage."""
        terms = [term_numbers(each, self.vocabulary) for each in passages]
        scores = passage_scores(terms, self.passage_weights, self.passage_bias)
        return [self.weigh(*each) for each in enumerate(shortlists(passages, terms, scores))]

    def weigh(self, question: int, shortlist: Shortlist) -> tuple[Reading, Floats]:
        reading = read_shortlist(shortlist, self.shortlist_weights[question])
        weights = self.signal_weights[question]
        from_terms = reading.strengths @ self.term_weights[question, reading.terms]
        linear = _softmax(reading.signals @ weights[:-1] + weights[-1] + from_terms)
        return reading, np.mean([linear, self.forest.predict(question, reading.signals)], axis=0)

    def save(self, path: Path) -> None:
        np.savez_compressed(
            path,
            vocabulary=np.frombuffer("\n".join(self.vocabulary).encode(), np.uint8),
            passage_weights=self.passage_weights.astype(np.float16),
            passage_bias=self.passage_bias,
            term_weights=self.term_weights.astype(np.float16),
            shortlist_weights=np.concatenate(self.shortlist_weights),
            shortlist_counts=[len(each) for each in self.shortlist_weights],
            signal_weights=np.concatenate(self.signal_weights),
            signal_counts=[len(each) for each in self.signal_weights],
            **vars(self.forest),
        )


def load_nda_model(path: Path) -> NdaModel:
    with np.load(path) as arrays:
        terms = arrays["vocabulary"].tobytes().decode().split("\n")
        return NdaModel(
            {term: number for number, term in enumerate(terms)},
            arrays["passage_weights"].astype(np.float32),
            arrays["passage_bias"],
            np.split(arrays["shortlist_weights"], np.cumsum(arrays["shortlist_counts"])[:-1]),
            arrays["term_weights"].astype(np.float32),
            np.split(arrays["signal_weights"], np.cumsum(arrays["signal_counts"])[:-1]),
            Forest(*(arrays[each.name] for each in fields(Forest))),
        )


@cache
def shipped_nda_model() -> NdaModel:
    return load_nda_model(NDA_MODEL / WEIGHTS_FILE)


def term_numbers(passage: NdaPassage, vocabulary: Mapping[str, int]) -> Indices:
    return np.array(sorted(vocabulary[term] for term in terms_of(passage) if term in vocabulary), np.intp)


def term_scale(count: int) -> float:
    """Returns what each of a passage's terms counts for, so that length alone does not make it likely."""
    return float((count + 20) ** -0.25)


def passage_scores(terms: Sequence[Indices], weights: Floats, bias: Floats) -> Floats:
    """Returns each passage's log-odds, on each question, of being evidence for yes, no and either."""
    return np.stack([weights[each].sum(axis=0) * term_scale(len(each)) + bias for each in terms])


def shortlists(passages: Sequence[NdaPassage], terms: Sequence[Indices], scores: Floats) -> list[Shortlist]:
    """Returns each question's shortlist, which always has a passage."""
    scores = scores.clip(NEVER, -NEVER)
    elsewhere = 1 / (1 + np.exp(-scores[..., :2].max(axis=0).ravel()))
    texts = [" ".join(each.lead_in + each.words) for each in passages]
    padded = np.pad(scores[..., 2], ((1, 1), (0, 0)), constant_values=NEVER)
    made = []
    for number, question in enumerate(QUESTION_IDS):
        either = scores[:, number, 2]
        best = np.argsort(-either, kind="stable")[:_SHORTLIST]
        best = best[: max(1, int((either[best] >= _LEAST_SCORE).sum()))]
        cues = np.array([[bool(cue.search(texts[x])) for cue in CUES[question]] for x in best], np.float32)
        around = padded[best, number], padded[best + 2, number], either[best] - either[best[0]]
        signals = np.column_stack([scores[best, number] / 2, *(each / 4 for each in around), cues])
        made.append(Shortlist(best, [terms[each] for each in best], cues, signals, elsewhere))
    return made


def read_shortlist(shortlist: Shortlist, weights: Floats) -> Reading:
    chances = _softmax(shortlist.signals @ weights[:-1] + weights[-1])
    order = np.argsort(chances[:, 2], kind="stable")
    chances, cues, terms = chances[order], shortlist.cues[order], [shortlist.terms[each] for each in order]
    either = 1 - chances[:, 2]
    top = np.append(chances[:, :2].max(axis=0), either[0]).clip(0.005, 0.995)
    signals = (
        np.log(top / (1 - top)) / 2,
        np.log1p(chances[:, :2].sum(axis=0)),
        shortlist.signals[:, :3].max(axis=0) / 2,
        cues[0] * either[0],
        (cues * np.sqrt(either)[:, None]).max(axis=0) * 1.5,
        shortlist.elsewhere * 0.3,
    )
    # A term counts as much as the best passage that has it, which is the first.
    found, first = np.unique(np.concatenate(terms), return_index=True)
    strengths = np.repeat(either, list(map(len, terms)))[first]
    return Reading(shortlist.passages[order], chances, np.concatenate(signals), found, strengths)


def _softmax(logits: Floats) -> Floats:
    odds = np.exp(logits - logits.max(axis=-1, keepdims=True))
    chances: Floats = odds / odds.sum(axis=-1, keepdims=True)
    return chances
