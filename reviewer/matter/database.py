"""The SQLite file: its tables, how it is opened, and what its failures mean to a lawyer."""

import os
import re
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from reviewer.errors import UserError

SUFFIX = ".reviewer"
APPLICATION_ID = int.from_bytes(b"RVWR")
FORMAT = 1
PARAGRAPHS = "fts5(words, folded, place UNINDEXED, tokenize = 'unicode61 remove_diacritics 2')"

# Every BLOB passes through its document's Seal, so that a protected file leaves nothing readable.
# The large ones have tables of their own, so that listing the files reads none of them.
_TABLES = f"""
BEGIN;
PRAGMA application_id = {APPLICATION_ID};
PRAGMA user_version = {FORMAT};
CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE documents (hash TEXT PRIMARY KEY, lock TEXT, summary BLOB, place BLOB, verdicts BLOB);
CREATE TABLE holdings (
    document TEXT PRIMARY KEY REFERENCES documents ON DELETE CASCADE,
    counts BLOB NOT NULL,
    facts BLOB NOT NULL,
    words BLOB NOT NULL
);
CREATE TABLE files (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    document TEXT REFERENCES documents,
    about TEXT NOT NULL
);
CREATE TABLE texts (document TEXT PRIMARY KEY REFERENCES documents ON DELETE CASCADE, body BLOB NOT NULL);
CREATE TABLE scans (document TEXT PRIMARY KEY REFERENCES documents ON DELETE CASCADE, body BLOB NOT NULL);
CREATE TABLE decisions (
    document TEXT NOT NULL REFERENCES documents ON DELETE CASCADE,
    key TEXT NOT NULL,
    body BLOB NOT NULL,
    PRIMARY KEY (document, key)
);
CREATE TABLE history (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    document TEXT REFERENCES documents ON DELETE CASCADE,  -- None for a change to the matter's setup.
    body BLOB NOT NULL
);
CREATE TABLE steps (
    entry INTEGER PRIMARY KEY REFERENCES history ON DELETE CASCADE,
    undone INTEGER NOT NULL,
    step INTEGER NOT NULL  -- Shared by the entries of a bulk decision.
);
CREATE TABLE instances (
    document TEXT NOT NULL REFERENCES documents ON DELETE CASCADE,
    clause TEXT NOT NULL,
    body BLOB NOT NULL,
    PRIMARY KEY (document, clause)
);
CREATE TABLE drafts (
    document TEXT PRIMARY KEY REFERENCES documents ON DELETE CASCADE,
    earlier TEXT NOT NULL REFERENCES documents ON DELETE CASCADE,
    carried INTEGER NOT NULL
);
CREATE TABLE indexed (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    document TEXT NOT NULL UNIQUE REFERENCES documents ON DELETE CASCADE
);
CREATE VIRTUAL TABLE paragraphs USING {PARAGRAPHS};
CREATE INDEX instances_by_clause ON instances (clause);
CREATE INDEX steps_by_number ON steps (step);
CREATE INDEX files_by_document ON files (document);
CREATE INDEX history_by_document ON history (document);
CREATE INDEX steps_by_state ON steps (undone, entry);
CREATE TRIGGER history_is_not_rewritten BEFORE UPDATE ON history
BEGIN SELECT RAISE(ABORT, 'the history is append-only'); END;
COMMIT;
"""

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

DAMAGED = "is damaged. The file has been left as it is."
_FOREIGN = "is not a Reviewer matter, or is damaged. The file has been left as it is."
_GONE = "is no longer where it was, so nothing can be saved. Was its drive disconnected?"
_CAUSES = {
    sqlite3.SQLITE_FULL: "could not be saved because the disk is full. Free some space and try again.",
    sqlite3.SQLITE_READONLY: "is read-only, so nothing can be saved. Copy it to a folder of your own.",
    sqlite3.SQLITE_CANTOPEN: "cannot be opened for saving. Check that you may write to it and its folder.",
    sqlite3.SQLITE_IOERR: "could not be read or saved. Check that its drive is connected and not full.",
    sqlite3.SQLITE_CORRUPT: DAMAGED,
    sqlite3.SQLITE_NOTADB: _FOREIGN,
}


class MatterInUse(UserError):
    """Another window, here or on another computer, has the matter open."""


class MatterDamaged(UserError):
    def __init__(self, path: Path, cause: str) -> None:
        super().__init__(f"The matter {path} {cause}")
        self.path = path


class Database:
    """For use by the thread that opened it."""

    def __init__(self, path: Path, create: bool = False) -> None:
        self.path = path
        try:
            if create:
                path.touch(0o600, exist_ok=False)
            self._identity = path.stat()
        except FileExistsError:
            raise UserError(f"There is already a file named {path}. Choose another name.") from None
        except OSError as error:
            raise self.fault(f"cannot be {'made' if create else 'opened'}: {error.strerror}.") from error
        with self._explained():
            self._connection = sqlite3.connect(path, timeout=0.2, isolation_level=None)
        try:
            self._take(create)
        except BaseException:
            self.close()
            if create:
                path.unlink()
            raise

    def _take(self, create: bool) -> None:
        with self._explained():
            self._connection.executescript(_SETTINGS)
            if create:
                self._connection.executescript(_TABLES)
        if self.value("PRAGMA application_id") != APPLICATION_ID:
            raise self.fault(_FOREIGN)
        if self.value("PRAGMA user_version") > FORMAT:
            raise self.fault("was saved by a newer version of Reviewer. Update Reviewer to open it.")
        with self.transaction():  # This takes the lock.
            tables = {name for (name,) in self.run("SELECT name FROM sqlite_master")}
        if not tables.issuperset(re.findall(r"CREATE TABLE (\w+)", _TABLES)):
            raise self.fault(DAMAGED)

    def close(self) -> None:
        self._connection.close()

    def run(self, statement: str, *values: object) -> list[Any]:
        with self._explained():
            return self._connection.execute(statement, values).fetchall()

    def value(self, statement: str, *values: object) -> Any:
        """The first column of the first row, or None."""
        rows = self.run(statement, *values)
        return rows[0][0] if rows else None

    def copy_to(self, other: sqlite3.Connection, tick: Callable[[], None]) -> None:
        """`tick` is called after each megabyte or so, and may raise to stop it."""
        self._connection.backup(other, pages=256, progress=lambda *_: tick())

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """When it ends without an error, the changes are on the disk."""
        # SQLite would go on writing to a file that has been deleted or replaced under it.
        try:
            in_place = os.path.samestat(self._identity, self.path.stat())
        except OSError:
            in_place = False
        if not in_place:
            raise self.fault(_GONE)
        with self._explained(), self._connection:
            self._connection.execute("BEGIN EXCLUSIVE")
            yield

    def fault(self, cause: str) -> UserError:
        if cause in (DAMAGED, _FOREIGN):
            return MatterDamaged(self.path, cause)
        return UserError(f"The matter {self.path} {cause}")

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            code = getattr(error, "sqlite_errorcode", 0) & 0xFF
            if code == sqlite3.SQLITE_BUSY:
                raise MatterInUse(
                    f"The matter {self.path} is open in another window. Close it there first."
                ) from error
            if code in _CAUSES:
                raise self.fault(_CAUSES[code]) from error
            raise
