"""The geometry of a PDF page's lines, for hit-testing and highlighting."""

from bisect import bisect_left, bisect_right
from dataclasses import replace
from functools import cache
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QFontMetricsF

from reviewer.documents.page_lines import direction, line_starts
from reviewer.documents.pages import Page
from reviewer.gui.viewer.layout.typeset import font_for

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
        """Estimates an offset's position within a word's box, from the usual widths of letters."""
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


def turned(boxes: NDArray[Any], width: float, height: float, turns: int) -> NDArray[Any]:
    """Returns a page's boxes after some quarter turns clockwise."""
    for _ in range(turns):
        boxes = boxes[:, [3, 0, 1, 2]] * (-1, 1, -1, 1) + (height, 0, height, 0)
        width, height = height, width
    return boxes


def upright(page: Page) -> tuple[Page, int]:
    """Returns a page turned the right way up, and the quarter turns that it took."""
    if page.state != "ocr" or len(page.spans) < FEWEST_WORDS:
        return page, 0
    axis, backward = direction(page)
    turns = (3 * axis + 2 * backward) % 4
    width, height = (page.height, page.width) if axis else (page.width, page.height)
    boxes = turned(page.boxes, page.width, page.height, turns).astype(np.float32)
    return replace(page, width=width, height=height, boxes=boxes), turns


def lines_of(page: Page, text: str, scale: float, corner: tuple[float, float]) -> list[WordLine]:
    if not len(page.spans):
        return []
    boxes = page.boxes * np.float32(scale) + np.array(corner * 2, dtype=np.float32)
    axis, backward = direction(page)
    cuts = line_starts(page, axis, backward)
    return [WordLine(text, page.spans[a:b], boxes[a:b], axis, backward) for a, b in pairwise(cuts)]
