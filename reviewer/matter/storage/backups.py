"""Copies of a matter, in a private folder beside it. Only one that is found sound is kept."""

import json
import re
import shutil
import sqlite3
import threading
from collections.abc import Callable, Collection, Iterator
from contextlib import closing, contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from reviewer.errors import UserError
from reviewer.files import PRIVATE_FOLDER_MODE, put_in_place, remove_file, retry_while_held
from reviewer.matter.file_entry import FileInfo
from reviewer.matter.search.index import SearchIndex
from reviewer.matter.storage.database import (
    DAMAGED,
    Database,
    MatterDamaged,
    fault,
    journal_of,
    open_read_only,
)
from reviewer.matter.storage.encryption import RecordCipher, RecordDamaged
from reviewer.matter.storage.schema import APPLICATION_ID

KEPT = 3
_STAMP = "%Y%m%d-%H%M%S-%f"
_STAMPED = r"\d{8}-\d{6}-\d{6}"
# A sync client may have added to the name.
_OURS = re.compile(rf"(?:draft|{_STAMPED}).*\.(?:backup|old-format|damaged|part)(?:-journal)?")
_RECORDS = (
    "* FROM documents",
    *(
        f"{table}.* FROM {table} LEFT JOIN documents ON hash = document"
        for table in ("holdings", "texts", "scans", "decisions", "history")
    ),
)


class Removal(NamedTuple):
    """What is leaving a matter."""

    file_ids: Collection[int]
    documents: Collection[str]


def backup_folder(matter: Path) -> Path:
    return matter.with_name(f"{matter.name}-backups")


def taken_at(backup: Path) -> datetime:
    return datetime.strptime(backup.stem, _STAMP).replace(tzinfo=UTC)


class Backups:
    _lock = threading.Lock()  # `keep` runs beside the matter's own thread, and may outlast its closing.

    def __init__(self, matter: Path) -> None:
        self._matter, self.folder = matter, backup_folder(matter)
        self._draft = self.folder / "draft.part"

    def listed(self, kinds: tuple[str, ...] = (".backup",)) -> list[Path]:
        """Returns the backups of these kinds, latest first."""
        found = (each for each in self._files() if each.suffix in kinds and re.fullmatch(_STAMPED, each.stem))
        return sorted(found, reverse=True)

    def copy(self, database: Database, tick: Callable[[], None]) -> None:
        """Writes a draft backup, which only the matter's own thread can do."""
        if str(self._matter) not in (places := _places(database)):
            with database.transaction(local_only=True):
                listed = json.dumps([*places, str(self._matter)])
                database.run("REPLACE INTO settings VALUES ('backed up from', ?)", listed)
        with self._lock, self._explained("backed up"):
            self.folder.mkdir(PRIVATE_FOLDER_MODE, exist_ok=True)
            remove_file(self._draft)
            database.copy_to(self._draft, tick)

    def keep(self) -> None:
        """Checks the draft and keeps it, on any thread. A damaged copy never pushes a good one out."""
        with self._lock, self._explained("backed up"):
            if not self._draft.exists():  # A contract has been removed meanwhile.
                return
            if not is_sound(self._draft):
                remove_file(self._draft)
                raise fault(self._matter, DAMAGED)
            self._rotate(".backup", KEPT)

    def keep_old_format(self, database: Database) -> None:
        """Makes the backup that precedes an upgrade. Later backups do not push it out."""
        self.copy(database, lambda: None)
        with self._lock, self._explained("backed up"):
            self._rotate(".old-format", 1)

    def _rotate(self, kind: str, kept: int) -> None:
        older = self.listed((kind,))
        put_in_place(self._draft, self._stamped(kind))
        for each in older[kept - 1 :]:
            remove_file(each)

    def erase(self, removal: Removal | None = None) -> None:
        """Deletes the backups, and any damaged matter that was set aside.

        For a `removal`, an old-format backup only loses that contract: it is the way back to an old version.
        """
        with self._lock, self._explained("cleared of its backups"):
            old = [each for each in self._files() if each.suffix == ".old-format"]
            spared = [each for each in old if removal and _erase_from(each, removal)]
            for each in self._files():
                if each not in spared:
                    remove_file(each)
            with suppress(OSError):
                self.folder.rmdir()

    def erase_everywhere(self, database: Database, removal: Removal | None = None) -> None:
        """Erases the backups, and those left where the matter was before it was moved or renamed."""
        self.erase(removal)
        for place in map(Path, _places(database)):
            if not place.exists():  # If it does, this matter is a copy, and those backups are the other's.
                Backups(place).erase(removal)

    def last_good(self) -> Path | None:
        return next((each for each in self.listed((".backup", ".old-format")) if is_sound(each)), None)

    def restore(self, backup: Path) -> Path:
        """Puts a backup in the place of the matter, which is closed. Returns where that now is."""
        with self._lock, self._explained("restored"):
            copy_privately(backup, self._draft)
            damaged = self.set_aside(self._matter)
            put_in_place(self._draft, self._matter)
        return damaged

    def set_aside(self, file: Path) -> Path:
        """Keeps a damaged file with the backups."""
        damaged = self._stamped(".damaged")
        with self._explained("set aside"):
            self.folder.mkdir(PRIVATE_FOLDER_MODE, exist_ok=True)
            # SQLite would play its journal into whatever took its place.
            if journal_of(file).exists():
                retry_while_held(lambda: shutil.move(journal_of(file), journal_of(damaged)))
            retry_while_held(lambda: shutil.move(file, damaged))
        return damaged

    def _stamped(self, suffix: str) -> Path:
        return self.folder / f"{datetime.now(UTC):{_STAMP}}{suffix}"

    def _files(self) -> list[Path]:
        return [each for each in self.folder.glob("*") if _OURS.fullmatch(each.name)]

    @contextmanager
    def _explained(self, what: str) -> Iterator[None]:
        try:
            yield
        except (OSError, sqlite3.Error) as error:
            raise UserError(f"The matter could not be {what} in {self.folder}: {reason(error)}.") from error


