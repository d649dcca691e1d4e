"""Teaches a generative model from start to finish."""

import hashlib
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import numpy as np

from reviewer.training.common.checkpoints import Checkpoint
from reviewer.training.common.inherited import inherited_examples
from reviewer.training.common.loop import fit
from reviewer.training.common.progress import Clock, TrainingProgress
from reviewer.training.data.survey import Survey
from reviewer.training.labeller.cross_validation import CrossValidation, hold_out
from reviewer.training.labeller.generative.embeddings import (
    Encoder,
    exemplars_among,
    fit_meaning,
    write_meaning,
)
from reviewer.training.labeller.generative.label_scorer import Reader
from reviewer.training.labeller.generative.network import LanguageModel
from reviewer.training.labeller.generative.schedule import PromptBatch, TrainingSchedule, with_shares
from reviewer.training.labeller.model import Labeller
from reviewer.training.labeller.recipe import LabellerRecipe
from reviewer.training.labeller.report import LabelReport
from reviewer.training.labeller.results import GenerativeResult, write_results

CHECKPOINT_SECONDS = 60.0
_OPENING, _CLOSING = 0.04, 0.01  # Shares of the job that are not the language model's.
_READING = 0.3  # The cost of reading a token, against learning from it.
_LAST_RATE = 0.4  # Gentle, so that the calibration from the test still holds.


def teach(
    found: Survey,
    base: Path,
    settings: LabellerRecipe,
    earlier: Labeller | None,
    work: Path,
    folder: Path,
    progress: Callable[[TrainingProgress], None],
) -> LabelReport:
    """Checkpoints go in `work`, and the same call resumes from them. The model goes in `folder`."""
    progress(TrainingProgress("Loading the base model", 0))
    reader = Reader(LanguageModel(base, found.task, sorted(found.counts)), settings.length)
    trial = hold_out(
        found,
        settings.seed,
        lambda done: progress(TrainingProgress("Learning keywords", done * _OPENING / 2)),
    )
    tester = reader
    if trial.labels and (encoder := settings.encoder_folder):
        tester = _with_meaning(reader, Encoder(encoder), trial, folder, progress)
    course = TrainingSchedule(reader, trial.rows, trial.labels, settings)
    first, last = course.plan(trial.held, trial.keyword[..., 0].max(axis=1))
    costs = [_tokens(first), _READING * reader.cost(trial.tested), _tokens(last)]
    clock = Clock()

    def tell(stage: str, part: int, done: float, loss: float | None = None) -> None:
        share = _OPENING + (1 - _OPENING - _CLOSING) * (sum(costs[:part]) + done * costs[part]) / sum(costs)
        progress(TrainingProgress(stage, share, clock.seconds_left(share), loss))

    weights = [(file.name, file.stat().st_size, file.stat().st_mtime) for file in sorted(base.glob("*.*"))]
    lesson = (weights, replace(settings, name=""), trial.labels, course.answers.tobytes(), first, last)
    key = hashlib.sha256(repr(lesson).encode()).hexdigest()

    def learn(stage: str, part: int, batches: list[PromptBatch], rate: float) -> None:
        checkpoint = Checkpoint(work / f"part-{part}.safetensors", key, CHECKPOINT_SECONDS)
        shares = with_shares(batches)
        fit(course.groups(rate), shares, course.loss, _quiet, checkpoint, lambda *at: tell(stage, part, *at))

    learn("Learning", 0, first, 1)
    evidence = tester(trial.tested, lambda done: tell("Testing", 1, done))
    learn("Learning the tested examples too", 2, last, _LAST_RATE)
    progress(TrainingProgress("Saving", 1 - _CLOSING))
    reader.network.save(course.sample, folder)
    reading = GenerativeResult(_name(base), settings.length, evidence, frozenset(inherited_examples(base)))
    return write_results(trial, reading, settings.name, earlier, folder)


def _with_meaning(
    reader: Reader,
    encoder: Encoder,
    trial: CrossValidation,
    folder: Path,
    progress: Callable[[TrainingProgress], None],
) -> Reader:
    """Saves what all the examples mean, and gives a reader that knows only those outside the test."""

    def tell(done: float) -> None:
        progress(TrainingProgress("Reading the examples", (1 + done) * _OPENING / 2))

    chosen = exemplars_among(trial.answers, trial.keyword[..., 0].max(axis=1))
    vectors, _ = encoder([trial.rows[i].text for i in chosen], False, tell)
    answers, taught = trial.answers[chosen], ~np.isin(chosen, trial.held)
    write_meaning(encoder, fit_meaning(vectors, answers), folder)
    return replace(reader, beside=(encoder, fit_meaning(vectors[taught], answers[taught])))


def _tokens(batches: list[PromptBatch]) -> int:
    return sum(batch.tokens for batch in batches)


def _quiet(done: float) -> None:
    """Progress is told together with the loss."""


def _name(base: Path) -> str:
    """A downloaded model's own name, and never the path, which may name a client."""
    base = base.resolve()
    if base.parent.name == "snapshots":
        return base.parents[1].name.removeprefix("models--").replace("--", "/")
    return base.name
