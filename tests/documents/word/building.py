"""Small Word files, written by hand."""

import io
import zipfile
from xml.sax.saxutils import escape

from reviewer.documents.flow import Table
from reviewer.documents.word.read import read_word

OFFICE = "http://schemas.openxmlformats.org/officeDocument/2006"
NAMESPACES = {
    "w": "http://schemas.openxmlformats.org/wordprocessingml/2006/main",
    "r": f"{OFFICE}/relationships",
    "m": f"{OFFICE}/math",
    "mc": "http://schemas.openxmlformats.org/markup-compatibility/2006",
    "w14": "http://schemas.microsoft.com/office/word/2010/wordml",
    "wp": "http://schemas.openxmlformats.org/drawingml/2006/wordprocessingDrawing",
    "a": "http://schemas.openxmlformats.org/drawingml/2006/main",
    "v": "urn:schemas-microsoft-com:vml",
    "o": "urn:schemas-microsoft-com:office:office",
}
ROOTS = {"header": "hdr", "footer": "ftr"}


def xml(root, content):
    names = " ".join(f'xmlns:{prefix}="{name}"' for prefix, name in NAMESPACES.items())
    return f"<w:{root} {names}>{content}</w:{root}>"


def relationships(links):
    items = "".join(
        f'<Relationship Id="{kind}" Type="{OFFICE}/relationships/{kind}" Target="{target}"/>'
        for kind, target in links.items()
    )
    return f'<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">{items}</Relationships>'


def parts(body, files=None, **others):
    """`others` are XML parts by kind, and `files` are any bytes by name. Each one's id is that key."""
    files = files or {}
    return {
        "_rels/.rels": relationships({"officeDocument": "word/document.xml"}),
        "word/document.xml": xml("document", f"<w:body>{body}</w:body>"),
        "word/_rels/document.xml.rels": relationships(
            {k: f"{k}.xml" for k in others} | {k: k for k in files}
        ),
        **{f"word/{kind}.xml": xml(ROOTS.get(kind, kind), content) for kind, content in others.items()},
        **{f"word/{name}": content for name, content in files.items()},
    }


def zipped(files, method=zipfile.ZIP_DEFLATED):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), content, method)
    return data.getvalue()


def read(body, **others):
    document = read_word(zipped(parts(body, **others)))
    check(document)
    return document


def lines(body, **others):
    return read(body, **others).text.split("\n\n")


def paragraphs(blocks):
    for block in blocks:
        if isinstance(block, Table):
            for cell in block.cells:
                yield from paragraphs(cell.blocks)
            places = [
                (cell.row + down, cell.column + across)
                for cell in block.cells
                for down in range(cell.rows)
                for across in range(cell.columns)
            ]
            assert len(places) == len(set(places)), "cells overlap"
        else:
            yield block


def check(document):
    """The paragraphs tile the text, and every other offset lies within it."""
    at = 0
    for paragraph in paragraphs(document.blocks):
        assert document.text[at : paragraph.start] == ("\n\n" if at else "")
        words = document.text[paragraph.start : paragraph.end]
        assert words and words == words.strip()
        at = paragraph.start
        for emphasis in paragraph.emphasis:
            assert at <= emphasis.start < emphasis.end <= paragraph.end
            at = emphasis.end
        at = paragraph.end
    assert at == len(document.text)
    for aside in document.asides:
        assert 0 <= aside.start <= aside.end <= at
        if aside.kind == "inserted":
            assert aside.text == (document.text[aside.start : aside.end] or "¶")
        elif aside.kind != "comment":
            assert aside.start == aside.end


def asides(document, kind):
    return [aside.text for aside in document.asides if aside.kind == kind]


def tag(name, value):
    return f'<w:{name} w:val="{value}"/>'


def r(text, look=""):
    return f'<w:r><w:rPr>{look}</w:rPr><w:t xml:space="preserve">{escape(text)}</w:t></w:r>'


def p(*content, layout=""):
    inner = "".join(x if x.startswith("<") else r(x) for x in content)
    return f"<w:p><w:pPr>{layout}</w:pPr>{inner}</w:p>"


def cell(content, settings=""):
    return f"<w:tc><w:tcPr>{settings}</w:tcPr>{content if content.startswith('<') else p(content)}</w:tc>"


def row(*cells, settings=""):
    inner = "".join(x if x.startswith(("<w:tc>", "<w:sdt>")) else cell(x) for x in cells)
    return f"<w:tr><w:trPr>{settings}</w:trPr>{inner}</w:tr>"


def table(*rows):
    return f"<w:tbl>{''.join(rows)}</w:tbl>"


def inserted(text, author="Ann"):
    return f'<w:ins w:author="{author}">{r(text)}</w:ins>'


def deleted(text, author="Ann"):
    return f'<w:del w:author="{author}"><w:r><w:delText>{text}</w:delText></w:r></w:del>'


def edge(kind, inner=""):
    return f'<w:r><w:fldChar w:fldCharType="{kind}">{inner}</w:fldChar></w:r>'


def code(text):
    return f"<w:r><w:instrText>{escape(text)}</w:instrText></w:r>"


def field(instruction, result=None, form=""):
    shown = "" if result is None else edge("separate") + r(result)
    return edge("begin", form and f"<w:ffData>{form}</w:ffData>") + code(instruction) + shown + edge("end")


def control(content, settings=""):
    return f"<w:sdt><w:sdtPr>{settings}</w:sdtPr><w:sdtContent>{content}</w:sdtContent></w:sdt>"


def picture(width, height):
    size = f'<wp:extent cx="{width * 12700}" cy="{height * 12700}"/>'
    inline = f'<wp:inline>{size}<a:graphic><a:blip r:embed="x"/></a:graphic></wp:inline>'
    return f"<w:r><w:drawing>{inline}</w:drawing></w:r>"


def text_box(content):
    box = f"<w:txbxContent>{content}</w:txbxContent>"
    return (
        f"<w:r><mc:AlternateContent><mc:Choice><w:drawing><wp:anchor>{box}</wp:anchor></w:drawing></mc:Choice>"
        f"<mc:Fallback><w:pict><v:shape>{box}</v:shape></w:pict></mc:Fallback></mc:AlternateContent></w:r>"
    )


def style(name, layout="", look="", based_on=""):
    base = based_on and tag("basedOn", based_on)
    return f'<w:style w:styleId="{name}">{base}<w:pPr>{layout}</w:pPr><w:rPr>{look}</w:rPr></w:style>'


def level(index, pattern, form="decimal", more="", start=1):
    settings = tag("start", start) + tag("numFmt", form) + more + tag("lvlText", pattern)
    return f'<w:lvl w:ilvl="{index}">{settings}</w:lvl>'


def definition(number, *content):
    return f'<w:abstractNum w:abstractNumId="{number}">{"".join(content)}</w:abstractNum>'


def use(number, of, overrides=""):
    return f'<w:num w:numId="{number}">{tag("abstractNumId", of)}{overrides}</w:num>'


def listed(index=0, number=1):
    return f"<w:numPr>{tag('ilvl', index)}{tag('numId', number)}</w:numPr>"


def item(text, index=0, number=1, more=""):
    return p(text, layout=listed(index, number) + more)


LEGAL = definition(
    7, level(0, "%1."), level(1, "%1.%2"), level(2, "(%3)", "lowerLetter"), level(3, "(%4)", "lowerRoman")
) + use(1, 7)
DELETED_MARK = '<w:rPr><w:del w:author="Ann"/></w:rPr>'
HIDDEN_MARK = "<w:rPr><w:vanish/></w:rPr>"
