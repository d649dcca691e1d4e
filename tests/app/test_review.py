"""The use cases, with real readers and a real matter. A stand-in model lets a test hold a scan still."""

import os
import queue
import re
import subprocess
import sys
import threading
import zipfile

import pymupdf
import pytest

from reviewer.app.events import Crashed, FileShown, FirstPagesReady, Notice, ScanProgress
from reviewer.app.matters import recent
from reviewer.app.review import open_review
from reviewer.app.scanning import pipeline
from reviewer.cascade.card import ClauseType, ModelCard, write_card
from reviewer.cascade.findings import Finding, Scan
from reviewer.documents.errors import PasswordNeeded
from reviewer.errors import UserError
from reviewer.matter import edits
from reviewer.matter.file_entry import PAGES_PENDING
from reviewer.matter.storage import encryption

WAIT = 60
LAW = "The laws of Ruritania govern this Agreement."


class Model:
    def __init__(self):
        self.scanned, self.started = [], queue.Queue()
        self.go = threading.Event()
        self.go.set()

    def scan(self, document, progress, each):
        self.started.put(document.text)
        while not self.go.wait(0.01):
            progress(0.5)
        if "poison" in document.text:
            raise ZeroDivisionError
        self.scanned.append(document.text)
        laws = re.finditer(r"The laws of (\w+)[^.]*\.", document.text)
        return Scan(tuple(Finding("Governing Law", *law.span(), 0.9, 60, law[1]) for law in laws))


class Window:
    """What a window would do, and hear."""

    def __init__(self, folder):
        self.folder, self.model, self.review = folder, Model(), None
        self.use_model("one")

    def use_model(self, name):
        types = tuple(ClauseType(each, "", "sentences", 0, {}) for each in ("Governing Law", "Insurance"))
        write_card(ModelCard(name, name, "", types, kind="clause-finder"), self.folder)

    def open(self, path=None, **options):
        self.close()
        self.events, self.heard = queue.Queue(), []
        self.review = open_review(path, self.hear, model=self.folder, **options).result(WAIT)
        self.review.start()
        return self.review

    def hear(self, event):
        self.heard.append(event)
        self.events.put(event)

    def close(self):
        if self.review:
            self.review.close()

    def wait(self, kind, wanted=lambda _: True):
        while not (isinstance(event := self.events.get(timeout=WAIT), kind) and wanted(event)):
            pass
        return event

    def show(self, file_id, state="scanned"):
        self.review.show(file_id)
        return self.shown(file_id, state)

    def shown(self, file_id, state="scanned"):
        return self.wait(
            FileShown, lambda event: (event.file.id, event.file.state) == (file_id, state)
        ).contract

    def add(self, *paths):
        return self.review.intake.add(paths).result(WAIT)

    def finish(self):
        while self.review.progress.running:
            self.wait(ScanProgress)
        return {file.name: file for file in self.review.files}


@pytest.fixture
def window(tmp_path_factory, monkeypatch):
    window = Window(tmp_path_factory.mktemp("model"))
    monkeypatch.setattr(pipeline, "load", lambda *_: window.model)
    monkeypatch.setattr(pipeline, "cores", lambda: 2)
    monkeypatch.setattr(encryption, "SCRYPT_COST", 2**10)
    window.open()
    yield window
    window.close()
    assert [event.error for event in window.heard if isinstance(event, Crashed)] == []


def write(folder, name, text=None):
    (folder / name).write_text(text or f"Contract {name}\n\n{LAW}", encoding="utf-8")
    return folder / name


def pdf_of(text, scanned=False, **options):
    with pymupdf.open() as pdf:
        page = pdf.new_page(width=420, height=200)
        page.insert_text((30, 80), text, fontsize=14)
        if scanned:
            picture = page.get_pixmap(dpi=200)
            pdf.new_page(width=420, height=200).insert_image((0, 0, 420, 200), pixmap=picture)
            pdf.delete_page(0)
        return pdf.tobytes(**options)


