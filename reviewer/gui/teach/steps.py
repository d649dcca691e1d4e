"""What the wizard's steps share."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import Future
from dataclasses import dataclass
from typing import TypeVar

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import (
    QAbstractItemView,
    QButtonGroup,
    QComboBox,
    QHeaderView,
    QLayout,
    QPlainTextEdit,
    QRadioButton,
    QTableWidget,
    QTableWidgetItem,
    QWidget,
)
from shiboken6 import isValid

from reviewer.app.models.kinds.table import QUICK_FINDER, ModelKind
from reviewer.app.review import Review
from reviewer.app.teach.training_plan import Examples
from reviewer.errors import Cancelled, UserError
from reviewer.gui.common.background import Receiver
from reviewer.gui.common.widgets import column, label, show_text, tooltip
from reviewer.gui.window.review_state import ReviewState
from reviewer.matter.wording import count

T = TypeVar("T")

REJECT_MEANS = (
    "Reject means “not this type of clause”, never “a clause I dislike”. "
    "Text that you have not decided is not taken as a wrong example."
)


@dataclass
class WizardChoices:
    """What the lawyer has chosen so far."""

    kind: ModelKind = QUICK_FINDER
    name: str = ""
    examples: Examples = ()
    taught_on: str = ""


class Step(QWidget):
    changed = Signal()  # `ready` or `verb` may have.

    title = ""
    verb = "Next"

    def __init__(self, review_state: ReviewState, review: Review, draft: WizardChoices) -> None:
        super().__init__()
        self.review_state, self.review, self.draft = review_state, review, draft
        self.problem = label(role="bad", wrap=True)
        self.problem.hide()
        self._receivers: dict[str, Receiver] = defaultdict(lambda: Receiver(self))

    @property
    def ready(self) -> bool:
        return True

    def enter(self) -> None:
        """Called when the step comes into view."""

    def leave(self, then: Callable[[], None]) -> None:
        """Called on Next. Calls `then` once the wizard may move on."""
        then()

    def await_(self, topic: str, future: Future[T], then: Callable[[T], object]) -> None:
        """Passes the result to `then`, unless a later one on `topic` is awaited. Shows any error here."""
        self.forget(topic)
        show_text(self.problem, "")

        def land(_: object) -> None:
            if (error := future.exception()) is None:
                then(future.result())
            elif isinstance(error, UserError):
                show_text(self.problem, str(error))
            elif not isinstance(error, Cancelled):
                self.review_state.crashed.emit(error)
            if isValid(self):
                self.changed.emit()

        self._receivers[topic].expect(future, land)
        self.changed.emit()

    def awaits(self, topic: str) -> bool:
        return self._receivers[topic].busy

    def forget(self, topic: str) -> None:
        self._receivers[topic].drop()


class ExamplesStep(Step):
    """The second step, which gathers the examples for one kind of model. The first step offers each."""

    kind: ModelKind
    goal: tuple[str, str]  # Its choice in the first step, and the explanation beneath.


def option(group: QButtonGroup, title: str, words: str) -> tuple[QRadioButton, QLayout]:
    """Returns a radio button, and a layout with its explanation beneath it."""
    choice, explanation = QRadioButton(title), label(words, "muted", wrap=True)
    choice.setStyleSheet("font-weight: 600")
    choice.setAccessibleDescription(words)
    group.addButton(choice)
    return choice, column(choice, indented(explanation), gap=2)


def indented(part: QWidget) -> QWidget:
    """Returns the widget, set in to line up with the words of a radio button or check box above it."""
    part.setContentsMargins(22, 0, 0, 0)
    return part


def panel(*parts: QWidget | QLayout | None, gap: int = 8) -> QWidget:
    """Returns a widget that shows and hides the parts together."""
    made = QWidget()
    made.setLayout(column(*parts, gap=gap))
    return made


def drop_down(name: str) -> QComboBox:
    box = QComboBox()
    box.setAccessibleName(name)
    box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    box.setMinimumContentsLength(10)
    return box


def reading_box(name: str) -> QPlainTextEdit:
    box = QPlainTextEdit(readOnly=True)
    box.setAccessibleName(name)
    box.setTabChangesFocus(True)
    return box


class ReadOnlyTable(QTableWidget):
    """A table to read. Its first column takes the spare room."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self.setTabKeyNavigation(False)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setAlternatingRowColors(True)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 8)
        self.horizontalHeader().setHighlightSections(False)
        self.horizontalHeader().setMinimumSectionSize(self.fontMetrics().horizontalAdvance("0" * 13))
        self.horizontalHeader().setDefaultAlignment(
            Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
        )

    def fill(self, header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
        lines = list(rows)
        self.setColumnCount(len(header))
        self.setRowCount(len(lines))
        self.setHorizontalHeaderLabels(list(header))
        for number, line in enumerate(lines):
            for place, text in enumerate(line):
                item = QTableWidgetItem(text)
                item.setToolTip(tooltip(text) if len(text) > 30 else "")
                self.setItem(number, place, item)
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Interactive)
        self.resizeColumnsToContents()
        self.horizontalHeader().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)


def duration(seconds: float) -> str:
    if seconds < 50:
        return "a few seconds" if seconds < 10 else "less than a minute"
    minutes = round(seconds / 60)
    return f"about {count(minutes, 'minute')}" if minutes < 100 else f"about {seconds / 3600:.1f} hours"
