"""Asks a generative model about texts. Only known labels are scored, so it cannot invent one."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from transformers import Cache

from reviewer.training.common.loop import device, fast_arithmetic
from reviewer.training.data.rows import LabelledText
from reviewer.training.labeller.calibration import width_of
from reviewer.training.labeller.generative.batching import batches_by_length
from reviewer.training.labeller.generative.embeddings import EmbeddingModel, TextEncoder
from reviewer.training.labeller.generative.network import LanguageModel

_MOST_WINDOWS = 4  # For one label. A text's subject shows early, and the keyword model reads all of it.


@dataclass(frozen=True)
class LabelScorer:
    network: LanguageModel
    length: int
    beside: tuple[TextEncoder, EmbeddingModel] | None = None

    @property
    def room(self) -> int:
        """Returns how many tokens of text fit beside the tag."""
        return min(self.length, self.network.context) - len(self.network.prompts.tagged([]))

    @torch.no_grad()
    def __call__(self, rows: Sequence[LabelledText], progress: Callable[[float], None]) -> np.ndarray:
        if self.network.task != "choice":
            own = self._labels(rows, progress)[..., None]
            if not self.beside:
                return own
            (encoder, meaning), texts = self.beside, [row.text for row in rows]
            parts = encoder(texts, self.network.task == "several", lambda done: progress(1))
            return np.dstack([own, meaning.evidence(*parts)])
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
        room = min(self.room, self.network.context - longest - len(prompts.tagged([])))
        return prompts.tagged(prompts.encode([row.text])[0][-room:]), choices

    def windows(self, ids: list[int]) -> list[list[int]]:
        """Splits a long text into windows, each with its own tag."""
        starts = range(0, max(len(ids) - self.room // 4, 1), self.room * 3 // 4)
        parts = [ids[start : start + self.room] for start in starts]
        return parts[:_MOST_WINDOWS] if self.network.task == "one" else parts

    def cost(self, rows: Sequence[LabelledText]) -> int:
        """Returns how many tokens it would read."""
        if (
            self.network.task == "choice"
        ):  # Each choice is read twice, and scored against the whole vocabulary.
            asked = map(self.question, rows)
            return sum(len(prompt) + 4 * len(choices) * max(map(len, choices)) for prompt, choices in asked)
        texts = self.network.prompts.encode([row.text for row in rows])
        return sum(len(window) + 1 for ids in texts for window in self.windows(ids))

    def _labels(self, rows: Sequence[LabelledText], progress: Callable[[float], None]) -> np.ndarray:
        prompts = self.network.prompts
        parts = [self.windows(ids) for ids in prompts.encode([row.text for row in rows])]
        windows = [prompts.tagged(window) for part in parts for window in part]
        logits = np.zeros((len(windows), len(self.network.answers)), np.float32)
        for places in batches_by_length(windows, progress):
            logits[places] = self.network.label_logits([windows[i] for i in places]).cpu().numpy()
        each = np.split(logits, np.cumsum([len(part) for part in parts])[:-1])
        if self.network.task == "several":
            return np.stack([found.max(axis=0) for found in each])
        return np.stack([np.average(found, axis=0, weights=0.5 ** np.arange(len(found))) for found in each])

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
