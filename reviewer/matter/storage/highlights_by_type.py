"""Each document's highlights again, by type, so that one type is read across the matter in one go."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection, Iterable
from typing import NamedTuple

from reviewer.cascade.findings import HIGHEST_RECALL
from reviewer.documents.document import Document
from reviewer.documents.structure.citations import place_of
from reviewer.matter.decisions import Origin, State
from reviewer.matter.drafts.text_diff import after_number
from reviewer.matter.highlights import Highlight
from reviewer.matter.storage.database import Database
from reviewer.matter.storage.encryption import RecordCipher


class Instance(NamedTuple):
    key: str
    start: int
    end: int
    words: str  # Without the number of a section that they open with.
    place: str
    origin: Origin
    level: int
    state: State


def with_section(document: Document, start: int, end: int) -> tuple[int, int]:
    """A highlight on a heading stands for all that is under it."""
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


def write_instances(
    database: Database,
    cipher: RecordCipher,
    digest: str,
    document: Document,
    highlights: Iterable[Highlight],
    only: Collection[str] | None = None,
) -> None:
    """Of every type, or `only` some."""
    by_clause = defaultdict(list)
    for h in highlights:
        if h.level <= HIGHEST_RECALL and h.start < h.end and (only is None or h.clause in only):
            words, place = unnumbered(document, h), place_of(document, h.start)
            by_clause[h.clause].append(
                Instance(h.key, *extent(document, h), words, place, h.origin, h.level, h.state)
            )
    if only is None:
        database.run("DELETE FROM instances WHERE document = ?", digest)
    for clause in only or ():
        database.run(
            "DELETE FROM instances WHERE document = ? AND clause = ?", digest, cipher.disguise(clause)
        )
    for clause, instances in by_clause.items():
        database.run(
            "INSERT INTO instances VALUES (?, ?, ?)", digest, cipher.disguise(clause), cipher.pack(instances)
        )


class PackedInstances(NamedTuple):
    """One document's instances of a type. Opening them needs no database, so any thread can."""

    cipher: RecordCipher
    body: bytes

    def open(self) -> list[Instance]:
        return [Instance(*row) for row in self.cipher.unpack(self.body)]


def read_instances(
    database: Database, clause: str, unlocked: dict[str, RecordCipher]
) -> dict[str, PackedInstances]:
    """By document. `unlocked` has the seals of the protected documents that may be read."""
    rows = database.run("SELECT document, body FROM instances WHERE clause = ?", clause)
    packed = {digest: PackedInstances(RecordCipher(), body) for digest, body in rows}
    for digest, cipher in unlocked.items():
        find = "SELECT body FROM instances WHERE document = ? AND clause = ?"
        if body := database.value(find, digest, cipher.disguise(clause)):
            packed[digest] = PackedInstances(cipher, body)
    return packed
