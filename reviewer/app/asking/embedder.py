"""Embeds a matter's contracts on a thread of its own, once nothing else is being read or scanned."""

import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress

from reviewer.answers.asking.embedding import (
    DocumentEmbedding,
    Vectors,
    embed_document,
    embedding_basis,
    unpack_embedding,
)
from reviewer.app.background.db_thread import DbThread
from reviewer.app.background.process_pool import cores
from reviewer.app.background.serial_executor import SerialExecutor
from reviewer.app.events import Crashed, Event, Notice
from reviewer.errors import Cancelled, UserError
from reviewer.matter.file_entry import FileEntry
from reviewer.matter.matter import Matter
from reviewer.matter.search.embedding_store import StoredEmbedding
from reviewer.matter.storage.database import MatterTrouble
from reviewer.matter.storage.document_store import ReviewedDocument
from reviewer.matter.storage.encryption import RecordDamaged

QUIET_SECONDS = 3.0  # It starts this long after the last scan, so that the page is drawn first.
_BATCH = 50  # Documents read at a time, which bounds both memory and a key press's wait for the matter.


class Embedder:
    def __init__(
        self,
        db_thread: DbThread,
        current: Callable[[], int | None],
        scanning: Callable[[], bool],
        tell: Callable[[Event], None],
    ) -> None:
        self._db_thread, self._current, self._scanning, self._tell = db_thread, current, scanning, tell
        self._thread = SerialExecutor("embed")
        self._queued, self._hurried, self._closed = threading.Event(), threading.Event(), threading.Event()
        self._failed: set[str] = set()
        self._stopped = False  # Nothing can be saved, or the model is damaged.
        self._latest: tuple[int, DocumentEmbedding] | None = None  # With the hash of its text.
        self._under_way: dict[str, Vectors] = {}  # What this thread has made so far, by document.
        self._asked = threading.Lock()  # Held while a contract that the lawyer waits for is embedded.
        self.saved = 0  # Counts the documents embedded, so that a view can tell when to look again.

    def wake(self, hurry: bool = False) -> None:
        """Has any contract without vectors embedded: at once, if the lawyer is waiting for them."""
        if hurry:
            self._hurried.set()
        if not self._queued.is_set():
            self._queued.set()
            self._thread.ask(self._embed_all)

    def close(self) -> None:
        self._closed.set()
        self._hurried.set()
        self._thread.close()

    def ready(self) -> dict[str, int]:
        """Returns the documents that have vectors, as `EmbeddingStore.ready` does."""
        return self._db_thread.do(lambda matter: matter.embeddings.ready(embedding_basis()))

    def will_embed(self, file: FileEntry) -> bool:
        """Returns whether a file that has no vectors yet is going to get them."""
        return file.readable and not self._stopped and file.document not in self._failed

    def stored(self, documents: Iterable[str]) -> Iterator[tuple[str, DocumentEmbedding]]:
        """Yields the embeddings of documents that are `ready`. A damaged one is made again."""
        wanted = list(documents)

        def read(first: int) -> Callable[[Matter], list[StoredEmbedding]]:
            return lambda matter: matter.embeddings.read(wanted[first : first + _BATCH])

        following = self._db_thread.ask(read(0))
        for first in range(0, len(wanted), _BATCH):
            rows, following = following.result(), self._db_thread.ask(read(first + _BATCH))
            for document, cipher, body in rows:
                try:
                    yield document, unpack_embedding(cipher.open(body))
                except RecordDamaged:
                    self._discard(document)

    def embedding_of(self, reviewed: ReviewedDocument) -> DocumentEmbedding:
        """Returns a document's embedding, making it on the caller's thread if need be."""
        if (latest := self._latest) and latest[0] == hash(reviewed.document.text):
            return latest[1]
        found = dict(self.stored({reviewed.hash} & self.ready().keys())).get(reviewed.hash)
        now = self._db_thread.do(lambda matter: matter.embeddings.has_text(reviewed))
        embedding = found if found and now else self._embed_now(reviewed)
        self._latest = hash(reviewed.document.text), embedding
        if embedding is not found:
            with suppress(MatterTrouble):  # The question can be answered all the same.
                self._save(reviewed, embedding)
        return embedding

    def _embed_now(self, reviewed: ReviewedDocument) -> DocumentEmbedding:
        """Embeds on every core, going on from wherever the background has come to."""
        with self._asked:
            so_far = self._under_way.get(reviewed.hash)
            return embed_document(reviewed.document, self._thread.check, cores(), so_far)

    def _discard(self, document: str) -> None:
        self._db_thread.ask(lambda matter: matter.embeddings.discard(document))
        self.wake()

    def _embed_all(self) -> None:
        try:
            self._hurried.wait(QUIET_SECONDS)
            self._give_way()
            self._queued.clear()
            while not self._stopped and (file := self._db_thread.ask(self._next, patient=True).result()):
                self._embed(file)
        except Cancelled:
            pass
        except UserError as error:
            self._stopped = True
            if not isinstance(error, MatterTrouble):  # The lawyer has been told of that.
                self._tell(Notice(str(error)))
        finally:
            if not self._closed.is_set():
                self._hurried.clear()

    def _next(self, matter: Matter) -> FileEntry | None:
        done = matter.embeddings.ready(embedding_basis()).keys() | self._failed
        waiting = (each for each in matter.files.values() if each.readable and each.document not in done)
        return min(waiting, key=lambda each: (each.id != self._current(), each.earlier), default=None)

    def _embed(self, file: FileEntry) -> None:
        reviewed = None
        with suppress(UserError):  # It is damaged or has been removed. Opening it says so.
            reviewed = self._db_thread.ask(lambda matter: matter.load(file.id), patient=True).result()
        if not reviewed:
            self._failed.add(file.document or "")
            return
        so_far = self._under_way[reviewed.hash] = {}
        try:
            self._save(reviewed, embed_document(reviewed.document, self._give_way, known=so_far))
        except (Cancelled, UserError):
            raise
        except Exception as error:
            self._failed.add(reviewed.hash)
            self._tell(Crashed(error))
        finally:
            self._under_way.clear()

    def _save(self, reviewed: ReviewedDocument, embedding: DocumentEmbedding) -> None:
        basis, packed = embedding_basis(), embedding.pack()
        saving = self._db_thread.ask(lambda matter: matter.embeddings.write(reviewed, basis, packed), True)
        saving.result()
        self.saved += 1

    def _give_way(self) -> None:
        while (self._scanning() or self._asked.locked()) and not self._closed.wait(0.2):
            pass
        self._thread.check()
