"""Runs the two small networks in models/passage-search. Any thread may call them."""

import re
from functools import cache, cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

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
        from tokenizers import Tokenizer  # Here, so that the window starts without it.

        check_files(folder)
        self._folder = folder
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(_MOST_TOKENS)
        self._encoder = self._open("encoder.onnx")

    @cached_property
    def _reranker(self) -> Any:
        return self._open("reranker.onnx")

    def _open(self, name: str) -> Any:
        from reviewer.cascade.scorer import open_session

        return open_session(self._folder / name)

    def encode(self, text: str) -> tuple[Floats, "Encoding"]:
        """Returns a vector for each of a text's tokens, and the tokens."""
        return self._run(self._encoder, text)

    def relevance(self, question: str, passage: str) -> float:
        """Returns how well a passage answers a question, from about -11 to 11."""
        return float(self._run(self._reranker, question, passage)[0][0])

    def _run(self, session: Any, text: str, pair: str | None = None) -> tuple[Floats, "Encoding"]:
        tokens = self._tokenizer.encode(_SURROGATE.sub(" ", text), pair and _SURROGATE.sub(" ", pair))
        inputs = {"ids": np.array([tokens.ids], np.int64), "segments": np.array([tokens.type_ids], np.int64)}
        return session.run(None, inputs)[0][0], tokens


@cache
def search_model() -> SearchModel:
    return SearchModel(shipped.SEARCH_MODEL)


def unit(vectors: Floats) -> Floats:
    return vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + 1e-9)
