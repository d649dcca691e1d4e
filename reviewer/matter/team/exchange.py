"""Takes work out of a matter's tables for another copy, and brings another copy's in."""

import json
from collections.abc import Callable, Iterator, Mapping
from dataclasses import asdict, dataclass, field, replace

from reviewer.cascade.findings import HIGHEST_RECALL
from reviewer.documents.errors import PasswordNeeded
from reviewer.matter.conclusions import Conclusions
from reviewer.matter.decisions import Decision
from reviewer.matter.file_entry import FileInfo
from reviewer.matter.records import to_json
from reviewer.matter.setup import MatterSetup
from reviewer.matter.storage.database import Database
from reviewer.matter.storage.document_store import DocumentStore, PackedDocument, ReviewedDocument
from reviewer.matter.storage.encryption import RecordCipher, open_lock
from reviewer.matter.storage.grid_cache import pack_grid_cache
from reviewer.matter.storage.history import History, HistoryEntry
from reviewer.matter.team import merge
from reviewer.matter.team.merge import Work
from reviewer.matter.team.revisions import Revisions
from reviewer.matter.team.setup_topics import check_setup, for_receiver
from reviewer.matter.team.share_file import Manifest, SentContract
from reviewer.matter.team.validation import check_document, checked_revisions, refusing_malformed

LOCKED = "It is locked. Open it, give its password, and try again."
_NOT_HERE = "It is not in this matter, or its file has changed since it was sent."
_REBUILD = -1  # No DERIVED_VERSION, so the caches are made when the contract is first unlocked.


@dataclass(frozen=True)
class Incoming:
    """What is to be merged."""

    name: str  # Of its file.
    manifest: Manifest
    part: Callable[[int], bytes]
    new_files: Mapping[int, FileInfo] = field(default_factory=dict)  # To be added, by the sender's id.
    passwords: Mapping[str | None, str] = field(default_factory=dict, repr=False)  # By document.


@dataclass
class MergeResult:
    changed: list[str] = field(default_factory=list)  # Documents.
    added: list[str] = field(default_factory=list)
    setup_changed: bool = False
    left_out: list[tuple[str, str]] = field(default_factory=list)  # A file's name, and why.
    notes: list[tuple[str, str]] = field(default_factory=list)


