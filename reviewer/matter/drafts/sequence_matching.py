"""Finds what two sequences share, in time that grows with their length.

`difflib` lines up best, but takes quadratic time or worse on repetitive input such as a price table. So
it is only ever given short pieces: long input is first cut at what stands once in each (a patience diff).
"""

from bisect import bisect_left
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from difflib import SequenceMatcher

Match = tuple[int, int, int]  # Its start in the old sequence and in the new, and its length.

_SHORT = 150  # Items. No more than this are given to difflib at a time.
# A stretch that is still long is cut again, at runs of so many items that stand once within it.
_ANCHOR_LENGTHS = (3, 1, 1, 8, 24)


def matches(old: Sequence[Hashable], new: Sequence[Hashable]) -> list[Match]:
    """Returns the runs that are the same in both, in order, with no two adjoining."""
    joined: list[Match] = []
    for i, j, size in _matches(old, new, _ANCHOR_LENGTHS):
        if joined and (joined[-1][0] + joined[-1][2], joined[-1][1] + joined[-1][2]) == (i, j):
            joined[-1] = joined[-1][0], joined[-1][1], joined[-1][2] + size
        elif size:
            joined.append((i, j, size))
    return joined


def _matches(old: Sequence[Hashable], new: Sequence[Hashable], lengths: Sequence[int]) -> Iterator[Match]:
    head = _agreeing(old, new)
    tail = _agreeing(old[head:][::-1], new[head:][::-1])
    before, after = old[head : len(old) - tail], new[head : len(new) - tail]
    yield 0, 0, head
    if before and after:
        long = lengths and max(len(before), len(after)) > _SHORT
        for i, j, size in _anchored(before, after, lengths) if long else _piecewise(before, after):
            yield head + i, head + j, size
    yield len(old) - tail, len(new) - tail, tail


def _agreeing(one: Sequence[Hashable], other: Sequence[Hashable]) -> int:
    pairs = enumerate(zip(one, other, strict=False))
    return next((n for n, (a, b) in pairs if a != b), min(len(one), len(other)))


def _anchored(old: Sequence[Hashable], new: Sequence[Hashable], lengths: Sequence[int]) -> Iterator[Match]:
    before, after = (_unique_runs(each, lengths[0]) for each in (old, new))
    anchors = _longest_rising([(at, after[run]) for run, at in before.items() if run in after])
    i = j = 0
    for i_end, j_end in [*anchors, (len(old), len(new))]:
        if (i, j) != (i_end, j_end):
            for a, b, size in _matches(old[i:i_end], new[j:j_end], lengths[1:]):
                yield i + a, j + b, size
        yield i_end, j_end, int(i_end < len(old))
        i, j = i_end + 1, j_end + 1


def _unique_runs(items: Sequence[Hashable], length: int) -> dict[Hashable, int]:
    """Returns where each run of `length` items that stands only once starts."""
    runs = list(zip(*(items[n:] for n in range(length)), strict=False))
    counts = Counter(runs)
    return {run: at for at, run in enumerate(runs) if counts[run] == 1}


def _longest_rising(pairs: Sequence[tuple[int, int]]) -> list[tuple[int, int]]:
    """Returns the most pairs, in their order, whose second numbers rise too."""
    ends: list[int] = []  # For each length of chain, the pair that ends it lowest.
    previous = []
    for index, (_, second) in enumerate(pairs):
        length = bisect_left(ends, second, key=lambda each: pairs[each][1])
        previous.append(ends[length - 1] if length else -1)
        ends[length : length + 1] = [index]
    chain, index = [], ends[-1] if ends else -1
    while index >= 0:
        chain.append(pairs[index])
        index = previous[index]
    return chain[::-1]


def _piecewise(old: Sequence[Hashable], new: Sequence[Hashable]) -> Iterator[Match]:
    """Lines up a window at a time. What lies late in a window is looked at again with what follows."""
    i = j = 0
    while i < len(old) and j < len(new):
        before, after = old[i : i + _SHORT], new[j : j + _SHORT]
        found = SequenceMatcher(None, before, after, autojunk=False).get_matching_blocks()
        last = i + _SHORT >= len(old) and j + _SHORT >= len(new)
        for a, b, size in found:
            yield i + a, j + b, size
            if not last and max(a, b) + size >= _SHORT // 2:
                break
        i, j = i + a + size, j + b + size
