"""Searching the whole matter, by words or by likeness to a passage."""

from collections.abc import Callable, Collection, Sequence
from concurrent.futures import Executor, Future
from dataclasses import dataclass

from reviewer.app.background.db_thread import DbThread
from reviewer.app.views.similar_passages import Resemblance, ranked
from reviewer.errors import UserError
from reviewer.matter.drafts.text_diff import Run
from reviewer.matter.file_entry import FileEntry
from reviewer.matter.matter import Matter
from reviewer.matter.search.index import IndexedParagraph
from reviewer.matter.search.query import Term, marked, spans_of, terms_of, tokens

MOST_ALIKE = 100
_SHORT = 30  # Words. In a longer passage, sharing only two in a row is chance.
_LEAD = 50  # Characters shown ahead of the match.
_SHOWN = 600
_TERMS_WEIGHED = 8
_LONGEST_PASSAGE = 20_000

Span = tuple[int, int]


@dataclass(frozen=True)
class Hit:
    file: FileEntry
    start: int  # Of the most telling words that match, or the sentences that are alike.
    end: int
    place: str
    excerpt: tuple[Run, ...]
    aside: int | None = None  # Its number in `Document.asides`. Then the offsets are into that.


Reader = Callable[[int, int], Future[list[Hit | None]]]


@dataclass(frozen=True)
class Results:
    passages: int
    contracts: int
    unsearched: tuple[tuple[FileEntry, str], ...]  # With the reason.
    # Those from one number up to another. There can be far too many to read at once.
    read: Reader


class MatterSearch:
    def __init__(self, db_thread: DbThread, helper: Executor) -> None:
        self._db_thread, self._helper = db_thread, helper

    def find(self, typed: str) -> "Future[Results]":
        """Finds every paragraph that has all the words, in the order of the files."""

        def find(matter: Matter) -> Results:
            terms = terms_of(typed)
            found, files = matter.index.find(terms), _by_document(matter)
            ids = [each for digest in files for each in found.get(digest, ())]

            def read(first: int, end: int) -> list[Hit | None]:
                paragraphs = self._db_thread.do(lambda matter: matter.index.read(ids[first:end]))
                return [each and _matched(files[each.document], each, terms) for each in paragraphs]

            return Results(len(ids), len(found), _unsearched(matter), self._in_background(read))

        return self._db_thread.ask(find)

    def like(self, passage: str, document: str | None = None, start: int = 0) -> "Future[Results]":
        """Finds passages worded like this one (at `start` in `document`), most similar first."""

        def like() -> Results:
            if len(passage) > _LONGEST_PASSAGE or not (words := tokens(passage)):
                raise UserError("Select a passage of words, no longer than a few pages.")
            candidates, files, unsearched = self._db_thread.do(
                lambda matter: (matter.index.resembling(passage), _by_document(matter), _unsearched(matter))
            )
            end = start + len(passage)
            others = [
                each for each in candidates if not (each.document == document and _overlaps(each, start, end))
            ]
            best = ranked(passage, others)[:MOST_ALIKE]
            size = min(len(words), 2 if len(words) < _SHORT else 3)
            shared = {Term(tuple(words[n : n + size])) for n in range(len(words) - size + 1)}

            def read(first: int, end: int) -> list[Hit | None]:
                return [_alike(files[each.paragraph.document], each, shared) for each in best[first:end]]

            contracts = len({each.paragraph.document for each in best})
            return Results(len(best), contracts, unsearched, self._in_background(read))

        return self._helper.submit(like)

    def _in_background(self, read: Callable[[int, int], list[Hit | None]]) -> Reader:
        return lambda first, end: self._helper.submit(read, first, end)


def _overlaps(paragraph: IndexedParagraph, start: int, end: int) -> bool:
    return paragraph.start < end and start < paragraph.start + len(paragraph.text)


def _matched(file: FileEntry, paragraph: IndexedParagraph, terms: Sequence[Term]) -> Hit:
    """Returns the hit for a paragraph, shown from the term that it has least often."""
    text = paragraph.text
    by_term = filter(None, (spans_of([term], text) for term in terms[:_TERMS_WEIGHED]))
    rarest = min(by_term, key=lambda spans: (len(spans), spans[0][0] - spans[0][1]), default=[(0, len(text))])
    return _hit(file, paragraph, spans_of(terms, text), *rarest[0])


def _alike(file: FileEntry, found: Resemblance, shared: Collection[Term]) -> Hit:
    _, paragraph, start, end = found
    return _hit(file, paragraph, spans_of(shared, paragraph.text), start, end, lead=0)


def _hit(
    file: FileEntry,
    paragraph: IndexedParagraph,
    spans: Sequence[Span],
    first: int,
    end: int,
    lead: int = _LEAD,
) -> Hit:
    text = paragraph.text
    start = (text.find(" ", first - lead, first) + 1 or first) if first > lead else 0
    shown = [(max(a - start, 0), b - start) for a, b in spans if start < b and a < start + _SHOWN]
    excerpt = (Run("plain", "…"),) * bool(start) + marked(text[start : start + _SHOWN], shown)
    return Hit(
        file, paragraph.start + first, paragraph.start + end, paragraph.place, excerpt, paragraph.aside
    )


def _by_document(matter: Matter) -> dict[str, FileEntry]:
    files: dict[str, FileEntry] = {}
    for file in sorted(matter.files.values(), key=lambda file: file.earlier):
        if file.document:
            files.setdefault(file.document, file)
    return files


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
