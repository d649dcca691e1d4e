"""Trains a generative model from start to finish."""

import hashlib
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import numpy as np

from reviewer.training.common.checkpoints import Checkpoint
from reviewer.training.common.inherited import inherited_examples
from reviewer.training.common.loop import fit
from reviewer.training.common.progress import TimeEstimator, TrainingProgress
from reviewer.training.data.survey import Survey
from reviewer.training.labeller.cross_validation import CrossValidation, hold_out
from reviewer.training.labeller.generative.embeddings import (
    TextEncoder,
    exemplars_among,
    fit_embedding_model,
    write_embedding_model,
)
from reviewer.training.labeller.generative.label_scorer import LabelScorer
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
    progress(TrainingProgress("Loading the base model", 0))
    reader = LabelScorer(LanguageModel(base, found.task, sorted(found.counts)), settings.length)
    validation = hold_out(
        found,
        settings.seed,
        lambda done: progress(TrainingProgress("Learning keywords", done * _OPENING / 2)),
    )
    tester = reader
    if validation.labels and (encoder := settings.encoder_folder):
        tester = _with_embeddings(reader, TextEncoder(encoder), validation, folder, progress)
    schedule = TrainingSchedule(reader, validation.rows, validation.labels, settings)
    first, last = schedule.plan(validation.held, validation.keyword[..., 0].max(axis=1))
    costs = [_tokens(first), _READING * reader.cost(validation.tested), _tokens(last)]
    clock = TimeEstimator()

    def report_progress(stage: str, part: int, done: float, loss: float | None = None) -> None:
        share = _OPENING + (1 - _OPENING - _CLOSING) * (sum(costs[:part]) + done * costs[part]) / sum(costs)
        progress(TrainingProgress(stage, share, clock.seconds_left(share), loss))

    weights = [(file.name, file.stat().st_size, file.stat().st_mtime) for file in sorted(base.glob("*.*"))]
    inputs = (weights, replace(settings, name=""), validation.labels, schedule.answers.tobytes(), first, last)
    key = hashlib.sha256(repr(inputs).encode()).hexdigest()

    def learn(stage: str, part: int, batches: list[PromptBatch], rate: float) -> None:
        checkpoint = Checkpoint(work / f"part-{part}.safetensors", key, CHECKPOINT_SECONDS)
        shares = with_shares(batches)
        fit(
            schedule.groups(rate),
            shares,
            schedule.loss,
            _quiet,
            checkpoint,
            lambda *at: report_progress(stage, part, *at),
        )

    learn("Learning", 0, first, 1)
    evidence = tester(validation.tested, lambda done: report_progress("Testing", 1, done))
    learn("Learning the tested examples too", 2, last, _LAST_RATE)
    progress(TrainingProgress("Saving", 1 - _CLOSING))
    reader.network.save(schedule.sample, folder)
    reading = GenerativeResult(_name(base), settings.length, evidence, frozenset(inherited_examples(base)))
    return write_results(validation, reading, settings.name, earlier, folder)


def _with_embeddings(
    reader: LabelScorer,
    encoder: TextEncoder,
    validation: CrossValidation,
    folder: Path,
    progress: Callable[[TrainingProgress], None],
) -> LabelScorer:
    """Saves all the examples' embeddings, and returns a scorer that knows only those outside the test."""

    def report_progress(done: float) -> None:
        progress(TrainingProgress("Reading the examples", (1 + done) * _OPENING / 2))

    chosen = exemplars_among(validation.answers, validation.keyword[..., 0].max(axis=1))
    vectors, _ = encoder([validation.rows[i].text for i in chosen], False, report_progress)
    answers, in_training = validation.answers[chosen], ~np.isin(chosen, validation.held)
    write_embedding_model(encoder, fit_embedding_model(vectors, answers), folder)
    return replace(reader, beside=(encoder, fit_embedding_model(vectors[in_training], answers[in_training])))


def _tokens(batches: list[PromptBatch]) -> int:
    return sum(batch.tokens for batch in batches)


def _quiet(done: float) -> None:
    """Progress is told together with the loss."""


def _name(base: Path) -> str:
    """Returns a downloaded model's own name, and never the path, which may name a client."""
    base = base.resolve()
    if base.parent.name == "snapshots":
        return base.parents[1].name.removeprefix("models--").replace("--", "/")
    return base.name
