"""Which document each file holds now, and the earlier drafts whose decisions are carried to it."""

import json
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace

from reviewer.matter.drafts.carry_over import CarryOver, DraftLinks
from reviewer.matter.file_entry import FileEntry, FileInfo
from reviewer.matter.file_list import FileList
from reviewer.matter.storage import schema
from reviewer.matter.storage.database import (
    Database,
    MatterTrouble,
)
from reviewer.matter.storage.document_store import (
    DocumentStore,
    ReviewedDocument,
)
from reviewer.matter.storage.history import History


class DraftChain:
    """Each method is one transaction. `app.matters.freshness.carry_over` lines drafts up elsewhere."""

    def __init__(
        self, database: Database, documents: DocumentStore, history: History, file_list: FileList
    ) -> None:
        self._database, self._documents, self._history = database, documents, history
        self._file_list = file_list
        self._links = DraftLinks(database, documents, history)
        self.follows = self._links.earlier()  # The earlier draft of each document that has one.
        self.withheld: frozenset[str] = frozenset()  # Drafts for which the lawyer must allow a carry-over.

    def link(
        self, file_id: int, document: str, draft: FileInfo | None = None, stamp: str = ""
    ) -> FileEntry | None:
        """Records what the file holds now, or that another file is its new `draft`.

        Returns the line of the earlier version, if one had to be kept.
        """
        file, kept = self._file_list.file(file_id), None
        if file.document == document:
            if stamp and stamp != file.stamp:
                saved = FileInfo(
                    **json.loads(self._database.value("SELECT about FROM files WHERE id = ?", file_id))
                )
                with suppress(MatterTrouble), self._database.transaction(local_only=True):
                    self._file_list.write_info(file_id, replace(saved, stamp=stamp))
                self._file_list.refresh(ids=[file_id])
            self._file_list.note_changed(file_id, False)
            return None
        old, about = file.document, replace(draft or FileInfo(file.name, file.source), stamp=stamp)
        same_place = (
            each
            for each in self._file_list.entries.values()
            if each.source == about.source and not each.earlier
        )
        doubles = tuple(each.id for each in same_place if each is not file and each.document == document)
        with self._database.transaction():
            insert = "INSERT OR IGNORE INTO documents (hash, derived) VALUES (?, ?)"
            self._database.run(insert, document, schema.DERIVED_VERSION)
            self._database.run("UPDATE files SET document = ? WHERE id = ?", document, file_id)
            self._file_list.write_info(file_id, about)
            for each in doubles:
                self._database.run("DELETE FROM files WHERE id = ?", each)
            if old and (
                self._history.mentions(old) or (draft and file.readable and not self._links.owed(old))
            ):
                self._links.record(document, old)
                if not file.copies:
                    kept = self._file_list.insert(
                        FileInfo(f"{file.name} (earlier version)", file.source, earlier=True), old
                    )
                    self._history.drop_steps(old)
            elif old:
                if owed := self._links.owed(old):
                    self._links.record(document, owed)
                if not file.copies:
                    self._documents.delete(old)
        self._file_list.note_replaced(file_id)
        self.note_dropped(doubles, [old, document])
        return self._file_list.entries[kept] if kept else None

    def earlier_versions(self, file_id: int) -> list[FileEntry]:
        """Returns the entries kept for a file's earlier drafts, which are removed with it."""
        file, follows = self._file_list.file(file_id), dict(self.follows)
        chain, document = set(), file.document
        while not file.copies and document in follows:
            chain.add(document := follows.pop(document))
        return [
            each
            for each in self._file_list.entries.copy().values()
            if each.earlier and each.document in chain - {file.document}
        ]

    def note_dropped(self, ids: tuple[int, ...], documents: Iterable[str | None]) -> None:
        """Takes up that these files have been deleted, and these documents changed or deleted."""
        self.follows = self._links.earlier()
        self._file_list.refresh(documents=documents, removed=ids)

    def compared(self, file_id: int) -> tuple[ReviewedDocument, ReviewedDocument] | None:
        """Returns the earlier draft and this one, once decisions have been carried between them."""
        document = self._file_list.file(file_id).document or ""
        if document not in self.follows or self._links.owed(document):
            return None
        old, new = self._documents.load(self.follows[document]), self._documents.load(document)
        return (old, new) if old and new else None

    def owed(self) -> list[str]:
        return self._links.owing()

    def due(self, document: str) -> tuple[ReviewedDocument, ReviewedDocument] | None:
        return self._links.due(document)

    def withhold(self, document: str) -> None:
        """Lists a draft among those that wait for the lawyer's leave to get the earlier one's decisions."""
        if document not in self.withheld:
            self.withheld |= {document}
            self._file_list.refresh(documents=[document])

    def inherit(self, inheritance: CarryOver) -> None:
        if reviewed := self._links.inherit(inheritance):
            self.withheld -= {reviewed.hash}
            self._file_list.publish(reviewed)

    def inherit_nothing(self, document: str) -> None:
        with self._database.transaction():
            self._links.settle(document)
        self.withheld -= {document}
        self._file_list.refresh(documents=[document])
