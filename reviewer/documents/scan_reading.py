"""Reads a file in steps, so that its scanned pages can be shared among processes and shown as they come.

Each function runs in a child. A page passes between them as bytes, which the parent need not unpack.
"""

import pickle
from collections.abc import Sequence
from dataclasses import dataclass

from reviewer.documents import limits
from reviewer.documents.document import Document
from reviewer.documents.kinds import PICTURE_SUFFIXES, kind_of
from reviewer.documents.read import ReportPages, marked_if_blank, read_document


@dataclass(frozen=True, repr=False)
class PartlyRead:
    """A PDF or a picture, with all but its scanned pages read."""

    sheets: list[bytes]  # One for each page.
    pending: list[int]  # The places of those that wait for OCR.
    rest: bytes  # What is known of the file besides its pages.
    converted: bytes | None  # A picture as a PDF.


def start_reading(
    data: bytes, name: str, password: str | None, progress: ReportPages
) -> Document | PartlyRead:
    """Returns the Document, unless it has scanned pages that `read_scanned_pages` is to read."""
    limits.check_size(len(data))
    kind, converted = kind_of(data), None
    if kind in PICTURE_SUFFIXES:
        from reviewer.documents.pdf.pictures import PictureFile

        if (picture := PictureFile(data)).page_count > 1 and not picture.is_cutting:
            converted = picture.to_pdf(progress)
    if kind != ".pdf" and not converted:
        return read_document(data, name, password, True, progress)
    from reviewer.documents.pdf.read import assemble, read_sheets

    sheets, rest = read_sheets(converted or data, password, False, progress)
    if pending := [index for index, sheet in enumerate(sheets) if sheet.state == "pending"]:
        return PartlyRead(list(map(pickle.dumps, sheets)), pending, pickle.dumps(rest), converted)
    return marked_if_blank(assemble(sheets, rest))


def read_scanned_pages(
    pdf: bytes, password: str | None, indices: Sequence[int], progress: ReportPages
) -> list[bytes]:
    from reviewer.documents.pdf.read import read_some_sheets

    return list(map(pickle.dumps, read_some_sheets(pdf, password, indices, progress)))


def put_together(sheets: Sequence[bytes], rest: bytes) -> Document:
    """Returns the Document as far as it has been read. Any other page is "pending"."""
    from reviewer.documents.pdf.read import assemble

    return marked_if_blank(assemble(list(map(pickle.loads, sheets)), pickle.loads(rest)))
