"""Turns chunks into tokens, and packs the chosen ones into windows for the transformer."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from reviewer.cascade.chunks import Chunk

Floats = NDArray[np.float32]
Ints = NDArray[np.int64]
Mask = NDArray[np.bool_]

# A window lists places in `Tokenised.ids`. These two stand for the tokenizer's opening and closing marks.
OPEN, CLOSE = -2, -1


@dataclass(frozen=True)
class Tokenised:
    chunks: list[Chunk]
    ids: Ints  # The tokens of all chunks, then the opening and the closing mark.
    bounds: Ints  # Chunk i has the tokens from bounds[i] up to bounds[i + 1].

    @cached_property
    def lengths(self) -> Ints:
        return np.diff(self.bounds)

    @cached_property
    def owners(self) -> Ints:
        """Returns the chunk of each token. The two marks belong to one past the last chunk."""
        return np.repeat(np.arange(len(self.chunks) + 1), np.r_[self.lengths, 2])

    @cached_property
    def is_heading(self) -> Mask:
        return np.array([chunk.is_heading for chunk in self.chunks], dtype=bool)

    @cached_property
    def passages(self) -> Ints:
        """Returns the passage of each chunk, numbered without gaps."""
        return np.unique([chunk.passage for chunk in self.chunks], return_inverse=True)[1]


def tokenise(chunks: list[Chunk], tokenizer: Tokenizer) -> Tokenised:
    encodings = tokenizer.encode_batch_fast([chunk.words for chunk in chunks], add_special_tokens=False)
    rows = [encoding.ids for encoding in encodings]
    marks = tokenizer.encode("").ids
    ids = np.fromiter(chain(*rows, (marks[0], marks[-1])), dtype=np.int64)
    return Tokenised(chunks, ids, np.cumsum([0, *map(len, rows)]))


def token_offsets(chunk: Chunk, tokenizer: Tokenizer) -> Ints:
    """Returns where each of a chunk's tokens starts and ends in the document."""
    offsets = tokenizer.encode(chunk.words, add_special_tokens=False).offsets
    return np.array(offsets, dtype=np.int64).reshape(-1, 2) + chunk.start


def pack(text: Tokenised, chosen: Mask, size: int, with_headings: bool = True) -> Iterator[Ints]:
    """Yields windows of at most `size` tokens that hold every token of the chosen chunks, in order.

    Each chunk comes after its headings and ends with a closing mark. An opening mark shows a gap.
    """
    bounds = text.bounds.tolist()
    window: list[int] = []
    held: set[int] = set()
    last = -2

    def lead(index: int) -> list[int]:
        places = [] if window and index == last + 1 else [OPEN]
        for heading in text.chunks[index].headings if with_headings else ():
            if heading not in held:
                places += [*range(bounds[heading], bounds[heading + 1])[: size // 8], CLOSE]
        return places

    for index in np.flatnonzero(chosen if with_headings else chosen & ~text.is_heading).tolist():
        tokens = range(bounds[index], bounds[index + 1])
        while tokens:
            before = lead(index)
            if window and len(window) + len(before) + len(tokens) >= size:
                yield np.array(window)
                window, held = [], set()
                before = lead(index)
            room = size - len(window) - len(before) - 1
            # An overlong chunk is cut into even pieces, so that none is left without context.
            take = -(-len(tokens) // -(-len(tokens) // room))
            window += [*before, *tokens[:take], CLOSE]
            held.update((index, *text.chunks[index].headings))
            tokens, last = tokens[take:], index
    if window:
        yield np.array(window)
