"""Trains the transformer on what the filter passes. The last stage and the slider are the usual ones."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence
from transformers import AutoConfig

from reviewer.cascade import folder as files
from reviewer.cascade.candidates import probability
from reviewer.cascade.evidence import Evidence
from reviewer.cascade.tokens import Floats, Ints, Mask
from reviewer.cascade.windows import WindowFilter, framed
from reviewer.errors import UserError
from reviewer.training.common.checkpoints import Checkpoint
from reviewer.training.common.loop import device, fast_arithmetic, fit
from reviewer.training.common.stages import stage
from reviewer.training.data.marked_contracts import MarkedContract
from reviewer.training.finder.network import ClauseEncoder
from reviewer.training.finder.recipe import PublishedRecipe
from reviewer.training.finder.saving import load_network, save_network
from reviewer.training.finder.train import FinderTraining, StageProgress
from reviewer.training.papers.cascade.windows import (
    Windows,
    draw,
    filter_scores,
    fit_window_filter,
    label_windows,
)


def window_size(base: Path, wanted: int) -> int:
    """Returns the window that fits beside the opening and closing tokens. RoBERTa skips two more places."""
    return min(wanted, AutoConfig.from_pretrained(base).max_position_embeddings // 4 * 4 - 2)


def window_ids(contracts: list[Windows], wanted: Mask) -> list[Ints]:
    everything = [(each.text.ids, span) for each in contracts for span in each.spans]
    return [ids[framed(*span)] for (ids, span), keep in zip(everything, wanted, strict=True) if keep]


def sampled(positive: Mask, most: int) -> Mask:
    """Samples windows, up to a quarter of them positive, since a small even sample would have almost none."""
    return draw(positive, most // 4, most - most // 4) if most else np.ones(len(positive), bool)


def learn_windows(
    base: Path,
    windows: list[Ints],
    positive: Mask,
    recipe: PublishedRecipe,
    progress: Callable[[float], None],
    checkpoint: Checkpoint | None = None,
) -> ClauseEncoder:
    """Trains an encoder to classify windows. A window's logit is the mean of its tokens' first outputs."""
    torch.manual_seed(0)
    network, settings = ClauseEncoder(base, 2).to(device()), recipe.course
    with torch.no_grad():
        network.head.bias[0] = np.log((1 + positive.sum()) / (1 + (~positive).sum()))

    def batches() -> Iterator[tuple[float, Ints]]:
        random = np.random.default_rng(0)
        for epoch in range(settings.epochs):
            order = random.permutation(len(windows))
            for start in range(0, len(order), settings.batch):
                yield (epoch + start / len(order)) / settings.epochs, order[start : start + settings.batch]

    def loss(rows: Ints) -> torch.Tensor:
        ids = pad_sequence([torch.from_numpy(windows[row]) for row in rows], True, -1).to(device())
        present = ids >= 0
        logits = (network(ids.clamp(min=0), present)[:, :, 0].float() * present).sum(1) / present.sum(1)
        return functional.binary_cross_entropy_with_logits(logits, logits.new_tensor(positive[rows]))

    network.train(recipe.dropout)
    fit(network.rates(settings), batches(), loss, progress, checkpoint)
    return network.eval()


@torch.inference_mode()
def token_logits(network: ClauseEncoder, ids: Ints) -> Floats:
    with fast_arithmetic():
        states = network.states(torch.from_numpy(ids)[None].to(device()))
    return network.head(states[0].float()).cpu().numpy()


class PublishedTraining(FinderTraining):
    recipe: PublishedRecipe

    def __init__(
        self,
        examples: list[MarkedContract],
        recipe: PublishedRecipe,
        base: Path,
        work: Path,
        report: StageProgress,
    ) -> None:
        """`examples` mark one clause type."""
        super().__init__(examples, recipe, base, None, work, report)
        [clause] = self.grains
        if self.by_word.any():
            raise UserError(
                f"{clause} is marked as a few words, and the published method finds only whole sentences. "
                'Leave "method" out of the recipe.'
            )
        self.recipe = replace(self.recipe, window=window_size(base, recipe.window))
        self.gate = recipe.threshold
        contracts = [(contract.example, contract.text) for contract in self.encoded]
        self.windows, self.stride = label_windows(contracts, self.tokenizer, clause, self.recipe.window)

    def _without(self, fold: int) -> list[Windows]:
        return [each for each, own in zip(self.windows, self.folds, strict=True) if own != fold]

    def _filter(self, without: int) -> WindowFilter:  # type: ignore[override]
        def make(folder: Path) -> None:
            self.report("Learning keywords", 0)
            files.write_arrays(fit_window_filter(self._without(without), self.stride), folder)

        return files.read_arrays(WindowFilter, stage(self.work / f"filter{without}", make))

    def network(self, without: int) -> Path:
        def make(folder: Path) -> None:
            contracts = self._without(without)
            positive = np.concatenate([each.positive for each in contracts])
            passed = probability(filter_scores(self._filter(without), contracts)) > self.gate
            used = passed | positive
            used[np.flatnonzero(used)] = sampled(positive[used], self.recipe.most_windows)
            doing = f"Learning clauses from {used.sum():,} of {len(used):,} windows"
            checkpoint = Checkpoint(self.work / f"network{without}.safetensors", f"network{without}")
            network = learn_windows(
                self.base,
                window_ids(contracts, used),
                positive[used],
                self.recipe,
                lambda done: self.report(doing, done),
                checkpoint,
            )
            save_network(network, self.base, folder)
            checkpoint.path.unlink(missing_ok=True)

        return stage(self.work / f"network{without}", make)

    def evidence(self, fold: int) -> dict[int, Evidence]:
        network, fitted = load_network(self.network(fold)).to(device()), self._filter(fold)
        kept_back = self._contracts(fold)

        def weigh(index: int) -> Evidence:
            self.report("Testing", kept_back.index(index) / len(kept_back))
            text = self.encoded[index].text
            return fitted.weigh(
                text,
                self.tokenizer,
                self.recipe.window,
                self.gate,
                lambda windows: ((window, token_logits(network, text.ids[window])) for window in windows),
            )

        return {index: weigh(index) for index in kept_back}
