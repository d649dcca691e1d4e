import pytest

from reviewer.answers.answer import Party
from reviewer.answers.questions import QUESTIONS_BY_ID as ASKED
from reviewer.answers.values import format_value, parse_value, sort_key
from reviewer.errors import UserError

EXPIRY = ASKED["expiry_date"]


@pytest.mark.parametrize(
    "typed",
    [
        *("2027-03-31", "31 Mar 2027", "March 31st, 2027", "31/3/27", "3/31/2027", "31.03.2027", "31-Mar-27"),
        *(" Wednesday, the 31st of march 2027. ", "2027/3/31", "31mar2027", "20270331", "Mar 31, 27"),
        *("2027 Mar 31", "31 03 2027", "31.3.27"),
    ],
)
def test_a_date_in_any_usual_spelling(typed):
    assert parse_value(EXPIRY, typed) == "2027-03-31"


@pytest.mark.parametrize(
    ("question", "typed", "message"),
    [
        ("expiry_date", "3/4/2027", "4 Mar 2027 or 3 Apr 2027"),
        ("expiry_date", "30 Feb 2027", "not a day in the calendar"),
        ("expiry_date", "March 2027", "not a date"),
        ("expiry_date", "before 1 May 2027", "not a date"),
        ("agreement_date", "perpetual", "not a date"),
        ("renewal_notice", "90", "not a period"),
        ("change_of_control_effect", "notice, panic", "not one of the choices"),
    ],
)
def test_what_is_unclear_is_asked_about(question, typed, message):
    with pytest.raises(UserError, match=message):
        parse_value(ASKED[question], typed)


@pytest.mark.parametrize(
    ("question", "value"),
    [
        ("expiry_date", "2027-03-04"),
        ("expiry_date", "perpetual"),
        ("expiry_date", None),
        ("renewal_notice", "1 month and 15 days"),
        ("renews_automatically", "no"),
        ("governing_law", "Ontario, Canada"),
        ("assignment_consent", ("Osprey, Inc.", "Vell AG")),
        ("assignment_consent", ()),
        ("change_of_control_effect", ("notice", "termination")),
    ],
)
def test_what_is_shown_reads_back(question, value):
    assert parse_value(ASKED[question], format_value(ASKED[question], value)) == value


def test_a_party_is_known_by_its_short_name():
    parties = [Party("Osprey, Inc.", ("Seller",)), Party("Vell AG")]
    assert parse_value(ASKED["assignment_consent"], "seller", parties) == ("Osprey, Inc.",)


def test_periods_sort_by_length_with_the_unknown_last():
    values = [None, "1 year", "90 days", "6 months"]
    ordered = sorted(values, key=lambda value: sort_key(ASKED["renewal_term"], value))
    assert ordered == ["90 days", "6 months", "1 year", None]
