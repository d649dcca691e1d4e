"""Tells logos, seals and signatures, which hold no terms, from writing that OCR could not read."""

import numpy as np

from reviewer.documents.pdf.ocr import ink
from reviewer.documents.pdf.words import Box, Mask, centred_in

# In points.
_APART = 10  # Marks closer than this are parts of one thing.
_LOWEST = 20  # Anything lower may be a line of type.
_LARGEST = 45_000  # Square points: about a tenth of a page.
_MOST = 8  # More are likelier to be the cells of a table.
# A name and a slogan are shorter than this, in heights of their letters, and a sentence is longer.
_LONGEST_LETTERING = 24


def find_emblems(marks: Mask, view: ink.LevelledPage, pictures: list[Box]) -> tuple[list[Box], list[Box]]:
    """Returns the boxes of the seals, and of other small things that are not set in lines.

    `view` is of the page as displayed, and `marks` are its strokes.
    """
    from scipy import ndimage  # Slow to import, and most files have no picture.

    small = [box for box in pictures if _has_emblem_size(box)]
    # Many are likelier to be the tiles of one picture.
    small = small if len(small) <= _MOST else []
    loose = ink.outside(marks, view, small)
    groups, _ = ndimage.label(ndimage.maximum_filter(loose, round(_APART * view.scale)))
    edges = [(x.start, y.start, x.stop, y.stop) for y, x in ndimage.find_objects(groups)]
    placed = view.to_page(np.array(edges, np.float32).reshape(-1, 4))
    placed += np.array((1, 1, -1, -1)) * (_APART / 2 - 1)
    page = view.pixels.size / view.scale**2
    for box in [box for box in pictures if _LARGEST < _area(box) < page / 2]:
        # A pasted picture of many parts is a chart or a screenshot, and its labels are writing.
        if (parts := centred_in(placed, [box])).sum() > 3:
            placed = placed[~parts]
    ciphers: list[Box] = []
    others: list[Box] = []
    for box in small + [tuple(box) for box in placed.tolist() if _has_emblem_size(box)]:
        if not (own := _cut_out(marks, view, box)).any():
            continue
        if _is_round(own):
            ciphers.append(box)
        elif not _is_set_in_lines(own, view.scale) and not _is_set_in_lines(own.T, view.scale):
            others.append(box)
    return ciphers, others if len(others) <= _MOST else []


def shows_blurred_lines(view: ink.LevelledPage, picture: Box) -> bool:
    """Returns whether a picture too coarse to have strokes still has the look of lines of writing."""
    dark = _cut_out(view.pixels < np.median(view.pixels[::8, ::8]) - 25, view, picture)
    return picture[3] - picture[1] >= _LOWEST and bool(dark.any()) and _is_set_in_lines(dark, view.scale)


def shows_traces_of_lines(view: ink.LevelledPage) -> bool:
    """Returns whether specks lie in rows, as on a scan so light that little is left of its letters."""
    specks = view.pixels < np.median(view.pixels[::8, ::8]) - 25
    specks &= ~ink.level_runs(specks, round(6 * view.scale))
    rows = ink.in_rows(ink.widened(specks, round(12 * view.scale)), view.scale).any(axis=1)
    return bool(np.count_nonzero(np.diff(rows)) > 10 and rows.mean() < 0.7)


def _cut_out(marks: Mask, view: ink.LevelledPage, box: Box) -> Mask:
    left, top, right, bottom = view.from_page(np.array([box], np.float32))[0].tolist()
    return marks[top:bottom, left:right]


def _has_emblem_size(box: Box) -> bool:
    return min(box[2] - box[0], box[3] - box[1]) >= _LOWEST and _area(box) <= _LARGEST


def _area(box: Box) -> float:
    return (box[2] - box[0]) * (box[3] - box[1])


def _is_round(marks: Mask) -> bool:
    """Returns whether the marks fill a circle and leave its corners empty, as a seal does."""
    y, x = np.nonzero(marks)
    radius = max(np.ptp(x), np.ptp(y)) / 2
    distances = np.hypot(x - (x.min() + x.max()) / 2, y - (y.min() + y.max()) / 2)
    return bool(min(np.ptp(x), np.ptp(y)) > 1.8 * radius and distances.max() < 1.08 * radius)


def _is_set_in_lines(marks: Mask, scale: float) -> bool:
    """Returns whether the marks fall into long, low bands, as even blurred or foreign writing does."""
    reach = round(5 * scale)
    counts = np.convolve(np.pad(marks.sum(axis=1), reach), np.ones(3) / 3, "same")
    for share in (0.1, 0.4):  # Lines that are set tight, or lie askew, part only at the higher level.
        length = 0.0
        for start, end in np.flatnonzero(np.diff(counts > share * counts.max())).reshape(-1, 2).tolist():
            columns = np.flatnonzero(marks[max(0, start + 1 - reach) : end + 1 - reach].any(axis=0))
            valley = max(counts[max(0, start - reach) : start + 1].min(), counts[end : end + reach].min())
            if len(columns) and valley < 0.4 * counts[start : end + 1].max():
                # A band is about as high as the small letters, and has marks most of the way along.
                heights = np.ptp(columns) / max(1.3 * (end - start), 7 * scale)
                length += heights if heights > 5 and len(columns) > 0.5 * np.ptp(columns) else 0
        if length > _LONGEST_LETTERING:
            return True
    return False
