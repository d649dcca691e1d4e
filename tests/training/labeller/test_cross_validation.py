from dataclasses import replace

import numpy as np
import pytest
from scipy.special import softmax
from sklearn.metrics import f1_score

from reviewer.training.data.folds import deal_folds
from reviewer.training.data.rows import LabelledText
from reviewer.training.data.survey import survey
from reviewer.training.labeller.calibration import fit_scale
from reviewer.training.labeller.cross_validation import cross_validate, hold_out
from reviewer.training.labeller.metrics import confusions, score
from reviewer.training.labeller.recipe import LabellerRecipe
from tests.training.tiny import one_label_rows

KEYWORDS = LabellerRecipe(encoder="")


def test_documents_and_twin_texts_stay_together():
    rows = one_label_rows(150)
    rows.append(replace(rows[0], document="contract 7"))
    folds, by_document = deal_folds(rows, 6, 0)
    assert by_document and folds[0] == folds[-1]
    assert len({(row.document, fold) for row, fold in zip(rows, folds, strict=True)}) == 30


def test_one_document_is_parted_by_example_with_each_label_in_each_fold():
    rows = [replace(row, document="only") for row in one_label_rows(18)]
    folds, by_document = deal_folds(rows, 6, 0)
    assert not by_document
    assert len({(row.labels, fold) for row, fold in zip(rows, folds, strict=True)}) == 18


def test_random_labels_score_no_better_than_chance():
    random = np.random.default_rng(0)
    rows = [replace(row, labels=("ABC"[random.integers(3)],)) for row in one_label_rows(400)]
    validation = hold_out(survey(rows), KEYWORDS, lambda done: None)
    noise = random.normal(size=(len(validation.held), 3, 1))
    assert score("micro_f1", "one", validation.tested, cross_validate(validation, noise).given).low < 1 / 3


def test_recall_is_stated_once_there_are_enough_examples():
    outcome = cross_validate(hold_out(survey(one_label_rows(450)), KEYWORDS, lambda done: None), None)
    assert all(kind.examples >= 20 and kind.recall(90).found >= 0.85 for kind in outcome.types)
    assert (np.diff(outcome.thresholds) <= 0).all()


def test_calibration_undoes_overconfidence():
    random = np.random.default_rng(0)
    logits = random.normal(size=(3000, 4))
    answers = random.multinomial(1, softmax(logits, axis=1)).astype(bool)
    scale = fit_scale("one", 5 * logits[..., None], answers, np.zeros(answers.shape), [1], own=False)
    assert scale.weights[0] == pytest.approx(0.2, abs=0.02)


def test_macro_f1_counts_no_label():
    right, given = [("A",), ("A", "B"), (), (), ("B",)], [("a",), ("B",), (), ("A",), ()]
    rows = [LabelledText(str(i), labels) for i, labels in enumerate(right)]
    tables = ([["A" in str(x).upper(), "B" in x, not x] for x in side] for side in (right, given))
    assert score("macro_f1", "several", rows, given).value == pytest.approx(
        f1_score(*tables, average="macro"), abs=1e-4
    )
    mistakes = {(each.expected, each.given, each.texts) for each in confusions(rows, given)}
    assert mistakes == {("A", "none", ("1",)), ("none", "A", ("3",)), ("B", "none", ("4",))}
