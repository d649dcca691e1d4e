"""Joins the words of a PDF page into lines, whichever way they run."""

from bisect import bisect_left, bisect_right
from dataclasses import replace
from functools import cache
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QFontMetricsF

from reviewer.documents.pages import Page
from reviewer.gui.viewer.typeset import font_for

FEWEST_WORDS = 5  # To tell which way up a page is.


@cache
def _advance(character: str) -> float:
    return max(QFontMetricsF(font_for(50)).horizontalAdvance(character), 1)


class WordLine:
    def __init__(
        self, text: str, spans: NDArray[np.int32], boxes: NDArray[np.float32], axis: int, backward: bool
    ) -> None:
        self._text, self._axis = text, axis
        self._starts, self._ends = spans.T.tolist()
        self._heads, self._tails = boxes[:, [axis + 2, axis] if backward else [axis, axis + 2]].T.tolist()
        self.start, self.end = self._starts[0], self._ends[-1]
        left, top, right, bottom = np.concatenate((boxes[:, :2].min(0), boxes[:, 2:].max(0))).tolist()
        self.box = QRectF(left, top, right - left, bottom - top)

    def _along(self, word: int, offset: int) -> float:
        """Only whole words have boxes, so a place inside one is judged by the usual widths of letters."""
        start, end = self._starts[word], self._ends[word]
        if offset <= start or offset >= end:
            return self._heads[word] if offset <= start else self._tails[word]
        share = sum(map(_advance, self._text[start:offset])) / sum(map(_advance, self._text[start:end]))
        return self._heads[word] + share * (self._tails[word] - self._heads[word])

    def _edge(self, offset: int) -> float:
        return self._along(min(bisect_left(self._ends, offset), len(self._ends) - 1), offset)

    def span(self, start: int, end: int) -> QRectF:
        head = self._along(max(bisect_right(self._starts, start) - 1, 0), start)
        low, high = sorted((head, self._edge(end) if end > start else head))
        if self._axis:
            return QRectF(self.box.left(), low, self.box.width(), high - low)
        return QRectF(low, self.box.top(), high - low, self.box.height())

    def offset_at(self, point: QPointF) -> int:
        at = point.y() if self._axis else point.x()

        def outside(word: int) -> float:
            low, high = sorted((self._heads[word], self._tails[word]))
            return max(low - at, at - high)

        word = min(range(len(self._starts)), key=outside)
        offsets = range(self._starts[word], self._ends[word] + 1)
        return min(
            offsets[:: 1 + len(offsets) // 200], key=lambda offset: abs(self._along(word, offset) - at)
        )


def _follows(boxes: NDArray[np.float32], axis: int, backward: bool) -> NDArray[np.bool_]:
    """For each word but the first, whether it carries on the line of the one before."""
    one, two, across = boxes[:-1], boxes[1:], 1 - axis
    thickness = np.minimum(one[:, across + 2] - one[:, across], two[:, across + 2] - two[:, across])
    shared = np.minimum(one[:, across + 2], two[:, across + 2]) - np.maximum(one[:, across], two[:, across])
    gap = one[:, axis] - two[:, axis + 2] if backward else two[:, axis] - one[:, axis + 2]
    return (shared > 0.5 * thickness) & (gap > -0.5 * thickness) & (gap < 3 * thickness)


def _direction(page: Page) -> tuple[int, bool]:
    """The axis along which most of a page's words run (0 across, 1 down), and whether against it."""
    long = page.boxes[page.spans[:, 1] - page.spans[:, 0] > 3]
    axis = int(2 * np.count_nonzero(long[:, 2] - long[:, 0] >= long[:, 3] - long[:, 1]) < len(long))
    forward, backward = (_follows(page.boxes, axis, way).sum() for way in (False, True))
    return axis, bool(backward > forward)


def turned(boxes: NDArray[Any], width: float, height: float, turns: int) -> NDArray[Any]:
    """Boxes on a page of some size, once it has been given quarter turns clockwise."""
    for _ in range(turns):
        boxes = boxes[:, [3, 0, 1, 2]] * (-1, 1, -1, 1) + (height, 0, height, 0)
        width, height = height, width
    return boxes


def upright(page: Page) -> tuple[Page, int]:
    """A page that was scanned sideways or upside down, turned to be read, and the quarter turns it took."""
    if page.state != "ocr" or len(page.spans) < FEWEST_WORDS:
        return page, 0
    axis, backward = _direction(page)
    turns = (3 * axis + 2 * backward) % 4
    width, height = (page.height, page.width) if axis else (page.width, page.height)
    boxes = turned(page.boxes, page.width, page.height, turns).astype(np.float32)
    return replace(page, width=width, height=height, boxes=boxes), turns


def _step(boxes: NDArray[np.float32], axis: int) -> int:
    """How many words of a line go in one box. A skewed scan's line would cover its neighbours if all did."""
    low, high = boxes[:, 1 - axis], boxes[:, 3 - axis]
    third = max(len(boxes) // 3, 1)
    drift = 0.75 * abs(float((low + high)[:third].mean() - (low + high)[-third:].mean()))
    parts = 1 + int(drift / (0.3 * max(float((high - low).max()), 1)))
    return -(-len(boxes) // parts)


def lines_of(page: Page, text: str, scale: float, corner: tuple[float, float]) -> list[WordLine]:
    if not len(page.spans):
        return []
    boxes = page.boxes * np.float32(scale) + np.array(corner * 2, dtype=np.float32)
    axis, backward = _direction(page)
    cuts = [0, *(np.flatnonzero(~_follows(boxes, axis, backward)) + 1).tolist(), len(boxes)]
    if page.state == "ocr":
        cuts = [cut for a, b in pairwise(cuts) for cut in range(a, b, _step(boxes[a:b], axis))] + [len(boxes)]
    return [WordLine(text, page.spans[a:b], boxes[a:b], axis, backward) for a, b in pairwise(cuts)]
