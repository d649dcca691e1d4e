"""The inside of a paragraph: its runs of words, and all that wraps them or hangs on them."""

from dataclasses import dataclass, field

from reviewer.documents.word import drawings, fields
from reviewer.documents.word.bindings import BOUND_VALUE
from reviewer.documents.word.equations import equation
from reviewer.documents.word.formatting.numbering import Counters, List
from reviewer.documents.word.formatting.styles import RunFormat
from reviewer.documents.word.formatting.symbols import picture_font, readable, symbol
from reviewer.documents.word.parsed import (
    HIDDEN,
    INVISIBLE,
    Piece,
    RunStatus,
    RunText,
    Unread,
    append_words,
    is_shown,
)
from reviewer.documents.word.parts import WordParts
from reviewer.documents.word.xml_names import ALTERNATIVES, OFF, Element, M, W, child, chosen

CHANGES = {
    **dict.fromkeys((W + "ins", W + "moveTo", W + "cellIns"), "inserted"),
    **dict.fromkeys((W + "del", W + "moveFrom", W + "cellDel"), "deleted"),
}
COMMENT_EDGES = (W + "commentRangeStart", W + "commentRangeEnd", W + "commentReference")
EQUATIONS = (M + "oMath", M + "oMathPara")
_RUN, _LOOK, _TEXT, _DELETED_TEXT = W + "r", W + "rPr", W + "t", W + "delText"
_NO_WORDS = {W + name for name in ("pPr", "sdtPr", "proofErr", "bookmarkStart", "bookmarkEnd", "rt")}
_SIGNS = {W + "tab": "\t", W + "ptab": "\t", W + "br": "\n", W + "cr": "\n", W + "noBreakHyphen": "-"}
_NOTES = {W + "footnoteReference": "footnote", W + "endnoteReference": "endnote"}
_DRAWINGS = (W + "drawing", W + "pict", W + "object")
_BLANK = "\u2002"  # Word pads an empty form field with five. As spaces, the blank would not be seen.
# Characters that look like others, or like nothing, and would defeat a search.
_TIDY = str.maketrans(
    {
        **dict.fromkeys("\xad\u200b\u2060\ufeff", ""),
        **dict.fromkeys("\n\r\xa0\u202f", " "),
        **dict.fromkeys("\u2028\u2029", "\n"),
        **dict(zip("ﬀﬁﬂﬃﬄ", ("ff", "fi", "fl", "ffi", "ffl"), strict=True)),
    }
)


def as_read(typed: str) -> str:
    """Returns the characters of a `w:t` as they appear in the text."""
    return typed.translate(_TIDY)


def typed_length(typed: str, read: int) -> int:
    """Returns how many characters of a `w:t` it takes to make so many of the text."""
    for count, character in enumerate(typed):
        if read <= 0:
            return count
        read -= len(character.translate(_TIDY))
    return len(typed)


def status_in_change(status: RunStatus | None, change: Element) -> RunStatus | None:
    """Returns the status inside a tracked change. What is deleted or hidden stays so, whoever inserted it."""
    if not is_shown(status):
        return status
    return RunStatus(CHANGES[change.tag], change.get(W + "author", ""))  # type: ignore[arg-type]


def status_from_properties(status: RunStatus | None, properties: Element | None) -> RunStatus | None:
    """Returns the status of a paragraph mark, row or cell, which holds its tracked change among its
    properties.
    """
    for setting in () if properties is None else properties:
        if setting.tag in CHANGES:
            status = status_in_change(status, setting)
    return status


@dataclass(slots=True)
class Field:
    """One that has begun and not ended. Its result may run over many paragraphs."""

    line: "ParagraphReader"
    first_piece: int
    form_value: str
    instruction: list[str] = field(default_factory=list)
    has_result: bool = False


@dataclass(slots=True)
class StoryState:
    """What the paragraphs of one story share."""

    file: WordParts
    part: str
    counters: Counters = field(default_factory=Counters)
    fields: list[Field] = field(default_factory=list)


