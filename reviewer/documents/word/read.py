"""A Word file becomes a Document."""

from dataclasses import replace

from reviewer.documents.document import Document
from reviewer.documents.errors import Unreadable
from reviewer.documents.sections import find_sections
from reviewer.documents.word.compose import Composition
from reviewer.documents.word.file import WordFile
from reviewer.documents.word.package import TOO_DEEP, Allowance
from reviewer.documents.word.password import decrypt, is_encrypted
from reviewer.documents.word.unread import report_unread

_NO_TEXT = "The file has no text apart from headers, comments, or hidden or deleted words."
_STRUCK = "Some words are struck through, but not as tracked changes. They are read as part of the contract."


def read_word(data: bytes, password: str | None = None) -> Document:
    """Tracked changes are read as if accepted. Raises Unreadable or PasswordNeeded."""
    protected = is_encrypted(data)
    try:
        written = Composition(WordFile(decrypt(data, password) if protected else data, Allowance()).read())
    except RecursionError:
        raise Unreadable(TOO_DEEP) from None
    text, asides = written.text, written.asides()
    if not (text or asides):
        raise Unreadable("The Word file is empty.")
    document = Document("docx", text, find_sections(text), blocks=written.blocks, asides=asides)
    warnings, unread = report_unread(document, written.unread)
    if not (text or unread):
        warnings.append(_NO_TEXT)
    if written.struck:
        warnings.append(_STRUCK)
    return replace(document, warnings=tuple(warnings), unread=unread or not text, protected=protected)
