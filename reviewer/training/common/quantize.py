"""Rounds an ONNX network's weights to 8 bits."""

import logging
import tempfile
from collections.abc import Sequence
from pathlib import Path

import onnx
from onnxruntime.quantization import QuantType, quantize_dynamic


def quantize(full: Path, target: Path, spared: Sequence[str] = ()) -> None:
    """Writes the rounded network, with working copies beside `full`. The `spared` nodes stay as they are."""
    logging.disable(logging.WARNING)  # It advises a preparation step that makes these graphs no faster.
    # It makes copies of the weights, which Cancel would leave in the system's temporary folder.
    usual, tempfile.tempdir = tempfile.tempdir, str(full.parent)
    own, onnx.shape_inference.infer_shapes_path = onnx.shape_inference.infer_shapes_path, _infer_shapes
    try:
        quantize_dynamic(
            full,
            target,
            per_channel=True,
            reduce_range=True,  # Full-range int8 saturates on x86 processors without VNNI.
            weight_type=QuantType.QInt8,
            nodes_to_exclude=list(spared),
        )
    finally:
        tempfile.tempdir, onnx.shape_inference.infer_shapes_path = usual, own
        logging.disable(logging.NOTSET)


def _infer_shapes(source: str, target: str) -> None:
    """Stands in for ONNX's own, which on Windows writes nothing, silently, at a path that is not ASCII."""
    network = onnx.shape_inference.infer_shapes(Path(source).read_bytes())
    Path(target).write_bytes(network.SerializeToString())
