"""Calibrates a labelling model, and tests it on examples that neither it nor its calibration has seen."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from reviewer.cascade.card import ClauseType, Grain
from reviewer.cascade.findings import SETTINGS
from reviewer.training.common.thresholds import fit_thresholds
from reviewer.training.data.folds import deal_folds
from reviewer.training.data.rows import LabelledText, Task
from reviewer.training.data.survey import Survey
from reviewer.training.labeller import calibration
from reviewer.training.labeller.calibration import decide, fit_familiarity, fit_scale
from reviewer.training.labeller.keywords import fit_keywords
from reviewer.training.labeller.model import LOWEST_SCORE, Calibrator

FOLDS = 6  # The first is the test.
_PARTS = 4  # Of the test. Each is scored with calibration fitted on the others.
_FEWEST_FOR_SLIDER = 30  # Labels in the test, to set the slider by.
_FEWEST_FOR_RECALL = 20  # Of one label, to state its recall.
_SENTENCE = 45  # Words. If most examples are no longer, contracts are labelled sentence by sentence.
_GATE = 0.01
# Where calibration starts from, and stays when the test is small.
_KEYWORD_PRIOR: dict[Task, list[float]] = {
    "one": [4, 3, 1],
    "several": [4, 1, 0.5],
    "choice": [0.2] * 6 + [0],
}
_READER_PRIOR: dict[Task, list[float]] = {"one": [0.8], "several": [0.8], "choice": [1, 0, 0]}
_MEANING_PRIOR: dict[Task, list[float]] = {"one": [1, 2.5], "several": [3.5, 1.5], "choice": []}


@dataclass(frozen=True)
class CrossValidation:
    """Examples, with the evidence on each from a keyword model that was fitted without its fold."""

    task: Task
    labels: list[str]
    rows: tuple[LabelledText, ...]
    held: np.ndarray  # Which rows are the test.
    by_document: bool
    answers: np.ndarray
    keyword: np.ndarray
    likeness: np.ndarray

    @property
    def tested(self) -> list[LabelledText]:
        return [self.rows[i] for i in self.held]

    @property
    def grain(self) -> Grain:
        return "sentences" if np.median([len(r.text.split()) for r in self.rows]) <= _SENTENCE else "sections"


def hold_out(found: Survey, seed: int, progress: Callable[[float], None]) -> CrossValidation:
    rows, labels = found.rows, sorted(found.counts)
    folds, by_document = deal_folds(rows, FOLDS, seed)
    answers = calibration.answers_of(rows, labels)
    keyword = np.zeros((*answers.shape, len(_KEYWORD_PRIOR[found.task])), np.float32)
    likeness = np.zeros(answers.shape, np.float32)
    for fold in range(folds.max() + 1):
        progress(fold / (folds.max() + 1))
        inside, outside = ([rows[i] for i in np.flatnonzero(side)] for side in (folds == fold, folds != fold))
        evidence = fit_keywords(outside, labels).evidence(inside, answers.shape[1])
        keyword[folds == fold], likeness[folds == fold] = evidence
    in_training = {rows[i].fingerprint for i in np.flatnonzero(folds)}
    first = np.flatnonzero(folds == 0)
    held = np.array([i for i in first if rows[i].fingerprint not in in_training] or first)
    return CrossValidation(found.task, labels, rows, held, by_document, answers, keyword, likeness)


def fit_calibrator(
    validation: CrossValidation, read: np.ndarray | None, without: np.ndarray | None = None
) -> Calibrator:
    """Fits a calibrator. `read` is the generative model's test evidence, and `without` masks test rows."""
    kept = np.ones(len(validation.held), bool) if without is None else ~without
    usable = np.ones(len(validation.rows), bool)
    usable[validation.held[~kept]] = False
    task, absent = validation.task, calibration.absences(validation.rows, validation.labels)
    keyword, answers, likeness = (
        validation.keyword[usable],
        validation.answers[usable],
        validation.likeness[usable],
    )
    scale = fit_scale(task, keyword, answers, absent[usable], _KEYWORD_PRIOR[task], own=True)
    familiarity = fit_familiarity(likeness, answers) if validation.labels else calibration.Familiarity()
    calibrator = Calibrator(task, validation.labels, scale, familiarity)
    if read is None:
        return calibrator
    held = validation.held[kept]
    features = np.dstack([scale.logits(validation.keyword[held]), read[kept]])
    prior = [0.5, *(weight / 2 for weight in _READER_PRIOR[task]), *_MEANING_PRIOR[task]]
    blend = fit_scale(
        task, features, validation.answers[held], absent[held], prior[: features.shape[2]], own=False
    )
    # The filter passes at least 49 in 50 labelled examples.
    best = calibrator.review(
        validation.rows, validation.keyword, validation.likeness, lambda passed: None
    ).max(axis=1)
    gate = min(_GATE, float(np.quantile(best[usable & validation.answers.any(axis=1)].tolist() or [0], 0.02)))
    return replace(calibrator, blend=blend, gate=gate)


