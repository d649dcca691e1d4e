"""A lead and a colleague, each with a home folder of their own, pass files between them."""

import json
import shutil
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QLineEdit

from reviewer import shipped
from reviewer.gui.export.dialog import ExportDialog
from reviewer.gui.grid.page import GRID
from reviewer.gui.team.check_dialog import CheckDialog
from reviewer.gui.team.disagreements_dialog import DisagreementsDialog
from reviewer.matter.conclusions import CHECKED, REVIEWED
from reviewer.matter.edits import mark_reviewed
from reviewer.matter.team.people import assign
from tests.gui.lawyer import button_in, rows_of, words_in
from tests.gui.teach.test_teaching import choose_file


def front(lawyer, title):
    lawyer.wait(lambda: lawyer.dialog().windowTitle() == title)
    return lawyer.dialog()


def outcome(lawyer, words):
    lawyer.wait(lambda: words in words_in(lawyer.dialog()))
    return lawyer.dialog()


def export_warning(lawyer):
    dialog = ExportDialog(lawyer.window, lawyer.review_state, lawyer.review_state.review)
    dialog.show()
    words = words_in(dialog)
    dialog.close()
    return words


def save(lawyer, dialog, path):
    button_in(dialog, "Save As").click()
    chooser = front(lawyer, "Save the file to send")
    assert isinstance(chooser, QFileDialog)
    assert Path(chooser.directory().path()) != Path.cwd()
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
    lawyer.wait(lawyer.window.commands.send_share.isEnabled)
    dialog.send.click()
    dialog = front(lawyer, "Send a share")
    for field, words in ((dialog.name, "Ann Reyes"), (dialog.password, "sesame"), (dialog.again, "sesame")):
        field.setText(words)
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
    button_in(lawyer.window.team, "Send work back").click()
    save(lawyer, front(lawyer, "Send work back"), back)
    lawyer.quit()

    monkeypatch.setenv("REVIEWER_HOME", str(home))
    lawyer.start(back)
    dialog = outcome(lawyer, "Merged work on 1 contract.")
    assert "1 disagreement" in words_in(dialog)
    lawyer.wait(lawyer.window.team.isVisible)
    assert "Reviewers disagree in 1 contract" in export_warning(lawyer)
    button_in(dialog, "Settle Them").click()
    dialog = lawyer.window.findChild(DisagreementsDialog)
    lawyer.wait(lambda: "Bob Okafor" in words_in(dialog))
    button_in(dialog, "Keep Ann Reyes's").click()
    lawyer.wait(lambda: "All settled." in words_in(dialog) and not lawyer.window.team.isVisible())
    dialog.reject()

    lawyer.window.commands.check_work.trigger()
    lawyer.wait(lambda: lawyer.window.findChild(CheckDialog))
    dialog = lawyer.window.findChild(CheckDialog)
    assert ["Revenue/Profit Sharing" in each for each in rows_of(dialog.list)] == [True]
    assert dialog.geometry().top() > lawyer.window.geometry().center().y()  # Clear of the clause.
    lawyer.click(dialog.list, "Revenue")
    lawyer.wait(lambda: (now := lawyer.review_state.highlight) and now.clause == "Revenue/Profit Sharing")
    button_in(dialog, "Mark contract checked").click()
    lawyer.wait(lambda: CHECKED in lawyer.review_state.file.conclusions)
    marks = lawyer.review_state.file.conclusions
    assert (marks[REVIEWED].who, marks[CHECKED].who) == ("Bob Okafor", "Ann Reyes")

    dialog.reject()
    lawyer.review_state.turn_to(GRID)
    grid = lawyer.window.grid
    for wanted, name in (("Reviewed by Bob Okafor", "Supply.txt"), ("Unassigned", "Other.txt")):
        assert grid.shows.findData(wanted) >= 0
        grid.change(show=wanted)
        lawyer.wait(lambda: not grid.busy)
        assert [row.file.name for row in grid.sheet.cells.arranged.rows] == [name]


def test_a_taught_model_goes_only_when_ticked(reviewing, finder, tmp_path, monkeypatch):
    lawyer, review = reviewing, reviewing.review_state.review
    card = shutil.copytree(shipped.TYPE_TAGGER, tmp_path / "taught") / "model.json"
    card.write_text(json.dumps(json.loads(card.read_bytes()) | {"id": "taught"}))
    card.with_name("checksums.json").unlink(missing_ok=True)
    review.models.switch(review.models.import_model(card).result(), True).result()
    lawyer.wait(lambda: not review.unfinished)
    review.arrange(assign, [1], "Bob").result()
    lawyer.wait(lawyer.window.commands.send_share.isEnabled)
    for ticked in (False, True):
        lawyer.window.commands.send_share.trigger()
        dialog = front(lawyer, "Send a share")
        dialog.name.setText("Ann")
        [box] = dialog.models
        assert not box.isChecked()
        box.setChecked(ticked)
        save(lawyer, dialog, tmp_path / f"{ticked}.reviewer-share")
    for ticked in (False, True):
        lawyer.quit()
        monkeypatch.setenv("REVIEWER_HOME", str(tmp_path / f"home {ticked}"))
        lawyer.start(tmp_path / f"{ticked}.reviewer-share")
        front(lawyer, "Your name").accept()
        lawyer.wait_for_scan()
        review = lawyer.review_state.review
        assert [each.on for each in review.models.listed] == [True] * ticked
        assert "taught" in review.files[0].taggers and not review.unfinished


def test_a_conflicted_copy_is_told_apart_and_merged(reviewing, tmp_path):
    lawyer, path = reviewing, reviewing.review_state.review.path
    lawyer.quit()
    (tmp_path / "Dropbox").mkdir()
    ours, theirs = (shutil.copy(path, tmp_path / "Dropbox" / f"{x}.reviewer") for x in ("A", "A (conflict)"))
    for matter, clause in ((theirs, "Revenue/Profit Sharing"), (ours, "Cap On Liability")):
        lawyer.quit()
        lawyer.open(matter)
        assert f"[{matter.name}]" in lawyer.window.windowTitle()
        lawyer.go_to(clause)
        lawyer.press("A")
    lawyer.wait(lambda: "Team → Merge" in words_in(lawyer.window.trouble))
    lawyer.window.commands.merge.trigger()
    choose_file(lawyer, theirs)
    outcome(lawyer, "Merged work on 1 contract.").reject()
    lawyer.wait(lambda: list(lawyer.clause_states.values()) == ["accepted", "accepted"])
    assert lawyer.review_state.review.ask(lambda matter: matter.synced.news()).result() == []
