"""Trains the default tagger, and cross-validates it on every document."""

import time
import uuid
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from reviewer.cascade.card import ClauseType, ModelCard
from reviewer.cascade.tagger.folder import SURE, Rules
from reviewer.cascade.tagger.model import (
    EVIDENCE,
    WHOLE,
    Tagger,
    TagsDocuments,
    evidence,
    mixed,
    tags_of,
    write_tagger,
)
from reviewer.training.common.progress import TimeEstimator, TrainingProgress
from reviewer.training.data.folds import deal_folds
from reviewer.training.data.survey import Survey
from reviewer.training.labeller.calibration import answers_of, fit_scale
from reviewer.training.labeller.folder import KEYWORD_MODEL
from reviewer.training.labeller.metrics import per_label, score
from reviewer.training.labeller.report import write_report
from reviewer.training.tagger.corpus import TaggerCorpus, read_corpus
from reviewer.training.tagger.fit import fit_weights
from reviewer.training.tagger.recipe import TaggerRecipe
from reviewer.training.tagger.report import TagReport, mistakes

FOLDS = 5
_METRIC = "micro_f1"
_MEASURED_ON = "documents that were tested before it was taught them"
_READING = 0.1  # The share of the job that comes before learning.
# Where the weight of each piece of evidence starts, and stays when the test is small.
_PRIOR = np.array([{"length": 0, "whole": 1, "best sentence": 1.5}.get(name, 0.5) for name in EVIDENCE])
# The least that each is taken to vary. What hardly varied among the examples must not swing a later document.
_LEAST_SPREAD = np.array(
    [{"best sentence": 1, "present": 1, "length": 2}.get(name, 0.15) for name in EVIDENCE]
)
_KEYWORDS = np.isin(EVIDENCE, ("whole", "length"))
_SAMPLE_CHARACTERS, _SAMPLE_TAGS = 3_000_000, 4


@dataclass(frozen=True)
class _CrossValidation:
    folds: np.ndarray
    found: np.ndarray  # Each document's evidence, from weights that were fitted without its fold.
    answers: np.ndarray

    def mix(self, used: np.ndarray, among: np.ndarray) -> np.ndarray:
        """Calibrates some pieces of the evidence, on some of the documents."""
        found, answers = self.found[among][..., used], self.answers[among]
        centre, spread = found.mean(axis=0), np.sqrt(found.var(axis=0).mean(axis=0)).clip(_LEAST_SPREAD[used])
        odds = np.log((answers.sum(axis=0) + 0.5) / ((~answers).sum(axis=0) + 0.5))
        features = np.dstack([(found - centre) / spread, np.broadcast_to(odds, answers.shape)])
        scale = fit_scale("several", features, answers, np.zeros(answers.shape), [*_PRIOR[used], 1], own=True)
        weights, mix = scale.weights[:-1] / spread, np.zeros((len(odds), len(EVIDENCE) + 1))
        mix[:, np.flatnonzero(used)] = weights
        mix[:, -1] = scale.bias + scale.weights[-1] * odds - centre @ weights
        return mix

    def chances(self, used: np.ndarray) -> np.ndarray:
        """Returns each document's probabilities, from a calibration that did not see it."""
        chances = np.zeros(self.answers.shape)
        for fold in np.unique(self.folds):
            inside = self.folds == fold
            chances[inside] = mixed(self.found[inside], self.mix(used, ~inside))
        return chances


