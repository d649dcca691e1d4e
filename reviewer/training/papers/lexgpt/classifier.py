"""Lets a model continue `text <|label|>` freely. What it writes need not be a label that it was taught."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NoReturn

import torch
from transformers import GenerationConfig

from reviewer.cascade.card import read_card
from reviewer.cascade.checksums import check_files
from reviewer.errors import UserError
from reviewer.training.common import causal_lm
from reviewer.training.common.loop import device, fast_arithmetic
from reviewer.training.data.rows import NO_LABEL, TAG, LabelledText, Prediction, Task, folded, tidy
from reviewer.training.labeller.generative.network import read_config
from reviewer.training.papers.lexgpt.classifier_folder import ClassifierLabels
from reviewer.training.papers.lexgpt.corpus import plain_ids

_AT_ONCE = 16  # Texts.


@dataclass(frozen=True)
class GenerativeClassifier:
    """A model that writes its labels as words. It stands in for a Labeller in `predict` and `evaluate`."""

    model: Any
    tokenizer: Any
    classifier_labels: ClassifierLabels

    @property
    def task(self) -> Task:
        return self.classifier_labels.task

    @property
    def labels(self) -> list[str]:
        return self.classifier_labels.labels

    def prompts(self, rows: Sequence[LabelledText]) -> list[list[int]]:
        sample = self.tokenizer("a", return_special_tokens_mask=True)
        opening = sample["input_ids"][: sample["special_tokens_mask"].index(0)]
        tag, *texts = plain_ids(self.tokenizer, [f" {TAG}", *(tidy(row.text) for row in rows)])
        room = (
            causal_lm.context_length(self.model.config) - len(opening + tag) - self.classifier_labels.longest
        )
        if room < 1:
            raise UserError("The labels are too long for this base model. Shorten them.")
        return [opening + text[: min(self.classifier_labels.length, room)] + tag for text in texts]

    @torch.no_grad()
    def predict(
        self, rows: Sequence[LabelledText], progress: Callable[[float], None] = lambda done: None
    ) -> list[Prediction]:
        if odd := [row for row in rows if row.choices]:
            raise UserError(f"{odd[0].place or 'The text'}: the model does not take choices.")
        prompts, predictions = self.prompts(rows), [Prediction((), {})] * len(rows)
        order = sorted((i for i, row in enumerate(rows) if tidy(row.text)), key=lambda i: len(prompts[i]))
        for start in range(0, len(order), _AT_ONCE):
            progress(start / len(order))
            places = order[start : start + _AT_ONCE]
            for place, answer in zip(places, self._write([prompts[i] for i in places]), strict=True):
                predictions[place] = answer
        return predictions

    def _write(self, prompts: list[list[int]]) -> list[Prediction]:
        end, width = self.tokenizer.eos_token_id, max(map(len, prompts))
        ids = torch.tensor([[end] * (width - len(x)) + x for x in prompts], device=device())
        mask = torch.tensor([[0] * (width - len(x)) + [1] * len(x) for x in prompts], device=device())
        with fast_arithmetic():
            made = self.model.generate(
                ids,
                attention_mask=mask,
                max_new_tokens=self.classifier_labels.longest,
                output_scores=True,
                return_dict_in_generate=True,
            )
        logs = self.model.compute_transition_scores(made.sequences, made.scores, normalize_logits=True)
        known = {folded(label): label for label in self.labels}
        blank = ("", NO_LABEL) if self.task == "several" else ("",)
        answers = []
        for written, each in zip(made.sequences[:, width:].tolist(), logs, strict=True):
            count = [*written, end].index(end)
            parts = map(tidy, self.tokenizer.decode(written[:count]).split(TAG))
            labels = tuple(dict.fromkeys(known.get(folded(x), x) for x in parts if folded(x) not in blank))
            chance = round(each[: count + 1].sum().exp().item(), 6)  # Its own, and not calibrated.
            answers.append(Prediction(labels, dict.fromkeys(labels, chance)))
        return answers

    def scan(self, *_: object, **__: object) -> NoReturn:
        raise UserError(
            "A model taught by the published method has no calibrated scores for the recall slider, "
            "so it cannot label a contract. Use it with “reviewer predict”."
        )


def load_generator(folder: Path) -> tuple[Any, Any]:
    """Loads the model, set for greedy decoding, and its tokenizer."""
    model = causal_lm.prepare_model(causal_lm.load_model(folder, read_config(folder)))
    tokenizer = causal_lm.load_tokenizer(folder)
    end = tokenizer.eos_token_id
    model.generation_config = GenerationConfig(eos_token_id=end, pad_token_id=end)
    return model, tokenizer


def load_classifier(folder: Path, classifier_labels: ClassifierLabels) -> GenerativeClassifier:
    read_card(folder)
    check_files(folder)
    model, tokenizer = load_generator(folder)
    return GenerativeClassifier(model.requires_grad_(False), tokenizer, classifier_labels)
