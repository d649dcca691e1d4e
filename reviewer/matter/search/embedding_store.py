"""The vectors with which a matter's documents are searched by meaning.

A row hangs on its document's row in `texts`, so it goes when the text is replaced or removed.
"""

from collections.abc import Iterable
from typing import NamedTuple

from reviewer.matter.storage.database import Database
from reviewer.matter.storage.document_store import DocumentStore, ReviewedDocument
from reviewer.matter.storage.encryption import RecordCipher


class StoredEmbedding(NamedTuple):
    document: str
    cipher: RecordCipher
    body: bytes


class EmbeddingStore:
    def __init__(self, database: Database, documents: DocumentStore) -> None:
        self._database, self._documents = database, documents

    def ready(self, basis: str) -> dict[str, int]:
        """Returns the unlocked documents with vectors of this basis, and a number that is new with each."""
        rows = self._database.run(
            "SELECT document, id, lock FROM embeddings JOIN documents ON hash = document WHERE basis = ?",
            basis,
        )
        return {document: id for document, id, lock in rows if self._documents.cipher_for(lock)}

    def read(self, documents: Iterable[str]) -> list[StoredEmbedding]:
        """Returns the rows still packed, so that another thread can open them."""
        find = "SELECT lock, body FROM embeddings JOIN documents ON hash = document WHERE document = ?"
        return [
            StoredEmbedding(document, cipher, body)
            for document in documents
            for lock, body in self._database.run(find, document)
            if (cipher := self._documents.cipher_for(lock))
        ]

    def has_text(self, reviewed: ReviewedDocument) -> bool:
        """Returns whether the matter still holds this reading of a document."""
        now = self._documents.load(reviewed.hash)
        return now is not None and now.document.text == reviewed.document.text

    def write(self, made_from: ReviewedDocument, basis: str, packed: bytes) -> None:
        """Saves a document's vectors, unless its text has changed or gone since they were made."""
        if self.has_text(made_from):
            digest = made_from.hash
            body = self._documents.cipher(digest).close(packed)
            with self._database.transaction(local_only=True):
                self._database.run("REPLACE INTO embeddings VALUES (NULL, ?, ?, ?)", digest, basis, body)

    def discard(self, document: str) -> None:
        with self._database.transaction(local_only=True):
            self._database.run("DELETE FROM embeddings WHERE document = ?", document)
