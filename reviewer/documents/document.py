"""The Document, which every reader makes and everything else consumes.

Offsets count Python characters (code points) in `Document.text`. Ends are exclusive.
"""

import weakref
from bisect import bisect_right
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import wraps
from typing import Literal, TypeVar

from reviewer.documents.flow import Block
from reviewer.documents.pages import Page

Derived = TypeVar("Derived")

# Raise it whenever a reader changes what it makes of a file: matters then read their contracts again.
# Documents saved by 0.2.0 and earlier record no version, which counts as 0.
READER_VERSION = 1

REDACTED = "[redacted]"  # Stands in the text for words that are blacked out.
ATTACHMENTS_NOT_READ = "Files attached to this PDF were not read"
HIDDEN_TEXT_NOTICE = "They are shown apart as hidden text, and are not read as part of the contract."


@dataclass(frozen=True, slots=True)
class Section:
    """A numbered or headed part, which runs on over its subsections."""

    start: int
    body: int  # Where the text starts, after the number and heading.
    end: int
    number: str  # As it is cited: "12.3(a)(ii)". Empty under an unnumbered heading.
    heading: str
    level: int  # 1 is outermost.


@dataclass(frozen=True, slots=True)
class Aside:
    """Something in the file that is not plain contract text. Only inserted words are in `Document.text`.

    A "note" stands where a footnote or endnote is cited, and holds its mark, a space and its words.
    An "unread" stands where a picture or the like is, and names the kind of thing.
    Deleted words start with a line break if they were a paragraph of their own.
    """

    kind: Literal["header", "footer", "comment", "hidden", "deleted", "inserted", "note", "unread"]
    text: str
    # What a comment is about, or what was inserted. The two are equal where words were left out.
    start: int = 0
    end: int = 0
    author: str = ""


@dataclass(frozen=True)
class Document:
    kind: Literal["pdf", "docx", "txt"]
    text: str  # A blank line separates paragraphs. Only a break that was typed splits a paragraph's lines.
    sections: tuple[Section, ...] = ()  # In order of `start`.
    pages: tuple[Page, ...] = field(default=(), repr=False)  # Only a PDF has them.
    blocks: tuple[Block, ...] = field(default=(), repr=False)  # The layout of anything but a PDF.
    asides: tuple[Aside, ...] = ()
    warnings: tuple[str, ...] = ()  # Whole sentences. Anything that was not read has one.
    unread: bool = False  # Some of the file may hold words that are not in `text`.
    protected: bool = False  # It took a password to open.
    unread_parts: bool = False  # Of a PDF: something besides its pages, such as an attachment, was not read.
    # The names of a portfolio's files or a Word file's pictures, for `sources.list_inner_files`.
    inner_files: tuple[str, ...] = ()

    def page_at(self, offset: int) -> int | None:
        """Returns the number, from 1, of the page that holds a character."""
        return bisect_right(self.pages, offset, key=lambda page: page.start) or None

    def section_at(self, offset: int) -> Section | None:
        """Returns the innermost section that holds a character."""
        after = bisect_right(self.sections, offset, key=lambda section: section.start)
        return next(
            (self.sections[i] for i in range(after - 1, -1, -1) if offset < self.sections[i].end), None
        )


def once_per_document(derive: Callable[[Document], Derived]) -> Callable[[Document], Derived]:
    """Keeps a function's result for as long as its document lives. The result must not refer to that."""
    by_id: dict[int, Derived] = {}  # Hashing a Document would read the whole of it.

    @wraps(derive)
    def cached(document: Document) -> Derived:
        if id(document) not in by_id:
            by_id[id(document)] = derive(document)
            weakref.finalize(document, by_id.pop, id(document), None)
        return by_id[id(document)]

    return cached
