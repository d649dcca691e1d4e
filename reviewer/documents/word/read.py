"""A Word file becomes a Document."""

import io
import zipfile

from lxml import etree

from reviewer.documents.document import Document
from reviewer.documents.errors import Unreadable
from reviewer.documents.flow import Paragraph
from reviewer.documents.sections import find_sections


def read_word(data: bytes, password: str | None = None) -> Document:
    try:
        xml = zipfile.ZipFile(io.BytesIO(data)).read("word/document.xml")
        root = etree.fromstring(xml, etree.XMLParser(resolve_entities=False))
    except (zipfile.BadZipFile, KeyError, etree.XMLSyntaxError) as error:
        raise Unreadable("The Word file is damaged.") from error
    lines = [line for p in root.iter("{*}p") if (line := "".join(t.text or "" for t in p.iter("{*}t")))]
    blocks, at = [], 0
    for line in lines:
        blocks.append(Paragraph(at, at + len(line)))
        at += len(line) + 2
    text = "\n\n".join(lines)
    return Document("docx", text, find_sections(text), blocks=tuple(blocks))
