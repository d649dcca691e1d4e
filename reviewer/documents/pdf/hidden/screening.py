"""Tells quickly whether a page may hold text that cannot be seen. Finding it means drawing the page."""

from typing import Any

import numpy as np
import pymupdf
from pymupdf import mupdf

from reviewer.documents.colours import SMALLEST_LEGIBLE
from reviewer.documents.pdf.annotations import marked_boxes, shown_annotations
from reviewer.documents.pdf.layer import MOST_DRAWINGS, Layer, text_page
from reviewer.documents.pdf.words import Box

_EVERYWHERE = (-1e5, -1e5, 1e5, 1e5)
_VECTORS = mupdf.FZ_STEXT_COLLECT_VECTORS | mupdf.FZ_STEXT_LAZY_VECTORS
_PAINTED = mupdf.FZ_STEXT_FILLED | mupdf.FZ_STEXT_STROKED
_HARMLESS = ("Link", "Popup", "Text", "Underline", "Squiggly", "Caret", "FileAttachment")

Block = dict[str, Any]  # As in PyMuPDF's `extractDICT`.


def run_all_layers(page: mupdf.FzPage, device: mupdf.FzDevice, *_: object) -> None:
    """Plays the page's contents with the layers that are switched off."""
    source = mupdf.pdf_page_from_fz_page(page)
    mupdf.pdf_run_page_contents_with_usage(source, device, mupdf.FzMatrix(), None, mupdf.FzCookie())


def styled_blocks(page: pymupdf.Page, layer: Layer) -> list[Block]:
    """Returns the page's drawings and all its styled text, clipped or not, in the order of painting."""
    flags = _VECTORS if len(layer.drawings) < MOST_DRAWINGS else 0
    return list(text_page(run_all_layers, page.this, _EVERYWHERE, flags).extractDICT()["blocks"])


def run_annotations(page: mupdf.FzPage, device: mupdf.FzDevice, *_: object) -> None:
    for run in (mupdf.fz_run_page_annots, mupdf.fz_run_page_widgets):
        run(page, device, mupdf.FzMatrix(), mupdf.FzCookie())


def may_hide_text(page: pymupdf.Page, layer: Layer, blocks: list[Block]) -> bool:
    spans = _spans(blocks)
    # Text that is clipped away, off the page or in a layer that is off is missing from the layer.
    if _length("".join(span["text"] for _, span in spans)) > _length(layer.text.extractText()):
        return True
    own = len(spans)
    annotations = [(kind, each) for kind, each in shown_annotations(page) if kind not in _HARMLESS]
    if annotations:
        typed_on = text_page(run_annotations, page.this, _EVERYWHERE, 0).extractDICT()["blocks"]
        spans += [(len(blocks), span) for _, span in _spans(typed_on)]
    if not spans:
        return False
    if any(_is_faint(span) for _, span in spans):
        return True
    table = np.array([(*span["bbox"], order, _lightness(span["color"])) for order, span in spans], np.float32)
    boxes = [box for _, each in annotations for box in marked_boxes(each)]
    if any(_overlaps(table[:own], box).any() for box in layer.pictures + boxes) or _any_overlap(boxes):
        return True
    shapes = (
        (order, block) for order, block in enumerate(blocks) if block["type"] == mupdf.FZ_STEXT_BLOCK_VECTOR
    )
    return any(_may_hide(shape, order, table) for order, shape in shapes)


def _spans(blocks: list[Block]) -> list[tuple[int, Block]]:
    """Returns each span of text, after the place of its block."""
    return [
        (order, span)
        for order, block in enumerate(blocks)
        for line in block.get("lines", ())
        for span in line["spans"]
        if not span["text"].isspace()
    ]


def _is_faint(span: Block) -> bool:
    unpainted = span["char_flags"] & mupdf.FZ_STEXT_CLIPPED or not span["char_flags"] & _PAINTED
    pale = span["alpha"] < 128 or (span["color"] and _lightness(span["color"]) > 200)
    return bool(unpainted or pale or span["size"] < SMALLEST_LEGIBLE)


def _any_overlap(boxes: list[Box]) -> bool:
    table = np.array(boxes, np.float32)
    return len(boxes) > 1 and any(_overlaps(table, box).sum() > 1 for box in boxes)


def _may_hide(shape: Block, order: int, table: np.ndarray) -> bool:
    left, top, right, bottom = shape["bbox"]
    thickness = min(right - left, bottom - top)
    if thickness < 2.5 or (thickness > 30 and shape["stroked"] and shape["isrect"]):
        return False  # A rule or a frame.
    over = table[_overlaps(table, shape["bbox"])]
    # Shading comes before its text, and differs from it.
    return bool(((over[:, 4] < order) | (np.abs(over[:, 5] - _lightness(shape["color"])) < 40)).any())


def _overlaps(table: np.ndarray, box: Box) -> np.ndarray:
    """Returns which spans have a good part of their height, and some of their length, in the box."""
    across = np.minimum(table[:, 2], box[2]) - np.maximum(table[:, 0], box[0])
    down = np.minimum(table[:, 3], box[3]) - np.maximum(table[:, 1], box[1])
    height = np.minimum(table[:, 2] - table[:, 0], table[:, 3] - table[:, 1])
    return np.asarray(np.minimum(across, down) > 0.25 * height)


def _lightness(colour: int) -> float:
    return 0.3 * (colour >> 16 & 255) + 0.59 * (colour >> 8 & 255) + 0.11 * (colour & 255)


def _length(text: str) -> int:
    return len("".join(text.split()))
