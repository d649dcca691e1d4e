"""Makes PDFs for tests."""

import textwrap

import numpy as np
import pymupdf

from reviewer.documents.read import read_document

CAP = (
    "In no event shall the total liability of the Supplier under this Agreement exceed the fees that the "
    "Customer paid in the twelve months before the claim arose, whatever the cause of action may be."
)
LAW = (
    "This Agreement is governed by the laws of the State of Delaware, and each party submits to the "
    "jurisdiction of its courts for any dispute that the parties cannot settle between themselves."
)
TERM = (
    "Either party may end this Agreement for any reason by giving ninety days of written notice to the "
    "other, and the Supplier shall then return all of the property that it holds for the Customer."
)


def write(page, text, x=72, y=110, width=80, size=11, pitch=14, **options):
    """Wraps the text at so many characters. Returns where the next paragraph goes."""
    for line in textwrap.wrap(text, width):
        page.insert_text((x, y), line, fontsize=size, **options)
        y += pitch
    return y + 10


def contract(*pages):
    """Each page is a list of paragraphs."""
    pdf = pymupdf.open()
    for paragraphs in pages:
        page, y = pdf.new_page(width=612, height=792), 110
        for paragraph in paragraphs:
            y = write(page, paragraph, y=y)
    return pdf


def unicode_font(page):
    page.insert_font("open", fontbuffer=pymupdf.Font("helv").buffer)
    return "open"


def scanned(pdf, angle=0, dpi=200, spoil=None):
    """Pictures of the pages, turned clockwise. `spoil` changes the pixels."""
    scan = pymupdf.open()
    for page in pdf:
        matrix = pymupdf.Matrix(dpi / 72, dpi / 72).prerotate(angle)
        picture = page.get_pixmap(matrix=matrix, colorspace="gray")
        if spoil:
            pixels = np.frombuffer(picture.samples, np.uint8).reshape(picture.height, picture.width)
            pixels = np.clip(spoil(pixels.astype(float)), 0, 255).astype(np.uint8)
            picture = pymupdf.Pixmap(pymupdf.csGRAY, picture.width, picture.height, pixels.tobytes(), False)
        sheet = scan.new_page(width=picture.width * 72 / dpi, height=picture.height * 72 / dpi)
        sheet.insert_image(sheet.rect, pixmap=picture)
    return scan


def read(pdf, **options):
    return read_document(pdf.tobytes(), "contract.pdf", **options)


def paragraphs(document):
    return document.text.split("\n\n")


def asides(document, *kinds):
    return [aside.text for aside in document.asides if aside.kind in kinds]


def box_of(document, word):
    at = document.text.index(word)
    page = document.pages[document.page_at(at) - 1]
    return pymupdf.Rect(*page.boxes[np.searchsorted(page.spans[:, 1], at, "right")].tolist())


def check_positions(document):
    """Every word of the text has a place on its page."""
    end, covered = 0, 0
    for page in document.pages:
        assert end <= page.start <= page.end <= len(document.text)
        assert page.boxes.shape == (len(page.spans), 4)
        assert np.isfinite(page.boxes).all()
        for start, stop in page.spans.tolist():
            assert max(end, page.start) <= start <= stop <= page.end
            covered += len("".join(document.text[start:stop].split()))
            end = stop
    assert covered == len("".join(document.text.split()))
