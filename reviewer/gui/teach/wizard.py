"""The five steps of teaching, in a window that leaves the review usable."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QLabel, QPushButton, QStackedWidget, QWidget

from reviewer.app.review import Review
from reviewer.gui.common.widgets import STRETCH, button, column, label, row
from reviewer.gui.teach.adapting_step import AdaptingStep
from reviewer.gui.teach.effort_step import EffortStep
from reviewer.gui.teach.finding_step import FindingStep
from reviewer.gui.teach.goal_step import GoalStep
from reviewer.gui.teach.labels_step import LabelsStep
from reviewer.gui.teach.result_step import ResultStep
from reviewer.gui.teach.steps import Step, WizardChoices
from reviewer.gui.teach.tags_step import TagsStep
from reviewer.gui.teach.training_step import TrainingStep
from reviewer.gui.viewer.view import DocumentView
from reviewer.gui.window.review_state import ReviewState

_NAMES = ("What to teach", "Examples", "Options", "Teaching", "Result")
_TRAINING, _RESULT = 3, 4


class Wizard(QDialog):
    def __init__(
        self, parent: QWidget, review_state: ReviewState, review: Review, view: DocumentView
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle("Teach Reviewer")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._review_state, self._review, self._draft, self._number = review_state, review, WizardChoices(), 0
        shared = review_state, review, self._draft
        self.training, self.outcome = TrainingStep(*shared), ResultStep(*shared)
        self.finding, self.labels = FindingStep(*shared, view), LabelsStep(*shared)
        self.tags = TagsStep(*shared)
        examples = self.finding, AdaptingStep(*shared), self.labels, self.tags
        self._examples = {step.kind: step for step in examples}
        self.goal, self.effort = GoalStep(*shared, examples), EffortStep(*shared)
        self._stack = QStackedWidget()
        for step in (self.goal, *self._examples.values(), self.effort, self.training, self.outcome):
            self._stack.addWidget(step)
            step.changed.connect(self._enable)
        self._title = label(role="title")
        self._trail = [QLabel(f"{number}  {name}") for number, name in enumerate(_NAMES, 1)]
        self.back = button("Back", self._go_back)
        self.next = button("Next", lambda: self.step.leave(self._go_on))
        trail = row(*self._trail, STRETCH, gap=22)
        buttons = row(button("Close", self.close), STRETCH, self.back, self.next)
        self.setLayout(column(trail, self._title, self._stack, buttons, gap=12, margins=(20, 14, 20, 14)))
        for each in self.findChildren(QPushButton):
            each.setAutoDefault(False)
        for each in (self.back, self.next):
            each.setMinimumWidth(84)
        self.resize(860, 560)
        self.finished.connect(self._stop_background)
        review_state.taught.connect(self._follow)
        self._turn_to(0)
        self._follow()

    @property
    def step(self) -> Step:
        steps = self.goal, self._examples[self._draft.kind], self.effort, self.training, self.outcome
        return steps[self._number]

    def name_new_type(self, name: str) -> None:
        """Goes on to the examples of a clause type with this name, unless something else is under way."""
        if self._number == 0:
            self._draft.kind = self.finding.kind
            self._turn_to(1)
            self.finding.name.setEditText(name)

    def _turn_to(self, number: int) -> None:
        self._number = number
        self._stack.setCurrentWidget(self.step)
        for place, mark in enumerate(self._trail):
            mark.setProperty("role", "key" if place == number else "muted")
            mark.style().polish(mark)
        self.step.enter()
        self._title.setText(self.step.title)
        self._enable()

    def _enable(self) -> None:
        self.next.setText(self.step.verb)
        self.next.setEnabled(self.step.ready)
        # While a name is being typed, Enter is for the name.
        self.next.setDefault(self.step is not self.finding or self.step.ready)
        self.next.setVisible(self._number != _TRAINING)
        finished = self._review.teacher.state.phase == "done"
        self.back.setVisible(0 < self._number < _TRAINING or finished)
        self.back.setText("Teach another" if self._number == _RESULT else "Back")

    def _go_back(self) -> None:
        if self._number == _RESULT:
            self._review.teacher.dismiss()
        else:
            self._turn_to(self._number - 1)

    def _go_on(self) -> None:
        if self._number == _RESULT:
            self.close()
        else:
            self._review.example_source.rest()
            self._turn_to(self._number + 1)

    def _follow(self) -> None:
        """Turns to the step that matches the state of training."""
        state = self._review.teacher.state
        if state.phase != "idle":
            self._turn_to(_RESULT if state.models else _TRAINING)
        elif self._number >= _TRAINING:
            self._turn_to(0)

    def _stop_background(self) -> None:
        self._review_state.taught.disconnect(self._follow)
        self._review.example_source.rest()
