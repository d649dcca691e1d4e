import shutil
from contextlib import ExitStack, closing
from dataclasses import replace
from itertools import permutations
from pathlib import Path
from tempfile import mkdtemp

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from reviewer.app.team.other_copy import read_other_copy
from reviewer.app.team.receiving import merge_into
from reviewer.matter import edits, setup
from reviewer.matter.answering.answer_edits import confirm_answers
from reviewer.matter.conclusions import CHECKED, REVIEWED
from reviewer.matter.contract_view import answer_sheet
from reviewer.matter.drafts.rereading import compare_readings
from reviewer.matter.matter import Matter
from reviewer.matter.team.merge import settled
from reviewer.matter.team.people import assign, assignments, mark_checked
from tests.matter.samples import LAW as LAW_WORDS
from tests.matter.samples import correct, decide, do, found, span
from tests.matter.team.copies import add_original, disagreements, fast, merge, open_share, send, state

CAP, LAW, AUDIT = TYPES = "Cap On Liability", "Governing Law", "Audit Rights"


@pytest.fixture
def bob(lead, tmp_path):
    with closing(open_share(send(lead, tmp_path / "out", "Bob", [1]).path)) as matter:
        yield matter


@pytest.fixture
def bring_back(lead, bob, tmp_path):
    return lambda: merge(lead, send(bob, tmp_path / "back").path)


def note(matter, clause, words):
    do(matter, 1, edits.set_note, found(matter, 1, clause).key, words)


def choose(matter, who):
    [only] = disagreements(matter)
    [side] = [each for each in only.sides if each.who == who]
    matter.exchange.settle(only.document, lambda work: settled(work, side.choices))
    matter.reload([only.document])


def merge_copy(matter, path):
    copy = read_other_copy(lambda action: action(matter), path, {}, lambda *_: None)
    return merge_into(matter, copy.incoming, lambda: None)


def test_a_merge_is_one_step_keeps_who_and_when_and_can_be_repeated(lead, bob, bring_back, sign):
    before = state(lead)
    sign("Bob", 3)
    decide(bob, 1, CAP)
    correct(bob, 1, "governing_law", "France")
    bob.arrange(lambda now: setup.save_question(now, "Signed?"))
    bob.arrange(lambda now: setup.set_acting_for(now, ["Someone Else"]))
    sign("Ann")
    assert bring_back().changed
    assert state(lead) == state(bob)
    assert (found(lead, 1, CAP).who, found(lead, 1, CAP).when[11:13]) == ("Bob", "03")
    assert ([each.label for each in lead.setup.questions], lead.setup.acting_for) == (["Signed?"], ())
    entries = lead.entry_numbers()
    assert not bring_back().changed
    assert lead.entry_numbers() == entries
    lead.step(back=True)
    assert (state(lead), lead.setup.questions) == (before, ())
    bring_back()
    assert state(lead) == state(bob)


def test_only_the_same_thing_changed_differently_is_a_disagreement(lead, bob, bring_back, sign):
    note(lead, CAP, "Ann's note")
    decide(lead, 1, LAW)
    decide(lead, 1, AUDIT)
    lead.step(back=True)
    sign("Bob", 1)
    for clause, verdict in ((CAP, "flagged"), (LAW, "accepted"), (AUDIT, "rejected")):
        decide(bob, 1, clause, verdict)
    bring_back()
    assert not disagreements(lead)
    assert (found(lead, 1, CAP).state, found(lead, 1, CAP).note) == ("flagged", "Ann's note")
    assert found(lead, 1, AUDIT).state == "rejected"


def test_a_later_change_wins_though_its_clock_is_behind(lead, bob, bring_back, sign, tmp_path):
    decide(lead, 1, CAP)
    merge(bob, send(lead, tmp_path / "more", "Bob", [1]).path)
    sign("Bob", 1)
    decide(bob, 1, CAP, "rejected")
    bring_back()
    assert (found(lead, 1, CAP).state, disagreements(lead)) == ("rejected", [])


