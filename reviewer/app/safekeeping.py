"""Backing a matter up while it is open, and restoring or destroying one that is closed."""

import shutil
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing, suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import TypeVar

from reviewer.app import matters
from reviewer.app.events import Crashed, Damaged, Event, Notice
from reviewer.app.keeper import Keeper
from reviewer.app.library import folder_of
from reviewer.errors import Cancelled, UserError
from reviewer.matter.backups import Backups, journal_of, taken_at
from reviewer.matter.database import Database, MatterDamaged
from reviewer.matter.matter import Matter

T = TypeVar("T")

EVERY = 600  # Seconds between backups, while the matter is changing.
_LOOK_EVERY, _TRY_AGAIN, _PATIENCE = 15, 120, 2


class BackingUp:
    def __init__(self, keeper: Keeper, tell: Callable[[Event], None]) -> None:
        self._keeper, self._tell = keeper, tell
        self._stopped = threading.Event()

    def start(self) -> None:
        threading.Thread(target=self._watch, name="backup").start()

    def close(self) -> None:
        self._stopped.set()

    def back_up_if_due(self) -> None:
        """Blocks. The matter's own thread is kept only for the copying."""
        matter = self._keeper.matter
        last = max((taken_at(each).timestamp() for each in matter.backups.listed()), default=0)
        if matter.files and abs(time.time() - last) >= EVERY and matter.path.stat().st_mtime > last:
            self._keeper.do(self._copy)
            matter.backups.keep()

    def _copy(self, matter: Matter) -> None:
        """On a slow drive it could take minutes, and no decision is kept waiting for that."""
        asked, began = self._keeper.asked, time.monotonic()

        def give_way() -> None:
            if self._keeper.asked != asked and time.monotonic() - began > _PATIENCE:
                raise Cancelled

        matter.start_backup(give_way)

    def _watch(self) -> None:
        pause = _LOOK_EVERY
        while not self._stopped.wait(pause):
            pause = EVERY  # After a failure.
            try:
                self.back_up_if_due()
                pause = _LOOK_EVERY
            except (Cancelled, OSError):  # Of a matter that has gone, the next decision tells.
                pause = _TRY_AGAIN
            except UserError as error:
                self._tell(Notice(str(error)))
                if isinstance(error, MatterDamaged):
                    self._tell(Damaged(error))
            except Exception as error:
                self._tell(Crashed(error))


@dataclass(frozen=True)
class Backup:
    matter: Path
    path: Path
    taken: datetime


def last_good_backup(matter: Path) -> "Future[Backup | None]":
    def look() -> Backup | None:
        path = Backups(matter).last_good()
        return Backup(matter, path, taken_at(path)) if path else None

    return _aside(look)


def restore(backup: Backup) -> "Future[Path]":
    """Gives the place where the damaged matter is kept."""

    def restore() -> Path:
        _refuse_if_open(backup.matter)
        return Backups(backup.matter).restore(backup.path)

    return _aside(restore)


def destroy(matter: Path) -> "Future[None]":
    """The matter's own file goes last, so that it can be opened and destroyed again if anything fails."""

    def destroy() -> None:
        with closing(Database(matter)) as database:  # Which keeps other windows out meanwhile.
            Backups(matter).erase_everywhere(database)
            _delete(folder_of(matter))
        _delete(journal_of(matter))
        _delete(matter.resolve())
        _delete(matter)
        matters.forget(matter)

    return _aside(destroy)


def _delete(path: Path) -> None:
    try:
        if path.is_dir() and not path.is_symlink():
            shutil.rmtree(path)
        else:
            path.unlink(missing_ok=True)
    except OSError as error:
        raise UserError(f"{error.filename} could not be deleted: {error.strerror}.") from error


def _refuse_if_open(matter: Path) -> None:
    with suppress(MatterDamaged):
        Database(matter).close()


def _aside(work: Callable[[], T]) -> "Future[T]":
    thread = ThreadPoolExecutor(1, "safekeeping")
    future = thread.submit(work)
    thread.shutdown(wait=False)
    return future
