import os
import random
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

import pytest

from reviewer.errors import UserError
from reviewer.matter import edits
from reviewer.matter.matter import Matter
from reviewer.matter.storage.database import MatterInUse
from reviewer.matter.storage.schema import FORMAT
from tests.matter.samples import add_scanned, decide, do, found

posix = pytest.mark.skipif(os.name != "posix", reason="Windows does not let an open file go")

WRITER = """
import sys
from itertools import count
from pathlib import Path
from reviewer.matter import edits
from reviewer.matter.matter import Matter
matter = Matter(Path(sys.argv[1]))
for number in count(len(matter.history(1))):
    matter.edit(1, lambda reviewed: edits.set_note(reviewed, sys.argv[2], f"{number} " + "x" * 9000))
    print(number, flush=True)
"""


def writer(path, key):
    command = [sys.executable, "-c", WRITER, str(path), key]
    return subprocess.Popen(command, stdout=subprocess.PIPE, text=True, cwd=Path(__file__).parents[3])


def test_a_killed_process_loses_no_decision_that_it_reported(matter, path, reopen):
    file = add_scanned(matter)
    key = found(matter, file, "Cap On Liability").key
    chance = random.Random(1)
    for _ in range(8):
        matter.close()
        with writer(path, key) as process:
            reported = process.stdout.readline()
            time.sleep(chance.uniform(0, 0.05))
            process.kill()
            last = int((reported + process.stdout.read()).split()[-1])
        matter = reopen()
        saved = int(found(matter, file, "Cap On Liability").note.split()[0])
        assert saved in (last, last + 1)
        assert len(matter.history(file)) == saved + 1


def test_a_second_instance_is_refused(matter, path):
    key = found(matter, add_scanned(matter), "Cap On Liability").key
    with pytest.raises(MatterInUse, match="another window"):
        Matter(path)
    matter.close()
    with writer(path, key) as process:
        try:
            process.stdout.readline()
            with pytest.raises(MatterInUse):
                Matter(path)
        finally:
            process.kill()


def test_the_lock_is_held_before_anything_is_written(matter, reopen, path):
    reopen()
    with pytest.raises(MatterInUse):
        Matter(path)


@pytest.mark.parametrize(
    ("fault", "mend", "cause"),
    [
        ("max_page_count = 1", "max_page_count = 99999", "disk is full"),
        ("query_only = 1", "query_only = 0", "read-only"),
    ],
)
def test_what_could_not_be_saved_is_not_shown_and_work_can_go_on(matter, reopen, fault, mend, cause):
    file = add_scanned(matter)
    decide(matter, file, "Governing Law")
    held, entry = matter.load(file), matter.file(file)
    key, note = found(matter, file, "Cap On Liability").key, random.Random(1).randbytes(50_000).hex()
    matter._database.run(f"PRAGMA {fault}")
    with pytest.raises(UserError, match=cause):
        do(matter, file, edits.set_note, key, note)
    assert (matter.load(file).highlights, matter.file(file)) == (held.highlights, entry)
    assert matter.step_labels() == ("Accept Governing Law", None)
    matter._database.run(f"PRAGMA {mend}")
    decide(matter, file, "Audit Rights")
    assert len(reopen().load(file).decisions) == 2


@posix
def test_nothing_is_saved_to_a_file_that_has_gone(matter, path):
    file = add_scanned(matter)
    path.unlink()
    with pytest.raises(UserError, match="no longer where it was"):
        decide(matter, file, "Governing Law")


def run(path, statement):
    with closing(sqlite3.connect(path)) as connection, connection:
        connection.execute(statement)


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda path: run(path, f"PRAGMA user_version = {FORMAT + 1}"), "newer version"),
        (lambda path: run(path, "PRAGMA application_id = 7"), "not a Reviewer matter"),
        (lambda path: path.write_bytes(b"Dear Sirs, " * 500), "not a Reviewer matter"),
        (lambda path: path.write_bytes(b""), "not a Reviewer matter"),
        (lambda path: path.write_bytes(path.read_bytes()[:9000]), "damaged"),
        (lambda path: run(path, "UPDATE documents SET summary = x'789c00'"), "damaged"),
        (lambda path: run(path, "DROP TABLE steps"), "damaged"),
    ],
)
def test_a_file_that_cannot_be_used_is_left_untouched(matter, path, spoil, cause):
    add_scanned(matter)
    matter.close()
    spoil(path)
    before = path.read_bytes()
    with pytest.raises(UserError, match=cause):
        Matter(path)
    with pytest.raises(UserError, match="already a file"):
        Matter(path, create=True)
    assert (path.read_bytes(), list(path.parent.iterdir())) == (before, [path])


def test_a_missing_matter_is_not_made_by_opening_it(path):
    with pytest.raises(UserError, match="cannot be opened"):
        Matter(path)
    assert not path.exists()
