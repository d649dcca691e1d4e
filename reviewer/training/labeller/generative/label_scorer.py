"""Asks a generative model about texts, on PyTorch. Only known labels are scored, so it cannot invent one."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from transformers import Cache

from reviewer.training.common.loop import device, fast_arithmetic
from reviewer.training.data.rows import LabelledText
from reviewer.training.labeller.calibration import width_of
from reviewer.training.labeller.generative.batching import batched
from reviewer.training.labeller.generative.exported import WindowReader
from reviewer.training.labeller.generative.network import LanguageModel
from reviewer.training.labeller.networks import Map, Progress, TextWindows


def text_windows(network: LanguageModel, length: int, most: int = 1) -> TextWindows:
    prompts, length = network.prompts, min(length, network.context)
    return TextWindows(prompts.plain, prompts.opening, [prompts.tag], length, network.task, most)


def label_scorer(network: LanguageModel, length: int, most: int = 1) -> WindowReader:
    return WindowReader(text_windows(network, length, most), batched(network.label_logits))


@dataclass(frozen=True)
class ChoiceScorer:
    network: LanguageModel
    length: int

    @torch.no_grad()
    def __call__(self, rows: Sequence[LabelledText], progress: Progress, each: Map = map) -> np.ndarray:
        features = np.zeros((len(rows), width_of(rows, ()), 3), np.float32)
        for i, row in enumerate(rows):
            progress(i / len(rows))
            prompt, choices = self.question(row)
            after, alone = (self.choice_losses(x, choices) for x in (prompt, self.network.prompts.tagged([])))
            # How much likelier the text makes each choice matters more than how likely it is.
            gain, sizes = alone - after, np.array([len(choice) for choice in choices])
            features[i, : len(choices)] = np.c_[gain / 5, gain / sizes, alone / 20]
        return features

    def question(self, row: LabelledText) -> tuple[list[int], list[list[int]]]:
        """Returns a question's prompt, which keeps the end of a long text because the question comes last."""
        prompts = self.network.prompts
        longest = min(self.length // 2, self.network.context // 3)
        choices = [ids[:longest] or [0] for ids in prompts.encode(list(row.choices), spaced=True)]
        room = min(self.length, self.network.context - longest) - len(prompts.tagged([]))
        return prompts.tagged(prompts.encode([row.text])[0][-room:]), choices

    def cost(self, rows: Sequence[LabelledText]) -> int:
        """Returns the work in tokens. Each choice is read twice, and scored against the whole vocabulary."""
        asked = map(self.question, rows)
        return sum(len(prompt) + 4 * len(choices) * max(map(len, choices)) for prompt, choices in asked)

    def choice_losses(self, prompt: list[int], choices: list[list[int]]) -> np.ndarray:
        """Returns the negative log probability of each choice. The prompt is read once for them all."""
        network = self.network
        with fast_arithmetic():
            read = network.body(inputs_embeds=network.embed([prompt]), use_cache=True)
            memory = {name: value for name, value in read.items() if isinstance(value, Cache)}
            for cache in memory.values():
                cache.reorder_cache(torch.zeros(len(choices), dtype=torch.long, device=device()))
            rest = network.body(
                inputs_embeds=network.embed(choices), use_cache=True, **memory
            ).last_hidden_state
        first = read.last_hidden_state[0, -1:]
        states = torch.cat([torch.cat([first, rest[i, : len(ids) - 1]]) for i, ids in enumerate(choices)])
        words = torch.tensor([word for ids in choices for word in ids], device=device())
        losses = network.word_losses(states.float(), words).split([len(ids) for ids in choices])
        return torch.stack([loss.sum() for loss in losses]).cpu().numpy()
