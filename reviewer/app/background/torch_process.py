"""A child process for whatever needs torch, which never loads in the window's.

Unlike a reader's, it may use every core, as much memory as it needs, and as long as it takes.
"""

import os
import threading
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection
from typing import Any

from reviewer.app.background.child_process import TICK, end, settle_in, spawn
from reviewer.errors import Cancelled, UserError
from reviewer.faults import ChildFault

_OUT_OF_MEMORY = "The computer ran out of memory. Close other programs, or choose a smaller model."


class TorchProcess:
    """Calls take turns. Any thread may close it."""

    def __init__(self) -> None:
        self._turn = threading.Lock()
        self._running: tuple[Any, Any] | None = None  # The process, and the pipe to it.
        self._closed = False

    def call(self, function: Callable[..., Any], *arguments: Any, progress: Callable[[Any], None]) -> Any:
        """The function is given a last argument to report to. `progress` hears None when there is no news.

        If `progress` raises, the process is ended.
        """
        with self._turn:
            try:
                pipe = self._start()
                pipe.send((function, arguments))
                while True:
                    message: tuple[bool | None, Any] = pipe.recv() if pipe.poll(TICK) else (None, None)
                    succeeded, news = message
                    if succeeded is not None:
                        break
                    if self._closed:
                        raise Cancelled
                    progress(news)
            except BaseException as error:
                self._stop()
                if isinstance(error, EOFError | OSError):
                    stopped = "The work stopped unexpectedly, perhaps because the computer ran out of memory."
                    raise Cancelled() if self._closed else UserError(stopped) from None
                raise
        if not succeeded:
            raise news
        return news

    def close(self) -> None:
        """A call in flight, and any later one, raises Cancelled. The process has ended when this returns."""
        self._closed = True
        if running := self._running:
            running[0].kill()
        self.rest()

    def rest(self) -> None:
        """Ends the process once it is free. The next call starts another."""
        with self._turn:
            self._stop()

    def _start(self) -> Connection:
        if self._closed:
            raise Cancelled
        if not self._running:
            self._running = spawn(_serve)
        return self._running[1]

    def _stop(self) -> None:
        if self._running:
            running, self._running = self._running, None
            end(*running)


def _serve(pipe: Connection) -> None:
    import psutil

    settle_in()
    os.environ.pop("OPENBLAS_NUM_THREADS", None)
    with suppress(psutil.Error):  # The review comes first.
        process = psutil.Process()
        process.nice(getattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS", max(process.nice(), 5)))
    while True:
        function, arguments = pipe.recv()
        try:
            pipe.send((True, function(*arguments, lambda news: pipe.send((None, news)))))
        except UserError as error:
            pipe.send((False, UserError(str(error))))
        except MemoryError:
            pipe.send((False, UserError(_OUT_OF_MEMORY)))
        except OSError as error:
            pipe.send((False, UserError(f"A file could not be read or saved: {error.strerror or error}.")))
        except Exception as error:
            pipe.send((False, ChildFault.of(error)))
