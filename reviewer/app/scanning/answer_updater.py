"""Makes a contract's proposed answers again when they are out of date, on a thread of its own."""

import threading
from collections.abc import Callable, Iterable
from contextlib import suppress

from reviewer.answers.answer import ContractAnswers
from reviewer.app.background.db_thread import DbThread
from reviewer.app.background.serial_executor import SerialExecutor
from reviewer.app.events import Crashed, Event
from reviewer.errors import Cancelled, UserError
from reviewer.matter.answering.proposed_answers import Proposals
from reviewer.matter.file_entry import FileEntry
from reviewer.matter.storage.document_store import ReviewedDocument


def proposals_for(reviewed: ReviewedDocument, tell: Callable[[Event], None]) -> Proposals:
    """Returns fresh proposals. A bug in making them is reported, and costs the contract only its answers."""
    try:
        return reviewed.make_proposals()
    except Exception as error:
        tell(Crashed(error))
        return Proposals(ContractAnswers(), reviewed.answers_basis)


class AnswerUpdater:
    """Works through the files that it is told of, the one on screen first. No decision waits for it."""

    def __init__(
        self, db_thread: DbThread, current: Callable[[], int | None], tell: Callable[[Event], None]
    ) -> None:
        self._db_thread, self._current, self._tell = db_thread, current, tell
        self._thread = SerialExecutor("answers")
        self._waiting: dict[int, None] = {}
        self._lock = threading.Lock()
        # Where nothing can be saved, only the file on screen gets answers, and they last while this holds it.
        self._unsaved: ReviewedDocument | None = None

    def update(self, files: Iterable[FileEntry]) -> None:
        """Queues those of the files whose proposals are out of date."""
        upgrading = (
            self._db_thread.matter.readings.upgrading
        )  # Each is told of again once it has been upgraded.
        for file in files:
            can_wait = self._unsaved is not None or file.document in upgrading
            if file.answers_stale and (file.id == self._current() or not can_wait):
                with self._lock:
                    if file.id not in self._waiting:
                        self._waiting[file.id] = None
                        self._thread.ask(self._update_next)

    def update_now(self, files: Iterable[FileEntry], tick: Callable[[], None]) -> None:
        """Updates these files on the caller's thread. `tick` may raise to stop."""
        for file in files:
            if file.answers_stale and self._unsaved is None:
                tick()
                self._update(file.id)

    def close(self) -> None:
        self._thread.close()

    def _update_next(self) -> None:
        with self._lock:
            current = self._current()
            file_id = current if current in self._waiting else next(iter(self._waiting))
            del self._waiting[file_id]
        try:
            self._update(file_id)
        except Cancelled:
            pass
        except Exception as error:
            self._tell(Crashed(error))

    def _update(self, file_id: int) -> None:
        # The file may have been removed, or be damaged. Whatever the lawyer next does with it says so.
        with suppress(UserError):
            reviewed = self._db_thread.ask(lambda matter: matter.load(file_id), patient=True).result()
            if reviewed and reviewed.answers_stale:
                proposals = proposals_for(reviewed, self._tell)
                self._db_thread.ask(lambda _: self._keep(reviewed, proposals), patient=True).result()

    def _keep(self, reviewed: ReviewedDocument, proposals: Proposals) -> None:
        self._unsaved = self._db_thread.matter.readings.keep_proposals(reviewed, proposals)
