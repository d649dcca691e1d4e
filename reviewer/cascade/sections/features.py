"""Turns texts into sparse TF-IDF vectors of word stems, pairs of stems and opening words."""

import re
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain

import numpy as np

from reviewer.cascade.tokens import Floats, Ints

_WORD = re.compile(r"[^\W\d_]+|\d+|[$£€%]")
_STEM = 7  # Letters.
_SPELLINGS = {"licence": "license", "labour": "labor", "defence": "defense", "£": "$", "€": "$"}
_OPENING = 25  # Words. A clause usually says what it is about at once.
_HASH_BITS = 34
_KEY_BITS = _HASH_BITS + 2
WORD, PAIR, OPENING_WORD = range(3)  # A key's two highest bits.
_EMPHASIS = np.array([1.0, 0.6, 0.8], np.float32)  # For each of those.
_LEAST_LENGTH = 25.0  # Added to a vector's length, so that a few words never look like a whole clause.


@dataclass(frozen=True)
class FeatureCounts:
    """The distinct features of several texts. A feature is a hash, so a model holds no readable words."""

    texts: int
    owners: Ints  # The text of each key, in rising order.
    keys: Ints
    counts: Ints


@dataclass(frozen=True)
class SparseRows:
    bounds: Ints  # Row i has the columns and values from bounds[i] up to bounds[i + 1].
    columns: Ints
    values: Floats


@dataclass(frozen=True)
class SectionVocabulary:
    keys: Ints  # Sorted.
    idf: Floats

    def vectorise(self, found: FeatureCounts) -> SparseRows:
        columns = np.searchsorted(self.keys, found.keys).clip(max=len(self.keys) - 1)
        known = self.keys[columns] == found.keys
        columns, owners = columns[known], found.owners[known]
        values = (1 + np.log(found.counts[known])) * self.idf[columns]
        values *= _EMPHASIS[found.keys[known] >> _HASH_BITS]
        lengths = np.sqrt(np.bincount(owners, values**2, found.texts) + _LEAST_LENGTH**2)
        bounds = np.searchsorted(owners, np.arange(found.texts + 1))
        return SparseRows(bounds, columns, (values / lengths[owners]).astype(np.float32))


def split_words(text: str) -> list[str]:
    return _WORD.findall(text.replace("\xad", "").lower())


def count_features(texts: Sequence[Sequence[str]]) -> FeatureCounts:
    """Returns the features of texts, each given as its words."""
    hashes = {word: _hash(word) for word in set(chain.from_iterable(texts))}
    words = np.fromiter(map(hashes.__getitem__, chain.from_iterable(texts)), np.int64)
    lengths = np.array([len(text) for text in texts], np.int64)
    owners = np.repeat(np.arange(len(texts)), lengths) << _KEY_BITS
    places = np.arange(len(words)) - np.repeat(np.cumsum(lengths) - lengths, lengths)
    pairs = (words[:-1] * 1_000_003 ^ words[1:]) & (1 << _HASH_BITS) - 1
    features = (
        owners | words,
        (owners[1:] | PAIR << _HASH_BITS | pairs)[places[1:] > 0],
        (owners | OPENING_WORD << _HASH_BITS | words)[places < _OPENING],
    )
    distinct, counts = np.unique(np.concatenate(features), return_counts=True)
    return FeatureCounts(len(texts), distinct >> _KEY_BITS, distinct & (1 << _KEY_BITS) - 1, counts)


@lru_cache(maxsize=20_000)
def _hash(word: str) -> int:
    stem = "0" if word.isdecimal() else (word.removesuffix("s") if len(word) > 3 else word)[:_STEM]
    return zlib.crc32(_SPELLINGS.get(stem, stem).encode(errors="ignore"))
