"""The SQLite file: how it is opened and upgraded, and what its failures mean to a lawyer."""

import os
import re
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from datetime import datetime
from pathlib import Path
from secrets import token_hex
from typing import Any

from reviewer.errors import UserError, refuse_newer_format
from reviewer.matter.storage import schema

SUFFIX = ".reviewer"

_SETTINGS = """
PRAGMA locking_mode = EXCLUSIVE;  -- Held until closing, which keeps a second window out.
PRAGMA journal_size_limit = 0;  -- In that mode the journal would otherwise keep removed text.
PRAGMA synchronous = FULL;
PRAGMA fullfsync = ON;
PRAGMA secure_delete = ON;
PRAGMA foreign_keys = ON;
PRAGMA temp_store = MEMORY;
PRAGMA trusted_schema = OFF;
"""


class MatterTrouble(UserError):
    def __init__(self, path: Path, cause: str) -> None:
        super().__init__(f"The matter {path} {cause}")
        self.path = path


class MatterInUse(MatterTrouble):
    """Another window, here or on another computer, has the matter open."""


class MatterDamaged(MatterTrouble):
    """The file is damaged. Restoring its last good backup mends that."""


class MatterReadOnly(MatterTrouble):
    """The file cannot be written. The lawyer can work in a copy."""


class MatterOutOfReach(MatterTrouble):
    """The open handle no longer leads to the file, so the matter must be opened again."""


Cause = tuple[type[MatterTrouble], str]

DAMAGED = MatterDamaged, "is damaged. The file has been left as it is."
IN_USE = MatterInUse, "is open in another window, here or on another computer. Close it there first."
_FOREIGN = MatterDamaged, "is not a Reviewer matter, or is damaged. The file has been left as it is."
_GONE = MatterOutOfReach, "is no longer where it was, so nothing can be saved. Was its drive disconnected?"
_REPLACED = MatterOutOfReach, "has been replaced, or its drive reconnected, since it was opened."
_CAUSES: dict[int, Cause] = {
    sqlite3.SQLITE_BUSY: IN_USE,
    sqlite3.SQLITE_FULL: (
        MatterTrouble,
        "could not be saved because the disk is full. Free some space and try again.",
    ),
    sqlite3.SQLITE_READONLY: (MatterReadOnly, "is read-only, or its folder is, so nothing can be saved."),
    sqlite3.SQLITE_CANTOPEN: (
        MatterReadOnly,
        "cannot be opened for saving. Check that you may write to it and its folder, and that there is room.",
    ),
    sqlite3.SQLITE_IOERR: (
        MatterOutOfReach,
        "could not be read or saved. Check that its drive is connected and not full.",
    ),
    sqlite3.SQLITE_CORRUPT: DAMAGED,
    sqlite3.SQLITE_NOTADB: _FOREIGN,
}


def fault(path: Path, cause: Cause) -> MatterTrouble:
    return cause[0](path, cause[1])


def journal_of(matter: Path) -> Path:
    return matter.with_name(f"{matter.name}-journal")


def conflict_of(matter: Path) -> Path:
    """Returns a new path beside a matter, for one of two versions that must both be kept."""
    return matter.with_stem(f"{matter.stem} (conflict {datetime.now():%Y-%m-%d} {token_hex(2)})")


@contextmanager
def open_read_only(path: Path) -> Iterator[sqlite3.Connection]:
    """Yields a read-only connection, which takes no lock, plays no journal and makes no file."""
    address = path.absolute().as_uri().removeprefix("file:")
    server = "" if address.startswith("///") else "//"  # SQLite takes a server's name as part of the path.
    with closing(sqlite3.connect(f"file:{server}{address}?mode=ro&immutable=1", uri=True)) as connection:
        connection.execute("PRAGMA trusted_schema = OFF")
        yield connection


