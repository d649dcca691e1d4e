"""The last stage: a small network that weighs both models' scores against the rest of the document."""

import re
from dataclasses import dataclass
from functools import cache

import numpy as np

from reviewer.cascade.candidates import Candidate, blend, body_weights, by_passage, probability
from reviewer.cascade.card import Grain
from reviewer.cascade.catalogue import named_by
from reviewer.cascade.chunks import Chunk
from reviewer.cascade.evidence import UNLIKELY, Evidence
from reviewer.cascade.tokens import Floats, Ints, Mask, Tokenised

_CAPITAL = re.compile(r"(?<!\S)[A-ZÀ-Þ]")
_YEAR = re.compile(r"(?:19|20)\d\d|\d/\d")
_FIGURE = re.compile(r"[\d_*●•]")
_DEFINITION = re.compile(r'["“][^"”]+["”] +(?:shall )?mean')
_SHORT = 260  # Characters. A finding up to this long has no penalty. Chosen on CUAD's validation split.


def describe(
    text: Tokenised, evidence: Evidence, candidates: list[Candidate], grains: dict[str, Grain]
) -> Floats:
    """Returns a row of features for each candidate. The first is its own strength.

    Add new ones at the end, where models that were taught without them do not look.
    """
    kind, first, last, start, end, strength, neatness, repeats = np.array(candidates).T
    kind, first, last = (column.astype(int) for column in (kind, first, last))
    names = tuple(grains)
    by_section = np.array([grain == "sections" for grain in grains.values()])
    logits = blend(evidence).clip(UNLIKELY - 2)
    around = np.pad(logits, ((2, 2), (0, 0)), constant_values=UNLIKELY)
    weights = body_weights(text) + 1e-3

    def mean(values: Floats, weights: Floats) -> Floats:
        sums = np.cumsum(np.pad(values * weights[:, None], ((1, 0), (0, 0))), axis=0, dtype=np.float64)
        totals = np.cumsum(np.r_[0, weights], dtype=np.float64)
        return (sums[last + 1, kind] - sums[first, kind]) / (totals[last + 1] - totals[first]).clip(1e-6)

    passages = np.pad(by_passage(text, logits, weights, UNLIKELY), ((1, 1), (0, 0)), constant_values=UNLIKELY)
    passage = text.passages[first] + 1
    rivals = [
        np.where(np.eye(len(names), dtype=bool)[kind] | group, UNLIKELY, logits[first]).max(axis=1)
        for group in (by_section, ~by_section)
    ]
    joins = np.r_[probability(evidence.deep[:, -1]) * evidence.read, 0]

    defined = np.array([_defines(text.chunks[c.first], c.start, c.end, names[c.kind]) for c in candidates])

    best, second, rank, expected = (np.zeros(len(kind)) for _ in range(4))
    for column in np.unique(kind):
        mine = np.flatnonzero(kind == column)
        mine = mine[np.argsort(-strength[mine], kind="stable")]
        best[mine], rank[mine] = strength[mine[0]], np.arange(len(mine))
        second[mine] = strength[mine[1]] if len(mine) > 1 else UNLIKELY
        expected[mine] = probability(strength[mine]).sum()

    headed = [
        any(names[k] in named_by(text.chunks[h].words, names) for h in text.chunks[i].headings)
        for k, i in zip(kind.tolist(), first.tolist(), strict=True)
    ]
    features = [
        strength,
        mean(evidence.deep.clip(UNLIKELY - 2), weights * evidence.read),
        mean(evidence.keyword, weights),
        mean(np.broadcast_to(evidence.read[:, None], logits.shape), weights),
        evidence.keyword[first, -1],
        *(around[place, kind] for place in (first, first + 1, last + 3, last + 4)),
        *(passages[passage + step, kind] for step in (-1, 0, 1)),
        *rivals,
        joins[first] * probability(around[first + 1, kind]),
        joins[last + 1] * probability(around[last + 3, kind]),
        best,
        second,
        best - strength,
        np.log1p(rank),
        np.log1p(expected),
        np.log(end - start),
        np.log1p(last - first),
        np.log(neatness),
        np.log1p(repeats),
        np.log(200 + start),
        start / text.chunks[-1].end,
        np.full(len(kind), np.log(len(text.chunks))),
        text.is_heading[first],
        headed & ~by_section[kind],
        defined,
        np.isin(kind, kind[defined]) & ~defined,
        *((np.array(list(grains.values())) == grain)[kind] for grain in ("words", "sections")),
    ]
    look_at = cache(
        lambda first, start, end: _looks(text.chunks[first], start, end)
    )  # Types share sentences.
    looks = np.array([look_at(c.first, c.start, c.end) for c in candidates])
    lists = (each[first, kind] for each in _in_lists(text, logits))
    return np.c_[np.stack(features, axis=1), looks, *lists].astype(np.float32)


def _in_lists(text: Tokenised, logits: Floats) -> tuple[Floats, Floats]:
    """Returns how far the opening words of a list fall short of its best item, and an item of those words."""
    below, above = np.zeros_like(logits), np.zeros_like(logits)
    for item, chunk in enumerate(text.chunks):
        if chunk.headings and not text.chunks[opening := chunk.headings[-1]].is_heading:
            below[opening] = np.maximum(below[opening], logits[item] - logits[opening])
            above[item] = (logits[opening] - logits[item]).clip(0)
    return below, above


def _defines(chunk: Chunk, start: int, end: int, name: str) -> bool:
    """Does the contract itself give the words that name, as in: 1 May 2020 (the "Effective Date")?"""
    if name not in chunk.words:
        return False
    near = chunk.words[max(start - chunk.start - len(name) - 20, 0) : end - chunk.start + len(name) + 12]
    return re.search(f'["“]{re.escape(name)}[,.]?["”]', near) is not None


def _looks(chunk: Chunk, start: int, end: int) -> tuple[float, ...]:
    """Returns what the transformer, which reads lower case, cannot see; and whether there is a date to be
    had.
    """
    before, words = (
        chunk.words[: start - chunk.start],
        chunk.words[start - chunk.start : end - chunk.start][:200],
    )
    return (
        words[:1].isupper(),
        words.isupper(),
        len(_CAPITAL.findall(words)) / max(len(words.split()), 1),
        before[-1:] in ('"', "“"),
        not before,
        end == chunk.end,
        _YEAR.search(words) is not None,
        _FIGURE.search(words) is not None,
        _DEFINITION.match(words) is not None,
    )


@dataclass(frozen=True)
class Ranker:
    centre: Floats
    scale: Floats
    inner: Floats  # Features by hidden units.
    inner_by_type: Floats  # Types by hidden units.
    outer: Floats
    direct: Floats  # Types by features.
    bias: Floats

    def score(self, features: Floats, kinds: Ints) -> Floats:
        """Returns the probability that each candidate is a clause of its type, with the right ends."""
        standard = (features[:, : len(self.centre)] - self.centre) / self.scale
        hidden = np.maximum(standard @ self.inner + self.inner_by_type[kinds], 0)
        return probability(
            hidden @ self.outer + (standard * self.direct[kinds]).sum(axis=1) + self.bias[kinds]
        )


def slider_scores(scores: Floats, lengths: Ints, by_sentence: Mask, penalty: float) -> Floats:
    """Returns the scores that the slider's thresholds apply to.

    A long false alarm wastes more reading than a short one, so the odds of a finding of sentences are
    divided by its relative length, to the power of `penalty`.
    """
    cost = np.where(by_sentence, lengths.clip(_SHORT) / _SHORT, 1) ** penalty
    return (scores / (cost + scores * (1 - cost))).astype(np.float32)
