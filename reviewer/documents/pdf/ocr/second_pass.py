"""Finds the writing that a first reading of a scan missed, and reads it in other ways."""

import re
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from reviewer.documents.pdf.layout.lines import LABEL
from reviewer.documents.pdf.legibility import (
    common_share,
    english_share,
    is_foreign,
    legible_share,
    makes_sense,
    merit,
)
from reviewer.documents.pdf.ocr import ink
from reviewer.documents.pdf.ocr.recognise import recognise, recognise_any_way_up
from reviewer.documents.pdf.words import Box, Boxes, Mask, PageWords, centred_in

Look = Callable[[float], ink.LevelledPage]  # Draws the page, levelled for writing that runs at an angle.

# Amounts of writing, in square points of the edges of strokes.
_A_PHRASE = 200
_SCATTERED = 0.05  # Of the page's writing. A clean page has less in words that look misread.
_GRAINY = 6  # Shades of grey. Such grain hides the strokes of any writing that was missed.
_SAME_PLACE = 3  # Points, between one word's places in two readings.


def unexplained(marks: Mask, glance: ink.LevelledPage, words: PageWords, only_legible: bool = True) -> Mask:
    """Returns the marks that no word accounts for."""
    sound = [
        not only_legible or legible_share([text]) == 1 or bool(LABEL.fullmatch(text)) for text in words.texts
    ]
    return ink.outside(marks, glance, words.boxes[np.array(sound, bool)].tolist())


def read_again(
    look: Look, glance: ink.LevelledPage, found: PageWords, emblems: list[Box], alive: Callable[[], None]
) -> PageWords:
    """Returns `found`, or a better reading if it missed pale, shaded, grainy or sideways writing."""
    angle, phrase = float(found.angles[0]), _A_PHRASE * glance.scale**2
    grain = ink.grain(glance.pixels)
    marks = ink.outside(ink.strokes(glance, True, int(min(40, 4 + 4 * grain))), glance, emblems)
    missed = unexplained(marks, glance, found)
    if (
        grain > _GRAINY
        or missed.sum() > max(phrase, _SCATTERED * marks.sum())
        or ink.in_rows(missed, glance.scale).sum() > phrase
    ):
        evened = recognise(ink.evened(look(angle)), alive)
        if _english_over_the_rest(evened.texts) > _english_over_the_rest(found.texts):
            found = _unless_misread(evened, found)
        missed = unexplained(marks, glance, found)
    if missed.sum() > phrase and (ink.slant(missed) > 45) != (45 < angle % 180 < 135):
        found = _with_sideways(look, glance, found, missed, alive)
    return found


def _unless_misread(second: PageWords, first: PageWords) -> PageWords:
    """Returns the second reading, with the first's spellings in each line where those are no worse."""
    texts, places, first_places = list(second.texts), _places(second), _places(first)
    for line in second.lines():
        apart = np.abs(places[line, None] - first_places).max(axis=2)
        earlier = [
            first.texts[distances.argmin()] if distances.min() < _SAME_PLACE else text
            for text, distances in zip(texts[line], apart, strict=True)
        ]
        texts[line] = max(earlier, texts[line], key=_english_over_the_rest)
    return replace(second, texts=texts)


def _places(words: PageWords) -> Boxes:
    """Returns each word's centre and width. Its height is its line's, which differs between readings."""
    corners, ends = words.boxes[:, :2], words.boxes[:, 2:]
    return np.c_[(corners + ends) / 2, (ends - corners)[:, 0]]


def _english_over_the_rest(texts: list[str]) -> int:
    """Returns a score that any scrap lowers, since evening also brings up the print on the paper's back."""
    runs = re.findall(r"[^\W\d_]+", " ".join(texts).lower())
    return sum(len(run) * (1 if common_share([run]) or english_share([run]) else -1) for run in runs)


def _with_sideways(
    look: Look, glance: ink.LevelledPage, found: PageWords, missed: Mask, alive: Callable[[], None]
) -> PageWords:
    """Adds the words that run across the others, in place of the scraps that were made of them."""
    real = found.in_lines_that(_is_plainly_real)

    def look_at_rest(angle: float) -> ink.LevelledPage:
        return ink.paint_out(look(angle), found.boxes[real])

    more = recognise_any_way_up(look_at_rest, ink.slant(missed), alive)
    if not (more := more.only(more.in_lines_that(_is_plainly_real))):
        return found
    (left, top), (right, bottom) = more.boxes[:, :2].min(axis=0), more.boxes[:, 2:].max(axis=0)
    both = found.only(real | ~centred_in(found.boxes, [(left, top, right, bottom)])) + more
    return both if merit(both.texts) > merit(found.texts) else found


def _is_plainly_real(line: list[str]) -> bool:
    """Returns whether a line is mostly English or figures. Letters on their sides are read as scraps."""
    figures = any(sum(map(str.isdigit, text)) > 3 for text in line)
    return makes_sense(line) and (figures or (english_share(line) > 0.5 and not is_foreign(line)))
