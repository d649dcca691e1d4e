"""What a matter keeps of each document: its text, its scan and the decisions on it."""

import json
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import compress
from typing import Any
from weakref import WeakValueDictionary

from reviewer.answers.answer import ContractAnswers
from reviewer.answers.contract import ANSWERS_VERSION
from reviewer.answers.questions import QUESTIONS
from reviewer.cascade.findings import BEYOND_SLIDER, Scan
from reviewer.documents import serial
from reviewer.documents.document import READER_VERSION, Document
from reviewer.documents.errors import PasswordNeeded
from reviewer.matter.answering.answer_records import conclusions_from_key_facts
from reviewer.matter.answering.contract_names import proposed_name
from reviewer.matter.answering.corrected_parties import corrected_parties, with_parties
from reviewer.matter.answering.proposed_answers import Proposals, basis_of, propose, without_rejected
from reviewer.matter.answering.shown_answers import AnswerSheet
from reviewer.matter.conclusions import OTHER_PARTS, Conclusions
from reviewer.matter.decisions import Decision, carried_to
from reviewer.matter.file_entry import DocumentSummary
from reviewer.matter.highlights import Highlight, merge
from reviewer.matter.records import from_json, to_json
from reviewer.matter.search.index import SearchIndex
from reviewer.matter.storage import old_rows, schema
from reviewer.matter.storage.database import Database
from reviewer.matter.storage.encryption import RecordCipher, new_lock, open_lock
from reviewer.matter.storage.grid_cache import pack_grid_cache
from reviewer.matter.storage.highlights_by_type import write_passages


@dataclass(frozen=True, eq=False)
class ReviewedDocument:
    """A snapshot of one document, with its scan, decisions and conclusions."""

    hash: str
    document: Document
    scan: Scan | None = None
    model: str | None = None
    decisions: dict[str, Decision] = field(default_factory=dict)  # By key, with offsets into this text.
    conclusions: Conclusions = field(default_factory=dict)
    proposals: Proposals | None = None  # Always for this text, but perhaps for an earlier scan or decision.

    @cached_property
    def highlights(self) -> tuple[Highlight, ...]:
        return merge(self.document.text, self.scan, self.decisions.values())

    @cached_property
    def _highlights_by_key(self) -> dict[str, Highlight]:
        return {each.key: each for each in self.highlights}

    def highlight(self, key: str) -> Highlight | None:
        return self._highlights_by_key.get(key)

    @cached_property
    def proposed(self) -> ContractAnswers:
        """The proposed answers, which are safe to show even while they are stale."""
        made = without_rejected(self.proposals.answers, self.highlights) if self.proposals else None
        return with_parties(made or ContractAnswers(), corrected_parties(self.conclusions))

    @cached_property
    def key_fact_conclusions(self) -> Conclusions:
        return conclusions_from_key_facts(self.highlights) if self.decisions else {}

    @property
    def answers_basis(self) -> str:
        return basis_of(self.model, self.decisions.values(), corrected_parties(self.conclusions))

    @property
    def answers_stale(self) -> bool:
        fresh = self.proposals is not None and self.proposals.basis == self.answers_basis
        return self.scan is not None and not fresh

    def make_proposals(self) -> Proposals:
        """Works the answers out from the scan and the decisions. It is too slow for a key press."""
        if waits_for_ocr(self.document):  # A later page may overturn what an earlier one says.
            return Proposals(ContractAnswers(), self.answers_basis)
        parties = corrected_parties(self.conclusions)
        answers = propose(self.document, self.scan or Scan(()), self.highlights, parties)
        return Proposals(answers, self.answers_basis)

    def with_fresh_proposals(self) -> "ReviewedDocument":
        return replace(self, proposals=self.make_proposals()) if self.answers_stale else self

    def with_decisions(self, changes: dict[str, Decision | None]) -> "ReviewedDocument":
        kept = [each for each in (self.decisions | changes).values() if each]
        return replace(self, decisions={each.key: each for each in carried_to(self.document.text, kept)})


