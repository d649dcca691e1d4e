"""The published cascade's chunker and filter: overlapping windows, scored on a hundred words."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from reviewer.cascade.candidates import probability
from reviewer.cascade.evidence import Evidence, gather
from reviewer.cascade.tokens import CLOSE, OPEN, Floats, Ints, Mask, Tokenised, token_offsets

SHORTEST_STRIDE = 64
_WORD = re.compile(r"[^\W\d_]{2,40}")


def stride_for(size: int, longest: int) -> int:
    """Returns the longest stride that leaves a span of `longest` tokens whole in some window, but at least
    64.
    """
    return max(SHORTEST_STRIDE, size - longest + 1)


def cut(tokens: int, size: int, stride: int) -> Ints:
    """Returns each window's first token and the one after its last. The final window ends with the text."""
    last = max(tokens - size, 0)
    starts = np.r_[np.arange(0, last, stride), last]
    return np.c_[starts, (starts + size).clip(max=tokens)]


def sentences(text: Tokenised) -> Ints:
    return np.c_[text.bounds[:-1], text.bounds[1:]]


def framed(start: int, end: int) -> Ints:
    """Returns a window's places in `Tokenised.ids`."""
    return np.r_[OPEN, start:end, CLOSE]


@dataclass(frozen=True)
class TokensAndWords:
    """A document's tokens and its words, in order."""

    offsets: Ints  # Where each token starts and ends in the document.
    words: list[str]
    places: Ints  # The token with which each word starts.

    def presence(self, words: Iterable[str], spans: Ints) -> Mask:
        """Returns a row for each span of tokens and a column for each of the words."""
        found: dict[str, list[int]] = {word: [] for word in words}
        for word, place in zip(self.words, self.places.tolist(), strict=True):
            if word in found:
                found[word].append(place)
        return np.hstack([np.diff(np.searchsorted(places, spans)) for places in found.values()]) > 0


def read_words(text: Tokenised, tokenizer: Tokenizer) -> TokensAndWords:
    offsets = np.concatenate([token_offsets(chunk, tokenizer) for chunk in text.chunks])
    found = [(c.start + m.start(), m[0].lower()) for c in text.chunks for m in _WORD.finditer(c.words)]
    places = np.searchsorted(offsets[:, 1], [start for start, _ in found], side="right")
    return TokensAndWords(offsets, [word for _, word in found], places)


@dataclass(frozen=True)
class WindowFilter:
    """Logistic regression on which of the words occur. It knows one clause type."""

    words: NDArray[np.str_]
    by_window: Floats  # A weight for each word, then the bias. This alone decides what passes.
    by_sentence: Floats  # The same for a sentence, since a lawyer wants the clause and not the window.
    stride: Ints

    def score(self, wording: TokensAndWords, spans: Ints) -> Floats:
        return self._logits(self.by_window, wording, spans)

    def _logits(self, weights: Floats, wording: TokensAndWords, spans: Ints) -> Floats:
        return (wording.presence(self.words.tolist(), spans) @ weights[:-1] + weights[-1]).astype(np.float32)

    def weigh(
        self,
        text: Tokenised,
        tokenizer: Tokenizer,
        size: int,
        threshold: float,
        read: Callable[[list[Ints]], Iterable[tuple[Ints, Floats]]],
    ) -> Evidence:
        """Returns the evidence for a document.

        `read` is given only the windows that pass. A sentence gets the mean of its own tokens' logits.
        """
        wording = read_words(text, tokenizer)
        spans = cut(len(wording.offsets), size, int(self.stride))
        passed = spans[probability(self.score(wording, spans)) > threshold]
        own = self._logits(self.by_sentence, wording, sentences(text))
        keyword = np.c_[own, own]  # For the type, and for "any type".
        found = gather(text, keyword, np.zeros(1, bool), read([framed(*span) for span in passed]))
        return found if len(passed) else replace(found, deep=np.zeros_like(keyword))
