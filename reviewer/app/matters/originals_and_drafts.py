"""Originals that have moved, and new drafts that take a contract's place."""

import hashlib
import os
from collections.abc import Callable
from concurrent.futures import Executor, Future
from contextlib import suppress
from pathlib import Path
from typing import Any

from reviewer.app.background.db_thread import DbThread
from reviewer.app.matters.freshness import carry_over
from reviewer.app.matters.redline_export import save_redline
from reviewer.app.matters.redraft import Redraft, compare
from reviewer.app.scanning.file_processor import FileProcessor
from reviewer.documents.errors import PasswordNeeded, Unreadable
from reviewer.documents.sources import Skipped, Source, find_sources
from reviewer.errors import UserError
from reviewer.matter.file_entry import FileEntry, FileInfo
from reviewer.matter.proposed_wording import TOPIC


class NotTheOriginal(UserError):
    """The chosen file differs from the one that was reviewed. It may be a new draft."""


class Versions:
    """Relinks moved originals, and replaces a contract with its new draft."""

    def __init__(
        self,
        db_thread: DbThread,
        helper: Executor,
        file_processor: FileProcessor,
        change: Callable[..., "Future[Any]"],
        reopen: Callable[[int], None],
    ) -> None:
        self._db_thread, self._helper, self._file_processor = db_thread, helper, file_processor
        self._change, self._reopen = change, reopen

    def relink(self, file_id: int, path: Path) -> "Future[int]":
        """Points a file, and any that moved along with it, at its new place. Returns how many were found."""

        def relink() -> int:
            file = self._db_thread.matter.file(file_id)
            found = next((each for each in _sources(path) if _has_same_bytes(each, file)), None)
            if not found:
                raise NotTheOriginal(f"{path.name} is not the same file as the one that was reviewed.")
            moved = {file_id: found} | self._moved_with(file, found)
            infos = {each: FileInfo(source.name, str(source)) for each, source in moved.items()}
            self._change(lambda matter: matter.file_list.relink(infos)).result()
            self._file_processor.jobs.add(moved)
            self._reopen(file_id)
            return len(moved)

        return self._helper.submit(relink)

    def replace(self, file_id: int, draft: Path | FileEntry) -> "Future[None]":
        """Makes a file on the disk, or one that is listed by itself, the new draft of another."""

        def replace() -> None:
            file = self._db_thread.matter.file(file_id)
            if file.state == "locked":
                raise PasswordNeeded(f"Unlock {file.name} first, so that its decisions can be carried over.")
            source, *more = _sources(draft) if isinstance(draft, Path) else [Source.parse(draft.source)]
            if more:
                raise UserError(f"{draft.name} holds several files. Choose one contract.")
            data = source.read_bytes()
            digest = hashlib.sha256(data).hexdigest()
            if digest == file.document:
                raise UserError(f"{source.name} is the same file as the draft that you are reviewing.")
            with suppress(PasswordNeeded):  # One that cannot be read must not replace one that can.
                self._file_processor.pipeline.read(
                    data, source.name, None, False, lambda *_: None, urgent=lambda: True
                )
            self._file_processor.jobs.cancel(file_id)
            info = FileInfo(source.name, str(source))
            self._change(lambda matter: matter.drafts.link(file_id, digest, info)).result()
            self._file_processor.jobs.add([file_id])
            self._reopen(file_id)

        return self._helper.submit(replace)

    def earlier_versions(self, file_id: int) -> list[FileEntry]:
        """Returns the entries of a file's earlier drafts, which are removed along with it."""
        return self._db_thread.matter.drafts.earlier_versions(file_id)

    def earlier_draft(self, file: FileEntry) -> FileEntry | None:
        matter = self._db_thread.matter
        earlier = matter.drafts.follows.get(file.document or "")
        return (
            next((each for each in matter.files.copy().values() if each.document == earlier), None)
            if earlier
            else None
        )

    def replied_to(self, file: FileEntry) -> FileEntry | None:
        """Returns the draft with proposed wording that an untouched file seems to be the reply to."""
        if file.conclusions or file.has_decisions or file.earlier or not (about := _title_and_parties(file)):
            return None
        drafts = (
            each
            for each in reversed(self._db_thread.matter.files.copy().values())
            if each.id < file.id and not each.earlier and any(x.startswith(TOPIC) for x in each.conclusions)
        )
        return next((each for each in drafts if _title_and_parties(each) == about), None)

    def is_withheld(self, file: FileEntry) -> bool:
        """Returns whether carrying decisions over needs permission, as they would lose their encryption."""
        return file.document in self._db_thread.matter.drafts.withheld

    def carry_unencrypted(self, file: FileEntry) -> "Future[None]":
        return self._helper.submit(carry_over, self._db_thread.do, str(file.document), may_decrypt=True)

    def carry_nothing(self, file: FileEntry) -> "Future[None]":
        return self._change(lambda matter: matter.drafts.inherit_nothing(str(file.document)))

    def redraft(self, file_id: int) -> "Future[Redraft | None]":
        """Compares a file with its earlier draft. It is not stored, so neither keeps the other's text."""

        def redraft() -> Redraft | None:
            if document := self._db_thread.matter.file(file_id).document:
                carry_over(self._db_thread.do, document)
            drafts = self._db_thread.do(lambda matter: matter.drafts.compared(file_id))
            return drafts and compare(*drafts)

        return self._helper.submit(redraft)

    def export_redline(self, file_id: int, path: Path, password: str | None = None) -> "Future[str]":
        """Writes a file's changes from its earlier draft to a Word file. Returns what to tell the lawyer."""

        def export() -> str:
            if not (drafts := self._db_thread.do(lambda matter: matter.drafts.compared(file_id))):
                raise UserError("This contract has no earlier draft to be compared with.")
            files = self._db_thread.matter.files.copy().values()
            return save_redline(path, drafts, files, dict(self._file_processor.passwords), password)

        return self._helper.submit(export)

    def _moved_with(self, file: FileEntry, found: Source) -> dict[int, Source]:
        was, now = Source.parse(file.source).path, found.path
        moves = [(was, now), (was.parent, now.parent)]
        while was.parent.name and was.parent.name == now.parent.name:
            was, now = was.parent, now.parent
            moves.append((was.parent, now.parent))
        moves.append((was.parent.parent, now.parent.parent))  # The folder may have been renamed as well.
        moved = {}
        for other in self._db_thread.matter.files.copy().values():
            source = Source.parse(other.source)
            if other.document and not other.earlier and not os.path.exists(source.path):  # noqa: PTH110
                guesses = (
                    Source(new / source.path.relative_to(old), source.member)
                    for old, new in moves
                    if source.path.is_relative_to(old)
                )
                if guess := next((each for each in guesses if _has_same_bytes(each, other)), None):
                    moved[other.id] = guess
        return moved


def _title_and_parties(file: FileEntry) -> tuple[str, ...]:
    proposed = file.grid_cache.proposed if file.grid_cache else None
    return (proposed.title, *(x.name for x in proposed.parties)) if proposed and proposed.title else ()


def _sources(path: Path) -> list[Source]:
    found = list(find_sources([path]))
    if sources := [each for each in found if isinstance(each, Source)]:
        return sources
    reason = next((each.reason for each in found if isinstance(each, Skipped)), "It is empty.")
    raise Unreadable(f"{path.name} cannot be read. {reason}")


def _has_same_bytes(source: Source, file: FileEntry) -> bool:
    try:
        return hashlib.sha256(source.read_bytes()).hexdigest() == file.document
    except Unreadable:
        return False
