"""What the window shows of a lapsed mark, pages read by eye and a draft with no password."""

import pymupdf
from PySide6.QtWidgets import QDialogButtonBox

from reviewer.matter import edits
from reviewer.matter.storage import encryption
from tests.gui.lawyer import button_in, words_in


def test_a_decision_after_the_reviewed_mark_is_seen_to_take_it_off(reviewing):
    review_state = reviewing.review_state
    review_state.review.edit(review_state.file_id, edits.mark_reviewed, 90)
    reviewing.press("S", "R")
    assert "Changed since reviewed" in reviewing.files[0]
    assert "marked it reviewed" in words_in(reviewing.window)
    reviewing.press("Ctrl+Z")
    assert "Reviewed" in reviewing.files[0] and "marked it reviewed" not in words_in(reviewing.window)


def pdf_at(path, attachment=False, **options):
    with pymupdf.open() as pdf:
        pdf.new_page().insert_text((72, 72), "This Agreement is governed by the laws of the State of Ohio.")
        if attachment:
            pdf.embfile_add("Annex.txt", b"More terms.")
        pdf.save(path, **options)
    return path


def test_a_lawyer_records_reading_what_was_not_read_and_can_undo_it(lawyer, tmp_path):
    lawyer.open(pdf_at(tmp_path / "a.pdf", attachment=True))
    assert "1 partly read" in words_in(lawyer.window.files)
    button_in(lawyer.window, "I read").click()
    lawyer.press("Space")
    lawyer.dialog().buttons.button(QDialogButtonBox.StandardButton.Ok).click()
    lawyer.settle()
    assert "partly read" not in words_in(lawyer.window.files)
    assert button_in(lawyer.window, "✓ Read by")
    lawyer.press("Ctrl+Z")
    assert "1 partly read" in words_in(lawyer.window.files)


def test_the_window_asks_before_carrying_over_from_a_protected_draft(lawyer, tmp_path, monkeypatch):
    monkeypatch.setattr(encryption, "SCRYPT_COST", 2**10)
    lawyer.start(
        pdf_at(tmp_path / "a.pdf", encryption=pymupdf.PDF_ENCRYPT_AES_256, user_pw="pw", owner_pw="x")
    )
    review_state = lawyer.review_state
    lawyer.wait(lambda: review_state.file and review_state.file.state == "locked")
    review_state.review.intake.unlock(review_state.file_id, "pw")
    lawyer.wait_for_scan()
    review_state.review.edit(review_state.file_id, edits.add_clause, "Insurance", 0, 14).result()
    review_state.review.versions.replace(review_state.file_id, pdf_at(tmp_path / "b.pdf"))
    lawyer.wait(lambda: "without encryption" in words_in(lawyer.window))
    assert not lawyer.states
    button_in(lawyer.window, "Carry over").click()
    lawyer.wait(lambda: "1 unchanged" in words_in(lawyer.window))
    assert list(lawyer.states.values()) == ["accepted"]
