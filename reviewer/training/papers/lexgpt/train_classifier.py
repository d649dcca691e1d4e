"""One pass over `text <|label|> label`, with the loss on every token, and no new token."""

import hashlib
import uuid
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import torch
from torch.nn.utils.rnn import pad_sequence

from reviewer.cascade.card import ClauseType, ModelCard, write_card
from reviewer.errors import UserError
from reviewer.training.common import causal_lm
from reviewer.training.common.checkpoints import Checkpoint
from reviewer.training.common.inherited import inherited_examples
from reviewer.training.common.loop import device, fit
from reviewer.training.common.progress import TimeEstimator, TrainingProgress
from reviewer.training.data.folds import deal_folds
from reviewer.training.data.rows import NO_LABEL, TAG
from reviewer.training.data.survey import Survey
from reviewer.training.labeller.cross_validation import FOLDS
from reviewer.training.labeller.generative.network import read_config
from reviewer.training.labeller.metrics import METRICS, confusions, per_label, score
from reviewer.training.labeller.recipe import LabellerRecipe
from reviewer.training.labeller.report import LabelReport, write_report
from reviewer.training.papers.lexgpt.classifier import GenerativeClassifier, load_generator
from reviewer.training.papers.lexgpt.classifier_folder import (
    ClassifierLabels,
    invented_label_share,
    write_classifier_labels,
)
from reviewer.training.papers.lexgpt.corpus import plain_ids

_RATE = 3e-4
_SPARE = 4  # Tokens that it may write beyond the longest answer taught.
_PADDING = -100  # Left out of the loss.


@dataclass(frozen=True)
class _ClassifierReport(LabelReport):
    invented: float = 0

    @property
    def summary(self) -> list[str]:
        return [*super().summary, f"In {self.invented:.0%} of its answers it invented a label."]


def fit_classifier(
    found: Survey,
    base: Path,
    settings: LabellerRecipe,
    earlier: object,
    work: Path,
    folder: Path,
    progress: Callable[[TrainingProgress], None],
) -> LabelReport:
    """Trains a classifier into `folder`. A sixth of the examples is tested on first, and learned last."""
    if found.task == "choice":
        raise UserError("The published method does not pick among choices. Leave “method” out of the recipe.")
    progress(TrainingProgress("Loading the base model", 0))
    causal_lm.check_room(read_config(base), settings.batch * settings.length, work)
    rows, labels, (model, tokenizer) = found.rows, sorted(found.counts), load_generator(base)
    words = [" " + f" {TAG} ".join(row.labels or (NO_LABEL,)) for row in rows]
    answers = [[*ids, tokenizer.eos_token_id] for ids in plain_ids(tokenizer, words)]
    seen = sorted({row.fingerprint for row in rows} | inherited_examples(base))
    taught = ClassifierLabels(found.task, labels, settings.length, max(map(len, answers)) + _SPARE)
    writer = GenerativeClassifier(model, tokenizer, taught)
    texts = [prompt + answer for prompt, answer in zip(writer.prompts(rows), answers, strict=True)]

    folds, by_document = deal_folds(rows, FOLDS, settings.seed)
    first, last = (_deal(np.flatnonzero(side), settings) for side in (folds > 0, folds == 0))
    steps = [(step / len(first + last), batch) for step, batch in enumerate(first + last)]
    inputs = (causal_lm.file_signature(base), replace(settings, name=""), texts, steps)
    key, clock = hashlib.sha256(repr(inputs).encode()).hexdigest(), TimeEstimator()

    def loss(batch: list[int]) -> torch.Tensor:
        ids = pad_sequence([torch.tensor(texts[i], device=device()) for i in batch], True, _PADDING)
        return model(input_ids=ids.clamp(min=0), labels=ids, use_cache=False).loss

    def report_progress(done: float, loss: float) -> None:
        progress(TrainingProgress("Learning", done, clock.seconds_left(done), loss))

    def learn(part: int, some: list[tuple[float, list[int]]]) -> None:
        checkpoint = Checkpoint(work / f"part-{part}.safetensors", key, causal_lm.checkpoint_seconds(model))
        fit(
            [(list(model.parameters()), settings.rate or _RATE)],
            some,
            loss,
            lambda _: None,
            checkpoint,
            report_progress,
        )

    learn(0, steps[: len(first)])
    met = {rows[i].fingerprint for i in np.flatnonzero(folds)}
    held = [rows[i] for i in np.flatnonzero(folds == 0)]
    tested = [row for row in held if row.fingerprint not in met] or held
    testing = TrainingProgress("Testing", len(first) / len(steps))
    given = [prediction.labels for prediction in writer.predict(tested, lambda _: progress(testing))]
    learn(1, steps[len(first) :])

    progress(TrainingProgress("Saving", 1))
    report = LabelReport(
        task=found.task,
        base="",
        examples=len(rows),
        counts=found.counts,
        tested=len(tested),
        documents=len({row.document for row in tested if row.document}) if by_document else 0,
        metric=METRICS[found.task],
        scores={"model": score(METRICS[found.task], found.task, tested, given)},
        per_label=per_label(found.task, tested, given),
        confusions=confusions(tested, given),
    )
    causal_lm.save_model(model, tokenizer, folder)
    write_report(report, folder)
    write_classifier_labels(taught, folder)
    types = tuple(ClauseType(label, "", "sections", 0, {}) for label in labels)
    write_card(
        ModelCard(uuid.uuid4().hex[:12], settings.name, "nothing", types, "generative", tuple(seen)),
        folder,
    )
    return _ClassifierReport(**vars(report), invented=invented_label_share(labels, given))


def _deal(examples: np.ndarray, settings: LabellerRecipe) -> list[list[int]]:
    random = np.random.default_rng(settings.seed)
    order = [i for _ in range(settings.epochs or 1) for i in random.permutation(examples).tolist()]
    return [order[start : start + settings.batch] for start in range(0, len(order), settings.batch)]
