import pytest

from reviewer.cascade.facts import fact_value

NOTICE = "Notice Period To Terminate Renewal"
RENEWAL = (
    "It renews for successive one (1) year terms unless a party gives ninety (90) days' prior written notice."
)


@pytest.mark.parametrize(
    ("clause", "quote", "value"),
    [
        ("Agreement Date", "March 4, 2021", "2021-03-04"),
        ("Agreement Date", "4th day of  MARCH,\n2021", "2021-03-04"),
        ("Agreement Date", "twenty-first day of Sept. 1999", "1999-09-21"),
        ("Agreement Date", "25/03/2021", "2021-03-25"),
        ("Agreement Date", "3/25/2021", "2021-03-25"),
        ("Effective Date", "It takes effect on 1 April 2025 and ends on 31 March 2028.", "2025-04-01"),
        ("Expiration Date", "It takes effect on 1 April 2025 and ends on 31 March 2028.", "2028-03-31"),
        ("Renewal Term", RENEWAL, "1 year"),
        (NOTICE, RENEWAL, "90 days"),
        ("Governing Law", "The laws of the State of New York apply, in the courts of Texas.", "New York"),
        ("Governing Law", "It is subject to the laws of the Federal Republic of Germany.", "Germany"),
        (
            "Governing Law",
            "The laws of the United States and the State of West Virginia apply.",
            "West Virginia",
        ),
        ("Governing Law", "It is made in Nevada and governed by the laws thereof.", "Nevada"),
        ("Governing Law", "Swiss law governs.", "Switzerland"),
        ("Insurance", "It starts on March 4, 2021.", None),
    ],
)
def test_values(clause, quote, value):
    assert fact_value(clause, quote) == value


@pytest.mark.parametrize(
    ("clause", "quote"),
    [
        ("Agreement Date", "03/04/2021"),
        ("Agreement Date", "3/25/21"),
        ("Agreement Date", "___ day of March, 2021"),
        ("Agreement Date", "February 30, 2021"),
        ("Expiration Date", "It starts on March 4, 2021 and lasts five years."),
        ("Expiration Date", "It ends on the earlier of completion or its expiry on March 4, 2021."),
        (NOTICE, "Give notice no more than 120 days and at least 60 days before the end."),
        ("Governing Law", "The laws of [***] apply, in the courts of Texas."),
    ],
)
def test_what_is_uncertain_is_given_as_written(clause, quote):
    assert fact_value(clause, quote) == quote
