"""The open matter, the contract on screen and the current clause.

The panes read this and follow its signals, and never talk to each other.
"""

from collections.abc import Callable, Sequence
from concurrent.futures import Future
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from PySide6.QtCore import QObject, Signal

from reviewer.app import events
from reviewer.app.review import Review
from reviewer.app.views.listing import SUMMARY_KEY, Listing
from reviewer.app.views.open_contract import OpenContract
from reviewer.cascade.card import ClauseType
from reviewer.cascade.findings import DEFAULT_RECALL
from reviewer.errors import Cancelled, UserError
from reviewer.gui.common.background import LatestJob, Receiver, main_thread
from reviewer.gui.viewer.highlights import MarginLabel, PageMark
from reviewer.gui.viewer.listing_marks import margin_labels, page_marks
from reviewer.matter.file_entry import FileEntry
from reviewer.matter.highlights import Highlight
from reviewer.matter.listed_clauses import ListedClause
from reviewer.matter.storage.database import MatterDamaged, MatterOutOfReach, MatterReadOnly

T = TypeVar("T")
Listener = Callable[[object], None]

DOCUMENT = "Document"  # The page that shows one contract.
_QUICK_TO_LIST = 100_000  # Characters. A longer contract's list follows the slider a moment behind.
_RECOVERABLE = MatterDamaged | MatterOutOfReach | MatterReadOnly


class _PreparedListing(NamedTuple):
    contract: OpenContract
    setting: int
    listing: Listing
    marks: tuple[PageMark, ...]
    labels: tuple[MarginLabel, ...]


def _prepared_listing(contract: OpenContract, setting: int) -> _PreparedListing:
    """Works a contract's list and marks out. For a long one, call it off the window's thread."""
    listing = contract.at(setting)
    listing.clause(""), listing.answered_on_cards
    return _PreparedListing(
        contract, setting, listing, tuple(page_marks(listing)), tuple(margin_labels(listing))
    )


