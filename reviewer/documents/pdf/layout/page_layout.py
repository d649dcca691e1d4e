"""One page, from its words to its rows, less what lies across it or in its side margins."""

from dataclasses import dataclass, field

import numpy as np

from reviewer.documents.pages import PageState
from reviewer.documents.pdf.layout.lines import Piece, TextRow, find_pieces, find_rows
from reviewer.documents.pdf.words import Boxes, Mask, PageWords, Remark, centred_in, turned


@dataclass(slots=True)
class PageLayout:
    width: float
    height: float
    state: PageState
    words: PageWords
    remarks: list[Remark]
    # The rest is on the page turned so that its text runs level.
    boxes: Boxes = field(init=False)
    top: float = 0
    bottom: float = 0
    rows: list[TextRow] = field(default_factory=list)
    sideways: list[list[int]] = field(default_factory=list)  # Passages that run some other way.
    drawn_in_order: int = 0  # So many of the first words were drawn by the page itself.
    lined_through: bool = False  # It is a scan that shows words struck or crossed out.
    left_out: frozenset[str] = frozenset()  # The reasons for which any of its words are not read.

    def text_of(self, words: list[int]) -> str:
        texts = self.words.texts
        return " ".join([texts[word] for word in words])


def lay_out(sheet: PageLayout) -> None:
    words = sheet.words
    sheet.boxes, sheet.bottom = words.boxes, sheet.height
    if not words:
        return
    keep, paper = np.ones(len(words), bool), np.array([(0, 0, sheet.width, sheet.height)], np.float32)
    if words.angles.any():
        angles, counts = np.unique(words.angles.round(1), return_counts=True)
        angle = float(angles[counts.argmax()])
        sheet.boxes, paper = turned(words.boxes, -angle, shrink=True), turned(paper, -angle)
        sheet.top, sheet.bottom = paper[0, 1::2].tolist()
        off = (words.angles - angle + 180) % 360 - 180
        keep = np.abs(off) < 16
        if not keep.all():
            _set_apart(sheet, off, keep, paper[0])
    keep &= ~_line_numbers(sheet, keep)
    pieces = _without_watermarks(sheet, find_pieces(words, sheet.boxes, keep))
    sheet.rows = find_rows(pieces, words.texts, sheet.boxes)


def _set_apart(sheet: PageLayout, off: np.ndarray, level: Mask, paper: np.ndarray) -> None:
    """Takes the text that runs another way out of the page's lines.

    A watermark runs across the corners, and a filing stamp up the margin. Anything else is kept.
    """
    left, top, right, bottom = paper.tolist()
    margin = 0.08 * (right - left)
    central = centred_in(sheet.boxes, [(left + margin, top, right - margin, bottom)])
    turns = np.round(off / 15) * 15
    lines = np.cumsum(sheet.words.starts)
    central = np.isin(lines, lines[central]) | (turns % 90 != 0)
    for turn, inside in sorted(set(zip(turns[~level].tolist(), central[~level].tolist(), strict=True))):
        chosen = ~level & (turns == turn) & (central == inside)
        words = np.flatnonzero(chosen).tolist()
        distinct = len({sheet.words.texts[word] for word in words})
        if (distinct <= 15 and turn % 90) or (distinct <= 25 and not inside):
            sheet.remarks.append(Remark("header", sheet.text_of(words)))
        else:
            sheet.sideways.append(words)


def _without_watermarks(sheet: PageLayout, pieces: list[Piece]) -> list[Piece]:
    """Returns the pieces less any huge level letters behind the text."""
    heights = sorted(piece.bottom - piece.top for piece in pieces)
    if len(pieces) < 3 or heights[-1] < (huge := 3 * heights[len(heights) // 2]):
        return pieces
    kept = []
    for piece in pieces:
        if piece.bottom - piece.top >= huge and len(piece.words) <= 5 and len(sheet.text_of(piece.words)) > 3:
            quarter = (piece.bottom - piece.top) / 4
            core = (piece.left, piece.top + quarter, piece.right, piece.bottom - quarter)
            if centred_in(sheet.boxes, [core]).sum() > len(piece.words) + 2:
                sheet.remarks.append(Remark("header", sheet.text_of(piece.words)))
                continue
        kept.append(piece)
    return kept


def _line_numbers(sheet: PageLayout, keep: Mask) -> Mask:
    """Returns numbers that count the lines, in a margin that holds nothing else."""
    found = np.zeros(len(keep), bool)
    texts, starts = sheet.words.texts, sheet.words.starts
    outer = np.flatnonzero(keep & (starts | np.append(starts[1:], True))).tolist()
    numbers = [word for word in outer if texts[word].isdecimal() and len(texts[word]) <= 4]
    if len(numbers) < 3:
        return found
    left, top, right, bottom = sheet.boxes.T
    for near, far in ((left, right), (-right, -left)):
        edge = far[min(numbers, key=near.__getitem__)]
        column = sorted((word for word in numbers if near[word] < edge), key=top.__getitem__)
        if len(column) < 3:
            continue
        beside = keep & (bottom > top[column[0]] - 30) & (top < bottom[column[-1]])
        beside[column] = False
        # OCR misreads a few of them, which then stand in the margin as other short words.
        strays = beside & (near < far[column].max())
        astray = (far[strays] > far[column].max() + 5) | (near[strays] < near[column].min() - 10)
        if strays.any() and (sheet.state == "text" or astray.any() or strays.sum() > len(column) / 2):
            continue
        if _counts_lines(sheet, column, np.flatnonzero(beside & ~strays)):
            column += np.flatnonzero(strays).tolist()
            found[column] = True
            sheet.remarks.append(Remark("header", sheet.text_of(column)))
            break
    return found


def _counts_lines(sheet: PageLayout, column: list[int], beside: np.ndarray) -> bool:
    """Returns whether the numbers count lines, and not paragraphs or the rows of a table."""
    texts, middles = sheet.words.texts, sheet.boxes[:, 1::2].mean(axis=1)
    steps = np.diff([int(texts[word]) for word in column])
    step = np.median(steps)
    if step not in (1, 2, 5, 10) or (steps == step).mean() < 0.6 or len(column) * step < 5:
        return False
    height = np.median(sheet.boxes[column, 3] - sheet.boxes[column, 1])
    pitches = np.diff(middles[column])[steps == step] / step
    if np.median(pitches) > 2.6 * height:
        return False
    # Sentences run on from one numbered line to the next, or lines are numbered though they are empty.
    running = 0
    for word in column:
        level = beside[np.abs(middles[beside] - middles[word]) < height / 2]
        running += not len(level) or texts[level[sheet.boxes[level, 0].argmin()]][0].islower()
    return step > 1 or running >= 0.2 * len(column) or 24 <= len(column) == int(texts[column[-1]]) <= 28
