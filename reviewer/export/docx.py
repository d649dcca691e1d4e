"""Writes a new Word file piece by piece, so that a long one is never held as a tree."""

import zipfile
from collections.abc import Iterable, Sequence
from typing import BinaryIO

from reviewer.documents.word.xml_names import R, W
from reviewer.export.ooxml import HEAD, OFFICE, escaped, relationships, write_frame

WIDTH = 9360  # Of the text, in twentieths of a point. It fits both A4 and Letter.
INK, GREY, RULE = "1F3552", "5B616B", "C9CED6"

_NAMES = f'xmlns:w="{W[1:-1]}" xmlns:r="{R[1:-1]}"'
_KEEP = "<w:keepNext/>"


def _look(size: float = 0, colour: str = "", bold: bool = False, italic: bool = False) -> str:
    return (
        "<w:b/>" * bold
        + "<w:i/>" * italic
        + (colour and f'<w:color w:val="{colour}"/>')
        + (f'<w:sz w:val="{round(2 * size)}"/>' if size else "")
    )


def _space(before: int, after: int) -> str:
    return f'<w:spacing w:before="{20 * before}" w:after="{20 * after}"/>'


def _rule(side: str, colour: str, size: int, gap: int = 0) -> str:
    return f'<w:{side} w:val="single" w:sz="{size}" w:space="{gap}" w:color="{colour}"/>'


def shade(fill: str) -> str:
    return f'<w:shd w:val="clear" w:color="auto" w:fill="{fill}"/>'


_UNDERLINED = f"<w:pBdr>{_rule('bottom', INK, 6, 3)}</w:pBdr>"
_BARRED = f"<w:pBdr>{_rule('left', 'C5301F', 18, 6)}</w:pBdr>{shade('FDF0EC')}"
# By name: the layout and the look. Word knows the lower-case names as its own.
_PARAGRAPH_STYLES = {
    "Title": (_space(0, 2), _look(24, INK, bold=True)),
    "Subtitle": (_space(0, 14), _look(12, GREY)),
    "heading 1": (_KEEP + _UNDERLINED + _space(22, 6) + '<w:outlineLvl w:val="0"/>', _look(14, INK, True)),
    "heading 2": (_KEEP + _space(12, 4) + '<w:outlineLvl w:val="1"/>', _look(11, INK, True)),
    "header": (_space(0, 0) + '<w:jc w:val="center"/>', _look(8, GREY, bold=True)),
    "footer": (_space(0, 0) + '<w:jc w:val="center"/>', _look(8, GREY)),
    "Remark": (_space(0, 4), _look(9, GREY)),
    "Warning": (_BARRED + _space(4, 6) + '<w:ind w:left="140"/>', _look(9.5)),
    "Cell": (_space(1, 1), _look(9)),
    "Note": (shade("F1F3F6") + _space(3, 1), _look(9)),
    "Line": (_space(5, 2), _look(9)),
    "Column": (_KEEP + _space(1, 1), _look(8.5, INK, bold=True)),
    "Suggestion": (_space(1, 1), _look(8.5, GREY, italic=True)),
}
_CHARACTER_STYLES = {
    "Strong": _look(bold=True),
    "Quiet": _look(colour=GREY),
    "Accepted": _look(colour="1A6B3C", bold=True),
    "Flagged": _look(colour="B3261E", bold=True),
}


def _id(style: str) -> str:
    return style.title().replace(" ", "")


def _styles() -> str:
    paragraphs = "".join(
        f'<w:style w:type="paragraph" w:styleId="{_id(name)}"><w:name w:val="{name}"/>'
        f'<w:basedOn w:val="Normal"/><w:qFormat/><w:pPr>{layout}</w:pPr><w:rPr>{look}</w:rPr></w:style>'
        for name, (layout, look) in _PARAGRAPH_STYLES.items()
    )
    characters = "".join(
        f'<w:style w:type="character" w:styleId="{name}"><w:name w:val="{name}"/>'
        f"<w:rPr>{look}</w:rPr></w:style>"
        for name, look in _CHARACTER_STYLES.items()
    )
    rules = "".join(_rule(side, RULE, 4) for side in ("top", "bottom", "insideH"))
    sides = {"top": 40, "left": 80, "bottom": 40, "right": 80}
    padding = "".join(f'<w:{side} w:w="{width}" w:type="dxa"/>' for side, width in sides.items())
    return (
        f"{HEAD}<w:styles {_NAMES}><w:docDefaults><w:rPrDefault><w:rPr>"
        f'<w:rFonts w:ascii="Arial" w:hAnsi="Arial" w:cs="Arial"/>{_look(10)}</w:rPr></w:rPrDefault>'
        f"<w:pPrDefault><w:pPr>{_space(0, 6)}</w:pPr></w:pPrDefault></w:docDefaults>"
        '<w:style w:type="paragraph" w:default="1" w:styleId="Normal"><w:name w:val="Normal"/></w:style>'
        f'{paragraphs}{characters}<w:style w:type="table" w:styleId="Schedule"><w:name w:val="Schedule"/>'
        f"<w:tblPr><w:tblBorders>{rules}</w:tblBorders><w:tblCellMar>{padding}</w:tblCellMar></w:tblPr>"
        "</w:style></w:styles>"
    )


