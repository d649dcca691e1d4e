"""HTML, read as a browser shows it. Nothing is fetched and no script is run.

It gives the same drafts as Word's XML does, so the two share their layout, hidden text and note marks.
"""

import re
from dataclasses import dataclass, field, replace
from itertools import count

from lxml import etree, html

from reviewer.documents import limits
from reviewer.documents.colours import BLACK, SMALLEST_LEGIBLE, WHITE, Colour, blends_in, parse_colour
from reviewer.documents.errors import Unreadable
from reviewer.documents.word.formatting.numerals import numeral
from reviewer.documents.word.formatting.styles import RunFormat
from reviewer.documents.word.formatting.symbols import picture_font, readable
from reviewer.documents.word.parsed import (
    HIDDEN,
    INVISIBLE,
    Item,
    ParsedCell,
    ParsedParagraph,
    ParsedTable,
    RunStatus,
    RunText,
    Unread,
    append_words,
    has_words,
    is_shown,
)
from reviewer.documents.word.tables import COLUMNS
from reviewer.documents.word.xml_names import Element, integer, points

_HEADINGS = {f"h{level}": level for level in range(1, 7)}
_BLOCKS = {
    *("p", "div", "li", "ul", "ol", "dl", "dt", "dd", "pre", "blockquote", "center", "hr", "page", "form"),
    *("section", "article", "header", "footer", "address", "caption", "table", "tr", "td", "th", *_HEADINGS),
}
_EMPHASIS = {
    **dict.fromkeys(("b", "strong", "th", *_HEADINGS), "bold"),
    **dict.fromkeys(("i", "em"), "italic"),
    **dict.fromkeys(("s", "strike"), "struck"),
    "u": "underline",
    "sup": "superscript",
}
_UNREAD = {"img": "picture", "iframe": "linked file", "object": "linked file", "embed": "linked file"}
_LIST_FORMS = {"a": "lowerLetter", "A": "upperLetter", "i": "lowerRoman", "I": "upperRoman"}
_LIST_FORMS |= {"lower-alpha": "lowerLetter", "upper-alpha": "upperLetter", "none": "none"}
_LIST_FORMS |= {"lower-roman": "lowerRoman", "upper-roman": "upperRoman"}
_ALIGNMENTS = ("left", "center", "right", "justify")
_SPACES = re.compile(r"[ \t\n\r\f\xa0]+")
_TIDY = str.maketrans({"\xa0": " ", **dict.fromkeys("\xad\u200b\u2060\ufeff", "")})
_SIMPLE_SELECTOR = re.compile(r"[\w-]*+(?:[.#][\w-]++)?")
_LENGTH = re.compile(r"(\d{1,4}(?:\.\d+)?)(?:pt|px)|0")
_LABEL = re.compile(r"\(?\w{1,4}\)|\d{1,3}(?:\.\d{1,3})*\.?|[A-Za-z]{1,4}\.|[•·●▪◦–-]")

Declarations = dict[str, str]


@dataclass(frozen=True, slots=True)
class _CssStyle:
    """What an element's contents inherit."""

    look: RunFormat
    background: Colour | None  # None where it is not known.
    status: RunStatus | None
    align: str = "left"
    heading: int = 0
    preformatted: bool = False


@dataclass(slots=True)
class _Table:
    element: Element
    boxes: list[ParsedCell] = field(default_factory=list)
    row: int = -1
    column: int = 0
    taken: dict[int, int] = field(default_factory=dict)  # For each column, the first row that is free.
    cell: Element | None = None