def fit_tagger(
    found: Survey,
    recipe: TaggerRecipe,
    earlier: TagsDocuments | None,
    folder: Path,
    progress: Callable[[TrainingProgress], None],
) -> TagReport:
    rows, tags = found.rows, sorted(found.counts)
    corpus = read_corpus(
        [row.text for row in rows],
        tags,
        recipe.phrases,
        lambda done: progress(TrainingProgress("Reading the documents", _READING * done)),
    )
    answers, (folds, _) = answers_of(rows, tags), deal_folds(rows, FOLDS, recipe.seed)
    test, clock = _CrossValidation(folds, np.zeros((*answers.shape, len(EVIDENCE))), answers), TimeEstimator()
    turns = int(folds.max()) + 2
    for turn in range(turns):  # The last leaves no fold out.

        def report_progress(done: float, turn: int = turn) -> None:
            share = _READING + (0.98 - _READING) * (turn + done) / turns
            progress(
                TrainingProgress(
                    "Testing" if turn < turns - 1 else "Learning", share, clock.seconds_left(share)
                )
            )

        weights, everyone = _fit(corpus, folds != turn, answers, report_progress)
        usual = everyone[folds != turn].mean(axis=0)
        test.found[folds == turn] = everyone[folds == turn] - usual
    progress(TrainingProgress("Saving", 0.98))
    fingerprints = [row.fingerprint for row in rows]
    types = tuple(ClauseType(tag, "", "sections", 0, {}) for tag in tags)
    seen = set(earlier.card.trained_on or ()) if earlier else set()
    fresh = [place for place, each in enumerate(fingerprints) if earlier and each not in seen]
    before = [tags_of(earlier, rows[place].text)[0] for place in fresh] if earlier else []

    def calibrate(used: np.ndarray, name: str, weights: np.ndarray) -> tuple[Tagger, TagReport]:
        chances = test.chances(used)
        sure = recipe.sure or (SURE if found.task == "several" else _floor(chances))
        rules = Rules(found.task == "several", sure)
        given = [tuple(tags[place] for place in rules.given(each)) for each in chances.tolist()]
        mix = test.mix(used, folds >= 0)
        mix[:, -1] -= (mix[:, :-1] * usual).sum(axis=1)
        card = ModelCard(
            uuid.uuid4().hex[:12],
            name,
            _MEASURED_ON,
            types,
            "document-tagger",
            tuple(sorted(set(fingerprints))),
        )
        report = _report(found, given, fresh if earlier else None, before)
        return Tagger(card, rules, corpus.vocabulary, weights, mix), report

    model, report = calibrate(np.ones(len(EVIDENCE), bool), recipe.name, weights)
    alone = weights * (np.arange(len(weights)) == WHOLE)[:, None, None]
    simple, simple_report = calibrate(_KEYWORDS, f"{recipe.name} (keywords)", alone)
    report = replace(report, scores=report.scores | {"keywords": simple_report.scores["model"]})
    if report.keywords_won:
        _write(simple, simple_report, folder / KEYWORD_MODEL)
    _write(model, report, folder)
    return report


def _fit(
    corpus: TaggerCorpus, in_training: np.ndarray, answers: np.ndarray, progress: Callable[[float], None]
) -> tuple[np.ndarray, np.ndarray]:
    weights = fit_weights(corpus, np.flatnonzero(in_training), answers, progress)
    return weights, np.array([evidence(each, weights) for each in corpus.documents])


def _floor(chances: np.ndarray) -> float:
    """Returns the probability below which a one-tag model gives no tag: less than nearly all examples had."""
    return float(np.quantile(chances.max(axis=1), 0.02).clip(1e-3, SURE))


def _report(
    found: Survey, given: list[tuple[str, ...]], fresh: list[int] | None, before: Sequence[tuple[str, ...]]
) -> TagReport:
    rows, task = found.rows, found.task
    scores = {"model": score(_METRIC, task, rows, given)}
    if fresh:
        unseen = [rows[place] for place in fresh]
        scores["replaced"] = score(_METRIC, task, unseen, before)
        scores["beside_replaced"] = score(_METRIC, task, unseen, [given[place] for place in fresh])
    return TagReport(
        task=task,
        base="",
        examples=len(rows),
        counts=found.counts,
        tested=len(rows),
        documents=len(rows),
        metric=_METRIC,
        scores=scores,
        per_label=per_label(task, rows, given),
        confusions=mistakes(rows, given),
        compared=None if fresh is None else len(fresh),
    )


def _write(model: Tagger, report: TagReport, folder: Path) -> None:
    folder.mkdir(exist_ok=True)
    write_report(report, folder)
    write_tagger(model, folder)


def measure_seconds(found: Survey, recipe: TaggerRecipe) -> float:
    """Estimates the training time from a sample of the documents and tags."""
    size = sum(len(row.text) for row in found.rows)
    rows, tags = found.rows[:: -(-size // _SAMPLE_CHARACTERS)], sorted(found.counts)
    start, scale = time.perf_counter(), size / sum(len(row.text) for row in rows)
    corpus = read_corpus([row.text for row in rows], tags, recipe.phrases, lambda _: None)
    read = time.perf_counter() - start
    answers = answers_of(rows, tags)
    answers[:, np.argsort(-answers.sum(axis=0))[_SAMPLE_TAGS:]] = False  # Such tags are skipped.
    learned = max((answers.any(axis=0) & ~answers.all(axis=0)).sum(), 1)
    times = [time.perf_counter()]
    _fit(corpus, np.ones(len(rows), bool), answers, lambda _: times.append(time.perf_counter()))
    each, whole = times[-1] - times[1], time.perf_counter() - times[0]
    return scale * (2 * read + FOLDS * (whole - each + each / learned * len(tags)))
