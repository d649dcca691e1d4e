import numpy as np
import torch

from reviewer.training.early_exit.probes import Stakes, choose_thresholds, fit_probe, layers_read


def test_a_probe_is_doubtful_of_the_chunks_that_the_network_finds():
    states = torch.randn(1000, 8, generator=torch.Generator().manual_seed(0))
    features, logits = torch.full((1000, 9), -6.0), torch.full((1000, 4), -9.0)
    features[:, -3:] = 0
    logits[:, 0] += 9 * (found := states[:, 0] > 0.5)
    risk = Stakes(["sentences", "sections"], 0.7).risk(
        fit_probe(states, features, logits)(states, features), features
    )
    assert risk[found].quantile(0.05) > risk[~found].quantile(0.9)


def test_thresholds_keep_within_the_budget_and_a_larger_one_saves_more():
    risks = np.random.default_rng(0).normal(size=2000) - np.arange(3)[:, None]
    harms, tokens, read = np.exp(2 * risks), np.full(2000, 30), []
    for budget in (10, 100):
        layers = layers_read(risks, choose_thresholds(risks, harms, tokens, budget))
        left = np.flatnonzero(layers < 3)
        assert 0.9 * budget < harms[layers[left], left].sum() <= budget
        read.append(layers.mean())
    assert read[1] < read[0] < 3
