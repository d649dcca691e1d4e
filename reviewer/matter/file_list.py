"""The list of a matter's files, kept in memory in step with the database."""

import json
import sqlite3
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from reviewer.documents.document import READER_VERSION
from reviewer.errors import UserError
from reviewer.matter.conclusions import Conclusions
from reviewer.matter.file_entry import DocumentSummary, FileEntry, FileInfo, entry_for
from reviewer.matter.storage.database import (
    Database,
    open_read_only,
)
from reviewer.matter.storage.document_store import (
    DocumentStore,
    ReviewedDocument,
)
from reviewer.matter.storage.grid_cache import GridCache

_FILES = """SELECT id, about, document, reader, lock, summary, conclusions, counts, facts, words, answers
FROM files LEFT JOIN documents ON hash = document LEFT JOIN holdings USING (document)"""


class Removed(UserError):
    """The file left the matter, or was replaced, while something was being done to it."""

    def __init__(self) -> None:
        super().__init__("That file is no longer in the matter.")


class FileList:
    """Only the matter's thread may call it; others may read `entries`."""

    def __init__(self, database: Database, documents: DocumentStore) -> None:
        self._database, self._documents = database, documents
        self.entries: dict[int, FileEntry] = {}  # In the order they were added.
        # Told, after each commit, of the entries that it touched and the ids that it removed.
        self.on_change: Callable[[tuple[FileEntry, ...], tuple[int, ...]], None] = lambda *_: None
        self._changed: set[int] = set()  # The files that `note_changed` was told of.
        self._list(database.run(f"{_FILES} ORDER BY id"))

    def file(self, file_id: int) -> FileEntry:
        if file_id not in self.entries:
            raise Removed
        return self.entries[file_id]

    def add(self, files: Iterable[FileInfo]) -> list[int]:
        """Lists files and returns their ids. One that is listed already keeps its id, and is tried again."""
        known = {file.source: file.id for file in self.entries.values() if not file.earlier}
        ids = []
        with self._database.transaction():
            for about in files:
                if about.source in known:
                    self.write_info(known[about.source], about)
                else:
                    known[about.source] = self.insert(about, None)
                ids.append(known[about.source])
        ids = list(dict.fromkeys(ids))
        self.refresh(ids=ids)
        return ids

    def note_problem(self, file_id: int, problem: str, needs_password: bool = False) -> None:
        """Records why a file was not read. With no problem given, it is waiting again."""
        about = replace(self._about(file_id), problem=problem, needs_password=needs_password)
        with self._database.transaction():
            self.write_info(file_id, about)
        self.refresh(ids=[file_id])

    def note_changed(self, file_id: int, changed: bool = True) -> None:
        """Marks a file whose original is no longer the one that was read. Nothing is saved."""
        if file_id in self.entries and changed != (file_id in self._changed):
            self._changed ^= {file_id}
            self.refresh(ids=[file_id])

    def relink(self, abouts: Mapping[int, FileInfo]) -> None:
        """Records new locations for files whose originals have moved."""
        with self._database.transaction():
            for file_id, about in abouts.items():
                self.write_info(file_id, about)
        self.refresh(ids=abouts)

    def note_replaced(self, file_id: int) -> None:
        """Takes off the mark of `note_changed`, for a caller that is about to `refresh`."""
        self._changed.discard(file_id)

    def _about(self, file_id: int) -> FileInfo:
        file = self.file(file_id)
        return FileInfo(file.name, file.source, earlier=file.earlier, stamp=file.stamp)

    def insert(self, about: FileInfo, document: str | None) -> int:
        """Adds a row and returns its id. As with `write_info`, callers hold a transaction, then `refresh`."""
        self._database.run("INSERT INTO files VALUES (NULL, ?, ?)", document, json.dumps(asdict(about)))
        return self._database.value("SELECT last_insert_rowid()")

    def write_info(self, file_id: int, about: FileInfo) -> None:
        self._database.run("UPDATE files SET about = ? WHERE id = ?", json.dumps(asdict(about)), file_id)

    def publish(self, reviewed: ReviewedDocument) -> ReviewedDocument:
        """Makes a document that has just been saved the one that is loaded, and refreshes its entries."""
        self._documents.cache(reviewed)
        self.refresh(documents=[reviewed.hash])
        return reviewed

    def refresh(
        self, ids: Iterable[int] = (), documents: Iterable[str | None] = (), removed: tuple[int, ...] = ()
    ) -> None:
        """Reads the entries of these files and documents again, drops the `removed`, and tells of both."""
        for file_id in removed:
            del self.entries[file_id]
            self._changed.discard(file_id)
        rows, wanted = [], set(documents)
        for file_id in ids:
            if (file := self.entries.get(file_id)) and file.document:
                wanted.add(file.document)
            else:
                rows += self._database.run(f"{_FILES} WHERE id = ?", file_id)
        for document in wanted:
            rows += self._database.run(f"{_FILES} WHERE document = ?", document)
        self.on_change(self._list(sorted(rows)), removed)

    def _list(self, rows: list[Any]) -> tuple[FileEntry, ...]:
        abouts = {row[0]: FileInfo(**json.loads(row[1])) for row in rows}
        names = defaultdict(list)
        for file_id, _, document, *_ in rows:
            if document:
                names[document].append((file_id, abouts[file_id].name))
        twins = {document: tuple(pairs) for document, pairs in names.items()}
        for file_id, _, document, reader, lock, body, said, counts, facts, words, answers in rows:
            cipher = self._documents.cipher_for(lock)
            summary = cipher.unpack_as(DocumentSummary, body) if cipher and body else None
            conclusions = cipher.unpack_as(Conclusions, said) if cipher and said else {}
            grid_cache = GridCache(cipher, counts, facts, words, answers) if cipher and counts else None
            self.entries[file_id] = entry_for(
                file_id,
                abouts[file_id],
                document,
                twins.get(document, ()),
                summary,
                not cipher,
                conclusions,
                grid_cache,
                old_reader=(reader or 0) < READER_VERSION,
                changed=file_id in self._changed,
            )
        return tuple(self.entries[file_id] for file_id in abouts)


def sources_in(path: Path) -> list[str]:
    """Returns the paths of a matter's originals without upgrading it, or [] if it cannot be read."""
    try:
        with open_read_only(path) as file:
            return [json.loads(about)["source"] for (about,) in file.execute("SELECT about FROM files")]
    except (sqlite3.Error, ValueError, TypeError, KeyError):
        return []
