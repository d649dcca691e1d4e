"""A matter: its files, and every change that can be made to it. Each method is one transaction."""

import json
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
from reviewer.matter.conclusions import REVIEWED, conclusions_from
from reviewer.matter.drafts.carry_over import Inheritance, Succession
from reviewer.matter.drafts.rereading import Rereading
from reviewer.matter.edits import Edit
from reviewer.matter.file_entry import FileEntry, FileInfo, entry_for
from reviewer.matter.setup import Arrangement, Setup
from reviewer.matter.storage.backups import Backups, Removal
from reviewer.matter.storage.database import DAMAGED, MatterTrouble, peeking
from reviewer.matter.storage.document_store import (
    DocumentStore,
    Reviewed,
    Stored,
    summary_from,
    waits_for_ocr,
)
from reviewer.matter.storage.encryption import RecordDamaged
from reviewer.matter.storage.grid_cache import GridCache
from reviewer.matter.storage.highlights_by_type import PackedInstances, read_instances
from reviewer.matter.storage.history import History, HistoryEntry
from reviewer.matter.storage.synced_database import SyncedDatabase, open_database

_FILES = """SELECT id, about, document, reader, lock, summary, verdicts, counts, facts, words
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
    """For use by the thread that opened it. Other threads may read its public attributes."""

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
            self._succession = Succession(self._database, self._documents, self._history)
            self.index = self._documents.index
            self.follows = self._succession.earlier()  # The earlier draft of each document that has one.
            self.upgrading = {
                each for (each,) in self._database.run("SELECT hash FROM documents WHERE upgrading")
            }
            self.setup = self._history.setup()
            self._list(self._database.run(f"{_FILES} ORDER BY id"))
            self.settings()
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
            with suppress(UserError), self._database.transaction(passing=True):
                self.index.purge()
        self._database.close()

    def start_backup(self, tick: Callable[[], None] = lambda: None) -> None:
        """`backups.keep` finishes it."""
        self.backups.copy(self._database, tick)

    # Settings

    def settings(self) -> dict[str, Any]:
        return {name: json.loads(value) for name, value in self._database.run("SELECT * FROM settings")}

    def remember(self, settings: dict[str, Any], places: dict[int, Any] | None = None) -> None:
        """What comes with `places`, even if there are none, is only how the window was left."""
        with self._database.transaction(passing=places is not None):
            for name, value in settings.items():
                self._database.run("REPLACE INTO settings VALUES (?, ?)", name, json.dumps(value))
            for file_id, place in (places or {}).items():
                if (file := self.files.get(file_id)) and file.readable and file.document:
                    self._documents.write_place(file.document, place)

    def place(self, reviewed: Reviewed) -> Any:
        return self._documents.place(reviewed.hash)

    # Files

    def file(self, file_id: int) -> FileEntry:
        if file_id not in self.files:
            raise Removed
        return self.files[file_id]

    def add(self, files: Iterable[FileInfo]) -> list[int]:
        """A source that is listed already keeps its line, and is given another chance to be read."""
        known = {file.source: file.id for file in self.files.values() if not file.earlier}
        ids = []
        with self._database.transaction():
            for about in files:
                if about.source in known:
                    self._describe(known[about.source], about)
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
            self._describe(file_id, about)
        self._refresh(ids=[file_id])

    def note_changed(self, file_id: int, changed: bool = True) -> None:
        """Marks a file whose original is no longer the one that was read. Nothing is saved."""
        if file_id in self.files and changed != (file_id in self._changed):
            self._changed ^= {file_id}
            self._refresh(ids=[file_id])

    def link(self, file_id: int, document: str, draft: FileInfo | None = None) -> FileEntry | None:
        """Records what the file holds now, or that another file is its new `draft`.

        Returns the line of the earlier version, if one had to be kept.
        """
        file, kept = self.file(file_id), None
        if file.document == document:
            self.note_changed(file_id, False)
            return None
        old, about = file.document, draft or FileInfo(file.name, file.source)
        same_place = (
            each for each in self.files.values() if each.source == about.source and not each.earlier
        )
        doubles = tuple(each.id for each in same_place if each is not file and each.document == document)
        with self._database.transaction():
            self._database.run("INSERT OR IGNORE INTO documents (hash) VALUES (?)", document)
            self._database.run("UPDATE files SET document = ? WHERE id = ?", document, file_id)
            self._describe(file_id, about)
            for each in doubles:
                self._database.run("DELETE FROM files WHERE id = ?", each)
            if old and (
                self._history.mentions(old) or (draft and file.readable and not self._succession.owed(old))
            ):
                self._succession.record(document, old)
                if not file.copies:
                    kept = self._insert(
                        FileInfo(f"{file.name} (earlier version)", file.source, earlier=True), old
                    )
                    self._history.drop_steps(old)
            elif old:
                if owed := self._succession.owed(old):
                    self._succession.record(document, owed)
                if not file.copies:
                    self._documents.delete(old)
        self._changed.discard(file_id)
        self._dropped(doubles, [old, document])
        return self.files[kept] if kept else None

    def relink(self, abouts: Mapping[int, FileInfo]) -> None:
        """The same files, in other places."""
        with self._database.transaction():
            for file_id, about in abouts.items():
                self._describe(file_id, about)
        self._refresh(ids=abouts)

    def earlier_versions(self, file_id: int) -> list[FileEntry]:
        """The lines that were kept for a file's earlier drafts, and go when it does."""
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
        """Final. With the last file of a document go its text, decisions and history, from backups too."""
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
        self._dropped(tuple(going), documents)

    def _dropped(self, ids: tuple[int, ...], documents: Iterable[str | None]) -> None:
        for each in ids:
            del self.files[each]
        self.follows = self._succession.earlier()
        self._refresh(documents=documents, removed=ids)

    # Documents

    def unlock(self, file_id: int, password: str) -> None:
        """Does nothing if the matter holds nothing of the file yet, and so cannot judge the password."""
        if document := self.file(file_id).document:
            self._documents.unlock(document, password)
            self._refresh(documents=[document])

    def load(self, file_id: int) -> Reviewed | None:
        """None until the file has been read."""
        document = self.file(file_id).document
        try:
            return self._documents.load(document) if document else None
        except RecordDamaged:
            self.on_damage(self._database.fault(DAMAGED))
            raise

    def stored(self, file_id: int) -> Stored | None:
        document = self.file(file_id).document
        return self._documents.stored(document) if document else None

    def instances(self, clause: str) -> dict[str, PackedInstances]:
        return read_instances(self._database, clause, self._documents.unlocked())

    def drafts_of(self, file_id: int) -> tuple[Reviewed, Reviewed] | None:
        """The earlier draft and this one, once decisions have been carried from one to the other."""
        document = self.file(file_id).document or ""
        if document not in self.follows or self._succession.owed(document):
            return None
        old, new = self._documents.load(self.follows[document]), self._documents.load(document)
        return (old, new) if old and new else None

    def keep_text(self, digest: str, document: Document, password: str | None = None) -> Reviewed:
        """Decisions carry over from any text kept before. Its scan does not."""
        old = self._present(digest)
        if old and waits_for_ocr(document):
            return old
        new = Reviewed(digest, document, verdicts=old.verdicts if old else {})
        new = new.with_decisions(dict(old.decisions) if old else {})
        with self._database.transaction():
            self._documents.write_text(new, password)
        return self._kept(new)

    def keep_rereading(self, rereading: Rereading) -> Reviewed:
        """Saves a better reader's text in place of the old, and keeps the decisions."""
        was = rereading.old
        if not (now := self._present(was.hash)):
            raise Removed
        new = replace(now, document=rereading.document).with_decisions({})
        if not rereading.keeps_scan:
            new = replace(new, scan=None, model=None)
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
        return self._kept(new)

    def finish_upgrade(self, document: str) -> None:
        """Brings up to date what an earlier format derived from a document, which must be unlocked."""
        if document not in self.upgrading:
            return
        reviewed = self._present(document)
        with self._database.transaction(passing=True):
            self._database.run("UPDATE documents SET upgrading = FALSE WHERE hash = ?", document)
            if reviewed:
                self._documents.write_derived(reviewed)
                if REVIEWED in reviewed.verdicts and self._history.changed_since_review(document):
                    reviewed = self._history.adjust(reviewed, "Changed since marked reviewed", (), lapse=True)
        self.upgrading.discard(document)
        if reviewed:
            self._kept(reviewed)

    def keep_scan(self, scanned: Reviewed, model: str, scan: Scan) -> Reviewed:
        now = self._present(scanned.hash)
        if not now or now.document.text != scanned.document.text:
            raise Removed
        new = replace(now, scan=scan, model=model)
        with self._database.transaction():
            self._documents.write_scan(new)
        return self._kept(new)

    # New drafts. `app.freshness.carry_over` lines them up away from this thread.

    def drafts_owed(self) -> list[str]:
        return self._succession.owing()

    def drafts_due(self, document: str) -> tuple[Reviewed, Reviewed] | None:
        return self._succession.due(document)

    def withhold(self, document: str) -> None:
        """Lists a draft among those that wait for the lawyer's leave to get the earlier one's decisions."""
        if document not in self.withheld:
            self.withheld |= {document}
            self._refresh(documents=[document])

    def inherit(self, inheritance: Inheritance) -> None:
        if reviewed := self._succession.inherit(inheritance):
            self.withheld -= {reviewed.hash}
            self._kept(reviewed)

    def inherit_nothing(self, document: str) -> None:
        with self._database.transaction():
            self._succession.settle(document)
        self.withheld -= {document}
        self._refresh(documents=[document])

    # Decisions

    def edit(self, file_id: int, make: Callable[[Reviewed], Edit]) -> Change:
        reviewed = self.load(file_id)
        if not reviewed:
            raise Removed
        edit = make(reviewed)
        if done := self._history.do(reviewed, edit):
            self._kept(done[0])
        return Change(file_id, tuple(edit.decisions), edit.label)

    def edit_together(self, label: str, makers: Mapping[int, Callable[[Reviewed], Edit]]) -> Change:
        """One step over many files: all of it is saved, or none."""
        by_document = {self.file(file_id).document or "": make for file_id, make in makers.items()}
        self._history.do_together(label, by_document)
        self._refresh(documents=by_document)
        return Change(None, (), label)

    def arrange(self, make: Callable[[Setup], Arrangement]) -> Change:
        arrangement = make(self.setup)
        self._history.arrange(arrangement)
        return self._arranged(arrangement.label)

    def _arranged(self, label: str) -> Change:
        self.setup = self._history.setup()
        self.on_files((), ())
        return Change(None, (), label)

    def step(self, back: bool, prefer: int | None = None) -> Change | None:
        """Undo or redo. Of several copies of the document, the change names the preferred file."""
        if not (done := self._history.step(back)):
            return None
        documents, entry = done
        if not documents:
            return self._arranged(entry.label)
        self._refresh(documents=documents)
        if entry.bulk:
            return Change(None, (), entry.label)
        ids = [file.id for file in self.files.values() if file.document == documents[0]]
        return Change(prefer if prefer in ids else ids[0], tuple(entry.outcome), entry.label)

    def step_labels(self) -> tuple[str | None, str | None]:
        """What undo and redo would do."""
        return self._history.label(back=True), self._history.label(back=False)

    def history(self, file_id: int) -> list[HistoryEntry]:
        document = self.file(file_id).document
        return self._history.of(document) if document else []

    def entry_numbers(self, file_id: int | None = None) -> list[int]:
        """In the history of one file, or of the whole matter. Latest first."""
        return self._history.numbers(None if file_id is None else self.file(file_id).document or "")

    def entries(self, numbers: Iterable[int]) -> list[tuple[str | None, HistoryEntry | None]]:
        return [self._history.read(number) for number in numbers]

    def _present(self, digest: str) -> Reviewed | None:
        if not self._database.value("SELECT 1 FROM documents WHERE hash = ?", digest):
            raise Removed
        return self._documents.load(digest)

    def _kept(self, reviewed: Reviewed) -> Reviewed:
        self._documents.hold(reviewed)
        self._refresh(documents=[reviewed.hash])
        return reviewed

    def _about(self, file_id: int) -> FileInfo:
        file = self.file(file_id)
        return FileInfo(file.name, file.source, earlier=file.earlier)

    def _insert(self, about: FileInfo, document: str | None) -> int:
        self._database.run("INSERT INTO files VALUES (NULL, ?, ?)", document, json.dumps(asdict(about)))
        return self._database.value("SELECT last_insert_rowid()")

    def _describe(self, file_id: int, about: FileInfo) -> None:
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
        for file_id, _, document, reader, lock, body, said, counts, facts, words in rows:
            cipher = self._documents.cipher_for(lock)
            summary = summary_from(cipher.unpack(body)) if cipher and body else None
            verdicts = conclusions_from(cipher.unpack(said)) if cipher and said else {}
            grid_cache = GridCache(cipher, counts, facts, words) if cipher and counts else None
            self.files[file_id] = entry_for(
                file_id,
                abouts[file_id],
                document,
                twins.get(document, ()),
                summary,
                not cipher,
                verdicts,
                grid_cache,
                old_reader=(reader or 0) < READER_VERSION,
                changed=file_id in self._changed,
            )
        return tuple(self.files[file_id] for file_id in abouts)


def sources_in(path: Path) -> list[str]:
    """Quicker than opening the Matter, which would also upgrade it. None are in one that cannot be read."""
    try:
        with peeking(path) as file:
            return [json.loads(about)["source"] for (about,) in file.execute("SELECT about FROM files")]
    except (sqlite3.Error, ValueError, TypeError, KeyError):
        return []
