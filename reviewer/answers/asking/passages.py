"""Cuts a document into passages that are short enough to quote, and those into sentences."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from reviewer.answers.answer import Span
from reviewer.answers.segments import segment
from reviewer.documents.document import Document
from reviewer.documents.structure.abbreviations import sentence_goes_on

LONGEST_PASSAGE = 1000  # Characters.
_SHORTEST_PASSAGE = 200  # Anything shorter, such as a heading or a list's item, is read with what follows.
_SHORTEST_SENTENCE, _LONGEST_SENTENCE = 60, 600
_BREAK = re.compile(r"[.;][\"'”’)]?\s++|\n[^\S\n]*+\n\s*+")


@dataclass(frozen=True, slots=True)
class QuotablePassage:
    start: int
    end: int
    heading: str  # The nearest one above it.
    sentences: tuple[Span, ...]


def quotable_passages(document: Document) -> list[QuotablePassage]:
    """Returns passages that hold all of the text, in order, cut between sections where they can be."""
    text = document.text
    groups: list[list[Span]] = []
    for each in segment(document):
        for start, end in pairwise((*each.provisions, each.end)):
            sentences = list(_sentences(text, start, end))
            for sentence in sentences:
                opens = sentence is sentences[0]
                if groups:
                    first, last = groups[-1][0][0], groups[-1][-1][1]
                    at_boundary = opens and (start == each.start or end - first > LONGEST_PASSAGE)
                    fits = sentence[1] - first <= LONGEST_PASSAGE
                    if fits and not (at_boundary and last - first >= _SHORTEST_PASSAGE):
                        groups[-1].append(sentence)
                        continue
                groups.append([sentence])
    headings = headings_at(document, [group[-1][1] - 1 for group in groups])
    return [
        QuotablePassage(group[0][0], group[-1][1], heading, tuple(group))
        for group, heading in zip(groups, headings, strict=True)
    ]


def with_heading(text: str, heading: str) -> str:
    """Returns a passage's text as the encoder reads it."""
    return f"{heading}: {text}" if heading not in text[:200] else text


def headings_at(document: Document, offsets: list[int]) -> Iterator[str]:
    """Yields the innermost heading over each of these ascending offsets."""
    waiting = [section for section in reversed(document.sections) if section.heading]
    above = []
    for offset in offsets:
        while waiting and waiting[-1].start <= offset:
            above.append(waiting.pop())
        while above and above[-1].end <= offset:
            above.pop()
        yield above[-1].heading if above else ""


def _sentences(text: str, start: int, end: int) -> Iterator[Span]:
    cuts = [start]
    for stop in _BREAK.finditer(text, start, end):
        long_enough = stop.start() - cuts[-1] >= _SHORTEST_SENTENCE and stop.end() < end
        if long_enough and not (stop[0][0] == "." and sentence_goes_on(text, *stop.span())):
            cuts.append(stop.end())
    for first, last in pairwise((*cuts, end)):
        while last - first > _LONGEST_SENTENCE:
            parts = -((first - last) // _LONGEST_SENTENCE)
            middle = first + (last - first) // parts
            cut = text.rfind(", ", middle - 150, middle) + 1 or text.rfind(" ", middle - 150, middle)
            cut = cut if cut > first else middle
            yield from _trimmed(text, first, cut)
            first = cut
        yield from _trimmed(text, first, last)


def _trimmed(text: str, start: int, end: int) -> Iterator[Span]:
    words = text[start:end]
    if words.strip():
        yield end - len(words.lstrip()), start + len(words.rstrip())
