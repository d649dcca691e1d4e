"""Which examples a generative model sees, in what order, and what it is asked of each."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch.nn import functional

from reviewer.training.common.loop import device
from reviewer.training.data.rows import LabelledText
from reviewer.training.labeller.calibration import answers_of
from reviewer.training.labeller.generative.label_scorer import LabelScorer
from reviewer.training.labeller.recipe import LabellerRecipe

RATE, _LORA_RATE, _TOKEN_RATE = 3e-4, 1e-3, 3e-3
_CHOICE_RATE = 0.25  # Of the above. Choices rest on the model's own English, which should not be lost.
_SEEN = 7600  # Examples seen in all, which sets the number of epochs.
_MOST_EPOCHS = 10
_CHOICES_SEEN = 400  # Enough to learn how choices are worded. The keyword model learns from them all.
_STEPS = 12  # In an epoch, at least. Few examples come in small batches.
_HIDDEN = 0.15  # The share of words left out each time, so that no single word can carry a decision.
_UNLABELLED = 1.5  # Examples with no label in an epoch, for each with one.
_JITTER = 8  # Tokens, so that batches differ from epoch to epoch.


@dataclass(frozen=True)
class PromptBatch:
    rows: list[list[int]]
    examples: list[int]

    @property
    def tokens(self) -> int:
        return len(self.rows) * max(map(len, self.rows))


class TrainingSchedule:
    def __init__(
        self, reader: LabelScorer, rows: Sequence[LabelledText], labels: list[str], settings: LabellerRecipe
    ) -> None:
        self.reader, self.network, self.settings = reader, reader.network, settings
        self.answers = answers_of(rows, labels)
        prompts = self.network.prompts
        if self.network.task == "choice":
            asked = zip(map(reader.question, rows), self.answers.argmax(axis=1), strict=True)
            self.texts = [prompt + choices[right] for (prompt, choices), right in asked]
            self.sample: list[list[int]] = []
        else:
            self.texts = prompts.encode([row.text for row in rows])
            spread = np.linspace(0, len(rows) - 1, min(len(rows), 48), dtype=int)
            self.sample = [
                prompts.tagged(self.texts[i][: min(reader.room, 16 + n)]) for n, i in enumerate(spread)
            ]
        torch.manual_seed(settings.seed)
        self.network.begin(self.sample)
        self._learners = self.network.learners(settings.lora, settings.layers)

    def groups(self, share: float) -> list[tuple[list[torch.nn.Parameter], float]]:
        """Returns the groups of parameters to train, with their rates."""
        rate = _LORA_RATE if self.settings.lora else RATE
        rate = self.settings.rate or rate * (_CHOICE_RATE if self.network.task == "choice" else 1)
        tokens = [self.network.tag, self.network.answers]
        return [(self._learners, share * rate), (tokens, share * _TOKEN_RATE)]

    def plan(self, held: np.ndarray, suspicion: np.ndarray) -> tuple[list[PromptBatch], list[PromptBatch]]:
        """Returns the batches before the test, and those after it, which add the tested examples.

        `suspicion` is the keyword model's highest margin for each example.
        """
        random = np.random.default_rng(self.settings.seed)
        in_training = np.setdiff1d(np.arange(len(self.texts)), held)

        def drawn(among: np.ndarray) -> np.ndarray:
            """Samples the examples. Most unlabelled text is easy, so likely false alarms are chosen."""
            if self.network.task == "choice" and not self.settings.epochs:
                return random.permutation(among)[: -(-_CHOICES_SEEN * len(among) // len(self.texts))]
            labelled = self.answers[among].any(axis=1)
            rest, count = among[~labelled], max(int(labelled.sum() * _UNLABELLED), 8 * _STEPS)
            if len(rest) > count:
                odds = np.exp(3 * suspicion[rest].clip(-3, 0).astype(float))
                rest = random.choice(rest, count, replace=False, p=odds / odds.sum())
            return np.r_[among[labelled], rest]

        count = len(drawn(in_training))
        usual = 1 if self.network.task == "choice" else round(_SEEN / count)
        epochs = self.settings.epochs or min(max(usual, 1), _MOST_EPOCHS)
        size = min(self.settings.batch, max(count // _STEPS, 4))
        first = [batch for _ in range(epochs) for batch in self._deal(drawn(in_training), size, random)]
        last: list[PromptBatch] = []
        for _ in range(-(-epochs // 2)):
            new = drawn(held)
            last += self._deal(
                np.r_[new, random.permutation(drawn(in_training))[: len(new) // 2]], size, random
            )
        return first, last

    def _deal(self, examples: np.ndarray, size: int, random: np.random.Generator) -> Iterator[PromptBatch]:
        rows = [(self._varied(self.texts[i], random), i) for i in examples.tolist()]
        rows.sort(key=lambda row: len(row[0]) + random.uniform(0, _JITTER))  # Like lengths save padding.
        for start in random.permutation(np.arange(0, len(rows), size)):
            yield PromptBatch(*map(list, zip(*rows[start : start + size], strict=True)))

    def _varied(self, ids: list[int], random: np.random.Generator) -> list[int]:
        if self.network.task == "choice":
            # Some choices come with no text, as they do when they are scored.
            return ids if random.random() > 0.3 else self.network.prompts.opening + ids[self._tag_in(ids) :]
        room = self.reader.room
        if self.network.task == "one":  # Any fair part of the text has its label.
            room = int(room * random.uniform(0.5, 1))
        kept = np.array(ids[: 2 * room])
        kept = kept[(random.random(len(kept)) >= _HIDDEN) | (np.arange(len(kept)) == 0)]
        start = random.integers(len(kept) - room) if len(kept) > room and random.random() < 0.4 else 0
        return self.network.prompts.tagged(kept[start : start + room].tolist())

    def _tag_in(self, ids: list[int]) -> int:
        return ids.index(self.network.prompts.tag)

    def loss(self, batch: PromptBatch) -> torch.Tensor:
        """Returns the loss on the label alone. Predicting the text would cost more than all the rest."""
        network = self.network
        if network.task == "choice":
            states = network.states(batch.rows)
            before = [states[i, self._tag_in(ids) : len(ids) - 1] for i, ids in enumerate(batch.rows)]
            words = [word for ids in batch.rows for word in ids[self._tag_in(ids) + 1 :]]
            return network.word_losses(torch.cat(before), torch.tensor(words, device=device())).mean()
        logits = network.label_logits(batch.rows)
        answers = torch.tensor(self.answers[batch.examples], dtype=torch.float32, device=device())
        if network.task == "one":
            return functional.cross_entropy(logits, answers)
        return functional.binary_cross_entropy_with_logits(logits, answers) * answers.shape[1]


def with_shares(batches: list[PromptBatch]) -> list[tuple[float, PromptBatch]]:
    """Pairs each batch with the share of the work that comes before it."""
    ends = np.cumsum([0] + [batch.tokens for batch in batches])
    return list(zip((ends / ends[-1]).tolist(), batches, strict=False))
