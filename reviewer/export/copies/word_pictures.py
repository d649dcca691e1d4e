"""Blanks the parts of a Word file's pictures that were cropped off."""

import re
from collections.abc import Iterator, Sequence
from math import ceil, floor

import pymupdf

from reviewer.documents.pdf.opening import DAMAGE
from reviewer.documents.word.xml_names import Element, local_name

Crop = tuple[float, ...]  # The shares cut off at the left, top, right and bottom.

_EDGES = ("left", "top", "right", "bottom")
_SHARE = re.compile(r"(\d++(?:\.\d++)?|\.\d++)([f%]?)")
_FORMATS = {b"\x89PN": "png", b"\xff\xd8\xff": "jpeg"}


def crops_in(root: Element) -> Iterator[tuple[str, Crop]]:
    """Yields the id of each picture that a part shows, with how it is cropped there."""
    for picture in root.iter("{*}blip", "{*}imagedata"):
        if local_name(picture) == "imagedata":
            crop = tuple(_share(picture.get(f"crop{edge}", ""), 1) for edge in _EDGES)
        else:
            cut: Element = next(picture.itersiblings("{*}srcRect"), {})
            crop = tuple(_share(cut.get(edge[0], ""), 100_000) for edge in _EDGES)
        for element in picture.iter():  # A picture may come with a second, finer version of itself.
            yield from ((value, crop) for key, value in element.items() if "/relationships}" in key)


def _share(length: str, whole: int) -> float:
    found = _SHARE.fullmatch(length)  # A negative one adds a margin, and hides nothing.
    return min(float(found[1]) / {"f": 65_536, "%": 100, "": whole}[found[2]], 1) if found else 0


def least_crop(crops: Sequence[Crop]) -> Crop:
    """Returns what every use of one picture cuts off."""
    return tuple(map(min, zip(*crops, strict=True)))


def blank_cropped(data: bytes, crop: Crop) -> bytes | None:
    """Returns the picture at its old size with those edges blank, or None unless it is a PNG or JPEG."""
    if (kind := _FORMATS.get(data[:3])) is None:
        return None
    try:
        whole = pymupdf.Pixmap(data)
        if whole.colorspace and whole.colorspace.n > 3:
            whole = pymupdf.Pixmap(pymupdf.csRGB, whole)
        left, top, right, bottom = crop
        width, height = whole.width, whole.height
        shown = (
            floor(left * width),
            floor(top * height),
            ceil((1 - right) * width),
            ceil((1 - bottom) * height),
        )
        blanked = pymupdf.Pixmap(whole.colorspace, whole.irect, whole.alpha)
        blanked.clear_with() if whole.alpha else blanked.clear_with(255)
        blanked.copy(whole, shown)
        return blanked.tobytes(kind)
    except DAMAGE:
        return None
