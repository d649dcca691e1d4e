from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from reviewer.documents.word.read import read_word
from reviewer.matter.drafts.draft_changes import compare_drafts
from reviewer.matter.drafts.text_edits import edits_between, squeezed
from reviewer.matter.proposed_wording import SavedProposal
from tests.matter.drafts.replies import PARAGRAPHS, change, new_paragraph, tracked, typed_over, word_file

FIRST = word_file()
INDEMNITY = "Vendor shall not settle any claim against Customer."
OURS = {
    "cap": change(FIRST, "3 months", "12 months"),
    "indemnity": new_paragraph(FIRST, "before the claim.", INDEMNITY),
    "law": change(FIRST, "Texas", "New York"),
}
SENT = tracked(FIRST, "Us", *OURS.values())
ACCEPTED = word_file(
    [
        *PARAGRAPHS[:2],
        PARAGRAPHS[2].replace("3 m", "12 m"),
        INDEMNITY,
        PARAGRAPHS[3],
        PARAGRAPHS[4].replace("Texas", "New York"),
    ]
)


def compared(reply, ours=None, earlier=FIRST):
    saved = [SavedProposal(name, each, name, "", "Us", False) for name, each in (ours or {}).items()]
    return compare_drafts(read_word(earlier), read_word(reply), saved)


def words(change):
    return [(kind, text.strip()) for kind, text in change.redline if kind != "plain"]


def untracked(changes):
    return [words(each) for each in changes if each.untracked]


def responses(changes):
    return {each.subject: each.response for each in changes if each.response}


def test_a_change_has_its_place_and_the_words_around_it():
    payment, term = compared(typed_over(word_file(term="24 months"), "30 days", "10 days"))
    assert payment.place == "§ 1 Fees"
    assert "each invoice within 3010 days" in "".join(run.text for run in payment.redline)
    assert term.place.endswith("Renewal Term")
    assert words(term) == [("deleted", "36"), ("inserted", "24")]


def test_an_untracked_change_is_told_from_a_tracked_one_in_the_same_sentence():
    reply = typed_over(
        tracked(FIRST, "Them", change(FIRST, "30 days", "10 days")), "shall pay", "shall prepay"
    )
    silent, open_one = compared(reply)
    assert (silent.untracked, words(silent)) == (True, [("deleted", "pay"), ("inserted", "prepay")])
    assert (open_one.untracked, open_one.authors) == (False, ("Them",))
    assert read_word(reply).text[silent.start : silent.end] == "prepay"


def test_a_paragraph_deleted_with_tracking_is_not_called_out_but_one_without_is():
    [gone] = compared(tracked(FIRST, "Them", change(FIRST, PARAGRAPHS[3], "")))
    assert not gone.untracked
    [gone] = compared(word_file([*PARAGRAPHS[:3], PARAGRAPHS[4].replace("4.", "3.")]))
    assert (gone.untracked, gone.place) == (True, "After § 2 Liability")
    assert "inspect the records" in words(gone)[0][1]


@pytest.mark.parametrize("reply", [SENT, ACCEPTED], ids=["still tracked", "accepted"])
def test_our_own_proposals_are_no_changes_of_theirs(reply):
    changes = compared(reply, OURS)
    assert [(each.response, each.untracked) for each in changes] == [("taken", False)] * 3
    assert read_word(reply).text[changes[1].start : changes[1].end] == INDEMNITY


def test_proposals_are_taken_changed_or_dropped():
    kept = tracked(FIRST, "Us", OURS["cap"], OURS["law"])
    changes = compared(tracked(kept, "Them", change(kept, "12 months", "6 months")), OURS)
    assert responses(changes) == {"cap": "changed", "indemnity": "dropped", "law": "taken"}
    assert (words(changes[0]), changes[0].authors) == ([("deleted", "12"), ("inserted", "6")], ("Them",))
    assert not untracked(changes)


@pytest.mark.parametrize("reply", [SENT, ACCEPTED], ids=["still tracked", "accepted"])
def test_a_word_slipped_out_of_our_wording_is_called_out(reply):
    changes = compared(typed_over(reply, "shall not settle", "shall settle"), OURS)
    assert untracked(changes) == [[("deleted", "not")]]
    assert responses(changes)["indemnity"] == "changed"


def test_a_proviso_after_our_wording_changes_it():
    reply = typed_over(ACCEPTED, INDEMNITY, f"{INDEMNITY} This does not apply to patents.")
    assert responses(compared(reply, OURS))["indemnity"] == "changed"


def test_a_deletion_of_ours_beside_an_insertion_is_dropped_with_it():
    ours = {"indemnity": OURS["indemnity"], "audit": change(FIRST, PARAGRAPHS[3], "")}
    assert [(each.response, each.untracked) for each in compared(FIRST, ours)] == [("dropped", False)]


def test_changes_that_were_already_pending_are_not_called_out_unless_they_vanish():
    second = tracked(FIRST, "Them", change(FIRST, "30 days", "10 days"))
    third = tracked(second, "Them", change(second, "Texas", "Utah"))
    assert [each.untracked for each in compared(third, earlier=second)] == [False]
    assert untracked(compared(FIRST, earlier=second)) == [[("deleted", "10"), ("inserted", "30")]]


def test_a_bullet_that_word_gives_to_a_new_paragraph_is_no_change():
    reply = typed_over(ACCEPTED, INDEMNITY, f"●</w:t><w:tab/><w:t>{INDEMNITY}")
    assert responses(compared(reply, OURS))["indemnity"] == "taken"


def test_only_a_word_file_is_blamed_for_not_tracking():
    [only] = compare_drafts(read_word(FIRST), replace(read_word(word_file(term="1 year")), kind="txt"))
    assert not only.untracked


def test_a_changed_header_is_listed():
    [header] = compared(word_file(header="Binding"), earlier=word_file(header="Subject to contract"))
    assert (header.place, words(header)[-1]) == ("Header", ("inserted", "Binding"))


TEXTS = st.lists(
    st.sampled_from(["Pay ", "the ", "fees", ". ", ".\n\n", ";\n\n", "Not ", "12 "]), max_size=40
).map("".join)


@settings(max_examples=150, derandomize=True, deadline=None)
@given(TEXTS, TEXTS)
def test_the_edits_turn_one_text_into_the_other(old, new):
    pieces, at = [], 0
    for (start, end), span in edits_between(old, new):
        assert at <= start <= end
        pieces += [old[at:start], new[slice(*span)]]
        at = end
    assert squeezed("".join(pieces) + old[at:]) == squeezed(new)
