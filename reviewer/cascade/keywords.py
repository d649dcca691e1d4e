"""The filter: logistic regression on TF-IDF of tokens, token pairs and headings."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from reviewer.cascade.tokens import Floats, Ints, Mask, Tokenised

# A feature is a number: its kind, then one or two token ids.
_ID_BITS = 18
_PAIR, HEADING, _SHAPE = (kind << 2 * _ID_BITS for kind in (1, 2, 3))
_FEATURE_BITS = 2 * _ID_BITS + 2
_BATCH = 2000  # Chunks scored at once, which bounds memory.
OPENING = 300  # Tokens. They hold the title, parties and dates, so the transformer always reads them.


def array_name(field: str) -> str:
    """Returns the name under which a model's field is saved. Released models call their IDF "rarity"."""
    return "rarity" if field == "idf" else field


def named_arrays(record: object) -> dict[str, Any]:
    """Returns a dataclass's fields under the names by which they are saved."""
    return {array_name(field): array for field, array in vars(record).items()}


def count_features(text: Tokenised) -> tuple[Ints, Ints, Ints]:
    """Returns the chunk, feature and count of each feature of each chunk, sorted by chunk."""
    ids, owners = text.ids[:-2], text.owners[:-2]
    paired = owners[1:] == owners[:-1]
    everyone = np.arange(len(text.chunks))
    headed = np.array([(i, h) for i, c in enumerate(text.chunks) for h in c.headings], np.int64).reshape(
        -1, 2
    )
    sizes = text.lengths[headed[:, 1]]
    places = np.repeat(text.bounds[headed[:, 1]] - np.cumsum(sizes) + sizes, sizes) + np.arange(sizes.sum())
    parts = [
        (owners, ids),
        (owners[1:][paired], (_PAIR | ids[:-1] << _ID_BITS | ids[1:])[paired]),
        (np.repeat(headed[:, 0], sizes), HEADING | ids[places]),
        (everyone, _SHAPE | np.log2(1 + everyone).astype(np.int64)),
        (everyone, _SHAPE | 32 + np.log2(1 + text.lengths).astype(np.int64) + 32 * text.is_heading),
    ]
    keys, counts = np.unique(
        np.concatenate([rows << _FEATURE_BITS | features for rows, features in parts]), return_counts=True
    )
    return keys >> _FEATURE_BITS, keys & (1 << _FEATURE_BITS) - 1, counts


def weigh(text: Tokenised, features: Ints, idf: Floats) -> tuple[Ints, Ints, Floats]:
    """Returns the TF-IDF matrix of a document's chunks, as rows, columns and values."""
    rows, found, counts = count_features(text)
    columns = np.searchsorted(features, found).clip(max=len(features) - 1)
    known = features[columns] == found
    rows, columns = rows[known], columns[known]
    values = (1 + np.log(counts[known])) * idf[columns]
    return rows, columns, (values / np.sqrt(np.bincount(rows, values**2))[rows]).astype(np.float32)


@dataclass(frozen=True)
class KeywordFilter:
    features: Ints  # Sorted.
    idf: Floats
    weights: NDArray[np.float16]  # A row per feature. A column per clause type, then one for "any of them".
    bias: Floats

    def score(self, text: Tokenised) -> Floats:
        rows, columns, values = weigh(text, self.features, self.idf)
        scores = np.tile(self.bias, (len(text.chunks), 1))
        edges = np.searchsorted(rows, np.arange(_BATCH, len(text.chunks), _BATCH))
        for some, which, amounts in zip(*(np.split(a, edges) for a in (rows, columns, values)), strict=True):
            if len(some):
                present, starts = np.unique(some, return_index=True)
                scores[present] += np.add.reduceat(self.weights[which] * amounts[:, None], starts)
        return scores


def promise(text: Tokenised, scores: Floats, by_section: Mask) -> Floats:
    """Returns how well each chunk should repay the transformer. Clauses cluster, so neighbours count."""
    own = scores[:, -1] + np.logaddexp.reduce(scores[:, :-1][:, ~by_section], axis=1, initial=-20)
    around = np.pad(own, 1, mode="edge")
    return 0.8 * own + 0.1 * (around[:-2] + around[2:]) - np.log(text.lengths + 5)


def choose(text: Tokenised, scores: Floats, by_section: Mask, threshold: float) -> Mask:
    """Returns the chunks that go on to the transformer."""
    chosen = promise(text, scores, by_section) >= threshold
    chosen |= text.bounds[:-1] < OPENING
    # A type that is judged by section needs only the section's most telling sentence.
    telling = np.where(text.is_heading, -20, scores[:, :-1][:, by_section].max(axis=1, initial=-20))
    best = np.full(len(text.chunks), -20.0)
    np.maximum.at(best, text.passages, telling)
    return chosen | ((telling == best[text.passages]) & (telling > -2))
