"""Writes a colleague's share, or the work that goes back from one. It blocks, so call it off the window."""

import hashlib
from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from secrets import token_hex
from tempfile import TemporaryDirectory

from reviewer.app.matters.freshness import Do, Progress
from reviewer.app.models import model_archive
from reviewer.app.models.model_library import OWN_TYPES
from reviewer.documents.errors import Unreadable
from reviewer.documents.sources import Source
from reviewer.errors import UserError
from reviewer.files import check_output
from reviewer.matter.contract_view import playbook_of
from reviewer.matter.file_entry import FileEntry
from reviewer.matter.matter import Matter
from reviewer.matter.records import to_json
from reviewer.matter.storage.data_folder import data_folder
from reviewer.matter.storage.encryption import RecordCipher
from reviewer.matter.storage.profile import lawyer_name
from reviewer.matter.team.exchange import LOCKED
from reviewer.matter.team.merge import entry_for_sending
from reviewer.matter.team.setup_topics import for_sending
from reviewer.matter.team.share_file import SHARE_FILE, SUFFIX, Manifest, SentContract, writing_share
from reviewer.matter.team.share_info import MATTER_ID, share_in

_NO_ORIGINAL = "Its original is missing or has changed, so only its text was sent."


@dataclass(frozen=True)
class SendRequest:
    target: Path
    recipient: str = ""  # Empty to send all the work back to whoever sent this share.
    file_ids: Collection[int] = ()
    password: str = field(default="", repr=False)
    models: Sequence[Path] = ()  # The folders of the taught models that were ticked.


@dataclass(frozen=True)
class SendResult:
    path: Path
    contracts: int
    notes: tuple[tuple[str, str], ...]  # A file's name, and what of it did not go.


def send(do: Do, request: SendRequest, progress: Progress) -> SendResult:
    manifest, files, received = do(partial(_plan, request=request))
    target = request.target
    if not target.name.lower().endswith(SUFFIX):  # So it can never take a contract's place.
        target = target.with_name(target.name + SUFFIX)
    check_output(target, SHARE_FILE)
    notes, contracts = [], []
    by_document = defaultdict(list)
    for file in files:
        if file.readable:
            by_document[file.document].append(file)
        else:
            notes.append((file.name, f"It was left out. {LOCKED if file.state == 'locked' else file.caveat}"))
    if not by_document:
        raise UserError(" ".join(["There is nothing to send.", *(f"{a}: {b}" for a, b in notes[:3])]))
    with writing_share(target, request.password) as writer:
        for number, (document, twins) in enumerate(by_document.items()):
            progress(f"Packing {twins[0].name}", number / len(by_document))
            whole = document not in received
            sent = do(partial(pack_contract, twins=twins, add=writer.add, whole=whole))
            if whole and (original := _original_of(twins)) is not None:
                sent = replace(sent, original=writer.add(original))
            elif whole:
                notes.append((twins[0].name, _NO_ORIGINAL))
            contracts.append(sent)
        sent_files = [file for twins in by_document.values() for file in twins]
        writer.finish(
            replace(
                manifest,
                contracts=tuple(contracts),
                setup=writer.add(do(partial(pack_setup, files=sent_files))),
                scans=tuple({(file.model, file.taggers) for file in sent_files if file.model}),
                models=tuple(writer.add(_packed_model(folder)) for folder in request.models),
            )
        )
    return SendResult(target, len(sent_files), tuple(notes))


def _plan(matter: Matter, request: SendRequest) -> tuple[Manifest, list[FileEntry], Collection[str]]:
    """Returns the manifest so far, the files to send, and the documents that the receiver has already."""
    settings = matter.settings()
    if request.recipient:
        if MATTER_ID not in settings:
            settings[MATTER_ID] = token_hex(16)
            matter.remember({MATTER_ID: settings[MATTER_ID]})
        manifest = Manifest("share", settings[MATTER_ID], settings["name"], lawyer_name(), request.recipient)
        own_types = tuple(settings.get(OWN_TYPES, ()))
        files = [matter.file(each) for each in request.file_ids]
        return replace(manifest, setting=settings.get("setting", 0), own_types=own_types), files, ()
    if not (share := share_in(settings)):
        raise UserError("This matter is not a share, so there is nobody to send it back to.")
    received = set(share.documents)
    files = [
        file
        for file in matter.files.values()
        # One that is still locked has no work to miss, unless its history has grown since it came.
        if file.readable or file.document not in received or len(matter.entry_numbers(file.id)) > 1
    ]
    return Manifest("work", share.matter_id, share.matter_name, lawyer_name(), share.sender), files, received


def pack_contract(
    matter: Matter, twins: Sequence[FileEntry], add: Callable[[bytes], int], whole: bool
) -> SentContract:
    names = tuple((each.id, each.name) for each in twins)
    return matter.exchange.pack(str(matter.file(twins[0].id).document), names, add, whole)


def pack_setup(matter: Matter, files: Sequence[FileEntry] | None) -> bytes:
    """Returns the part of the setup that these files need, or with None all of it."""
    revisions = matter.exchange.work(None).revisions
    if files is not None:
        playbooks = {playbook_of(file, matter.setup).name for file in files}
        revisions = for_sending(revisions, {file.id for file in files}, playbooks)
    return RecordCipher().pack(to_json(entry_for_sending("", revisions, (), {})))


def _original_of(twins: Sequence[FileEntry]) -> bytes | None:
    for file in twins:
        with suppress(Unreadable):
            if hashlib.sha256(data := Source.parse(file.source).read_bytes()).hexdigest() == file.document:
                return data
    return None


def _packed_model(folder: Path) -> bytes:
    with TemporaryDirectory(dir=data_folder()) as scratch:
        model_archive.pack(folder, archive := Path(scratch, "model"))
        return archive.read_bytes()
