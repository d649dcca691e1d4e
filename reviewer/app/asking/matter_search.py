"""Searches the whole matter for words, for the answer to a question, or for passages like one."""

import heapq
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Executor, Future
from typing import NamedTuple

import numpy as np

from reviewer.answers.asking.ask import best_passages
from reviewer.answers.asking.ranking import (
    CLOSE,
    NEAR,
    PassageMatch,
    PassageScores,
    encode_query,
    score_passages,
)
from reviewer.answers.asking.words import stem_ids
from reviewer.app.asking.embedder import Embedder
from reviewer.app.asking.hits import Hit, Reader, Results, meaning_hit, word_hit
from reviewer.app.background.db_thread import DbThread
from reviewer.documents.structure.citations import place_of
from reviewer.errors import Cancelled, UserError
from reviewer.matter.file_entry import FileEntry
from reviewer.matter.matter import Matter
from reviewer.matter.search.index import IndexedParagraph, offsets_of
from reviewer.matter.search.query import has_quotes, terms_of, tokens
from reviewer.matter.storage.document_store import ReviewedDocument

MOST_ALIKE = 100
LOOSE = "loose match"
_MOST_ANSWERS, _MOST_BY_MEANING = 5, 20
_LIKE_PASSAGE, _LIKE_WORDS = 0.5, 0.4  # The least quick scores. A few words score lower than a passage does.
_LONGEST_PASSAGE = 20_000


class DocumentMatch(NamedTuple):
    document: str
    match: PassageMatch


class MatterSearch:
    """A search that has been overtaken by a later one raises Cancelled."""

    def __init__(self, db_thread: DbThread, helper: Executor, embedder: Embedder) -> None:
        self._db_thread, self._helper, self.embedder = db_thread, helper, embedder
        self._latest = object()

    def find(self, typed: str) -> "Future[Results]":
        """Finds every paragraph that has all the words, closest first, and then some that mean the same.

        With a phrase in quotation marks, it finds only the former, in the order of the files.
        """

        def find(check: Callable[[], None]) -> Results:
            terms = terms_of(typed)
            found, files = self._db_thread.do(
                lambda matter: (matter.index.find(terms), files_by_text(matter))
            )
            scores = {each: np.full(len(found[each]), -1.0) for each in files if each in found}
            others = _Best(_MOST_BY_MEANING, _LIKE_WORDS)
            ranked = files if stem_ids(typed) and not has_quotes(typed) else ()
            for document, scored in self.score(typed, ranked, check):
                if document in scores and scored.embedding.passages:
                    passages = scored.embedding.passages_at(offsets_of(found[document]))
                    scores[document] = np.where(passages < 0, -1, scored.scores[passages])
                    scored.scores[passages[passages >= 0]] = -1
                others.offer(document, scored)
            ids = np.array([each for document in scores for each in found[document]], np.int64)
            ids = ids[np.argsort(-np.concatenate([[], *scores.values()]), kind="stable")]
            near = others.in_order()

            def read(first: int, end: int) -> list[Hit | None]:
                paragraphs = self._db_thread.do(lambda matter: matter.index.read(ids[first:end].tolist()))
                hits = [each and word_hit(files[each.document], each, terms) for each in paragraphs]
                rest = near[max(first - len(ids), 0) : max(end - len(ids), 0)]
                return hits + self._hits(rest, files, typed, lambda _: "by meaning")

            unsearched = self._db_thread.do(_unsearched)
            return Results(len(ids) + len(near), len(scores), unsearched, self._reader(read), len(near))

        return self._start(find)

    def ask(self, question: str, file: FileEntry, reviewed: ReviewedDocument) -> "Future[Results]":
        """Finds the passages of one contract that come closest to a question."""

        def ask(check: Callable[[], None]) -> Results:
            document, embedding = reviewed.document, self.embedder.embedding_of(reviewed)
            check()
            matches = best_passages(document, embedding, question)[:_MOST_ANSWERS]
            hits: list[Hit | None] = []
            for each in matches:
                start, end = each.span
                place = place_of(document, each.sentence[0])
                passage = IndexedParagraph(reviewed.hash, start, document.text[start:end], place)
                hits.append(meaning_hit(file, passage, each.sentence, question, _looseness(each)))
            unsearched = ((file, why),) if (why := _why_not(file)) else ()
            best = max((each.score for each in matches), default=0)
            return Results(len(hits), 1, unsearched, self._reader(lambda a, b: hits[a:b]), best_score=best)

        return self._start(ask)

    def ask_each(self, question: str) -> "Future[Results]":
        """Finds each contract's closest passage to a question, closest first."""

        def rank(scores: Iterable[tuple[str, PassageScores]]) -> list[DocumentMatch]:
            best = (DocumentMatch(each, match) for each, scored in scores if (match := closest(scored)))
            return sorted(best, key=lambda each: -each.match.score)

        return self._start(lambda check: self._by_meaning(question, rank, check))

    def like(self, passage: str, document: str | None = None, start: int = 0) -> "Future[Results]":
        """Finds passages like this one, which is at `start` in `document`, closest first."""

        def rank(scores: Iterable[tuple[str, PassageScores]]) -> list[DocumentMatch]:
            best = _Best(MOST_ALIKE, _LIKE_PASSAGE)
            for each, scored in scores:
                if each == document:
                    first, last = scored.embedding.passages_at(np.array([start, start + len(passage) - 1]))
                    scored.scores[max(first, 0) : last + 1 or None] = -1
                best.offer(each, scored)
            return best.in_order()

        def like(check: Callable[[], None]) -> Results:
            if len(passage) > _LONGEST_PASSAGE or not tokens(passage):
                raise UserError("Select a passage of words, no longer than a few pages.")
            return self._by_meaning(passage, rank, check)

        return self._start(like)

    def score(
        self, words: str, documents: Iterable[str], check: Callable[[], None] = lambda: None
    ) -> Iterator[tuple[str, PassageScores]]:
        """Yields the quick scores of those of these documents that have been embedded."""
        ready = self.embedder.ready()
        if wanted := [each for each in documents if each in ready]:
            query = encode_query(words)
            for document, embedding in self.embedder.stored(wanted):
                check()
                yield document, score_passages(query, embedding)

    def _by_meaning(
        self,
        words: str,
        rank: Callable[[Iterable[tuple[str, PassageScores]]], list[DocumentMatch]],
        check: Callable[[], None],
    ) -> Results:
        files, unsearched = self._db_thread.do(lambda matter: (files_by_text(matter), _unsearched(matter)))
        ready = self.embedder.ready()
        matches = rank(self.score(words, filter(ready.__contains__, files), check))
        waiting = [file for document, file in files.items() if file.readable and document not in ready]
        if preparing := sum(map(self.embedder.will_embed, waiting)):
            self.embedder.wake(hurry=True)
        unsearched += tuple(
            (file, "It could not be prepared for searching by meaning")
            for file in waiting
            if not self.embedder.will_embed(file)
        )
        read = self._reader(lambda first, end: self._hits(matches[first:end], files, words, _looseness))
        contracts, best = len({each.document for each in matches}), matches[0].match.score if matches else 0
        return Results(len(matches), contracts, unsearched, read, preparing=preparing, best_score=best)

    def _hits(
        self,
        matches: Sequence[DocumentMatch],
        files: dict[str, FileEntry],
        words: str,
        remark: Callable[[PassageMatch], str],
    ) -> list[Hit | None]:
        quotes = self._db_thread.do(
            lambda matter: [matter.index.quote(x, *match.span) for x, match in matches]
        )
        return [
            quote and meaning_hit(files[document], quote, match.sentence, words, remark(match))
            for (document, match), quote in zip(matches, quotes, strict=True)
        ]

    def _start(self, search: Callable[[Callable[[], None]], Results]) -> "Future[Results]":
        self._latest = this = object()

        def check() -> None:
            if self._latest is not this:
                raise Cancelled

        return self._helper.submit(lambda: check() or search(check))  # type: ignore[func-returns-value]

    def _reader(self, read: Callable[[int, int], list[Hit | None]]) -> Reader:
        return lambda first, end: self._helper.submit(read, first, end)


