"""The list of findings: it follows the current highlight, and moves it."""

from PySide6.QtCore import QModelIndex, Signal

from reviewer.gui.common.row_list import ListRow, RowList
from reviewer.gui.document.entry_rows import row_for
from reviewer.gui.document.list_entries import NOT_FOUND, ListEntry, entries_of
from reviewer.gui.window.review_state import ReviewState


class ClauseList(RowList):
    looked_at = Signal()

    def __init__(self, review_state: ReviewState) -> None:
        super().__init__("Clauses", self._describe)
        self._review_state = review_state
        self.entries: list[ListEntry] = []
        self._turned: dict[str, bool] = {}  # The folds that the lawyer has opened or closed.
        self._following: set[str] = set()  # Those that are open only to show the current highlight.
        self._cursor: tuple[str, str] | None = None
        self._file_id: int | None = None
        self._moving = False
        review_state.listing_changed.connect(self._relist)
        review_state.filter_changed.connect(self._refilter)
        review_state.current_changed.connect(self._follow)
        self.chosen.connect(self._choose)
        self.clicked.connect(self._click)
        self.entered.connect(self._toggle)
        self.turned.connect(self._turn)

    @property
    def entry(self) -> ListEntry | None:
        number = self.currentIndex().row()
        return self.entries[number] if 0 <= number < len(self.entries) else None

    @property
    def missing(self) -> str:
        """Returns the type that was not found, if the cursor is on one or the list is narrowed to one."""
        review_state, entry = self._review_state, self.entry
        if entry and entry.kind == "missing":
            return entry.name
        not_found = review_state.listing.not_found if review_state.listing else ()
        return next((each.clause for each in not_found if each.clause == review_state.filter.clause), "")

    def _is_open(self, fold: str) -> bool:
        wanted = self._review_state.filter
        by_default = bool(wanted.clause) or wanted.state not in ("", "undecided")
        return fold in self._following or self._turned.get(fold, by_default)

    def _describe(self, number: int) -> ListRow:
        review_state = self._review_state
        if not (review_state.contract and review_state.listing and number < len(self.entries)):
            return ListRow("")
        entry = self.entries[number]
        kind = review_state.kind(entry.name)
        is_open = entry.fold is not None and self._is_open(entry.fold)
        return row_for(
            entry, review_state.contract, review_state.listing, is_open, kind.description if kind else ""
        )

    def _relist(self) -> None:
        review_state = self._review_state
        if review_state.file_id != self._file_id:
            self._file_id, self._cursor, self._turned, self._following = review_state.file_id, None, {}, set()
            self.scrollToTop()
        self.entries = (
            entries_of(review_state.listing, review_state.filter, self._is_open, review_state.nearest)
            if review_state.listing
            else []
        )
        short = {n for n, entry in enumerate(self.entries) if entry.kind not in ("finding", "passage")}
        self.show_rows(len(self.entries), self._cursor_row(), short)
        self.looked_at.emit()

    def _cursor_row(self) -> int | None:
        """Returns the row of the current highlight, preferring the one that the cursor was on."""
        key, best = self._review_state.key, None
        for number, entry in enumerate(self.entries):
            keys = [each.key for each in entry.highlights[: None if entry.kind == "passage" else 1]]
            if key in keys or (key is None and not keys):
                if entry.identity == self._cursor:
                    return number
                if key:
                    best = number
        return best

    def _refilter(self) -> None:
        self._turned.clear()
        self._following.clear()
        self.scrollToTop()
        self._relist()

    def _follow(self) -> None:
        if self._moving:
            return
        current = self._review_state.highlight
        self._cursor = None
        if current:
            self._following = {current.clause}
            listing = self._review_state.listing
            if listing and any(each.clause == current.clause for each in listing.not_found):
                self._following.add(NOT_FOUND)
        self._relist()
        if (number := self.currentIndex().row()) >= 0:
            for near in (min(number + 2, len(self.entries) - 1), max(number - 1, 0), number):
                self.bring_into_view(near)

    def _choose(self, number: int) -> None:
        entry = self.entries[number]
        self._cursor, self._moving = entry.identity, True
        try:
            self._review_state.choose(entry.highlights[0].key if entry.highlights else None)
        finally:
            self._moving = False
        self.looked_at.emit()

    def _click(self, index: QModelIndex) -> None:
        if self.entries[index.row()].fold:
            self._toggle(index.row())
        else:
            self._choose(index.row())  # The page may have been scrolled away since it was chosen.

    def _toggle(self, number: int) -> None:
        if fold := self.entries[number].fold:
            self._turn(number, not self._is_open(fold))
        else:
            self._choose(number)

    def _turn(self, number: int, opening: bool) -> None:
        entry = self.entries[number]
        if entry.fold and opening != self._is_open(entry.fold):
            self._turned[entry.fold], self._cursor = opening, entry.identity
            self._following.discard(entry.fold)
            self._relist()
            if opening:
                self.bring_into_view(min(number + 4, len(self.entries) - 1))
                self.bring_into_view(number)
        elif entry.inside and not opening:
            holder = next(n for n, each in enumerate(self.entries) if each.fold == entry.inside)
            self.setCurrentIndex(self.rows.index(holder))