class ParagraphReader:
    """Reads one paragraph into `pieces`. What is to follow the paragraph goes into `floating`."""

    def __init__(
        self, story: StoryState, paragraph: Element, style: str, place: tuple[List, int] | None, heading: int
    ) -> None:
        self._paragraph = paragraph
        self._story, self._style, self._place, self._heading = story, style, place, heading
        self._traced = story.file.package.trees is not None
        self.pieces: list[Piece] = []
        self.floating: list[tuple[Element | str | drawings.Embedded, RunStatus | None]] = []

    def read(self, elements: Element, status: RunStatus | None) -> None:
        for element in elements:
            tag = element.tag
            if tag == _RUN:
                look = self._story.file.styles.look(self._style, child(element, _LOOK))
                self._run(element, look, HIDDEN if look.hidden and is_shown(status) else status)
            elif tag in _NO_WORDS:
                pass
            elif tag in CHANGES:
                self.read(element, status_in_change(status, element))
            elif tag in COMMENT_EDGES:
                self.pieces += self._story.file.comment_edge(element)
            elif tag in EQUATIONS:
                self._add(equation(element), self._plain(), status, element)
            elif tag == W + "fldSimple" and not len(element):
                self._add(self._computed(element.get(W + "instr", "")), self._plain(), status, element)
            elif tag == ALTERNATIVES:
                self.read(chosen(element), status)
            elif tag in (W + "subDoc", W + "altChunk"):
                self.floating.append(
                    (drawings.embedded(element, self._story.file.package, self._story.part), status)
                )
            elif tag == _TEXT:
                self._add(element.text, self._plain(), status, element)
            else:  # Links, content controls, smart tags, and wrappers not yet invented.
                if tag == W + "sdt":
                    self._story.file.show_control(element)
                elif tag == W + "p":
                    self._sign("\n", self._plain(), status)
                self.read(element, status)
                self.read_bound_value(element, status)

    def read_bound_value(self, holder: Element, status: RunStatus | None) -> None:
        """Adds the value of a data-bound control that has no run of its own."""
        self._add(holder.get(BOUND_VALUE), self._plain(), status)

    def _run(self, run: Element, look: RunFormat, status: RunStatus | None) -> None:
        for element in run:
            tag = element.tag
            if tag == _LOOK:
                pass
            elif tag == _TEXT:
                self._add(element.text, look, status, element)
            elif tag in _SIGNS:
                self._sign(_SIGNS[tag], look, status, element)
            elif tag == _DELETED_TEXT:
                self._add(element.text, look, RunStatus("deleted") if is_shown(status) else status)
            elif tag == W + "instrText":
                if self._story.fields:
                    self._story.fields[-1].instruction.append(element.text or "")
            elif tag == W + "fldChar":
                self._field(element, look, status)
            elif tag == W + "sym":
                self._sign(_symbol(element), look, status, element)
            elif tag in _NOTES:
                self._note(element, status)
            elif tag in _DRAWINGS:
                self._drawing(element, status)
            elif tag == W + "contentPart":
                self.pieces += [Unread("handwritten note")] if is_shown(status) else []
            elif tag == ALTERNATIVES:
                self._run(chosen(element), look, status)
            else:
                self.read((element,), status)

    def _plain(self) -> RunFormat:
        return self._story.file.styles.look(self._style, None)

    def _add(
        self, text: str | None, look: RunFormat, status: RunStatus | None, source: Element = None
    ) -> None:
        if text and (look.font or not text.isascii() or "\n" in text or "\r" in text):
            text = readable(text, look.font).translate(_TIDY)
            if self._story.fields and not text.strip(_BLANK):
                text = text.replace(_BLANK, "_")
        self._sign(text, look, status, source)

    def _sign(
        self, text: str | None, look: RunFormat, status: RunStatus | None, source: Element = None
    ) -> None:
        if not text:
            return
        # White spaces still part words. Only those amid invisible words go with them.
        last = self.pieces[-1] if self.pieces else None
        may_hide = not text.isspace() or (text == " " and type(last) is RunText and last.status is INVISIBLE)
        if may_hide and is_shown(status) and self._story.file.visibility.is_invisible(look, self._paragraph):
            status = INVISIBLE
        append_words(self.pieces, RunText(text, look, status, source if self._traced else None))

    def _field(self, edge: Element, look: RunFormat, status: RunStatus | None) -> None:
        opened = self._story.fields
        kind = edge.get(W + "fldCharType")
        if kind == "begin":
            opened.append(Field(self, len(self.pieces), fields.form_value(edge)))
        elif opened:
            current = opened[-1] if kind == "separate" else opened.pop()
            if current.has_result:
                return
            current.has_result = True
            # The results of fields inside its instruction are dropped only now, and only within this
            # paragraph, so that a field which never ends cannot swallow the contract.
            if current.line is self:
                del self.pieces[current.first_piece :]
            if current.form_value:
                self._sign(current.form_value, look, status)
            elif kind != "separate" and (status is None or status.kind != "deleted"):
                self._sign(self._computed("".join(current.instruction)), look, status)

    def _computed(self, instruction: str) -> str:
        story = self._story
        return fields.computed(instruction, story.file.lists, story.counters, self._place, self._heading)

    def _note(self, reference: Element, status: RunStatus | None) -> None:
        numbered = is_shown(status) and reference.get(W + "customMarkFollows", "0") in OFF
        self.pieces.append(
            self._story.file.notes.cite(_NOTES[reference.tag], reference.get(W + "id"), numbered, status)
        )

    def _drawing(self, drawing: Element, status: RunStatus | None) -> None:
        for found in drawings.contents(drawing, self._story.file.package, self._story.part):
            if not isinstance(found, Unread):
                self.floating.append((found, status))
            elif is_shown(status):
                # The parts of a file inside this one cannot be had by name.
                self.pieces.append(found._replace(part="") if self._story.file.depth else found)


def _symbol(element: Element) -> str:
    try:
        return symbol(int(element.get(W + "char", ""), 16), picture_font(element.get(W + "font")))
    except ValueError:
        return ""
