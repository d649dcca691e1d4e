"""What a network is asked of each example, and which of the language model's weights learn."""

from collections.abc import Sequence

import numpy as np
import torch
from torch.nn import functional

from reviewer.training.common.loop import device
from reviewer.training.data.rows import LabelledText, Task
from reviewer.training.labeller.generative.label_scorer import ChoiceScorer, text_windows
from reviewer.training.labeller.generative.network import LanguageModel
from reviewer.training.labeller.generative.schedule import CHOICES_SEEN, PromptBatch, TrainingSchedule
from reviewer.training.labeller.recipe import LabellerRecipe

_RATE, _LORA_RATE, _TOKEN_RATE = 3e-4, 1e-3, 3e-3
_CHOICE_RATE = 0.25  # Of the above. Choices rest on the model's own English, which should not be lost.
# Adam's steps are the same size whatever the weights', so large weights such as SmolLM2's need a higher rate.
_RELATIVE_RATE = 0.004
_TEMPERATURE = 2.0  # Softens the teachers' scores, which then say which wrong labels are nearly right.
_TAUGHT = 0.5  # The teachers' share of the loss.


def label_loss(
    task: Task, logits: torch.Tensor, answers: np.ndarray, taught: np.ndarray | None = None
) -> torch.Tensor:
    """Returns the loss against the answers, and against the logits of a teacher if they are given."""

    def against(logits: torch.Tensor, wanted: torch.Tensor) -> torch.Tensor:
        if task == "one":
            return functional.cross_entropy(logits, wanted)
        return functional.binary_cross_entropy_with_logits(logits, wanted) * wanted.shape[1]

    loss = against(logits, torch.tensor(answers, dtype=torch.float32, device=device()))
    if taught is None:
        return loss
    soft = torch.tensor(taught / _TEMPERATURE, dtype=torch.float32, device=device())
    wanted = soft.softmax(dim=1) if task == "one" else soft.sigmoid()
    divergence = against(logits / _TEMPERATURE, wanted) - against(soft, wanted)
    return (1 - _TAUGHT) * loss + _TAUGHT * _TEMPERATURE**2 * divergence


class LanguageModelTrainer:
    def __init__(
        self,
        network: LanguageModel,
        rows: Sequence[LabelledText],
        answers: np.ndarray,
        settings: LabellerRecipe,
        epochs: int,
    ) -> None:
        self.network, self.answers, self.settings = network, answers, settings
        self.taught: np.ndarray | None = None  # The teachers' logits, by example and label.
        windows, most = text_windows(network, settings.length), 0
        if network.task == "choice":
            questions = map(ChoiceScorer(network, settings.length).question, rows)
            asked = zip(questions, answers.argmax(axis=1), strict=True)
            texts = [prompt + choices[right] for (prompt, choices), right in asked]
            self.sample: list[list[int]] = []
            most = 0 if settings.epochs else CHOICES_SEEN
        else:
            texts = windows.encode([row.text for row in rows])
            spread = np.linspace(0, len(rows) - 1, min(len(rows), 48), dtype=int)
            self.sample = [
                windows.framed(texts[i][: min(windows.room, 16 + n)]) for n, i in enumerate(spread)
            ]
        self.schedule = TrainingSchedule(windows, texts, answers, epochs, settings.batch, settings.seed, most)
        torch.manual_seed(settings.seed)
        network.begin(self.sample)
        self._learners = network.learners(settings.lora, settings.learning_layers(network.task))
        self._rate = settings.rate or self._usual_rate()

    def groups(self, share: float) -> list[tuple[list[torch.nn.Parameter], float]]:
        """Returns the groups of parameters to train, with their rates."""
        tokens = [self.network.tag, self.network.answers]
        return [(self._learners, share * self._rate), (tokens, share * _TOKEN_RATE)]

    def _usual_rate(self) -> float:
        rate = _LORA_RATE if self.settings.lora else _RATE
        if self.network.task == "choice":
            return rate * _CHOICE_RATE
        sizes = [weights.std().item() for weights in self._learners if weights.ndim > 1]
        return max(rate, _RELATIVE_RATE * float(np.median(sizes)))

    def loss(self, batch: PromptBatch) -> torch.Tensor:
        """Returns the loss on the label alone. Predicting the text would cost more than all the rest."""
        network = self.network
        if network.task == "choice":
            states, tags = network.states(batch.rows), [ids.index(network.prompts.tag) for ids in batch.rows]
            before = [states[i, tags[i] : len(ids) - 1] for i, ids in enumerate(batch.rows)]
            words = [word for tag, ids in zip(tags, batch.rows, strict=True) for word in ids[tag + 1 :]]
            return network.word_losses(torch.cat(before), torch.tensor(words, device=device())).mean()
        taught = None if self.taught is None else self.taught[batch.examples]
        return label_loss(
            network.task, network.label_logits(batch.rows), self.answers[batch.examples], taught
        )
