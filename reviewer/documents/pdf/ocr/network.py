"""Reads lines of writing with Tesseract's English network, run by ONNX Runtime.

The Tesseract inside PyMuPDF is built without vector instructions, and takes several times as long.
"""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from reviewer import shipped
from reviewer.documents.pdf.ocr import ink
from reviewer.documents.pdf.ocr.spelling import spell
from reviewer.documents.pdf.ocr.text_lines import TextLine, find_lines, stretches
from reviewer.documents.pdf.words import Box

Found = list[tuple[str, Box]]  # A line's words, with their boxes in pixels.
Floats = NDArray[np.float32]

# The picture of a line that the network takes, in its own pixels.
_ROWS, _BASELINE, _TALL_LETTER = 36, 25, 18
_STEP = 3  # Columns to each of the network's answers.
_BATCH = 4000  # Steps. Several lines at once take half as long as one by one.
# In heights of a tall letter.
# The paper before and after a line. The network was trained on close cuts, and imagines a stop in any more.
_START, _END = 0.2, 0.39
# After a wide gap it overlooks the spaces between words, so such a gap is closed up to a space.
_WIDE, _SPACE = 1.3, 0.6
_NARROW = 0.25  # No narrower gap is a space.
_DESCENT = 0.3


@dataclass(frozen=True, slots=True)
class _Strip:
    line: TextLine
    pixels: Floats  # From -1 for ink to 1 for paper.
    columns: NDArray[np.float64]  # Where on the page each of its columns comes from.
    inked: NDArray[np.int64]  # A row for each stretch of the page's columns with ink: start and end.


def read_lines(pixels: ink.Grey, scale: float) -> list[Found]:
    """Returns the lines in a level picture, from top to bottom. `scale` is in pixels to the point."""
    pixels, dark = ink.on_paper(pixels, scale)
    strips = [_cut_out(pixels, line) for line in find_lines(dark, scale)]
    found: dict[int, Found] = {}
    for batch in _batches(strips):
        for place, answer in zip(batch, _run([strips[place].pixels for place in batch]), strict=True):
            found[place] = _words(strips[place], answer)
    return [found[place] for place in range(len(strips)) if found[place]]


