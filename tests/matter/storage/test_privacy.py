import sqlite3
import zlib
from contextlib import closing, suppress

import pytest

from reviewer.documents import serial
from reviewer.documents.errors import PasswordNeeded
from reviewer.matter import edits
from reviewer.matter.matter import Matter
from tests.matter.samples import add_scanned, add_text, correct, decide, do, found, span, tally

PASSWORD = "sésame ouvre-toi"
SECRETS = [b"zebrafish", b"Ruritania", b"Cap On Liability", b"wombat", b"narwhal", b"axolotl", b"Insurance"]


def recoverable(data):
    """The bytes, with whatever can be unpacked from any place in them."""
    parts = [data]
    for at in (at for at, byte in enumerate(data) if byte == 0x78):
        with suppress(zlib.error):
            parts.append(part := zlib.decompressobj().decompress(data[at:]))
            if part.startswith(serial.SIGNATURE):
                parts.append(recoverable(part))
    return b"".join(parts)


def secrets_beside(path):
    data = b"".join(recoverable(each.read_bytes()) for each in path.parent.rglob("*") if each.is_file())
    return [secret for secret in [*SECRETS, PASSWORD.encode()] if secret in data]


def work_on(matter, password):
    file = add_scanned(matter, password=password)
    decide(matter, file, "Cap On Liability")
    do(matter, file, edits.set_note, found(matter, file, "Cap On Liability").key, "wombat")
    correct(matter, file, "governing_law", "narwhal")
    do(matter, file, edits.add_clause, "Insurance", *span("quokka"))
    matter.step(back=True)
    matter.remember({}, {file: "axolotl"})
    return file


def test_the_search_finds_everything_of_an_ordinary_file(matter, path):
    work_on(matter, None)
    matter.close()
    assert secrets_beside(path) == SECRETS


def test_nothing_of_a_protected_file_can_be_read_from_the_matter(matter, path):
    work_on(matter, PASSWORD)
    matter.close()
    assert secrets_beside(path) == []


def test_removing_a_file_leaves_nothing_of_it(matter, path):
    matter.remove(work_on(matter, None))
    assert matter.step_labels() == (None, None)
    assert all(each == path or not each.stat().st_size for each in path.parent.iterdir())
    matter.close()
    assert secrets_beside(path) == []


def back_up(matter):
    matter.start_backup()
    matter.backups.keep()


def test_removal_reaches_the_index_and_the_backups(matter, path):
    """The index stores only the end of a word that starts as the one before it does."""
    add_text(matter, "This contract stays.", "stays.txt")
    file = work_on(matter, None)
    for number in range(20):
        add_text(matter, f"Another, number {number}, which makes the index merge its parts.", f"{number}.txt")
    back_up(matter)
    assert b"ebrafish" in matter.backups.listed()[0].read_bytes()
    matter.remove(file)
    assert matter.backups.listed() == []
    back_up(matter)
    matter.close()
    assert secrets_beside(path) == []
    for each in (path, *matter.backups.listed()):
        assert not any(
            word in each.read_bytes().lower() for word in (b"brafish", b"ritania", b"okka", b"/a.txt")
        )
        assert b"This contract stays." in each.read_bytes()


def test_removal_reaches_the_backups_of_a_matter_that_was_moved(matter, path):
    file = work_on(matter, None)
    back_up(matter)
    matter.close()
    with closing(Matter(path.rename(path.with_name("Renamed.reviewer")))) as moved:
        moved.remove(file)
    assert secrets_beside(path) == []


def test_a_backup_under_way_does_not_outlive_a_removal(matter, path):
    file = work_on(matter, None)
    matter.start_backup()
    matter.remove(file)
    matter.backups.keep()
    matter.close()
    assert secrets_beside(path) == []


def test_a_protected_file_is_no_more_readable_in_a_backup(matter, path):
    work_on(matter, PASSWORD)
    back_up(matter)
    matter.close()
    assert secrets_beside(path) == []


def test_a_protected_file_is_locked_until_its_password_is_given(matter, reopen):
    file = work_on(matter, PASSWORD)
    before = matter.load(file).highlights
    matter = reopen()
    assert (matter.file(file).state, tally(matter.file(file)).shown(98)) == ("locked", 0)
    for action in (matter.load, matter.history, lambda _: matter.step(back=True)):
        with pytest.raises(PasswordNeeded, match=r"a\.txt is locked"):
            action(file)
    with pytest.raises(PasswordNeeded):
        matter.unlock(file, "guess")
    matter.unlock(file, PASSWORD)
    assert (matter.file(file).state, matter.load(file).highlights) == ("scanned", before)
    assert matter.place(matter.load(file)) == "axolotl"
    assert matter.step(back=False).label == "Redo Add Insurance"


def test_the_history_cannot_be_rewritten(matter, path):
    work_on(matter, None)
    matter.close()
    with closing(sqlite3.connect(path)) as other, pytest.raises(sqlite3.IntegrityError, match="append-only"):
        other.execute("UPDATE history SET body = ''")