def test_everything_is_as_it_was_left(window, tmp_path):
    [file] = window.add(write(tmp_path, "a.txt"))
    first = window.show(file)
    [law] = first.highlights
    window.review.edit(file, edits.decide, [law.key], "accepted").result(WAIT)
    assert window.shown(file).document is first.document
    window.review.edit(file, edits.set_note, law.key, "Unusual")  # Closing must not outrun it.
    window.review.view.set_setting(55)
    window.review.view.remember(filter="flagged")
    window.review.view.remember_place(file, {"offset": 12})
    review = window.open()
    assert (review.current, review.setting, review.view.values) == (file, 55, {"filter": "flagged"})
    assert review.undo_label == "Note on Governing Law"
    contract = window.show(file)
    [law] = contract.at(55).highlights
    assert (law.state, law.note, contract.place) == ("accepted", "Unusual", {"offset": 12})
    assert len(window.model.scanned) == 1


def test_a_document_is_readable_before_its_scan_and_nothing_is_not_found_yet(window, tmp_path):
    window.model.go.clear()
    [file] = window.add(write(tmp_path, "a.txt"))
    listing = window.show(file, "read").at(90)
    assert (listing.not_found, "not been searched" in listing.caveat) == ((), True)
    window.model.go.set()
    listing = window.shown(file).at(90)
    assert ([each.clause for each in listing.not_found], listing.caveat) == (["Insurance"], "")


def test_a_pdf_s_pages_come_before_its_words_and_the_other_files_follow(window, tmp_path):
    (tmp_path / "a.pdf").write_bytes(data := pdf_of(LAW))
    write(tmp_path, "b.txt")
    first, _ = window.review.intake.add([tmp_path], show=True).result(WAIT)
    glimpse = window.wait(FirstPagesReady)
    assert (glimpse.file.id, glimpse.original, len(glimpse.document.pages)) == (first, data, 1)
    assert window.shown(first).document.text == LAW
    assert window.finish()["b.txt"].state == "scanned"


def test_adding_can_be_cancelled_at_once(window, tmp_path):
    window.model.go.clear()
    files = window.review.intake.add(
        [write(tmp_path, name) for name in ("a.txt", "b.txt")], show=True
    ).result(WAIT)
    assert window.review.progress.running
    window.review.cancel()
    window.shown(files[0], "read")
    assert (window.review.progress.running, window.review.unfinished) == (False, files)


def test_the_document_on_screen_goes_first(window, tmp_path):
    window.model.go.clear()
    files = window.add(*(write(tmp_path, f"{number}.txt") for number in range(6)))
    for _ in range(2):
        window.model.started.get(timeout=WAIT)
    window.show(files[-1], "read")
    assert "5.txt" in window.model.started.get(timeout=WAIT)
    window.model.go.set()
    assert {file.state for file in window.finish().values()} == {"scanned"}


def test_cancelled_work_resumes_after_a_restart_without_redoing_any(window, tmp_path):
    window.add(write(tmp_path, "done.txt"))
    window.finish()
    window.model.go.clear()
    window.add(*(write(tmp_path, f"{number}.txt") for number in range(4)))
    window.review.cancel()
    assert (window.review.progress.running, len(window.review.unfinished)) == (False, 4)
    window.close()
    window.model = Model()
    window.open()
    assert {file.state for file in window.finish().values()} == {"scanned"}
    assert {text.split()[1] for text in window.model.scanned} == {"0.txt", "1.txt", "2.txt", "3.txt"}


def test_bad_files_are_listed_with_reasons_and_the_rest_carry_on(window, tmp_path):
    (tmp_path / "empty.pdf").touch()
    (tmp_path / "broken.pdf").write_bytes(b"%PDF-1.7 and no more")
    write(tmp_path, "fees.xlsx")
    write(tmp_path, "bug.txt", "poison")
    with zipfile.ZipFile(tmp_path / "room.zip", "w") as archive:
        archive.writestr("deep/契約.TXT", LAW)
        archive.writestr("twin.txt", LAW)
    window.add(tmp_path, tmp_path / "absent.pdf")
    files = window.finish()
    failed = {name for name, file in files.items() if file.state == "failed" and file.problem}
    assert failed == {"empty.pdf", "broken.pdf", "fees.xlsx", "absent.pdf"}
    assert (files["契約.TXT"].state, files["契約.TXT"].copies) == ("scanned", ("twin.txt",))
    assert len(window.model.scanned) == 1
    assert "fault of its own" in files["bug.txt"].caveat
    window.heard.remove(next(event for event in window.heard if isinstance(event, Crashed)))
    assert window.show(files["fees.xlsx"].id, "failed") is None
    assert "spreadsheet" in window.review.file(files["fees.xlsx"].id).problem
    (tmp_path / "absent.pdf").write_bytes(pdf_of(LAW))
    window.review.show(files["absent.pdf"].id)
    window.review.intake.retry(files["absent.pdf"].id)
    assert window.shown(files["absent.pdf"].id).highlights


