"""Turns evidence into probabilities, and probabilities into labels."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import expit, log_softmax, softmax

from reviewer.training.data.rows import LabelledText, Task

ABSENT = -1e4  # The logit of a choice that a row does not have.
_ENOUGH = 0.35  # For one of several labels. A miss costs more than a false alarm.
_GUESS = 0.1  # The likeliest of many labels is not given if it is less likely than this.
_BIAS_DOUBT = 0.5  # Standard deviation of the prior on each label's own bias.


@dataclass(frozen=True)
class LinearScale:
    """A calibration in which logits are a weighted sum of features, plus a bias."""

    weights: list[float]
    bias: list[float]  # One for each label, or one for all.

    def logits(self, features: np.ndarray) -> np.ndarray:
        return features @ np.array(self.weights) + np.array(self.bias)


@dataclass(frozen=True)
class Familiarity:
    """Judges whether a text is worded like a label's examples at all.

    Examples that all have labels never show a model text that has none, and it would call a signature block
    its nearest label. So each example stands in for such text against the nearest label that it lacks.
    """

    slope: float = 0.0
    bias: float = 20.0
    floor: float = 0.0  # Text less like any label's examples than this gets no label.

    def chance(self, likeness: np.ndarray) -> np.ndarray:
        return expit(self.slope * np.sqrt(likeness) + self.bias) * (likeness >= self.floor)


@dataclass(frozen=True)
class Calibrator:
    """Turns the evidence of a labeller's models into logits. Each stage corrects the one before."""

    task: Task
    labels: list[str]  # Empty for multiple choice.
    keywords: LinearScale
    familiarity: Familiarity
    embeddings: LinearScale | None = None  # Of the logit so far and the encoder's features.
    blend: LinearScale | None = None  # Of the logit so far and the generative model's features.
    gate: float = 0.0  # In formats 1 and 2, a passage whose keyword scores are below this is read no further.

    def logits(
        self, keyword: np.ndarray, embedded: np.ndarray | None = None, read: np.ndarray | None = None
    ) -> np.ndarray:
        logits = self.keywords.logits(keyword)
        for scale, features in ((self.embeddings, embedded), (self.blend, read)):
            if scale and features is not None:
                logits = scale.logits(np.dstack([logits, features]))
        return logits

    def chances(self, rows: Sequence[LabelledText], logits: np.ndarray) -> np.ndarray:
        return probabilities(self.task, logits + absences(rows, self.labels, logits.shape[1]))


def answers_of(rows: Sequence[LabelledText], labels: Sequence[str]) -> np.ndarray:
    """Returns the target matrix: a row per text, and a column per label or place among the choices."""
    answers = np.zeros((len(rows), width_of(rows, labels)), bool)
    for answer, row in zip(answers, rows, strict=True):
        options = labels or row.choices
        answer[[options.index(label) for label in row.labels or ()]] = True
    return answers


def width_of(rows: Sequence[LabelledText], labels: Sequence[str]) -> int:
    return len(labels) or max(len(row.choices) for row in rows)


def absences(rows: Sequence[LabelledText], labels: Sequence[str], width: int = 0) -> np.ndarray:
    """Returns a mask to add to logits, which rules out the choices that a row does not have."""
    counts = np.array([len(labels or row.choices) for row in rows])
    return np.where(np.arange(width or width_of(rows, labels)) < counts[:, None], 0, ABSENT)


def probabilities(task: Task, logits: np.ndarray) -> np.ndarray:
    return expit(logits) if task == "several" else softmax(logits, axis=1)


def decide(task: Task, chances: np.ndarray, likeness: np.ndarray, familiarity: Familiarity) -> np.ndarray:
    best = np.eye(chances.shape[1], dtype=bool)[chances.argmax(1)]
    given = {"several": chances >= _ENOUGH, "one": best & (chances >= _GUESS), "choice": best}[task]
    return given & (likeness.max(axis=1) >= familiarity.floor)[:, None]


def fit_scale(
    task: Task,
    features: np.ndarray,
    answers: np.ndarray,
    absent: np.ndarray,
    prior: Sequence[float],
    own: bool,
) -> LinearScale:
    """Fits a calibration, near `prior` if examples are few. `own` gives each label its own bias."""
    from scipy.optimize import minimize

    count, biases = len(prior), answers.shape[1] if own and task != "choice" else 1
    start = np.r_[prior, 0, np.zeros(biases)]
    doubt = np.r_[np.abs(prior).clip(1) / 2, 2, np.full(biases, _BIAS_DOUBT)]

    def cost(x: np.ndarray) -> tuple[float, np.ndarray]:
        logits = features @ x[:count] + x[count] + x[count + 1 :] + absent
        if task == "several":
            loss = np.logaddexp(0, np.where(answers, -logits, logits)).sum()
        else:
            loss = -log_softmax(logits, axis=1)[answers].sum()
        errors, drift = probabilities(task, logits) - answers, (x - start) / doubt
        slopes = np.r_[np.tensordot(errors, features), errors.sum(), errors.sum(0).reshape(biases, -1).sum(1)]
        return loss + drift @ drift / 2, slopes + drift / doubt

    # Evidence for a label is never turned against it, however a small test happened to fall.
    bounds = [(0.01 if weight > 0 else None, None) for weight in prior] + [(None, None)] * (1 + biases)
    best = minimize(cost, start, jac=True, method="L-BFGS-B", bounds=bounds).x
    return LinearScale(best[:count].tolist(), (best[count] + best[count + 1 :]).tolist())


def fit_familiarity(likeness: np.ndarray, answers: np.ndarray) -> Familiarity:
    """Fits the familiarity check, on likenesses of examples that the centres did not include."""
    labelled = answers.any(axis=1)
    if labelled.mean() < 0.8:  # The examples themselves teach what has no label.
        return Familiarity()
    own, other = likeness[answers], np.where(answers, 0, likeness).max(axis=1)
    features = np.sqrt(np.r_[own, other])[:, None, None] - 0.3
    fits = (np.arange(len(features)) < len(own))[:, None]
    scale = fit_scale("several", features, fits, np.zeros(fits.shape), [20.0], own=False)
    floor = min(0.05, 0.8 * float(np.quantile(likeness[labelled].max(axis=1), 0.005)))
    return Familiarity(scale.weights[0], scale.bias[0] - 0.3 * scale.weights[0], max(floor, 1e-6))
