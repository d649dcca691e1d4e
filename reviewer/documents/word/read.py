"""A Word file becomes a Document."""

from dataclasses import replace
from typing import Literal

from reviewer.documents.document import Document
from reviewer.documents.errors import Unreadable
from reviewer.documents.structure.sections import find_sections
from reviewer.documents.word.compose import Composition
from reviewer.documents.word.file import WordFile
from reviewer.documents.word.package import TOO_DEEP, Allowance
from reviewer.documents.word.password import decrypt, is_encrypted
from reviewer.documents.word.unread import report_unread

_NO_TEXT = "The file has no text apart from headers, comments, or hidden or deleted words."
_STRUCK = "Some words are struck through, but not as tracked changes. They are read as part of the contract."
_INVISIBLE = (
    "Some words cannot be seen on the page: they are the colour of their background, or too small. "
    "They are shown apart as hidden text, and are not read as part of the contract."
)


def read_word(data: bytes, password: str | None = None) -> Document:
    """Tracked changes are read as if accepted. Raises Unreadable or PasswordNeeded."""
    protected = is_encrypted(data)
    try:
        written = Composition(WordFile(decrypt(data, password) if protected else data, Allowance()).read())
    except RecursionError:
        raise Unreadable(TOO_DEEP) from None
    if not (written.text or written.asides()):
        raise Unreadable("The Word file is empty.")
    return replace(to_document(written, "docx"), protected=protected)


def to_document(written: Composition, kind: Literal["docx", "txt"]) -> Document:
    """Returns composed paragraphs as a Document, with warnings about what was left out."""
    text, asides = written.text, written.asides()
    document = Document(kind, text, find_sections(text), blocks=written.blocks, asides=asides)
    warnings, unread = report_unread(document, written.unread)
    if not (text or unread):
        warnings.append(_NO_TEXT)
    if written.struck:
        warnings.append(_STRUCK)
    if written.has_invisible_words:
        warnings.append(_INVISIBLE)
    return replace(document, warnings=tuple(warnings), unread=unread or not text)
