"""Fits the filter."""

from concurrent.futures import ThreadPoolExecutor
from os import cpu_count

import numpy as np
from scipy import sparse
from sklearn.linear_model import LogisticRegression

from reviewer.cascade.keywords import HEADING, KeywordFilter, count_features, weigh
from reviewer.cascade.tokens import Mask
from reviewer.training.finder.targets import UNKNOWN, EncodedContract

_MOST_FEATURES = 50_000
_NEVER = -12.0
# With few contracts, a sentence's pairs and headings would drown its own words. These are the weights of
# tokens, pairs, headings and shapes then. They were chosen on ContractNLI.
_FOCUSED_EMPHASIS = np.array([1, 0.7, 0.5, 1], np.float32)


def fit_filter(encoded: list[EncodedContract], by_section: Mask, focused: bool = False) -> KeywordFilter:
    found = [count_features(contract.text)[1] for contract in encoded]
    features, chunk_counts = np.unique(np.concatenate(found), return_counts=True)
    # Counting documents leaves out the names that one contract repeats.
    spread = np.unique(np.concatenate([np.unique(some) for some in found]), return_counts=True)[1]
    kept = np.sort(np.argsort(-spread, kind="stable")[:_MOST_FEATURES])
    if focused and len(shared := kept[spread[kept] > 1]):
        kept = shared
    features = features[kept]
    answers = np.concatenate([contract.chunks[:, :-1] for contract in encoded])
    idf = (1 + np.log(len(answers) / chunk_counts[kept])).astype(np.float32)
    if focused:
        idf *= _FOCUSED_EMPHASIS[features // (HEADING // 2)]  # A feature's highest bits are its kind.
    blocks = []
    for contract in encoded:
        rows, columns, values = weigh(contract.text, features, idf)
        places = (rows.astype(np.int32), columns.astype(np.int32))
        blocks.append(sparse.csr_array((values, places), shape=(len(contract.text.chunks), len(features))))
    matrix = sparse.vstack(blocks, format="csr", dtype=np.float64)
    # Types that were labelled by their headings must be learned without them.
    unheaded = matrix[:, features < HEADING]

    def fit(answer: np.ndarray, blind: bool) -> np.ndarray:
        known, weights = answer != UNKNOWN, np.zeros(len(features) + 1)
        if len(np.unique(answer[known])) < 2:
            return np.r_[weights[:-1], -_NEVER if (answer == 1).any() else _NEVER]
        model = LogisticRegression(
            C=30 if focused else 10,
            solver="liblinear",
            dual=True,
            tol=0.05,
            intercept_scaling=3,
            max_iter=1000,
            random_state=0,
        )
        model.fit((unheaded if blind else matrix)[known], answer[known])
        weights[: model.coef_.size], weights[-1] = model.coef_[0], model.intercept_[0]
        return weights

    any_type = answers[:, ~by_section].max(axis=1, initial=UNKNOWN)
    with ThreadPoolExecutor(cpu_count()) as pool:
        fitted = np.stack(list(pool.map(fit, [*answers.T, any_type], [*by_section, False])), axis=1)
    return KeywordFilter(features, idf, fitted[:-1].astype(np.float16), fitted[-1].astype(np.float32))
