"""Tells quickly whether a page may hold text that cannot be seen. Finding it means drawing the page."""

from functools import lru_cache
from operator import itemgetter
from typing import Any

import numpy as np
import pymupdf
from pymupdf import mupdf

from reviewer.documents.colours import SMALLEST_LEGIBLE
from reviewer.documents.pdf.annotations import marked_boxes, shown_annotations
from reviewer.documents.pdf.hidden.devices import Run, draw
from reviewer.documents.pdf.layer import MOST_DRAWINGS, Layer, count_characters, text_page
from reviewer.documents.pdf.words import Box

_EVERYWHERE = (-1e5, -1e5, 1e5, 1e5)
_VECTORS = mupdf.FZ_STEXT_COLLECT_VECTORS | mupdf.FZ_STEXT_LAZY_VECTORS
_PAINTED = mupdf.FZ_STEXT_FILLED | mupdf.FZ_STEXT_STROKED
_DARK, _PALE, _ALIKE = 150, 200, 40  # Of 255.
_BATCH = 100  # Shapes that are compared with the text at once.
_STYLE = itemgetter("char_flags", "alpha", "size", "color")
_MOST_PIXELS = 8_000_000
_HARMLESS = ("Link", "Popup", "Text", "Underline", "Squiggly", "Caret", "FileAttachment")

Block = dict[str, Any]  # As in PyMuPDF's `extractDICT`.


def page_contents(page: pymupdf.Page) -> Run:
    return lambda device: mupdf.fz_run_page_contents(page.this, device, mupdf.FzMatrix(), mupdf.FzCookie())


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
    if _lacks_text(layer, "".join([span["text"] for _, span in spans])):
        return True
    own = len(spans)
    annotations = [(kind, each) for kind, each in shown_annotations(page) if kind not in _HARMLESS]
    if annotations:
        typed_on = text_page(run_annotations, page.this, _EVERYWHERE, 0).extractDICT()["blocks"]
        spans += [(len(blocks), span) for _, span in _spans(typed_on)]
    if not spans:
        return False
    styles = {_STYLE(span) for _, span in spans}
    if any(_is_faint(flags, alpha, size) for flags, alpha, size, _ in styles):
        return True
    shades = {_lightness(colour) for *_, colour in styles}
    if max(shades) > _PALE:
        pale = [(order, span) for order, span in spans if _lightness(span["color"]) > _PALE]
        if not _on_dark_shading(page, blocks, pale):
            return True
    boxes = [box for _, each in annotations for box in marked_boxes(each)]
    shapes = [
        (order, block)
        for order, block in enumerate(blocks)
        if block["type"] == mupdf.FZ_STEXT_BLOCK_VECTOR and not _is_rule_or_frame(block)
        # Many files paint the paper first.
        if order > spans[0][0] or any(abs(shade - _lightness(block["color"])) < _ALIKE for shade in shades)
    ]
    if not (shapes or boxes or layer.pictures):
        return False
    table = np.array([(*span["bbox"], order, _lightness(span["color"])) for order, span in spans], np.float32)
    table[table[:, 5] > _PALE, 5] = np.inf  # What lies under these is already known to differ from them.
    if any(_overlaps(table[:own], box).any() for box in layer.pictures + boxes) or _any_overlap(boxes):
        return True
    return any(_may_hide(shapes[start : start + _BATCH], table) for start in range(0, len(shapes), _BATCH))


def _lacks_text(layer: Layer, everything: str) -> bool:
    """Returns whether text is clipped away, off the page or in a layer that is off."""
    # A count that errs high settles most pages, and is the quicker.
    if len(everything) - everything.count(" ") - everything.count("\xa0") <= layer.characters:
        return False
    return count_characters(everything) > count_characters(layer.text.extractText())


def _spans(blocks: list[Block]) -> list[tuple[int, Block]]:
    """Returns each span of text, after the place of its block."""
    return [
        (order, span)
        for order, block in enumerate(blocks)
        for line in block.get("lines", ())
        for span in line["spans"]
        if not span["text"].isspace()
    ]


