"""Annotations that take away the words under them: redactions, strike-outs and opaque shapes."""

from functools import partial
from typing import Literal

import numpy as np
import pymupdf
from pymupdf import mupdf

from reviewer.documents.pdf.annotations import marked_boxes, shown_annotations
from reviewer.documents.pdf.hidden.devices import draw
from reviewer.documents.pdf.words import Box, Boxes, Mask, centred_in

Reason = Literal["redacted", "hidden", "struck"]
PAPER = 200  # Of 255. A cover darker than this is a redaction, and a paler one is a white-out.


def marked_out(page: pymupdf.Page, kind: Literal["Redact", "StrikeOut"]) -> list[Box]:
    """Returns the areas that annotations of one kind mark."""
    return [box for own, each in shown_annotations(page) if own == kind for box in marked_boxes(each)]


def under_annotations(page: pymupdf.Page, boxes: Boxes) -> dict[Reason, Mask]:
    """Returns which words annotations take away. It is for words read by OCR, which sees no annotations."""
    redacted, hidden = centred_in(boxes, marked_out(page, "Redact")), np.zeros(len(boxes), bool)
    for kind, annotation in shown_annotations(page):
        bounds = mupdf.fz_intersect_rect(mupdf.pdf_bound_annot(annotation), mupdf.fz_bound_page(page.this))
        area = (bounds.x0, bounds.y0, bounds.x1, bounds.y1)
        under = np.flatnonzero(centred_in(boxes, [area]))
        if kind == "Stamp" or not len(under):  # OCR is shown the stamps.
            continue
        pixels, corner = draw(partial(_run, annotation), area, 1, clear=True)
        for word in under:
            left, top, right, bottom = np.maximum(boxes[word] - corner * 2, 0).round().astype(int)
            cover = pixels[top:bottom, left:right]
            if cover.size and (cover[..., 3] > 245).mean() > 0.6:
                shade = np.median(cover[..., 1])
                if kind == "Highlight":  # It only tints what is under it, unless it is black.
                    redacted[word] |= np.median(cover[..., :3].max(axis=2)) < 40
                else:
                    (redacted if shade < PAPER else hidden)[word] = True
    struck = centred_in(boxes, marked_out(page, "StrikeOut"))
    return {"redacted": redacted, "hidden": hidden & ~redacted, "struck": struck & ~hidden & ~redacted}


def _run(annotation: mupdf.PdfAnnot, device: mupdf.FzDevice) -> None:
    mupdf.pdf_run_annot(annotation, device, mupdf.FzMatrix(), mupdf.FzCookie())
