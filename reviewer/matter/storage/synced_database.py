"""A matter in a cloud-synced folder is worked on in a copy on this computer, and delivered back whole.

A sync client takes no notice of locks or journals. It may upload a file in the middle of a transaction,
swap it under an open handle, or bring a stale journal for SQLite to play. So SQLite never writes there.
"""

import hashlib
import json
import os
import shutil
import sqlite3
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from secrets import token_hex

from reviewer.cascade.checksums import checksum
from reviewer.errors import Cancelled, UserError
from reviewer.files import put_in_place
from reviewer.matter.storage import sync_lineage
from reviewer.matter.storage.backups import Backups, copy_privately, is_sound, reason
from reviewer.matter.storage.data_folder import data_folder, private
from reviewer.matter.storage.database import (
    DAMAGED,
    IN_USE,
    Database,
    MatterDamaged,
    MatterOutOfReach,
    MatterTrouble,
    conflict_of,
    fault,
    journal_of,
)
from reviewer.matter.storage.sync_folders import is_synced
from reviewer.matter.storage.sync_lineage import Version

_FILE, _OUTGOING, _RECORD = "matter", "outgoing", "loan.json"
_WAITS = (0.1, 0.4, 1.0)  # Seconds. On Windows a file cannot be replaced while the client is reading it.
_MERGE = "Matter → Team → Merge"
_BEHIND = MatterOutOfReach, "has been changed on another computer since it was opened here."


class NotDelivered(MatterTrouble):
    """The changes are saved, but only on this computer."""


@dataclass(frozen=True)
class _CopyRecord:
    """The record of a working copy, written once that is whole and deleted before it."""

    taken: Version
    target: str  # The name to deliver to: the matter's own, unless another computer's changes have that.
    ours: list[str]  # The checksums of files that hold nothing which the working copy lacks.


def open_database(path: Path, create: bool = False) -> Database:
    if create:
        made = Database(path, create)
        if not is_synced(path):
            return made
        made.close()
    return SyncedDatabase(path) if is_synced(path) or has_working_copy(path) else Database(path)


def has_working_copy(path: Path) -> bool:
    return (_folder_for(path) / _RECORD).exists()


def set_working_copy_aside(path: Path) -> None:
    """Moves a damaged working copy away, so that it does not overwrite a restored backup."""
    if has_working_copy(path):
        with closing(_lock(path)):
            _set_aside(path)


