"""Reads and draws files in child processes, so that a bad file costs that file and never the window."""

import importlib
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import Any

from reviewer.app.background.child_process import READING, ChildProcess, Workload
from reviewer.app.background.process_pool import ProcessPool
from reviewer.documents import limits
from reviewer.documents.document import Document
from reviewer.documents.errors import Unreadable
from reviewer.documents.kinds import kind_of
from reviewer.documents.picture import Picture
from reviewer.documents.read import ReportPages, no_progress, read_document

Clip = tuple[float, float, float, float]

_started_early: dict[Workload, ChildProcess] = {}


def head_start() -> None:
    """Starts a child for the next ReaderPool and one for the next Renderer, to load while the window does."""
    for workload in (_READER, _RENDERER):
        _started_early[workload] = child = _child(workload)
        child.start()


def _child(workload: Workload) -> ChildProcess:
    return _started_early.pop(workload, None) or ChildProcess(workload)


class ReaderPool(ProcessPool):
    """A ProcessPool whose children have the PDF reader loaded."""

    def __init__(self, count: int) -> None:
        super().__init__(count, lambda: _child(_READER))

    def read(
        self,
        data: bytes,
        name: str,
        password: str | None = None,
        ocr: bool = True,
        progress: ReportPages = no_progress,
    ) -> Document:
        """Runs `read_document` in a child. `progress` is called often: raise Cancelled from it to stop."""
        limits.check_size(len(data))
        reached = (0, 1)

        def report(*pages: int) -> None:
            nonlocal reached
            reached = (pages[0], pages[1]) if pages else reached
            progress(*reached)

        return self.call(read_document, data, name, password, ocr, progress=report, check=report)

    def glimpse(
        self, data: bytes, password: str | None = None, check: Callable[[], None] = lambda: None
    ) -> Document | None:
        """Returns a PDF's pages without their words, to show while it is read, or None for any other file."""
        if kind_of(data) == ".pdf" and len(data) <= limits.FILE_BYTES:
            with suppress(Unreadable):  # Reading it will say why.
                return self.call(_glimpse, data, password, check=check)
        return None


class Renderer:
    """Draws the pages of one PDF at a time. Calls block, and raise Unreadable for what cannot be drawn."""

    def __init__(self) -> None:
        self._child = _child(_RENDERER)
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
        """Draws a page. `scale` is in pixels to the point, and `clip` in the coordinates of `Page.boxes`."""
        with self._lock:
            if not self._child.alive:  # An earlier page crashed it.
                self._child.call(_paint, "load", *self._file)
            return self._child.call(_paint, "draw", page_index, scale, clip)

    def close(self) -> None:
        """Ends the child. A call in flight raises Cancelled."""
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


_READER = replace(READING, preload=_load_reader)
_RENDERER = replace(READING, preload=_load_painter, patience=30)
