"""Batches texts for reading."""

from collections.abc import Callable, Iterator

_TOKENS_AT_ONCE = 1500


def batches_by_length(rows: list[list[int]], progress: Callable[[float], None]) -> Iterator[list[int]]:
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
