"""The quick clause finder and the adapter: small models on the clause finder's encoding of a text."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from reviewer.app.models.kinds.clause_finder import describe, evaluate, needs_torch
from reviewer.app.models.kinds.interface import Estimate, Progress, Say, TrainingJob, TrainingResult
from reviewer.app.models.model_runner import ModelRunner
from reviewer.app.teach.examples_from_decisions import MatterExamples, from_examples, is_matter, read_marks
from reviewer.cascade.quick import Quick, load_quick, write_quick
from reviewer.errors import UserError
from reviewer.training.common.progress import TrainingProgress
from reviewer.training.data import marked_contracts

__all__ = ["describe", "estimate", "evaluate", "load", "needs_torch", "read_examples", "read_recipe", "train"]


@dataclass(frozen=True)
class QuickRecipe:
    name: str
    keywords: bool = False  # It uses the words alone, and not the encoder's vectors.


def read_recipe(file: Path | None, name: str, settings: dict[str, Any], base: str | None) -> QuickRecipe:
    if file:
        raise UserError(f"A quick model takes no recipe, so {file} cannot be used.")
    return QuickRecipe(name, **settings)


def read_examples(paths: Sequence[Path], say: Say) -> MatterExamples:
    read = (
        read_marks(x, say) if is_matter(x) else from_examples(marked_contracts.read_examples(x))
        for x in paths
    )
    return MatterExamples(tuple(contract for examples in read for contract in examples.contracts))


def train(job: TrainingJob, progress: Progress, say: Say) -> TrainingResult:
    from reviewer.app.teach.train_quick import prepare, teach_quick

    def reading(share: float) -> None:
        progress(TrainingProgress("Reading the contracts", 0.9 * share))

    assert job.runner
    material = prepare(job.runner, job.examples, job.unmarked, job.kind.adapts, reading)
    rival = job.replaces if job.replaces and not job.replaces.needs_torch else None
    model, summary = teach_quick(job.runner, job.recipe.name, material, rival, job.recipe.keywords)
    write_quick(model, job.output, job.kind.adapts)
    return TrainingResult(summary)


def estimate(job: TrainingJob) -> Estimate:
    """Returns no time, without a trial: it takes seconds."""
    return Estimate(0)


def load(folder: Path, runner: ModelRunner | None) -> Quick:
    assert runner
    return load_quick(folder, runner.encoder_id)
