"""Saves what is worked out from a file: its text, its scan, its proposed answers and upgraded records."""

from dataclasses import replace

from reviewer.cascade.findings import Scan
from reviewer.documents.document import Document
from reviewer.matter.answering.proposed_answers import Proposals
from reviewer.matter.conclusions import REVIEWED
from reviewer.matter.drafts.rereading import Rereading
from reviewer.matter.file_list import FileList, Removed
from reviewer.matter.storage.database import (
    Database,
    MatterOutOfReach,
    MatterReadOnly,
)
from reviewer.matter.storage.document_store import (
    DocumentStore,
    ReviewedDocument,
    waits_for_ocr,
)
from reviewer.matter.storage.history import History


class Readings:
    """Each method is one transaction, and keeps the lawyer's decisions."""

    def __init__(
        self, database: Database, documents: DocumentStore, history: History, file_list: FileList
    ) -> None:
        self._database, self._documents, self._history = database, documents, history
        self._file_list = file_list
        self.upgrading = documents.outdated()  # What awaits `finish_upgrade`.
        self.lost_words = False  # A better reading has dropped words, which the index still holds.

    def keep_text(self, digest: str, document: Document, password: str | None = None) -> ReviewedDocument:
        """Saves a document's text. Decisions on any earlier text are kept, and its scan is dropped."""
        old = self._load_or_raise(digest)
        if old and waits_for_ocr(document):
            return old
        new = ReviewedDocument(digest, document, conclusions=old.conclusions if old else {})
        new = new.with_decisions(dict(old.decisions) if old else {})
        with self._database.transaction():
            self._documents.write_text(new, password)
        return self._file_list.publish(new)

    def keep_rereading(
        self, rereading: Rereading, scanned: ReviewedDocument | None = None
    ) -> ReviewedDocument:
        """Saves a better reader's text in place of the old, and keeps the decisions.

        `scanned` brings the new text's scan, so that the document is never shown without one.
        """
        was = rereading.old
        if not (now := self._load_or_raise(was.hash)):
            raise Removed
        new = replace(now, document=rereading.document).with_decisions({})
        if scanned:
            new = replace(new, scan=scanned.scan, model=scanned.model, proposals=scanned.proposals)
        elif not rereading.keeps_scan:
            new = replace(new, scan=None, model=None, proposals=None)
        moved = [  # Each as it stands now, since the lawyer may have gone on working.
            replace(latest, mark=each.mark, proposed=each.proposed, proposed_value=each.proposed_value)
            for each in rereading.moved
            if (latest := new.decisions.get(each.key))
            and now.decisions[each.key].mark == was.decisions[each.key].mark
        ]
        with self._database.transaction():
            self._documents.write_text(new, None)
            if scanned:
                self._documents.write_scan(new)
            new = self._history.adjust(new, "Read again by a better reader", moved, rereading.gained_words)
        self.lost_words |= rereading.lost_words
        return self._file_list.publish(new)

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
            self._file_list.publish(reviewed)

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
        return self._file_list.publish(new)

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
            return self._file_list.publish(new)
        self._file_list.publish(new)
        return None

    def _load_or_raise(self, digest: str) -> ReviewedDocument | None:
        if not self._database.value("SELECT 1 FROM documents WHERE hash = ?", digest):
            raise Removed
        return self._documents.load(digest)
