"""Cuts texts into windows of tokens, and runs a labeller's networks on them without PyTorch."""

import json
import os
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from tokenizers import Tokenizer

from reviewer.cascade.scorer import open_session
from reviewer.errors import UserError
from reviewer.training.data.rows import Task, tidy

Progress = Callable[[float], None]
Map = Callable[[Callable[[Any], Any], Iterable[Any]], Iterable[Any]]  # `map`, or a thread pool's.
Network = Callable[[list[list[int]], Progress, Map], np.ndarray]  # Gives a row for each window.

_MOST_THREADS = 8


@dataclass(frozen=True)
class TextWindows:
    """How a network reads a text. A window is some of its tokens, between the network's own marks."""

    tokenizer: Tokenizer
    opening: list[int]
    closing: list[int]
    length: int
    task: Task
    most: int = 1  # Windows, for one label. A text's subject shows early, and the keyword model reads it all.

    @property
    def room(self) -> int:
        """Returns how many tokens of text fit in a window."""
        return self.length - len(self.opening) - len(self.closing)

    def encode(self, texts: Sequence[str]) -> list[list[int]]:
        pieces = self.tokenizer.encode_batch_fast(list(map(tidy, texts)), add_special_tokens=False)
        return [piece.ids for piece in pieces]

    def framed(self, ids: list[int]) -> list[int]:
        return [*self.opening, *ids, *self.closing]

    def split(self, ids: list[int]) -> list[list[int]]:
        """Returns a text's windows, which overlap by a quarter."""
        starts = range(0, max(len(ids) - self.room // 4, 1), self.room * 3 // 4)
        starts = starts[:1] if len(ids) <= self.room and self.most == 1 else starts
        read = starts[: self.most] if self.task == "one" else starts
        return [self.framed(ids[start : start + self.room]) for start in read]

    def read(self, network: Network, texts: Sequence[str], progress: Progress, each: Map) -> np.ndarray:
        """Returns a row for each text: its windows' highest logits, or for one label their average."""
        parts = [self.split(ids) for ids in self.encode(texts)]
        logits = network([window for part in parts for window in part], progress, each)
        found = np.split(logits, np.cumsum([len(part) for part in parts])[:-1])
        if self.task == "several":
            return np.stack([rows.max(axis=0) for rows in found])
        return np.stack([np.average(rows, axis=0, weights=0.5 ** np.arange(len(rows))) for rows in found])


def plain_tokenizer(described: str) -> tuple[Tokenizer, list[int], list[int]]:
    """Returns a tokenizer from its JSON, and the marks that it puts before and after a text.

    It knows no added tokens, so that a tag inside a user's text stays text.
    """
    tokenizer = Tokenizer.from_str(json.dumps(json.loads(described) | {"added_tokens": []}))
    tokenizer.no_padding()
    tokenizer.no_truncation()
    sample = tokenizer.encode("a")
    words = [place for place, special in enumerate(sample.special_tokens_mask) if not special]
    return tokenizer, sample.ids[: words[0]], sample.ids[words[-1] + 1 :]


class OnnxNetwork:
    """A network that is opened when first needed. Any thread may call it."""

    def __init__(self, path: Path, pool: Callable[[np.ndarray], np.ndarray] = lambda output: output) -> None:
        self.path, self._pool = path, pool
        self._opening = threading.Lock()
        self._session: Any = None

    def __call__(self, windows: list[list[int]], progress: Progress, each: Map = map) -> np.ndarray:
        with self._opening:
            try:
                self._session = self._session or open_session(self.path)
            except UserError:
                raise
            except Exception as error:  # ONNX Runtime raises nothing narrower.
                raise UserError(
                    f"The model in {self.path.parent} is damaged or incomplete: {error}"
                ) from error
        rows: list[np.ndarray] = []
        for row in each(self._run, windows):
            progress(len(rows) / len(windows))
            rows.append(row)
        return np.stack(rows)

    def _run(self, window: list[int]) -> np.ndarray:
        ids = np.array([window], np.int64)
        inputs = {each.name: ids if each.name == "ids" else 0 * ids for each in self._session.get_inputs()}
        return self._pool(self._session.run(None, inputs)[0][0])


def thread_count() -> int:
    return min(os.cpu_count() or 1, _MOST_THREADS)


@contextmanager
def on_all_cores() -> Iterator[Map]:
    pool = ThreadPoolExecutor(thread_count())
    try:
        yield pool.map
    finally:
        pool.shutdown(cancel_futures=True)


def part_of(progress: Progress, start: float, size: float, total: float = 1) -> Progress:
    return lambda done: progress((start + done * size) / total)
