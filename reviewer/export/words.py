"""What every export calls things."""

from reviewer.matter.decisions import State
from reviewer.matter.highlights import Highlight

LEGEND = "PRIVILEGED AND CONFIDENTIAL – LAWYER’S WORK PRODUCT – INTERNAL"
SOFTWARE = "Reviewer (software)"
STATES: dict[State, str] = {
    "accepted": "Accepted",
    "flagged": "Flagged",
    "rejected": "Rejected",
    "undecided": "Undecided suggestion",
}
SUGGESTIONS = "An undecided suggestion was made by software, and no lawyer has confirmed it."


def short_value(highlight: Highlight) -> str:
    """A key fact's value, unless it only repeats the quote."""
    value = highlight.value or ""
    return "" if value.split() == highlight.quote.split() else value