def read_html(markup: str, status: RunStatus | None = None) -> list[Item]:
    """Returns a web page's paragraphs and tables. Raises Unreadable."""
    # A browser reads on past these, and old filings leave hundreds of <font> tags open.
    markup = re.sub(r"(?i)</(?:body|html)\s*>", "", markup)
    parser = html.HTMLParser(
        encoding="utf-8", no_network=True, remove_comments=True, remove_pis=True, huge_tree=True
    )
    try:
        root = html.document_fromstring(markup.encode(errors="replace"), parser)
    except etree.LxmlError:
        raise Unreadable("The web page is empty or damaged.") from None
    if any(entry.level == etree.ErrorLevels.FATAL for entry in parser.error_log):  # It gave up part way.
        raise Unreadable("The web page is damaged or too deeply nested. Open it and save it as PDF.")
    return _Page(root, status).read()


class _Page:
    def __init__(self, root: Element, status: RunStatus | None) -> None:
        self._rules, paints_elsewhere = _style_sheet(root)
        etree.strip_elements(root, "title", "script", "style", "template", with_tail=False)
        self._root = root
        self._styles = [
            _CssStyle(RunFormat(size=11, colour=BLACK), None if paints_elsewhere else WHITE, status)
        ]
        self._items: list[list[Item]] = [[]]  # The page's, then those of each open cell.
        self._tables: list[_Table] = []
        self._counters: dict[Element, int] = {}  # For each list, its last number.
        self._draft = ParsedParagraph([])
        self._at_space = True

    def read(self) -> list[Item]:
        for event, element in etree.iterwalk(self._root, ("start", "end")):
            if event == "start":
                self._open(element)
                self._add_text(element.text)
            else:
                self._close(element)
                self._add_text(element.tail)
        self._end_paragraph()
        return self._items[0]

    def _open(self, element: Element) -> None:
        tag, css = element.tag, self._declarations(element)
        if tag in _BLOCKS and css.get("display") != "inline":
            self._end_paragraph()
        style = _styled(self._styles[-1], element, css)
        self._styles.append(style)
        if tag == "table":
            if len(self._tables) >= limits.NESTING:
                raise Unreadable(f"The web page nests more tables than the limit of {limits.NESTING}.")
            self._tables.append(_Table(element))
        elif tag == "tr" and self._tables:
            self._tables[-1].row += 1
            self._tables[-1].column = 0
        elif tag in ("td", "th") and self._tables and self._tables[-1].cell is None:
            self._items.append(_add_cell(self._tables[-1], element).items)
        elif not is_shown(style.status):
            pass
        elif tag == "br":
            self._line_break()
        elif tag == "li":
            self._number(element, css)
        elif tag in _UNREAD:
            wide, high = (points(css.get(side) or element.get(side), 4 / 3) for side in ("width", "height"))
            self._draft.pieces.append(Unread(_UNREAD[tag], wide, high))

    def _close(self, element: Element) -> None:
        if element.tag in _BLOCKS and self._declarations(element).get("display") != "inline":
            self._end_paragraph()
        self._styles.pop()
        if self._tables and element is self._tables[-1].cell:
            self._end_paragraph()
            self._tables[-1].cell = None
            self._items.pop()
        elif self._tables and element is self._tables[-1].element:
            self._items[-1] += _table_items(self._tables.pop())

    def _declarations(self, element: Element) -> Declarations:
        css: Declarations = {}
        if self._rules:
            names = [*("." + name for name in element.get("class", "").split()), "#" + element.get("id", "")]
            for selector in (element.tag, *(x for name in names for x in (name, element.tag + name))):
                css |= self._rules.get(selector.lower(), {})
        return css | _parse_declarations(element.get("style", ""))

    def _add_text(self, text: str | None) -> None:
        if not text:
            return
        if not self._styles[-1].preformatted:
            self._add_words(_SPACES.sub(" ", text))
            return
        for number, line in enumerate(text.split("\n")):
            if number:
                self._line_break()
            if line.strip() or not self._at_space:
                self._add_words(line)

    def _add_words(self, text: str) -> None:
        style = self._styles[-1]
        look, status = style.look, style.status
        text = readable(text, look.font).translate(_TIDY)
        is_invisible = look.size < SMALLEST_LEGIBLE or blends_in(look.colour, style.background)
        if is_shown(status) and is_invisible and text.strip():
            status = INVISIBLE
        if is_shown(status) and self._at_space and not style.preformatted:
            text = text.lstrip(" ")
        if text:
            if not self._draft.format:
                self._draft.format = {"align": style.align, "heading": style.heading}
            append_words(self._draft.pieces, RunText(text, look, status))
            if is_shown(status):
                self._at_space = text.endswith(" ")

    def _line_break(self) -> None:
        """Starts a new line, or a new paragraph after an empty line."""
        last = self._draft.pieces[-1] if self._draft.pieces else None
        if type(last) is RunText and last.text == "\n":
            self._end_paragraph()
        elif last is not None:
            self._draft.pieces.append(RunText("\n", RunFormat(size=11), self._styles[-1].status))
            self._at_space = True

    def _number(self, item: Element, css: Declarations) -> None:
        owner = next(item.iterancestors("ol", "ul"), None)
        css = css if owner is None else self._declarations(owner) | css
        kind = css.get("list-style-type") or css.get("list-style")
        if kind == "none":
            return
        label = "•"
        if owner is not None and owner.tag == "ol":
            following = self._counters.get(owner, integer(owner.get("start"), 1) - 1) + 1
            number = self._counters[owner] = integer(item.get("value"), following)
            label = numeral(number, _LIST_FORMS.get(kind or owner.get("type"), "decimal")) + "."
        self._draft.number = RunText(label + "\t", RunFormat(size=11))

    def _end_paragraph(self) -> None:
        if self._draft.pieces:  # An item's number waits for its first paragraph.
            self._items[-1].append(self._draft)
            self._draft = ParsedParagraph([])
        self._at_space = True


