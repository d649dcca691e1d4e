"""The examples for adapting the built-in types: the decisions made so far."""

from reviewer.app.marked import Marks
from reviewer.app.review import Review
from reviewer.gui.desk import Desk
from reviewer.gui.parts import column, label, show_text
from reviewer.gui.teach.steps import REJECT_MEANS, Draft, Sheet, Step
from reviewer.matter.wording import spelled


class AdaptingStep(Step):
    title = "Your decisions in this matter"

    def __init__(self, desk: Desk, review: Review, draft: Draft) -> None:
        super().__init__(desk, review, draft)
        self._found = False
        self.summary, self.notes = label(wrap=True), label(role="warning", wrap=True)
        self.counts = Sheet("Decisions for each type")
        meaning = label(REJECT_MEANS, "muted", wrap=True)
        self.setLayout(column(self.summary, self.counts, self.notes, self.problem, meaning, gap=8))

    @property
    def ready(self) -> bool:
        return self._found and not self.awaits("marks")

    def enter(self) -> None:
        self.summary.setText("Gathering your decisions…")
        self.await_("marks", self.review.sourcing.marks(), self._show)

    def _show(self, marks: Marks) -> None:
        marks = marks.only(self.review.sourcing.adaptable().intersection(marks.clauses))
        self._found = bool(marks.clauses)
        self.draft.examples, self.draft.taught_on = marks, marks.description
        self.draft.name = "Our own paper"
        self.summary.setText(
            f"It will learn from {marks.description}. Names and dates are left as they are."
            if self._found
            else "There is nothing to learn from yet. Accept or reject some highlights first."
        )
        self.counts.fill(
            ("Type", "Accepted", "Rejected"), ((spelled(x), *marks.tally(x)) for x in marks.clauses)
        )
        show_text(self.notes, " ".join(marks.notes))
