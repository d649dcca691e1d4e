"""The encoder that a labeller of format 2 keeps beside its language model."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from torch.nn import functional

from reviewer.cascade.checksums import check_files
from reviewer.training.common.loop import device, fast_arithmetic
from reviewer.training.data.rows import Task, tidy
from reviewer.training.labeller.embeddings import read_embedding_model
from reviewer.training.labeller.generative.batching import batches_by_length
from reviewer.training.labeller.generative.teacher import load_encoder
from reviewer.training.labeller.networks import Map, Progress

FORMAT_2_FILE = "meaning.npz"
_LENGTH = 192  # Tokens.


class Format2Encoder:
    def __init__(self, folder: Path, task: Task) -> None:
        check_files(folder / "encoder")
        self.tokenizer, self.model = load_encoder(folder / "encoder")
        self.embeddings, self.whole = read_embedding_model(folder / FORMAT_2_FILE), task == "several"

    @torch.no_grad()
    def __call__(self, texts: Sequence[str], progress: Progress, each: Map = map) -> np.ndarray:
        read = self.tokenizer(
            list(map(tidy, texts)),
            truncation=True,
            max_length=_LENGTH,
            stride=_LENGTH // 4,
            return_overflowing_tokens=self.whole,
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
            sums = (
                (layers[i].float() * batch["attention_mask"][..., None]).sum(dim=1)
                for i in (-1, -2, len(layers) // 2)
            )
            vectors[places] = torch.cat([functional.normalize(each) for each in sums], dim=1).cpu().numpy()
        owners = np.array(read["overflow_to_sample_mapping"] if self.whole else range(len(rows)))
        return self.embeddings.evidence(vectors, owners)
