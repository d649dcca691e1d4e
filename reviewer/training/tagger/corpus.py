"""The documents that a tagger learns from, as sparse matrices."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from reviewer.cascade.tagger.model import PhraseVocabulary, Weighed
from reviewer.cascade.tagger.phrases import Phrases, phrases_of

_MOST_WEIGHTS = 4_000_000  # In each set.
_MANY = 100  # Among this many documents, a phrase that only two have is not worth learning.


@dataclass(frozen=True)
class TaggerCorpus:
    vocabulary: PhraseVocabulary
    documents: list[Weighed]
    names: np.ndarray  # A row per phrase and a column per tag: its share of the tag's name.


def read_corpus(
    texts: Sequence[str], tags: Sequence[str], most: int, progress: Callable[[float], None]
) -> TaggerCorpus:
    """Vectorises the documents. It does not depend on which has which tag, so all folds may share it."""
    documents: list[Phrases] = []
    for text in texts:
        progress(len(documents) / len(texts))
        documents.append(phrases_of(text))
    named = [phrases_of(tag) for tag in tags]
    vocabulary = _vocabulary(documents, named, min(most, _MOST_WEIGHTS // len(tags)))
    names = np.zeros((len(vocabulary.keys), len(tags)), np.float32)
    for column, name in zip(names.T, map(vocabulary.weigh, named), strict=True):
        column[name.columns] = name.values / max(float(np.linalg.norm(name.values)), 1e-9)
    return TaggerCorpus(vocabulary, [vocabulary.weigh(each) for each in documents], names)


def _vocabulary(documents: list[Phrases], names: list[Phrases], most: int) -> PhraseVocabulary:
    each = [np.unique(document.keys, return_counts=True) for document in documents]
    named = np.concatenate([[0], *(name.keys for name in names)])  # So that there is at least one phrase.
    keys, places = np.unique(np.concatenate([*(found for found, _ in each), named]), return_inverse=True)
    places, chosen = np.split(places, [len(places) - len(named)])
    in_documents = np.bincount(places, minlength=len(keys))
    in_sentences = np.bincount(places, np.concatenate([counts for _, counts in each]), len(keys))
    common = np.argsort(-in_documents, kind="stable")[:most]
    kept = np.union1d(chosen, common[in_documents[common] >= (3 if len(documents) >= _MANY else 2)])
    sentences = sum(document.sentences for document in documents)
    idf = np.log([(2 + sentences) / (1 + in_sentences[kept]), np.e * len(each) / (1 + in_documents[kept])])
    return PhraseVocabulary(keys[kept], idf.astype(np.float32))


def stacked(rows: Sequence[tuple[np.ndarray, np.ndarray]], width: int) -> sparse.csr_matrix:
    """Builds a sparse matrix from the columns and values of each row."""
    columns, values = (np.concatenate(part) for part in zip(*rows, strict=True))
    bounds = np.cumsum([0, *(len(row[0]) for row in rows)])
    return sparse.csr_matrix((values.astype(np.float32), columns, bounds), (len(rows), width))


def sentences_of(documents: Sequence[Weighed], width: int) -> tuple[sparse.csr_matrix, np.ndarray]:
    """Returns a matrix with a row for each sentence, and the row at which each document starts."""
    whole = stacked([(each.columns, each.values) for each in documents], width)
    ends = [each.bounds[1:] + start for each, start in zip(documents, whole.indptr, strict=False)]
    starts = np.cumsum([0, *map(len, ends)])
    matrix = whole.data, whole.indices, np.concatenate([[0], *ends])
    return sparse.csr_matrix(matrix, (starts[-1], width)), starts
