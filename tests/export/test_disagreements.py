"""What two reviewers have yet to settle is never exported as a conclusion."""

import shutil
from contextlib import closing

import pytest

from reviewer.matter import edits
from reviewer.matter.matter import Matter
from reviewer.matter.storage.profile import Profile, save_profile
from tests.export.deal import Deal
from tests.export.test_diligence import (
    ASSIGN,
    PROPOSED,
    add,
    diligence,  # noqa: F401
    sheets,
)
from tests.export.test_report import ACTION, written
from tests.export.test_workbook import table
from tests.matter.samples import correct
from tests.matter.team.test_merge import choose, merge_copy

BAR = "Anti-Assignment"


@pytest.fixture
def disputed(deal, tmp_path):
    add(deal, "Supply.txt", ASSIGN)
    (folder := tmp_path / "bob").mkdir()
    deal.matter.close()
    copy = shutil.copy(deal.matter.path, folder / "Copy.reviewer")
    with closing(Matter(copy)) as theirs, closing(Matter(deal.matter.path)) as deal.matter:
        save_profile(Profile("Bob"))
        Deal(theirs, folder).decide(1, BAR, "rejected")
        correct(theirs, 1, "governing_law", "France")
        theirs.close()
        save_profile(Profile("Ann"))
        deal.decide(1, BAR)
        deal.confirm(1, "assignment_consent")
        deal.edit(1, edits.mark_reviewed, 90)
        merge_copy(deal.matter, copy)
        yield deal


def test_a_disputed_clause_and_its_answer_are_unconfirmed_until_a_choice(disputed):
    book = sheets(disputed)
    [consent] = table(book["Consents"])
    assert consent["State"] == PROPOSED and "Not yet settled" in consent["Action"]
    assert [x["State"] for x in table(book["Findings"]) if x["Clause type"] == BAR] == [
        "Undecided suggestion"
    ]
    assert not table(book["Grid"])[0][BAR].startswith("Accepted")
    assert [x["Who"] for x in table(book["Answers"]) if x["Answer"] == "France"] == ["Bob"]
    report, outcome = written(disputed)
    assert all(x in report["", ACTION] for x in ("Reviewers disagree", "Ann: Accepted", "Bob: Rejected"))
    assert "exported as undecided" in outcome.notes[0]
    for_client = " ".join(written(disputed, for_client=True)[0].values())
    assert "Not settled" in for_client and "Rejected" not in for_client
    choose(disputed.matter, "Ann")
    [consent] = table(sheets(disputed)["Consents"])
    assert consent["State"] == "Confirmed" and "settled" not in consent["Action"]


def test_neither_of_two_typed_answers_is_exported_as_a_lawyers(disputed, tmp_path):
    with closing(Matter(copy := tmp_path / "bob" / "Copy.reviewer")) as theirs:
        correct(theirs, 1, "governing_law", "Spain")
    correct(disputed.matter, 1, "governing_law", "Italy")
    merge_copy(disputed.matter, copy)
    [law] = [x for x in table(sheets(disputed)["Answers"]) if x["Question"] == "Governing law"]
    assert (law["State"], law["Answer"]) == ("Cannot tell", None)
