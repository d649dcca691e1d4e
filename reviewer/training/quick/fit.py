"""Fits a quick model by ridge regression, in a second and with NumPy alone.

Only what the lawyer decided has a target. Undecided text is never a negative example: it serves, with no
regard to what it says, only to show what is usual in contracts.
"""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from reviewer.cascade.card import ClauseType, ModelCard
from reviewer.cascade.quick import ALIKE, AS_REJECTED, BUCKETS, EncodedDocument, Placed, Quick, Space, Weights
from reviewer.cascade.tokens import Floats
from reviewer.training.data.span_labels import SpanLabels
from reviewer.training.finder.ranks import MarkRank, rank_marks
from reviewer.training.quick.slider import SliderCalibration

# These were chosen on the training split of ContractNLI: see benchmarks/teaching/few_examples.py.
MEANING = 0.2  # The encoder's share of the likeness between two sentences. The rest is their words.
RIDGE = 0.3
SHRINK = 0.03  # Directions in which contracts vary less than this, against the mean, are not stretched.
RARE = 0.25  # The weight of words that were seen only once.
NAME = 1.0  # The target of the type's name, which stands in for one more example.

_ADAPTER_RIDGE = 0.1
_SAMPLE = 8000  # Sentences from which what is usual is worked out.
_MOST = 400  # Sentences of each kind (accepted, rejected, passed over) that a type learns from.


@dataclass(frozen=True)
class QuickExamples:
    name: str
    description: str
    named: EncodedDocument | None  # The name, read as if it were a sentence. An adapter has none.
    said: dict[int, SpanLabels] = field(default_factory=dict)  # By the document's place in the list.


def fit_space(readings: Sequence[EncodedDocument]) -> Space:
    step = 1 + sum(map(len, readings)) // _SAMPLE
    states = np.concatenate([reading.states[::step] for reading in readings]).astype(np.float32)
    centre = states.mean(axis=0)
    sizes, axes = np.linalg.eigh((states - centre).T @ (states - centre) / len(states))
    shrink = SHRINK + (len(sizes) / len(states)) ** 2  # A few sentences cannot tell the directions apart.
    whitening = axes / np.sqrt(sizes.clip(0) + shrink * sizes.mean() + 1e-9)
    seen = sum(np.bincount(reading.buckets, minlength=BUCKETS) for reading in readings)
    idf = np.log((2 + sum(map(len, readings))) / (1 + seen)).clip(0.1) * np.where(seen > 1, 1, RARE)
    return Space(centre, whitening.astype(np.float32), idf.astype(np.float32))


class RidgeFit:
    """One type's regression. `meaning` 0 gives the plain keyword model."""

    def __init__(
        self, subject: QuickExamples, placed: Sequence[Placed], space: Space, meaning: float
    ) -> None:
        self._placed, self._meaning = list(placed), meaning
        adapts = subject.named is None
        self._ridge = _ADAPTER_RIDGE if adapts else RIDGE
        targets: dict[tuple[int, int], float] = {}  # By document and sentence.
        for accepted, target in ((False, -1.0 if adapts else 0.0), (True, 1.0)):
            spans = [
                (n, s)
                for n, said in subject.said.items()
                for s in (said.accepted if accepted else said.rejected)
            ]
            rows = [(n, row) for n, span in spans for row in placed[n].reading.under(*span).tolist()]
            targets |= dict.fromkeys(rows[-_MOST:], target)
        if subject.named:
            self._placed.append(space.place(subject.named))
            targets[len(placed), 0] = NAME
        self._solve(targets)
        if not adapts and (passed := self._passed_over(subject)):
            self._solve(dict.fromkeys(passed, 0.0) | targets)

    def scores(self, placed: Placed) -> Floats:
        return placed.scores(self.by_meaning, self.by_word)

    def scores_without(self, document: int) -> Floats:
        """Returns a document's scores from the model that would be fitted without it."""
        held = self._owners == document
        block = np.linalg.solve(self._inverse[np.ix_(held, held)], self._alphas[held])
        return self._placed[document].scores(*self._weights(self._alphas - self._inverse[:, held] @ block))

    def _passed_over(self, subject: QuickExamples) -> list[tuple[int, int]]:
        """Returns the unmarked sentences of finished contracts that look most like the type."""
        found = []
        for n, said in subject.said.items():
            if said.complete:
                reading, scores = self._placed[n].reading, self.scores(self._placed[n])
                free = np.ones(len(reading), bool)
                for start, end in (*said.accepted, *said.unsure):
                    free &= (reading.spans[:, 1] <= start) | (reading.spans[:, 0] >= end)
                found += [(-scores[row], n, row) for row in np.flatnonzero(free).tolist()]
        return [(n, row) for _, n, row in sorted(found)[:_MOST]]

    def _solve(self, targets: dict[tuple[int, int], float]) -> None:
        rows = [(self._placed[n], row) for n, row in targets]
        self._owners = np.array([n for n, _ in targets])
        self._dense = np.stack([placed.meaning[row] for placed, row in rows])
        cuts = [slice(*np.searchsorted(placed.reading.rows, (row, row + 1))) for placed, row in rows]
        buckets = [placed.reading.buckets[cut] for (placed, _), cut in zip(rows, cuts, strict=True)]
        self._used = np.unique(np.concatenate(buckets))
        self._sparse = np.zeros((len(rows), len(self._used)), np.float32)
        for line, (placed, _), cut, some in zip(self._sparse, rows, cuts, buckets, strict=True):
            np.add.at(line, np.searchsorted(self._used, some), placed.amounts[cut])
        likeness = self._meaning * self._dense @ self._dense.T + (1 - self._meaning) * (
            self._sparse @ self._sparse.T
        )
        self._inverse = np.linalg.inv(likeness + self._ridge * np.eye(len(rows)))
        self._alphas = self._inverse @ np.array(list(targets.values()))
        self.by_meaning, self.by_word = self._weights(self._alphas)

    def _weights(self, alphas: Floats) -> tuple[Floats, Floats]:
        alphas, by_word = alphas.astype(np.float32), np.zeros(BUCKETS, np.float32)
        by_word[self._used] = (1 - self._meaning) * (alphas @ self._sparse)
        return self._meaning * (alphas @ self._dense), by_word


