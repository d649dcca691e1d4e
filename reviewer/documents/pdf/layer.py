"""What a page's own content holds: its words, and where its pictures and drawings are."""

import math
import re
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pymupdf
from pymupdf import mupdf

from reviewer.documents.pdf import glyphs
from reviewer.documents.pdf.words import NO_WORDS, Box, PageWords

# Ligatures come apart by default. Lazy vectors keep an underline from cutting a word in two.
_TEXT = mupdf.FZ_STEXT_CLIP
_ALL = _TEXT | mupdf.FZ_STEXT_PRESERVE_IMAGES | mupdf.FZ_STEXT_COLLECT_VECTORS | mupdf.FZ_STEXT_LAZY_VECTORS
_EDGES = ("left", "top", "right", "bottom")
_WORD = np.dtype(
    [*((edge, "f4") for edge in _EDGES), ("text", "O"), ("block", "i4"), ("line", "i4"), ("place", "i4")]
)
MOST_DRAWINGS = 20_000  # A map can have millions.
_MAYBE_PICTURE = re.compile("[\uf020-\uf0ff]")
_LONE_PICTURES = frozenset("opqrx£ü")

# They move a box by about a point, and take a third of the time.
pymupdf.TOOLS.unset_quad_corrections(True)


@dataclass(slots=True)
class Layer:
    text: pymupdf.TextPage
    words: PageWords = NO_WORDS
    pictures: list[Box] = field(default_factory=list)
    drawings: list[Box] = field(default_factory=list)
    dpi: float = 0  # Of the largest picture.
    characters: int = 0  # In its words as the file has them.


def text_page(run: Any, source: Any, area: Box, flags: int = _TEXT) -> pymupdf.TextPage:
    """Returns a text page that, unlike PyMuPDF's own, is in the coordinates of the page as displayed."""
    text = mupdf.FzStextPage(mupdf.FzRect(*area))
    device = mupdf.fz_new_stext_device(text, mupdf.FzStextOptions(flags))
    try:
        run(source, device, mupdf.FzMatrix(), mupdf.FzCookie())
    finally:
        mupdf.fz_close_device(device)
    return pymupdf.TextPage(text)


def count_characters(text: str) -> int:
    """Counts the characters that are not white space."""
    return len("".join(text.split()))


def read_layer(text: pymupdf.TextPage) -> Layer:
    layer, angles, largest = Layer(text), [], 0.0
    block = text.this.m_internal.first_block
    while block:
        kind = block.type
        if kind == mupdf.FZ_STEXT_BLOCK_TEXT:
            # MuPDF starts a new block wherever the direction changes.
            line = mupdf.FzStextBlock(block).begin().m_internal
            direction = line.dir if line else None
            angles.append(math.degrees(math.atan2(direction.y, direction.x)) if direction else 0.0)
        elif kind == mupdf.FZ_STEXT_BLOCK_IMAGE:
            box = block.bbox
            layer.pictures.append((box.x0, box.y0, box.x1, box.y1))
            if (area := (box.x1 - box.x0) * (box.y1 - box.y0)) > 0.9 * largest:
                # Copiers save a page as coarse colours, with the writing in a fine picture or mask on top.
                image = mupdf.FzStextBlock(block).i_image().m_internal
                pixels = max(each.w * each.h for each in (image, image.mask) if each)
                layer.dpi = max(72 * math.sqrt(pixels / area), layer.dpi * (area < 1.1 * largest))
                largest = max(area, largest)
        elif len(layer.drawings) < MOST_DRAWINGS:
            box = block.bbox
            layer.drawings.append((box.x0, box.y0, box.x1, box.y1))
        block = block.next
    if found := text.extractWORDS():
        table = np.array(found, _WORD)
        turned = np.array(angles, np.float32)[table["block"]]  # Only blocks of text are numbered.
        boxes = np.stack([table[edge] for edge in _EDGES], axis=1)
        words = PageWords(table["text"].tolist(), np.clip(boxes, -1e6, 1e6), table["place"] == 0, turned)
        letters = "".join(words.texts)
        layer.characters = count_characters(letters)
        if not _LONE_PICTURES.isdisjoint(words.texts) or _MAYBE_PICTURE.search(letters):
            _add_tick_boxes(words, text)
        layer.words = glyphs.cleaned(words)
    return layer


def page_layer(page: pymupdf.Page, area: Box, run: Any = mupdf.fz_run_page_contents) -> Layer:
    return read_layer(text_page(run, page.this, area, _ALL))


def _add_tick_boxes(words: PageWords, text: pymupdf.TextPage) -> None:
    """Rewrites the letters that a symbol font shows as tick boxes. Looking up the fonts is slow."""
    for block in text.extractDICT()["blocks"]:
        for span in (span for line in block.get("lines", ()) for span in line["spans"]):
            font = re.sub(r"[^a-z\d]", "", span["font"].lower())
            pictures = next((table for name, table in glyphs.PICTURES.items() if name in font), None)
            if pictures and (codes := span["text"].strip()):
                shown = "".join(pictures.get(chr(ord(code) & 0xFF), code) for code in codes)
                left, top, right, bottom = span["bbox"]
                boxes = words.boxes
                touching = (boxes[:, 0] < right) & (boxes[:, 2] > left) & (boxes[:, 1] < (top + bottom) / 2)
                for i in np.flatnonzero(touching & (boxes[:, 3] > (top + bottom) / 2)):
                    if words.texts[i].startswith(codes) or not codes.isascii():
                        words.texts[i] = words.texts[i].replace(codes, shown, 1)
