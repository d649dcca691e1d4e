"""The fourth step: how the teaching is going, until there is a model to show."""

from reviewer.app.review import Review
from reviewer.gui.common.widgets import ElidedLabel, column
from reviewer.gui.teach.plot import Plot
from reviewer.gui.teach.progress_panel import ProgressPanel
from reviewer.gui.teach.steps import Step, WizardChoices
from reviewer.gui.window.review_state import ReviewState


class TrainingStep(Step):
    title = "Teaching"

    def __init__(self, review_state: ReviewState, review: Review, draft: WizardChoices) -> None:
        super().__init__(review_state, review, draft)
        self.subject, self.progress, self.plot = ElidedLabel("strong"), ProgressPanel(self), Plot()
        layout = column(self.subject, self.progress, self.problem, self.plot, gap=10)
        layout.setStretchFactor(self.plot, 100)
        layout.addStretch(1)
        self.setLayout(layout)

    @property
    def ready(self) -> bool:
        return False

    def enter(self) -> None:
        state = self.review.teacher.state
        if plan := state.plan:
            quick = plan.quick_model_is_next
            self.subject.setText(f"{plan.name}: the quick model comes first" if quick else plan.name)
            self.progress.show_state(state)
            self.plot.show_state(state)
            self.plot.setVisible(plan.kind.needs_base and not quick and state.phase == "running")
