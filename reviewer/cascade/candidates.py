"""Decides where findings start and end. The slider plays no part in it."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from tokenizers import Tokenizer

from reviewer.cascade.card import Grain
from reviewer.cascade.chunks import LONGEST
from reviewer.cascade.evidence import Evidence
from reviewer.cascade.findings import complete_words
from reviewer.cascade.tokens import Floats, Ints, Mask, Tokenised, token_offsets

NEAREST = 3  # Candidates kept for every type, however unlikely, so that "not found" has something to show.
_FLOOR = -7.0  # Low enough for the top of the slider.
_JOIN = 0.3  # A neighbour joins a finding when it is this likely, relative to its best sentence.
_JOIN_WHEN_LONG = 0.6  # The same, once the finding is too long to point at anything.
_SURE_OF_JOIN = 0.9  # Needed to run on past a full stop, where lawyers mostly start another mark.
_CLEAR = -1.0  # A phrase stands out above this.
_ABOUT = -3.0  # A sentence is about a type when the filter scores it above this.
_WORD_FLOOR = -5.0


class Candidate(NamedTuple):
    kind: int  # The clause type's column.
    first: int  # Chunks, both included.
    last: int
    start: int  # Characters.
    end: int
    strength: float  # A logit.
    neatness: float = 1  # The chance that its ends are right.
    repeats: int = 0  # Further places where the same words were proposed.


def probability(logits: Floats) -> Floats:
    return 1 / (1 + np.exp(-logits.clip(-30, 30)))


def blend(evidence: Evidence) -> Floats:
    """Returns one logit per chunk and type. What the filter dropped keeps its filter score."""
    keyword, deep, trust = evidence.keyword[:, :-1], evidence.deep[:, :-1], evidence.trust
    return np.where(evidence.read[:, None], trust * deep + (1 - trust) * keyword, keyword - 1)


def by_passage(text: Tokenised, values: Floats, weights: Floats, empty: float) -> Floats:
    """Returns the weighted mean of chunks' values in each passage."""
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
    joins = _join_chances(text, evidence)
    offsets: dict[int, Ints] = {}
    found: list[Candidate] = []
    for kind, grain in enumerate(grains):
        if grain == "words":
            column = 3 * grains[:kind].count("words")
            words = evidence.words[:, column : column + 3]
            phrases = list(_phrases(kind, text, words, tokenizer, offsets))
            found += _distinct(text, _or_sentences(kind, text, phrases, evidence.keyword[:, kind]))
        elif grain == "sentences":
            found += _sentences(kind, text, logits[:, kind], joins)
        else:
            found += _sections(kind, text, passages[:, kind])
    return found


def _likeliest(logits: Floats, floor: float) -> list[int]:
    order = np.argsort(-logits, kind="stable")[: max(NEAREST, int((logits > floor).sum()))]
    return order[np.isfinite(logits[order])].tolist()


def _join_chances(text: Tokenised, evidence: Evidence) -> Floats:
    """Returns the chance that each chunk continues the clause before it, or 0 if that is not to be risked."""
    joins = probability(evidence.deep[:, -1]) * evidence.read
    after_stop = [False, *(chunk.words.rstrip("\"'”’)]").endswith(".") for chunk in text.chunks[:-1])]
    return np.where(after_stop & (joins < _SURE_OF_JOIN), 0, joins)


