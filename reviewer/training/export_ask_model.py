"""Rebuilds models/passage-search: `python -m reviewer.training.export_ask_model FOLDER`.

Nothing is trained. A public model is downloaded and written as int8 ONNX.
"""

import sys
import tempfile
import warnings
from pathlib import Path

import torch
from onnxruntime.quantization import QuantType, quantize_dynamic
from transformers import AutoModel, AutoTokenizer

from reviewer.cascade.checksums import write_checksums

ENCODER = "sentence-transformers/all-MiniLM-L6-v2"


class _FirstOutput(torch.nn.Module):
    def __init__(self, model: torch.nn.Module) -> None:
        super().__init__()
        self.model = model

    def forward(self, ids: torch.Tensor, segments: torch.Tensor) -> torch.Tensor:
        return self.model(input_ids=ids, token_type_ids=segments)[0]


def export_int8(model: torch.nn.Module, target: Path) -> None:
    """Writes a BERT model that takes one unpadded text at a time."""
    with tempfile.TemporaryDirectory() as scratch, warnings.catch_warnings():
        warnings.simplefilter("ignore")  # The tracing exporter is deprecated, but needs no further library.
        full = Path(scratch) / "full.onnx"
        torch.onnx.export(
            _FirstOutput(model).eval(),
            (torch.full((1, 16), 5), torch.zeros((1, 16), dtype=torch.long)),
            full,
            input_names=["ids", "segments"],
            output_names=["output"],
            dynamic_axes={name: {1: "tokens"} for name in ("ids", "segments", "output")},
            dynamo=False,
            opset_version=17,
        )
        # Full-range int8 saturates on x86 processors without VNNI.
        quantize_dynamic(full, target, per_channel=True, reduce_range=True, weight_type=QuantType.QInt8)


def export_ask_model(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    export_int8(AutoModel.from_pretrained(ENCODER, attn_implementation="eager"), folder / "encoder.onnx")
    AutoTokenizer.from_pretrained(ENCODER).backend_tokenizer.save(str(folder / "tokenizer.json"), False)
    write_checksums(folder)


if __name__ == "__main__":
    export_ask_model(Path(sys.argv[1]))
