"""Work done off the interface's thread."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, Signal, Slot

Result = TypeVar("Result")


class Background(QObject):
    """Runs one job at a time. Starting a job drops the last one, so a stale result cannot land."""

    _finished = Signal(object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._thread = ThreadPoolExecutor(1, "viewer")
        self._job: tuple[Future[Any], Callable[[Any], None]] | None = None
        self._finished.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    @property
    def busy(self) -> bool:
        return self._job is not None

    def run(self, work: Callable[[], Result], then: Callable[[Result], None]) -> None:
        self.cancel()
        future = self._thread.submit(work)
        self._job = future, then
        future.add_done_callback(self._announce)

    def cancel(self) -> None:
        if self._job:
            self._job[0].cancel()
        self._job = None

    def _announce(self, future: Future[Any]) -> None:
        with suppress(RuntimeError):  # The window has gone.
            self._finished.emit(future)

    @Slot(object)
    def _deliver(self, future: Future[Any]) -> None:
        if self._job and self._job[0] is future:
            then, self._job = self._job[1], None
            then(future.result())
