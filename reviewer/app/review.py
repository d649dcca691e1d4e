"""An open matter, as the window sees it. No call but `close` waits for the disk or for a file."""

import threading
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from reviewer import shipped
from reviewer.app.background.db_thread import DbThread
from reviewer.app.events import Crashed, Event, FilesChanged, Notice, ScanProgress, UndoChanged
from reviewer.app.matters import recent
from reviewer.app.matters.backup_and_restore import BackingUp, Delivering
from reviewer.app.matters.freshness import carry_over
from reviewer.app.matters.open_matter import open_matter
from reviewer.app.matters.originals_and_drafts import Versions
from reviewer.app.models.model_library import ModelLibrary
from reviewer.app.scanning.current_file import CurrentFile
from reviewer.app.scanning.file_processor import FileProcessor
from reviewer.app.scanning.pipeline import Pipeline
from reviewer.app.teach.example_source import ExampleSource
from reviewer.app.teach.training_service import TrainingService
from reviewer.app.views.compare_service import CompareService
from reviewer.app.views.history_pages import HistoryPages, chronicle
from reviewer.app.views.matter_search import MatterSearch
from reviewer.cascade.card import ModelCard
from reviewer.cascade.findings import DEFAULT_RECALL
from reviewer.documents.sources import Skipped, Source, find_sources
from reviewer.errors import Cancelled, UserError
from reviewer.matter import edits
from reviewer.matter.decisions import State
from reviewer.matter.file_entry import FileEntry, FileInfo
from reviewer.matter.matter import Change, Matter
from reviewer.matter.setup import Arrangement, Setup
from reviewer.matter.storage.backups import backup_folder
from reviewer.matter.storage.database import MatterInUse, MatterTrouble, journal_of
from reviewer.matter.storage.history import HistoryEntry

if TYPE_CHECKING:
    from reviewer.app.exporting.export_matter import ExportRequest, ExportResult

T = TypeVar("T")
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
    """With no `path`, opens the matter that suits the files in `paths`, which the caller then adds."""
    thread = ThreadPoolExecutor(1, "matter")

    def open_it() -> Review:
        pipeline = Pipeline(model)
        matter, news = open_matter(path, create, name, paths)
        try:
            return Review(DbThread(matter, thread), listener, pipeline, news)
        except BaseException:
            matter.close()
            raise

    return thread.submit(open_it)