class Database:
    """A locked connection to a matter, for use by the thread that opened it."""

    def __init__(self, path: Path, create: bool = False, file: Path | None = None) -> None:
        """Opens the matter that the lawyer knows as `path`. `file` is its working copy, if it has one."""
        self.path, self._file = path, file or path
        self._causes = _CAUSES
        try:
            if create:
                self._file.touch(0o600, exist_ok=False)
            self._identity = self._file.stat()
        except FileExistsError:
            raise UserError(f"There is already a file named {path}. Choose another name.") from None
        except OSError as error:
            verb = "made" if create else "opened"
            raise MatterTrouble(path, f"cannot be {verb}: {error.strerror}.") from error
        with self._explained():
            self._connection = sqlite3.connect(self._file, timeout=0.2, isolation_level=None)
        try:
            self._take(create)
        except BaseException:
            self._connection.close()
            if create:
                self._file.unlink()
            raise

    def _take(self, create: bool) -> None:
        try:
            with self._explained():
                self._connection.executescript(_SETTINGS + schema.TABLES * create)
        except UnicodeDecodeError:  # SQLite's complaint quotes the damage.
            raise self.fault(DAMAGED) from None
        if self.value("PRAGMA application_id") != schema.APPLICATION_ID or self.format < 1:
            raise self.fault(_FOREIGN)
        refuse_newer_format(self.format, schema.FORMAT, "", lambda why: MatterTrouble(self.path, why.strip()))
        with self.transaction(local_only=True):  # This takes the lock.
            pass

    @property
    def format(self) -> int:
        return self.value("PRAGMA user_version")

    def upgrade(self, back_up: Callable[["Database"], None]) -> None:
        """Migrates an older format, in memory and read-only if it cannot be backed up or changed."""
        if self.format < schema.FORMAT:
            try:
                back_up(self)
                self._migrate()
            except MatterInUse:
                raise
            except UserError as error:
                self._hold_in_memory(error)
        tables = {name for (name,) in self.run("SELECT name FROM sqlite_master")}
        if not tables.issuperset(re.findall(r"CREATE (?:VIRTUAL )?TABLE (\w+)", schema.TABLES)):
            raise self.fault(DAMAGED)

    def _migrate(self) -> None:
        with self.transaction(local_only=True):
            for earlier in range(self.format, schema.FORMAT):
                for statement in schema.MIGRATIONS[earlier]:
                    self.run(statement)
            self.run(f"PRAGMA user_version = {schema.FORMAT}")

    def _hold_in_memory(self, obstacle: UserError) -> None:
        def reading_only(action: int, table: str | None, _: object, database: str | None, *__: object) -> int:
            writes = action in (sqlite3.SQLITE_INSERT, sqlite3.SQLITE_UPDATE, sqlite3.SQLITE_DELETE)
            ours = database == "main" and table != "sqlite_master"
            return sqlite3.SQLITE_DENY if writes and ours else sqlite3.SQLITE_OK

        memory = sqlite3.connect(":memory:", isolation_level=None)
        with self._explained(), closing(self._connection) as file:
            self._connection = memory
            file.backup(memory)
            memory.executescript(_SETTINGS)
        self._migrate()
        memory.set_authorizer(reading_only)
        why = str(obstacle).replace(f"The matter {self.path}", "It")
        refusal = MatterOutOfReach, f"is open for reading only, since it could not be upgraded. {why}"
        read_only = isinstance(obstacle, MatterReadOnly)
        self._causes = _CAUSES | {
            sqlite3.SQLITE_AUTH: _CAUSES[sqlite3.SQLITE_READONLY] if read_only else refusal
        }

    def close(self) -> None:
        """Closes it. If another file has taken its place, saves this one's work as a copy and raises."""
        with closing(self._connection):
            try:
                if os.path.samestat(self._identity, self._file.stat()) or self._is_in(self._file):
                    return
                self.copy_to(kept := conflict_of(self.path), lambda: None)
            except (OSError, sqlite3.Error):  # The handle has gone with its drive, or is closed already.
                return
        raise MatterTrouble(self.path, f"was replaced while it was open. Yours is kept as “{kept.name}”.")

    def _is_in(self, other: Path) -> bool:
        """Returns whether another file has the last decision made in this one."""
        last = self._connection.execute("SELECT id, body FROM history ORDER BY id DESC").fetchone()
        try:
            with open_read_only(other) as file:
                return not last or any(file.execute("SELECT 1 FROM history WHERE id = ? AND body = ?", last))
        except sqlite3.Error:
            return False

    def run(self, statement: str, *values: object) -> list[Any]:
        with self._explained():
            return self._connection.execute(statement, values).fetchall()

    def value(self, statement: str, *values: object) -> Any:
        """Returns the first column of the first row, or None."""
        rows = self.run(statement, *values)
        return rows[0][0] if rows else None

    def copy_to(self, path: Path, tick: Callable[[], None]) -> None:
        """Writes a private copy. `tick` is called after each megabyte or so, and may raise to stop it."""
        path.unlink(missing_ok=True)
        path.touch(0o600)
        try:
            with closing(sqlite3.connect(path)) as copy:
                copy.executescript("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF;")
                self._connection.backup(copy, pages=256, progress=lambda *_: tick())
        except BaseException:
            path.unlink()
            raise

    @contextmanager
    def transaction(self, local_only: bool = False) -> Iterator[None]:
        """Runs a block as one transaction, which is on the disk when it ends without an error.

        `local_only` ones, such as the place on the page, are not worth sending to another computer.
        """
        self._check_place()
        with self._explained(), self._connection:
            self._connection.execute("BEGIN EXCLUSIVE")
            yield
            self._check_place()  # A long one gives a drive time to go.

    def _check_place(self) -> None:
        """Raises if the file has been deleted or replaced, where SQLite would go on writing to it."""
        try:
            if not os.path.samestat(self._identity, self._file.stat()):
                raise self.fault(_REPLACED)
        except OSError:
            raise self.fault(_GONE) from None

    def fault(self, cause: Cause) -> MatterTrouble:
        return fault(self.path, cause)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            code = getattr(error, "sqlite_errorcode", 0) & 0xFF
            if code in self._causes:
                raise self.fault(self._causes[code]) from error
            raise
