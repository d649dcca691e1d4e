"""Writes a new Word file with python-docx. Its look is in named styles, which a template could supply."""

from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from typing import Any, BinaryIO, NamedTuple

import docx
import docx.table
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.oxml.table import CT_Tbl
from docx.shared import Mm, Pt, RGBColor, Twips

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


class WordTable(NamedTuple):
    columns: dict[str, int]  # Headings, and their shares of the width.
    rows: Sequence[TableRow]


Block = WordParagraph | WordTable


class _Style(NamedTuple):
    size: float = 0
    colour: str = ""
    space: tuple[int, int] | None = None  # Points before and after. A character style has none.
    bold: bool = False
    italic: bool = False


_WIDTH = Twips(9360)  # Of the text. It fits both A4 and Letter.
_INK, _GREY = "1F3552", "5B616B"
_STYLES = {
    "Normal": _Style(10, space=(0, 6)),
    "Title": _Style(24, _INK, (0, 2), bold=True),
    "Subtitle": _Style(12, _GREY, (0, 14)),
    "Heading 1": _Style(14, _INK, (22, 6), bold=True),
    "Heading 2": _Style(11, _INK, (12, 4), bold=True),
    "Header": _Style(8, _GREY, (0, 0), bold=True),
    "Footer": _Style(8, _GREY, (0, 0)),
    "Remark": _Style(9, _GREY, (0, 4)),
    "Warning": _Style(9.5, space=(4, 6)),
    "Cell": _Style(9, space=(1, 1)),
    "Note": _Style(9, space=(3, 1)),
    "Line": _Style(9, space=(5, 2)),
    "Column": _Style(8.5, _INK, (1, 1), bold=True),
    "Suggestion": _Style(8.5, _GREY, (1, 1), italic=True),
    "Strong": _Style(bold=True),
    "Quiet": _Style(colour=_GREY),
    "Accepted": _Style(colour="1A6B3C", bold=True),
    "Flagged": _Style(colour="B3261E", bold=True),
}
_TABLE_STYLE = "Schedule"
_BUILT_IN = ("Normal", "Title", "Subtitle", "Heading 1", "Heading 2", "Header", "Footer", "Strong")


def text(words: str, style: str = "", keep_with_next: bool = False) -> WordParagraph:
    """Returns a paragraph of one plain run."""
    return WordParagraph([WordRun(words)], style, keep_with_next)


