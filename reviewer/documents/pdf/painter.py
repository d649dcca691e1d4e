"""Draws pages as a PDF viewer shows them, with their form fields and annotations."""

from functools import lru_cache

import pymupdf

from reviewer.documents.errors import Unreadable
from reviewer.documents.kinds import PICTURE_SUFFIXES, kind_of
from reviewer.documents.pdf.opening import DAMAGE, open_pdf
from reviewer.documents.pdf.pictures import PictureFile
from reviewer.documents.picture import Picture

_MOST_PIXELS = 40_000_000


class Painter:
    def __init__(self) -> None:
        self._pdf: pymupdf.Document | PictureFile | None = None
        # A page is drawn again at every zoom and for every tile, but need be parsed only once.
        self._parsed = lru_cache(maxsize=8)(self._parse)

    def load(self, data: bytes, password: str | None) -> None:
        self._pdf = None
        self._parsed.cache_clear()
        pymupdf.TOOLS.store_shrink(100)
        self._pdf = PictureFile(data) if kind_of(data) in PICTURE_SUFFIXES else open_pdf(data, password)[0]

    def draw(self, index: int, scale: float, clip: tuple[float, float, float, float] | None) -> Picture:
        """Returns a picture of a page. One too large to hold comes at a smaller scale."""
        try:
            page = self._parsed(index)
            area = page.rect & clip if clip else page.rect
            scale = min(scale, (_MOST_PIXELS / max(1, area.get_area())) ** 0.5)
            pixels = page.get_pixmap(matrix=pymupdf.Matrix(scale, scale), alpha=False, clip=area)
        except DAMAGE as error:
            raise Unreadable(f"Page {index + 1} is damaged and cannot be shown.") from error
        return Picture(pixels.width, pixels.height, pixels.stride, pixels.samples)

    def _parse(self, index: int) -> pymupdf.DisplayList:
        if self._pdf is None:
            raise Unreadable("No PDF is open.")
        pymupdf.TOOLS.store_shrink(50)  # Or decoded scans would pile up without end.
        if isinstance(self._pdf, PictureFile):
            return self._pdf.page(index)[0].get_displaylist()
        return self._pdf[index].get_displaylist()


PAINTER = Painter()
