"""Removes temporary files that a killed process had no chance to, from a small process that outlives it."""

import atexit
import multiprocessing
import os
import shutil
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from multiprocessing.connection import Connection
from pathlib import Path
from time import sleep

_lock = threading.Lock()


@contextmanager
def removed_if_killed(path: Path) -> Iterator[None]:
    """Has `path` deleted if this process dies in the block. Otherwise the caller deletes it."""
    _tell(path, True)
    try:
        yield
    finally:
        _tell(path, False)


def outlive_parent() -> None:
    """Ignores the signals that Ctrl+C, a closed terminal or logging out send to every process at once."""
    for name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK"):
        if hasattr(signal, name):
            signal.signal(getattr(signal, name), signal.SIG_IGN)
    if hasattr(os, "setsid"):
        os.setsid()


def _tell(path: Path, wanted: bool) -> None:
    # A child writes only in folders that its parent minds. Not being minded is no reason not to save.
    if not multiprocessing.parent_process():
        with _lock, suppress(OSError):
            _sweeper().send((path.absolute(), wanted))


@cache
def _sweeper() -> Connection:
    context = multiprocessing.get_context("spawn")
    theirs, ours = context.Pipe(duplex=False)
    context.Process(target=_sweep, args=(theirs,), daemon=True).start()
    theirs.close()
    atexit.register(ours.close)  # Before multiprocessing's own handler, which waits for the process.
    return ours


def _sweep(pipe: Connection) -> None:
    outlive_parent()
    left: set[Path] = set()
    with suppress(EOFError, OSError):
        while True:
            path, wanted = pipe.recv()
            left.add(path) if wanted else left.discard(path)
    for pause in (0, 0.5, 2):  # On Windows, the dead process may not have let go of its files yet.
        if left := set(filter(os.path.lexists, left)):
            sleep(pause)
        for path in left:
            with suppress(OSError):
                shutil.rmtree(path) if path.is_dir() else path.unlink()
