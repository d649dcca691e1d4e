"""The files inside a PDF portfolio."""

import pymupdf
from pymupdf import mupdf

from reviewer.documents import limits
from reviewer.documents.errors import Unreadable
from reviewer.documents.pdf.annotations import string_at
from reviewer.documents.pdf.opening import DAMAGE, DAMAGED, open_pdf


def catalogue(pdf: pymupdf.Document) -> mupdf.PdfObj:
    return mupdf.pdf_dict_gets(mupdf.pdf_trailer(mupdf.pdf_document_from_fz_document(pdf.this)), "Root")


def is_portfolio(pdf: pymupdf.Document) -> bool:
    return bool(mupdf.pdf_dict_gets(catalogue(pdf), "Collection").m_internal)


def embedded_files(pdf: pymupdf.Document) -> list[tuple[str, mupdf.PdfObj]]:
    """Returns the name and the stream of each file that is attached to the PDF as a whole."""
    root = catalogue(pdf)
    if not mupdf.pdf_dict_getp(root, "Names/EmbeddedFiles").m_internal:
        return []
    files = mupdf.pdf_load_name_tree(mupdf.pdf_get_bound_document(root), mupdf.pdf_new_name("EmbeddedFiles"))
    entries = (mupdf.pdf_dict_get_val(files, i) for i in range(mupdf.pdf_dict_len(files)))
    return [(string_at(x, "UF") or string_at(x, "F"), mupdf.pdf_dict_getp(x, "EF/F")) for x in entries]


def unpack_portfolio(data: bytes) -> list[tuple[str, bytes | None]]:
    """Returns each file's name and bytes. Together they may be as large as one file. Raises Unreadable."""
    pdf, _ = open_pdf(data, None)
    files: list[tuple[str, bytes | None]] = []
    size = 0
    with pdf:
        try:
            for name, stream in embedded_files(pdf):
                if not mupdf.pdf_is_stream(stream):
                    files.append((name, None))
                    continue
                # Measured without being kept, since the size that it states may be wrong.
                size += mupdf.fz_skip(mupdf.pdf_open_stream(stream), limits.FILE_BYTES + 1)
                limits.check_size(size)
                files.append((name, pdf.xref_stream(mupdf.pdf_to_num(stream))))
        except DAMAGE as error:
            raise Unreadable(DAMAGED) from error
    return files