def test_a_disagreement_outlasts_other_edits_and_a_choice_outlasts_another_merge(lead, bob, bring_back, sign):
    decide(lead, 1, CAP)
    sign("Bob", 20)
    decide(bob, 1, CAP, "rejected")
    sign("Ann")
    bring_back()
    assert found(lead, 1, CAP).state == "accepted"
    decide(lead, 1, CAP, "flagged")
    assert [(each.who, each.words) for each in disagreements(lead)[0].sides] == [
        ("Ann", "Flagged"),
        ("Bob", "Rejected"),
    ]
    choose(lead, "Ann")
    bring_back()
    assert (found(lead, 1, CAP).state, disagreements(lead)) == ("flagged", [])
    lead.step(back=True)
    assert len(disagreements(lead)) == 1


def test_both_notes_show_until_one_is_chosen(lead, bob, bring_back, sign):
    note(lead, CAP, "Too low")
    sign("Bob", 10)
    note(bob, CAP, "Market")
    bring_back()
    assert found(lead, 1, CAP).note == "Ann: Too low\n\nBob: Market"
    choose(lead, "Bob")
    assert (found(lead, 1, CAP).note, disagreements(lead)) == ("Market", [])


def test_a_review_stands_only_for_the_work_that_its_reviewer_saw(lead, bob, bring_back, sign):
    decide(lead, 1, CAP)
    sign("Bob")
    decide(bob, 1, CAP, "rejected")
    do(bob, 1, edits.mark_reviewed, 90)
    sign("Ann", 12)
    bring_back()
    assert lead.file(1).lapsed_review == "Changed since Bob marked it reviewed"
    choose(lead, "Bob")
    assert lead.file(1).conclusions[REVIEWED].who == "Bob"
    decide(lead, 1, LAW)
    do(lead, 1, mark_checked)
    assert [lead.file(1).conclusions[each].who for each in (REVIEWED, CHECKED)] == ["Bob", "Ann"]
    decide(lead, 1, AUDIT)
    assert not lead.file(1).conclusions.keys() & {REVIEWED, CHECKED}


def test_two_copies_of_a_matter_merge_with_the_contracts_that_each_added(lead, reopen, tmp_path):
    lead.close()
    shutil.copy(lead.path, other_path := tmp_path / "conflict.reviewer")
    lead = reopen()
    add_original(lead, "lease.txt")
    with closing(Matter(other_path)) as other:
        decide(other, 1, CAP)
        decide(other, add_original(other, "loan.txt"), LAW)
        other.arrange(lambda now: assign(now, [2], "Cy"))
        other.arrange(lambda now: setup.link_files(now, {1: setup.FamilyLink(2, "amendment")}))
    untouched = other_path.read_bytes()
    merge_copy(lead, other_path)
    assert [file.name for file in lead.files.values()] == ["supply.txt", "lease.txt", "loan.txt"]
    assert found(lead, 1, CAP).state == found(lead, 3, LAW).state == "accepted"
    assert (assignments(lead.setup), lead.setup.families) == ({3: "Cy"}, {1: (3, "amendment")})
    assert other_path.read_bytes() == untouched


_types = st.sampled_from(TYPES[:2])
_actions = st.one_of(
    st.tuples(st.just("decide"), _types, st.sampled_from(["accepted", "rejected", "flagged", "undecided"])),
    st.tuples(st.just("note"), _types, st.sampled_from(["", "one", "two", "three"])),
    st.tuples(st.just("answer"), st.just(""), st.sampled_from(["France", "Spain", ""])),
    st.tuples(st.sampled_from(["undo", "add", "review"]), st.just(""), st.just("")),
)


def act(matter, what, clause, words):
    {
        "decide": lambda: decide(matter, 1, clause, words),
        "note": lambda: note(matter, clause, words),
        "answer": lambda: correct(matter, 1, "governing_law", words),
        "undo": lambda: matter.step(back=True),
        "add": lambda: do(matter, 1, edits.add_clause, "Insurance", 0, 12),
        "review": lambda: do(matter, 1, edits.mark_reviewed, 90),
    }[what]()


def said(matter):
    """Returns each state, note and answer in a matter, as the list of disagreements words them."""
    decisions, _ = state(matter)
    words = {(x.key, x.state.capitalize()) for x in decisions.values() if x.state != "undecided"}
    words |= {(x.key, f"“{x.note}”") for x in decisions.values() if x.note}
    answer = matter.file(1).conclusions.get("answer/governing_law")
    return words | ({(None, answer.value["value"])} if answer else set())


