"""Opens a share, and merges work that has come back. It blocks, so call it off the window."""

import hashlib
import json
import re
import shutil
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import replace
from pathlib import Path

from reviewer.app.matters import recent
from reviewer.cascade.findings import SETTINGS
from reviewer.errors import UserError
from reviewer.files import atomic_file
from reviewer.matter.file_entry import FileInfo
from reviewer.matter.matter import Matter
from reviewer.matter.records import to_json
from reviewer.matter.storage.data_folder import private
from reviewer.matter.storage.database import open_read_only
from reviewer.matter.team.exchange import Incoming, MergeResult
from reviewer.matter.team.received_originals import folder_for, originals_folder
from reviewer.matter.team.revisions import digest_of
from reviewer.matter.team.share_file import Manifest, SentContract, ShareReader
from reviewer.matter.team.share_info import MATTER_ID, SHARE, ShareInfo, share_in

_SUFFIX = re.compile(r"\.[A-Za-z0-9]{1,5}\Z")


def matter_for_share(path: Path, password: str, open_matter: tuple[Path, str] | None) -> Path:
    """Returns the matter that a share file belongs in, made if need be. `open_matter` is a path and id."""
    with closing(ShareReader(path, password)) as reader:
        manifest = reader.manifest
    if manifest.kind == "work":
        if open_matter and open_matter[1] == manifest.matter_id:
            return open_matter[0]
        others = (x.path for x in recent.recent_matters() if not open_matter or x.path != open_matter[0])
        if found := next((each for each in others if _id_of(each) == manifest.matter_id), None):
            return found
        raise UserError(
            f"{path.name} holds {manifest.sender}'s work on “{manifest.matter_name}”. "
            "Open the matter that the share was sent from, and then this file."
        )
    # Every share of one matter for one person goes to the same place, so none makes a second copy.
    name = digest_of([manifest.matter_id, manifest.recipient.casefold()])
    matter = recent.new_matter_path().with_stem(f"share-{name}")
    if not matter.exists():
        share = ShareInfo(manifest.matter_id, manifest.matter_name, manifest.sender, manifest.recipient)
        settings = {"name": f"{manifest.matter_name} ({manifest.recipient}'s share)", "untitled": False}
        settings |= {"setting": manifest.setting} if manifest.setting in SETTINGS else {}
        with closing(Matter(matter, create=True)) as made:
            made.remember(settings | {SHARE: to_json(share)})
    return matter


def check_belongs(matter: Matter, name: str, manifest: Manifest) -> None:
    """Raises unless this is the matter that the share file is meant for."""
    settings = matter.settings()
    share = share_in(settings)
    ours = settings.get(MATTER_ID) if manifest.kind == "work" else share and share.matter_id
    if ours != manifest.matter_id:
        raise UserError(f"{name} belongs to another matter, “{manifest.matter_name}”.")


def documents_read(matter: Matter) -> set[str | None]:
    return {file.document for file in matter.files.values() if file.readable or file.state == "locked"}


@contextmanager
def originals_saved(
    matter: Path, contracts: list[SentContract], reader: ShareReader, tick: Callable[[], None]
) -> Iterator[dict[int, FileInfo]]:
    """Saves new contracts' originals beside the matter, and deletes them again if the block fails."""
    files, made = {}, []
    try:
        for sent in contracts:
            tick()
            data = None if sent.original is None else reader.part(sent.original)
            if data is not None and hashlib.sha256(data).hexdigest() != sent.document:
                raise UserError(f"{reader.name} is damaged: an original is not the one that was reviewed.")
            folder = folder_for(matter, sent.document)
            for number, (file_id, name) in enumerate(sent.files, 1):
                # The sender's name for it is only ever shown.
                path = folder / f"{number}{suffix[0] if (suffix := _SUFFIX.search(name)) else ''}"
                files[file_id] = FileInfo(re.sub(r"[\\/\0-\x1f]", "_", name)[:255], str(path))
                if data is not None and not path.exists():
                    private(originals_folder(matter))
                    made.append(private(folder))
                    with atomic_file(path) as file:
                        file.write(data)
        yield files
    except BaseException:
        for folder in made:
            shutil.rmtree(folder, ignore_errors=True)
        raise


def merge_into(matter: Matter, incoming: Incoming, tick: Callable[[], None]) -> MergeResult:
    """Merges as one undo step. A share's first contents are no step, so that undo cannot empty it."""
    manifest = incoming.manifest
    label = "Merge another copy" if manifest.kind == "copy" else f"Merge {manifest.sender}'s work"
    if manifest.kind == "share" and (share := share_in(matter.settings())):
        documents = {*share.documents, *(each.document for each in manifest.contracts)}
        share = replace(share, documents=tuple(documents), scans=tuple({*share.scans, *manifest.scans}))
        matter.remember({SHARE: to_json(share)})
        matter.share = share
    result = matter.exchange.merge(incoming, label, bool(matter.files), tick)
    matter.reload([*result.added, *result.changed])
    changed = set(result.changed)
    result.notes += [
        (file.name, "The work was on this earlier version, and has not been carried to the new draft.")
        for file in matter.files.values()
        if file.earlier and file.document in changed
    ]
    return result


def _id_of(matter: Path) -> str | None:
    with suppress(sqlite3.Error, ValueError), open_read_only(matter) as file:
        for (value,) in file.execute("SELECT value FROM settings WHERE name = ?", (MATTER_ID,)):
            return json.loads(value)
    return None
