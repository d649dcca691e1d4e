"""Adds a fast scorer to the shipped clause finder. It needs no labels, and about three minutes of one core.

python -m reviewer.training.fast_scorer.train ../shared/data models/contract-clauses
"""

import argparse
from collections.abc import Sequence
from dataclasses import fields
from pathlib import Path

import numpy as np
import torch

from reviewer.cascade.fast_scorer import IN_OPENING
from reviewer.cascade.folder import SCORER_FILE
from reviewer.cascade.model import Model, load_model
from reviewer.training.fast_scorer.examples import ProbeExamples, ProbeSource, collect_examples
from reviewer.training.fast_scorer.network import FastEncoder, export_fast_scorer
from reviewer.training.fast_scorer.probe import Stakes, choose_threshold, fit_probe
from reviewer.training.finder.saving import load_network

# The finder learned from these, and is surer of them than of new contracts, so they set no threshold.
_SEEN = ProbeSource("cuad/train.json.gz", None, 3400, 14)
SOURCES = (
    ProbeSource("corpus/edgar.jsonl.gz", "software_license", 2000, 40),
    _SEEN,
    ProbeSource("corpus/edgar-recent.jsonl.gz", "commercial", 250, 60),
    ProbeSource("corpus/standard-forms.jsonl.gz", "template", 700, 12),
    ProbeSource("corpus/edgar.jsonl.gz", "construction", 1000, 12),
    ProbeSource("corpus/edgar-recent.jsonl.gz", "purchase", 300, 20),
    ProbeSource("corpus/machine-written.jsonl.gz", None, 500, 6),
    ProbeSource("contract-nli/train-texts.jsonl.gz", None, 300, 4),
    ProbeSource("corpus/edgar.jsonl.gz", "employment", 400, 6),
    ProbeSource("corpus/edgar.jsonl.gz", "credit", 200, 6),
)
_HARM = 0.02  # The divergence from the network that the probe may cause, for each finding that it expects.
_HELD_OUT = 3  # One in so many new contracts sets the threshold, and does not teach the probe.


def fit_fast_scorer(
    model: Model, folder: Path, examples: Sequence[ProbeExamples], held: np.ndarray, harm: float = _HARM
) -> FastEncoder:
    """Returns the network with its probe. The rows that are `held` set the threshold."""
    rows = ProbeExamples(
        *(np.concatenate([getattr(x, f.name) for x in examples]) for f in fields(ProbeExamples))
    )
    features, logits = torch.tensor(rows.features), torch.tensor(rows.logits).float()
    stakes = Stakes([kind.grain for kind in model.card.types], model.settings.trust)
    tested = held & (rows.features[:, IN_OPENING] == 0)
    states = torch.tensor(rows.states).float()
    probe = fit_probe(states[~held], features[~held], logits[~held])
    features, logits = features[tested], logits[tested]
    guess = probe(states[tested], features)
    risks, budget = stakes.risk(guess, features), harm * float(stakes.mass(logits, features).sum())
    threshold = choose_threshold(risks, stakes.harm(guess, logits, features), budget)
    leaving = np.average(risks.numpy() <= threshold, weights=rows.tokens[tested])
    print(f"At a risk of {threshold:.2f}, {leaving:.0%} of the held-out tokens leave.")
    return FastEncoder(load_network(folder), probe, stakes, threshold)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("model", type=Path)
    options = parser.parse_args()
    model, scorer = load_model(options.model), options.model / SCORER_FILE
    examples = {source: collect_examples(model, scorer, options.data, source) for source in SOURCES}
    held = [(each.contracts % _HELD_OUT == 0) & (source != _SEEN) for source, each in examples.items()]
    network = fit_fast_scorer(model, options.model, list(examples.values()), np.concatenate(held))
    export_fast_scorer(network, examples[_SEEN].features.shape[1], options.model)


if __name__ == "__main__":
    main()
