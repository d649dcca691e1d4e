"""Writes the trained model, its quick model, and a card and report for each."""

import uuid
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from reviewer.cascade.card import ModelCard
from reviewer.training.common.progress import TimeEstimator, TrainingProgress
from reviewer.training.data.survey import Survey
from reviewer.training.labeller.cross_validation import (
    CrossValidation,
    CrossValidationResult,
    cross_validate,
    hold_out,
    reader_alone,
)
from reviewer.training.labeller.folder import KEYWORD_MODEL
from reviewer.training.labeller.metrics import METRICS, confusions, per_label, score
from reviewer.training.labeller.model import Labeller, write_labeller
from reviewer.training.labeller.recipe import LabellerRecipe
from reviewer.training.labeller.report import LabelReport, write_report

_MEASURED_ON = "examples that were tested before it was taught them"
_SAVING = 0.1  # Of the quick model's time.


@dataclass(frozen=True)
class GenerativeResult:
    """The generative model's name, window length and evidence on the test."""

    base: str
    length: int
    evidence: np.ndarray  # On the test.
    inherited: frozenset[str] = frozenset()  # Fingerprints of the examples that its base was taught.


def fit_quick_labeller(
    found: Survey,
    settings: LabellerRecipe,
    earlier: Labeller | None,
    folder: Path,
    progress: Callable[[TrainingProgress], None],
) -> LabelReport:
    """Trains the quick model into `folder`. It is tested on the examples that a generative one would be."""
    clock = TimeEstimator()

    def report_progress(done: float) -> None:
        share = (1 - _SAVING) * done
        progress(TrainingProgress("Reading the examples", share, clock.seconds_left(share)))

    validation = hold_out(found, settings, report_progress)
    progress(TrainingProgress("Testing and saving", 1 - _SAVING))
    return write_results(validation, None, settings.name, earlier, folder)


def write_results(
    validation: CrossValidation,
    reading: GenerativeResult | None,
    name: str,
    earlier: Labeller | None,
    folder: Path,
) -> LabelReport:
    """Writes the generative model's files, or with no `reading` the quick model's. Returns its report."""
    simple = cross_validate(validation, None)
    trained_on = sorted(
        {row.fingerprint for row in validation.rows}.union(reading.inherited if reading else ())
    )
    metric, tested = METRICS[validation.task], validation.tested
    unseen = _unseen(validation, earlier)
    fresh = [tested[i] for i in unseen or ()]
    before = [prediction.labels for prediction in earlier.predict(fresh)] if earlier else []
    report = LabelReport(
        task=validation.task,
        base="",
        examples=len(validation.rows),
        counts=dict(zip(validation.labels, validation.answers.sum(axis=0).tolist(), strict=False)),
        tested=len(tested),
        documents=len({row.document for row in tested if row.document}) if validation.by_document else 0,
        metric=metric,
        scores={"keywords": score(metric, validation.task, tested, simple.given)},
        per_label=(),
        confusions=(),
        compared=None if unseen is None else len(unseen),
    )

    def write(
        outcome: CrossValidationResult, report: LabelReport, name: str, length: int, folder: Path
    ) -> LabelReport:
        scores = {"model": score(metric, validation.task, tested, outcome.given), **report.scores}
        if unseen:
            scores["replaced"] = score(metric, validation.task, fresh, before)
            scores["beside_replaced"] = score(
                metric, validation.task, fresh, [outcome.given[i] for i in unseen]
            )
        table, mistakes = per_label(validation.task, tested, outcome.given), confusions(tested, outcome.given)
        report = replace(report, scores=scores, per_label=table, confusions=mistakes)
        card = ModelCard(
            uuid.uuid4().hex[:12], name, _MEASURED_ON, outcome.types, "generative", tuple(trained_on)
        )
        folder.mkdir(exist_ok=True)
        write_report(report, folder)
        parts = validation.keywords, outcome.thresholds, length, True, validation.embedder
        write_labeller(Labeller(card, outcome.calibrator, *parts), folder)
        return report

    if not reading:
        return write(simple, report, name, 0, folder)
    write(simple, report, f"{name} (quick)", 0, folder / KEYWORD_MODEL)
    alone = score(metric, validation.task, tested, reader_alone(validation, reading.evidence))
    report = replace(report, base=reading.base, scores=report.scores | {"generative": alone})
    return write(cross_validate(validation, reading.evidence), report, name, reading.length, folder)


def _unseen(validation: CrossValidation, earlier: Labeller | None) -> list[int] | None:
    """Returns the test rows that the earlier model was not trained on, or None if its task differs."""
    if earlier is None or (earlier.calibrator.task == "choice") != (validation.task == "choice"):
        return None
    seen = set(earlier.card.trained_on or ())
    return [i for i, row in enumerate(validation.tested) if row.fingerprint not in seen]
