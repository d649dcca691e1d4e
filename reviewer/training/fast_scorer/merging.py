"""BERT's layers, with the tokens of a group merged as they come to mean the same. No weight changes.

The idea is from Bolya et al. 2023, "Token Merging: Your ViT But Faster".
"""

from collections.abc import Iterable

import torch
from torch.nn import functional

# For each layer after the first: the cosine with an earlier token of its group, above which a token merges.
_LIKENESS = (0.66, 0.53, 0.62, 0.7, 0.8)


class MergingLayers(torch.nn.Module):
    """Takes each token's state and group. Returns the final states, and the row of those for each token."""

    def __init__(self, layers: Iterable[torch.nn.Module]) -> None:
        super().__init__()
        self.layers = torch.nn.ModuleList(map(_Layer, layers))

    def forward(self, states: torch.Tensor, groups: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        states = self.layers[0](states, states, None)
        groups = 2 * groups.reshape(-1, 1).float()  # Further apart than any two cosines.
        sizes, rows = torch.ones_like(groups), torch.arange(states.shape[0])
        for layer, likeness in zip(list(self.layers)[1:], _LIKENESS, strict=True):
            kept, homes = _match(states, groups, likeness)
            members = (kept.unsqueeze(1) == kept.index_select(0, homes)).float() * sizes.reshape(1, -1)
            totals = members.sum(1, keepdim=True)
            # The merged tokens still attend to those that they were made from, which costs little.
            states = layer((members / totals) @ states, states, sizes.reshape(-1).log())
            sizes, groups, rows = totals, groups.index_select(0, kept), homes.index_select(0, rows)
        return states, rows


def _match(states: torch.Tensor, groups: torch.Tensor, likeness: float) -> tuple[torch.Tensor, torch.Tensor]:
    """Returns the tokens that are like no earlier one of their group, and which of those each is nearest."""
    directions = states / torch.linalg.vector_norm(states, dim=1, keepdim=True)
    cosines = directions @ directions.T - (groups - groups.reshape(1, -1)).abs()
    kept = torch.nonzero(cosines.tril(-1).amax(1) <= likeness).reshape(-1)
    return kept, cosines.index_select(0, kept).argmax(0)


class _Layer(torch.nn.Module):
    """A BERT layer in which some states attend to others, each counted by how many tokens it stands for."""

    def __init__(self, layer: torch.nn.Module) -> None:
        super().__init__()
        self.layer = layer

    def forward(
        self, states: torch.Tensor, seen: torch.Tensor, log_sizes: torch.Tensor | None
    ) -> torch.Tensor:
        attention = self.layer.attention.self
        heads = (-1, attention.num_attention_heads, attention.attention_head_size)
        queries = attention.query(states).reshape(heads).transpose(0, 1)
        keys = attention.key(seen).reshape(heads).permute(1, 2, 0)
        values = attention.value(seen).reshape(heads).transpose(0, 1)
        scores = queries @ keys * attention.attention_head_size**-0.5
        weights = functional.softmax(scores if log_sizes is None else scores + log_sizes, dim=-1)
        mixed = (weights @ values).transpose(0, 1).reshape(-1, attention.all_head_size)
        return self.layer.feed_forward_chunk(self.layer.attention.output(mixed, states))
