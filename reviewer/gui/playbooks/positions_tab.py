"""A playbook's positions: the list of them, and the form for one."""

from collections.abc import Callable, Iterable, Sequence
from uuid import uuid4

from PySide6.QtWidgets import QFormLayout, QLineEdit, QPlainTextEdit, QWidget

from reviewer.answers.positions.judge import describe_need
from reviewer.answers.positions.position import (
    CAP,
    IMPORTANCES,
    TESTS_WITH_VALUE,
    Position,
    checked_position,
    questions_by_id,
    subject_label,
    tests_for,
)
from reviewer.answers.questions import Question
from reviewer.answers.values import format_value
from reviewer.errors import UserError
from reviewer.gui.common.row_list import ListRow, RowList
from reviewer.gui.common.widgets import STRETCH, button, choice, column, label, row
from reviewer.gui.grid.forms import Form
from reviewer.gui.window.review_state import ReviewState
from reviewer.matter.wording import count, spelled

_EXAMPLES = {
    "date": "31 Mar 2027",
    "period": "12 months",
    "place": "New York; Delaware",
    "yes_no": "yes",
    CAP: "12 months' fees, or $500,000",
}


class PositionsTab(QWidget):
    def __init__(
        self,
        review_state: ReviewState,
        positions: Sequence[Position],
        questions: Callable[[], Iterable[Question]],
        types: Iterable[str],
    ) -> None:
        """`questions` returns those that the playbook adds, as they now stand."""
        super().__init__()
        self._review_state, self.positions = review_state, list(positions)
        self._questions, self._types = questions, tuple(types)
        self.list = RowList("Positions", self._describe)
        self.list.setFrameShape(RowList.Shape.StyledPanel)
        self._needing_one = button("C&hange…", self.change), button("&Remove", self._remove)
        hint = label(
            "Say what you can accept, and what wording to propose instead. Each contract then opens on "
            "its verdicts.",
            "muted",
            wrap=True,
        )
        tools = row(button("&Add a position…", self.add), *self._needing_one, STRETCH)
        self.setLayout(column(hint, self.list, tools, margins=(8, 8, 8, 8)))
        self.list.doubleClicked.connect(self.change)
        self.list.entered.connect(self.change)
        self._show(0)

    def add(self) -> None:
        self._edit(len(self.positions), None)

    def change(self) -> None:
        number = self.list.currentIndex().row()
        self._edit(number, self.positions[number])

    def _edit(self, number: int, old: Position | None) -> None:
        def put(position: Position) -> None:
            self.positions[number : number + 1] = [position]
            self._show(number)
            self.list.bring_into_view(number)

        PositionEditor(self, self._review_state, old, self._questions(), self._types, put).open()

    def _describe(self, number: int) -> ListRow:
        position = self.positions[number]
        question = questions_by_id(self._questions()).get(position.subject)
        has = ["has wording"] * bool(position.wording)
        has += [count(len(position.fallbacks), "fallback")] * bool(position.fallbacks)
        name = subject_label(position.subject, question)
        return ListRow(
            name if question else spelled(name),
            position.importance,
            " · ".join([describe_need(position, question).rstrip("."), *has]),
            strong=True,
            more=(position.wording, position.note),
        )

    def _show(self, number: int) -> None:
        last = len(self.positions) - 1
        self.list.show_rows(len(self.positions), min(number, last) if self.positions else None)
        for each in self._needing_one:
            each.setEnabled(bool(self.positions))

    def _remove(self) -> None:
        number = self.list.currentIndex().row()
        del self.positions[number]
        self._show(number)


