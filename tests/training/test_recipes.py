import json
import math
from dataclasses import asdict
from functools import partial

import pytest

from reviewer.errors import UserError
from reviewer.shipped import CLAUSE_MODEL
from reviewer.training.finder import recipe as finder
from reviewer.training.labeller.recipe import read_labeller_recipe
from reviewer.training.papers.lexgpt import recipe as pretraining
from reviewer.training.tagger import recipe as tagger

READERS = [
    (finder.read_recipe, {}),
    (finder.read_recipe, {"method": "published"}),
    (read_labeller_recipe, {}),
    (tagger.read_recipe, {}),
    (partial(pretraining.read_recipe, continuing=False), {}),
]


@pytest.fixture
def write(tmp_path):
    def write(keys, encoding="utf-8"):
        (tmp_path / "recipe.json").write_text(json.dumps(keys), encoding=encoding)
        return tmp_path / "recipe.json"

    return write


@pytest.mark.parametrize(("read", "method"), READERS)
def test_every_key_takes_its_default_and_refuses_nonsense(write, read, method):
    defaults = read(write(method))
    assert read(write(asdict(defaults) | method, "utf-16")) == defaults
    for key, default in asdict(defaults).items():
        for value in (-1, math.nan, math.inf, [1], 1 if isinstance(default, str) else "1"):
            with pytest.raises(UserError, match=f"“{key}” must be"):
                read(write(method | {key: value}))
    with pytest.raises(UserError, match="no key “epoch”"):
        read(write(method | {"epoch": 1}))
    with pytest.raises(UserError, match="cannot be read"):
        read(write([1]))


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"folds": 1}, "“folds” must be a whole number, at least 2, or 0."),
        ({"folds": 2.5}, "“folds” must be a whole number, at least 2, or 0."),
        ({"final_epochs": True}, "“final_epochs” must be a whole number, at least 0."),
        ({"kept": 98}, "“kept” must be a number, above 0 and at most 1."),
        ({"by_heading": "Notices"}, "“by_heading” must be a list of names."),
        ({"cross_fit": "yes"}, "“cross_fit” must be true or false."),
        ({"course": {"batch": 0}}, "In “course”: “batch” must be a whole number, at least 1."),
    ],
)
def test_a_bad_value_is_told_what_is_allowed(write, keys, message):
    with pytest.raises(UserError) as refusal:
        finder.read_recipe(write(keys))
    assert str(refusal.value) == message


def test_the_shipped_recipes_are_valid():
    assert finder.read_recipe(CLAUSE_MODEL / "recipe.json").course.epochs == 21
    assert tagger.read_recipe(CLAUSE_MODEL.with_name("contract-types") / "recipe.json").sure == 0.4
