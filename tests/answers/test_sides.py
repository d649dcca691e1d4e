import pytest

from reviewer.answers.answer import Party
from reviewer.answers.questions import QUESTIONS_BY_ID
from reviewer.answers.sides import describe_side, find_our_party, is_against_us

ACME = Party("Acme Tools, Inc.", ("Acme", "Supplier"))
SISTER = Party("Acme Tools Ltd", ("Guarantor",))
BOREALIS = Party("Boréalis & Sons S.A.", ("Receiving Party",))


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("ACME TOOLS INC", ACME),
        ("Acme Tools Corporation", ACME),
        ("acme", ACME),
        ("Borealis and Sons", BOREALIS),
        ("Borealis", BOREALIS),
        ("Acmeco", None),
        ("Tools", None),
    ],
)
def test_our_party_is_found_however_its_name_is_typed(name, expected):
    assert find_our_party([ACME, BOREALIS], [name]) == expected


def test_sister_companies_are_told_apart_or_else_not_guessed():
    assert find_our_party([ACME, SISTER], ["Acme Tools Ltd."]) == SISTER
    assert find_our_party([ACME, SISTER], ["Acme Tools"]) is None


def test_a_role_stands_in_only_when_no_name_was_given():
    assert find_our_party([ACME, BOREALIS], [" "], "recipient") == BOREALIS
    assert find_our_party([ACME, BOREALIS], ["Cobalt"], "recipient") is None
    assert find_our_party([ACME, BOREALIS], []) is None


@pytest.mark.parametrize(
    ("question", "value", "words"),
    [
        ("assignment_consent", (ACME.name,), "binds us"),
        ("assignment_consent", (BOREALIS.name,), "binds them"),
        ("assignment_consent", (ACME.name, BOREALIS.name), "mutual"),
        ("liability_capped_for", (ACME.name,), "protects us"),
        ("convenience_termination_by", (BOREALIS.name,), "their right"),
        ("assignment_consent", None, ""),
        ("assignment_consent", (), ""),
        ("change_of_control_effect", ("notice",), ""),
    ],
)
def test_an_answer_says_whom_it_touches(question, value, words):
    assert describe_side(QUESTIONS_BY_ID[question], value, ACME) == words
    assert describe_side(QUESTIONS_BY_ID[question], value, None) == ""


def test_only_what_is_known_to_be_in_our_favour_is_not_against_us():
    values = {"restricted_from_competing": (BOREALIS.name,), "liability_capped_for": (BOREALIS.name,)}
    assert not is_against_us("Exclusivity", values, ACME)
    assert is_against_us("Exclusivity", values, BOREALIS)
    assert is_against_us("Cap On Liability", values, ACME)
    assert not is_against_us("Cap On Liability", values, BOREALIS)
    assert is_against_us("Exclusivity", values, None)
    assert is_against_us("Change Of Control", values, ACME)
    assert is_against_us("Most Favored Nation", values, ACME)