class PositionEditor(Form):
    def __init__(
        self,
        parent: QWidget,
        review_state: ReviewState,
        old: Position | None,
        questions: Iterable[Question],
        types: Iterable[str],
        then: Callable[[Position], object],
    ) -> None:
        self._old = old = old or Position(uuid4().hex[:8], CAP, "at least")
        self._asked, self._then = questions_by_id(questions), then
        self.subject, self.test = choice("What it is about", 28), choice("Test", 12)
        for id, question in self._asked.items():
            self.subject.addItem(subject_label(id, question), id)
        self.subject.insertSeparator(self.subject.count())
        for name in sorted({*types, old.subject}.difference(self._asked)):
            self.subject.addItem(f"{spelled(name)} (clause)", name)
        self.subject.setCurrentIndex(self.subject.findData(old.subject))
        shown = (format_value(self._question, each) for each in old.expected) if self._question else ()
        self.expected = QLineEdit("; ".join(shown))
        self.expected.setAccessibleName("The limit, or the acceptable answers with semicolons between them")
        self.importance = choice("Importance", 12)
        self.importance.addItems(IMPORTANCES)
        self.importance.setCurrentText(old.importance)
        self.wording = _text_box("Preferred wording", old.wording, 4)
        self.fallbacks = _text_box("Fallbacks", "\n\n".join(map(_on_one_line, old.fallbacks)), 5)
        self.fallbacks.setPlaceholderText("One to a paragraph, the best first. They stay with us until used.")
        self.comment = _text_box("Comment for the other side", old.comment, 2)
        self.note = _text_box("Internal note", old.note, 2)
        self.note.setPlaceholderText("The other side never sees this.")
        test = row(self.test, self.expected, STRETCH)
        test.setStretch(1, 1000)
        hint = "[us], [them] and terms such as [Fees] become the contract’s own names and defined terms."
        fields = QFormLayout()
        fields.addRow("&About", self.subject)
        fields.addRow("Must be", test)
        fields.addRow("Importance", row(self.importance, STRETCH))
        fields.addRow("&Wording", self.wording)
        fields.addRow("", label(hint, "small", wrap=True))
        fields.addRow("&Fallbacks", self.fallbacks)
        fields.addRow("&Comment for them", self.comment)
        fields.addRow("Internal &note", self.note)
        super().__init__(parent, review_state, "Position", fields, verb="Keep position")
        self._offer_tests(old.test)
        self.subject.currentIndexChanged.connect(lambda: self._offer_tests(self.test.currentText()))
        self.test.currentIndexChanged.connect(self._ask_for_value)
        self.resize(680, 520)

    @property
    def _question(self) -> Question | None:
        return self._asked.get(self.subject.currentData())

    def _offer_tests(self, wanted: str) -> None:
        self.test.clear()
        self.test.addItems(tests_for(self._question))
        self.test.setCurrentText(wanted)
        self._ask_for_value()

    def _ask_for_value(self) -> None:
        self.expected.setEnabled(self.test.currentText() in TESTS_WITH_VALUE)
        self.expected.setVisible(self.expected.isEnabled())
        question, example = self._question, ""
        if question and self.expected.isEnabled():
            example = "; ".join(question.choices) or _EXAMPLES.get(
                question.id, _EXAMPLES.get(question.kind, "")
            )
        self.expected.setPlaceholderText(example)

    def save(self) -> None:
        as_written = {_on_one_line(each): each for each in self._old.fallbacks}
        lines = (line.strip() for line in self.fallbacks.toPlainText().split("\n"))
        position = Position(
            self._old.id,
            self.subject.currentData(),
            tests_for(self._question)[self.test.currentIndex()],
            tuple(self.expected.text().split(";")) if self.expected.isEnabled() else (),
            IMPORTANCES[self.importance.currentIndex()],
            self.wording.toPlainText().strip(),
            tuple(as_written.get(line, line) for line in lines if line),
            self.comment.toPlainText().strip(),
            self.note.toPlainText().strip(),
        )
        try:
            self._then(checked_position(position, self._question))
        except UserError as error:
            self.refuse(str(error))
        else:
            self.done(Form.DialogCode.Accepted)


def _on_one_line(words: str) -> str:
    return " ".join(words.split())


def _text_box(name: str, text: str, lines: int) -> QPlainTextEdit:
    box = QPlainTextEdit()
    box.setPlainText(text)
    box.setAccessibleName(name)
    box.setTabChangesFocus(True)
    box.setMinimumHeight(2 * box.fontMetrics().lineSpacing() + 12)
    box.setMaximumHeight(lines * box.fontMetrics().lineSpacing() * (1 + (lines > 2)) + 12)
    return box