def _erase_from(backup: Path, removal: Removal) -> bool:
    """Erases a contract from a backup, which keeps its format. Returns False if it is too damaged."""
    try:
        with closing(Database(backup)) as database:
            index = SearchIndex(database)
            with database.transaction():
                for file_id, document in database.run("SELECT id, document FROM files"):
                    if file_id in removal.file_ids or document in removal.documents:
                        database.run("DELETE FROM files WHERE id = ?", file_id)
                unlisted = "SELECT hash FROM documents EXCEPT SELECT document FROM files"
                for (document,) in database.run(unlisted):
                    index.delete(document)
                    database.run("DELETE FROM documents WHERE hash = ?", document)
                index.purge()
    except (MatterDamaged, sqlite3.DatabaseError):
        return False
    return True


def _places(database: Database) -> list[str]:
    return json.loads(database.value("SELECT value FROM settings WHERE name = 'backed up from'") or "[]")


def is_sound(path: Path, thorough: bool = True) -> bool:
    """Returns whether a matter is undamaged. Unless `thorough`, it finds only broken pages."""
    try:
        with open_read_only(path) as file:
            check = "integrity_check(1)" if thorough else "quick_check(1)"
            found = [file.execute(f"PRAGMA {each}").fetchone() for each in ("application_id", check)]
            return found == [(APPLICATION_ID,), ("ok",)] and (not thorough or _reads_well(file))
    except (sqlite3.DatabaseError, RecordDamaged, TypeError, ValueError):
        return False


def _reads_well(file: sqlite3.Connection) -> bool:
    """Returns whether every record passes its checksum, but for those of locked files."""
    for records in _RECORDS:
        for row in file.execute(f"SELECT {records} WHERE lock IS NULL"):
            for value in row:
                if isinstance(value, bytes):
                    RecordCipher().open(value)
    for (about,) in file.execute("SELECT about FROM files"):
        FileInfo(**json.loads(about))
    for (value,) in file.execute("SELECT value FROM settings"):
        json.loads(value)
    return not file.execute("PRAGMA foreign_key_check").fetchone()


def reason(error: Exception) -> str:
    return getattr(error, "strerror", None) or str(error)


def copy_privately(source: Path, copy: Path) -> None:
    remove_file(copy)
    copy.touch(0o600)
    try:
        shutil.copyfile(source, copy)
    except BaseException:
        remove_file(copy)
        raise
