"""Trains the section classifier, and cross-validates and calibrates it on documents kept out of training."""

import uuid
from collections.abc import Callable, Sequence

import numpy as np
from scipy import sparse
from sklearn.linear_model import LogisticRegression

from reviewer.cascade.candidates import probability
from reviewer.cascade.card import ClauseType, ModelCard
from reviewer.cascade.catalogue import catalogue
from reviewer.cascade.findings import SETTINGS
from reviewer.cascade.sections.model import (
    ScoreCalibration,
    SectionClassifier,
    calibration_inputs,
    slider_level,
)
from reviewer.cascade.tokens import Floats, Mask
from reviewer.errors import UserError
from reviewer.training.common.progress import TrainingProgress
from reviewer.training.data.rows import LabelledText
from reviewer.training.sections.examples import section_answers, type_names
from reviewer.training.sections.fit import fit_weights, vectorise
from reviewer.training.sections.recipe import SectionRecipe
from reviewer.training.sections.scores import SectionScore, score_types

KIND = "section-classifier"
_MEASURED_ON = "sections, without their headings, from sources that were kept out of training"
_HOPELESS = -0.9  # Calibration leaves out lower scores. They are nearly all, and nearly all are wrong.
_OFFSET_FREEDOM = 0.8  # How far a type's own offset may stray from the shared one.
_COMMON, _MOST_SCARCITY = 150, 3  # A type with fewer sections has its odds raised in proportion, up to this.
_UNFITTED = np.array([5, 0, 0], np.float32)  # The slopes, when too few examples were tested.
_SMALLEST_WEIGHT = 2  # Of 127. Dropping the smaller ones makes the file several times smaller.


def fit_section_classifier(
    rows: Sequence[LabelledText], recipe: SectionRecipe, progress: Callable[[TrainingProgress], None]
) -> tuple[SectionClassifier, list[SectionScore]]:
    """Returns the model, and how each type did in cross-validation."""
    names = type_names(rows)
    answers = section_answers(rows, names)
    if not (answers.judged & ~answers.right).any():
        raise UserError("The examples need at least two types, or one type and some texts that have none.")
    progress(TrainingProgress("Reading the examples", 0))
    vocabulary, vectors = vectorise([row.text for row in rows], answers.right, recipe.features)

    def fit(chosen: Mask, turn: int) -> tuple[Floats, Floats]:
        def report(done: float) -> None:
            stage = "Testing" if turn < recipe.folds else "Learning"
            progress(TrainingProgress(stage, (turn + done) / (recipe.folds + 1)))

        right, judged = answers.right[chosen], answers.judged[chosen]
        return fit_weights(vectors[chosen], right, judged, recipe.cost, recipe.seed, report)

    # A document that has nothing to test on is always learned from.
    folds = np.where(
        np.isin(answers.groups, answers.groups[answers.testable]), answers.groups % recipe.folds, -1
    )
    scores = np.full(answers.right.shape, -2, np.float32)
    for fold in range(recipe.folds):
        if 0 < (folds == fold).sum() < len(rows):
            weights, biases = fit(folds != fold, fold)
            scores[folds == fold] = vectors[folds == fold] @ weights + biases
    lengths = [len(row.text.split()) for row in rows]
    # A type is another's rival if most of its examples are known not to be of the other.
    wrong = answers.judged & ~answers.right
    rivals = 2 * (answers.right.T.astype("f") @ wrong.astype("f")) > answers.right.sum(axis=0)[:, None]
    inputs, tested = calibration_inputs(scores, lengths, rivals), answers.judged & answers.testable[:, None]
    chances = np.zeros_like(scores)
    for fold in range(recipe.folds):  # No example's probability comes from a calibration that saw it.
        slopes, offsets = _calibrate(inputs, answers.right, tested & (folds != fold)[:, None])
        chances[folds == fold] = probability(inputs[folds == fold] @ slopes + offsets)
    results = score_types(names, answers, chances)
    due = answers.right & answers.testable[:, None]
    types = tuple(_clause_type(each, chances[due[:, place], place]) for place, each in enumerate(results))
    trained_on = tuple(sorted({row.fingerprint for row in rows}))
    card = ModelCard(uuid.uuid4().hex[:12], recipe.name, _MEASURED_ON, types, KIND, trained_on)
    weights, biases = fit(np.ones(len(rows), bool), recipe.folds)
    scales = np.abs(weights).max(axis=0).clip(1e-6) / 127
    steps = np.rint(weights / scales).astype(np.int8)
    steps[np.abs(steps) < _SMALLEST_WEIGHT] = 0
    biases += np.asarray(vectors.mean(axis=0))[0] @ (weights - steps * scales)  # What rounding took away.
    calibration = ScoreCalibration(*_calibrate(inputs, answers.right, tested), rivals)
    return SectionClassifier(card, vocabulary, steps, scales, biases, calibration), results


def _calibrate(inputs: Floats, right: Mask, tested: Mask) -> tuple[Floats, Floats]:
    """Returns the slopes of a logistic regression that all types share, and an offset for each type."""
    rows, columns = np.nonzero(tested & (inputs[..., 0] > _HOPELESS))
    answers, types = right[rows, columns], right.shape[1]
    if min(answers.sum(), (~answers).sum()) < 20:
        return _UNFITTED, np.zeros(types, np.float32)
    own = sparse.csr_matrix(
        (np.full(len(rows), _OFFSET_FREEDOM), (np.arange(len(rows)), columns)), (len(rows), types)
    )
    model = LogisticRegression(solver="newton-cg").fit(
        sparse.hstack([inputs[rows, columns], own], "csr"), answers
    )
    slopes, offsets = np.split(model.coef_[0].astype(np.float32), [inputs.shape[-1]])
    # A type is scarce among the examples because of their sources, not because contracts lack it.
    scarcity = np.log(np.clip(_COMMON / (right & tested).sum(axis=0).clip(1), 1, _MOST_SCARCITY))
    return slopes, (offsets * _OFFSET_FREEDOM + model.intercept_[0] + scarcity).astype(np.float32)


def _clause_type(score: SectionScore, chances: Floats) -> ClauseType:
    description = catalogue()[score.name].description if score.name in catalogue() else ""
    if not score.measured:
        return ClauseType(score.name, description, "sections", 0, {})
    # A section is tested as though its contract had a better one of the type, so this errs low.
    levels = np.array([slider_level(chance) for chance in chances.tolist()])
    found = {str(setting): int((levels <= setting).sum()) for setting in SETTINGS}
    return ClauseType(score.name, description, "sections", score.sections, found)
