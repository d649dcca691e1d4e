"""The keyword model: TF-IDF of words, their stems, stem pairs and opening words, with a linear SVM."""

import math
import re
import warnings
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import numpy as np
from scipy import sparse

from reviewer.shipped import RESOURCES
from reviewer.training.data.rows import LabelledText, tidy

_FILE = "keywords.npz"
_WORD = re.compile(r"\w+")
_VIEWS = "swpo"  # A term starts with the letter of its view. Stems sort first in the vocabulary.
_STEM = 5
_OPENING = 20  # Words. A clause tends to name its subject early.
_MOST_WEIGHTS = 20_000_000
_MOST_TERMS = 300_000
_NAME_WEIGHT = 2  # A label's name counts as this many examples of it.
_NEAR = 0.7  # Of two likenesses, the lesser is a rival down to this share of the greater.
_CLAIMED = 0.3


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

    def evidence(self, rows: Sequence[LabelledText], width: int) -> tuple[np.ndarray, np.ndarray]:
        """Returns features to calibrate, and the wording's familiarity, by row and label or choice."""
        if not self.weights.shape[1]:
            return self._overlaps(rows, width), np.ones((len(rows), width))
        matrix = self.vocabulary.weigh([row.text for row in rows])
        stems = matrix[:, : len(self.centres)]
        likeness, named = stems @ self.centres, stems.sign() @ self.names
        features = np.dstack([matrix @ self.weights + self.bias, 2 * np.sqrt(likeness) - 1, named])
        likeness[(stems @ self.strays).max(axis=1, initial=0) * _NEAR > likeness.max(axis=1)] = 0
        return features, likeness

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


def fit_keywords(rows: Sequence[LabelledText], labels: Sequence[str]) -> KeywordModel:
    texts = [text for row in rows for text in (row.text, *row.choices)] + list(labels)
    others = (RESOURCES / "not-clauses.txt").read_text(encoding="utf-8").splitlines() if labels else []
    seen = Counter(term for text in texts + others for view in _terms(text) for term in dict.fromkeys(view))
    common = [term for term, _ in seen.most_common(min(_MOST_TERMS, _MOST_WEIGHTS // max(len(labels), 1)))]
    terms = sorted(common, key=lambda term: term[0] != _VIEWS[0])
    idf = 1 + np.log((1 + len(texts)) / (1 + np.array([*map(seen.get, terms), 0])))
    vocabulary = Vocabulary({term: i for i, term in enumerate(terms)}, idf.tolist())
    weights, bias = np.zeros((len(terms), len(labels)), np.float32), np.full(len(labels), -1, np.float32)
    if not labels or not terms:
        return KeywordModel(vocabulary, weights, bias, weights[:0], weights[:0], weights[:0])

    from sklearn.exceptions import ConvergenceWarning
    from sklearn.svm import LinearSVC

    matrix = vocabulary.weigh(texts)
    answers = np.array([[label in (row.labels or ()) for label in labels] for row in rows])
    answers = np.vstack([answers, np.eye(len(labels), dtype=bool)])
    importance = np.r_[np.ones(len(rows)), np.full(len(labels), _NAME_WEIGHT)]
    training = matrix.astype(np.float64)
    for label, answer in enumerate(answers.T):
        if not answer.all():
            with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
                svm = LinearSVC(C=0.25, intercept_scaling=2, random_state=0).fit(training, answer, importance)
            weights[:, label], bias[label] = svm.coef_[0], svm.intercept_[0]
    stems = matrix[:, : sum(term[0] == _VIEWS[0] for term in terms)]
    sums, names = stems.T @ answers.astype(np.float32), stems[len(rows) :].sign().T.toarray()
    centres = sums / np.linalg.norm(sums, axis=0).clip(1e-9)
    strays = vocabulary.weigh(others)[:, : len(centres)].T.toarray()
    # One that stands for a good share of some label's examples is a thing that the lawyer wants labelled.
    claims = (stems @ strays > (stems @ centres).max(axis=1, keepdims=True) * _NEAR).T @ answers.astype(int)
    strays = strays[:, (claims < _CLAIMED * answers.sum(axis=0)).all(axis=1)]
    return KeywordModel(vocabulary, weights, bias, centres, names / names.sum(axis=0).clip(1), strays)


def write_keywords(model: KeywordModel, folder: Path) -> None:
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
        return KeywordModel(vocabulary, weights, bias, centres, names, strays)
