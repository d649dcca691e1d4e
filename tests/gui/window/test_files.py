import shutil
import threading
import zipfile

import pymupdf
from PySide6.QtCore import Qt

from reviewer.app.scanning.pipeline import Pipeline
from reviewer.documents.document import Document
from reviewer.gui.window.welcome import SAMPLE
from tests.gui.lawyer import button_in, words_in


def test_the_first_screen_says_what_to_do_and_opens_the_sample(lawyer):
    lawyer.start()
    assert "Drop contracts here" in words_in(lawyer.window)
    lawyer.press("Tab", "Tab", "Return")
    lawyer.wait_for_scan()
    assert lawyer.window.view.isVisible()
    assert len(lawyer.window.view.document.pages) == 5
    lawyer.press("S", "A")
    assert list(lawyer.states.values()) == ["accepted"]


def test_a_dropped_folder_lists_every_file_with_its_state(lawyer, supply):
    folder = supply.parent
    (folder / "Broken.pdf").write_bytes(b"")
    (folder / "Vertrag.txt").write_text("Dieser Vertrag unterliegt deutschem Recht.")
    with zipfile.ZipFile(folder / "more.zip", "w") as archive:
        archive.write(supply, "Copy.txt")
    lawyer.start()
    assert lawyer.drop(folder) == Qt.DropAction.CopyAction
    lawyer.wait(lambda: len(lawyer.files) == 4 and lawyer.review_state.file)
    lawyer.wait_until_idle()
    rows = {file.name: row for file, row in zip(lawyer.review_state.files, lawyer.files, strict=True)}
    assert "Supply and License Agreement, Larkfield" in rows["Supply.txt"]
    assert rows["Supply.txt"].endswith("Supply.txt")
    assert "Same as Copy.txt" in rows["Supply.txt"]
    assert "Same as Supply.txt" in rows["Copy.txt"]
    assert "Not in English" in rows["Vertrag.txt"]
    assert "4 files · 1 not read" in words_in(lawyer.window.files)

    lawyer.click(lawyer.window.files.list, "Broken")
    assert "empty" in words_in(lawyer.window.page)
    assert lawyer.clauses == []
    lawyer.click(lawyer.window.files.list, "Vertrag")
    lawyer.wait_for_scan()
    assert "not seem to be in English" in words_in(lawyer.window)
    assert not any(row.startswith("Not found") for row in lawyer.clauses)


def test_a_cancelled_scan_never_looks_like_nothing_found_and_resumes(lawyer, finder, supply):
    finder.go.clear()
    lawyer.start(supply)
    lawyer.wait(lambda: lawyer.review_state.contract and "Reading 1 of 1" in words_in(lawyer.window.status))
    assert "Larkfield" in lawyer.window.view.document.text
    button_in(lawyer.window.status, "Cancel").click()
    lawyer.wait_until_idle()
    assert lawyer.clauses == []
    assert "has not been searched" in words_in(lawyer.window.clauses)
    assert "0 clauses" not in words_in(lawyer.window)
    assert lawyer.files == ["Supply.txt, Not searched yet"]
    finder.go.set()
    lawyer.press("Ctrl+R")
    lawyer.wait_for_scan()
    assert lawyer.answers["governing_law"] == ("Delaware", "proposed")


def test_unread_text_is_marked_wherever_not_found_would_be(lawyer, supply, monkeypatch):
    partial = Document("txt", "Some words.", warnings=("Page 4 could not be read.",), unread=True)
    monkeypatch.setattr(Pipeline, "read", lambda *_, **__: partial)
    lawyer.open(supply)
    assert lawyer.files == ["Supply.txt, 1, Page 4 could not be read."]
    [row] = lawyer.clauses
    assert row.startswith("Not found in the part that was read")
    assert "could not be read, and may hold clauses" in words_in(lawyer.window.clauses)


def test_a_protected_file_asks_for_its_password_each_time(lawyer, tmp_path):
    locked = tmp_path / "Locked.pdf"
    with pymupdf.open(SAMPLE) as pdf:
        pdf.save(locked, encryption=pymupdf.PDF_ENCRYPT_AES_256, user_pw="safe word", owner_pw="other")
    lawyer.start(locked)
    lawyer.wait(lawyer.window.page.unopened.password.hasFocus)
    lawyer.type("wrong")
    lawyer.press("Return")
    lawyer.wait(lambda: "That password is not right." in words_in(lawyer.window.page))
    lawyer.type("safe word")
    lawyer.press("Return")
    lawyer.wait_for_scan()
    assert lawyer.window.page.unopened.password.text() == ""
    lawyer.press("S", "A")

    lawyer.restart()
    lawyer.wait(lawyer.window.page.unopened.password.hasFocus)
    assert lawyer.files == ["Locked.pdf, Locked: needs its password"]
    lawyer.type("safe word")
    lawyer.press("Return")
    lawyer.wait_for_scan()
    assert list(lawyer.states.values()) == ["accepted"]


