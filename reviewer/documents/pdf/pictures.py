"""Pictures of pages (TIFF, JPEG, PNG, GIF) as PDF pages, to be read, drawn and marked as scans."""

from collections.abc import Callable
from statistics import median

import pymupdf

from reviewer.documents import limits
from reviewer.documents.document import Document
from reviewer.documents.errors import Unreadable
from reviewer.documents.pdf.opening import DAMAGE
from reviewer.documents.picture_size import picture_size

_DAMAGED = "The picture is damaged or incomplete."
# In points.
_PAPER = pymupdf.Rect(0, 0, 612, 792)
_MARGIN = 72
_PAPER_LENGTHS = (590, 1010)  # From A5 to Legal. A camera or a screenshot states no size that means anything.
_LOGO_AREA = 40_000
_CUTTING_DPI = 150
_PAGE_PIXELS = 800  # On the shorter side.
_LETTER_PIXELS = 7  # The mean width of a letter, under which OCR misreads words: 11-point type at 100 dpi.
MOST_IN_LOGO = 8  # Words.


class PictureFile:
    """Raises Unreadable if the picture is damaged or past a limit."""

    def __init__(self, data: bytes, as_logo: bool = False) -> None:
        self._as_logo = as_logo  # A cutting is then placed no larger than a logo on a page is.
        self._pixels = picture_size(data)
        if self._pixels and self._pixels[0] * self._pixels[1] > limits.PIXELS:
            raise Unreadable(f"The picture is larger than the limit of {limits.PIXELS:,} pixels.")
        try:
            self._frames = pymupdf.open(stream=data)
            self.page_count: int = self._frames.page_count
        except DAMAGE as error:
            raise Unreadable(_DAMAGED) from error
        if not self.page_count:
            raise Unreadable(_DAMAGED)
        if self.page_count > limits.PAGES:
            raise Unreadable(f"The picture has more pages than the limit of {limits.PAGES:,}. Split it.")

    @property
    def is_cutting(self) -> bool:
        """Whether it has neither the size nor the shape of a page: a logo, a signature or a few lines."""
        if self._pixels is None:
            return False
        width, height = self._pixels
        return min(width, height) < _PAGE_PIXELS and not (height > 200 and height > 1.2 * width)

    @property
    def _points_per_pixel(self) -> float:
        width, height = self._pixels or (1, 1)
        scale = min(72 / _CUTTING_DPI, (_PAPER.width - 2 * _MARGIN) / max(width, height))
        return min(scale, (_LOGO_AREA / (width * height)) ** 0.5) if self._as_logo else scale

    def is_too_coarse(self, document: Document) -> bool:
        """Returns whether a cutting's writing is too small or blurred to trust."""
        page = document.pages[0]
        if len(page.spans) <= MOST_IN_LOGO:
            from reviewer.documents.pdf.ocr import (
                emblems,  # The child that draws pages does without.
                ink,  # The child that draws pages does without.
            )

            with self.page(0) as pdf:
                view = ink.view_of(pdf[0].get_displaylist(), 1.25, page.boxes[:0], 0)
            _, place = self._layout(self._frames[0].rect)
            return emblems.shows_blurred_lines(view, (place.x0, place.y0, place.x1, place.y1))
        letters = (page.boxes[:, 2] - page.boxes[:, 0]) / (page.spans[:, 1] - page.spans[:, 0]).clip(1)
        return median(letters) < _LETTER_PIXELS * self._points_per_pixel

    def page(self, index: int) -> pymupdf.Document:
        """Returns a PDF of one page."""
        try:
            with pymupdf.open("pdf", self._frames.convert_to_pdf(index, index)) as plain:
                paper, place = self._layout(plain[0].rect)
                pdf = pymupdf.open()
                pdf.new_page(width=paper.width, height=paper.height).show_pdf_page(place, plain)
        except DAMAGE as error:
            raise Unreadable(_DAMAGED) from error
        pymupdf.TOOLS.store_shrink(100)  # Or decoded pages would pile up.
        return pdf

    def to_pdf(self, progress: Callable[[int, int], None] = lambda done, total: None) -> bytes:
        with pymupdf.open() as pdf:
            for index in range(self.page_count):
                progress(0, self.page_count)
                with self.page(index) as page:
                    pdf.insert_pdf(page)
            return pdf.tobytes(deflate=True)

    def _layout(self, stated: pymupdf.Rect) -> tuple[pymupdf.Rect, pymupdf.Rect]:
        """Returns the page, and the picture's place on it."""
        length = max(stated.width, stated.height)
        if self._pixels and self.is_cutting:  # On a page, OCR's rules tell a logo from writing.
            return _PAPER, stated * (max(self._pixels) * self._points_per_pixel / length) + _MARGIN
        shortest, longest = _PAPER_LENGTHS
        paper = stated if shortest <= length <= longest else stated * (_PAPER.height / length)
        return paper, paper
