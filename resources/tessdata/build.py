"""Writes eng.onnx: the network inside eng.traineddata, with the same weights, for ONNX Runtime.

    python resources/tessdata/build.py

The layout of the file is that of Tesseract's `Network::Serialize` and `WeightMatrix::Serialize`.
"""

import json
import struct
from collections.abc import Iterator
from io import BytesIO
from pathlib import Path

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

HERE = Path(__file__).parent
NETWORK, ALPHABET, CODES = 17, 21, 22  # Places in the file's table of parts.
SHAPE = b"[1,36,0,1Ct3,3,16Mp3,3Lfys48Lfx96Lrx96Lfx192O1c1]"  # The only one that `convert` builds.


def take(stream: BytesIO, layout: str) -> tuple:
    return struct.unpack(f"<{layout}", stream.read(struct.calcsize(f"<{layout}")))


def read_matrix(stream: BytesIO) -> np.ndarray:
    """Returns a row of weights for each output, with its bias last."""
    _, rows, columns, _ = take(stream, "Biib")
    weights = np.frombuffer(stream.read(rows * columns), np.int8).reshape(rows, columns)
    scales = np.frombuffer(stream.read(8 * take(stream, "i")[0]), "<f8")
    return (weights * scales[:, None]).astype(np.float32)


def read_layer(stream: BytesIO) -> Iterator[list[np.ndarray]]:
    """Yields the matrices of each layer that has any, from input to output."""
    kind = stream.read(take(stream, "bi")[1]).decode()
    _, _, flags, _, _, _, name_length = take(stream, "bbiiiii")
    stream.read(name_length)
    if kind in ("Series", "XYTranspose", "RTLReversed"):
        for _ in range(take(stream, "i")[0]):
            yield from read_layer(stream)
        if flags & 64:  # Learning rates.
            stream.read(4 * take(stream, "i")[0])
    elif kind in ("LSTM", "SummLSTM"):
        take(stream, "i")
        cell, entry, forget, out = (read_matrix(stream) for _ in range(4))
        yield [entry, out, forget, cell]  # In ONNX's order.
    elif kind in ("Tanh", "Softmax"):
        yield [read_matrix(stream)]
    else:
        take(stream, {"Input": "5i", "Convolve": "2i", "Maxpool": "2i"}[kind])


def read_alphabet(entries: bytes, codes: bytes) -> list[str]:
    """Returns the character of each output. That for "nothing here" is empty."""
    characters = [" ", "", "", *(line.split(" ")[0] for line in entries.decode().splitlines()[4:])]
    by_code = {
        code: character
        for character, (_, _, code) in zip(characters, struct.iter_unpack("<bii", codes[4:]), strict=True)
    }
    return [by_code[code] for code in range(len(by_code))]


class Graph:
    def __init__(self) -> None:
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[TensorProto] = []

    def add(
        self, operator: str, *inputs: str | np.ndarray, outputs: int = 1, **attributes
    ) -> str | list[str]:
        names = [f"{operator}{len(self.nodes)}.{number}" for number in range(outputs)]
        self.nodes.append(helper.make_node(operator, list(map(self.name_of, inputs)), names, **attributes))
        return names[0] if outputs == 1 else names

    def name_of(self, value: str | np.ndarray) -> str:
        if isinstance(value, str):
            return value
        self.constants.append(numpy_helper.from_array(value, f"constant{len(self.constants)}"))
        return self.constants[-1].name

    def lstm(
        self, source: str, gates: list[np.ndarray], lengths: str = "", direction: str = "forward"
    ) -> list[str]:
        """Adds a layer, and returns the names of all its steps' outputs and of its last one."""
        weights, size = np.vstack(gates)[None], len(gates[0])
        bias = np.hstack((weights[..., -1], np.zeros_like(weights[..., -1])))
        own, recurrent = weights[..., : -size - 1], weights[..., -size - 1 : -1]
        return self.add(
            "LSTM", source, own, recurrent, bias, lengths, outputs=2, hidden_size=size, direction=direction
        )


def convert(layers: list[list[np.ndarray]]) -> onnx.ModelProto:
    """Returns a network from pictures of lines to each character's probability at every third column."""
    [filters], upright, *along, [output] = layers
    graph = Graph()
    kernels = filters[:, :-1].reshape(-1, 1, 3, 3).swapaxes(2, 3)  # Tesseract lists them column by column.
    x = graph.add("Conv", "lines", kernels, filters[:, -1], pads=[1] * 4)
    # Pooling first gives the same, and leaves a ninth as many numbers.
    x = graph.add("Tanh", graph.add("MaxPool", x, kernel_shape=[3, 3], strides=[3, 3]))
    x = graph.add("Transpose", x, perm=[2, 3, 0, 1])  # Rows, columns, lines, features.
    columns_and_lines = graph.add("Shape", x, start=1, end=3)
    _, x = graph.lstm(graph.add("Reshape", x, np.array([0, -1, len(filters)])), upright)
    x = graph.add("Reshape", x, graph.add("Concat", columns_and_lines, np.array([-1]), axis=0))
    for gates, direction in zip(along, ("forward", "reverse", "forward"), strict=True):
        x = graph.add("Squeeze", graph.lstm(x, gates, "lengths", direction)[0], np.array([1]))
    x = graph.add("Softmax", graph.add("Add", graph.add("MatMul", x, output[:, :-1].T), output[:, -1]))
    inputs = [
        helper.make_tensor_value_info("lines", TensorProto.FLOAT, ["lines", 1, 36, "width"]),
        helper.make_tensor_value_info("lengths", TensorProto.INT32, ["lines"]),
    ]
    outputs = [helper.make_tensor_value_info(x, TensorProto.FLOAT, ["steps", "lines", len(output)])]
    body = helper.make_graph(graph.nodes, "eng", inputs, outputs, graph.constants)
    return helper.make_model(body, opset_imports=[helper.make_opsetid("", 17)], ir_version=8)


def build() -> bytes:
    data = (HERE / "eng.traineddata").read_bytes()
    starts = struct.unpack_from(f"<{CODES + 2}q", data, 4)
    network, entries, codes = (data[starts[part] : starts[part + 1]] for part in (NETWORK, ALPHABET, CODES))
    if SHAPE not in network:
        raise SystemExit("eng.traineddata holds a network of another shape.")
    model = convert(list(read_layer(BytesIO(network))))
    helper.set_model_props(model, {"alphabet": json.dumps(read_alphabet(entries, codes))})
    return model.SerializeToString()


if __name__ == "__main__":
    (HERE / "eng.onnx").write_bytes(build())