def _styled(outer: _CssStyle, element: Element, css: Declarations) -> _CssStyle:
    """Returns the style inside an element."""
    tag = element.tag
    changes: dict[str, object] = {_EMPHASIS[tag]: True} if tag in _EMPHASIS else {}
    if weight := css.get("font-weight"):
        changes["bold"] = weight.startswith("bold") or integer(weight) >= 600
    if "italic" in css.get("font-style", ""):
        changes["italic"] = True
    for line, name in (("underline", "underline"), ("line-through", "struck")):
        if line in css.get("text-decoration", ""):
            changes[name] = True
    if css.get("vertical-align") == "super":
        changes["superscript"] = True
    if tag not in _BLOCKS and (css.get("top", "").startswith("-") or css.get("vertical-align") == "top"):
        changes["lifted"] = True
    if size := css.get("font-size") or css.get("font"):
        stated = next(filter(None, map(_LENGTH.fullmatch, re.split("[ /]", size))), None)
        changes["size"] = points(stated[0], 1) if stated else max(outer.look.size, SMALLEST_LEGIBLE * 4)
    elif tag == "font" and element.get("size"):
        changes["size"] = 11
    if face := css.get("font-family") or element.get("face"):
        changes["font"] = picture_font(face.partition(",")[0].strip("'\" "))
    if colour := css.get("color") or element.get("text" if tag == "body" else "color"):
        changes["colour"] = parse_colour(colour)
    background, status = outer.background, outer.status
    fill = css.get("background-color") or css.get("background") or element.get("bgcolor")
    if "background-image" in css or element.get("background"):
        background = None
    elif fill and fill not in ("transparent", "none", "inherit"):
        background = parse_colour(fill)
    if colour == "transparent":
        changes["colour"] = background
    is_hidden = (
        css.get("display") == "none" or css.get("visibility") == "hidden" or "hidden" in element.attrib
    )
    if is_shown(status) and (is_hidden or css.get("mso-hide") == "all" or css.get("opacity") == "0"):
        status = HIDDEN
    elif is_shown(status) and tag == "del":
        status = RunStatus("deleted")
    align = "center" if tag == "center" else css.get("text-align") or element.get("align", "").lower()
    return _CssStyle(
        outer.look._replace(**changes),  # type: ignore[arg-type]
        background,
        status,
        align if align in _ALIGNMENTS and tag != "table" else outer.align,
        _HEADINGS.get(tag, outer.heading),
        outer.preformatted or tag == "pre" or css.get("white-space", "").startswith("pre"),
    )


