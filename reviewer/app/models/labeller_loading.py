"""Uses a model that labels texts. A generative one loads torch, so keep it out of the window's process."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, cast

from reviewer.app.matters.recent import SUFFIX, absolute
from reviewer.cascade.card import CARD_FILE
from reviewer.cascade.checksums import check_files
from reviewer.errors import UserError
from reviewer.training.data.read_rows import TEXT_SUFFIXES, read_rows, text_file
from reviewer.training.data.rows import LabelledText
from reviewer.training.labeller.folder import is_labeller
from reviewer.training.papers.lexgpt.classifier_folder import read_taught

if TYPE_CHECKING:
    from reviewer.app.scanning.reader_pool import ReaderPool
    from reviewer.training.labeller.model import Labeller


def load_labeller(folder: Path) -> "Labeller":
    from reviewer.training.labeller.model import read_labeller

    if (folder / CARD_FILE).is_file() and not is_labeller(folder) and not (folder / "keywords.npz").exists():
        check_files(folder)
        raise UserError(f"The model in {folder} finds clauses in contracts. Use it with “reviewer scan”.")
    if taught := read_taught(folder):
        from reviewer.training.papers.lexgpt.classifier import load_writer

        return cast("Labeller", load_writer(folder, taught))
    model = read_labeller(folder)
    if not model.judge.blend:
        return model
    from reviewer.training.labeller.generative.embeddings import read_meaning
    from reviewer.training.labeller.generative.label_scorer import Reader
    from reviewer.training.labeller.generative.network import LanguageModel

    network = LanguageModel(folder, model.judge.task, model.judge.labels)
    if not network.prompts.knew_tag:
        raise UserError(f"The model in {folder} is damaged: its files come from different models.")
    return replace(model, reader=Reader(network, model.length, read_meaning(folder)))


def read_examples(
    paths: Sequence[Path], report: Callable[[str], None] = lambda note: None
) -> list[LabelledText]:
    """Tables, matters, and folders whose files may be anything that can be reviewed."""
    with ExitStack() as stack:

        @cache
        def workers() -> "ReaderPool":
            from reviewer.app.scanning.reader_pool import ReaderPool

            return stack.enter_context(closing(ReaderPool(1)))

        def read(path: Path) -> str:
            if path.suffix.lower() in TEXT_SUFFIXES:
                return text_file(path)
            return workers().read(path.read_bytes(), path.name).text

        each = (_decisions(p, report) if p.suffix.lower() == SUFFIX else read_rows([p], read) for p in paths)
        return [row for rows in each for row in rows]


def _decisions(matter: Path, report: Callable[[str], None]) -> list[LabelledText]:
    from reviewer.app.teach.examples_from_decisions import as_rows, read_marks

    if not matter.is_file():
        raise UserError(f"There is no matter {matter}.")
    return as_rows(read_marks(absolute(matter), report))


def in_tenths(doing: str, report: Callable[[str], None]) -> Callable[[float], None]:
    told = 0

    def progress(done: float) -> None:
        nonlocal told
        if int(done * 10) > told:
            told = int(done * 10)
            report(f"{doing}: {told}0%")

    return progress
