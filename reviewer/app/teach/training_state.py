"""Where a matter's teaching has got to, as the wizard and the status bar show it."""

from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Literal

from reviewer.training.common.progress import TrainingProgress

if TYPE_CHECKING:
    from reviewer.app.teach.result_summary import ResultSummary
    from reviewer.app.teach.training_plan import TrainingPlan

DOWNLOADING = "Downloading"
_POINTS = 400  # Of the plot.


@dataclass(frozen=True)
class TaughtModel:
    slot: str  # It is in the library, switched off until the lawyer uses it.
    summary: "ResultSummary"


@dataclass(frozen=True)
class TrainingState:
    phase: Literal["idle", "running", "stopped", "done"] = "idle"
    plan: "TrainingPlan | None" = None
    progress: TrainingProgress = field(default_factory=lambda: TrainingProgress("Getting ready", 0))
    curve: tuple[tuple[float, float], ...] = ()  # The share done, and the loss there.
    models: tuple[TaughtModel, ...] = ()  # Those made so far. A quick one is here while the other learns.
    # Why it stopped, or made only a quick model, unless the lawyer stopped it.
    problem: str = ""
    interrupted: bool = False  # Reviewer was closed.
    needs_download: bool = False

    @property
    def recommended(self) -> TaughtModel:
        """The last model made, unless the quick one did at least as well in the test."""
        return self.models[0 if self.models[-1].summary.simple_won else -1]

    @property
    def seconds_left(self) -> float | None:
        """The time left at the present pace or, until there is one, by the estimate."""
        plan, progress = self.plan, self.progress
        if progress.seconds_left is not None or not (plan and plan.seconds):
            return progress.seconds_left
        estimated = progress.stage != DOWNLOADING and not plan.quick_model_is_next
        return plan.seconds * (1 - progress.done) if estimated else None

    def with_progress(self, news: TrainingProgress) -> "TrainingState":
        curve = tuple(point for point in self.curve if point[0] < news.done)
        if news.loss is not None and (not curve or news.done - curve[-1][0] >= 1 / _POINTS):
            curve += ((news.done, news.loss),)
        return replace(self, progress=news, curve=curve)
