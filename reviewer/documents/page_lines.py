"""Joins the words of a PDF page into lines, whichever way they run."""

from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from reviewer.documents.pages import Page


def _follows(boxes: NDArray[np.float32], axis: int, backward: bool) -> NDArray[np.bool_]:
    """Returns, for each word but the first, whether it carries on the line of the one before."""
    one, two, across = boxes[:-1], boxes[1:], 1 - axis
    thickness = np.minimum(one[:, across + 2] - one[:, across], two[:, across + 2] - two[:, across])
    shared = np.minimum(one[:, across + 2], two[:, across + 2]) - np.maximum(one[:, across], two[:, across])
    gap = one[:, axis] - two[:, axis + 2] if backward else two[:, axis] - one[:, axis + 2]
    return (shared > 0.5 * thickness) & (gap > -0.5 * thickness) & (gap < 3 * thickness)


def direction(page: Page) -> tuple[int, bool]:
    """Returns the axis along which most of a page's words run (0 across, 1 down), and whether against it."""
    long = page.boxes[page.spans[:, 1] - page.spans[:, 0] > 3]
    axis = int(2 * np.count_nonzero(long[:, 2] - long[:, 0] >= long[:, 3] - long[:, 1]) < len(long))
    forward, backward = (_follows(page.boxes, axis, way).sum() for way in (False, True))
    return axis, bool(backward > forward)


def _step(boxes: NDArray[np.float32], axis: int) -> int:
    """Returns how many words of a line go in one box.

    A skewed scan's line would cover its neighbours if all did.
    """
    low, high = boxes[:, 1 - axis], boxes[:, 3 - axis]
    third = max(len(boxes) // 3, 1)
    drift = 0.75 * abs(float((low + high)[:third].mean() - (low + high)[-third:].mean()))
    parts = 1 + int(drift / (0.3 * max(float((high - low).max()), 1)))
    return -(-len(boxes) // parts)


def line_starts(page: Page, axis: int, backward: bool) -> list[int]:
    """Returns the first word of each line, and lastly the number of words."""
    boxes = page.boxes
    cuts = [0, *(np.flatnonzero(~_follows(boxes, axis, backward)) + 1).tolist(), len(boxes)]
    if page.state == "ocr":
        cuts = [cut for a, b in pairwise(cuts) for cut in range(a, b, _step(boxes[a:b], axis))] + [len(boxes)]
    return cuts
