"""Says what a PDF holds that is not in its text."""

from collections.abc import Sequence
from itertools import groupby

import pymupdf
from pymupdf import mupdf

from reviewer.documents.document import ATTACHMENTS_NOT_READ
from reviewer.documents.pages import Page
from reviewer.documents.pdf.portfolio import catalogue, embedded_files


def unread_pages(pages: Sequence[Page], lined_through: Sequence[int]) -> list[str]:
    """Returns the warnings about pages. `lined_through` numbers the scans that show words struck out."""
    sentences = []
    if lined_through:
        verb, them = ("have", "them") if len(lined_through) > 1 else ("has", "it")
        sentences.append(
            f"{named_pages(list(lined_through))} {verb} lines through some words, which may have been read "
            f"as if they still stood. Check {them} by eye."
        )
    numbers = (number for number, page in enumerate(pages, 1) if page.state == "unread")
    if unread := sorted(set(numbers).difference(lined_through)):
        extent = " in full" if any(len(pages[number - 1].spans) for number in unread) else ""
        them = "them" if len(unread) > 1 else "it"
        sentences.append(f"{named_pages(unread)} could not be read{extent}. Check {them} by eye.")
    if pending := [number for number, page in enumerate(pages, 1) if page.state == "pending"]:
        verb = "are scanned and have" if len(pending) > 1 else "is scanned and has"
        sentences.append(f"{named_pages(pending)} {verb} not been read yet.")
    return sentences


def unread_parts(pdf: pymupdf.Document, data: bytes, attachments: list[str]) -> list[str]:
    """Returns warnings of attachments, XFA forms and a missing end. `attachments` are pinned to pages."""
    sentences = []
    root = catalogue(pdf)
    attachments = [*(name for name, _ in embedded_files(pdf)), *attachments]
    # Distiller attaches its own settings to some of the files that it makes.
    if names := [name or "unnamed" for name in attachments if not name.endswith(".joboptions")]:
        listed = ", ".join(names[:5]) + (f" and {len(names) - 5} more" if len(names) > 5 else "")
        sentences.append(f"{ATTACHMENTS_NOT_READ}: {listed}. Save them from a PDF viewer and add them.")
    if mupdf.pdf_dict_getp(root, "AcroForm/XFA").m_internal and (
        mupdf.pdf_to_bool(mupdf.pdf_dict_gets(root, "NeedsRendering"))
        or not mupdf.pdf_array_len(mupdf.pdf_dict_getp(root, "AcroForm/Fields"))
    ):
        sentences.append(
            "This PDF holds an XFA form, which was not read. Print it to PDF from Adobe Reader and add that."
        )
    if pdf.is_repaired and b"%%EOF" not in data[-2048:]:
        sentences.append(
            "The end of this file is missing, so pages or text may be too. Ask for another copy."
        )
    return sentences


def named_pages(numbers: list[int]) -> str:
    """Returns page numbers in words, as in "Pages 2, 5 to 9 and 12"."""
    parts = []
    for _, pairs in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0]):
        run = [str(number) for _, number in pairs]
        parts += run if len(run) < 3 else [f"{run[0]} to {run[-1]}"]
    listed = f"{', '.join(parts[:-1])} and {parts[-1]}" if len(parts) > 1 else parts[0]
    return f"Page{'s' if len(numbers) > 1 else ''} {listed}"