class Review:
    def __init__(
        self, db_thread: DbThread, listener: Listener, pipeline: Pipeline, news: list[Notice]
    ) -> None:
        """Runs on the matter's thread."""
        matter, settings = db_thread.matter, db_thread.matter.settings()
        self.path = matter.path
        self.name: str = settings["name"]
        self.untitled: bool = settings["untitled"]
        self.setting: int = settings.get("setting", DEFAULT_RECALL)
        self.view: dict[str, Any] = settings.get("view", {})  # Whatever else the window wants back.
        self.undo_label, self.redo_label = matter.step_labels()
        self._db_thread, self._listener, self._news = db_thread, listener, news
        self._pipeline = pipeline
        self._file_processor = FileProcessor(db_thread, self._pipeline, self._tell)
        self.models = ModelLibrary(db_thread, self._file_processor, self._tell, self._models_changed)
        self.example_source = ExampleSource(
            db_thread, pipeline.model_runner, self.models, lambda: self.setting, self.edit
        )
        self.teacher = TrainingService(self.path, self.models, self.example_source, self._tell)
        self._finder = ThreadPoolExecutor(1, "add")
        self._opener = ThreadPoolExecutor(1, "show")
        self._helper = ThreadPoolExecutor(3, "across")
        self.compare = CompareService(db_thread, self._helper, self._change)
        self.search = MatterSearch(db_thread, self._helper)
        self.versions = Versions(
            db_thread, self._helper, self._file_processor, self._change, self._show_again
        )
        self.backing_up, self.delivering = BackingUp(db_thread, self._tell), Delivering(db_thread, self._tell)
        self._screen = CurrentFile(db_thread, self._file_processor, self._tell, self.show)
        self._screen.current = settings["current"] if settings.get("current") in matter.files else None
        self._unsaved: tuple[dict[str, Any], dict[int, Any]] = {}, {}
        self._unsaved_lock = threading.Lock()
        self._closed = False
        matter.on_files = self._files_changed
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
        self._watch(self._opener.submit(self._pipeline.warm_up, 1))
        self._file_processor.jobs.put_first(self.current)
        self.resume()
        self._watch(self._helper.submit(self._catch_up))

    def _catch_up(self) -> None:
        self._file_processor.check_originals(None, self._stop_if_closed)
        with suppress(MatterTrouble):  # The lawyer was told on opening that nothing can be saved.
            carry_over(self._db_thread.do)

    def _stop_if_closed(self) -> None:
        if self._closed:
            raise Cancelled

    def close(self) -> None:
        """Every change asked for before is saved, and nothing more is told. Raises as `Keeper.close` does."""
        self._closed = True
        self.backing_up.close()
        self.delivering.close()
        self._file_processor.jobs.close()
        self.teacher.close()
        self.example_source.close()
        self._pipeline.close()
        self.models.close()
        try:
            self._db_thread.close()
        finally:
            self._helper.shutdown(wait=False)
            for helper in (self._finder, self._opener):
                helper.shutdown(wait=False, cancel_futures=True)

    @property
    def card(self) -> ModelCard:
        """Of all the models that are switched on, as if they were one."""
        return self._file_processor.card

    def _models_changed(self) -> None:
        self._watch(self._db_thread.ask(self._screen.refresh))
        self._file_processor.jobs.add(self.unfinished)

    # Files

    @property
    def files(self) -> tuple[FileEntry, ...]:
        return tuple(self._db_thread.matter.files.copy().values())

    def file(self, file_id: int) -> FileEntry | None:
        return self._db_thread.matter.files.get(file_id)

    def add(self, paths: Iterable[Path], show: bool = False) -> "Future[list[int]]":
        """With `show`, the first that can be read becomes current, and is read before the rest start."""
        return self._finder.submit(self._add, [recent.absolute(path) for path in paths], show=show)

    def _add(self, paths: list[Path], only: str = "", show: bool = False) -> list[int]:
        found = []
        for each in find_sources(paths):
            if self._closed:
                raise Cancelled
            source, problem = (each.source, each.reason) if isinstance(each, Skipped) else (each, "")
            ours = source.path in (self.path, journal_of(self.path)) or source.path.parent == backup_folder(
                self.path
            )
            if str(source).startswith(only) and not ours:
                found.append(FileInfo(source.name, str(source), problem))
        if not found:
            raise UserError("There are no files there to review.")
        ids = self._db_thread.do(lambda matter: matter.add(found))
        # Finished files go too, and are read again only if they have changed.
        wanted = [each for each in ids if (file := self.file(each)) and not file.problem]
        if show and not self._closed:
            self._file_processor.jobs.hold()
            self._file_processor.jobs.add(wanted)
            self.show((wanted or ids)[0])
            self._watch(self._opener.submit(self._file_processor.jobs.release))
        else:
            self._file_processor.jobs.add(wanted)
        return ids

    def retry(self, file_id: int) -> None:
        def again() -> None:
            file = self._db_thread.matter.file(file_id)
            if file_id not in self._add([Source.parse(file.source).path], only=file.source):
                if not file.document:  # It was a folder or an archive, and its files have taken its place.
                    self.remove(file_id).result()
            elif file_id == self.current:
                self.show(file_id)

        self._watch(self._finder.submit(again))

    def remove(self, file_id: int) -> "Future[None]":
        self._file_processor.jobs.cancel(file_id)
        return self._change(lambda matter: matter.remove(file_id))

    def unlock(self, file_id: int, password: str) -> "Future[None]":
        def unlock() -> None:
            self._file_processor.unlock(file_id, password)
            self._change(lambda _: None).result()  # A step of this file can now be named.
            if file_id == self.current:
                self.show(file_id)
            else:
                self._file_processor.jobs.add([file_id])
            if not self._closed:  # A later draft may have been waiting for this one's decisions.
                self._watch(self._helper.submit(carry_over, self._db_thread.do))

        return self._opener.submit(unlock)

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
        """`progress` is called from other threads. Raise Cancelled from it to stop."""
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
                    self._file_processor.jobs.wait_for(changed, lambda: report("Reading what has changed", 0))
            return export(self._db_thread.do, basis, order, report)

        basis = ExportContext(self.name, self.card, self.setting, self.passwords)
        thread = ThreadPoolExecutor(1, "exporting")
        future = thread.submit(run)
        thread.shutdown(wait=False)
        return future

    # Background work

    @property
    def progress(self) -> ScanProgress:
        return self._file_processor.jobs.progress

    @property
    def unfinished(self) -> list[int]:
        """The files that `resume` takes up."""
        return [file.id for file in self.files if self._file_processor.has_work(file)]

    def cancel(self) -> None:
        self._file_processor.jobs.cancel()

    def resume(self) -> None:
        self._file_processor.jobs.ensure(self.unfinished)

    # The file on screen

    @property
    def current(self) -> int | None:
        return self._screen.current

    def show(self, file_id: int) -> None:
        self._screen.current = file_id
        self._remember({"current": file_id})
        self._file_processor.jobs.put_first(file_id)
        if (file := self.file(file_id)) and self._file_processor.has_work(file):
            self._file_processor.jobs.ensure([file_id])
        if not self._closed:
            self._watch(self._opener.submit(self._screen.open, file_id))
            self._watch(self.example_source.keep_learning())

    def _show_again(self, file_id: int) -> None:
        if file_id == self.current:
            self.show(file_id)

    def set_setting(self, setting: int) -> None:
        self.setting = setting
        self._remember({"setting": setting})

    def remember_view(self, **values: Any) -> None:
        """Comes back as `view`. It is not encrypted: anything about one contract is for `remember_place`."""
        self.view = self.view | values
        self._remember({"view": self.view})

    def remember_place(self, file_id: int, place: Any) -> None:
        self._remember({}, {file_id: place})

    def _remember(self, settings: dict[str, Any], places: dict[int, Any] | None = None) -> None:
        """A drag of the slider makes many calls, and few writes."""

        def save(matter: Matter) -> None:
            with self._unsaved_lock:
                unsaved, self._unsaved = self._unsaved, ({}, {})
            # Failing here loses no work, and the next decision says what is wrong.
            with suppress(UserError):
                if any(unsaved):
                    matter.remember(*unsaved)

        with self._unsaved_lock:
            self._unsaved[0].update(settings)
            self._unsaved[1].update(places or {})
        self._watch(self._db_thread.ask(save))

    # Decisions. Each future is done once its change is on the disk.

    def decide(self, file_id: int, keys: Sequence[str], state: State) -> "Future[Change]":
        return self.edit(file_id, edits.decide, tuple(keys), state)

    def change_type(self, file_id: int, key: str, clause: str) -> "Future[Change]":
        return self.edit(file_id, edits.change_type, key, clause)

    def move_ends(self, file_id: int, key: str, start: int, end: int) -> "Future[Change]":
        return self.edit(file_id, edits.move_ends, key, start, end)

    def set_note(self, file_id: int, key: str, note: str) -> "Future[Change]":
        return self.edit(file_id, edits.set_note, key, note)

    def correct_value(self, file_id: int, key: str, value: str | None) -> "Future[Change]":
        return self.edit(file_id, edits.correct_value, key, value)

    def add_clause(self, file_id: int, clause: str, start: int, end: int) -> "Future[Change]":
        return self.edit(file_id, edits.add_clause, clause, start, end)

    def discard(self, file_id: int, key: str) -> "Future[Change]":
        return self.edit(file_id, edits.discard, key)

    def undo(self) -> "Future[Change | None]":
        return self._change(lambda matter: matter.step(back=True, prefer=self.current))

    def redo(self) -> "Future[Change | None]":
        return self._change(lambda matter: matter.step(back=False, prefer=self.current))

    def chronicle(self, file_id: int | None = None) -> "Future[HistoryPages]":
        return chronicle(self._db_thread, file_id)

    def history(self, file_id: int) -> "Future[list[HistoryEntry]]":
        return self._db_thread.ask(lambda matter: matter.history(file_id))

    def edit(self, file_id: int, make: Callable[..., edits.Edit], *details: object) -> "Future[Change]":
        return self._change(lambda matter: matter.edit(file_id, lambda reviewed: make(reviewed, *details)))

    @property
    def setup(self) -> Setup:
        return self._db_thread.matter.setup

    def arrange(self, make: Callable[..., Arrangement], *details: object) -> "Future[Change]":
        return self._change(lambda matter: matter.arrange(lambda setup: make(setup, *details)))

    def ask(self, question: Callable[[Matter], T]) -> "Future[T]":
        """For what changes nothing. It sees every change that was asked for before."""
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
            self._screen.current = None
        if removed and (forgetting := self.teacher.forget_removed()):
            self._watch(forgetting)
        self._tell(FilesChanged(changed, removed))
        self._screen.refresh(self._db_thread.matter)

    def _tell(self, event: Event) -> None:
        if not self._closed:
            self._listener(event)

    def _watch(self, future: "Future[Any]") -> None:
        """For work whose caller keeps no future."""

        def report(done: "Future[Any]") -> None:
            error = None if done.cancelled() else done.exception()
            if error and not isinstance(error, Cancelled):
                self._tell(Notice(str(error), error) if isinstance(error, UserError) else Crashed(error))

        future.add_done_callback(report)
