"""Reads a PDF into a Document."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial

import numpy as np
import pymupdf
from pymupdf import mupdf

from reviewer.documents import limits
from reviewer.documents.document import Document
from reviewer.documents.errors import Unreadable
from reviewer.documents.pages import Page
from reviewer.documents.pdf.annotations import blanks, read_annotations
from reviewer.documents.pdf.drawn import tick_boxes, without_struck
from reviewer.documents.pdf.hidden.screening import may_hide_text, styled_blocks
from reviewer.documents.pdf.hidden.set_apart import (
    remarks_for,
    unseen_warnings,
    without_annotated,
    without_unseen,
)
from reviewer.documents.pdf.hidden.visibility import Unseen, find_unseen, layer_without
from reviewer.documents.pdf.layer import Layer, page_layer
from reviewer.documents.pdf.layout.headers_and_footers import remove_headers_and_footers
from reviewer.documents.pdf.layout.page_layout import PageLayout, lay_out
from reviewer.documents.pdf.ligatures import mend_ligatures
from reviewer.documents.pdf.note_marks import with_note_marks_apart
from reviewer.documents.pdf.ocr.scans import complete
from reviewer.documents.pdf.omissions import unread_pages, unread_parts
from reviewer.documents.pdf.opening import DAMAGE, DAMAGED, open_pdf
from reviewer.documents.pdf.portfolio import embedded_files, is_portfolio
from reviewer.documents.pdf.text import write
from reviewer.documents.pdf.words import NO_WORDS, Box
from reviewer.documents.structure.sections import find_sections

# MuPDF skips what it cannot parse, and only notes the fact. These are the notes that mean lost content.
_LOSS = re.compile(
    "zlib error|flate|read error|premature end|syntax error|too many|content stream|non-page object"
    "|cannot (?:load|find|parse) (?:object|XObject|page)|page may not be correct|cannot decode|unknown filter"
)


Progress = Callable[[int, int], None]


@dataclass(frozen=True, slots=True)
class BesidesPages:
    protected: bool
    unread_parts: list[str]  # Warnings.
    inner_files: tuple[str, ...]


def read_pdf(data: bytes, password: str | None, ocr: bool, progress: Progress) -> Document:
    return assemble(*read_sheets(data, password, ocr, progress))


def read_sheets(
    data: bytes, password: str | None, ocr: bool, progress: Progress
) -> tuple[list[PageLayout], BesidesPages]:
    pdf, protected = open_pdf(data, password)
    with pdf:
        attachments: list[str] = []
        sheets = _read_pages(pdf, range(pdf.page_count), ocr, attachments, progress)
        try:
            parts = unread_parts(pdf, data, attachments)
            # They can stand in for the warning only if they are all that is missing, and need no password.
            is_listable = is_portfolio(pdf) and len(parts) == 1 and not (attachments or protected)
            inner_files = tuple(name for name, _ in embedded_files(pdf)) if is_listable else ()
        except DAMAGE as error:
            raise Unreadable(DAMAGED) from error
    progress(len(sheets), len(sheets))
    return sheets, BesidesPages(protected, parts, inner_files)


def read_some_sheets(
    data: bytes, password: str | None, indices: Sequence[int], progress: Progress
) -> list[PageLayout]:
    """Returns those pages, read with OCR."""
    with open_pdf(data, password)[0] as pdf:
        return _read_pages(pdf, indices, True, [], progress)


def assemble(sheets: list[PageLayout], rest: BesidesPages) -> Document:
    """Returns the pages as one text. It changes them."""
    limits.check_length(sum(map(_length, sheets)))
    mend_ligatures([sheet.words.texts for sheet in sheets])
    remove_headers_and_footers(sheets)
    text, pages, asides = write(sheets)
    missing = unread_pages(pages, [n for n, sheet in enumerate(sheets, 1) if sheet.lined_through])
    missing += rest.unread_parts
    return Document(
        "pdf",
        text,
        find_sections(text),
        pages,
        asides=asides,
        warnings=(*missing, *unseen_warnings(sheets)),
        unread=bool(missing),
        protected=rest.protected,
        unread_parts=bool(rest.unread_parts),
        inner_files=rest.inner_files,
    )


def _read_pages(
    pdf: pymupdf.Document, indices: Sequence[int], ocr: bool, attachments: list[str], progress: Progress
) -> list[PageLayout]:
    sheets, length = [], 0
    for done, index in enumerate(indices):
        alive = partial(progress, done, len(indices))
        alive()
        try:
            sheet = _read_page(pdf, index, ocr, attachments, alive)
        except DAMAGE:
            sheet = PageLayout(612, 792, "unread", NO_WORDS, [])
        length += _length(sheet)
        limits.check_length(length)
        lay_out(sheet)
        sheets.append(sheet)
    pymupdf.TOOLS.store_shrink(100)
    return sheets


def _length(sheet: PageLayout) -> int:
    return len(sheet.words.text)


def glimpse_pdf(data: bytes, password: str | None) -> Document:
    """Returns a Document with only the sizes of the pages, which take no time to find."""
    pdf, protected = open_pdf(data, password)
    spans = np.empty((0, 2), np.int32)
    with pdf:
        try:
            pages = tuple(Page(0, 0, *_area(page)[2:], "text", spans, NO_WORDS.boxes) for page in pdf.pages())
        except DAMAGE as error:
            raise Unreadable(DAMAGED) from error
    return Document("pdf", "", pages=pages, protected=protected)


def _area(page: pymupdf.Page) -> Box:
    bounds = mupdf.fz_bound_page(page.this)
    return 0, 0, max(bounds.x1, 1), max(bounds.y1, 1)


def _read_page(
    pdf: pymupdf.Document, index: int, ocr: bool, attachments: list[str], alive: Callable[[], None]
) -> PageLayout:
    pymupdf.TOOLS.reset_mupdf_warnings()
    page = pdf[index]
    area = _area(page)
    layer = page_layer(page, area)
    damaged = _LOSS.search(pymupdf.TOOLS.mupdf_warnings())
    annotations = read_annotations(page, area)
    attachments += annotations.attachments
    layer, unseen = _seen_layer(page, area, layer)

    layer.pictures += [box for _, box in annotations.pictures]
    draw = cache(partial(_drawn, page, [stamp for stamp, _ in annotations.pictures]))
    reading = complete(draw, area, layer, ocr, alive)
    own, struck = without_struck(replace(layer, words=reading.own))
    found, annotated = without_annotated(page, reading.found)
    words, state = own + found, reading.state
    unseen += annotated
    words += tick_boxes(layer, draw) + blanks(annotations.empty_fields, words)
    typed_on, unseen = without_unseen(annotations.words, unseen)
    words += typed_on
    if state != "pending" and (damaged or (layer.pictures and _LOSS.search(pymupdf.TOOLS.mupdf_warnings()))):
        state = "unread"
    elif state == "blank" and words:
        state = "text"
    if layer.pictures:
        pymupdf.TOOLS.store_shrink(100 if state == "ocr" else 20)  # Or decoded scans would pile up.
    return PageLayout(
        area[2],
        area[3],
        state,
        words,
        remarks_for(unseen, annotations.remarks + struck),
        drawn_in_order=len(own),
        lined_through=reading.lined_through,
        left_out=frozenset(each.reason for each in unseen if not each.repeated),
    )


def _seen_layer(page: pymupdf.Page, area: Box, layer: Layer) -> tuple[Layer, list[Unseen]]:
    """Returns the page's text as a person sees it, and what was left out."""
    blocks = styled_blocks(page, layer)
    unseen, count = find_unseen(page) if may_hide_text(page, layer, blocks) else ([], 0)
    if unseen:
        layer = layer_without(page, area, unseen, count)
    layer.words = with_note_marks_apart(layer.words, blocks)
    return layer, unseen


def _drawn(page: pymupdf.Page, stamps: list[mupdf.PdfAnnot]) -> pymupdf.DisplayList:
    """Returns the page's display list, with its stamps but no other annotation, whose words are known."""
    drawn = mupdf.FzDisplayList(mupdf.fz_bound_page(page.this))
    device = mupdf.fz_new_list_device(drawn)
    try:
        mupdf.fz_run_page_contents(page.this, device, mupdf.FzMatrix(), mupdf.FzCookie())
        for stamp in stamps:
            mupdf.pdf_run_annot(stamp, device, mupdf.FzMatrix(), mupdf.FzCookie())
    finally:
        mupdf.fz_close_device(device)
    return pymupdf.DisplayList(drawn)