def run(text: str, style: str = "") -> str:
    opening = '<w:t xml:space="preserve">'
    words = escaped(text).replace("\n", f"</w:t><w:br/>{opening}").replace("\t", f"</w:t><w:tab/>{opening}")
    look = style and f'<w:rPr><w:rStyle w:val="{style}"/></w:rPr>'
    return f"<w:r>{look}{opening}{words}</w:t></w:r>"


def paragraph(runs: str, style: str = "", keep: bool = False) -> str:
    """With `keep`, it stays on the page of what follows it."""
    return f'<w:p><w:pPr><w:pStyle w:val="{_id(style or "Normal")}"/>{_KEEP * keep}</w:pPr>{runs}</w:p>'


def text(words: str, style: str = "", keep: bool = False) -> str:
    return paragraph(run(words), style, keep)


def row(cells: Iterable[str], whole: bool = True) -> str:
    """Each cell is some paragraphs. A row that may be taller than a page cannot be kept `whole`."""
    inner = "".join(f"<w:tc>{cell or paragraph('', 'Cell')}</w:tc>" for cell in cells)
    return f"<w:tr>{'<w:trPr><w:cantSplit/></w:trPr>' * whole}{inner}</w:tr>"


def table(columns: dict[str, int], rows: Sequence[str]) -> str:
    """`columns` are headings and their shares of the width."""
    widths = [WIDTH * share // sum(columns.values()) for share in columns.values()]
    heads = "".join(
        f'<w:tc><w:tcPr><w:tcW w:w="{width}" w:type="dxa"/>{shade("E9EDF3")}</w:tcPr>'
        f"{text(name, 'Column')}</w:tc>"
        for name, width in zip(columns, widths, strict=True)
    )
    grid = "".join(f'<w:gridCol w:w="{width}"/>' for width in widths)
    return (
        f'<w:tbl><w:tblPr><w:tblStyle w:val="Schedule"/><w:tblW w:w="{WIDTH}" w:type="dxa"/>'
        f'<w:tblLayout w:type="fixed"/></w:tblPr><w:tblGrid>{grid}</w:tblGrid>'
        f"<w:tr><w:trPr><w:cantSplit/><w:tblHeader/></w:trPr>{heads}</w:tr>{''.join(rows)}</w:tbl>"
    )


def write_docx(file: BinaryIO, body: Iterable[str], title: str = "", legend: str = "") -> None:
    """With a `legend`, every page has it at the head, and the title and its number at the foot."""
    compatible = 'w:name="compatibilityMode" w:uri="http://schemas.microsoft.com/office/word" w:val="15"'
    parts = {
        "styles": _styles(),
        "settings": f"{HEAD}<w:settings {_NAMES}><w:compat><w:compatSetting {compatible}/></w:compat>"
        "</w:settings>",
    }
    margins = ""
    if legend:
        page = f'{run(f"{title}  ·  Page ")}<w:fldSimple w:instr="PAGE">{run("1")}</w:fldSimple>'
        parts["header"] = f"{HEAD}<w:hdr {_NAMES}>{text(legend, 'header')}</w:hdr>"
        parts["footer"] = f"{HEAD}<w:ftr {_NAMES}>{paragraph(page, 'footer')}</w:ftr>"
        margins = '<w:headerReference w:type="default" r:id="rId3"/>'
        margins += '<w:footerReference w:type="default" r:id="rId4"/>'
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        types = {f"word/{kind}.xml": f"wordprocessingml.{kind}" for kind in parts}
        main = "word/document.xml"
        write_frame(archive, main, types | {main: "wordprocessingml.document.main"}, title)
        links = ((f"{OFFICE}/relationships/{kind}", f"{kind}.xml") for kind in parts)
        archive.writestr("word/_rels/document.xml.rels", relationships(links))
        for kind, content in parts.items():
            archive.writestr(f"word/{kind}.xml", content)
        with archive.open(main, "w") as part:
            part.write(f"{HEAD}<w:document {_NAMES}><w:body>".encode())
            for piece in body:
                part.write(piece.encode())
            part.write(
                f'<w:sectPr>{margins}<w:pgSz w:w="11906" w:h="16838"/><w:pgMar w:top="1440" w:right="1273" '
                'w:bottom="1300" w:left="1273" w:header="680" w:footer="600" w:gutter="0"/></w:sectPr>'
                "</w:body></w:document>".encode()
            )
