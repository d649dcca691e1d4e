"""Writes a PDF to bytes with its password still on, and tells whether it is signed."""

import pymupdf
from pymupdf import mupdf


def is_signed(pdf: pymupdf.Document) -> bool:
    waiting = [mupdf.pdf_dict_getp(mupdf.pdf_trailer(pymupdf._as_pdf_document(pdf)), "Root/AcroForm/Fields")]
    seen = set()
    while waiting:
        fields = waiting.pop()
        for field in (mupdf.pdf_array_get(fields, n) for n in range(mupdf.pdf_array_len(fields))):
            if mupdf.pdf_is_array(mupdf.pdf_dict_getp(field, "V/ByteRange")):
                return True
            if (number := mupdf.pdf_to_num(field)) not in seen:  # A damaged form can be its own child.
                seen.add(number)
                waiting.append(mupdf.pdf_dict_gets(field, "Kids"))
    return False


def is_reader_extended(pdf: pymupdf.Document) -> bool:
    """Returns whether the file has a usage rights signature, which is in no form field."""
    return any(pdf.xref_get_key(pdf.pdf_catalog(), f"Perms/{key}")[0] != "null" for key in ("UR3", "UR"))


def to_bytes(pdf: pymupdf.Document, rewrite: bool) -> bytes:
    """Returns the file with its changes appended or, with `rewrite`, with only the objects still in use.

    PyMuPDF's own `save` appends only to a file on the disk, and takes the password off unless told not to.
    """
    options = mupdf.PdfWriteOptions()
    options.do_incremental = int(not rewrite and pdf.can_save_incrementally())
    options.do_garbage = 2 * rewrite
    options.do_compress = int(rewrite)
    options.do_encrypt = mupdf.PDF_ENCRYPT_KEEP
    options.do_preserve_metadata = 1
    source = pymupdf._as_pdf_document(pdf)
    source.m_internal.resynth_required = 0  # Or it would redraw the form fields and comments that are there.
    buffer = mupdf.fz_new_buffer(1 << 16)
    output = mupdf.FzOutput(buffer)
    try:
        mupdf.pdf_write_document(source, output, options)
    finally:
        output.fz_close_output()
    return mupdf.fz_buffer_extract(buffer)