class _Best:
    """Keeps the best passages of those offered, without holding on to any document's vectors."""

    def __init__(self, most: int, least: float) -> None:
        self._most, self._least, self._offered = most, least, 0
        self._heap: list[tuple[float, int, DocumentMatch]] = []

    def offer(self, document: str, scored: PassageScores) -> None:
        least = self._heap[0][0] if len(self._heap) == self._most else self._least
        for number in np.flatnonzero(scored.scores > least).tolist():
            match = scored.match(number)
            self._offered += 1
            push = heapq.heappushpop if len(self._heap) == self._most else heapq.heappush
            push(self._heap, (match.score, -self._offered, DocumentMatch(document, match)))

    def in_order(self) -> list[DocumentMatch]:
        return [each for _, _, each in sorted(self._heap, reverse=True)]


def closest(scored: PassageScores) -> PassageMatch | None:
    """Returns a document's best passage, if any is near."""
    if len(scored.scores) and scored.scores[best := int(scored.scores.argmax())] >= NEAR:
        return scored.match(best)
    return None


def files_by_text(matter: Matter) -> dict[str, FileEntry]:
    """Returns a file for each document's hash, in the matter's order, with earlier drafts last."""
    files: dict[str, FileEntry] = {}
    for file in sorted(matter.files.values(), key=lambda file: file.earlier):
        if file.document:
            files.setdefault(file.document, file)
    return files


def _looseness(match: PassageMatch) -> str:
    return LOOSE * (match.score < CLOSE)


def _unsearched(matter: Matter) -> tuple[tuple[FileEntry, str], ...]:
    return tuple((file, why) for file in matter.files.values() if (why := _why_not(file)))


def _why_not(file: FileEntry) -> str:
    if file.state == "locked":
        return "Locked: needs its password"
    if file.state == "failed":
        return f"Not read: {file.problem}"
    if file.state == "waiting":
        return "Not read yet"
    if file.pending:
        return "Its scanned pages have not been read yet"
    return "Part of it could not be read" if file.unread else ""
