"""The wizard's thorough teaching of a clause finder. It runs in a child process."""

import tempfile
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from reviewer.app.teach.examples_from_decisions import MatterExamples, as_examples
from reviewer.app.teach.train_finder import training
from reviewer.app.teach.train_labeller import Forecast
from reviewer.app.teach.training_plan import Plan
from reviewer.errors import UserError
from reviewer.training.common.progress import Clock, TrainingProgress
from reviewer.training.finder.ranks import Placing
from reviewer.training.finder.recipe import FinderRecipe

if TYPE_CHECKING:
    from reviewer.training.finder.train import FinderTraining, Report

_BEFORE, _LEARNING = 0.03, 0.9  # Shares of the progress bar.


def forecast_thorough(plan: Plan, marks: MatterExamples, folder: Path) -> Forecast:
    from reviewer.training.finder.estimate import check_room, measure_seconds

    folder.parent.mkdir(0o700, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix="draft-", dir=folder.parent) as work:
        job = _job(plan, marks, Path(work), lambda *_: None)
        memory, disk, obstacle = check_room(job, folder.parent)
        return Forecast(0 if obstacle else measure_seconds(job), memory, disk, obstacle)


def teach_thorough(
    plan: Plan, marks: MatterExamples, output: Path, work: Path, report: Callable[[TrainingProgress], None]
) -> list[Placing]:
    """Gives how it placed the clauses of the contracts that were kept back."""
    from reviewer.training.finder.estimate import check_room, networks_done, placings

    clock = Clock()

    def tell(doing: str, _share: float) -> None:
        if not doing.startswith("Learning clauses"):
            report(TrainingProgress(doing, _BEFORE + _LEARNING if networks_done(job, 0) else 0))

    def watch(share: float, loss: float) -> None:
        done = _BEFORE + _LEARNING * networks_done(job, share)
        report(TrainingProgress("Learning clauses", done, clock.seconds_left(done), loss))

    job = _job(plan, marks, work, tell)
    if obstacle := check_room(job, work)[2]:
        raise UserError(obstacle)
    job.watch = watch
    job.run(output)
    places = {each.document.text: n for n, each in enumerate(marks.contracts)}
    return list(placings(job, lambda example: places[example.document.text]))


def _job(plan: Plan, marks: MatterExamples, work: Path, report: "Report") -> "FinderTraining":
    recipe = FinderRecipe(plan.name)
    recipe = replace(recipe, course=replace(recipe.course, **plan.settings))
    return training(as_examples(marks), recipe, Path(plan.base), None, work, report)
