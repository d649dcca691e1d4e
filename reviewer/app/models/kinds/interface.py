"""The functions that each kind of model provides, and what they take and return."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol

from reviewer.training.common.progress import TrainingProgress

if TYPE_CHECKING:
    from reviewer.app.models.active_models import ModelInfo
    from reviewer.app.models.evaluation import RowPredictor
    from reviewer.app.models.kinds.table import ModelKind
    from reviewer.app.models.model_runner import ModelRunner
    from reviewer.app.teach.result_summary import ResultSummary
    from reviewer.documents.document import Document
    from reviewer.training.finder.ranks import MarkRank

Say = Callable[[str], None]  # Takes a line for the terminal.
Progress = Callable[[TrainingProgress], None]  # Raise from it to cancel.


@dataclass(frozen=True)
class TrainingJob:
    kind: "ModelKind"
    examples: Any  # From the kind's `read_examples`, or from its step of the wizard.
    recipe: Any
    output: Path
    base: str | None = None  # A name or a folder. None is the kind's default.
    replaces: "ModelInfo | None" = None  # An earlier model, to compare the new one with.
    # Only for a kind that is `on_encoder`: what encodes, and unmarked contracts that show what is usual.
    runner: "ModelRunner | None" = None
    unmarked: "Sequence[Document]" = ()


@dataclass(frozen=True)
class TrainingResult:
    summary: "ResultSummary | None" = None
    # In place of a summary, how a clause finder ranked the test clauses, for the wizard to compare.
    placings: "Sequence[MarkRank]" = ()


@dataclass(frozen=True)
class Estimate:
    seconds: float  # 0 when there is an obstacle.
    obstacle: str | None = None  # Why training cannot start.


class KindModule(Protocol):
    """The module of one kind. A kind that `is_base` has only the first three functions."""

    def read_recipe(self, file: Path | None, name: str, settings: dict[str, Any], base: str | None) -> Any:
        """Returns the file's recipe or the default, with `settings` applied, and `name` if it has none."""

    def read_examples(self, paths: Sequence[Path], say: Say) -> Any:
        """Returns the examples in the files, folders and matters."""

    def train(self, job: TrainingJob, progress: Progress, say: Say) -> TrainingResult:
        """Trains a model and saves it in `job.output`. After a stop or a crash, the same call resumes."""

    def estimate(self, job: TrainingJob) -> Estimate:
        """Returns how long `train` would take on this computer, from a short trial."""

    def needs_torch(self, folder: Path) -> bool:
        """Returns whether the model must be loaded in a child process."""

    def load(self, folder: Path, runner: "ModelRunner | None") -> Any:
        """Returns the model. `runner` is None outside the process that scans."""

    def evaluate(self, data: Path, folder: Path, say: Say) -> dict[str, Any]:
        """Returns the model's scores on those examples in `data` that it was not trained on."""

    def describe(self, folder: Path) -> "ResultSummary | None":
        """Returns the test results that were saved with the model, if its card does not hold them all."""

    def row_predictor(self, folder: Path) -> "RowPredictor":
        """Returns the model as `reviewer predict` uses it. Only for a kind that `labels_rows`."""
