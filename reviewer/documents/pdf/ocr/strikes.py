"""Notices lines through the words of a scan: a printed redline, a pen stroke or a cross.

OCR reads struck words as if they stood, or runs them into their replacements. A line through words has
parts of letters on both sides of it. An underline or a table's rule has them on one side at most.
"""

import re
from dataclasses import dataclass

import numpy as np
import pymupdf
from numpy.typing import NDArray

from reviewer.documents.pdf.legibility import is_legible
from reviewer.documents.pdf.ocr import ink
from reviewer.documents.pdf.words import NO_WORDS, Box, Mask, PageWords, centred_in, turned

Points = NDArray[np.int64]  # A row each: x and y, in pixels.

_SCALE = 200 / 72
_MOST_PIXELS = 8_000_000
_MOST_SEEDS = 12_000
# Lengths in points, over which a stroke has to be straight.
_RULED = 11  # A printed strike through two digits.
_PEN = 24
_CROSS = 32
_THICKEST = 3
_DOUBLE = 2  # From one line of a double strike to the far side of the other.
_USUAL_HEIGHT = 12.5  # Of a line of 11-point type.
_PEN_ANGLES = np.arange(-12, 12.1, 1.5)
_CROSS_ANGLES = np.r_[np.arange(-78, -3, 1.5), np.arange(4.5, 79, 1.5)]
_SIGNING = re.compile(r"(?i:by|name|title|its|per|sign\w+|witness):_*|/s/")


@dataclass(frozen=True, slots=True)
class _Print:
    """Where the printed words are, in pixels."""

    words: list[Box]  # The legible ones.
    figures: list[Box]  # The words with digits.
    prose: list[Box]  # Lines of running text.
    signing: list[Box]  # What lies after "By:" or "Name:", which a signature may run over.
    height: float  # Of a line.


