"""Tells the window what the file on screen holds, and again whenever that changes. It reads no file."""

from collections.abc import Callable
from dataclasses import replace

from reviewer.app.events import Event, FileShown
from reviewer.app.scanning.scan_queue import Original, ScanQueue
from reviewer.app.views.open_contract import OpenContract
from reviewer.cascade.card import ModelCard
from reviewer.documents.errors import Unreadable
from reviewer.matter.contract_view import amended_terms
from reviewer.matter.file_entry import FileEntry
from reviewer.matter.matter import Matter


class CurrentFile:
    """Turns the current file into FileShown events. Every method runs on the database thread."""

    def __init__(
        self,
        jobs: ScanQueue,
        card: Callable[[], ModelCard],
        passwords: dict[str | None, str],
        tell: Callable[[Event], None],
    ) -> None:
        self._jobs, self._card, self._passwords, self._tell = jobs, card, passwords, tell
        self._file_id: int | None = None
        self._original: Original | None = None
        self._shown: FileShown | None = None

    def expect(self, file_id: int) -> None:
        """Forgets what was shown, and waits for this file's original."""
        self._file_id, self._original, self._shown = file_id, None, None

    def receive(self, matter: Matter, file_id: int, original: Original) -> None:
        """Takes the original that the file's job has read, and shows the file if it can be shown yet."""
        if file_id == self._file_id:
            self._original = original
            self.refresh(matter)

    def refresh(self, matter: Matter) -> None:
        """Tells of the file if it differs from what was last shown. It is called after every change."""
        if self._file_id != self._jobs.current or self._file_id not in matter.files:
            self._original = self._shown = None
            return
        file, original = matter.file(self._file_id), self._original
        if not original or (file.state == "waiting" and not self._shown):
            return
        if file.readable and original.document != file.document:  # It has changed, or been mended, meanwhile.
            self.expect(file.id)
            self._jobs.add([file.id], show_only=True)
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
        password = self._passwords.get(reviewed.hash)
        amended = amended_terms(file, matter.files, matter.setup)
        place = matter.place(reviewed)
        contract = OpenContract(
            file, reviewed, self._card(), original.data, password, notice, place, matter.setup, amended
        )
        _ = contract.summary  # Worked out here, and so not on the window's thread.
        return contract


def _content(shown: FileShown) -> object:
    return shown.file, shown.contract and (
        shown.contract.reviewed,
        shown.contract.setup,
        shown.contract.amended,
        shown.contract.card.id,
        shown.contract.notice,
    )
