"""The files inside a ZIP archive. Nothing is unpacked to disk."""

import io
import struct
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from reviewer.documents import limits
from reviewer.documents.errors import Unreadable

_LOCKED, _UTF8_NAME = 0x1, 0x800  # Flags of an entry.


class Archive:
    """Safe to share between threads, and to keep: it holds no file open."""

    def __init__(self, content: Path | bytes) -> None:
        file = io.BytesIO(content) if isinstance(content, bytes) else _Unheld(content)
        with _damage():
            self._zip = zipfile.ZipFile(file)
        self.entries: dict[str, zipfile.ZipInfo] = {}
        for number, entry in enumerate(self._zip.infolist()):
            if not entry.filename.endswith(("/", "\\")):
                name = _name(entry)
                self.entries[f"{number}/{name}" if name in self.entries else name] = entry
        self.sizes = {name: entry.file_size for name, entry in self.entries.items()}

    def check(self, name: str) -> None:
        """Raises Unreadable if the listing alone shows that a file cannot be had."""
        entry = self.entries.get(name)
        if entry is None:
            raise Unreadable("The file is no longer in its ZIP archive.")
        if entry.flag_bits & _LOCKED:
            raise Unreadable("Its ZIP archive has a password. Unpack the archive and add the folder.")
        # Python unpacks the other methods with no bound on memory.
        if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise Unreadable("Its ZIP archive is packed in an unusual way. Unpack it and add the folder.")
        limits.check_size(entry.file_size)

    def read(self, name: str, at_most: int = limits.FILE_BYTES) -> bytes:
        self.check(name)
        entry = self.entries[name]
        with _damage(), self._zip.open(entry) as file:
            return file.read(min(at_most, entry.file_size + 1))  # The listed size may be a lie.


@contextmanager
def _damage() -> Iterator[None]:
    try:
        yield
    except (zipfile.BadZipFile, zlib.error, struct.error, EOFError, ValueError, RuntimeError) as error:
        raise Unreadable("The ZIP archive is damaged or incomplete.") from error


def _name(entry: zipfile.ZipInfo) -> str:
    name = entry.filename
    if not entry.flag_bits & _UTF8_NAME:
        with suppress(UnicodeError):  # A Mac writes UTF-8 without saying so.
            name = name.encode("cp437").decode()
    return "/".join(part for part in name.replace("\\", "/").split("/") if part) or "unnamed"


class _Unheld(io.RawIOBase):
    """A file that is open only during each read, since Windows cannot move or delete an open file."""

    def __init__(self, path: Path) -> None:
        self._path, self._size, self._at = path, path.stat().st_size, 0

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = 0) -> int:
        self._at = max(0, (0, self._at, self._size)[whence] + offset)
        return self._at

    def readinto(self, buffer: Any) -> int:
        with self._path.open("rb") as file:
            file.seek(self._at)
            count = file.readinto(buffer)
        self._at += count
        return count
