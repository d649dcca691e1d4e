"""Keeps the page numbers and footers of a plain text out of its findings, as lawyers do in their marks."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from reviewer.cascade.chunks import FURNITURE
from reviewer.cascade.findings import Finding

Span = tuple[int, int]

_SHORTEST_PAGE = 500  # Characters. Numbers that are nearer to each other are a table's.
_NUMBER = re.compile(r"\d+")


def split_at_footers(text: str, findings: list[Finding], whole: set[str]) -> list[Finding]:
    """Returns each finding's part on each page, with its score and level. The `whole` types are not cut."""
    footers = _find_footers(text)
    return [
        part
        for each in findings
        for part in ([each] if each.clause in whole else _parts(text, each, footers))
    ]


def _find_footers(text: str) -> list[Span]:
    """Returns the footers in order. A number is a page's only if the page before or after continues it."""
    lines = list(FURNITURE.finditer(text))
    numbers = [
        (line.start("line"), int(digits.group()))
        for line in lines
        if not line["source"] and (digits := _NUMBER.search(line["line"]))
    ]
    paging = set()
    for (at, number), (next_at, next_number) in pairwise(numbers):
        if next_number == number + 1 and next_at - at >= _SHORTEST_PAGE:
            paging |= {at, next_at}
    return [line.span("line") for line in lines if line["source"] or line.start("line") in paging]


def _parts(text: str, finding: Finding, footers: list[Span]) -> Iterator[Finding]:
    first = bisect_right(footers, finding.start, key=lambda footer: footer[1])
    after = bisect_left(footers, finding.end, key=lambda footer: footer[0])
    edges = [finding.start, *(edge for footer in footers[first:after] for edge in footer), finding.end]
    for start, end in zip(edges[::2], edges[1::2], strict=True):
        if (words := text[start:end]).strip():
            yield replace(finding, start=end - len(words.lstrip()), end=start + len(words.rstrip()))
