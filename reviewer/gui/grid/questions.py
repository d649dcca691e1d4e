"""Writing a question of one's own, for the matter or for a playbook."""

from collections.abc import Callable
from dataclasses import replace
from uuid import uuid4

from PySide6.QtWidgets import QFormLayout, QLineEdit, QWidget

from reviewer.answers.questions import Question, QuestionKind
from reviewer.cascade.findings import KEY_FACTS
from reviewer.gui.common.widgets import choice
from reviewer.gui.grid.forms import Form
from reviewer.gui.window.review_state import ReviewState
from reviewer.matter import setup
from reviewer.matter.wording import spelled

KIND_NAMES: dict[QuestionKind, str] = {
    "text": "Free text",
    "yes_no": "Yes or no",
    "choice": "One of a list",
    "choices": "Several of a list",
    "date": "A date",
    "period": "A period",
    "place": "A place",
    "parties": "Parties",
}
_LISTS = ("choice", "choices")


class QuestionEditor(Form):
    """Saves a question in the matter or, if `then` is given, passes it to that instead."""

    def __init__(
        self,
        parent: QWidget,
        review_state: ReviewState,
        old: Question | None = None,
        then: Callable[[Question], object] | None = None,
    ) -> None:
        self._old, self._then = old, then
        old = old or Question("", "")
        self.name = QLineEdit(old.label, placeholderText="Who pays for shipping?", maxLength=200)
        self.kind, self.beside = choice("Kind of answer", 20), choice("Shown beside", 20)
        for kind, words in KIND_NAMES.items():
            self.kind.addItem(words, kind)
        self.kind.setCurrentIndex(self.kind.findData(old.kind))
        self.choices = QLineEdit(" / ".join(old.choices), placeholderText="consent / notice / terminates")
        self.choices.textEdited.connect(self._make_list)
        known = [kind.name for kind in review_state.review.models.types] if review_state.review else []
        self.beside.addItem("The summary", "")
        for name in sorted({*known, *old.types}.difference(KEY_FACTS)):
            self.beside.addItem(spelled(name), name)
        self.beside.setCurrentIndex(max(self.beside.findData(next(iter(old.types), "")), 0))
        self.name.setAccessibleName("Question")
        self.choices.setAccessibleName("Choices, with a stroke between them")
        fields = QFormLayout()
        fields.addRow("&Question", self.name)
        fields.addRow("&Answer", self.kind)
        fields.addRow("C&hoices", self.choices)
        fields.addRow("Shown &beside", self.beside)
        verb = "Save question" if self._old else "Add question"
        super().__init__(parent, review_state, "Your own question", fields, verb=verb)

    def _make_list(self) -> None:
        if self.kind.currentData() not in _LISTS:
            self.kind.setCurrentIndex(self.kind.findData("choice"))

    def save(self) -> None:
        name, typed, kind = " ".join(self.name.text().split()), self.choices.text(), self.kind.currentData()
        # With spaces round the strokes, a choice can be "n/a".
        parts = typed.split(" / " if " / " in typed else "/")
        choices = tuple(dict.fromkeys(filter(None, map(str.strip, parts))))
        old = self._old or Question(uuid4().hex, "")
        if kind not in _LISTS:
            choices = old.choices if kind == old.kind else ()
        beside = self.beside.currentData()
        types = old.types if beside in old.types else (beside,) * bool(beside)
        if not name:
            self.refuse("A question needs a name.")
        elif kind in _LISTS and len(choices) < 2:
            self.refuse("A list needs at least two choices, with “ / ” between them.")
        elif self._then:
            self._then(replace(old, label=name, kind=kind, choices=choices, types=types))
            self.done(Form.DialogCode.Accepted)
        else:
            self.arrange(setup.save_question, name, choices, old.id if self._old else "", kind, types)
