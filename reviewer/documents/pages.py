"""Where the words of a PDF sit."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True, eq=False)
class Page:
    """Sizes and boxes are in points on the page as displayed (rotated and cropped), from its top left."""

    start: int
    end: int
    width: float
    height: float
    state: Literal["text", "ocr", "blank", "unread", "pending"]  # A pending page is waiting for OCR.
    spans: NDArray[np.int32]  # A row per word, in order: start and end in the document's text.
    boxes: NDArray[np.float32]  # A row per word: left, top, right, bottom.
