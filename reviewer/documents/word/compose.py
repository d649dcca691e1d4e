"""Lays drafts end to end, which gives the text and every offset into it."""

from dataclasses import dataclass, field
from typing import NamedTuple

from reviewer.documents import limits
from reviewer.documents.document import Aside
from reviewer.documents.flow import Block, Cell, Emphasis, Paragraph, Table
from reviewer.documents.word.parsed import (
    INVISIBLE,
    Citation,
    Comment,
    Item,
    ParsedParagraph,
    ParsedTable,
    RunStatus,
    RunText,
    Unread,
    is_shown,
)
from reviewer.documents.word.xml_names import Element

_PLAIN = (False,) * 6
_MARK = "¶"


class Trace(NamedTuple):
    """Where some of the text came from."""

    start: int
    end: int
    origin: int  # Where the element's first character would be, had no space been trimmed.
    element: Element


@dataclass(slots=True)
class _PendingAside:
    """Neighbouring words of one status, which become one Aside."""

    status: RunStatus
    start: int
    end: int
    apart: bool  # It opens a paragraph of which nothing is left.
    texts: list[str] = field(default_factory=list)


class Composition:
    def __init__(self, items: list[Item]) -> None:
        self._paragraphs: list[str] = []
        self._end = 0
        self._stretches: list[_PendingAside] = []
        self._open: dict[str, _PendingAside] = {}  # By kind, those that the next such words would extend.
        self._comments: dict[Comment, list[int]] = {}
        self._margins: list[Aside] = []
        self._notes: list[Aside] = []
        self.unread: list[tuple[int, Unread]] = []
        self.traces: list[Trace] = []  # In order. Automatic numbers and embedded files have none.
        self.struck = False
        self.has_invisible_words = False
        self.blocks = self._blocks(items)
        self.text = "\n\n".join(self._paragraphs)

    def asides(self) -> tuple[Aside, ...]:
        found = [Aside("comment", c.text, at[0], at[:2][-1], c.author) for c, at in self._comments.items()]
        found += self._notes + [Aside("unread", thing.what, at, at) for at, thing in self.unread]
        for stretch in self._stretches:
            kind, author = stretch.status
            text = self.text[stretch.start : stretch.end] or "".join(stretch.texts).strip("\n")
            if kind == "deleted" and text and stretch.apart:
                text = "\n" + text
            if kind != "hidden" or text.strip():
                found.append(Aside(kind, text or _MARK, stretch.start, stretch.end, author))
        return (*dict.fromkeys(self._margins), *sorted(found, key=lambda aside: aside.start))

    def _blocks(self, items: list[Item]) -> tuple[Block, ...]:
        blocks = (
            self._table(item) if isinstance(item, ParsedTable) else self._paragraph(item) for item in items
        )
        return tuple(block for block in blocks if block)

    def _table(self, grid: ParsedTable) -> Table | None:
        cells = tuple(Cell(x.row, x.column, self._blocks(x.items), x.rows, x.columns) for x in grid.boxes)
        return Table(cells, grid.widths) if any(cell.blocks for cell in cells) else None

    def _paragraph(self, draft: ParsedParagraph) -> Paragraph | None:
        whole = "".join([x.text for x in draft.pieces if type(x) is RunText and is_shown(x.status)])
        words = whole.strip()
        number = "" if draft.number is None else draft.number.text
        text = number + words if words else number.strip()
        start = self._end + 2 * bool(text and self._paragraphs)
        end = start + len(text)
        emphasis: list[Emphasis] = []
        sizes: dict[float, int] = {}
        if draft.number and text:
            _emphasise(emphasis, draft.number, start, start + len(number.rstrip()))
            if draft.number.status is None:
                self._open.clear()
        body = end - len(words)
        at = body - (len(whole) - len(whole.lstrip()))  # Trimmed space counts up to `body`, and past `end`.
        left = body
        for piece in draft.pieces:
            if type(piece) is RunText:
                right = left
                if is_shown(piece.status):
                    at += len(piece.text)
                    right = body if at < body else end if at > end else at
                    if right == left:
                        continue
                    if piece.source is not None:
                        self.traces.append(Trace(left, right, at - len(piece.text), piece.source))
                    _emphasise(emphasis, piece, left, right)
                    sizes[piece.look.size] = sizes.get(piece.look.size, 0) + right - left
                    self.struck |= piece.look.struck and not piece.text.isspace()
                if piece.status:
                    self.has_invisible_words |= piece.status is INVISIBLE
                    self._track(piece.status, piece.text, left, right, not text)
                elif self._open:
                    self._open.clear()
                left = right
            elif isinstance(piece, Comment):
                self._comments.setdefault(piece, []).append(left)
            elif isinstance(piece, Unread):
                self.unread.append((left, piece))
            elif isinstance(piece, Citation):
                if piece.note:
                    self._notes.append(Aside("note", piece.note, left, left))
            elif isinstance(piece, Aside):
                self._margins.append(piece)
        for stretch in self._open.values():
            stretch.texts.append("\n")
        if draft.mark and draft.mark.kind not in self._open:
            self._track(draft.mark, "\n", end, end, not text)
        if not text:
            return None
        limits.check_length(end)
        self._paragraphs.append(text)
        self._end = end
        size = max(sizes, key=sizes.__getitem__) if sizes else draft.number.look.size if draft.number else 11
        return Paragraph(start, end, size=size, emphasis=tuple(emphasis), **draft.format)

    def _track(self, status: RunStatus, text: str, start: int, end: int, apart: bool) -> None:
        stretch = self._open.get(status.kind)
        if end > start:  # Words that stay in the text come between any others and their continuation.
            self._open.clear()
        if stretch is None or stretch.status != status:
            stretch = _PendingAside(status, start, end, apart)
            self._stretches.append(stretch)
        elif end > start:
            if stretch.start == stretch.end:
                stretch.start = start
            stretch.end = end
        stretch.texts.append(text)
        self._open[status.kind] = stretch


def _emphasise(found: list[Emphasis], words: RunText, start: int, end: int) -> None:
    flags = words.look[:6]
    if flags != _PLAIN:
        if found and found[-1] == Emphasis(found[-1].start, start, *flags):
            start = found.pop().start
        found.append(Emphasis(start, end, *flags))
