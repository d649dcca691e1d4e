from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from reviewer.answers.proposal import Proposal, trimmed
from reviewer.documents.document import Document
from reviewer.errors import UserError
from reviewer.matter.conclusions import Conclusion
from reviewer.matter.proposed_wording import save_proposal, saved_proposals

PAY = "Pay within 15 days."
TEXT = f"Fees\n\n{PAY}\n\nTax is extra."


def contract(text, edit=None):
    said = {topic: Conclusion(value, "Ann", "") for topic, value in edit.conclusions.items()} if edit else {}
    return SimpleNamespace(document=Document("txt", text), conclusions=said)


def longer_to_pay(reviewed=None, seen=TEXT):
    proposal = Proposal(TEXT.index(PAY), TEXT.index(PAY) + len(PAY), "Pay within 45 days.")
    return save_proposal(reviewed or contract(TEXT), seen, proposal, "Payment")


def test_a_proposal_follows_its_unchanged_paragraph():
    text = f"A cover page, now read. 15 days.\n\n{TEXT}"
    [saved] = saved_proposals(contract(text, longer_to_pay()))
    assert (saved.stale, saved.proposal) == (False, Proposal(text.rindex("15"), text.rindex("15") + 2, "45"))


@pytest.mark.parametrize("text", [TEXT.replace("days.", "days. Or else."), f"{TEXT}\n\n{PAY}", "Fees"])
def test_a_proposal_is_stale_once_its_paragraph_is_changed_repeated_or_gone(text):
    assert [each.stale for each in saved_proposals(contract(text, longer_to_pay()))] == [True]


def test_wording_for_a_text_that_has_since_changed_is_refused():
    with pytest.raises(UserError, match="text has changed"):
        longer_to_pay(contract(f"New.\n\n{TEXT}"))


def test_two_proposals_cannot_change_the_same_words():
    with pytest.raises(UserError, match="already proposed"):
        longer_to_pay(contract(TEXT, longer_to_pay()))


@given(*[st.text("ab .\n", max_size=12)] * 2)
def test_trimming_keeps_the_change(old, new):
    cut = trimmed(Proposal(0, len(old), new), old)
    assert cut.start <= cut.end and old[: cut.start] + cut.wording + old[cut.end :] == new
