"""From a file's bytes to its findings. The window and the command line both go through here."""

import os
import threading
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from reviewer.app.workers import Workers
from reviewer.cascade.findings import Scan
from reviewer.documents.document import Document
from reviewer.documents.read import Progress

if TYPE_CHECKING:
    from reviewer.cascade.model import Model

FAULT = "Reviewer met a fault of its own in this file."

# Each reader is a process with its own memory. Scanning takes longer, and has a thread for every core.
MOST_READERS = 4
FOR_THE_SCREEN = 2  # Further readers, so that the file on screen never waits behind a folder.


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def load(folder: Path, threads: int) -> "Model":
    from reviewer.cascade.model import load_model

    return load_model(folder, threads)


class Pipeline:
    """Its calls block, and any number of threads may make them. Raise Cancelled from `progress` to stop."""

    def __init__(self, model: Path) -> None:
        self.lanes = cores()  # How many files to have under way at once.
        self._readers = min(self.lanes, MOST_READERS)
        self._turns = threading.Semaphore(self._readers)
        self._workers = Workers(self._readers + FOR_THE_SCREEN)
        self._folder = model
        self._models: dict[int, Model] = {}
        self._loading = threading.Lock()

    def warm_up(self, files: int) -> None:
        """Starts the readers for so many files, and returns at once."""
        self._workers.start(min(files, self._readers))

    def read(
        self,
        data: bytes,
        name: str,
        password: str | None,
        ocr: bool,
        progress: Progress,
        urgent: bool = False,
    ) -> Document:
        if urgent:
            return self._workers.read(data, name, password, ocr, progress)
        while not self._turns.acquire(timeout=0.1):
            progress(0, 1)
        try:
            return self._workers.read(data, name, password, ocr, progress)
        finally:
            self._turns.release()

    def glimpse(self, data: bytes) -> Document | None:
        return self._workers.glimpse(data)

    def model(self, all_cores: bool) -> "Model":
        """A folder goes fastest with a core to each file, and one file with all of them."""
        threads = self.lanes if all_cores else 1
        with self._loading:
            if threads not in self._models:
                self._models[threads] = load(self._folder, threads)
            return self._models[threads]

    def scan(self, document: Document, progress: Callable[[float], None], all_cores: bool) -> Scan:
        return self.model(all_cores).scan(document, progress)

    def close(self) -> None:
        self._workers.close()
