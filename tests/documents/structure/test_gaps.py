import pytest

from reviewer.documents.structure.gaps import gaps_in, has_redaction

CASES = {
    "redacted": [
        "[***] days",
        "a fee of [ * ]",
        "[…***…]",
        "$*****",
        "[Redacted]",
        "[Confidential Treatment Requested]",
    ],
    "unfilled": [
        "dated ________",
        "within [ ] days",
        "$[●] a year",
        "[Company Name]",
        "[insert the address to which all notices must be sent]",
        "in {governing_law}",
        "Click or tap here to enter text.",
    ],
    "unticked": ["☒ Annual ☐ Monthly", "[ ] Monthly", "Pay [X] yearly or [ ] monthly"],
    "": [
        "☒ Annual",
        "[Reserved]",
        "[Signature page follows]",
        "under Section 9.2 [Indemnity]",
        "price * quantity [1] (see item (xx))",
        "Fees............ 12",
        "shall seek confidential treatment and may redact it",
    ],
}


@pytest.mark.parametrize(
    ("gap", "quote"), [(gap, quote) for gap, quotes in CASES.items() for quote in quotes]
)
def test_each_kind(gap, quote):
    assert gaps_in(quote) == tuple(gap.split())


def test_several_at_once():
    assert gaps_in("☐ Pay [***] by ____") == ("redacted", "unfilled", "unticked")


@pytest.mark.parametrize(
    "words", ["[***]", "* * *", "█", "■■", "REDACTED", "(text redacted)", "[a]", "2 * 3", "■"]
)
def test_the_quick_search_for_redactions_agrees(words):
    text = f"The fee (see above) is {words} a year."
    assert has_redaction(text) == ("redacted" in gaps_in(text))
