"""The clause finder: the whole cascade, trained on marked contracts."""

import hashlib
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from reviewer.app.models.base_models import default_base, fetch_base
from reviewer.app.models.kinds.interface import Estimate, Progress, Say, TrainingJob, TrainingResult
from reviewer.app.teach.examples_from_decisions import (
    MatterExamples,
    as_examples,
    is_matter,
    marked_examples,
    too_few_finished,
)
from reviewer.app.teach.model_output import install_model, saving_errors, work_folder
from reviewer.cascade.card import read_card
from reviewer.errors import UserError
from reviewer.files import DRAFT_FOLDER, PRIVATE_FOLDER_MODE, temporary_folder
from reviewer.matter.wording import count
from reviewer.shipped import CLAUSE_MODEL
from reviewer.training.common.progress import TimeEstimator, TrainingProgress
from reviewer.training.data.marked_contracts import MarkedContract, MarkedSpan
from reviewer.training.finder import recipe as recipes
from reviewer.training.finder.recipe import FinderRecipe, PublishedRecipe

if TYPE_CHECKING:
    from reviewer.app.models.model_runner import ModelRunner
    from reviewer.training.finder.train import FinderTraining, StageProgress

PUBLISHED_BASE = "FacebookAI/roberta-base"
_BEFORE, _LEARNING = 0.03, 0.9  # Shares of the progress bar.


def read_recipe(file: Path | None, name: str, settings: dict[str, Any], base: str | None) -> FinderRecipe:
    recipe = recipes.read_recipe(file) if file else FinderRecipe()
    return replace(recipe, name=recipe.name or name, course=replace(recipe.course, **settings))


def read_examples(paths: Sequence[Path], say: Say) -> list[MarkedContract]:
    examples = [example for path in paths for example in marked_examples(path, say)]
    if any(map(is_matter, paths)) and (obstacle := too_few_finished(sum(x.finished for x in examples))):
        raise UserError(obstacle)
    return examples


def train(job: TrainingJob, progress: Progress, say: Say) -> TrainingResult:
    from_wizard = isinstance(job.examples, MatterExamples)
    examples, recipe, base = as_examples(job.examples) if from_wizard else job.examples, job.recipe, job.base
    if published := isinstance(recipe, PublishedRecipe):
        examples, base = of_one_type(examples, recipe.clause), base or PUBLISHED_BASE
    say(f"Read {len(examples):,} examples with {sum(len(x.marks) for x in examples):,} marks.")
    encoder = fetch_base(base or default_encoder(examples), say)
    teacher = fetch_base(recipe.teacher, say) if recipe.teacher else None
    from reviewer.training.finder.estimate import check_room, held_out_ranks

    work = work_folder(job.output)
    with saving_errors(job.output):
        run = training(
            examples, recipe, encoder, teacher, work, lambda *now: progress(TrainingProgress(*now))
        )
        if not (published or teacher):  # What those need, and how far they have got, is not estimated.
            if obstacle := check_room(run, work).obstacle:
                raise UserError(obstacle)
            _report_overall_progress(run, progress)
        card = run.run(work / "model")
        install_model(work / "model", job.output)
    say(f"Saved in {job.output}. It finds {count(len(card.types), 'clause type')}.")
    if not from_wizard:
        return TrainingResult()
    places = {each.document.text: n for n, each in enumerate(job.examples.contracts)}
    return TrainingResult(placings=list(held_out_ranks(run, lambda example: places[example.document.text])))


def estimate(job: TrainingJob) -> Estimate:
    from reviewer.training.finder.estimate import check_room, measure_seconds

    examples = as_examples(job.examples) if isinstance(job.examples, MatterExamples) else job.examples
    shelf = job.output.parent.parent  # The output's own folder may hold training that can still be resumed.
    shelf.mkdir(PRIVATE_FOLDER_MODE, exist_ok=True)
    with temporary_folder(shelf, DRAFT_FOLDER) as work:
        run = training(examples, job.recipe, Path(job.base or ""), None, work, lambda *_: None)
        obstacle = check_room(run, shelf).obstacle
        return Estimate(0 if obstacle else measure_seconds(run), obstacle)


def needs_torch(folder: Path) -> bool:
    return False


def load(folder: Path, runner: "ModelRunner | None") -> Any:
    assert runner
    return runner.load_finder(folder)


def evaluate(data: Path, folder: Path, say: Say) -> dict[str, Any]:
    from reviewer.app.models import finder_evaluation

    return finder_evaluation.evaluate(data, folder, say)


def describe(folder: Path) -> None:
    return None


def _report_overall_progress(run: "FinderTraining", progress: Progress) -> None:
    """Makes `run` report its share of the whole job, with the loss and the time left."""
    from reviewer.training.finder.estimate import networks_done

    clock = TimeEstimator()

    def report(doing: str, _share: float) -> None:
        if not doing.startswith("Learning clauses"):
            progress(TrainingProgress(doing, _BEFORE + _LEARNING if networks_done(run, 0) else 0))

    def watch(share: float, loss: float) -> None:
        done = _BEFORE + _LEARNING * networks_done(run, share)
        progress(TrainingProgress("Learning clauses", done, clock.seconds_left(done), loss))

    run.report, run.watch = report, watch


def of_one_type(examples: list[MarkedContract], name: str) -> list[MarkedContract]:
    """Returns the contracts in which the type was looked for, with no other type's marks."""
    marked = sorted({mark.clause for example in examples for mark in example.marks})
    named = [each for each in marked if name.strip().casefold() in ("", each.casefold())]
    if len(named) != 1:
        raise UserError(
            'The published method learns one clause type at a time. Set the recipe\'s "clause" to one that '
            f"is marked: {', '.join(marked) or 'none is'}."
        )

    def own(marks: tuple[MarkedSpan, ...]) -> tuple[MarkedSpan, ...]:
        return tuple(mark for mark in marks if mark.clause in named)

    return [
        replace(x, marks=own(x.marks), unsure=own(x.unsure), judged=frozenset(named))
        for x in examples
        if named[0] in x.judged
    ]


def default_encoder(examples: list[MarkedContract]) -> str:
    """Returns the shipped encoder, unless it has seen some of the examples: that would spoil the test."""
    seen = set(read_card(CLAUSE_MODEL).trained_on or ())
    return (
        default_base("clause-finder") if any(x.fingerprint in seen for x in examples) else str(CLAUSE_MODEL)
    )


def training(
    examples: list[MarkedContract],
    recipe: FinderRecipe,
    base: Path,
    teacher: Path | None,
    work: Path,
    report: "StageProgress",
) -> "FinderTraining":
    """Returns the training run. It reuses stages in `work` only if examples and settings are unchanged."""
    from reviewer.training.finder.train import FinderTraining
    from reviewer.training.papers.cascade.train import PublishedTraining

    inputs = [(x.name, x.fingerprint, x.marks, x.unsure, sorted(x.judged), x.heading) for x in examples]
    key = hashlib.sha256(repr((inputs, recipe, base, teacher)).encode()).hexdigest()[:16]
    job = (
        PublishedTraining(examples, recipe, base, work / key, report)
        if isinstance(recipe, PublishedRecipe)
        else FinderTraining(examples, recipe, base, teacher, work / key, report)
    )
    work.mkdir(PRIVATE_FOLDER_MODE, parents=True, exist_ok=True)
    return job