def fit_quick(
    name: str,
    encoder: str,
    subjects: Sequence[QuickExamples],
    readings: Sequence[EncodedDocument],
    keywords_only: bool = False,
) -> tuple[Quick, list[MarkRank]]:
    """Returns the model, and the rank of each accepted clause when its contract was held out."""
    space = fit_space(readings)
    placed = [space.place(reading) for reading in readings]
    rows, types = [], []
    placings: list[MarkRank] = []
    for subject in subjects:
        fit = RidgeFit(subject, placed, space, 0 if keywords_only else MEANING)
        marked = {n: said for n, said in subject.said.items() if said.accepted} if subject.named else {}
        held_out = {n: _mark_scores(fit.scores_without(n), readings[n], said) for n, said in marked.items()}
        if len(marked) > 1:
            for n, said in marked.items():
                scores = np.where(readings[n].is_heading, -np.inf, fit.scores_without(n))
                marks = [readings[n].under(*span) for span in said.accepted]
                placings += rank_marks(subject.name, n, scores, readings[n].spans, marks)
        usual = [np.delete(fit.scores(x), _accepted(x.reading, marked.get(n))) for n, x in enumerate(placed)]
        finished = frozenset(n for n, said in marked.items() if said.complete)
        slider = SliderCalibration(np.concatenate([[0], *usual]), len(readings), held_out, finished)
        rows.append((fit.by_meaning, fit.by_word, *slider.odds(), slider.thresholds()))
        types.append(ClauseType(subject.name, subject.description, "sentences", *slider.recall()))
    weights = Weights(*(np.array(column, np.float32) for column in zip(*rows, strict=True)))
    digest = hashlib.sha256(repr(types).encode() + b"".join(a.tobytes() for a in vars(weights).values()))
    measured = "contracts that were reviewed to the end, each left out of its teaching in turn"
    return Quick(
        ModelCard(digest.hexdigest()[:16], name, measured, tuple(types)), encoder, space, weights
    ), placings


def _accepted(reading: EncodedDocument, said: SpanLabels | None) -> list[int]:
    return [row for span in (said.accepted if said else ()) for row in reading.under(*span).tolist()]


def _mark_scores(scores: Floats, reading: EncodedDocument, said: SpanLabels) -> list[float]:
    """Returns the score at which half of each accepted clause shows."""
    found = []
    for span in said.accepted:
        if len(rows := reading.under(*span)):
            lengths = np.diff(reading.spans[rows])[:, 0]
            found.append(-float(np.quantile(-scores[rows], 0.5, weights=lengths, method="inverted_cdf")))
    return found


def cross_validate_adapter(
    subjects: Sequence[QuickExamples], readings: Sequence[EncodedDocument], space: Space
) -> dict[str, tuple[int, int, int, int]]:
    """Counts, with each contract held out, accepted passages raised and lowered, then rejected ones."""
    placed, outcomes = [space.place(reading) for reading in readings], {}
    for subject in subjects:
        fit, counts = RidgeFit(subject, placed, space, MEANING), [0, 0, 0, 0]
        for n, said in subject.said.items():
            scores = fit.scores_without(n)
            for first, spans in ((0, said.accepted), (2, said.rejected)):
                for rows in filter(len, (readings[n].under(*span) for span in spans)):
                    counts[first] += int(scores[rows].max() > ALIKE)
                    counts[first + 1] += int(scores[rows].max() < AS_REJECTED)
        outcomes[subject.name] = counts[0], counts[1], counts[2], counts[3]
    return outcomes
