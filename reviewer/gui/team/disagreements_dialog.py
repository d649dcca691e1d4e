"""Lists what two lawyers changed differently, for a choice. It stays open beside the contract."""

import time
from functools import partial

from PySide6.QtWidgets import QApplication, QFrame, QWidget

from reviewer.app.review import Review
from reviewer.app.views.listing import SUMMARY_KEY
from reviewer.gui.common.dialogs import Dialog
from reviewer.gui.common.row_list import ListRow, RowList
from reviewer.gui.common.widgets import STRETCH, button, column, label, literal, row, scrolled
from reviewer.gui.common.wording import moment
from reviewer.gui.window.review_state import DOCUMENT, ReviewState
from reviewer.matter.file_entry import FileEntry
from reviewer.matter.team.disagreements import Disagreement, Side
from reviewer.matter.wording import count, excerpt

Listed = list[tuple[FileEntry | None, Disagreement]]


class DisagreementsDialog(Dialog):
    def __init__(self, parent: QWidget, review_state: ReviewState, review: Review, listed: Listed) -> None:
        self._review_state, self._review, self._listed = review_state, review, listed
        self._heading, self._chosen_at = label(role="strong"), 0.0
        self.list = RowList("Disagreements", self._describe)
        self.list.setFrameShape(RowList.Shape.StyledPanel)
        self._detail = scrolled(QWidget(), "The two sides")
        body = row(self.list, self._detail, gap=14)
        body.setStretch(0, 2)
        body.setStretch(1, 3)
        super().__init__(parent, "Disagreements", self._heading, body)
        self.list.chosen.connect(self._show_sides)
        self.list.entered.connect(self._go_to)
        self.resize(820, 340)
        self.show_listed(listed)

    def show_listed(self, listed: Listed) -> None:
        self._listed, number = listed, min(max(self.list.currentIndex().row(), 0), len(listed) - 1)
        self._heading.setText(f"{count(len(listed), 'disagreement')} to settle" if listed else "All settled.")
        self.list.show_rows(len(listed), number if listed else None)
        self._show_sides(number)

    def _describe(self, number: int) -> ListRow:
        file, each = self._listed[number]
        return ListRow(each.about, detail=file.display_name if file else "The whole matter", strong=True)

    def _show_sides(self, number: int) -> None:
        body = QWidget()
        if self._listed:
            file, each = self._listed[number]
            quote = [label(f"“{excerpt(each.quote, 400)}”", wrap=True)] if each.quote else []
            show = (
                [row(button("Show in the contract", partial(self._go_to, number)), STRETCH)] if file else []
            )
            sides = (self._side(each, side) for side in each.sides)
            body.setLayout(column(*quote, *show, *sides, STRETCH, gap=10))
        if old := self._detail.takeWidget():
            old.deleteLater()
        self._detail.setWidget(body)

    def _side(self, disagreement: Disagreement, side: Side) -> QWidget:
        signed = [f"{side.who}, {moment(side.when)}"] * bool(side.who) + [
            "Shown until you choose"
        ] * side.standing
        keep = button(literal(f"Keep {side.who}'s" if side.who else "Keep both"), lambda: choose())
        keep.setAutoDefault(False)

        def choose() -> None:
            # The second half of a double click would land on the next disagreement, unread.
            if 1000 * (time.monotonic() - self._chosen_at) < QApplication.doubleClickInterval():
                return
            self._chosen_at = time.monotonic()
            work = self._review.team.settle(disagreement, side)
            self._review_state.when_done(work, "The choice was not saved.")

        words = column(label(side.words, "strong", wrap=True), label("\n".join(signed), "muted", wrap=True))
        frame, layout = QFrame(frameShape=QFrame.Shape.StyledPanel), row(words, keep, margins=(10, 8, 10, 8))
        layout.setStretch(0, 1)
        frame.setLayout(layout)
        return frame

    def _go_to(self, number: int) -> None:
        file, each = self._listed[number]
        if file:
            self._review_state.turn_to(DOCUMENT)
            self._review_state.show(file.id, each.key or SUMMARY_KEY)
