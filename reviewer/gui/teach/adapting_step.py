"""The examples for adapting the built-in types: the decisions made so far."""

from reviewer.app.models.kinds.table import ADAPTER
from reviewer.app.review import Review
from reviewer.app.teach.examples_from_decisions import MatterExamples
from reviewer.gui.common.widgets import STRETCH, column, label, show_text
from reviewer.gui.teach.steps import REJECT_MEANS, ExamplesStep, ReadOnlyTable, WizardChoices
from reviewer.gui.window.review_state import ReviewState
from reviewer.matter.wording import spelled


class AdaptingStep(ExamplesStep):
    kind = ADAPTER
    goal = (
        "Adapt the built-in types to your own paper",
        "It learns from what you have accepted and rejected in this matter, and forgets nothing else. Best "
        "where many contracts come from one template.",
    )
    title = "Your decisions in this matter"

    def __init__(self, review_state: ReviewState, review: Review, draft: WizardChoices) -> None:
        super().__init__(review_state, review, draft)
        self._found = False
        self.summary, self.notes = label(wrap=True), label(role="warning", wrap=True)
        self.counts = ReadOnlyTable("Decisions for each type")
        meaning = label(REJECT_MEANS, "muted", wrap=True)
        layout = column(self.summary, self.counts, self.notes, self.problem, STRETCH, meaning, gap=8)
        layout.setStretchFactor(self.counts, 100)
        self.setLayout(layout)

    @property
    def ready(self) -> bool:
        return self._found and not self.awaits("marks")

    def enter(self) -> None:
        self.summary.setText("Gathering your decisions…")
        self.await_("marks", self.review.example_source.marks(), self._show)

    def _show(self, marks: MatterExamples) -> None:
        marks = marks.only(self.review.example_source.adaptable().intersection(marks.clauses))
        self._found = bool(marks.clauses)
        self.draft.examples, self.draft.taught_on = marks, marks.description
        self.draft.name = "Our own paper"
        self.summary.setText(
            f"It will learn from {marks.description}. Names and dates are left as they are."
            if self._found
            else "There is nothing to learn from yet. Accept or reject some clauses first."
        )
        self.counts.fill(
            ("Type", "Accepted", "Rejected"), ((spelled(x), *marks.tally(x)) for x in marks.clauses)
        )
        self.counts.setVisible(self._found)
        show_text(self.notes, " ".join(marks.notes))
