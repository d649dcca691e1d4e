"""Ranks paragraphs by the run of their sentences that is worded most like a passage."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from reviewer.matter.search.index import IndexedParagraph

_SENTENCE = re.compile(r"\S.*?(?:[.;](?=\s)|\Z)", re.DOTALL)
_WORD = re.compile(r"[^\W\d]{2,}")  # Numbers are mostly those of sections, and say nothing of the subject.
_STEM = 6  # Letters, so that "assigns" is like "assignment".
_PAIR = 0.3  # What two words in a row count for, besides what each does.
_LEAST = 0.1


class Resemblance(NamedTuple):
    score: float
    paragraph: IndexedParagraph
    start: int  # In the paragraph.
    end: int


def ranked(passage: str, paragraphs: Sequence[IndexedParagraph]) -> list[Resemblance]:
    """Returns the paragraphs that resemble the passage, closest first."""
    wanted = _features(passage)
    runs = [
        [(span, _features(each.text[slice(*span)])) for span in _runs(each.text, len(passage))]
        for each in paragraphs
    ]
    counts = Counter(trait for some in runs for _, found in some for trait in found & wanted)
    total = sum(map(len, runs))
    # "Shall be" is in most of them, and says less than "attempted assignment".
    weights = {
        trait: math.log(1 + total / (1 + counts[trait])) * (_PAIR if isinstance(trait, tuple) else 1)
        for trait in wanted
    }
    whole = sum(weights.values()) or 1

    def score(found: frozenset[object]) -> float:
        shared = wanted & found
        return sum(map(weights.__getitem__, shared)) / whole * (len(shared) / (len(found) or 1)) ** 0.25

    best = (
        max((Resemblance(score(found), each, *span) for span, found in some), key=lambda one: one.score)
        for each, some in zip(paragraphs, runs, strict=True)
        if some
    )
    return sorted((each for each in best if each.score >= _LEAST), key=lambda each: -each.score)


def _features(text: str) -> frozenset[object]:
    stems = [word[:_STEM] for word in _WORD.findall(text.casefold())] or re.findall(r"\w+", text)
    return frozenset((*stems, *pairwise(stems)))


def _runs(text: str, length: int) -> Iterator[tuple[int, int]]:
    """Yields, from the start of each sentence, a span of whole sentences of about this length."""
    sentences = [each.span() for each in _SENTENCE.finditer(text)]
    for number, (start, _) in enumerate(sentences):
        end = next((end for _, end in sentences[number:] if end - start >= 0.7 * length), None)
        yield start, end or sentences[-1][1]
        if not end:
            return
