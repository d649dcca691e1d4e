"""Cuts a document into passages, paragraphs and sentences, and places each type on the right one."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain, groupby

import numpy as np

from reviewer.cascade.catalogue import catalogue, named_by, pattern, topics
from reviewer.cascade.chunks import Chunk, split_into_chunks
from reviewer.cascade.sections.features import split_words
from reviewer.cascade.tokens import Floats
from reviewer.documents.document import Document

LEAST_CHANCE = 0.01  # Below this, no slider setting shows a finding.
_FEWEST_WORDS = 4
_GENERAL = pattern(("misc*", "general*", "other*", "additional*", "boilerplate", "final provisions"))
# Added to a logit when the passage's heading names the type, when the one above that does, when it names
# another and when it names none. The training labels came from headings, so these could not be fitted.
_NAMED, _NAMED_ABOVE, _NAMES_ANOTHER, _NAMES_NONE = 2.5, 1.0, -1.5, -0.5
# The share of its chance that a paragraph's type keeps, and a sentence's, since a part often mentions a
# subject in passing. Under "General", each part usually is a provision of its own.
_TRUST = {"general": (1.0, 0.9), "none": (0.9, 0.6), "specific": (0.6, 0.6)}
_PART_CHANCE = 0.5  # A part that is less likely than this to be of a type adds nothing.

Located = tuple[int, int, int, float]  # A type's column, a start, an end and a probability.


@dataclass(frozen=True)
class PassagePart:
    start: int
    end: int
    words: list[str]
    is_sentence: bool = False
    children: list[int] = field(default_factory=list)  # Places among the passage's parts.


@dataclass(frozen=True)
class SectionPassage:
    """The text under one section number, or some 2,500 characters where there is none."""

    headings: tuple[str, ...]  # The nearest comes first.
    parts: list[PassagePart]  # The first is all of it.

    @cached_property
    def heading_kind(self) -> str:
        if not self.headings:
            return "none"
        return "general" if any(map(_GENERAL.search, topics(self.headings[0]))) else "specific"


def split_passages(document: Document) -> list[SectionPassage]:
    chunks = split_into_chunks(document)
    headings = {section.start: section.heading for section in document.sections}
    passages = []
    for _, group in groupby((x for x in chunks if not x.is_heading), key=lambda chunk: chunk.passage):
        sentences = list(group)
        above = (chunks[place] for place in reversed(sentences[0].headings))
        parts: list[PassagePart] = []
        _add_part(parts, [[_sentence(x) for x in each] for each in _paragraphs(document.text, sentences)])
        if len(parts[0].words) >= _FEWEST_WORDS:
            passages.append(SectionPassage(tuple(headings.get(x.start) or x.words for x in above), parts))
    return passages


def heading_logits(passage: SectionPassage, names: tuple[str, ...]) -> Floats:
    """Returns what the passage's headings add to each type's logit."""
    logits = np.zeros(len(names), np.float32)
    if passage.heading_kind == "specific":
        logits += _NAMES_ANOTHER if named_by(passage.headings[0], tuple(catalogue())) else _NAMES_NONE
    for heading, logit in reversed(list(zip(passage.headings, (_NAMED, _NAMED_ABOVE), strict=False))):
        logits[[names.index(name) for name in named_by(heading, names)]] = logit
    return logits


def locate_types(passage: SectionPassage, chances: Floats) -> Iterator[Located]:
    """Yields where each type is. `chances` has a row for each part. Spans of one type never overlap."""
    trust, best, rows = _TRUST[passage.heading_kind], chances.max(axis=1).tolist(), passage.parts

    def locate(place: int, own: list[float], least: float) -> list[tuple[int, int, float]]:
        part, chance = rows[place], own[place]
        inner: list[tuple[int, int, float]] = []
        last, mixed = -2, False
        for order, child in enumerate(part.children):
            share = trust[rows[child].is_sentence]
            found = [(start, end, share * each) for start, end, each in locate(child, own, _PART_CHANCE)]
            mixed |= not found and best[child] >= _PART_CHANCE and own[child] < _PART_CHANCE / 2
            if found and last == order - 1 and rows[child].is_sentence:
                start, _, before = inner.pop()
                found = [(start, found[0][1], max(before, found[0][2]))]
            if found:
                inner, last = inner + found, order
        top = max((each for _, _, each in inner), default=0)
        if inner and (mixed or chance < max(least, top / 2)):
            return [(start, end, max(each, chance) if each == top else each) for start, end, each in inner]
        return [(part.start, part.end, max(chance, top))] if chance >= least else []

    for kind in np.flatnonzero((chances[0] >= LEAST_CHANCE) | (chances >= _PART_CHANCE).any(axis=0)).tolist():
        for start, end, chance in locate(0, chances[:, kind].tolist(), LEAST_CHANCE):
            yield kind, start, end, chance


def _sentence(chunk: Chunk) -> PassagePart:
    return PassagePart(chunk.start, chunk.end, split_words(chunk.words), is_sentence=True)


def _paragraphs(text: str, sentences: list[Chunk]) -> list[list[Chunk]]:
    """Returns the sentences by paragraph. A list stays with the words that lead into it."""
    paragraphs = [sentences[:1]]
    for sentence in sentences[1:]:
        before = paragraphs[-1][-1]
        apart = sentence.opens_section or "\n" in text[before.end : sentence.start]
        if apart and before.words.rstrip("\"”’')").endswith("."):
            paragraphs.append([])
        paragraphs[-1].append(sentence)
    return paragraphs


def _add_part(parts: list[PassagePart], paragraphs: list[list[PassagePart]]) -> int:
    """Adds the paragraphs as one part, followed by its own parts. Returns its place."""
    sentences, place = list(chain.from_iterable(paragraphs)), len(parts)
    words = [word for sentence in sentences for word in sentence.words]
    parts.append(whole := PassagePart(sentences[0].start, sentences[-1].end, words))
    if len(paragraphs) > 1:
        whole.children.extend(_add_part(parts, [paragraph]) for paragraph in paragraphs)
    elif len(sentences) > 1:
        for sentence in sentences:
            if len(sentence.words) >= _FEWEST_WORDS:
                whole.children.append(len(parts))
                parts.append(sentence)
    return place
