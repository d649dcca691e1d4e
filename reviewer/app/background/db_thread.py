"""The one thread that touches a matter's file."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from typing import TypeVar

from reviewer.errors import Cancelled
from reviewer.matter.matter import Matter

T = TypeVar("T")


class DbThread:
    def __init__(self, matter: Matter, thread: ThreadPoolExecutor) -> None:
        """`thread` has a single worker, which opened the matter."""
        self.matter = matter
        self.asked = 0  # It changes with each action that is not `patient`, so that a long one can give way.
        self._thread = thread
        self._closed = False

    def ask(self, action: Callable[[Matter], T], patient: bool = False) -> "Future[T]":
        """Actions run in the order they were asked for. Once the matter is closed they are Cancelled."""
        self.asked += not patient
        try:
            return self._thread.submit(self._run, action)
        except RuntimeError:
            refused: Future[T] = Future()
            refused.set_exception(Cancelled())
            return refused

    def do(self, action: Callable[[Matter], T]) -> T:
        """For background threads, which can wait."""
        return self.ask(action).result()

    def close(self) -> None:
        """Waits for whatever was asked for before. Raises if a synced matter could not be delivered."""
        closed = self.ask(self._close)
        self._thread.shutdown()
        with suppress(Cancelled):  # It was closed already.
            closed.result()

    def _run(self, action: Callable[[Matter], T]) -> T:
        if self._closed:
            raise Cancelled
        return action(self.matter)

    def _close(self, matter: Matter) -> None:
        self._closed = True
        matter.close()
