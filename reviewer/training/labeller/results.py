"""Writes what a trial came to: the model, its keyword model, and a card and report for each."""

import uuid
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from reviewer.cascade.card import ModelCard
from reviewer.training.labeller.cross_validation import (
    CrossValidation,
    CrossValidationResult,
    examine,
    reader_alone,
)
from reviewer.training.labeller.folder import KEYWORD_MODEL
from reviewer.training.labeller.keywords import fit_keywords
from reviewer.training.labeller.metrics import METRICS, confusions, per_label, score
from reviewer.training.labeller.model import Labeller, write_labeller
from reviewer.training.labeller.report import LabelReport, write_report

_MEASURED_ON = "examples that were tested before it was taught them"


@dataclass(frozen=True)
class GenerativeResult:
    """The generative model's part."""

    base: str
    length: int
    evidence: np.ndarray  # On the test.
    inherited: frozenset[str] = frozenset()  # Fingerprints of the examples that its base was taught.


def write_results(
    trial: CrossValidation, reading: GenerativeResult, name: str, earlier: Labeller | None, folder: Path
) -> LabelReport:
    simple, blended = examine(trial, None), examine(trial, reading.evidence)
    keywords = fit_keywords(trial.rows, trial.labels)
    trained_on = sorted({row.fingerprint for row in trial.rows} | reading.inherited)
    metric, tested = METRICS[trial.task], trial.tested
    unseen = _unseen(trial, earlier)
    fresh = [tested[i] for i in unseen or ()]
    before = [prediction.labels for prediction in earlier.predict(fresh)] if earlier else []
    report = LabelReport(
        task=trial.task,
        base="",
        examples=len(trial.rows),
        counts=dict(zip(trial.labels, trial.answers.sum(axis=0).tolist(), strict=False)),
        tested=len(tested),
        documents=len({row.document for row in tested if row.document}) if trial.by_document else 0,
        metric=metric,
        scores={"keywords": score(metric, trial.task, tested, simple.given)},
        per_label=(),
        confusions=(),
        compared=None if unseen is None else len(unseen),
    )

    def write(
        outcome: CrossValidationResult, report: LabelReport, name: str, length: int, folder: Path
    ) -> LabelReport:
        scores = {"model": score(metric, trial.task, tested, outcome.given), **report.scores}
        if unseen:
            scores["replaced"] = score(metric, trial.task, fresh, before)
            scores["beside_replaced"] = score(metric, trial.task, fresh, [outcome.given[i] for i in unseen])
        table, mistakes = per_label(trial.task, tested, outcome.given), confusions(tested, outcome.given)
        report = replace(report, scores=scores, per_label=table, confusions=mistakes)
        card = ModelCard(uuid.uuid4().hex[:12], name, _MEASURED_ON, outcome.types)
        folder.mkdir(exist_ok=True)
        write_report(report, folder)
        write_labeller(
            Labeller(card, outcome.judge, keywords, outcome.thresholds, trained_on, length), folder
        )
        return report

    write(simple, report, f"{name} (keywords)", 0, folder / KEYWORD_MODEL)
    alone = score(metric, trial.task, tested, reader_alone(trial, reading.evidence))
    report = replace(report, base=reading.base, scores=report.scores | {"generative": alone})
    return write(blended, report, name, reading.length, folder)


def _unseen(trial: CrossValidation, earlier: Labeller | None) -> list[int] | None:
    """The tested rows that the earlier model was not taught, or None if it does another job."""
    if earlier is None or (earlier.judge.task == "choice") != (trial.task == "choice"):
        return None
    seen = set(earlier.trained_on)
    return [i for i, row in enumerate(trial.tested) if row.fingerprint not in seen]
