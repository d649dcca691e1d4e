"""Teaches a model. The wizard calls this in a child process, and `reviewer train` in its own."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from reviewer.app.models.base_models import default_base, fetch_base
from reviewer.app.models.labeller_loading import load_labeller, read_examples
from reviewer.app.teach.model_output import building, in_words, unfinished, work_folder
from reviewer.errors import UserError
from reviewer.training.common.progress import TrainingProgress
from reviewer.training.data.rows import LabelledText
from reviewer.training.data.survey import Survey, survey
from reviewer.training.labeller.folder import KEYWORD_MODEL, is_labeller
from reviewer.training.labeller.recipe import PUBLISHED, LabellerRecipe, read_labeller_recipe
from reviewer.training.labeller.report import LabelReport


@dataclass(frozen=True)
class Forecast:
    seconds: float  # 0 when there is an obstacle.
    memory: int  # Bytes.
    disk: int
    obstacle: str | None


def train(
    data: list[Path],
    output: Path,
    kind: str,
    base: str | None,
    recipe: Path | None,
    report: Callable[[str], None],
    strategy: str | None = None,
) -> None:
    if kind == "document-tagger":
        from reviewer.app.teach import train_tagger

        train_tagger.train(data, output, base, recipe, strategy, report)
        return
    if strategy:
        raise UserError("--strategy goes with --kind document-tagger.")
    if kind == "language-model":
        from reviewer.app.teach import train_language_model

        train_language_model.train(data, output, base, recipe, report)
        return
    if kind == "clause-finder":
        from reviewer.app.teach import train_finder

        train_finder.train(data, output, base, recipe, report)
        return
    settings = read_labeller_recipe(recipe) if recipe else LabellerRecipe()
    rows = read_examples(data, report)
    found = survey(rows)
    labels = f" of {len(found.counts):,} labels" if found.counts else ""
    for line in (f"Read {len(found.rows):,} examples{labels}.", *found.notes):
        report(line)
    _ready(rows)
    folder = fetch_base(base or default_base(kind), report)
    if unfinished(output):
        report("Earlier teaching was cut short. It is resumed if its examples and settings were the same.")
    replaces = output if is_labeller(output) else None
    result = teach_labels(rows, folder, output, settings, in_words(report), replaces)
    for line in result.summary:
        report(line)
    keywords = f" The keyword model alone is in {output / KEYWORD_MODEL}."
    report(f"Saved in {output}.{'' if settings.method == PUBLISHED else keywords}")


def forecast(rows: Sequence[LabelledText], base: Path, output: Path, settings: LabellerRecipe) -> Forecast:
    """Takes some seconds, since it measures this machine."""
    start, found = time.perf_counter(), _ready(rows)
    from reviewer.training.labeller.generative.estimate import check_room, measure_seconds

    room = check_room(found, base, settings, work_folder(output))
    opening = time.perf_counter() - start  # Teaching has the same libraries to load.
    seconds = 0 if room.obstacle else opening + measure_seconds(found, base, settings)
    return Forecast(seconds, room.memory, room.disk, room.obstacle)


def teach_labels(
    rows: Sequence[LabelledText],
    base: Path,
    output: Path,
    settings: LabellerRecipe,
    progress: Callable[[TrainingProgress], None],
    replaces: Path | None = None,
) -> LabelReport:
    """To cancel, raise from `progress`. After that or a crash, the same call resumes.

    A model already in `output` stays whole until the new one is finished.
    """
    found, work = _ready(rows), work_folder(output)
    from reviewer.training.labeller.generative.estimate import check_room

    if settings.method == PUBLISHED:
        from reviewer.training.papers.lexgpt.train_classifier import teach
    else:
        from reviewer.training.labeller.generative.train import teach  # type: ignore[assignment]

    if obstacle := check_room(found, base, settings, work).obstacle:
        raise UserError(obstacle)
    try:
        earlier = load_labeller(replaces) if replaces else None
    except UserError:  # A damaged model is the best reason to teach another.
        earlier = None
    settings = replace(settings, name=settings.name or output.resolve().name)
    with building(output) as draft:
        result = teach(found, base, settings, earlier, work, draft, progress)
        del earlier  # Windows cannot move files that are mapped.
    return result


def _ready(rows: Sequence[LabelledText]) -> Survey:
    found = survey(rows)
    if found.obstacle:
        raise UserError(found.obstacle)
    return found
