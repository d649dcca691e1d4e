"""Every paragraph, header, footer and comment, in FTS5.

Those of a protected file are indexed in memory only, once it is unlocked.
"""

import json
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from reviewer.documents.document import Document
from reviewer.documents.structure.citations import place_of, place_of_aside, searchable_asides
from reviewer.matter.search.query import Term, tokens
from reviewer.matter.storage.database import Database
from reviewer.matter.storage.schema import PARAGRAPHS

# A paragraph's id is its document's number, and then its offset in so many bits.
_BITS = 32
_ASIDES = 2 ** (_BITS - 1)  # A header, footer or comment has this plus its number in place of an offset.
_TABLES = "paragraphs", "unlocked_paragraphs"

_PARAGRAPH = re.compile(r"\S(?:[^\n]+|\n(?![^\S\n]*\n))*")
_SENTENCE_END = re.compile(r"\.\s+(?=[A-Z0-9(])")
_LONG = 3000  # Characters. A file with no blank lines is cut at the first full stop after so many.
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")
_ACCENTED = re.compile(r"[^\W\0-\x7f]|[\u0300-\u036f]")


class IndexedParagraph(NamedTuple):
    document: str
    start: int
    text: str
    place: str
    aside: int | None = None  # Its number in `Document.asides`, if it is one. Then `start` is 0.


def offsets_of(ids: Sequence[int]) -> NDArray[np.int64]:
    """Returns where these paragraphs start. A header, footer or comment is past the end of any text."""
    return np.array(ids, np.int64) % 2**_BITS


class SearchIndex:
    """The full-text index of a matter. Callers hold a transaction around every change."""

    def __init__(self, database: Database) -> None:
        self._database = database
        database.run(f"CREATE VIRTUAL TABLE temp.{_TABLES[1]} USING {PARAGRAPHS}")

    def write(self, digest: str, document: Document) -> None:
        self.delete(digest)
        self._database.run("INSERT OR IGNORE INTO indexed (document) VALUES (?)", digest)
        self._fill(digest, document)

    def unlock(self, digest: str, document: Document) -> None:
        self._empty(_TABLES[1], digest)
        self._fill(digest, document)

    def delete(self, digest: str) -> None:
        for table in _TABLES:
            self._empty(table, digest)

    def purge(self) -> None:
        """Rewrites the index, so that deleted words, which FTS5 only marks, leave the file."""
        self._database.run("INSERT INTO paragraphs (paragraphs) VALUES ('optimize')")

    def find(self, terms: Sequence[Term]) -> dict[str, list[int]]:
        """Returns the ids of the paragraphs that have every term, in order, by document."""
        expression = " AND ".join(term.expression for term in terms)
        documents, found = self._documents(), {}
        for table in _TABLES:
            for number, ids in self._database.run(
                f"SELECT rowid >> {_BITS}, json_group_array(rowid) FROM {table}(?) GROUP BY 1", expression
            ):
                found[documents[number]] = sorted(json.loads(ids))
        return found

    def quote(self, digest: str, start: int, end: int) -> IndexedParagraph | None:
        """Returns a stretch of a document's text, without the cost of loading the document."""
        first = self._first_id(digest)
        for table in _TABLES:
            find = f"SELECT rowid, words, place FROM {table} WHERE rowid BETWEEN ? AND ? ORDER BY rowid"
            if opening := self._database.run(f"{find} DESC LIMIT 1", first, first + start):
                [(at, text, place)] = opening
                if at + len(text) < first + end:
                    for each, words, _ in self._database.run(find, first + start + 1, first + end - 1):
                        text = text.ljust(each - at) + words
                return IndexedParagraph(digest, start, text[first + start - at : first + end - at], place)
        return None

    def read(self, ids: Sequence[int]) -> list[IndexedParagraph | None]:
        """Returns the paragraphs with these ids, with None for one whose document has gone."""
        documents, found = self._documents(), {}
        for table in _TABLES:
            wanted = (
                f"SELECT rowid, words, place FROM {table} WHERE rowid IN (SELECT value FROM json_each(?))"
            )
            for each, text, place in self._database.run(wanted, json.dumps(list(ids))):
                at = each % 2**_BITS
                start, aside = (at, None) if at < _ASIDES else (0, at - _ASIDES)
                found[each] = IndexedParagraph(documents[each >> _BITS], start, text, place, aside)
        return [found.get(each) for each in ids]

    def _documents(self) -> dict[int, str]:
        return dict(self._database.run("SELECT number, document FROM indexed"))

    def _first_id(self, digest: str) -> int:
        return (self._database.value("SELECT number FROM indexed WHERE document = ?", digest) or 0) << _BITS

    def _empty(self, table: str, digest: str) -> None:
        first = self._first_id(digest)
        self._database.run(f"DELETE FROM {table} WHERE rowid BETWEEN ? AND ?", first, first + 2**_BITS - 1)

    def _fill(self, digest: str, document: Document) -> None:
        insert = (
            f"INSERT INTO {_TABLES[document.protected]} (rowid, words, folded, place) VALUES (?, ?, ?, ?)"
        )
        first, text = self._first_id(digest), _UNSTORABLE.sub(" ", document.text)
        rows = [(start, text[start:end], place_of(document, start)) for start, end in _paragraphs(text)]
        rows += [
            (_ASIDES + number, _UNSTORABLE.sub(" ", aside.text), place_of_aside(document, aside))
            for number, aside in searchable_asides(document).items()
        ]
        for at, words, place in rows:
            # SQLite folds fewer letters than a query does, and would miss "Straße" and "ﬁnal".
            folded = " ".join(tokens(words)) if _ACCENTED.search(words) else ""
            self._database.run(insert, first + at, words, folded, _UNSTORABLE.sub(" ", place))


def _paragraphs(text: str) -> Iterator[tuple[int, int]]:
    for paragraph in _PARAGRAPH.finditer(text):
        start, end = paragraph.span()
        while end - start > _LONG and (stop := _SENTENCE_END.search(text, start + _LONG, end)):
            yield start, stop.end()
            start = stop.end()
        yield start, end
