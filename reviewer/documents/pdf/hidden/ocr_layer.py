"""Tells the text layer of a scan, which cannot be seen but spells words that can, from hidden text."""

from collections.abc import Sequence
from difflib import SequenceMatcher

import numpy as np

from reviewer.documents.pdf.legibility import legible_share
from reviewer.documents.pdf.ocr import ink
from reviewer.documents.pdf.ocr.recognise import recognise
from reviewer.documents.pdf.words import Box, centred_in


def pixels_in(view: ink.LevelledPage, box: Box) -> np.ndarray:
    left, top, right, bottom = (max(0, round(edge * view.scale)) for edge in box)
    return view.pixels[top:bottom, left:right]


def lies_on_writing(view: ink.LevelledPage, box: Box, letters: int, level: bool) -> bool:
    """Returns whether the box holds strokes for so many letters, and not only paper, a rule or a bar."""
    pixels = pixels_in(view, box)
    darkest, palest = (int(pixels.min()), int(pixels.max())) if pixels.size else (0, 0)
    if palest - darkest < 25:
        return False
    dark = pixels < (palest + darkest) / 2
    crossings = np.count_nonzero(np.diff(dark, axis=int(level)), axis=int(level))
    return bool(crossings.max() >= 0.75 * letters)


def spelt_by_picture(view: ink.LevelledPage, lines: Sequence[tuple[str, Box]]) -> list[bool]:
    """Returns, for each line, whether OCR finds much the same letters where it lies."""
    pixels = np.full_like(view.pixels, int(np.median(view.pixels[::8, ::8])))
    only = ink.LevelledPage(pixels, view.scale, 0, (0, 0))
    areas = [(left - 3, top - 2, right + 3, bottom + 2) for _, (left, top, right, bottom) in lines]
    for area in areas:
        pixels_in(only, area)[:] = pixels_in(view, area)
    found = recognise(only, lambda: None)
    spelt = []
    for (text, _), area in zip(lines, areas, strict=True):
        read = found.only(centred_in(found.boxes, [area])).texts
        own, seen = "".join(text.lower().split())[:300], "".join(read).lower()[:300]
        # Nonsense is someone else's failed OCR, which is weighed later and is not worth a warning.
        spelt.append(
            SequenceMatcher(None, own, seen, False).ratio() > 0.6 or legible_share(text.split()) < 0.6
        )
    return spelt
