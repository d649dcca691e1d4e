"""What is in front of the lawyer: the open matter, its contract on screen and the current highlight.

The panes read this and follow its signals, and never talk to each other. It is also the one place where
news from background threads crosses to the window's.
"""

from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, Signal
from shiboken6 import isValid

from reviewer.app import events
from reviewer.app.review import Review
from reviewer.app.views.listing import Listing
from reviewer.app.views.open_contract import OpenContract
from reviewer.cascade.card import ClauseType
from reviewer.cascade.findings import DEFAULT_RECALL
from reviewer.errors import Cancelled, UserError
from reviewer.gui.document.list_entries import Filter
from reviewer.matter.file_entry import FileEntry
from reviewer.matter.highlights import Highlight
from reviewer.matter.storage.database import MatterDamaged, MatterOutOfReach, MatterReadOnly

T = TypeVar("T")
Listener = Callable[[object], None]

DOCUMENT = "Document"  # The page that shows one contract.
_WAY_ON = MatterDamaged | MatterOutOfReach | MatterReadOnly


class ReviewState(QObject):
    matter_changed = Signal()
    page_changed = Signal()
    files_changed = Signal()
    contract_changed = Signal()  # Another file, or a new snapshot of the same one.
    glimpsed = Signal(object)  # The pages of a PDF, ahead of its contract.
    setting_changed = Signal()
    filter_changed = Signal()
    listing_changed = Signal()
    current_changed = Signal(bool)  # Whether to scroll the page to it.
    progressed = Signal()
    undo_changed = Signal()
    models_changed = Signal()  # The library. When the clause types change too, so does the matter.
    taught = Signal()
    added = Signal()  # The file on screen is one that the lawyer has just opened.
    said = Signal(str)  # A passing word for the status bar.
    noticed = Signal(str)  # Trouble in the background.
    refused = Signal(str, str)  # What was not done, and why.
    troubled = Signal(str, object)  # What was not done, if anything, and a trouble that has a way on.
    crashed = Signal(object)
    _posted = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.review: Review | None = None
        self.file: FileEntry | None = None
        self.contract: OpenContract | None = None
        self.listing: Listing | None = None
        self.key: str | None = None
        self.setting = DEFAULT_RECALL
        self.filter = Filter()
        self.page = DOCUMENT
        self._wanted: str | None = None  # A highlight in a contract that is still on its way.
        self._source = object()  # Marks the events of the open matter, so that a closed one's cannot land.
        self.opening: Future[Review] | None = None
        self._prepared: tuple[OpenContract, int, Listing] | None = None
        self._files_stale = False
        self.aside = ThreadPoolExecutor(2, "aside").submit  # For sums too long for the window's thread.
        self._inbox: deque[Callable[[], object]] = deque()
        self._posted.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    @property
    def highlight(self) -> Highlight | None:
        return self.contract.highlight(self.key) if self.contract and self.key else None

    @property
    def files(self) -> Sequence[FileEntry]:
        return self.review.files if self.review else ()

    def kind(self, clause: str) -> ClauseType | None:
        types = self.review.models.types if self.review else ()
        return next((kind for kind in types if kind.name == clause), None)

    def nearest(self, clause: str) -> Sequence[Highlight]:
        return self.contract.candidates(clause, self.setting) if self.contract else ()

    def when_done(
        self,
        future: Future[T],
        failure: str,
        then: Callable[[T], object] | None = None,
        otherwise: Callable[[], object] | None = None,
        owner: QObject | None = None,
    ) -> None:
        """Calls back in the window's thread, if `owner` is still there. An error is headed `failure`."""
        source = self._source

        def finish() -> None:
            error, wanted = future.exception(), source is self._source and isValid(owner or self)
            if error is None:
                if then and wanted:
                    then(future.result())
                return
            if isinstance(error, _WAY_ON):
                self.troubled.emit(failure, error)
            elif isinstance(error, UserError):
                self.refused.emit(failure, str(error))
            elif not isinstance(error, Cancelled):
                self.crashed.emit(error)
            if otherwise and wanted:
                otherwise()

        future.add_done_callback(lambda _: self.post(finish))

    def post(self, call: Callable[[], object]) -> None:
        """Safe from any thread."""
        self._inbox.append(call)
        self._posted.emit()

    def _deliver(self) -> None:
        while self._inbox:
            self._inbox.popleft()()
        if self._files_stale:
            self._files_stale = False
            self.files_changed.emit()

    def open_matter(
        self,
        opener: Callable[[Listener], Future[Review]],
        then: Callable[[], object] | None = None,
        otherwise: Callable[[], object] | None = None,
    ) -> None:
        """The matter that is open stays so until the new one has opened."""
        if self.opening:
            return
        source = object()
        self.opening = opener(partial(self._listen, source))

        def opened(review: Review) -> None:
            self.opening = None
            self._let_go()
            self.review, self._source, self.setting = review, source, review.setting
            self.set_filter(Filter(**review.view.get("filter", {})))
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

        self.when_done(self.opening, "The matter was not opened.", opened, failed)

    def close(self) -> None:
        if self.opening and not self.opening.exception():
            with suppress(UserError):  # Nothing was done in it.
                self.opening.result().close()
        self.opening = None
        self._let_go()
        self._inbox.clear()

    def put_away(self) -> None:
        """Closes the matter, and leaves the window open with none."""
        self._let_go()
        for signal in (self.matter_changed, self.files_changed, self.undo_changed, self.progressed):
            signal.emit()

    def _let_go(self) -> None:
        self._source, self._prepared = object(), None
        self._see(None, None)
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
            self.when_done(self.review.add(paths, show=True), "Nothing was added.", show_first)

    @property
    def file_id(self) -> int | None:
        return self.file.id if self.file else None

    def show(self, file_id: int, key: str | None = None) -> None:
        if file_id == self.file_id:
            if key:
                self.choose(key)
        elif self.review and (entry := self.review.file(file_id)):
            self._see(entry, None)
            self._wanted = key
            self.review.show(file_id)

    def turn_to(self, page: str) -> None:
        if page != self.page:
            self.page = page
            self.page_changed.emit()

    def choose(self, key: str | None, reveal: bool = True) -> None:
        self.key = key
        self.current_changed.emit(reveal)

    def set_setting(self, setting: int) -> None:
        if not self.review or setting == self.setting:
            return
        current = self.highlight
        if current and setting < current.level <= self.setting:
            self.key = None
        self.setting = setting
        self.review.set_setting(setting)
        self._list()
        self.setting_changed.emit()

    def set_filter(self, wanted: Filter) -> None:
        self.filter = wanted if not wanted.clause or self.kind(wanted.clause) else Filter()
        if self.review:
            self.review.remember_view(filter=asdict(self.filter))
        self.filter_changed.emit()

    def _list(self) -> None:
        prepared = self._prepared
        if prepared and prepared[:2] == (self.contract, self.setting):
            self.listing = prepared[2]
        else:
            self.listing = self.contract.at(self.setting) if self.contract else None
        self.listing_changed.emit()

    def _see(self, file: FileEntry | None, contract: OpenContract | None) -> None:
        arriving = contract is not None and self.contract is None
        self.file, self.contract = file, contract
        wanted = None
        if arriving:
            wanted, self._wanted = self._wanted, None
        if contract and arriving:
            self.key = wanted or (contract.place or {}).get("key")
        if not self.highlight:
            self.key = None
        self.contract_changed.emit()
        self._list()
        if arriving:
            self.current_changed.emit(wanted is not None)

    def _listen(self, source: object, event: Any) -> None:
        """Runs in the background, which is where a long contract's list is best worked out."""
        if isinstance(event, events.FileShown) and event.contract:
            setting = self.setting
            listing = event.contract.at(setting)
            listing.passage_of("")
            self._prepared = event.contract, setting, listing
        self.post(partial(self._hear, source, event))

    def _hear(self, source: object, event: Any) -> None:
        if source is not self._source:
            return
        match event:
            case events.FileShown() | events.FirstPagesReady() if (
                self.review and event.file.id == self.review.current
            ):
                if event.file.id != self.file_id:  # It was just added, and is ready before word of that.
                    self._see(event.file, None)
                if isinstance(event, events.FileShown):
                    self._see(event.file, event.contract)
                elif not self.contract:
                    self.glimpsed.emit(event)
            case events.FilesChanged():
                self._files_stale = True
                if self.file and (gone := self.file.id) in event.removed:
                    self._see(None, None)
                    if ids := [each.id for each in self.files]:
                        self.show(next((each for each in ids if each > gone), ids[-1]))
            case events.ScanProgress():
                self.progressed.emit()
            case events.UndoChanged():
                self.undo_changed.emit()
            case events.ModelsChanged():
                self.models_changed.emit()
                if event.types:
                    self.set_filter(self.filter)
                    self.matter_changed.emit()
            case events.TrainingChanged():
                self.taught.emit()
            case events.Notice():
                self.noticed.emit(event.message)
                if isinstance(event.error, _WAY_ON):
                    self.troubled.emit("", event.error)
            case events.Crashed():
                self.crashed.emit(event.error)
