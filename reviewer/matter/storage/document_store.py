"""What a matter keeps of each document: its text, its scan and the decisions on it."""

import json
from collections.abc import Collection
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from typing import Any
from weakref import WeakValueDictionary

from reviewer.cascade.findings import BEYOND_SLIDER, Finding, HeadingMatch, Scan, Tag
from reviewer.documents import serial
from reviewer.documents.document import READER_VERSION, Document
from reviewer.documents.errors import PasswordNeeded
from reviewer.matter.conclusions import OTHER_PARTS, Conclusions, conclusion_fields, conclusions_from
from reviewer.matter.decisions import Decision, carried_to, decision_from
from reviewer.matter.file_entry import DocumentSummary
from reviewer.matter.highlights import Highlight, Tally, merge, tally
from reviewer.matter.search.index import SearchIndex
from reviewer.matter.storage.database import Database
from reviewer.matter.storage.encryption import RecordCipher, new_lock, open_lock
from reviewer.matter.storage.grid_cache import pack_grid_cache
from reviewer.matter.storage.highlights_by_type import write_instances


@dataclass(frozen=True, eq=False)
class Reviewed:
    """One document as it stood at one moment."""

    hash: str
    document: Document
    scan: Scan | None = None
    model: str | None = None
    decisions: dict[str, Decision] = field(default_factory=dict)  # By key, with offsets into this text.
    verdicts: Conclusions = field(default_factory=dict)

    @cached_property
    def highlights(self) -> tuple[Highlight, ...]:
        return merge(self.document.text, self.scan, self.decisions.values())

    def highlight(self, key: str) -> Highlight | None:
        return next((each for each in self.highlights if each.key == key), None)

    def with_decisions(self, changes: dict[str, Decision | None]) -> "Reviewed":
        kept = [each for each in (self.decisions | changes).values() if each]
        return replace(self, decisions={each.key: each for each in carried_to(self.document.text, kept)})


@dataclass(frozen=True, repr=False)
class Stored:
    """A document's records, still packed. Opening them is the slow part, and any process can do it."""

    hash: str
    cipher: RecordCipher
    text: bytes
    scan: bytes | None
    decisions: tuple[bytes, ...]
    verdicts: bytes | None

    def open(self, up_to: int = BEYOND_SLIDER) -> Reviewed:
        """It is quicker with only the findings up to some level."""
        verdicts = conclusions_from(self.cipher.unpack(self.verdicts)) if self.verdicts else {}
        reviewed = Reviewed(self.hash, serial.load(self.cipher.open(self.text)), verdicts=verdicts)
        if self.scan:
            fields = self.cipher.unpack(self.scan)
            reviewed = replace(reviewed, scan=_scan_from(fields, up_to), model=fields["model"])
        decisions = (decision_from(self.cipher.unpack(body)) for body in self.decisions)
        return reviewed.with_decisions({each.key: each for each in decisions})


def waits_for_ocr(document: Document) -> bool:
    return any(page.state == "pending" for page in document.pages)


def unread_pages(document: Document) -> tuple[int, ...]:
    """Returns the numbers of the pages that were not read in full, then OTHER_PARTS if there is more."""
    pages = [number for number, page in enumerate(document.pages, 1) if page.state == "unread"]
    more = document.unread_parts or (document.unread and not pages and not waits_for_ocr(document))
    return (*pages, *[OTHER_PARTS] * more)


