import pytest
from hypothesis import given
from hypothesis import strategies as st

from reviewer.matter.words import Run, redline, wording_of, words_of

CAP = "Supplier shall be liable for the Fees paid, up to $1,000."


def test_spacing_and_typography_make_no_difference():
    assert wording_of("Buyer’s  “ﬁnal”\nnon–compete") == wording_of('Buyer\'s "final" non-compete')


@pytest.mark.parametrize(
    ("old", "new"),
    [("shall be", "shall not be"), ("1,000", "1.000"), ("$", "£"), ("Fees", "fees"), ("paid,", "paid")],
)
def test_any_other_change_is_another_wording(old, new):
    assert wording_of(CAP.replace(old, new)) != wording_of(CAP)


def test_one_word_is_all_that_the_redline_marks():
    changed = [run for run in redline(CAP, CAP.replace("shall be", "shall not be")) if run.kind != "plain"]
    assert changed == [Run("inserted", " not")]


def test_a_sum_is_changed_as_a_whole():
    changed = [run for run in redline(CAP, CAP.replace("1,000", "1,000,000")) if run.kind != "plain"]
    assert changed == [Run("deleted", "1,000"), Run("inserted", "1,000,000")]


passages = st.lists(st.sampled_from(["the", "not", "Supplier", "liable", ",", "30", "é", "days"])).map(
    " ".join
)


@given(passages, passages)
def test_both_wordings_can_be_read_from_a_redline(old, new):
    runs = redline(old, new)
    for text, hidden in ((old, "inserted"), (new, "deleted")):
        assert words_of(" ".join(run.text for run in runs if run.kind != hidden)) == words_of(text)
