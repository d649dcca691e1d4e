"""Fits one clause type's score by ridge regression, with NumPy alone."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from reviewer.cascade.quick import BUCKETS, FIRST_STEM, EncodedDocument, Placed, Space
from reviewer.cascade.tokens import Floats, Ints, Mask
from reviewer.training.data.span_labels import Span, SpanLabels

# These were chosen on the training split of ContractNLI: see benchmarks/teaching/few_examples.py.
MEANING = 0.2  # The encoder's share of the likeness between two sentences. The rest is their words.
_SHRINK = 0.03  # Directions in which contracts vary less than this, against the mean, are not stretched.
_RARE = 0.25  # The weight of words that were seen only once.
_STEMS = 1.4  # The weight of stems, against tokens.
_LIKELY = 0.6  # An undecided sentence that scores this share of an example's score may well be one.

_SAMPLE = 8000  # Sentences from which what is usual is worked out.
_MOST = 400  # Sentences of each kind (accepted, rejected, passed over) that a type learns from.

Sentence = tuple[int, int]  # A document's place in the list, and a row of it.


class RidgeTarget(NamedTuple):
    score: float
    ridge: float  # The larger it is, the less the sentence counts.


_DECIDED = RidgeTarget(0, 0.6), RidgeTarget(1, 0.6)  # Rejected, then accepted.
_ADAPTER_DECIDED = RidgeTarget(-1, 0.1), RidgeTarget(1, 0.1)
_PASSED_OVER, _GUESSED = RidgeTarget(0, 1.5), RidgeTarget(1, 1.0)


@dataclass(frozen=True)
class QuickExamples:
    name: str
    description: str
    named: EncodedDocument | None  # The name, read as if it were one more example. An adapter has none.
    said: dict[int, SpanLabels] = field(default_factory=dict)  # By the document's place in the list.

    @property
    def accepted(self) -> int:
        return sum(len(said.accepted) for said in self.said.values())


def fit_space(readings: Sequence[EncodedDocument], adapts: bool = False) -> Space:
    """Returns what is usual in these contracts. An adapter looks for the same words, so it uses no stems."""
    step = 1 + sum(map(len, readings)) // _SAMPLE
    states = np.concatenate([reading.states[::step] for reading in readings]).astype(np.float32)
    centre = states.mean(axis=0)
    sizes, axes = np.linalg.eigh((states - centre).T @ (states - centre) / len(states))
    shrink = _SHRINK + (len(sizes) / len(states)) ** 2  # A few sentences cannot tell the directions apart.
    whitening = axes / np.sqrt(sizes.clip(0) + shrink * sizes.mean() + 1e-9)
    seen = np.bincount(np.concatenate([reading.buckets for reading in readings]), minlength=BUCKETS)
    idf = np.log((2 + sum(map(len, readings))) / (1 + seen)).clip(0.1) * np.where(seen > 1, 1, _RARE)
    idf[FIRST_STEM:] *= 0 if adapts else _STEMS
    return Space(centre, whitening.astype(np.float32), idf.astype(np.float32))


def rows_under(reading: EncodedDocument, spans: Sequence[Span]) -> Ints:
    return np.unique(np.concatenate([np.zeros(0, np.int64), *(reading.under(*span) for span in spans)]))


def unmarked(reading: EncodedDocument, said: SpanLabels) -> Mask:
    """Returns the sentences that were not rejected, and share no passage with an accepted or doubtful one."""
    free = ~np.isin(reading.passages, reading.passages[rows_under(reading, said.accepted)])
    for start, end in said.unsure:
        free &= (reading.spans[:, 1] <= start) | (reading.spans[:, 0] >= end)
    free[rows_under(reading, said.rejected)] = False
    return free


class RidgeFit:
    """One type's regression. `meaning` 0 gives the plain keyword model.

    Besides what was decided, it learns what sets the examples apart from the rest of their contracts. Unless
    a contract is finished, the sentences of it that look like examples are left out of that.
    """

    def __init__(
        self, subject: QuickExamples, placed: Sequence[Placed], space: Space, meaning: float
    ) -> None:
        self._said, self._placed, self._meaning = subject.said, list(placed), meaning
        self._contracts = len(placed)
        self._targets: dict[Sentence, RidgeTarget] = {}
        for accepted, target in enumerate(_DECIDED if subject.named else _ADAPTER_DECIDED):
            rows = [
                (n, row)
                for n, said in subject.said.items()
                for row in rows_under(
                    placed[n].reading, said.accepted if accepted else said.rejected
                ).tolist()
            ]
            self._targets |= dict.fromkeys(rows[-_MOST:], target)
        if subject.named:
            self._placed.append(space.place(subject.named))
            self._targets[len(placed), 0] = _DECIDED[True]
        self._solve()
        if subject.named:
            self._add(self._passed_over(), _PASSED_OVER)

    def scores(self, placed: Placed) -> Floats:
        return placed.scores(self.by_meaning, self.by_word)

    def scores_without(self, document: int) -> Floats:
        """Returns a document's scores from the model that would be fitted without it."""
        held = self._owners == document
        if not held.any():
            return self.scores(self._placed[document])
        block = np.linalg.solve(self._inverse[np.ix_(held, held)], self._alphas[held])
        return self._placed[document].scores(*self._weights(self._alphas - self._inverse[:, held] @ block))

    def example_score(self) -> float | None:
        """Returns what a contract's best example scores, on average, when that contract is left out."""
        marked = {n: rows_under(self._placed[n].reading, x.accepted) for n, x in self._said.items()}
        best = [self.scores_without(n)[rows].max() for n, rows in marked.items() if len(rows)]
        return float(np.mean(best)) if len(best) > 1 else None

    def learn_from_guesses(self) -> None:
        """Takes the best sentence of each contract with no example as a faint one, if it is likely enough."""
        if (usual := self.example_score()) is None:
            return
        guesses = []
        for n, placed in enumerate(self._placed[: self._contracts]):
            said, reading = self._said.get(n, SpanLabels()), placed.reading
            if len(reading) and not (said.accepted or said.complete):
                open_ = unmarked(reading, SpanLabels(rejected=said.rejected)) & ~reading.is_heading
                scores = np.where(open_, self.scores(placed), -np.inf)
                if scores.max() > _LIKELY * usual > 0:
                    guesses.append((n, int(scores.argmax())))
        self._add(guesses, _GUESSED)

    def _passed_over(self) -> list[Sentence]:
        """Returns the unmarked sentences, of finished contracts and those with examples, that score most."""
        found, usual = [], self.example_score()
        for n, said in self._said.items():
            if said.complete or (said.accepted and usual):
                scores = self.scores(self._placed[n])
                free = unmarked(self._placed[n].reading, said)
                if usual and not said.complete:
                    free &= scores < _LIKELY * usual
                found += [(-scores[row], n, row) for row in np.flatnonzero(free).tolist()]
        return [(n, row) for _, n, row in sorted(found)[:_MOST]]

    def _add(self, sentences: list[Sentence], target: RidgeTarget) -> None:
        if sentences:
            self._targets = dict.fromkeys(sentences, target) | self._targets
            self._solve()

    def _solve(self) -> None:
        rows = [(self._placed[n], row) for n, row in self._targets]
        self._owners = np.array([n for n, _ in self._targets])
        self._dense = np.stack([placed.meaning[row] for placed, row in rows])
        cuts = [slice(*np.searchsorted(placed.reading.rows, (row, row + 1))) for placed, row in rows]
        self._buckets = np.concatenate(
            [x.reading.buckets[cut] for (x, _), cut in zip(rows, cuts, strict=True)]
        )
        self._amounts = np.concatenate([x.amounts[cut] for (x, _), cut in zip(rows, cuts, strict=True)])
        self._lines = np.repeat(np.arange(len(rows)), [cut.stop - cut.start for cut in cuts])
        scores, ridges = np.array(list(self._targets.values())).T
        likeness = self._meaning * self._dense @ self._dense.T + (1 - self._meaning) * self._shared_words()
        self._inverse = np.linalg.inv(likeness + np.diag(ridges))
        self._alphas = self._inverse @ scores
        self.by_meaning, self.by_word = self._weights(self._alphas)

    def _shared_words(self) -> Floats:
        """Returns the products of the sentences' word vectors. A word that one alone has adds only to it."""
        count, shared = len(self._dense), np.bincount(self._buckets, minlength=1)[self._buckets] > 1
        used, columns = np.unique(self._buckets[shared], return_inverse=True)
        words = np.zeros((count, len(used)), np.float32)
        np.add.at(words, (self._lines[shared], columns), self._amounts[shared])
        return words @ words.T + np.diag(
            np.bincount(self._lines[~shared], self._amounts[~shared] ** 2, count)
        )

    def _weights(self, alphas: Floats) -> tuple[Floats, Floats]:
        by_word = np.bincount(self._buckets, alphas[self._lines] * self._amounts, BUCKETS)
        by_meaning = alphas.astype(np.float32) @ self._dense
        return self._meaning * by_meaning, (1 - self._meaning) * by_word.astype(np.float32)
