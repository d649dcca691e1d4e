"""The built-in playbooks, and playbook files."""

import json
from dataclasses import replace

import pytest

from reviewer.answers.playbook import builtin_playbooks, find_playbook, playbook_for_kind, playbook_text
from reviewer.answers.questions import Question
from reviewer.cascade.catalogue import catalogue
from reviewer.errors import UserError


def test_built_in_playbooks_name_only_known_types_and_diligence_is_within_general():
    for playbook in builtin_playbooks():
        assert playbook.types.keys() <= catalogue().keys() and find_playbook(playbook.key) is playbook
    general = find_playbook("General")
    assert len(general.types) == 43 and find_playbook("diligence").types.keys() < general.types.keys()


def test_every_built_in_playbook_lists_a_type_that_the_lawyer_taught():
    assert all(playbook.needs_decision("Parking rights") for playbook in builtin_playbooks())


def test_a_contract_gets_the_playbook_for_its_kind_or_else_general():
    assert playbook_for_kind(["Urgent", "nda"]).key == "nda-recipient"
    assert playbook_for_kind(["Urgent"]).key == playbook_for_kind([]).key == "general"


def test_a_playbook_file_reads_back_whole(tmp_path):
    question = Question("pets", "Pets", "Are pets allowed?", "choice", ("Cats", "Dogs"), ("Insurance",))
    nda = find_playbook("nda-recipient")
    playbook = replace(nda, name="Müller’s", questions=(*nda.questions, question))
    (path := tmp_path / "ours.playbook").write_text(playbook_text(playbook), encoding="utf-8-sig")
    assert find_playbook(str(path)) == playbook


def test_a_released_checklist_is_a_playbook_however_its_types_were_typed(tmp_path):
    fields = {"format": 1, "name": "Ours", "types": {" change of control": "Red Flag", "Pets": ""}}
    (path := tmp_path / "ours.checklist").write_text(json.dumps(fields))
    assert find_playbook(path).types == {"Change Of Control": "red flag", "Pets": ""}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (None, "could not be read"),
        ('{\n"format": 2,,', "line 2"),
        ("[]", "not a playbook"),
        ('{"format": 99}', "newer version"),
        ('{"format": 2, "name": "A", "types": {"Insurance": "urgent"}}', "marks Insurance"),
        (" " * 300_000, "too large"),
    ],
    ids=range(6),
)
def test_a_bad_file_is_refused_with_its_cause(tmp_path, content, message):
    if content:
        (tmp_path / "a.playbook").write_text(content)
    with pytest.raises(UserError, match=message):
        find_playbook(tmp_path / "a.playbook")


def test_an_unknown_name_lists_the_known_ones():
    with pytest.raises(UserError, match="diligence"):
        find_playbook("dilligence")
