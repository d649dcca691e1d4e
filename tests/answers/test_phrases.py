import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from reviewer.answers.phrases.dates import find_dates
from reviewer.answers.phrases.flat_text import FlatText
from reviewer.answers.phrases.options import without_unticked
from reviewer.answers.phrases.periods import find_periods


@pytest.mark.parametrize(
    ("words", "periods"),
    [
        ("forty-five (45) calendar days", ["45 days"]),
        ("45 (forty five) days", ["45 days"]),
        ("three hundred sixty-five days", ["365 days"]),
        ("a twenty-four-month term", ["24 months"]),
        ("one and a half years, 3 1/2 years or a year and a half", ["1.5 years", "3.5 years", "1.5 years"]),
        ("two years, three months and ten days", ["2 years and 3 months and 10 days"]),
        ("30 days and 60 days", ["30 days", "60 days"]),
        ("five (5) working days", ["5 business days"]),
        ("thirty (60) days", ["None"]),
        ("1,095 days", ["1095 days"]),
        ("the 2024 year, today or on Monday", []),
    ],
)
def test_periods(words, periods):
    assert [str(each.period) for each in find_periods(words)] == periods


@pytest.mark.parametrize(
    ("words", "days"),
    [
        ("the twenty-first day of Sept. 1999", ["1999-09-21"]),
        ("the 2nd of May, two thousand and twenty-one", ["2021-05-02"]),
        ("May 2, in the year Twenty Twenty-One", ["2021-05-02"]),
        ("25/03/2021 to 3/25/22", ["2021-03-25", "2022-03-25"]),
        ("03/04/2021", ["None"]),
        ("Section 4.1.12 may 12 times apply in March 2021", []),
    ],
)
def test_dates(words, days):
    assert [str(each.day) for each in find_dates(words)] == days


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.text("ab İ“.-\n\t\xa0", max_size=40))
def test_flat_offsets_lead_back_to_the_same_letters(source):
    flat = FlatText(source)
    assert len(flat.text) == len(flat.lower) == len(flat.lines)
    assert "  " not in flat.text
    for at, letter in enumerate(flat.text):
        if letter in "ab":
            start, end = flat.original(at, at + 1)
            assert (source[start:end], flat.flat(start)) == (letter, at)


def test_a_blank_in_a_sentence_is_not_an_unticked_option():
    text = "Pay within [ ] days of the invoice."
    assert without_unticked(text) == text
