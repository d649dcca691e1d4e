"""Fits the passage scorer, and the regressions that turn its best passages into answers."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from scipy import sparse
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.linear_model import LogisticRegression

from reviewer.answers.nda.cues import QUESTION_IDS
from reviewer.answers.nda.forest import Forest
from reviewer.answers.nda.model import NEVER, VALUES, Floats, Indices, Reading, Shortlist, term_scale
from reviewer.answers.nda.terms import terms_of
from reviewer.training.nda.examples import Example

_LEAST_NDAS = 5  # That have a term.
_LEAST_NOS = 10
_PASSAGE_C = 0.7
_SHORTLIST_C = 0.4
_ANSWER_C = 0.3
_TREES = 80  # For each question.
_TERM_SCALE = 0.15  # Beside the signals, of which there are far fewer.
_LEAST_WEIGHT = 0.004  # Smaller ones are dropped, to keep the file small.


def build_vocabulary(examples: Sequence[Example]) -> dict[str, int]:
    counts = Counter(term for each in examples for term in set().union(*map(terms_of, each.passages)))
    kept = sorted(term for term, count in counts.items() if count >= _LEAST_NDAS)
    return {term: number for number, term in enumerate(kept)}


def fit_passage_scorer(
    examples: Sequence[Example], terms: Sequence[Sequence[Indices]], size: int
) -> tuple[Floats, Floats]:
    """Returns the weights and the bias. `terms` has those of each passage of each example."""
    rows = [passage for each in terms for passage in each]
    matrix = _matrix(rows, [np.full(len(each), term_scale(len(each))) for each in rows], size)
    evidence = np.concatenate([each.evidence for each in examples])
    weights = np.zeros((size, len(QUESTION_IDS), 3), np.float32)
    bias = np.full(weights.shape[1:], NEVER, np.float32)
    for question, value in np.ndindex(bias.shape):
        if value < 2 and sum(each.answers[question] == 1 for each in examples) < _LEAST_NOS:
            continue  # Nearly all of its evidence is for yes, so the score for either will do.
        wanted = evidence[:, question, value] if value < 2 else evidence[:, question].any(axis=1)
        # Terms that mark the evidence out are scaled up, so that they are held back less.
        inside, outside = matrix[wanted].getnnz(axis=0), matrix[~wanted].getnnz(axis=0)
        ratio = np.log((inside + 1) / (inside.sum() + size) / (outside + 1) * (outside.sum() + size))
        scale = (0.5 + 0.5 * ratio.clip(0)) * (inside > 1)
        scaled = matrix @ sparse.diags(scale)
        fitted = LogisticRegression(
            C=_PASSAGE_C, solver="liblinear", dual=True, tol=0.3, intercept_scaling=3, random_state=0
        ).fit(scaled, wanted)
        weights[:, question, value], bias[question, value] = fitted.coef_[0] * scale, fitted.intercept_[0]
    for question in np.flatnonzero(bias[:, 0] == NEVER):
        weights[:, question, 0], bias[question, 0] = weights[:, question, 2], bias[question, 2]
    return weights * (abs(weights) >= _LEAST_WEIGHT), bias


def fit_shortlist_scorer(examples: Sequence[Example], lists: Sequence[Shortlist], question: int) -> Floats:
    """Returns the weights that score one question's shortlisted passages again."""
    evidence = np.concatenate(
        [x.evidence[y.passages, question] for x, y in zip(examples, lists, strict=True)]
    )
    values = np.where(evidence.any(axis=1), evidence.argmax(axis=1), 2)
    return _fit(np.concatenate([each.signals for each in lists]), values, _SHORTLIST_C)


def fit_answerer(readings: Sequence[Reading], answers: Sequence[int], size: int) -> tuple[Floats, Floats]:
    """Returns one question's term weights and signal weights."""
    terms = _matrix([x.terms for x in readings], [x.strengths * _TERM_SCALE for x in readings], size)
    used = np.flatnonzero(terms.getnnz(axis=0) > 2)
    signals = np.stack([each.signals for each in readings])
    matrix = sparse.hstack([terms[:, used], signals], format="csr")
    weights = _fit(matrix, np.array(answers), _ANSWER_C)
    term_weights = np.zeros((size, len(VALUES)), np.float32)
    term_weights[used] = weights[: len(used)] * _TERM_SCALE
    return term_weights * (abs(term_weights) >= _LEAST_WEIGHT / 10), weights[len(used) :]


def fit_forest(readings: Sequence[Sequence[Reading]], examples: Sequence[Example]) -> Forest:
    """Returns trees on the signals. `readings` has, for each question, one for each example."""
    roots, nodes, count = [], [], 0
    for question, its_readings in enumerate(readings):
        fitted = ExtraTreesClassifier(_TREES, min_samples_leaf=2, max_features=0.3, random_state=0)
        fitted.fit([each.signals for each in its_readings], [each.answers[question] for each in examples])
        for tree in (each.tree_ for each in fitted.estimators_):
            leaf = tree.children_left < 0
            children = np.column_stack([tree.children_left, tree.children_right])
            children[leaf] = np.flatnonzero(leaf)[:, None]
            chances = np.zeros((tree.node_count, len(VALUES)))
            chances[:, fitted.classes_] = tree.value[:, 0] / tree.value[:, 0].sum(axis=1, keepdims=True)
            roots.append(count)
            nodes.append((tree.feature.clip(0), tree.threshold, children + count, chances * leaf[:, None]))
            count += tree.node_count
    signal, threshold, children, chances = map(np.concatenate, zip(*nodes, strict=True))
    return Forest(
        np.array(roots, np.int32).reshape(-1, _TREES),
        signal.astype(np.int16),
        threshold.astype(np.float32),
        children.astype(np.int32),
        chances.astype(np.float16),
    )


def _fit(matrix: np.ndarray | sparse.csr_matrix, values: np.ndarray, c: float) -> Floats:
    """Returns a weight for each column and value, and then the bias."""
    fitted = LogisticRegression(C=c, max_iter=300, tol=1e-3).fit(matrix, values)
    weights = np.zeros((matrix.shape[1] + 1, len(VALUES)), np.float32)
    weights[-1] = 3 * NEVER
    learned = np.column_stack([fitted.coef_, fitted.intercept_]).T
    weights[:, fitted.classes_] = learned if len(fitted.classes_) > 2 else learned * [-0.5, 0.5]
    return weights


def _matrix(rows: Sequence[Indices], values: Sequence[np.ndarray], size: int) -> sparse.csr_matrix:
    starts = np.cumsum([0, *map(len, rows)])
    return sparse.csr_matrix((np.concatenate(values), np.concatenate(rows), starts), (len(rows), size))
