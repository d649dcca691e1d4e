"""Text files. The text stays as it was typed, apart from its line endings."""

import re

from charset_normalizer import from_bytes

from reviewer.documents.document import Document
from reviewer.documents.errors import Unreadable
from reviewer.documents.flow import Paragraph
from reviewer.documents.sections import find_sections


def read_plain(data: bytes) -> Document:
    decoded = from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1.0).best()
    if decoded is None or "\0" in str(decoded):
        raise Unreadable("This is not a text file.")
    text = str(decoded).replace("\r\n", "\n").replace("\r", "\n")
    if not text.strip():
        raise Unreadable("The file is empty.")
    blocks = tuple(Paragraph(*line.span()) for line in re.finditer(r"[^\n]+", text) if line[0].strip())
    return Document("txt", text, find_sections(text), blocks=blocks)
