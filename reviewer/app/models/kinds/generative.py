"""The generative model, which labels clauses."""

import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

from reviewer.app.models.active_models import read_model_info
from reviewer.app.models.base_models import default_base, fetch_base
from reviewer.app.models.evaluation import RowPredictor, evaluate_rows
from reviewer.app.models.kinds.interface import Estimate, Progress, Say, TrainingJob, TrainingResult
from reviewer.app.teach import result_summary
from reviewer.app.teach.labelled_examples import read_labelled_texts
from reviewer.app.teach.model_output import building, unfinished, work_folder
from reviewer.app.teach.result_summary import ResultSummary
from reviewer.errors import UserError
from reviewer.training.common.progress import TrainingProgress
from reviewer.training.data.rows import LabelledText
from reviewer.training.data.survey import Survey, survey
from reviewer.training.labeller.folder import KEYWORD_MODEL
from reviewer.training.labeller.recipe import PUBLISHED, LabellerRecipe, read_labeller_recipe
from reviewer.training.labeller.report import REPORT_FILE, LabelReport, read_report
from reviewer.training.papers.lexgpt.classifier_folder import read_classifier_labels

if TYPE_CHECKING:
    from reviewer.training.labeller.model import Labeller


def read_recipe(file: Path | None, name: str, settings: dict[str, Any], base: str | None) -> LabellerRecipe:
    recipe = read_labeller_recipe(file) if file else LabellerRecipe()
    return replace(recipe, name=recipe.name or name, **settings)


def read_examples(paths: Sequence[Path], say: Say) -> list[LabelledText]:
    return read_labelled_texts(paths, say)


def train(job: TrainingJob, progress: Progress, say: Say) -> TrainingResult:
    found, output = survey(job.examples), job.output
    labels = f" of {len(found.counts):,} labels" if found.counts else ""
    for line in (f"Read {len(found.rows):,} examples{labels}.", *found.notes):
        say(line)
    if found.obstacle:
        raise UserError(found.obstacle)
    base = fetch_base(job.base or default_base(job.kind.name), say)
    if unfinished(output):
        say("Earlier teaching was cut short. It is resumed if its examples and settings were the same.")
    replaces = job.replaces.folder if job.replaces and job.replaces.kind == job.kind else None
    report = teach_labels(job.examples, base, output, job.recipe, progress, replaces)
    for line in report.summary:
        say(line)
    keywords = f" The keyword model alone is in {output / KEYWORD_MODEL}."
    say(f"Saved in {output}.{'' if job.recipe.method == PUBLISHED else keywords}")
    return TrainingResult(result_summary.of_labeller(report))


def estimate(job: TrainingJob) -> Estimate:
    start, found, base = time.perf_counter(), _checked_survey(job.examples), Path(job.base or "")
    from reviewer.training.labeller.generative.estimate import check_room, measure_seconds

    if obstacle := check_room(found, base, job.recipe, work_folder(job.output)).obstacle:
        return Estimate(0, obstacle)
    opening = time.perf_counter() - start  # Training has the same libraries to load.
    return Estimate(opening + measure_seconds(found, base, job.recipe))


def needs_torch(folder: Path) -> bool:
    return True


def load(folder: Path, runner: object = None) -> "Labeller":
    from reviewer.training.labeller.model import read_labeller

    if taught := read_classifier_labels(folder):
        from reviewer.training.papers.lexgpt.classifier import load_classifier

        return cast("Labeller", load_classifier(folder, taught))
    model = read_labeller(folder)
    if not model.calibrator.blend:
        return model
    from reviewer.training.labeller.generative.embeddings import read_embedding_model
    from reviewer.training.labeller.generative.label_scorer import LabelScorer
    from reviewer.training.labeller.generative.network import LanguageModel

    network = LanguageModel(folder, model.task, model.labels)
    if not network.prompts.knew_tag:
        raise UserError(f"The model in {folder} is damaged: its files come from different models.")
    return replace(model, reader=LabelScorer(network, model.length, read_embedding_model(folder)))


def evaluate(data: Path, folder: Path, say: Say) -> dict[str, Any]:
    from reviewer.training.labeller.metrics import confusions

    return evaluate_rows(data, read_examples([data], say), row_predictor(folder), confusions, say)


def describe(folder: Path) -> ResultSummary | None:
    return result_summary.of_labeller(read_report(folder)) if (folder / REPORT_FILE).is_file() else None


def row_predictor(folder: Path) -> RowPredictor:
    model = load(folder)
    return RowPredictor(read_model_info(folder), model.task, model.labels, model.predict)


def teach_labels(
    rows: Sequence[LabelledText],
    base: Path,
    output: Path,
    settings: LabellerRecipe,
    progress: Callable[[TrainingProgress], None],
    replaces: Path | None = None,
) -> LabelReport:
    """Trains on a local base and returns the test report. A model in `output` stays whole until the end."""
    found, work = _checked_survey(rows), work_folder(output)
    from reviewer.training.labeller.generative.estimate import check_room

    if settings.method == PUBLISHED:
        from reviewer.training.papers.lexgpt.train_classifier import fit_classifier as fit
    else:
        from reviewer.training.labeller.generative.train import fit_generative_labeller as fit  # type: ignore[assignment]

    if obstacle := check_room(found, base, settings, work).obstacle:
        raise UserError(obstacle)
    try:
        earlier = load(replaces) if replaces else None
    except UserError:  # A damaged model is the best reason to teach another.
        earlier = None
    settings = replace(settings, name=settings.name or output.resolve().name)
    with building(output) as draft:
        result = fit(found, base, settings, earlier, work, draft, progress)
        del earlier  # Windows cannot move files that are mapped.
    return result


def _checked_survey(rows: Sequence[LabelledText]) -> Survey:
    found = survey(rows)
    if found.obstacle:
        raise UserError(found.obstacle)
    return found
