"""Looks at a picture of the page: whether it has writing, which way that runs, and where its columns are."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import pymupdf
from numpy.typing import NDArray

from reviewer.documents.pdf.words import Box, Boxes, Mask, turned

Grey = NDArray[np.uint8]

_BLUR = 0.3  # Points. It joins broken strokes and melts a pattern of dots, but leaves small letters open.


@dataclass(frozen=True, slots=True)
class LevelledPage:
    """The page, turned back by `angle` so that writing which ran at that angle is level."""

    pixels: Grey
    scale: float
    angle: float
    origin: tuple[int, int]

    def from_page(self, boxes: Boxes) -> NDArray[np.int64]:
        placed = turned(boxes, -self.angle) * self.scale - self.origin * 2
        return np.clip(placed + np.array((-1, -1, 2, 2)), 0, max(self.pixels.shape)).astype(np.int64)

    def to_page(self, boxes: Boxes) -> Boxes:
        return turned((boxes + np.array(self.origin * 2, np.float32)) / self.scale, self.angle)


def view_of(page: pymupdf.DisplayList, scale: float, known: Boxes, angle: float) -> LevelledPage:
    """Returns a picture of the page, with the words that are already known painted out."""
    matrix = pymupdf.Matrix(scale, scale).prerotate(-angle)
    picture = page.get_pixmap(matrix=matrix, colorspace=pymupdf.csGRAY, alpha=False)
    pixels = np.frombuffer(picture.samples_mv, np.uint8).reshape(picture.height, picture.width).copy()
    return paint_out(LevelledPage(pixels, scale, angle, (picture.x, picture.y)), known)


def paint_out(view: LevelledPage, boxes: Boxes) -> LevelledPage:
    paper = np.median(view.pixels[::8, ::8])
    for left, top, right, bottom in view.from_page(boxes).tolist():
        view.pixels[top:bottom, left:right] = paper
    return view


def strokes(view: LevelledPage, faint: bool, contrast: int = 0) -> Mask:
    """Returns the edges of small marks. Writing has many; paper, shading, rules and specks have few.

    Unless `faint` ones are wanted, as on a scan, those as pale as a watermark are left out.
    """
    pixels = view.pixels
    # Faint print still counts where nothing on the page is darker.
    contrast = contrast or int(np.clip((np.median(pixels[::8, ::8]) - pixels.min()) / 4, 14, 40))
    here, edges = pixels[2:, 2:], np.zeros(pixels.shape, bool)
    edges[2:, 2:] = True
    for other in (pixels[2:, :-2], pixels[:-2, 2:]):
        edges[2:, 2:] &= np.maximum(here, other) - np.minimum(here, other) > contrast
    # Count them in squares about as big as a letter, and forget the squares with hardly any.
    side = max(2, round(6 * view.scale))
    shape = (pixels.shape[0] // side + 1, pixels.shape[1] // side + 1)
    y, x = np.divmod(np.flatnonzero(edges), pixels.shape[1])
    squares = y // side * shape[1] + x // side
    busy = np.bincount(squares, minlength=shape[0] * shape[1]) > 0.1 * side * side
    if not faint:
        busy &= np.bincount(squares, pixels[y, x] < 160, len(busy)) > 0
    edges[y, x] = (busy & _beside(busy.reshape(shape)).ravel())[squares]
    return edges


def outside(marks: Mask, view: LevelledPage, boxes: list[Box]) -> Mask:
    """Returns the marks that are in none of the boxes on the page."""
    rest = marks.copy()
    for left, top, right, bottom in view.from_page(np.array(boxes, np.float32).reshape(-1, 4)).tolist():
        rest[top:bottom, left:right] = False
    return rest


def smudges(view: LevelledPage) -> Mask:
    """Returns writing too blurred to have edges: darker than the paper a little above and below it."""
    step, pixels = max(1, round(6 * view.scale)), view.pixels.astype(np.int16)
    found = np.zeros(pixels.shape, bool)
    found[step:-step] = np.minimum(pixels[: -2 * step], pixels[2 * step :]) - pixels[step:-step] > 20
    # Only where it runs along the page, as grain does not. A fold or a rule alone is too little.
    found = level_runs(found, step)
    return found if found.mean() > 0.01 else np.zeros_like(found)


def in_rows(marks: Mask, scale: float) -> Mask:
    """Returns the marks that run on along the page for the length of several words."""
    gap = max(1, round(8 * scale))
    strips = _by_strips(marks, gap)
    strips[1:] |= strips[:-1].copy()
    return marks & level_runs(strips, 15).repeat(gap, axis=1)[:, : marks.shape[1]]


def grain(pixels: Grey) -> float:
    """Returns how much the paper's shade usually differs between pixels that are near each other."""
    return float(np.median(np.abs(pixels[::8, :-4:8].astype(np.int16) - pixels[::8, 4::8])))


