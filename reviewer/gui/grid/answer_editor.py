"""The form in which one answer is typed."""

from PySide6.QtWidgets import QLineEdit, QPlainTextEdit, QWidget

from reviewer.gui.common.widgets import label
from reviewer.gui.grid.forms import Form
from reviewer.gui.window.review_state import ReviewState
from reviewer.matter.answering import answer_edits
from reviewer.matter.answering.shown_answers import ShownAnswer
from reviewer.matter.file_entry import FileEntry

_EXAMPLES = {
    "date": "31 Mar 2027",
    "period": "90 days",
    "parties": "Names with “;” between them, “both” or “nobody”",
}


class AnswerEditor(Form):
    def __init__(
        self, parent: QWidget, review_state: ReviewState, file: FileEntry, answer: ShownAnswer
    ) -> None:
        self._file_id, self._question = file.id, answer.question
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
            label(file.display_name, "muted", wrap=True),
            self.field,
        )
        super().__init__(parent, review_state, "Answer", *parts, verb="Save answer")

    def save(self) -> None:
        typed = self.field.text() if isinstance(self.field, QLineEdit) else self.field.toPlainText()
        if review := self._review_state.review:
            self.commit(
                review.edit(self._file_id, answer_edits.correct_answer, self._question, typed.strip())
            )
