"""The window on a real drive that fills up, is read-only or goes away.

The drive is a small tmpfs. Mounting one takes a namespace, so the first test runs the others inside one.
"""

import errno
import os
import shutil
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from reviewer.matter.matter import Matter
from reviewer.matter.storage.backups import Backups
from tests.gui.export.test_exporting import ask, save
from tests.gui.lawyer import button_in, words_in
from tests.matter.test_released_formats import FORMAT_1

INSIDE = "REVIEWER_TEST_MAY_MOUNT"
# Root there may mount, but is made to obey the permissions of files.
NAMESPACE = ["unshare", "--map-root-user", "--mount", "setpriv", "--bounding-set=-dac_override"]

if INSIDE not in os.environ:

    def test_on_real_drives(tmp_path):
        trial = [*NAMESPACE, "mount", "-t", "tmpfs", "drive", tmp_path]
        if not shutil.which("unshare") or subprocess.run(trial, capture_output=True).returncode:
            pytest.skip("this system lets no user mount a drive")
        command = [
            *NAMESPACE,
            sys.executable,
            "-m",
            "pytest",
            "-q",
            __file__,
            "--basetemp",
            tmp_path / "inside",
        ]
        root, wanted = Path(__file__).parents[3], os.environ | {INSIDE: "1"}
        done = subprocess.run(command, cwd=root, env=wanted, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout


def on_a_drive(test):
    test.__test__ = INSIDE in os.environ
    return test


def run(*command):
    subprocess.run(command, check=True)


def plug_in(folder):
    folder.mkdir(exist_ok=True)
    run("mount", "-t", "tmpfs", "-o", "size=2m", "drive", folder)
    return folder


def fill(drive):
    with (
        (drive / "ballast").open("wb", 0) as file,
        pytest.raises(OSError, check=lambda e: e.errno == errno.ENOSPC),
    ):
        while True:
            file.write(bytes(4096))
    return drive / "ballast"


@pytest.fixture
def drive(tmp_path):
    yield plug_in(tmp_path / "Drive")
    run("umount", "--lazy", tmp_path / "Drive")


@pytest.fixture
def matter(lawyer, drive, supply):
    """Open in the window, with one decision made."""
    Matter(path := drive / "Acme.reviewer", create=True).close()
    lawyer.open(path, supply)
    lawyer.press("S", "A")
    return path


def refused(lawyer, cause, decided=1):
    lawyer.press("A", settle=False)
    lawyer.wait(lambda: lawyer.dialog().text().startswith("That change was not saved"))
    assert cause in lawyer.dialog().text()
    assert len(lawyer.states) == list(lawyer.painted.values()).count("accepted") == decided
    return lawyer.dialog()


def take(lawyer, way_on):
    earlier = lawyer.review_state.review
    button_in(lawyer.dialog(), way_on).click()
    lawyer.wait(lambda: lawyer.review_state.review not in (None, earlier) and lawyer.review_state.contract)


def work_goes_on(lawyer):
    lawyer.press("S", "A")
    lawyer.restart()
    lawyer.wait_for_scan()
    assert list(lawyer.clause_states.values()) == ["accepted", "accepted"]


@on_a_drive
def test_a_full_disk_refuses_decisions_scans_and_exports_until_there_is_room(lawyer, matter, drive, supply):
    ballast = fill(drive)
    refused(lawyer, "the disk is full").close()
    (other := supply.with_name("Other.txt")).write_text("The rent is due monthly.")
    lawyer.drop(other)
    assert "the disk is full" in lawyer.dialog().text()
    lawyer.press("Escape")
    save(lawyer, ask(lawyer, "Excel"), drive / "review.xlsx")
    assert "No space left" in lawyer.dialog().text()
    lawyer.press("Escape")
    assert {each.name for each in drive.iterdir()} == {"ballast", matter.name, f"{matter.name}-journal"}

    lawyer.restart()
    lawyer.wait_for_scan()
    assert "the disk is full" in words_in(lawyer.window.trouble)
    ballast.unlink()
    work_goes_on(lawyer)


@on_a_drive
@pytest.mark.parametrize("what", ["drive", "folder", "file"])
def test_a_read_only_matter_is_shown_and_a_copy_is_offered(lawyer, matter, drive, what):
    lawyer.quit()
    before = matter.read_bytes()
    if what == "drive":
        run("mount", "-o", "remount,ro", drive)
    else:
        (drive if what == "folder" else matter).chmod(0o500)
    lawyer.start()
    assert "Nothing more can be saved" in lawyer.dialog().text()
    lawyer.wait_for_scan()
    lawyer.press("Escape", "S")
    refused(lawyer, str(matter))
    take(lawyer, "Work on a copy")
    assert "This is a copy" in words_in(lawyer.window.trouble)
    work_goes_on(lawyer)
    assert matter.read_bytes() == before


@on_a_drive
@pytest.mark.parametrize("full", [False, True])
def test_an_earlier_format_that_cannot_be_upgraded_is_still_read(lawyer, drive, full):
    matter = Path(shutil.copyfile(FORMAT_1, drive / "Old.reviewer"))
    fill(drive) if full else run("mount", "-o", "remount,ro", drive)
    lawyer.start(matter)
    assert ("could not be upgraded" if full else "read-only") in lawyer.dialog().text()
    lawyer.wait(lambda: lawyer.review_state.contract)
    assert "accepted" in lawyer.states.values()
    lawyer.review_state.review.intake.unlock(2, "sesame").result()
    lawyer.quit()
    assert (matter.read_bytes(), Backups(matter).last_good()) == (FORMAT_1.read_bytes(), None)


@on_a_drive
@pytest.mark.parametrize("handle", ["survives", "dies"])
def test_a_drive_that_vanishes_and_comes_back(lawyer, matter, drive, tmp_path, handle):
    (pocket := tmp_path / "Pocket").mkdir()
    run("mount", "--bind", drive, pocket)
    handles = [each.fd for each in psutil.Process().open_files() if each.path.startswith(str(matter))]
    run("umount", "--lazy", drive)
    box = refused(lawyer, "drive disconnected")
    button_in(box, "Open it again").click()
    lawyer.wait(lambda: "cannot be found" in lawyer.dialog().text())
    lawyer.press("Escape", settle=False)
    assert len(lawyer.states) == 1
    run("mount", "--move", pocket, drive)
    if handle == "dies":  # As on a drive that was pulled out, every use of it is an error.
        for each in handles:
            os.dup2(dead := os.open(tmp_path, os.O_RDONLY), each)
            os.close(dead)
        refused(lawyer, "could not be read or saved")
        take(lawyer, "Open it again")
    work_goes_on(lawyer)


@on_a_drive
def test_starting_without_the_drive_says_where_the_matter_was(lawyer, matter, drive):
    lawyer.quit()
    plug_in(drive)  # It hides the first.
    lawyer.start()
    assert f"is not at {matter}" in words_in(lawyer.window.trouble)
    run("umount", drive)
    lawyer.drop(matter)
    lawyer.wait_for_scan()
    assert (len(lawyer.states), lawyer.window.trouble.isVisible()) == (1, False)
