"""Extractive summaries: TextRank (Mihalcea and Tarau 2004) and LexRank (Erkan and Radev 2004)."""

from collections.abc import Sequence
from itertools import chain

import numpy as np
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS, CountVectorizer, TfidfTransformer

_DAMPING, _ITERATIONS = 0.85, 40
_ALIKE = 0.1  # LexRank's threshold.
_AT_ONCE = 2500  # Sentences. Ranking takes the square of their number, so more are ranked in runs.


def centrality(sentences: Sequence[str], ranking: str) -> np.ndarray:
    """Returns how much each sentence has in common with the others. The mean is 1."""
    runs = np.array_split(np.arange(len(sentences)), max(-(-len(sentences) // _AT_ONCE), 1))
    return np.concatenate([_page_rank(_likeness([sentences[i] for i in run], ranking)) for run in runs])


def _likeness(sentences: list[str], ranking: str) -> np.ndarray:
    try:
        counts = CountVectorizer(stop_words=list(ENGLISH_STOP_WORDS)).fit_transform(sentences)
    except ValueError:  # They have no words.
        return np.zeros((len(sentences), len(sentences)))
    if ranking == "lexrank":
        weighed = TfidfTransformer().fit_transform(counts)
        return ((weighed @ weighed.T).toarray() > _ALIKE).astype(float)
    present, lengths = counts.sign(), np.log(2 + counts.getnnz(axis=1))
    return (present @ present.T).toarray() / np.add.outer(lengths, lengths)


def _page_rank(likeness: np.ndarray) -> np.ndarray:
    np.fill_diagonal(likeness, 0)
    shares, ranks = likeness / likeness.sum(axis=1, keepdims=True).clip(1e-9), np.ones(len(likeness))
    for _ in range(_ITERATIONS):
        ranks = 1 - _DAMPING + _DAMPING * ranks @ shares
    return ranks


def summary(
    sentences: Sequence[str], tokens: Sequence[list[int]], room: int, ranking: str, by_chunk: bool
) -> list[int]:
    """Returns the tokens of the most central sentences, in order. The last one taken is cut to fit.

    With `by_chunk`, N tokens make N/room chunks, and each is summarised in room²/N tokens.
    """
    lengths = np.array([len(each) for each in tokens], int)
    if lengths.sum() <= room:
        return list(chain.from_iterable(tokens))
    count = min(-(-lengths.sum() // room), room) if by_chunk else 1
    chunks = (np.cumsum(lengths) - lengths) * count // (lengths.sum() + 1)
    taken, spare = np.zeros(len(tokens), int), 0
    for chunk in range(count):
        spare += room * (chunk + 1) // count - room * chunk // count
        members = np.flatnonzero(chunks == chunk)
        for place in members[
            np.argsort(-centrality([sentences[int(i)] for i in members], ranking), kind="stable")
        ]:
            taken[place] = min(lengths[place], spare)
            spare -= taken[place]
    return [token for each, kept in zip(tokens, taken, strict=True) for token in each[:kept]]
