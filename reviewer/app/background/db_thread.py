"""The one thread that touches a matter's file."""

from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from typing import TypeVar

from reviewer.app.background.serial_executor import SerialExecutor
from reviewer.errors import Cancelled
from reviewer.matter.matter import Matter

T = TypeVar("T")


class DbThread:
    """A matter, with the SerialExecutor that opened it and alone may use it."""

    def __init__(self, matter: Matter, thread: SerialExecutor) -> None:
        self.matter = matter
        self.asked = 0  # Counts the actions that are not `patient`, so that a long one can give way to them.
        self._thread = thread

    def ask(self, action: Callable[[Matter], T], patient: bool = False) -> "Future[T]":
        """Queues an action on the matter. Once the matter is closed, it raises Cancelled."""
        self.asked += not patient
        return self._thread.ask(action, self.matter)

    def do(self, action: Callable[[Matter], T]) -> T:
        """Runs an action and waits for its result. Never call it from the window's thread."""
        return self.ask(action).result()

    def close(self) -> None:
        """Closes the matter after the queued actions. Raises if a synced matter could not be delivered."""

        def close(matter: Matter) -> None:
            self._thread.close()
            matter.close()

        try:
            with suppress(Cancelled):  # It was closed already.
                self.do(close)
        finally:
            self._thread.close(wait=True)
