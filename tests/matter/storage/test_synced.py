"""A matter in a cloud-synced folder, with each thing imitated that sync clients do to files."""

import shutil
import sqlite3
from contextlib import closing, contextmanager
from pathlib import Path

import pytest

from reviewer.app.matters import backup_and_restore, recent
from reviewer.files import rename
from reviewer.matter import edits
from reviewer.matter.matter import Matter
from reviewer.matter.storage import synced_database
from reviewer.matter.storage.backups import is_sound
from reviewer.matter.storage.database import (
    Database,
    MatterDamaged,
    MatterInUse,
    MatterOutOfReach,
    journal_of,
    open_read_only,
)
from reviewer.matter.storage.sync_folders import is_synced
from tests.matter.samples import add_scanned, decide, do, found
from tests.matter.storage.test_privacy import secrets_beside
from tests.matter.test_released_formats import FORMAT_1


@pytest.fixture
def path(tmp_path):
    (tmp_path / "Dropbox").mkdir()
    return tmp_path / "Dropbox" / "Проект 100% #1.reviewer"


@pytest.fixture
def matter(reopen):
    add_scanned(reopen())
    return reopen()


@pytest.fixture
def elsewhere(path, tmp_path, monkeypatch):
    """Opens the file as it now stands on another computer. Its file there is `.path`."""

    @contextmanager
    def elsewhere():
        (folder := tmp_path / "Laptop" / "Dropbox").mkdir(parents=True, exist_ok=True)
        with monkeypatch.context() as patch:
            patch.setenv("REVIEWER_HOME", str(folder.with_name("home")))
            with closing(Matter(Path(shutil.copy(path, folder)))) as matter:
                yield matter

    return elsewhere


def arrive(source, path):
    """As a client downloads: under another name, and then into place, when nothing is reading it."""
    rename(shutil.copyfile(source, path.with_name(".download")), path)


def decisions_in(path):
    with open_read_only(path) as file:
        return file.execute("SELECT count(*) FROM decisions").fetchone()[0]


def deliver(matter):
    assert matter.synced.prepare()
    matter.synced.deliver()


def crash(matter):
    Database.close(matter.synced)
    matter.synced._lock.close()
    matter.synced._closed = True


def hot_journal(path):
    """Leaves the file and its journal as they are in the middle of a transaction."""
    with closing(sqlite3.connect(path, isolation_level=None)) as file:
        file.executescript("PRAGMA cache_size = 1; BEGIN; DELETE FROM decisions; DELETE FROM files;")
        file.execute("INSERT INTO settings VALUES ('ballast', zeroblob(300000))")
        torn = {each: each.read_bytes() for each in (path, journal_of(path))}
    for each, data in torn.items():
        each.write_bytes(data)


@pytest.mark.parametrize(
    "folder",
    [
        "OneDrive",
        "OneDrive - Smith & Co/Documents",
        "Dropbox (Firm)",
        "Firm Dropbox/Ann",
        "Box/Deals",
        "My Drive",
        "Google Drive",
        "iCloudDrive",
        "Library/CloudStorage/Anything",
        "Library/Mobile Documents/com~apple~CloudDocs",
    ],
)
def test_the_clients_folders_are_known_by_name(tmp_path, folder):
    assert is_synced(tmp_path / folder / "a.reviewer")


def test_and_under_any_name_by_what_the_client_keeps_there(tmp_path):
    for folder, sign in (
        ("Firm", "Firm/.dropbox.cache"),
        ("Documents", "Library/Mobile Documents/com~apple~CloudDocs/Documents"),
    ):
        assert not is_synced(tmp_path / folder / "Boxing deal" / "a.reviewer")
        (tmp_path / sign).mkdir(parents=True)
        assert is_synced(tmp_path / folder / "Boxing deal" / "a.reviewer")


def test_a_copy_taken_at_any_moment_is_whole_and_has_no_journal(matter, path):
    before = path.read_bytes()
    with matter._database.transaction():
        matter._database.run("INSERT INTO settings VALUES ('ballast', hex(zeroblob(2000000)) || 'x')")
        assert (path.read_bytes(), list(path.parent.iterdir())) == (before, [path])
        matter._database.run("DELETE FROM settings WHERE name = 'ballast'")
    decide(matter, 1, "Governing Law")
    deliver(matter)
    assert (decisions_in(path), is_sound(path), list(path.parent.iterdir())) == (1, True, [path])
    assert not matter.synced.prepare()


def test_closing_delivers_and_leaves_no_text_on_this_computer(matter, path, home):
    decide(matter, 1, "Governing Law")
    assert secrets_beside(home / "anything")
    matter.close()
    assert (decisions_in(path), secrets_beside(home / "anything")) == (1, [])


def test_looking_changes_nothing_and_so_makes_no_conflict(matter, path):
    before = path.read_bytes()
    matter.remember({"current": 1}, {1: "page 3"})
    matter.close()
    assert path.read_bytes() == before


def test_a_second_instance_is_refused_and_harms_nothing(matter, path, reopen):
    decide(matter, 1, "Governing Law")
    with pytest.raises(MatterInUse):
        Matter(path)
    decide(matter, 1, "Audit Rights")
    assert len(reopen().load(1).decisions) == 2


