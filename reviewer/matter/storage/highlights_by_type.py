"""Each document's highlights again, by type, so that one type is read across the matter in one go."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection, Iterable
from functools import cache, partial
from typing import NamedTuple

from reviewer.cascade.findings import HIGHEST_RECALL
from reviewer.documents.document import Document
from reviewer.documents.structure.citations import place_of
from reviewer.matter.decisions import Origin, State
from reviewer.matter.drafts.text_diff import after_number
from reviewer.matter.highlights import Highlight
from reviewer.matter.records import from_columns, to_columns
from reviewer.matter.storage import old_rows
from reviewer.matter.storage.database import Database
from reviewer.matter.storage.encryption import RecordCipher


class ComparedPassage(NamedTuple):
    """A highlight as Compare shows it."""

    key: str
    start: int
    end: int
    words: str  # Without the number of a section that they open with.
    place: str
    origin: Origin
    level: int
    state: State
    score: float | None = None


def with_section(document: Document, start: int, end: int) -> tuple[int, int]:
    """Returns the span, or its whole section if the span lies in a heading."""
    section = document.section_at(start)
    return (section.start, section.end) if section and end <= section.body else (start, end)


def extent(document: Document, highlight: Highlight) -> tuple[int, int]:
    span = highlight.start, highlight.end
    return with_section(document, *span) if highlight.origin == "heading" and span[0] < span[1] else span


def unnumbered(document: Document, highlight: Highlight) -> str:
    (start, end), sections = extent(document, highlight), document.sections
    at = bisect_left(sections, start, key=lambda section: section.start)
    if at < len(sections) and sections[at].start == start:
        start = after_number(document.text, sections[at])
    return document.text[start:end].strip() or highlight.quote


def write_passages(
    database: Database,
    cipher: RecordCipher,
    digest: str,
    document: Document,
    highlights: Iterable[Highlight],
    only: Collection[str] | None = None,
) -> None:
    """Replaces a document's passages of every type, or of `only` some."""
    by_clause = defaultdict(list)
    place_at = cache(partial(place_of, document))  # One passage is often of several types.
    for h in highlights:
        if h.level <= HIGHEST_RECALL and h.start < h.end and (only is None or h.clause in only):
            words, place = unnumbered(document, h), place_at(h.start)
            score = h.score and round(h.score, 3)
            by_clause[h.clause].append(
                ComparedPassage(h.key, *extent(document, h), words, place, h.origin, h.level, h.state, score)
            )
    if only is None:
        database.run("DELETE FROM instances WHERE document = ?", digest)
    for clause in only or ():
        database.run(
            "DELETE FROM instances WHERE document = ? AND clause = ?", digest, cipher.hash_name(clause)
        )
    for clause, passages in by_clause.items():
        body = cipher.pack(to_columns(ComparedPassage, passages))
        database.run("INSERT INTO instances VALUES (?, ?, ?)", digest, cipher.hash_name(clause), body)


class PackedPassages(NamedTuple):
    """One document's passages of a type. Opening them needs no database, so any thread can."""

    cipher: RecordCipher
    body: bytes

    def open(self) -> list[ComparedPassage]:
        columns = old_rows.as_columns(self.cipher.unpack(self.body), old_rows.PASSAGE)
        return list(from_columns(ComparedPassage, columns))


def read_passages(
    database: Database, clause: str, unlocked: dict[str, RecordCipher]
) -> dict[str, PackedPassages]:
    """Returns a type's passages by document. `unlocked` has the protected documents' ciphers."""
    rows = database.run("SELECT document, body FROM instances WHERE clause = ?", clause)
    packed = {digest: PackedPassages(RecordCipher(), body) for digest, body in rows}
    for digest, cipher in unlocked.items():
        find = "SELECT body FROM instances WHERE document = ? AND clause = ?"
        if body := database.value(find, digest, cipher.hash_name(clause)):
            packed[digest] = PackedPassages(cipher, body)
    return packed
