"""Where the words of a PDF sit."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

if TYPE_CHECKING:  # The child that draws pages, and the window as it starts, do without NumPy.
    import numpy as np
    from numpy.typing import NDArray

PageState = Literal["text", "ocr", "blank", "unread", "pending"]  # A pending page is waiting for OCR.


@dataclass(frozen=True, eq=False)
class Page:
    """Sizes and boxes are in points on the page as displayed (rotated and cropped), from its top left."""

    start: int
    end: int
    width: float
    height: float
    state: PageState
    spans: NDArray[np.int32]  # A row per word, in order: start and end in the document's text.
    boxes: NDArray[np.float32]  # A row per word: left, top, right, bottom.
    lined_through: bool = False  # It is a scan that shows words struck out, and so counts as unread.
