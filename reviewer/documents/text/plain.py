"""Text files. Unless it is HTML, the text stays as typed, apart from line endings and no-break spaces."""

import re

import chardet

from reviewer.documents import limits
from reviewer.documents.document import Document
from reviewer.documents.errors import Unreadable
from reviewer.documents.flow import Paragraph
from reviewer.documents.structure.sections import find_sections

_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")  # What Notepad saves.
# Any bytes pass for cp1252, and among English words chardet cannot tell the other code pages from it.
# Their letters then come out as no Western language writes: "Spó³ka" for "Spółka", "Ìîñêâà" for "Москва".
_NOT_WESTERN = re.compile(
    r"[a-zà-öø-ÿ][£¥¹³¼¾¿¡¯¤¦¨¸ˆ˜ƒ‚„Ÿ][a-zà-öø-ÿ]"  # A sign inside a word.
    r"|[À-ÖØ-öø-ÿ]{4}|[¡-¶¸-ÿ]{3}(?<=[À-ÿ][¡-¶¸-¿])[À-ÿ]|[ƒ‚].[ƒ‚]"  # Another alphabet.
    r"|[Øø][áéí]|[a-z]õ(?!e)|[a-z]ý[a-z]|\bÝ"  # Czech ř, Hungarian ő and Turkish ı.
)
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
        from reviewer.documents.text.sec_filing import read_markup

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


def decode(data: bytes) -> str:
    encoding = chardet.detect(data, include_encodings=_ENCODINGS, max_bytes=len(data) + 1)["encoding"]
    if encoding is None:
        raise Unreadable("It is not a text file.")
    try:
        text = data.decode(encoding)
    except UnicodeError:
        raise Unreadable("The text is damaged or in an unknown encoding. Save it as UTF-8.") from None
    if encoding == "Windows-1252" and (garbled := _NOT_WESTERN.search(text)):
        line = text.count("\n", 0, garbled.start()) + 1
        raise Unreadable(
            f"The text is in a code page other than Western European, so letters on line {line:,} would be "
            "misread. Open it in Word, choose its encoding, and save it as UTF-8 or DOCX."
        )
    return text.replace("\r\n", "\n").replace("\r", "\n")
