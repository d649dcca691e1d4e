"""A child process that runs functions for its parent, and can crash or hang without harming it."""

import faulthandler
import gc
import multiprocessing
import os
import signal
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection
from typing import Any

from reviewer.documents import limits
from reviewer.documents.errors import Unreadable
from reviewer.documents.read import ReportPages, no_progress
from reviewer.errors import Cancelled, UserError
from reviewer.faults import ChildFault

PATIENCE = 120.0  # Seconds that a child may go without progress. OCR of one page takes a few.
TICK = 0.05  # Seconds between chances to cancel.


class ChildProcess:
    """One call at a time, though any thread may close it. After a failure, the next call starts afresh."""

    def __init__(
        self,
        patience: float = PATIENCE,
        preload: Callable[[], object] | None = None,
        memory: int = limits.MEMORY_BYTES,
    ) -> None:
        self._patience, self._preload, self._memory = patience, preload, memory
        self._lock = threading.Lock()
        self._running: tuple[Any, Any] | None = None  # The process, and the pipe to it.
        self._busy = self._closed = False

    @property
    def alive(self) -> bool:
        with self._lock:
            return self._running is not None and self._running[0].is_alive()

    def start(self) -> None:
        """Returns at once, while the child loads its libraries."""
        with self._lock:
            self._start()

    def call(self, function: Callable[..., Any], *arguments: Any, progress: ReportPages | None = None) -> Any:
        """If `progress` is given, so is the function given one. It is called often, and may raise."""
        with self._lock:
            pipe = self._start()
            self._busy = True
        answered = False
        try:
            succeeded, outcome = self._exchange(pipe, (function, arguments, progress is not None), progress)
            answered = True
        finally:
            with self._lock:
                self._busy = False
                if self._closed or not answered:
                    self._stop()
        if not succeeded and isinstance(outcome, tuple):  # A bug, but it costs only this file.
            raise Unreadable(f"The reader failed on this file ({outcome[0]}).") from outcome[1]
        if not succeeded:
            raise outcome
        return outcome

    def close(self) -> None:
        """A call in flight, and any later one, raises Cancelled."""
        with self._lock:
            self._closed = True
            if not self._busy:
                self._stop()
            elif self._running:
                self._running[0].kill()  # The caller's thread is still using the pipe, and will close it.

    def _exchange(self, pipe: Connection, request: tuple, progress: ReportPages | None) -> tuple[bool, Any]:
        reached, waited = (0, 1), 0.0
        while waited < self._patience:
            try:
                if request:
                    pipe.send(request)
                    request = ()
                message = pipe.recv() if pipe.poll(TICK) else None
            except (EOFError, OSError):
                if self._closed:
                    raise Cancelled from None
                raise Unreadable("The file made the reader crash. It is probably damaged.") from None
            if message is None:
                waited += TICK  # Counted, not read from a clock, which would run on while a laptop sleeps.
                if waited > 0.5:
                    self._check_memory()
            elif message[0] is None:
                reached, waited = message[1], 0.0
            else:
                return message
            (progress or no_progress)(*reached)
        raise Unreadable(
            f"Reading was stopped after {self._patience:.0f} seconds without progress. "
            "The file is probably damaged."
        )

    def _check_memory(self) -> None:
        """A small file can unpack without end. Only some systems let a process set itself a cap."""
        import psutil

        with suppress(psutil.Error):
            if self._running and psutil.Process(self._running[0].pid).memory_info().rss > self._memory:
                raise Unreadable(
                    f"Reading it takes more memory than the limit of {self._memory // limits.MB:,} MB. "
                    "The file is probably damaged."
                )

    def _start(self) -> Connection:
        if self._closed:
            raise Cancelled
        if not (self._running and self._running[0].is_alive()):
            self._stop()
            self._running = spawn(_serve, self._patience, self._preload)
        return self._running[1]

    def _stop(self) -> None:
        if self._running:
            running, self._running = self._running, None
            end(*running)


def spawn(serve: Callable[..., None], *arguments: Any) -> tuple[Any, Any]:
    """A child that runs `serve` on its end of a pipe, and our end."""
    context = multiprocessing.get_context("spawn")
    ours, theirs = context.Pipe()
    process = context.Process(target=serve, args=(theirs, *arguments), daemon=True)
    process.start()
    theirs.close()
    return process, ours


def end(process: Any, pipe: Connection) -> None:
    process.kill()
    process.join()
    pipe.close()


def settle_in() -> None:
    """What every child does first."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the parent to act on.
    # Native libraries print their complaints, and these can quote the contract.
    nowhere = os.open(os.devnull, os.O_WRONLY)
    os.dup2(nowhere, 1)
    os.dup2(nowhere, 2)
    threading.Thread(target=_leave_with_parent, daemon=True).start()


def _serve(pipe: Connection, patience: float, preload: Callable[[], object] | None) -> None:
    settle_in()
    # Each child has one core's worth of work.
    os.environ.update(OMP_THREAD_LIMIT="1", OPENBLAS_NUM_THREADS="1")
    if preload:
        preload()
    # Reading makes a great many small objects and next to no cycles, so the collector mostly wastes time.
    gc.freeze()
    gc.set_threshold(50_000)
    reported = 0.0

    def watch() -> None:
        # Native code that hangs can keep that thread from running. This watchdog needs no GIL.
        faulthandler.dump_traceback_later(2 * patience + 1, file=2, exit=True)

    def progress(done: int, total: int) -> None:
        nonlocal reported
        if time.monotonic() - reported > TICK:
            reported = time.monotonic()
            pipe.send((None, (done, total)))
            watch()

    while True:
        function, arguments, reports = pipe.recv()
        watch()
        try:
            pipe.send((True, function(*arguments, progress) if reports else function(*arguments)))
        except UserError as error:
            pipe.send((False, error))
        except MemoryError:
            pipe.send((False, Unreadable("The file needs more memory than there is. It may be damaged.")))
        except Exception as error:
            pipe.send((False, (type(error).__name__, ChildFault.of(error))))
        faulthandler.cancel_dump_traceback_later()
        del arguments


def _leave_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
