"""Nothing stale passes as current: changed originals, older readers and new drafts."""

import os
import threading
from contextlib import closing

import pymupdf
import pytest

from reviewer.app.events import Notice
from reviewer.app.exporting.export_matter import ExportRequest
from reviewer.app.exporting.export_paths import Wishes, export_paths
from reviewer.app.matters import freshness
from reviewer.cascade.findings import Scan
from reviewer.documents.document import Document
from reviewer.documents.read import read_document
from reviewer.documents.sources import Source
from reviewer.matter import edits
from reviewer.matter.conclusions import OTHER_PARTS, REVIEWED
from reviewer.matter.drafts.draft_chain import DraftChain
from reviewer.matter.matter import Matter
from reviewer.matter.storage.database import MatterReadOnly
from reviewer.matter.storage.history import signature
from tests.app import test_review
from tests.app.test_review import LAW, WAIT, pdf_of, write
from tests.matter.storage.test_privacy import recoverable

window = test_review.window
NORWAY = LAW.replace("Ruritania", "Norwegian")


def decided(window, path, note="Unusual"):
    [file] = window.add(path)
    if path.suffix == ".pdf":
        window.show(file, "locked")
        window.review.intake.unlock(file, "sesame").result(WAIT)
    key = window.show(file).highlights[0].key
    window.review.edit(file, edits.decide, [key], "accepted").result(WAIT)
    window.review.edit(file, edits.set_note, key, note).result(WAIT)
    window.finish()
    return file


def change_slyly(path):
    """Its size and time stay the same."""
    before = path.stat()
    path.write_text(path.read_text().replace(LAW, NORWAY))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


def exported(window, folder, command_line):
    order = ExportRequest({"csv": folder / "findings.csv", "grid-csv": folder / "grid.csv"})
    if command_line:
        window.close()
        export_paths([window.review.path], order, Wishes(window.folder), lambda *_: None)
    else:
        window.review.export(order, lambda *_: None).result(WAIT)
    return "".join(each.read_text(encoding="utf-8") for each in order.files.values())


def as_an_old_reader_left_it(window, file, text=None):
    """With `text`, it was misread as that, and the lawyer accepted its last paragraph."""
    window.close()
    with closing(Matter(window.review.path)) as matter:
        if text:
            reviewed = matter.readings.keep_text(matter.file(file).document, Document("txt", text))
            matter.readings.keep_scan(reviewed, "one", Scan(()))
            matter.edit(file, lambda x: edits.add_clause(x, "Governing Law", text.rindex("\n"), len(text)))
        matter.edit(file, lambda x: edits.mark_reviewed(x, 90))
        matter._database.run("UPDATE documents SET reader = 0")


def test_a_changed_original_is_noticed_at_start_without_being_clicked(window, tmp_path):
    file = decided(window, path := write(tmp_path, "a.txt"))
    window.show(*window.add(write(tmp_path, "b.txt")))
    window.close()
    path.write_text(path.read_text().replace(LAW, f"{NORWAY} "))
    review = window.open()
    assert "a.txt has changed" in window.wait(Notice).message
    window.finish()
    [law] = review.ask(lambda matter: matter.load(file)).result(WAIT).highlights
    assert (law.quote, law.state, law.note) == (NORWAY, "undecided", "Unusual")


def test_a_start_opens_only_originals_whose_size_or_time_has_changed(window, tmp_path, monkeypatch):
    window.add(write(tmp_path, "same.txt"), touched := write(tmp_path, "touched.txt"))
    window.finish()
    window.close()
    os.utime(touched, (0, 0))
    opened, read_bytes = [], Source.read_bytes
    monkeypatch.setattr(Source, "read_bytes", lambda source: opened.append(source.name) or read_bytes(source))
    for _ in range(2):  # The new time is recorded, so the second start opens nothing.
        review = window.open()
        review._helper.shutdown()
        assert opened == ["touched.txt"] and not any(file.changed for file in review.files)


@pytest.mark.parametrize("command_line", [False, True])
def test_an_export_quotes_the_original_as_it_is_now(window, tmp_path, command_line):
    decided(window, path := write(tmp_path, "a.txt"))
    change_slyly(path)
    text = exported(window, tmp_path, command_line)
    assert NORWAY in text and "Unusual" in text and "Ruritania" not in text


@pytest.mark.parametrize("command_line", [False, True])
def test_a_matter_that_cannot_be_saved_still_says_that_an_original_changed(
    window, tmp_path, monkeypatch, command_line
):
    def refuse(*_, **__):
        raise MatterReadOnly(window.review.path, "is read-only.")

    decided(window, path := write(tmp_path, "a.txt"))
    monkeypatch.setattr(DraftChain, "link", refuse)
    change_slyly(path)
    text = exported(window, tmp_path, command_line)
    assert "original has changed" in text.lower() and "Read in full" not in text


@pytest.mark.parametrize("command_line", [False, True])
def test_a_better_reader_moves_decisions_to_the_words_as_they_now_read(window, tmp_path, command_line):
    [file] = window.add(write(tmp_path, "a.txt"))
    window.finish()
    as_an_old_reader_left_it(window, file, f"Contract a.txt\n\n{LAW.replace('Ruritania', 'Rur1tan1a')}")
    if command_line:
        exported(window, tmp_path, command_line)
    else:
        window.open()
        window.finish()
        window.close()
    with closing(Matter(window.review.path)) as matter:
        assert [(each.quote, each.state) for each in matter.load(file).highlights] == [(LAW, "accepted")]
        assert not matter.file(file).caveat and matter.file(file).lapsed_review


