"""Reads another copy of the whole matter, such as a sync conflict leaves, so that it can be merged."""

from collections import defaultdict
from collections.abc import Mapping
from contextlib import closing, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from reviewer.app.matters.freshness import Do, Progress
from reviewer.app.team.receiving import documents_read
from reviewer.app.team.sending import pack_contract, pack_setup
from reviewer.documents.errors import PasswordNeeded
from reviewer.errors import UserError
from reviewer.files import same_file
from reviewer.matter.file_entry import FileInfo
from reviewer.matter.matter import Matter
from reviewer.matter.storage import sync_lineage
from reviewer.matter.storage.backups import copy_privately, reason
from reviewer.matter.storage.data_folder import data_folder
from reviewer.matter.team.exchange import LOCKED, Incoming
from reviewer.matter.team.share_file import Manifest
from reviewer.matter.team.validation import refusing_malformed


@dataclass(frozen=True)
class OtherCopy:
    incoming: Incoming  # Its `new_files` are those that only the other copy has.
    lineage: sync_lineage.Version
    locked: tuple[tuple[str, str], ...]  # A file's name, and why it cannot be merged.


def read_other_copy(do: Do, path: Path, passwords: Mapping[str | None, str], progress: Progress) -> OtherCopy:
    """Returns what the copy at `path` has to merge. The file is only read."""
    if same_file(path, do(lambda matter: matter.path)):
        raise UserError("That is the matter that is open. Choose the other copy.")
    with TemporaryDirectory(dir=data_folder()) as scratch:
        try:
            copy_privately(path, copy := Path(scratch, path.name))
        except OSError as error:
            raise UserError(f"{path.name} could not be read: {reason(error)}.") from error
        try:
            with closing(Matter(copy)) as other, refusing_malformed(path.name):
                return _read(do, other, passwords, progress)
        except UserError as error:  # Not a MatterTrouble, which would offer to mend the scratch copy.
            raise UserError(str(error).replace(str(copy), path.name)) from error


def _read(do: Do, other: Matter, passwords: Mapping[str | None, str], progress: Progress) -> OtherCopy:
    here, by_document = do(documents_read), defaultdict(list)
    for file in other.files.values():
        if file.document and (file.readable or file.state == "locked"):
            by_document[file.document].append(file)
    if here.isdisjoint(by_document):
        raise UserError(f"{other.path.name} has no contract in common with this matter, so is no copy of it.")
    parts: list[bytes] = []

    def add(data: bytes) -> int:
        parts.append(data)
        return len(parts) - 1

    contracts, locked = [], []
    new_files: dict[int, FileInfo] = {}
    for number, (document, twins) in enumerate(by_document.items()):
        progress("Reading the other copy", number / len(by_document))
        if document in passwords:
            with suppress(PasswordNeeded):
                other.unlock(twins[0].id, passwords[document])
        if other.file(twins[0].id).readable:
            contracts.append(pack_contract(other, twins, add, whole=document not in here))
            if document not in here:
                new_files |= {x.id: FileInfo(x.name, x.source, earlier=x.earlier) for x in twins}
        elif other.exchange.last_change(document) not in (None, do(partial(_last_change, document=document))):
            locked.append((twins[0].name, LOCKED))
    manifest = Manifest("copy", "", "", "", setup=add(pack_setup(other, None)), contracts=tuple(contracts))
    incoming = Incoming(other.path.name, manifest, parts.__getitem__, new_files, passwords)
    return OtherCopy(incoming, other.settings().get("lineage", {}), tuple(locked))


def _last_change(matter: Matter, document: str) -> bytes | None:
    return matter.exchange.last_change(document)
