import threading

import openpyxl
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QFileDialog

from reviewer.documents.read import read_document
from reviewer.gui import export_progress
from tests.gui.lawyer import button_in, words_in


def ask(lawyer, kind):
    lawyer.press("Ctrl+E")
    dialog = lawyer.dialog()
    button_in(dialog, kind).click()
    return dialog


def save(lawyer, dialog, path):
    """Returns the name that was proposed."""
    button_in(dialog, "Export").click()
    lawyer.wait(lambda: isinstance(QApplication.activeModalWidget(), QFileDialog))
    chooser = lawyer.dialog()
    proposed = chooser.selectedFiles()
    chooser.hide()
    chooser.fileSelected.emit(str(path))
    chooser.close()
    return proposed[0] if proposed else ""


def result(lawyer):
    progress = lawyer.window.exporting.progress
    lawyer.wait(lambda: "Saved" in words_in(progress))
    return progress


def test_a_workbook_has_the_decisions_and_follows_the_slider(reviewing, tmp_path):
    (tmp_path / "Empty.docx").touch()
    reviewing.go_to("Cap On Liability")
    reviewing.desk.choose(next(x.key for x in reviewing.desk.listing.highlights if x.score == 0.95))
    reviewing.press("A")
    reviewing.desk.set_setting(55)
    reviewing.desk.when_done(reviewing.desk.review.add([tmp_path / "Empty.docx"]), "")
    reviewing.wait(lambda: len(reviewing.desk.files) == 2 and reviewing.desk.files[1].state == "failed")
    dialog = ask(reviewing, "Excel")
    for kind, quoted in (("Word", False), ("Excel", True)):
        button_in(dialog, kind).click()
        assert dialog.choice.suggestions == quoted
    assert "Not read or not searched in full: 1 file" in words_in(dialog)
    assert save(reviewing, dialog, tmp_path / "a.xlsx").endswith("review (PRIVILEGED - internal).xlsx")
    assert "Empty.docx" in result(reviewing).details.toPlainText()
    rows = list(openpyxl.load_workbook(tmp_path / "a.xlsx")["Findings"].values)[1:]
    assert [row[2] for row in rows if row[1] == "Cap On Liability"] == ["Accepted"]


def test_the_other_sides_copy_needs_passages_to_be_ticked(reviewing, tmp_path):
    dialog = ask(reviewing, "Copy for")
    assert not button_in(dialog, "Export").isEnabled()
    dialog.reject()
    keys = [x.key for x in reviewing.desk.listing.highlights if x.clause == "Cap On Liability"]
    reviewing.desk.review.decide(reviewing.desk.file_id, keys, "accepted")
    reviewing.settle()
    dialog = ask(reviewing, "Copy for")
    assert dialog.passages.count() == 2 and not button_in(dialog, "Export").isEnabled()
    dialog.passages.item(1).setCheckState(Qt.CheckState.Checked)
    save(reviewing, dialog, tmp_path)
    result(reviewing)
    copy = read_document((tmp_path / "Supply (marked).docx").read_bytes(), "a.docx")
    assert [aside.text for aside in copy.asides] == ["Cap On Liability"]


def test_cancel_leaves_no_file_and_the_review_goes_on_meanwhile(reviewing, tmp_path, monkeypatch):
    held, stopped, report = threading.Event(), threading.Event(), export_progress.Watch.__call__

    def hold(watch, activity, share):
        held.set()
        watch.stop.wait(60)
        stopped.set()
        report(watch, activity, share)

    monkeypatch.setattr(export_progress.Watch, "__call__", hold)
    (out := tmp_path / "out").mkdir()
    save(reviewing, ask(reviewing, "Word"), out / "a.docx")
    reviewing.wait(held.is_set)
    reviewing.press("J", "A")
    assert reviewing.states
    button_in(reviewing.window.exporting.progress, "Cancel").click()
    reviewing.wait(lambda: stopped.is_set() and not any(out.iterdir()))


def test_an_original_is_refused_as_the_place_to_save(reviewing, tmp_path):
    (tmp_path / "Theirs.docx").write_bytes(b"a contract")
    save(reviewing, ask(reviewing, "Word"), tmp_path / "Theirs.docx")
    reviewing.wait(lambda: (box := QApplication.activeModalWidget()) and "overwrite" in words_in(box))
    assert (tmp_path / "Theirs.docx").read_bytes() == b"a contract"
