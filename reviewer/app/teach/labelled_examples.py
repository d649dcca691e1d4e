"""Reads labelled texts from tables, folders and matters."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from reviewer.app.matters.recent import SUFFIX, absolute
from reviewer.errors import UserError
from reviewer.training.data.read_rows import TEXT_SUFFIXES, read_rows, text_file
from reviewer.training.data.rows import LabelledText

if TYPE_CHECKING:
    from reviewer.app.scanning.reader_pool import ReaderPool


def read_labelled_texts(
    paths: Sequence[Path], report: Callable[[str], None] = lambda note: None
) -> list[LabelledText]:
    """Returns the rows of tables, matters, and folders of any files that can be reviewed."""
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
