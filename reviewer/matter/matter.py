"""A matter: its files, and every change that can be made to it. Each method is one transaction."""

import json
import shutil
import sqlite3
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from reviewer.cascade.findings import Scan
from reviewer.documents.document import READER_VERSION, Document
from reviewer.errors import UserError
from reviewer.matter.answering.proposed_answers import Proposals
from reviewer.matter.conclusions import REVIEWED, SUMMARY, Conclusions
from reviewer.matter.drafts.carry_over import CarryOver, DraftLinks
from reviewer.matter.drafts.rereading import Rereading
from reviewer.matter.edits import Edit
from reviewer.matter.file_entry import DocumentSummary, FileEntry, FileInfo, entry_for
from reviewer.matter.search.embedding_store import EmbeddingStore
from reviewer.matter.setup import MatterSetup, SetupEdit
from reviewer.matter.storage import schema
from reviewer.matter.storage.backups import Backups, Removal
from reviewer.matter.storage.database import (
    DAMAGED,
    MatterOutOfReach,
    MatterReadOnly,
    MatterTrouble,
    open_read_only,
)
from reviewer.matter.storage.document_store import (
    DocumentStore,
    PackedDocument,
    ReviewedDocument,
    waits_for_ocr,
)
from reviewer.matter.storage.encryption import RecordDamaged
from reviewer.matter.storage.grid_cache import GridCache
from reviewer.matter.storage.highlights_by_type import PackedPassages, read_passages
from reviewer.matter.storage.history import History, HistoryEntry
from reviewer.matter.storage.synced_database import SyncedDatabase, open_database
from reviewer.matter.team.exchange import Exchange
from reviewer.matter.team.received_originals import folder_for
from reviewer.matter.team.share_info import share_in

_FILES = """SELECT id, about, document, reader, lock, summary, conclusions, counts, facts, words, answers
FROM files LEFT JOIN documents ON hash = document LEFT JOIN holdings USING (document)"""


