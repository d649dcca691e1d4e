"""Kills, second windows, sync clients, damage and bugs, as the lawyer meets them."""

import os
import shutil
import sqlite3
import sys
import threading
from contextlib import closing

import pytest
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication, QPlainTextEdit

from reviewer.app.background.child_process import TORCH, ChildProcess
from reviewer.app.background.serial_executor import SerialExecutor
from reviewer.app.matters import backup_and_restore
from reviewer.app.scanning import pipeline
from reviewer.gui.common import dialogs
from reviewer.matter.matter import Matter
from reviewer.matter.storage import synced_database
from reviewer.matter.storage.backups import Backups
from reviewer.matter.storage.database import open_read_only
from tests import kills
from tests.app import chores
from tests.gui.lawyer import Lawyer, button_in, words_in
from tests.matter.storage.test_synced import arrive, decisions_in

posix = pytest.mark.skipif(os.name != "posix", reason="Windows does not let an open file be replaced")


def test_a_killed_application_loses_nothing_and_leaves_nothing(tmp_path):
    *_, tally = kills.run(4, tmp_path, rounds_to_a_matter=2)
    assert tally["kills"] == 4 and tally["child processes"]
    assert tally["kills while exporting"] == tally["kills while marking up"] == 1


def start_in(lawyer, folder, supply):
    folder.mkdir()
    Matter(path := folder / "Acme.reviewer", create=True).close()
    lawyer.open(path, supply)
    lawyer.press("S", "A")
    return path


@pytest.mark.parametrize("folder", ["Matters", "OneDrive - Firm"])
def test_a_second_window_is_kept_out_and_does_not_take_the_next_start(lawyer, supply, qtbot, folder):
    path, second = start_in(lawyer, supply.with_name(folder), supply), Lawyer(qtbot, lawyer._model)
    try:
        second.start()
        assert "is open in another window" in words_in(second.window.trouble)
        second.drop(path)
        assert "is open in another window" in second.dialog().text()
    finally:
        second.quit()
    lawyer.press("A")
    lawyer.restart()
    lawyer.wait_for_scan()
    assert (lawyer.review_state.review.path, len(lawyer.clause_states)) == (path, 2)


def test_a_synced_matter_is_delivered_unasked_and_both_sides_of_a_conflict_are_kept(
    lawyer, supply, monkeypatch
):
    monkeypatch.setattr(backup_and_restore, "_LOOK_EVERY", 0.02)
    path = start_in(lawyer, supply.with_name("Dropbox"), supply)
    lawyer.wait(lambda: decisions_in(path) == 1)
    with closing(sqlite3.connect(shutil.copy(path, theirs := supply.with_name("theirs")))) as file, file:
        file.execute("""UPDATE settings SET value = '{"elsewhere": 1}' WHERE name = 'lineage'""")
    arrive(theirs, path)
    lawyer.press("A")
    lawyer.wait(lambda: "changed on another computer too" in words_in(lawyer.window.trouble))
    lawyer.restart()
    [ours] = path.parent.glob("*conflict*.reviewer")
    lawyer.wait(lambda: f"“{ours.name}”, in the same folder, has changes" in words_in(lawyer.window.trouble))
    assert (decisions_in(path), decisions_in(ours)) == (1, 2)


def test_closing_says_so_if_the_synced_folder_lacks_the_last_changes(lawyer, supply, monkeypatch):
    def held(draft, target):
        if target == path:
            raise PermissionError(13, "The file is being used by another process")
        put(draft, target)

    def read_and_dismiss():
        said.append(lawyer.dialog().text())
        lawyer.dialog().close()

    path, put, said = start_in(lawyer, supply.with_name("Box"), supply), synced_database.put_in_place, []
    with monkeypatch.context() as patch:
        patch.setattr(synced_database, "put_in_place", held)
        patch.setattr(synced_database, "_WAITS", ())
        QTimer.singleShot(0, read_and_dismiss)
        lawyer.window.close()
    assert "Your changes are saved on this computer" in said[0]
    lawyer.restart()
    lawyer.wait_for_scan()
    assert len(lawyer.states) == decisions_in(path) == 1


@posix
def test_a_matter_replaced_by_an_unknown_client_is_rescued(lawyer, supply):
    path = start_in(lawyer, supply.with_name("Matters"), supply)
    lawyer.review_state.review.backing_up.back_up_if_due()
    lawyer.press("A")
    arrive(Backups(path).last_good(), path)
    lawyer.press("A")
    assert "has been replaced" in lawyer.dialog().text()
    button_in(lawyer.dialog(), "Open it again").click()
    lawyer.wait(lambda: "Yours is kept as" in lawyer.dialog().text())
    [ours] = path.parent.glob("*conflict*.reviewer")
    assert (decisions_in(path), decisions_in(ours)) == (1, 2)


@pytest.mark.parametrize("folder", ["Matters", "iCloud Drive"])
def test_damage_that_sqlite_cannot_see_brings_the_backup_too(lawyer, supply, folder):
    path = start_in(lawyer, supply.with_name(folder), supply)
    lawyer.review_state.review.backing_up.back_up_if_due()
    lawyer.quit()
    with open_read_only(path) as file:
        words = file.execute("SELECT substr(body, 100, 20) FROM texts").fetchone()[0]
    path.write_bytes(path.read_bytes().replace(words, b"twenty bytes of rot."))
    lawyer.start()
    button_in(lawyer.dialog(), "Use the backup").click()
    lawyer.wait(lambda: "This is the backup" in words_in(lawyer.window.trouble))
    lawyer.wait_for_scan()
    [kept] = Backups(path).folder.glob("*.damaged")
    assert len(lawyer.states) == 1 and b"twenty bytes of rot." in kept.read_bytes()


@pytest.mark.parametrize("place", ["slot", "thread", "scan", "reader", "teacher"])
def test_a_bug_anywhere_gives_its_details_without_the_text(reviewing, supply, finder, monkeypatch, place):
    def faulty(*_):
        raise KeyError("the secret clause")

    def in_a_child(child, **more):
        with closing(child):
            child.call(chores.fail, **more)

    for hooks in (sys, threading):  # So that the test's own are put back.
        monkeypatch.setattr(hooks, "excepthook", hooks.excepthook)
    reviewing.window.crashes.install()
    reviewing.press("S", "A")
    review_state, first = reviewing.review_state, reviewing.review_state.file_id
    with monkeypatch.context() as patch:
        if place == "slot":
            patch.setattr(dialogs, "TypePicker", faulty)
            reviewing.window.commands.change_type.trigger()
        elif place == "thread":
            threading.Thread(target=faulty).start()
        elif place == "teacher":
            review_state.when_done(
                SerialExecutor("test").ask(lambda: in_a_child(ChildProcess(TORCH), progress=lambda _: None)),
                "",
            )
        else:
            if place == "scan":
                patch.setattr(finder, "scan", faulty)
            else:
                patch.setattr(pipeline.Pipeline, "read", lambda *_: in_a_child(ChildProcess()))
            (other := supply.with_name("Other.txt")).write_text("The secret clause.")
            review_state.review.intake.add([other])
        details = reviewing.dialog().findChild(QPlainTextEdit).toPlainText()
    assert "KeyError" in details and ("in fail" in details or "in faulty" in details)
    assert "secret" not in details
    button_in(reviewing.dialog(), "Copy").click()
    assert QApplication.clipboard().text() == details
    reviewing.press("Escape", "A")
    reviewing.restart()
    reviewing.wait(lambda: reviewing.review_state.contract)
    assert (reviewing.review_state.file_id, len(reviewing.clause_states)) == (first, 2)
