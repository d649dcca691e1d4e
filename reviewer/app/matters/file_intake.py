"""Adds files to an open matter, tries them again, unlocks and removes them."""

from collections.abc import Callable, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import Any

from reviewer.app.background.db_thread import DbThread
from reviewer.app.background.serial_executor import SerialExecutor
from reviewer.app.matters import recent
from reviewer.app.matters.freshness import carry_over
from reviewer.app.scanning.file_processor import FileProcessor, file_info
from reviewer.documents.sources import Skipped, Source, find_again, find_sources, source_of
from reviewer.errors import Cancelled, UserError
from reviewer.matter.matter import Matter
from reviewer.matter.storage.backups import backup_folder
from reviewer.matter.storage.database import journal_of


class FileIntake:
    """`change` runs an action that may alter undo, `show` opens a file, and `watch` reports a failure."""

    def __init__(
        self,
        db_thread: DbThread,
        file_processor: FileProcessor,
        helper: ThreadPoolExecutor,
        change: Callable[[Callable[[Matter], None]], "Future[None]"],
        show: Callable[[int], None],
        watch: Callable[["Future[Any]"], None],
    ) -> None:
        self._db_thread, self._file_processor, self._helper = db_thread, file_processor, helper
        self._change, self._show, self._watch = change, show, watch
        self._jobs, self._files = file_processor.jobs, db_thread.matter.files
        self._adder, self._unlocker = SerialExecutor("add"), SerialExecutor("unlock")
        self._stopped = False

    def stop(self) -> None:
        """Makes whatever is under way give up, without waiting for it."""
        self._stopped = True

    def close(self) -> None:
        self._adder.close()
        self._unlocker.close()

    def add(self, paths: Iterable[Path], show: bool = False) -> "Future[list[int]]":
        """Adds the files in `paths` and queues them. With `show`, the first readable one becomes current."""
        return self._adder.ask(self._add, find_sources([recent.absolute(x) for x in paths]), show=show)

    def _add(self, sources: Iterable[Source | Skipped], show: bool = False) -> list[int]:
        found, matter_path = [], self._db_thread.matter.path
        for each in sources:
            if self._stopped:
                raise Cancelled
            source = source_of(each)
            ours = source.path in (
                matter_path,
                journal_of(matter_path),
            ) or source.path.parent == backup_folder(matter_path)
            if not ours:
                found.append(file_info(each))
        if not found:
            raise UserError("There are no files there to review.")
        ids = self._db_thread.do(lambda matter: matter.file_list.add(found))
        # Finished files go too, and are read again only if they have changed.
        wanted = [each for each in ids if (file := self._files.get(each)) and not file.problem]
        if show and not self._stopped:
            self._show((wanted or ids)[0])
            self._jobs.add_unless_running(wanted)
        else:
            self._jobs.add(wanted)
        return ids

    def retry(self, file_id: int) -> None:
        def again() -> None:
            file = self._db_thread.matter.file(file_id)
            if file_id not in self._add(find_again(Source.parse(file.source))):
                if not file.document:  # It was a folder or an archive, and its files have taken its place.
                    self.remove(file_id).result()
            elif file_id == self._jobs.current:
                self._show(file_id)

        self._watch(self._adder.ask(again))

    def remove(self, file_id: int) -> "Future[None]":
        self._jobs.cancel(file_id)
        return self._change(lambda matter: matter.remove(file_id))

    def unlock(self, file_id: int, password: str) -> "Future[None]":
        def unlock() -> None:
            self._file_processor.unlock(file_id, password)
            self._change(lambda _: None).result()  # A step of this file can now be named.
            self._jobs.add([file_id])
            if file_id == self._jobs.current:
                self._show(file_id)
            if not self._stopped:  # A later draft may have been waiting for this one's decisions.
                self._watch(self._helper.submit(carry_over, self._db_thread.do))

        return self._unlocker.ask(unlock)
