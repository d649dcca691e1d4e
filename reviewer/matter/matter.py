"""An open matter: its parts, and the changes that a lawyer makes to it. Each method is one transaction."""

import json
import shutil
import sqlite3
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from reviewer.errors import UserError
from reviewer.matter.conclusions import SUMMARY
from reviewer.matter.drafts.draft_chain import DraftChain
from reviewer.matter.edits import Edit
from reviewer.matter.file_entry import FileEntry
from reviewer.matter.file_list import FileList, Removed
from reviewer.matter.search.embedding_store import EmbeddingStore
from reviewer.matter.setup import MatterSetup, SetupEdit
from reviewer.matter.storage.backups import Backups, Removal
from reviewer.matter.storage.database import (
    DAMAGED,
    MatterOutOfReach,
    MatterReadOnly,
    MatterTrouble,
)
from reviewer.matter.storage.document_store import (
    DocumentStore,
    PackedDocument,
    ReviewedDocument,
)
from reviewer.matter.storage.encryption import RecordDamaged
from reviewer.matter.storage.highlights_by_type import PackedPassages, read_passages
from reviewer.matter.storage.history import History, HistoryEntry
from reviewer.matter.storage.readings import Readings
from reviewer.matter.storage.synced_database import SyncedDatabase, open_database
from reviewer.matter.team.exchange import Exchange
from reviewer.matter.team.received_originals import folder_for
from reviewer.matter.team.share_info import share_in


@dataclass(frozen=True)
class Change:
    file_id: int | None  # None for a change to the setup, or a bulk decision.
    keys: tuple[str, ...]
    label: str


