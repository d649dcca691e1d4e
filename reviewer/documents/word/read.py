"""Reads a Word file into a Document."""

from dataclasses import replace

from reviewer.documents.document import Document
from reviewer.documents.errors import Unreadable
from reviewer.documents.word.compose import Composition
from reviewer.documents.word.file import WordFile
from reviewer.documents.word.package import TOO_DEEP, Allowance
from reviewer.documents.word.password import decrypt, is_encrypted
from reviewer.documents.word.to_document import to_document


def read_word(data: bytes, password: str | None = None) -> Document:
    """Returns the Document, with tracked changes accepted. Raises Unreadable or PasswordNeeded."""
    protected = is_encrypted(data)
    try:
        written = Composition(WordFile(decrypt(data, password) if protected else data, Allowance()).read())
    except RecursionError:
        raise Unreadable(TOO_DEEP) from None
    if not (written.text or written.asides()):
        raise Unreadable("The Word file is empty.")
    return replace(to_document(written, "docx"), protected=protected)
