"""Finds the lines of writing in a picture that is about level. Lengths are in pixels unless they say so."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from reviewer.documents.pdf.ocr import ink
from reviewer.documents.pdf.words import Mask

Blots = NDArray[np.int64]  # A row for each connected patch of ink: left, top, right, bottom.

_RULE = 20  # Points. No stroke of a letter is so long.
_FEW = 6  # Letters. Fewer do not show where their baseline is.
_STRETCH = 16  # Letters, over which a baseline is taken to be straight.
_CELL = 4  # Columns that are taken together when chaining letters.


@dataclass(slots=True)
class TextLine:
    blots: Blots
    height: float  # From the baseline to the tops of tall letters.
    small: float = 0  # The same for its short letters.
    anchors: list[tuple[float, float]] = field(default_factory=list)  # Points on the baseline.

    def baseline(self, x: NDArray[np.int64]) -> NDArray[np.float64]:
        xs, ys = np.array(sorted(self.anchors)).T
        return np.asarray(np.interp(x, xs, ys))


def find_lines(dark: Mask, scale: float) -> list[TextLine]:
    """Returns the lines from top to bottom. `scale` is in pixels to the point."""
    blots = ink.blots(dark & ~ink.level_runs(dark, round(_RULE * scale)))
    widths, heights = (blots[:, 2:] - blots[:, :2]).T
    sizeable = heights >= max(4, 1.5 * scale)
    if not sizeable.any():
        return []
    usual = _weighted_median(heights[sizeable], np.minimum(heights, 8 * scale)[sizeable])
    is_letter = sizeable & (heights >= min(0.55 * usual, 3 * scale))
    # The short letters of small print are as low as the commas of larger type, but stand in rows.
    low = blots[~is_letter & (heights >= max(4, 1.8 * scale))]
    rows = [row for row in _chained(low, usual, dark.shape) if len(row) >= _FEW] if len(low) >= _FEW else []
    letters = np.vstack((blots[is_letter], *rows))
    phrases = [_measured(phrase) for phrase in _chained(letters, usual, dark.shape)]
    lines, across = _joined(sorted(phrases, key=lambda phrase: -len(phrase.blots)))
    marks = blots[~is_letter & (np.maximum(widths, heights) >= 0.2 * usual)]
    strays = np.vstack((*across, marks))
    _even_heights(lines)
    for line in lines:
        _add_strays(line, strays)
    return sorted(lines, key=lambda line: line.anchors[0][1])


def _weighted_median(values: NDArray[np.number], weights: NDArray[np.number]) -> float:
    order = values.argsort()
    totals = weights[order].cumsum()
    return float(values[order[totals.searchsorted(totals[-1] / 2)]])


def _chained(letters: Blots, usual: float, shape: tuple[int, ...]) -> list[Blots]:
    """Returns the groups of letters whose middles stand side by side, each from left to right."""
    from scipy import ndimage  # Slow to import, and most files have no scan.

    letters = letters[letters[:, 0].argsort()]
    left, top, right, bottom = letters.T
    middle, height = (top + bottom) / 2, bottom - top
    # Letters of two lines that touch are one tall blot, whose middle has to pass between the lines.
    half = np.where(height > 2.3 * usual, 0.5, 0.2 * height)
    reach = np.clip(height, usual, 2 * usual)
    edges = np.stack(
        (middle - half, middle + half + 0.5, (left - reach) / _CELL, (right + reach) / _CELL + 1)
    )
    canvas = np.zeros((shape[0], shape[1] // _CELL + 1), bool)
    for y0, y1, x0, x1 in edges.clip(0).astype(int).T.tolist():
        canvas[y0:y1, x0:x1] = True
    groups = ndimage.label(canvas)[0][edges[0].astype(int), left // _CELL]
    order = groups.argsort(kind="stable")
    return np.split(letters[order], np.flatnonzero(np.diff(groups[order])) + 1)


def _measured(letters: Blots) -> TextLine:
    """Returns the letters as a line, whose baseline follows them where the paper was bent."""
    line = TextLine(letters, 0)
    for some in np.array_split(letters, max(1, len(letters) // _STRETCH)):
        line.anchors.append(
            ((some[0, 0] + some[-1, 2]) / 2, _weighted_median(some[:, 3], some[:, 3] - some[:, 1]))
        )
    rises = np.sort(line.baseline(letters[:, 0]) - letters[:, 1])
    line.height, line.small = max(float(rises[int(0.9 * len(rises))]), 4), float(rises[len(rises) // 3])
    return line


def _joined(phrases: list[TextLine]) -> tuple[list[TextLine], list[Blots]]:
    """Returns the lines that the phrases make, and the blots that lie across them. The longest come first."""
    lines: list[TextLine] = []
    strays: list[Blots] = []
    extents = np.zeros((len(phrases), 5))  # Of each line: left, right, its baseline at each, and its height.
    for phrase in phrases:
        (left, top), (right, bottom) = phrase.blots[:, :2].min(axis=0), phrase.blots[:, 2:].max(axis=0)
        ends = phrase.baseline(np.array((left, right)))
        starts, stops, first, last, heights = extents[: len(lines)].T
        bases = first + (last - first) * (((left + right) / 2 - starts) / (stops - starts)).clip(0, 1)
        gaps = np.maximum(starts - right, left - stops)
        if len(phrase.blots) < _FEW:
            middle = (top + bottom) / 2
            fits = (bases - 1.1 * heights < middle) & (middle < bases + 0.2 * heights)
            fits &= bottom - top < 1.7 * heights
            across = (gaps < 0) & (top < bases - 0.3 * heights) & (bottom > bases - 0.7 * heights)
        else:
            across = (gaps < 0) & (np.abs(bases - ends.mean()) < 0.6 * heights)
            fits = np.abs(bases - ends.mean()) < 0.5 * heights
            fits &= across | (np.abs(np.log(phrase.height / heights)) < 0.2)
        if fits.any():
            place = np.flatnonzero(fits)[gaps[fits].argmin()]
            line = lines[place]
            line.blots = np.vstack((line.blots, phrase.blots))
            if len(phrase.blots) >= _FEW and gaps[place] < 0 and phrase.height > 1.2 * line.height:
                line.height = extents[place, 4] = phrase.height  # The tall letters of a large heading.
            line.anchors += phrase.anchors if len(phrase.blots) >= _FEW else []
            extents[place, :2] = min(left, starts[place]), max(right, stops[place])
            extents[place, 2:4] = line.baseline(extents[place, :2].astype(int))
        elif across.any():
            strays.append(phrase.blots)
        else:
            extents[len(lines)] = left, right, *ends, phrase.height
            lines.append(phrase)
    return lines, strays


def _even_heights(lines: list[TextLine]) -> None:
    """Gives one height to the lines in the commonest type, though some have few tall letters or none."""
    counts = np.array([len(line.blots) for line in lines])
    tall = _weighted_median(np.array([line.height for line in lines]), counts)
    small = _weighted_median(np.array([line.small for line in lines]), counts)
    for line in lines:
        # A long line that is so low is in small capitals.
        lowest = 0.8 * tall if len(line.blots) > _STRETCH else 0
        if abs(line.small - small) < 0.15 * small and lowest < line.height < 1.15 * tall:
            line.height = tall


def _add_strays(line: TextLine, strays: Blots) -> None:
    """Adds the punctuation beside the line's letters, and any letters that also touch the next line."""
    bases = line.baseline(strays[:, 0])
    strays = strays[(strays[:, 1] < bases + 0.05 * line.height) & (strays[:, 3] > bases - 0.85 * line.height)]
    widths, heights = (strays[:, 2:] - strays[:, :2]).T
    is_dash = (widths >= 0.35 * line.height) & (widths >= 2.5 * heights)
    reach = line.height * np.where(
        is_dash | (heights > line.height), 3, 0.9
    )  # A typewriter sets its stops far off.
    taken = np.zeros(len(strays), bool)
    for _ in range(2):  # A stop may be followed by a closing quote.
        starts, ends = stretches(*np.vstack((line.blots, strays[taken]))[:, ::2].T).T
        before = starts.searchsorted(strays[:, 2] + reach) - 1
        taken = (before >= 0) & (ends[before] > strays[:, 0] - reach)
    line.blots = np.vstack((line.blots, strays[taken]))


def stretches(starts: NDArray[np.int64], ends: NDArray[np.int64]) -> NDArray[np.int64]:
    """Returns the ranges in order, a row each, with those that overlap made one."""
    order = starts.argsort()
    starts, ends = starts[order], np.maximum.accumulate(ends[order])
    breaks = np.flatnonzero(starts[1:] > ends[:-1])
    return np.stack((starts[np.append(0, breaks + 1)], ends[np.append(breaks, -1)]), axis=1)
