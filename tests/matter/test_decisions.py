import getpass
from dataclasses import replace

import pytest

from reviewer.cascade.findings import Finding, Scan
from reviewer.documents.document import Document
from reviewer.errors import UserError
from reviewer.matter import edits
from reviewer.matter.contract_view import answer_sheet
from reviewer.matter.file_entry import FileInfo
from tests.matter.samples import AUDIT, CAP, LAW, TEXT, add_scanned, correct, decide, do, found, scan_of, span


def test_a_decision_holds_its_quote_document_author_and_model(matter, reopen):
    file = add_scanned(matter)
    decide(matter, file, "Cap On Liability")
    [decision] = reopen().load(file).decisions.values()
    assert (decision.mark.quote, decision.document, decision.model) == (CAP, "a" * 64, "model-1")
    assert (decision.state, decision.who) == ("accepted", getpass.getuser())
    assert decision.when.endswith("+00:00")


def test_every_kind_of_edit_survives_reopening_and_can_then_be_undone(matter, reopen):
    file = add_scanned(matter)
    before = matter.load(file).highlights
    cap = found(matter, file, "Cap On Liability").key
    do(matter, file, edits.change_type, cap, "Uncapped Liability")
    do(matter, file, edits.move_ends, cap, *span(" capped at the zebrafish "))
    do(matter, file, edits.set_note, cap, "Ask'); DROP TABLE files; --")
    correct(matter, file, "governing_law", "Kingdom of Ruritania")
    do(matter, file, edits.add_clause, "Insurance", *span("quokka"))
    matter = reopen()
    changed = found(matter, file, "Uncapped Liability")
    assert (changed.key, changed.quote, changed.score) == (cap, "capped at the zebrafish", None)
    assert changed.note.startswith("Ask');")
    assert answer_sheet(matter.file(file), matter.setup).values["governing_law"] == "Kingdom of Ruritania"
    assert found(matter, file, "Insurance", "lawyer").state == "accepted"
    assert matter.step_labels() == ("Add Insurance", None)
    while matter.step(back=True):
        pass
    assert matter.load(file).highlights == before
    assert [entry.label.split()[0] for entry in matter.history(file)][4:] == ["Add"] + ["Undo"] * 5


def test_an_edit_that_changes_nothing_is_no_step(matter):
    file = add_scanned(matter)
    decide(matter, file, "Cap On Liability")
    decide(matter, file, "Cap On Liability")
    decide(matter, file, "Governing Law", "undecided")
    assert len(matter.history(file)) == 1


@pytest.mark.parametrize("ends", [(5, 5), (12, 14), (-3, 4), (9, 2), (900, 950)])
def test_a_clause_needs_words(matter, ends):
    with pytest.raises(UserError, match="Select the words"):
        do(matter, add_scanned(matter), edits.add_clause, "Insurance", *ends)


def test_a_new_model_keeps_decisions_but_a_rejection_hides_no_unseen_words(matter):
    file = add_scanned(matter)
    decide(matter, file, "Cap On Liability")
    decide(matter, file, "Governing Law", "rejected")
    start, end = span(CAP)
    same_words = Finding("Cap On Liability", start, end - 1, 0.5, 60)
    more_words = Finding("Governing Law", span(LAW)[0], len(TEXT), 0.5, 60)
    reviewed = matter.readings.keep_scan(matter.load(file), "model-2", Scan((same_words, more_words)))
    assert [(h.quote[:9], h.state) for h in reviewed.highlights] == [
        (CAP[:9], "accepted"),
        (LAW[:9], "rejected"),
        (LAW[:9], "undecided"),
    ]
    assert {each.model for each in reviewed.decisions.values()} == {"model-1"}


def test_rejecting_a_heading_match_leaves_the_finding_under_it(matter):
    file = add_scanned(matter)
    do(matter, file, edits.decide, [found(matter, file, "Audit Rights", "heading").key], "rejected")
    assert found(matter, file, "Audit Rights").state == "undecided"


def test_decisions_find_their_words_in_a_better_reading(matter, reopen):
    file = add_scanned(matter)
    decide(matter, file, "Cap On Liability")
    decide(matter, file, "Audit Rights", "flagged")
    # The same sentence now also stands where the decided one stood, and the flagged one is gone.
    better = f"Recitals say\n\n{CAP}\n\n" + TEXT.replace("is capped", "is\ncapped").replace(AUDIT, "")
    matter.readings.keep_text("a" * 64, Document("txt", better))
    assert matter.file(file).state == "read"
    matter = reopen()
    cap, audit = found(matter, file, "Cap On Liability"), found(matter, file, "Audit Rights")
    assert better[cap.start : cap.end] == CAP.replace("is capped", "is\ncapped")
    assert (audit.start, audit.end, audit.quote, audit.state) == (0, 0, AUDIT, "flagged")


def test_a_scan_of_an_older_text_is_not_kept(matter):
    file = add_scanned(matter)
    old = matter.load(file)
    matter.readings.keep_text(old.hash, replace(old.document, text="Preamble " + TEXT))
    with pytest.raises(UserError):
        matter.readings.keep_scan(old, "model-1", scan_of())
    assert matter.load(file).highlights == ()


def test_the_same_file_twice_is_reviewed_once(matter):
    one, other = add_scanned(matter, "a.txt"), add_scanned(matter, "copy.txt")
    decide(matter, one, "Cap On Liability")
    assert (matter.file(one).copies, matter.file(other).has_decisions) == (("copy.txt",), True)
    matter.remove(one)
    assert (matter.file(other).copies, found(matter, other, "Cap On Liability").state) == ((), "accepted")


def test_a_changed_file_starts_afresh_and_its_decided_version_is_kept(matter):
    decided, untouched = add_scanned(matter), add_scanned(matter, "b.txt", "b" * 64)
    decide(matter, decided, "Cap On Liability")
    earlier = matter.drafts.link(decided, "c" * 64)
    assert matter.drafts.link(untouched, "d" * 64) is None
    assert (matter.load(decided), matter.file(decided).state) == (None, "waiting")
    assert (earlier.name, earlier.has_decisions) == ("a.txt (earlier version)", True)
    assert matter.step(back=True) is None  # Undo does not reach into a draft that was replaced.


def test_only_a_whole_english_scan_has_no_caveat(matter):
    waiting, failed = matter.file_list.add(
        [FileInfo("w.pdf", "/w.pdf"), FileInfo("f\udce9.pdf", "/f", "It is empty.")]
    )
    assert "not been searched" in matter.file(waiting).caveat
    assert "not read. It is empty." in matter.file(failed).caveat
    file = add_scanned(matter)
    assert matter.file(file).caveat == ""
    reviewed = matter.readings.keep_text("a" * 64, Document("txt", TEXT, unread=True))
    matter.readings.keep_scan(reviewed, "model-1", Scan((), english=False))
    assert "could not be read" in matter.file(file).caveat
    assert "English" in matter.file(file).caveat


def test_a_key_fact_follows_its_words(matter):
    [file] = matter.file_list.add([FileInfo("a.txt", "/a.txt")])
    matter.drafts.link(file, "a" * 64)
    text = "Signed March 4, 2021 and amended June 9, 2022."
    matter.readings.keep_text("a" * 64, Document("txt", text))
    [key] = do(matter, file, edits.add_clause, "Agreement Date", *span("March 4, 2021", text)).keys
    assert matter.load(file).highlight(key).value == "2021-03-04"
    do(matter, file, edits.move_ends, key, *span("June 9, 2022", text))
    assert matter.load(file).highlight(key).value == "2022-06-09"
