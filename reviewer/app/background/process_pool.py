"""A few child processes that share calls between them."""

import os
import queue
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from typing import Any

from reviewer.app.background.child_process import TICK, ChildProcess
from reviewer.errors import Cancelled

MOST_PROCESSES = 4  # Each has its own memory, so more cores than this get no more of them.
_AHEAD = 2  # Tasks in hand for each child, so that none stands idle. It bounds the memory.


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class ProcessPool:
    """Runs up to `count` calls at once, for any threads. A child starts when it is first needed."""

    def __init__(self, count: int = 0, make_child: Callable[[], ChildProcess] = ChildProcess) -> None:
        self._children = [make_child() for _ in range(count or min(cores(), MOST_PROCESSES))]
        self._threads = ThreadPoolExecutor(len(self._children), "pool")
        self._idle: queue.LifoQueue[ChildProcess] = queue.LifoQueue()
        for child in reversed(self._children):
            self._idle.put(child)

    def start(self, count: int = 1) -> None:
        """Starts some children early, and returns while they load their libraries."""
        for child in self._children[:count]:
            child.start()

    def call(
        self,
        function: Callable[..., Any],
        *arguments: Any,
        progress: Callable[..., None] | None = None,
        check: Callable[[], None] = lambda: None,
    ) -> Any:
        """Runs `ChildProcess.call` on the first free child. `check` is also called while none is free."""
        child = None
        while child is None:
            check()
            with suppress(queue.Empty):
                child = self._idle.get(timeout=TICK)
        try:
            return child.call(function, *arguments, progress=progress, check=check)
        finally:
            self._idle.put(child)

    def submit(self, function: Callable[..., Any], *arguments: Any, **options: Any) -> "Future[Any]":
        """Starts a `call`, and returns at once."""
        try:
            return self._threads.submit(self.call, function, *arguments, **options)
        except RuntimeError:  # It has been closed.
            raise Cancelled from None

    def each(
        self, function: Callable[..., Any], tasks: Iterable[tuple[Any, ...]], check: Callable[[], None]
    ) -> Iterator["Future[Any]"]:
        """Yields a future for each tuple of arguments, in order. `check` is called from any thread."""
        under_way: deque[Future[Any]] = deque()
        for arguments in tasks:
            check()
            under_way.append(self.submit(function, *arguments, check=check))
            if len(under_way) >= _AHEAD * len(self._children):
                yield under_way.popleft()
        yield from (under_way.popleft() for _ in range(len(under_way)))

    def close(self) -> None:
        """Ends the children. Calls in flight raise Cancelled."""
        for child in self._children:
            child.close()
        self._threads.shutdown(cancel_futures=True)
