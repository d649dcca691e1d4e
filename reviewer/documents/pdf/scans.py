"""Decides, for one page, whether its text layer is the whole story, and reads the rest by OCR."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from itertools import pairwise

import numpy as np
import pymupdf

from reviewer.documents.pages import PageState
from reviewer.documents.pdf import ink
from reviewer.documents.pdf.layer import Layer
from reviewer.documents.pdf.legibility import (
    UNKNOWN,
    common_share,
    english_share,
    legible_share,
    makes_sense,
    merit,
)
from reviewer.documents.pdf.lines import LABEL
from reviewer.documents.pdf.ocr import recognise, recognise_any_way_up, sample, scale_for
from reviewer.documents.pdf.words import NO_WORDS, Box, Words, centred_in

_GLANCE = 1.25  # Pixels to the point, when only looking for writing.
_GLANCE_PIXELS = 1_500_000
# Amounts of writing, in square points of the edges of strokes. A word of 11-point type has about 60.
_A_WORD = 25
_SOME_WORDS = 330
_SOME_LINES = 2500


@dataclass(frozen=True, slots=True)
class Reading:
    state: PageState
    own: Words  # From the text layer.
    found: Words = NO_WORDS  # By OCR.


def complete(
    draw: Callable[[], pymupdf.DisplayList], area: Box, layer: Layer, ocr: bool, alive: Callable[[], None]
) -> Reading:
    """The page's own words, with any that OCR adds or mends."""
    covered = _share_covered(layer.pictures, area)
    trusted, doubted = _sort_out(layer.words, scanned=covered > 0.5)
    logos = [box for box in layer.pictures if len(trusted) > 30 and _is_logo(box, area)]
    if not doubted and not _may_show_more(layer, [box for box in layer.pictures if box not in logos], area):
        return Reading("text" if trusted else "blank", trusted)

    pasted = bool(trusted) and covered < 0.5  # As opposed to a scan, which may have a stamp.
    drawn, known = draw(), np.vstack((trusted.boxes, np.array(logos, np.float32).reshape(-1, 4)))
    glance = ink.view_of(drawn, min(_GLANCE, (_GLANCE_PIXELS / (area[2] * area[3])) ** 0.5), known, 0)
    marks = ink.strokes(glance, faint=not pasted)
    writing = marks.sum() / _GLANCE**2
    if writing < (_SOME_WORDS if (pasted or len(trusted) > 30) and not doubted else _A_WORD):
        words = _without_unknown(layer.words)
        return Reading("text" if words else "blank", words)
    if not ocr:
        return Reading("pending", trusted if legible_share(doubted.texts) < 0.5 else layer.words)

    look = partial(ink.view_of, drawn, scale_for(drawn, layer.dpi), known)
    angle = ink.slant(marks)
    if not pasted or angle > 45:
        found = recognise_any_way_up(look, angle, alive)
    else:  # A level picture in a page of text is the right way up.
        view = look(angle)
        # A blurred screenshot takes the longest of all, and gives only nonsense.
        if 0 < layer.dpi < 150 and writing > 2 * _SOME_WORDS and not _is_clear(sample(view, 36)):
            return Reading("unread", trusted)
        found = recognise(view, alive)
    if doubted and _is_better(doubted, found):
        trusted, found = layer.words, NO_WORDS
    elif pasted or legible_share(found.texts) < 0.6 or merit(found.texts) < 6:
        found = _clearest(found)
    words = trusted + found
    legible = np.array(
        [legible_share([text]) == 1 or bool(LABEL.fullmatch(text)) for text in words.texts], bool
    )
    for left, top, right, bottom in glance.from_page(words.boxes[legible]).tolist():
        marks[top:bottom, left:right] = False
    left_over = marks.sum() / _GLANCE**2
    # A logo or a signature is not worth a warning. Lines of something that may be writing are.
    lost = len(trusted) < len(layer.words) and not found
    most = left_over > 0.5 * writing and (lost or (not pasted and left_over > _SOME_WORDS and len(found) < 5))
    if most or left_over > max(_SOME_LINES, 0.2 * writing):
        return Reading("unread", trusted, found)
    return Reading("ocr" if found else "text" if words else "blank", trusted, found)


def _sort_out(words: Words, scanned: bool) -> tuple[Words, Words]:
    """Those that can be trusted, and the rest."""
    texts = words.texts
    # Over a scan they are someone else's OCR, which has to be good to be kept.
    english = common_share(texts) > 0.08
    if (
        scanned
        and len(texts) > 15
        and (legible_share(texts) < 0.9 or (english and english_share(texts) < 0.85))
    ):
        return NO_WORDS, words
    if not english and legible_share(texts[:: 1 + len(texts) // 100]) < 0.6 and english_share(texts) < 0.4:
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


def _is_clear(words: list[str]) -> bool:
    return len(words) > 2 and legible_share(words) > 0.8 and not 0 < english_share(words) < 0.88


def _without_unknown(words: Words) -> Words:
    return words.only(
        np.array([not UNKNOWN.fullmatch(text[0]) or len(text) == 1 for text in words.texts], bool)
    )


def _clearest(words: Words) -> Words:
    """The lines that make sense, out of a reading that mostly does not."""
    keep = np.zeros(len(words), bool)
    for start, end in pairwise([*np.flatnonzero(words.starts).tolist(), len(words)]):
        keep[start:end] = makes_sense(words.texts[start:end])
    return words.only(keep)


def _share_covered(pictures: list[Box], area: Box) -> float:
    return sum((right - left) * (bottom - top) for left, top, right, bottom in pictures) / (area[2] * area[3])


def _is_logo(box: Box, area: Box) -> bool:
    left, top, right, bottom = box
    in_margin = bottom < 0.14 * area[3] or top > 0.88 * area[3]
    return in_margin and right - left < 0.4 * area[2] and bottom - top > 20


def _may_show_more(layer: Layer, pictures: list[Box], area: Box) -> bool:
    """Whether the page is worth drawing, which takes ten times as long as reading it."""
    if not layer.words and (pictures or layer.drawings):
        return True
    # Anything bigger than a signature, or as wide as a line, may be a pasted clause.
    if _share_covered(pictures, area) > 0.025 or any(
        box[2] - box[0] > 200 and box[3] - box[1] > 6 for box in pictures
    ):
        return True
    # Letters drawn as outlines or as little pictures are marks with no word on them.
    marks = [box for box in layer.drawings + pictures if box[3] - box[1] > 3 and box[2] - box[0] > 2]
    if not marks:
        return False
    some = marks[:: 1 + len(marks) // 100]
    empty = sum(box[2] - box[0] for box in some if not centred_in(layer.words.boxes, [box]).any())
    return empty * len(marks) / len(some) > 100
