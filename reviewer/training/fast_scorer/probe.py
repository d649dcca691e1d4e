"""Fits the probe, which guesses the network's logits before its first layer, and decides when to trust it."""

from collections.abc import Iterator, Sequence

import torch
from torch.nn import functional

from reviewer.cascade.card import Grain
from reviewer.cascade.fast_scorer import IS_HEADING, LOG_LENGTH
from reviewer.training.common.loop import fit

_HIDDEN, _EPOCHS, _BATCH = 192, 12, 256
_USUAL_LOGIT = -7.0
_TEACHING_TEMPERATURE = 2.0  # So that a probe also learns to tell the unlikely from the impossible.
_TEMPERATURE = 1.5  # On new contracts the network is about this much too sure.
# How much an error counts. A section's score is a mean over its sentences, in which errors partly cancel.
_WEIGHTS: dict[Grain, float] = {"sentences": 1.0, "sections": 0.1, "words": 0.0}
_PHRASE_WEIGHT, _HEADING_WEIGHT = 0.3, 0.2


class Probe(torch.nn.Module):
    """Returns a row like `ProbeExamples.logits` for each chunk, from its mean embedding and its features."""

    def __init__(self, states: torch.Tensor, features: torch.Tensor, outputs: int) -> None:
        super().__init__()
        inputs = torch.cat([states, features], 1)
        self.outputs = outputs
        self.centre, self.scale = torch.nn.Buffer(inputs.mean(0)), torch.nn.Buffer(inputs.std(0) + 1e-3)
        self.correction = torch.nn.Sequential(
            torch.nn.Dropout(0.25),
            torch.nn.Linear(inputs.shape[1], _HIDDEN),
            torch.nn.ReLU(),
            torch.nn.Linear(_HIDDEN, outputs),
        )
        torch.nn.init.zeros_(self.correction[-1].weight)
        # Each type starts from the filter's score for it, which the features begin with.
        self.slopes = torch.nn.Parameter(functional.pad(torch.full((outputs - 2,), 0.6), (0, 2)))

    def forward(self, states: torch.Tensor, features: torch.Tensor) -> torch.Tensor:
        standard = (torch.cat([states, features], 1) - self.centre) / self.scale
        from_filter = self.slopes * (features[:, : self.outputs] - _USUAL_LOGIT) + _USUAL_LOGIT
        return from_filter + self.correction(standard)


def fit_probe(states: torch.Tensor, features: torch.Tensor, logits: torch.Tensor) -> Probe:
    torch.manual_seed(0)
    probe, wanted = Probe(states, features, logits.shape[1]), torch.sigmoid(logits / _TEACHING_TEMPERATURE)

    def batches() -> Iterator[tuple[float, torch.Tensor]]:
        every = [rows for _ in range(_EPOCHS) for rows in torch.randperm(len(logits)).split(_BATCH)]
        return ((step / len(every), rows) for step, rows in enumerate(every))

    def loss(rows: torch.Tensor) -> torch.Tensor:
        guess = probe(states[rows], features[rows]) / _TEACHING_TEMPERATURE
        return functional.binary_cross_entropy_with_logits(guess, wanted[rows]) * probe.outputs

    fit(
        [(list(probe.correction.parameters()), 2e-3), ([probe.slopes], 1e-2)], batches(), loss, lambda _: None
    )
    return probe.eval().requires_grad_(False)


class Stakes(torch.nn.Module):
    """Weighs a probe's doubts and errors by what they would do to findings."""

    def __init__(self, grains: Sequence[Grain], trust: float) -> None:
        super().__init__()
        self.weights = torch.nn.Buffer(torch.tensor([*map(_WEIGHTS.__getitem__, grains), 0, _PHRASE_WEIGHT]))
        self.trust = torch.nn.Buffer(torch.tensor([trust] * len(grains) + [1, 1]))

    def risk(self, guess: torch.Tensor, features: torch.Tensor) -> torch.Tensor:
        """Returns the log of each guess's doubt, for each token that reading on would cost."""
        chances = torch.sigmoid(self._blend(guess, features))
        doubt = chances * torch.cat([1 - chances[:, :-1], torch.ones_like(chances[:, -1:])], 1)
        return self._total(doubt, features).log() - 0.5 * features[:, LOG_LENGTH]

    def harm(self, guess: torch.Tensor, logits: torch.Tensor, features: torch.Tensor) -> torch.Tensor:
        """Returns each guess's divergence from the network. A phrase in a chunk that leaves is lost."""
        ours, theirs = self._blend(guess, features), self._blend(logits, features)
        chances = torch.sigmoid(theirs)
        divergence = functional.softplus(ours) - functional.softplus(theirs) + chances * (theirs - ours)
        divergence[:, -1] = torch.sigmoid(logits[:, -1])
        return self._total(divergence, features)

    def mass(self, logits: torch.Tensor, features: torch.Tensor) -> torch.Tensor:
        """Returns how many findings the network expects in each chunk."""
        return self._total(torch.sigmoid(self._blend(logits, features)), features)

    def _blend(self, logits: torch.Tensor, features: torch.Tensor) -> torch.Tensor:
        return (self.trust * logits + (1 - self.trust) * features[:, : len(self.trust)]) / _TEMPERATURE

    def _total(self, values: torch.Tensor, features: torch.Tensor) -> torch.Tensor:
        return (values * self.weights).sum(1) * (1 - (1 - _HEADING_WEIGHT) * features[:, IS_HEADING])


def choose_threshold(risks: torch.Tensor, harms: torch.Tensor, budget: float) -> float:
    """Returns the highest risk at which the chunks that leave do at most `budget` of harm between them."""
    order = risks.argsort()
    leaving = risks[order][harms[order].cumsum(0) <= budget]
    return float(leaving[-1]) if len(leaving) else -torch.inf
