"""Batches windows for PyTorch to read."""

from collections.abc import Callable, Iterator

import numpy as np
import torch

from reviewer.training.labeller.networks import Map, Network, Progress

_TOKENS_AT_ONCE = 1500


def batches_by_length(rows: list[list[int]], progress: Progress) -> Iterator[list[int]]:
    """Yields the indices of rows of similar length, which saves padding."""
    batch: list[int] = []
    total, done = sum(map(len, rows)), 0
    for place in sorted(range(len(rows)), key=lambda i: len(rows[i])):
        if batch and (len(batch) + 1) * len(rows[place]) > _TOKENS_AT_ONCE:
            yield batch
            batch = []
        if not batch:
            progress(done / total)
        batch.append(place)
        done += len(rows[place])
    yield batch


def batched(logits: Callable[[list[list[int]]], torch.Tensor]) -> Network:
    """Returns a network that reads any number of windows, given a function that reads one batch."""

    @torch.no_grad()
    def read(windows: list[list[int]], progress: Progress, each: Map) -> np.ndarray:
        found: dict[int, np.ndarray] = {}
        for places in batches_by_length(windows, progress):
            found.update(zip(places, logits([windows[i] for i in places]).cpu().numpy(), strict=True))
        return np.stack([found[place] for place in range(len(windows))])

    return read
