"""Reads and draws files in child processes, so that a bad file costs that file and never the window."""

import importlib
import threading
from collections import deque
from collections.abc import Callable, Generator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import closing, suppress
from dataclasses import replace
from typing import Any

from reviewer.app.background.child_process import READING, TICK, ChildProcess, Workload
from reviewer.app.background.process_pool import ProcessPool
from reviewer.documents import limits
from reviewer.documents.document import Document
from reviewer.documents.errors import Unreadable
from reviewer.documents.kinds import kind_of
from reviewer.documents.picture import Picture
from reviewer.documents.read import ReportPages, no_progress, read_document
from reviewer.documents.scan_reading import PartlyRead, put_together, read_scanned_pages, start_reading
from reviewer.errors import Cancelled

Clip = tuple[float, float, float, float]
# Is offered a way to get the document as far as OCR has come, and returns whether it took that.
Meanwhile = Callable[[Callable[[], Document]], bool]

_FIRST_SHOWN = 2  # Scanned pages. Nothing is shown early either when no more than these are left.
_BYTES_PER_PAGE = 4 * limits.MB  # Each task takes the whole file to its child, so a large file's are longer.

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
        share: Callable[[], int] = lambda: 1,
        meanwhile: Meanwhile | None = None,
    ) -> Document:
        """Returns what `read_document` does. `progress` is called often: raise Cancelled from it to stop.

        `share` says how many children may be reading scanned pages now.
        """
        limits.check_size(len(data))
        reached = (0, 1)

        def report(*pages: int) -> None:
            nonlocal reached
            # With OCR to come, it is only the scanned pages that count.
            reached = (pages[0], pages[1]) if pages and not ocr else reached
            progress(*reached)

        if not ocr:
            return self.call(read_document, data, name, password, False, progress=report, check=report)
        read = self.call(start_reading, data, name, password, progress=report, check=report)
        if isinstance(read, Document):
            return read

        def document() -> Document:
            return self.call(put_together, read.sheets, read.rest, check=report)

        shown = _FIRST_SHOWN / 2
        with closing(self._read_scanned_pages(read, read.converted or data, password, share)) as counts:
            for done in counts:
                reached = done, len(read.pending)
                report()
                # Each time costs a pass over all the pages so far, so the times are ever further apart.
                if meanwhile and 2 * shown <= done < len(read.pending) - _FIRST_SHOWN and meanwhile(document):
                    shown = done
        return document()

    def _read_scanned_pages(
        self, read: PartlyRead, pdf: bytes, password: str | None, share: Callable[[], int]
    ) -> Generator[int]:
        """Fills in the pending sheets, and yields often how many are done. Closing it stops the children."""
        size, done, stopped = 1 + len(pdf) // _BYTES_PER_PAGE, 0, threading.Event()
        waiting = deque(read.pending[start : start + size] for start in range(0, len(read.pending), size))
        running: dict[Future[list[bytes]], list[int]] = {}

        def check(*_: int) -> None:
            if stopped.is_set():
                raise Cancelled

        try:
            while waiting or running:
                while waiting and len(running) < share():
                    task = read_scanned_pages, pdf, password, waiting[0]
                    future = self.submit(*task, progress=check, check=check)
                    running[future] = waiting.popleft()
                yield done
                # A future that closing the pool cancels wakes nobody, so each is asked.
                wait(running, TICK, FIRST_COMPLETED)
                for future in [each for each in running if each.done()]:
                    if future.cancelled():
                        raise Cancelled
                    for index, sheet in zip(running.pop(future), future.result(), strict=True):
                        read.sheets[index] = sheet
                        done += 1
        finally:
            stopped.set()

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
