"""Trains a clause finder from marked contracts."""

import hashlib
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from reviewer.app.models.base_models import default_base, fetch_base
from reviewer.app.teach.examples_from_decisions import is_matter, marked_examples, shortfall
from reviewer.app.teach.model_output import discard, in_words, put_in_place, work_folder
from reviewer.cascade.folder import read_settings
from reviewer.errors import UserError
from reviewer.matter.wording import count
from reviewer.shipped import CLAUSE_MODEL
from reviewer.training.common.progress import TrainingProgress
from reviewer.training.data.marked_contracts import MarkedContract, MarkedSpan
from reviewer.training.finder.recipe import FinderRecipe, PublishedRecipe, read_recipe

if TYPE_CHECKING:
    from reviewer.training.finder.train import FinderTraining, Report

PUBLISHED_BASE = "FacebookAI/roberta-base"


def train(
    data: list[Path], output: Path, base: str | None, recipe: Path | None, report: Callable[[str], None]
) -> None:
    settings = read_recipe(recipe) if recipe else FinderRecipe()
    settings = replace(settings, name=settings.name or output.resolve().name)
    examples = [example for path in data for example in marked_examples(path, report)]
    if isinstance(settings, PublishedRecipe):
        examples, base = of_one_type(examples, settings.clause), base or PUBLISHED_BASE
    if any(map(is_matter, data)) and (obstacle := shortfall(sum(x.finished for x in examples))):
        raise UserError(obstacle)
    report(f"Read {len(examples):,} examples with {sum(len(x.marks) for x in examples):,} marks.")
    encoder = fetch_base(base or starting_point(examples), report)
    teacher = fetch_base(settings.teacher, report) if settings.teacher else None
    work, tell = work_folder(output), in_words(report)
    try:
        job = training(
            examples,
            settings,
            encoder,
            teacher,
            work,
            lambda doing, done: tell(TrainingProgress(doing, done)),
        )
        card = job.run(work / "model")
        put_in_place(work / "model", output)
    except OSError as error:
        raise UserError(f"The model could not be saved in {output}: {error.strerror or error}.") from error
    discard(output)
    report(f"Saved in {output}. It finds {count(len(card.types), 'clause type')}.")


def of_one_type(examples: list[MarkedContract], name: str) -> list[MarkedContract]:
    """The contracts in which it was looked for, with no other type's marks."""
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


def starting_point(examples: list[MarkedContract]) -> str:
    """The shipped encoder knows contracts and needs no download, but no test is fair on those it has seen."""
    seen = set(read_settings(CLAUSE_MODEL).trained_on)
    return (
        default_base("clause-finder") if any(x.fingerprint in seen for x in examples) else str(CLAUSE_MODEL)
    )


def training(
    examples: list[MarkedContract],
    recipe: FinderRecipe,
    base: Path,
    teacher: Path | None,
    work: Path,
    report: "Report",
) -> "FinderTraining":
    """Stages left in `work` by an earlier run are used only if its examples and settings were the same."""
    from reviewer.training.finder.train import FinderTraining
    from reviewer.training.papers.cascade.train import PublishedTraining

    inputs = [(x.name, x.fingerprint, x.marks, x.unsure, sorted(x.judged), x.heading) for x in examples]
    key = hashlib.sha256(repr((inputs, recipe, base, teacher)).encode()).hexdigest()[:16]
    job = (
        PublishedTraining(examples, recipe, base, work / key, report)
        if isinstance(recipe, PublishedRecipe)
        else FinderTraining(examples, recipe, base, teacher, work / key, report)
    )
    work.mkdir(0o700, parents=True, exist_ok=True)
    return job
