"""Writes a new Word file. Its look is in named styles, which a firm's template may supply."""

import re
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from functools import cache
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

import docx
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml.ns import qn
from docx.shared import Mm, Pt, RGBColor, Twips
from lxml.etree import SubElement

from reviewer.export.word_template import open_template
from reviewer.export.wording import legible


class WordRun(NamedTuple):
    text: str
    style: str = ""


class WordParagraph(NamedTuple):
    runs: Sequence[WordRun]
    style: str = ""
    keep_with_next: bool = False
    new_page: bool = False


class TableRow(NamedTuple):
    cells: Sequence[Sequence[WordParagraph]]
    on_one_page: bool = True  # Not for a row that may be taller than a page.
    below: Sequence[WordParagraph] = ()  # These run under the cells, across the whole table.


class WordTable(NamedTuple):
    columns: dict[str, int]  # Headings, and their shares of the width.
    rows: Sequence[TableRow]
    headed: bool = True


Block = WordParagraph | WordTable


class _Style(NamedTuple):
    size: float = 0
    colour: str = ""
    space: tuple[int, int] | None = None  # Points before and after. A character style has none.
    bold: bool = False
    italic: bool = False
    struck: bool = False
    underlined: bool = False


_WIDTH = Twips(9360)  # Of the text. It fits both A4 and Letter.
_INK, _GREY = "1F3552", "5B616B"
_STYLES = {
    "Normal": _Style(10, space=(0, 6)),
    "Title": _Style(24, _INK, (0, 2), bold=True),
    "Subtitle": _Style(12, _GREY, (0, 14)),
    "Heading 1": _Style(14, _INK, (22, 6), bold=True),
    "Heading 2": _Style(11, _INK, (12, 4), bold=True),
    "Legend": _Style(8, _GREY, (0, 0), bold=True),
    "Page": _Style(8, _GREY, (0, 0)),
    "Remark": _Style(9, _GREY, (0, 4)),
    "Warning": _Style(9.5, space=(4, 6)),
    "Cell": _Style(9, space=(1, 1)),
    "Note": _Style(9, space=(3, 1)),
    "Line": _Style(9, space=(5, 2)),
    "Column": _Style(8.5, _INK, (1, 1), bold=True),
    "Suggestion": _Style(8.5, _GREY, (1, 1), italic=True),
    "Quote": _Style(8.5, "33373D", (1, 2)),
    "Strong": _Style(bold=True),
    "Quiet": _Style(colour=_GREY),
    "Deleted": _Style(colour="B3261E", struck=True),
    "Inserted": _Style(colour="1A6B3C", underlined=True),
    "Accepted": _Style(colour="1A6B3C", bold=True),
    "Flagged": _Style(colour="B3261E", bold=True),
}
_TABLE_STYLE = "Table"
_BREAK = re.compile(r"([\n\t])")
_PRESERVE = {qn("xml:space"): "preserve"}
_BUILT_IN = ("Normal", "Title", "Subtitle", "Heading 1", "Heading 2", "Strong")


def text(words: str, style: str = "", keep_with_next: bool = False) -> WordParagraph:
    """Returns a paragraph of one plain run."""
    return WordParagraph([WordRun(words)], style, keep_with_next)


