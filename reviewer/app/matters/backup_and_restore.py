"""Backing a matter up while it is open, and restoring or destroying one that is closed."""

import shutil
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import closing, suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import TypeVar

from reviewer.app.background.db_thread import DbThread
from reviewer.app.background.serial_executor import run_in_thread
from reviewer.app.events import Crashed, Event, Notice
from reviewer.app.matters import recent
from reviewer.app.models.model_store import folder_of
from reviewer.errors import Cancelled, UserError
from reviewer.matter.matter import Matter
from reviewer.matter.storage.backups import Backups, copy_privately, reason, taken_at
from reviewer.matter.storage.data_folder import private
from reviewer.matter.storage.database import Database, MatterDamaged, journal_of
from reviewer.matter.storage.sync_folders import is_synced
from reviewer.matter.storage.synced_database import SyncedDatabase, open_database, set_working_copy_aside
from reviewer.matter.team.received_originals import originals_folder

T = TypeVar("T")

EVERY = 600  # Seconds between backups, while the matter is changing.
_LOOK_EVERY, _TRY_AGAIN, _PATIENCE = 15, 120, 2
_UPLOADED = 10**6  # Bytes a second.


class _PeriodicTask:
    """Work that is repeated on a thread of its own while the matter is open."""

    def __init__(self, db_thread: DbThread, tell: Callable[[Event], None]) -> None:
        self._db_thread, self._tell = db_thread, tell
        self._stopped = threading.Event()

    def close(self) -> None:
        self._stopped.set()

    def _repeat(self, task: Callable[[], None], after_failure: float) -> None:
        def watch() -> None:
            pause: float = _LOOK_EVERY
            while not self._stopped.wait(pause):
                pause = after_failure
                try:
                    task()
                    pause = _LOOK_EVERY
                except (Cancelled, OSError):  # Of a matter that has gone, the next decision tells.
                    pause = min(pause, _TRY_AGAIN)
                except UserError as error:
                    self._tell(Notice(str(error), error))
                except Exception as error:
                    self._tell(Crashed(error))

        threading.Thread(target=watch, name="backups").start()

    def _copy(self, copy: Callable[[Callable[[], None]], T]) -> T:
        """Runs `copy` on the database thread, and abandons a slow one if a decision is waiting."""

        def run(_: Matter) -> T:
            asked, began = self._db_thread.asked, time.monotonic()

            def give_way() -> None:
                if self._db_thread.asked != asked and time.monotonic() - began > _PATIENCE:
                    raise Cancelled

            return copy(give_way)

        return self._db_thread.ask(run, patient=True).result()


class BackupTask(_PeriodicTask):
    def start(self) -> None:
        self._repeat(self.back_up_if_due, EVERY)

    def back_up_if_due(self) -> None:
        """Takes a backup if the matter has changed and the last is old enough. Blocks."""
        matter = self._db_thread.matter
        last = max((taken_at(each).timestamp() for each in matter.backups.listed()), default=0)
        if matter.files and abs(time.time() - last) >= EVERY and matter.path.stat().st_mtime > last:
            self._copy(matter.start_backup)
            matter.backups.keep()


class SyncTask(_PeriodicTask):
    """Keeps the file in a cloud-synced folder up to date, and tells of what other computers have done."""

    def __init__(self, db_thread: DbThread, tell: Callable[[Event], None]) -> None:
        super().__init__(db_thread, tell)
        self._synced, self._due = db_thread.matter.synced, 0.0
        self._told: set[str] = set()

    def start(self) -> None:
        if self._synced:
            self._db_thread.ask(lambda _: self._tell_news())
            self._repeat(self.deliver_if_due, _TRY_AGAIN)

    def deliver_if_due(self) -> None:
        """Updates the synced file, less often for a large matter, which is uploaded whole. Blocks."""
        if self._synced and time.monotonic() >= self._due and self._copy(self._synced.prepare):
            self._synced.deliver()
            self._due = time.monotonic() + min(self._synced.target.stat().st_size / _UPLOADED, EVERY)
        self._db_thread.ask(lambda _: self._tell_news(), patient=True).result()

    def _tell_news(self) -> None:
        for news in self._synced.news() if self._synced else ():
            if news not in self._told:
                self._told.add(news)
                self._tell(Notice(news))


@dataclass(frozen=True)
class Backup:
    matter: Path
    path: Path
    taken: datetime


def last_good_backup(matter: Path) -> "Future[Backup | None]":
    def look() -> Backup | None:
        path = Backups(matter).last_good()
        return Backup(matter, path, taken_at(path)) if path else None

    return run_in_thread("backups", look)


def restore(backup: Backup) -> "Future[Path]":
    """Restores a backup, and returns where the damaged matter is kept."""

    def restore() -> Path:
        set_working_copy_aside(backup.matter)
        _refuse_if_open(backup.matter)
        return Backups(backup.matter).restore(backup.path)

    return run_in_thread("backups", restore)


def destroy(matter: Path) -> "Future[None]":
    """Deletes a matter with its backups and models. Its own file goes last, so a failure can be retried."""

    def destroy() -> None:
        database = open_database(matter)  # Which keeps other windows out meanwhile.
        try:
            Backups(matter).erase_everywhere(database)
            _delete(folder_of(matter))
            _delete(originals_folder(matter))
        finally:
            database.close(deliver=False) if isinstance(database, SyncedDatabase) else database.close()
        _delete(journal_of(matter))
        _delete(matter.resolve())
        _delete(matter)
        recent.forget(matter)

    return run_in_thread("backups", destroy)


def copy_home(matter: Path) -> "Future[Path]":
    """Copies a matter that cannot be written to, and its models, to the data folder. Returns the copy."""

    def copy() -> Path:
        made = recent.new_matter_path()
        try:
            for file in filter(Path.is_file, folder_of(matter).glob("model-*/**/*")):
                target = private(folder_of(made)) / file.relative_to(folder_of(matter))
                target.parent.mkdir(parents=True, exist_ok=True)
                copy_privately(file, target)  # Not copytree, which would keep them read-only.
            if journal_of(matter).exists():
                copy_privately(journal_of(matter), journal_of(made))
            copy_privately(matter, made)
        except OSError as error:
            shutil.rmtree(folder_of(made), ignore_errors=True)
            raise UserError(f"The matter could not be copied to {made.parent}: {reason(error)}.") from error
        with closing(Matter(made)) as opened:
            opened.remember(
                {"name": f"{opened.settings().get('name', matter.stem)} (copy)", "untitled": False}
            )
        return made

    return run_in_thread("backups", copy)


def _delete(path: Path) -> None:
    try:
        if path.is_dir() and not path.is_symlink():
            shutil.rmtree(path)
        else:
            path.unlink(missing_ok=True)
    except OSError as error:
        raise UserError(f"{error.filename} could not be deleted: {error.strerror}.") from error


def _refuse_if_open(matter: Path) -> None:
    if not is_synced(matter):
        with suppress(MatterDamaged):
            Database(matter).close()
