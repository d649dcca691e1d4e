"""Takes a file of the matter through its stages. Every file goes this way, on screen or not.

    ScanQueue -> original -> first pages (if on screen) -> text -> OCR -> scan
                    |                                       |       |       |
                    +-----> CurrentFile <----- saved in the matter -+-------+

Each stage is saved as it ends and skipped if it is there already, so work resumes where it stopped.
"""

import hashlib
import threading
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from weakref import WeakValueDictionary

from reviewer.app.background.db_thread import DbThread
from reviewer.app.events import Crashed, Event, FirstPagesReady, Notice
from reviewer.app.matters.freshness import carry_over, mark_changed, stamp_of
from reviewer.app.scanning.answer_updater import proposals_for
from reviewer.app.scanning.current_file import CurrentFile
from reviewer.app.scanning.pipeline import FAULT, Pipeline
from reviewer.app.scanning.scan_queue import Original, ScanJob, ScanQueue
from reviewer.cascade.card import ModelCard
from reviewer.documents.document import Document
from reviewer.documents.errors import PasswordNeeded, Unreadable
from reviewer.documents.read import ReportPages
from reviewer.documents.sources import Skipped, Source, list_inner_files, source_of
from reviewer.errors import Cancelled, UserError
from reviewer.faults import ChildFault
from reviewer.matter.drafts.rereading import compare_readings
from reviewer.matter.file_entry import FileEntry, FileInfo
from reviewer.matter.file_list import Removed
from reviewer.matter.matter import Matter
from reviewer.matter.storage.database import MatterOutOfReach, MatterReadOnly
from reviewer.matter.storage.document_store import ReviewedDocument, waits_for_ocr

_READ, _OCR = 0.05, 0.85  # How far along a file is after each stage.
_SAVING = 1  # A further file under way, so that no core idles while one waits for the disk.
_HAS_CHANGED = "It has changed since this version was reviewed."


