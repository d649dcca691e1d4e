import numpy as np
import pymupdf
import pytest

from tests.documents.pdf.building import CAP, LAW, contract, read, scanned, write

WARNING = (
    "Page 1 has lines through some words, which may have been read as if they still stood. Check it by eye."
)


def clauses():
    pdf = contract([CAP, LAW])
    pdf[0].set_cropbox(pymupdf.Rect(0, 0, 520, 300))
    return pdf


def rule(page, words, rise, **options):
    """Draws a line along some words, so many points over their baseline."""
    for box in page.search_for(words):
        y = box.y1 - 3.3 - rise
        page.draw_line((box.x0, y), (box.x1, y), **{"width": 0.6, **options})


def sign(page, x, y, seed=0):
    rng = np.random.default_rng(seed)
    turns = np.linspace(0, 16 * np.pi, 300)
    heights = np.interp(turns, np.linspace(0, 16 * np.pi, 9), rng.uniform(4, 16, 9))
    points = np.c_[x + 2.4 * turns + 6 * np.cos(turns), y + heights * np.sin(turns)]
    page.draw_polyline([*points.tolist(), (x - 10, y + 5)], width=0.9, color=(0, 0, 0.5))


def cross(page):
    page.draw_line((90, 98), (420, 142), width=1.2)
    page.draw_line((90, 142), (420, 98), width=1.2)


def table(page):
    for y in (99, 113.5, 127.5, 142):
        page.draw_line((68, y), (500, y), width=0.6)
    for x in (68, 500):
        page.draw_line((x, 99), (x, 142), width=0.6)


def signature_block(page):
    for y, text in ((240, "By: ________________________"), (254, "Name: Jordan Avery Lee of Acme Holdings")):
        page.insert_text((72, y), text, fontsize=11)
    sign(page, 105, 242)
    page.draw_line((330, 240), (490, 240), width=0.6)
    page.insert_text((330, 254), "Authorised Signatory", fontsize=11)
    sign(page, 345, 240, seed=1)


STRUCK = {
    "one word": lambda page: rule(page, "twelve", 3),
    "red clause": lambda page: rule(page, LAW, 3, color=(1, 0, 0)),
    "double": lambda page: [rule(page, "State of Delaware", rise, width=0.5) for rise in (2.2, 3.6)],
    "pen": lambda page: page.draw_bezier((70, 123), (200, 116), (300, 126), (470, 119), color=(0, 0, 1)),
    "cross": cross,
    "slash": lambda page: page.draw_line((200, 196), (270, 96), width=1.2),
}
INNOCENT = {
    "underlines": lambda page: rule(page, CAP, -1.2),
    "touching underlines": lambda page: rule(page, LAW, -0.3),
    "table": table,
    "signatures": signature_block,
    "watermark": lambda page: page.insert_text(
        (150, 220),
        "DRAFT",
        fontsize=70,
        color=(0.8, 0.8, 0.8),
        morph=(pymupdf.Point(150, 220), pymupdf.Matrix(25)),
        overlay=False,
    ),
}


@pytest.mark.parametrize("mark", STRUCK)
def test_a_scan_with_lines_through_its_words_is_marked_for_checking(mark):
    pdf = clauses()
    STRUCK[mark](pdf[0])
    document = read(scanned(pdf, angle=1.5))
    assert (document.unread, document.pages[0].state, document.warnings) == (True, "unread", (WARNING,))


@pytest.mark.parametrize("mark", INNOCENT)
def test_other_lines_on_a_scan_are_no_cause_for_alarm(mark):
    pdf = clauses()
    INNOCENT[mark](pdf[0])
    document = read(scanned(pdf, angle=1.5))
    assert (document.unread, document.warnings) == (False, ())


@pytest.mark.parametrize("struck", [False, True])
def test_a_scan_under_someone_elses_ocr_is_checked_too(struck):
    pdf = clauses()
    if struck:
        STRUCK["one word"](pdf[0])
    scan = scanned(pdf)
    write(scan[0], LAW, y=write(scan[0], CAP, render_mode=3), render_mode=3)
    assert read(scan, ocr=False).warnings == ((WARNING,) if struck else ())