@dataclass(frozen=True, repr=False)
class PackedDocument:
    """A document's records, still packed. Opening them is the slow part, and any process can do it."""

    hash: str
    cipher: RecordCipher
    text: bytes
    scan: bytes | None
    decisions: tuple[bytes, ...]
    conclusions: bytes | None
    proposals: bytes | None = None

    def open(self, up_to: int = BEYOND_SLIDER) -> ReviewedDocument:
        """Unpacks the document, with only the findings up to a level, which is quicker.

        If its proposals are stale it has all the findings, since fresh ones are made from all.
        """
        conclusions = self.cipher.unpack_as(Conclusions, self.conclusions) if self.conclusions else {}
        proposals = self.cipher.unpack_as(Proposals, self.proposals) if self.proposals else None
        document = serial.load(self.cipher.open(self.text))
        decisions = (self.cipher.unpack_as(Decision, body) for body in self.decisions)
        reviewed = ReviewedDocument(self.hash, document, conclusions=conclusions, proposals=proposals)
        reviewed = reviewed.with_decisions({each.key: each for each in decisions})
        if not self.scan:
            return reviewed
        fields = self.cipher.unpack(self.scan)
        model = fields.pop("model")
        fresh = proposals and proposals.basis == replace(reviewed, model=model).answers_basis
        return replace(reviewed, scan=_scan_from(fields, up_to if fresh else BEYOND_SLIDER), model=model)


def waits_for_ocr(document: Document) -> bool:
    return any(page.state == "pending" for page in document.pages)


def unread_pages(document: Document) -> tuple[int, ...]:
    """Returns the numbers of the pages that were not read in full, then OTHER_PARTS if there is more."""
    pages = [number for number, page in enumerate(document.pages, 1) if page.state == "unread"]
    more = document.unread_parts or (document.unread and not pages and not waits_for_ocr(document))
    return (*pages, *[OTHER_PARTS] * more)