class WordWriter:
    """A new Word file. With a `legend`, each page is headed by it and ends with the title and its number."""

    def __init__(self, title: str = "", legend: str = "") -> None:
        self._document = _blank_document(title)
        # Ids are set directly, since python-docx searches all the styles each time that it is given a name.
        self._style_ids = {style.name: style.style_id for style in self._document.styles}
        # Its add_paragraph and add_table search the whole body. Inserting before a paragraph does not.
        self._start, self._end = self._document.add_paragraph(), self._document.add_paragraph()
        if legend:
            section = self._document.sections[0]
            self._fill(section.header.paragraphs[0], text(legend, "Header"))
            self._fill(footer := section.footer.paragraphs[0], text(f"{title}  ·  Page ", "Footer"))
            _add(footer._p, "fldSimple", instr="PAGE").append(footer.add_run("1")._r)

    def add(self, blocks: Iterable[Block], at_start: bool = False) -> None:
        """Appends the blocks, or with `at_start` puts them before all that was appended."""
        anchor = self._start if at_start else self._end
        for block in blocks:
            if isinstance(block, WordTable):
                self._add_table(anchor, block)
            else:
                self._fill(anchor.insert_paragraph_before(), block)

    def save(self, file: BinaryIO) -> None:
        body = self._document.element.body
        body.remove(self._start._p)
        before = self._end._p.getprevious()
        if before is not None and before.tag == qn("w:p"):  # Word needs a paragraph after a table.
            body.remove(self._end._p)
        self._document.save(file)

    def _fill(self, target: Any, paragraph: WordParagraph) -> None:
        if paragraph.style:
            target._p.style = self._style_ids[paragraph.style]
        if paragraph.keep_with_next:
            target.paragraph_format.keep_with_next = True
        if paragraph.new_page:
            target.paragraph_format.page_break_before = True
        for words, style in paragraph.runs:
            if words:
                run = target.add_run()._r
                if words.isprintable():
                    run.add_t(words)
                else:
                    run.text = legible(words)  # This makes line breaks and tabs, and is far slower.
                if style:
                    run.style = self._style_ids[style]

    def _add_table(self, anchor: Any, content: WordTable) -> None:
        anchor._p.addprevious(element := CT_Tbl.new_tbl(0, len(content.columns), _WIDTH))
        element.tblStyle_val = _TABLE_STYLE
        table = docx.table.Table(element, self._document)
        table.autofit = False
        for column, share in zip(table.columns, content.columns.values(), strict=True):
            column.width = Twips(_WIDTH.twips * share // sum(content.columns.values()))
        heading = TableRow([[text(name, "Column")] for name in content.columns])
        for row in (heading, *content.rows):
            added = table.add_row()  # Its own cells are quick to reach. Table.cell lists all the table's.
            if row.on_one_page:
                _add(added._tr.get_or_add_trPr(), "cantSplit")
            if row is heading:
                _add(added._tr.get_or_add_trPr(), "tblHeader")
            for cell, paragraphs in zip(added.cells, row.cells, strict=True):
                for number, paragraph in enumerate(paragraphs):
                    self._fill(cell.add_paragraph() if number else cell.paragraphs[0], paragraph)


def _blank_document(title: str) -> Any:
    """Returns an A4 document with Reviewer's styles, and without python-docx's own styles and properties."""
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
    about = document.core_properties
    about.title, about.author, about.comments = legible(title)[:255], "", ""
    about.created = about.modified = datetime.now(UTC)
    for setting in document.settings.element.xpath(".//w:compatSetting[@w:name='compatibilityMode']"):
        setting.set(qn("w:val"), "15")
    page = document.sections[0]
    page.page_width, page.page_height = Mm(210), Mm(297)
    page.left_margin = page.right_margin = Twips((Mm(210).twips - _WIDTH.twips) // 2)
    for style in list(document.styles):
        style.delete()
    _add_styles(document.styles)
    return document


def _add_styles(styles: Any) -> None:
    for name, look in _STYLES.items():
        kind = WD_STYLE_TYPE.PARAGRAPH if look.space else WD_STYLE_TYPE.CHARACTER
        style = styles.add_style(name, kind, builtin=name in _BUILT_IN)
        style.font.bold, style.font.italic = look.bold or None, look.italic or None
        if look.colour:
            style.font.color.rgb = RGBColor.from_string(look.colour)
        if look.space:
            style.base_style = None if name == "Normal" else styles["Normal"]
            style.font.size, style.quick_style = Pt(look.size), True
    styles["Normal"].element.default = True
    styles["Normal"].font.name = "Arial"
    styles["Normal"].paragraph_format.line_spacing = 1.0

    def layout(name: str) -> Any:
        return styles[name].element.get_or_add_pPr()

    # python-docx has no calls for borders and shading. It puts its own settings in order around these.
    _add_border(_add(layout("Heading 1"), "pBdr"), "bottom", _INK, 6, 3)
    _add_border(_add(layout("Warning"), "pBdr"), "left", "C5301F", 18, 6)
    _add(layout("Warning"), "shd", val="clear", fill="FDF0EC")
    _add(layout("Note"), "shd", val="clear", fill="F1F3F6")
    styles["Warning"].paragraph_format.left_indent = Pt(7)
    for level in range(2):
        _add(layout(f"Heading {level + 1}"), "outlineLvl", val=level)
    for name in ("Heading 1", "Heading 2", "Column"):
        styles[name].paragraph_format.keep_with_next = True
    for name in ("Header", "Footer"):
        styles[name].paragraph_format.alignment = WD_ALIGN_PARAGRAPH.CENTER
    for name, look in _STYLES.items():
        if look.space:
            spacing = styles[name].paragraph_format
            spacing.space_before, spacing.space_after = map(Pt, look.space)

    table = styles.add_style(_TABLE_STYLE, WD_STYLE_TYPE.TABLE).element
    borders = _add(properties := _add(table, "tblPr"), "tblBorders")
    for side in ("top", "bottom", "insideH"):
        _add_border(borders, side, "C9CED6", 4, 0)
    padding = _add(properties, "tblCellMar")
    for side, twips in {"top": 40, "left": 80, "bottom": 40, "right": 80}.items():
        _add(padding, side, w=twips, type="dxa")
    _add(_add(_add(table, "tblStylePr", type="firstRow"), "tcPr"), "shd", val="clear", fill="E9EDF3")


def _add_border(borders: Any, side: str, colour: str, size: int, gap: int) -> None:
    _add(borders, side, val="single", sz=size, space=gap, color=colour)


def _add(parent: Any, tag: str, **attributes: str | int) -> Any:
    parent.append(child := OxmlElement(f"w:{tag}", {qn(f"w:{k}"): str(v) for k, v in attributes.items()}))
    return child