@pytest.mark.parametrize("now", ["[redacted]", "The fee payable each year is [redacted] in all."])
def test_a_decision_stops_quoting_words_that_a_better_reader_finds_redacted(window, tmp_path, now):
    [file] = window.add(write(tmp_path, "a.txt", f"{LAW}\n\n{now}"))
    window.finish()
    as_an_old_reader_left_it(window, file, f"{LAW}\n\nThe fee payable each year is $987,000 in all.")
    text = exported(window, tmp_path, command_line=True)
    assert now in text and "Accepted" in text and "987" not in text


def test_an_export_says_who_read_by_eye_and_that_a_reviewed_mark_lapsed(window, tmp_path):
    with pymupdf.open(stream=pdf_of(LAW)) as pdf:
        pdf.embfile_add("Annex.txt", b"More terms.")
        pdf.save(tmp_path / "a.pdf")
    [file] = window.add(tmp_path / "a.pdf")
    document = window.finish()["a.pdf"].document
    window.review.edit(file, edits.mark_reviewed, 90)
    window.review.edit(file, edits.record_pages_read, document, {OTHER_PARTS})
    text, who = exported(window, tmp_path, command_line=False), signature()[0]
    window.review.export(ExportRequest({"report": tmp_path / "report.docx"}), lambda *_: None).result(WAIT)
    report = read_document((tmp_path / "report.docx").read_bytes(), "report.docx")
    assert f"{who} read the unread parts by eye" in report.text
    assert f"Changed since {who} marked it reviewed" in text and "Read in full" not in text


def test_the_same_words_keep_their_findings_and_their_reviewed_mark(window, tmp_path):
    as_an_old_reader_left_it(window, decided(window, write(tmp_path, "a.txt")))
    review = window.open()
    file = window.finish()["a.txt"]
    assert (file.caveat, REVIEWED in file.conclusions, len(window.model.scanned)) == ("", True, 1)
    assert review.undo_label == "Mark reviewed"


@pytest.mark.parametrize("command_line", [False, True])
def test_an_old_reading_without_its_original_is_not_read_in_full(window, tmp_path, command_line):
    as_an_old_reader_left_it(window, file := decided(window, path := write(tmp_path, "a.txt")))
    moved = path.rename(tmp_path / "moved.txt")
    window.open()
    window.finish()
    assert window.review.unfinished == []
    text = exported(window, tmp_path, command_line)
    assert LAW in text and "earlier version of Reviewer" in text and "Read in full" not in text
    window.open().versions.relink(file, moved).result(WAIT)
    assert not window.finish()["moved.txt"].caveat


def protected(folder):
    data = pdf_of(LAW, encryption=pymupdf.PDF_ENCRYPT_AES_256, user_pw="sesame", owner_pw="x")
    (folder / "a.pdf").write_bytes(data)
    return folder / "a.pdf"


def test_a_locked_file_is_read_again_once_it_is_unlocked(window, tmp_path):
    file = decided(window, protected(tmp_path))
    window.review.ask(lambda matter: matter._database.run("UPDATE documents SET reader = 0")).result(WAIT)
    window.open()
    assert window.finish()["a.pdf"].state == "locked"
    window.review.intake.unlock(file, "sesame").result(WAIT)
    assert (window.finish()["a.pdf"].caveat, window.review.file(file).has_decisions) == ("", 1)


@pytest.mark.parametrize("allowed", [False, True])
def test_notes_on_a_protected_contract_are_not_decrypted_unasked(window, tmp_path, allowed):
    file = decided(window, protected(tmp_path), note="wombat")
    versions = window.review.versions
    versions.replace(file, write(tmp_path, "b.txt", LAW)).result(WAIT)
    draft = window.finish()["b.txt"]
    assert (draft.state, draft.has_decisions, versions.is_withheld(draft)) == ("scanned", 0, True)
    (versions.carry_unencrypted if allowed else versions.carry_nothing)(draft).result(WAIT)
    assert (window.review.file(file).has_decisions, versions.is_withheld(draft)) == (allowed, False)
    window.close()
    assert (b"wombat" in recoverable(window.review.path.read_bytes())) == allowed


def test_decisions_are_saved_while_a_new_draft_is_lined_up(window, tmp_path, monkeypatch):
    file, other = (decided(window, write(tmp_path, name)) for name in ("a.txt", "b.txt"))
    started, go, line_up = threading.Event(), threading.Event(), freshness.line_up_drafts

    def slowly(old, new):
        started.set()
        go.wait(2 * WAIT)
        return line_up(old, new)

    monkeypatch.setattr(freshness, "line_up_drafts", slowly)
    window.review.versions.replace(file, write(tmp_path, "c.txt", f"Contract a.txt\n\n{LAW}\n")).result(WAIT)
    try:
        assert started.wait(WAIT)
        window.review.edit(other, edits.confirm_absent, "Insurance", True).result(WAIT)
    finally:
        go.set()
    assert window.finish()["c.txt"].has_decisions