class DocumentStore:
    """Reads and writes documents. Callers hold a transaction for each `write_`, then call `cache`."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self.index = SearchIndex(database)
        self._ciphers: dict[str, RecordCipher] = {}  # By lock.
        # What is on screen or being scanned is not loaded again, and nothing else stays in memory.
        self._cached: WeakValueDictionary[str, ReviewedDocument] = WeakValueDictionary()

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
                with self._database.transaction(local_only=True):
                    self.index.unlock(document, reviewed.document)

    def unlocked(self) -> dict[str, RecordCipher]:
        """Returns the ciphers of the protected documents whose passwords have been given."""
        locks = self._database.run("SELECT hash, lock FROM documents WHERE lock IS NOT NULL")
        return {document: self._ciphers[lock] for document, lock in locks if lock in self._ciphers}

    def _lock(self, document: str) -> str | None:
        return self._database.value("SELECT lock FROM documents WHERE hash = ?", document)

    def load(self, document: str) -> ReviewedDocument | None:
        self.cipher(document)
        if cached := self._cached.get(document):
            return cached
        stored = self.stored(document)
        return self.cache(stored.open()) if stored else None

    def stored(self, document: str, cipher: RecordCipher | None = None) -> PackedDocument | None:
        cipher = cipher or self.cipher(document)
        text = self._database.value("SELECT body FROM texts WHERE document = ?", document)
        if text is None:
            return None
        scan = self._database.value("SELECT body FROM scans WHERE document = ?", document)
        rows = self._database.run("SELECT body FROM decisions WHERE document = ?", document)
        [(conclusions, proposals)] = self._database.run(
            "SELECT conclusions, proposals FROM documents WHERE hash = ?", document
        )
        decisions = tuple(body for (body,) in rows)
        return PackedDocument(document, cipher, text, scan, decisions, conclusions, proposals)

    def cache(self, reviewed: ReviewedDocument) -> ReviewedDocument:
        self._cached[reviewed.hash] = reviewed
        return reviewed

    def uncache(self, document: str) -> None:
        self._cached.pop(document, None)

    def delete(self, document: str) -> None:
        self.index.delete(document)
        self._database.run("DELETE FROM documents WHERE hash = ?", document)
        self.uncache(document)

    def write_text(self, reviewed: ReviewedDocument, password: str | None) -> None:
        if reviewed.document.protected and not self._lock(reviewed.hash):
            assert password is not None
            lock, self._ciphers[lock] = new_lock(password)
            self._database.run("UPDATE documents SET lock = ? WHERE hash = ?", lock, reviewed.hash)
        body = self.cipher(reviewed.hash).close(serial.dump(reviewed.document))
        self._database.run("REPLACE INTO texts VALUES (?, ?)", reviewed.hash, body)
        self._database.run("UPDATE documents SET reader = ? WHERE hash = ?", READER_VERSION, reviewed.hash)
        if not reviewed.scan:
            self._database.run("DELETE FROM scans WHERE document = ?", reviewed.hash)
        self.index.write(reviewed.hash, reviewed.document)
        self.write_proposals(reviewed, clauses=None)

    def outdated(self) -> dict[str, int]:
        """Returns the version of each document's derived records, where that is not the present one."""
        find = "SELECT hash, derived FROM documents WHERE derived != ? AND summary IS NOT NULL"
        return dict(self._database.run(find, schema.DERIVED_VERSION))

    def write_derived(self, reviewed: ReviewedDocument, old_version: int) -> None:
        """Rebuilds what the search, the list of files, the grid and Compare use in place of the document."""
        if old_version < schema.INDEX_CHANGED_IN:
            self.index.write(reviewed.hash, reviewed.document)
        self._write_summary(reviewed)
        stamp = "UPDATE documents SET derived = ? WHERE hash = ?"
        self._database.run(stamp, schema.DERIVED_VERSION, reviewed.hash)

    def write_scan(self, reviewed: ReviewedDocument) -> None:
        assert reviewed.scan
        body = self.cipher(reviewed.hash).pack({"model": reviewed.model} | to_json(reviewed.scan))
        self._database.run("REPLACE INTO scans VALUES (?, ?)", reviewed.hash, body)
        self.write_proposals(reviewed, clauses=None)

    def write_proposals(self, reviewed: ReviewedDocument, clauses: Collection[str] | None = ()) -> None:
        """Writes the proposals. `clauses` are the types whose passages changed too, with None for all."""
        body = reviewed.proposals and self.cipher(reviewed.hash).pack(to_json(reviewed.proposals))
        self._database.run("UPDATE documents SET proposals = ? WHERE hash = ?", body, reviewed.hash)
        self._write_summary(reviewed, clauses)

    def write_decisions(
        self, reviewed: ReviewedDocument, changes: dict[str, Decision | None], clauses: Collection[str]
    ) -> None:
        """Writes changed decisions. `clauses` are the types that the changes bear on."""
        cipher = self.cipher(reviewed.hash)
        for key, decision in changes.items():
            row = reviewed.hash, cipher.hash_name(key)
            if decision:
                self._database.run(
                    "REPLACE INTO decisions VALUES (?, ?, ?)", *row, cipher.pack(to_json(decision))
                )
            else:
                self._database.run("DELETE FROM decisions WHERE document = ? AND key = ?", *row)
        self._write_summary(reviewed, clauses)

    def _write_summary(self, reviewed: ReviewedDocument, clauses: Collection[str] | None = None) -> None:
        sheet = AnswerSheet(
            reviewed.proposed, reviewed.key_fact_conclusions | reviewed.conclusions, QUESTIONS
        )
        summary = DocumentSummary(
            warnings=reviewed.document.warnings,
            unread=reviewed.document.unread,
            pending=waits_for_ocr(reviewed.document),
            model=reviewed.model,
            english=reviewed.scan is None or reviewed.scan.english,
            tags=reviewed.scan.tags if reviewed.scan else (),
            taggers=reviewed.scan.taggers if reviewed.scan else "",
            taught=reviewed.scan.taught if reviewed.scan else (),
            unread_pages=unread_pages(reviewed.document),
            name=proposed_name(reviewed.proposed, sheet.values),
            answers_version=0 if reviewed.answers_stale else ANSWERS_VERSION,
            key_fact_conclusions=reviewed.key_fact_conclusions,
        )
        cipher = self.cipher(reviewed.hash)
        conclusions = (
            cipher.pack(to_json(reviewed.conclusions, Conclusions)) if reviewed.conclusions else None
        )
        self._database.run(
            "UPDATE documents SET summary = ?, conclusions = ? WHERE hash = ?",
            cipher.pack(to_json(summary)),
            conclusions,
            reviewed.hash,
        )
        grid_cache = pack_grid_cache(cipher, reviewed.document, reviewed.highlights, reviewed.proposed)
        self._database.run("REPLACE INTO holdings VALUES (?, ?, ?, ?, ?)", reviewed.hash, *grid_cache)
        write_passages(self._database, cipher, reviewed.hash, reviewed.document, reviewed.highlights, clauses)

    def place(self, document: str) -> Any:
        body = self._database.value("SELECT place FROM documents WHERE hash = ?", document)
        return body and self.cipher(document).unpack(body)

    def write_place(self, document: str, place: object) -> None:
        body = self.cipher(document).pack(place)
        self._database.run("UPDATE documents SET place = ? WHERE hash = ?", body, document)


def _scan_from(fields: dict[str, Any], up_to: int) -> Scan:
    findings = old_rows.as_columns(fields["findings"], old_rows.FINDING)
    wanted = [level <= up_to for level in findings["level"]]
    findings = {name: list(compress(values, wanted)) for name, values in findings.items()}
    matches = old_rows.as_columns(fields["heading_matches"], old_rows.HEADING_MATCH)
    return from_json(Scan, fields | {"findings": findings, "heading_matches": matches})
