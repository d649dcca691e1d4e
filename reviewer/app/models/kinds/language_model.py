"""Pre-trains a language model on documents with no labels, or continues an existing one."""

from collections.abc import Callable, Generator, Iterable, Sequence
from contextlib import closing, nullcontext
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from reviewer.app.models.base_models import fetch_base
from reviewer.app.models.kinds.interface import Progress, Say, TrainingJob, TrainingResult
from reviewer.app.scanning.reader_pool import ReaderPool
from reviewer.app.scanning.scan_output import printable
from reviewer.app.teach.model_output import building, unfinished, work_folder
from reviewer.documents.errors import Unreadable
from reviewer.documents.sources import Skipped, Source, find_sources
from reviewer.errors import UserError
from reviewer.training.common.progress import TrainingProgress
from reviewer.training.data.text_records import holds_records, read_records
from reviewer.training.papers.lexgpt import recipe as recipes
from reviewer.training.papers.lexgpt.recipe import PretrainingRecipe
from reviewer.training.papers.lexgpt.result import PretrainingResult

if TYPE_CHECKING:
    from reviewer.training.papers.lexgpt.distributed import ProcessGroup


def read_recipe(
    file: Path | None, name: str, settings: dict[str, Any], base: str | None
) -> PretrainingRecipe:
    return recipes.read_recipe(file, continuing=bool(base))


def read_examples(paths: Sequence[Path], say: Say) -> Sequence[Path]:
    """Returns the paths, which exist. The texts may not fit in memory, so `train` reads them one by one."""
    if missing := [path for path in paths if not path.exists()]:
        raise UserError(f"{missing[0]} was not found.")
    return paths


def train(job: TrainingJob, progress: Progress, say: Say) -> TrainingResult:
    from reviewer.training.papers.lexgpt.distributed import ProcessGroup

    faulty: set[Source] = set()

    def fault(source: Source, reason: str) -> None:
        faulty.add(source)
        say(printable(f"{source}: {reason}"))

    with closing(ProcessGroup()) as team, closing(read_texts(job.examples, fault, job.output)) as texts:
        tell = say if team.leads else lambda line: None
        base = team.once(partial(fetch_base, job.base, say)) if job.base else None
        if unfinished(job.output):
            tell("Earlier training was cut short. It is resumed if its documents and settings were the same.")
        result = pretrain(
            texts, base, job.output, job.recipe, progress if team.leads else lambda _: None, team
        )
    for line in result.summary:
        tell(line)
    tell(
        f"Saved in {job.output}. It can repeat passages of its documents, so keep it as private as they are."
    )
    if faulty:
        raise UserError(f"Files that were not read, or not in full: {len(faulty):,}. They are named above.")
    return TrainingResult()


def read_texts(paths: Sequence[Path], fault: Callable[[Source, str], None], output: Path) -> Generator[str]:
    """Yields the text of each document, skipping the model's own folders."""
    ours = (output.resolve(), work_folder(output))
    with closing(ReaderPool(1)) as workers:
        for found in find_sources(paths):
            source = found.source if isinstance(found, Skipped) else found
            if any(map(source.path.resolve().is_relative_to, ours)):
                continue
            if holds_records(source.path):
                yield from read_records(source.path, partial(fault, source))
            elif isinstance(found, Skipped):
                fault(source, found.reason)
            else:
                try:
                    document = workers.read(source.read_bytes(), source.name)
                except Unreadable as error:
                    fault(source, str(error))
                    continue
                if document.unread or not document.text.strip():
                    fault(source, " ".join(document.warnings) or "It holds no text.")
                yield document.text


def pretrain(
    texts: Iterable[str],
    base: Path | None,
    output: Path,
    recipe: PretrainingRecipe,
    progress: Callable[[TrainingProgress], None],
    team: "ProcessGroup | None" = None,
) -> PretrainingResult:
    """Trains on the texts, saves the model in `output`, and returns its perplexity before and after."""
    from reviewer.training.papers.lexgpt.distributed import ProcessGroup
    from reviewer.training.papers.lexgpt.pretrain import Pretraining

    team = team or ProcessGroup()
    with building(output) if team.leads else nullcontext(output) as draft:
        return Pretraining(base, recipe, work_folder(output), team, progress).run(texts, draft)
