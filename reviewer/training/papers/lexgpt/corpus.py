"""A corpus of any size, kept on disk as text and then as tokens.

The files have no name in any folder, or on Windows are deleted on closing. So the system removes them
however the process ends, a crash included.
"""

import gzip
import hashlib
import json
import math
import re
from bisect import insort
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import IO, Any

import numpy as np

from reviewer.errors import UserError
from reviewer.training.data.rows import tidy

_MOST_HELD = 1000  # Documents.
_PIECE = re.compile(r".{1,20000}\S{0,200}", re.DOTALL)  # Tokenising takes far more memory than the text.
_AT_ONCE = 500_000  # Characters.
_GOLDEN = (5**0.5 - 1) / 2


@dataclass(frozen=True)
class PretrainingCorpus:
    file: IO[bytes]
    documents: int
    characters: int
    digest: str
    last_held: str  # A document is held out if its own digest is no greater, so that copies stay together.

    def read(self) -> Iterator[tuple[bool, list[str]]]:
        """Yields whether each document is held out, and its text in pieces."""
        self.file.seek(0)
        with gzip.open(self.file, "rb") as lines:
            for digest, text in map(json.loads, lines):
                yield digest <= self.last_held, _PIECE.findall(text)

    def sample(self, characters: int) -> Iterator[str]:
        """Samples about that much text, from all over the documents that are not held out."""
        pieces = (piece for held, pieces in self.read() if not held for piece in pieces)
        every = math.ceil(self.characters / characters)
        return (piece for number, piece in enumerate(pieces) if number % every == 0)


def gather(texts: Iterable[str], held_out: float, file: IO[bytes]) -> PretrainingCorpus:
    lowest: list[str] = []
    whole, documents, characters = hashlib.sha256(), 0, 0
    with gzip.open(file, "wb", compresslevel=1) as lines:
        for raw in texts:
            if text := "\n".join(filter(None, map(tidy, raw.splitlines()))):
                digest = hashlib.sha256(re.sub(r"\W+", "", text).casefold().encode()).hexdigest()
                lines.write(json.dumps([digest, text]).encode() + b"\n")
                whole.update(text.encode() + b"\0")
                documents, characters = documents + 1, characters + len(text)
                if (len(lowest) <= _MOST_HELD or digest < lowest[-1]) and digest not in lowest:
                    insort(lowest, digest)
                    del lowest[_MOST_HELD + 1 :]
    if len(lowest) < 2:
        raise UserError(
            "At least two different documents are needed, one to learn from and one to test on, "
            f"and {len(lowest)} could be read."
        )
    count = documents if len(lowest) > _MOST_HELD else len(lowest)
    held = min(max(round(held_out * count), 1), len(lowest) - 1)
    return PretrainingCorpus(file, documents, characters, whole.hexdigest(), lowest[held - 1])


class TokenFile:
    """Documents end to end, to be read back in windows."""

    def __init__(self, file: IO[bytes], vocabulary: int) -> None:
        self._file, self._type = file, np.min_scalar_type(vocabulary)
        self.documents = self.count = 0

    def add(self, ids: list[int]) -> None:
        self._file.write(np.array(ids, self._type).tobytes())
        self.count += len(ids)

    def windows(self, length: int) -> int:
        return max(self.count // length, 1)

    def dealt(self, turns: range, length: int, seed: int = 0) -> np.ndarray:
        """Returns windows by turn, each once a pass. Long strides shuffle them with no list in memory."""
        count, size = self.windows(length), self._type.itemsize
        stride = next(n for n in range(round(count * _GOLDEN), 2 * count) if math.gcd(n, count) == 1)
        rows = []
        for turn in turns:
            first = int(np.random.default_rng([seed, turn // count]).integers(count))
            self._file.seek((first + turn * stride) % count * length * size)
            rows.append(np.frombuffer(self._file.read(length * size), self._type))
        return np.array(rows, np.int64)


def tokenise(
    corpus: PretrainingCorpus, tokenizer: Any, train_tokens: TokenFile, held: TokenFile
) -> Iterator[float]:
    """Yields the share done."""
    waiting: list[tuple[TokenFile, str, bool]] = []
    size = done = 0

    def flush() -> None:
        texts = [piece for _, piece, _ in waiting]
        for (tokens, _, last), ids in zip(waiting, plain_ids(tokenizer, texts), strict=True):
            tokens.add(ids + [tokenizer.eos_token_id] * last)
            tokens.documents += last
        waiting.clear()

    for is_held, pieces in corpus.read():
        for number, piece in enumerate(pieces, 1):
            if size >= _AT_ONCE:
                flush()
                size, done = 0, done + size
                yield done / corpus.characters
            waiting.append((held if is_held else train_tokens, piece, number == len(pieces)))
            size += len(piece)
    flush()


def plain_ids(tokenizer: Any, texts: list[str]) -> list[list[int]]:
    """Tokenises texts, keeping a special token such as <|endoftext|> in a user's text as text."""
    return tokenizer(texts, add_special_tokens=False, split_special_tokens=True, verbose=False)["input_ids"]
