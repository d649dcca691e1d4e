"""Text files. Unless it is HTML, the text stays as typed, apart from line endings and no-break spaces."""

import re

from reviewer.documents import limits
from reviewer.documents.document import Document
from reviewer.documents.errors import Unreadable
from reviewer.documents.flow import Paragraph
from reviewer.documents.structure.sections import find_sections
from reviewer.documents.text.decoding import decode

_PARAGRAPH = re.compile(r"^[^\S\n]*+\S.*+(?:\n[^\S\n]*+\S.*+)*+", re.MULTILINE)
_OPENING_TAG = re.compile(
    r"<(?:SEC-DOCUMENT|SEC-HEADER|SUBMISSION|DOCUMENT|TYPE|TEXT|!doctype html|html|head|body|div|p|font)"
    r"[\s>]",
    re.IGNORECASE,
)
_CLOSING_TAG = re.compile(r"</(?:SEC-DOCUMENT|DOCUMENT|TEXT|html|body|div|p|font)>", re.IGNORECASE)
_PREAMBLE = 500  # Characters. Filings may open with a title line or a signature block.


def read_plain(data: bytes) -> Document:
    text = decode(data)
    if not text.strip():
        raise Unreadable("The file is empty.")
    if _is_markup(text):
        from reviewer.documents.text.sec_filing import read_markup  # Loads lxml.

        return read_markup(text)
    limits.check_length(len(text))
    text = text.replace("\xa0", " ").replace("\u202f", " ")  # No-break spaces would defeat a search.
    blocks = tuple(Paragraph(*lines.span()) for lines in _PARAGRAPH.finditer(text))
    return Document("txt", text, find_sections(text), blocks=blocks)


def _is_markup(text: str) -> bool:
    """Returns whether the file is a web page or an SEC filing, not a text that only quotes some tags."""
    text = text.strip()
    opening = _OPENING_TAG.search(text, 0, _PREAMBLE)
    if opening is None:
        return False
    if opening.start() == 0:
        return _CLOSING_TAG.search(text) is not None or _OPENING_TAG.search(text, opening.end()) is not None
    last_line = text.removesuffix("-----END PRIVACY-ENHANCED MESSAGE-----").rstrip()[-20:]
    return last_line.endswith(">") and _CLOSING_TAG.search(last_line) is not None
