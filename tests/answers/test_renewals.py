from datetime import date

import pytest

from reviewer.answers.renewals import key_dates

YEARLY = {
    "expiry_date": "2024-03-31",
    "renews_automatically": "yes",
    "renewal_term": "1 year",
    "renewal_notice": "90 days",
}


@pytest.mark.parametrize(
    ("changes", "as_of", "term_end", "deadline"),
    [
        ({}, "2024-03-31", "2024-03-31", "2024-01-01"),
        ({}, "2024-04-01", "2025-03-31", "2024-12-31"),
        ({}, "2026-10-01", "2027-03-31", "2026-12-31"),
        ({"renewal_notice": "3 months"}, "2026-10-01", "2027-03-31", "2026-12-31"),
        ({"renewal_term": "1 month", "renewal_notice": None}, "2031-05-02", "2031-05-31", "None"),
        ({"renewal_notice": "10 business days"}, "2024-01-01", "2024-03-31", "None"),
        ({"renewal_term": None}, "2026-10-01", "None", "None"),
        ({"renewal_term": "0 days"}, "2026-10-01", "None", "None"),
        ({"renews_automatically": "no"}, "2026-10-01", "2024-03-31", "None"),
        ({"expiry_date": "perpetual"}, "2026-10-01", "None", "None"),
    ],
)
def test_renewals_are_rolled_forward(changes, as_of, term_end, deadline):
    found = key_dates(YEARLY | changes, date.fromisoformat(as_of))
    assert (str(found.term_end), str(found.notice_deadline)) == (term_end, deadline)


def test_a_missed_deadline_shows_the_next_one():
    found = key_dates(YEARLY, date(2026, 1, 15))
    assert found.next_notice_deadline == date(2026, 12, 31)
    assert found.working == (
        "The first term ended on 31 Mar 2024. If nobody stopped it, 2 renewals of 1 year take it to "
        "31 Mar 2026. Notice of 90 days was due by 31 Dec 2025. The next chance is by 31 Dec 2026."
    )
