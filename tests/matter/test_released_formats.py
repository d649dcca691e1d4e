"""Each fixture was saved by the version that released its format, and is never made again."""

import json
import shutil
from dataclasses import asdict
from pathlib import Path

import pytest

from reviewer.matter.setup import FamilyLink
from tests.matter.samples import CAP, TEXT, found

FORMAT_1 = Path(__file__).with_name("format-1.reviewer")
FORMAT_2 = Path(__file__).parents[1] / "released" / "format-2"  # See make_matter.py, beside it.
HELD = json.loads((FORMAT_2 / "matter.json").read_bytes())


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
        assert matter.file(file).tally.shown(98) == len(reviewed.highlights) == 4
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
    assert [(x.name, x.choices) for x in setup.columns] == [
        ("Consent needed?", ("Yes", "No")),
        ("Next step", ()),
    ]
    assert setup.own_checklists.keys() == {"Flour deal", "Spare"} and setup.checklist.name == "Flour deal"
    assert setup.checklist.roles == HELD["settings"]["setup"]["chosen checklist"]["value"]["types"]
    assert setup.families == {2: FamilyLink(1, "amendment"), 4: FamilyLink()}
    assert format_2.place(format_2.load(1)) == {"offset": 420}


def test_format_2_keeps_its_drafts_and_its_lock(format_2):
    old, new = format_2.drafts_of(3)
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
    assert everything() == [{}, {}, {}] and not format_2.setup.columns
    for _ in range(steps):
        format_2.step(back=False)
    assert everything() == before
    assert format_2.step(back=False).label == "Redo Flag Exclusivity"
