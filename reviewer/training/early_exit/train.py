"""Adds early exits to a clause finder's folder. It needs no labels, and about ten minutes of one core.

python -m reviewer.training.early_exit.train ../shared/data models/contract-clauses
"""

import argparse
from collections.abc import Sequence
from dataclasses import fields
from pathlib import Path

import numpy as np
import torch

from reviewer.cascade.early_exit import IN_OPENING
from reviewer.cascade.folder import SCORER_FILE
from reviewer.cascade.model import Model, load_model
from reviewer.training.early_exit.examples import ExitExamples, ExitSource, collect_examples
from reviewer.training.early_exit.network import EarlyExitEncoder, export_early_exit
from reviewer.training.early_exit.probes import Stakes, choose_thresholds, fit_probe, layers_read
from reviewer.training.finder.saving import load_network

# The finder learned from these, and is surer of them than of new contracts, so they set no threshold.
_SEEN = ExitSource("cuad/train.json.gz", None, 3400, 14)
SOURCES = (
    ExitSource("corpus/edgar.jsonl.gz", "software_license", 2000, 40),
    _SEEN,
    ExitSource("corpus/edgar-recent.jsonl.gz", "commercial", 250, 60),
    ExitSource("corpus/standard-forms.jsonl.gz", "template", 700, 12),
    ExitSource("corpus/edgar.jsonl.gz", "construction", 1000, 12),
    ExitSource("corpus/edgar-recent.jsonl.gz", "purchase", 300, 20),
    ExitSource("corpus/machine-written.jsonl.gz", None, 500, 6),
    ExitSource("contract-nli/train-texts.jsonl.gz", None, 300, 4),
    ExitSource("corpus/edgar.jsonl.gz", "employment", 400, 6),
    ExitSource("corpus/edgar.jsonl.gz", "credit", 200, 6),
)
_HARM = 0.005  # The divergence from the whole network that is allowed, for each finding that it expects.
_HELD_OUT = 3  # One in so many new contracts sets the thresholds, and teaches no probe.


def fit_early_exit(
    model: Model, folder: Path, examples: Sequence[ExitExamples], held: np.ndarray, harm: float = _HARM
) -> EarlyExitEncoder:
    """Returns the network with its probes. The rows that are `held` set their thresholds."""
    rows = ExitExamples(
        *(np.concatenate([getattr(x, f.name) for x in examples]) for f in fields(ExitExamples))
    )
    features, logits = torch.tensor(rows.features), torch.tensor(rows.logits).float()
    stakes = Stakes([kind.grain for kind in model.card.types], model.settings.trust)
    tested = held & (rows.features[:, IN_OPENING] == 0)
    probes, risks, harms = [], [], []
    for layer in range(rows.states.shape[1]):
        states = torch.tensor(rows.states[:, layer]).float()
        probes.append(fit_probe(states[~held], features[~held], logits[~held]))
        guess = probes[-1](states[tested], features[tested])
        risks.append(stakes.risk(guess, features[tested]))
        harms.append(stakes.harm(guess, logits[tested], features[tested]))
    budget = harm * float(stakes.mass(logits[tested], features[tested]).sum())
    thresholds = choose_thresholds(np.stack(risks), np.stack(harms), rows.tokens[tested], budget)
    layers = np.average(layers_read(np.stack(risks), thresholds), weights=rows.tokens[tested])
    print(f"A held-out token goes through {layers:.2f} of the {len(probes)} layers, on average.")
    return EarlyExitEncoder(load_network(folder), probes, stakes, thresholds)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("model", type=Path)
    options = parser.parse_args()
    model, scorer = load_model(options.model), options.model / SCORER_FILE
    examples = {source: collect_examples(model, scorer, options.data, source) for source in SOURCES}
    held = [(each.contracts % _HELD_OUT == 0) & (source != _SEEN) for source, each in examples.items()]
    network = fit_early_exit(model, options.model, list(examples.values()), np.concatenate(held))
    export_early_exit(network, examples[_SEEN].features.shape[1], options.model)


if __name__ == "__main__":
    main()
