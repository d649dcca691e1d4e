"""Runs the Tesseract that is inside PyMuPDF."""

import re
from contextlib import chdir

import numpy as np
import pymupdf

from reviewer import shipped
from reviewer.documents.pdf.ocr.ink import Grey
from reviewer.documents.pdf.words import Box

Found = list[tuple[str, Box]]  # A line's words, with their boxes in pixels.

_DPI = 300
_BORDER = 12  # Pixels of paper, without which Tesseract misses letters at the edge.
# MuPDF answers with a PDF that sets each word by itself. Extracting its text would fuse close words.
_SETTING = re.compile(rb"([\d.]+) Tf|([\d.]+) Tz|([-\d.]+) ([-\d.]+) Td\s*<([0-9a-fA-F]*)>\s*Tj")


def read_lines(pixels: Grey) -> list[Found]:
    pixels = np.pad(pixels, _BORDER, constant_values=np.median(pixels[::4, ::4]))
    height, width = pixels.shape
    grey = pymupdf.Pixmap(pymupdf.csGRAY, width, height, pixels.tobytes(), False)
    picture = pymupdf.Pixmap(pymupdf.csRGB, grey)  # Given grey, it finds nothing.
    picture.set_dpi(_DPI, _DPI)
    # On Windows, Tesseract cannot open a path with letters outside the system's code page.
    with chdir(shipped.RESOURCES):
        answer = picture.pdfocr_tobytes(compress=False, language="eng", tessdata="tessdata")
    with pymupdf.open(stream=answer) as pdf:
        lines = _lines_set(pdf[0].read_contents(), height)
    return _apart([line for run in lines for line in _unfolded(run)])


def _lines_set(content: bytes, height: int) -> list[Found]:
    lines: list[Found] = [[]]
    size = stretch = x = y = 0.0
    for new_size, new_stretch, right, up, code in _SETTING.findall(content):
        if new_size:
            size = float(new_size) * _DPI / 72
        elif new_stretch:
            stretch = float(new_stretch) / 100
        else:
            x, y = x + float(right) * _DPI / 72, y + float(up) * _DPI / 72
            if float(up):
                lines.append([])
            if text := bytes.fromhex(code.decode()).decode("utf-16-be", "replace").strip():
                left, bottom = x - _BORDER, height - y - _BORDER
                lines[-1].append((text, (left, bottom - size, left + len(text) * size * stretch / 2, bottom)))
    return [line for line in lines if line]


def _unfolded(run: Found) -> list[Found]:
    """Returns the lines parted again, since MuPDF takes lines that touch for one tall line."""
    lines = [run[:1]]
    for text, box in run[1:]:
        if box[2] < lines[-1][-1][1][0]:
            lines.append([])
        lines[-1].append((text, box))
    _, top, _, bottom = run[0][1]
    height = (bottom - top) / len(lines)
    return [
        [(text, (box[0], top + place * height, box[2], top + (place + 1) * height)) for text, box in line]
        for place, line in enumerate(lines)
    ]


def _apart(lines: list[Found]) -> list[Found]:
    """Returns the lines with overlaps removed. Now and then Tesseract gives one the height of two."""
    bounds = [(line[0][1][0], line[0][1][1], line[-1][1][2], line[0][1][3]) for line in lines]
    trimmed = []
    for place, (left, top, right, bottom) in enumerate(bounds):
        height = bottom - top
        for other in bounds[max(0, place - 1) : place + 2]:
            if other[3] - other[1] < 0.8 * height and min(right, other[2]) - max(left, other[0]) > height:
                if other[1] - top > bottom - other[3]:
                    bottom = min(bottom, max(other[1], top + 0.3 * height))
                else:
                    top = max(top, min(other[3], bottom - 0.3 * height))
        trimmed.append([(text, (box[0], top, box[2], bottom)) for text, box in lines[place]])
    return trimmed
