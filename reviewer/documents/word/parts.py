"""The parts of a Word file that its paragraphs refer to: styles, lists, notes and comments."""

from reviewer.documents.errors import Unreadable
from reviewer.documents.word.bindings import Bindings
from reviewer.documents.word.fields import show_tick
from reviewer.documents.word.formatting.numbering import Lists
from reviewer.documents.word.formatting.styles import RunFormat, Styles
from reviewer.documents.word.formatting.theme import Theme
from reviewer.documents.word.formatting.visibility import Visibility
from reviewer.documents.word.notes import Notes
from reviewer.documents.word.package import Allowance, Package
from reviewer.documents.word.parsed import Comment, Piece
from reviewer.documents.word.xml_names import Element, W, child


class WordParts:
    def __init__(self, data: bytes, allowance: Allowance, depth: int = 0, keep: bool = False) -> None:
        self.package = Package(data, allowance, keep)
        self.depth = depth
        self.main = self.package.linked("", "officeDocument") or "word/document.xml"
        if self.main not in self.package:
            raise Unreadable("It is not a Word file. If it opens in Word, save it as DOCX.")
        self.settings = self._optional_part("settings")
        self.theme = Theme(self._optional_part("theme"), self.settings)
        self.styles = Styles(self._part("styles"), self.theme)
        self.visibility = Visibility(self.package, self.main, self.settings, self.theme, self.styles)
        self.bindings = Bindings(self.package, self.main)
        self.lists = Lists(self._part("numbering"), self.styles)
        self.notes = Notes()
        self._comments: dict[str, Comment] = {}
        self._anchored: set[Comment] = set()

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

    def _part(self, kind: str) -> Element | None:
        part = self.package.linked(self.main, kind)
        return None if part is None else self.package.xml(part)

    def _optional_part(self, kind: str) -> Element | None:
        """Returns a part that holds no words, so that damage to it is no reason to refuse the file."""
        return self.package.optional_xml(self.package.linked(self.main, kind))
