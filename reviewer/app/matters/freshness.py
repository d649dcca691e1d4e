"""Keeps a matter in step with its originals, with the reader, and with new drafts.

Each function blocks, and gives the database thread only short steps, through `do`.
"""

import hashlib
from collections.abc import Callable, Iterable
from contextlib import closing, suppress
from functools import partial
from pathlib import Path
from typing import Any

from reviewer.app.models.model_store import active_models_of
from reviewer.app.scanning.pipeline import Pipeline
from reviewer.documents.errors import Unreadable
from reviewer.documents.sources import Source
from reviewer.matter.drafts.carry_over import line_up_drafts, would_decrypt
from reviewer.matter.drafts.rereading import compare_readings
from reviewer.matter.file_entry import FileEntry
from reviewer.matter.matter import Matter
from reviewer.matter.storage.database import MatterTrouble

Do = Callable[[Callable[[Matter], Any]], Any]  # Runs an action on the database thread, and waits for it.
Progress = Callable[[str, float], None]  # What is being done, and its share. It may raise Cancelled.


def stamp_of(file: FileEntry) -> str:
    """Returns the size and modification time of the original, or of its archive, or "" if it is missing."""
    with suppress(OSError, ValueError):
        status = Source.parse(file.source).path.stat()
        return f"{status.st_size}:{status.st_mtime_ns}"
    return ""


def mark_changed(
    do: Do, files: Iterable[FileEntry], tick: Callable[[], None], trust_stamps: bool = False
) -> list[int]:
    """Marks the files whose originals have changed since they were read, and returns their ids.

    With `trust_stamps`, a file whose size and time are as recorded is not opened, since that would download
    it from a cloud folder. An export must not trust them: a copy or a sync client can keep both.
    """

    def mark(file: FileEntry, changed: bool, stamp: str, matter: Matter) -> None:
        if (now := matter.files.get(file.id)) and (now.source, now.document) == (file.source, file.document):
            if changed:
                matter.file_list.note_changed(file.id)
            else:
                matter.drafts.link(file.id, str(file.document), stamp=stamp)

    found = []
    for file in files:
        if file.document and not file.earlier:
            tick()
            stamp = stamp_of(file)  # Before the bytes, so that a change in between is noticed next time.
            if trust_stamps and stamp == file.stamp:
                continue
            with suppress(Unreadable):  # What was read of a missing original still stands.
                changed = hashlib.sha256(Source.parse(file.source).read_bytes()).hexdigest() != file.document
                if changed or file.changed or trust_stamps:
                    do(partial(mark, file, changed, stamp if trust_stamps else ""))
                found += [file.id] * changed
    return found


def carry_over(do: Do, document: str | None = None, may_decrypt: bool = False) -> None:
    """Carries an earlier draft's decisions to one draft, or to all that are ready for them."""
    for each in [document] if document else do(lambda matter: matter.drafts.owed()):
        while _try_carrying(do, each, may_decrypt):  # Again, if either draft changes meanwhile.
            pass


def _try_carrying(do: Do, document: str, may_decrypt: bool) -> bool:
    """Carries decisions to a draft if they are due and allowed. Returns whether it tried."""
    if not (due := do(lambda matter: matter.drafts.due(document))):
        return False
    if would_decrypt(*due) and not may_decrypt:
        do(lambda matter: matter.drafts.withhold(document))
        return False
    inheritance = line_up_drafts(*due)
    do(lambda matter: matter.drafts.inherit(inheritance))
    return True


def refresh_matter(matter: Matter, model: Path, password: str | None, progress: Progress) -> None:
    """Does for the command line what the window does in the background.

    It reads again what has changed and what an older reader read. What cannot be read or saved stays marked.
    """

    def do(action: Callable[[Matter], Any]) -> Any:
        return action(matter)

    mark_changed(do, list(matter.files.values()), lambda: progress("Checking the originals", 0))
    with suppress(MatterTrouble):
        for file in list(matter.files.values()):
            if file.readable and file.document:
                with suppress(Unreadable):
                    matter.readings.finish_upgrade(file.document)
        stale = [x.id for x in matter.files.values() if x.changed or (x.old_reader and not x.earlier)]
        if stale:
            with closing(Pipeline(model)) as pipeline:
                pipeline.model_runner.change(active_models_of(matter, model))
                for number, file_id in enumerate(stale):
                    if file_id in matter.files:
                        file = matter.file(file_id)
                        tick = partial(progress, f"Reading {file.name} again", number / len(stale))
                        with suppress(Unreadable):
                            _read_again(matter, file, pipeline, password, tick)
        carry_over(do)
        for file in list(matter.files.values()):
            if file.answers_stale:
                progress("Working out the answers", 0)
                with suppress(Unreadable):
                    if (reviewed := matter.load(file.id)) and reviewed.answers_stale:
                        matter.readings.keep_proposals(reviewed, reviewed.make_proposals())


def _read_again(
    matter: Matter, file: FileEntry, pipeline: Pipeline, password: str | None, tick: Callable[[], None]
) -> None:
    """Reads and scans a file again, and saves nothing until both have worked."""
    if not (file.changed or file.old_reader):  # A copy of it has just been read.
        return
    data = Source.parse(file.source).read_bytes()
    digest = hashlib.sha256(data).hexdigest()
    document = pipeline.read(data, file.name, password, True, lambda *_: tick())
    old = matter.load(file.id) if digest == file.document else None
    rereading = compare_readings(old, document) if old else None
    if rereading and rereading.keeps_scan:
        matter.readings.keep_rereading(rereading)
        return
    scan = pipeline.scan(document, lambda _: tick())
    matter.drafts.link(file.id, digest)
    reviewed = (
        matter.readings.keep_rereading(rereading)
        if rereading
        else matter.readings.keep_text(digest, document, password)
    )
    matter.readings.keep_scan(reviewed, pipeline.model_runner.active_models.card.id, scan)
