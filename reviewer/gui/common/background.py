"""How a result crosses from a background thread to the window's, and the one way to drop a stale one."""

from collections import deque
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from functools import cache
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, Signal
from shiboken6 import isValid

from reviewer.app.background.serial_executor import SerialExecutor

T = TypeVar("T")


class MainThreadQueue(QObject):
    """Makes calls in the window's thread, in the order in which they were posted from any thread."""

    drained = Signal()
    _posted = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._calls: deque[Callable[[], object]] = deque()
        self._posted.connect(self._drain, Qt.ConnectionType.QueuedConnection)

    def post(self, call: Callable[[], object]) -> None:
        self._calls.append(call)
        with suppress(RuntimeError):  # The application has ended.
            self._posted.emit()

    def _drain(self) -> None:
        while self._calls:
            self._calls.popleft()()
        self.drained.emit()


@cache
def main_thread() -> MainThreadQueue:
    """Returns the application's one queue. The first call must come from the window's thread."""
    return MainThreadQueue()


class Receiver(QObject):
    """Waits for background results. One is stale once `drop` is called or the Qt parent is deleted."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._queue = main_thread()
        self._tickets: set[object] = set()

    @property
    def busy(self) -> bool:
        return bool(self._tickets)

    def expect(self, future: Future[T], then: Callable[[Future[T]], object]) -> None:
        """Passes the finished future to `then` in the window's thread, unless it is stale by then."""
        self.admit(ticket := object())
        future.add_done_callback(lambda _: self._queue.post(lambda: self.redeem(ticket) and then(future)))

    def drop(self) -> None:
        """Makes every awaited result stale. The work itself goes on, since it may be a save."""
        self._tickets.clear()

    def admit(self, ticket: object) -> None:
        """Starts to wait for whatever `ticket` stands for."""
        self._tickets.add(ticket)

    def awaits(self, ticket: object) -> bool:
        return ticket in self._tickets and isValid(self)

    def redeem(self, ticket: object) -> bool:
        """Stops waiting for `ticket`, and returns whether its result is still wanted."""
        wanted = self.awaits(ticket)
        self._tickets.discard(ticket)
        return wanted


class LatestJob(Receiver):
    """A receiver with a thread of its own. Starting a job drops the last one."""

    def __init__(self, parent: QObject, name: str) -> None:
        super().__init__(parent)
        self._executor = SerialExecutor(name)
        self._job: Future[Any] | None = None

    def run(self, work: Callable[[], T], then: Callable[[T], object]) -> None:
        self.drop()
        self._job = self._executor.ask(work)
        self.expect(self._job, lambda done: self._deliver(done, then))

    def drop(self) -> None:
        super().drop()
        if self._job:
            self._job.cancel()
        self._job = None

    def _deliver(self, done: Future[T], then: Callable[[T], object]) -> None:
        self._job = None  # Or it would keep the result, which may be a closed document's, alive.
        then(done.result())
