"""The first step: what to teach."""

from collections.abc import Callable

from PySide6.QtWidgets import QButtonGroup

from reviewer.app.review import Review
from reviewer.gui.common.widgets import STRETCH, column, label
from reviewer.gui.teach.steps import Goal, Step, WizardChoices, option
from reviewer.gui.window.review_state import ReviewState

_GOALS: dict[Goal, tuple[str, str]] = {
    "find": (
        "Find a new kind of clause",
        "Name it, and say yes or no to a few passages that Reviewer suggests from this matter. "
        "A first model is ready in seconds, and it improves as you review.",
    ),
    "adapt": (
        "Adapt the built-in types to your own paper",
        "It learns from what you have accepted and rejected in this matter, and forgets nothing else. "
        "Best where many contracts come from one template.",
    ),
    "labels": (
        "Label clauses with your own labels",
        "From a spreadsheet of clauses and labels, a folder for each label, or this matter's decisions. "
        "It then labels the sections of each contract. Teaching takes minutes.",
    ),
    "tags": (
        "Tag whole documents",
        "From a folder of documents for each tag, a table, or the tags that you have confirmed in this "
        "matter. It reads all of each contract, however long, and may give it several tags.",
    ),
}


class GoalStep(Step):
    title = "What do you want to teach?"

    def __init__(self, review_state: ReviewState, review: Review, draft: WizardChoices) -> None:
        super().__init__(review_state, review, draft)
        group = QButtonGroup(self)
        options = {goal: option(group, *words) for goal, words in _GOALS.items()}
        self.choices = {goal: choice for goal, (choice, _) in options.items()}
        self.choices["find"].setChecked(True)
        privacy = label(
            "Your examples never leave this computer. A model belongs to this matter until you share it, "
            "and never changes a decision that you have made.",
            "muted",
            wrap=True,
        )
        self.setLayout(column(*(layout for _, layout in options.values()), STRETCH, privacy, gap=20))

    def enter(self) -> None:
        self.choices[self.draft.goal].setFocus()

    def leave(self, then: Callable[[], None]) -> None:
        self.draft.goal = next(goal for goal, choice in self.choices.items() if choice.isChecked())
        then()
