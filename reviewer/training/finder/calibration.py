"""Fits the last stage and the slider on contracts that the transformer did not train on, and tests both."""

from dataclasses import dataclass, replace

import numpy as np
from sklearn.metrics import average_precision_score
from tokenizers import Tokenizer

from reviewer.cascade.candidates import blend, propose
from reviewer.cascade.card import ClauseType, Grain
from reviewer.cascade.catalogue import catalogue
from reviewer.cascade.evidence import TRUST, Evidence
from reviewer.cascade.findings import SETTINGS
from reviewer.cascade.ranker import Ranker, describe, slider_scores
from reviewer.cascade.tokens import Floats, Ints, Mask
from reviewer.training.common.thresholds import fit_thresholds
from reviewer.training.data.marked_contracts import MarkedContract
from reviewer.training.finder.matching import found_at, matches
from reviewer.training.finder.ranker_fit import fit_ranker
from reviewer.training.finder.recipe import FinderRecipe
from reviewer.training.finder.targets import EncodedContract

_PARTS = 5
_ENOUGH = 50  # Marked sentences, to tell how far the transformer should be trusted.


@dataclass(frozen=True)
class ScoredCandidates:
    """The candidates in one contract, and which of them are right."""

    example: MarkedContract
    kinds: Ints
    spans: Ints
    features: Floats
    right: Mask
    judged: Mask


def fit_trust(tests: list[tuple[EncodedContract, Evidence]], by_sentence: Mask) -> float:
    """Returns the weight to give the transformer against the filter. Few examples make it low."""
    answers = np.concatenate([contract.chunks[:, :-1][:, by_sentence].ravel() for contract, _ in tests])
    known = answers >= 0

    def precision(trust: float) -> float:
        scores = np.concatenate([blend(replace(x, trust=trust))[:, by_sentence].ravel() for _, x in tests])
        return average_precision_score(answers[known], scores[known])

    return max((TRUST, 0.55, 0.4), key=precision) if (answers == 1).sum() >= _ENOUGH else TRUST


def score_candidates(
    contract: EncodedContract, evidence: Evidence, grains: dict[str, Grain], tokenizer: Tokenizer
) -> ScoredCandidates:
    example, text = contract.example, contract.example.document.text
    candidates = propose(contract.text, evidence, list(grains.values()), tokenizer)
    kinds = np.array([c.kind for c in candidates])
    right = np.zeros(len(candidates), bool)
    for kind, name in enumerate(grains):
        found = [text[c.start : c.end] for c in candidates if c.kind == kind]
        right[kinds == kind] = matches(
            found, [text[m.start : m.end] for m in example.marks if m.clause == name]
        ).any(axis=1)
    judged = right | (contract.chunks[[c.first for c in candidates], kinds] >= 0)
    spans = np.array([(c.start, c.end) for c in candidates])
    return ScoredCandidates(
        example, kinds, spans, describe(contract.text, evidence, candidates, grains), right, judged
    )


def calibrate(
    contracts: list[ScoredCandidates], grains: dict[str, Grain], recipe: FinderRecipe
) -> tuple[Ranker, Floats, tuple[ClauseType, ...]]:
    """Fits the ranker and thresholds, and cross-validates each type's recall with them."""
    names = list(grains)
    by_section, by_sentence = (np.array(list(grains.values())) == g for g in ("sections", "sentences"))
    parts = min(_PARTS, len(contracts))
    rows = []
    for part in range(parts):
        ranker = _ranker([t for i, t in enumerate(contracts) if i % parts != part], len(names))
        for contract in contracts[part::parts]:
            text, lengths = contract.example.document.text, contract.spans[:, 1] - contract.spans[:, 0]
            chances = ranker.score(contract.features, contract.kinds)
            scores = slider_scores(chances, lengths, by_sentence[contract.kinds], recipe.length_penalty)
            for kind, name in enumerate(names):
                marks = [(m.start, m.end) for m in contract.example.marks if m.clause == name]
                mine = contract.kinds == kind
                if marks:
                    rows += [
                        (part, kind, at)
                        for at in found_at(text, contract.spans[mine].tolist(), scores[mine], marks)
                    ]
    table = np.array(rows).reshape(-1, 3)
    where, kinds, shown_at = table[:, 0], table[:, 1].astype(int), table[:, 2]
    found = np.zeros((len(names), len(SETTINGS)), int)
    for part in range(parts):
        held = where == part
        thresholds = fit_thresholds(
            shown_at[~held], kinds[~held], by_section, recipe.head_start, recipe.low_lift
        )
        np.add.at(found, kinds[held], shown_at[held, None] >= thresholds[kinds[held]])
    types = tuple(
        ClauseType(
            name,
            catalogue()[name].description if name in catalogue() else "",
            grains[name],
            int((kinds == kind).sum()),
            dict(zip(map(str, SETTINGS), found[kind].tolist(), strict=True)),
        )
        for kind, name in enumerate(names)
    )
    return (
        _ranker(contracts, len(names)),
        fit_thresholds(shown_at, kinds, by_section, recipe.head_start, recipe.low_lift),
        types,
    )


def _ranker(contracts: list[ScoredCandidates], types: int) -> Ranker:
    columns = ((t.features[t.judged], t.kinds[t.judged], t.right[t.judged]) for t in contracts)
    features, kinds, right = map(np.concatenate, zip(*columns, strict=True))
    return fit_ranker(features, kinds, right, types)
