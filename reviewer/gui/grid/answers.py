"""Answering a question, or correcting a proposed answer, from its cell."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit, QMenu, QPlainTextEdit, QWidget

from reviewer.gui.common.widgets import label, offer
from reviewer.gui.document.decision_actions import saving
from reviewer.gui.grid.forms import Form
from reviewer.gui.grid.table_view import GridTableView
from reviewer.gui.window.review_state import ReviewState
from reviewer.matter.grid import GridRow
from reviewer.matter.shown_answers import ShownAnswer

_EXAMPLES = {
    "date": "31 Mar 2027",
    "period": "90 days",
    "parties": "Names with “;” between them, “both” or “nobody”",
}


def ask_answer(sheet: GridTableView, review_state: ReviewState, row: GridRow, answer: ShownAnswer) -> None:
    """Offers a question's choices under the cursor, or opens a form to type its answer in."""
    question = answer.question
    if question.kind not in ("choice", "yes_no"):
        AnswerEditor(sheet, review_state, row, answer).open()
        return

    def save(choice: str) -> None:
        if review := review_state.review:
            saving(review_state, review.correct_answer(row.file.id, question, choice))

    menu = QMenu(sheet)
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    for choice in question.choices or ("yes", "no"):
        offer(menu, choice, partial(save, choice), answer.settled and choice == answer.value)
    if answer.settled:
        menu.addSeparator()
        offer(menu, "Clear my answer", partial(save, ""))
    menu.popup(sheet.below_cursor())


class AnswerEditor(Form):
    def __init__(self, parent: QWidget, review_state: ReviewState, row: GridRow, answer: ShownAnswer) -> None:
        self._file_id, self._question = row.file.id, answer.question
        text = answer.earlier if answer.value is None else answer.text
        self.field: QLineEdit | QPlainTextEdit
        if self._question.kind == "text":
            self.field = QPlainTextEdit(text, tabChangesFocus=True)
        else:
            example = _EXAMPLES.get(self._question.kind, ", ".join(self._question.choices))
            self.field = QLineEdit(text, placeholderText=example)
        self.field.setAccessibleName(self._question.label)
        parts = (
            label(self._question.asks or self._question.label, "strong", wrap=True),
            label(row.name, "muted", wrap=True),
            self.field,
        )
        super().__init__(parent, review_state, "Answer", *parts, verb="Save answer")

    def save(self) -> None:
        typed = self.field.text() if isinstance(self.field, QLineEdit) else self.field.toPlainText()
        if review := self._review_state.review:
            self.commit(review.correct_answer(self._file_id, self._question, typed.strip()))
