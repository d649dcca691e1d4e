"""Fits the section classifier's vocabulary, and a linear SVM for each type."""

import warnings
from collections.abc import Callable, Sequence

import numpy as np
from scipy import sparse
from sklearn.exceptions import ConvergenceWarning
from sklearn.preprocessing import normalize
from sklearn.svm import LinearSVC

from reviewer.cascade.sections.features import SectionVocabulary, count_features, split_words
from reviewer.cascade.tokens import Floats, Mask

_NEGATIVES = 1500  # For each type, this many of the likest texts and as many others. The rest teach little.
_AT_ONCE = 4000  # Texts, which bounds memory.
_BALANCED = 200  # A type with fewer examples has them weighted up towards this many.


def vectorise(texts: Sequence[str], right: Mask, most: int) -> tuple[SectionVocabulary, sparse.csr_matrix]:
    """Returns a vocabulary of at most `most` features, and the texts as its rows."""
    parts = [
        count_features([split_words(text) for text in texts[first : first + _AT_ONCE]])
        for first in range(0, len(texts), _AT_ONCE)
    ]
    # A feature counts for more in a scarce type's texts, or that type would have no words of its own.
    boost = (right * (_BALANCED / right.sum(axis=0).clip(1))).max(axis=1).clip(1, 4)
    keys, places = np.unique(np.concatenate([part.keys for part in parts]), return_inverse=True)
    owners = np.concatenate([part.owners + _AT_ONCE * number for number, part in enumerate(parts)])
    counts = np.bincount(places)
    kept = np.sort(np.argsort(-np.bincount(places, boost[owners]), kind="stable")[:most])
    idf = 1 + np.log((1 + len(texts)) / (1 + counts[kept]))
    vocabulary = SectionVocabulary(keys[kept], idf.astype(np.float32))
    blocks = [
        sparse.csr_matrix((rows.values, rows.columns, rows.bounds), (len(rows.bounds) - 1, len(kept)))
        for rows in map(vocabulary.vectorise, parts)
    ]
    return vocabulary, sparse.vstack(blocks, format="csr")


def fit_weights(
    vectors: sparse.csr_matrix,
    right: Mask,
    judged: Mask,
    cost: float,
    seed: int,
    progress: Callable[[float], None],
) -> tuple[Floats, Floats]:
    """Returns the weights, with a row for each feature and a column for each type, and the types' biases."""
    chance, types = np.random.default_rng(seed), right.shape[1]
    centres = normalize((sparse.csr_matrix(right.T, dtype=np.float32) @ vectors).toarray())
    usual = normalize(np.asarray(vectors.mean(axis=0)))
    likeness = vectors @ np.ascontiguousarray((centres - (centres @ usual.T) * usual).T, np.float32)
    weights, biases = np.zeros((types, vectors.shape[1]), np.float32), np.full(types, -2, np.float32)
    for column in range(types):
        progress(column / types)
        examples, others = (
            np.flatnonzero(right[:, column]),
            np.flatnonzero(judged[:, column] & ~right[:, column]),
        )
        if not len(examples) or not len(others):
            continue
        others = others[np.argsort(-likeness[others, column], kind="stable")]
        chosen = np.r_[examples, others[:_NEGATIVES], chance.permutation(others[_NEGATIVES:])[:_NEGATIVES]]
        emphasis = {True: float(np.clip(_BALANCED / len(examples), 1, 6)), False: 1.0}
        svm = LinearSVC(C=cost, dual=True, tol=0.1, class_weight=emphasis, random_state=0, max_iter=50)
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            svm.fit(vectors[chosen], right[chosen, column])
        weights[column], biases[column] = svm.coef_[0], svm.intercept_[0]
    return np.ascontiguousarray(weights.T), biases
