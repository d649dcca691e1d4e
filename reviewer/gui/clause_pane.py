"""The right-hand pane: filters, the list of findings, and the card about the current one."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QSplitter, QWidget

from reviewer.gui import wording
from reviewer.gui.clause_card import ClauseCard
from reviewer.gui.clause_list import ClauseList
from reviewer.gui.commands import Commands
from reviewer.gui.desk import Desk
from reviewer.gui.entries import Filter
from reviewer.gui.parts import Banner, Line, button, choice, column, row

_STATES = ("undecided", "accepted", "rejected", "flagged")


class ClausePane(QSplitter):
    def __init__(self, desk: Desk, commands: Commands, above: QWidget) -> None:
        super().__init__(Qt.Orientation.Vertical)
        self._desk = desk
        self.list, self.card, self.caveat = ClauseList(desk), ClauseCard(desk, commands), Banner()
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
        self.hidden_words, self._hidden = Line("warning"), QWidget()
        show_all = button("Show all", lambda: desk.set_filter(Filter(by_page=desk.filter.by_page)))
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

        desk.matter_changed.connect(self._offer_types)
        desk.filter_changed.connect(self._show_filter)
        desk.listing_changed.connect(self._show_limits)
        self.list.looked_at.connect(self._show_card)
        self.list.customContextMenuRequested.connect(
            lambda point: commands.highlight_menu.popup(self.list.viewport().mapToGlobal(point))
        )
        commands.filter_type.triggered.connect(lambda: self._drop_down(self.types))
        commands.filter_state.triggered.connect(lambda: self._drop_down(self.states))
        commands.by_page.triggered.connect(
            lambda by_page: desk.set_filter(Filter(desk.filter.clause, desk.filter.state, by_page))
        )
        desk.filter_changed.connect(lambda: commands.by_page.setChecked(desk.filter.by_page))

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
        for name in sorted(kind.name for kind in self._desk.review.card.types) if self._desk.review else ():
            self.types.addItem(wording.spelled(name), name)
        self.types.view().setMinimumWidth(self.types.view().sizeHintForColumn(0) + 40)
        self._show_filter()

    def _set_filter(self) -> None:
        self._desk.set_filter(
            Filter(self.types.currentData() or "", self.states.currentData(), self.order.currentData())
        )

    def _show_filter(self) -> None:
        wanted = self._desk.filter
        for box, value in (
            (self.types, wanted.clause),
            (self.states, wanted.state),
            (self.order, wanted.by_page),
        ):
            box.setCurrentIndex(box.findData(value))
        self._show_limits()

    def _show_limits(self) -> None:
        """Whatever could make a short list look like a contract without those clauses."""
        desk = self._desk
        self.caveat.say(desk.contract.caveat if desk.contract else desk.file.caveat if desk.file else "")
        highlights = desk.listing.highlights if desk.listing else ()
        hidden = len(highlights) - len(desk.filter.keep(highlights))
        self.hidden_words.setText(f"The filter hides {wording.count(hidden, 'highlight')}.")
        self._hidden.setVisible(desk.filter.narrows)

    def _show_card(self) -> None:
        missing = self.list.missing
        self.card.show_about(missing or None, bool(missing))
