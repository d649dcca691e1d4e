import pytest

from reviewer.matter.highlights import Highlight
from reviewer.matter.listed_clauses import ListedType, _ticked


def reopened(name, earlier_state):
    member = Highlight(name, name, 0, 5, "words", "model", 50, redrafted=True, earlier_state=earlier_state)
    return ListedType(name, (member,))


@pytest.mark.parametrize("kept", ["accepted", "flagged"])
def test_a_reopened_clause_does_not_tick_a_type_that_was_left_unticked(kept):
    types = [reopened("Cap", kept), reopened("Indemnity", "rejected"), reopened("New", "undecided")]
    assert _ticked(types, likely=["Cap", "Indemnity", "New"]) == ["Cap", "New"]


def test_a_reopened_clause_that_was_rejected_still_offers_its_likely_type():
    types = [reopened("Cap", "rejected"), reopened("Indemnity", "rejected")]
    assert _ticked(types, likely=["Cap"]) == ["Cap"]
