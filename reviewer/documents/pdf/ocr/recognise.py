"""Reads the words in a picture of the page, whichever way up it is."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from statistics import median

import numpy as np
import pymupdf

from reviewer.documents.pdf import glyphs
from reviewer.documents.pdf.legibility import (
    english_share,
    is_foreign,
    is_legible,
    legible_share,
    makes_sense,
    merit,
)
from reviewer.documents.pdf.ocr import ink
from reviewer.documents.pdf.ocr.network import Found, read_lines
from reviewer.documents.pdf.words import NO_WORDS, Mask, PageWords

_BULLETS = set("¢«°®@")  # What it takes a bullet for.
_MOST_PIXELS = 16_000_000
_SPECK = re.compile(r"[|¦_~`'‘’\"“”.,;:=\\/^°»«—-]{1,2}")


def scale_for(page: pymupdf.DisplayList, dpi: float) -> float:
    """Returns the scale at which to draw a page for OCR: a scan pixel for pixel, or else 300 dpi."""
    return min((dpi if 190 <= dpi <= 301 else 300) / 72, (_MOST_PIXELS / page.rect.get_area()) ** 0.5)


def recognise_any_way_up(
    look: Callable[[float], ink.LevelledPage], angle: float, alive: Callable[[], None]
) -> PageWords:
    """Returns the words that OCR finds, whichever way up the page is.

    `angle` is the likeliest way for the writing to run. `alive` is called between slow steps.
    """
    view = look(angle)
    words = recognise(view, alive)
    if english_share(words.texts) > 0.7 and legible_share(words.texts) > 0.7:
        return words
    turns = [1, 2, 3]
    if len(words) > 60:  # With so much to go on, a strip is enough to tell.
        merits = [merit(sample(view, 108, turn)) for turn in range(4)]
        turns = [turn for turn in turns if merits[turn] == max(merits) > 0]
    others = [recognise(look(angle + 90 * turn), alive) for turn in turns]
    # Letters on their sides are read as scraps, some of which are words.
    others = [each for each in others if any(len(text) > 3 and is_legible(text) for text in each.texts)]
    best = max(others, key=lambda reading: merit(reading.texts), default=words)
    return best if merit(best.texts) > max(0, merit(words.texts)) else words


def sample(view: ink.LevelledPage, points: float, turn: int = 0) -> list[str]:
    """Returns the words in the busiest strip of that height, after so many quarter turns."""
    pixels = np.rot90(view.pixels, turn)
    height = min(len(pixels), round(points * view.scale))
    edges = np.abs(np.diff(pixels[:, ::2].astype(np.int16), axis=1)) > 40
    busy = edges.sum(axis=1)
    top = int(np.convolve(busy, np.ones(height), "valid").argmax())
    # Start and end between lines, since half a line reads as nonsense.
    slack = max(1, height // 4)
    top += int(busy[top : top + slack].argmin())
    bottom = min(top + height, len(busy))
    bottom -= int(busy[top:bottom][::-1][:slack].argmin())
    inked = np.flatnonzero(edges[top:bottom].any(axis=0)) * 2
    if not len(inked):
        return []
    strip = pixels[top:bottom, max(0, inked[0] - 4) : inked[-1] + 6]
    return [text for line in read_lines(strip, view.scale) for text, _ in line]


def recognise(view: ink.LevelledPage, alive: Callable[[], None]) -> PageWords:
    dark = ink.clean(view)
    paper = np.uint8(np.median(view.pixels[::8, ::8]))

    def read(part: Mask, divide: Callable[[Mask, float], Iterator[tuple[slice, slice]]]) -> Iterator[Found]:
        for rows, columns in divide(dark & part, view.scale):
            alive()
            x, y = columns.start, rows.start
            for line in read_lines(
                np.where(part[rows, columns], view.pixels[rows, columns], paper), view.scale
            ):
                yield [(text, (box[0] + x, box[1] + y, box[2] + x, box[3] + y)) for text, box in line]

    # A picture beside a line would spoil the line.
    lines = list(read(~ink.pictures(dark, view.scale), ink.regions))
    # But it may hold words of its own, and Tesseract skips a line that is much unlike the others.
    rest, spare = np.ones_like(dark), round(2 * view.scale)
    for line in lines:
        (left, top, _, _), (_, _, right, bottom) = np.array((line[0][1], line[-1][1]), int).tolist()
        rest[max(0, top - spare) : bottom + spare, max(0, left - spare) : right + 3 * spare] = False
    for line in read(rest, ink.bands):
        texts = [text for text, _ in line]
        if makes_sense(texts) and not is_foreign(texts):  # It may be only half of a line already read.
            lines.append(line)
    if not lines:
        return NO_WORDS
    words = PageWords.of(_evened(lines), view.angle)
    return glyphs.cleaned(replace(words, boxes=view.to_page(words.boxes)))


def _evened(lines: list[Found]) -> list[Found]:
    """Gives lines of one type size one height, whatever letters they hold, and parts them at wide gaps."""
    usual = median(box[3] - box[1] for line in lines for _, box in line)
    usual_width = median(map(_letter_width, lines))
    pieces: list[Found] = []
    for line in lines:
        reached = -np.inf
        same_type = len(line) > 3 and 0.85 < _letter_width(line) / usual_width < 1.2
        if len(line) > 3 and not any(is_legible(text) or text[0] in "([" for text, _ in line):
            continue  # A row of dirt.
        for place, (text, (left, top, right, bottom)) in enumerate(line):
            height = bottom - top
            if same_type or 0.6 * usual < height < 1.35 * usual:
                top, height = top + max(0, height - usual) / 3, usual
            if left - reached > 1.1 * height:
                pieces.append([])
            text = "•" if not place and text in _BULLETS and len(line) > 1 else text
            pieces[-1].append((text, (left, top - 0.05 * height, right, top + 1.05 * height)))
            reached = right
    return [piece for piece in pieces if len(piece) > 1 or not _SPECK.fullmatch(piece[0][0])]


def _letter_width(line: Found) -> float:
    return max(1, sum(box[2] - box[0] for _, box in line)) / sum(len(text) for text, _ in line)
