"""Hands a file to its reader. The content decides, since files are often misnamed."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import PurePath

from reviewer.documents import limits
from reviewer.documents.document import Document
from reviewer.documents.errors import Unreadable
from reviewer.documents.kinds import TEXT_SUFFIXES, kind_of, why_not_read

ReportPages = Callable[[int, int], None]  # Pages done, and pages in all.
_NO_WORDS = "No words were found: every page seems to be blank. Check it by eye."


def no_progress(done: int, total: int) -> None:
    pass


def read_document(
    data: bytes, name: str, password: str | None = None, ocr: bool = True, progress: ReportPages = no_progress
) -> Document:
    """Returns the file as a Document. Raises Unreadable or PasswordNeeded.

    Without `ocr`, pages that need it are left "pending".
    A bad file can crash or hang a parser, so the application calls this in a child process.
    """
    if not data:
        raise Unreadable("The file is empty.")
    limits.check_size(len(data))
    suffix = PurePath(name).suffix.lower()
    kind = kind_of(data)
    # Each reader's libraries load only when a file needs them.
    if kind == ".pdf":
        from reviewer.documents.pdf.read import read_pdf

        document = read_pdf(data, password, ocr, progress)
        if not (document.text or document.unread) and all(page.state == "blank" for page in document.pages):
            return replace(document, warnings=(*document.warnings, _NO_WORDS), unread=True)
        return document
    if kind:
        from reviewer.documents.convert import convert_to_docx
        from reviewer.documents.word.read import read_word

        return read_word(data if kind == ".docx" else convert_to_docx(data, kind), password)
    if suffix in TEXT_SUFFIXES or not suffix:
        from reviewer.documents.text.plain import read_plain

        return read_plain(data)
    raise Unreadable(why_not_read(suffix))