def evened(view: LevelledPage) -> LevelledPage:
    """Returns the picture without grain, shadows or shading, and with its pale print as dark as the rest."""
    from scipy import ndimage

    def points(*lengths: float) -> list[int]:
        return [round(length * view.scale / 2) | 1 for length in lengths]

    # A lone speck takes the shade of its darkest neighbour, or the blur would make a stop of it.
    around = ndimage.minimum_filter(view.pixels, footprint=((1, 1, 1), (1, 0, 1), (1, 1, 1)))
    smooth = ndimage.gaussian_filter(np.maximum(view.pixels, around), _BLUR * view.scale)
    half, noise = smooth[::2, ::2], grain(smooth)
    paper = np.maximum(ndimage.grey_closing(half, points(5, 5)) - np.float32(2 * noise), 1)
    darkest = ndimage.uniform_filter(ndimage.maximum_filter(1 - half / paper, points(7, 40)), points(3, 20))
    gain = 255 / np.maximum(paper * darkest, 0.1 * paper + 8 * noise)
    paper, gain = (each.repeat(2, 0).repeat(2, 1)[: len(smooth), : smooth.shape[1]] for each in (paper, gain))
    return replace(view, pixels=(255 - (paper - smooth) * gain).clip(0, 255).astype(np.uint8))


def _beside(mask: Mask) -> Mask:
    beside = np.zeros_like(mask)
    for near, far in ((slice(1, None), slice(-1)), (slice(-1), slice(1, None))):
        beside[near] |= mask[far]
        beside[:, near] |= mask[:, far]
    return beside


