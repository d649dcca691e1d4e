"""The teacher: a small encoder that is fine-tuned first, and whose scores the language model learns from."""

from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch.nn import functional
from transformers import AutoModel, AutoTokenizer

from reviewer.errors import UserError
from reviewer.training.common.loop import device, fast_arithmetic
from reviewer.training.data.rows import Task
from reviewer.training.labeller.generative.exported import TEACHER_LENGTH
from reviewer.training.labeller.networks import TextWindows, plain_tokenizer

_RATE, _HEAD_RATE = 1.5e-4, 1e-3
_SAMPLE = 100  # Examples, from which the labels' first directions are taken.
_SHARPNESS = 8.0


def load_encoder(folder: Path) -> tuple[Any, Any]:
    """Returns an encoder's tokenizer and model."""
    try:
        tokenizer = AutoTokenizer.from_pretrained(folder, trust_remote_code=False)
        model = AutoModel.from_pretrained(folder, dtype=torch.float32, trust_remote_code=False)
    except Exception as error:  # safetensors, tokenizers and torch share no narrower class.
        raise UserError(f"The encoder in {folder} is damaged or incomplete: {error}") from error
    return tokenizer, model.to(device()).eval()


class Teacher(torch.nn.Module):
    """Scores each label by the mean of the encoder's last states."""

    def __init__(self, folder: Path, task: Task, labels: int) -> None:
        super().__init__()
        tokenizer, self.encoder = load_encoder(folder)
        self.described: str = tokenizer.backend_tokenizer.to_str()
        self.windows = TextWindows(*plain_tokenizer(self.described), TEACHER_LENGTH, task)
        for module in self.encoder.modules():
            if isinstance(module, torch.nn.Embedding):
                module.requires_grad_(False)
        width = self.encoder.config.hidden_size
        self.origin, self.scale = torch.zeros(width, device=device()), 1.0
        self.weights = torch.nn.Parameter(torch.zeros(labels, width, device=device()))
        self.bias = torch.nn.Parameter(torch.zeros(labels, device=device()))

    @torch.no_grad()
    def begin(self, texts: list[list[int]], answers: np.ndarray) -> None:
        """Points each label at a few of its examples, so that the first steps do not undo the encoder."""
        most = -(-_SAMPLE // answers.shape[1])
        chosen = np.flatnonzero((answers & (answers.cumsum(axis=0) <= most)).any(axis=1)).tolist() or [0]
        vectors = torch.cat([self._vectors(self.windows.split(texts[i])[:1]) for i in chosen])
        self.origin = vectors.mean(dim=0)
        self.scale = _SHARPNESS / max((vectors - self.origin).norm(dim=1).mean().item(), 1.0)
        wanted = torch.tensor(answers[chosen], dtype=torch.float32, device=device())
        self.weights.copy_(functional.normalize(wanted.T @ (vectors - self.origin), eps=1e-3) / 2)
        self.bias.fill_(-np.log(4 * answers.shape[1]))

    def groups(self, share: float) -> list[tuple[list[torch.nn.Parameter], float]]:
        """Returns the groups of parameters to train, with their rates."""
        layers = [parameter for parameter in self.encoder.parameters() if parameter.requires_grad]
        return [(layers, share * _RATE), ([self.weights, self.bias], share * _HEAD_RATE)]

    def label_logits(self, rows: list[list[int]]) -> torch.Tensor:
        return self._logits(self._vectors(rows))

    def forward(self, ids: torch.Tensor) -> torch.Tensor:
        """Returns the logits of one unpadded window, as the exported network does."""
        return self._logits(self.encoder(input_ids=ids).last_hidden_state.mean(dim=1))

    def _vectors(self, rows: list[list[int]]) -> torch.Tensor:
        width = -(-max(map(len, rows)) // 4) * 4  # The CPU's kernels are compiled afresh for every shape.
        ids = torch.tensor([row + [0] * (width - len(row)) for row in rows], device=device())
        lengths = torch.tensor([[len(row)] for row in rows], device=device())
        mask = torch.arange(width, device=device()) < lengths
        with fast_arithmetic():
            states = self.encoder(input_ids=ids, attention_mask=mask.long()).last_hidden_state
        return (states.float() * mask[..., None]).sum(dim=1) / lengths

    def _logits(self, vectors: torch.Tensor) -> torch.Tensor:
        with torch.autocast(device().type, enabled=False):
            return functional.linear(self.scale * (vectors - self.origin), self.weights, self.bias)
