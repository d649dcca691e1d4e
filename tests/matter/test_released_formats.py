"""Each fixture was saved by the version that released its format, and is never made again."""

import json
import shutil
from dataclasses import asdict
from pathlib import Path

import pytest

from reviewer.matter import clause_edits, setup
from reviewer.matter.answering import answer_edits
from reviewer.matter.contract_view import answer_sheet, playbook_of
from reviewer.matter.setup import FamilyLink
from tests.matter.samples import CAP, TEXT, do, found, listed

FORMAT_1 = Path(__file__).with_name("format-1.reviewer")
FORMAT_2 = Path(__file__).parents[1] / "released" / "format-2"  # See make_matter.py, beside it.
HELD = json.loads((FORMAT_2 / "matter.json").read_bytes())


def said(listing, question_id):
    [answer] = [each for each in listing.summary.answers if each.question.id == question_id]
    return answer.value, answer.state


def test_format_1(path, reopen):
    shutil.copyfile(FORMAT_1, path)
    matter = reopen()
    assert [file.state for file in matter.files.values()] == ["scanned", "locked", "failed"]
    saved = {"name": "Format 1", "untitled": False, "setting": 80, "current": 1}
    assert matter.settings() == saved | {"backed up from": [str(path)]}
    matter.unlock(2, "sesame")
    for file in (1, 2):
        cap, reviewed = found(matter, file, "Cap On Liability"), matter.load(file)
        assert (cap.quote, cap.state, cap.who) == (CAP, "accepted", "lawyer")
        assert found(matter, file, "Governing Law").value == "Kingdom of Ruritania"
        assert (reviewed.document.text, matter.place(reviewed)) == (TEXT, {"offset": 14})
        assert len(reviewed.highlights) == 4
        listing = listed(matter, file)
        assert listing.clause(cap.key).type("Cap On Liability").state == "accepted"
        assert said(listing, "governing_law") == ("Kingdom of Ruritania", "corrected")
    assert matter.step(back=False).label == "Redo Add Insurance"


@pytest.fixture
def format_2(path, reopen):
    shutil.copyfile(FORMAT_2 / "matter.reviewer", path)
    return reopen()


def keeps(now, then):
    """A later format may add fields."""
    return {name: now[name] for name in then} == then


@pytest.mark.parametrize("then", HELD["files"], ids=lambda file: file["name"])
def test_format_2_keeps_all_that_was_said_of_a_file(format_2, then):
    format_2.unlock(4, HELD["password"])
    file, reviewed = format_2.file(then["id"]), format_2.load(then["id"])
    assert (file.name, file.state, file.earlier) == (then["name"], then["state"], then["earlier"])
    if "text" not in then:
        assert reviewed is None and file.problem == "The file is damaged."
        return
    assert (reviewed.document.text, len(reviewed.scan.findings)) == (then["text"], then["findings"])
    assert reviewed.decisions.keys() == {each["key"] for each in then["decisions"]}
    for decision in then["decisions"]:
        assert keeps(asdict(reviewed.highlight(decision["key"])), decision)
    assert reviewed.conclusions.keys() == then["verdicts"].keys()
    for topic, conclusion in then["verdicts"].items():
        assert keeps(asdict(reviewed.conclusions[topic]), conclusion)
    assert [tag.name for tag in file.tags] == then["tags"]
    assert [entry.label for entry in format_2.history(file.id)] == then["history"]


def test_format_2_keeps_its_settings_columns_checklists_and_families(format_2):
    assert keeps(format_2.settings(), {"name": "Format 2", "setting": 92, "own types": ["Packaging"]})
    setup = format_2.setup
    assert [(x.label, x.choices) for x in setup.questions] == [
        ("Consent needed?", ("Yes", "No")),
        ("Next step", ()),
    ]
    assert setup.own_playbooks.keys() == {"Flour deal", "Spare"} and setup.playbook.name == "Flour deal"
    assert setup.playbook.types == HELD["settings"]["setup"]["chosen checklist"]["value"]["types"]
    assert setup.families == {2: FamilyLink(1, "amendment"), 4: FamilyLink()}
    assert format_2.place(format_2.load(1)) == {"offset": 420}


