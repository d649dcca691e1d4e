"""Copies of a matter, in a private folder beside it. Only one that SQLite finds sound is kept."""

import json
import os
import re
import sqlite3
import threading
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path

from reviewer.errors import UserError
from reviewer.matter.database import APPLICATION_ID, DAMAGED, Database, MatterDamaged

KEPT = 3
_STAMP = "%Y%m%d-%H%M%S-%f"
_OURS = re.compile(r"(?:draft|\d{8}-\d{6}-\d{6})\.(?:backup|damaged|part)(?:-journal)?")


def backup_folder(matter: Path) -> Path:
    return matter.with_name(f"{matter.name}-backups")


def journal_of(matter: Path) -> Path:
    return matter.with_name(f"{matter.name}-journal")


def taken_at(backup: Path) -> datetime:
    return datetime.strptime(backup.stem, _STAMP).replace(tzinfo=UTC)


class Backups:
    _lock = threading.Lock()  # `keep` runs beside the matter's own thread, and may outlast its closing.

    def __init__(self, matter: Path) -> None:
        self._matter, self.folder = matter, backup_folder(matter)
        self._draft = self.folder / "draft.part"

    def listed(self) -> list[Path]:
        """Latest first."""
        return sorted((each for each in self._files() if each.suffix == ".backup"), reverse=True)

    def copy(self, database: Database, tick: Callable[[], None]) -> None:
        """The first half of a backup, which only the matter's own thread can do."""
        if str(self._matter) not in (places := _places(database)):
            with database.transaction():
                listed = json.dumps([*places, str(self._matter)])
                database.run("REPLACE INTO settings VALUES ('backed up from', ?)", listed)
        with self._lock, self._explained("backed up"):
            self.folder.mkdir(0o700, exist_ok=True)
            self._draft.unlink(missing_ok=True)
            self._draft.touch(0o600)
            try:
                with closing(sqlite3.connect(self._draft)) as draft:
                    draft.executescript("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF;")
                    database.copy_to(draft, tick)
            except BaseException:
                self._draft.unlink()
                raise

    def keep(self) -> None:
        """The slow half, for another thread. A damaged copy never pushes a good one out."""
        with self._lock, self._explained("backed up"):
            if not self._draft.exists():  # A contract has been removed meanwhile.
                return
            if not _is_sound(self._draft):
                self._draft.unlink()
                raise MatterDamaged(self._matter, DAMAGED)
            _flush(self._draft)
            older = self.listed()
            self._draft.replace(self._stamped(".backup"))
            for each in older[KEPT - 1 :]:
                each.unlink()

    def erase(self) -> None:
        """The backups, and any damaged matter that was set aside."""
        with self._lock, self._explained("cleared of its backups"):
            for each in self._files():
                each.unlink()
            with suppress(OSError):
                self.folder.rmdir()

    def erase_everywhere(self, database: Database) -> None:
        """Also those left behind where the matter was before it was moved or renamed."""
        self.erase()
        for place in map(Path, _places(database)):
            if not place.exists():  # If it does, this matter is a copy, and those backups are the other's.
                Backups(place).erase()

    def last_good(self) -> Path | None:
        return next((each for each in self.listed() if _is_sound(each)), None)

    def restore(self, backup: Path) -> Path:
        """Puts a backup in the place of the matter, which is closed. Returns where that now is."""
        damaged = self._stamped(".damaged")
        with self._explained("restored"):
            self._draft.unlink(missing_ok=True)
            self._draft.touch(0o600)
            with closing(_read_only(backup)) as source, closing(sqlite3.connect(self._draft)) as draft:
                source.backup(draft)
            # SQLite would play the damaged file's journal into the restored one.
            if journal_of(self._matter).exists():
                journal_of(self._matter).replace(journal_of(damaged))
            self._matter.replace(damaged)
            self._draft.replace(self._matter)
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
            cause = getattr(error, "strerror", None) or error
            raise UserError(f"The matter could not be {what} in {self.folder}: {cause}.") from error


def _places(database: Database) -> list[str]:
    return json.loads(database.value("SELECT value FROM settings WHERE name = 'backed up from'") or "[]")


def _read_only(path: Path) -> sqlite3.Connection:
    connection = sqlite3.connect(path)
    connection.executescript("PRAGMA query_only = ON; PRAGMA trusted_schema = OFF;")
    return connection


def _is_sound(path: Path) -> bool:
    try:
        with closing(_read_only(path)) as connection:
            checks = [
                connection.execute(f"PRAGMA {each}").fetchone()
                for each in ("application_id", "quick_check(1)")
            ]
    except sqlite3.DatabaseError:
        return False
    return checks == [(APPLICATION_ID,), ("ok",)]


def _flush(path: Path) -> None:
    with path.open("r+b") as file:
        os.fsync(file.fileno())
