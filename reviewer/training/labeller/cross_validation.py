"""Calibrates a labelling model, and tests it on examples that neither it nor its calibration has seen."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from reviewer.cascade.card import ClauseType, Grain
from reviewer.cascade.findings import SETTINGS
from reviewer.cascade.sections.passages import LEAST_CHANCE
from reviewer.training.common.thresholds import fit_thresholds
from reviewer.training.data.folds import deal_folds
from reviewer.training.data.rows import LabelledText, Task
from reviewer.training.data.survey import Survey
from reviewer.training.labeller import calibration
from reviewer.training.labeller.calibration import Calibrator, decide, fit_familiarity, fit_scale
from reviewer.training.labeller.embeddings import (
    EmbeddingReader,
    exemplars_among,
    first_windows,
    fit_embedding_model,
    shipped_encoder,
)
from reviewer.training.labeller.fit_keywords import KeywordTrainer, fit_choice_keywords
from reviewer.training.labeller.headings import shipped_heading_model
from reviewer.training.labeller.keywords import KeywordModel
from reviewer.training.labeller.networks import Progress, on_all_cores, part_of
from reviewer.training.labeller.recipe import LabellerRecipe

FOLDS = 6  # The first is the test.
_PARTS = 4  # Of the test. Each is scored with calibration fitted on the others.
_FEWEST_FOR_SLIDER = 30  # Labels in the test, to set the slider by.
_FEWEST_FOR_RECALL = 20  # Of one label, to state its recall.
_SENTENCE = 45  # Words. If most examples are no longer, contracts are labelled sentence by sentence.
# Where calibration starts from, and stays when the test is small.
_KEYWORD_PRIOR: dict[Task, list[float]] = {
    "one": [0.9, 2, 0.8],
    "several": [0.9, 1.5, 0.5],
    "choice": [0.2] * 6 + [0],
}
_WITH_HEADINGS_PRIOR: dict[Task, list[float]] = {
    "one": [0.4, 1.5, 1.2, 2, 3, 3],
    "several": [0.7, 2, 0.5, 2, 0.2, 1.5],
}
_READER_PRIOR: dict[Task, list[float]] = {"one": [0.8], "several": [0.8], "choice": [1, 0, 0]}
_EMBEDDING_PRIOR: dict[Task, list[float]] = {"one": [0.85, 1.5, 1], "several": [0.7, 3, 1.5]}
# By the number of the generative model's features: the quick model's weight, its own, and the teacher's.
_BLEND_PRIOR = {1: [0.75, 0.3], 2: [0.5, 0.2, 0.4], 3: [0.5, 0.5, 0, 0]}  # The last is multiple choice.
_KEYWORD_SHARE = 0.3  # Of the quick model's time, where it has an encoder.


@dataclass(frozen=True)
class CrossValidation:
    """Examples, the quick model of them all, and evidence from models that had not seen each one."""

    task: Task
    labels: list[str]
    rows: tuple[LabelledText, ...]
    held: np.ndarray  # Which rows are the test.
    by_document: bool
    answers: np.ndarray
    keyword: np.ndarray
    likeness: np.ndarray
    keywords: KeywordModel
    fitted: np.ndarray | None  # Each example's logits from the keyword model that is tested.
    embedder: EmbeddingReader | None = None
    embedded: np.ndarray | None = None  # Of the test.

    @property
    def suspicion(self) -> np.ndarray:
        return self.keyword[..., 0].max(axis=1)

    @property
    def tested(self) -> list[LabelledText]:
        return [self.rows[i] for i in self.held]

    @property
    def grain(self) -> Grain:
        return "sentences" if np.median([len(r.text.split()) for r in self.rows]) <= _SENTENCE else "sections"


def hold_out(found: Survey, settings: LabellerRecipe, progress: Progress) -> CrossValidation:
    """Fits the quick model, once for each fold and once on everything."""
    rows, labels = found.rows, sorted(found.counts)
    folds, by_document = deal_folds(rows, FOLDS, settings.seed)
    answers, encodes = calibration.answers_of(rows, labels), bool(labels and settings.encoder)
    keyword = np.zeros((*answers.shape, len(_keyword_prior(found.task, encodes))), np.float32)
    likeness, fitted = np.zeros(answers.shape, np.float32), None
    progress(0)
    headings = shipped_heading_model() if encodes else None
    trainer = KeywordTrainer(found.task, rows, labels, headings) if labels else None
    for fold in range(folds.max() + 1):
        progress((_KEYWORD_SHARE if encodes else 1) * (fold + 1) / (folds.max() + 2))
        inside = folds == fold
        if trainer:
            model = trainer.fit(~inside)
            evidence = model.evidence_of(trainer.terms[inside], trainer.vectors[inside])
            fitted = fitted if fold else model.margins(trainer.terms, trainer.vectors)
        else:
            tested, taught = ([rows[i] for i in np.flatnonzero(side)] for side in (inside, ~inside))
            evidence = fit_choice_keywords(taught).evidence(tested, answers.shape[1])
        keyword[inside], likeness[inside] = evidence
    keywords = trainer.fit(folds >= 0) if trainer else fit_choice_keywords(rows)
    in_training = {rows[i].fingerprint for i in np.flatnonzero(folds)}
    first = np.flatnonzero(folds == 0)
    held = np.array([i for i in first if rows[i].fingerprint not in in_training] or first)
    validation = CrossValidation(
        found.task, labels, rows, held, by_document, answers, keyword, likeness, keywords, fitted
    )
    if not encodes:
        return validation
    return _with_embeddings(validation, part_of(progress, _KEYWORD_SHARE, 1 - _KEYWORD_SHARE))


def _with_embeddings(validation: CrossValidation, progress: Progress) -> CrossValidation:
    encoder, held = shipped_encoder(validation.task), validation.held
    chosen = exemplars_among(validation.answers, validation.suspicion)
    read = np.union1d(chosen, held)
    with on_all_cores() as each:
        vectors, owners = encoder([validation.rows[i].text for i in read], progress, each)
    openings = vectors[first_windows(owners)][np.searchsorted(read, chosen)]
    answers, taught, tested = validation.answers[chosen], ~np.isin(chosen, held), np.isin(read[owners], held)
    embedded = np.zeros((len(held), len(validation.labels), 2), np.float32)
    if taught.any():
        embedded = fit_embedding_model(openings[taught], answers[taught]).evidence(
            vectors[tested], owners[tested]
        )
    embedder = EmbeddingReader(encoder, fit_embedding_model(openings, answers))
    return replace(validation, embedder=embedder, embedded=embedded)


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
    prior = _keyword_prior(task, validation.keywords.headings is not None)
    scale = fit_scale(task, keyword, answers, absent[usable], prior, own=True)
    familiarity = fit_familiarity(likeness, answers) if validation.labels else calibration.Familiarity()
    calibrator = Calibrator(task, validation.labels, scale, familiarity)
    held = validation.held[kept]

    def next_stage(features: np.ndarray, prior: list[float]) -> calibration.LinearScale:
        so_far = calibrator.logits(validation.keyword[validation.held], validation.embedded)
        both = np.dstack([so_far, features])[kept]
        return fit_scale(task, both, validation.answers[held], absent[held], prior, own=False)

    if validation.embedded is not None:
        calibrator = replace(calibrator, embeddings=next_stage(validation.embedded, _EMBEDDING_PRIOR[task]))
    if read is not None:
        calibrator = replace(calibrator, blend=next_stage(read, _BLEND_PRIOR[read.shape[2]]))
    return calibrator


@dataclass(frozen=True)
class CrossValidationResult:
    calibrator: Calibrator
    given: list[tuple[str, ...]]  # To each tested row.
    thresholds: list[list[float]]
    types: tuple[ClauseType, ...]


def cross_validate(validation: CrossValidation, read: np.ndarray | None) -> CrossValidationResult:
    """Tests the blend, or the quick model alone when `read` is None."""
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
        chances = calibrator.chances(rows, calibrator.logits(keyword, validation.embedded, read))
        given[part] = decide(validation.task, chances, likeness, calibrator.familiarity)[part]
        scores[part] = (chances * calibrator.familiarity.chance(likeness))[part]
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


def _keyword_prior(task: Task, with_headings: bool) -> list[float]:
    return (_WITH_HEADINGS_PRIOR if with_headings else _KEYWORD_PRIOR)[task]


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
    return fitted.astype(float).clip(LEAST_CHANCE, 0.5)
