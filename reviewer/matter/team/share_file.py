"""A share, or the work sent back from one, as a single file.

It is a ZIP archive of numbered parts, which are only ever read into memory: no name in it becomes a path.
With a password every part is encrypted, the manifest too, which lists the others' checksums.
"""

import hashlib
import json
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from reviewer.documents.errors import PasswordNeeded
from reviewer.documents.limits import MB
from reviewer.errors import UserError, refuse_newer_format
from reviewer.files import OutputKind, atomic_file
from reviewer.matter.records import from_json, to_json
from reviewer.matter.storage.encryption import RecordCipher, new_lock, open_lock
from reviewer.matter.team.validation import refusing_malformed, require

SUFFIX = ".reviewer-share"
FORMAT = 1
MOST_CONTRACTS = 5_000
MOST_PART_BYTES = 900 * MB
MOST_BYTES = 20_000 * MB
_MOST_PARTS = 10 * MOST_CONTRACTS
_HEADER, _MANIFEST = "reviewer-share.json", "manifest"
_LARGEST_COST = 2**20  # Of scrypt, which then takes a gigabyte.

Part = int | None  # Its number, if it was sent.


@dataclass(frozen=True)
class SentContract:
    """One contract. Its records are as the matter keeps them, so a protected one's are still encrypted."""

    document: str
    files: tuple[tuple[int, str], ...]  # The sender's id and name for each file with these contents.
    work: int  # A history entry.
    lock: str | None = None
    reader: int = 0
    # The rest is left out when the receiver has the contract.
    original: Part = None
    text: Part = None
    scan: Part = None
    proposals: Part = None
    conclusions: Part = None
    decisions: Part = None


@dataclass(frozen=True)
class Manifest:
    kind: Literal["share", "work", "copy"]  # Sent out, sent back, or another copy of the whole matter.
    matter_id: str  # Of the matter that the share came from.
    matter_name: str
    sender: str
    recipient: str = ""
    setting: int = 0
    setup: Part = None  # A history entry.
    contracts: tuple[SentContract, ...] = ()
    scans: tuple[tuple[str, str], ...] = ()  # The ids of the models and taggers that made the findings.
    own_types: tuple[str, ...] = ()
    models: tuple[int, ...] = ()
    checksums: tuple[str, ...] = ()  # Of the parts, in order.


class ShareWriter:
    def __init__(self, archive: zipfile.ZipFile, password: str) -> None:
        lock, self._cipher = new_lock(password) if password else (None, RecordCipher())
        self._archive, self._size = archive, 0
        self._checksums: list[str] = []
        archive.writestr(_HEADER, json.dumps({"format": FORMAT, "lock": lock}))

    def add(self, data: bytes) -> int:
        """Writes a part, and returns its number."""
        self._size += len(data)
        if len(data) > MOST_PART_BYTES - MB or self._size > MOST_BYTES - 200 * MB:
            raise UserError(
                f"A share holds up to {MOST_BYTES // MB // 1000} GB, and no model over "
                f"{MOST_PART_BYTES // MB} MB. Send fewer contracts at a time, or export the model by itself."
            )
        self._archive.writestr(str(len(self._checksums)), self._cipher.close(data))
        self._checksums.append(hashlib.sha256(data).hexdigest())
        return len(self._checksums) - 1

    def finish(self, manifest: Manifest) -> None:
        if len(manifest.contracts) > MOST_CONTRACTS:
            raise UserError(f"A share holds up to {MOST_CONTRACTS:,} contracts. Send fewer at a time.")
        whole = replace(manifest, checksums=tuple(self._checksums))
        self._archive.writestr(_MANIFEST, self._cipher.pack(to_json(whole)))


@contextmanager
def writing_share(path: Path, password: str = "") -> Iterator[ShareWriter]:
    with atomic_file(path) as file, zipfile.ZipFile(file, "w") as archive:
        yield ShareWriter(archive, password)


class ShareReader:
    """An open share file. Raises PasswordNeeded if it has a password and this is not it."""

    def __init__(self, path: Path, password: str = "") -> None:
        self.name = path.name
        with self._explained():
            if path.stat().st_size > MOST_BYTES:
                raise UserError(f"{self.name} is over the limit of {MOST_BYTES // MB // 1000} GB.")
            self._archive = zipfile.ZipFile(path)
        try:
            self.manifest = self._read_manifest(path, password)
        except BaseException:
            self.close()
            raise

    def _read_manifest(self, path: Path, password: str) -> Manifest:
        with self._explained():
            entries = self._archive.infolist()
            # Nothing is compressed, so parts that add up to more than the file must overlap.
            if len(entries) > _MOST_PARTS or sum(x.file_size for x in entries) > path.stat().st_size:
                raise ValueError
            header = json.loads(self._stored(_HEADER, MB))
            refuse_newer_format(header["format"], FORMAT, self.name)
            check_lock(header["lock"])
        self._cipher = RecordCipher()
        if header["lock"]:
            try:
                self._cipher = open_lock(header["lock"], password)
            except PasswordNeeded:
                why = "That is not the password of {}." if password else "{} has a password."
                raise PasswordNeeded(why.format(self.name)) from None
        with self._explained():
            stored = self._cipher.open(self._stored(_MANIFEST, 20 * MB), 50 * MB)
            manifest = from_json(Manifest, json.loads(stored))
            require(Manifest, manifest)
            if manifest.kind == "copy" or len(manifest.contracts) > MOST_CONTRACTS:
                raise ValueError
            for each in manifest.contracts:
                check_lock(each.lock)
                if not each.files or len(bytes.fromhex(each.document).hex()) != len(each.document) != 0:
                    raise ValueError
        return manifest

    def part(self, number: int) -> bytes:
        with self._explained():
            stored = self._stored(str(number), MOST_PART_BYTES)
            data = self._cipher.open(stored, len(stored))
            if hashlib.sha256(data).hexdigest() != self.manifest.checksums[number]:
                raise ValueError
        return data

    def close(self) -> None:
        self._archive.close()

    def _stored(self, name: str, limit: int) -> bytes:
        entry = self._archive.getinfo(name)
        if entry.compress_type != zipfile.ZIP_STORED or max(entry.file_size, entry.compress_size) > limit:
            raise ValueError
        return self._archive.read(entry)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        with refusing_malformed(self.name):
            try:
                yield
            except (zipfile.BadZipFile, EOFError, RuntimeError) as error:
                raise ValueError from error
            except OSError as error:
                raise UserError(f"{self.name} could not be read: {error.strerror}.") from error


def check_lock(lock: str | None) -> None:
    """Raises ValueError or the like unless trying a password on the lock is safe."""
    if lock is not None:
        fields = json.loads(lock)
        bytes.fromhex(fields["salt"] + fields["check"])
        require(int, cost := fields["cost"])
        if not 1 < cost <= _LARGEST_COST or cost & (cost - 1):
            raise ValueError


def _is_share(path: Path) -> bool:
    try:
        with zipfile.ZipFile(path) as archive:
            return _HEADER in archive.namelist()
    except zipfile.BadZipFile:
        return False


SHARE_FILE = OutputKind("a Reviewer share", _is_share)
