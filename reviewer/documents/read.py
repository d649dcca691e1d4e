"""Hands a file to its reader. The content decides, since files are often misnamed."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import PurePath

from reviewer.documents import limits
from reviewer.documents.document import Document
from reviewer.documents.errors import Unreadable
from reviewer.documents.kinds import (
    MAIL_SUFFIXES,
    PICTURE_SUFFIXES,
    TEXT_SUFFIXES,
    WEB_SUFFIXES,
    WORD_SUFFIXES,
    kind_of,
    why_not_read,
)

ReportPages = Callable[[int, int], None]  # Pages done, and pages in all.
_NO_WORDS = "No words were found: every page seems to be blank. Check it by eye."
_COARSE = "The writing in this picture is too small or blurred to be read reliably. Check it by eye."
_MISNAMED_MAIL = "It is an Outlook e-mail. End its name with .msg and add it again."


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

        return marked_if_blank(read_pdf(data, password, ocr, progress))
    if kind in PICTURE_SUFFIXES:
        return _read_picture(data, ocr, progress)
    if suffix in MAIL_SUFFIXES and kind in (None, ".msg"):
        from reviewer.documents.mail.read import read_mail

        return read_mail(data)
    if kind == ".msg":  # Attachments are listed by the suffix, so these would be missed.
        raise Unreadable(why_not_read(suffix) if suffix in WORD_SUFFIXES else _MISNAMED_MAIL)
    if kind:
        from reviewer.documents.convert import convert_to_docx
        from reviewer.documents.word.read import read_word

        if kind == ".docx":
            return read_word(data, password)
        # The pictures have names only in the converted file, which is not kept.
        return replace(read_word(convert_to_docx(data, kind), password), inner_files=())
    if suffix in TEXT_SUFFIXES or not suffix:
        from reviewer.documents.text.plain import read_plain

        return read_plain(data)
    if suffix in WEB_SUFFIXES:
        from reviewer.documents.text.decoding import decode
        from reviewer.documents.text.sec_filing import read_markup

        return read_markup(decode(data))
    raise Unreadable(why_not_read(suffix))


def _read_picture(data: bytes, ocr: bool, progress: ReportPages) -> Document:
    from reviewer.documents.pdf.pictures import MOST_IN_LOGO, PictureFile
    from reviewer.documents.pdf.read import read_pdf

    picture = PictureFile(data)
    document = read_pdf(picture.to_pdf(progress), None, ocr, progress)
    if not picture.is_cutting:
        return marked_if_blank(document)
    [page] = document.pages
    if page.state == "unread" and not page.lined_through and len(page.spans) <= MOST_IN_LOGO:
        # A logo may be saved at any size, and the rules that know one expect it small.
        small = read_pdf(PictureFile(data, as_logo=True).to_pdf(), None, ocr, progress)
        if not small.unread and len(small.pages[0].spans) <= MOST_IN_LOGO:
            document = replace(document, pages=(replace(page, state="ocr"),), warnings=(), unread=False)
    if not document.unread and picture.is_too_coarse(document):
        return replace(document, warnings=(*document.warnings, _COARSE), unread=True)
    return document  # A logo or a signature has no words to miss.


def marked_if_blank(document: Document) -> Document:
    if not (document.text or document.unread) and all(page.state == "blank" for page in document.pages):
        return replace(document, warnings=(*document.warnings, _NO_WORDS), unread=True)
    return document
