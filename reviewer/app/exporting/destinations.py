"""Where an export may be written, and what each contract is called in it."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path

from reviewer.documents.sources import Source
from reviewer.errors import UserError
from reviewer.export.protection import is_unedited_office_file
from reviewer.files import OutputKind, check_output, same_file
from reviewer.matter.file_entry import FileEntry


@dataclass(frozen=True)
class Target:
    """A file that an export is to write."""

    path: Path
    suffix: str  # That its name must have.
    kind: OutputKind
    stamp: str = ""  # The label in an Office file's stamp. Only those can have a password.


def office_target(path: Path, suffix: str, noun: str, passwords: Collection[str]) -> Target:
    """Returns the target for a workbook or a report. `passwords` may open an earlier one."""
    kind = OutputKind(f"a {noun} as Reviewer left it", lambda x: is_unedited_office_file(x, noun, passwords))
    return Target(path, suffix, kind, noun)


def check_targets(targets: Sequence[Target], inputs: Collection[Path], replace: bool) -> None:
    """Raises UserError unless every target may be written."""
    if any(same_file(one.path, other.path) for one, other in combinations(targets, 2)):
        raise UserError("Two of the exports have the same name. Give each its own.")
    for target in targets:
        path = target.path
        if path.suffix.lower() != target.suffix:
            raise UserError(f"The name of {path} must end in {target.suffix}.")
        if not path.parent.is_dir():
            raise UserError(f"{path} could not be written: there is no folder {path.parent}.")
        check_output(path, target.kind, inputs, replace)


def make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise UserError(f"The folder {folder} could not be made: {error.strerror}.") from error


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
