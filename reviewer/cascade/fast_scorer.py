"""Prepares windows for the fast scorer, in which plain chunks leave early and alike tokens merge.

`training/fast_scorer/` builds that network, from the same weights as the plain scorer.
"""

from dataclasses import dataclass

import numpy as np

from reviewer.cascade.keywords import OPENING
from reviewer.cascade.tokens import CLOSE, OPEN, Floats, Ints, Mask, Tokenised

IS_HEADING, LOG_LENGTH, IN_OPENING = -3, -2, -1  # The last columns of `chunk_features`.
_MAY_HOLD_A_PHRASE = -2.0  # The filter's logit.


@dataclass(frozen=True, eq=False)
class FastInputs:
    """One window, as the network takes it. The matrices have a row for each chunk in the window."""

    ids: Ints
    groups: Ints  # Only tokens with the same number may merge.
    features: Floats  # From `chunk_features`.
    owned: Floats  # A column for each token: 1 where it is the chunk's own.
    needed: Floats  # The same, with the marks and headings that must stay while the chunk does.

    def __hash__(self) -> int:
        return hash(self.ids.tobytes())

    def __eq__(self, other: object) -> bool:
        return isinstance(other, FastInputs) and all(
            map(np.array_equal, vars(self).values(), vars(other).values())
        )


def chunk_features(text: Tokenised, keyword: Floats) -> Floats:
    """Returns what the probe knows of each chunk besides its states.

    That is the filter's scores for it and for its neighbours, whether it is a heading, its length, and
    whether it is in the opening, which never leaves early.
    """
    around = np.pad(keyword, ((1, 1), (0, 0)), mode="edge")
    shape = (text.is_heading, np.log(text.lengths + 5), text.bounds[:-1] < OPENING)
    return np.column_stack([keyword, (around[:-2] + around[2:]) / 2, *shape]).astype(np.float32)


def kept_whole(text: Tokenised, keyword: Floats, by_word: Mask) -> Mask:
    """Returns the chunks that may hold a name or a date, whose ends need a score for each token."""
    likely = keyword[:, :-1][:, by_word].max(axis=1, initial=-np.inf) > _MAY_HOLD_A_PHRASE
    return likely | (text.bounds[:-1] < OPENING)


def fast_inputs(text: Tokenised, features: Floats, whole: Mask, window: Ints) -> FastInputs:
    """Returns a window with a group for each chunk, one for the marks, and one for each token kept whole."""
    owners = text.owners[window]
    chunks = np.unique(owners[window >= 0])
    owned = owners == chunks[:, None]
    needed = owned.copy()
    needed[:, 1:] |= owned[:, :-1] & (window[1:] == CLOSE)
    needed[:, :-1] |= owned[:, 1:] & (window[:-1] == OPEN)
    needed[:, 0] = True
    rows = {chunk: row for row, chunk in enumerate(chunks.tolist())}
    for chunk, row in reversed(rows.items()):  # Headings come first, so none brings its own along.
        for heading in text.chunks[chunk].headings:
            if heading in rows:
                needed[row] |= needed[rows[heading]]
    groups = np.where(
        whole[chunks] @ owned, len(chunks) + 1 + np.arange(len(window)), chunks.searchsorted(owners)
    )
    return FastInputs(text.ids[window], groups, features[chunks], owned.astype("f"), needed.astype("f"))
