"""Writes a file or a folder whole, and holds the one rule on what an output may replace."""

import errno
import gc
import hashlib
import io
import os
import re
import shutil
import sys
import zipfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from secrets import token_hex
from time import sleep
from typing import BinaryIO, TextIO, TypeVar

from reviewer.errors import UserError
from reviewer.leftovers import removed_if_killed

T = TypeVar("T")

RETRY_PAUSES = (0.02, 0.1, 0.4, 1.5) if sys.platform == "win32" else ()
# In UTF-16 units. Windows can be set to allow more, but Word and Excel still do not open such a file.
LONGEST_PATH = 259 if sys.platform == "win32" else sys.maxsize
# On Windows a folder takes its parent's permissions. From Python 3.12.4, 0o700 would replace them with
# its maker's alone, and shut colleagues out of a shared matter's backups and models.
PRIVATE_FOLDER_MODE = 0o777 if sys.platform == "win32" else 0o700
DRAFT_FOLDER = "draft-"  # How the name of a folder starts while it is being filled or deleted.

_MATTER_NAME = re.compile(r"\.reviewer(-wal|-shm|-journal)?$", re.IGNORECASE)
_DIGEST_LENGTH = 64
_FEWEST_KEPT = 8  # Characters of a shortened name. Fewer would not say which contract it is.

# What may be replaced


@dataclass(frozen=True)
class OutputKind:
    """One kind of file or folder that Reviewer writes where the user says."""

    description: str  # Completes "It is not …".
    recognises: Callable[[Path], bool]  # May raise OSError or ValueError to say no.
    is_folder: bool = False


class ReplaceNeeded(UserError):
    """The output's name is taken by something that only the user can decide to give up."""


class PathTooLong(UserError):
    """The system refuses this one name. Shorter ones in the same folder may still be written."""


def check_output(path: Path, kind: OutputKind, inputs: Iterable[Path] = (), replace: bool = False) -> None:
    """Raises UserError unless an output of this kind may be written at `path`.

    It may take the place of an empty file or folder, or of an earlier output of its kind. With `replace` it
    may take the place of anything but a matter, one of `inputs`, or a file in a folder among `inputs`.
    """
    inputs = set(inputs)
    is_input = UserError(f"That would overwrite {path}, which is one of the inputs. Choose another name.")
    # This comes first: an input that is missing today must not find an output in its place tomorrow, and
    # merely opening and closing the file of an open matter would drop this process's lock on it.
    if any(same_file(path, each) for each in inputs):
        raise is_input
    try:
        if not (path.is_file() or path.is_dir()):  # Nothing is there, or a device that is only written to.
            return
        if path.is_dir() and not kind.is_folder:
            raise UserError(f"{path} is a folder. Choose another name.")
        if _is_matter(path):
            raise UserError(f"That would overwrite {path}, which is a matter. Choose another name.")
        empty = not any(path.iterdir()) if path.is_dir() else not path.stat().st_size
        if empty or is_earlier_output(path, kind):
            return
        if path.is_file() and any(_holds(folder, path) for folder in inputs if folder.is_dir()):
            raise is_input
    except OSError as error:
        raise UserError(f"{path} could not be written: {error.strerror}.") from error
    if not replace:
        raise ReplaceNeeded(
            f"That would overwrite {path}, which is not {kind.description} and may be a contract or "
            "somebody's work."
        )


def is_earlier_output(path: Path, kind: OutputKind) -> bool:
    """Returns whether what is at `path` is recognisably an output of this kind."""
    with suppress(OSError, ValueError, RecursionError):
        return (path.is_dir() if kind.is_folder else path.is_file()) and kind.recognises(path)
    return False


def same_file(one: Path, other: Path) -> bool:
    """Returns whether two paths lead to one place, through links of either kind. It need not exist."""
    with suppress(OSError):
        return one.samefile(other)
    return os.path.normcase(os.path.realpath(one)) == os.path.normcase(os.path.realpath(other))


def _holds(folder: Path, file: Path) -> bool:
    return any(same_file(each, file) for each in folder.rglob("*"))


def _is_matter(path: Path) -> bool:
    if not path.is_file():
        return False
    if _MATTER_NAME.search(path.name) or _MATTER_NAME.search(path.resolve().name):
        return True
    with path.open("rb") as file:  # A backup, or a matter that was renamed, has SQLite's application id.
        header = file.read(72)
    return header.startswith(b"SQLite format 3\0") and header.endswith(b"RVWR")


def stamp_zip(data: bytes, label: str, least_size: int = 0) -> bytes:
    """Returns the archive with a comment, padded to `least_size`, that ends in a digest of all before it.

    The stamp does not depend on what wrote the archive, and any program that saves it again spoils it.
    """
    buffer = io.BytesIO(data)
    with zipfile.ZipFile(buffer, "a") as archive:
        archive.comment = (_stamp_label(label) + bytes(_DIGEST_LENGTH)).rjust(least_size - len(data))
    body = buffer.getvalue()[:-_DIGEST_LENGTH]
    return body + hashlib.sha256(body).hexdigest().encode()


def has_stamp(data: bytes, label: str) -> bool:
    """Returns whether `data` is, byte for byte, what `stamp_zip` returned for this label."""
    body, digest = data[:-_DIGEST_LENGTH], data[-_DIGEST_LENGTH:]
    return body.endswith(_stamp_label(label)) and hashlib.sha256(body).hexdigest().encode() == digest


def _stamp_label(label: str) -> bytes:
    return f"Reviewer {label}, SHA-256 ".encode()


