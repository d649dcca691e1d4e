"""A queue of the likely clauses that a colleague rejected. It stays open beside the contract."""

from PySide6.QtWidgets import QComboBox, QWidget

from reviewer.app.review import Review
from reviewer.app.team.checking import RejectedClause
from reviewer.gui.common.dialogs import Dialog
from reviewer.gui.common.row_list import ListRow, RowList
from reviewer.gui.common.widgets import STRETCH, button, label, row
from reviewer.gui.window.review_state import DOCUMENT, ReviewState
from reviewer.matter.conclusions import CHECKED
from reviewer.matter.storage.profile import lawyer_name
from reviewer.matter.team.people import mark_checked, reviewer_of
from reviewer.matter.wording import count, excerpt, spelled


class CheckDialog(Dialog):
    def __init__(
        self, parent: QWidget, review_state: ReviewState, review: Review, rejected: list[RejectedClause]
    ) -> None:
        self._review_state, self._review, self._rejected = review_state, review, rejected
        self._shown: list[RejectedClause] = []
        self.person = QComboBox()
        self.person.setAccessibleName("Whose rejections")
        self.person.addItem("Anyone else", "")
        for name in sorted({each.decisions[0].who for each in rejected}):
            self.person.addItem(name, name)
        self._total = label(role="muted")
        self.list = RowList("Likely clauses that were rejected", self._describe, lines=3)
        self.list.setFrameShape(RowList.Shape.StyledPanel)
        self._mark = button("Mark contract checked", self._mark_checked)
        self._mark.setAutoDefault(False)
        top = row(label("Likely clauses rejected by:"), self.person, STRETCH, self._total)
        hint = label(
            "Choose one to see it, and decide it afresh if need be. Checked contracts are left out.",
            "muted",
            wrap=True,
        )
        super().__init__(parent, "Check their work", top, self.list, hint)
        self.buttons.addButton(self._mark, self.buttons.ButtonRole.ActionRole)
        self.person.activated.connect(self._narrow)
        self.list.chosen.connect(self._go_to)
        review_state.files_changed.connect(self._refresh)
        self.resize(620, 290)
        self._narrow()

    def _narrow(self) -> None:
        """Lists the rejections in contracts that nobody has checked yet."""
        person, me = self.person.currentData(), lawyer_name()
        self._shown = [
            each
            for each in self._rejected
            if (each.decisions[0].who == person if person else each.decisions[0].who != me)
            and CHECKED not in each.file.conclusions
        ]
        self._total.setText(count(len(self._shown), "clause"))
        self.list.show_rows(len(self._shown), None)
        self._refresh()

    def _describe(self, number: int) -> ListRow:
        each = self._shown[number]
        best, now = each.decisions[0], self._review.file(each.file.id)
        checked = now is not None and CHECKED in now.conclusions
        return ListRow(
            ", ".join(dict.fromkeys(spelled(decision.mark.clause) for decision in each.decisions)),
            "✓ Checked" if checked else best.who,
            each.file.display_name,
            strong=True,
            subtitle=excerpt(best.mark.quote, 200),
            trailing_tone="good" if checked else "muted",
            more=(excerpt(best.mark.quote, 600), best.note),
        )

    def _refresh(self) -> None:
        number = self.list.currentIndex().row()
        file = self._review.file(self._shown[number].file.id) if number >= 0 else None
        self._mark.setEnabled(bool(file and reviewer_of(file) and CHECKED not in file.conclusions))
        self.list.viewport().update()

    def _go_to(self, number: int) -> None:
        self._review_state.turn_to(DOCUMENT)
        self._review_state.show(self._shown[number].file.id, self._shown[number].decisions[0].key)
        self._refresh()

    def _mark_checked(self) -> None:
        work = self._review.edit(self._shown[self.list.currentIndex().row()].file.id, mark_checked)
        self._review_state.when_done(work, "The contract was not marked checked.")