@pytest.mark.parametrize("playbook", ["Flour deal", None])
@pytest.mark.parametrize("setting", [50, 98])
def test_format_2_shows_every_decision_on_its_clause_or_in_the_summary(format_2, playbook, setting):
    format_2.unlock(4, HELD["password"])
    format_2.arrange(lambda now: setup.choose_playbook(now, playbook))
    for then in (each for each in HELD["files"] if "text" in each):
        listing = listed(format_2, then["id"], setting)
        members = [member for clause in listing.clauses for member in clause.members]
        shown = {each.key: asdict(each) for each in (*members, *listing.summary.marks)}
        assert all(keeps(shown[each["key"]], each) for each in then["decisions"])
        for question in format_2.setup.questions:
            if answer := then["verdicts"].get(f"answer/{question.id}"):
                assert said(listing, question.id) == (answer["value"], "corrected")


def test_format_2s_key_facts_become_answers_that_its_own_steps_undo(format_2):
    format_2.unlock(4, HELD["password"])
    listing = listed(format_2, 1)
    assert said(listing, "agreement_date") == ("2024-03-03", "confirmed")
    assert said(listing, "expiry_date") == ("2027-04-30", "corrected")
    assert said(listing, "governing_law")[1] == "corrected"
    assert "Oregon" in said(listing, "governing_law")[0]
    assert said(listing, "renewal_term")[1] != "confirmed"  # It was only flagged.
    format_2.readings.finish_upgrade(format_2.file(1).document)
    assert answer_sheet(format_2.file(1), format_2.setup).values["expiry_date"] == "2027-04-30"
    while format_2.step(back=True):
        pass
    assert not any(each.settled for each in listed(format_2, 1).summary.answers)
    assert answer_sheet(format_2.file(1), format_2.setup).values["expiry_date"] != "2027-04-30"


def test_format_2s_answers_and_clauses_can_be_decided_further_and_that_undone(format_2):
    before = listed(format_2, 1)
    clause = next(each for each in before.clauses if each.type("Cap On Liability"))
    expiry = next(each for each in before.summary.answers if each.question.id == "expiry_date")
    do(format_2, 1, clause_edits.decide_clause, clause, "rejected", clause.ticked)
    do(format_2, 1, answer_edits.correct_answer, expiry.question, "1 May 2027")
    after = listed(format_2, 1)
    assert after.clause(clause.key).type("Cap On Liability").note.startswith("Twelve months")
    assert said(after, "expiry_date") == ("2027-05-01", "corrected")
    format_2.step(back=True), format_2.step(back=True)
    assert listed(format_2, 1) == before


def test_format_2s_cache_never_understates_the_work_before_it_is_rebuilt(format_2):
    def undecided():
        file = format_2.file(1)
        return file.tally_under(playbook_of(file, format_2.setup)).undecided(90)

    assert answer_sheet(format_2.file(1), format_2.setup).pending
    stale, listing = undecided(), listed(format_2, 1)
    format_2.readings.finish_upgrade(format_2.file(1).document)
    assert stale >= undecided() == listing.total - listing.decided


def test_format_2_keeps_its_drafts_and_its_lock(format_2):
    old, new = format_2.drafts.compared(3)
    assert "$50,000" in old.document.text and "$10,000" in new.document.text
    assert format_2.file(4).state == "locked"


def test_format_2_can_be_undone_to_the_start_and_redone(format_2):
    def everything():
        loaded = [format_2.load(file) for file in (1, 2, 4)]
        return [
            {key: (x.mark, x.state, x.note, x.risk, x.value) for key, x in each.decisions.items()}
            for each in loaded
        ]

    format_2.unlock(4, HELD["password"])
    assert list(format_2.step_labels()) == HELD["undo, redo"]
    before, steps = everything(), 0
    while format_2.step(back=True):
        steps += 1
    assert everything() == [{}, {}, {}] and not format_2.setup.questions
    for _ in range(steps):
        format_2.step(back=False)
    assert everything() == before
    assert format_2.step(back=False).label == "Redo Flag Exclusivity"
