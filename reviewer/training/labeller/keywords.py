"""The keyword model, which is linear in a text's TF-IDF and in the heading model's vector for it."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

from reviewer.training.data.rows import LabelledText, tidy
from reviewer.training.labeller.heading_evidence import (
    HeadingEvidence,
    read_heading_evidence,
    write_heading_evidence,
)

_FILE = "keywords.npz"
_WORD = re.compile(r"\w+")
_VIEWS = "swpo"  # A term starts with the letter of its view. Stems sort first in the vocabulary.
_STEM = 5
_OPENING = 20  # Words. A clause tends to name its subject early.
_MOST_WEIGHTS = 20_000_000
_MOST_TERMS = 300_000
NEAR = 0.7  # Of two likenesses, the lesser is a rival down to this share of the greater.


def _terms(text: str) -> list[list[str]]:
    words = _WORD.findall(tidy(text).casefold())
    stems = [word[:_STEM] for word in words]
    pairs = [f"{a} {b}" for a, b in pairwise(stems)]
    views = ([s for s in stems if len(s) > 3], words, pairs, stems[:_OPENING] + pairs[:_OPENING])
    return [[view + term for term in terms] for view, terms in zip(_VIEWS, views, strict=True)]


@dataclass(frozen=True)
class Vocabulary:
    columns: dict[str, int]
    idf: list[float]  # The last is for a term that was never seen.

    @cached_property
    def stems(self) -> int:
        """How many of the first columns are stems."""
        return sum(term[0] == _VIEWS[0] for term in self.columns)

    def weigh(self, texts: Sequence[str]) -> sparse.csr_matrix:
        """Returns TF-IDF vectors. Unknown terms add to their length, so a strange text is near nothing."""
        places, values, ends = [], [], [0]
        for text in texts:
            for terms in _terms(text):
                found = [(self.columns.get(term, -1), count) for term, count in Counter(terms).items()]
                weights = [(column, (1 + math.log(count)) * self.idf[column]) for column, count in found]
                length = math.hypot(*(weight for _, weight in weights))
                places += [column for column, _ in weights if column >= 0]
                values += [weight / length for column, weight in weights if column >= 0]
            ends.append(len(places))
        return sparse.csr_matrix((values, places, ends), (len(texts), len(self.columns)), np.float32)


@dataclass(frozen=True)
class KeywordModel:
    vocabulary: Vocabulary
    weights: np.ndarray  # A row per term and a column per label. Multiple choice has no columns.
    bias: np.ndarray
    centres: np.ndarray  # The typical stems of each label's examples.
    names: np.ndarray  # Each stem's share of each label's name.
    strays: np.ndarray  # The stems of what is no clause at all, such as a signature block.
    headings: HeadingEvidence | None = None  # Formats 1 and 2 have none.

    def evidence(self, rows: Sequence[LabelledText], width: int) -> tuple[np.ndarray, np.ndarray]:
        """Returns features to calibrate, and the wording's familiarity, by row and label or choice."""
        if not self.weights.shape[1]:
            return self._overlaps(rows, width), np.ones((len(rows), width))
        texts = [row.text for row in rows]
        return self.evidence_of(
            self.vocabulary.weigh(texts), self.headings and self.headings.model.embed_texts(texts)
        )

    def evidence_of(self, matrix: sparse.csr_matrix, vectors: Any) -> tuple[np.ndarray, np.ndarray]:
        """Returns the same from the texts' TF-IDF, and their vectors if there is a heading model."""
        stems = matrix[:, : len(self.centres)]
        likeness, named = stems @ self.centres, stems.sign() @ self.names
        features = np.dstack([self.margins(matrix, vectors), 2 * np.sqrt(likeness) - 1, named])
        if self.headings:
            features = np.dstack([features, self.headings.likenesses(vectors)])
        likeness[(stems @ self.strays).max(axis=1, initial=0) * NEAR > likeness.max(axis=1)] = 0
        return features, likeness

    def margins(self, matrix: sparse.csr_matrix, vectors: Any) -> np.ndarray:
        return matrix @ self.weights + self.bias + (vectors @ self.headings.weights if self.headings else 0)

    def _overlaps(self, rows: Sequence[LabelledText], width: int) -> np.ndarray:
        """Returns what each choice shares with the text and with its second half, and its length."""
        places = np.array([(i, j) for i, row in enumerate(rows) for j in range(len(row.choices))], int)
        owners, slots = places.reshape(-1, 2).T
        choices = [choice for row in rows for choice in row.choices]
        weighed = self.vocabulary.weigh(choices)
        views = np.array([[term[0] == view for view in _VIEWS[:3]] for term in self.vocabulary.columns], "f")
        shared = [
            weighed.multiply(self.vocabulary.weigh(texts)[owners]) @ views.reshape(-1, 3)
            for texts in ([row.text for row in rows], [row.text[len(row.text) // 2 :] for row in rows])
        ]
        features = np.zeros((len(rows), width, 7))
        features[owners, slots] = np.c_[10 * np.hstack(shared), np.log1p([len(c) for c in choices])]
        return features


def fit_vocabulary(texts: list[str], others: list[str], labels: int) -> Vocabulary:
    """Returns the commonest terms of the texts, and of `others`, which are no examples."""
    seen = Counter(term for text in texts + others for view in _terms(text) for term in dict.fromkeys(view))
    common = [term for term, _ in seen.most_common(min(_MOST_TERMS, _MOST_WEIGHTS // labels))]
    terms = sorted(common, key=lambda term: term[0] != _VIEWS[0])
    idf = 1 + np.log((1 + len(texts)) / (1 + np.array([*map(seen.get, terms), 0])))
    return Vocabulary({term: i for i, term in enumerate(terms)}, idf.tolist())


def write_keywords(model: KeywordModel, folder: Path) -> None:
    if model.headings:
        write_heading_evidence(model.headings, folder)
    np.savez_compressed(
        folder / _FILE,
        terms=np.frombuffer("\n".join(model.vocabulary.columns).encode(), np.uint8),
        rarity=model.vocabulary.idf,  # The name that saved models have for it.
        weights=model.weights.astype(np.float16),
        bias=model.bias,
        centres=model.centres.astype(np.float16),
        names=model.names.astype(np.float16),
        strays=model.strays,
    )


def read_keywords(folder: Path) -> KeywordModel:
    with (folder / _FILE).open("rb") as data, np.load(data) as file:
        terms = file["terms"].tobytes().decode().splitlines()
        vocabulary = Vocabulary({term: i for i, term in enumerate(terms)}, file["rarity"].tolist())
        weights, bias, centres, names = (
            file[name].astype(np.float32) for name in ("weights", "bias", "centres", "names")
        )
        strays = file.get("strays", names[:, :0])  # Format 1 has none.
    return KeywordModel(vocabulary, weights, bias, centres, names, strays, read_heading_evidence(folder))