def _is_faint(flags: int, alpha: int, size: float) -> bool:
    unpainted = flags & mupdf.FZ_STEXT_CLIPPED or not flags & _PAINTED
    return bool(unpainted or alpha < 128 or size < SMALLEST_LEGIBLE)


def _on_dark_shading(page: pymupdf.Page, blocks: list[Block], spans: list[tuple[int, Block]]) -> bool:
    """Returns whether every span lies on a dark rectangle, as the white headings of a table do."""
    shading = np.array(
        [
            (*block["bbox"], order)
            for order, block in enumerate(blocks)
            if block["type"] == mupdf.FZ_STEXT_BLOCK_VECTOR
            and block["isrect"]
            and not block["stroked"]
            and _lightness(block["color"]) < _DARK
        ]
    ).reshape(-1, 5)
    boxes = []
    for order, span in spans:
        left, top, right, bottom = span["bbox"]
        inset = 0.2 * min(right - left, bottom - top)
        boxes.append(box := (left + inset, top + inset, right - inset, bottom - inset))
        holds = (shading[:, :2] <= box[:2]).all(axis=1) & (shading[:, 2:4] >= box[2:]).all(axis=1)
        # Typed-on text comes after all the blocks, and may have a fill of its own.
        if order == len(blocks) or not (holds & (shading[:, 4] < order)).any():
            return False
    # A rectangle may be clipped, masked or clear, so the picture has the last word.
    area = pymupdf.Rect(*np.min(boxes, axis=0)[:2], *np.max(boxes, axis=0)[2:])
    if area not in page.rect or area.get_area() > _MOST_PIXELS:
        return False
    pixels, (x, y) = draw(page_contents(page), (area.x0, area.y0, area.x1, area.y1), 1)
    corners = (np.array(boxes) - (x, y, x, y)).round().astype(int)
    grounds = (pixels[top:bottom, left:right, 1] < _DARK + 50 for left, top, right, bottom in corners)
    return all(dark.size and dark.mean() > 0.5 and dark.any(axis=0).mean() > 0.9 for dark in grounds)


def _any_overlap(boxes: list[Box]) -> bool:
    table = np.array(boxes, np.float32)
    return len(boxes) > 1 and any(_overlaps(table, box).sum() > 1 for box in boxes)


def _is_rule_or_frame(shape: Block) -> bool:
    left, top, right, bottom = shape["bbox"]
    thickness = min(right - left, bottom - top)
    return bool(thickness < 2.5 or (thickness > 30 and shape["stroked"] and shape["isrect"]))


def _may_hide(shapes: list[tuple[int, Block]], table: np.ndarray) -> bool:
    rows = [(*shape["bbox"], order, _lightness(shape["color"])) for order, shape in shapes]
    columns = np.array(rows, np.float32).T[..., None]
    # Shading comes before its text, and differs from it.
    suspect = (table[:, 4] < columns[4]) | (np.abs(table[:, 5] - columns[5]) < _ALIKE)
    return bool((suspect & _overlaps(table, columns)).any())


def _overlaps(table: np.ndarray, box: Box | np.ndarray) -> np.ndarray:
    """Returns which spans have a good part of their height, and some of their length, in the box.

    Given a column of numbers for each edge, it returns a row for each box.
    """
    across = np.minimum(table[:, 2], box[2]) - np.maximum(table[:, 0], box[0])
    down = np.minimum(table[:, 3], box[3]) - np.maximum(table[:, 1], box[1])
    height = np.minimum(table[:, 2] - table[:, 0], table[:, 3] - table[:, 1])
    return np.asarray(np.minimum(across, down) > 0.25 * height)


@lru_cache(maxsize=256)
def _lightness(colour: int) -> float:
    return 0.3 * (colour >> 16 & 255) + 0.59 * (colour >> 8 & 255) + 0.11 * (colour & 255)
