import pytest

from reviewer.cascade.findings import HeadingMatch, Scan
from reviewer.documents.errors import PasswordNeeded
from reviewer.documents.structure.sections import find_sections
from reviewer.matter import edits
from tests.matter.samples import AUDIT, CAP, TEXT, add_scanned, add_text, decide, found

CLAUSE = "Cap On Liability"


def listed(matter):
    return sorted(
        (digest[0], each.words, each.state)
        for digest, packed in matter.passages_of_type(CLAUSE).items()
        for each in packed.open()
    )


@pytest.fixture
def files(matter):
    files = [
        add_scanned(matter),
        add_scanned(matter, "b.txt", "b" * 64, "sesame"),
        add_scanned(matter, "c.txt", "c" * 64),
    ]
    key = found(matter, files[0], CLAUSE).key
    matter.edit_together("Accept all", dict.fromkeys(files, lambda now: edits.decide(now, [key], "accepted")))
    return files


def test_a_bulk_decision_is_undone_in_every_contract_or_in_none(files, reopen):
    matter = reopen()
    with pytest.raises(PasswordNeeded):
        matter.step(back=True)
    assert listed(matter) == [("a", CAP, "accepted"), ("c", CAP, "accepted")]
    assert found(matter, files[0], CLAUSE).state == "accepted"
    matter.unlock(files[1], "sesame")
    matter.step(back=True)
    assert listed(matter) == [(name, CAP, "undecided") for name in "abc"]
    assert matter.step_labels() == (None, "Accept all")


def test_it_is_still_one_step_after_one_of_its_contracts_is_removed(matter, files):
    decide(matter, files[2], "Governing Law")
    matter.remove(files[0])
    matter.step(back=True)
    matter.step(back=True)
    assert listed(matter) == [(name, CAP, "undecided") for name in "bc"]
    assert [entry.bulk for entry in matter.history(files[1])] == [3, 3]


def test_a_clause_whose_type_is_changed_is_compared_under_the_new_one(matter, files):
    key = found(matter, files[0], CLAUSE).key
    matter.edit(files[0], lambda now: edits.change_type(now, key, "Insurance"))
    assert ([name for name, *_ in listed(matter)], list(matter.passages_of_type("Insurance"))) == (
        ["b", "c"],
        ["a" * 64],
    )


def test_a_heading_is_compared_with_all_that_is_under_it(matter):
    audit = find_sections(TEXT)[-1]
    scan = Scan((), (HeadingMatch("Audit Rights", audit.start, audit.body),))
    matter.readings.keep_scan(matter.load(add_text(matter, TEXT)), "model", scan)
    [packed] = matter.passages_of_type("Audit Rights").values()
    assert [each.words for each in packed.open()] == [f"Audit\n\n{AUDIT}"]
