"""Joins the words of a PDF page into lines, whichever way they run."""

from bisect import bisect_left, bisect_right
from functools import cache
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QFontMetricsF

from reviewer.documents.pages import Page
from reviewer.gui.viewer.typeset import font_for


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
        left, top, right, bottom = *boxes[:, :2].min(0).tolist(), *boxes[:, 2:].max(0).tolist()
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


def lines_of(page: Page, text: str, scale: float, corner: tuple[float, float]) -> list[WordLine]:
    if not len(page.spans):
        return []
    boxes = page.boxes * np.float32(scale) + np.array(corner * 2, dtype=np.float32)
    long = boxes[page.spans[:, 1] - page.spans[:, 0] > 3]
    upright = 2 * np.count_nonzero(long[:, 2] - long[:, 0] >= long[:, 3] - long[:, 1]) >= len(long)
    axis = 0 if upright else 1
    ways = [_follows(boxes, axis, backward) for backward in (False, True)]
    backward = bool(ways[1].sum() > ways[0].sum())
    cuts = [0, *(np.flatnonzero(~ways[backward]) + 1).tolist(), len(boxes)]
    return [WordLine(text, page.spans[a:b], boxes[a:b], axis, backward) for a, b in pairwise(cuts)]
