"""A background thread that takes jobs in turn."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

from reviewer.errors import Cancelled

T = TypeVar("T")


class SerialExecutor:
    """Once it is closed, a job that has not begun is Cancelled."""

    def __init__(self, name: str) -> None:
        self._thread = ThreadPoolExecutor(1, name)
        self._closed = False

    def ask(self, job: Callable[[], T]) -> "Future[T]":
        def run() -> T:
            self.check()
            return job()

        try:
            return self._thread.submit(run)
        except RuntimeError:
            refused: Future[T] = Future()
            refused.set_exception(Cancelled())
            return refused

    def check(self, *_: object) -> None:
        """For a long job to call as it goes."""
        if self._closed:
            raise Cancelled

    def close(self, wait: bool = False) -> None:
        self._closed = True
        self._thread.shutdown(wait)