def test_a_file_changed_on_disk_never_gets_the_old_highlights(window, tmp_path):
    [file] = window.add(write(tmp_path, "a.txt"))
    window.review.edit(file, edits.decide, [window.show(file).highlights[0].key], "accepted").result(WAIT)
    write(tmp_path, "a.txt", "The laws of Norway govern.")
    window.open().show(file)
    assert "has changed" in window.wait(Notice).message
    assert [(each.value, each.state) for each in window.shown(file).highlights] == [("Norway", "undecided")]
    earlier = window.show(window.finish()["a.txt (earlier version)"].id)
    assert (earlier.original, earlier.highlights[0].state) == (None, "accepted")


def test_a_new_model_rescans_without_the_original_and_keeps_decisions(window, tmp_path):
    [file] = window.add(write(tmp_path, "a.txt"))
    window.review.edit(file, edits.decide, [window.show(file).highlights[0].key], "rejected").result(WAIT)
    (tmp_path / "a.txt").unlink()
    window.use_model("two")
    window.open()
    assert window.finish()["a.txt"].model == "two"
    contract = window.show(file)
    assert ([each.state for each in contract.highlights], contract.original) == (["rejected"], None)
    assert "not found" in contract.notice


def test_a_protected_scan_is_unlocked_shown_recognised_and_locked_again(window, tmp_path):
    data = pdf_of(LAW, scanned=True, encryption=pymupdf.PDF_ENCRYPT_AES_256, user_pw="sesame", owner_pw="x")
    (tmp_path / "a.pdf").write_bytes(data)
    [file] = window.add(tmp_path / "a.pdf")
    for first_time in (True, False):
        assert window.show(file, "locked") is None
        with pytest.raises(PasswordNeeded):
            window.review.intake.unlock(file, "guess").result(WAIT)
        window.review.intake.unlock(file, "sesame").result(WAIT)
        if first_time:
            assert window.shown(file, "read").document.pages[0].state == "pending"
        contract = window.shown(file)
        assert (contract.highlights[0].value, contract.password) == ("Ruritania", "sesame")
        window.open()
    assert len(window.model.scanned) == 1
    window.close()
    assert not any(b"sesame" in each.read_bytes() for each in recent.data_folder().rglob("*.*"))


@pytest.mark.parametrize("interrupted", [False, True])
def test_a_long_scan_is_reviewed_while_it_is_read(window, tmp_path, interrupted):
    places = ["Ruritania", "France", "Spain", "Italy", "Norway", "Chile", "Peru"]
    with pymupdf.open() as pdf:
        for place in places:
            pdf.insert_pdf(pymupdf.open(stream=pdf_of(LAW.replace("Ruritania", place), scanned=True)))
        pdf.save(tmp_path / "a.pdf", deflate=True)
    scan = window.model.scan

    def scan_once(*arguments):
        found = scan(*arguments)
        window.model.go.clear()
        return found

    window.model.scan = scan_once
    [file] = window.add(tmp_path / "a.pdf")
    early = window.show(file)
    assert 2 <= len(early.highlights) < len(places)
    assert early.document.pages[-1].state == "pending"
    assert early.caveat == PAGES_PENDING
    assert early.summary.pending and not early.reviewed.proposed.answers
    assert window.review.unfinished == [file]
    first = early.highlights[0]
    window.review.edit(file, edits.decide, [first.key], "accepted").result(WAIT)

    if interrupted:
        window.close()
    window.model.scan = scan
    window.model.go.set()
    if interrupted:
        window.open().show(file)
    whole = window.wait(FileShown, lambda event: event.file.state == "scanned" and not event.file.pending)
    assert whole.contract.reviewed.proposed.answers
    assert [each.value for each in whole.contract.highlights] == places
    decided = [(each.quote, each.state) for each in whole.contract.highlights if each.state != "undecided"]
    assert (decided, whole.contract.caveat) == ([(first.quote, "accepted")], "")
    if not interrupted:  # The highlights never left the screen.
        states = [event.file.state for event in window.heard if isinstance(event, FileShown)]
        assert set(states[states.index("scanned") :]) == {"scanned"}


