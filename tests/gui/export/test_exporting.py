import threading

import docx
import openpyxl
import pymupdf
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QFileDialog

from reviewer.app.views.grid_view import GridOptions
from reviewer.documents.read import read_document
from reviewer.documents.word.password import decrypt
from reviewer.gui.export import progress as export_progress
from reviewer.gui.grid.page import GRID
from reviewer.matter import edits
from reviewer.matter.storage.profile import lawyer_name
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
    reviewing.review_state.choose(
        next(x.key for x in reviewing.review_state.listing.highlights if x.score == 0.95)
    )
    reviewing.press("A")
    reviewing.review_state.set_setting(55)
    reviewing.review_state.when_done(reviewing.review_state.review.intake.add([tmp_path / "Empty.docx"]), "")
    reviewing.wait(
        lambda: len(reviewing.review_state.files) == 2 and reviewing.review_state.files[1].state == "failed"
    )
    dialog = ask(reviewing, "Excel")
    assert "Not read or not searched in full: 1 file" in words_in(dialog)
    assert save(reviewing, dialog, tmp_path / "a.xlsx").endswith("review (PRIVILEGED - internal).xlsx")
    assert "Empty.docx" in result(reviewing).details.toPlainText()
    rows = list(openpyxl.load_workbook(tmp_path / "a.xlsx")["Findings"].values)[1:]
    assert [row[2] for row in rows if row[1] == "Cap On Liability"] == ["Accepted"]


def test_the_report_asks_for_the_lawyers_name_once(reviewing, tmp_path, monkeypatch):
    monkeypatch.setenv("REVIEWER_HOME", str(tmp_path / "own home"))
    dialog = ask(reviewing, "Word")
    dialog.memo.to.setText("Priya Shah")
    dialog.memo.name.setText(" Sam  Okoro")
    dialog.for_client.click()
    assert save(reviewing, dialog, tmp_path / "a.docx").endswith("report (PRIVILEGED).docx")
    result(reviewing).reject()
    memo = docx.Document(tmp_path / "a.docx").tables[0]
    assert [memo.cell(row, 1).text for row in (0, 1)] == ["Priya Shah", lawyer_name()]
    dialog = ask(reviewing, "Word")
    assert (dialog.memo.to.text(), dialog.memo.name.text()) == ("Priya Shah", "Sam Okoro")
    dialog.reject()


def test_contracts_and_columns_are_ticked_or_taken_from_the_grid(reviewing, tmp_path):
    dialog = ask(reviewing, "Excel")
    dialog.contracts.setCurrentIndex(dialog.contracts.count() - 1)
    chooser = reviewing.dialog()
    chooser.columns.findItems("Governing law", Qt.MatchFlag.MatchCaseSensitive)[0].setCheckState(
        Qt.CheckState.Unchecked
    )
    button_in(chooser, "Choose").click()
    assert dialog.contracts.currentText() == "As chosen (1 file, without 1 column)"
    save(reviewing, dialog, tmp_path / "a.xlsx")
    result(reviewing).reject()
    headings = next(openpyxl.load_workbook(tmp_path / "a.xlsx")["Grid"].values)
    assert "Dated" in headings and "Governing law" not in headings

    grid = reviewing.window.grid
    grid.view = GridOptions(hidden=frozenset(["clause/Cap On Liability"]))
    reviewing.review_state.turn_to(GRID)
    reviewing.wait(lambda: grid.sheet.cells.arranged)
    dialog = ask(reviewing, "Excel")
    dialog.contracts.setCurrentText("As the grid shows (1 file, without 1 column)")
    assert dialog.choice.selection.hidden == {"Cap On Liability"}
    dialog.reject()


def test_the_other_sides_copy_needs_passages_to_be_ticked(reviewing, tmp_path):
    dialog = ask(reviewing, "Copy for")
    assert not button_in(dialog, "Export").isEnabled()
    dialog.reject()
    keys = [x.key for x in reviewing.review_state.listing.highlights if x.clause == "Cap On Liability"]
    reviewing.review_state.review.edit(reviewing.review_state.file_id, edits.decide, keys, "accepted")
    reviewing.settle()
    dialog = ask(reviewing, "Copy for")
    assert dialog.passages.count() == 2 and not button_in(dialog, "Export").isEnabled()
    dialog.passages.item(1).setCheckState(Qt.CheckState.Checked)
    save(reviewing, dialog, tmp_path)
    result(reviewing)
    copy = read_document((tmp_path / "Supply (marked).docx").read_bytes(), "a.docx")
    assert [aside.text for aside in copy.asides] == ["Cap On Liability"]


