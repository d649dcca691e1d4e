"""Finds the contracts among the files, folders, ZIP archives and e-mails that a lawyer hands over."""

import os
import re
import stat
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path, PurePosixPath

from reviewer.documents import limits
from reviewer.documents.archives import Archive
from reviewer.documents.attachments import AttachedFiles, mail_attachments, portfolio_files
from reviewer.documents.document import ATTACHMENTS_NOT_READ, Document
from reviewer.documents.errors import Unreadable
from reviewer.documents.kinds import (
    MAIL_SUFFIXES,
    PDF_MARK_WITHIN,
    SUFFIXES,
    WORD_SUFFIXES,
    is_known,
    kind_of,
    why_not_read,
)
from reviewer.documents.names import naturally

_INSIDE = "//"  # Neither a Path nor an archive's entry holds this after its first character.
_UNDECODED = re.compile("[\ud800-\udfff]")  # How Python keeps a name that is not valid text.
_TOO_DEEP = f"Attachments and archives are opened only {limits.ARCHIVE_NESTING} deep. Save it and add it."
_PORTFOLIO_LISTED = "This is a portfolio’s cover. The files in it are listed as files of their own."
_PICTURES_LISTED = "Those of its pictures that OCR can read are listed as files of their own."
_LITTER = {".ds_store", ".localized", "thumbs.db", "desktop.ini", "icon\r", "__macosx"}
_LITTER_PREFIXES = ("~$", ".~lock.", "._")  # Word's and LibreOffice's locks, and a Mac's attributes.


@dataclass(frozen=True, slots=True)
class Source:
    """A file on disk, in a ZIP archive or attached to another. `Source.parse(str(source))` gives it back."""

    path: Path
    member: tuple[str, ...] = ()  # Its name in the archive at `path`, and so on for each archive within.

    def __str__(self) -> str:
        return _INSIDE.join((str(self.path), *self.member))

    @classmethod
    def parse(cls, text: str) -> "Source":
        path, *member = text[1:].split(_INSIDE)
        return cls(Path(text[:1] + path), tuple(member))

    @property
    def name(self) -> str:
        if not self.member:
            return self.path.name
        name, outer = self.member[-1].rpartition("/")[2], Source(self.path, self.member[:-1])
        # Word calls the pictures of every file image1, image2 and so on.
        return f"{outer.name}, {name}" if _suffix(outer) in WORD_SUFFIXES else name

    def read_bytes(self) -> bytes:
        """Raises Unreadable, also when the file is gone or locked."""
        with _named_errors():
            self._check()
            return self._read(limits.FILE_BYTES)

    def _check(self) -> None:
        if self.member:
            _archive(Source(self.path, self.member[:-1])).check(self.member[-1])
            return
        status = self.path.stat()
        if not stat.S_ISREG(status.st_mode):
            raise Unreadable("It is not an ordinary file.")
        limits.check_size(status.st_size)

    def _read(self, at_most: int) -> bytes:
        if self.member:
            return _archive(Source(self.path, self.member[:-1])).read(self.member[-1], at_most)
        with self.path.open("rb") as file:
            return file.read(min(at_most, os.fstat(file.fileno()).st_size))


@dataclass(frozen=True, slots=True)
class Skipped:
    """A file or folder that is not read."""

    source: Source
    reason: str

    @property
    def name(self) -> str:
        return self.source.name


def source_of(found: Source | Skipped) -> Source:
    return found.source if isinstance(found, Skipped) else found


def find_sources(paths: Iterable[Path | str]) -> Iterator[Source | Skipped]:
    """Yields every file, in order of name, but for the lock files and other litter found in folders."""
    folders: set[Path] = set()
    for path in map(Path, paths):
        if _is_litter(path.name):
            yield Skipped(Source(path), "It is a lock file or the like, not the document itself.")
        else:
            yield from _walk(path, folders, 0)


def list_inner_files(source: Source, document: Document) -> tuple[Document, list[Source | Skipped]]:
    """Returns a portfolio's files or a Word file's pictures, and the Document as it is once they are listed.

    Only reading finds them: `find_sources` would have to open, and so to download, every file in a folder.
    """
    if not document.inner_files:
        return document, []
    try:
        with _named_errors():
            (allowance := _Allowance()).spend(archive := _archive(source))
    except Unreadable:  # Its warning stands.
        return document, []
    if document.kind != "pdf":  # It stays marked, since its own text lacks their words.
        listed = replace(document, warnings=(*document.warnings, _PICTURES_LISTED), inner_files=())
        return listed, list(_inner_files(source, document.inner_files, allowance))
    warnings = [each for each in document.warnings if not each.startswith(ATTACHMENTS_NOT_READ)]
    unread = any(page.state in ("unread", "pending") for page in document.pages)
    listed = replace(
        document, warnings=(*warnings, _PORTFOLIO_LISTED), unread=unread, unread_parts=False, inner_files=()
    )
    return listed, list(_inner_files(source, archive.sizes, allowance))


def find_again(source: Source) -> list[Source | Skipped]:
    """Returns what is now found at a source, and at whatever lies inside it."""
    outer = (Source(source.path, source.member[:depth]) for depth in range(len(source.member)))
    if any(_suffix(each) not in (".zip", *MAIL_SUFFIXES) for each in outer):  # As `list_inner_files` gave it.
        return list(_inner_files(Source(source.path, source.member[:-1]), source.member[-1:], _Allowance()))
    return [each for each in find_sources([source.path]) if str(source_of(each)).startswith(str(source))]


