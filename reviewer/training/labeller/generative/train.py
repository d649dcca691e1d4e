"""Trains a generative model from start to finish."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import torch

from reviewer.training.common.causal_lm import file_signature
from reviewer.training.common.checkpoints import Checkpoint
from reviewer.training.common.inherited import inherited_examples
from reviewer.training.common.loop import fit
from reviewer.training.common.progress import TimeEstimator, TrainingProgress
from reviewer.training.data.survey import Survey
from reviewer.training.labeller.cross_validation import CrossValidation, hold_out
from reviewer.training.labeller.estimate import TrainingWork, plan_work
from reviewer.training.labeller.generative.batching import batched
from reviewer.training.labeller.generative.export import export_language_model, export_teacher
from reviewer.training.labeller.generative.exported import GenerativeReader
from reviewer.training.labeller.generative.label_scorer import ChoiceScorer, label_scorer
from reviewer.training.labeller.generative.learning import LanguageModelTrainer, label_loss
from reviewer.training.labeller.generative.network import LanguageModel
from reviewer.training.labeller.generative.schedule import PromptBatch, TrainingSchedule, with_shares
from reviewer.training.labeller.generative.teacher import Teacher
from reviewer.training.labeller.model import Labeller, Reader
from reviewer.training.labeller.networks import Progress
from reviewer.training.labeller.recipe import LabellerRecipe
from reviewer.training.labeller.report import LabelReport
from reviewer.training.labeller.results import GenerativeResult, write_results

CHECKPOINT_SECONDS = 60.0
_OPENING, _CLOSING = 0.05, 0.02  # Shares of the job that are not the networks' learning.
_LAST_RATE = 0.4  # Gentle, so that the calibration from the test still holds.

Groups = list[tuple[list[torch.nn.Parameter], float]]


@dataclass(frozen=True)
class _Run:
    """Runs the stages of one training, with their checkpoints and their shares of the progress bar."""

    work: Path
    inputs: tuple  # All that the result depends on, apart from the batches.
    costs: dict[str, float]  # Of each stage, in order.
    progress: Callable[[TrainingProgress], None]
    clock: TimeEstimator

    def tell(self, stage: str, words: str, done: float, loss: float | None = None) -> None:
        costs, place = list(self.costs.values()), list(self.costs).index(stage)
        share = _OPENING + (1 - _OPENING - _CLOSING) * (sum(costs[:place]) + done * costs[place]) / sum(costs)
        self.progress(TrainingProgress(words, share, self.clock.seconds_left(share), loss))

    def reporter(self, stage: str, words: str) -> Progress:
        return lambda done: self.tell(stage, words, done)

    def learn(
        self,
        stage: str,
        words: str,
        groups: Groups,
        batches: list[PromptBatch],
        loss: Callable[[PromptBatch], torch.Tensor],
    ) -> None:
        def watch(done: float, smoothed: float) -> None:
            self.tell(stage, words, done, None if stage.startswith("teacher") else smoothed)

        key = hashlib.sha256(repr((self.inputs, batches)).encode()).hexdigest()
        checkpoint = Checkpoint(self.work / f"{stage}.safetensors", key, CHECKPOINT_SECONDS)
        fit(groups, with_shares(batches), loss, lambda done: None, checkpoint, watch)


def fit_generative_labeller(
    found: Survey,
    base: Path,
    settings: LabellerRecipe,
    earlier: Labeller | None,
    work: Path,
    folder: Path,
    progress: Callable[[TrainingProgress], None],
) -> LabelReport:
    """Trains a model into `folder`. Checkpoints go in `work`, and the same call resumes from them."""
    progress(TrainingProgress("Getting ready", 0))
    workload = plan_work(found, base, settings)
    network = LanguageModel(base, found.task, sorted(found.counts), settings.kept_layers(found.task))
    validation = hold_out(
        found, settings, lambda done: progress(TrainingProgress("Reading the examples", done * _OPENING))
    )
    trainer = LanguageModelTrainer(network, validation.rows, validation.answers, settings, workload.epochs)
    first, last = trainer.schedule.plan(validation.held, validation.suspicion)
    examples = [(row.fingerprint, row.labels) for row in validation.rows]
    inputs = (file_signature(base), replace(settings, name=""), examples)
    run = _Run(work, inputs, workload.costs, progress, TimeEstimator())

    trainer.taught, beside = validation.fitted, []
    if workload.teacher and validation.fitted is not None:
        learned = [example for batch in first + last for example in batch.examples]
        logits = _train_teacher(workload, validation, learned, settings, run, folder)
        trainer.taught, beside = (validation.fitted + logits) / 2, [logits[validation.held]]

    reader: Reader = ChoiceScorer(network, settings.length)
    if validation.labels:
        reader = GenerativeReader(label_scorer(network, settings.length))
    run.learn("first", "Learning", trainer.groups(1), first, trainer.loss)
    evidence = np.dstack([reader(validation.tested, run.reporter("test", "Testing"), map), *beside])
    run.learn("last", "Learning the tested examples too", trainer.groups(_LAST_RATE), last, trainer.loss)
    progress(TrainingProgress("Saving", 1 - _CLOSING))
    network.save(trainer.sample, folder)
    if validation.labels:
        export_language_model(network, trainer.sample, folder)
    length = trainer.schedule.windows.length if validation.labels else settings.length
    reading = GenerativeResult(_name(base), length, evidence, frozenset(inherited_examples(base)))
    return write_results(validation, reading, settings.name, earlier, folder)


def _train_teacher(
    workload: TrainingWork,
    validation: CrossValidation,
    wanted: list[int],
    settings: LabellerRecipe,
    run: _Run,
    folder: Path,
) -> np.ndarray:
    """Trains and saves the teacher. Returns its logits, from before it learned the tested examples.

    They are by example and label, and are 0 but for the tested examples and those that are `wanted`.
    """
    assert workload.teacher
    answers, words = validation.answers, "Studying the examples"
    teacher = Teacher(workload.teacher, validation.task, len(validation.labels))
    texts = teacher.windows.encode([row.text for row in validation.rows])
    untested = answers.copy()
    untested[validation.held] = False
    teacher.begin(texts, untested)
    schedule = TrainingSchedule(
        teacher.windows, texts, answers, workload.teacher_epochs, settings.batch, settings.seed + 1
    )
    first, last = schedule.plan(validation.held, validation.suspicion)

    def loss(batch: PromptBatch) -> torch.Tensor:
        return label_loss(validation.task, teacher.label_logits(batch.rows), answers[batch.examples])

    run.learn("teacher-first", words, teacher.groups(1), first, loss)
    logits, read = np.zeros(answers.shape, np.float32), np.union1d(wanted, validation.held)
    logits[read] = teacher.windows.read(
        batched(teacher.label_logits),
        [validation.rows[i].text for i in read],
        run.reporter("teacher-test", words),
        map,
    )
    run.learn("teacher-last", words, teacher.groups(_LAST_RATE), last, loss)
    export_teacher(teacher, folder)
    return logits


def _name(base: Path) -> str:
    """Returns a downloaded model's own name, and never the path, which may name a client."""
    base = base.resolve()
    if base.parent.name == "snapshots":
        return base.parents[1].name.removeprefix("models--").replace("--", "/")
    return base.name
