"""Text files. The text stays as it was typed, apart from its line endings."""

import re

from charset_normalizer import from_bytes

from reviewer.documents import limits
from reviewer.documents.document import Document
from reviewer.documents.errors import Unreadable
from reviewer.documents.flow import Paragraph
from reviewer.documents.sections import find_sections

_PARAGRAPH = re.compile(r"^[^\S\n]*+\S.*+(?:\n[^\S\n]*+\S.*+)*+", re.MULTILINE)


def read_plain(data: bytes) -> Document:
    text = decode(data)
    if not text.strip():
        raise Unreadable("The file is empty.")
    limits.check_length(len(text))
    blocks = tuple(Paragraph(*lines.span()) for lines in _PARAGRAPH.finditer(text))
    return Document("txt", text, find_sections(text), blocks=blocks)


def decode(data: bytes) -> str:
    decoded = from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1.0).best()
    if decoded is None or "\0" in str(decoded):
        raise Unreadable("This is not a text file.")
    return str(decoded).replace("\r\n", "\n").replace("\r", "\n")
