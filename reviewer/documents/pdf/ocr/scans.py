"""Decides, for one page, whether its text layer is the whole story, and reads the rest by OCR."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from functools import partial

import numpy as np
import pymupdf

from reviewer.documents.pages import PageState
from reviewer.documents.pdf.layer import Layer
from reviewer.documents.pdf.legibility import (
    UNKNOWN,
    common_share,
    english_share,
    is_foreign,
    is_often_misspelt,
    legible_share,
    makes_sense,
    merit,
)
from reviewer.documents.pdf.ocr import ink
from reviewer.documents.pdf.ocr.emblems import find_emblems, shows_blurred_lines, shows_traces_of_lines
from reviewer.documents.pdf.ocr.recognise import recognise, recognise_any_way_up, sample, scale_for
from reviewer.documents.pdf.ocr.second_pass import read_again, unexplained
from reviewer.documents.pdf.ocr.strikes import has_lines_through_words
from reviewer.documents.pdf.words import NO_WORDS, Box, PageWords, centred_in

_GLANCE = 1.25  # Pixels to the point, when only looking for writing.
_GLANCE_PIXELS = 1_500_000
# Amounts of writing, in square points of the edges of strokes. A word of 11-point type has about 60.
_A_WORD = 25
_SOME_WORDS = 330
_SOME_LINES = 2500
_MOST_IN_EMBLEM = 12  # Words that OCR sees in a logo or a signature.
_BLURRED = 55  # Dots to the inch, under which the strokes of letters run together.
_FINE = 110  # Dots to the inch. At 96, up to a quarter of the words are misread, and many look sound.


@dataclass(frozen=True, slots=True)
class PageReading:
    state: PageState
    own: PageWords  # From the text layer.
    found: PageWords = NO_WORDS  # By OCR.
    lined_through: bool = False  # A scan shows words struck or crossed out.


def complete(
    draw: Callable[[], pymupdf.DisplayList], area: Box, layer: Layer, ocr: bool, alive: Callable[[], None]
) -> PageReading:
    """Returns the page's own words, with any that OCR adds or mends."""
    reading = _read(draw, area, layer, ocr, alive)
    # A text layer over a scan is someone else's OCR, which took no more notice of the lines than ours.
    pictured = reading.found or _share_covered(layer.pictures, area) > 0.5
    words = reading.own + reading.found
    if pictured and reading.state != "pending" and has_lines_through_words(draw(), words, layer.pictures):
        return replace(reading, state="unread", lined_through=True)
    return reading