class WordWriter:
    """A new Word file. With a `legend`, each page is headed by it and ends with the title and its number.

    Paragraphs and tables are made with lxml, since python-docx searches for the place of every property.
    """

    def __init__(self, title: str = "", legend: str = "", template: Path | None = None) -> None:
        self._document = document = open_template(template) if template else _blank_document()
        about = document.core_properties
        about.title, about.author, about.comments = legible(title)[:255], "", ""
        about.last_modified_by, about.created, about.modified = "", datetime.now(UTC), datetime.now(UTC)
        _add_styles(document.styles)
        self._style_ids = {
            name: document.styles[_full_name(name)].style_id for name in (*_STYLES, _TABLE_STYLE)
        }
        page = document.sections[0]
        sizes = page.page_width, page.left_margin, page.right_margin
        self._width = _WIDTH.twips if None in sizes else sizes[0].twips - sizes[1].twips - sizes[2].twips
        self._start, self._end = document.add_paragraph()._p, document.add_paragraph()._p
        if legend:
            headers = [page.header, *[page.first_page_header] * page.different_first_page_header_footer]
            for header in (
                headers + [page.even_page_header] * document.settings.odd_and_even_pages_header_footer
            ):
                self._add_line(header, text(legend, "Legend"))
            if page.footer.is_linked_to_previous:  # A template's own footer is left as it is.
                footer = self._add_line(page.footer, text(f"{title}  ·  Page ", "Page"))
                self._add_run(_add(footer, "fldSimple", instr="PAGE"), WordRun("1"))

    def add(self, blocks: Iterable[Block], at_start: bool = False) -> None:
        """Appends the blocks, or with `at_start` puts them before all that was appended."""
        anchor = self._start if at_start else self._end
        body = anchor.getparent()
        for block in blocks:
            # It is moved while it is empty, since lxml walks all that a moved element holds.
            anchor.addprevious(element := _add(body, "tbl" if isinstance(block, WordTable) else "p"))
            if isinstance(block, WordTable):
                self._fill_table(element, block)
            else:
                self._fill(element, block)

    def save(self, file: BinaryIO) -> None:
        body = self._document.element.body
        body.remove(self._start)
        before = self._end.getprevious()
        if before is not None and before.tag == qn("w:p"):  # Word needs a paragraph after a table.
            body.remove(self._end)
        self._document.save(file)

    def _add_line(self, margin: Any, paragraph: WordParagraph) -> Any:
        """Adds a paragraph to a header or footer, in place of the empty one that a new one has."""
        if is_new := margin.is_linked_to_previous:
            margin.is_linked_to_previous = False
        element = margin.add_paragraph()._p
        if is_new:
            element.getparent().remove(element.getprevious())
        self._fill(element, paragraph)
        return element

    def _fill(self, element: Any, paragraph: WordParagraph) -> None:
        properties = _add(element, "pPr")
        if paragraph.style:
            _add(properties, "pStyle", val=self._style_ids[paragraph.style])
        if paragraph.keep_with_next:
            _add(properties, "keepNext")
        if paragraph.new_page:
            _add(properties, "pageBreakBefore")
        for run in paragraph.runs:
            if run.text:
                self._add_run(element, run)

    def _add_run(self, parent: Any, run: WordRun) -> None:
        element = _add(parent, "r")
        if run.style:
            _add(_add(element, "rPr"), "rStyle", val=self._style_ids[run.style])
        for piece in _BREAK.split(legible(run.text)):
            if piece in ("\n", "\t"):
                _add(element, "br" if piece == "\n" else "tab")
            elif piece:
                SubElement(element, _name("t"), _PRESERVE).text = piece

    def _fill_table(self, table: Any, content: WordTable) -> None:
        widths = [self._width * share // sum(content.columns.values()) for share in content.columns.values()]
        _add(properties := _add(table, "tblPr"), "tblStyle", val=self._style_ids[_TABLE_STYLE])
        _add(properties, "tblW", w=sum(widths), type="dxa")
        _add(properties, "tblLayout", type="fixed")
        _add(properties, "tblLook", val="0020" if content.headed else "0000", firstRow=int(content.headed))
        grid = _add(table, "tblGrid")
        for width in widths:
            _add(grid, "gridCol", w=width)
        heading = TableRow([[text(name, "Column")] for name in content.columns])
        for row in (*[heading] * content.headed, *content.rows):
            settings = _add(line := _add(table, "tr"), "trPr")
            if row.on_one_page:
                _add(settings, "cantSplit")
            if row is heading:
                _add(settings, "tblHeader")
            for width, paragraphs in zip(widths, row.cells, strict=True):
                if row.below:
                    paragraphs = [each._replace(keep_with_next=True) for each in paragraphs]
                self._add_cell(line, paragraphs, width, open_side="bottom" * bool(row.below))
            if row.below:
                self._add_cell(_add(table, "tr"), row.below, sum(widths), len(widths), "top")

    def _add_cell(
        self, row: Any, paragraphs: Sequence[WordParagraph], width: int, span: int = 1, open_side: str = ""
    ) -> None:
        _add(properties := _add(cell := _add(row, "tc"), "tcPr"), "tcW", w=width, type="dxa")
        if span > 1:
            _add(properties, "gridSpan", val=span)
        if open_side:
            _add(_add(properties, "tcBorders"), open_side, val="nil")
        for paragraph in paragraphs or [text("", "Cell")]:
            self._fill(_add(cell, "p"), paragraph)


def _blank_document() -> Any:
    """Returns an A4 document without python-docx's own styles and properties."""
    document = docx.Document()
    for links in (document.part.package.rels, document.part.rels):
        for key, link in list(links.items()):
            if link.reltype not in (
                RELATIONSHIP_TYPE.OFFICE_DOCUMENT,
                RELATIONSHIP_TYPE.CORE_PROPERTIES,
                RELATIONSHIP_TYPE.STYLES,
                RELATIONSHIP_TYPE.SETTINGS,
                RELATIONSHIP_TYPE.THEME,
            ):
                del links[key]
    for setting in document.settings.element.xpath(".//w:compatSetting[@w:name='compatibilityMode']"):
        setting.set(qn("w:val"), "15")
    page = document.sections[0]
    page.page_width, page.page_height = Mm(210), Mm(297)
    page.left_margin = page.right_margin = Twips((Mm(210).twips - _WIDTH.twips) // 2)
    for style in list(document.styles):
        style.delete()
    return document


def _full_name(name: str) -> str:
    """Returns a style's name in the file. A firm's template may have a "Note" or a "Quote" for other uses."""
    return name if name in _BUILT_IN else f"Reviewer {name}"


def _add_styles(styles: Any) -> None:
    """Adds each style that the document lacks."""
    for name, look in _STYLES.items():
        if _full_name(name) not in styles:
            _add_style(styles, name, look)
    if _full_name(_TABLE_STYLE) in styles:
        return
    table = styles.add_style(_full_name(_TABLE_STYLE), WD_STYLE_TYPE.TABLE).element
    borders = _add(properties := _add(table, "tblPr"), "tblBorders")
    for side in ("top", "bottom", "insideH"):
        _add_border(borders, side, "C9CED6", 4, 0)
    padding = _add(properties, "tblCellMar")
    for side, twips in {"top": 40, "left": 80, "bottom": 40, "right": 80}.items():
        _add(padding, side, w=twips, type="dxa")
    _add(_add(_add(table, "tblStylePr", type="firstRow"), "tcPr"), "shd", val="clear", fill="E9EDF3")


def _add_style(styles: Any, name: str, look: _Style) -> None:
    kind = WD_STYLE_TYPE.PARAGRAPH if look.space else WD_STYLE_TYPE.CHARACTER
    style = styles.add_style(_full_name(name), kind, builtin=name in _BUILT_IN)
    style.font.bold, style.font.italic = look.bold or None, look.italic or None
    style.font.strike, style.font.underline = look.struck or None, look.underlined or None
    if look.colour:
        style.font.color.rgb = RGBColor.from_string(look.colour)
    if not look.space:
        return
    style.base_style = None if name == "Normal" else styles["Normal"]
    style.font.size, style.quick_style = Pt(look.size), True
    # python-docx has no calls for borders and shading. It puts its own settings in order around these.
    properties, layout = style.element.get_or_add_pPr(), style.paragraph_format
    match name:
        case "Normal":
            style.element.default, style.font.name = True, "Arial"
        case "Heading 1":
            _add_border(_add(properties, "pBdr"), "bottom", _INK, 6, 3)
        case "Warning":
            _add_border(_add(properties, "pBdr"), "left", "C5301F", 18, 6)
            _add(properties, "shd", val="clear", fill="FDF0EC")
            layout.left_indent = Pt(7)
        case "Quote":
            _add_border(_add(properties, "pBdr"), "left", "C9CED6", 12, 6)
            layout.left_indent = Pt(14)
        case "Note":
            _add(properties, "shd", val="clear", fill="F1F3F6")
    if name.startswith("Heading"):
        _add(properties, "outlineLvl", val=int(name[-1]) - 1)
    layout.keep_with_next = name in ("Heading 1", "Heading 2", "Column") or None
    layout.alignment = WD_ALIGN_PARAGRAPH.CENTER if name in ("Legend", "Page") else WD_ALIGN_PARAGRAPH.LEFT
    layout.space_before, layout.space_after = map(Pt, look.space)
    layout.line_spacing = 1.0


def _add_border(borders: Any, side: str, colour: str, size: int, gap: int) -> None:
    _add(borders, side, val="single", sz=size, space=gap, color=colour)


@cache
def _name(tag: str) -> str:
    return str(qn(f"w:{tag}"))


def _add(parent: Any, tag: str, **attributes: str | int) -> Any:
    return SubElement(parent, _name(tag), {_name(name): str(value) for name, value in attributes.items()})
