"""Reads and draws files in child processes, so that a bad file costs that file and never the window."""

import importlib
import queue
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

from reviewer.app.background.child_process import PATIENCE, TICK, ChildProcess
from reviewer.documents import limits
from reviewer.documents.document import Document
from reviewer.documents.errors import Unreadable
from reviewer.documents.kinds import kind_of
from reviewer.documents.picture import Picture
from reviewer.documents.read import ReportPages, no_progress, read_document

Clip = tuple[float, float, float, float]

_DRAWING_PATIENCE = 30.0
_started_early: dict[tuple[Callable[[], Any], float], ChildProcess] = {}


def head_start() -> None:
    """Starts a child for the next Workers and one for the next Renderer, to load while the window does."""
    for load, patience in ((_load_reader, PATIENCE), (_load_painter, _DRAWING_PATIENCE)):
        _started_early[load, patience] = child = _child(load, patience)
        child.start()


def _child(load: Callable[[], Any], patience: float) -> ChildProcess:
    return _started_early.pop((load, patience), None) or ChildProcess(patience, load)


class ReaderPool:
    """Up to `count` files at once, for any threads. A child starts when it is first needed."""

    def __init__(self, count: int, patience: float = PATIENCE) -> None:
        self._children = [_child(_load_reader, patience) for _ in range(max(1, count))]
        self._idle: queue.LifoQueue[ChildProcess] = queue.LifoQueue()
        for child in reversed(self._children):
            self._idle.put(child)

    def start(self, count: int = 1) -> None:
        """Lets some children load their libraries before the first file comes. Returns at once."""
        for child in self._children[:count]:
            child.start()

    def read(
        self,
        data: bytes,
        name: str,
        password: str | None = None,
        ocr: bool = True,
        progress: ReportPages = no_progress,
    ) -> Document:
        """As `read_document`. `progress` is called many times a second; raise Cancelled from it to stop."""
        limits.check_size(len(data))
        with self._borrow(progress) as child:
            return child.call(read_document, data, name, password, ocr, progress=progress)

    def glimpse(self, data: bytes, password: str | None = None) -> Document | None:
        """A PDF's pages with no words yet, to show while it is read. None if there is nothing to show."""
        if kind_of(data) == ".pdf" and len(data) <= limits.FILE_BYTES:
            with suppress(Unreadable), self._borrow(no_progress) as child:  # Reading it will say why.
                return child.call(_glimpse, data, password)
        return None

    @contextmanager
    def _borrow(self, progress: ReportPages) -> Iterator[ChildProcess]:
        child = None
        while child is None:
            progress(0, 1)
            with suppress(queue.Empty):
                child = self._idle.get(timeout=TICK)
        try:
            yield child
        finally:
            self._idle.put(child)

    def close(self) -> None:
        """Reads in flight raise Cancelled."""
        for child in self._children:
            child.close()


class Renderer:
    """Draws the pages of one PDF at a time. Calls block, and raise Unreadable for what cannot be drawn."""

    def __init__(self, patience: float = _DRAWING_PATIENCE) -> None:
        self._child = _child(_load_painter, patience)
        self._lock = threading.Lock()
        self._file: tuple[bytes, str | None] = b"", None

    def start(self) -> None:
        """Lets the child load its libraries before the first file comes. Returns at once."""
        self._child.start()

    def open(self, data: bytes, password: str | None = None) -> None:
        with self._lock:
            self._file = data, password
            self._child.call(_paint, "load", *self._file)

    def render(self, page_index: int, scale: float, clip: Clip | None = None) -> Picture:
        """`scale` is in pixels to the point. `clip` is in the coordinates of `Page.boxes`."""
        with self._lock:
            if not self._child.alive:  # An earlier page crashed it.
                self._child.call(_paint, "load", *self._file)
            return self._child.call(_paint, "draw", page_index, scale, clip)

    def close(self) -> None:
        """A call in flight raises Cancelled."""
        self._child.close()


# These run only in a child, which keeps PyMuPDF out of the parent.


def _load_reader() -> Any:
    return importlib.import_module("reviewer.documents.pdf.read")


def _glimpse(data: bytes, password: str | None) -> Document:
    return _load_reader().glimpse_pdf(data, password)


def _load_painter() -> Any:
    return importlib.import_module("reviewer.documents.pdf.painter").PAINTER


def _paint(action: str, *arguments: Any) -> Any:
    return getattr(_load_painter(), action)(*arguments)
