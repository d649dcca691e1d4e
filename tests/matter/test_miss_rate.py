"""The stated rate of misses comes from the model's own tests, and never from the slider."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from reviewer.answers.playbook import Playbook
from reviewer.cascade.card import ClauseType, ModelCard, TaughtType, read_card
from reviewer.cascade.findings import SETTINGS
from reviewer.export.wording import recall_basis
from reviewer.matter.miss_rate import miss_rate
from reviewer.shipped import CLAUSE_MODEL


def measured(name, found, examples=100):
    return ClauseType(name, "", "sentences", examples, {"90": found, "98": examples} if examples else {})


def taught(kind, new):
    return TaughtType(**vars(kind), model="Ours", measured_on="our leases", new=new)


@pytest.mark.parametrize(
    ("found", "words"),
    [
        (100, "none of 100 clauses"),
        (94, "about 1 clause in 16"),
        (70, "about 3 clauses in 10"),
        (63, "about 37 clauses in 100"),
        (50, "about 1 clause in 2"),
    ],
)
def test_one_setting_gives_each_model_its_own_figure(found, words):
    assert miss_rate([measured("Rent", found)], 90) == words


@given(st.integers(20, 5000), st.floats(0, 1))
def test_the_fraction_never_flatters(examples, share):
    missed = max(round(examples * share), 1)
    words = miss_rate([measured("Rent", examples - missed, examples)], 90)
    part, whole = map(int, re.findall(r"\d+", words.replace(",", "")))
    assert missed * whole <= part * examples < 2 * missed * whole


def test_too_few_test_clauses_give_no_figure():
    assert miss_rate([], 90) == miss_rate([measured("Rent", 0, 0), measured("Term", 19, 19)], 90) == ""


def test_only_a_playbooks_types_count_and_its_red_flags_at_the_same_setting():
    types = [measured("Rent", 80), measured("Break", 70), measured("Term", 0)]
    playbook = Playbook("Leases", types={"Rent": "", "Break": "red flag"})
    assert miss_rate(types, 90, playbook) == "about 1 clause in 4"


def test_the_shipped_model_has_a_figure_at_every_setting():
    assert all(miss_rate(read_card(CLAUSE_MODEL).types, setting) for setting in SETTINGS)


def test_an_export_gives_each_models_figure_and_names_what_has_none():
    def basis(*types):
        card = ModelCard("id", "Finder", "filed contracts", (*types, measured("Not exported", 0)))
        return recall_basis(card, [kind.name for kind in types], 90)

    rent, term = measured("Rent", 80), measured("Term", 0, 0)
    assert basis(term) == "90%. Not measured for: Term."
    assert basis(rent, term, taught(measured("Break", 50), new=True)) == (
        "90%. In tests it missed about 1 clause in 5. Measured on filed contracts. In tests the model “Ours” "
        "missed about 1 clause in 2. Measured on our leases. Not measured for: Term."
    )
    assert "1 clause in 5, before it was adapted." in basis(taught(rent, new=False))
