"""Splits examples into folds, so that no test example has a near duplicate in training."""

from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from reviewer.training.data.rows import LabelledText, folded

_LARGEST = 0.8  # If one document is more of the examples than this, documents cannot be held out.


def deal_folds(rows: Sequence[LabelledText], count: int, seed: int) -> tuple[np.ndarray, bool]:
    """Returns each row's fold, and whether documents were kept whole. Fold 0 is the nearest to its share."""
    documents = [folded(row.document) or f"\n{row.fingerprint}" for row in rows]
    texts = [row.fingerprint for row in rows]
    named = any(row.document for row in rows)
    # Boilerplate can chain every document together. Then the texts that they share are let through.
    for by_document, keys in ((named, (documents, texts)), (named, (documents,)), (False, (texts,))):  # noqa: B007
        groups = _linked(keys)
        if max(map(len, groups)) <= (_LARGEST if len(keys) == 1 else 2 / count) * len(rows):
            break
    counts = Counter(label for row in rows for label in row.labels or ())

    def rarest(group: list[int]) -> tuple[int, str]:
        labels = (label for i in group if not rows[i].choices for label in rows[i].labels or ())
        return min(((counts[label], label) for label in labels), default=(0, ""))

    shuffled = [groups[i] for i in np.random.default_rng(seed).permutation(len(groups))]
    folds, sizes = np.zeros(len(rows), int), np.zeros(min(count, len(groups)), int)
    # Dealt in order of label, so that each label is spread evenly.
    for group in sorted(shuffled, key=lambda group: (-len(group), rarest(group))):
        folds[group] = fold = sizes.argmin()
        sizes[fold] += len(group)
    return (folds - np.abs(sizes - len(rows) / count).argmin()) % len(sizes), by_document


def _linked(keys: Sequence[Sequence[str]]) -> list[list[int]]:
    """Returns the groups of rows that share any key."""
    count, first = len(keys[0]), {}  # type: ignore[var-annotated]
    links = [(i, first.setdefault((n, key), i)) for n, kind in enumerate(keys) for i, key in enumerate(kind)]
    graph = sparse.coo_matrix((np.ones(len(links)), tuple(zip(*links, strict=True))), (count, count))
    groups = defaultdict(list)
    for i, group in enumerate(connected_components(graph, directed=False)[1]):
        groups[group].append(i)
    return list(groups.values())
