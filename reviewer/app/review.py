"""An open matter, as the window sees it. No call but `close` waits for the disk or for a file."""

from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, Concatenate, ParamSpec, TypeVar

from reviewer import shipped
from reviewer.app.asking.embedder import Embedder
from reviewer.app.asking.matter_search import MatterSearch
from reviewer.app.asking.quote_columns import QuoteColumns
from reviewer.app.background.db_thread import DbThread
from reviewer.app.background.serial_executor import SerialExecutor, run_in_thread
from reviewer.app.events import Crashed, Event, FilesChanged, Notice, ScanProgress, UndoChanged
from reviewer.app.matters import recent
from reviewer.app.matters.backup_and_restore import BackupTask, SyncTask
from reviewer.app.matters.file_intake import FileIntake
from reviewer.app.matters.freshness import carry_over
from reviewer.app.matters.open_matter import open_matter
from reviewer.app.matters.originals_and_drafts import Versions
from reviewer.app.matters.saved_view import SavedView
from reviewer.app.models.model_library import ModelLibrary
from reviewer.app.scanning.answer_updater import AnswerUpdater
from reviewer.app.scanning.file_processor import FileProcessor
from reviewer.app.scanning.pipeline import Pipeline
from reviewer.app.teach.example_source import ExampleSource
from reviewer.app.teach.training_service import TrainingService
from reviewer.app.team.service import TeamService
from reviewer.app.views.compare_service import CompareService
from reviewer.app.views.history_pages import HistoryPages, history_pages
from reviewer.cascade.card import ModelCard
from reviewer.errors import Cancelled, UserError
from reviewer.matter import edits
from reviewer.matter.file_entry import FileEntry
from reviewer.matter.matter import Change, Matter
from reviewer.matter.setup import MatterSetup, SetupEdit
from reviewer.matter.storage.database import MatterInUse, MatterTrouble
from reviewer.matter.storage.document_store import ReviewedDocument
from reviewer.matter.storage.history import HistoryEntry

if TYPE_CHECKING:
    from reviewer.app.exporting.export_matter import ExportRequest, ExportResult

T = TypeVar("T")
P = ParamSpec("P")
Listener = Callable[[Event], None]


def open_review(
    path: Path | None,
    listener: Listener,
    *,
    create: bool = False,
    name: str | None = None,
    paths: Sequence[Path] = (),
    model: Path = shipped.CLAUSE_MODEL,
) -> "Future[Review]":
    """Opens a matter. With no `path`, it is the one that suits `paths`, which the caller then adds."""
    thread = SerialExecutor("matter")

    def open_it() -> Review:
        pipeline = Pipeline(model)
        matter, news = open_matter(path, create, name, paths)
        try:
            return Review(DbThread(matter, thread), listener, pipeline, news)
        except BaseException:
            matter.close()
            raise

    return thread.ask(open_it)


