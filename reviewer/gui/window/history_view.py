"""Every decision, undo and redo, latest first, with who made it and when."""

from collections.abc import Callable, Sequence

from PySide6.QtWidgets import QComboBox, QWidget

from reviewer.app.views.history_pages import HistoryItem, HistoryPages, particulars
from reviewer.gui.common import wording
from reviewer.gui.common.card_dialogs import CardDialog
from reviewer.gui.common.card_list import PassageCard
from reviewer.gui.common.icons import icon
from reviewer.gui.common.redline import plain
from reviewer.gui.common.row_list import ListRow
from reviewer.gui.common.widgets import STRETCH, label, row
from reviewer.gui.window.review_state import DOCUMENT, ReviewState
from reviewer.matter.drafts.text_diff import Run
from reviewer.matter.wording import count, excerpt, spelled

_NOT_READ = "The history could not be read."


class HistoryView(CardDialog):
    def __init__(self, parent: QWidget, review_state: ReviewState) -> None:
        self._review_state = review_state
        self.scope, self.summary = QComboBox(), label(role="muted")
        self.scope.setAccessibleName("Whose history")
        self.scope.addItem("The whole matter", None)
        if review_state.file:
            self.scope.addItem(excerpt(review_state.file.name, 60), review_state.file.id)
        super().__init__(parent, "History", row(self.scope, self.summary, STRETCH, gap=10), self._show_there)
        self.scope.currentIndexChanged.connect(self._ask)
        self._receiver = review_state.receiver(self)
        self.finished.connect(self._drop_results)
        self._ask()

    def _drop_results(self) -> None:
        self._receiver.drop()
        self.list.receiver.drop()

    def _ask(self) -> None:
        if review := self._review_state.review:
            self._drop_results()
            asked = review.chronicle(self.scope.currentData())
            self._review_state.when_done(asked, _NOT_READ, self._show, via=self._receiver)

    def _show(self, chronicle: HistoryPages) -> None:
        def fetch(first: int, end: int, take: Callable[[Sequence[PassageCard]], None]) -> None:
            def arrived(items: list[HistoryItem]) -> None:
                take([_card(each) for each in items])

            self._review_state.when_done(
                chronicle.read(first, end), _NOT_READ, arrived, via=self.list.receiver
            )

        total = count(chronicle.length, "change")
        self.summary.setText(f"{total}, latest first" if chronicle.length else "Nothing has been decided yet")
        self.show_whole(None)
        self.list.show_cards(chronicle.length, fetch)
        self.list.choose(0)

    def _show_there(self, card: PassageCard) -> None:
        item = card.subject
        self._review_state.turn_to(DOCUMENT)
        self._review_state.show(item.file.id, next(iter(item.entry.outcome), None) if item.entry else None)


def _card(item: HistoryItem) -> PassageCard:
    file, entry = item.file, item.entry
    subject = item if file else None
    if not entry:
        words = f"{file.name}: give its password to see this." if file else ""
        return PassageCard(ListRow("A change in a locked file", icon=icon("locked")), plain(words), subject)
    lines = [f"{what}. “{' '.join(quote.split())}”" if quote else what for what, quote in particulars(entry)]
    title = f"Bulk decision: {entry.label}" if entry.bulk else entry.label
    heading = ListRow(spelled(title), f"{entry.who}, {wording.moment(entry.when)}", strong=True)
    words = " · ".join(filter(None, [file.name if file else "The whole matter", "\n".join(lines)]))
    return PassageCard(heading, (Run("plain", words),), subject)