def test_a_file_that_failed_can_be_mended_and_tried_again(lawyer, supply, tmp_path):
    broken = tmp_path / "Late.txt"
    broken.write_bytes(b"")
    lawyer.start(broken)
    lawyer.wait(lambda: lawyer.review_state.file and lawyer.review_state.file.state == "failed")
    shutil.copy(supply, broken)
    button_in(lawyer.window.page, "Try again").click()
    lawyer.wait_for_scan()
    assert lawyer.answers["governing_law"] == ("Delaware", "proposed")


def test_removing_a_file_asks_first(reviewing, supply):
    reviewing.window.commands.remove.trigger()
    assert "cannot be undone" in reviewing.dialog().text()
    reviewing.press("Return")
    assert len(reviewing.files) == 1
    reviewing.window.commands.remove.trigger()
    button_in(reviewing.dialog(), "Remove").click()
    reviewing.wait(reviewing.window.welcome.isVisible)
    assert supply.exists()


def test_matters_are_named_made_and_found_again_under_recent(reviewing):
    reviewing.press("S", "A", "F2")
    reviewing.type("Smith & Sons [*]")
    reviewing.press("Return")
    assert "Smith & Sons" in reviewing.window.windowTitle()
    reviewing.press("Ctrl+N")
    reviewing.type("Second")
    reviewing.press("Return", settle=False)
    reviewing.wait(reviewing.window.welcome.isVisible)
    assert reviewing.window.windowTitle() == "Second – Reviewer"
    menu = reviewing.window.commands.recent_menu
    menu.aboutToShow.emit()
    assert [action.text() for action in menu.actions()] == ["Smith && Sons [*]"]
    menu.actions()[0].trigger()
    reviewing.wait_for_scan()
    assert list(reviewing.states.values()) == ["accepted"]


def test_a_damaged_matter_is_refused_untouched_and_the_open_one_stays(reviewing, tmp_path):
    damaged = tmp_path / "Old.reviewer"
    damaged.write_bytes(b"not a matter" * 100)
    reviewing.drop(damaged)
    assert "Old.reviewer" in reviewing.dialog().text()
    reviewing.press("Escape", "S", "A")
    assert len(reviewing.states) == 1
    assert damaged.read_bytes() == b"not a matter" * 100


def test_a_restart_comes_back_to_the_same_file_and_place(lawyer, supply):
    lawyer.open(supply, SAMPLE)
    lawyer.press("Ctrl+Down")
    lawyer.wait_for_scan()
    lawyer.go_to("Governing Law")
    lawyer.press("Ctrl+=", "O")
    view = lawyer.window.view
    before = lawyer.review_state.key, view.zoom, view.document.page_at(view.position())
    assert before[2] > 3
    lawyer.restart()
    lawyer.wait_for_scan()
    view = lawyer.window.view
    assert (lawyer.review_state.key, view.zoom, view.document.page_at(view.position())) == before
    assert lawyer.window.outline.isVisible()


def test_a_pdfs_pages_show_while_its_words_are_still_being_read(lawyer, monkeypatch):
    reader, read = threading.Event(), Pipeline.read
    monkeypatch.setattr(Pipeline, "read", lambda *details: reader.wait(30) and read(*details))
    lawyer.start(SAMPLE)
    view = lawyer.window.view
    lawyer.wait(lambda: view.isVisible() and view.pictures.of_page(0))
    assert "has not been searched" in words_in(lawyer.window.clauses)
    assert not view.commands.find.isEnabled()
    reader.set()
    lawyer.wait_for_scan()
    assert "Larkfield" in view.document.text
    assert lawyer.painted and set(lawyer.painted) <= {
        each.key for each in lawyer.review_state.listing.highlights
    }


def test_starting_on_a_matter_that_will_not_open_leaves_a_window_to_work_in(lawyer, supply, tmp_path):
    lawyer.start(tmp_path / "Gone.reviewer", supply)
    assert "Gone.reviewer" in lawyer.dialog().text()
    assert lawyer.window.welcome.isVisible()
    assert not (tmp_path / "Gone.reviewer").exists()