def has_lines_through_words(page: pymupdf.DisplayList, words: PageWords, pictures: list[Box]) -> bool:
    """Returns whether the pictures on a page show words that have been struck or crossed out."""
    words = words.only(centred_in(words.boxes, pictures))
    if len(words) < 5:
        return False
    scale = min(_SCALE, (_MOST_PIXELS / page.rect.get_area()) ** 0.5)
    view = ink.view_of(page, scale, NO_WORDS.boxes, float(np.median(words.angles)))
    dark = ink.dark_pixels(view, 0.3)
    printed = _find_print(words, view)
    seeds = _seeds(dark, _RULED * scale)
    shown = view.from_page(np.array(pictures, np.float32)).tolist()
    seeds = seeds[_within(seeds, shown) & ~_within(seeds, printed.signing)]
    seeds = seeds[:: 1 + len(seeds) // _MOST_SEEDS]
    return _has_strike(dark, seeds, printed, scale) or _has_cross(dark, seeds, printed, scale)


def _has_strike(dark: Mask, seeds: Points, printed: _Print, scale: float) -> bool:
    """Returns whether a line runs along the middle of some words."""
    unit = float(
        np.clip(printed.height / _USUAL_HEIGHT, 0.6 * scale, scale)
    )  # Small print needs a finer one.
    shortest = max(_RULED * scale, 0.95 * printed.height)
    # The crossbars of letters run together in a heavy copy, so only figures count with the shortest line.
    for length, boxes in ((shortest, printed.figures), (1.6 * shortest, printed.words + printed.prose)):
        if len(_through_letters(dark, seeds[_within(seeds, boxes)], 0, length, unit)) > 1:
            return True
    drawn = np.vstack([_through_letters(dark, seeds, angle, _PEN * scale, unit) for angle in _PEN_ANGLES])
    if _within(drawn, printed.prose).sum() > 3:
        return True
    # OCR makes nothing of some struck lines. No signature is so dense for so long.
    cells = np.unique(drawn // (10 * scale), axis=0)
    return bool(np.bincount(cells[:, 1].astype(int), minlength=1).max() >= 12)


def _has_cross(dark: Mask, seeds: Points, printed: _Print, scale: float) -> bool:
    """Returns whether a slanting line runs over more than one line of running text."""
    seeds = seeds[_within(seeds, printed.prose)]
    hits = [seeds[:0]]
    for angle in _CROSS_ANGLES:
        straight = _on_straight_stroke(dark, seeds, angle, _CROSS * scale)
        # Paper shows on both sides of a pen's stroke, as it does not inside a seal or a watermark.
        sides = _density(dark, straight, angle, _CROSS * scale, np.array((-1, 1)) * _THICKEST * scale)
        hits.append(straight[sides.max(axis=1) < 0.5])
    heights = np.vstack(hits)[:, 1]
    return len(heights) > 3 and bool(np.ptp(heights) > 1.5 * printed.height)


def _find_print(words: PageWords, view: ink.LevelledPage) -> _Print:
    boxes = turned(words.boxes, -view.angle, shrink=True) * view.scale - view.origin * 2
    height = float(np.median(boxes[:, 3] - boxes[:, 1]))
    legible = np.array([is_legible(text) for text in words.texts])
    middles = boxes[:, 1::2].mean(axis=1)
    order = np.argsort(middles)
    prose, signing = [], []
    for row in np.split(order, np.flatnonzero(np.diff(middles[order]) > 0.4 * height) + 1):
        row = row[np.argsort(boxes[row, 0])]
        top, bottom = np.median(boxes[row, 1]), np.median(boxes[row, 3])
        for part in np.split(row, np.flatnonzero(boxes[row[1:], 0] - boxes[row[:-1], 2] > 6 * height) + 1):
            left, right = boxes[part[0], 0], boxes[part[-1], 2]
            if _SIGNING.fullmatch(words.texts[part[0]]):
                signing.append((left, top - height, left + 22 * height, bottom + height))
            elif legible[part].sum() >= 5:
                prose.append((left, top, right, bottom))
    numeric = np.array([sum(map(str.isdigit, text)) > 1 for text in words.texts])
    sound, figures = ([tuple(box) for box in boxes[chosen].tolist()] for chosen in (legible, numeric))
    return _Print(sound, figures, prose, signing, height)


def _within(points: Points, boxes: list[Box]) -> Mask:
    return centred_in(np.hstack((points, points)).astype(np.float32), boxes)


def _seeds(dark: Mask, size: float) -> Points:
    """Returns points spread over the blots of ink that are wider than a letter."""
    from scipy import ndimage  # Slow to import, and most files have no scan.

    labels, _ = ndimage.label(dark, np.ones((3, 3)))
    wide = np.array(
        [False, *(across.stop - across.start > size for _, across in ndimage.find_objects(labels))]
    )
    y, x = np.nonzero(wide[labels[:, ::4]])
    points = np.stack((4 * x, y), axis=1)
    # Nothing inside a solid area is a line.
    return points[_density(dark, points, 90, size, np.zeros(1))[:, 0] < 1]


def _sample(dark: Mask, points: Points, angle: float, along: NDArray[np.float64], aside: float) -> Mask:
    """Returns, for each point, the pixels at those distances along a line that passes `aside` of it."""
    cos, sin = np.cos(np.radians(angle)), np.sin(np.radians(angle))
    x = points[:, :1] + np.rint(along * cos - aside * sin).astype(int)
    y = points[:, 1:] + np.rint(along * sin + aside * cos).astype(int)
    return dark[y.clip(0, dark.shape[0] - 1), x.clip(0, dark.shape[1] - 1)]


def _density(
    dark: Mask, points: Points, angle: float, length: float, offsets: NDArray[np.float64]
) -> NDArray[np.float64]:
    """Returns the share of ink along a line beside each point, with a column for each offset."""
    along = np.arange(-length / 2, length / 2)
    return np.stack([_sample(dark, points, angle, along, aside).mean(axis=1) for aside in offsets], axis=1)


def _on_straight_stroke(dark: Mask, points: Points, angle: float, length: float) -> Points:
    """Returns the points in the middle of unbroken ink. A few pixels, tried first, rule out most."""
    for along in (np.linspace(-length / 2, length / 2, 6), np.arange(-length / 2, length / 2)):
        points = points[_sample(dark, points, angle, along, 0).all(axis=1)]
    return points


def _through_letters(dark: Mask, points: Points, angle: float, length: float, scale: float) -> Points:
    """Returns the points on a thin straight stroke that has the bodies of letters close on both sides."""
    points = _on_straight_stroke(dark, points, angle, length)
    steps = np.arange(1, 10 * scale)
    near = np.arange(round(0.4 * scale), round(0.4 * scale) + max(1, round(0.7 * scale)))
    for side in (-1, 1):
        if not len(points):
            break
        local = _density(dark, points, angle, length, side * steps)
        edge = (local < 0.8).argmax(axis=1)
        solid = local[:, : round(_DOUBLE * scale)] > 0.97
        edge = np.maximum(edge, (solid * np.arange(1, solid.shape[1] + 1)).max(axis=1))
        beside = np.minimum(edge[:, None] + near, len(steps) - 1)
        here = np.take_along_axis(local, beside, 1).mean(axis=1)
        paper_beyond = local.min(axis=1) < 0.1  # As there is not in shading or a photograph.
        thin = edge < _THICKEST * scale
        keep = thin & paper_beyond & (here > 0.2) & (here < 0.75)
        points, beside = points[keep], beside[keep]
        # Descenders and crossbars can look like this for a letter or two, but not along the line.
        wide = _density(dark, points, angle, 60 * scale, side * steps[: round((_THICKEST + 2) * scale)])
        keep = np.take_along_axis(wide, beside.clip(max=wide.shape[1] - 1), 1).mean(axis=1) > 0.17
        # Letters meet the line with many stems. A thick rule, met at a slant, is one wedge.
        along = np.arange(-length / 2, length / 2)
        for place in np.unique(beside[keep, -1]).tolist():
            these = keep & (beside[:, -1] == place)
            pixels = _sample(dark, points[these], angle, along, side * steps[place])
            stems = pixels[:, 0] + (pixels[:, 1:] & ~pixels[:, :-1]).sum(axis=1)
            keep[these] = stems >= max(3, length / (7 * scale))
        points = points[keep]
    return points