def _read(
    draw: Callable[[], pymupdf.DisplayList], area: Box, layer: Layer, ocr: bool, alive: Callable[[], None]
) -> PageReading:
    scanned = _share_covered(layer.pictures, area) > 0.5
    trusted, doubted = _sort_out(layer.words, scanned)
    has_text = len(trusted) > 30  # More than a stamp.
    logos = {box for box in layer.pictures if has_text and _is_logo(box, area)}
    if not doubted and not _may_show_more(layer, [box for box in layer.pictures if box not in logos], area):
        return PageReading("text" if trusted else "blank", trusted)
    pending = PageReading("pending", trusted if legible_share(doubted.texts) < 0.5 else layer.words)
    if scanned and not has_text and not ocr:
        return pending

    pasted = bool(trusted) and not scanned  # Whatever else the page shows was put into a page of text.
    known = np.vstack((trusted.boxes, np.array(list(logos), np.float32).reshape(-1, 4)))
    glance = ink.view_of(draw(), min(_GLANCE, (_GLANCE_PIXELS / (area[2] * area[3])) ** 0.5), known, 0)
    if pasted and 0 < layer.dpi < _BLURRED:
        wordless = [box for box in layer.pictures if not centred_in(known, [box]).any()]
        if any(shows_blurred_lines(glance, box) for box in wordless[:100]):
            return PageReading("unread", trusted) if ocr else pending
    marks = ink.strokes(glance, faint=not pasted)
    if scanned and not has_text and marks.sum() < _SOME_WORDS * _GLANCE**2:
        marks |= ink.smudges(glance)
    writing = marks.sum() / _GLANCE**2
    if writing < (_SOME_WORDS if (pasted or has_text) and not doubted else _A_WORD):
        if scanned and not layer.words and shows_traces_of_lines(glance):
            return PageReading("unread", trusted)
        words = _without_unknown(layer.words)
        return PageReading("text" if words else "blank", words)
    if not ocr:
        return pending
    if scanned and has_text and writing > _A_WORD * len(trusted):
        # The layer misses much of the scan, or does not lie on it. Reading the rest could read it twice.
        trusted, doubted, known = NO_WORDS, layer.words, NO_WORDS.boxes

    ciphers, emblems = find_emblems(marks, glance, layer.pictures)
    if ciphers and not doubted:  # OCR would make a great many words of their patterns.
        marks = ink.outside(marks, glance, ciphers)
        known = np.vstack((known, np.array(ciphers, np.float32)))
        if not marks.any():
            return PageReading("text" if trusted else "blank", trusted)

    look = partial(ink.view_of, draw(), scale_for(draw(), layer.dpi), known)
    angle = ink.slant(marks)
    if not pasted or angle > 45:
        found = recognise_any_way_up(look, angle, alive)
    else:
        view = look(angle)
        # A blurred screenshot takes the longest of all, and gives only nonsense.
        much = ink.outside(marks, glance, emblems).sum() / _GLANCE**2 > 2 * _SOME_WORDS
        if 0 < layer.dpi < 150 and much and not _is_clear(sample(view, 36)):
            return PageReading("unread", trusted)
        found = recognise(view, alive)
    # Many words, however misread, are writing. So may be whatever is alone on a scan.
    emblems = [box for box in emblems if centred_in(found.boxes, [box]).sum() < _MOST_IN_EMBLEM]
    if doubted or (scanned and len(found + trusted) < 5):
        emblems = []
    if scanned and found:
        found = read_again(look, glance, found, ciphers + emblems, alive)
    if doubted and _is_better(doubted, found, scanned):
        trusted, found = layer.words, NO_WORDS
    elif pasted or len(trusted) > 30 or legible_share(found.texts) < 0.6 or merit(found.texts) < 6:
        found = found.only(found.in_lines_that(makes_sense))

    marks = ink.outside(marks, glance, emblems)
    writing = marks.sum() / _GLANCE**2
    missed = unexplained(marks, glance, found + trusted, only_legible=scanned or bool(found))
    left_over = missed.sum() / _GLANCE**2
    # However much of the page was read, a line or two that was not may be a clause.
    passage = scanned and ink.in_rows(missed, glance.scale).sum() / _GLANCE**2 > _SOME_WORDS
    # A logo or a signature is not worth a warning. Lines of something that may be writing are.
    lost = len(trusted) < len(layer.words) and not found
    fruitless = not (pasted or has_text) and len(found) < 5 and left_over > _SOME_WORDS
    # Only English is read. Another language comes out misspelt, and another script as nonsense.
    running = found.only(~centred_in(found.boxes, emblems))
    foreign = (pasted or not has_text) and writing > _SOME_WORDS and is_foreign(running.texts)
    english = running.only(running.in_lines_that(lambda line: common_share(line) > 0.2))  # No translation.
    coarse = scanned and 0 < layer.dpi < _FINE and len(found) > len(trusted)
    if (
        foreign
        or coarse
        or passage
        or (scanned and is_often_misspelt(english.texts))
        or left_over > max(_SOME_LINES, 0.2 * writing)
        or (left_over > writing / 2 and (lost or fruitless))
    ):
        return PageReading("unread", trusted, found)
    return PageReading("ocr" if found else "text" if trusted else "blank", trusted, found)


def _sort_out(words: PageWords, scanned: bool) -> tuple[PageWords, PageWords]:
    """Returns the words that can be trusted, and the rest."""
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


def _is_better(layer: PageWords, found: PageWords, scanned: bool) -> bool:
    """Returns whether a text layer that was in doubt beats what OCR made of the same words."""
    if not scanned and SequenceMatcher(None, layer.text[:2000], found.text[:2000], False).ratio() > 0.6:
        return not UNKNOWN.search(
            layer.text
        )  # The page really shows them: they are part numbers or the like.
    return merit(layer.texts) >= max(1, merit(found.texts)) and not UNKNOWN.search(layer.text)


def _is_clear(words: list[str]) -> bool:
    return len(words) > 2 and legible_share(words) > 0.9 and not 0 < english_share(words) < 0.88


def _without_unknown(words: PageWords) -> PageWords:
    return words.only(
        np.array([not UNKNOWN.fullmatch(text[0]) or len(text) == 1 for text in words.texts], bool)
    )


def _share_covered(pictures: list[Box], area: Box) -> float:
    return sum((right - left) * (bottom - top) for left, top, right, bottom in pictures) / (area[2] * area[3])


def _is_logo(box: Box, area: Box) -> bool:
    left, top, right, bottom = box
    in_margin = bottom < 0.14 * area[3] or top > 0.88 * area[3]
    return in_margin and right - left < 0.4 * area[2] and bottom - top > 20


def _may_show_more(layer: Layer, pictures: list[Box], area: Box) -> bool:
    """Returns whether the page is worth drawing, which takes ten times as long as reading it."""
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
