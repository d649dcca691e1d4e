"""Decides where findings start and end. The slider plays no part in it."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from tokenizers import Tokenizer

from reviewer.cascade.card import Grain
from reviewer.cascade.evidence import Evidence
from reviewer.cascade.tokens import Floats, Ints, Tokenised, token_offsets

NEAREST = 3  # Candidates kept for every type, however unlikely, so that "not found" has something to show.
_FLOOR = -6.0
_WORD_FLOOR = -5.0


class Candidate(NamedTuple):
    kind: int  # The clause type's column.
    first: int  # Chunks, both included.
    last: int
    start: int  # Characters.
    end: int
    strength: float  # A logit.
    repeats: int = 0  # Further places where the same words were proposed.


def probability(logits: Floats) -> Floats:
    return 1 / (1 + np.exp(-logits.clip(-30, 30)))


def blend(evidence: Evidence) -> Floats:
    """One logit per chunk and type. What the filter dropped keeps its filter score."""
    keyword = evidence.keyword[:, :-1]
    return np.where(evidence.read[:, None], 0.7 * evidence.deep[:, :-1] + 0.3 * keyword, keyword - 1)


def by_passage(text: Tokenised, values: Floats, weights: Floats, empty: float) -> Floats:
    """The weighted mean of chunks' values in each passage."""
    starts = np.flatnonzero(np.diff(text.passages, prepend=-1))
    totals = np.add.reduceat(weights, starts)[:, None]
    return np.where(totals > 0, np.add.reduceat(values * weights[:, None], starts) / totals.clip(1e-6), empty)


def body_weights(text: Tokenised) -> Floats:
    return (np.sqrt(text.lengths) * ~text.is_heading).astype(np.float32)


def propose(
    text: Tokenised, evidence: Evidence, grains: list[Grain], tokenizer: Tokenizer
) -> list[Candidate]:
    """Candidates, grouped by type. Those of one type never overlap."""
    logits = blend(evidence)
    passages = by_passage(text, logits, body_weights(text), -np.inf)
    offsets: dict[int, Ints] = {}
    found: list[Candidate] = []
    for kind, grain in enumerate(grains):
        if grain == "words":
            words = evidence.words[:, grains[:kind].count("words")]
            phrases = _distinct(text, _phrases(kind, text, words, tokenizer, offsets))
            found += phrases or _sentences(kind, text, np.minimum(logits[:, kind], _FLOOR), evidence)
        elif grain == "sentences":
            found += _sentences(kind, text, logits[:, kind], evidence)
        else:
            found += _sections(kind, text, passages[:, kind])
    return found


def _likeliest(logits: Floats, floor: float) -> list[int]:
    order = np.argsort(-logits, kind="stable")[: max(NEAREST, int((logits > floor).sum()))]
    return order[np.isfinite(logits[order])].tolist()


def _sentences(kind: int, text: Tokenised, logits: Floats, evidence: Evidence) -> Iterator[Candidate]:
    chances, joins = probability(logits), probability(evidence.deep[:, -1]) * evidence.read
    taken = set()

    def belongs(index: int, later: int, seed: int) -> bool:
        if not 0 <= index < len(logits) or index in taken or text.is_heading[index]:
            return False
        return bool(joins[later] * chances[index] > 0.4 * chances[seed])

    for seed in _likeliest(np.where(text.is_heading, logits - 3, logits), _FLOOR):
        if seed not in taken:
            first = last = seed
            while belongs(first - 1, first, seed):
                first -= 1
            while belongs(last + 1, last + 1, seed):
                last += 1
            taken.update(range(first, last + 1))
            yield Candidate(kind, first, last, text.chunks[first].start, text.chunks[last].end, logits[seed])


def _sections(kind: int, text: Tokenised, logits: Floats) -> Iterator[Candidate]:
    for passage in _likeliest(logits, _FLOOR + 1):
        first, after = np.searchsorted(text.passages, (passage, passage + 1)).tolist()
        first += int(text.is_heading[first])
        yield Candidate(
            kind, first, after - 1, text.chunks[first].start, text.chunks[after - 1].end, logits[passage]
        )


def _phrases(
    kind: int, text: Tokenised, logits: Floats, tokenizer: Tokenizer, offsets: dict[int, Ints]
) -> Iterator[Candidate]:
    """Runs of likely tokens, strongest first, widened to whole words."""
    taken = np.zeros(len(logits), bool)
    chances = probability(logits)
    seeds = np.flatnonzero(logits > _WORD_FLOOR)
    for seed in seeds[np.argsort(-logits[seeds], kind="stable")].tolist():
        if taken[seed]:
            continue
        index = int(text.owners[seed])
        chunk, opening, closing = text.chunks[index], text.bounds[index], text.bounds[index + 1]
        if index not in offsets:
            offsets[index] = token_offsets(chunk, tokenizer) - chunk.start
        spans = offsets[index]

        low, high = seed, seed + 1
        while low > opening and not taken[low - 1] and chances[low - 1] > 0.4 * chances[seed]:
            low -= 1
        while high < closing and not taken[high] and chances[high] > 0.4 * chances[seed]:
            high += 1
        start, end = _whole_words(
            chunk.words, int(spans[low - opening, 0]), int(spans[high - 1 - opening, 1])
        )
        covered = opening + np.flatnonzero((spans[:, 1] > start) & (spans[:, 0] < end))
        clashes = taken[covered].any()
        taken[covered] = taken[low:high] = True
        if start < end and not clashes:
            strength = float(logits[low:high].mean() + logits[seed]) / 2
            yield Candidate(kind, index, index, chunk.start + start, chunk.start + end, strength)


def _whole_words(words: str, start: int, end: int) -> tuple[int, int]:
    while start < end and not (words[start].isalnum() or words[start] in "[_"):
        start += 1
    while end > start and not (words[end - 1].isalnum() or words[end - 1] in "]_."):
        end -= 1
    while start < end and start > 0 and words[start - 1 : start + 1].isalnum():
        start -= 1
    while start < end < len(words) and words[end - 1 : end + 1].isalnum():
        end += 1
    if words.count("(", start, end) > words.count(")", start, end) and ")" in words[end : end + 2]:
        end = words.index(")", end) + 1
    return start, end


def _distinct(text: Tokenised, phrases: Iterator[Candidate]) -> list[Candidate]:
    """A name that is repeated is one finding, where it is likeliest."""
    best: dict[str, Candidate] = {}
    for phrase in phrases:
        chunk = text.chunks[phrase.first]
        key = "".join(
            filter(str.isalnum, chunk.words[phrase.start - chunk.start : phrase.end - chunk.start])
        ).lower()
        earlier = best.get(key)
        best[key] = earlier._replace(repeats=earlier.repeats + 1) if earlier else phrase
    return list(best.values())
