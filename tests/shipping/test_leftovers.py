"""What a killed or faulty program leaves behind."""

import os
import subprocess
import sys
import time

import pytest

from reviewer import files
from reviewer.documents import convert
from reviewer.errors import UserError
from tests.documents.test_convert import wait_until
from tests.papers import agreement

PROGRAM = (sys.executable, "-m", "reviewer")


@pytest.mark.parametrize("job", [("export", "--workbook", "a.xlsx"), ("scan", "-o", "a.jsonl")])
def test_a_killed_command_leaves_no_draft(job, tmp_path):
    (papers := tmp_path / "papers").mkdir()
    for number in range(1000):  # It must not finish.
        (papers / f"{number}.txt").write_text(f"{agreement(0)}{number}", encoding="utf-8")
    (out := tmp_path / "out").mkdir()
    with subprocess.Popen([*PROGRAM, *job, papers], cwd=out) as running:
        wait_until(lambda: list(out.glob(".reviewer-*")))
        [draft] = out.iterdir()
        assert sys.platform == "win32" or draft.stat().st_mode & 0o077 == 0
        file = draft / "export.reviewer" if draft.is_dir() else draft
        wait_until(lambda: file.exists() and b"10.txt" in file.read_bytes())  # It holds contracts by now.
        running.kill()
    wait_until(lambda: not list(out.glob(".reviewer-*")))


def test_what_a_power_cut_left_of_a_conversion_goes_with_the_next(tmp_path):
    for name in ("reviewer-convert-old", "reviewer-convert-running", "another program"):
        (tmp_path / name).mkdir()
        if "running" not in name:
            os.utime(tmp_path / name, (time.time() - 86_400,) * 2)
    convert._clear_abandoned(tmp_path)
    assert sorted(each.name for each in tmp_path.iterdir()) == ["another program", "reviewer-convert-running"]


def started_with(main):
    code = f"from reviewer import cli, __main__\n{main}\ncli.main = main\nraise SystemExit(__main__.start())"
    return subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)


def test_no_fault_quotes_a_contract():
    done = started_with("""
import threading
from concurrent.futures import Future
def fail(*_): int("the " + "Purchase Price")
class Doomed: __del__ = fail
def main():
    thread = threading.Thread(target=fail); thread.start(); thread.join()
    future = Future(); future.add_done_callback(fail); future.set_result(0)
    Doomed()
    fail()""")
    assert done.returncode == 1 and done.stderr.count("ValueError") == 4
    assert "Purchase" not in done.stderr + done.stdout


def test_a_windowed_program_has_somewhere_to_print():
    main = "import sys\nsys.stdout = sys.stderr = None\ndef main(): sys.stderr.write('x'); sys.stdout.flush()"
    assert started_with(main).returncode == 0


@pytest.mark.skipif(sys.platform == "win32", reason="it has no core files")
def test_a_crash_writes_no_dump():
    main = "from resource import *\ndef main(): print(getrlimit(RLIMIT_CORE))"
    assert started_with(main).stdout == "(0, 0)\n"


@pytest.mark.parametrize("refusals", [2, 3])
def test_a_file_that_is_held_open_is_waited_for_and_then_named(refusals, tmp_path, monkeypatch):
    (path := tmp_path / "Grid.csv").write_text("old")
    replace, tries = type(path).replace, iter(range(9))

    def as_windows_does(draft, target):
        if next(tries) < refusals:
            raise PermissionError(13, "Access is denied")
        return replace(draft, target)

    monkeypatch.setattr(type(path), "replace", as_windows_does)
    monkeypatch.setattr(files, "RETRY_PAUSES", (0, 0))
    try:
        with files.atomic_text_file(path) as file:
            file.write("new")
    except UserError as error:
        assert "open in another program" in str(error)
    assert [each.read_text() for each in tmp_path.iterdir()] == ["new" if refusals == 2 else "old"]