def test_a_file_can_be_removed_while_it_is_scanned(window, tmp_path):
    window.model.go.clear()
    [file] = window.add(write(tmp_path, "a.txt"))
    window.show(file, "read")
    window.review.intake.remove(file).result(WAIT)
    assert (window.finish(), window.review.current) == ({}, None)


def test_a_file_that_is_queued_again_during_its_removal_is_not_scanned(window, tmp_path):
    window.model.go.clear()
    [file] = window.add(write(tmp_path, "a.txt"))
    window.model.started.get(timeout=WAIT)

    def requeue_and_remove(matter):
        window.review.resume()
        matter.remove(file)

    window.review.ask(requeue_and_remove).result(WAIT)
    assert not window.review.progress.running


def test_each_file_put_on_screen_is_scanned_at_once_however_many_came_before(window, tmp_path):
    window.model.go.clear()
    files = window.add(*(write(tmp_path, f"{number}.txt") for number in range(8)))
    for number in range(7, 2, -1):
        window.show(files[number], "read")
        while f"{number}.txt" not in window.model.started.get(timeout=WAIT):
            pass
    window.model.go.set()
    assert {file.state for file in window.finish().values()} == {"scanned"}


def test_showing_a_finished_file_shows_no_progress(window, tmp_path):
    [file] = window.add(write(tmp_path, "a.txt"))
    window.finish()
    window.heard.clear()
    window.show(file)
    assert not any(isinstance(event, ScanProgress) and event.running for event in window.heard)


def test_a_model_that_cannot_be_loaded_stops_the_work_and_blames_no_file(window, tmp_path, monkeypatch):
    def damaged(*_):
        raise UserError("The model is damaged.")

    monkeypatch.setattr(pipeline, "load", damaged)
    window.add(write(tmp_path, "a.txt"))
    assert window.wait(Notice).message == "The model is damaged."
    assert [(file.state, file.problem) for file in window.finish().values()] == [("read", "")]


def test_files_open_in_the_matter_that_holds_them_and_never_fall_into_a_named_one(window, tmp_path):
    held, new = write(tmp_path, "held.txt"), write(tmp_path, "new.txt")
    window.add(held)
    first = window.review.path
    assert window.open(paths=[new]).path == first
    window.review.rename("Acme").result(WAIT)
    assert window.open(paths=[new]).path != first
    assert window.open(paths=[held]).name == "Acme"
    assert [(each.path == first, each.untitled) for each in recent.recent_matters()] == [
        (True, False),
        (False, True),
    ]
    window.close()
    (recent.data_folder() / "recent.json").write_text("[[")
    assert len(recent.recent_matters()) == 2


def test_a_damaged_last_matter_is_kept_and_a_new_one_started(window):
    window.close()
    damaged = window.review.path
    damaged.write_bytes(b"rubbish" * 999)
    assert window.open().path != damaged
    assert "damaged" in window.wait(Notice).message
    assert damaged.read_bytes() == b"rubbish" * 999


@pytest.mark.skipif(os.name != "posix", reason="Windows keeps the user's data folder private itself")
def test_only_the_user_can_read_the_data(window):
    assert [each for each in recent.data_folder().rglob("*") if each.stat().st_mode & 0o077] == []


def test_adding_the_folder_that_holds_the_matter_keeps_other_windows_out(window, tmp_path):
    path = window.open(tmp_path / "deal.reviewer", create=True, name="Deal").path
    write(tmp_path, "a.txt")
    window.add(tmp_path)
    assert list(window.finish()) == ["a.txt"]
    other = "import sqlite3, sys; sqlite3.connect(sys.argv[1], timeout=0).execute('SELECT * FROM files')"
    assert b"locked" in subprocess.run([sys.executable, "-c", other, path], capture_output=True).stderr