class ReviewState(QObject):
    matter_changed = Signal()
    page_changed = Signal()
    files_changed = Signal()
    contract_changed = Signal()  # Another file, or a new snapshot of the same one.
    glimpsed = Signal(object)  # The pages of a PDF, ahead of its contract.
    setting_changed = Signal()
    listing_changed = Signal()
    current_changed = Signal(bool)  # Whether to scroll the page to it.
    ticks_changed = Signal()
    words_wanted = Signal(int, int)  # The words behind an answer, for the page to show.
    question_asked = Signal(str)  # A free question, to be put to the contract on screen.
    type_wanted = Signal(str)  # A name for a clause type that the lawyer wants to teach.
    progressed = Signal()
    undo_changed = Signal()
    models_changed = Signal()  # The library. When the clause types change too, so does the matter.
    taught = Signal()
    added = Signal()  # The file on screen is one that the lawyer has just opened.
    said = Signal(str)  # A passing word for the status bar.
    noticed = Signal(str)  # Trouble in the background.
    refused = Signal(str, str)  # What was not done, and why.
    troubled = Signal(str, object)  # What was not done, if anything, and an error that can be recovered from.
    crashed = Signal(object)
    _matter_closed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.review: Review | None = None
        self.file: FileEntry | None = None
        self.contract: OpenContract | None = None
        self.listing: Listing | None = None
        self.marks: Sequence[PageMark] = ()  # The listing's, for the page.
        self.labels: Sequence[MarginLabel] = ()
        self.key: str | None = None  # The highlight in focus, or SUMMARY_KEY.
        self._ticks: dict[str, tuple[str, ...]] = {}  # By clause, until a decision has saved them.
        self.correcting: list[str] = []  # Questions whose corrections are on their way to the disk.
        self.setting = DEFAULT_RECALL
        self.page = DOCUMENT
        self._wanted: str | None = None  # A highlight in a contract that is still on its way.
        self.opening: Future[Review] | None = None
        self._prepared: _PreparedListing | None = None
        self._files_stale = False
        self.window_results = Receiver(self)  # For what outlasts a change of matter.
        self._matter_results = self.receiver(self)
        self._lister = LatestJob(self, "listing")
        self.post = main_thread().post
        main_thread().drained.connect(self._announce_files)

    @property
    def highlight(self) -> Highlight | None:
        """The passage and type in focus: one of the current clause's, or one that is not listed."""
        return self.contract.highlight(self.key) if self.contract and self.key else None

    @property
    def clause(self) -> ListedClause | None:
        return self.listing.clause(self.key) if self.listing and self.key else None

    @property
    def on_summary(self) -> bool:
        return self.listing is not None and self.key == SUMMARY_KEY

    @property
    def stop(self) -> str | None:
        """The key of what one decision covers: the current clause, the summary or an unlisted highlight."""
        return clause.key if (clause := self.clause) else self.key

    def ticked(self, clause: ListedClause) -> tuple[str, ...]:
        """Returns the types that are ticked on a clause's card, likeliest first."""
        names = self._ticks.get(clause.key, clause.ticked)
        return tuple(kind.name for kind in clause.types if kind.name in names)

    def set_ticks(self, clause: ListedClause, names: tuple[str, ...]) -> None:
        self._ticks[clause.key] = names
        self.ticks_changed.emit()

    def forget_ticks(self, clause_key: str, saved: tuple[str, ...]) -> None:
        """Goes back to the stored ticks, unless the lawyer has changed them again since."""
        if clause_key in self._ticks and set(self._ticks[clause_key]) == set(saved):
            del self._ticks[clause_key]
            self.ticks_changed.emit()

    @property
    def files(self) -> Sequence[FileEntry]:
        return self.review.files if self.review else ()

    def kind(self, clause: str) -> ClauseType | None:
        types = self.review.models.types if self.review else ()
        return next((kind for kind in types if kind.name == clause), None)

    def nearest(self, clause: str) -> Sequence[Highlight]:
        return self.contract.candidates(clause, self.setting) if self.contract else ()

    def receiver(self, parent: QObject) -> Receiver:
        """Returns a new receiver whose results are also dropped when the matter is closed."""
        receiver = Receiver(parent)
        self._matter_closed.connect(receiver.drop)
        return receiver

    def when_done(
        self,
        future: Future[T],
        failure: str,
        then: Callable[[T], object] | None = None,
        otherwise: Callable[[], object] | None = None,
        via: Receiver | None = None,
    ) -> None:
        """Calls `then` with the result, or `otherwise`, unless `via` (by default the matter) has dropped it.

        An error is shown under the heading `failure` even then, since it may mean that work was lost.
        """
        receiver = via or self._matter_results
        receiver.admit(ticket := object())

        def finish(_: Future[T]) -> None:
            error, wanted = future.exception(), receiver.redeem(ticket)
            if error:
                self.report(failure, error)
                if otherwise and wanted:
                    otherwise()
            elif then and wanted:
                then(future.result())

        self.window_results.expect(future, finish)

    def report(self, failure: str, error: BaseException) -> None:
        """Shows the error of some background work, under the heading `failure`."""
        if isinstance(error, _RECOVERABLE):
            self.troubled.emit(failure, error)
        elif isinstance(error, UserError):
            self.refused.emit(failure, str(error))
        elif not isinstance(error, Cancelled):
            self.crashed.emit(error)

    def _announce_files(self) -> None:
        """Emits one signal for a whole burst of changes."""
        if self._files_stale:
            self._files_stale = False
            self.files_changed.emit()

    def open_matter(
        self,
        opener: Callable[[Listener], Future[Review]],
        then: Callable[[], object] | None = None,
        otherwise: Callable[[], object] | None = None,
    ) -> None:
        """Opens a matter. The current one stays open until that has succeeded."""
        if self.opening:
            return
        ticket = object()  # Stands for all the new matter's events.
        self.opening = opener(partial(self._listen, ticket))

        def opened(review: Review) -> None:
            self.opening = None
            self._close_matter()
            self._matter_results.admit(ticket)
            self.review, self.setting = review, review.setting
            for signal in (self.matter_changed, self.setting_changed, self.files_changed, self.undo_changed):
                signal.emit()
            if review.files:
                self.show(review.files[0].id if review.current is None else review.current)
            if then:
                then()
            review.start()
            self.progressed.emit()

        def failed() -> None:
            self.opening = None
            if otherwise:
                otherwise()

        self.when_done(self.opening, "The matter was not opened.", opened, failed, self.window_results)

    def close(self) -> None:
        if self.opening and not self.opening.exception():
            with suppress(UserError):  # Nothing was done in it.
                self.opening.result().close()
        self.opening = None
        self._close_matter()
        self.window_results.drop()

    def put_away(self) -> None:
        """Closes the matter, and leaves the window open with none."""
        self._close_matter()
        for signal in (self.matter_changed, self.files_changed, self.undo_changed, self.progressed):
            signal.emit()

    def _close_matter(self) -> None:
        self._matter_closed.emit()
        self._prepared = None
        self._set_contract(None, None)
        review, self.review = self.review, None
        try:
            if review:
                review.close()
        except UserError as error:
            self.refused.emit("The matter is closed, but its file lacks some of your work.", str(error))

    def add(self, paths: list[Path]) -> None:
        def show_first(_: list[int]) -> None:
            if self.review and self.review.current is not None:
                self.show(self.review.current)
            self.added.emit()

        if self.review and paths:
            self.when_done(self.review.intake.add(paths, show=True), "Nothing was added.", show_first)

    @property
    def file_id(self) -> int | None:
        return self.file.id if self.file else None

    def show(self, file_id: int, key: str | None = None) -> None:
        if file_id == self.file_id:
            if key:
                self.choose(key)
        elif self.review and (entry := self.review.file(file_id)):
            self._set_contract(entry, None)
            self._wanted = key
            self.review.show(file_id)

    def turn_to(self, page: str) -> None:
        if page != self.page:
            self.page = page
            self.page_changed.emit()

    def choose(self, key: str | None, reveal: bool = True) -> None:
        """Makes a highlight, a clause or the summary the current one."""
        self.key = self._focus_in(key)
        self.current_changed.emit(reveal)

    def _focus_in(self, key: str | None) -> str | None:
        """Returns the key, or for a clause's key that of its likeliest ticked type."""
        clause = self.listing.clause(key) if self.listing and key else None
        if not clause or any(each.key == key for each in clause.members):
            return key
        ticked = self.ticked(clause)
        return next((kind for kind in clause.types if kind.name in ticked), clause.types[0]).members[0].key

    def set_setting(self, setting: int) -> None:
        if not self.review or setting == self.setting:
            return
        current = self.highlight
        if current and setting < current.level <= self.setting:  # It must not be decided unseen.
            self.key = self.stop if self.clause else None
        self.setting = setting
        self.review.view.set_setting(setting)
        if not self._list_in_background():
            self._update_listing()
        self.setting_changed.emit()

    def _list_in_background(self) -> bool:
        """Starts to work out a long contract's list. Returns False for any other."""
        contract = self.contract
        if not contract or len(contract.document.text) <= _QUICK_TO_LIST:
            return False
        self._lister.run(partial(_prepared_listing, contract, self.setting), self._take_listing)
        return True

    def _take_listing(self, prepared: _PreparedListing) -> None:
        self._prepared = prepared
        self._update_listing()

    def _update_listing(self) -> None:
        self._make_listing()
        self.listing_changed.emit()

    def _make_listing(self) -> None:
        prepared = self._prepared
        # The slider may have moved while this snapshot was on its way.
        if not (
            prepared
            and prepared.contract is self.contract
            and (prepared.setting == self.setting or self._list_in_background())
        ):
            prepared = _prepared_listing(self.contract, self.setting) if self.contract else None
        self.listing, self.marks, self.labels = prepared[2:] if prepared else (None, (), ())
        self.key = self._focus_in(self.key)
        if not self.highlight and not self.on_summary:
            self.key = None

    def _set_contract(self, file: FileEntry | None, contract: OpenContract | None) -> None:
        arriving = contract is not None and self.contract is None
        self._lister.drop()
        stop = self.stop
        self.file, self.contract = file, contract
        wanted = None
        if not contract:
            self._ticks.clear()
        elif arriving:
            wanted, self._wanted = self._wanted, None
            self.key = wanted or (contract.place or {}).get("key") or SUMMARY_KEY
        elif not self.highlight:
            self.key = stop  # The clause may outlast the type that was in focus.
        self._make_listing()
        self.contract_changed.emit()
        self.listing_changed.emit()
        if arriving:
            self.current_changed.emit(wanted is not None)

    def _listen(self, ticket: object, event: Any) -> None:
        """Posts an event from a background thread, where a long contract's list is first worked out."""
        if isinstance(event, events.FileShown) and event.contract:
            self._prepared = _prepared_listing(event.contract, self.setting)
        self.post(partial(self._handle_event, ticket, event))

    def _handle_event(self, ticket: object, event: Any) -> None:
        if not self._matter_results.awaits(ticket):
            return
        match event:
            case events.FileShown() | events.FirstPagesReady() if (
                self.review and event.file.id == self.review.current
            ):
                if event.file.id != self.file_id:  # It was just added, and is ready before word of that.
                    self._set_contract(event.file, None)
                if isinstance(event, events.FileShown):
                    self._set_contract(event.file, event.contract)
                elif not self.contract:
                    self.glimpsed.emit(event)
            case events.FilesChanged():
                self._files_stale = True
                if self.file and (gone := self.file.id) in event.removed:
                    self._set_contract(None, None)
                    if ids := [each.id for each in self.files]:
                        self.show(next((each for each in ids if each > gone), ids[-1]))
            case events.ScanProgress():
                self.progressed.emit()
            case events.UndoChanged():
                self.undo_changed.emit()
            case events.ModelsChanged():
                self.models_changed.emit()
                if event.types:
                    self.matter_changed.emit()
            case events.TrainingChanged():
                self.taught.emit()
            case events.Notice():
                self.noticed.emit(event.message)
                if isinstance(event.error, _RECOVERABLE):
                    self.troubled.emit("", event.error)
            case events.Crashed():
                self.crashed.emit(event.error)
