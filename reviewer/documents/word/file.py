"""One Word file: the parts it is made of, and the order in which they are read."""

from reviewer.documents import limits
from reviewer.documents.document import Aside
from reviewer.documents.errors import Unreadable
from reviewer.documents.word.bindings import Bindings
from reviewer.documents.word.compose import Composition
from reviewer.documents.word.drawings import Embedded
from reviewer.documents.word.fields import show_tick
from reviewer.documents.word.formatting.numbering import Lists
from reviewer.documents.word.formatting.styles import RunFormat, Styles
from reviewer.documents.word.formatting.theme import Theme
from reviewer.documents.word.formatting.visibility import Visibility
from reviewer.documents.word.notes import Notes
from reviewer.documents.word.package import Allowance, Package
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
from reviewer.documents.word.raised import mend_raised
from reviewer.documents.word.story import Story
from reviewer.documents.word.xml_names import Element, W, child, outermost

_PAGE_FURNITURE = ("header", "footer")


class WordFile:
    def __init__(self, data: bytes, allowance: Allowance, depth: int = 0, keep: bool = False) -> None:
        self.package = Package(data, allowance, keep)
        self.depth = depth
        self.main = self.package.linked("", "officeDocument") or "word/document.xml"
        if self.main not in self.package:
            raise Unreadable("It is not a Word file. If it opens in Word, save it as DOCX.")
        self.settings = self._optional_part("settings")
        self.theme = Theme(self._optional_part("theme"), self.settings)
        self.styles = Styles(self._part("styles"), self.theme)
        self.visibility = Visibility(self)
        self.bindings = Bindings(self.package, self.main)
        self.lists = Lists(self._part("numbering"), self.styles)
        self.notes = Notes()
        self._comments: dict[str, Comment] = {}
        self._anchored: set[Comment] = set()

    def read(self, status: RunStatus | None = None) -> list[Item]:
        self._read_comments()
        items = Story(self, self.main).read(self.package.body(self.main), status)
        self.notes.end_section(None)
        items += self._read_notes("footnote") + self._read_notes("endnote")
        mend_raised(items)
        rest: list[Piece] = [comment for comment in self._comments.values() if comment not in self._anchored]
        return [*items, ParsedParagraph(rest + self._read_margins())]

    def is_unseen(self, run: Element) -> bool:
        """Returns whether a `w:r` is hidden, or holds words that cannot be seen on the page."""
        look, paragraph = self._look_and_paragraph(run)
        has_words = any((text.text or "").strip() for text in run.iterchildren(W + "t", W + "delText"))
        return look.hidden or (has_words and self.visibility.is_invisible(look, paragraph))

    def is_redacted(self, run: Element) -> bool:
        """Returns whether a `w:r` holds words that are lost in a bar, such as black on a black highlight."""
        look, paragraph = self._look_and_paragraph(run)
        return not look.hidden and self.is_unseen(run) and self.visibility.is_under_bar(look, paragraph)

    def _look_and_paragraph(self, run: Element) -> tuple[RunFormat, Element | None]:
        paragraph = next(run.iterancestors(W + "p"), None)
        style = self.styles.layout(child(paragraph, W + "pPr"))["style"]
        return self.styles.look(style, child(run, W + "rPr")), paragraph

    def show_control(self, control: Element) -> None:
        """Rewrites the words stored in a content control as those that Word shows."""
        self.bindings.show(control)
        show_tick(control)

    def comment_edge(self, edge: Element) -> list[Piece]:
        comment = self._comments.get(edge.get(W + "id"))
        if comment is None:
            return []
        self._anchored.add(comment)
        return [comment]

    def embedded(self, found: Embedded, status: RunStatus | None, depth: int) -> list[Item]:
        """The contents of a file inside this one, if it is of a kind that can be read."""
        from reviewer.documents.word.alt_chunks import read_chunk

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

    def _part(self, kind: str) -> Element | None:
        part = self.package.linked(self.main, kind)
        return None if part is None else self.package.xml(part)

    def _optional_part(self, kind: str) -> Element | None:
        """Returns a part that holds no words, so that damage to it is no reason to refuse the file."""
        return self.package.optional_xml(self.package.linked(self.main, kind))

    def _entries(self, kind: str) -> tuple[str, dict[str, Element]]:
        """The part that holds the comments, footnotes or endnotes, and each of them by its id."""
        root = self._part(kind + "s")
        entries = {} if root is None else {x.get(W + "id"): x for x in outermost(root, (W + kind,))}
        return self.package.linked(self.main, kind + "s") or "", entries

    def _read_comments(self) -> None:
        part, entries = self._entries("comment")
        self._comments = {
            number: Comment(_as_text(Story(self, part).read(entry)), entry.get(W + "author", ""))
            for number, entry in entries.items()
        }

    def _read_notes(self, kind: str) -> list[Item]:
        if not self.notes.cited[kind]:
            return []
        part, entries = self._entries(kind)
        story = Story(self, part, "footnote" if kind == "footnote" else "endnote")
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
                text = _as_text(Story(self, link.part).read(self.package.xml(link.part)))
                if text:
                    found.append(Aside("header" if link.kind == "header" else "footer", text))
        return found


def _as_text(items: list[Item]) -> str:
    return Composition(items).text.replace("\n\n", "\n")
