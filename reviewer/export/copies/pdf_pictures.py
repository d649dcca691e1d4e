"""Finds PDF pages that hide part of a picture, and replaces a page with a picture of what it shows."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pymupdf
from pymupdf import mupdf

from reviewer.documents.pdf.hidden.visibility import Unseen
from reviewer.documents.pdf.layer import read_layer, text_page
from reviewer.documents.pdf.words import centred_in
from reviewer.export.copies.pdf_characters import to_display

_SMALLEST_COVER = 5  # Points. Anything thinner is a rule.
_LETTERING = 20  # Points. Word draws the shadow of a line of text as a picture, twice.
_THIN = 1.5  # Points, of a border.
_DARK, _OPAQUE = 0.3, 0.8
_PLAIN_SHAPE = 8  # Lines and curves. A shape with more may be a letter.
_CHANGED = 96  # Of 255. Less is smoothing, or words too faint or small to read.
_PICTURE_DPI, _MOST_PIXELS = 250, 25e6
_PICTURES = ("fill-image", "fill-imgmask")


def hides_pictures(page: pymupdf.Page, only_redacted: bool) -> bool:
    """Returns whether part of a picture, or lettering in outline, is under something or off the page."""
    drawn = page.get_bboxlog()
    kinds, boxes = [kind for kind, _ in drawn], np.array([box for _, box in drawn]).reshape(-1, 4)
    pictures = np.isin(kinds, _PICTURES)
    outlines = np.zeros(len(drawn), bool)
    covers = [] if only_redacted else [n for n, kind in enumerate(kinds) if kind == "fill-image"]
    for shape in (each for each in page.get_cdrawings() if each["seqno"] < len(drawn)):
        if (colour := shape.get("fill")) is not None:
            outlines[shape["seqno"]] = len(shape["items"]) > _PLAIN_SHAPE
            is_cover = shape.get("fill_opacity", 1) > _OPAQUE and not _is_thin_frame(shape)
        else:  # A marker pen.
            colour, is_cover = shape.get("color") or (), shape.get("width", 0) >= _SMALLEST_COVER
        if is_cover and not (only_redacted and max(colour, default=0) > _DARK):
            covers.append(shape["seqno"])
    beneath = np.flatnonzero(pictures | outlines)
    for cover in covers:
        if outlines[cover] or not len(earlier := beneath[beneath < cover]):
            continue
        low, high = boxes[earlier, :2], boxes[earlier, 2:]
        shared = np.minimum(high, boxes[cover, 2:]) - np.maximum(low, boxes[cover, :2])
        if pictures[cover] and boxes[cover, 3] - boxes[cover, 1] < _LETTERING:
            shared[(boxes[earlier] == boxes[cover]).all(axis=1)] = 0  # The same one again.
        if (pictures[earlier] & (shared >= _SMALLEST_COVER).all(axis=1)).any():
            return True
        if (outlines[earlier] & (shared >= high - low).all(axis=1)).sum() > 2:
            return True
    left, top, right, bottom = page.rect * page.derotation_matrix
    beyond = np.hstack(((left, top) - boxes[pictures, :2], boxes[pictures, 2:] - (right, bottom)))
    return not only_redacted and bool((beyond > 2 * _SMALLEST_COVER).any())


def _is_thin_frame(shape: dict[str, Any]) -> bool:
    """Returns whether a shape is only an outline, as a form field's bevelled border is."""
    if any(item[0] != "l" for item in shape["items"]):
        return False
    starts, ends = (np.array([item[n] for item in shape["items"]]) for n in (1, 2))
    if not np.array_equal(np.roll(starts, -1, axis=0), ends):
        return False
    twice_the_area = abs((starts[:, 0] * ends[:, 1] - starts[:, 1] * ends[:, 0]).sum())
    return bool(twice_the_area < _THIN * np.hypot(*(ends - starts).T).sum())


def looks_the_same(page: pymupdf.Page, model: pymupdf.Page) -> bool:
    scale = _scale(model, 72)
    one, other = (
        np.frombuffer(each.get_pixmap(matrix=scale, annots=False).samples, np.uint8).astype(np.int16)
        for each in (page, model)
    )
    return one.shape == other.shape and int((np.abs(one - other) > _CHANGED).sum()) <= 3


def replace_with_picture(page: pymupdf.Page, model: pymupdf.Page, unseen: Sequence[Unseen]) -> None:
    """Makes the page a picture of `model`. Its words, but for the `unseen`, can still be searched."""
    flags = mupdf.FZ_STEXT_CLIP | mupdf.FZ_STEXT_IGNORE_ACTUALTEXT
    words = read_layer(text_page(mupdf.fz_run_page_contents, page.this, tuple(page.rect), flags)).words
    if words and unseen:
        words = words.only(~centred_in(words.boxes, [run.box for run in unseen]))
    sheet, font = pymupdf._as_pdf_page(page), pymupdf.Font("helv")
    # The new page is made with its words level, and then turned back.
    turn = pymupdf.Matrix(-90 * round(float(np.median(words.angles)) / 90) if words else 0)
    area = page.rect * turn
    to_level = turn * pymupdf.Matrix(1, 0, 0, 1, -area.x0, -area.y0)
    with pymupdf.open() as scrap:
        flat = scrap.new_page(width=area.width, height=area.height)
        picture = model.get_pixmap(matrix=turn * _scale(model, _PICTURE_DPI), annots=False)
        if picture.samples[0::3] == picture.samples[1::3] == picture.samples[2::3]:
            picture = pymupdf.Pixmap(pymupdf.csGRAY, picture)  # A third of the size.
        flat.insert_image(flat.rect, pixmap=picture, keep_proportion=False)
        writer = pymupdf.TextWriter(flat.rect)
        for word, box in zip(words.texts, words.boxes.tolist(), strict=True):
            left, top, right, bottom = pymupdf.Rect(box) * to_level
            size = min(bottom - top, (right - left) / max(font.text_length(word, 1), 0.1))
            writer.append((left, bottom - 0.2 * (bottom - top)), f"{word} ", font, max(size, 1))
        writer.write_text(flat, render_mode=3)
        to_file = flat.transformation_matrix * ~to_level * ~to_display(sheet)
        content = f"{' '.join(f'{n:.5f}' for n in to_file)} cm\n".encode() + flat.read_contents()
        resources = mupdf.pdf_dict_gets(pymupdf._as_pdf_page(flat).obj(), "Resources")
        mupdf.pdf_dict_puts(sheet.obj(), "Resources", mupdf.pdf_graft_object(sheet.doc(), resources))
    number = page.parent.get_new_xref()
    page.parent.update_object(number, "<<>>")
    page.parent.update_stream(number, content)
    page.set_contents(number)


def _scale(page: pymupdf.Page, dpi: int) -> pymupdf.Matrix:
    zoom = min(dpi / 72, (_MOST_PIXELS / max(page.rect.get_area(), 1)) ** 0.5)
    return pymupdf.Matrix(zoom, zoom)