@pytest.mark.parametrize("delivered", [False, True])
def test_changes_on_two_computers_are_both_kept(matter, path, elsewhere, reopen, delivered):
    with elsewhere() as other:
        decide(other, 1, "Cap On Liability")
    decide(matter, 1, "Governing Law")
    if delivered:  # And then overwritten, by a client that lets the last writer win.
        deliver(matter)
    arrive(other.path, path)
    matter = reopen()
    [ours] = set(path.parent.iterdir()) - {path}
    assert found(matter, 1, "Cap On Liability").state == "accepted"
    assert ours.name in matter.synced.news()[0]
    with closing(Matter(ours)) as kept:
        assert found(kept, 1, "Governing Law").state == "accepted"


def test_a_window_left_open_takes_no_decision_once_another_computer_has_gone_on(
    matter, path, elsewhere, reopen
):
    decide(matter, 1, "Governing Law")
    deliver(matter)
    with elsewhere() as other:
        decide(other, 1, "Cap On Liability")
    arrive(other.path, path)
    with pytest.raises(MatterOutOfReach, match="another computer"):
        decide(matter, 1, "Audit Rights")
    assert (len(reopen().load(1).decisions), list(path.parent.iterdir())) == (2, [path])


def test_a_conflicted_copy_is_pointed_out_only_if_it_holds_more(matter, path, elsewhere, reopen):
    shutil.copy(path, path.with_stem(f"{path.stem} - Copy"))
    with closing(Matter(path.with_stem(f"{path.stem} 2027"), create=True)) as stranger:
        stranger.remember({"name": "Another deal"})
    with elsewhere() as other:
        decide(other, 1, "Cap On Liability")
    endings = (" (Ann's conflicted copy 2027-01-02)", "-LAPTOP-7", " 2", " (1)", " (ann@example.com)")
    copies = sorted(Path(shutil.copy(other.path, path.with_stem(path.stem + each))) for each in endings)
    news = reopen().synced.news()
    assert [line.split("”")[0][1:] for line in news] == [each.name for each in copies]


def test_a_stale_journal_from_another_computer_is_not_played(matter, path, reopen, tmp_path):
    hot_journal(earlier := Path(shutil.copy(path, tmp_path / "earlier")))
    decide(matter, 1, "Governing Law")
    matter.close()
    shutil.copy(journal_of(earlier), journal_of(path))
    assert found(reopen(), 1, "Governing Law").state == "accepted"


def test_the_journal_of_a_crash_in_the_first_release_is_played(path, reopen):
    hot_journal(Path(shutil.copyfile(FORMAT_1, path)))
    matter = reopen()
    do(matter, 1, edits.set_note, found(matter, 1, "Cap On Liability").key, "Agreed")
    assert found(reopen(), 1, "Cap On Liability").state == "accepted"
    assert is_sound(path) and not journal_of(path).exists()


@pytest.mark.parametrize("refusals", [2, 99])
def test_a_file_that_the_client_holds_open_is_delivered_later(matter, path, reopen, monkeypatch, refusals):
    def held(draft, target):
        if target == path and next(left, 0):
            raise PermissionError(13, "The file is being used by another process")
        put(draft, target)

    put, left = synced_database.put_in_place, iter([1] * refusals)
    monkeypatch.setattr(synced_database, "_WAITS", (0, 0, 0))
    decide(matter, 1, "Governing Law")
    with monkeypatch.context() as patch:
        patch.setattr(synced_database, "put_in_place", held)
        if refusals > 2:
            with pytest.raises(synced_database.NotDelivered, match="saved on this computer"):
                matter.close()
        matter = reopen()
        assert found(matter, 1, "Governing Law").state == "accepted"
    matter.close()
    assert (decisions_in(path), list(path.parent.iterdir())) == (1, [path])


@pytest.mark.parametrize("gone", [False, True])
def test_what_a_crash_left_is_delivered_at_the_next_opening(matter, path, gone):
    recent.note_use(recent.Recent(path, "Deal"))
    decide(matter, 1, "Governing Law")
    crash(matter)
    if gone:
        path.unlink()
    with closing(Matter(recent.matter_for([]))):
        assert decisions_in(path) == 1


def test_a_damaged_working_copy_is_kept_and_never_delivered(matter, path, home, reopen):
    decide(matter, 1, "Governing Law")
    crash(matter)
    [file] = home.glob("working/*/matter")
    file.write_bytes(damage := file.read_bytes()[:9000])
    matter = reopen()
    [kept] = matter.backups.folder.glob("*.damaged")
    assert (kept.read_bytes(), is_sound(path)) == (damage, True)
    assert str(kept) in matter.synced.news()[0]


def test_a_damaged_file_is_left_as_it_is(path, home):
    path.write_bytes(b"half an upload" * 500)
    with pytest.raises(MatterDamaged):
        Matter(path)
    assert (path.read_bytes(), list(home.glob("working/*/*"))) == (b"half an upload" * 500, [])


@pytest.mark.parametrize("how", ["removed", "destroyed"])
def test_what_is_erased_leaves_both_places(matter, path, home, how):
    decide(matter, 1, "Governing Law")
    matter.start_backup()
    matter.backups.keep()
    [backup] = matter.backups.listed()
    shutil.copy(backup, backup.with_stem(f"{backup.stem} (conflicted copy)"))
    if how == "removed":
        matter.remove(1)
        matter.close()
    else:
        crash(matter)
        backup_and_restore.destroy(path).result()
    assert secrets_beside(path) == secrets_beside(home / "anything") == []