def _parse_declarations(text: str) -> Declarations:
    pairs = (each.partition(":") for each in text.lower().split(";") if each)
    return {name.strip(): stated.replace("!important", "").strip() for name, _, stated in pairs}


def _style_sheet(root: Element) -> tuple[dict[str, Declarations], bool]:
    """Returns the rules for tags, classes and ids, and whether any other rule may paint a background."""
    rules: dict[str, Declarations] = {}
    paints_elsewhere = any("stylesheet" in link.get("rel", "").lower() for link in root.iter("link"))
    for sheet in root.iter("style"):
        text = re.sub(r"(?s)/\*.*?(?:\*/|\Z)|<!--|-->", "", sheet.text or "")
        depth = 0  # Rules inside @media and the like apply only sometimes.
        for rule in text.split("}"):
            selectors, _, body = rule.rpartition("{")
            depth = max(depth + rule.count("{") - 1, 0)
            declarations = _parse_declarations(body)
            paints = "background" in body
            for selector in selectors.lower().split(","):
                if depth == 0 and _SIMPLE_SELECTOR.fullmatch(selector.strip()):
                    if len(declarations) < 100:
                        rules.setdefault(selector.strip(), {}).update(declarations)
                else:
                    paints_elsewhere |= paints
    return rules, paints_elsewhere


def _add_cell(table: _Table, cell: Element) -> ParsedCell:
    row = table.row = max(table.row, 0)
    column = next(x for x in count(table.column) if table.taken.get(x, 0) <= row)
    rows = max(integer(cell.get("rowspan"), 1), 1)
    widest = min(max(integer(cell.get("colspan"), 1), 1), COLUMNS // 10)
    columns = next((x for x in range(1, widest) if table.taken.get(column + x, 0) > row), widest)
    if column + columns > COLUMNS:
        raise Unreadable(f"A table has more columns than the limit of {COLUMNS:,}.")
    table.taken |= dict.fromkeys(range(column, column + columns), row + rows)
    table.column, table.cell = column + columns, cell
    table.boxes.append(ParsedCell(row, column, [], rows, columns))
    return table.boxes[-1]


def _table_items(table: _Table) -> list[Item]:
    """Returns a table, or its paragraphs if it only indents them or hangs their numbers."""
    rows: dict[int, list[ParsedCell]] = {}
    for box in table.boxes:
        box.rows = min(box.rows, table.row + 1 - box.row)
        if box.items:
            rows.setdefault(box.row, []).append(box)
    if not all(len(row) == 1 or (len(row) == 2 and _label(*row)) for row in rows.values()):
        return [ParsedTable(table.boxes, ())]
    items: list[Item] = []
    for row in rows.values():
        first, *rest = row[-1].items
        if len(row) == 2 and isinstance(first, ParsedParagraph):
            first = replace(first, number=RunText(_label(*row) + "\t", RunFormat(size=11)))
        items += [first, *rest]
    return items


def _label(cell: ParsedCell, following: ParsedCell) -> str:
    """Returns the number, such as "(a)", that is all a cell holds, if a paragraph stands beside it."""
    only, paragraph = cell.items[0], following.items[0]
    if (
        len(cell.items) > 1
        or isinstance(only, ParsedTable)
        or isinstance(paragraph, ParsedTable)
        or paragraph.number
    ):
        return ""
    plain = [x for x in only.pieces if type(x) is RunText and x.status is None and not x.look.superscript]
    text = "".join(x.text for x in plain).strip()
    is_label = len(plain) == len(only.pieces) and _LABEL.fullmatch(text)
    return text if is_label and has_words(paragraph.pieces) else ""
