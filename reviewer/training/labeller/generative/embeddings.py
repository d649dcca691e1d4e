"""Compares a text's meaning with the examples', through an encoder that does not learn.

It needs few examples and little time, so it helps most with the labels that a language model sees seldom.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from torch.nn import functional
from transformers import AutoModel, AutoTokenizer

from reviewer.cascade.checksums import check_files, write_checksums
from reviewer.errors import UserError
from reviewer.training.common.loop import device, fast_arithmetic
from reviewer.training.data.rows import tidy
from reviewer.training.labeller.generative.batching import batches_by_length

ENCODER_FOLDER = "encoder"
_FILE = "meaning.npz"
_LENGTH = 192  # Tokens.
_MOST_EXEMPLARS = 4000  # Fitting takes time that grows with the cube of this.
_UNLABELLED = 2  # Exemplars with no label, for each with one.
_SHARPNESS, _DOUBT = 1.5, 0.5  # Of the kernel, and its ridge.


class TextEncoder:
    def __init__(self, folder: Path) -> None:
        try:
            self.tokenizer = AutoTokenizer.from_pretrained(folder, trust_remote_code=False)
            self.model = AutoModel.from_pretrained(folder, dtype=torch.float32, trust_remote_code=False)
        except Exception as error:  # safetensors, tokenizers and torch share no narrower class.
            raise UserError(f"The encoder in {folder} is damaged or incomplete: {error}") from error
        self.model.to(device()).eval()

    @torch.no_grad()
    def __call__(
        self, texts: Sequence[str], whole: bool, progress: Callable[[float], None]
    ) -> tuple[np.ndarray, np.ndarray]:
        """A vector for each text's opening, or with `whole` for each part of it; and the text of each."""
        read = self.tokenizer(
            list(map(tidy, texts)),
            truncation=True,
            max_length=_LENGTH,
            stride=_LENGTH // 4,
            return_overflowing_tokens=whole,
            split_special_tokens=True,
        )
        rows = read["input_ids"]
        vectors = np.zeros((len(rows), 3 * self.model.config.hidden_size), np.float32)
        for places in batches_by_length(rows, progress):
            batch = self.tokenizer.pad(
                {"input_ids": [rows[i] for i in places]}, pad_to_multiple_of=4, return_tensors="pt"
            ).to(device())
            with fast_arithmetic():
                layers = self.model(**batch, output_hidden_states=True).hidden_states
            # The last layer has kept only what the encoder's own task needed.
            sums = (
                (layers[i].float() * batch["attention_mask"][..., None]).sum(dim=1)
                for i in (-1, -2, len(layers) // 2)
            )
            vectors[places] = torch.cat([functional.normalize(each) for each in sums], dim=1).cpu().numpy()
        return vectors, np.array(read["overflow_to_sample_mapping"] if whole else range(len(rows)))


@dataclass(frozen=True)
class EmbeddingModel:
    """Kernel ridge regression on some of the examples, and each label's centre."""

    origin: np.ndarray
    exemplars: np.ndarray
    weights: np.ndarray  # A row per exemplar and a column per label.
    centres: np.ndarray

    def evidence(self, vectors: np.ndarray, owners: np.ndarray) -> np.ndarray:
        """Returns two features for each text and label, from the part of the text where they are highest."""
        points = _unit(vectors - self.origin)
        found = np.dstack([_kernel(points, self.exemplars) @ self.weights, points @ self.centres.T])
        return np.maximum.reduceat(found, np.flatnonzero(np.diff(owners, prepend=-1)))


def exemplars_among(answers: np.ndarray, suspicion: np.ndarray) -> np.ndarray:
    """Chooses the examples to embed: rare labels first, and of the unlabelled the likeliest false alarms."""
    labelled, rest = np.flatnonzero(answers.any(axis=1)), np.flatnonzero(~answers.any(axis=1))
    turns = np.where(answers, answers.cumsum(axis=0), len(answers)).min(axis=1)
    count = min(len(rest), _UNLABELLED * len(labelled), _MOST_EXEMPLARS // 2)
    chosen = labelled[np.argsort(turns[labelled], kind="stable")[: _MOST_EXEMPLARS - count]]
    return np.r_[chosen, rest[np.argsort(-suspicion[rest], kind="stable")[:count]]]


def fit_embedding_model(vectors: np.ndarray, answers: np.ndarray) -> EmbeddingModel:
    origin = vectors.mean(axis=0)
    points, wanted = _unit(vectors - origin), answers.astype(np.float32)
    kernel = _kernel(points, points) + _DOUBT * np.eye(len(points), dtype=np.float32)
    return EmbeddingModel(origin, points, np.linalg.solve(kernel, wanted), _unit(wanted.T @ points))


def write_embedding_model(encoder: TextEncoder, meaning: EmbeddingModel, folder: Path) -> None:
    """Saves it with a copy of the encoder, so that it outlives the one that ships with Reviewer."""
    weights = {name: tensor.half() for name, tensor in encoder.model.state_dict().items()}
    encoder.model.save_pretrained(folder / ENCODER_FOLDER, state_dict=weights)
    encoder.tokenizer.save_pretrained(folder / ENCODER_FOLDER)
    write_checksums(folder / ENCODER_FOLDER)
    np.savez(folder / _FILE, **vars(meaning))


def read_embedding_model(folder: Path) -> tuple[TextEncoder, EmbeddingModel] | None:
    if not (folder / _FILE).exists():
        return None
    check_files(folder / ENCODER_FOLDER)
    with (folder / _FILE).open("rb") as data, np.load(data) as file:
        return TextEncoder(folder / ENCODER_FOLDER), EmbeddingModel(**file)


def _unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-9)


def _kernel(points: np.ndarray, others: np.ndarray) -> np.ndarray:
    return np.exp(_SHARPNESS * (points @ others.T - 1))
