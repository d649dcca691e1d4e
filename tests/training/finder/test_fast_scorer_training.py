import pytest
import torch
from transformers import BertConfig, BertModel

from reviewer.training.fast_scorer.merging import MergingLayers
from reviewer.training.fast_scorer.probe import choose_threshold


@pytest.mark.parametrize(("budget", "threshold"), [(0.5, -torch.inf), (3, -4), (100, -1)])
def test_the_least_risky_chunks_leave_until_the_budget_is_spent(budget, threshold):
    risks, harms = torch.tensor([-1.0, -5, -3, -4]), torch.tensor([0.1, 1, 4, 2])
    assert choose_threshold(risks, harms, budget) == threshold


@torch.no_grad()
def test_copies_merge_only_within_a_group_and_change_no_state():
    torch.manual_seed(0)
    config = BertConfig(hidden_size=64, num_hidden_layers=6, num_attention_heads=4, intermediate_size=64)
    encoder = BertModel(config).encoder.eval()
    for layer in encoder.layer:  # So that attention matters, and with it how many tokens each stands for.
        layer.attention.self.value.weight *= 15
    states = torch.randn(3, 64)[[0, 1, 0, 0, 2, 0]]
    merged, rows = MergingLayers(encoder.layer)(states, torch.tensor([[0, 0, 0, 0, 0, 1]]))
    assert rows.tolist() == [0, 1, 0, 0, 2, 3]
    assert torch.allclose(merged[rows], encoder(states[None]).last_hidden_state[0], atol=1e-4)
