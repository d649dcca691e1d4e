"""Upgrading a matter of an earlier format, by a made-up last step that changes something."""

import shutil

import pytest

from reviewer.app.matters import recent
from reviewer.errors import UserError
from reviewer.matter.storage import schema
from reviewer.matter.storage.backups import KEPT, Backups, is_sound
from reviewer.matter.storage.database import open_read_only
from tests.matter.samples import decide, found
from tests.matter.storage.test_privacy import back_up, secrets_beside
from tests.matter.test_released_formats import FORMAT_1

STEP = ("CREATE TABLE later (name)", "INSERT INTO later SELECT name FROM settings")


@pytest.fixture(autouse=True)
def last_step(path, monkeypatch):
    shutil.copyfile(FORMAT_1, path)
    monkeypatch.setitem(schema.MIGRATIONS, schema.FORMAT, step := list(STEP))
    monkeypatch.setattr(schema, "FORMAT", schema.FORMAT + 1)
    return step


def format_of(path):
    with open_read_only(path) as file:
        return file.execute("PRAGMA user_version").fetchone()[0]


def test_the_backup_made_first_outlasts_later_ones_and_loses_only_a_removed_contract(matter, path, reopen):
    assert matter._database.value("SELECT count(*) FROM later")
    for _ in range(KEPT + 1):
        back_up(matter)
    [kept] = reopen().backups.folder.glob("*.old-format")
    assert (format_of(kept), format_of(path)) == (1, schema.FORMAT)
    reopen().remove(1)
    assert secrets_beside(path) == []
    assert format_of(kept) == 1 and is_sound(kept) and list(kept.parent.iterdir()) == [kept]
    reopen().close()
    shutil.copyfile(kept, path)
    matter = reopen()
    matter.unlock(2, "sesame")
    assert 1 not in matter.files and found(matter, 2, "Cap On Liability").state == "accepted"


def test_a_damaged_one_cannot_keep_a_removed_contract(matter, path):
    [kept] = matter.backups.folder.glob("*.old-format")
    kept.write_bytes(b"damaged" + kept.read_bytes())
    matter.remove(1)
    assert not kept.exists()


def test_it_is_the_last_good_backup_until_there_is_another(matter, path, reopen):
    matter.close()
    path.write_bytes(b"damaged")
    Backups(path).restore(Backups(path).last_good())
    assert found(reopen(), 1, "Cap On Liability").state == "accepted"


def test_a_step_that_fails_changes_nothing(path, reopen, last_step):
    last_step.append("INSERT INTO nowhere VALUES (1)")
    with pytest.raises(UserError):
        reopen()
    assert format_of(path) == 1
    last_step.pop()
    assert found(reopen(), 1, "Cap On Liability").state == "accepted"


def test_without_a_backup_it_is_only_read(path, reopen):
    Backups(path).folder.write_text("Something else has the folder's name.")
    matter = reopen()
    matter.unlock(2, "sesame")
    assert found(matter, 2, "Cap On Liability").state == "accepted"
    with pytest.raises(UserError, match=r"reading only.*could not be backed up"):
        decide(matter, 1, "Audit Rights")
    assert format_of(path) == 1


def test_looking_for_a_contract_among_recent_matters_upgrades_none(path, tmp_path):
    recent.note_use(recent.Recent(path, "Old"))
    assert recent.matter_for([tmp_path / "Another.pdf"]) is None
    assert path.read_bytes() == FORMAT_1.read_bytes()
