"""Answering a question, or correcting a proposed answer, from its cell."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMenu

from reviewer.gui.common.widgets import offer
from reviewer.gui.document.decision_actions import saving
from reviewer.gui.grid.answer_editor import AnswerEditor
from reviewer.gui.grid.table_view import GridTableView
from reviewer.gui.window.review_state import ReviewState
from reviewer.matter.answering import answer_edits
from reviewer.matter.answering.shown_answers import ShownAnswer
from reviewer.matter.grid import GridRow


def ask_answer(sheet: GridTableView, review_state: ReviewState, row: GridRow, answer: ShownAnswer) -> None:
    """Offers a question's choices under the cursor, or opens a form to type its answer in."""
    question = answer.question
    if question.kind not in ("choice", "yes_no"):
        AnswerEditor(sheet, review_state, row.file, answer).open()
        return

    def save(choice: str) -> None:
        if review := review_state.review:
            saving(review_state, review.edit(row.file.id, answer_edits.correct_answer, question, choice))

    menu = QMenu(sheet)
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    for choice in question.choices or ("yes", "no"):
        offer(menu, choice, partial(save, choice), answer.settled and choice == answer.value)
    if answer.settled:
        menu.addSeparator()
        offer(menu, "Clear my answer", partial(save, ""))
    menu.popup(sheet.below_cursor())
