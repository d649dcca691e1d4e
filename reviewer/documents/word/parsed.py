"""What is read from the XML, before it has offsets."""

from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from reviewer.documents.colours import SMALLEST_LEGIBLE
from reviewer.documents.document import Aside
from reviewer.documents.word.formatting.styles import RunFormat
from reviewer.documents.word.xml_names import Element

Role = Literal["body", "footnote", "endnote", "text box"]


class RunStatus(NamedTuple):
    """Why some words are not plain contract text."""

    kind: Literal["inserted", "deleted", "hidden"]
    author: str = ""


HIDDEN = RunStatus("hidden")
# Told apart by identity: hidden list items are counted, but not in a merged cell.
MERGED = RunStatus("hidden")
INVISIBLE = RunStatus("hidden")  # Also by identity: on the page, but white or the like, which gets a warning.


def is_shown(status: RunStatus | None) -> bool:
    return status is None or status.kind == "inserted"


class RunText(NamedTuple):
    text: str
    look: RunFormat
    status: RunStatus | None = None
    source: Element | None = None  # What it was read from, if the package keeps its trees.


@dataclass(frozen=True, eq=False)
class Comment:
    """Among a paragraph's pieces, it stands once where its range opens and once where it closes."""

    text: str
    author: str


class Unread(NamedTuple):
    what: str  # "picture", "chart"
    width: float = 0  # In points, where they are known.
    height: float = 0
    part: str = ""  # The name in the ZIP of a picture that is shown whole.


@dataclass(slots=True)
class Citation:
    """A reference to a footnote or endnote. Its mark stays out of the text, where it would split a phrase."""

    id: str
    status: RunStatus | None
    mark: str = ""  # It stays empty if the author typed one.
    note: str = ""  # Filled in when the notes are read.


Piece = RunText | Comment | Unread | Citation | Aside  # An Aside is a header or footer.


@dataclass(slots=True)
class ParsedParagraph:
    pieces: list[Piece]
    format: dict[str, Any] = field(default_factory=dict)  # Fields of `flow.Paragraph`.
    number: RunText | None = None  # With the tab that follows it, if one does.
    mark: RunStatus | None = None  # Of the paragraph mark that ends it.


@dataclass(slots=True)
class ParsedCell:
    row: int
    column: int
    items: list["Item"]
    rows: int = 1
    columns: int = 1


@dataclass(slots=True)
class ParsedTable:
    boxes: list[ParsedCell]
    widths: tuple[float, ...]


Item = ParsedParagraph | ParsedTable


def append_words(pieces: list[Piece], words: RunText) -> None:
    """Adds words to a paragraph. Invisible words take up room, so they keep their neighbours apart."""
    if is_shown(words.status) and words.text[:1].isalnum():
        has_gap = False
        for before in reversed(pieces):
            if type(before) is not RunText:
                continue
            if is_shown(before.status):
                if has_gap and not before.text[-1:].isspace():
                    pieces.append(RunText(" ", words.look, words.status))
                break
            if before.status is INVISIBLE:
                has_gap |= before.look.size >= SMALLEST_LEGIBLE or " " in before.text
    pieces.append(words)


def has_words(pieces: list[Piece]) -> bool:
    return any(type(x) is RunText and is_shown(x.status) and not x.text.isspace() for x in pieces)
