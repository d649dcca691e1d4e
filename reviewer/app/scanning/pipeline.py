"""From a file's bytes to its findings. The window and the command line both go through here."""

import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from reviewer.app.background.process_pool import MOST_PROCESSES, cores
from reviewer.app.models.active_models import ActiveModels, combine_models, read_model_info
from reviewer.app.models.model_runner import ModelRunner
from reviewer.app.scanning.reader_pool import Meanwhile, ReaderPool
from reviewer.cascade.findings import Scan
from reviewer.documents.document import Document
from reviewer.documents.read import ReportPages
from reviewer.errors import Cancelled
from reviewer.matter.storage.document_store import ReviewedDocument

if TYPE_CHECKING:
    from reviewer.cascade.model import Model

FAULT = "Reviewer met a fault of its own in this file."

FOR_THE_SCREEN = 2  # Further readers, so that the file on screen never waits behind a folder.


def load(folder: Path) -> "Model":
    from reviewer.cascade.model import load_model

    return load_model(folder)


class Pipeline:
    """Reads and scans documents. Its calls block, and any number of threads may make them.

    Raise Cancelled from `progress` to stop. While `urgent` is true, a call does not wait for a free core.
    """

    def __init__(self, model: Path, beside: Sequence[Path] = (), spare: int = 0) -> None:
        """`spare` more files than there are cores may be scanned at once."""
        active_models = combine_models(map(read_model_info, (model, *beside)))
        self.model_runner = ModelRunner(active_models, lambda folder: load(folder), self._spread)
        self.parallel_files = cores()  # How many files to have under way at once.
        self._readers = min(self.parallel_files, MOST_PROCESSES)
        self._reading, self._scanning = (
            threading.Semaphore(self._readers),
            threading.Semaphore(self.parallel_files + spare),
        )
        self._reader_pool = ReaderPool(self._readers + FOR_THE_SCREEN)
        self._model_threads = ThreadPoolExecutor(self.parallel_files, "model")
        self._busy: set[int] = set()  # The threads that are reading or scanning.

    def warm_up(self, files: int) -> None:
        """Starts the readers for so many files, and returns at once."""
        self._reader_pool.start(min(files, self._readers))

    def glimpse(self, data: bytes, check: Callable[[], None]) -> Document | None:
        return self._reader_pool.glimpse(data, check=check)

    def read(
        self,
        data: bytes,
        name: str,
        password: str | None,
        ocr: bool,
        progress: ReportPages,
        urgent: Callable[[], bool] = lambda: False,
        meanwhile: Meanwhile | None = None,
    ) -> Document:
        def share() -> int:
            return self._readers if urgent() else max(1, self._readers // len(self._busy))

        with self._using_a_core(self._reading, urgent, lambda: progress(0, 1)):
            return self._reader_pool.read(data, name, password, ocr, progress, share, meanwhile)

    def model(self) -> "Model":
        return self.model_runner.loaded(self.model_runner.encoder)

    def scan(
        self,
        document: Document,
        progress: Callable[[float], None],
        urgent: Callable[[], bool] = lambda: False,
        active_models: ActiveModels | None = None,
        earlier: ReviewedDocument | None = None,
    ) -> Scan:
        each = partial(self._spread, urgent=urgent)
        active_models = active_models or self.model_runner.active_models
        scan, model = (earlier.scan, earlier.model) if earlier else (None, None)
        known = scan if scan and scan.taggers == active_models.taggers_id else None
        with self._using_a_core(self._scanning, urgent, lambda: progress(0)):
            if not scan or model != active_models.card.id:
                scan = active_models.scan(
                    lambda member, so_far, report: self.model_runner.run(
                        member, document, so_far, report, each
                    ),
                    progress,
                    scan,
                    model,
                )
            tags = (
                known.tags
                if known
                else self.model_runner.tag(active_models.taggers, document, lambda _: progress(1))
            )
        return replace(scan, tags=tags, taggers=active_models.taggers_id)

    def close(self) -> None:
        self._reader_pool.close()
        self.model_runner.close()
        self._model_threads.shutdown(wait=False)

    def _spread(
        self, score: Callable[[Any], Any], windows: Iterable[Any], urgent: Callable[[], bool] = lambda: False
    ) -> Iterator[Any]:
        """Yields the windows' scores in order, using other cores too if they idle or the file is urgent."""
        ahead: deque[Future[Any]] = deque()
        for window in windows:
            share = self.parallel_files if urgent() else max(self.parallel_files - len(self._busy), 0) + 1
            if share == 1:
                while ahead:
                    yield ahead.popleft().result()
                yield score(window)
                continue
            ahead.append(self._submit(score, window))
            while len(ahead) > share:
                yield ahead.popleft().result()
        yield from (future.result() for future in ahead)

    def _submit(self, score: Callable[[Any], Any], window: Any) -> "Future[Any]":
        try:
            return self._model_threads.submit(score, window)
        except RuntimeError:  # It has been closed.
            raise Cancelled from None

    @contextmanager
    def _using_a_core(
        self, turns: threading.Semaphore, urgent: Callable[[], bool], tick: Callable[[], None]
    ) -> Iterator[None]:
        """Waits its turn unless it is urgent, since more busy threads than cores would stall the window."""
        waited = False
        while not urgent() and not (waited := turns.acquire(timeout=0.05)):
            tick()
        joining = {threading.get_ident()} - self._busy  # A long scan is searched while it is being read.
        self._busy |= joining
        try:
            yield
        finally:
            self._busy -= joining
            if waited:
                turns.release()
