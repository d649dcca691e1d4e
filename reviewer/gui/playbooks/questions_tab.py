"""The questions that a playbook adds to those that every contract is asked."""

from PySide6.QtWidgets import QWidget

from reviewer.answers.questions import Question
from reviewer.gui.common.row_list import ListRow, RowList
from reviewer.gui.common.widgets import STRETCH, button, column, label, row
from reviewer.gui.grid.questions import KIND_NAMES, QuestionEditor
from reviewer.gui.window.review_state import ReviewState


class QuestionsTab(QWidget):
    def __init__(self, review_state: ReviewState, questions: tuple[Question, ...]) -> None:
        super().__init__()
        self._review_state, self.questions = review_state, list(questions)
        self.list = RowList("Questions", self._describe)
        self.list.setFrameShape(RowList.Shape.StyledPanel)
        self._needing_one = button("C&hange…", self._change), button("&Remove", self._remove)
        hint = label(
            "Every contract is asked its dates, its law and who may do what. Add any other questions here.",
            "muted",
            wrap=True,
        )
        tools = row(button("&Add a question…", self._add), *self._needing_one, STRETCH)
        self.setLayout(column(hint, self.list, tools, margins=(8, 8, 8, 8)))
        self.list.doubleClicked.connect(self._change)
        self._show(0)

    def _describe(self, number: int) -> ListRow:
        question = self.questions[number]
        detail = question.asks or " / ".join(question.choices)
        return ListRow(question.label, KIND_NAMES[question.kind], detail, more=(question.asks,))

    def _show(self, number: int) -> None:
        last = len(self.questions) - 1
        self.list.show_rows(len(self.questions), min(number, last) if self.questions else None)
        for each in self._needing_one:
            each.setEnabled(bool(self.questions))

    def _put(self, number: int, question: Question) -> None:
        self.questions[number : number + 1] = [question]
        self._show(number)

    def _add(self) -> None:
        QuestionEditor(self, self._review_state, then=lambda new: self._put(len(self.questions), new)).open()

    def _change(self) -> None:
        number = self.list.currentIndex().row()
        old = self.questions[number]
        QuestionEditor(self, self._review_state, old, lambda new: self._put(number, new)).open()

    def _remove(self) -> None:
        number = self.list.currentIndex().row()
        del self.questions[number]
        self._show(number)
