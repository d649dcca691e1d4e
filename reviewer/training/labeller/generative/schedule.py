"""Which examples a network sees, and in what order."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from reviewer.training.data.rows import Task
from reviewer.training.labeller.networks import TextWindows

CHOICES_SEEN = 400  # Enough to learn how choices are worded. The keyword model learns from them all.
TEACHER_EPOCHS = 8
_TOKENS = 200_000  # That the language model learns from, which sets the number of epochs.
_TEACHER_TOKENS = 90_000  # In an epoch. With more there is no teacher, since it would double the wait.
_MOST_EPOCHS = 10
_STEPS = 12  # In an epoch, at least. Few examples come in small batches.
_HIDDEN = 0.12  # The share of words left out each time, so that no single word can carry a decision.
_UNLABELLED = 1.5  # Examples with no label in an epoch, for each with one.
_PART = (0.25, 0.7)  # Of a window. Any fair part of a text with one label has that label.
_JITTER = 8  # Tokens, so that batches differ from epoch to epoch.


@dataclass(frozen=True)
class PromptBatch:
    rows: list[list[int]]
    examples: list[int]

    @property
    def tokens(self) -> int:
        return len(self.rows) * max(map(len, self.rows))


def epoch_tokens(task: Task, words: np.ndarray, labelled: np.ndarray, length: int) -> float:
    """Returns about how many tokens one pass reads, given each text's words and whether it has a label."""
    longest = length * (np.mean(_PART) if task == "one" else 1)
    tokens = np.minimum(1.1 * words, longest) + _JITTER / 2
    drawn = min(1, _unlabelled(int(labelled.sum())) / max((~labelled).sum(), 1))
    return float(tokens[labelled].sum() + drawn * tokens[~labelled].sum())


def usual_epochs(task: Task, tokens: float) -> int:
    """Returns how many passes the language model makes, given `epoch_tokens`."""
    least = 3 if tokens <= _TOKENS else 1
    return 1 if task == "choice" else min(max(round(_TOKENS / tokens), least), _MOST_EPOCHS)


def has_teacher(task: Task, tokens: float) -> bool:
    """Returns whether an encoder is fine-tuned first, given `epoch_tokens`."""
    return task != "choice" and tokens <= _TEACHER_TOKENS


def _unlabelled(labelled: int) -> int:
    return max(int(labelled * _UNLABELLED), 8 * _STEPS)


@dataclass(frozen=True)
class TrainingSchedule:
    windows: TextWindows
    texts: Sequence[list[int]]  # For multiple choice, each is a prompt followed by the right choice.
    answers: np.ndarray
    epochs: int
    batch: int
    seed: int
    most: int = 0  # Examples in an epoch, if it is limited.

    def plan(self, held: np.ndarray, suspicion: np.ndarray) -> tuple[list[PromptBatch], list[PromptBatch]]:
        """Returns the batches before the test, and those after it, which add the tested examples.

        `suspicion` is the keyword model's highest logit for each example.
        """
        random = np.random.default_rng(self.seed)
        in_training = np.setdiff1d(np.arange(len(self.texts)), held)

        def drawn(among: np.ndarray) -> np.ndarray:
            """Samples the examples. Most unlabelled text is easy, so likely false alarms are chosen."""
            if self.most:
                return random.permutation(among)[: -(-self.most * len(among) // len(self.texts))]
            labelled = self.answers[among].any(axis=1)
            rest, count = among[~labelled], _unlabelled(int(labelled.sum()))
            if len(rest) > count:
                odds = np.exp(0.7 * suspicion[rest].clip(-12, 0).astype(float))
                rest = random.choice(rest, count, replace=False, p=odds / odds.sum())
            return np.r_[among[labelled], rest]

        size = min(self.batch, max(len(drawn(in_training)) // _STEPS, 4))
        first = [batch for _ in range(self.epochs) for batch in self._deal(drawn(in_training), size, random)]
        last: list[PromptBatch] = []
        for _ in range(-(-self.epochs // 2)):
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
        windows, room = self.windows, self.windows.room
        if windows.task == "choice":
            # Some choices come with no text, as they do when they are scored.
            return ids if random.random() > 0.3 else windows.opening + ids[ids.index(windows.closing[0]) :]
        if windows.task == "one":
            room = int(room * random.uniform(*_PART))
        kept = np.array(ids[: 2 * room])
        kept = kept[(random.random(len(kept)) >= _HIDDEN) | (np.arange(len(kept)) == 0)]
        start = random.integers(len(kept) - room) if len(kept) > room and random.random() < 0.2 else 0
        return windows.framed(kept[start : start + room].tolist())


def with_shares(batches: list[PromptBatch]) -> list[tuple[float, PromptBatch]]:
    """Pairs each batch with the share of the work that comes before it."""
    ends = np.cumsum([0] + [batch.tokens for batch in batches])
    return list(zip((ends / ends[-1]).tolist(), batches, strict=False))
