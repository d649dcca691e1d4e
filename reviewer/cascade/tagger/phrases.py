"""A text as a tagger sees it: the stems and pairs of stems in each sentence, however the text is laid out."""

import re
import zlib
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int64]

_END = re.compile(r"""(?<=[.!?])["”’)]*\s+(?=[^a-z\s])""")
_WORD = re.compile(r"[^\W\d_]+|\d+")
_FEWEST, _MOST = 10, 90  # Words in a sentence.
_STEM = 6
_SPELT = {"licenc": "licens", "defenc": "defens"}
_KEY_BITS = 39
_OPENING = 300  # Words.


@dataclass(frozen=True)
class Phrases:
    """A phrase is a number, so that a model holds no readable words."""

    sentences: int
    owners: Ints  # The sentence of each key, in rising order.
    keys: Ints  # No sentence has one twice.
    opening: Ints  # The keys of the first words.
    places: Ints  # How many words in each of those first comes.


def sentences(text: str) -> list[str]:
    """Returns the text's sentences.

    A heading joins what follows it, and text with no punctuation is cut into even pieces.
    """
    found: list[str] = []
    words: list[str] = []
    for piece in _END.split(text):
        words += piece.split()
        if (count := len(words)) >= _FEWEST:
            parts = -(-count // _MOST)
            found += [" ".join(words[count * i // parts : count * (i + 1) // parts]) for i in range(parts)]
            words = []
    return found + [" ".join(words)] * bool(words)


def phrases_of(text: str) -> Phrases:
    rows = [_WORD.findall(sentence) for sentence in sentences(text.replace("\xad", ""))]
    stems = {word: _key(word) for word in set(chain.from_iterable(rows))}
    words = np.fromiter(map(stems.__getitem__, chain.from_iterable(rows)), np.int64)
    owners = np.repeat(np.arange(len(rows)), np.array([len(row) for row in rows], np.int64))
    pairs = (words[:-1] * 1_000_003 ^ words[1:]) & (1 << _KEY_BITS - 1) - 1 | 1 << _KEY_BITS - 1
    paired = owners[1:] == owners[:-1]
    both = np.sort(np.r_[owners << _KEY_BITS | words, (owners[1:] << _KEY_BITS | pairs)[paired]])
    both = both[np.diff(both, prepend=-1) > 0]
    first = words[:_OPENING]
    opening, places = np.unique(np.r_[first, pairs[: _OPENING - 1]], return_index=True)
    places %= max(len(first), 1)
    return Phrases(max(len(rows), 1), both >> _KEY_BITS, both & (1 << _KEY_BITS) - 1, opening, places)


@lru_cache(maxsize=20_000)
def _key(word: str) -> int:
    stem = "0" if word.isdecimal() else word.casefold()[:_STEM]
    return zlib.crc32(_SPELT.get(stem, stem).encode())
