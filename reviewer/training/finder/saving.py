"""Writes a trained network: fp16 weights for further training, and int8 ONNX for review."""

import tempfile
import warnings
from collections.abc import Callable
from pathlib import Path

import onnx
import torch
from safetensors.torch import load_file, save_file
from transformers import AutoTokenizer

from reviewer.cascade.folder import HEAD_FILE, SCORER_FILE, TOKENIZER_FILE
from reviewer.training.common.quantize import quantize
from reviewer.training.finder.network import ClauseEncoder, load_tokenizer


def save_network(network: ClauseEncoder, base: Path, folder: Path) -> None:
    """Saves the network in a folder that plain transformers loads as an encoder."""
    weights = {name: tensor.half() for name, tensor in network.encoder.state_dict().items()}
    network.encoder.save_pretrained(folder, state_dict=weights)
    AutoTokenizer.from_pretrained(base).save_pretrained(folder)
    load_tokenizer(base)[0].save(str(folder / TOKENIZER_FILE), pretty=False)
    save_file(network.head.state_dict(), folder / HEAD_FILE)


def load_network(folder: Path) -> ClauseEncoder:
    head = load_file(folder / HEAD_FILE)
    network = ClauseEncoder(folder, len(head["bias"])).eval()
    network.head.load_state_dict(head)
    return network


class _BothOutputs(torch.nn.Module):
    def __init__(self, network: ClauseEncoder) -> None:
        super().__init__()
        self.encoder, self.head = network.encoder, network.head

    def forward(self, ids: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        states = self.encoder(input_ids=ids).last_hidden_state
        return self.head(states), states


def export_scorer(folder: Path) -> None:
    network = load_network(folder)
    network.encoder.set_attn_implementation("eager")
    axes = {name: {1: "tokens"} for name in ("ids", "logits", "states")}
    sample = {"ids": torch.full((1, 16), 5)}
    export_int8(
        _BothOutputs(network), sample, axes, lambda node: node != "/head/MatMul", folder / SCORER_FILE
    )


def export_int8(
    network: torch.nn.Module,
    sample: dict[str, torch.Tensor],
    axes: dict[str, dict[int, str]],
    is_quantised: Callable[[str], bool],
    path: Path,
) -> None:
    """Writes a network as ONNX. `axes` names the dimensions that vary, for the inputs and then outputs."""
    with tempfile.TemporaryDirectory(dir=path.parent) as scratch, warnings.catch_warnings():
        warnings.simplefilter("ignore")  # The tracing exporter is deprecated, but needs no further library.
        full = Path(scratch) / "full.onnx"
        torch.onnx.export(
            network.eval(),
            tuple(sample.values()),
            full,
            input_names=list(sample),
            output_names=[name for name in axes if name not in sample],
            dynamic_axes=axes,
            dynamo=False,
            opset_version=17,
        )
        quantize(
            full, path, [node.name for node in onnx.load(full).graph.node if not is_quantised(node.name)]
        )
