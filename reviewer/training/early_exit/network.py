"""The finder's network with a probe before each layer, which takes the chunks that it is sure of out."""

from collections.abc import Sequence
from pathlib import Path

import torch
from torch.nn import functional

from reviewer.cascade.early_exit import IN_OPENING
from reviewer.cascade.evidence import UNLIKELY
from reviewer.cascade.folder import EARLY_EXIT_FILE
from reviewer.training.early_exit.probes import Probe, Stakes
from reviewer.training.finder.network import ClauseEncoder
from reviewer.training.finder.saving import export_int8


class EarlyExitEncoder(torch.nn.Module):
    """Takes the fields of `ExitInputs`, and returns a row of logits for each token.

    A chunk leaves once its risk is under the layer's threshold. Its tokens then all have the probe's logits.
    """

    def __init__(
        self, network: ClauseEncoder, probes: Sequence[Probe], stakes: Stakes, thresholds: Sequence[float]
    ) -> None:
        super().__init__()
        network.encoder.set_attn_implementation("eager")
        self.embeddings, self.layers = network.encoder.embeddings, network.encoder.encoder.layer
        self.head, self.probes = network.head, torch.nn.ModuleList(probes)
        self.stakes, self.thresholds = stakes, thresholds

    def forward(
        self, ids: torch.Tensor, features: torch.Tensor, owned: torch.Tensor, needed: torch.Tensor
    ) -> torch.Tensor:
        states, places = self.embeddings(input_ids=ids), torch.arange(ids.shape[1])
        shares = owned / owned.sum(1, keepdim=True)
        in_opening = features[:, IN_OPENING] > 0
        staying, settled = torch.ones_like(in_opening), torch.zeros(1)
        for layer, probe, threshold in zip(self.layers, self.probes, self.thresholds, strict=True):
            present = shares.index_select(1, places)
            guess = probe(present @ states.squeeze(0), features)
            settled = torch.where(present.sum(1, keepdim=True) > 0, guess, settled)
            staying = staying & (in_opening | (self.stakes.risk(guess, features) > threshold))
            # The first token always stays, so that no layer is given an empty window.
            wanted = (staying.float().unsqueeze(0) @ needed).squeeze(0).index_select(0, places)
            kept = torch.nonzero((wanted > 0) | (places == 0)).squeeze(1)
            states, places = layer(states.index_select(1, kept)), places.index_select(0, kept)
        edges = self.head.out_features - (probe.outputs - 1)
        logits = functional.pad(owned.T @ (settled[:, :-1] - UNLIKELY), (0, edges)) + UNLIKELY
        return logits.index_put((places,), self.head(states.squeeze(0)))


def export_early_exit(network: EarlyExitEncoder, features: int, folder: Path) -> None:
    sample = {"ids": torch.full((1, 16), 5), "features": torch.ones(2, features)}
    sample |= {"owned": torch.ones(2, 16), "needed": torch.ones(2, 16)}
    axes = {"ids": {1: "tokens"}, "features": {0: "chunks"}}
    axes |= {name: {0: "chunks", 1: "tokens"} for name in ("owned", "needed")} | {"logits": {0: "tokens"}}
    export_int8(
        network,
        sample,
        axes,
        lambda node: node.startswith(("/embeddings/", "/layers.")),
        folder / EARLY_EXIT_FILE,
    )
