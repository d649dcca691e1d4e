"""The child processes of an export. They do all the parsing and writing, so the window never waits on it."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any

from reviewer.app.background.child_process import ChildProcess
from reviewer.app.scanning.pipeline import MOST_READERS, cores

_AHEAD = 2  # Tasks in hand for each child, so that none stands idle. It bounds the memory.


class ExportPool:
    def __init__(self, check: Callable[[], None]) -> None:
        """`check` is called many times a second from any thread, and raises Cancelled to stop the work."""
        self._check = check
        self._hands = [
            (ChildProcess(), ThreadPoolExecutor(1, "export")) for _ in range(min(cores(), MOST_READERS))
        ]

    def each(self, function: Callable[..., Any], tasks: Iterable[tuple[Any, ...]]) -> Iterator["Future[Any]"]:
        """A future for each task's arguments, in order. A child starts when it is first needed."""
        under_way: deque[Future[Any]] = deque()
        for number, arguments in enumerate(tasks):
            self._check()
            child, thread = self._hands[number % len(self._hands)]
            under_way.append(
                thread.submit(child.call, _run, function, arguments, progress=lambda *_: self._check())
            )
            if len(under_way) >= _AHEAD * len(self._hands):
                yield under_way.popleft()
        while under_way:
            yield under_way.popleft()

    def close(self) -> None:
        for child, thread in self._hands:
            child.close()
            thread.shutdown(cancel_futures=True)


def _run(function: Callable[..., Any], arguments: tuple[Any, ...], progress: object) -> Any:
    return function(*arguments)