def _cut_out(page: ink.Grey, line: TextLine) -> _Strip:
    """Returns the line straightened, at the size and contrast that the network was trained on."""
    step = line.height / _TALL_LETTER  # The page's pixels to one of the network's.
    inked = stretches(line.blots[:, 0], line.blots[:, 2])
    reach, margin = round(_WIDE * line.height / 2), round(_SPACE * line.height / 2)
    kept = stretches(inked[:, 0] - reach, inked[:, 1] + reach)
    kept += (reach - margin, margin - reach)
    kept[0, 0], kept[-1, 1] = (
        inked[0, 0] - round(_START * line.height),
        inked[-1, 1] + round(_END * line.height),
    )
    xs = np.concatenate([np.arange(start, end) for start, end in kept.tolist()])
    rows = np.arange(round(-_BASELINE * step) - 1, round((_ROWS - _BASELINE) * step) + 1)
    bases = line.baseline(xs).round().astype(int)
    straight = np.empty((len(rows), len(xs)), np.uint8)
    cuts = np.flatnonzero((np.diff(bases) != 0) | (np.diff(xs) != 1)) + 1
    for start, end in pairwise([0, *cuts.tolist(), len(xs)]):
        straight[:, start:end] = _padded(page, bases[start] + rows[0], xs[start], len(rows), end - start)
    heights = (np.arange(_ROWS) + 0.5 - _BASELINE) * step - 0.5
    weights = (1 - np.abs(heights[:, None] - rows) / max(step, 1)).clip(0).astype(np.float32)
    tall = np.einsum("yr,rx->yx", weights / weights.sum(axis=1, keepdims=True), straight, optimize=True)
    at = np.linspace(0, len(xs) - 1, round(len(xs) / step / _STEP) * _STEP, endpoint=False)
    before, share = at.astype(int), (at % 1).astype(np.float32)
    pixels = tall[:, before] * (1 - share) + tall[:, before + 1] * share
    middle = np.sort(pixels[_BASELINE - 10 : _BASELINE - 2 : 3], axis=None)
    black, white = middle[len(middle) // 20], middle[len(middle) * 9 // 10]
    black = min(black, (middle[0] + white) / 2, white - 16)
    pixels = ((pixels - black) * (2 / (white - black)) - 1).clip(-1, 1)
    return _Strip(line, pixels, xs[before], inked)


def _padded(page: ink.Grey, top: int, left: int, height: int, width: int) -> ink.Grey:
    """Returns a part of the page, with paper for whatever is beyond its edges."""
    y, x = min(max(-top, 0), height), min(max(-left, 0), width)
    part = page[top + y : max(top + height, 0), left + x : max(left + width, 0)]
    if part.shape == (height, width):
        return part
    whole = np.full((height, width), np.median(part) if part.size else 255, np.uint8)
    whole[y : y + part.shape[0], x : x + part.shape[1]] = part
    return whole


def _batches(strips: list[_Strip]) -> Iterator[list[int]]:
    """Yields the places of strips of about the same length."""
    steps = [strip.pixels.shape[1] // _STEP for strip in strips]
    batch: list[int] = []
    for place in sorted(range(len(strips)), key=lambda place: -steps[place]):
        if batch and (steps[batch[0]] * (len(batch) + 1) > _BATCH or steps[place] < 0.7 * steps[batch[0]]):
            yield batch
            batch = []
        batch.append(place)
    if batch:
        yield batch


def _run(pictures: list[Floats]) -> list[Floats]:
    """Returns, for each picture, the probability of each character at each step. The first is the widest."""
    lines = np.ones((len(pictures), 1, *pictures[0].shape), np.float32)
    for place, picture in enumerate(pictures):
        lines[place, 0, :, : picture.shape[1]] = picture
    lengths = np.array([picture.shape[1] // _STEP for picture in pictures], np.int32)
    [answers] = _network()[0].run(None, {"lines": lines, "lengths": lengths})
    return [answers[:length, place] for place, length in enumerate(lengths.tolist())]


def _add_spaces(strip: _Strip, answer: Floats, alphabet: list[str]) -> None:
    """Makes a space certain in each wide gap, and in each narrower one where the network half saw one."""
    space, nothing = alphabet.index(" "), alphabet.index("")
    gaps = strip.inked.ravel()[1:-1].reshape(-1, 2)
    widths = (gaps[:, 1] - gaps[:, 0]) / strip.line.height
    spans = strip.columns.searchsorted(gaps[widths >= _NARROW]) // _STEP + (0, 2)
    best = answer.argmax(axis=1)
    spaced, chances = (best == space).tolist(), np.where(best == nothing, answer[:, space], -1).tolist()
    for (start, end), width in zip(spans.tolist(), widths[widths >= _NARROW].tolist(), strict=True):
        if start < len(best) and not any(spaced[max(0, start - 1) : end + 1]):
            chance = max(chances[start:end])
            if chance > 0.2 or (chance >= 0 and width > _WIDE):
                answer[chances.index(chance, start)] = np.arange(len(alphabet)) == space


def _words(strip: _Strip, answer: Floats) -> Found:
    alphabet = _network()[1]
    _add_spaces(strip, answer, alphabet)
    spelt = spell(answer, alphabet)
    if not spelt:
        return []
    # The network says only roughly where a space is, so each goes to the widest gap in the ink nearby.
    line, (starts, ends) = strip.line, strip.inked.T
    spaces = strip.columns[np.array([step for _, step in spelt[:-1]], int) * _STEP + 1][:, None]
    lefts, rights = np.full(len(spelt), starts[0], float), np.full(len(spelt), ends[-1], float)
    lefts[1:] = rights[:-1] = spaces[:, 0]
    if len(starts) > 1 and len(spaces):
        distances = np.maximum(ends[:-1] - spaces, spaces - starts[1:]).clip(0)
        gaps = (np.minimum(starts[1:] - ends[:-1], _SPACE * line.height) - distances).argmax(axis=1)
        near = distances[np.arange(len(gaps)), gaps] < line.height
        near[1:] &= gaps[1:] > gaps[:-1]
        rights[:-1][near], lefts[1:][near] = ends[gaps[near]], starts[gaps[near] + 1]
    bases = line.baseline(lefts)
    boxes = (lefts, bases - line.height, np.maximum(rights, lefts + 1), bases + _DESCENT * line.height)
    return [(text, tuple(box)) for (text, _), box in zip(spelt, np.stack(boxes, 1).tolist(), strict=True)]


@cache
def _network() -> tuple[Any, list[str]]:
    """Returns the session, and the character for each of its outputs."""
    import onnxruntime  # Most files have no scan.

    onnxruntime.disable_telemetry_events()  # The Windows tracing backend ignores ORT_DISABLE_TELEMETRY.
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # Pages are shared among the cores already.
    options.enable_mem_pattern = False  # It is planned for each new shape, and few are met twice.
    network = (shipped.RESOURCES / "tessdata" / "eng.onnx").read_bytes()
    session = onnxruntime.InferenceSession(network, options, providers=["CPUExecutionProvider"])
    return session, json.loads(session.get_modelmeta().custom_metadata_map["alphabet"])
