"""The queue of files to read and scan: several at once, and the file on screen first."""

import threading
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from reviewer.app.events import ScanProgress
from reviewer.app.scanning.pipeline import FOR_THE_SCREEN
from reviewer.errors import Cancelled

_REPORT_EVERY = 0.1  # Seconds.


@dataclass
class ScanJob:
    file_id: int
    activity: str = ""
    fraction: float = 0
    cancelled: bool = False
    scanning: bool = False  # Then it can use whatever cores the others give up.


class ScanQueue:
    def __init__(
        self, parallel_files: int, work: Callable[[ScanJob], None], tell: Callable[[ScanProgress], None]
    ) -> None:
        """`work` handles its own errors. `tell` must not call back."""
        self.progress = ScanProgress()
        self._parallel_files, self._work, self._tell = parallel_files, work, tell
        self._changed = threading.Condition()
        self._waiting: dict[int, None] = {}
        self._running: dict[int, ScanJob] = {}
        self._first: int | None = None
        self._done = self._holds = 0
        self._told = 0.0
        self._closed = False

    def add(self, file_ids: Iterable[int]) -> None:
        with self._changed:
            if not self._closed:
                self._waiting.update(dict.fromkeys(file_ids))
                self._dispatch()

    def ensure(self, file_ids: Iterable[int]) -> None:
        """As `add`, but for files that are under way."""
        with self._changed:
            under_way = {job.file_id for job in self._running.values() if not job.cancelled}
            self.add(each for each in file_ids if each not in under_way)

    def put_first(self, file_id: int | None) -> None:
        with self._changed:
            self._first = file_id
            self._dispatch()

    def is_first(self, job: ScanJob) -> bool:
        return job.file_id == self._first

    def cancel(self, file_id: int | None = None) -> None:
        """One file, or all of them."""
        with self._changed:
            for each in [*self._waiting, *self._running] if file_id is None else [file_id]:
                self._waiting.pop(each, None)
                if each in self._running:
                    self._running[each].cancelled = True
            self._dispatch()

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self.cancel()

    def wait_for(self, file_ids: Iterable[int], tick: Callable[[], None]) -> None:
        """Blocks until none of these files is waiting or under way. `tick` may raise to stop."""
        wanted = set(file_ids)
        while True:
            tick()
            with self._changed:
                if wanted.isdisjoint(self._waiting) and wanted.isdisjoint(self._running):
                    return
                self._changed.wait(_REPORT_EVERY)

    def hold(self) -> None:
        """No file is started until `release`."""
        with self._changed:
            self._holds += 1

    def release(self) -> None:
        with self._changed:
            self._holds -= 1
            self._dispatch()

    def report(self, job: ScanJob, activity: str, fraction: float, give_way: bool = False) -> None:
        """Raises Cancelled. With `give_way`, waits while the file on screen can use this core."""
        with self._changed:
            job.activity, job.fraction = activity, max(job.fraction, fraction)
            if time.monotonic() - self._told > _REPORT_EVERY:
                self._announce()
            if give_way:
                self._changed.wait_for(lambda: job.cancelled or not self._is_behind(job))
            if job.cancelled:
                raise Cancelled

    def _is_behind(self, job: ScanJob) -> bool:
        return any(
            other.scanning and other.file_id == self._first and other is not job
            for other in self._running.values()
        )

    def _dispatch(self) -> None:
        while not self._holds and (file_id := self._next()) is not None:
            del self._waiting[file_id]
            job = self._running[file_id] = ScanJob(file_id)
            threading.Thread(target=self._run, args=(job,), name="scan").start()
        self._announce()
        self._changed.notify_all()

    def _next(self) -> int | None:
        spare = self._parallel_files - len(self._running)
        if self._first in self._waiting and self._first not in self._running and spare > -FOR_THE_SCREEN:
            return self._first
        return (
            next((each for each in self._waiting if each not in self._running), None) if spare > 0 else None
        )

    def _run(self, job: ScanJob) -> None:
        try:
            self._work(job)
        finally:
            with self._changed:
                del self._running[job.file_id]
                self._done += not job.cancelled and job.file_id not in self._waiting
                self._dispatch()

    def _announce(self) -> None:
        live = [job for job in self._running.values() if not job.cancelled]
        if total := len({*(job.file_id for job in live), *self._waiting}):  # A file may be both.
            total += self._done
            fraction = (self._done + sum(job.fraction for job in live)) / total
            live.sort(key=lambda job: job.file_id != self._first)
            activity = next((job.activity for job in live if job.activity), self.progress.activity)
            progress = ScanProgress(self._done, total, fraction, activity or "Reading", running=True)
        else:
            self._done, progress = 0, ScanProgress()
        if progress != self.progress:
            self.progress, self._told = progress, time.monotonic()
            self._tell(progress)
