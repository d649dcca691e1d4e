"""The heading model, which puts a clause's words near the headings that drafters give such clauses.

A label's name is a heading too, so the model scores any label before it has seen an example of it.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from reviewer.cascade.checksums import check_files
from reviewer.cascade.sections.features import SectionVocabulary, count_features, split_words
from reviewer.cascade.tokens import Floats
from reviewer.shipped import HEADING_MODEL

HEADINGS_FILE = "headings.npz"
LONGEST = 2000  # Characters that are read.
_WORD = re.compile(r"[^\W_]+")
_FILLERS = frozenset(("a", "an", "and", "by", "etc", "for", "in", "of", "on", "or", "s", "the", "to", "with"))
_STEM = 5


@dataclass(frozen=True)
class HeadingModel:
    vocabulary: SectionVocabulary
    words: NDArray[np.int8]  # A row for each feature of a text.
    scales: Floats  # What 1 is worth in each of those rows.
    terms: dict[str, int]  # The row in `headings` of each term of a heading.
    headings: Floats

    def embed_texts(self, texts: Sequence[str]) -> Floats:
        """Returns a vector of length 1 for each text, or of zeros if none of its words is known."""
        rows = text_features(self.vocabulary, texts)
        used = np.unique(rows.indices)
        return unit(rows[:, used] @ (self.words[used] * self.scales[used, None]))

    def embed_headings(self, headings: Sequence[str]) -> Floats:
        """Returns a vector of length 1 for each heading, or of zeros if none of its words is known."""
        return unit(heading_features(self.terms, headings) @ self.headings)


def unit(vectors: np.ndarray) -> Floats:
    return (vectors / np.linalg.norm(vectors, axis=-1, keepdims=True).clip(1e-9)).astype(np.float32)


def text_features(vocabulary: SectionVocabulary, texts: Sequence[str]) -> sparse.csr_matrix:
    rows = vocabulary.vectorise(count_features([split_words(text[:LONGEST]) for text in texts]))
    return sparse.csr_matrix((rows.values, rows.columns, rows.bounds), (len(texts), len(vocabulary.keys)))


def heading_terms(heading: str) -> list[str]:
    """Returns the whole heading, then its words, their stems and their pairs, all in the singular."""
    words = [_singular(word) for word in _WORD.findall(heading.casefold()) if word not in _FILLERS]
    stems, pairs = (f"~{word[:_STEM]}" for word in words), map(" ".join, pairwise(words))
    return list(dict.fromkeys(("=" + " ".join(words), *words, *stems, *pairs))) if words else []


def heading_features(terms: dict[str, int], headings: Sequence[str]) -> sparse.csr_matrix:
    rows = [[terms[term] for term in heading_terms(heading) if term in terms] for heading in headings]
    columns, bounds = [column for row in rows for column in row], np.cumsum([0, *map(len, rows)])
    return sparse.csr_matrix((np.ones(len(columns), np.float32), columns, bounds), (len(rows), len(terms)))


def _singular(word: str) -> str:
    if word.endswith("ies"):
        return word[:-3] + "y"
    if word.endswith(("xes", "sses", "ches")):
        return word[:-2]
    return word if word.endswith("ss") or len(word) < 4 else word.removesuffix("s")


def write_heading_model(model: HeadingModel, folder: Path) -> None:
    np.savez_compressed(
        folder / HEADINGS_FILE,
        **vars(model.vocabulary),
        words=model.words,
        scales=model.scales,
        terms=np.frombuffer("\n".join(model.terms).encode(), np.uint8),
        headings=model.headings.astype(np.float16),
    )


def read_heading_model(folder: Path) -> HeadingModel:
    with (folder / HEADINGS_FILE).open("rb") as stream, np.load(stream) as file:
        terms = {term: row for row, term in enumerate(file["terms"].tobytes().decode().split("\n"))}
        vocabulary = SectionVocabulary(file["keys"], file["idf"])
        return HeadingModel(vocabulary, file["words"], file["scales"], terms, file["headings"].astype("f"))


@cache
def shipped_heading_model() -> HeadingModel:
    check_files(HEADING_MODEL)
    return read_heading_model(HEADING_MODEL)
