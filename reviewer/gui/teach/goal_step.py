"""The first step: what to teach."""

from collections.abc import Callable, Iterable

from PySide6.QtWidgets import QButtonGroup

from reviewer.app.models.kinds.table import KINDS
from reviewer.app.review import Review
from reviewer.gui.common.widgets import STRETCH, column, label
from reviewer.gui.teach.steps import ExamplesStep, Step, WizardChoices, option
from reviewer.gui.window.review_state import ReviewState


class GoalStep(Step):
    title = "What do you want to teach?"

    def __init__(
        self, review_state: ReviewState, review: Review, draft: WizardChoices, steps: Iterable[ExamplesStep]
    ) -> None:
        super().__init__(review_state, review, draft)
        group = QButtonGroup(self)
        options = {step.kind.name: option(group, *step.goal) for step in steps}
        self.choices = {name: choice for name, (choice, _) in options.items()}
        self.choices[draft.kind.name].setChecked(True)
        privacy = label(
            "Your examples never leave this computer. A model belongs to this matter until you share it, "
            "and never changes a decision that you have made.",
            "muted",
            wrap=True,
        )
        self.setLayout(column(*(layout for _, layout in options.values()), STRETCH, privacy, gap=20))

    def enter(self) -> None:
        self.choices[self.draft.kind.name].setFocus()

    def leave(self, then: Callable[[], None]) -> None:
        self.draft.kind = next(KINDS[name] for name, choice in self.choices.items() if choice.isChecked())
        then()
