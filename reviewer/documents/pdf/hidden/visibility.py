"""Finds the text of a page that a person cannot see, and reads the page without it.

A glyph is seen if drawing it changes the picture of the page. That one test takes in covers of any
shape, ink the colour of its background, render modes, opacity, masks and clipping.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import groupby
from math import ceil, dist, floor
from statistics import median

import numpy as np
import pymupdf
from pymupdf import mupdf

from reviewer.documents.colours import SMALLEST_LEGIBLE
from reviewer.documents.document import REDACTED
from reviewer.documents.pdf.hidden.covers import PAPER, Reason, marked_out
from reviewer.documents.pdf.hidden.devices import PageGlyph, draw, list_glyphs, run_only
from reviewer.documents.pdf.hidden.ocr_layer import lies_on_writing, pixels_in, spelt_by_picture
from reviewer.documents.pdf.hidden.screening import (
    may_hide_text,
    page_contents,
    run_all_layers,
    run_annotations,
    styled_blocks,
)
from reviewer.documents.pdf.layer import Layer, page_layer
from reviewer.documents.pdf.ocr.ink import LevelledPage
from reviewer.documents.pdf.words import Box, centred_in

_SCALE = 2.0  # Pixels to the point.
_MOST_PIXELS = 8_000_000
_CONTRAST = 15  # Of 255. Ink that changes the page by no more than this is not seen.
_MOST_PASSES = 6
_MANY_WORDS = 30


@dataclass(frozen=True, slots=True)
class Unseen:
    """Neighbouring characters of one line. Positions are on the page as displayed."""

    text: str
    box: Box
    reason: Reason
    origins: tuple[tuple[float, float], ...]  # One for each glyph.
    places: tuple[int, ...] = ()  # Among the page's glyphs. Text in a layer that is off has none.
    width: float = 0
    repeated: bool = False  # The same characters can be seen in the same place, as over a shadow.
    in_annotation: bool = False


def unseen_text(page: pymupdf.Page) -> list[Unseen]:
    """Returns the page's redacted and hidden text. A scan's own text layer and struck words are not in it."""
    layer = page_layer(page, tuple(page.rect))
    if not may_hide_text(page, layer, styled_blocks(page, layer)):
        return []
    return [each for each in find_unseen(page)[0] if each.reason != "struck" and not each.repeated]


def layer_without(page: pymupdf.Page, area: Box, unseen: Sequence[Unseen], count: int) -> Layer:
    """Returns the layer of a page of `count` glyphs, as if the unseen ones had never been in the file."""
    keep = [True] * count
    for place in (place for each in unseen for place in each.places):
        keep[place] = False
    stand_ins = {
        each.places[0]: (REDACTED, each.width) for each in unseen if each.reason == "redacted" and each.places
    }
    return page_layer(
        page, area, lambda _, device, *__: run_only(page_contents(page), device, keep, stand_ins)
    )


def find_unseen(page: pymupdf.Page) -> tuple[list[Unseen], int]:
    """Returns the text that is not to be read, and the number of glyphs on the page."""
    glyphs = list_glyphs(page_contents(page))
    own = len(glyphs)
    found = _in_layers_that_are_off(page, glyphs)
    glyphs += list_glyphs(partial(run_annotations, page.this))
    if not glyphs:
        return found, 0
    scale = min(_SCALE, (_MOST_PIXELS / max(1, page.rect.get_area())) ** 0.5)
    bare = _draw(page, scale, [False] * len(glyphs))
    view = LevelledPage(bare[..., 1].copy(), scale, 0, (0, 0))  # Green is near enough to grey.
    # The text layer of a scan is seldom painted at all.
    painted = any(glyph.painted for glyph in glyphs)
    seen = _seen(page, scale, glyphs, bare) if painted else [False] * len(glyphs)
    unseen = _less_scanned_words(view, glyphs, [i for i, shows in enumerate(seen) if not shows])
    reasons: dict[int, Reason] = {}
    for place in _places_in(glyphs[:own], marked_out(page, "StrikeOut")):
        reasons[place] = "struck"
    for word in _split(glyphs, unseen, 0.15, at_spaces=True):
        under = pixels_in(view, _bounds(glyphs, word))
        reasons |= dict.fromkeys(word, "redacted" if under.size and np.median(under) < PAPER else "hidden")
    for place in _places_in(glyphs, marked_out(page, "Redact")):
        reasons[place] = "redacted"
    if not reasons:
        return found, len(glyphs)
    shown = {_identity(glyph) for i, glyph in enumerate(glyphs) if i not in reasons}
    for (reason, late), group in groupby(sorted(reasons), lambda i: (reasons[i], i >= own)):
        for run in _split(glyphs, list(group), 1.5):
            text = _text(glyphs, run)
            # A blank under its field stays a blank, and a lone stop is too small to judge.
            if any(map(str.isalnum, text)) or (reason != "hidden" and text):
                repeated = all(_identity(glyphs[i]) in shown for i in run if glyphs[i].character.strip())
                found.append(_unseen(glyphs, run, "hidden" if repeated else reason, repeated, late))
    return found, len(glyphs)


def _places_in(glyphs: list[PageGlyph], areas: list[Box]) -> list[int]:
    if not (glyphs and areas):
        return []
    return np.flatnonzero(centred_in(np.array([glyph.box for glyph in glyphs], np.float32), areas)).tolist()


def _in_layers_that_are_off(page: pymupdf.Page, shown: list[PageGlyph]) -> list[Unseen]:
    if page.parent.xref_get_key(page.parent.pdf_catalog(), "OCProperties")[0] == "null":
        return []
    glyphs, known = list_glyphs(partial(run_all_layers, page.this)), set(map(_identity, shown))
    runs = _split(glyphs, [i for i, glyph in enumerate(glyphs) if _identity(glyph) not in known], 1.5)
    return [
        Unseen(_text(glyphs, run), _bounds(glyphs, run), "hidden", tuple(glyphs[i].origin for i in run))
        for run in runs
    ]


def _draw(page: pymupdf.Page, scale: float, keep: list[bool]) -> np.ndarray:
    def run(device: mupdf.FzDevice) -> None:
        page_contents(page)(device)
        run_annotations(page.this, device)

    return draw(lambda device: run_only(run, device, keep, {}), tuple(page.rect), scale)[0]


def _seen(page: pymupdf.Page, scale: float, glyphs: list[PageGlyph], bare: np.ndarray) -> list[bool]:
    """Returns which glyphs show. `bare` is the picture of the page with no text."""
    areas = {
        i: _area(glyph.ink, scale) for i, glyph in enumerate(glyphs) if glyph.ink and glyph.character.strip()
    }
    passes = _passes(glyphs, areas, bare.shape[:2])
    shows: dict[int, bool] = {}
    for number in set(passes.values()):
        drawn = _draw(page, scale, [passes.get(i, 0) == number for i in range(len(glyphs))])
        difference = np.maximum(drawn, bare)
        difference -= np.minimum(drawn, bare, out=drawn)
        changed = np.greater(difference, _CONTRAST, out=difference.view(bool))
        for i in (i for i in areas if passes[i] == number):
            own = changed[areas[i]]
            letter = glyphs[i].character.isalnum()
            if letter:  # A cover often leaves the tops or tails of letters showing.
                own = own[len(own) // 4 : len(own) - len(own) // 4]
            shows[i] = bool(np.count_nonzero(own) > (0.06 * own.size if letter else 0))
    usual = median(glyph.size for glyph in glyphs)
    smallest = SMALLEST_LEGIBLE if usual > 5 else SMALLEST_LEGIBLE / 2  # A large sheet may be shrunk to fit.
    seen: list[bool] = []
    for i, glyph in enumerate(glyphs):
        # A space, or the second letter of a ligature, goes with the glyph before it.
        otherwise = seen[-1] if i and glyphs[i - 1].call == glyph.call else True
        seen.append(glyph.painted and glyph.size >= smallest and shows.get(i, otherwise))
    return seen


def _area(box: Box, scale: float) -> tuple[slice, slice]:
    left, top, right, bottom = box if min(box) >= 0 else (max(edge, 0) for edge in box)
    return slice(floor(top * scale), ceil(bottom * scale)), slice(floor(left * scale), ceil(right * scale))


def _passes(
    glyphs: list[PageGlyph], areas: dict[int, tuple[slice, slice]], shape: tuple[int, ...]
) -> dict[int, int]:
    """Returns in which picture to draw each glyph, so that one is not taken for another that it touches."""
    taken: list[np.ndarray] = []
    passes = {}
    for _, group in groupby(areas, lambda i: glyphs[i].call):
        call = list(group)
        for i in call:
            number = 0
            while number < min(len(taken), _MOST_PASSES - 1) and np.count_nonzero(taken[number][areas[i]]):
                number += 1
            passes[i] = number
        for i in call:
            if passes[i] == len(taken):
                taken.append(np.zeros(shape, bool))
            taken[passes[i]][areas[i]] = True
    return passes


def _less_scanned_words(view: LevelledPage, glyphs: list[PageGlyph], unseen: list[int]) -> list[int]:
    """Returns the unseen glyphs that are not the text layer of a scan."""
    words = _split(glyphs, unseen, 0.15, at_spaces=True)
    over = [
        word
        for word in words
        if lies_on_writing(view, _bounds(glyphs, word), len(word), _is_level(glyphs[word[0]]))
    ]
    layer = {i for word in over for i in word}
    whole = len(over) > _MANY_WORDS and 2 * len(layer) > sum(glyph.character != " " for glyph in glyphs)
    # OCR of every page would cost seconds. A whole layer is checked only if it was painted and then covered.
    lines = [line for line in _split(glyphs, sorted(layer), 1.5) if _is_level(glyphs[line[0]])]
    if whole:
        lines = sorted((line for line in lines if glyphs[line[0]].ink), key=len)[-2:]
    if lines:
        spelt = spelt_by_picture(view, [(_text(glyphs, line), _bounds(glyphs, line)) for line in lines])
        if not whole:
            layer -= {i for line, same in zip(lines, spelt, strict=True) if not same for i in line}
        elif not any(spelt):
            layer.clear()
    if layer:
        # OCR also takes specks for scraps of text, and sets the odd word a little to one side.
        for run in _split(glyphs, [i for word in words for i in word if i not in layer], 1.5):
            under = pixels_in(view, _bounds(glyphs, run))
            if len(run) < 4 and under.size and np.median(under) >= PAPER / 2:
                layer.update(run)
    return [i for i in unseen if i not in layer and glyphs[i].character.strip()]


def _is_level(glyph: PageGlyph) -> bool:
    return glyph.end[0] - glyph.origin[0] >= 4 * abs(glyph.end[1] - glyph.origin[1])


def _split(
    glyphs: list[PageGlyph], places: list[int], gap: float, at_spaces: bool = False
) -> list[list[int]]:
    """Returns the runs of neighbours, without their spaces. `gap` is the widest in a run, in ems."""
    runs: list[list[int]] = []
    for place in places:
        glyph = glyphs[place]
        if not glyph.character.strip():
            continue
        last = runs[-1][-1] if runs else None
        if last is not None and place - last <= (1 if at_spaces else 4):
            if place - last == 1 and dist(glyphs[last].end, glyph.origin) <= gap * glyph.size:
                runs[-1].append(place)  # By far the commonest case.
                continue
            between = "".join(each.character for each in glyphs[last + 1 : place])
            step = min(dist(glyphs[last].end, glyph.origin), dist(glyphs[last].origin, glyph.origin))
            ligature = glyphs[last].end == glyphs[last].origin and step < glyph.size
            if not between.strip() and (step <= gap * glyph.size or ligature):
                runs[-1].append(place)
                continue
        runs.append([place])
    return runs


def _text(glyphs: list[PageGlyph], run: list[int]) -> str:
    words = _split(glyphs, run, 0.15, at_spaces=True)
    return " ".join("".join(glyphs[i].character for i in word) for word in words)


def _bounds(glyphs: list[PageGlyph], run: list[int]) -> Box:
    left, top, right, bottom = zip(*(glyphs[i].box for i in run), strict=True)
    return max(min(left), -1e5), max(min(top), -1e5), min(max(right), 1e5), min(max(bottom), 1e5)


def _identity(glyph: PageGlyph) -> tuple[str, float, float]:
    return glyph.character, round(glyph.origin[0], 0), round(glyph.origin[1], 0)


def _unseen(glyphs: list[PageGlyph], run: list[int], reason: Reason, repeated: bool, late: bool) -> Unseen:
    places = tuple(range(run[0], run[-1] + 1))
    origins = tuple(glyphs[i].origin for i in places)
    width = dist(origins[0], glyphs[run[-1]].end)
    return Unseen(_text(glyphs, run), _bounds(glyphs, run), reason, origins, places, width, repeated, late)
