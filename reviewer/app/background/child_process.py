"""A child process that runs functions for its parent, and can crash or hang without harming it."""

import faulthandler
import gc
import math
import multiprocessing
import os
import signal
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from multiprocessing.connection import Connection
from typing import Any

from reviewer.documents import limits
from reviewer.documents.errors import Unreadable
from reviewer.errors import Cancelled, UserError
from reviewer.faults import ChildFault
from reviewer.training.common.torch_install import explain_import_error

TICK = 0.05  # Seconds between chances to cancel.


@dataclass(frozen=True)
class Workload:
    """How a child is set up and limited, and how its failures are worded."""

    prepare: Callable[[], None]  # Runs in the child when it starts.
    explain: Callable[[Exception], Exception]  # Runs in the child. Returns what the parent is to raise.
    crashed: Callable[[], UserError]
    preload: Callable[[], object] | None = None
    patience: float = math.inf  # Seconds that it may go without progress.
    memory: float = math.inf  # Bytes.
    report_every: float = 0  # Seconds. Reports that come sooner are dropped.


def _prepare_reader() -> None:
    os.environ.update(OMP_THREAD_LIMIT="1", OPENBLAS_NUM_THREADS="1")  # Each has one core's worth of work.
    # Reading makes a great many small objects and next to no cycles, so the collector mostly wastes time.
    gc.set_threshold(50_000)


def _explain_reader_error(error: Exception) -> Exception:
    if isinstance(error, UserError):
        return error
    if isinstance(error, MemoryError):
        return Unreadable("The file needs more memory than there is. It may be damaged.")
    failure = Unreadable(f"The reader failed on this file ({type(error).__name__}).")
    failure.__cause__ = ChildFault.of(error)  # A bug, but it costs only this file.
    return failure


def _reader_crashed() -> UserError:
    return Unreadable("The file made the reader crash. It is probably damaged.")


