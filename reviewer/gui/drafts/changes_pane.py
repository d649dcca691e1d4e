"""The list of a new draft's changes, beside the page on which it marks them."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from reviewer.app.matters.redraft import AlteredClause, Redraft
from reviewer.gui.common.card_list import CardList, PassageCard
from reviewer.gui.common.redline import Redline
from reviewer.gui.common.widgets import STRETCH, button, column, row
from reviewer.gui.drafts.change_cards import card_for, in_listing_order
from reviewer.gui.drafts.redline_export import export_redline
from reviewer.gui.viewer.highlights import PageMark
from reviewer.gui.viewer.view import DocumentView
from reviewer.gui.window.review_state import ReviewState
from reviewer.matter.drafts.text_diff import Run


class ChangesPane(QWidget):
    offered = Signal(bool)  # Whether the contract on screen has an earlier draft to be compared with.

    def __init__(self, review_state: ReviewState, view: DocumentView) -> None:
        super().__init__()
        self._review_state, self._view = review_state, view
        self._redraft: Redraft | None = None
        self.list, self.whole = CardList("Changes from the earlier draft", 3), Redline("The change in full")
        self._paper = self.whole.on_paper()
        self._paper.setFixedHeight(9 * self.fontMetrics().height())
        export = button("Export redline…", lambda: export_redline(self.window(), review_state))
        self.setLayout(column(self.list, self._paper, row(STRETCH, export, margins=(8, 4, 8, 6)), gap=2))
        self.setFocusProxy(self.list)
        self.list.ready.connect(self._show_change)
        self.list.entered.connect(lambda number: self._show_change(self.list.card(number)))
        view.document_changed.connect(self._mark_page)

    def show_redraft(self, redraft: Redraft | None) -> None:
        if redraft is self._redraft:
            return
        self._redraft = redraft
        entries = in_listing_order(redraft) if redraft else []
        self.list.show_cards(len(entries), lambda a, b, take: take([*map(card_for, entries[a:b])]))
        hint = (
            "Choose a change to see it in full and on the page."
            if entries
            else "The words that were read are the same."
        )
        self.whole.show_runs((Run("plain", hint),))
        self._mark_page()
        self.offered.emit(redraft is not None)

    def start(self) -> None:
        """Takes the focus, and goes to the first change unless one is chosen."""
        self.list.setFocus()
        if self.list.currentIndex().row() < 0:
            self.list.choose(0)

    def _mark_page(self) -> None:
        document, redraft = self._view.document, self._redraft
        changes = redraft.changes if redraft and document and document.text == redraft.text else ()
        self._view.set_changes(
            PageMark(span, *span, "flagged" if change.untracked else "accepted")
            for change in changes
            for span in change.spans
            if not change.aside
        )

    def _show_change(self, card: PassageCard | None) -> None:
        if not card:
            return
        entry, review_state = card.subject, self._review_state
        self.whole.show_runs((Run("plain", " ".join(card.heading.more) + "\n\n"), *entry.redline))
        self._paper.verticalScrollBar().setValue(0)
        if not isinstance(entry, AlteredClause) and entry.aside:
            self._view.jump_to_aside(entry.aside)
        elif not isinstance(entry, AlteredClause):
            start = max(entry.start - (entry.start == entry.end), 0)
            # The card beside the page must not be about a clause that has scrolled away.
            if review_state.listing and not review_state.on_summary:
                clause = review_state.listing.clause_at(start)
                review_state.choose(clause.key if clause else None, reveal=False)
            self._view.reveal(start, entry.end)
        elif review_state.contract and review_state.contract.highlight(entry.was.key):
            review_state.choose(entry.was.key)
