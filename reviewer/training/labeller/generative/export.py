"""Writes ONNX copies of the trained networks, so that review needs no PyTorch."""

import tempfile
import warnings
from pathlib import Path

import numpy as np
import torch

from reviewer.training.common.quantize import quantize
from reviewer.training.labeller.folder import LANGUAGE_NETWORK, TEACHER_NETWORK, TEACHER_TOKENIZER
from reviewer.training.labeller.generative.network import LanguageModel, only_at
from reviewer.training.labeller.generative.teacher import Teacher
from reviewer.training.labeller.networks import OnnxNetwork

_LARGEST = 400_000_000  # Weights. An ONNX file holds 2 GB.
_TOLERANCE = 0.1  # Logits.


class _LabelLogits(torch.nn.Module):
    """The language model with only its output layer's rows for the labels."""

    def __init__(self, network: LanguageModel) -> None:
        super().__init__()
        self.body, self.rows = network.body, network.label_rows().cpu()
        self.words = self.body.get_input_embeddings().weight.data.half()  # They did not learn.

    def forward(self, ids: torch.Tensor) -> torch.Tensor:
        places = torch.arange(ids.shape[1])
        mask = torch.where(places[:, None] >= places, 0.0, -1e9)[None, None]
        words = torch.nn.functional.embedding(ids, self.words).float()
        states = self.body(
            inputs_embeds=words, attention_mask=mask, position_ids=places[None], use_cache=False
        )
        return states.last_hidden_state[:, -1] @ self.rows.T


def export_language_model(network: LanguageModel, sample: list[list[int]], folder: Path) -> None:
    """Writes the copy if it gives the model's own answers. Without it, the labeller runs on PyTorch."""
    if not network.is_plain or network.model.num_parameters() > _LARGEST:
        return
    path, sample = folder / LANGUAGE_NETWORK, [sample[0], sample[-1]]
    network.model.cpu().set_attn_implementation("eager")
    with torch.no_grad():
        module = _LabelLogits(network)
        states = [network.body(torch.tensor([row])).last_hidden_state[0, -1] for row in sample]
        expected = (torch.stack(states) @ module.rows.T).numpy()
        with only_at(network, lambda states: states[:, -1:]):
            _export(module, path)
    if not np.allclose(OnnxNetwork(path)(sample, lambda done: None), expected, atol=_TOLERANCE):
        path.unlink()


def export_teacher(teacher: Teacher, folder: Path) -> None:
    teacher.cpu().encoder.set_attn_implementation("eager")
    teacher.origin = teacher.origin.cpu()
    (folder / TEACHER_TOKENIZER).write_text(teacher.described, encoding="utf-8")
    with tempfile.TemporaryDirectory(dir=folder) as scratch:
        _export(teacher, Path(scratch, "full.onnx"))
        quantize(Path(scratch, "full.onnx"), folder / TEACHER_NETWORK)


def _export(module: torch.nn.Module, path: Path) -> None:
    with warnings.catch_warnings(action="ignore"):  # The tracing exporter needs no further library.
        torch.onnx.export(
            module.eval(),
            (torch.full((1, 9), 5),),
            path,
            input_names=["ids"],
            output_names=["logits"],
            dynamic_axes={"ids": {1: "tokens"}},
            dynamo=False,
            opset_version=17,
        )