class Exchange:
    def __init__(self, database: Database, documents: DocumentStore, history: History) -> None:
        self._database, self._documents, self._history = database, documents, history

    def work(self, document: str | None) -> Work:
        """Returns a document's revisions, or with None the setup's."""
        return merge.work_in(self._history.of(document))

    def decisions(self, document: str) -> list[Decision]:
        """Returns a document's decisions without loading its text."""
        cipher = self._documents.cipher(document)
        rows = self._database.run("SELECT body FROM decisions WHERE document = ?", document)
        return [cipher.unpack_as(Decision, body) for (body,) in rows]

    def last_change(self, document: str) -> bytes | None:
        """Returns a document's last history entry, still packed. It needs no password."""
        return self._database.value("SELECT body FROM history WHERE document = ? ORDER BY id DESC", document)

    def pack(
        self, document: str, files: tuple[tuple[int, str], ...], add: Callable[[bytes], int], whole: bool
    ) -> SentContract:
        """Passes a contract's work to `add`, and if `whole` its text and findings. It must be unlocked."""
        cipher, stored = self._documents.cipher(document), self._documents.stored(document)
        assert stored
        [(lock, reader)] = self._database.run("SELECT lock, reader FROM documents WHERE hash = ?", document)
        decisions = [cipher.unpack_as(Decision, body) for body in stored.decisions]
        conclusions = cipher.unpack_as(Conclusions, stored.conclusions) if stored.conclusions else {}
        said = (decisions, conclusions) if whole else ((), {})
        entry = merge.entry_for_sending("Hand over", self.work(document).revisions, *said)
        sent = SentContract(document, files, add(cipher.pack(to_json(entry))), lock, reader)
        if not whole:
            return sent
        records = {"text": stored.text, "scan": stored.scan, "proposals": stored.proposals}
        if lock:  # The receiver cannot open the entry until the password is given, and so needs these too.
            rows = self._database.run("SELECT key, body FROM decisions WHERE document = ?", document)
            records["decisions"] = json.dumps({key: body.hex() for key, body in rows}).encode()
            records["conclusions"] = stored.conclusions
        return replace(sent, **{name: add(body) for name, body in records.items() if body})  # type: ignore[arg-type]

    def merge(self, incoming: Incoming, label: str, undoable: bool, tick: Callable[[], None]) -> MergeResult:
        """Merges as one transaction. Contracts that it adds are not taken away by undo."""
        result = MergeResult()
        with self._database.transaction():
            entries = self._entries(incoming, label, result, tick)
            self._history.record_together(entries, undoable)
        return result

    def settle(self, document: str | None, news: Callable[[Work], dict[str, Revisions]]) -> None:
        """Saves a choice. As on the card, rejecting a clause takes back the answers confirmed from it."""
        work, label = self.work(document), "Settle a disagreement"
        if not (revisions := news(work)):
            return
        reviewed, entry = self._entry(document, label, work, revisions)
        if reviewed and (withdrawn := merge.withdrawn_answers(work, entry, reviewed.decisions)):
            reviewed, entry = self._entry(document, label, work, withdrawn | revisions)
        with self._database.transaction():
            self._history.record_together([(reviewed, entry)], True)

    def check_before_unlocking(self, document: str, password: str) -> None:
        """Checks the protected records that came in a share, which could not be read until now.

        Raises UserError if one is malformed, and the contract then stays locked.
        """
        unchecked = """SELECT hash, lock FROM documents
        WHERE derived = ? AND lock = (SELECT lock FROM documents WHERE hash = ?)"""
        for each, lock in self._database.run(unchecked, _REBUILD, document):
            cipher = open_lock(lock, password)
            about = json.loads(self._database.value("SELECT about FROM files WHERE document = ?", each))
            advice = "Remove it from this matter, and ask for it again."
            with refusing_malformed(f"What the share held of {about['name']}", advice):
                self._check_protected(each, cipher)

    def _check_protected(self, document: str, cipher: RecordCipher) -> None:
        stored = self._documents.stored(document, cipher)
        assert stored
        reviewed = stored.open()
        check_document(reviewed, protected=True)
        pack_grid_cache(cipher, reviewed.document, reviewed.highlights, reviewed.proposed)
        for (body,) in self._database.run("SELECT body FROM history WHERE document = ?", document):
            checked_revisions(cipher.unpack_as(HistoryEntry, body))

    def _entries(
        self, incoming: Incoming, label: str, result: MergeResult, tick: Callable[[], None]
    ) -> Iterator[tuple[ReviewedDocument | None, HistoryEntry]]:
        ids: dict[int, int] = {}
        for sent in incoming.manifest.contracts:
            tick()
            name, read = sent.files[0][1], "SELECT 1 FROM texts WHERE document = ?"
            if self._database.value(read, sent.document):
                try:
                    work, cipher = self.work(sent.document), self._cipher(sent, incoming)
                except PasswordNeeded:
                    result.left_out.append((name, LOCKED))
                else:
                    with refusing_malformed(incoming.name):
                        theirs = checked_revisions(cipher.unpack_as(HistoryEntry, incoming.part(sent.work)))
                    if news := merge.news_in(theirs, work):
                        result.changed.append(sent.document)
                        yield self._entry(sent.document, label, work, news)
            elif sent.text is not None and sent.files[0][0] in incoming.new_files:
                with refusing_malformed(incoming.name):
                    self._add(sent, incoming)
                result.added.append(sent.document)
            else:
                result.left_out.append((name, _NOT_HERE))
            ids |= self._our_ids(sent)
        if incoming.manifest.setup is not None:
            with refusing_malformed(incoming.name):
                sent_setup = RecordCipher().unpack_as(HistoryEntry, incoming.part(incoming.manifest.setup))
                theirs = for_receiver(checked_revisions(sent_setup), incoming.manifest.kind, ids)
                if not (news := merge.news_in(theirs, work := self.work(None))):
                    return
                _, entry = self._entry(None, label, work, news)
                check_setup(MatterSetup(entry.amend(self._history.setup().conclusions)))
            result.setup_changed = True
            yield None, entry

    def _entry(
        self, document: str | None, label: str, work: Work, news: dict[str, Revisions]
    ) -> tuple[ReviewedDocument | None, HistoryEntry]:
        if not (stored := self._documents.stored(document) if document else None):
            return None, merge.entry_for_revisions(label, work, news, {}, self._history.setup().conclusions)
        reviewed = stored.open(HIGHEST_RECALL)  # Most findings lie beyond the slider, and no cache has those.
        said = reviewed.decisions, reviewed.conclusions, reviewed.document.text
        return reviewed, merge.entry_for_revisions(label, work, news, *said)

    def _cipher(self, sent: SentContract, incoming: Incoming) -> RecordCipher:
        if cipher := self._documents.cipher_for(sent.lock):
            return cipher
        # Each side read the protected file for itself, and so has a lock of its own.
        return open_lock(str(sent.lock), incoming.passwords.get(sent.document, ""))

    def _our_ids(self, sent: SentContract) -> dict[int, int]:
        rows = self._database.run("SELECT id, about FROM files WHERE document = ?", sent.document)
        by_name = {json.loads(about)["name"]: file_id for file_id, about in rows}
        return {theirs: by_name.get(name, rows[0][0]) for theirs, name in sent.files if rows}

    def _add(self, sent: SentContract, incoming: Incoming) -> None:
        run, document = self._database.run, sent.document
        text, scan, proposals, conclusions, decisions = (
            None if number is None else incoming.part(number)
            for number in (sent.text, sent.scan, sent.proposals, sent.conclusions, sent.decisions)
        )
        listed = self._database.value("SELECT 1 FROM files WHERE document = ?", document)
        run("INSERT OR IGNORE INTO documents (hash) VALUES (?)", document)
        run(
            "UPDATE documents SET lock = ?, summary = x'', conclusions = ?, proposals = ?, reader = ?, "
            "derived = ? WHERE hash = ?",
            *(sent.lock, conclusions if sent.lock else None, proposals, sent.reader, _REBUILD, document),
        )
        for file_id, _ in () if listed else sent.files:
            about = json.dumps(asdict(incoming.new_files[file_id]))
            run("INSERT INTO files VALUES (NULL, ?, ?)", document, about)
        run("INSERT INTO texts VALUES (?, ?)", document, text)
        run("INSERT OR IGNORE INTO indexed (document) VALUES (?)", document)
        if scan:
            run("REPLACE INTO scans VALUES (?, ?)", document, scan)
        if sent.lock:
            for key, body in json.loads(decisions or b"{}").items():
                run("INSERT INTO decisions VALUES (?, ?, ?)", document, key, bytes.fromhex(body))
            run("INSERT INTO history (document, body) VALUES (?, ?)", document, incoming.part(sent.work))
            if cipher := self._documents.cipher_for(sent.lock):  # Its password has been given already.
                self._check_protected(document, cipher)
            return
        entry = RecordCipher().unpack_as(HistoryEntry, incoming.part(sent.work))
        reviewed = PackedDocument(document, RecordCipher(), text or b"", scan, (), None, proposals).open()
        check_document(reviewed, protected=False)
        self._documents.write_derived(reviewed, _REBUILD)  # Nobody else's caches are taken on trust.
        if checked_revisions(entry):
            self._history.record_together([(reviewed, entry)], False)
