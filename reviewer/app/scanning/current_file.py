"""The file on screen: opened ahead of everything else, and told again whenever it changes."""

from collections.abc import Callable
from dataclasses import replace

from reviewer.app.background.db_thread import DbThread
from reviewer.app.events import Event, FileShown, FirstPagesReady
from reviewer.app.scanning.file_processor import FileProcessor, Original
from reviewer.app.views.open_contract import OpenContract
from reviewer.documents.errors import Unreadable
from reviewer.errors import Cancelled
from reviewer.matter.file_entry import FileEntry
from reviewer.matter.matter import Matter


class CurrentFile:
    def __init__(
        self,
        db_thread: DbThread,
        file_processor: FileProcessor,
        tell: Callable[[Event], None],
        reopen: Callable[[int], None],
    ) -> None:
        self.current: int | None = None
        self._db_thread, self._file_processor, self._tell, self._reopen = (
            db_thread,
            file_processor,
            tell,
            reopen,
        )
        # These two belong to the matter's thread.
        self._opened: tuple[int, Original] | None = None
        self._shown: FileShown | None = None

    def open(self, file_id: int) -> None:
        """Blocks until the file has been shown, or another has become current."""

        def stop_if_left(*_: int) -> None:
            if self.current != file_id:
                raise Cancelled

        original = Original(None)
        stop_if_left()
        with self._file_processor.guarded(file_id):
            listed = self._db_thread.matter.file(file_id)
            if listed.state != "failed":
                original = self._file_processor.original(file_id)
                file = self._db_thread.matter.file(file_id)
                if listed.document not in (None, file.document):  # It has changed on the disk.
                    self._file_processor.jobs.add([file_id])
                if file.state == "waiting" and original.data:
                    pages = self._file_processor.pipeline.glimpse(original.data)
                    if pages and self.current == file_id:
                        self._tell(FirstPagesReady(file, pages, original.data))
                if file.state != "locked":
                    # The name keeps it in memory until it has been shown.
                    _reviewed = self._file_processor.text(file_id, original, stop_if_left, urgent=True)

        def present(matter: Matter) -> None:
            self._opened, self._shown = (file_id, original), None
            self.refresh(matter)

        self._db_thread.do(present)

    def refresh(self, matter: Matter) -> None:
        """Runs on the matter's thread after every change."""
        if not self._opened or self._opened[0] != self.current or self.current not in matter.files:
            self._opened = self._shown = None
            return
        file_id, original = self._opened
        file = matter.file(file_id)
        if file.readable and original.document != file.document:  # It has changed, or been mended, meanwhile.
            self._opened = None
            self._reopen(file_id)
            return
        try:
            shown = FileShown(file, self._contract(matter, file, original))
        except Unreadable as error:
            shown = FileShown(replace(file, state="failed", problem=str(error)), None)
        if not self._shown or _content(shown) != _content(self._shown):
            self._shown = shown
            self._tell(shown)

    def _contract(self, matter: Matter, file: FileEntry, original: Original) -> OpenContract | None:
        reviewed = matter.load(file.id) if file.readable else None
        if not reviewed:
            return None
        notice = original.absence and f"The original cannot be shown. {original.absence}"
        password = self._file_processor.passwords.get(reviewed.hash)
        place, checklist = matter.place(reviewed), matter.setup.checklist
        contract = OpenContract(
            file, reviewed, self._file_processor.card, original.data, password, notice, place, checklist
        )
        _ = contract.highlights  # Worked out here, and so not on the window's thread.
        return contract


def _content(shown: FileShown) -> object:
    return shown.file, shown.contract and (
        shown.contract.reviewed,
        shown.contract.checklist,
        shown.contract.card.id,
    )
