"""Turns marks into what each chunk and token should score."""

import re
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from reviewer.cascade.candidates import whole_words
from reviewer.cascade.card import Grain
from reviewer.cascade.chunks import overlapping, split_into_chunks
from reviewer.cascade.tokens import Mask, Tokenised, token_offsets, tokenise
from reviewer.training.data.marked_contracts import MarkedContract, MarkedSpan
from reviewer.training.finder.matching import matches

UNKNOWN = -1
Answers = NDArray[np.int8]  # 1, 0 or UNKNOWN.
_FEW_WORDS = 8
_EXPLAINS = re.compile(r'["“”]|\b(?:referred|collectively|hereinafter|individually)\b')
_SHORT_NAME = re.compile(r'["“](?!Part(?:y|ies))([A-Z][^"“”]{1,40})["”]')
_OPENING = 6000  # Characters, within which a contract usually names itself and its parties.


@dataclass(frozen=True)
class EncodedContract:
    example: MarkedContract
    text: Tokenised
    chunks: Answers  # Laid out like `Evidence.deep`.
    words: Answers  # Laid out like `Evidence.words`.

    @property
    def marked(self) -> Mask:
        """Whether each chunk is in a clause of any type."""
        return np.asarray((self.chunks[:, :-1] == 1).any(axis=1))


def find_grains(examples: list[MarkedContract], by_heading: tuple[str, ...]) -> dict[str, Grain]:
    """Returns every type that has a mark, with the size of its findings."""
    sizes: dict[str, list[int]] = {}
    for example in examples:
        for mark in example.marks:
            sizes.setdefault(mark.clause, []).append(
                len(example.document.text[mark.start : mark.end].split())
            )
    return {
        name: "sections" if name in by_heading else "words" if np.median(found) < _FEW_WORDS else "sentences"
        for name, found in sizes.items()
    }


def marks_items(examples: list[MarkedContract]) -> bool:
    """Returns whether the marks fit list items clearly better than they fit whole sentences."""
    fits: dict[bool, list[bool]] = {False: [], True: []}
    for example in examples[:60]:
        text = example.document.text
        for items, fitting in fits.items():
            chunks = split_into_chunks(example.document, items)
            for mark in example.marks:
                near = [chunks[index].words for index in overlapping(chunks, mark.start, mark.end)]
                fitting.append(bool(matches(near, [text[mark.start : mark.end]]).any()))
    return sum(fits[True]) > 1.05 * sum(fits[False])


def prepare(
    example: MarkedContract, grains: dict[str, Grain], tokenizer: Tokenizer, items: bool
) -> EncodedContract:
    text = tokenise(split_into_chunks(example.document, items), tokenizer)
    column = {name: index for index, name in enumerate(grains)}
    chunks = np.full((len(text.chunks), len(grains) + 1), UNKNOWN, np.int8)
    chunks[:, [column[name] for name in example.judged if name in column]] = 0
    for mark in example.unsure:
        chunks[overlapping(text.chunks, mark.start, mark.end), column.get(mark.clause, -1)] = UNKNOWN
    joined = []
    for mark in example.marks:
        held = []
        for index in overlapping(text.chunks, mark.start, mark.end):
            chunk = text.chunks[index]
            shared = min(chunk.end, mark.end) - max(chunk.start, mark.start)
            if shared >= min(chunk.end - chunk.start, mark.end - mark.start) / 2:
                held.append(index)
        chunks[held, column[mark.clause]] = 1
        if grains[mark.clause] == "sentences":
            joined += [second for _, second in pairwise(held)]
    marked = chunks[:, :-1][:, [grain == "sentences" for grain in grains.values()]] == 1
    chunks[1:, -1][(marked[1:] & marked[:-1]).any(axis=1)] = 0
    chunks[joined, -1] = 1
    chunks[:, :-1][np.ix_(text.is_heading, np.array(list(grains.values())) == "sections")] = UNKNOWN

    by_word = [name for name, grain in grains.items() if grain == "words"]
    words = np.zeros((text.bounds[-1], 3 * len(by_word)), np.int8)
    for place, name in enumerate(by_word):
        own = words[:, 3 * place : 3 * place + 3]
        own[:] = chunks[text.owners[:-2], column[name], None].clip(max=0)
        for mark, answer in sorted(
            _mentions(example, name, text), key=lambda pair: (pair[1], pair[0].start - pair[0].end)
        ):
            for index in overlapping(text.chunks, mark.start, mark.end):
                offsets = token_offsets(text.chunks[index], tokenizer)
                inside = text.bounds[index] + np.flatnonzero(
                    (offsets[:, 1] > mark.start) & (offsets[:, 0] < mark.end)
                )
                if answer == UNKNOWN:
                    own[inside] = UNKNOWN
                elif len(inside) and not (own[inside, 0] == 1).any():
                    own[inside] = 1, 0, 0
                    own[inside[0], 1] = own[inside[-1], 2] = chunks[index, column[name]] = 1
    return EncodedContract(example, text, chunks, words)


def _mentions(example: MarkedContract, clause: str, text: Tokenised) -> list[tuple[MarkedSpan, int]]:
    """Finds where a name or date is introduced, since its one marked mention is often a stray one."""
    whole = example.document.text
    marks = [_bare(whole, mark) for mark in example.marks if mark.clause == clause]
    listed = len(marks) >= 3
    # Among a list of names, a passage that explains them would blur the names' ends.
    asides = [m for m in marks if listed and _EXPLAINS.search(whole, m.start, m.end)]
    marks = [mark for mark in marks if mark not in asides] + [
        _bare(whole, MarkedSpan(clause, *named.span(1)))
        for aside in asides
        if (named := _SHORT_NAME.search(whole, max(aside.start - 1, 0), aside.end + 1))
    ]
    mentions = []
    for mark in marks:
        wording = r"\s+".join(map(re.escape, whole[mark.start : mark.end].split())) or "$^"
        found = re.finditer(rf"(?<!\w){wording}(?!\w)", whole, re.IGNORECASE)
        mentions.append(
            [MarkedSpan(clause, *m.span()) for m in found if m.group() != m.group().lower()] or [mark]
        )
    # The chunk that mentions most of them is where they are introduced.
    counts = np.zeros(len(text.chunks) + 1)
    for same in mentions:
        counts[list({overlapping(text.chunks, m.start, m.end).start for m in same})] += 1
    home = int(np.argmax(counts - np.arange(len(counts)) / 100))
    answers = [(aside, UNKNOWN) for aside in asides]
    for mark, same in zip(marks, mentions, strict=True):
        short = len(whole[mark.start : mark.end].split()) == 1
        near = [m for m in same if overlapping(text.chunks, m.start, m.end).start == home]
        quoted = [
            m
            for m in near + same
            if whole[m.start - 1 : m.start] in "\"“'‘" and whole[m.end : m.end + 1] in "\"”'’,."
        ]
        if listed and quoted:
            answers += [(quoted[0], 1), *((m, UNKNOWN) for m in near)]
        elif listed and near:
            answers += [(m, 1) for m in (near[-1:] if short else near)]
        else:
            answers += [(mark, 1), *((m, 1) for m in same[:1] if not short and m.start < _OPENING)]
        answers += [(m, UNKNOWN) for m in (same if not short and not quoted else [mark])]
    return answers


def _bare(whole: str, mark: MarkedSpan) -> MarkedSpan:
    start, end = whole_words(whole[mark.start : mark.end], 0, mark.end - mark.start)
    return MarkedSpan(mark.clause, mark.start + start, mark.start + end)