def slant(marks: Mask) -> float:
    """Returns the angle, from -15 to 105 degrees, at which marks fall most sharply into lines."""
    y, x = np.nonzero(marks)
    step = max(1, len(x) // 30_000)
    # Without the jitter, the grid of pixels would itself look like lines at 0 and 90 degrees.
    jitter = np.random.default_rng(0).random((2, len(x[::step])))
    x, y = (np.stack((x[::step], y[::step])) + jitter).astype(np.float32)

    def sharpness(angle: float, width: float = 150) -> float:
        """Returns how sharply marks fall into lines.

        Strip by strip, or turning the page could seem to line up two columns that are out of step.
        """
        cos, sin = math.cos(math.radians(angle)), math.sin(math.radians(angle))
        heights, strips = y * cos - x * sin, np.floor(x * (cos / width) + y * (sin / width))
        places = heights - heights.min() + 3 + (strips - strips.min()) * (np.ptp(heights) + 8)
        profile = np.bincount(places.astype(int), minlength=8).astype(float)
        return float(np.square(profile[3:] - profile[:-3]).sum())

    def best(around: float) -> float:
        coarse = max(around + np.arange(-15, 15.1, 0.5), key=sharpness)
        fine = max(coarse + np.arange(-0.4, 0.41, 0.1), key=lambda angle: sharpness(angle, 400))
        worth_it = abs(fine - around) > 0.15 and sharpness(fine, 400) > 1.05 * sharpness(around, 400)
        return float(fine) if worth_it else around

    level, sideways = best(0), best(90)
    return sideways if sharpness(sideways) > 1.5 * sharpness(level) else level


def dark_pixels(view: LevelledPage, share: float) -> Mask:
    """Returns the pixels that are that share of the way from paper to ink. It turns a negative positive."""
    paper = np.median(view.pixels[::8, ::8])
    darkest, lightest = int(view.pixels.min()), int(view.pixels.max())
    if lightest - paper > paper - darkest:  # Light on dark.
        np.subtract(255, view.pixels, out=view.pixels)
        paper, darkest = 255 - paper, 255 - lightest
    dark: Mask = view.pixels < paper - share * (paper - darkest)
    return dark


def clean(view: LevelledPage) -> Mask:
    """Paints out specks and the upright rules of tables, which OCR would read. Returns the ink left."""
    dark = dark_pixels(view, 0.25)
    paper = np.median(view.pixels[::8, ::8])
    rules = _runs(dark, round(30 * view.scale)) & ~level_runs(dark, round(3 * view.scale))
    rules[:, 1:] |= rules[:, :-1].copy()
    rules[:, :-1] |= rules[:, 1:].copy()
    rules |= dark & ~_beside(dark)
    view.pixels[rules] = paper
    return dark & ~rules & ~level_runs(dark, round(30 * view.scale))


def on_paper(pixels: Grey, scale: float) -> tuple[Grey, Mask]:
    """Returns the picture with its dark panels, such as a table's heading, turned to paper, and its ink."""
    counts = np.bincount(pixels[::2, ::2].ravel(), minlength=256)
    below, sums = counts.cumsum(), (counts * np.arange(256)).cumsum()
    paper, high = below.searchsorted(below[-1] * np.array((0.5, 0.85)))
    # Otsu's threshold, unless there is so little ink that it would part the grain of the paper.
    spread = (sums - sums[-1] / below[-1] * below) ** 2 / np.maximum(below * (below[-1] - below), 1.0)
    otsu = np.flatnonzero(spread == spread.max()).mean()
    grain = 3 * (high - paper) + 8
    dark = pixels <= (min(otsu, paper - grain) if grain < 60 else otsu)
    panels = list(_panels(dark, scale))
    pixels = pixels.copy() if panels else pixels
    for panel in panels:
        part = pixels[panel].astype(np.int16)
        ground = np.median(part)
        darkest, lightest = np.percentile(part, (1, 99))
        contrast = part - ground if lightest - ground > ground - darkest else ground - part
        pixels[panel] = (paper - contrast.clip(0)).clip(0)
        dark[panel] = contrast > max(30, 0.4 * max(lightest - ground, ground - darkest))
    return pixels, dark


def _panels(dark: Mask, scale: float) -> Iterator[tuple[slice, slice]]:
    """Yields the rectangles that are mostly ink, and have room for a word."""
    from scipy import ndimage

    step = max(1, round(scale))
    coarse = dark[::step, ::step]
    if not level_runs(coarse, 30).any():
        return
    dense = ndimage.uniform_filter(coarse * np.uint8(255), (9, 21)) > 150
    for left, top, right, bottom in (blots(dense) * step).tolist():
        top, bottom = max(0, top - 4 * step), bottom + 4 * step
        solid = np.flatnonzero(dark[top:bottom, left:right].mean(axis=1) > 0.9)
        if right - left > 20 * scale and len(solid) and solid[-1] - solid[0] > 6 * scale:
            rows, left = slice(top + solid[0], top + solid[-1] + 1), max(0, left - 10 * step)
            across = np.flatnonzero(dark[rows, left : right + 10 * step].mean(axis=0) > 0.9)
            if len(across):
                yield rows, slice(left + across[0], left + across[-1] + 1)


def blots(dark: Mask) -> NDArray[np.int64]:
    """Returns the left, top, right and bottom of each connected patch."""
    from scipy import ndimage  # Slow to import, and most files have no scan.

    found = ndimage.find_objects(ndimage.label(dark, np.ones((3, 3)))[0])
    return np.array([(x.start, y.start, x.stop, y.stop) for y, x in found], np.int64).reshape(-1, 4)


def level_runs(dark: Mask, length: int) -> Mask:
    """Returns the pixels in level runs at least that long."""
    return _runs(dark.T, length).T


def pictures(dark: Mask, scale: float) -> Mask:
    """Returns where ink runs down the page with no break between lines: a drawing, a seal, a border."""
    strip = max(1, round(10 * scale))
    tall = _runs(_by_strips(dark, strip), round(60 * scale))
    return tall.repeat(strip, axis=1)[:, : dark.shape[1]]


def _by_strips(dark: Mask, width: int) -> Mask:
    """Returns, for each row, which strips of that width have any ink."""
    return widened(dark, width)[:, ::width].copy()


def widened(dark: Mask, width: int) -> Mask:
    """Returns the ink, with each pixel drawn out leftwards to that width."""
    spread, reach = dark.copy(), 1
    while reach < width:
        step = min(reach, width - reach)
        spread[:, :-step] |= spread[:, step:].copy()
        reach += step
    return spread


def _runs(dark: Mask, length: int) -> Mask:
    """Returns the pixels in upright runs at least that long."""
    steps, reach = [], 1
    while reach < length:
        steps.append(min(reach, length - reach))
        reach += steps[-1]
    runs, spare = dark.copy(order="K"), np.empty_like(dark)  # NumPy copies whatever overlaps its output.
    for step in steps:
        np.logical_and(runs[:-step], runs[step:], out=spare[:-step])
        spare[-step:] = False
        runs, spare = spare, runs
    for step in steps if runs.any() else ():
        np.logical_or(runs[step:], runs[:-step], out=spare[step:])
        spare[:step] = runs[:step]
        runs, spare = spare, runs
    return runs


def regions(dark: Mask, scale: float, top: int = 0, left: int = 0) -> Iterator[tuple[slice, slice]]:
    """Parts the page at gutters. Tesseract reads straight across, and garbles lines that are out of step."""
    if np.count_nonzero(dark) < 10 * scale * scale:
        return
    gutter = _gutter(dark, scale)
    if gutter is None:
        yield _inked(dark, top, scale), _inked(dark.T, left, scale)
        return
    x, start, end = gutter
    yield from regions(dark[:start], scale, top, left)
    yield from regions(dark[start:end, :x], scale, top + start, left)
    yield from regions(dark[start:end, x:], scale, top + start, left + x)
    yield from regions(dark[end:], scale, top + end, left)


def bands(dark: Mask, scale: float) -> Iterator[tuple[slice, slice]]:
    """Yields each stretch of the page, between white rows, that has room and ink enough for a word."""
    inked = dark.sum(axis=1) > scale
    for start, end in np.flatnonzero(np.diff(np.r_[False, inked, False])).reshape(-1, 2).tolist():
        if end - start > 3 * scale and np.count_nonzero(dark[start:end]) > 15 * scale * scale:
            top, bottom = max(0, start - round(3 * scale)), end + round(3 * scale)
            yield slice(top, bottom), _inked(dark[start:end].T, 0, scale)


def _inked(dark: Mask, offset: int, scale: float) -> slice:
    """Returns from the first row with ink to the last."""
    places, spare = np.flatnonzero(dark.any(axis=1)), round(3 * scale)
    return slice(offset + max(0, int(places[0]) - spare), offset + min(len(dark), int(places[-1]) + spare))


def _gutter(dark: Mask, scale: float) -> tuple[int, int, int] | None:
    """Returns the x, top and bottom of the white strip with the most ink out of step on its two sides."""
    cell = max(1, round(2 * scale))
    inked = _by_strips(dark, cell)
    before = inked.cumsum(axis=1, dtype=np.int32)
    clear = np.flatnonzero(before[:, -1] <= 2)  # Rows where a cut harms no letter.
    clear = np.union1d(clear, (0, len(dark)))
    best, most = None, 8 * scale
    has_left, has_right = (before > 4).T.copy(), (before[:, -1:] - before > 4).T.copy()
    columns = np.pad(inked.T, ((0, 0), (1, 1)), constant_values=True)
    for x in range(20, inked.shape[1] - 24):
        blocked = np.flatnonzero(columns[x - 1 : x + 3].any(axis=0)) - 1
        for gap in np.flatnonzero(blocked[1:] - blocked[:-1] > 40 * scale):
            first, end = clear.searchsorted(blocked[gap : gap + 2], "right")
            if end - first > 1:
                rows = slice(int(clear[first]), int(clear[end - 1]))
                astray = _out_of_step(has_left[x, rows], has_right[x, rows], round(5 * scale))
                if astray > most:
                    best, most = ((x + 1) * cell, rows.start, rows.stop), astray
    return best


def _out_of_step(left: Mask, right: Mask, reach: int) -> float:
    """Counts the rows of pixels where one side has a line, and the other has one just above or below."""
    if not (left.any() and right.any()) or len(left) <= 2 * reach:
        return 0
    near_left, near_right = (np.convolve(side, np.ones(2 * reach + 1), "same") > 0 for side in (left, right))
    return float(((left ^ right) & near_left & near_right).sum() - 0.35 * (left & right).sum())