class FileProcessor:
    def __init__(self, db_thread: DbThread, pipeline: Pipeline, tell: Callable[[Event], None]) -> None:
        self.passwords: dict[str | None, str] = {}  # By document, in memory only.
        self.jobs = ScanQueue(pipeline.parallel_files + _SAVING, self._work, tell)
        self.current_file = CurrentFile(self.jobs, lambda: self.card, self.passwords, tell)
        self.pipeline = pipeline
        self._db_thread, self._tell = db_thread, tell
        self._locks: WeakValueDictionary[tuple[str | None, str], threading.Lock] = WeakValueDictionary()
        self._making_lock = threading.Lock()
        self._untaggable = False
        self._tried: set[int] = set()  # Files that an older version read, which have had their turn.
        self._changed: set[int] = set()  # Files whose originals were found to have changed.

    @property
    def card(self) -> ModelCard:
        return self.pipeline.model_runner.active_models.card

    def show(self, file_id: int) -> None:
        """Makes a file the current one, and returns at once. FileShown follows."""
        file = self._db_thread.matter.files.get(file_id)
        self._db_thread.ask(lambda _: self.current_file.expect(file_id))
        if original := self.jobs.show(file_id, has_work=file is not None and self.has_work(file)):
            self._db_thread.ask(lambda matter: self.current_file.receive(matter, file_id, original))

    def has_work(self, file: FileEntry) -> bool:
        if file.state in ("locked", "failed"):
            return False
        untried = self._is_old(file) and file.id not in self._tried
        return file.pending or self._is_behind(file.model, file.taggers) or untried

    def _is_old(self, file: FileEntry) -> bool:
        upgrading = file.document in self._db_thread.matter.readings.upgrading
        return file.readable and (upgrading or (file.old_reader and not file.earlier))

    def check_originals(
        self, only: Collection[int] | None, tick: Callable[[], None], trust_stamps: bool = False
    ) -> set[int]:
        """Queues the files that have changed on disk. Returns those, and any that were found before."""
        files = [x for x in self._db_thread.matter.files.copy().values() if only is None or x.id in only]
        changed = mark_changed(self._db_thread.do, files, tick, trust_stamps)
        self._changed.update(changed)
        if changed:
            self.jobs.add(changed)
        return self._changed & {file.id for file in files}

    def _is_behind(self, model: str | None, taggers: str) -> bool:
        active_models, share = self.pipeline.model_runner.active_models, self._db_thread.matter.share
        if share and share.keeps_scan((model, taggers), (active_models.card.id, active_models.taggers_id)):
            return False
        # Tags alone are not worth a complaint that the matter cannot be saved.
        return model != active_models.card.id or (
            taggers != active_models.taggers_id and not self._untaggable
        )

    def _read_original(self, file_id: int) -> Original:
        """Reads the file from its place, and notices if it is no longer the one that was reviewed."""
        file = self._db_thread.matter.file(file_id)
        stamp = stamp_of(file)
        try:
            data = Source.parse(file.source).read_bytes()
        except Unreadable as error:
            return Original(file.document, absence=str(error))
        digest = hashlib.sha256(data).hexdigest()
        if file.earlier and digest != file.document:
            return Original(file.document, absence=_HAS_CHANGED)

        def link(matter: Matter) -> FileEntry | None:
            if matter.file(file_id).source != file.source:  # A new draft has taken its place meanwhile.
                raise Removed
            return matter.drafts.link(file_id, digest, stamp=stamp)

        try:
            kept = self._db_thread.do(link)
        except (MatterReadOnly, MatterOutOfReach):
            if not file.readable:
                raise
            self._db_thread.do(lambda matter: matter.file_list.note_changed(file_id))
            return Original(file.document, absence=_HAS_CHANGED)
        if file.document not in (None, digest):
            self._changed.add(file_id)
        if kept:
            message = (
                f"{file.name} has changed since it was reviewed, and is taken as a new draft. "
                f"All your decisions are kept in {kept.name}."
            )
            self._tell(Notice(message))
        return Original(digest, data)

    def _text(
        self,
        file_id: int,
        original: Original,
        progress: ReportPages,
        urgent: Callable[[], bool],
        password: str | None = None,
    ) -> ReviewedDocument:
        """Returns the document as it was saved, or else reads all but its scanned pages."""
        with self._exclusive(original, "text", lambda: progress(0, 1)):
            if reviewed := self._db_thread.do(lambda matter: matter.load(file_id)):
                return reviewed
            name = self._db_thread.matter.file(file_id).name
            document = self.pipeline.read(_data_of(original), name, password, False, progress, urgent)
            return self._keep_text(file_id, original, document, password)

    def unlock(self, file_id: int, password: str) -> None:
        original = self._read_original(file_id)
        if self._db_thread.matter.file(file_id).readable:
            return
        # The document is shown the moment it is readable, and its pages cannot be drawn without this.
        self.passwords[original.document] = password
        try:
            self._db_thread.do(lambda matter: matter.unlock(file_id, password))
            self._text(file_id, original, lambda *_: None, lambda: True, password)
        except UserError as error:
            del self.passwords[original.document]
            if type(error) is Unreadable and original.data is not None:
                self._note(file_id, str(error))
            raise

    @contextmanager
    def _noting_failures(self, file_id: int) -> Iterator[None]:
        """Notes a file's failure against that file. A failure of the matter or the model stops all work."""
        try:
            try:
                yield
            except PasswordNeeded:
                self._note(file_id, "", needs_password=True)
            except Unreadable as error:
                if isinstance(error.__cause__, ChildFault):
                    self._tell(Crashed(error))
                self._note(file_id, str(error))
            except (UserError, Cancelled):
                raise
            except Exception as error:
                self._tell(Crashed(error))
                self._note(file_id, FAULT)
        except (Cancelled, Removed):
            pass
        except UserError as error:
            self.jobs.cancel()
            self._tell(Notice(str(error), error))

    def _work(self, job: ScanJob) -> None:
        with self._noting_failures(job.file_id):
            listed = self._db_thread.matter.file(job.file_id)
            original = self._open(job, listed)
            file = self._db_thread.matter.file(job.file_id)
            job.show_only &= file.document == listed.document and not self.has_work(file)
            if job.show_only:
                return
            if file.readable:
                self.jobs.note_text(job)
            if self._is_old(file):
                self._read_again(job, file.name, original)
            if not self.has_work(self._db_thread.matter.file(job.file_id)):
                if original.document:  # It may have become a draft that the matter held already.
                    carry_over(self._db_thread.do, original.document)
                return
            report = self._progress(job, f"Reading {file.name}", 0, _READ)

            def reading(done: int, total: int) -> None:
                report(done, total)
                self._preview(job, original)

            reading(0, 1)
            reviewed = self._text(job.file_id, original, reading, self._urgent(job))
            self.jobs.note_text(job)
            with self._exclusive(original, "scan", lambda: report(1, 1)):
                self._finish(job, file.name, original, reviewed)
            if self._db_thread.matter.file(job.file_id).problem:
                self._note(job.file_id, "")

    def _open(self, job: ScanJob, file: FileEntry) -> Original:
        """Reads the job's original, and hands it to CurrentFile if the file is on screen."""
        original = Original(None)
        try:
            if not job.show_only or (file.state != "failed" and self.jobs.is_current(job)):
                original = self._read_original(file.id)
        finally:
            job.original = original
            if self.jobs.is_current(job):
                self._db_thread.do(lambda matter: self.current_file.receive(matter, file.id, original))
        return original

    def _preview(self, job: ScanJob, original: Original) -> None:
        """Sends the pages of a PDF that is on screen, once, while its words are being read."""

        def stop_if_left() -> None:
            if not self.jobs.is_current(job):
                raise Cancelled

        if original.data and self.jobs.is_current(job) and not job.previewed:
            job.previewed = True
            file = self._db_thread.matter.file(job.file_id)
            with suppress(Cancelled):
                if file.state == "waiting" and (pages := self.pipeline.glimpse(original.data, stop_if_left)):
                    stop_if_left()
                    self._tell(FirstPagesReady(file, pages, original.data))

    def _urgent(self, job: ScanJob) -> Callable[[], bool]:
        return lambda: self.jobs.is_current(job)

    def _read_again(self, job: ScanJob, name: str, original: Original) -> None:
        """Reads what an older reader read. If that cannot be done or saved, the old text stays, marked."""
        progress = self._progress(job, f"Reading {name} again", 0, _OCR)
        with (
            self._exclusive(original, "scan", lambda: progress(0, 1)),
            suppress(Unreadable, MatterReadOnly, MatterOutOfReach),
        ):
            self._db_thread.do(lambda matter: matter.readings.finish_upgrade(str(original.document)))
            if self._db_thread.matter.file(job.file_id).old_reader:
                password, urgent = self.passwords.get(original.document), self._urgent(job)
                document = self.pipeline.read(_data_of(original), name, password, True, progress, urgent)
                old = self._db_thread.do(lambda matter: matter.load(job.file_id))
                if not old or old.hash != original.document:
                    raise Removed
                rereading = compare_readings(old, document)
                self._db_thread.do(lambda matter: matter.readings.keep_rereading(rereading))
        self._tried.add(job.file_id)

    def _finish(self, job: ScanJob, name: str, original: Original, reviewed: ReviewedDocument) -> None:
        # A copy of the file may have been finished while this one waited.
        reviewed = self._db_thread.do(lambda matter: matter.load(job.file_id)) or reviewed
        if waits_for_ocr(reviewed.document):
            reviewed = self._read_scanned_pages(job, name, original, reviewed)
        carry_over(self._db_thread.do, reviewed.hash)
        while self._is_behind(reviewed.model, reviewed.scan.taggers if reviewed.scan else ""):
            reviewed = self._scan(job, name, reviewed)

    def _read_scanned_pages(
        self, job: ScanJob, name: str, original: Original, saved: ReviewedDocument
    ) -> ReviewedDocument:
        """Reads by OCR. While the file is on screen, what has been read is scanned and saved now and then."""
        progress = self._progress(job, f"Reading the scanned pages of {name}", _READ, _OCR)

        def show_so_far(read_so_far: Callable[[], Document]) -> bool:
            nonlocal saved
            if not self.jobs.is_current(job):
                return False
            document = read_so_far()
            if _pending_pages(document) < _pending_pages(
                saved.document
            ):  # An earlier run may have got further.
                saved = self._scan_and_keep_text(job, name, saved, document, job.fraction)
            return True

        password, urgent = self.passwords.get(saved.hash), self._urgent(job)
        document = self.pipeline.read(_data_of(original), name, password, True, progress, urgent, show_so_far)
        if saved.scan:
            return self._scan_and_keep_text(job, name, saved, document, 1)
        return self._keep_text(job.file_id, original, document, password)

    def _scan_and_keep_text(
        self, job: ScanJob, name: str, saved: ReviewedDocument, document: Document, end: float
    ) -> ReviewedDocument:
        """Saves a fuller text with its scan in one step, so that the highlights never leave the screen."""
        document, scanned = self._with_inner_files_added(job.file_id, document), None
        try:
            unscanned = replace(saved, document=document, scan=None, model=None).with_decisions({})
            scanned = self._scanned(job, name, unscanned, end)
        finally:  # The text is kept even if the scan is stopped, since OCR takes much longer.
            latest = self._db_thread.do(lambda matter: matter.load(job.file_id))
            if not latest or latest.hash != saved.hash:
                raise Removed
            rereading = compare_readings(latest, document)
            kept = self._db_thread.do(lambda matter: matter.readings.keep_rereading(rereading, scanned))
        return kept

    def _scan(self, job: ScanJob, name: str, reviewed: ReviewedDocument) -> ReviewedDocument:
        """Scans a document and saves the result. Returns it unchanged if the models change meanwhile."""
        scanned = self._scanned(job, name, reviewed, 1)
        if not (scanned and scanned.scan and scanned.model):
            return reviewed
        result = scanned.model, scanned.scan, scanned.proposals
        try:
            return self._db_thread.do(lambda matter: matter.readings.keep_scan(reviewed, *result))
        except MatterReadOnly:
            if scanned.model != reviewed.model:
                raise
            self._untaggable = True
            return reviewed

    def _scanned(
        self, job: ScanJob, name: str, reviewed: ReviewedDocument, end: float
    ) -> ReviewedDocument | None:
        """Returns the document with a scan and proposals, unsaved, or None if the models change meanwhile.

        `end` is how far along the job will be afterwards.
        """
        start, job.scanning, active_models = job.fraction, True, self.pipeline.model_runner.active_models
        doing = "Tagging" if reviewed.model == active_models.card.id else "Finding clauses in"

        def report(share: float) -> None:
            if active_models.card.id != self.card.id:
                raise Cancelled
            self.jobs.report(job, f"{doing} {name}", start + share * (end - start))

        try:
            report(0)
            scan = self.pipeline.scan(reviewed.document, report, self._urgent(job), active_models, reviewed)
        except (Cancelled, UserError):
            if job.cancelled or active_models is self.pipeline.model_runner.active_models:
                raise
            return None
        finally:
            if end < 1:
                self.jobs.note_scan_ended(job)
        scanned = replace(reviewed, scan=scan, model=active_models.card.id)
        return replace(scanned, proposals=proposals_for(scanned, self._tell))

    def _keep_text(
        self, file_id: int, original: Original, document: Document, password: str | None
    ) -> ReviewedDocument:
        listed = self._with_inner_files_added(file_id, document)
        return self._db_thread.do(
            lambda matter: matter.readings.keep_text(str(original.document), listed, password)
        )

    def _with_inner_files_added(self, file_id: int, document: Document) -> Document:
        """Adds the files inside a document to the matter, and returns it saying that they are listed."""
        document, inner = list_inner_files(
            Source.parse(self._db_thread.matter.file(file_id).source), document
        )
        if inner:
            infos = [file_info(each) for each in inner]
            ids = self._db_thread.do(lambda matter: matter.file_list.add(infos))
            self.jobs.add_unless_running(x for x, info in zip(ids, infos, strict=True) if not info.problem)
        return document

    def _progress(self, job: ScanJob, activity: str, start: float, end: float) -> ReportPages:
        return lambda done, total: self.jobs.report(
            job, activity, start + (end - start) * done / (total or 1)
        )

    def _note(self, file_id: int, problem: str, needs_password: bool = False) -> None:
        self._db_thread.do(lambda matter: matter.file_list.note_problem(file_id, problem, needs_password))

    @contextmanager
    def _exclusive(self, original: Original, stage: str, tick: Callable[[], None]) -> Iterator[None]:
        """Keeps two threads from doing the same stage of the same document."""
        with self._making_lock:
            lock = self._locks.setdefault((original.document, stage), threading.Lock())
        while not lock.acquire(timeout=0.05):
            tick()
        try:
            yield
        finally:
            lock.release()


def file_info(found: Source | Skipped) -> FileInfo:
    return FileInfo(found.name, str(source_of(found)), found.reason if isinstance(found, Skipped) else "")


def _pending_pages(document: Document) -> set[int]:
    return {index for index, page in enumerate(document.pages) if page.state == "pending"}


def _data_of(original: Original) -> bytes:
    if original.data is None:
        raise Unreadable(original.absence)
    return original.data