class Removed(UserError):
    """The file left the matter, or was replaced, while something was being done to it."""

    def __init__(self) -> None:
        super().__init__("That file is no longer in the matter.")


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
        self.files: dict[int, FileEntry] = {}  # In the order they were added.
        # Told, after each commit, of the entries that it touched and the ids that it removed.
        self.on_files: Callable[[tuple[FileEntry, ...], tuple[int, ...]], None] = lambda *_: None
        self.on_damage: Callable[[MatterTrouble], None] = lambda _: None  # Told of a record that is.
        self.withheld: frozenset[str] = frozenset()  # Drafts for which the lawyer must allow a carry-over.
        self._changed: set[int] = set()  # The files that `note_changed` was told of.
        self._purge_due = False
        try:
            self._database.upgrade(self.backups.keep_old_format)
            self._documents = DocumentStore(self._database)
            self._history = History(self._database, self._documents)
            self._draft_links = DraftLinks(self._database, self._documents, self._history)
            self.index = self._documents.index
            self.embeddings = EmbeddingStore(self._database, self._documents)
            self.exchange = Exchange(self._database, self._documents, self._history)
            self.follows = self._draft_links.earlier()  # The earlier draft of each document that has one.
            self.upgrading = self._documents.outdated()  # What awaits `finish_upgrade`.
            self.setup = self._history.setup()
            self._list(self._database.run(f"{_FILES} ORDER BY id"))
            self.share = share_in(self.settings())  # Where it came from, if it is a colleague's share.
            self.step_labels()
        except (UserError, sqlite3.Error, ValueError, TypeError, LookupError) as error:
            with suppress(UserError):
                self.close()
            if isinstance(error, MatterTrouble):
                raise
            raise self._database.fault(DAMAGED) from error

    def close(self) -> None:
        if self._purge_due:  # It rewrites the whole index, so it is not done for each file.
            self._purge_due = False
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
        if file_id not in self.files:
            raise Removed
        return self.files[file_id]

    def add(self, files: Iterable[FileInfo]) -> list[int]:
        """Lists files and returns their ids. One that is listed already keeps its id, and is tried again."""
        known = {file.source: file.id for file in self.files.values() if not file.earlier}
        ids = []
        with self._database.transaction():
            for about in files:
                if about.source in known:
                    self._write_info(known[about.source], about)
                else:
                    known[about.source] = self._insert(about, None)
                ids.append(known[about.source])
        ids = list(dict.fromkeys(ids))
        self._refresh(ids=ids)
        return ids

    def note_problem(self, file_id: int, problem: str, needs_password: bool = False) -> None:
        """Records why a file was not read. With no problem given, it is waiting again."""
        about = replace(self._about(file_id), problem=problem, needs_password=needs_password)
        with self._database.transaction():
            self._write_info(file_id, about)
        self._refresh(ids=[file_id])

    def note_changed(self, file_id: int, changed: bool = True) -> None:
        """Marks a file whose original is no longer the one that was read. Nothing is saved."""
        if file_id in self.files and changed != (file_id in self._changed):
            self._changed ^= {file_id}
            self._refresh(ids=[file_id])

    def link(
        self, file_id: int, document: str, draft: FileInfo | None = None, stamp: str = ""
    ) -> FileEntry | None:
        """Records what the file holds now, or that another file is its new `draft`.

        Returns the line of the earlier version, if one had to be kept.
        """
        file, kept = self.file(file_id), None
        if file.document == document:
            if stamp and stamp != file.stamp:
                saved = FileInfo(
                    **json.loads(self._database.value("SELECT about FROM files WHERE id = ?", file_id))
                )
                with suppress(MatterTrouble), self._database.transaction(local_only=True):
                    self._write_info(file_id, replace(saved, stamp=stamp))
                self._refresh(ids=[file_id])
            self.note_changed(file_id, False)
            return None
        old, about = file.document, replace(draft or FileInfo(file.name, file.source), stamp=stamp)
        same_place = (
            each for each in self.files.values() if each.source == about.source and not each.earlier
        )
        doubles = tuple(each.id for each in same_place if each is not file and each.document == document)
        with self._database.transaction():
            insert = "INSERT OR IGNORE INTO documents (hash, derived) VALUES (?, ?)"
            self._database.run(insert, document, schema.DERIVED_VERSION)
            self._database.run("UPDATE files SET document = ? WHERE id = ?", document, file_id)
            self._write_info(file_id, about)
            for each in doubles:
                self._database.run("DELETE FROM files WHERE id = ?", each)
            if old and (
                self._history.mentions(old) or (draft and file.readable and not self._draft_links.owed(old))
            ):
                self._draft_links.record(document, old)
                if not file.copies:
                    kept = self._insert(
                        FileInfo(f"{file.name} (earlier version)", file.source, earlier=True), old
                    )
                    self._history.drop_steps(old)
            elif old:
                if owed := self._draft_links.owed(old):
                    self._draft_links.record(document, owed)
                if not file.copies:
                    self._documents.delete(old)
        self._changed.discard(file_id)
        self._dropped(doubles, [old, document])
        return self.files[kept] if kept else None

    def relink(self, abouts: Mapping[int, FileInfo]) -> None:
        """Records new locations for files whose originals have moved."""
        with self._database.transaction():
            for file_id, about in abouts.items():
                self._write_info(file_id, about)
        self._refresh(ids=abouts)

    def earlier_versions(self, file_id: int) -> list[FileEntry]:
        """Returns the entries kept for a file's earlier drafts, which are removed with it."""
        file, follows = self.file(file_id), dict(self.follows)
        chain, document = set(), file.document
        while not file.copies and document in follows:
            chain.add(document := follows.pop(document))
        return [
            each
            for each in self.files.copy().values()
            if each.earlier and each.document in chain - {file.document}
        ]

    def remove(self, file_id: int) -> None:
        """Removes a file for good. A document's last file takes its text and history, from backups too."""
        going = {each.id: each for each in (self.file(file_id), *self.earlier_versions(file_id))}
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
        self._dropped(tuple(going), documents)

    def _dropped(self, ids: tuple[int, ...], documents: Iterable[str | None]) -> None:
        for each in ids:
            del self.files[each]
        self.follows = self._draft_links.earlier()
        self._refresh(documents=documents, removed=ids)

    # Documents

    def unlock(self, file_id: int, password: str) -> None:
        """Unlocks a protected document. Does nothing if it is not stored yet, so has no known password."""
        if document := self.file(file_id).document:
            self.exchange.check_before_unlocking(document, password)
            self._documents.unlock(document, password)
            with suppress(MatterReadOnly, MatterOutOfReach):  # Its old records can still be read.
                self.finish_upgrade(document)
            self._refresh(documents=[document])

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

    def drafts_of(self, file_id: int) -> tuple[ReviewedDocument, ReviewedDocument] | None:
        """Returns the earlier draft and this one, once decisions have been carried between them."""
        document = self.file(file_id).document or ""
        if document not in self.follows or self._draft_links.owed(document):
            return None
        old, new = self._documents.load(self.follows[document]), self._documents.load(document)
        return (old, new) if old and new else None

    def keep_text(self, digest: str, document: Document, password: str | None = None) -> ReviewedDocument:
        """Saves a document's text. Decisions on any earlier text are kept, and its scan is dropped."""
        old = self._load_or_raise(digest)
        if old and waits_for_ocr(document):
            return old
        new = ReviewedDocument(digest, document, conclusions=old.conclusions if old else {})
        new = new.with_decisions(dict(old.decisions) if old else {})
        with self._database.transaction():
            self._documents.write_text(new, password)
        return self._publish(new)

    def keep_rereading(self, rereading: Rereading) -> ReviewedDocument:
        """Saves a better reader's text in place of the old, and keeps the decisions."""
        was = rereading.old
        if not (now := self._load_or_raise(was.hash)):
            raise Removed
        new = replace(now, document=rereading.document).with_decisions({})
        if not rereading.keeps_scan:
            new = replace(new, scan=None, model=None, proposals=None)
        moved = [  # Each as it stands now, since the lawyer may have gone on working.
            replace(latest, mark=each.mark, proposed=each.proposed, proposed_value=each.proposed_value)
            for each in rereading.moved
            if (latest := new.decisions.get(each.key))
            and now.decisions[each.key].mark == was.decisions[each.key].mark
        ]
        with self._database.transaction():
            self._documents.write_text(new, None)
            new = self._history.adjust(new, "Read again by a better reader", moved, rereading.gained_words)
        self._purge_due |= rereading.lost_words
        return self._publish(new)

    def finish_upgrade(self, document: str) -> None:
        """Rebuilds a document's derived records, if they are of an older version. It must be unlocked."""
        if document not in self.upgrading:
            return
        if reviewed := self._load_or_raise(document):
            with self._database.transaction(local_only=True):
                self._documents.write_derived(reviewed, self.upgrading[document])
                # Formats 1 and 2 left the "reviewed" mark on through later changes.
                signed_then = not self.upgrading[document] and REVIEWED in reviewed.conclusions
                if signed_then and self._history.changed_since_review(document):
                    reviewed = self._history.adjust(reviewed, "Changed since marked reviewed", (), lapse=True)
        del self.upgrading[document]
        if reviewed:
            self._publish(reviewed)

    def keep_scan(
        self, scanned: ReviewedDocument, model: str, scan: Scan, proposals: Proposals | None = None
    ) -> ReviewedDocument:
        """Saves a scan with its proposals. They are made here unless the caller has made them already."""
        now = self._load_or_raise(scanned.hash)
        if not now or now.document.text != scanned.document.text:
            raise Removed
        new = replace(now, scan=scan, model=model)
        new = replace(new, proposals=proposals or new.make_proposals())
        with self._database.transaction():
            self._documents.write_scan(new)
        return self._publish(new)

    def keep_proposals(self, made_for: ReviewedDocument, proposals: Proposals) -> ReviewedDocument | None:
        """Saves proposals, unless the text or the scan has changed since they were made.

        If the matter cannot be written to, returns the document, which has them for as long as it is held.
        """
        now = self._load_or_raise(made_for.hash)
        if not now or (now.document.text, now.model) != (made_for.document.text, made_for.model):
            return None
        new = replace(now, proposals=proposals)
        try:
            with self._database.transaction(local_only=True):
                self._documents.write_proposals(new)
        except (MatterReadOnly, MatterOutOfReach):
            return self._publish(new)
        self._publish(new)
        return None

    # New drafts. `app.freshness.carry_over` lines them up away from this thread.

    def drafts_owed(self) -> list[str]:
        return self._draft_links.owing()

    def drafts_due(self, document: str) -> tuple[ReviewedDocument, ReviewedDocument] | None:
        return self._draft_links.due(document)

    def withhold(self, document: str) -> None:
        """Lists a draft among those that wait for the lawyer's leave to get the earlier one's decisions."""
        if document not in self.withheld:
            self.withheld |= {document}
            self._refresh(documents=[document])

    def inherit(self, inheritance: CarryOver) -> None:
        if reviewed := self._draft_links.inherit(inheritance):
            self.withheld -= {reviewed.hash}
            self._publish(reviewed)

    def inherit_nothing(self, document: str) -> None:
        with self._database.transaction():
            self._draft_links.settle(document)
        self.withheld -= {document}
        self._refresh(documents=[document])

    # Decisions

    def edit(self, file_id: int, make: Callable[[ReviewedDocument], Edit]) -> Change:
        reviewed = self.load(file_id)
        if not reviewed:
            raise Removed
        edit = make(reviewed)
        if done := self._history.do(reviewed, edit):
            self._publish(done[0])
        return Change(file_id, _keys_in(edit.decisions, edit.conclusions), edit.label)

    def edit_together(self, label: str, makers: Mapping[int, Callable[[ReviewedDocument], Edit]]) -> Change:
        """Edits many files as one undo step: all of it is saved, or none."""
        by_document = {self.file(file_id).document or "": make for file_id, make in makers.items()}
        self._history.do_together(label, by_document)
        self._refresh(documents=by_document)
        return Change(None, (), label)

    def arrange(self, make: Callable[[MatterSetup], SetupEdit]) -> Change:
        arrangement = make(self.setup)
        self._history.arrange(arrangement)
        return self._arranged(arrangement.label)

    def _arranged(self, label: str) -> Change:
        self.setup = self._history.setup()
        self.on_files((), ())
        return Change(None, (), label)

    def reload(self, documents: Iterable[str]) -> None:
        """Takes up what a merge has changed, in these documents and perhaps in the setup."""
        self.upgrading |= self._documents.outdated()
        if (setup := self._history.setup()).conclusions != self.setup.conclusions:
            self.setup = setup
        self._refresh(documents=documents)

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
        self._refresh(documents=documents)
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

    def _load_or_raise(self, digest: str) -> ReviewedDocument | None:
        if not self._database.value("SELECT 1 FROM documents WHERE hash = ?", digest):
            raise Removed
        return self._documents.load(digest)

    def _publish(self, reviewed: ReviewedDocument) -> ReviewedDocument:
        self._documents.cache(reviewed)
        self._refresh(documents=[reviewed.hash])
        return reviewed

    def _about(self, file_id: int) -> FileInfo:
        file = self.file(file_id)
        return FileInfo(file.name, file.source, earlier=file.earlier, stamp=file.stamp)

    def _insert(self, about: FileInfo, document: str | None) -> int:
        self._database.run("INSERT INTO files VALUES (NULL, ?, ?)", document, json.dumps(asdict(about)))
        return self._database.value("SELECT last_insert_rowid()")

    def _write_info(self, file_id: int, about: FileInfo) -> None:
        self._database.run("UPDATE files SET about = ? WHERE id = ?", json.dumps(asdict(about)), file_id)

    def _refresh(
        self, ids: Iterable[int] = (), documents: Iterable[str | None] = (), removed: tuple[int, ...] = ()
    ) -> None:
        rows, wanted = [], set(documents)
        for file_id in ids:
            if (file := self.files.get(file_id)) and file.document:
                wanted.add(file.document)
            else:
                rows += self._database.run(f"{_FILES} WHERE id = ?", file_id)
        for document in wanted:
            rows += self._database.run(f"{_FILES} WHERE document = ?", document)
        self.on_files(self._list(sorted(rows)), removed)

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
            self.files[file_id] = entry_for(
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
        return tuple(self.files[file_id] for file_id in abouts)


def _keys_in(decided: Iterable[str], topics: Iterable[str]) -> tuple[str, ...]:
    """Returns the keys of the highlights that a change decided, or else the summary's, if it decided that."""
    return tuple(decided) or tuple(topic for topic in topics if topic == SUMMARY)


def sources_in(path: Path) -> list[str]:
    """Returns the paths of a matter's originals without upgrading it, or [] if it cannot be read."""
    try:
        with open_read_only(path) as file:
            return [json.loads(about)["source"] for (about,) in file.execute("SELECT about FROM files")]
    except (sqlite3.Error, ValueError, TypeError, KeyError):
        return []
