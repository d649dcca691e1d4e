import subprocess
import sys
from dataclasses import replace

import numpy as np
import pymupdf
import pytest
from PySide6.QtCore import QPointF

from reviewer.documents.document import Aside, Document
from reviewer.documents.pages import Page
from reviewer.documents.read import read_document
from reviewer.gui.viewer.colours import LIGHT, wash
from reviewer.gui.viewer.highlights import PageMark
from reviewer.gui.viewer.layout import page_tiles
from reviewer.gui.viewer.layout.pdf_sheet import PdfSheet
from reviewer.gui.viewer.view import NO_PAGES, STRUCK

LINES = [
    "The cap applies to all claims made under this agreement",
    "but in each year *the cap applies* only once to the",
    "claims of the buyer and of all its group companies.",
]
YELLOW = wash("undecided", dark=False)


def bounds(mask):
    ys, xs = np.nonzero(mask)
    return np.array([xs.min(), ys.min(), xs.max(), ys.max()])


def red(screen):
    pixels = screen.pixels()
    return (pixels[..., 0] > 200) & (pixels[..., 1] < 140) & (pixels[..., 2] < 140)


def assert_on_the_red_words(screen):
    ink, washed = bounds(red(screen)), bounds(screen.where(YELLOW))
    margins = (ink - washed) * [1, 1, -1, -1]
    assert (margins >= 0).all() and (margins < 6 * screen.area.scale).all(), margins


@pytest.mark.parametrize("rotation", [0, 90, 180, 270])
def test_a_highlight_sits_on_its_words_at_any_zoom_on_a_turned_and_cropped_page(screen, rotation):
    screen.show_pdf(LINES, rotation=rotation, crop=(20, 30, 390, 280))
    screen.view.set_highlights([PageMark(1, *screen.span("the cap applies"))])
    for zoom in (None, 0.9, 4.0):  # At the last, the page is drawn in several tiles.
        screen.view.zoom = zoom
        screen.area.reveal(*screen.span("the cap applies"))
        assert_on_the_red_words(screen)


@pytest.mark.parametrize("rotation", [90, 180, 270])
def test_a_page_scanned_on_its_side_is_shown_upright(screen, rotation):
    document = screen.show_pdf(LINES, rotation=rotation)
    screen.view.update_document(replace(document, pages=(replace(document.pages[0], state="ocr"),)))
    screen.view.set_highlights([PageMark(1, *screen.span("the cap applies"))])
    first, second, last = (screen.point(words) for words in ("The cap", "this agreement", "claims of"))
    assert first.x() < second.x() and first.y() == second.y() < last.y()
    for zoom in (None, 4.0):
        screen.view.zoom = zoom
        screen.area.reveal(*screen.span("the cap applies"))
        assert_on_the_red_words(screen)


def test_a_click_between_two_lines_stays_in_its_column(qapp):
    boxes = np.array([[10, 10, 190, 20], [10, 26, 190, 36], [210, 18, 390, 28]], dtype=np.float32)
    spans = np.array([[0, 5], [6, 11], [12, 17]], dtype=np.int32)
    document = Document("pdf", "first again other", pages=(Page(0, 17, 400, 300, "text", spans, boxes),))
    assert PdfSheet(document, None).offset_at(QPointF(100, 22)) < 5


def test_a_highlight_can_start_inside_a_word(screen):
    screen.show_pdf(["The supplier shall hold (illicit/*Wrongdoing*) cover at all times."])
    screen.view.set_highlights([PageMark(1, *screen.span("Wrongdoing"))])
    assert_on_the_red_words(screen)


def test_a_highlight_runs_across_a_page_break(screen):
    screen.show_pdf(["The supplier is never liable *for any loss*"], ["*of profit* however it is caused."])
    screen.view.zoom = 0.75
    screen.view.set_highlights([PageMark(1, screen.span("for any")[0], screen.span("of profit")[1])])
    assert_on_the_red_words(screen)
    rows = np.flatnonzero(screen.where(YELLOW).any(axis=1))
    assert np.count_nonzero(np.diff(rows) > 20) == 1  # Two bands, and nothing between them.


def test_only_pages_near_the_view_are_drawn_and_few_are_kept(screen, monkeypatch):
    monkeypatch.setattr(page_tiles, "KEPT_BYTES", 6_000_000)
    screen.show_pdf(
        *[
            [f"This is all the text that has been printed, in full, on sheet {chr(65 + n)}."]
            for n in range(26)
        ]
    )

    def drawn():
        return [page for page in range(26) if screen.view.pictures.of_page(page)]

    assert drawn() == [0, 1, 2]
    for letter in "HMRZ":
        screen.view.reveal(*screen.span(f"sheet {letter}"))
        screen.settle()
    assert 25 in drawn() and len(drawn()) <= 5
    assert "Page 26 of 26" in screen.view.footer.where.text()


@pytest.mark.parametrize("data", [None, b"%PDF-1.7 and nothing more"])
def test_the_text_is_shown_when_the_original_is_missing_or_will_not_open(screen, data):
    document = screen.show_pdf(LINES)
    screen.show(document, data)
    screen.view.set_highlights([PageMark(1, *screen.span("the cap applies"))])
    assert screen.view.notice.label.text() == (NO_PAGES if data else "")
    assert screen.sees("group companies") and screen.where(YELLOW).any()


@pytest.mark.parametrize("state", ["unread", "pending"])
def test_a_page_that_was_not_read_is_marked_and_a_search_says_so(screen, state):
    document = screen.show_pdf(LINES, [])
    assert not screen.where(LIGHT.alarm).any()
    screen.view.update_document(
        replace(document, pages=(document.pages[0], replace(document.pages[1], state=state)))
    )
    assert screen.where(LIGHT.alarm).any()
    screen.view.commands.find.trigger()
    screen.view.find_bar.field.setText("indemnity")
    screen.settle()
    assert screen.view.find_bar.count.text() == "Not found in what could be read"
    screen.show(screen.view.document)
    assert screen.where(LIGHT.alarm).any()


def test_a_redline_says_that_struck_words_were_not_searched(screen):
    document = screen.show_pdf(LINES)
    screen.view.update_document(replace(document, asides=(Aside("deleted", "never", 4, 4),)))
    assert screen.view.notice.label.text() == STRUCK
    assert not screen.view.commands.show_changes.isEnabled()


def test_a_protected_file_is_drawn_with_its_password(screen):
    pdf = pymupdf.open()
    pdf.new_page().insert_text((72, 72), "These words are for the buyer alone.", color=(1, 0, 0))
    data = pdf.tobytes(encryption=pymupdf.PDF_ENCRYPT_AES_256, user_pw="sesame", owner_pw="other")
    screen.show(read_document(data, "a.pdf", "sesame"), data, password="sesame")
    assert red(screen).any() and screen.view.notice.isHidden()


def test_the_viewer_does_not_load_pymupdf():
    code = "import sys, reviewer.gui.viewer.outline; sys.exit('pymupdf' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_a_narrow_column_of_words_is_fitted_in_place_of_the_paper(screen):
    screen.show_pdf(LINES)
    paper = screen.area.scale
    screen.show_pdf(["The cap applies to all claims made *here*"])
    assert screen.area.scale > 1.2 * paper
    assert bounds(red(screen))[2] < screen.area.viewport().width() - 5
