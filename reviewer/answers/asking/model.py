"""Runs the encoder in models/passage-search. Any thread may call it."""

import re
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from reviewer import shipped
from reviewer.cascade.checksums import check_files

if TYPE_CHECKING:
    from tokenizers import Encoding

Floats = NDArray[np.float32]

_MOST_TOKENS = 384
_SURROGATE = re.compile("[\ud800-\udfff]")  # The tokenizer refuses them.


class SearchModel:
    def __init__(self, folder: Path) -> None:
        # Here, so that the window starts without them.
        from tokenizers import Tokenizer

        from reviewer.cascade.scorer import open_session

        check_files(folder)
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(_MOST_TOKENS)
        self._encoder = open_session(folder / "encoder.onnx")

    def encode(self, text: str) -> tuple[Floats, "Encoding"]:
        """Returns a vector for each of a text's tokens, and the tokens."""
        tokens = self._tokenizer.encode(_SURROGATE.sub(" ", text))
        inputs = {"ids": np.array([tokens.ids], np.int64), "segments": np.array([tokens.type_ids], np.int64)}
        return self._encoder.run(None, inputs)[0][0], tokens


@cache
def search_model() -> SearchModel:
    return SearchModel(shipped.SEARCH_MODEL)


def unit(vectors: Floats) -> Floats:
    return vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + 1e-9)
