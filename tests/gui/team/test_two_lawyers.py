"""A lead and a colleague, each with a home folder of their own, pass files between them."""

import os

from PySide6.QtWidgets import QFileDialog, QLineEdit

from reviewer.gui.team.check_dialog import CheckDialog
from reviewer.gui.team.disagreements_dialog import DisagreementsDialog
from reviewer.matter.conclusions import CHECKED, REVIEWED
from reviewer.matter.edits import mark_reviewed
from tests.gui.lawyer import button_in, rows_of, words_in


def shot(widget, name):
    if folder := os.environ.get("SHOTS"):
        widget.grab().save(f"{folder}/{name}.png")


def front(lawyer, title):
    lawyer.wait(lambda: lawyer.dialog().windowTitle() == title)
    return lawyer.dialog()


def outcome(lawyer, words):
    lawyer.wait(lambda: words in words_in(lawyer.dialog()))
    return lawyer.dialog()


def save(lawyer, dialog, path):
    button_in(dialog, "Save As").click()
    chooser = front(lawyer, "Save the file to send")
    assert isinstance(chooser, QFileDialog)
    chooser.findChild(QLineEdit, "fileNameEdit").setText(str(path))
    chooser.accept()
    outcome(lawyer, f"Saved {path.name}").reject()


def test_a_share_goes_out_comes_back_and_is_checked(lawyer, finder, supply, tmp_path, home, monkeypatch):
    (other := tmp_path / "Other.txt").write_text("A contract that stays at home.")
    out, back = tmp_path / "out.reviewer-share", tmp_path / "back.reviewer-share"
    lawyer.open(supply, other)
    lawyer.review_state.review.rename("Project Heron").result()
    assert not lawyer.window.team.isVisible()
    lawyer.window.commands.assign.trigger()
    dialog = lawyer.dialog()
    lawyer.click(dialog.list, "Supply.txt")
    dialog.person.setEditText("Bob Okafor")
    button_in(dialog, "Assign 1 contract").click()
    lawyer.wait(lambda: "Bob Okafor: 1" in words_in(dialog))
    shot(dialog, "assign")
    dialog.reject()
    lawyer.wait(lawyer.window.commands.send_share.isEnabled)
    lawyer.window.commands.send_share.trigger()
    dialog = front(lawyer, "Send a share")
    for field, words in ((dialog.name, "Ann Reyes"), (dialog.password, "sesame"), (dialog.again, "sesame")):
        field.setText(words)
    shot(dialog, "send")
    save(lawyer, dialog, out)
    lawyer.go_to("Cap On Liability")
    lawyer.press("A")
    lawyer.quit()

    monkeypatch.setenv("REVIEWER_HOME", str(tmp_path / "bob"))
    finder.go.clear()  # Any scan would never end.
    lawyer.start(out)
    front(lawyer, "Password").findChild(QLineEdit).setText("sesame")
    lawyer.dialog().accept()
    front(lawyer, "Your name").accept()
    lawyer.wait_for_scan()
    assert [file.name for file in lawyer.review_state.files] == ["Supply.txt"]
    assert "Project Heron (Bob Okafor's share)" in lawyer.window.windowTitle()
    for clause in ("Cap On Liability", "Revenue/Profit Sharing"):
        lawyer.go_to(clause)
        lawyer.press("R")
    lawyer.review_state.review.edit(lawyer.review_state.file_id, mark_reviewed, 90).result()
    shot(lawyer.window, "share")
    button_in(lawyer.window.team, "Send work back").click()
    save(lawyer, front(lawyer, "Send work back"), back)
    lawyer.quit()

    monkeypatch.setenv("REVIEWER_HOME", str(home))
    lawyer.start(back)
    dialog = outcome(lawyer, "Merged work on 1 contract.")
    shot(dialog, "merged")
    assert "1 disagreement" in words_in(dialog)
    lawyer.wait(lawyer.window.team.isVisible)
    button_in(dialog, "Settle Them").click()
    dialog = lawyer.window.findChild(DisagreementsDialog)
    lawyer.wait(lambda: "Bob Okafor" in words_in(dialog))
    shot(dialog, "disagreements")
    button_in(dialog, "Keep Ann Reyes's").click()
    lawyer.wait(lambda: "All settled." in words_in(dialog) and not lawyer.window.team.isVisible())
    dialog.reject()

    lawyer.window.commands.check_work.trigger()
    lawyer.wait(lambda: lawyer.window.findChild(CheckDialog))
    dialog = lawyer.window.findChild(CheckDialog)
    assert ["Revenue/Profit Sharing" in each for each in rows_of(dialog.list)] == [True]
    lawyer.click(dialog.list, "Revenue")
    lawyer.wait(lambda: (now := lawyer.review_state.highlight) and now.clause == "Revenue/Profit Sharing")
    button_in(dialog, "Mark contract checked").click()
    lawyer.wait(lambda: CHECKED in lawyer.review_state.file.conclusions)
    shot(dialog, "check")
    marks = lawyer.review_state.file.conclusions
    assert (marks[REVIEWED].who, marks[CHECKED].who) == ("Bob Okafor", "Ann Reyes")
