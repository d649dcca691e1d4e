"""The queue of files to read and scan: several at once, and the file on screen first.

There is one priority: being `ScanQueue.current`. That file's job starts at once, no other starts until it has
text to show, and the others pause their scans while it is scanned.
"""

import threading
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from reviewer.app.events import ScanProgress
from reviewer.app.scanning.pipeline import FOR_THE_SCREEN
from reviewer.errors import Cancelled

_REPORT_EVERY = 0.1  # Seconds.


@dataclass(frozen=True)
class Original:
    """A file's bytes as they were just read from its place, or why they were not."""

    document: str | None  # Its hash, or failing that the hash it last had.
    data: bytes | None = field(default=None, repr=False)
    absence: str = ""  # Why there is no data.


@dataclass
class ScanJob:
    file_id: int
    show_only: bool = False  # Nothing is known to be left to do for it, so the progress bar leaves it out.
    original: Original | None = None
    previewed: bool = False  # Its first pages have been offered since it last came on screen.
    has_text: bool = False
    scanning: bool = False  # Then it can use whatever cores the others give up.
    cancelled: bool = False
    activity: str = ""
    fraction: float = 0


class ScanQueue:
    """Runs `work` for each file on a thread of its own. `work` handles its errors; `tell` must not block."""

    def __init__(
        self, parallel_files: int, work: Callable[[ScanJob], None], tell: Callable[[ScanProgress], None]
    ) -> None:
        self.progress = ScanProgress()
        self.current: int | None = None  # The file on screen.
        self._parallel_files, self._work, self._tell = parallel_files, work, tell
        self._changed = threading.Condition()
        self._waiting: dict[int, ScanJob] = {}
        self._running: dict[int, ScanJob] = {}
        self._done = 0
        self._told = 0.0
        self._closed = False

    def add(self, file_ids: Iterable[int], show_only: bool = False) -> None:
        """Queues files. One that is under way is taken again when it ends."""
        with self._changed:
            for each in file_ids:
                if not self._closed and not (show_only and each in self._waiting):
                    self._waiting[each] = ScanJob(each, show_only)
            self._dispatch()

    def add_unless_running(self, file_ids: Iterable[int], show_only: bool = False) -> None:
        with self._changed:
            running = {job.file_id for job in self._live(self._running) if show_only or not job.show_only}
            self.add((each for each in file_ids if each not in running), show_only)

    def show(self, file_id: int, has_work: bool) -> Original | None:
        """Makes a file current and sees that it has a job. Returns its original, if the job has read that."""
        with self._changed:
            self.current = file_id
            self.add_unless_running([file_id], show_only=not has_work)
            if (job := self._running.get(file_id)) and not job.cancelled:
                job.previewed = False
                return job.original
            return None

    def is_current(self, job: ScanJob) -> bool:
        return job.file_id == self.current

    def note_text(self, job: ScanJob) -> None:
        """Records that a job's file can be shown, so that others need no longer wait for it."""
        with self._changed:
            job.has_text = True
            self._dispatch()

    def note_scan_ended(self, job: ScanJob) -> None:
        """Records that a job has gone back to reading, so that the others' scans need no longer pause."""
        with self._changed:
            job.scanning = False
            self._changed.notify_all()

    def cancel(self, file_id: int | None = None) -> None:
        """Cancels one file's job, or all. That of the current file still goes as far as showing it."""
        with self._changed:
            for job in [*self._waiting.values(), *self._running.values()]:
                job.cancelled |= file_id in (None, job.file_id)
            self._waiting = {
                each: job for each, job in self._waiting.items() if not job.cancelled or each == self.current
            }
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

    def report(self, job: ScanJob, activity: str, fraction: float) -> None:
        """Records a job's progress, or raises Cancelled to stop it. A scan waits here for the current one."""
        with self._changed:
            job.activity, job.fraction = activity, max(job.fraction, fraction)
            if time.monotonic() - self._told > _REPORT_EVERY:
                self._announce()
            self._changed.wait_for(lambda: job.cancelled or not self._must_pause(job))
            if self._closed or (job.cancelled and (job.has_text or not self.is_current(job))):
                raise Cancelled

    def _on_screen(self) -> ScanJob | None:
        return None if self.current is None else self._running.get(self.current)

    def _must_pause(self, job: ScanJob) -> bool:
        first = self._on_screen()
        return job.scanning and first is not None and first is not job and first.scanning

    @staticmethod
    def _live(jobs: dict[int, ScanJob]) -> list[ScanJob]:
        return [job for job in jobs.values() if not job.cancelled]

    def _dispatch(self) -> None:
        while not self._closed and (job := self._next()):
            busy = [each for each in self._live(self._running) if not each.show_only]
            if not job.show_only and len(busy) >= self._parallel_files + FOR_THE_SCREEN:
                # Files that were on screen have taken all the spare room. The latest goes back in the queue.
                busy[-1].cancelled = True
                self._waiting = {busy[-1].file_id: ScanJob(busy[-1].file_id)} | self._waiting
            self._running[job.file_id] = self._waiting.pop(job.file_id)
            threading.Thread(target=self._run, args=(job,), name="scan").start()
        self._announce()
        self._changed.notify_all()

    def _next(self) -> ScanJob | None:
        first = self._on_screen()
        if not first and self.current in self._waiting:
            return self._waiting[self.current]
        if (first and not first.has_text) or len(self._running) >= self._parallel_files:
            return None
        return next((job for each, job in self._waiting.items() if each not in self._running), None)

    def _run(self, job: ScanJob) -> None:
        try:
            self._work(job)
        finally:
            with self._changed:
                del self._running[job.file_id]
                again = self._waiting.get(job.file_id)
                self._done += not (job.cancelled or job.show_only or (again and not again.show_only))
                self._dispatch()

    def _announce(self) -> None:
        live = [job for job in self._live(self._running) if not job.show_only]
        waiting = (job for job in self._live(self._waiting) if not job.show_only)
        if total := len({job.file_id for job in (*live, *waiting)}):  # A file may be both.
            total += self._done
            fraction = (self._done + sum(job.fraction for job in live)) / total
            live.sort(key=lambda job: not self.is_current(job))
            activity = next((job.activity for job in live if job.activity), self.progress.activity)
            progress = ScanProgress(self._done, total, fraction, activity or "Reading", running=True)
        else:
            self._done, progress = 0, ScanProgress()
        if progress != self.progress:
            self.progress, self._told = progress, time.monotonic()
            self._tell(progress)
