"""Teaches, loads and tests the models that tag whole documents."""

import re
import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing, suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from reviewer.app.matters.recent import absolute
from reviewer.app.models.base_models import fetch_base
from reviewer.app.models.labeller_loading import read_examples
from reviewer.app.teach.examples_from_decisions import is_matter
from reviewer.app.teach.model_output import building, in_words, unfinished, work_folder
from reviewer.cascade.tagger.folder import WEIGHTS_FILE, WHOLE, is_tagger, read_rules
from reviewer.cascade.tagger.model import TagsDocuments, load_tagger
from reviewer.errors import UserError
from reviewer.matter.file_entry import FileEntry
from reviewer.matter.matter import Matter
from reviewer.matter.storage.document_store import Reviewed
from reviewer.matter.tags import said_of_tags
from reviewer.matter.wording import count
from reviewer.training.common.progress import TrainingProgress
from reviewer.training.data.rows import LabelledText
from reviewer.training.data.survey import Survey, survey
from reviewer.training.data.tags_from_marks import is_marked, marked_rows
from reviewer.training.labeller.folder import KEYWORD_MODEL
from reviewer.training.tagger.recipe import PUBLISHED, TaggerRecipe, read_recipe

if TYPE_CHECKING:
    from reviewer.training.tagger.report import TagReport

MOST_CHARACTERS = 300_000_000  # Some 6,000 contracts.
_MEMORY, _MEMORY_EACH = 350_000_000, 25  # Bytes, and more for each character.
_FILE_NAME = re.compile(r".{1,260}\.(?:pdf|docx?|rtf|odt|txt)", re.IGNORECASE)
FROM_A_MATTER = "Only contracts whose tags you have confirmed or corrected are used, and no protected file."


def open_tagger(folder: Path) -> TagsDocuments:
    """One made by a published strategy loads torch, so keep that out of the window's process."""
    if read_rules(folder).strategy == WHOLE:
        return load_tagger(folder)
    from reviewer.training.papers.long_documents.encoder_tagger import load_encoder_tagger

    return load_encoder_tagger(folder)


def read_documents(
    paths: Sequence[Path], report: Callable[[str], None] = lambda note: None
) -> list[LabelledText]:
    """Tables, folders, matters and CUAD's JSON."""

    def read(path: Path) -> list[LabelledText]:
        if not is_matter(path):
            return marked_rows(path) if is_marked(path) else read_examples([path], report)
        if not path.is_file():
            raise UserError(f"There is no matter {path}.")
        report(FROM_A_MATTER)
        with closing(Matter(absolute(path))) as matter:
            return tagged_in(list(matter.files.values()), matter.load)

    return [row for path in paths for row in read(path)]


def tagged_in(files: Iterable[FileEntry], load: Callable[[int], Reviewed | None]) -> list[LabelledText]:
    """A suggestion that nobody has looked at teaches nothing."""
    rows = []
    for file in {each.document: each for each in files if each.readable and not each.earlier}.values():
        said = said_of_tags(file.verdicts)
        if said and (reviewed := load(file.id)) and not reviewed.document.protected:
            tags = tuple(name for name, verdict in said.items() if verdict.value)
            rows.append(LabelledText(reviewed.document.text, tags, reviewed.hash, place=file.name))
    if not rows:
        raise UserError("No contract in the matter has tags that you have confirmed, so it has no examples.")
    return rows


def survey_documents(rows: Sequence[LabelledText]) -> Survey:
    """A document that is listed under several tags has them all."""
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


def train(
    data: list[Path],
    output: Path,
    base: str | None,
    recipe: Path | None,
    strategy: str | None,
    report: Callable[[str], None],
) -> None:
    settings = read_recipe(recipe) if recipe else TaggerRecipe()
    settings = replace(settings, strategy=strategy or settings.strategy)
    found = survey_documents(read_documents(data, report))
    for line in (
        f"Read {count(len(found.rows), 'document')} with {count(len(found.counts), 'tag')}.",
        *found.notes,
    ):
        report(line)
    if found.obstacle:
        raise UserError(found.obstacle)
    if settings.strategy == WHOLE:
        if base:
            report(f"The default tagger has no base model, so {base} is not used. See --strategy.")
        replaces = output if is_tagger(output) else None
        for line in teach_tags(found, output, settings, in_words(report), replaces).summary:
            report(line)
    else:
        folder = fetch_base(base or PUBLISHED[settings.strategy][0], report)
        if unfinished(output):
            report(
                "Earlier teaching was cut short. It is resumed if its examples and settings were the same."
            )
        teach_published(found, folder, output, settings, in_words(report))
        report("It learned from every document, so test it on others with “reviewer evaluate”.")
    simple = f" The keyword model is in {output / KEYWORD_MODEL}." * is_tagger(output / KEYWORD_MODEL)
    report(f"Saved in {output}.{simple}")


def teach_tags(
    found: Survey,
    output: Path,
    recipe: TaggerRecipe,
    progress: Callable[[TrainingProgress], None],
    replaces: Path | None = None,
) -> "TagReport":
    """To cancel, raise from `progress`. A model already in `output` stays whole until this is finished."""
    from reviewer.training.tagger.train import teach

    if obstacle := shortage(found):
        raise UserError(obstacle)
    earlier = None
    with suppress(UserError):  # A damaged model is the best reason to teach another.
        earlier = load_tagger(replaces) if replaces and (replaces / WEIGHTS_FILE).exists() else None
    with building(output) as draft:
        return teach(found, _named(recipe, output), earlier, draft, progress)


def teach_published(
    found: Survey,
    base: Path,
    output: Path,
    recipe: TaggerRecipe,
    progress: Callable[[TrainingProgress], None],
) -> None:
    from reviewer.training.papers.long_documents.encoder_tagger import teach

    with building(output) as draft:
        teach(found, base, _named(recipe, output), work_folder(output), draft, progress)


def _named(recipe: TaggerRecipe, output: Path) -> TaggerRecipe:
    return replace(recipe, name=recipe.name or output.resolve().name)


def shortage(found: Survey) -> str | None:
    import psutil

    needed = _MEMORY + _MEMORY_EACH * sum(len(row.text) for row in found.rows)
    free = psutil.virtual_memory().available
    if needed <= free:
        return found.obstacle
    return (
        f"Teaching needs about {needed / 1e9:.1f} GB of memory, and {free / 1e9:.1f} GB is free. "
        "Close other programs, or use fewer documents."
    )


def measure_seconds(rows: Sequence[LabelledText]) -> tuple[float, str | None]:
    """How long the default would take on this machine, or else why it cannot be taught."""
    start, found = time.perf_counter(), survey_documents(rows)
    from reviewer.training.tagger import train as teaching

    opening = time.perf_counter() - start  # Teaching has the same to read, and the same libraries to load.
    obstacle = shortage(found)
    return (0 if obstacle else opening + teaching.measure_seconds(found, TaggerRecipe())), obstacle
