"""The document tagger, which gives tags to whole documents."""

import re
import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from reviewer.app.matters.recent import absolute
from reviewer.app.models.active_models import read_model_info
from reviewer.app.models.base_models import fetch_base
from reviewer.app.models.evaluation import RowPredictor, evaluate_rows
from reviewer.app.models.kinds.interface import Estimate, Progress, Say, TrainingJob, TrainingResult
from reviewer.app.teach import result_summary
from reviewer.app.teach.examples_from_decisions import is_matter
from reviewer.app.teach.labelled_examples import read_labelled_texts
from reviewer.app.teach.model_output import building, unfinished, work_folder
from reviewer.app.teach.result_summary import ResultSummary
from reviewer.cascade.card import has_card
from reviewer.cascade.tagger.folder import WHOLE, read_rules
from reviewer.cascade.tagger.model import TagsDocuments, load_tagger, tags_of
from reviewer.errors import UserError
from reviewer.matter.file_entry import FileEntry
from reviewer.matter.matter import Matter
from reviewer.matter.storage.document_store import ReviewedDocument
from reviewer.matter.tags import said_of_tags
from reviewer.matter.wording import count
from reviewer.training.common.progress import TrainingProgress
from reviewer.training.common.resources import check_resources
from reviewer.training.data.rows import LabelledText, Prediction, tidy
from reviewer.training.data.survey import Survey, survey
from reviewer.training.data.tags_from_marks import is_marked, marked_rows
from reviewer.training.labeller.folder import KEYWORD_MODEL
from reviewer.training.labeller.report import REPORT_FILE
from reviewer.training.tagger import recipe as recipes
from reviewer.training.tagger.recipe import PUBLISHED, TaggerRecipe
from reviewer.training.tagger.report import TagReport, mistakes, read_tag_report

MOST_CHARACTERS = 300_000_000  # Some 6,000 contracts.
_MEMORY, _MEMORY_EACH = 350_000_000, 25  # Bytes, and more for each character.
_FILE_NAME = re.compile(r".{1,260}\.(?:pdf|docx?|rtf|odt|txt)", re.IGNORECASE)
FROM_A_MATTER = "Only contracts whose tags you have confirmed or corrected are used, and no protected file."


def read_recipe(file: Path | None, name: str, settings: dict[str, Any], base: str | None) -> TaggerRecipe:
    recipe = recipes.read_recipe(file) if file else TaggerRecipe()
    return replace(recipe, name=recipe.name or name, **settings)


def read_examples(paths: Sequence[Path], say: Say = lambda note: None) -> list[LabelledText]:
    """Returns the documents in tables, folders, matters and CUAD's JSON."""

    def read(path: Path) -> list[LabelledText]:
        if not is_matter(path):
            return marked_rows(path) if is_marked(path) else read_labelled_texts([path], say)
        if not path.is_file():
            raise UserError(f"There is no matter {path}.")
        say(FROM_A_MATTER)
        with closing(Matter(absolute(path))) as matter:
            return tagged_in(list(matter.files.values()), matter.load)

    return [row for path in paths for row in read(path)]


def train(job: TrainingJob, progress: Progress, say: Say) -> TrainingResult:
    found, output, recipe = survey_documents(job.examples), job.output, job.recipe
    for line in (
        f"Read {count(len(found.rows), 'document')} with {count(len(found.counts), 'tag')}.",
        *found.notes,
    ):
        say(line)
    if found.obstacle:
        raise UserError(found.obstacle)
    if recipe.strategy != WHOLE:
        base = fetch_base(job.base or PUBLISHED[recipe.strategy][0], say)
        if unfinished(output):
            say("Earlier teaching was cut short. It is resumed if its examples and settings were the same.")
        teach_published(found, base, output, recipe, progress)
        say("It learned from every document, so test it on others with “reviewer evaluate”.")
        say(f"Saved in {output}.")
        return TrainingResult()
    if job.base:
        say(f"The default tagger has no base model, so {job.base} is not used. See --strategy.")
    replaces = job.replaces.folder if job.replaces and job.replaces.kind == job.kind else None
    report = teach_tags(found, output, recipe, progress, replaces)
    for line in report.summary:
        say(line)
    simple = f" The keyword model is in {output / KEYWORD_MODEL}." * has_card(output / KEYWORD_MODEL)
    say(f"Saved in {output}.{simple}")
    return TrainingResult(result_summary.of_tagger(report))


def estimate(job: TrainingJob) -> Estimate:
    """Returns the estimate for the default strategy, the only one that the wizard offers."""
    start, found = time.perf_counter(), survey_documents(job.examples)
    from reviewer.training.tagger.train import measure_seconds

    opening = time.perf_counter() - start  # Training has the same to read, and the same libraries to load.
    obstacle = _obstacle(found)
    return Estimate(0 if obstacle else opening + measure_seconds(found, job.recipe), obstacle)


def needs_torch(folder: Path) -> bool:
    return read_rules(folder).strategy != WHOLE


