"""Decides, for one page, whether its text layer is the whole story, and reads the rest by OCR."""

from collections.abc import Callable

import numpy as np
import pymupdf

from reviewer.documents.pdf import ink
from reviewer.documents.pdf.layer import Layer
from reviewer.documents.pdf.legibility import UNKNOWN, common_share, is_legible, legible_share, merit
from reviewer.documents.pdf.ocr import recognise
from reviewer.documents.pdf.sheet import State
from reviewer.documents.pdf.words import NO_WORDS, Box, Words, centred_in


_GLANCE = 1.25  # Pixels to the point, when only looking for writing.
_GLANCE_PIXELS = 1_500_000
# Amounts of writing, in square points of the edges of strokes. A word of 11-point type has about 60.
_A_WORD = 25
_SOME_WORDS = 250
_SOME_LINES = 2500


def complete(
    page: pymupdf.Page, area: Box, layer: Layer, typed: Words, ocr: bool, alive: Callable[[], None]
) -> tuple[Words, State]:
    """The page's own words, with any that OCR adds or mends. `typed` are those of its annotations."""
    covered = _share_covered(layer.pictures, area)
    trusted, doubted = _sort_out(layer.words, scanned=covered > 0.5)
    if not doubted and not _may_show_more(layer, covered):
        return trusted, "text" if trusted or typed else "blank"

    drawn, known = page.get_displaylist(), (trusted + typed).boxes
    glance = ink.view_of(drawn, min(_GLANCE, (_GLANCE_PIXELS / (area[2] * area[3])) ** 0.5), 0, known)
    marks = ink.strokes(glance)
    writing = marks.sum() / _GLANCE**2
    if writing < (_SOME_WORDS if len(trusted) > 30 and not doubted else _A_WORD):
        words = _without_unknown(layer.words)
        return words, "text" if words or typed else "blank"
    if not ocr:
        return (trusted if legible_share(doubted.texts) < 0.5 else layer.words), "pending"

    found = recognise(drawn, layer.dpi, ink.slant(marks), known, alive)
    if doubted and _is_better(doubted, found):
        trusted, found = layer.words, NO_WORDS
    elif legible_share(found.texts) < 0.6 or merit(found.texts) < 6:
        found = _clearest(found)
    words = trusted + found
    legible = np.array([is_legible(text) for text in words.texts], bool)
    for left, top, right, bottom in glance.from_page(words.boxes[legible]).tolist():
        marks[top:bottom, left:right] = False
    left_over = marks.sum() / _GLANCE**2
    # A logo or a signature is not worth a warning. Lines of something that may be writing are.
    if left_over > 0.5 * writing and left_over > (_SOME_LINES if words else _SOME_WORDS):
        return words, "unread"
    if doubted and not found and len(trusted) < len(layer.words) and left_over > 0.5 * writing:
        return words, "unread"
    return words, "ocr" if found else "text" if words or typed else "blank"


def _sort_out(words: Words, scanned: bool) -> tuple[Words, Words]:
    """Those that can be trusted, and the rest."""
    texts = words.texts
    # Over a scan they are someone else's OCR, which has to be good to be kept.
    if scanned and len(texts) > 15 and legible_share(texts) < 0.93:
        return NO_WORDS, words
    if common_share(texts) < 0.08 and legible_share(texts) < 0.6:
        return NO_WORDS, words
    if not UNKNOWN.search(words.text):
        return words, NO_WORDS
    unknown = np.array([bool(UNKNOWN.search(text)) and len(text) > 1 for text in texts])  # Not bullets.
    if unknown.mean() > 0.3:
        return NO_WORDS, words
    return words.only(~unknown), words.only(unknown)


def _is_better(layer: Words, found: Words) -> bool:
    """OCR wins a near tie only where the layer is known to have holes."""
    if legible_share(layer.texts) < 0.5 and UNKNOWN.search(layer.text):
        return False
    return merit(layer.texts) >= merit(found.texts) and (merit(layer.texts) > 0 or layer.texts == found.texts)


def _without_unknown(words: Words) -> Words:
    return words.only(
        np.array([not UNKNOWN.fullmatch(text[0]) or len(text) == 1 for text in words.texts], bool)
    )


def _clearest(words: Words) -> Words:
    """The lines that make sense, out of a reading that mostly does not."""
    keep = np.zeros(len(words), bool)
    bounds = [*np.flatnonzero(words.starts).tolist(), len(words)]
    for start, end in zip(bounds, bounds[1:], strict=False):
        line = words.texts[start:end]
        keep[start:end] = legible_share(line) > 0.7 and any(
            len(text) > 3 and is_legible(text) for text in line
        )
    return words.only(keep)


def _share_covered(pictures: list[Box], area: Box) -> float:
    return sum((right - left) * (bottom - top) for left, top, right, bottom in pictures) / (area[2] * area[3])


def _may_show_more(layer: Layer, covered: float) -> bool:
    """Whether the page is worth drawing, which takes ten times as long as reading it."""
    if not layer.words and (layer.pictures or layer.drawings):
        return True
    # Anything bigger than a logo, or as wide as a line, may be a pasted clause.
    if covered > 0.025 or any(
        right - left > 200 and bottom - top > 6 for left, top, right, bottom in layer.pictures
    ):
        return True
    # Letters drawn as outlines or little pictures: marks of the height of type, with no word on them.
    marks = [box for box in layer.drawings + layer.pictures if 3 < box[3] - box[1] and 2 < box[2] - box[0]]
    if not marks:
        return False
    boxes = np.array(marks, np.float32)
    empty = [box for box in marks[:200] if not centred_in(layer.words.boxes, [box]).any()]
    return len(boxes) > 200 or sum(right - left for left, _, right, _ in empty) > 100
