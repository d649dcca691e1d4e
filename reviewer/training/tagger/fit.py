"""Learns a tagger's weights from tags on whole documents. Nobody says which sentence earned a tag."""

from collections.abc import Callable

import numpy as np
from scipy import sparse
from scipy.optimize import minimize
from scipy.special import expit
from sklearn.linear_model import LogisticRegression, Ridge

from reviewer.cascade.tagger.model import NAME, OPENING, PRESENT, SENTENCE, WHOLE
from reviewer.training.tagger.corpus import TaggerCorpus, sentences_of, stacked

_ROUNDS, _STEPS = 3, 15
_SUSPECTS = 12  # Sentences of each document that a round learns from.
_FREEDOM = 100  # The variance of the prior on a sentence's weights.
_TELLING = 150  # Phrases whose mere presence is learned from.


def fit_weights(
    corpus: TaggerCorpus, chosen: np.ndarray, answers: np.ndarray, progress: Callable[[float], None]
) -> np.ndarray:
    """Fits weights on the `chosen` documents. `answers` has a row per document and a column per tag."""
    documents, answers = [corpus.documents[i] for i in chosen], answers[chosen]
    width, tags = corpus.names.shape
    whole, opening = (stacked([getattr(x, view) for x in documents], width) for view in ("whole", "opening"))
    sentences, starts = sentences_of(documents, width)
    weights = np.zeros((NAME + 1, width, tags), np.float32)
    weights[NAME] = corpus.names
    for view, matrix, penalty in ((WHOLE, whole, 0.7), (OPENING, opening, 10)):
        ridge = Ridge(penalty, solver="lsqr", tol=1e-2).fit(matrix, answers.astype(np.float32))
        weights[view] = ridge.coef_.reshape(tags, width).T
    present = whole.sign().tocsc()
    ties = _correlations(present, answers, np.log(np.diff(starts)))
    for tag, (answer, tie) in enumerate(zip(answers.T, ties.T, strict=True)):
        progress(tag / tags)
        if answer.any() and not answer.all():
            top = np.argsort(-tie)[:_TELLING]
            trust = np.exp(8 * (tie[top] - tie.max()))
            model = LogisticRegression(C=0.5, solver="liblinear", intercept_scaling=10, random_state=0)
            weights[PRESENT, top, tag] = trust * model.fit(present[:, top].toarray() * trust, answer).coef_[0]
            hint = np.exp(10 * (tie - tie.max())) * (tie > 0)
            guess = 9 * (hint / max(np.linalg.norm(hint), 1e-9) + 2 * corpus.names[:, tag])
            weights[SENTENCE, :, tag] = _sentence_weights(sentences, starts, answer, guess)
    return weights


def _correlations(present: sparse.csc_matrix, answers: np.ndarray, length: np.ndarray) -> np.ndarray:
    """Returns each phrase's correlation with each tag, controlling for the document's length."""
    basis = np.linalg.qr(np.column_stack([np.ones(len(length)), length]))[0][:, : 1 + (np.ptp(length) > 0)]
    left = answers - basis @ (basis.T @ answers)
    spread = present.getnnz(axis=0) - ((present.T @ basis) ** 2).sum(axis=1)
    return (present.T @ left) / np.sqrt(spread + 3)[:, None] / (np.linalg.norm(left, axis=0) + 1e-6)


def _sentence_weights(
    sentences: sparse.csr_matrix, starts: np.ndarray, answer: np.ndarray, weights: np.ndarray
) -> np.ndarray:
    """Multiple-instance learning: a document has the tag if one of its sentences earns it.

    Each round takes the sentences that score highest so far, and makes their soft maximum predict the tag.
    """
    owners = np.repeat(np.arange(len(answer)), np.diff(starts))
    suspected = np.arange(len(owners)) - starts[owners] < _SUSPECTS
    for _ in range(_ROUNDS):
        scores = sentences @ weights.astype(np.float32)
        suspects = sentences[np.argsort(owners * (np.ptp(scores) + 1.0) - scores)[suspected]]
        used = np.flatnonzero(suspects.getnnz(axis=0))
        start, weights = weights[used], np.zeros(len(weights))
        weights[used] = _soft_maximum(suspects[:, used], owners[suspected], answer, start)
    return weights


def _soft_maximum(
    matrix: sparse.csr_matrix, owners: np.ndarray, answer: np.ndarray, start: np.ndarray
) -> np.ndarray:
    firsts, turned = np.searchsorted(owners, np.arange(len(answer))), matrix.T

    def cost(x: np.ndarray) -> tuple[float, np.ndarray]:
        scores = matrix @ x[1:].astype(np.float32)
        best = np.maximum.reduceat(scores, firsts)
        shares = np.exp(scores - best[owners])
        totals = np.add.reduceat(shares, firsts)
        logits = best + np.log(totals) + x[0]
        errors = expit(logits) - answer
        loss = np.logaddexp(0, np.where(answer, -logits, logits)).sum() + x[1:] @ x[1:] / (2 * _FREEDOM)
        slopes = turned @ (shares * (errors / totals)[owners]).astype(np.float32) + x[1:] / _FREEDOM
        return loss, np.r_[errors.sum(), slopes]

    bias = -np.quantile(np.maximum.reduceat(matrix @ start, firsts), 1 - answer.mean())
    options = {"maxiter": _STEPS, "maxcor": 4}
    return minimize(cost, np.r_[bias, start], jac=True, method="L-BFGS-B", options=options).x[1:]
