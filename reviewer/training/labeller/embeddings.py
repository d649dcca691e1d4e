"""Compares a text's meaning with the examples', through an encoder that does not learn."""

import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from reviewer.shipped import SEARCH_MODEL
from reviewer.training.data.rows import Task
from reviewer.training.labeller.headings import unit
from reviewer.training.labeller.networks import Map, OnnxNetwork, Progress, TextWindows, plain_tokenizer

LENGTH = 96  # Tokens read at once.
_NETWORK, _TOKENIZER, _FILE = "encoder.onnx", "encoder-tokenizer.json", "embeddings.npz"
_MOST_EXEMPLARS = 4000  # Fitting takes time that grows with the cube of this.
_UNLABELLED = 2  # Exemplars with no label, for each with one.
_SHARPNESS, _RIDGE = 1.5, 0.5  # Of the kernel.


class SentenceEncoder:
    def __init__(self, task: Task, network: Path, tokenizer: Path) -> None:
        self.files = {_NETWORK: network, _TOKENIZER: tokenizer}
        self.windows = TextWindows(*plain_tokenizer(tokenizer.read_text(encoding="utf-8")), LENGTH, task)
        self._network = OnnxNetwork(network, lambda states: unit(states.mean(axis=0)))

    def __call__(self, texts: Sequence[str], progress: Progress, each: Map) -> tuple[np.ndarray, np.ndarray]:
        """Returns a vector for each window of the texts, and the text of each."""
        parts = [self.windows.split(ids) for ids in self.windows.encode(texts)]
        vectors = self._network([window for part in parts for window in part], progress, each)
        return vectors, np.repeat(np.arange(len(parts)), list(map(len, parts)))


def shipped_encoder(task: Task) -> SentenceEncoder:
    return SentenceEncoder(task, SEARCH_MODEL / "encoder.onnx", SEARCH_MODEL / "tokenizer.json")


@dataclass(frozen=True)
class EmbeddingModel:
    """Kernel ridge regression on some of the examples, and each label's centre."""

    origin: np.ndarray
    exemplars: np.ndarray
    weights: np.ndarray  # A row per exemplar and a column per label.
    centres: np.ndarray

    def evidence(self, vectors: np.ndarray, owners: np.ndarray) -> np.ndarray:
        """Returns two features for each text and label, from the window where they are highest."""
        points = unit(vectors - self.origin)
        found = np.dstack([_kernel(points, self.exemplars) @ self.weights, points @ self.centres.T])
        return np.maximum.reduceat(found, first_windows(owners))


@dataclass(frozen=True)
class EmbeddingReader:
    encoder: SentenceEncoder
    model: EmbeddingModel

    def __call__(self, texts: Sequence[str], progress: Progress, each: Map = map) -> np.ndarray:
        return self.model.evidence(*self.encoder(texts, progress, each))


def first_windows(owners: np.ndarray) -> np.ndarray:
    return np.flatnonzero(np.diff(owners, prepend=-1))


def exemplars_among(answers: np.ndarray, suspicion: np.ndarray) -> np.ndarray:
    """Chooses the examples to embed: rare labels first, and of the unlabelled the likeliest false alarms."""
    labelled, rest = np.flatnonzero(answers.any(axis=1)), np.flatnonzero(~answers.any(axis=1))
    turns = np.where(answers, answers.cumsum(axis=0), len(answers)).min(axis=1)
    count = min(len(rest), _UNLABELLED * len(labelled), _MOST_EXEMPLARS // 2)
    chosen = labelled[np.argsort(turns[labelled], kind="stable")[: _MOST_EXEMPLARS - count]]
    return np.r_[chosen, rest[np.argsort(-suspicion[rest], kind="stable")[:count]]]


def fit_embedding_model(vectors: np.ndarray, answers: np.ndarray) -> EmbeddingModel:
    origin = vectors.mean(axis=0)
    points, wanted = unit(vectors - origin), answers.astype(np.float32)
    kernel = _kernel(points, points) + _RIDGE * np.eye(len(points), dtype=np.float32)
    return EmbeddingModel(origin, points, np.linalg.solve(kernel, wanted), unit(wanted.T @ points))


def write_embedding_reader(reader: EmbeddingReader, folder: Path) -> None:
    """Saves it with a copy of the encoder, so that it outlives the one that ships with Reviewer."""
    for name, source in reader.encoder.files.items():
        shutil.copyfile(source, folder / name)
    np.savez(folder / _FILE, **vars(reader.model))


def read_embedding_reader(folder: Path, task: Task) -> EmbeddingReader:
    encoder = SentenceEncoder(task, folder / _NETWORK, folder / _TOKENIZER)
    return EmbeddingReader(encoder, read_embedding_model(folder / _FILE))


def read_embedding_model(path: Path) -> EmbeddingModel:
    with path.open("rb") as data, np.load(data) as file:
        return EmbeddingModel(**file)


def _kernel(points: np.ndarray, others: np.ndarray) -> np.ndarray:
    return np.exp(_SHARPNESS * (points @ others.T - 1))