def test_a_signature_is_removed_from_the_other_sides_copy_only_after_a_question(lawyer, tmp_path):
    with pymupdf.open() as pdf:
        page = pdf.new_page()
        page.insert_text((72, 72), "This Agreement is governed by the laws of Ohio.")
        page.add_text_annot((72, 200), "Our fallback is Texas.")
        pdf.xref_set_key(pdf.pdf_catalog(), "AcroForm", "<</Fields[<</FT/Sig/V<</ByteRange[0 1 2 3]>>>>]>>")
        pdf.save(tmp_path / "Signed.pdf")
    lawyer.open(tmp_path / "Signed.pdf")
    lawyer.review_state.review.edit(lawyer.review_state.file_id, edits.add_clause, "Governing Law", 0, 14)
    lawyer.settle()
    dialog = ask(lawyer, "Copy for")
    dialog.passages.item(0).setCheckState(Qt.CheckState.Checked)
    (out := tmp_path / "out").mkdir()
    save(lawyer, dialog, out)
    lawyer.wait(lambda: (box := QApplication.activeModalWidget()) and "digitally signed" in words_in(box))
    assert not any(out.iterdir())
    button_in(lawyer.dialog(), "Make the Copy").click()
    assert "the digital signature" in result(lawyer).details.toPlainText()
    assert [path.name for path in out.iterdir()] == ["Signed (marked).pdf"]


@pytest.fixture
def holding(monkeypatch):
    """Holds an export until it is stopped. Returns the events for each."""
    held, stopped, report = threading.Event(), threading.Event(), export_progress.ProgressState.__call__

    def hold(watch, activity, share):
        held.set()
        watch.stop.wait(60)
        stopped.set()
        report(watch, activity, share)

    monkeypatch.setattr(export_progress.ProgressState, "__call__", hold)
    return held, stopped


def test_closing_during_an_export_asks_first(reviewing, tmp_path, holding):
    held, stopped = holding
    (out := tmp_path / "out").mkdir()
    save(reviewing, ask(reviewing, "Word"), out / "a.docx")
    reviewing.wait(held.is_set)
    assert not reviewing.window.close()
    button_in(reviewing.dialog(), "Cancel").click()
    assert reviewing.window.isVisible() and not stopped.is_set()
    reviewing.window.close()
    button_in(reviewing.dialog(), "Stop the Export").click()
    reviewing.wait(lambda: not reviewing.window.isVisible() and stopped.is_set() and not any(out.iterdir()))


def test_cancel_leaves_no_file_and_the_review_goes_on_meanwhile(reviewing, tmp_path, holding):
    held, stopped = holding
    (out := tmp_path / "out").mkdir()
    save(reviewing, ask(reviewing, "Word"), out / "a.docx")
    reviewing.wait(held.is_set)
    reviewing.press("J", "A")
    assert reviewing.states
    button_in(reviewing.window.exporting.progress, "Cancel").click()
    reviewing.wait(lambda: stopped.is_set() and not any(out.iterdir()))


def test_somebodys_file_is_replaced_only_after_a_question_that_says_so(reviewing, tmp_path):
    (tmp_path / "Theirs.docx").write_bytes(b"a contract")
    save(reviewing, ask(reviewing, "Word"), tmp_path / "Theirs.docx")
    reviewing.wait(lambda: (box := QApplication.activeModalWidget()) and "overwrite" in words_in(box))
    assert (tmp_path / "Theirs.docx").read_bytes() == b"a contract"
    button_in(reviewing.dialog(), "Replace").click()
    result(reviewing)
    assert (tmp_path / "Theirs.docx").read_bytes().startswith(b"PK")


def test_an_export_of_a_protected_contract_is_protected_unless_unticked(reviewing, tmp_path):
    dialog = ask(reviewing, "Excel")
    assert not dialog.protect.isVisible()
    dialog.reject()
    with pymupdf.open() as pdf:
        pdf.new_page().insert_text((72, 72), "This Agreement is governed by the laws of Ohio.")
        pdf.save(tmp_path / "Secret.pdf", encryption=pymupdf.PDF_ENCRYPT_AES_256, user_pw="pw")
    review_state = reviewing.review_state
    review_state.when_done(review_state.review.intake.add([tmp_path / "Secret.pdf"]), "")
    reviewing.wait(lambda: len(review_state.files) == 2 and review_state.files[1].state == "locked")
    review_state.when_done(review_state.review.intake.unlock(review_state.files[1].id, "pw"), "")
    reviewing.wait(lambda: review_state.files[1].state == "scanned")
    dialog = ask(reviewing, "CS")
    assert dialog.protect.isVisible() and dialog.protect.isChecked()
    assert not button_in(dialog, "Export").isEnabled()
    dialog.protect.click()
    assert button_in(dialog, "Export").isEnabled() and "Anyone who gets" in words_in(dialog)
    dialog.protect.click()
    button_in(dialog, "Excel").click()
    save(reviewing, dialog, tmp_path / "a.xlsx")
    result(reviewing)
    assert decrypt((tmp_path / "a.xlsx").read_bytes(), "pw").startswith(b"PK")
