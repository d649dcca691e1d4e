"""MuPDF devices that list the glyphs of a page, and that run a page with only some of them."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from math import hypot
from operator import attrgetter
from typing import Any, NamedTuple

import numpy as np
from pymupdf import mupdf

from reviewer.documents.pdf.words import Box

Run = Callable[[mupdf.FzDevice], None]  # Plays a page, or a part of it, to a device.

# The calls that carry text, each with the place of its matrix among the arguments that follow the text.
_TEXT_CALLS = {"fill_text": 0, "stroke_text": 1, "clip_text": 0, "clip_stroke_text": 1, "ignore_text": 0}
_OTHER_CALLS = (
    *("fill_path", "stroke_path", "clip_path", "clip_stroke_path", "pop_clip", "fill_shade"),
    *("fill_image", "fill_image_mask", "clip_image_mask", "begin_group", "end_group"),
    *("begin_mask", "end_tile", "set_default_colorspaces"),
)
_ITEM_FIELDS = attrgetter("gid", "ucs", "x", "y", "adv")


class PageGlyph(NamedTuple):
    character: str
    origin: tuple[float, float]
    end: tuple[float, float]  # Where the next one would start.
    size: float
    box: Box  # From a little under its baseline to the top of its capitals.
    ink: Box | None  # None where its font has no shape for it.
    call: int  # Glyphs of one call share their colour and their place in the order of painting.
    painted: bool  # Not in the invisible render mode.


def list_glyphs(run: Run) -> list[PageGlyph]:
    """Returns the glyphs in the order of painting. Other functions name a glyph by its place in this list."""
    device = _Lister()
    run(device)
    mupdf.fz_close_device(device)
    return device.glyphs


def run_only(
    run: Run, target: mupdf.FzDevice, keep: Sequence[bool], stand_ins: Mapping[int, tuple[str, float]]
) -> None:
    """Plays everything but the glyphs that are not kept. A stand-in is the text and width to put for one."""
    device = _Filter(target, keep, stand_ins)
    run(device)
    mupdf.fz_close_device(device)


def draw(run: Run, area: Box, scale: float, clear: bool = False) -> tuple[np.ndarray, tuple[int, int]]:
    """Returns the RGB pixels of an area on white, or RGBA on a `clear` ground, and their top left corner."""
    matrix = mupdf.fz_scale(scale, scale)
    bounds = mupdf.fz_round_rect(mupdf.fz_transform_rect(mupdf.FzRect(*area), matrix))
    # PyMuPDF's own blank pixmaps simulate printing inks, in which two blacks differ.
    blank = mupdf.fz_new_pixmap_with_bbox(mupdf.fz_device_rgb(), bounds, mupdf.FzSeparations(), int(clear))
    pixels = np.frombuffer(mupdf.fz_pixmap_samples_memoryview(blank), np.uint8)
    pixels.fill(0 if clear else 255)
    device = mupdf.fz_new_draw_device(matrix, blank)
    try:
        run(device)
    finally:
        mupdf.fz_close_device(device)
    return pixels.reshape(blank.h(), blank.w(), blank.n()).copy(), (bounds.x0, bounds.y0)


def _native(name: str) -> Any:
    """Returns MuPDF's own function. Some wrappers want a colour as numbers, but a device gets a pointer."""
    return getattr(mupdf._mupdf, f"ll_fz_{name}")


def _spans(text: Any) -> Iterator[Any]:
    span = text.head
    while span:
        yield span
        span = span.next


class _TextDevice(mupdf.FzDevice2):
    def __init__(self) -> None:
        super().__init__()
        for name in _TEXT_CALLS:
            self.listen(name, lambda _, text, *rest, name=name: self.on_text(name, text, rest))

    def listen(self, name: str, handler: Callable[..., Any]) -> None:
        setattr(self, name, handler)
        getattr(self, f"use_virtual_{name}")()

    def on_text(self, name: str, text: Any, rest: tuple[Any, ...]) -> None:
        raise NotImplementedError


