"""Writes the text of all the pages, and notes where each word of it sits."""

from dataclasses import dataclass

import numpy as np

from reviewer.documents.document import Aside
from reviewer.documents.pages import Page
from reviewer.documents.pdf.glyphs import SOFT_HYPHEN
from reviewer.documents.pdf.layout.hyphens import Spelling
from reviewer.documents.pdf.layout.page_layout import PageLayout
from reviewer.documents.pdf.layout.paragraphs import Typed, continues, footnotes, typed_lines, usual_pitch
from reviewer.documents.pdf.layout.parallel_columns import reading_orders
from reviewer.documents.pdf.words import Remark, centred_in

_PARAGRAPH = "\n\n"


@dataclass(slots=True)
class _Run:
    gap: str  # What stands between it and the words before.
    words: list[int]


def write(sheets: list[PageLayout]) -> tuple[str, tuple[Page, ...], tuple[Aside, ...]]:
    spelling = Spelling(sheet.words.texts for sheet in sheets)
    parts: list[str] = []
    pages: list[Page] = []
    asides: list[Aside] = []
    length = 0
    for sheet, runs in zip(sheets, _runs(sheets, spelling), strict=True):
        if runs and not length:
            runs[0].gap = ""
        text, page = _page(sheet, runs, length, spelling)
        parts.append(text)
        length += len(text)
        pages.append(page)
        asides += (_aside(remark, page) for remark in sheet.remarks if remark.text)
    return "".join(parts), tuple(pages), tuple(sorted(asides, key=lambda aside: aside.start))


def _runs(sheets: list[PageLayout], spelling: Spelling) -> list[list[_Run]]:
    pages: list[list[_Run]] = []
    before: Typed | None = None
    above: Typed | None = None
    pitch = 1.3
    for sheet, order in zip(sheets, reading_orders(sheets), strict=True):
        lines = typed_lines(sheet, order)
        pitch = usual_pitch(lines) or pitch
        if sheet.state in ("unread", "pending"):
            before = above = None  # No sentence may seem to run across what is missing.
        end = footnotes(lines)
        runs: list[_Run] = []
        for place, line in enumerate(lines):
            if place == end:
                last_of_text = before, above
                before = above = None
            gap = _PARAGRAPH
            if above and continues(before, above, line, pitch):
                above.sheet.words.texts[above.line.words[-1]], gap = spelling.wrap(above.last, line.first)
            before, above = above if gap != _PARAGRAPH else None, line
            runs.append(_Run(gap, line.line.words))
        notes = runs[end:] + [_Run(_PARAGRAPH, words) for words in sheet.sideways]
        if notes:
            if end < len(lines):
                before, above = last_of_text
            # Notes go ahead of a paragraph that runs over the page, so as not to cut it in two.
            last = max((i for i in range(end) if runs[i].gap == _PARAGRAPH), default=None)
            if last is not None and above and not above.ended:
                runs = runs[:last] + notes + runs[last:end]
            else:
                runs, before, above = runs[:end] + notes, None, None
        if sheet.state in ("unread", "pending"):
            before = above = None
        pages.append(runs)
    return pages


def _page(sheet: PageLayout, runs: list[_Run], offset: int, spelling: Spelling) -> tuple[str, Page]:
    order = [word for run in runs for word in run.words]
    texts = sheet.words.texts
    words = [texts[word] for word in order]
    if SOFT_HYPHEN in "".join(words):
        words = [spelling.mend(word) if SOFT_HYPHEN in word else word for word in words]
    parts: list[str] = []
    gaps, at = np.ones(len(words), np.int32), 0
    for run in runs:
        gaps[at] = len(run.gap)
        parts += run.gap, " ".join(words[at : at + len(run.words)])
        at += len(run.words)
    lengths = np.fromiter(map(len, words), np.int32, len(words))
    ends = offset + np.cumsum(lengths + gaps, dtype=np.int32)
    spans = np.stack((ends - lengths, ends), axis=1)
    start, end = (int(spans[0, 0]), int(ends[-1])) if words else (offset, offset)
    boxes = np.clip(sheet.words.boxes[order], 0, np.array((sheet.width, sheet.height) * 2, np.float32))
    return "".join(parts), Page(
        start, end, sheet.width, sheet.height, sheet.state, spans, boxes, sheet.lined_through
    )


def _aside(remark: Remark, page: Page) -> Aside:
    start = end = page.end if remark.kind == "footer" else page.start
    if remark.about and len(page.spans):
        covered = page.spans[centred_in(page.boxes, remark.about)]
        if len(covered) and remark.kind == "comment":
            start, end = int(covered.min()), int(covered.max())
        else:
            left, top, _, bottom = remark.about[0]
            distances = np.abs(page.boxes[:, 2] - left) + 20 * np.abs(
                page.boxes[:, 1] + page.boxes[:, 3] - top - bottom
            )
            start = end = int(page.spans[distances.argmin(), 1])
    return Aside(remark.kind, remark.text, start, end, remark.author)