def load(folder: Path, runner: object = None) -> TagsDocuments:
    if not needs_torch(folder):
        return load_tagger(folder)
    from reviewer.training.papers.long_documents.encoder_tagger import load_encoder_tagger

    return load_encoder_tagger(folder)


def evaluate(data: Path, folder: Path, say: Say) -> dict[str, Any]:
    def merge_repeats(rows: list[LabelledText]) -> list[LabelledText]:
        if repeats := len(rows) - len(distinct := survey_documents(rows).rows):
            say(f"Repeats of a document, which counts once with all its tags: {repeats:,}.")
        return list(distinct)

    scores = evaluate_rows(
        data, read_examples([data], say), row_predictor(folder), mistakes, say, merge_repeats
    )
    del scores["invented"]  # It can only give the tags that it knows.
    return scores | {"metric": "micro_f1"}


def describe(folder: Path) -> ResultSummary | None:
    return result_summary.of_tagger(read_tag_report(folder)) if (folder / REPORT_FILE).is_file() else None


def row_predictor(folder: Path) -> RowPredictor:
    tagger = load(folder)

    def tag(rows: Sequence[LabelledText], progress: Callable[[float], None]) -> list[Prediction]:
        answers = []
        for row in rows:
            answers.append(Prediction(*tags_of(tagger, tidy(row.text))))
            progress(len(answers) / len(rows))
        return answers

    names = [kind.name for kind in tagger.card.types]
    return RowPredictor(read_model_info(folder), "several" if tagger.rules.several else "one", names, tag)


def tagged_in(
    files: Iterable[FileEntry], load: Callable[[int], ReviewedDocument | None]
) -> list[LabelledText]:
    """Returns the contracts whose tags the lawyer has confirmed or corrected."""
    rows = []
    for file in {each.document: each for each in files if each.readable and not each.earlier}.values():
        said = said_of_tags(file.conclusions)
        if said and (reviewed := load(file.id)) and not reviewed.document.protected:
            tags = tuple(name for name, conclusion in said.items() if conclusion.value)
            rows.append(LabelledText(reviewed.document.text, tags, reviewed.hash, place=file.name))
    if not rows:
        raise UserError("No contract in the matter has tags that you have confirmed, so it has no examples.")
    return rows


def survey_documents(rows: Sequence[LabelledText]) -> Survey:
    """Returns the survey of the documents, in which one that is listed under several tags has them all."""
    if any(row.choices for row in rows):
        raise UserError("These examples are multiple choice, which a model that tags documents cannot learn.")
    if 2 * sum(bool(_FILE_NAME.fullmatch(row.text)) for row in rows) > len(rows):
        raise UserError(
            "The table holds the names of files and not their text. Put the files in a folder for each tag, "
            "and give the folder that holds those."
        )
    if sum(len(row.text) for row in rows) > MOST_CHARACTERS:
        raise UserError(f"The documents are over the limit of {MOST_CHARACTERS // 10**6} million characters.")
    found = survey(rows)
    if not found.conflicts:
        return found
    tags = {
        same[0]: tuple(dict.fromkeys(x for row in same for x in row.labels or ())) for same in found.conflicts
    }
    again = {row for same in found.conflicts for row in same[1:]}
    joined = survey(
        [replace(row, labels=tags.get(row, row.labels)) for row in found.rows if row not in again]
    )
    return replace(joined, duplicates=found.duplicates, skipped=found.skipped, respelt=found.respelt)


def teach_tags(
    found: Survey,
    output: Path,
    recipe: TaggerRecipe,
    progress: Callable[[TrainingProgress], None],
    replaces: Path | None = None,
) -> TagReport:
    """Trains the default strategy and returns its test report. A model in `output` stays until the end."""
    from reviewer.training.tagger.train import fit_tagger

    if obstacle := _obstacle(found):
        raise UserError(obstacle)
    earlier = None
    with suppress(UserError):  # A damaged model is the best reason to teach another.
        earlier = load_tagger(replaces) if replaces and not needs_torch(replaces) else None
    with building(output) as draft:
        return fit_tagger(found, _named(recipe, output), earlier, draft, progress)


def teach_published(
    found: Survey,
    base: Path,
    output: Path,
    recipe: TaggerRecipe,
    progress: Callable[[TrainingProgress], None],
) -> None:
    from reviewer.training.papers.long_documents.encoder_tagger import fit_encoder_tagger

    with building(output) as draft:
        fit_encoder_tagger(found, base, _named(recipe, output), work_folder(output), draft, progress)


def _named(recipe: TaggerRecipe, output: Path) -> TaggerRecipe:
    return replace(recipe, name=recipe.name or output.resolve().name)


def _obstacle(found: Survey) -> str | None:
    """Returns why the default strategy cannot be trained on these documents, if so."""
    needed = _MEMORY + _MEMORY_EACH * sum(len(row.text) for row in found.rows)
    return check_resources(needed, advice="use fewer documents").obstacle or found.obstacle
