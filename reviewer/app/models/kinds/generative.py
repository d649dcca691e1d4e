"""The models that label clauses: the generative one, and the quick one that it includes."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

from reviewer.app.models.active_models import read_model_info
from reviewer.app.models.base_models import BASES, default_base, fetch_base, local_base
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
from reviewer.training.labeller.folder import KEYWORD_MODEL, LANGUAGE_NETWORK
from reviewer.training.labeller.recipe import PUBLISHED, LabellerRecipe, read_labeller_recipe
from reviewer.training.labeller.report import REPORT_FILE, LabelReport, read_report
from reviewer.training.papers.lexgpt.classifier_folder import read_classifier_labels

if TYPE_CHECKING:
    from reviewer.training.labeller.model import Labeller, Reader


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
    base = None if job.recipe.quick else fetch_base(job.base or default_base(job.kind.name), say)
    if base and unfinished(output):
        say("Earlier teaching was cut short. It is resumed if its examples and settings were the same.")
    replaces = job.replaces.folder if job.replaces and job.replaces.kind == job.kind else None
    report = teach_labels(job.examples, base, output, job.recipe, progress, replaces)
    for line in report.summary:
        say(line)
    quick = f" The quick model alone is in {output / KEYWORD_MODEL}."
    say(f"Saved in {output}.{quick if base and job.recipe.method != PUBLISHED else ''}")
    return TrainingResult(result_summary.of_labeller(report))


def estimate(job: TrainingJob) -> Estimate:
    """Returns how long training would take. The base may be one on offer that is not yet downloaded."""
    from reviewer.training.labeller import estimate as forecast

    found, name = _checked_survey(job.examples), job.base or default_base(job.kind.name)
    sizes = [forecast.ModelShape(*base.size) for base in BASES if base.name == name and all(base.size)]
    base = None if job.recipe.quick else sizes[0] if sizes else local_base(name) or Path(name)
    if obstacle := forecast.check_room(found, base, job.recipe, work_folder(job.output)).obstacle:
        return Estimate(0, obstacle)
    if base is None:
        return Estimate(forecast.quick_seconds(found, job.recipe))
    return Estimate(forecast.generative_seconds(found, base, job.recipe))


def needs_torch(folder: Path) -> bool:
    """Returns whether there is a language model, with no copy that ONNX Runtime can run."""
    return (folder / "config.json").exists() and not (folder / LANGUAGE_NETWORK).exists()


def load(folder: Path, runner: object = None) -> "Labeller":
    from reviewer.training.labeller.model import read_labeller

    if taught := read_classifier_labels(folder):
        from reviewer.training.papers.lexgpt.classifier import load_classifier

        return cast("Labeller", load_classifier(folder, taught))
    model = read_labeller(folder)
    return replace(model, reader=_load_reader(folder, model)) if model.calibrator.blend else model


def _load_reader(folder: Path, model: "Labeller") -> "Reader":
    from reviewer.training.labeller.generative import exported

    teacher = exported.read_teacher_network(folder, model.task)
    if (folder / LANGUAGE_NETWORK).exists():
        return exported.GenerativeReader(
            exported.read_language_network(folder, model.task, model.length), teacher
        )
    from reviewer.training.labeller.generative.format2_encoder import FORMAT_2_FILE, Format2Encoder
    from reviewer.training.labeller.generative.label_scorer import ChoiceScorer, label_scorer
    from reviewer.training.labeller.generative.network import LanguageModel

    network = LanguageModel(folder, model.task, model.labels)
    if not network.prompts.knew_tag:
        raise UserError(f"The model in {folder} is damaged: its files come from different models.")
    if model.task == "choice":
        return ChoiceScorer(network, model.length)
    scorer = label_scorer(network, model.length, 1 if model.rationed else 4)  # Windows, as it was tested.
    encoder = Format2Encoder(folder, model.task) if (folder / FORMAT_2_FILE).exists() else teacher
    return exported.GenerativeReader(scorer, encoder)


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
    base: Path | None,
    output: Path,
    settings: LabellerRecipe,
    progress: Callable[[TrainingProgress], None],
    replaces: Path | None = None,
) -> LabelReport:
    """Trains on a local base, or with none makes the quick model. Returns the test report.

    A model in `output` stays whole until the end.
    """
    from reviewer.training.labeller.estimate import check_room

    found, work = _checked_survey(rows), work_folder(output)
    if obstacle := check_room(found, base, settings, work).obstacle:
        raise UserError(obstacle)
    try:
        earlier = load(replaces) if replaces else None
    except UserError:  # A damaged model is the best reason to teach another.
        earlier = None
    settings = replace(settings, name=settings.name or output.resolve().name)
    with building(output) as draft:
        if not base:
            from reviewer.training.labeller.results import fit_quick_labeller

            result = fit_quick_labeller(found, settings, earlier, draft, progress)
        elif settings.method == PUBLISHED:
            from reviewer.training.papers.lexgpt.train_classifier import fit_classifier

            result = fit_classifier(found, base, settings, earlier, work, draft, progress)
        else:
            from reviewer.training.labeller.generative.train import fit_generative_labeller

            result = fit_generative_labeller(found, base, settings, earlier, work, draft, progress)
        del earlier  # Windows cannot move files that are mapped.
    return result


def _checked_survey(rows: Sequence[LabelledText]) -> Survey:
    found = survey(rows)
    if found.obstacle:
        raise UserError(found.obstacle)
    return found