def free_name(folder: Path, stem: str, suffix: str) -> Path:
    """Returns a path that nothing has yet, numbered if need be, for an output that replaces nothing."""
    path, number = _shortened(folder, stem, suffix), 1
    while os.path.lexists(path):
        number += 1
        path = _shortened(folder, stem, f" ({number}){suffix}")
    return path


def _shortened(folder: Path, stem: str, ending: str) -> Path:
    """Returns a path within LONGEST_PATH if it can. A closing label, as in "Lease (marked)", is never cut."""
    cut = stem.rfind(" (") if stem.endswith(")") and " (" in stem else len(stem)
    words, label, place = stem[:cut], stem[cut:], folder.resolve()
    while _is_too_long(place / f"{words}{label}{ending}"):
        if len(words) <= _FEWEST_KEPT:
            return folder / f"{stem}{ending}"
        words = words[:-1].rstrip()
    return folder / f"{words}{label}{ending}"


def _is_too_long(path: Path) -> bool:
    return len(str(path).encode("utf-16-le", "surrogatepass")) // 2 > LONGEST_PATH


# Writing whole


@contextmanager
def atomic_file(path: Path) -> Iterator[BinaryIO]:
    """Yields a file that takes the place of `path` when the block ends well. Only its owner may read it."""
    draft = path
    try:
        if path.exists() and not path.is_file():  # A device or a pipe is written to, and never replaced.
            with path.open("wb") as device:
                yield device
            return
        path = path.resolve()
        # Not `tempfile`, which on Windows takes a refusal for a name in use, and tries others for hours.
        draft = path.with_name(f".reviewer-{token_hex(4)}.part")
        handle = os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL | getattr(os, "O_BINARY", 0), 0o600)
        try:
            with removed_if_killed(draft):
                with open(handle, "wb") as file:  # noqa: PTH123
                    yield file
                try:
                    put_in_place(draft, path)
                except PermissionError as error:  # All that Windows says of a workbook that Excel has open.
                    raise UserError(
                        f"{path} could not be replaced. It is open in another program, or may only be read."
                    ) from error
        finally:
            remove_file(draft)
    except OSError as error:
        # Windows says only that it cannot find such a path.
        unfound = error.errno == errno.ENOENT and (_is_too_long(path) or _is_too_long(draft))
        if unfound or error.errno == errno.ENAMETOOLONG:
            raise PathTooLong(
                f"{path} could not be written: its path is too long. Choose a shorter name or folder."
            ) from error
        raise UserError(f"{path} could not be written: {error.strerror}.") from error


@contextmanager
def atomic_text_file(path: Path) -> Iterator[TextIO]:
    """Yields an `atomic_file` that takes text, and writes it as UTF-8."""
    with atomic_file(path) as file:
        # It holds nothing back, so the file is whole when it is closed beneath it.
        text = io.TextIOWrapper(file, "utf-8", "backslashreplace", "\n", write_through=True)
        yield text


def put_in_place(draft: Path, path: Path) -> None:
    """Moves a finished file to `path`, which is whole after a power cut: the old file or the new one."""
    with retry_while_held(lambda: draft.open("r+b")) as file:
        os.fsync(file.fileno())
    rename(draft, path)
    with suppress(OSError):  # Windows cannot open a folder, and some drives cannot flush one.
        folder = os.open(path.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)


@contextmanager
def atomic_folder(folder: Path) -> Iterator[Path]:
    """Yields a free path beside `folder`. What the block makes there becomes `folder` if it ends well."""
    draft = folder.with_name(DRAFT_FOLDER + token_hex(6))
    try:
        yield draft
        rename(draft, folder)
    finally:
        shutil.rmtree(draft, ignore_errors=True)


@contextmanager
def temporary_folder(parent: Path, prefix: str) -> Iterator[Path]:
    """Yields a new private folder, and deletes it. Unlike `tempfile`, it fails at once if refused."""
    folder = parent / f"{prefix}{token_hex(4)}"
    folder.mkdir(PRIVATE_FOLDER_MODE)
    try:
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def replace_folder(draft: Path, folder: Path, aside: Path, is_outdated: Callable[[Path], bool]) -> None:
    """Moves a finished `draft` to `folder`, keeping what was there unless `is_outdated` or in the draft too.

    The old folder waits at `aside`, which the caller deletes. The next run finishes one that was cut short.
    """

    def move_back() -> None:
        for path in aside.glob("*"):
            if not is_outdated(path) and not (folder / path.name).exists():
                rename(path, folder / path.name)

    if folder.exists():
        move_back()
        shutil.rmtree(aside, ignore_errors=True)
        rename(folder, aside)
    rename(draft, folder)
    move_back()


def remove_folder(folder: Path) -> None:
    """Deletes a folder, renaming it first so that it is never left half there."""
    if folder.exists():
        shutil.rmtree(rename(folder, folder.with_name(DRAFT_FOLDER + token_hex(6))))


def rename(source: Path, target: Path) -> Path:
    """Renames a file or folder, waiting for a virus scanner to let go of it."""
    return retry_while_held(lambda: source.replace(target))


def remove_file(path: Path) -> None:
    """Deletes a file if it is there, waiting for a virus scanner to let go of it."""
    retry_while_held(lambda: path.unlink(missing_ok=True))


def retry_while_held(action: Callable[[], T]) -> T:
    """Runs an action on a file, and tries again on Windows, where virus scanners hold every new file open."""
    for pause in RETRY_PAUSES:
        try:
            return action()
        except PermissionError:
            gc.collect()  # A model that is no longer used may still have its weights mapped.
            sleep(pause)
    return action()