def _prepare_torch() -> None:
    import psutil

    os.environ.pop("OPENBLAS_NUM_THREADS", None)
    with suppress(psutil.Error):  # The review comes first.
        process = psutil.Process()
        process.nice(getattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS", max(process.nice(), 5)))


def _explain_torch_error(error: Exception) -> Exception:
    if missing := explain_import_error(error):
        return missing
    if isinstance(error, UserError):
        return UserError(str(error))
    if isinstance(error, MemoryError):
        return UserError("The computer ran out of memory. Close other programs, or choose a smaller model.")
    if isinstance(error, OSError):
        return UserError(f"A file could not be read or saved: {error.strerror or error}.")
    return ChildFault.of(error)


def _torch_crashed() -> UserError:
    return UserError("The work stopped unexpectedly, perhaps because the computer ran out of memory.")


# For whatever parses a user's file. OCR of one page takes a few seconds.
READING = Workload(
    _prepare_reader,
    _explain_reader_error,
    _reader_crashed,
    patience=120,
    memory=limits.MEMORY_BYTES,
    report_every=TICK,
)
# For whatever needs torch, which never loads in the window's process. It may use every core, without limits.
TORCH = Workload(_prepare_torch, _explain_torch_error, _torch_crashed)


class ChildProcess:
    """Runs one call at a time, for any thread. After a failure, the next call starts a new process."""

    def __init__(self, workload: Workload = READING) -> None:
        self._workload = workload
        self._turn = threading.Lock()  # Held throughout a call.
        self._lock = threading.Lock()  # Held while the process is started or ended.
        self._running: tuple[Any, Any] | None = None  # The process, and the pipe to it.
        self._closed = False

    @property
    def alive(self) -> bool:
        with self._lock:
            return self._running is not None and self._running[0].is_alive()

    def start(self) -> None:
        """Starts the process, and returns while it loads its libraries."""
        if self._turn.acquire(blocking=False):  # Otherwise a call has started it.
            try:
                self._connect()
            finally:
                self._turn.release()

    def call(
        self,
        function: Callable[..., Any],
        *arguments: Any,
        progress: Callable[..., None] | None = None,
        check: Callable[[], None] | None = None,
    ) -> Any:
        """Returns what the function returns in the child.

        With `progress`, the function gets a last argument whose calls are passed on to it. `check` is called
        on every tick that brings no report. If either raises, the process is ended.
        """
        with self._turn:
            try:
                kind, body = self._exchange((function, arguments, progress is not None), progress, check)
            except BaseException:
                self._stop()
                raise
        if kind == "error":
            raise body[0] from body[1]
        return body

    def rest(self) -> None:
        """Ends the process once it is free. The next call starts another."""
        with self._turn:
            self._stop()

    def close(self) -> None:
        """Ends the process for good. A call in flight, and any later one, raises Cancelled."""
        with self._lock:
            self._closed = True
            if self._running:
                self._running[0].kill()
                self._running[0].join()
        if self._turn.acquire(blocking=False):  # Otherwise the caller is using the pipe, and will close it.
            self._stop()
            self._turn.release()

    def _exchange(
        self, request: tuple, progress: Callable[..., None] | None, check: Callable[[], None] | None
    ) -> tuple[str, Any]:
        pipe, waited = self._connect(), 0.0
        while waited < self._workload.patience:
            try:
                if request:
                    pipe.send(request)
                    request = ()
                kind, body = pipe.recv() if pipe.poll(TICK) else ("tick", None)
            except (EOFError, OSError):
                raise Cancelled() if self._closed else self._workload.crashed() from None
            if kind in ("result", "error"):
                return kind, body
            if self._closed:  # A process that the child started may be holding the pipe open.
                raise Cancelled
            if kind == "progress" and progress:
                waited = 0.0
                progress(*(body or ()))
                continue
            waited += TICK  # Counted, not read from a clock, which would run on while a laptop sleeps.
            if waited > 0.5 and self._workload.memory < math.inf:
                self._check_memory()
            if check:
                check()
        raise Unreadable(
            f"Reading was stopped after {self._workload.patience:.0f} seconds without progress. "
            "The file is probably damaged."
        )

    def _check_memory(self) -> None:
        # A small file can unpack without end, and only some systems let a process set itself a cap.
        import psutil

        limit = self._workload.memory
        with suppress(psutil.Error):
            if self._running and psutil.Process(self._running[0].pid).memory_info().rss > limit:
                raise Unreadable(
                    f"Reading it takes more memory than the limit of {limit // limits.MB:,} MB. "
                    "The file is probably damaged."
                )

    def _connect(self) -> Connection:
        if not self.alive:
            self._stop()
        with self._lock:
            if self._closed:
                raise Cancelled
            if not self._running:
                context = multiprocessing.get_context("spawn")
                ours, theirs = context.Pipe()
                process = context.Process(target=_serve, args=(theirs, self._workload), daemon=True)
                process.start()
                theirs.close()
                self._running = process, ours
            return self._running[1]

    def _stop(self) -> None:
        with self._lock:
            if self._running:
                (process, pipe), self._running = self._running, None
                process.kill()
                process.join()
                pipe.close()


def _serve(pipe: Connection, workload: Workload) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the parent to act on.
    # Native libraries print their complaints, and these can quote the contract.
    nowhere = os.open(os.devnull, os.O_WRONLY)
    os.dup2(nowhere, 1)
    os.dup2(nowhere, 2)
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    workload.prepare()
    if workload.preload:
        workload.preload()
    gc.freeze()
    reported = -math.inf

    def reset_watchdog() -> None:
        # Native code that hangs can keep `_exit_with_parent` from running. This watchdog needs no GIL.
        if workload.patience < math.inf:
            faulthandler.dump_traceback_later(2 * workload.patience + 1, file=2, exit=True)

    def progress(*report: object) -> None:
        nonlocal reported
        if time.monotonic() - reported >= workload.report_every:
            reported = time.monotonic()
            pipe.send(("progress", report))
            reset_watchdog()

    while True:
        function, arguments, reports = pipe.recv()
        reset_watchdog()
        try:
            pipe.send(("result", function(*arguments, progress) if reports else function(*arguments)))
        except Exception as error:
            failure = workload.explain(error)
            # Pickling drops a cause. Only a ChildFault is safe to send, since it quotes no contract.
            cause = failure.__cause__ if isinstance(failure.__cause__, ChildFault) else None
            pipe.send(("error", (failure, cause)))
        faulthandler.cancel_dump_traceback_later()
        del arguments


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
