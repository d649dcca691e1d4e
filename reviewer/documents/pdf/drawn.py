"""Drawings that change what the words say: lines through them, and tick boxes beside them."""

from collections.abc import Callable
from dataclasses import replace
from itertools import groupby

import numpy as np
import pymupdf

from reviewer.documents.pdf.glyphs import TICKED, UNTICKED
from reviewer.documents.pdf.layer import Layer
from reviewer.documents.pdf.words import NO_WORDS, Box, PageWords, Remark, centred_in

_MOST = 1000  # Of either kind on a page. More is a chart or a map.


def without_struck(layer: Layer) -> tuple[PageWords, list[Remark]]:
    """Reads a redline as if its changes were accepted."""
    words = layer.words
    rules = [box for box in layer.drawings if box[3] - box[1] < 2 < box[2] - box[0]]
    if not words or not 0 < len(rules) < _MOST:
        return words, []
    lines = np.array(rules, np.float32)
    left, top, right, bottom = words.boxes.T
    depth = (lines[:, 1::2].mean(axis=1, keepdims=True) - top) / np.maximum(bottom - top, 1)
    through = (depth > 0.35) & (depth < 0.68) & (words.angles == 0)
    if not through.any():
        return words, []
    crossed = np.maximum(np.minimum(lines[:, 2:3], right) - np.maximum(lines[:, :1], left), 0) * through
    # A rule that happens to pass through a line of text runs on past its words.
    strikes = crossed.sum(axis=1) > 0.65 * (lines[:, 2] - lines[:, 0])
    covered = crossed[strikes].sum(axis=0)
    touched = [
        i for i in np.flatnonzero(covered > 0.25 * (bottom - top)).tolist() if words.texts[i].strip("_-.")
    ]
    if not touched:
        return words, []

    texts, boxes, gone = words.texts.copy(), words.boxes.copy(), {}
    characters = None
    for i in touched:
        if covered[i] > right[i] - left[i] - 0.15 * (bottom[i] - top[i]):
            gone[i], texts[i] = texts[i], ""
            continue
        # The new words often follow the old with no space between.
        characters = characters or _characters(layer.text)
        own = characters.only(centred_in(characters.boxes, [tuple(boxes[i])]))
        spans = [(x0, top[i], x1, bottom[i]) for x0, _, x1, _ in lines[strikes & through[:, i]].tolist()]
        struck = centred_in(own.boxes, spans)
        if struck.any():
            kept = own.only(~struck)
            gone[i], texts[i] = "".join(own.only(struck).texts), "".join(kept.texts)
            if kept:
                boxes[i, 0], boxes[i, 2] = kept.boxes[0, 0], kept.boxes[-1, 2]
    remarks = []
    for _, pairs in groupby(enumerate(gone), lambda pair: pair[1] - pair[0]):
        run = [i for _, i in pairs]
        remarks.append(Remark("deleted", " ".join(gone[i] for i in run), [tuple(words.boxes[run[0]])]))
    return replace(words, texts=texts, boxes=boxes).only(np.array(list(map(bool, texts)))), remarks


def _characters(text: pymupdf.TextPage) -> PageWords:
    lines = (line for block in text.extractRAWDICT()["blocks"] for line in block.get("lines", ()))
    found = (character for line in lines for span in line["spans"] for character in span["chars"])
    return PageWords.of([[(one["c"], one["bbox"]) for one in found if one["c"].strip()]])


def tick_boxes(layer: Layer, draw: Callable[[], pymupdf.DisplayList]) -> PageWords:
    """Returns empty squares, or squares with a mark in them, that have words beside them."""
    squares = [
        box
        for box in layer.drawings + layer.pictures
        if 6 < box[2] - box[0] < 18 and abs((box[2] - box[0]) - (box[3] - box[1])) < 1
    ]
    if not layer.words or not 0 < len(squares) < _MOST:
        return NO_WORDS
    found: list[tuple[str, Box]] = []
    for box in sorted(squares, key=lambda box: box[0] - box[2]):  # A box before the cross that is in it.
        left, top, right, bottom = box
        side = right - left
        beside = centred_in(layer.words.boxes, [(left - 6 * side, top, right + 8 * side, bottom)]).any()
        if beside and not centred_in(np.array([box]), [other for _, other in found]).any():
            state = _state(draw(), box)
            found += [(state, box)] if state else []
    return PageWords.of([[word] for word in found])


def _state(page: pymupdf.DisplayList, box: Box) -> str | None:
    scale = 40 / (box[2] - box[0])
    picture = page.get_pixmap(pymupdf.Matrix(scale, scale), pymupdf.csGRAY, False, pymupdf.Rect(box))
    if min(picture.width, picture.height) < 30:
        return None
    dark = np.frombuffer(picture.samples, np.uint8).reshape(picture.height, picture.width) < 190
    sides = (dark[:6].any(axis=0), dark[-6:].any(axis=0), dark[:, :6].any(axis=1), dark[:, -6:].any(axis=1))
    inside = dark[9:-9, 9:-9].mean()
    if min(side.mean() for side in sides) < 0.85 or inside > 0.9:
        return None  # A letter drawn in outline, or a square bullet.
    return TICKED if inside > 0.04 else UNTICKED
