"""What a Review tells its listener, from any thread."""

from dataclasses import dataclass, field

from reviewer.app.views.open_contract import OpenContract
from reviewer.documents.document import Document
from reviewer.errors import UserError
from reviewer.matter.file_entry import FileEntry


@dataclass(frozen=True)
class FilesChanged:
    changed: tuple[FileEntry, ...]  # New ones too.
    removed: tuple[int, ...] = ()


@dataclass(frozen=True)
class FirstPagesReady:
    """The pages of the current file, a PDF, which can be drawn while its words are still being read."""

    file: FileEntry
    document: Document
    original: bytes = field(repr=False)


@dataclass(frozen=True)
class FileShown:
    """The current file as it now stands."""

    file: FileEntry
    contract: OpenContract | None  # None when it is locked or could not be read.


@dataclass(frozen=True)
class ScanProgress:
    done: int = 0
    total: int = 0
    fraction: float = 0
    activity: str = ""
    running: bool = False


@dataclass(frozen=True)
class UndoChanged:
    undo: str | None
    redo: str | None


@dataclass(frozen=True)
class ModelsChanged:
    types: bool  # Whether `Review.card` has changed, and not only the library.


@dataclass(frozen=True)
class TrainingChanged:
    """There is news of the model that is being taught: see `TrainingService.state`."""


@dataclass(frozen=True)
class Notice:
    """Something the lawyer should know, which no call of theirs is waiting to hear."""

    message: str
    error: UserError | None = None  # If it is the matter's, a way on is offered, such as its last backup.


@dataclass(frozen=True)
class Crashed:
    """A bug in background work."""

    error: BaseException


Event = (
    FilesChanged
    | FirstPagesReady
    | FileShown
    | ScanProgress
    | UndoChanged
    | ModelsChanged
    | TrainingChanged
    | Notice
    | Crashed
)
