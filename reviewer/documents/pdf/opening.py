"""Opens a PDF, or says why not."""

import pymupdf

from reviewer.documents import limits
from reviewer.documents.errors import PasswordNeeded, Unreadable

# What PyMuPDF raises over a damaged file or page.
DAMAGE = (pymupdf.mupdf.FzErrorBase, RuntimeError, ValueError, IndexError, AssertionError)

DAMAGED = "The PDF is damaged or incomplete."

pymupdf.TOOLS.mupdf_display_errors(False)


def open_pdf(data: bytes, password: str | None) -> tuple[pymupdf.Document, bool]:
    """Returns the PDF, and whether it took the password."""
    pymupdf.TOOLS.reset_mupdf_warnings()  # PyMuPDF would keep them all for ever.
    try:
        pdf = pymupdf.open(stream=data, filetype="pdf")
        protected = bool(pdf.needs_pass)
        if protected and not password:
            raise PasswordNeeded("The file needs a password.")
        if protected and not pdf.authenticate(password):
            raise PasswordNeeded("The password is not right.")
        pages = pdf.page_count if pdf.is_pdf else 0
    except DAMAGE as error:
        if "encryption handler" in f"{error} {error.__cause__}":
            raise Unreadable(
                "The PDF is locked by a certificate or rights management. Ask for an unlocked copy."
            ) from error
        raise Unreadable(DAMAGED) from error
    if not pages:
        raise Unreadable("The PDF has no pages. It is probably damaged or incomplete.")
    if pages > limits.PAGES:
        raise Unreadable(
            f"The PDF has {pages:,} pages, and the limit is {limits.PAGES:,}. Split it into smaller files."
        )
    return pdf, protected
