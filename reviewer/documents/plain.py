"""Text files. The text stays as it was typed, apart from its line endings."""

import re

import chardet

from reviewer.documents import limits
from reviewer.documents.document import Document
from reviewer.documents.errors import Unreadable
from reviewer.documents.flow import Paragraph
from reviewer.documents.sections import find_sections

_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")  # What Notepad saves.
_PARAGRAPH = re.compile(r"^[^\S\n]*+\S.*+(?:\n[^\S\n]*+\S.*+)*+", re.MULTILINE)


def read_plain(data: bytes) -> Document:
    text = decode(data)
    if not text.strip():
        raise Unreadable("The file is empty.")
    limits.check_length(len(text))
    blocks = tuple(Paragraph(*lines.span()) for lines in _PARAGRAPH.finditer(text))
    return Document("txt", text, find_sections(text), blocks=blocks)


def decode(data: bytes) -> str:
    encoding = chardet.detect(data, include_encodings=_ENCODINGS, max_bytes=len(data) + 1)["encoding"]
    if encoding is None:
        raise Unreadable("It is not a text file.")
    try:
        return data.decode(encoding).replace("\r\n", "\n").replace("\r", "\n")
    except UnicodeError:
        raise Unreadable("The text is damaged or in an unknown encoding. Save it as UTF-8.") from None