class Review:
    def __init__(
        self, db_thread: DbThread, listener: Listener, pipeline: Pipeline, news: list[Notice]
    ) -> None:
        """Runs on the database thread."""
        matter, settings = db_thread.matter, db_thread.matter.settings()
        self.path = matter.path
        self.name: str = settings["name"]
        self.untitled: bool = settings["untitled"]
        self.view = SavedView(db_thread, settings, self._watch)
        self.undo_label, self.redo_label = matter.step_labels()
        self._db_thread, self._listener, self._news = db_thread, listener, news
        self._pipeline = pipeline
        self._file_processor = FileProcessor(db_thread, self._pipeline, self._tell)
        self.models = ModelLibrary(db_thread, self._file_processor, self._tell, self._models_changed)
        self.example_source = ExampleSource(
            db_thread, pipeline.model_runner, self.models, lambda: self.setting, self.edit
        )
        self.teacher = TrainingService(self.path, self.models, self.example_source, self._tell)
        self._helper = ThreadPoolExecutor(3, "views")
        self.intake = FileIntake(
            db_thread, self._file_processor, self._helper, self._change, self.show, self._watch
        )
        self.compare = CompareService(db_thread, self._helper, self._change)
        self._embedder = Embedder(db_thread, lambda: self.current, lambda: self.progress.running, self._tell)
        self.search = MatterSearch(db_thread, self._helper, self._embedder)
        self.quote_columns = QuoteColumns(db_thread, self.search)
        self.versions = Versions(
            db_thread, self._helper, self._file_processor, self._change, self._show_again
        )
        self.team = TeamService(db_thread, self._change, self.models, self._file_processor.passwords)
        self.backing_up, self.delivering = BackupTask(db_thread, self._tell), SyncTask(db_thread, self._tell)
        self._jobs, self._current_file = self._file_processor.jobs, self._file_processor.current_file
        self._jobs.current = settings["current"] if settings.get("current") in matter.files else None
        self._answer_updater = AnswerUpdater(db_thread, lambda: self.current, self._tell)
        self._closed = False
        matter.file_list.on_change = self._files_changed
        matter.on_damage = self._damaged
        # An empty matter that only stands in for one in another window must not greet the next start.
        self._standing_in = any(isinstance(each.error, MatterInUse) for each in news)
        if not self._standing_in:
            self._note_use()

    def _note_use(self) -> None:
        self._standing_in = False
        recent.note_use(recent.Recent(self.path, self.name, self.untitled))

    def _damaged(self, damage: MatterTrouble) -> None:
        self._db_thread.matter.on_damage = lambda _: None  # Once is enough.
        self._tell(Notice(str(damage), damage))

    def start(self) -> None:
        """Takes up the files that were left unfinished, and those that have changed on disk."""
        for event in self._news:
            self._tell(event)
        self.backing_up.start()
        self.delivering.start()
        self._watch(self.models.start())
        self._watch(self.teacher.start())
        self._watch(self._helper.submit(self._pipeline.warm_up, 1))
        self.resume()
        self._answer_updater.update(self.files)
        self._embedder.wake()
        self._watch(self._helper.submit(self._catch_up))

    def _catch_up(self) -> None:
        self._file_processor.check_originals(None, self._stop_if_closed, trust_stamps=True)
        with suppress(MatterTrouble):  # The lawyer was told on opening that nothing can be saved.
            carry_over(self._db_thread.do)

    def _stop_if_closed(self) -> None:
        if self._closed:
            raise Cancelled

    def close(self) -> None:
        """Saves every change asked for so far, and stops all work. Raises as `DbThread.close` does."""
        self._closed = True
        self.intake.stop()
        self.backing_up.close()
        self.delivering.close()
        self._jobs.close()
        self._answer_updater.close()
        self._embedder.close()
        self.team.close()
        self.teacher.close()
        self.example_source.close()
        self._pipeline.close()
        self.models.close()
        try:
            self._db_thread.close()
        finally:
            self._helper.shutdown(wait=False)
            self.intake.close()

    @property
    def card(self) -> ModelCard:
        """The combined card of all the models that are switched on."""
        return self._file_processor.card

    def _models_changed(self) -> None:
        self._watch(self._db_thread.ask(self._current_file.refresh))
        self._jobs.add(self.unfinished)

    @property
    def setting(self) -> int:
        """Where the slider stands."""
        return self.view.setting

    # Files

    @property
    def files(self) -> tuple[FileEntry, ...]:
        return tuple(self._db_thread.matter.files.copy().values())

    def file(self, file_id: int) -> FileEntry | None:
        return self._db_thread.matter.files.get(file_id)

    def rename(self, name: str) -> "Future[None]":
        def rename(matter: Matter) -> None:
            if not name.strip():
                raise UserError("A matter needs a name.")
            matter.remember({"name": name.strip(), "untitled": False})
            self.name, self.untitled = name.strip(), False
            self._note_use()

        return self._db_thread.ask(rename)

    @property
    def passwords(self) -> dict[str | None, str]:
        """Returns the passwords given since the matter was opened, by document."""
        return dict(self._file_processor.passwords)

    def export(
        self, order: "ExportRequest", progress: Callable[[str, float], None]
    ) -> "Future[ExportResult]":
        """Writes an export. `progress` is called from other threads: raise Cancelled from it to stop."""
        from reviewer.app.exporting.export_matter import ExportContext, export

        def report(activity: str, share: float) -> None:
            self._stop_if_closed()
            progress(activity, share)

        def run() -> "ExportResult":
            # Copies for the other side hold words chosen in the drafts as they were, and refuse any other.
            if order.chosen is None:
                changed = self._file_processor.check_originals(
                    order.only, lambda: report("Checking the originals", 0)
                )
                if changed:
                    self._jobs.wait_for(changed, lambda: report("Reading what has changed", 0))
                wanted = (file for file in self.files if order.only is None or file.id in order.only)
                self._answer_updater.update_now(wanted, lambda: report("Working out the answers", 0))
            return export(self._db_thread.do, basis, order, report)

        basis = ExportContext(self.name, self.card, self.setting, self.passwords)
        return run_in_thread("exporting", run)

    # Background work

    @property
    def progress(self) -> ScanProgress:
        return self._jobs.progress

    @property
    def unfinished(self) -> list[int]:
        """The files that `resume` takes up."""
        return [file.id for file in self.files if self._file_processor.has_work(file)]

    def cancel(self) -> None:
        self._jobs.cancel()

    def resume(self) -> None:
        self._jobs.add_unless_running(self.unfinished)

    # The file on screen

    @property
    def current(self) -> int | None:
        return self._jobs.current

    def show(self, file_id: int) -> None:
        self._file_processor.show(file_id)
        self.view.remember_current(file_id)
        self._answer_updater.update(filter(None, [self.file(file_id)]))
        if not self._closed:
            self._watch(self.example_source.keep_learning())

    def _show_again(self, file_id: int) -> None:
        if file_id == self.current:
            self.show(file_id)

    # Decisions. Each future is done once its change is on the disk.

    def undo(self) -> "Future[Change | None]":
        return self._change(lambda matter: matter.step(back=True, prefer=self.current))

    def redo(self) -> "Future[Change | None]":
        return self._change(lambda matter: matter.step(back=False, prefer=self.current))

    def chronicle(self, file_id: int | None = None) -> "Future[HistoryPages]":
        return history_pages(self._db_thread, file_id)

    def history(self, file_id: int) -> "Future[list[HistoryEntry]]":
        return self._db_thread.ask(lambda matter: matter.history(file_id))

    def edit(
        self,
        file_id: int,
        make: Callable[Concatenate[ReviewedDocument, P], edits.Edit],
        *details: P.args,
        **named: P.kwargs,
    ) -> "Future[Change]":
        """Saves what `make` returns for the file's document. It runs later, so `details` must not change."""
        return self._change(lambda matter: matter.edit(file_id, lambda now: make(now, *details, **named)))

    @property
    def setup(self) -> MatterSetup:
        return self._db_thread.matter.setup

    def arrange(self, make: Callable[..., SetupEdit], *details: object) -> "Future[Change]":
        return self._change(lambda matter: matter.arrange(lambda setup: make(setup, *details)))

    def ask(self, question: Callable[[Matter], T]) -> "Future[T]":
        """Runs a read-only query on the database thread, after every change asked for so far."""
        return self._db_thread.ask(question)

    def _change(self, action: Callable[[Matter], T]) -> "Future[T]":
        def change(matter: Matter) -> T:
            result = action(matter)
            if (labels := matter.step_labels()) != (self.undo_label, self.redo_label):
                self.undo_label, self.redo_label = labels
                self._tell(UndoChanged(*labels))
            return result

        return self._db_thread.ask(change)

    # Telling the window

    def _files_changed(self, changed: tuple[FileEntry, ...], removed: tuple[int, ...]) -> None:
        if self._standing_in:
            self._note_use()
        if self.current in removed:
            self._jobs.current = None
        for file_id in removed:  # It may have been queued again since `remove` cancelled it.
            self._jobs.cancel(file_id)
        if removed and (forgetting := self.teacher.forget_removed()):
            self._watch(forgetting)
        self._tell(FilesChanged(changed, removed))
        self._current_file.refresh(self._db_thread.matter)
        self._answer_updater.update(changed)
        self._embedder.wake()

    def _tell(self, event: Event) -> None:
        if not self._closed:
            self._listener(event)

    def _watch(self, future: "Future[Any]") -> None:
        """Reports the error, if any, of a future that no caller waits for."""

        def report(done: "Future[Any]") -> None:
            error = None if done.cancelled() else done.exception()
            if error and not isinstance(error, Cancelled):
                self._tell(Notice(str(error), error) if isinstance(error, UserError) else Crashed(error))

        future.add_done_callback(report)
