"""A PDF becomes a Document."""

from collections.abc import Callable

import numpy as np

from reviewer.documents.document import Document
from reviewer.documents.pages import Page
from reviewer.documents.pdf.opening import open_pdf
from reviewer.documents.sections import find_sections


def read_pdf(data: bytes, password: str | None, ocr: bool, progress: Callable[[int, int], None]) -> Document:
    pdf, protected = open_pdf(data, password)
    parts, pages, at = [], [], 0
    for page in pdf:
        start, block, spans, boxes = at, None, [], []
        for *box, word, number, _, _ in page.get_text("words"):
            gap = "" if not at else " " if number == block else "\n\n"
            block = number
            parts.append(gap + word)
            at += len(gap) + len(word)
            spans.append((at - len(word), at))
            boxes.append(box)
        positions = np.array(spans, np.int32).reshape(-1, 2), np.array(boxes, np.float32).reshape(-1, 4)
        pages.append(
            Page(start, at, page.rect.width, page.rect.height, "text" if spans else "unread", *positions)
        )
        progress(len(pages), len(pdf))
    text = "".join(parts)
    return Document("pdf", text, find_sections(text), tuple(pages), protected=protected)
