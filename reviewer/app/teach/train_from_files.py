"""Trains a model from files, for `reviewer train`."""

from contextlib import closing, suppress
from dataclasses import replace
from pathlib import Path

from reviewer.app.models.active_models import read_model_info
from reviewer.app.models.kinds.interface import Say, TrainingJob
from reviewer.app.models.kinds.table import KINDS
from reviewer.app.teach.model_output import building, discard, progress_printer
from reviewer.errors import UserError
from reviewer.shipped import CLAUSE_MODEL


def train_from_files(
    kind_name: str,
    data: list[Path],
    output: Path,
    base: str | None,
    recipe_file: Path | None,
    say: Say,
    strategy: str | None = None,
) -> None:
    kind, replaces = KINDS[kind_name], None
    if strategy and not kind.tags_documents:
        raise UserError("--strategy goes with --kind document-tagger.")
    if base and kind.on_encoder:
        raise UserError("A quick model is built on the shipped clause finder, so it takes no --base.")
    settings = {"strategy": strategy} if strategy else {}
    recipe = kind.module.read_recipe(recipe_file, output.resolve().name, settings, base)
    with suppress(UserError):  # There is no earlier model, or it is damaged.
        replaces = read_model_info(output)
    job = TrainingJob(kind, kind.module.read_examples(data, say), recipe, output, base, replaces)
    if kind.on_encoder:
        _train_on_encoder(job, say)
        return
    kind.module.train(job, progress_printer(say), say)
    if not kind.is_base:  # Several processes may train one of those, and their leader clears up.
        discard(output)


def _train_on_encoder(job: TrainingJob, say: Say) -> None:
    from reviewer.app.scanning.pipeline import Pipeline

    with closing(Pipeline(CLAUSE_MODEL)) as pipeline, building(job.output) as draft:
        drafted = replace(job, output=draft, replaces=None, runner=pipeline.model_runner)
        summary = job.kind.module.train(drafted, progress_printer(say), say).summary
    for line in (*(summary.as_lines if summary else ()), f"Saved in {job.output}."):
        say(line)
