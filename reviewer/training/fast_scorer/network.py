"""The finder's network behind a probe, which takes the chunks that it is sure of out of the window."""

from pathlib import Path

import torch
from torch.nn import functional

from reviewer.cascade.evidence import UNLIKELY
from reviewer.cascade.fast_scorer import IN_OPENING
from reviewer.cascade.folder import FAST_SCORER_FILE
from reviewer.training.fast_scorer.merging import MergingLayers
from reviewer.training.fast_scorer.probe import Probe, Stakes
from reviewer.training.finder.network import ClauseEncoder
from reviewer.training.finder.saving import export_int8


class FastEncoder(torch.nn.Module):
    """Takes the fields of `FastInputs`, and returns a row of logits for each token.

    A chunk leaves if its risk is not over the threshold. Its tokens then all have the probe's logits.
    The final states come second, for `known_outputs.py`: logits vary too little to show up a faulty kernel.
    """

    def __init__(self, network: ClauseEncoder, probe: Probe, stakes: Stakes, threshold: float) -> None:
        super().__init__()
        self.embeddings, self.head = network.encoder.embeddings, network.head
        self.encoder = MergingLayers(network.encoder.encoder.layer)
        self.probe, self.stakes, self.threshold = probe, stakes, threshold

    def forward(
        self,
        ids: torch.Tensor,
        groups: torch.Tensor,
        features: torch.Tensor,
        owned: torch.Tensor,
        needed: torch.Tensor,
    ) -> tuple[torch.Tensor, torch.Tensor]:
        states = self.embeddings(input_ids=ids).squeeze(0)
        guess = self.probe((owned / owned.sum(1, keepdim=True)) @ states, features)
        staying = (features[:, IN_OPENING] > 0) | (self.stakes.risk(guess, features) > self.threshold)
        wanted = (staying.float().unsqueeze(0) @ needed).squeeze(0)
        # The first token always stays, so that no layer is given an empty window.
        places = torch.nonzero((wanted > 0) | (torch.arange(ids.shape[1]) == 0)).reshape(-1)
        states, rows = self.encoder(states.index_select(0, places), groups.index_select(1, places))
        edges = self.head.out_features - (self.probe.outputs - 1)
        logits = functional.pad(owned.T @ (guess[:, :-1] - UNLIKELY), (0, edges)) + UNLIKELY
        return logits.index_put((places,), self.head(states).index_select(0, rows)), states


def export_fast_scorer(network: FastEncoder, features: int, folder: Path) -> None:
    sample = {"ids": torch.arange(1000, 1016)[None], "groups": torch.arange(16)[None]}
    sample |= {"features": torch.ones(2, features), "owned": torch.ones(2, 16), "needed": torch.ones(2, 16)}
    axes = {"ids": {1: "tokens"}, "groups": {1: "tokens"}, "features": {0: "chunks"}}
    axes |= {name: {0: "chunks", 1: "tokens"} for name in ("owned", "needed")}
    axes |= {"logits": {0: "tokens"}, "states": {0: "merged"}}
    export_int8(
        network,
        sample,
        axes,
        lambda node: node.startswith(("/embeddings/", "/encoder/")),
        folder / FAST_SCORER_FILE,
    )
