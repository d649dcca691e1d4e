"""What the filter and the transformer made of a document."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from reviewer.cascade.tokens import Floats, Ints, Mask, Tokenised

UNLIKELY = -8.0  # The logit of a word that the transformer did not read.
TRUST = 0.7


@dataclass(frozen=True)
class Evidence:
    """All scores are logits."""

    keyword: Floats  # The filter's: a row per chunk.
    read: Mask  # The chunks that the transformer read.
    deep: Floats  # Its scores by chunk: a column per type, then "same clause as the chunk before".
    words: Floats  # Its scores by token, laid out by `word_columns`.
    trust: float = TRUST  # The transformer's share of a chunk's score. The filter has the rest.


def word_columns(by_word: Mask) -> Ints:
    """Returns the transformer's outputs for the types whose findings are a few words.

    Each type has three: the token is inside a finding, is its first, and is its last. The last two
    follow the columns of `Evidence.deep`.
    """
    edges = len(by_word) + 1 + np.arange(2 * by_word.sum()).reshape(-1, 2)
    return np.c_[np.flatnonzero(by_word), edges].ravel()


def chunk_means(text: Tokenised, scored: Iterable[tuple[Ints, Floats]]) -> tuple[Floats, Mask]:
    """Pools a row per token of each window into a row per chunk, and says which chunks had any."""
    sums = np.zeros((len(text.chunks) + 1, 1), np.float32)
    counts = np.zeros(len(text.chunks) + 1, np.float32)
    for window, rows in scored:
        if not counts.any():
            sums = np.zeros((len(counts), rows.shape[1]), np.float32)
        owners = text.owners[window]
        starts = np.flatnonzero(np.diff(owners, prepend=-1))
        np.add.at(sums, owners[starts], np.add.reduceat(rows, starts))
        np.add.at(counts, owners, 1)
    return sums[:-1] / counts[:-1, None].clip(1), counts[:-1] > 0


def gather(
    text: Tokenised, keyword: Floats, by_word: Mask, scored: Iterable[tuple[Ints, Floats]]
) -> Evidence:
    """Returns the evidence of filter and transformer together.

    `scored` has each window with the transformer's output for it.
    """
    columns = word_columns(by_word)
    words = np.full((len(text.ids), len(columns)), UNLIKELY, np.float32)

    def of_chunks() -> Iterator[tuple[Ints, Floats]]:
        for window, logits in scored:
            words[window] = np.maximum(words[window], logits[:, columns])
            yield window, logits[:, : len(by_word) + 1]

    deep, read = chunk_means(text, of_chunks())
    return Evidence(keyword, read, deep, words[:-2])
