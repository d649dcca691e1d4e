"""A stretch of paragraphs and tables: the body, a note, a comment, a header or a footer."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

from reviewer.documents import limits
from reviewer.documents.errors import Unreadable
from reviewer.documents.word.drawings import Embedded
from reviewer.documents.word.formatting.numbering import Level, List
from reviewer.documents.word.formatting.styles import RunFormat, Settings
from reviewer.documents.word.formatting.symbols import TICKED, UNTICKED, readable
from reviewer.documents.word.package import TOO_DEEP
from reviewer.documents.word.parsed import (
    HIDDEN,
    MERGED,
    Item,
    ParsedParagraph,
    Piece,
    Role,
    RunStatus,
    RunText,
    has_words,
    is_shown,
)
from reviewer.documents.word.parts import WordParts
from reviewer.documents.word.runs import (
    CHANGES,
    COMMENT_EDGES,
    EQUATIONS,
    ParagraphReader,
    StoryState,
    status_from_properties,
    status_in_change,
)
from reviewer.documents.word.tables import read_table
from reviewer.documents.word.xml_names import ALTERNATIVES, Element, W, child, chosen

_PARAGRAPH, _TABLE, _SECTION = W + "p", W + "tbl", W + "sectPr"
_LOOSE = (W + "r", W + "altChunk", W + "subDoc", *EQUATIONS, *COMMENT_EDGES)  # Outside any paragraph.
_NO_WORDS = (W + "tcPr", W + "sdtPr")
_LONGEST_HEADING = 150  # Many firms number whole clauses with the Heading styles.


ReadEmbedded = Callable[[Embedded, RunStatus | None, int], list[Item]]  # The number is the depth of nesting.


class Story:
    def __init__(self, file: WordParts, read_embedded: ReadEmbedded, part: str, role: Role = "body") -> None:
        self.file, self._read_embedded = file, read_embedded
        self._state = StoryState(file, part)
        self._role = role
        self._depth = file.depth

    def read(self, elements: Iterable[Element], status: RunStatus | None = None) -> list[Item]:
        self._depth += 1
        if self._depth > limits.NESTING + 1:
            raise Unreadable(TOO_DEEP)
        items: list[Item] = []
        # Its paragraph mark is deleted or hidden, so the next one joins it.
        unfinished: ParsedParagraph | None = None
        for element, own in _blocks(elements, status, self.file):
            if element.tag == _SECTION:
                self.file.notes.end_section(element)
                continue
            if element.tag == _TABLE:
                items.append(read_table(element, own, self.read, self.file.show_control))
                unfinished = None
                continue
            if element.tag == _PARAGRAPH:
                draft, line = self._paragraph(element, own, unfinished)
                if unfinished is None:
                    items.append(draft)
                runs_on = not is_shown(draft.mark) or _is_drop_cap(element)
                joins = runs_on and (unfinished or has_words(draft.pieces))
                unfinished = draft if joins else None
            else:
                line = ParagraphReader(self._state, element, "", None, 0)
                line.read((element,), own)
                items.append(ParsedParagraph(line.pieces, {"role": self._role}))
            for floating, floating_status in line.floating:
                items += self._floating(floating, floating_status)
        self._depth -= 1
        return items

    def _paragraph(
        self, element: Element, status: RunStatus | None, before: ParsedParagraph | None
    ) -> tuple[ParsedParagraph, ParagraphReader]:
        styles = self.file.styles
        properties = child(element, W + "pPr")
        mark_properties = child(properties, W + "rPr")
        layout = styles.layout(properties)
        mark = status_from_properties(status, mark_properties)
        if is_shown(mark) and styles.look(layout["style"], mark_properties).hidden:
            mark = HIDDEN
        place = self.file.lists.place(layout)
        heading = layout["outline"] + 1 if 0 <= layout.get("outline", 9) < 9 else 0
        section = child(properties, _SECTION)
        # Word counts a hidden item, which is how it skips numbers, but not a deleted or a bare section break.
        doubtful = section is not None or (mark is not None and mark.kind == "deleted")
        counted = place if before is None and status is not MERGED else None
        label = self._state.counters.advance(*counted) if counted and not doubtful else ""
        line = ParagraphReader(self._state, element, layout["style"], place, heading)
        line.read(element, status)
        line.read_bound_value(element, status)
        if section is not None:
            self.file.notes.end_section(section)
        if before:
            if not is_shown(before.mark):
                before.pieces.append(RunText("\n", RunFormat(), before.mark))
            before.pieces += line.pieces
            before.mark = mark
            return before, line
        worded = has_words(line.pieces)
        if counted and doubtful and worded:
            label = self._state.counters.advance(*counted)
        level = place[0].levels[place[1]] if place else Level()
        draft = ParsedParagraph(line.pieces, self._format(layout, level, heading, line.pieces), mark=mark)
        if label.strip() and place and (worded or is_shown(mark)):
            look = styles.look(layout["style"], mark_properties, level.look)
            if (not look.hidden or mark is HIDDEN) and not self.file.visibility.is_invisible(look, element):
                draft.number = _number(label, place, look, mark if is_shown(mark) else None, line.pieces)
        return draft, line

    def _format(self, layout: Settings, level: Level, heading: int, pieces: list[Piece]) -> dict[str, Any]:
        if heading and sum(len(x.text) for x in pieces if type(x) is RunText) > _LONGEST_HEADING:
            heading = 0
        indent, first_line = (
            layout.get(name, level.layout.get(name, layout.get("inherited " + name, 0)))
            for name in ("indent", "first line")
        )
        align = layout.get("align", "left")
        return {
            "heading": heading,
            "indent": indent,
            "first_line": first_line,
            "align": align,
            "role": self._role,
        }

    def _floating(self, found: Element | str | Embedded, status: RunStatus | None) -> list[Item]:
        if isinstance(found, Embedded):
            return self._read_embedded(found, status, self._depth)
        if isinstance(found, str):
            return [ParsedParagraph([RunText(found + " ", RunFormat(size=11), status)], {"role": "text box"})]
        outer = self._role, self._state.fields
        self._role, self._state.fields = "text box", []
        items = self.read(found, status)
        self._role, self._state.fields = outer
        return items


def _blocks(
    elements: Iterable[Element], status: RunStatus | None, file: WordParts
) -> Iterator[tuple[Element, RunStatus | None]]:
    """Yields paragraphs and tables, out of whatever wraps them."""
    for element in elements:
        tag = element.tag
        if tag in (_PARAGRAPH, _TABLE, _SECTION) or tag in _LOOSE:
            yield element, status
        elif tag in CHANGES:
            yield from _blocks(element, status_in_change(status, element), file)
        elif tag not in _NO_WORDS:
            if tag == W + "sdt":
                file.show_control(element)
            yield from _blocks(chosen(element) if tag == ALTERNATIVES else element, status, file)


def _is_drop_cap(paragraph: Element) -> bool:
    """Returns whether the paragraph is only a large first letter, which Word keeps apart."""
    frame = child(child(paragraph, W + "pPr"), W + "framePr")
    return frame is not None and frame.get(W + "dropCap", "none") != "none"


def _number(
    label: str, place: tuple[List, int], look: RunFormat, status: RunStatus | None, pieces: list[Piece]
) -> RunText | None:
    level = place[0].levels[place[1]]
    label = readable(label, look.font if level.form == "bullet" else "").replace("\xa0", " ").strip()
    first = next(
        (x.text.lstrip() for x in pieces if type(x) is RunText and is_shown(x.status) and x.text.strip()), ""
    )
    if level.form == "bullet":
        label = "◦" if label == "o" else label  # Word's second-level bullet is a Courier o.
        if not first and label not in (TICKED, UNTICKED):
            return None
    gap = "" if level.joined and first.startswith((".", ":", ")")) else "\t"
    return RunText(label + gap, look._replace(underline=look.underline and level.joined), status)
