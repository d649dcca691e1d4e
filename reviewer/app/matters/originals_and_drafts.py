"""Originals that have moved, and new drafts that take a contract's place."""

import hashlib
import os
from collections.abc import Callable, Iterable
from concurrent.futures import Executor, Future
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from reviewer.app.background.db_thread import DbThread
from reviewer.app.matters.freshness import carry_over
from reviewer.app.scanning.file_processor import FileProcessor
from reviewer.documents.errors import PasswordNeeded, Unreadable
from reviewer.documents.sources import Skipped, Source, find_sources
from reviewer.documents.structure.citations import place_of
from reviewer.errors import UserError
from reviewer.matter.drafts.alignment import Alignment, Fate
from reviewer.matter.drafts.text_diff import Run, redline
from reviewer.matter.file_entry import FileEntry, FileInfo
from reviewer.matter.highlights import ALWAYS, Highlight, likeliest_first
from reviewer.matter.listed_clauses import group_every_type
from reviewer.matter.storage.document_store import ReviewedDocument

_ALTERED = ("changed", "gone")


class NotTheOriginal(UserError):
    """The chosen file differs from the one that was reviewed. It may be a new draft."""


@dataclass(frozen=True)
class Revision:
    """A stretch of the new draft that differs from the earlier one."""

    start: int
    end: int
    place: str
    redline: tuple[Run, ...]
    was: Highlight | None = None  # What had been decided on these words.


@dataclass(frozen=True)
class Redraft:
    """What changed between two drafts."""

    unchanged: int  # Decided clauses that were carried over as they were.
    changed: tuple[Revision, ...]
    gone: tuple[Revision, ...]  # Decided clauses that the new draft does not have.
    everything: tuple[Revision, ...]  # Every change in the text, decided or not.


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
            self._change(lambda matter: matter.relink(infos)).result()
            self._file_processor.jobs.add(moved)
            self._reopen(file_id)
            return len(moved)

        return self._helper.submit(relink)

    def replace(self, file_id: int, path: Path) -> "Future[None]":
        def replace() -> None:
            file = self._db_thread.matter.file(file_id)
            if file.state == "locked":
                raise PasswordNeeded(f"Unlock {file.name} first, so that its decisions can be carried over.")
            source, *more = _sources(path)
            if more:
                raise UserError(f"{path.name} holds several files. Choose one contract.")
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
            self._change(lambda matter: matter.link(file_id, digest, info)).result()
            self._file_processor.jobs.add([file_id])
            self._reopen(file_id)

        return self._helper.submit(replace)

    def earlier_versions(self, file_id: int) -> list[FileEntry]:
        """Returns the entries of a file's earlier drafts, which are removed along with it."""
        return self._db_thread.matter.earlier_versions(file_id)

    def earlier_draft(self, file: FileEntry) -> FileEntry | None:
        matter = self._db_thread.matter
        earlier = matter.follows.get(file.document or "")
        return (
            next((each for each in matter.files.copy().values() if each.document == earlier), None)
            if earlier
            else None
        )

    def is_withheld(self, file: FileEntry) -> bool:
        """Returns whether carrying decisions over needs permission, as they would lose their encryption."""
        return file.document in self._db_thread.matter.withheld

    def carry_unencrypted(self, file: FileEntry) -> "Future[None]":
        return self._helper.submit(carry_over, self._db_thread.do, str(file.document), may_decrypt=True)

    def carry_nothing(self, file: FileEntry) -> "Future[None]":
        return self._change(lambda matter: matter.inherit_nothing(str(file.document)))

    def redraft(self, file_id: int) -> "Future[Redraft | None]":
        """Compares a file with its earlier draft. It is not stored, so neither keeps the other's text."""

        def redraft() -> Redraft | None:
            if document := self._db_thread.matter.file(file_id).document:
                carry_over(self._db_thread.do, document)
            drafts = self._db_thread.do(lambda matter: matter.drafts_of(file_id))
            return drafts and _redraft(*drafts)

        return self._helper.submit(redraft)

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


def _redraft(old: ReviewedDocument, new: ReviewedDocument) -> Redraft:
    alignment = Alignment(old.document, new.document)

    def revision(before: tuple[int, int], after: tuple[int, int], was: Highlight | None = None) -> Revision:
        runs = redline(old.document.text[slice(*before)], new.document.text[slice(*after)])
        place = place_of(new.document, after[0]) if after[0] < after[1] else place_of(old.document, before[0])
        return Revision(*after, place, runs, was)

    def telling(members: Iterable[Highlight]) -> list[tuple[Highlight, Fate]]:
        """Returns the decision that speaks for a clause, and any other changed one that has a note."""
        first, *others = sorted(
            ((each, alignment.follow(each.start, each.end, each.origin == "heading")) for each in members),
            key=lambda pair: (pair[1].kind not in _ALTERED, not pair[0].deliberate, likeliest_first(pair[0])),
        )
        return [first, *((each, fate) for each, fate in others if each.note and fate.kind in _ALTERED)]

    decided = [each for each in old.highlights if each.key in old.decisions]
    groups = [clause.members for clause in group_every_type(old.document, decided, ALWAYS)]
    grouped = {each.key for members in groups for each in members}
    groups += [(each,) for each in decided if each.key not in grouped]  # Key facts make no clause.
    fates = [
        pair for members in sorted(groups, key=lambda members: members[0].start) for pair in telling(members)
    ]

    def explained(was: Highlight, fate: Fate) -> Revision:
        if not (cause := fate.cause):
            return revision(fate.old, fate.new, was)
        lead = Run("plain", f"Its words are the same, but not {cause.name}: ")
        runs = lead, *revision(cause.old, cause.new).redline
        return Revision(*fate.new, place_of(new.document, fate.new[0]), runs, was)

    changed, gone = (
        tuple(explained(was, fate) for was, fate in fates if fate.kind == kind) for kind in _ALTERED
    )
    everything = tuple(revision(*spans) for spans in alignment.changes())
    return Redraft(len(fates) - len(changed) - len(gone), changed, gone, everything)