def _walk(path: Path, folders: set[Path], depth: int) -> Iterator[Source | Skipped]:
    try:
        with _named_errors():
            if not path.is_dir():
                yield from _file(Source(path), _Allowance())
            elif (real := path.resolve()) not in folders:  # A link can lead back to a folder already seen.
                folders.add(real)
                if depth > limits.FOLDER_NESTING:
                    raise Unreadable(f"It lies deeper than the limit of {limits.FOLDER_NESTING} folders.")
                for child in sorted(path.iterdir(), key=lambda child: (naturally(child.name), child.name)):
                    if not _is_litter(child.name):
                        yield from _walk(child, folders, depth + 1)
    except Unreadable as error:
        yield Skipped(Source(path), str(error))


@dataclass
class _Allowance:
    """What is left to one archive and all those inside it."""

    files: int = limits.ARCHIVE_FILES
    size: int = limits.ARCHIVE_BYTES

    def spend(self, archive: Archive | AttachedFiles | None = None) -> None:
        if archive:
            self.files -= len(archive.sizes)
            self.size -= sum(archive.sizes.values())
        if self.files < 0 or self.size < 0:
            raise Unreadable(
                f"It unpacks to more than the limit of {limits.ARCHIVE_FILES:,} files "
                f"or {limits.ARCHIVE_BYTES // limits.MB // 1000} GB."
            )


def _file(source: Source, allowance: _Allowance) -> Iterator[Source | Skipped]:
    suffix = _suffix(source)
    try:
        with _named_errors():
            if _UNDECODED.search(str(source)):
                raise Unreadable("Its name or its folder's name is garbled. Rename it and add it again.")
            if suffix == ".zip":
                yield from _unpack(source, allowance)
                return
            source._check()
            if suffix in MAIL_SUFFIXES:
                yield from _with_attachments(source, allowance)
            elif suffix in SUFFIXES or (not is_known(suffix) and _is_misnamed(source)):
                yield source
            else:
                yield Skipped(source, why_not_read(suffix))
    except Unreadable as error:
        yield Skipped(Source.parse(_UNDECODED.sub("\ufffd", str(source))), str(error))


def _suffix(source: Source) -> str:
    return PurePosixPath(source.name).suffix.lower()


def _is_misnamed(source: Source) -> bool:
    """Returns whether the name has lost its suffix, as "Lease v2.1" has.

    Never ask this of a matter: on POSIX, closing any handle on a file drops the process's lock on it.
    """
    return kind_of(source._read(PDF_MARK_WITHIN)) is not None


def _unpack(source: Source, allowance: _Allowance) -> Iterator[Source | Skipped]:
    if len(source.member) >= limits.ARCHIVE_NESTING:
        raise Unreadable(
            f"ZIP archives are opened only {limits.ARCHIVE_NESTING} deep. Unpack it and add the folder."
        )
    allowance.spend()
    archive = _archive(source)
    allowance.spend(archive)
    names = [name for name in archive.sizes if not any(map(_is_litter, name.split("/")))]
    if not names:
        raise Unreadable("The ZIP archive is empty.")
    for name in sorted(names, key=naturally):
        yield from _file(Source(source.path, (*source.member, name)), allowance)


def _with_attachments(source: Source, allowance: _Allowance) -> Iterator[Source | Skipped]:
    allowance.spend()
    attached = _archive(source)
    allowance.spend(attached)
    yield source
    yield from _inner_files(source, attached.sizes, allowance)


def _inner_files(source: Source, names: Iterable[str], allowance: _Allowance) -> Iterator[Source | Skipped]:
    for name in names:
        inner = Source(source.path, (*source.member, name))
        if len(inner.member) > limits.ARCHIVE_NESTING:
            yield Skipped(inner, _TOO_DEEP)
        else:
            yield from _file(inner, allowance)


def _archive(source: Source) -> Archive | AttachedFiles:
    status = source.path.stat()
    return _listed(source, status.st_mtime_ns, status.st_size)


@lru_cache(maxsize=limits.ARCHIVE_NESTING + 1)
def _listed(source: Source, *version: int) -> Archive | AttachedFiles:
    """Returns the archive, cached so that one of 2,000 contracts is not listed 2,000 times."""
    if _suffix(source) == ".zip":
        return Archive(source.read_bytes() if source.member else source.path)
    data = source.read_bytes()
    if _suffix(source) in MAIL_SUFFIXES:
        return mail_attachments(data)
    return portfolio_files(data) if kind_of(data) == ".pdf" else Archive(data)  # A Word file is a ZIP.


def _is_litter(name: str) -> bool:
    """Returns whether a name is a lock file or the like.

    A matter's folders of models and of received originals count, since they may lie among the contracts.
    """
    beside_a_matter = name.endswith((".reviewer-models", ".reviewer-originals"))
    return name.lower() in _LITTER or name.startswith(_LITTER_PREFIXES) or beside_a_matter


@contextmanager
def _named_errors() -> Iterator[None]:
    try:
        yield
    except FileNotFoundError as error:
        raise Unreadable("It was not found. It may have been moved, renamed or deleted.") from error
    except PermissionError as error:
        raise Unreadable("You lack permission to read it, or another program has it locked.") from error
    except OSError as error:
        raise Unreadable(f"It could not be opened ({error.strerror or error}).") from error