class SyncedDatabase(Database):
    def __init__(self, path: Path) -> None:
        self.path, self._folder, self._shared = path, _folder_for(path), Path(os.path.realpath(path))
        self._mishaps: list[str] = []
        self._session, self._delivering, self._closed = token_hex(4), threading.Lock(), False
        with ExitStack() as undo:
            self._lock = undo.enter_context(closing(_lock(path)))
            try:
                if not (has_working_copy(path) and self._resume()):
                    self._make_working_copy()
            except OSError as error:
                raise MatterTrouble(path, f"cannot be opened: {reason(error)}.") from error
            undo.pop_all()

    def _resume(self) -> bool:
        """Delivers what a crash left. Returns True if that failed, and work goes on in the old copy."""
        try:
            self._record = _CopyRecord(**json.loads((self._folder / _RECORD).read_bytes()))
            if not (self._folder / _FILE).exists():
                return False
            super().__init__(self.path, file=self._folder / _FILE)
            try:
                self._settle()
            except NotDelivered:
                return True
            except BaseException:
                super().close()
                raise
            super().close()
        except (MatterDamaged, ValueError, TypeError):
            self._mishaps.append(
                "The copy of this matter that was in use on this computer is damaged, so your last changes "
                f"may be missing. It is kept as {_set_aside(self.path)}."
            )
        return False

    def _make_working_copy(self) -> None:
        _discard(self._folder)
        file = private(self._folder) / _FILE
        try:
            copy_privately(self._shared, file)
            with file.open("r+b") as copy:
                os.fsync(copy.fileno())
            ours = [checksum(file)]
            # A file that was delivered is whole, so a journal beside it is stale. Another may need its own.
            if not sync_lineage.of_file(file) and journal_of(self._shared).exists():
                copy_privately(journal_of(self._shared), journal_of(file))
            super().__init__(self.path, file=file)
            try:
                self._save_record(_CopyRecord(self.version, self._shared.name, ours))
            except BaseException:
                super().close()
                raise
        except BaseException:
            _discard(self._folder)
            raise

    @property
    def version(self) -> Version:
        with self._explained():
            return sync_lineage.read(self._connection)

    @property
    def target(self) -> Path:
        return self._shared.with_name(self._record.target)

    @property
    def diverted(self) -> bool:
        return self.target != self._shared

    def news(self) -> list[str]:
        """Returns warnings for the lawyer, above all of a copy with decisions that this one lacks."""
        if self.diverted:
            return [
                "This matter was changed on another computer too. So that neither side's work is lost, yours "
                f"is now saved as “{self.target.name}”, in the same folder. To join the two, open the "
                f"matter again and choose {_MERGE}."
            ]
        name = self.value("SELECT value FROM settings WHERE name = 'name'")
        merged = json.loads(
            self.value("SELECT value FROM settings WHERE name = ?", sync_lineage.MERGED) or "{}"
        )
        return self._mishaps + [
            f"“{each.name}”, in the same folder, has changes that this matter lacks. It was probably changed "
            f"on two computers at once. Bring them in with {_MERGE}."
            for each in sync_lineage.rivals(self._shared, name, sync_lineage.joined(self.version, merged))
        ]

    @contextmanager
    def transaction(self, local_only: bool = False) -> Iterator[None]:
        with super().transaction(local_only):
            if not local_only:
                ours, theirs = self.version, sync_lineage.of_file(self.target)
                if theirs != ours and sync_lineage.includes(theirs, ours):  # To go on would make two of it.
                    raise self.fault(_BEHIND)
                sync_lineage.advance(self._connection, self._session)
            yield

    def prepare(self, tick: Callable[[], None] = lambda: None) -> bool:
        """Copies the matter for `deliver`, on the matter's own thread. Returns False if nothing is new."""
        ours = self.version
        if ours == self._record.taken or sync_lineage.includes(sync_lineage.of_file(self.target), ours):
            return False
        with self._delivering, self._undelivered():
            self.copy_to(self._folder / _OUTGOING, tick)
        return True

    def deliver(self) -> None:
        """Writes the prepared copy to the synced folder, on any thread."""
        outgoing = self._folder / _OUTGOING
        draft = self._shared.with_name(f"~${self._shared.stem}.tmp")  # The clients leave such names alone.
        with self._delivering, self._undelivered():
            if self._closed or not outgoing.exists():
                raise Cancelled
            try:
                if not is_sound(outgoing, thorough=False):
                    raise self.fault(DAMAGED)
                copy_privately(outgoing, draft)
                self._save_record(replace(self._record, ours=[*self._record.ours[-20:], checksum(outgoing)]))
                for wait in _WAITS:
                    with suppress(PermissionError):
                        return self._put(draft)
                    time.sleep(wait)
                self._put(draft)
            finally:
                outgoing.unlink()
                draft.unlink(missing_ok=True)

    def _put(self, draft: Path) -> None:
        """Moves the draft into place, or to a conflict name if another computer has saved there."""
        if self.target.exists() and checksum(self.target) not in self._record.ours:
            self._save_record(replace(self._record, target=conflict_of(self._shared).name))
        if self.target.exists():
            with suppress(OSError):  # Colleagues may share it through the folder too.
                shutil.copymode(self.target, draft)
        put_in_place(draft, self.target)
        if not self.diverted:
            with suppress(OSError):
                journal_of(self._shared).unlink()

    def _settle(self) -> None:
        if self.prepare():
            with suppress(Cancelled):  # Another thread has delivered it.
                self.deliver()

    def close(self, deliver: bool = True) -> None:
        """Delivers and closes. Raises if it could not deliver, and then the working copy stays."""
        if self._closed:
            return
        with closing(self._lock):
            try:
                if deliver:
                    self._settle()
            finally:
                with self._delivering:
                    self._closed = True
                super().close()
            with suppress(OSError):  # It is cleared at the next opening.
                _discard(self._folder)

    def _save_record(self, record: _CopyRecord) -> None:
        draft = self._folder / "loan.part"
        draft.write_text(json.dumps(asdict(record)), encoding="utf-8")
        put_in_place(draft, self._folder / _RECORD)
        self._record = record

    @contextmanager
    def _undelivered(self) -> Iterator[None]:
        try:
            yield
        except (OSError, sqlite3.Error) as error:
            raise NotDelivered(
                self.path,
                f"could not be updated: {reason(error)}. Your changes are saved on this computer. Reviewer "
                "tries again whenever the matter is open here, and until then other computers lack them.",
            ) from error


def _folder_for(path: Path) -> Path:
    name = os.fsencode(os.path.normcase(os.path.realpath(path)))
    return data_folder() / "working" / hashlib.sha256(name).hexdigest()[:16]


def _lock(path: Path) -> sqlite3.Connection:
    """Returns a lock on the working copy. SQLite's works on every system and ends with the process."""
    folder = _folder_for(path)
    file = private(folder.parent) / f"{folder.name}.lock"
    with ExitStack() as undo:
        try:
            lock = undo.enter_context(closing(sqlite3.connect(file, timeout=0.2, isolation_level=None)))
            lock.executescript("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE;")
        except sqlite3.Error as error:
            if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
                raise fault(path, IN_USE) from error
            raise UserError(f"Reviewer cannot keep its work in {folder.parent}: {error}.") from error
        undo.pop_all()
    return lock


def _set_aside(path: Path) -> Path:
    kept = Backups(path).set_aside(_folder_for(path) / _FILE)
    _discard(_folder_for(path))
    return kept


def _discard(folder: Path) -> None:
    (folder / _RECORD).unlink(missing_ok=True)
    if folder.exists():
        shutil.rmtree(folder)
