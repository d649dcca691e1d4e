"""The right-hand pane: filters, the list of findings, and the card about the current one."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QSplitter, QWidget

from reviewer.gui.common.widgets import Banner, ElidedLabel, button, choice, column, row
from reviewer.gui.document.clause_card import ClauseCard
from reviewer.gui.document.clause_list import ClauseList
from reviewer.gui.document.list_entries import Filter
from reviewer.gui.window.commands import Commands
from reviewer.gui.window.review_state import ReviewState
from reviewer.matter.wording import count, spelled

_STATES = ("undecided", "accepted", "rejected", "flagged")


class ClausePane(QSplitter):
    def __init__(self, review_state: ReviewState, commands: Commands, above: QWidget) -> None:
        super().__init__(Qt.Orientation.Vertical)
        self._review_state = review_state
        self.list, self.card, self.caveat = (
            ClauseList(review_state),
            ClauseCard(review_state, commands),
            Banner(),
        )
        self.types = self._choice("Clause type to list", 8)
        self.states = self._choice("Decision to list", 8)
        self.order = self._choice("Order of the list", 6)
        self.states.addItem("Any state", "")
        for state in _STATES:
            self.states.addItem(state.capitalize(), state)
        self.order.addItem("By type", False)
        self.order.addItem("By page", True)
        filters = row(self.types, self.states, self.order, gap=4, margins=(6, 5, 6, 5))
        filters.setStretch(0, 1)
        self.hidden_words, self._hidden = ElidedLabel("warning"), QWidget()
        show_all = button(
            "Show all", lambda: review_state.set_filter(Filter(by_page=review_state.filter.by_page))
        )
        hidden = row(self.hidden_words, show_all, margins=(10, 0, 6, 5))
        hidden.setStretch(0, 1)
        self._hidden.setLayout(hidden)
        self._hidden.hide()
        top = QWidget()
        top.setLayout(column(above, filters, self._hidden, self.caveat, self.list, gap=0))
        self.addWidget(top)
        self.addWidget(self.card)
        self.setHandleWidth(1)
        self.setChildrenCollapsible(False)
        self.setStretchFactor(0, 1)
        self.setSizes([440, 14 * self.fontMetrics().height()])
        self.setFocusProxy(self.list)

        review_state.matter_changed.connect(self._offer_types)
        review_state.filter_changed.connect(self._show_filter)
        review_state.listing_changed.connect(self._show_limits)
        self.list.looked_at.connect(self._show_card)
        self.list.customContextMenuRequested.connect(
            lambda point: commands.highlight_menu.popup(self.list.viewport().mapToGlobal(point))
        )
        commands.filter_type.triggered.connect(lambda: self._drop_down(self.types))
        commands.filter_state.triggered.connect(lambda: self._drop_down(self.states))
        commands.by_page.triggered.connect(
            lambda by_page: review_state.set_filter(
                Filter(review_state.filter.clause, review_state.filter.state, by_page)
            )
        )
        review_state.filter_changed.connect(lambda: commands.by_page.setChecked(review_state.filter.by_page))

    def _choice(self, name: str, letters: int) -> QComboBox:
        box = choice(name, letters)
        box.activated.connect(self._set_filter)
        return box

    def _drop_down(self, box: QComboBox) -> None:
        self.list.setFocus()
        box.showPopup()

    def _offer_types(self) -> None:
        self.types.clear()
        self.types.addItem("All types", "")
        for name in (
            sorted(kind.name for kind in self._review_state.review.card.types)
            if self._review_state.review
            else ()
        ):
            self.types.addItem(spelled(name), name)
        self.types.view().setMinimumWidth(self.types.view().sizeHintForColumn(0) + 40)
        self._show_filter()

    def _set_filter(self) -> None:
        self._review_state.set_filter(
            Filter(self.types.currentData() or "", self.states.currentData(), self.order.currentData())
        )

    def _show_filter(self) -> None:
        wanted = self._review_state.filter
        for box, value in (
            (self.types, wanted.clause),
            (self.states, wanted.state),
            (self.order, wanted.by_page),
        ):
            box.setCurrentIndex(box.findData(value))
        self._show_limits()

    def _show_limits(self) -> None:
        """Warns of whatever could make a short list look like a contract without those clauses."""
        review_state = self._review_state
        self.caveat.say(
            review_state.contract.caveat
            if review_state.contract
            else review_state.file.caveat
            if review_state.file
            else ""
        )
        highlights = review_state.listing.highlights if review_state.listing else ()
        hidden = len(highlights) - len(review_state.filter.keep(highlights))
        self.hidden_words.setText(f"The filter hides {count(hidden, 'highlight')}.")
        self._hidden.setVisible(review_state.filter.narrows)

    def _show_card(self) -> None:
        missing = self.list.missing
        self.card.show_about(missing or None, bool(missing))
