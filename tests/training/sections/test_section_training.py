"""Training a section classifier on invented examples."""

import random

import pytest

from reviewer.documents.text.plain import read_plain
from reviewer.errors import UserError
from reviewer.training.data.rows import LabelledText
from reviewer.training.sections.examples import TRAINING_ONLY, section_answers
from reviewer.training.sections.recipe import SectionRecipe
from reviewer.training.sections.train import fit_section_classifier

WORDS = {
    "Mooring": "berth vessel harbour anchor quay",
    "Grazing": "cattle pasture fence herd meadow",
    "Milling": "flour grain grind wheat sack",
}
FILLER = "the party shall may each other under this agreement notice within days"


def examples(name, count, suffix=""):
    chance = random.Random(name)
    texts = (" ".join(chance.choices(f"{WORDS[name]} {FILLER}".split(), k=30)) for _ in range(count))
    return [LabelledText(text, (name,), f"{name} {number}{suffix}") for number, text in enumerate(texts)]


def fit(rows):
    return fit_section_classifier(rows, SectionRecipe("Ours", folds=2), lambda _: None)


def test_a_type_with_only_made_up_examples_is_found_but_not_measured():
    model, scores = fit(
        [*examples("Mooring", 40), *examples("Grazing", 40), *examples("Milling", 40, TRAINING_ONLY)]
    )
    assert {each.name: each.measured and each.f1 > 0.9 for each in scores} == {
        "Grazing": True,
        "Milling": False,
        "Mooring": True,
    }
    assert [kind.examples for kind in model.card.types] == [40, 0, 40]
    findings = model.scan(read_plain(b"Each sack of wheat grain shall be ground to flour.")).findings
    assert max(findings, key=lambda each: each.score).clause == "Milling"


def test_an_unsure_label_is_neither_right_nor_wrong():
    answers = section_answers([LabelledText("x", ("Mooring", "Grazing?"))], list(WORDS))
    assert answers.right.tolist() == [[True, False, False]]
    assert answers.judged.tolist() == [[True, False, True]]


def test_examples_of_one_type_alone_are_refused():
    with pytest.raises(UserError, match="at least two types"):
        fit(examples("Mooring", 5))
