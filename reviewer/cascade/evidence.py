"""What the filter and the transformer made of a document."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from reviewer.cascade.tokens import Floats, Ints, Mask, Tokenised

UNLIKELY = -8.0  # The logit of a word that the transformer did not read.


@dataclass(frozen=True)
class Evidence:
    """All scores are logits."""

    keyword: Floats  # The filter's: a row per chunk.
    read: Mask  # The chunks that the transformer read.
    deep: Floats  # Its scores by chunk: a column per type, then "same clause as the chunk before".
    words: Floats  # Its scores by token, for the types whose findings are a few words.


def gather(
    text: Tokenised, keyword: Floats, by_word: Mask, scored: Iterable[tuple[Ints, Floats]]
) -> Evidence:
    """Pools the transformer's output, a row per token of each window, into chunks."""
    sums = np.zeros((len(text.chunks) + 1, len(by_word) + 1), np.float32)
    counts = np.zeros(len(text.chunks) + 1, np.float32)
    words = np.full((len(text.ids), by_word.sum()), UNLIKELY, np.float32)
    for window, logits in scored:
        owners = text.owners[window]
        starts = np.flatnonzero(np.diff(owners, prepend=-1))
        np.add.at(sums, owners[starts], np.add.reduceat(logits, starts))
        np.add.at(counts, owners, 1)
        words[window] = np.maximum(words[window], logits[:, :-1][:, by_word])
    return Evidence(keyword, counts[:-1] > 0, sums[:-1] / counts[:-1, None].clip(1), words[:-2])
