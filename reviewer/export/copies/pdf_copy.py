"""A PDF with highlight annotations added after its last byte, so that nothing in it changes."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from datetime import UTC
from functools import cache
from itertools import pairwise

import numpy as np
import pymupdf
from pymupdf import mupdf

from reviewer.documents.document import Document
from reviewer.documents.errors import Unreadable
from reviewer.documents.page_lines import direction, line_starts
from reviewer.documents.pages import Page
from reviewer.documents.pdf.opening import DAMAGE, open_pdf
from reviewer.export.copies.annotations import Annotation
from reviewer.export.copies.pdf_saving import is_reader_extended, is_signed, to_bytes
from reviewer.export.wording import LEGEND, SOFTWARE, legible

SIGNED = (
    "The original is digitally signed. The highlights were added after the signed version, which is still "
    "intact inside the copy. A PDF viewer will say that the file has changed since it was signed, and may "
    "call the signature invalid if the signer allowed no comments. Rely on the original as the signed one."
)
SIGNED_AND_DAMAGED = (
    "The original is digitally signed, but is damaged and had to be rewritten. The signature is not valid "
    "in the copy. Rely on the original as the signed one."
)
READER_EXTENDED = (
    "The original has extra features switched on for Adobe Reader, such as signing or saving a form. Reader "
    "may say that the copy has changed and that they are no longer available. Use the original for those."
)
_UNREAD = "This page was not read, or not in full. A lack of highlights here says nothing."
_KEY = "Green: accepted.  Red: flagged.  Yellow: undecided suggestion by software."
_COLOURS = {
    "accepted": (0.76, 0.95, 0.8),
    "flagged": (1, 0.72, 0.82),
    "undecided": (1, 0.97, 0.76),
    "plain": (1, 0.92, 0.4),
}
_LEADING = 0.08  # Of a line's height, left clear on either side so that close lines do not overlap.
_SHARPNESS = 6  # Pixels to the point, of a banner.


def annotate_pdf(
    data: bytes, password: str | None, document: Document, annotations: Sequence[Annotation], preface: str
) -> tuple[bytes, list[str]]:
    """Returns the annotated PDF, and notes for the lawyer. With no `preface`, it has only highlights."""
    pdf, _ = open_pdf(data, password)
    with pdf:
        try:
            signed = is_signed(pdf)
            banners = _Banners(pdf)
            by_page = _by_page(document, annotations)
            for index, page in enumerate(document.pages[: pdf.page_count]):
                unread = page.state in ("unread", "pending")
                if not (preface or by_page[index]):
                    continue
                try:
                    sheet = mupdf.pdf_load_page(pymupdf._as_pdf_document(pdf), index)
                except DAMAGE:
                    if unread:  # The preface names it.
                        continue
                    raise
                for annotation, quads in _quads(page, by_page[index]):
                    _highlight(sheet, annotation, quads)
                if preface:
                    banners.add(sheet, page, _UNREAD if unread else _KEY)
                if preface and not index:
                    _sticky_note(sheet, "\n\n".join([preface, *_signature_note(pdf, signed)]))
            return to_bytes(pdf, rewrite=False), _signature_note(pdf, signed)
        except DAMAGE as error:
            raise Unreadable("The PDF is too damaged to take highlights.") from error


def _signature_note(pdf: pymupdf.Document, signed: bool) -> list[str]:
    notes = [SIGNED if pdf.can_save_incrementally() else SIGNED_AND_DAMAGED] * signed
    return notes + [READER_EXTENDED] * is_reader_extended(pdf)


def _by_page(document: Document, annotations: Sequence[Annotation]) -> list[list[Annotation]]:
    pages: list[list[Annotation]] = [[] for _ in document.pages]
    # The lawyer's go on last, so that they are the ones a click finds.
    for annotation in sorted(annotations, key=lambda each: (each.tone != "undecided", each.start)):
        first, last = document.page_at(annotation.start) or 1, document.page_at(annotation.end - 1) or 1
        for index in range(first - 1, last):
            pages[index].append(annotation)
    return pages


def _quads(page: Page, annotations: list[Annotation]) -> Iterator[tuple[Annotation, list[mupdf.FzQuad]]]:
    """Returns a box for each line of each annotation that has words on the page."""
    if not (annotations and len(page.spans)):
        return
    axis, backward = direction(page)
    cuts = line_starts(page, axis, backward)
    starts, ends = page.spans.T.tolist()
    for annotation in annotations:
        first, after = bisect_right(ends, annotation.start), bisect_left(starts, annotation.end)
        if first < after:
            edges = [first, *cuts[bisect_right(cuts, first) : bisect_left(cuts, after)], after]
            yield annotation, [_quad(page, a, b, axis + 2 * backward) for a, b in pairwise(edges)]


def _quad(page: Page, first: int, after: int, turns: int) -> mupdf.FzQuad:
    """Returns a box's corners, turned with the words: viewers draw a highlight along its first edge."""
    boxes = page.boxes[first:after]
    box = np.concatenate((boxes[:, :2].min(0), boxes[:, 2:].max(0)))
    if page.state != "ocr":  # One sign from a tall font would spread the highlight over the next line.
        across = slice(1 - turns % 2, None, 2)
        low, high = np.median(boxes[:, across], axis=0)
        box[across] = low + _LEADING * (high - low), high - _LEADING * (high - low)
    left, top, right, bottom = box.tolist()
    corners = [(left, top), (right, top), (right, bottom), (left, bottom)]
    one, two, three, four = corners[turns:] + corners[:turns]
    return mupdf.fz_make_quad(*one, *two, *four, *three)


