"""Finds, for an export, the sentences that the grid quotes under free questions."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache

from reviewer.answers.answer import Answer
from reviewer.answers.asking.embedding import (
    DocumentEmbedding,
    embed_document,
    embedding_basis,
    unpack_embedding,
)
from reviewer.answers.asking.free_questions import is_free_question
from reviewer.answers.asking.ranking import encode_query, score_passages
from reviewer.answers.questions import Question
from reviewer.app.asking.matter_search import closest
from reviewer.app.background.process_pool import cores
from reviewer.documents.errors import Unreadable
from reviewer.matter.matter import Matter
from reviewer.matter.search.embedding_store import StoredEmbedding
from reviewer.matter.storage.document_store import PackedDocument


class ClosestSentences:
    """Embeds any contract that the matter has no vectors for, once, however many files are written."""

    def __init__(self, questions: Iterable[Question], tick: Callable[[], None]) -> None:
        self._questions, self._tick = list(filter(is_free_question, questions)), tick
        self._query = cache(encode_query)
        self._known: dict[int, dict[str, Answer]] = {}  # By the hash of the stored text.

    def stored(self, matter: Matter, documents: Iterable[str | None]) -> dict[str, StoredEmbedding]:
        """Returns the vectors that the matter has. Call it on the matter's thread, as the texts are read."""
        ready = matter.embeddings.ready(embedding_basis()) if self._questions else {}
        rows = matter.embeddings.read(each for each in documents if each and each in ready)
        return {each.document: each for each in rows}

    def find(self, document: PackedDocument | None, stored: dict[str, StoredEmbedding]) -> dict[str, Answer]:
        """Returns an answer, with no value, for each free question by its id. Damaged text gives none."""
        if not (self._questions and document):
            return {}
        if (key := hash(document.text)) not in self._known:
            with suppress(Unreadable):
                embedding = self._embedding(document, stored.get(document.hash))
                self._known[key] = {each.id: self._answer(each, embedding) for each in self._questions}
        return self._known.get(key, {})

    def _embedding(self, document: PackedDocument, stored: StoredEmbedding | None) -> DocumentEmbedding:
        if stored:
            with suppress(Unreadable):
                return unpack_embedding(stored.cipher.open(stored.body))
        return embed_document(document.open(0).document, self._tick, cores())

    def _answer(self, question: Question, embedding: DocumentEmbedding) -> Answer:
        match = closest(score_passages(self._query(question.label), embedding))
        return (
            Answer(question.id, None, match.score, (match.sentence,)) if match else Answer(question.id, None)
        )