def _sentences(kind: int, text: Tokenised, logits: Floats, joins: Floats) -> Iterator[Candidate]:
    chances = probability(logits)
    taken: set[int] = set()

    def belongs(index: int, later: int, seed: int) -> bool:
        if not 0 <= index < len(logits) or index in taken or text.is_heading[index]:
            return False
        length = text.chunks[max(index, last)].end - text.chunks[min(index, first)].start
        needed = _JOIN if length <= LONGEST else _JOIN_WHEN_LONG
        return bool(joins[later] * chances[index] > needed * chances[seed])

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
    kind: int, text: Tokenised, scores: Floats, tokenizer: Tokenizer, offsets: dict[int, Ints]
) -> Iterator[Candidate]:
    """Grows each likely token, strongest first, to its likeliest ends, and then to whole words."""
    logits = scores[:, 0]
    taken = np.zeros(len(logits), bool)
    seeds = np.flatnonzero(logits > _WORD_FLOOR)
    for seed in seeds[np.argsort(-logits[seeds], kind="stable")].tolist():
        if taken[seed]:
            continue
        index = int(text.owners[seed])
        chunk, opening, closing = text.chunks[index], text.bounds[index], text.bounds[index + 1]
        if index not in offsets:
            offsets[index] = token_offsets(chunk, tokenizer) - chunk.start
        spans = offsets[index]
        back, first = _reach(scores[opening : seed + 1, [0, 1]][::-1], taken[opening : seed + 1][::-1])
        forth, last = _reach(scores[seed:closing, [0, 2]], taken[seed:closing])
        low, high = seed - back, seed + forth + 1
        start, end = whole_words(chunk.words, int(spans[low - opening, 0]), int(spans[high - 1 - opening, 1]))
        covered = opening + np.flatnonzero((spans[:, 1] > start) & (spans[:, 0] < end))
        clashes = taken[covered].any()
        taken[covered] = taken[low:high] = True
        if start < end and not clashes:
            chance = probability(logits[seed]) * (first * last) ** 0.5
            strength = float(np.log(chance / (1 - chance)))
            yield Candidate(
                kind, index, index, chunk.start + start, chunk.start + end, strength, first * last
            )


def _or_sentences(kind: int, text: Tokenised, phrases: list[Candidate], keyword: Floats) -> list[Candidate]:
    """Returns the phrases, or whole sentences in their place.

    A sentence that is about the type, but in which no phrase stands out, is proposed whole.
    """
    clear = {phrase.first for phrase in phrases if phrase.strength > _CLEAR}
    whole = [index for index in _likeliest(keyword, _ABOUT) if index not in clear]
    sentences = (
        Candidate(kind, i, i, text.chunks[i].start, text.chunks[i].end, keyword[i] - 1) for i in whole
    )
    kept = [phrase for phrase in phrases if phrase.first not in whole]
    return sorted([*kept, *sentences], key=lambda candidate: -candidate.strength)


def _reach(scores: Floats, taken: Mask) -> tuple[int, float]:
    """Returns how far from its seed a phrase ends, and the chance of that. Rows run outwards from it."""
    inside, edge = probability(scores[: np.argmax(np.r_[taken, True])]).T
    stops = (edge / inside).clip(0.01, 0.99)
    goes_on = np.minimum(np.cumprod(np.r_[1, 1 - stops[:-1]]), 2 * np.minimum.accumulate(inside) / inside[0])
    return int(np.argmax(stops * goes_on)), float(np.max(stops * goes_on))


def whole_words(words: str, start: int, end: int) -> tuple[int, int]:
    """Drops quotation marks and commas from a span's ends, and completes its words and brackets."""
    while start < end and not (words[start].isalnum() or words[start] in "[_"):
        start += 1
    while end > start and not (words[end - 1].isalnum() or words[end - 1] in "]_."):
        end -= 1
    start, end = complete_words(words, start, end)
    if words.count("(", start, end) > words.count(")", start, end) and ")" in words[end : end + 2]:
        end = words.index(")", end) + 1
    return start, end


def _distinct(text: Tokenised, phrases: list[Candidate]) -> list[Candidate]:
    """Returns one finding for each name that is repeated: the likeliest."""
    best: dict[str, Candidate] = {}
    for phrase in phrases:
        chunk = text.chunks[phrase.first]
        key = "".join(
            filter(str.isalnum, chunk.words[phrase.start - chunk.start : phrase.end - chunk.start])
        ).lower()
        earlier = best.get(key)
        best[key] = earlier._replace(repeats=earlier.repeats + 1) if earlier else phrase
    return list(best.values())