class Matter:
    """An open matter. Only the thread that opened it may call it; others may read its public attributes."""

    def __init__(self, path: Path, create: bool = False) -> None:
        self.path = path
        self._database = open_database(path, create)
        self.synced = self._database if isinstance(self._database, SyncedDatabase) else None
        self.backups = Backups(path)
        self.on_damage: Callable[[MatterTrouble], None] = lambda _: None  # Told of a record that is.
        try:
            self._database.upgrade(self.backups.keep_old_format)
            self._documents = DocumentStore(self._database)
            self._history = History(self._database, self._documents)
            self.file_list = FileList(self._database, self._documents)
            self.files = self.file_list.entries
            self.readings = Readings(self._database, self._documents, self._history, self.file_list)
            self.drafts = DraftChain(self._database, self._documents, self._history, self.file_list)
            self.index = self._documents.index
            self.embeddings = EmbeddingStore(self._database, self._documents)
            self.exchange = Exchange(self._database, self._documents, self._history)
            self.setup = self._history.setup()
            self.share = share_in(self.settings())  # Where it came from, if it is a colleague's share.
            self.step_labels()
        except (UserError, sqlite3.Error, ValueError, TypeError, LookupError) as error:
            with suppress(UserError):
                self._database.close()
            if isinstance(error, MatterTrouble):
                raise
            raise self._database.fault(DAMAGED) from error

    def close(self) -> None:
        if self.readings.lost_words:  # It rewrites the whole index, so it is not done for each file.
            self.readings.lost_words = False
            with suppress(UserError), self._database.transaction(local_only=True):
                self.index.purge()
        self._database.close()

    def start_backup(self, tick: Callable[[], None] = lambda: None) -> None:
        """Copies the matter to a draft backup, which `backups.keep` finishes."""
        self.backups.copy(self._database, tick)

    # Settings

    def settings(self) -> dict[str, Any]:
        return {name: json.loads(value) for name, value in self._database.run("SELECT * FROM settings")}

    def remember(self, settings: dict[str, Any], places: dict[int, Any] | None = None) -> None:
        """Saves settings and reading places. With `places`, even empty, it is no change worth syncing."""
        with self._database.transaction(local_only=places is not None):
            for name, value in settings.items():
                self._database.run("REPLACE INTO settings VALUES (?, ?)", name, json.dumps(value))
            for file_id, place in (places or {}).items():
                if (file := self.files.get(file_id)) and file.readable and file.document:
                    self._documents.write_place(file.document, place)

    def place(self, reviewed: ReviewedDocument) -> Any:
        return self._documents.place(reviewed.hash)

    # Files

    def file(self, file_id: int) -> FileEntry:
        return self.file_list.file(file_id)

    def remove(self, file_id: int) -> None:
        """Removes a file for good. A document's last file takes its text and history, from backups too."""
        going = {each.id: each for each in (self.file(file_id), *self.drafts.earlier_versions(file_id))}
        documents = {each.document for each in going.values() if each.document}
        staying = {each.document for each in self.files.values() if each.id not in going}
        with self._database.transaction():
            for each in going:
                self._database.run("DELETE FROM files WHERE id = ?", each)
            for document in documents - staying:
                self._documents.delete(document)
            if documents - staying:
                self.index.purge()
                # Last, so that a removal that fails costs no backup, and one that is saved leaves none.
                self.backups.erase_everywhere(self._database, Removal(going, documents - staying))
        for document in documents - staying:
            shutil.rmtree(folder_for(self.path, document), ignore_errors=True)
        self.drafts.note_dropped(tuple(going), documents)

    # Documents

    def unlock(self, file_id: int, password: str) -> None:
        """Unlocks a protected document. Does nothing if it is not stored yet, so has no known password."""
        if document := self.file(file_id).document:
            self.exchange.check_before_unlocking(document, password)
            self._documents.unlock(document, password)
            with suppress(MatterReadOnly, MatterOutOfReach):  # Its old records can still be read.
                self.readings.finish_upgrade(document)
            self.file_list.refresh(documents=[document])

    def load(self, file_id: int) -> ReviewedDocument | None:
        """Returns a file's document with its scan and decisions, or None until it has been read."""
        document = self.file(file_id).document
        try:
            return self._documents.load(document) if document else None
        except RecordDamaged:
            self.on_damage(self._database.fault(DAMAGED))
            raise

    def stored(self, file_id: int) -> PackedDocument | None:
        document = self.file(file_id).document
        return self._documents.stored(document) if document else None

    def passages_of_type(self, clause: str) -> dict[str, PackedPassages]:
        return read_passages(self._database, clause, self._documents.unlocked())

    # Decisions

    def edit(self, file_id: int, make: Callable[[ReviewedDocument], Edit]) -> Change:
        reviewed = self.load(file_id)
        if not reviewed:
            raise Removed
        edit = make(reviewed)
        if done := self._history.do(reviewed, edit):
            self.file_list.publish(done[0])
        return Change(file_id, _keys_in(edit.decisions, edit.conclusions), edit.label)

    def edit_together(self, label: str, makers: Mapping[int, Callable[[ReviewedDocument], Edit]]) -> Change:
        """Edits many files as one undo step: all of it is saved, or none."""
        by_document = {self.file(file_id).document or "": make for file_id, make in makers.items()}
        self._history.do_together(label, by_document)
        self.file_list.refresh(documents=by_document)
        return Change(None, (), label)

    def arrange(self, make: Callable[[MatterSetup], SetupEdit]) -> Change:
        arrangement = make(self.setup)
        self._history.arrange(arrangement)
        return self._arranged(arrangement.label)

    def _arranged(self, label: str) -> Change:
        self.setup = self._history.setup()
        self.file_list.on_change((), ())
        return Change(None, (), label)

    def reload(self, documents: Iterable[str]) -> None:
        """Takes up what a merge has changed, in these documents and perhaps in the setup."""
        self.readings.upgrading |= self._documents.outdated()
        if (setup := self._history.setup()).conclusions != self.setup.conclusions:
            self.setup = setup
        self.file_list.refresh(documents=documents)

    def step(self, back: bool, prefer: int | None = None) -> Change | None:
        """Undoes or redoes one step. Of several copies of the document, the change names `prefer`."""
        if not (done := self._history.step(back)):
            return None
        documents, entry = done
        if entry.revisions:
            self.reload(documents)
            return Change(None, (), entry.label)
        if not documents:
            return self._arranged(entry.label)
        self.file_list.refresh(documents=documents)
        if entry.bulk:
            return Change(None, (), entry.label)
        ids = [file.id for file in self.files.values() if file.document == documents[0]]
        keys = _keys_in(entry.outcome, [topic for topic, _, _ in entry.conclusions])
        return Change(prefer if prefer in ids else ids[0], keys, entry.label)

    def step_labels(self) -> tuple[str | None, str | None]:
        """Returns what undo and redo would do."""
        return self._history.label(back=True), self._history.label(back=False)

    def history(self, file_id: int) -> list[HistoryEntry]:
        document = self.file(file_id).document
        return self._history.of(document) if document else []

    def entry_numbers(self, file_id: int | None = None) -> list[int]:
        """Returns the numbers of one file's history entries, or the whole matter's, latest first."""
        return self._history.numbers(None if file_id is None else self.file(file_id).document or "")

    def entries(self, numbers: Iterable[int]) -> list[tuple[str | None, HistoryEntry | None]]:
        return [self._history.read(number) for number in numbers]


def _keys_in(decided: Iterable[str], topics: Iterable[str]) -> tuple[str, ...]:
    """Returns the keys of the highlights that a change decided, or else the summary's, if it decided that."""
    return tuple(decided) or tuple(topic for topic in topics if topic == SUMMARY)
