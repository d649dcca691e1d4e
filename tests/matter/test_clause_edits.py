"""One key decides a clause."""

import pytest

from reviewer.answers.playbook import Playbook, general_playbook
from reviewer.errors import UserError
from reviewer.matter import clause_edits, edits, setup
from reviewer.matter.answering import answer_edits
from reviewer.matter.contract_view import answer_sheet, playbook_of
from tests.matter.samples import do, listed
from tests.matter.supply import add_supply

ASSIGNMENT, CONTROL = "Anti-Assignment", "Change Of Control"


@pytest.fixture
def file(matter):
    return add_supply(matter)


def clause_of(matter, file, name, setting=90):
    return next(each for each in listed(matter, file, setting).clauses if each.type(name))


def decide(matter, file, name, state, ticked=None):
    clause = clause_of(matter, file, name)
    ticked = clause.ticked if ticked is None else ticked
    do(matter, file, clause_edits.decide_clause, clause, state, ticked, clause.answers_for(ticked))
    return clause_of(matter, file, name)


def states(clause):
    return {each.name: (each.state, each.deliberate) for each in clause.types}


def settled(matter, file):
    return {id for id, each in answer_sheet(matter.file(file), matter.setup).answers.items() if each.settled}


def test_accepting_is_one_step_that_confirms_the_ticked_types_and_their_answers_alone(matter, file, reopen):
    before = listed(matter, file)
    clause = decide(matter, file, ASSIGNMENT, "accepted")
    assert states(clause) == {ASSIGNMENT: ("accepted", True), CONTROL: ("rejected", False)}
    assert (clause.state, settled(matter, file)) == ("accepted", {"assignment_consent"})
    matter = reopen()
    matter.step(back=True)
    assert listed(matter, file) == before and matter.step_labels()[0] is None


def test_ticking_another_type_confirms_it_too_and_unticking_takes_its_answer_back(matter, file):
    decide(matter, file, ASSIGNMENT, "accepted", [ASSIGNMENT, CONTROL])
    assert settled(matter, file) == {"assignment_consent", "change_of_control_of"}
    clause = decide(matter, file, ASSIGNMENT, "accepted", [CONTROL])
    assert states(clause) == {ASSIGNMENT: ("rejected", False), CONTROL: ("accepted", True)}
    assert settled(matter, file) == {"change_of_control_of"}


def test_rejecting_means_only_the_ticked_types_and_leaves_no_answer(matter, file):
    decide(matter, file, ASSIGNMENT, "accepted")
    clause = decide(matter, file, ASSIGNMENT, "rejected")
    assert states(clause) == {ASSIGNMENT: ("rejected", True), CONTROL: ("rejected", False)}
    assert clause.ticked == (ASSIGNMENT,) and matter.file(file).answers_stale
    assert answer_sheet(matter.file(file), matter.setup).answers["assignment_consent"].state == "cannot tell"


def test_flagging_confirms_nothing_and_reopening_leaves_no_trace(matter, file):
    assert decide(matter, file, ASSIGNMENT, "flagged").state == "flagged"
    assert not settled(matter, file)
    decide(matter, file, ASSIGNMENT, "accepted")
    assert decide(matter, file, ASSIGNMENT, "undecided").state == "undecided"
    assert not matter.load(file).decisions and not matter.load(file).conclusions


def test_accepting_needs_a_tick_and_can_add_a_type(matter, file):
    with pytest.raises(UserError, match="Tick"):
        decide(matter, file, ASSIGNMENT, "accepted", [])
    clause = decide(matter, file, ASSIGNMENT, "accepted", ["Exclusivity"])
    assert (clause.state, clause.ticked) == ("accepted", ("Exclusivity",))


def test_dismissal_closes_only_the_weak_clauses_that_were_listed(matter, file):
    do(matter, file, clause_edits.dismiss_clauses, listed(matter, file).weak_undecided)
    assert states(clause_of(matter, file, "Audit Rights")) == {"Audit Rights": ("rejected", False)}
    assert [each.ticked for each in listed(matter, file, 98).weak_undecided] == [("Insurance",)]


def test_a_note_and_a_risk_go_with_the_type_that_was_meant(matter, file):
    do(matter, file, clause_edits.note_clause, clause_of(matter, file, CONTROL), CONTROL, "Ask tax")
    do(matter, file, clause_edits.rate_clause, clause_of(matter, file, CONTROL), ASSIGNMENT, "high")
    clause = decide(matter, file, ASSIGNMENT, "accepted")
    assert [(x.name, x.note, x.risk) for x in clause.types] == [
        (ASSIGNMENT, "", "high"),
        (CONTROL, "Ask tax", ""),
    ]


def test_passages_decided_differently_within_a_clause_each_keep_their_decision(matter, file):
    best, second, _ = clause_of(matter, file, ASSIGNMENT).type(ASSIGNMENT).members
    for member, state in ((best, "accepted"), (second, "rejected")):
        do(matter, file, edits.decide, [member.key], state)
        do(matter, file, edits.set_note, member.key, state)
    listed_type = decide(matter, file, ASSIGNMENT, "accepted").type(ASSIGNMENT)
    assert listed_type.mixed and listed_type.note == "accepted\nrejected"
    assert [each.state for each in listed_type.members] == ["accepted", "rejected", "accepted"]


def test_the_cached_counts_agree_with_the_list_under_any_playbook_and_setting(matter, file):
    narrow = Playbook("Narrow", types={CONTROL: "red flag", "Insurance": "red flag"})
    decide(matter, file, "Cap On Liability", "flagged")
    do(matter, file, edits.decide, [clause_of(matter, file, ASSIGNMENT).members[0].key], "rejected")
    do(matter, file, answer_edits.confirm_summary, ())
    totals = []
    for playbook in (general_playbook(), narrow):
        matter.arrange(lambda now, playbook=playbook: setup.save_playbook(now, playbook))
        tally = matter.file(file).tally_under(playbook_of(matter.file(file), matter.setup))
        for setting in (50, 80, 90, 98):
            listing = listed(matter, file, setting)
            assert (tally.shown(setting), tally.decided(setting)) == (listing.total, listing.decided)
            totals.append(listing.total)
        assert tally.flagged == 1
    assert totals == [3, 3, 4, 5, 1, 2, 2, 3]  # A red flag runs at the slider's setting like any other type.
