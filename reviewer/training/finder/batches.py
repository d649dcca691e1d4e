"""Batches contracts as windows of tokens, packed afresh for every epoch."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import torch

from reviewer.cascade.tokens import Floats, Ints, Mask, pack
from reviewer.training.common.loop import device
from reviewer.training.finder.targets import UNKNOWN, EncodedContract

_STRAYS = 0.06  # The share of dropped chunks read anyway, since a new contract's filter scores differ.
_LOOSE = 0.3  # The share of unmarked single provisions read in each epoch.
_HEADLESS = 0.4  # How often headings are hidden, if they labelled any type.
# In focused training, the chance that an epoch reads the plainest unmarked chunk, and the most doubtful.
_PLAINEST, _MOST_DOUBTFUL = 0.08, 0.78


def filtered_chances(passed: Mask) -> Floats:
    """Returns the chance that an epoch reads each unmarked chunk: all that the filter passes, and strays."""
    return np.where(passed, 1, _STRAYS).astype(np.float32)


def focused_chances(encoded: list[EncodedContract], keyword: list[Floats]) -> list[Floats]:
    """Returns those chances for focused training, which mostly reads what the filter took for a clause."""
    doubts = [scores[:, :-1].max(axis=1) for scores in keyword]
    unmarked = np.sort(np.concatenate([d[~x.marked] for x, d in zip(encoded, doubts, strict=True)]))
    ranks = (np.searchsorted(unmarked, each) / max(len(unmarked), 1) for each in doubts)
    return [(_PLAINEST + (_MOST_DOUBTFUL - _PLAINEST) * rank**3).astype(np.float32) for rank in ranks]


def focused_tokens(encoded: list[EncodedContract]) -> int:
    """Returns about how many tokens an epoch of focused training reads."""
    mean_chance = _PLAINEST + (_MOST_DOUBTFUL - _PLAINEST) / 4
    return int(sum(x.text.lengths @ np.where(x.marked, 1, mean_chance) for x in encoded))


@dataclass(frozen=True)
class WindowBatch:
    """A batch, in which each tensor has a row per window and a column per token."""

    ids: torch.Tensor
    present: torch.Tensor  # False for padding.
    owners: torch.Tensor  # The token's chunk, or 0 for marks and padding.
    chunk_answers: torch.Tensor
    word_answers: torch.Tensor
    headless: torch.Tensor  # One flag per window.


class WindowDataset:
    """Keeps all tokens and answers on the device, so that a batch is only a list of places."""

    def __init__(self, encoded: list[EncodedContract], window: int) -> None:
        self.encoded, self.window = encoded, window
        # Place 0 is padding, and chunk 0 is "no chunk".
        self._starts = np.cumsum([1] + [len(contract.text.ids) for contract in encoded])
        firsts = np.cumsum([1] + [len(contract.chunks) for contract in encoded])

        def joined(parts: list[np.ndarray], filler: int) -> torch.Tensor:
            opening = np.full((1, *parts[0].shape[1:]), filler, parts[0].dtype)
            return torch.from_numpy(np.concatenate([opening, *parts])).to(device())

        self.ids = joined([contract.text.ids for contract in encoded], encoded[0].text.ids[-1])
        self._owners = joined(
            [np.r_[x.text.owners[:-2] + first, 0, 0] for x, first in zip(encoded, firsts, strict=False)], 0
        )
        self._chunks = joined([contract.chunks for contract in encoded], UNKNOWN)
        self._words = joined(
            [np.pad(x.words, ((0, 2), (0, 0)), constant_values=UNKNOWN) for x in encoded], UNKNOWN
        )

    def places(self, index: int, window: Ints) -> Ints:
        return window % len(self.encoded[index].text.ids) + self._starts[index]

    def batch(self, windows: list[Ints], headless: list[bool]) -> WindowBatch:
        padded = np.zeros((len(windows), -(-max(map(len, windows)) // 16) * 16 + 1), np.int64)
        for row, window in zip(padded, windows, strict=True):
            row[: len(window)] = window
        padded[:, -1] = headless
        sent = torch.from_numpy(padded).to(device(), non_blocking=True)
        places = sent[:, :-1]
        owners = self._owners[places]
        return WindowBatch(
            self.ids[places], places > 0, owners, self._chunks[owners], self._words[places], sent[:, -1] > 0
        )

    def deal(
        self, chances: dict[int, Floats], by_section: Mask, epochs: int, size: int
    ) -> Iterator[tuple[float, WindowBatch]]:
        """Yields shuffled batches of some contracts' marked chunks, and of the rest by their chances."""
        random = np.random.default_rng(0)
        for epoch in range(epochs):
            rows = []
            for index, chance in chances.items():
                contract = self.encoded[index]
                sure = (contract.chunks[:, :-1] == 1)[:, ~by_section].any(axis=1)
                wanted = sure | (random.random(len(chance)) < chance + 0.3 * contract.marked)
                if contract.example.heading and not contract.example.marks and random.random() > _LOOSE:
                    continue
                headless = (
                    contract.example.heading is not None or random.random() < _HEADLESS * by_section.any()
                )
                length = int(self.window * random.uniform(0.85, 1))
                rows += [
                    (self.places(index, w), headless)
                    for w in pack(contract.text, wanted, length, not headless)
                ]
            # Windows of like length go together, which saves padding.
            order = np.argsort([len(window) + random.uniform(0, 48) for window, _ in rows])
            starts = random.permutation(np.arange(0, len(rows), size))
            for step, start in enumerate(starts):
                windows, flags = zip(*(rows[i] for i in order[start : start + size]), strict=True)
                yield (epoch + step / len(starts)) / epochs, self.batch(list(windows), list(flags))