class _Lister(_TextDevice):
    def __init__(self) -> None:
        super().__init__()
        self.glyphs: list[PageGlyph] = []
        self._fonts: dict[int, mupdf.FzFont] = {}  # Kept alive, so that no other font takes the same address.
        self._inks: dict[tuple[float, ...], dict[int, Box | None]] = {}  # By font and size, then by glyph.

    def on_text(self, name: str, text: Any, rest: tuple[Any, ...]) -> None:
        call, matrix, painted = len(self.glyphs), rest[_TEXT_CALLS[name]], name != "ignore_text"
        ma, mb, mc, md, me, mf = matrix.a, matrix.b, matrix.c, matrix.d, matrix.e, matrix.f
        for span in _spans(text):
            shape, items = mupdf.ll_fz_concat(span.trm, matrix), mupdf.FzTextSpan(span).items
            a, b, c, d = shape.a, shape.b, shape.c, shape.d
            shape.e = shape.f = 0
            size = hypot(c, d)
            (left, right), (top, bottom) = sorted((-0.2 * c, 0.8 * c)), sorted((-0.2 * d, 0.8 * d))
            font = span.font
            if (address := int(font.this)) not in self._fonts:
                self._fonts[address] = mupdf.FzFont(mupdf.ll_fz_keep_font(font))
            inks = self._inks.setdefault((address, a, b, c, d, painted), {})
            for gid, code, across, up, advance in map(_ITEM_FIELDS, map(items, range(span.len))):
                x, y = across * ma + up * mc + me, across * mb + up * md + mf
                if gid not in inks:
                    inks[gid] = _ink(font, gid, shape) if painted and gid >= 0 else None
                if ink := inks[gid]:
                    ink = (x + ink[0], y + ink[1], x + ink[2], y + ink[3])
                dx, dy = a * advance, b * advance
                x0, x1 = (x + left + dx, x + right) if dx < 0 else (x + left, x + right + dx)
                y0, y1 = (y + top + dy, y + bottom) if dy < 0 else (y + top, y + bottom + dy)
                character = chr(code) if 0 < code < 0xD800 or 0xDFFF < code < 0x110000 else "\ufffd"
                self.glyphs.append(
                    PageGlyph(character, (x, y), (x + dx, y + dy), size, (x0, y0, x1, y1), ink, call, painted)
                )


def _ink(font: Any, gid: int, shape: Any) -> Box | None:
    box = mupdf.ll_fz_bound_glyph(font, gid, shape)
    left, top, right, bottom = box.x0, box.y0, box.x1, box.y1
    return (left, top, right, bottom) if right - left > 0.01 and bottom - top > 0.01 else None


class _Filter(_TextDevice):
    def __init__(
        self, target: mupdf.FzDevice, keep: Sequence[bool], stand_ins: Mapping[int, tuple[str, float]]
    ) -> None:
        super().__init__()
        self._target, self._keep, self._stand_ins, self._count = target.m_internal, keep, stand_ins, 0
        to = self._target
        for name in _OTHER_CALLS:
            self.listen(name, lambda _, *rest, name=name: _native(name)(to, *rest))
        self.listen("end_mask", lambda _, function: mupdf.ll_fz_end_mask_tr(to, function))
        # With no identity a tile is never taken from a cache, so its glyphs are counted on every run.
        self.listen("begin_tile", lambda _, *rest: mupdf.ll_fz_begin_tile_id(to, *rest[:5], 0))
        self._actual: list[tuple[int, str, bool]] = []
        self.listen("begin_metatext", lambda _, kind, text: self._actual.append((kind, text, False)))
        self.listen("end_metatext", lambda _: self._end_metatext())

    def on_text(self, name: str, text: Any, rest: tuple[Any, ...]) -> None:
        first = self._count
        self._count += sum(span.len for span in _spans(text))
        kept = self._keep[first : self._count]
        call = _native(name)
        # "ActualText" replaces the glyphs inside it, and would bring back any that were left out.
        if self._actual and not self._actual[-1][2]:
            kind, actual, _ = self._actual[-1]
            if all(self._keep[first : max(self._count, first + len(actual or ""))]):
                mupdf.ll_fz_begin_metatext(self._target, kind, actual)
                self._actual[-1] = (kind, actual, True)
        if all(kept):
            call(self._target, text, *rest)
            return
        some = mupdf.FzText()
        if self._stand_ins or any(kept):
            self._copy(text, some.m_internal, first, rest[_TEXT_CALLS[name]])
        call(self._target, some.m_internal, *rest)

    def _end_metatext(self) -> None:
        if self._actual and self._actual.pop()[2]:
            mupdf.ll_fz_end_metatext(self._target)

    def _copy(self, text: Any, copy: Any, first: int, matrix: Any) -> None:
        for span in _spans(text):
            items, at = mupdf.FzTextSpan(span).items, mupdf.ll_fz_concat(span.trm, mupdf.fz_identity)
            font, manner = span.font, (span.wmode, span.bidi_level, span.markup_dir, span.language)
            for place in range(span.len):
                if self._keep[first + place]:
                    item = items(place)
                    at.e, at.f = item.x, item.y
                    mupdf.ll_fz_show_glyph_aux(
                        copy, font, at, item.adv, item.gid, item.ucs, item.cid, *manner
                    )
                elif first + place in self._stand_ins:
                    item, (letters, width) = items(place), self._stand_ins[first + place]
                    shape = mupdf.ll_fz_concat(span.trm, matrix)
                    step = width / len(letters) / max(hypot(shape.a, shape.b), 1e-3)
                    for count, letter in enumerate(letters):
                        at.e, at.f = item.x + at.a * step * count, item.y + at.b * step * count
                        mupdf.ll_fz_show_glyph_aux(
                            copy, font, at, step, max(item.gid, 0), ord(letter), 0, *manner
                        )
            first += span.len
