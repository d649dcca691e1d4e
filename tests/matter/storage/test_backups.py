import os
import shutil
from contextlib import closing

import pytest

from reviewer.errors import Cancelled, UserError
from reviewer.matter.matter import Matter
from reviewer.matter.storage.backups import KEPT, Backups, is_sound
from reviewer.matter.storage.database import MatterDamaged
from tests.matter.samples import add_scanned, decide, found
from tests.matter.storage.test_privacy import back_up


def test_the_latest_few_are_kept_and_private(matter):
    for number in range(KEPT + 2):
        matter.remember({"number": number})
        back_up(matter)
    numbers = []
    for each in matter.backups.listed():
        with closing(Matter(each)) as backup:
            numbers.append(backup.settings()["number"])
        assert os.name == "nt" or (each.stat().st_mode | each.parent.stat().st_mode) & 0o077 == 0
    assert numbers == [4, 3, 2]


def test_a_damaged_matter_is_kept_and_its_last_good_backup_takes_its_place(matter, path, reopen):
    file = add_scanned(matter)
    decide(matter, file, "Cap On Liability")
    back_up(matter)
    back_up(matter)
    matter.close()
    latest, good = matter.backups.listed()
    for each in (path, latest):
        each.write_bytes(damage := each.read_bytes()[:5000])
    with pytest.raises(MatterDamaged):
        reopen()
    assert Backups(path).last_good() == good
    assert Backups(path).restore(good).stat().st_size == len(damage)
    assert found(reopen(), file, "Cap On Liability").state == "accepted"


def test_damage_deep_in_a_matter_never_pushes_out_a_good_backup(matter, path, reopen):
    add_scanned(matter)
    back_up(matter)
    good = matter.backups.listed()
    page = matter._database.value("SELECT rootpage FROM sqlite_master WHERE name = 'texts'")
    matter.close()
    with path.open("r+b") as file:
        file.seek((page - 1) * 4096)
        file.write(b"\xff" * 4096)
    with pytest.raises(MatterDamaged):
        back_up(reopen())
    assert list(matter.backups.folder.iterdir()) == good


@pytest.mark.parametrize(
    "record",
    [
        "body FROM decisions",
        "body FROM history",
        "key FROM decisions",
        "document FROM texts",
        "about FROM files",
    ],
)
def test_nor_does_one_wrong_byte_in_a_record(matter, path, record):
    decide(matter, add_scanned(matter), "Cap On Liability")
    stored = matter._database.value(f"SELECT CAST({record.replace(' ', ' AS BLOB) ', 1)}")
    matter.close()
    assert is_sound(path)
    path.write_bytes(path.read_bytes().replace(stored, stored[:-1] + bytes([stored[-1] ^ 1]), 1))
    assert not is_sound(path)


def test_a_contract_stays_if_its_backups_cannot_be_deleted(matter, reopen):
    file = add_scanned(matter)
    back_up(matter)
    [backup] = matter.backups.listed()
    backup.unlink()
    backup.mkdir()
    with pytest.raises(UserError, match="backups"):
        matter.remove(file)
    assert found(reopen(), file, "Cap On Liability")


def test_a_copy_of_a_matter_leaves_the_backups_of_the_first_alone(matter, path):
    file = add_scanned(matter)
    back_up(matter)
    matter.close()
    with closing(Matter(shutil.copy(path, path.with_name("Copy.reviewer")))) as copy:
        copy.remove(file)
    assert len(matter.backups.listed()) == 1


def test_a_backup_that_gives_way_leaves_nothing_behind(matter):
    def give_way():
        raise Cancelled

    add_scanned(matter)
    with pytest.raises(Cancelled):
        matter.start_backup(give_way)
    assert list(matter.backups.folder.iterdir()) == []
    decide(matter, 1, "Cap On Liability")
