import pytest

from reviewer.answers.rights.caps import is_at_least, read_cap


@pytest.mark.parametrize(
    ("words", "normal"),
    [
        ("one million dollars ($1,000,000.00)", "$1,000,000"),
        ("£2.5 million in any year", "£2,500,000"),
        ("EUR 40,000", "€40,000"),
        ("CAD $75,000", "CAD 75,000"),
        ("fifty thousand dollars", "$50,000"),
        ("the fees paid in the twelve (12) months before the claim", "12 months' fees"),
        ("the charges paid in the preceding quarter", "3 months' fees"),
        ("the fees for the ninety (90) days before the claim", "3 months' fees"),
        ("0.25x the Fees paid or payable in the 12 month period before the claim", "0.25 × 12 months' fees"),
        ("125% of the annual charges", "1.25 × 12 months' fees"),
        ("six times the monthly fee", "6 months' fees"),
        ("the total amount paid under this Agreement", "all fees paid"),
        ("the price of the goods that gave rise to the claim", "fees for the item concerned"),
        ("$9,000 or a year's fees, whichever is less", "the lesser of $9,000 and 12 months' fees"),
        ("the greater of (a) the fees paid and (b) $5,000", "the greater of $5,000 and all fees paid"),
    ],
)
def test_a_cap_has_a_normal_form_that_reads_back(words, normal):
    assert str(read_cap(words)) == normal
    assert read_cap(normal) == read_cap(words)


@pytest.mark.parametrize(
    "words",
    [
        "$[***]",
        "{multiple}x the fees paid in 12 months",
        "the fees paid, up to $5,000",
        "$5,000 plus the fees paid",
        "the fees paid in the last six (9) months",
        "€1.000.000",
        "the greater of $5,000 and the Reserve",
        "the proceeds of its insurance",
        "two million five hundred thousand dollars",
        "one million dollars ($2,000,000)",
    ],
)
def test_a_formula_that_is_not_wholly_understood_is_not_read(words):
    assert read_cap(words) is None


@pytest.mark.parametrize(
    ("cap", "floor", "expected"),
    [
        ("3 months' fees", "12 months' fees", False),
        ("2 × 6 months' fees", "12 months' fees", True),
        ("all fees paid", "12 months' fees", True),
        ("$1m", "$1,000,000", True),
        ("£5,000,000", "$1,000,000", None),
        ("$5,000,000", "12 months' fees", None),
        ("the greater of $100 and 12 months' fees", "12 months' fees", True),
        ("the greater of $100 and 3 months' fees", "12 months' fees", None),
        ("the lesser of $100 and 12 months' fees", "$1,000", False),
        ("12 months' fees", "the greater of $100 and 12 months' fees", None),
    ],
)
def test_caps_are_compared_only_where_the_fees_do_not_matter(cap, floor, expected):
    assert is_at_least(read_cap(cap), read_cap(floor)) is expected