@dataclass(frozen=True)
class CrossValidationResult:
    calibrator: Calibrator
    given: list[tuple[str, ...]]  # To each tested row.
    thresholds: list[list[float]]
    types: tuple[ClauseType, ...]


def cross_validate(validation: CrossValidation, read: np.ndarray | None) -> CrossValidationResult:
    """Tests the blend, or the keyword model alone when `read` is None."""
    answers = validation.answers[validation.held]
    given, scores = np.zeros(answers.shape, bool), np.zeros(answers.shape)
    keyword, likeness, rows = (
        validation.keyword[validation.held],
        validation.likeness[validation.held],
        validation.tested,
    )
    parts = list(_parts(validation))
    for part in parts:
        calibrator = fit_calibrator(validation, read, part)
        chances = calibrator.chances(rows, keyword, read)
        given[part] = decide(validation.task, chances, likeness, calibrator.familiarity)[part]
        if validation.labels:
            scores[part] = calibrator.review(
                rows, keyword, likeness, lambda i: None if read is None else read[i]
            )[part]
    calibrator = fit_calibrator(validation, read)
    if not validation.labels:
        return CrossValidationResult(calibrator, _named(validation, given), [], ())
    found = np.zeros((len(validation.labels), len(SETTINGS)), int)
    for part in parts:
        shown = scores[part, :, None] >= _thresholds(scores[~part], answers[~part])
        found += (shown & answers[part, :, None]).sum(axis=0)
    grain, types = validation.grain, []
    for label, count, hits in zip(
        validation.labels, answers.sum(axis=0).tolist(), found.tolist(), strict=True
    ):
        measured = dict(zip(map(str, SETTINGS), hits, strict=True)) if count >= _FEWEST_FOR_RECALL else {}
        types.append(ClauseType(label, "", grain, count if measured else 0, measured))
    return CrossValidationResult(
        calibrator, _named(validation, given), _thresholds(scores, answers).tolist(), tuple(types)
    )


def reader_alone(validation: CrossValidation, read: np.ndarray) -> list[tuple[str, ...]]:
    """Returns the labels that the generative model alone gives the test examples."""
    prior = _READER_PRIOR[validation.task]
    read = read[..., : len(prior)]
    answers, absent = (
        validation.answers[validation.held],
        calibration.absences(validation.rows, validation.labels)[validation.held],
    )
    chances = np.zeros(answers.shape)
    for part in _parts(validation):
        scale = fit_scale(validation.task, read[~part], answers[~part], absent[~part], prior, own=False)
        chances[part] = calibration.probabilities(validation.task, scale.logits(read[part]) + absent[part])
    return _named(validation, decide(validation.task, chances, chances, calibration.Familiarity()))


def _parts(validation: CrossValidation) -> Iterator[np.ndarray]:
    folds, _ = deal_folds(validation.tested, _PARTS, 0)
    return (folds == fold for fold in range(folds.max() + 1))


def _named(validation: CrossValidation, given: np.ndarray) -> list[tuple[str, ...]]:
    pairs = zip(validation.tested, given, strict=True)
    return [
        tuple((validation.labels or row.choices)[i] for i in np.flatnonzero(marks)) for row, marks in pairs
    ]


def _thresholds(scores: np.ndarray, answers: np.ndarray) -> np.ndarray:
    """Returns slider thresholds. A label more likely than not always shows, and a small test sets nothing."""
    count = answers.shape[1]
    if answers.sum() < _FEWEST_FOR_SLIDER:
        # A model that has seen no text without a label rates a contract's other clauses too highly.
        lowest = 0.2 if answers.any(axis=1).all() else 0.04
        return np.tile(np.geomspace(0.5, lowest, len(SETTINGS)), (count, 1))
    fitted = fit_thresholds(scores[answers], np.nonzero(answers)[1], np.zeros(count, bool))
    return fitted.astype(float).clip(LOWEST_SCORE, 0.5)
