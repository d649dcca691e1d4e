"""The lawyer's corrections to a contract's parties."""

import pytest

from reviewer.answers.answer import Party
from reviewer.errors import UserError
from reviewer.matter.answering import answer_edits
from reviewer.matter.contract_view import answer_sheet
from tests.matter.samples import correct, do
from tests.matter.supply import ACME, BOREALIS, add_supply

RENAMED = Party("Acme Holdings, Inc.", ("Supplier",))
CUSTOMER = Party(BOREALIS, ("Customer",))


@pytest.fixture
def file(matter):
    return add_supply(matter)


def sheet(matter, file):
    return answer_sheet(matter.file(file), matter.setup)


def worked_out(matter, file):
    reviewed = matter.load(file)
    assert matter.file(file).answers_stale
    matter.readings.keep_proposals(reviewed, reviewed.make_proposals())
    assert not matter.file(file).answers_stale
    return sheet(matter, file)


def test_answers_are_worked_out_again_for_corrected_parties_and_undo_takes_them_back(matter, file):
    swapped = [Party(ACME, ("Customer",)), Party(BOREALIS, ("Supplier",))]
    do(matter, file, answer_edits.correct_parties, swapped, {})
    assert list(sheet(matter, file).parties) == swapped
    assert sheet(matter, file).values["assignment_consent"] is None
    assert worked_out(matter, file).values["assignment_consent"] == (BOREALIS,)
    matter.step(back=True)
    assert worked_out(matter, file).values["assignment_consent"] == (ACME,)


def test_our_side_and_settled_answers_follow_a_renamed_party_there_and_back(matter, file, reopen):
    do(matter, file, answer_edits.set_our_party, ACME)
    correct(matter, file, "liability_capped_for", "Supplier")
    do(matter, file, answer_edits.correct_parties, [RENAMED, CUSTOMER], {ACME: RENAMED.name})
    matter = reopen()
    answer = sheet(matter, file).answers["liability_capped_for"]
    assert (answer.value, answer.state, answer.side) == ((RENAMED.name,), "corrected", "protects us")
    do(matter, file, answer_edits.correct_parties, None, {})
    now = sheet(matter, file)
    assert (now.us.name, now.values["liability_capped_for"]) == (ACME, (ACME,))


def test_what_was_settled_about_a_removed_party_is_open_again(matter, file):
    do(matter, file, answer_edits.set_our_party, ACME)
    correct(matter, file, "liability_capped_for", "Supplier")
    correct(matter, file, "assignment_consent", "Customer")
    do(matter, file, answer_edits.correct_parties, [CUSTOMER], {})
    now = sheet(matter, file)
    assert now.answers["liability_capped_for"].state == "cannot tell" and not now.us_chosen
    assert now.values["assignment_consent"] == (BOREALIS,)


def test_saving_the_parties_unchanged_records_nothing(matter, file):
    do(matter, file, answer_edits.correct_parties, sheet(matter, file).parties, {})
    assert not matter.load(file).conclusions


@pytest.mark.parametrize(
    ("parties", "message"),
    [
        ([Party(" ", ("Supplier",))], "needs a name"),
        ([Party("Acme  Ltd"), Party("ACME LTD")], "listed twice"),
        ([Party("A" * 301)], "at most 300"),
        ([Party(f"Fund {number}") for number in range(101)], "at most 100"),
    ],
)
def test_a_list_that_cannot_be_used_is_refused(matter, file, parties, message):
    with pytest.raises(UserError, match=message):
        do(matter, file, answer_edits.correct_parties, parties, {})
