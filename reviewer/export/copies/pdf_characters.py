"""Takes chosen characters out of a PDF page's content, and leaves the others where they were."""

import re
from collections import defaultdict
from collections.abc import Sequence
from math import dist
from typing import Any

import pymupdf
from pymupdf import mupdf

from reviewer.documents.pdf.hidden.visibility import Unseen

_NEAR = 0.25  # Points between two positions of what is the same character.
# These match content only as MuPDF writes it, in ASCII and with every bracket in a string escaped.
_STRING = rb"\((?:\\.|[^\\)])*+\)|<[0-9a-fA-F]*+>"
_OPERATION = re.compile(
    rb"(?P<shown>%s|\[(?:%s|[-+.\d\s])*+\])\s*T[jJ]|%s|/(?P<font>[^\s/]++)\s[-+.\d]++\sTf|/[^\s/(<\[]++"
    rb"|(?P<state>\b[qQ]\b)" % (_STRING, _STRING, _STRING),
    re.DOTALL,
)
_BYTE = re.compile(rb"\\[0-7]{1,3}|\\.|.", re.DOTALL)


def rewrite_content(page: pymupdf.Page, unseen: Sequence[Unseen]) -> None:
    """Rewrites the page without those characters, and without the resources that it does not use."""
    sheet = pymupdf._as_pdf_page(page)
    # A form that several pages share may be seen on the others, so this page gets its own.
    _sanitize(sheet, None, ascii=int(bool(unseen)), instance_forms=int(bool(unseen)))
    if unseen:
        _split_strings(page.parent, sheet.obj(), page.get_contents()[0], set())
        _sanitize(sheet, _CharacterFilter(unseen, to_display(sheet)), instance_forms=1)


def to_display(sheet: mupdf.PdfPage) -> pymupdf.Matrix:
    matrix = mupdf.FzMatrix()
    mupdf.pdf_page_transform(sheet, mupdf.FzRect(), matrix)
    return pymupdf.Matrix(matrix)


def _sanitize(sheet: mupdf.PdfPage, characters: "_CharacterFilter | None", **how: int) -> None:
    options = pymupdf._make_PdfFilterOptions(recurse=1, sanitize=1, sopts=characters, **how)
    mupdf.pdf_filter_page_contents(sheet.doc(), sheet, options)


def _split_strings(pdf: pymupdf.Document, owner: mupdf.PdfObj, stream: int, done: set[int]) -> None:
    """Gives each character of a page or form, and of the forms in it, a string of its own.

    MuPDF 1.28 loses the width of a character that it removes from the middle of a string, which would
    move the rest of the line.
    """
    done.add(stream)
    fonts = [""]  # One for each saved graphics state.

    def split(string: re.Match[bytes]) -> bytes:
        font = mupdf.pdf_dict_gets(mupdf.pdf_dict_getp(owner, "Resources/Font"), fonts[-1])
        size = 2 if mupdf.pdf_to_name(mupdf.pdf_dict_gets(font, "Subtype")) == "Type0" else 1
        opening, inside, closing = string[0][:1], string[0][1:-1], string[0][-1:]
        codes = re.findall(b"..", inside) if opening == b"<" else _BYTE.findall(inside)
        return b"".join(opening + b"".join(codes[n : n + size]) + closing for n in range(0, len(codes), size))

    def rewrite(found: re.Match[bytes]) -> bytes:
        if shown := found["shown"]:
            inside = shown[1:-1] if shown.startswith(b"[") else shown
            return b"[%s]TJ" % re.sub(_STRING, split, inside, flags=re.DOTALL)
        if found["font"]:
            fonts[-1] = found["font"].decode("latin-1")
        elif found["state"] == b"q":
            fonts.append(fonts[-1])
        elif found["state"] and len(fonts) > 1:
            fonts.pop()
        return found[0]

    pdf.update_stream(stream, _OPERATION.sub(rewrite, pdf.xref_stream(stream)), compress=False)
    objects = mupdf.pdf_dict_getp(owner, "Resources/XObject")
    for form in (mupdf.pdf_dict_get_val(objects, n) for n in range(mupdf.pdf_dict_len(objects))):
        is_form = mupdf.pdf_to_name(mupdf.pdf_dict_gets(form, "Subtype")) == "Form"
        if is_form and mupdf.pdf_to_num(form) not in done:
            _split_strings(pdf, form, mupdf.pdf_to_num(form), done)


class _CharacterFilter(mupdf.PdfSanitizeFilterOptions2):
    """Drops the first character drawn at each position, and so keeps any that was typed over it."""

    def __init__(self, unseen: Sequence[Unseen], to_display: pymupdf.Matrix) -> None:
        super().__init__()
        self._to_display = to_display
        self._waiting: defaultdict[tuple[int, int], list[tuple[float, float]]] = defaultdict(list)
        for x, y in (origin for run in unseen for origin in run.origins):
            self._waiting[int(x), int(y)].append((x, y))
        self.use_virtual_text_filter()

    def text_filter(self, _context: Any, _codes: Any, _length: int, trm: Any, ctm: Any, *_: Any) -> int:
        placed = mupdf.ll_fz_concat(trm, ctm)
        x, y = pymupdf.Point(placed.e, placed.f) * self._to_display
        for cell in {(int(x + a), int(y + b)) for a in (-_NEAR, _NEAR) for b in (-_NEAR, _NEAR)}:
            for origin in self._waiting.get(cell, ()):
                if dist(origin, (x, y)) < _NEAR:
                    self._waiting[cell].remove(origin)
                    return 1
        return 0
