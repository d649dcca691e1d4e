"""What the shipped int8 networks answer for one window, to catch a processor on which they go wrong.

The answers are kept outside the models' folders, by the checksum of each network, so a retrained one is never
held to an old answer. `python -m reviewer.cascade.known_outputs` stores them again.
"""

import json
import zlib
from functools import cache

import numpy as np
from onnxruntime import InferenceSession, NodeArg

from reviewer import shipped
from reviewer.cascade.tokens import Floats, Ints

_FILE = shipped.RESOURCES / "known-outputs.json"
_WINDOW = (
    "9. Liability. Neither party's total liability under this Agreement shall exceed the fees paid in the "
    "preceding twelve months. Neither party may assign it without consent. It is governed by the laws of "
    "New York."
)
_SAMPLES = 128
# Of the answer's length. Sound kernels round differently: with no rounding at all, the shipped networks'
# answers move by up to 0.15. An answer of zeros is 1 away, and noise is further.
_TOLERANCE = 0.4


def answers_as_known(session: InferenceSession, network: bytes) -> bool:
    """Returns whether a session gives the stored answer of its network, or True if none is stored."""
    if (known := _stored().get(network_key(network))) is None:
        return True
    expected = np.array(known["output"])
    error = np.linalg.norm(_sample(session, known["ids"]) - expected)
    return bool(error <= _TOLERANCE * np.linalg.norm(expected))


def network_key(network: bytes) -> str:
    return f"{len(network)}-{zlib.crc32(network):08x}"


@cache
def _stored() -> dict[str, dict[str, list]]:
    return json.loads(_FILE.read_bytes())


def _sample(session: InferenceSession, ids: list[int]) -> Floats:
    """Returns values from all over the network's last output."""
    window = np.array([ids], np.int64)
    inputs = {
        each.name: window if each.name == "ids" else _filler(each, window) for each in session.get_inputs()
    }
    output = session.run(None, inputs)[-1].ravel()
    return output[:: len(output) // _SAMPLES | 1]  # An odd step, so as not to keep to a few columns.


def _filler(wanted: NodeArg, window: Ints) -> Floats | Ints:
    """Returns another input that makes the window one segment, or one chunk that is read whole."""
    if wanted.name == "groups":  # Whether two tokens merge could turn on a processor's rounding.
        return np.arange(window.size)[None]
    if wanted.type == "tensor(int64)":
        return 0 * window
    width = wanted.shape[1]
    return np.ones((1, width if isinstance(width, int) else window.shape[1]), np.float32)


def _store() -> None:
    from tokenizers import Tokenizer

    known = {}
    for path in sorted(shipped.CLAUSE_MODEL.parent.glob("*/*.onnx")):
        tokenizer = Tokenizer.from_file(str(path.with_name("tokenizer.json")))
        tokenizer.no_padding()
        ids, network = tokenizer.encode(_WINDOW).ids, path.read_bytes()
        output = _sample(InferenceSession(network, providers=["CPUExecutionProvider"]), ids)
        known[network_key(network)] = {
            "network": f"{path.parent.name}/{path.name}",
            "ids": ids,
            "output": [round(each, 3) for each in output.tolist()],
        }
    _FILE.write_text(json.dumps(known) + "\n", encoding="utf-8")


if __name__ == "__main__":
    _store()
