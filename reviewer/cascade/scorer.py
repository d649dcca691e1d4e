"""Runs the transformer on ONNX Runtime, which releases the GIL."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache, lru_cache, partial
from pathlib import Path
from typing import Protocol

import onnxruntime

from reviewer.cascade.fast_scorer import FastInputs
from reviewer.cascade.known_outputs import answers_as_known
from reviewer.cascade.tokens import Floats, Ints
from reviewer.errors import UserError

# The Windows tracing backend ignores ORT_DISABLE_TELEMETRY, which `reviewer/__init__.py` sets.
onnxruntime.disable_telemetry_events()

_SLOWER = ["SkipLayerNormFusion"]  # The fused operator takes several times as long as its two parts.
_REMEMBERED = 512  # Windows, at about 70 kB each: some fifteen contracts. None is written to disk.

FastScorer = Callable[[FastInputs], Floats]  # Its rows are a `Scorer`'s.


class Scorer(Protocol):
    def __call__(self, ids: Ints) -> Floats:
        """Returns logits for one window: a row per token, laid out like `Evidence.deep`."""


class ProcessorUnsupported(UserError):
    """A sound model gives wrong answers on this computer."""


def open_session(path: Path) -> onnxruntime.InferenceSession:
    """Loads a network, with plainer kernels if this processor's fastest give a wrong answer."""
    network = path.read_bytes()  # From bytes, so that the file cannot point at other files.
    for plain in (False, True):
        if answers_as_known(session := new_session(network, plain), network):
            return session
    raise ProcessorUnsupported(
        "Reviewer’s models give wrong answers on this computer’s processor, so they are not used. "
        "Try a newer version of Reviewer, or another computer."
    )


def new_session(network: bytes, plain: bool = False) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    if plain:
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
        options.add_session_config_entry("mlas.disable_kleidiai", "1")  # Arm's own kernels.
    options.intra_op_num_threads = 1  # Windows and files are shared among the cores already.
    options.log_severity_level = 4
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    return onnxruntime.InferenceSession(
        network, options, providers=["CPUExecutionProvider"], disabled_optimizers=_SLOWER
    )


def load_scorer(path: Path) -> tuple[Scorer, Scorer]:
    """Returns the scorer, and a twin that gives the encoder's final states, on which new types can be
    learned. The network is opened when either is first called, which raises UserError if it is damaged.
    """
    opening = threading.Lock()

    @cache
    def opened() -> onnxruntime.InferenceSession:
        with reporting_damage(path.parent):
            return open_session(path)

    def run(output: str, ids: Ints) -> Floats:
        with opening:
            session = opened()
        # One window at a time needs no padding, and its int8 scales then depend on no other window.
        return session.run([output], {"ids": ids[None]})[0][0]

    return partial(run, "logits"), partial(run, "states")


def load_fast_scorer(path: Path) -> FastScorer:
    """Returns the fast scorer. It reads a window that contracts repeat only once.

    The whole input is the key, so no result depends on what was scanned before.
    """
    session = open_session(path)

    @lru_cache(_REMEMBERED)
    def score(window: FastInputs) -> Floats:
        return session.run(
            ["logits"], vars(window) | {"ids": window.ids[None], "groups": window.groups[None]}
        )[0]

    return score


@contextmanager
def reporting_damage(folder: Path) -> Iterator[None]:
    """Turns any failure to load a model's files into a UserError."""
    try:
        yield
    except UserError:
        raise
    except Exception as error:  # tokenizers and ONNX Runtime raise nothing narrower.
        raise UserError(f"The model in {folder} is damaged or incomplete: {error}") from error
