"""A background thread that runs jobs in the order given."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, TypeVar

from reviewer.errors import Cancelled

T = TypeVar("T")


class SerialExecutor:
    """Runs one job at a time. Once it is closed, a job that has not begun raises Cancelled."""

    def __init__(self, name: str) -> None:
        self._thread = ThreadPoolExecutor(1, name)
        self._closed = False

    def ask(self, job: Callable[..., T], /, *arguments: Any, **options: Any) -> "Future[T]":
        """Queues a job, and returns the future of its result."""

        def run() -> T:
            self.check()
            return job(*arguments, **options)

        try:
            return self._thread.submit(run)
        except RuntimeError:
            refused: Future[T] = Future()
            refused.set_exception(Cancelled())
            return refused

    def check(self, *_: object) -> None:
        """Raises Cancelled once closed. A long job calls it as it goes."""
        if self._closed:
            raise Cancelled

    def close(self, wait: bool = False) -> None:
        self._closed = True
        self._thread.shutdown(wait)


def run_in_thread(name: str, job: Callable[[], T]) -> "Future[T]":
    """Runs one job on a thread of its own, and returns the future of its result."""
    thread = SerialExecutor(name)
    future = thread.ask(job)
    future.add_done_callback(lambda _: thread.close())
    return future
