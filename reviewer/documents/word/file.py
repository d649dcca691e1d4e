"""Reads a Word file's body, notes, comments, headers and footers, in that order."""

from reviewer.documents import limits
from reviewer.documents.document import Aside
from reviewer.documents.errors import Unreadable
from reviewer.documents.word.alt_chunks import read_chunk
from reviewer.documents.word.compose import Composition
from reviewer.documents.word.drawings import Embedded
from reviewer.documents.word.formatting.styles import RunFormat
from reviewer.documents.word.parsed import (
    Comment,
    Item,
    ParsedParagraph,
    Piece,
    RunStatus,
    RunText,
    Unread,
    is_shown,
)
from reviewer.documents.word.parts import WordParts
from reviewer.documents.word.raised import mend_raised
from reviewer.documents.word.story import Story
from reviewer.documents.word.xml_names import Element, W, outermost

_PAGE_FURNITURE = ("header", "footer")


class WordFile(WordParts):
    def read(self, status: RunStatus | None = None) -> list[Item]:
        self._read_comments()
        items = Story(self, self._read_embedded, self.main).read(self.package.body(self.main), status)
        self.notes.end_section(None)
        items += self._read_notes("footnote") + self._read_notes("endnote")
        mend_raised(items)
        rest: list[Piece] = [comment for comment in self._comments.values() if comment not in self._anchored]
        return [*items, ParsedParagraph(rest + self._read_margins())]

    def _read_embedded(self, found: Embedded, status: RunStatus | None, depth: int) -> list[Item]:
        """Returns the contents of a file inside this one, if it is of a kind that can be read."""
        if found.part is None:
            return [ParsedParagraph([Unread("linked file")])] if is_shown(status) else []
        try:
            data = self.package.read(found.part)
            if data.startswith(b"PK"):
                # Each counts as several levels, so that files nest only a few deep.
                return WordFile(data, self.package.allowance, depth + limits.NESTING // 4).read(status)
            return read_chunk(data, found.part, status)
        except Unreadable:
            self.package.allowance.spend()  # Past the limit, the whole file is refused.
            return [ParsedParagraph([Unread("embedded file")])] if is_shown(status) else []

    def _entries(self, kind: str) -> tuple[str, dict[str, Element]]:
        """Returns the part that holds the comments, footnotes or endnotes, and each of them by its id."""
        root = self._part(kind + "s")
        entries = {} if root is None else {x.get(W + "id"): x for x in outermost(root, (W + kind,))}
        return self.package.linked(self.main, kind + "s") or "", entries

    def _read_comments(self) -> None:
        part, entries = self._entries("comment")
        self._comments = {
            number: Comment(
                _as_text(Story(self, self._read_embedded, part).read(entry)), entry.get(W + "author", "")
            )
            for number, entry in entries.items()
        }

    def _read_notes(self, kind: str) -> list[Item]:
        if not self.notes.cited[kind]:
            return []
        part, entries = self._entries(kind)
        story = Story(self, self._read_embedded, part, "footnote" if kind == "footnote" else "endnote")
        waiting = dict(entries)
        items: list[Item] = []
        # A moved passage may cite its note twice, and the citation that stays is the one that counts.
        kept = {citation.id for citation in self.notes.cited[kind] if is_shown(citation.status)}
        for citation in self.notes.cited[kind]:
            if citation.id not in entries and is_shown(citation.status):
                items.append(ParsedParagraph([Unread(f"missing {kind}")]))
            elif citation.id in waiting and (is_shown(citation.status) or citation.id not in kept):
                note = story.read(waiting.pop(citation.id), citation.status)
                if citation.mark and note and isinstance(note[0], ParsedParagraph):
                    note[0].number = RunText(citation.mark + " ", RunFormat(), citation.status)
                    citation.note = _as_text(note)
                items += note
        return items

    def _read_margins(self) -> list[Piece]:
        found: list[Piece] = []
        for link in dict.fromkeys(self.package.links(self.main).values()):
            if link.kind in _PAGE_FURNITURE and link.part in self.package:
                text = _as_text(Story(self, self._read_embedded, link.part).read(self.package.xml(link.part)))
                if text:
                    found.append(Aside("header" if link.kind == "header" else "footer", text))
        return found


def _as_text(items: list[Item]) -> str:
    return Composition(items).text.replace("\n\n", "\n")
