"""The password of an export that quotes protected contracts, and the stamp that shows it is unedited."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path

from reviewer.documents.errors import Unreadable
from reviewer.documents.word.password import decrypt, encrypt, is_encrypted
from reviewer.files import has_stamp, stamp_zip
from reviewer.matter.file_entry import FileEntry

_LEAST_TO_ENCRYPT = 4096  # Bytes. `encrypt` pads a shorter archive in its comment, where the stamp is.


def protected_files(files: Iterable[FileEntry]) -> list[FileEntry]:
    """Returns the files that have a password and are unlocked, so that an export would quote them."""
    return [file for file in files if file.grid_cache and file.grid_cache.cipher.key]


def shared_password(files: Iterable[FileEntry], passwords: Mapping[str | None, str]) -> str | None:
    """Returns the password of all these files, if they have the same: one's must not open another's words."""
    distinct = {passwords.get(file.document) for file in files}
    return distinct.pop() if len(distinct) == 1 else None


def finish_office_file(data: bytes, label: str, password: str | None) -> bytes:
    """Returns a workbook or a report with its stamp, encrypted if there is a password."""
    if password:
        return encrypt(stamp_zip(data, label, _LEAST_TO_ENCRYPT), password)
    return stamp_zip(data, label)


def is_unedited_office_file(path: Path, label: str, passwords: Iterable[str]) -> bool:
    """Returns whether the file is as `finish_office_file` made it, with none or one of these passwords."""
    data = path.read_bytes()
    if not is_encrypted(data):
        return has_stamp(data, label)
    for password in passwords:
        with suppress(Unreadable):
            return has_stamp(decrypt(data, password), label)
    return False