def _highlight(sheet: mupdf.PdfPage, annotation: Annotation, quads: list[mupdf.FzQuad]) -> None:
    highlight = mupdf.pdf_create_annot(sheet, mupdf.PDF_ANNOT_HIGHLIGHT)
    for quad in quads:
        mupdf.pdf_add_annot_quad_point(highlight, quad)
    mupdf.pdf_set_annot_color(highlight, _COLOURS[annotation.tone])
    _describe(highlight, annotation.text, annotation.author)
    if annotation.when:
        when = f"D:{annotation.when.astimezone(UTC):%Y%m%d%H%M%S}Z"
        mupdf.pdf_dict_puts(mupdf.pdf_annot_obj(highlight), "M", mupdf.pdf_new_text_string(when))
    mupdf.pdf_update_annot(highlight)


def _sticky_note(sheet: mupdf.PdfPage, text: str) -> None:
    annotation = mupdf.pdf_create_annot(sheet, mupdf.PDF_ANNOT_TEXT)
    mupdf.pdf_set_annot_rect(annotation, mupdf.FzRect(8, 8, 24, 24))
    _describe(annotation, text, SOFTWARE)
    mupdf.pdf_update_annot(annotation)


def _describe(annotation: mupdf.PdfAnnot, text: str, author: str) -> None:
    mupdf.pdf_set_annot_contents(annotation, legible(text))
    if author:
        mupdf.pdf_set_annot_author(annotation, legible(author))


class _Banners:
    """The legend at the head of each page. It is a picture of words, and so no part of the page's text."""

    def __init__(self, pdf: pymupdf.Document) -> None:
        self._pdf = pdf
        self._form = cache(self._make_form)

    def add(self, sheet: mupdf.PdfPage, page: Page, second_line: str) -> None:
        area, to_display = mupdf.FzRect(), mupdf.FzMatrix()
        mupdf.pdf_page_transform(sheet, area, to_display)
        to_file = ~pymupdf.Matrix(to_display)
        form, width, height = self._form(second_line, tuple(to_file)[:4])
        scale = page.width / 612
        left = (page.width - width * scale) / 2
        box = pymupdf.Rect(left, 7 * scale, page.width - left, (7 + height) * scale) * to_file
        number = self._new(
            f"<</Type/Annot/Subtype/Watermark/F 4/Rect[{_numbers(box)}]/AP<</N {form} 0 R>>"
            f"/Contents{pymupdf.get_pdf_str(LEGEND + '. ' + second_line)}>>"
        )
        annotations = mupdf.pdf_dict_gets(sheet.obj(), "Annots")
        # Pages can share one list, so this page gets its own.
        own = mupdf.pdf_copy_array(annotations) if mupdf.pdf_is_array(annotations) else None
        own = own or mupdf.pdf_new_array(sheet.doc(), 1)
        mupdf.pdf_array_push(own, mupdf.pdf_new_indirect(sheet.doc(), number, 0))
        mupdf.pdf_dict_puts(sheet.obj(), "Annots", own)

    def _make_form(self, second_line: str, turn: tuple[float, ...]) -> tuple[int, float, float]:
        ink = _lettering(second_line)
        height, width = ink.shape
        picture = self._new(
            "<</Type/XObject/Subtype/Image/ImageMask true/BitsPerComponent 1"
            f"/Width {width}/Height {height}>>",
            np.packbits(~ink, axis=1).tobytes(),
        )
        form = self._new(
            f"<</Type/XObject/Subtype/Form/BBox[0 0 {width} {height}]/Matrix[{_numbers(turn)} 0 0]"
            f"/Resources<</XObject<</Legend {picture} 0 R>>>>>>",
            f"0.7 0.15 0.12 rg {width} 0 0 {-height} 0 {height} cm /Legend Do".encode(),
        )
        return form, width / _SHARPNESS, height / _SHARPNESS

    def _new(self, source: str, stream: bytes = b"") -> int:
        number = self._pdf.get_new_xref()
        self._pdf.update_object(number, source)
        if stream:
            self._pdf.update_stream(number, stream)
        return number


def _numbers(values: Sequence[float]) -> str:
    return " ".join(f"{value:.3f}" for value in values)


@cache
def _lettering(second_line: str) -> np.ndarray:
    with pymupdf.open() as scrap:
        page = scrap.new_page(width=420, height=18)
        writer = pymupdf.TextWriter(page.rect)
        for words, name, size, base in ((LEGEND, "hebo", 7.5, 7), (second_line, "helv", 7, 15.5)):
            font = pymupdf.Font(name)
            writer.append(((420 - font.text_length(words, size)) / 2, base), words, font, size)
        writer.write_text(page)
        pixels = page.get_pixmap(dpi=72 * _SHARPNESS, colorspace=pymupdf.csGRAY)
    return np.frombuffer(pixels.samples, np.uint8).reshape(pixels.height, pixels.width) < 128
