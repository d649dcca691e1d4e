"""The words on one page, as the text layer, the annotations or OCR give them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import compress, pairwise
from typing import Literal

import numpy as np
from numpy.typing import NDArray

Box = tuple[float, float, float, float]  # Left, top, right and bottom, on the page as displayed.
Boxes = NDArray[np.float32]
Mask = NDArray[np.bool_]


@dataclass(frozen=True, slots=True)
class PageWords:
    texts: list[str]
    boxes: Boxes
    starts: Mask  # The word begins a line, as the file has it. That may be only a piece of a real line.
    angles: NDArray[np.float32]  # The way the word runs, in degrees clockwise from rightwards.

    @classmethod
    def of(cls, lines: Sequence[Sequence[tuple[str, Box]]], angle: float = 0) -> "PageWords":
        texts = [text for line in lines for text, _ in line]
        return cls(
            texts,
            np.array([box for line in lines for _, box in line], np.float32).reshape(-1, 4),
            np.array([not place for line in lines for place in range(len(line))], bool),
            np.full(len(texts), angle, np.float32),
        )

    def __len__(self) -> int:
        return len(self.texts)

    def __add__(self, other: "PageWords") -> "PageWords":
        if not other:
            return self
        return PageWords(
            self.texts + other.texts,
            np.concatenate((self.boxes, other.boxes)),
            np.concatenate((self.starts, other.starts)),
            np.concatenate((self.angles, other.angles)),
        )

    def only(self, keep: Mask) -> "PageWords":
        lines = np.cumsum(self.starts)[keep]
        starts = np.diff(lines, prepend=-1) != 0
        return PageWords(
            list(compress(self.texts, keep.tolist())), self.boxes[keep], starts, self.angles[keep]
        )

    def lines(self) -> list[slice]:
        return [slice(*ends) for ends in pairwise([*np.flatnonzero(self.starts).tolist(), len(self)])]

    def in_lines_that(self, passes: Callable[[list[str]], bool]) -> Mask:
        """Returns which words are in a line that passes the test."""
        keep = np.zeros(len(self), bool)
        for line in self.lines():
            keep[line] = passes(self.texts[line])
        return keep

    @property
    def text(self) -> str:
        return " ".join(self.texts)


NO_WORDS = PageWords.of([])


@dataclass(frozen=True, slots=True)
class Remark:
    """An Aside that has a place on the page, but none yet in the text."""

    kind: Literal["header", "footer", "comment", "hidden", "deleted"]
    text: str
    about: Sequence[Box] = ()
    author: str = ""


def centred_in(boxes: Boxes, areas: Sequence[Box]) -> Mask:
    x, y = (boxes[:, 0] + boxes[:, 2]) / 2, (boxes[:, 1] + boxes[:, 3]) / 2
    inside = np.zeros(len(boxes), bool)
    for left, top, right, bottom in areas:
        inside |= (left <= x) & (x <= right) & (top <= y) & (y <= bottom)
    return inside


def turned(boxes: Boxes, angle: float, shrink: bool = False) -> Boxes:
    """Returns what encloses each box once it is turned clockwise about the origin.

    With `shrink`, the boxes enclose slanted words, and the result is those words' own size.
    """
    cos, sin = np.cos(np.radians(angle)), np.sin(np.radians(angle))
    centres = (boxes[:, :2] + boxes[:, 2:]) / 2 @ np.array([[cos, sin], [-sin, cos]])
    spread = np.abs([[cos, sin], [sin, cos]])
    if shrink and abs(np.linalg.det(spread)) > 0.2:
        spread = np.linalg.inv(spread)
    halves = np.maximum((boxes[:, 2:] - boxes[:, :2]) / 2 @ spread, 0.1)
    return np.hstack((centres - halves, centres + halves)).astype(np.float32)
