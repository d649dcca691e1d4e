from difflib import SequenceMatcher

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from reviewer.matter.drafts import sequence_matching
from reviewer.matter.drafts.text_diff import Run, redline, wording_of, words_of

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


@given(st.randoms(use_true_random=True), st.sampled_from([2, 30, 5000]))
@settings(max_examples=25, deadline=None)
def test_the_matches_of_long_sequences_are_true_and_in_order(chance, variety):
    old = [chance.randrange(variety) for _ in range(700)]
    new = list(old)
    for _ in range(chance.randrange(12)):
        at = chance.randrange(len(new))
        new[at : at + chance.randrange(40)] = old[: chance.randrange(200)]
    i = j = 0
    for a, b, size in sequence_matching.matches(old, new):
        assert min(a - i, b - j, size - 1) >= 0
        assert old[a : a + size] == new[b : b + size]
        i, j = a + size, b + size


@pytest.mark.parametrize("every", [1, 10])
def test_a_long_price_table_is_redlined_price_by_price_with_linear_work(monkeypatch, every):
    work = []

    def counted(_, old, new, **options):
        work.append(len(old) * len(new))
        return SequenceMatcher(None, old, new, **options)

    def table(rise):
        return "\n".join(f"SKU{n} Widget each ${5 + n % 9 + rise * (n % every == 0)}" for n in range(5000))

    monkeypatch.setattr(sequence_matching, "SequenceMatcher", counted)
    inserted = [run.text for run in redline(table(0), table(100)) if run.kind == "inserted"]
    assert inserted == [str(105 + n % 9) for n in range(0, 5000, every)]
    assert sum(work) < 300 * 5000
