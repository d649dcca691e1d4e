"""Ends of a term that are not simply a date or a length."""

import pytest

from reviewer.answers.contract import answer_contract
from reviewer.cascade.findings import Finding
from reviewer.documents.document import Document

OPENING = (
    "PARTS AGREEMENT\n\nThis Parts Agreement is made on 10 February 2022 between Osprey Tools, Inc. "
    '("Seller") and Vell GmbH ("Buyer").\n\n'
)


def expiry(clause, definitions=""):
    text = f"{OPENING}{definitions}2. Term. {clause}"
    found = [Finding("Expiration Date", text.index(clause), len(text), 0.9, 50)]
    return answer_contract(Document("txt", text), found).values["expiry_date"]


@pytest.mark.parametrize(
    ("clause", "value"),
    [
        ("This Agreement continues until Buyer gives Seller written notice of termination.", "perpetual"),
        ("This Agreement shall commence on the date above and continue for two years.", "2024-02-09"),
        ("This Agreement shall end on the fifth anniversary of this Agreement.", "2027-02-10"),
        (
            "This Agreement shall expire on the earlier of closing or six months from 1 May 2022.",
            "2022-10-31",
        ),
        ("The term of this Agreement is 1.5t May 2022 to 315t May 2023 or until terminated.", None),
    ],
)
def test_words_that_settle_the_end(clause, value):
    assert expiry(clause) == value


@pytest.mark.parametrize(
    ("ending", "value"),
    [
        ("for so long as Buyer operates the mill", "perpetual"),
        ("until Buyer ceases to make the Products", "perpetual"),
        ("for so long as the Master Agreement is in force", None),
        ("until the works are completed", None),
    ],
)
def test_only_a_state_of_affairs_that_could_go_on_for_ever_gives_no_end_date(ending, value):
    assert expiry(f"This Agreement shall continue {ending}.") == value


def test_contract_years_that_follow_the_calendar_are_not_counted_as_whole_years():
    defined = '1. "Contract Year" means each period that ends on December 31.\n\n'
    assert expiry("This Agreement shall continue for five (5) Contract Years.", defined) is None
