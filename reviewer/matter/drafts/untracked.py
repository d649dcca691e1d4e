"""Finds the edits in a new draft that its tracked changes do not account for.

Rejecting every tracked change and comparing would raise false alarms: some were pending in the earlier
draft, some of ours have been accepted, and some of theirs lie within ours. So each text is a graph of all its
readings. Theirs may have any tracked change accepted or rejected, and ours any proposal kept or undone. Ours
may also take any edit, at a cost. The edits on the cheapest path that reads the same in both are untracked.
"""

import re
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from reviewer.documents.document import Aside
from reviewer.matter.drafts.alignment import Span
from reviewer.matter.drafts.text_edits import TextEdit, squeezed

_TYPED_NUMBER = re.compile(
    r"\s{0,9}(?:(?:section|article|clause) )?\(?\w{1,4}(?:\.\d{1,3}){0,8}[.):]?\s", re.I
)
_MOST_STEPS = 1_000_000  # Thousands of adjoining paragraphs that are all tracked can take more.

_Node = tuple[int, int]  # An offset, and how many of the insertions there have been passed.


class Alternative(NamedTuple):
    """Other words that a span may be read as."""

    span: Span
    words: str
    edit: int | None = None  # The number of the edit that it makes, if it has a cost.


class _ChangeEdge(NamedTuple):
    letters: str
    to: _Node
    edit: int | None = None


_Cursor = tuple[str, int, _Node]  # An edge's letters, how many have been read, and where it leads.


def untracked_edits(
    sent: str, new: str, edits: Sequence[TextEdit], tracked: Sequence[Aside], undoing: Iterable[Alternative]
) -> set[int] | None:
    """Returns the numbers of the edits that were not tracked, or None if it takes too long to tell.

    `undoing` turns our own proposals in `sent` back into the earlier words.
    """
    costly = [Alternative(edit.old, new[slice(*edit.new)], number) for number, edit in enumerate(edits)]
    ours, theirs = _graph(sent, costly, list(undoing)), _graph(new, list(_rejections(tracked)), [])
    start: _Cursor = "", 0, (0, 0)
    waiting: deque[tuple[_Cursor, _Cursor, tuple[object, ...]]] = deque([(start, start, ())])
    seen: set[tuple[_Cursor, _Cursor]] = set()
    while waiting and len(seen) < _MOST_STEPS:
        one, other, taken = waiting.popleft()
        (letters, at, node), (other_letters, other_at, other_node) = one, other
        size = min(len(letters) - at, len(other_letters) - other_at)
        if letters[at : at + size] != other_letters[other_at : other_at + size]:
            continue
        one = (letters, at + size, node) if at + size < len(letters) else ("", 0, node)
        other_at += size
        other = (
            (other_letters, other_at, other_node) if other_at < len(other_letters) else ("", 0, other_node)
        )
        if (one, other) in seen:
            continue
        seen.add((one, other))
        if not one[0] and node in ours:
            for edge in ours[node]:
                if edge.edit is None:
                    waiting.appendleft(((edge.letters, 0, edge.to), other, taken))
                else:
                    waiting.append(((edge.letters, 0, edge.to), other, (edge.edit, taken)))
        elif not other[0] and other_node in theirs:
            waiting.extendleft((one, (edge.letters, 0, edge.to), taken) for edge in theirs[other_node])
        elif not one[0] and not other[0]:
            return set(_unwound(taken))
    return None


def _unwound(taken: tuple[Any, ...]) -> Iterator[int]:
    while taken:
        number, taken = taken
        yield number


def _rejections(tracked: Iterable[Aside]) -> Iterator[Alternative]:
    for aside in tracked:
        if aside.kind == "inserted":
            yield Alternative((aside.start, aside.end), "")
            continue
        for line in aside.text.splitlines():
            # The earlier text is compared without its section numbers, so a deleted one may be left out.
            body = number.end() if (number := _TYPED_NUMBER.match(line)) else 0
            for words in filter(None, (line[:body], line[body:])):
                yield Alternative((aside.start, aside.start), words)


def _graph(
    text: str, ordered: list[Alternative], unordered: list[Alternative]
) -> dict[_Node, list[_ChangeEdge]]:
    """Returns the edges from each node but the last. Insertions at one place keep their order, if ordered."""
    inserted = defaultdict(list)
    for each in ordered:
        if each.span[0] == each.span[1]:
            inserted[each.span[0]].append(each)
    cuts = sorted({0, len(text), *(edge for each in (*ordered, *unordered) for edge in each.span)})
    edges: dict[_Node, list[_ChangeEdge]] = defaultdict(list)
    for start, end in pairwise((*cuts, len(text) + 1)):
        for passed, each in enumerate(inserted[start]):
            after = start, passed + 1
            edges[start, passed] += [
                _ChangeEdge("", after),
                _ChangeEdge(squeezed(each.words), after, each.edit),
            ]
        edges[start, len(inserted[start])].append(_ChangeEdge(squeezed(text[start:end]), (end, 0)))
    for (start, end), words, edit in (*(x for x in ordered if x.span[0] < x.span[1]), *unordered):
        edges[start, len(inserted[start])].append(_ChangeEdge(squeezed(words), (end, 0), edit))
    return dict(edges)
