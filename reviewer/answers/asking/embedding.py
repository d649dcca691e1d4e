"""What is worked out once for a document, so that any question can be put to it quickly."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache, partial

import numpy as np
from numpy.typing import NDArray

from reviewer import shipped
from reviewer.answers.asking.model import SearchModel, search_model, unit
from reviewer.answers.asking.passages import quotable_passages, with_heading
from reviewer.answers.asking.words import stem_ids
from reviewer.cascade.checksums import CHECKSUMS_FILE, checksum
from reviewer.documents.document import Document

_VERSION = 1  # Raise it when passages, stems or the packed form change.
DIMENSIONS = 384
SCALE = 400  # A unit vector's entries are stored as whole multiples of one part in this many.
_BATCH = 8  # Texts for each thread, between ticks.

Vectors = dict[str, NDArray[np.int8]]  # By the text that each stands for.


@dataclass(frozen=True, eq=False)
class DocumentEmbedding:
    sentences: NDArray[np.int32]  # A start and an end in each row.
    firsts: NDArray[np.int32]  # The number of each passage's first sentence, then the number of sentences.
    stems: NDArray[np.uint32]  # Ascending, each once for every passage that has it.
    stem_passages: NDArray[np.int32]  # The passage of each of `stems`.
    vectors: NDArray[np.int8]  # The passages', then the sentences'.

    @property
    def passages(self) -> int:
        return len(self.firsts) - 1

    def passage_span(self, number: int) -> tuple[int, int]:
        first, after = self.firsts[number : number + 2]
        return int(self.sentences[first, 0]), int(self.sentences[after - 1, 1])

    def sentences_of(self, number: int) -> range:
        return range(*self.firsts[number : number + 2].tolist())

    def passages_at(self, offsets: NDArray[np.int64]) -> NDArray[np.intp]:
        """Returns the number of the passage that holds each offset, or -1 for one outside the text."""
        numbers = self.sentences[self.firsts[:-1], 0].searchsorted(offsets, "right") - 1
        return np.where(offsets < self.sentences[:, 1].max(initial=0), numbers, -1)

    def pack(self) -> bytes:
        sizes = np.array([len(self.sentences), self.passages, len(self.stems)])
        numbers = sizes, self.sentences, self.firsts, self.stems, self.stem_passages
        return b"".join(each.astype("<u4").tobytes() for each in numbers) + self.vectors.tobytes()


def unpack_embedding(packed: bytes) -> DocumentEmbedding:
    sentences, passages, stems = np.frombuffer(packed, "<i4", 3).tolist()
    numbers = np.frombuffer(packed, "<i4", 2 * sentences + passages + 1 + 2 * stems, 12)
    first_stem = 2 * sentences + passages + 1
    return DocumentEmbedding(
        numbers[: 2 * sentences].reshape(-1, 2),
        numbers[2 * sentences : first_stem],
        numbers[first_stem : first_stem + stems].view("<u4"),
        numbers[first_stem + stems :],
        np.frombuffer(packed, np.int8, offset=12 + numbers.nbytes).reshape(-1, DIMENSIONS),
    )


@cache
def embedding_basis() -> str:
    """Returns what an embedding depends on besides the text."""
    return f"{_VERSION}/{checksum(shipped.SEARCH_MODEL / CHECKSUMS_FILE)[:16]}"


def embed_document(
    document: Document,
    tick: Callable[[], None] = lambda: None,
    threads: int = 1,
    known: Vectors | None = None,
) -> DocumentEmbedding:
    """Embeds each passage and each sentence. `tick` is called often, and may wait or raise.

    Calls that share `known` take up each other's work.
    """
    passages = quotable_passages(document)
    sentences = [span for each in passages for span in each.sentences]
    texts = [with_heading(document.text[each.start : each.end], each.heading) for each in passages]
    stems = sorted((stem, number) for number, text in enumerate(texts) for stem in set(stem_ids(text)))
    texts += [document.text[start:end] for start, end in sentences]
    known, distinct, size = {} if known is None else known, list(dict.fromkeys(texts)), _BATCH * threads
    with ThreadPoolExecutor(threads, "embed") as pool:
        for first in range(0, len(distinct), size):
            tick()
            new = [text for text in distinct[first : first + size] if text not in known]
            known.update(zip(new, pool.map(partial(_vector, search_model()), new), strict=True))
    return DocumentEmbedding(
        np.array(sentences, np.int32).reshape(-1, 2),
        np.cumsum([0, *(len(each.sentences) for each in passages)], dtype=np.int32),
        np.array([stem for stem, _ in stems], np.uint32),
        np.array([number for _, number in stems], np.int32),
        np.array([known[text] for text in texts], np.int8).reshape(-1, DIMENSIONS),
    )


def _vector(model: SearchModel, text: str) -> NDArray[np.int8]:
    return np.clip(np.rint(unit(model.encode(text)[0].mean(0)) * SCALE), -127, 127).astype(np.int8)
