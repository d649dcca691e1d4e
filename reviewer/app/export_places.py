"""Where an export may be written, and what each contract is called in it."""

import os
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import count
from pathlib import Path

from reviewer.documents.sources import Source
from reviewer.errors import UserError
from reviewer.export.csv_files import is_export
from reviewer.export.ooxml import is_untouched_export
from reviewer.matter.files import FileEntry


def is_earlier_export(path: Path) -> bool:
    suffix = path.suffix.lower()
    return path.is_file() and (
        is_export(path) if suffix == ".csv" else suffix in (".xlsx", ".docx") and is_untouched_export(path)
    )


def check_targets(targets: Sequence[tuple[Path, str]], originals: Iterable[Path]) -> None:
    """Each target is a path and the suffix that it must have. Raises UserError before any work is done."""
    paths = [os.path.normcase(path.resolve()) for path, _ in targets]
    if len(set(paths)) < len(paths):
        raise UserError("Two of the exports have the same name. Give each its own.")
    for path, suffix in targets:
        if path.suffix.lower() != suffix:
            raise UserError(f"The name of {path} must end in {suffix}.")
        if not path.parent.is_dir():
            raise UserError(f"{path} could not be written: there is no folder {path.parent}.")
    # An original that is missing today must not find an export in its place tomorrow.
    for original in set(originals):
        for path, _ in targets:
            if _same(original, path):
                raise UserError(
                    f"The export would overwrite {path}, which is under review. Choose another name."
                )
    for path, suffix in targets:
        if path.is_dir():
            raise UserError(f"{path} is a folder. Choose another name.")
        if suffix == ".docx" and path.is_file() and path.stat().st_size and not is_earlier_export(path):
            raise UserError(
                f"The export would overwrite {path}, which is not a report as Reviewer left it and may be "
                "a contract or somebody's work. Choose another name."
            )


def _same(one: Path, other: Path) -> bool:
    with suppress(OSError):
        return one.samefile(other)
    return os.path.abspath(one) == os.path.abspath(other)  # noqa: PTH100


def make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise UserError(f"The folder {folder} could not be made: {error.strerror}.") from error


def free_name(folder: Path, stem: str, suffix: str) -> Path:
    """A copy replaces nothing, since a lawyer may have gone on working in an earlier one."""
    names = (folder / f"{stem}{f' ({number})' if number > 1 else ''}{suffix}" for number in count(1))
    return next(path for path in names if not os.path.lexists(path))


def names_of(files: Sequence[FileEntry]) -> dict[int, str]:
    """By id. Files of one name take as many of their folders as tell them apart."""
    names = {file.id: file.name for file in files}
    folders = {file.id: _folders(Source.parse(file.source)) for file in files}
    while True:
        uses = Counter(name.casefold() for name in names.values())
        alike = [each for each, name in names.items() if uses[name.casefold()] > 1 and folders[each]]
        if not alike:
            return names
        for each in alike:
            names[each] = f"{folders[each].pop()}/{names[each]}"


def _folders(source: Source) -> list[str]:
    return [*source.path.parts[1:], *(part for member in source.member for part in member.split("/"))][:-1]
