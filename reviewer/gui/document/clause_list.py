"""The list of clauses. It follows the current one and moves it, and the card opens in that row's place."""

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QMouseEvent, QPaintEvent
from PySide6.QtWidgets import QWidget

from reviewer.app.views.listing import SUMMARY_KEY
from reviewer.gui.common.row_list import ListRow, RowList
from reviewer.gui.document.entry_rows import row_for
from reviewer.gui.document.list_entries import WEAK, ListEntry, entries_of, folds_holding
from reviewer.gui.window.review_state import ReviewState
from reviewer.matter.listed_clauses import ListedClause


class ClauseList(RowList):
    looked_at = Signal()

    def __init__(self, review_state: ReviewState, card: QWidget) -> None:
        self._card = card
        self._card_row: int | None = None
        super().__init__("Clauses", self._describe)
        card.setParent(self.viewport())
        card.hide()
        self._review_state = review_state
        self.entries: list[ListEntry] = []
        self._opened: set[str] = set()  # The folds that are open.
        self._cursor = ""  # The key of the fold that the cursor is on, while nothing is current.
        self._seen: set[str] = set()  # The clauses whose rows have been in view.
        self._file_id: int | None = None
        review_state.listing_changed.connect(self._relist)
        review_state.current_changed.connect(self._follow)
        self.chosen.connect(self._choose)
        self.pressed.connect(self._click)  # By the release, the rows may have moved.
        self.entered.connect(self._toggle)
        self.turned.connect(self._turn)

    @property
    def entry(self) -> ListEntry | None:
        number = self.currentIndex().row()
        return self.entries[number] if 0 <= number < len(self.entries) else None

    @property
    def missing(self) -> str:
        """The type that was not found, if the cursor is on one."""
        return entry.key if (entry := self.entry) and entry.kind == "missing" else ""

    def weak_in_view(self) -> list[ListedClause]:
        """Returns the undecided weak clauses that the lawyer has had in view."""
        self._note_seen()
        listing = self._review_state.listing
        return [each for each in listing.weak_undecided if each.key in self._seen] if listing else []

    def _note_seen(self) -> None:
        first, height = self.rowAt(0), self.viewport().height()
        for number in range(first, len(self.entries)) if first >= 0 and self.isVisible() else ():
            top = self.rowViewportPosition(number)
            if top + min(self.rowHeight(number), height) > height:
                break
            if top >= 0:
                self._seen.add(self.entries[number].key)

    def paintEvent(self, event: QPaintEvent) -> None:
        self._note_seen()
        super().paintEvent(event)

    def _describe(self, number: int) -> ListRow:
        review_state = self._review_state
        if not (review_state.contract and review_state.listing and number < len(self.entries)):
            return ListRow("")
        entry = self.entries[number]
        return row_for(entry, review_state.contract, review_state.listing, entry.key in self._opened)

    def _relist(self) -> None:
        review_state, listing = self._review_state, self._review_state.listing
        if review_state.file_id != self._file_id:
            self._file_id, self._cursor, self._opened, self._seen = review_state.file_id, "", set(), set()
            self.scrollToTop()
        if listing and review_state.key:
            self._opened |= folds_holding(listing, review_state.key)
        self.entries = (
            entries_of(listing, self._opened.__contains__, review_state.highlight) if listing else []
        )
        self._close_card_row()
        short = {n for n, e in enumerate(self.entries) if e.folds or (e.clause and not e.clause.weak)}
        key = review_state.stop or self._cursor
        current = next((n for n, entry in enumerate(self.entries) if entry.key == key), None)
        self.show_rows(len(self.entries), current, short)
        self._card_row = current if current is not None and self.entries[current].kind != "fold" else None
        self.looked_at.emit()
        self.fit_card()

    def _close_card_row(self) -> None:
        if self._card_row is not None:
            one_line = self._card_row in self._short
            height = (
                self.fontMetrics().height() + 8 if one_line else self.verticalHeader().defaultSectionSize()
            )
            self.setRowHeight(self._card_row, height)
            self._card_row = None

    def fit_card(self) -> None:
        """Gives the card's row the height that the card needs, and lays the card over it."""
        if self._card_row is None:
            if self._card.isAncestorOf(self.window().focusWidget() or self):
                self.setFocus()
            self._card.hide()
            return
        width = self.viewport().width()
        height = self._card.heightForWidth(width)
        self.setRowHeight(self._card_row, height)
        self._card.setGeometry(0, self.rowViewportPosition(self._card_row), width, height)
        self._card.show()

    def viewportEvent(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Resize, QEvent.Type.LayoutRequest) and self._card_row is not None:
            self.fit_card()
            if event.type() == QEvent.Type.Resize:
                self._scroll_to_current()
        return super().viewportEvent(event)

    def _follow(self) -> None:
        if self._review_state.key:
            self._cursor = ""
        self._relist()
        self._scroll_to_current()

    def _scroll_to_current(self) -> None:
        """Shows the whole card, with a row or two round it. Weak clauses fill the view, to be skimmed."""
        if (entry := self.entry) is None:
            return
        number, last = self.currentIndex().row(), len(self.entries) - 1
        ahead = min(number + (12 if entry.inside == WEAK else 5), last)
        for near in (ahead, max(number - 1, 0), number):
            self.bring_into_view(near)

    def _choose(self, number: int) -> None:
        entry = self.entries[number]
        self._cursor = entry.key if entry.folds else ""
        self._review_state.choose(None if entry.folds else entry.key)

    def _click(self) -> None:
        if (entry := self.entry) and entry.folds:
            self._toggle(self.currentIndex().row())

    def _toggle(self, number: int) -> None:
        entry = self.entries[number]
        if entry.folds:
            self._turn(number, entry.key not in self._opened)
        else:
            self._review_state.choose(self._review_state.key)  # The page may have been scrolled away.

    def _turn(self, number: int, opening: bool) -> None:
        entry, review_state = self.entries[number], self._review_state
        if entry.clause:
            keys = [each.key for kind in entry.clause.types for each in kind.members]
            at = keys.index(review_state.key) if review_state.key in keys else 0
            review_state.choose(keys[(at + (1 if opening else -1)) % len(keys)])
        elif entry.folds and opening != (entry.key in self._opened):
            self._opened ^= {entry.key}
            self._relist()
            self.bring_into_view(min(number + 8 * opening, len(self.entries) - 1))
            self.bring_into_view(number)
        elif entry.inside and not opening:
            self._choose(next(n for n, each in enumerate(self.entries) if each.key == entry.inside))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        """Does nothing: the rows move as a card opens, so a slight drag would choose another."""

    def keyPressEvent(self, event: QKeyEvent) -> None:
        up = event.key() == Qt.Key.Key_Up and self.currentIndex().row() <= 0
        if (up or event.key() == Qt.Key.Key_Home) and self._review_state.listing:
            self._review_state.choose(SUMMARY_KEY)
        elif event.key() == Qt.Key.Key_Down and self.entries and self.entry is None:
            self._choose(0)
        else:
            super().keyPressEvent(event)

    def focusInEvent(self, event: QFocusEvent) -> None:
        QWidget.focusInEvent(self, event)  # A table would put its cursor on the first row, unasked.
        self.viewport().update()
