"""Reads a Word file into a Document."""

from dataclasses import replace
from pathlib import PurePosixPath

from reviewer.documents.document import Document
from reviewer.documents.errors import Unreadable
from reviewer.documents.kinds import PICTURE_SUFFIXES
from reviewer.documents.word.compose import Composition
from reviewer.documents.word.file import WordFile
from reviewer.documents.word.package import TOO_DEEP, Allowance
from reviewer.documents.word.password import decrypt, is_encrypted
from reviewer.documents.word.to_document import notable_things, to_document

_SHAPES = (b":wsp>", b":rect ", b":roundrect ", b":oval ")


def read_word(data: bytes, password: str | None = None) -> Document:
    """Returns the Document, with tracked changes accepted. Raises Unreadable or PasswordNeeded."""
    protected = is_encrypted(data)
    try:
        file = WordFile(decrypt(data, password) if protected else data, Allowance())
        written = Composition(file.read())
    except RecursionError:
        raise Unreadable(TOO_DEEP) from None
    if not (written.text or written.asides()):
        raise Unreadable("The Word file is empty.")
    document = to_document(written, "docx")
    pictures = () if protected else _pictures_for_ocr(file, written, document)
    return replace(document, protected=protected, inner_files=pictures)


def _pictures_for_ocr(file: WordFile, written: Composition, document: Document) -> tuple[str, ...]:
    """Returns the names of the pictures that may hold a clause, and that can be read as files."""
    parts = (thing.part for _, thing in notable_things(document, written.unread) if thing.what == "picture")
    names = tuple(dict.fromkeys(x for x in parts if PurePosixPath(x).suffix.lower() in PICTURE_SUFFIXES))
    markup = file.package.markup(file.main) if names else b""
    # A shape may be drawn over a picture to black out its words, and OCR would read what is under it.
    return () if any(shape in markup for shape in _SHAPES) else names
