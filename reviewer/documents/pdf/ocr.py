"""Reads the words in a picture of the page, with the Tesseract that is inside PyMuPDF."""

import re
from collections.abc import Callable
from contextlib import chdir
from dataclasses import replace
from statistics import median

import numpy as np
import pymupdf

from reviewer import shipped
from reviewer.documents.pdf import glyphs, ink
from reviewer.documents.pdf.legibility import common_share, is_legible, legible_share, merit
from reviewer.documents.pdf.words import NO_WORDS, Box, Boxes, Words

_MOST_PIXELS = 16_000_000
_BORDER = 12  # Pixels of paper, without which Tesseract misses letters at the edge.
# MuPDF answers with a PDF that sets each word by itself. Extracting text from it would fuse close words.
_SETTING = re.compile(rb"([\d.]+) Tf|([\d.]+) Tz|([-\d.]+) ([-\d.]+) Td\s*<([0-9a-fA-F]*)>\s*Tj")
_SPECK = re.compile(r"[|¦_~`'‘’\"“”.,;:=\\/^°»«—-]{1,2}")


def recognise(
    page: pymupdf.DisplayList, dpi: float, angle: float, known: Boxes, alive: Callable[[], None]
) -> Words:
    """`angle` is the likeliest way for the writing to run. `alive` is called between slow steps."""
    # A scan reads best pixel for pixel. Anything else is drawn at 300 dpi.
    scale = (dpi if 190 <= dpi <= 300 else 300) / 72
    scale = min(scale, (_MOST_PIXELS / page.rect.get_area()) ** 0.5)
    view = ink.view_of(page, scale, angle, known)
    words = _read(view, alive)
    if len(words) > 5 and common_share(words.texts) > 0.15 and legible_share(words.texts) > 0.8:
        return words
    # It may be upside down, or sideways after all. A strip is enough to tell.
    merits = {}
    for turn in range(4):
        alive()
        merits[turn] = merit([text for line in _tesseract(_strip(view, turn)) for text, _ in line])
    turn = max(merits, key=merits.__getitem__)
    if not turn or merits[turn] <= 0:
        return words
    again = _read(ink.view_of(page, scale, angle + 90 * turn, known), alive)
    return again if merit(again.texts) > merit(words.texts) else words


def _strip(view: ink.View, turn: int) -> ink.Grey:
    """The busiest inch and a half."""
    pixels = np.rot90(view.pixels, turn)
    height = min(len(pixels), round(108 * view.scale))
    busy = (np.abs(np.diff(pixels[:, ::2].astype(np.int16), axis=1)) > 40).sum(axis=1)
    top = int(np.convolve(busy, np.ones(height), "valid").argmax())
    return pixels[top : top + height]


def _read(view: ink.View, alive: Callable[[], None]) -> Words:
    lines: list[list[tuple[str, Box]]] = []
    for rows, columns in ink.regions(ink.erase_rules(view), view.scale):
        alive()
        x, y = columns.start, rows.start
        for line in _tesseract(view.pixels[rows, columns]):
            lines.append([(text, (box[0] + x, box[1] + y, box[2] + x, box[3] + y)) for text, box in line])
    if not lines:
        return NO_WORDS
    words = Words.of(_evened(lines), view.angle)
    return glyphs.cleaned(replace(words, boxes=view.to_page(words.boxes)))


def _evened(lines: list[list[tuple[str, Box]]]) -> list[list[tuple[str, Box]]]:
    """Gives lines of one type size one height, whatever letters they hold, and parts them at wide gaps."""
    usual = median(box[3] - box[1] for line in lines for _, box in line)
    pieces: list[list[tuple[str, Box]]] = []
    for line in lines:
        reached = -np.inf
        if not any(is_legible(text) or text[0] in "([" for text, _ in line) and len(line) > 3:
            continue  # A picture, or a row of dirt.
        for text, (left, top, right, bottom) in line:
            height = usual if 0.6 * usual < bottom - top < 1.35 * usual else bottom - top
            if left - reached > 1.1 * height:
                pieces.append([])
            pieces[-1].append((text, (left, top - 0.05 * height, right, top + 1.05 * height)))
            reached = right
    return [piece for piece in pieces if len(piece) > 1 or not _SPECK.fullmatch(piece[0][0])]


def _tesseract(pixels: ink.Grey) -> list[list[tuple[str, Box]]]:
    pixels = np.pad(pixels, _BORDER, constant_values=np.median(pixels[::4, ::4]))
    height, width = pixels.shape
    grey = pymupdf.Pixmap(pymupdf.csGRAY, width, height, pixels.tobytes(), False)
    picture = pymupdf.Pixmap(pymupdf.csRGB, grey)  # Given grey, it finds nothing.
    picture.set_dpi(300, 300)
    # On Windows, Tesseract cannot open a path with letters outside the system's code page.
    with chdir(shipped.RESOURCES):
        answer = picture.pdfocr_tobytes(compress=False, language="eng", tessdata="tessdata")
    lines: list[list[tuple[str, Box]]] = []
    size = stretch = x = y = 0.0
    with pymupdf.open(stream=answer) as pdf:
        for new_size, new_stretch, right, up, code in _SETTING.findall(pdf[0].read_contents()):
            if new_size:
                size = float(new_size) * 300 / 72
            elif new_stretch:
                stretch = float(new_stretch) / 100
            else:
                x, y = x + float(right) * 300 / 72, y + float(up) * 300 / 72
                if float(up) or not lines:
                    lines.append([])
                if text := bytes.fromhex(code.decode()).decode("utf-16-be", "replace").strip():
                    left, bottom = x - _BORDER, height - y - _BORDER
                    lines[-1].append(
                        (text, (left, bottom - size, left + len(text) * size * stretch / 2, bottom))
                    )
    return [line for line in lines if line]