@settings(max_examples=20, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(_actions, max_size=3), st.lists(st.lists(_actions, max_size=5), min_size=3, max_size=3))
def test_merges_in_any_order_give_the_same_matter_and_lose_nothing(sign, tmp_path, common, apart):
    folder = Path(mkdtemp(dir=tmp_path))
    with closing(fast(Matter(folder / "base.reviewer", create=True))) as base:
        add_original(base, "supply.txt")
        sign("Ann", 12)
        for action in common:
            act(base, *action)
        at_parting = said(base)
    paths, new_work = [folder / f"{name}.reviewer" for name in ("Bob", "Cy", "Di")], set()
    for path, actions, hour in zip(paths, apart, (3, 20, 3), strict=True):
        with closing(fast(Matter(shutil.copy(base.path, path)))) as copy:
            sign(path.stem, hour)
            for action in actions:
                act(copy, *action)
            new_work |= said(copy) - at_parting
    outcomes = []
    with ExitStack() as stack:
        copies = None
        for number, order in enumerate(permutations(range(3))):
            matter = stack.enter_context(closing(fast(Matter(shutil.copy(base.path, folder / f"{number}")))))
            do_here = lambda action, matter=matter: action(matter)  # noqa: E731
            copies = copies or [read_other_copy(do_here, path, {}, lambda *_: None) for path in paths]
            for each in (*order, order[0]):
                merge_into(matter, copies[each].incoming, lambda: None)
            outcomes.append((state(matter), disagreements(matter)))
        assert all(each == outcomes[0] for each in outcomes)
        listed = {(x.key, side.words) for x in disagreements(matter) for side in x.sides}
        assert new_work <= said(matter) | listed


def test_a_merge_keeps_a_decision_on_the_words_that_a_better_reader_gave_it(lead, bob, bring_back, tmp_path):
    decide(lead, 1, CAP)
    old = lead.load(1)
    better = replace(old.document, text=old.document.text.replace("zebrafish fees", "zebra fish dues"))
    lead.readings.keep_rereading(compare_readings(old, better))
    note(bob, CAP, "Low")
    bring_back()
    [merged] = state(lead)[0].values()
    assert (merged.state, merged.note) == ("accepted", "Low")
    assert better.text[merged.mark.start : merged.mark.end] == "Liability is capped at the zebra fish dues."


@pytest.mark.parametrize(("chosen", "left"), [("Ann", "confirmed"), ("Bob", "cannot tell")])
def test_choosing_a_rejection_takes_back_the_answer_confirmed_from_it(
    lead, bob, bring_back, sign, chosen, left
):
    def law():
        return answer_sheet(lead.file(1), lead.setup).answers["governing_law"]

    decide(lead, 1, LAW)
    do(
        lead,
        1,
        confirm_answers,
        [replace(law(), value="Ruritania", state="proposed", evidence=(span(LAW_WORDS),))],
    )
    correct(lead, 1, "expiry_date", "1 May 2030")
    sign("Bob")
    decide(bob, 1, LAW, "rejected")
    sign("Ann", 10)
    bring_back()
    choose(lead, chosen)
    bring_back()
    assert (law().state, disagreements(lead)) == (left, [])
    assert "answer/expiry_date" in lead.load(1).conclusions
    lead.step(back=True)
    assert (law().state, len(disagreements(lead))) == ("confirmed", 1)


@pytest.mark.parametrize("short_by", [0, 1])
def test_a_clause_that_both_marked_by_hand_is_kept_once(lead, bob, bring_back, sign, short_by):
    start, end = span(LAW_WORDS)
    do(lead, 1, edits.add_clause, "Insurance", start, end)
    sign("Bob")
    do(bob, 1, edits.add_clause, "Insurance", start, end - short_by)
    do(bob, 1, edits.add_clause, "Insurance", start, start + 8)
    bring_back()
    marked = [each.quote for each in lead.load(1).highlights if each.clause == "Insurance"]
    assert len(marked) == 2 and "The laws" in marked
    assert len(disagreements(lead)) == short_by
