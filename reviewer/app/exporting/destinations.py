"""Where an export may be written, and what each contract is called in it."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from itertools import combinations
from pathlib import Path

from reviewer.documents.sources import Source
from reviewer.errors import UserError
from reviewer.export.formats import ExportFormat
from reviewer.export.protection import is_unedited_office_file
from reviewer.files import OutputKind, check_output, same_file, temporary_folder
from reviewer.leftovers import removed_if_killed
from reviewer.matter.file_entry import FileEntry


@dataclass(frozen=True)
class Target:
    """A file that an export is to write."""

    path: Path
    format: ExportFormat
    passwords: Collection[str] = field(repr=False)  # These may open an earlier export.

    @property
    def kind(self) -> OutputKind:
        noun = self.format.noun
        if self.format.is_office:
            return OutputKind(
                f"a {noun} as Reviewer left it", lambda x: is_unedited_office_file(x, noun, self.passwords)
            )
        return OutputKind(f"an earlier {noun}", self._has_opening)

    def _has_opening(self, path: Path) -> bool:
        with path.open("rb") as file:
            return file.read(len(self.format.opening)) == self.format.opening


def check_targets(targets: Sequence[Target], inputs: Collection[Path], replace: bool) -> None:
    """Raises UserError unless every target may be written."""
    if any(same_file(one.path, other.path) for one, other in combinations(targets, 2)):
        raise UserError("Two of the exports have the same name. Give each its own.")
    for target in targets:
        path = target.path
        if path.suffix.lower() != target.format.suffix:
            raise UserError(f"The name of {path} must end in {target.format.suffix}.")
        if not path.parent.is_dir():
            raise UserError(f"{path} could not be written: there is no folder {path.parent}.")
        check_output(path, target.kind, inputs, replace)


def make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise UserError(f"The folder {folder} could not be made: {error.strerror}.") from error


def names_of(files: Sequence[FileEntry]) -> dict[int, str]:
    """Returns a name for each file id, with as many folders as tell files of one name apart."""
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


@contextmanager
def private_folder(beside: Path) -> Iterator[Path]:
    """Yields a temporary folder that only its owner may read, and that goes even if this process is killed.

    It is made in the export's own folder, so that the contracts' words go nowhere that they were not sent.
    """
    with ExitStack() as stack:
        try:
            folder = stack.enter_context(temporary_folder(beside, ".reviewer-"))
        except OSError as error:
            raise UserError(f"Nothing can be written in {beside}: {error.strerror}.") from error
        with removed_if_killed(folder), stack.pop_all():  # So that it is minded until it has gone.
            yield folder