class DocumentStore:
    """Callers hold a transaction around each `write_`, and call `hold` once it is committed."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self.index = SearchIndex(database)
        self._ciphers: dict[str, RecordCipher] = {}  # By lock.
        # What is on screen or being scanned is not loaded again, and nothing else stays in memory.
        self._held: WeakValueDictionary[str, Reviewed] = WeakValueDictionary()

    def cipher_for(self, lock: str | None) -> RecordCipher | None:
        return RecordCipher() if lock is None else self._ciphers.get(lock)

    def cipher(self, document: str) -> RecordCipher:
        cipher = self.cipher_for(self._lock(document))
        if cipher is None:
            about = json.loads(self._database.value("SELECT about FROM files WHERE document = ?", document))
            raise PasswordNeeded(f"{about['name']} is locked. Open it and give its password first.")
        return cipher

    def unlock(self, document: str, password: str) -> None:
        if lock := self._lock(document):
            self._ciphers[lock] = open_lock(lock, password)
            if reviewed := self.load(document):
                with self._database.transaction(passing=True):
                    self.index.unlock(document, reviewed.document)

    def unlocked(self) -> dict[str, RecordCipher]:
        """The protected documents whose passwords have been given."""
        locks = self._database.run("SELECT hash, lock FROM documents WHERE lock IS NOT NULL")
        return {document: self._ciphers[lock] for document, lock in locks if lock in self._ciphers}

    def _lock(self, document: str) -> str | None:
        return self._database.value("SELECT lock FROM documents WHERE hash = ?", document)

    def load(self, document: str) -> Reviewed | None:
        self.cipher(document)
        if held := self._held.get(document):
            return held
        stored = self.stored(document)
        return self.hold(stored.open()) if stored else None

    def stored(self, document: str) -> Stored | None:
        cipher = self.cipher(document)
        text = self._database.value("SELECT body FROM texts WHERE document = ?", document)
        if text is None:
            return None
        scan = self._database.value("SELECT body FROM scans WHERE document = ?", document)
        rows = self._database.run("SELECT body FROM decisions WHERE document = ?", document)
        verdicts = self._database.value("SELECT verdicts FROM documents WHERE hash = ?", document)
        return Stored(document, cipher, text, scan, tuple(body for (body,) in rows), verdicts)

    def hold(self, reviewed: Reviewed) -> Reviewed:
        self._held[reviewed.hash] = reviewed
        return reviewed

    def let_go(self, document: str) -> None:
        self._held.pop(document, None)

    def delete(self, document: str) -> None:
        self.index.delete(document)
        self._database.run("DELETE FROM documents WHERE hash = ?", document)
        self.let_go(document)

    def write_text(self, reviewed: Reviewed, password: str | None) -> None:
        if reviewed.document.protected and not self._lock(reviewed.hash):
            assert password is not None
            lock, self._ciphers[lock] = new_lock(password)
            self._database.run("UPDATE documents SET lock = ? WHERE hash = ?", lock, reviewed.hash)
        body = self.cipher(reviewed.hash).close(serial.dump(reviewed.document))
        self._database.run("REPLACE INTO texts VALUES (?, ?)", reviewed.hash, body)
        self._database.run("UPDATE documents SET reader = ? WHERE hash = ?", READER_VERSION, reviewed.hash)
        if not reviewed.scan:
            self._database.run("DELETE FROM scans WHERE document = ?", reviewed.hash)
        self.write_derived(reviewed)

    def write_derived(self, reviewed: Reviewed) -> None:
        """Writes what the search, the list of files, the grid and Compare use in place of the document."""
        self.index.write(reviewed.hash, reviewed.document)
        self._write_summary(reviewed)

    def write_scan(self, reviewed: Reviewed) -> None:
        assert reviewed.scan
        fields = {
            "model": reviewed.model,
            "english": reviewed.scan.english,
            "sources": reviewed.scan.sources,
            "findings": [
                (f.clause, f.start, f.end, f.score, f.level, f.value) for f in reviewed.scan.findings
            ],
            "heading_matches": [(m.clause, m.start, m.end) for m in reviewed.scan.heading_matches],
            "tags": [asdict(tag) for tag in reviewed.scan.tags],
            "taggers": reviewed.scan.taggers,
        }
        body = self.cipher(reviewed.hash).pack(fields)
        self._database.run("REPLACE INTO scans VALUES (?, ?)", reviewed.hash, body)
        self._write_summary(reviewed)

    def write_decisions(
        self, reviewed: Reviewed, changes: dict[str, Decision | None], clauses: Collection[str]
    ) -> None:
        """`clauses` are the types that the changes bear on."""
        cipher = self.cipher(reviewed.hash)
        for key, decision in changes.items():
            row = reviewed.hash, cipher.disguise(key)
            if decision:
                self._database.run(
                    "REPLACE INTO decisions VALUES (?, ?, ?)", *row, cipher.pack(asdict(decision))
                )
            else:
                self._database.run("DELETE FROM decisions WHERE document = ? AND key = ?", *row)
        self._write_summary(reviewed, clauses)

    def _write_summary(self, reviewed: Reviewed, clauses: Collection[str] | None = None) -> None:
        summary = DocumentSummary(
            warnings=reviewed.document.warnings,
            unread=reviewed.document.unread,
            pending=waits_for_ocr(reviewed.document),
            model=reviewed.model,
            english=reviewed.scan is None or reviewed.scan.english,
            tally=tally(reviewed.highlights),
            tags=reviewed.scan.tags if reviewed.scan else (),
            taggers=reviewed.scan.taggers if reviewed.scan else "",
            unread_pages=unread_pages(reviewed.document),
        )
        cipher = self.cipher(reviewed.hash)
        verdicts = cipher.pack(conclusion_fields(reviewed.verdicts)) if reviewed.verdicts else None
        self._database.run(
            "UPDATE documents SET summary = ?, verdicts = ? WHERE hash = ?",
            cipher.pack(asdict(summary)),
            verdicts,
            reviewed.hash,
        )
        grid_cache = pack_grid_cache(cipher, reviewed.document.text, reviewed.highlights)
        self._database.run("REPLACE INTO holdings VALUES (?, ?, ?, ?)", reviewed.hash, *grid_cache)
        write_instances(
            self._database, cipher, reviewed.hash, reviewed.document, reviewed.highlights, clauses
        )

    def place(self, document: str) -> Any:
        body = self._database.value("SELECT place FROM documents WHERE hash = ?", document)
        return body and self.cipher(document).unpack(body)

    def write_place(self, document: str, place: object) -> None:
        body = self.cipher(document).pack(place)
        self._database.run("UPDATE documents SET place = ? WHERE hash = ?", body, document)


def summary_from(fields: dict[str, Any]) -> DocumentSummary:
    counts = Tally(**fields["tally"] | {"levels": tuple(map(tuple, fields["tally"]["levels"]))})
    return replace(
        DocumentSummary(**fields),
        warnings=tuple(fields["warnings"]),
        tally=counts,
        tags=_tags_in(fields),
        unread_pages=tuple(fields.get("unread_pages", ())),
    )


def _tags_in(fields: dict[str, Any]) -> tuple[Tag, ...]:
    return tuple(Tag(**each) for each in fields.get("tags", ()))


def _scan_from(fields: dict[str, Any], up_to: int) -> Scan:
    return Scan(
        tuple(Finding(*row) for row in fields["findings"] if row[4] <= up_to),
        tuple(HeadingMatch(*row) for row in fields["heading_matches"]),
        fields["english"],
        tuple(map(tuple, fields.get("sources", ()))),
        _tags_in(fields),
        fields.get("taggers", ""),
    )
