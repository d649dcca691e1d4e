import runpy

import numpy as np
import pymupdf
import pytest

from reviewer import shipped
from tests.documents.pdf.building import (
    CAP,
    LAW,
    TERM,
    box_of,
    check_positions,
    contract,
    paragraphs,
    read,
    scanned,
    unicode_font,
    write,
)


def small(*texts):
    """Part of a page, since OCR is slow."""
    pdf = contract(texts)
    pdf[0].set_cropbox(pymupdf.Rect(40, 60, 520, 90 + 60 * len(texts) + 30))
    return pdf


def states(document):
    return [page.state for page in document.pages]


@pytest.mark.parametrize("angle", [0, 3, -7, 90, 180, 272])
def test_a_scan_is_read_whichever_way_it_lies(angle):
    original = small(CAP, LAW)
    document = read(scanned(original, angle))
    assert paragraphs(document) == [CAP, LAW]
    assert (states(document), document.unread) == (["ocr"], False)
    check_positions(document)
    turn = pymupdf.Matrix(angle)
    expected = original[0].search_for("Delaware,")[0] * turn
    corner = (original[0].rect * turn).tl
    assert tuple(box_of(document, "Delaware")) == pytest.approx(tuple(expected - (*corner, *corner)), abs=4)


@pytest.mark.parametrize(
    "spoil",
    [
        lambda pixels: pixels * 0.25 + 170,
        lambda pixels: pixels * 0.7 + np.random.default_rng(0).normal(30, 12, pixels.shape),
        lambda pixels: np.where(np.random.default_rng(0).random(pixels.shape) < 0.002, 0, pixels),
        lambda pixels: np.pad(pixels[30:-30, 40:-40], ((30, 30), (40, 40))),
        lambda pixels: 255 - pixels,
    ],
    ids=["faint", "grainy", "speckled", "black border", "negative"],
)
def test_a_poor_scan_is_read(spoil):
    document = read(scanned(small(CAP, LAW), spoil=spoil))
    assert "exceed the fees that the Customer paid in the twelve months" in document.text
    assert "governed by the laws of the State of Delaware" in document.text
    assert not document.unread


def test_a_scan_whose_words_are_often_misread_is_marked():
    def streaked(pixels):
        for column in range(150, pixels.shape[1], 130):
            pixels[:, column : column + 4] = 0
        return pixels

    document = read(scanned(small(*[CAP, LAW] * 4), spoil=streaked))
    assert "Customer" in document.text and states(document) == ["unread"]


def pale_below(pixels):
    pixels[len(pixels) // 2 :] = 255 - (255 - pixels[len(pixels) // 2 :]) * 0.15
    return pixels


def in_shadow(pixels):
    return pixels * np.linspace(0.15, 3, pixels.shape[1]).clip(0, 1)


@pytest.mark.parametrize("spoil", [pale_below, in_shadow])
def test_what_a_first_reading_misses_is_read(spoil):
    assert paragraphs(read(scanned(small(CAP, LAW), spoil=spoil))) == [CAP, LAW]


def test_small_print_and_sideways_writing_are_read_beside_the_rest():
    pdf = small("", "", "", "")
    write(pdf[0], f"{CAP} {TERM}", x=20, y=30, width=70, size=13, pitch=16)
    write(pdf[0], LAW, x=20, y=140, width=120, size=5.5, pitch=7, fontname="tiro")
    pdf[0].insert_textbox((40, 170, 200, 290), TERM[:93], fontsize=11, rotate=90)
    text = " ".join(read(scanned(pdf)).text.split())
    assert LAW in text and text.count(TERM[:93]) == 2


def test_two_lines_that_cannot_be_read_mark_a_page_that_otherwise_can():
    def shred(pixels):
        pixels[:200] = pixels[:200, np.random.default_rng(0).permutation(pixels.shape[1])]
        return pixels

    document = read(scanned(small(CAP[:150], LAW, TERM, CAP, LAW), spoil=shred))
    assert TERM in document.text and states(document) == ["unread"]


def test_a_scan_so_light_that_only_specks_are_left_is_not_blank():
    def fade(pixels):
        return np.where((pixels < 128) & (np.random.default_rng(0).random(pixels.shape) < 0.02), 0, 255)

    assert states(read(scanned(small(CAP, LAW, TERM), spoil=fade))) == ["unread"]


def bent(pixels):
    sag = (14 * np.linspace(0, 1, pixels.shape[1]) ** 3).round().astype(int)
    return np.stack([np.roll(column, by) for column, by in zip(pixels.T, sag, strict=True)], axis=1)


def test_lines_that_bend_into_a_binding_are_read():
    assert paragraphs(read(scanned(small(CAP, LAW), spoil=bent))) == [CAP, LAW]


def test_lines_that_touch_are_read():
    pdf = small("")
    write(pdf[0], CAP, x=30, y=40, pitch=10)
    assert read(scanned(pdf)).text == CAP


def test_typewritten_figures_keep_their_stops():
    line = "Under Section 4.10, the fee is $1,250.50 a day."
    pdf = small("")
    pdf[0].insert_text((30, 40), line, fontname="cour", fontsize=10)
    assert read(scanned(pdf, dpi=300)).text == line


def test_a_large_title_and_a_white_heading_on_a_dark_band_are_read():
    pdf = small("", "", "")
    pdf[0].insert_text((30, 45), "Supply Agreement", fontsize=34)
    pdf[0].draw_rect((30, 70, 440, 90), color=None, fill=(0.1, 0.1, 0.3))
    pdf[0].insert_text((36, 84), "Limits of liability", fontsize=11, color=(1, 1, 1))
    write(pdf[0], CAP, x=30, y=120)
    assert paragraphs(read(scanned(pdf))) == ["Supply Agreement", "Limits of liability", CAP]


def test_the_shipped_network_is_the_one_in_the_language_data():
    folder = shipped.RESOURCES / "tessdata"
    assert runpy.run_path(str(folder / "build.py"))["build"]() == (folder / "eng.onnx").read_bytes()


def test_without_ocr_a_scan_is_pending_and_says_so():
    pdf = contract([CAP])
    pdf.insert_pdf(scanned(small(LAW)))
    document = read(pdf, ocr=False)
    assert (document.text, states(document), document.unread) == (CAP, ["text", "pending"], True)
    assert document.warnings == ("Page 2 is scanned and has not been read yet.",)


def test_a_stamp_does_not_pass_for_the_text_of_a_scan():
    pdf = scanned(small(CAP))
    pdf[0].insert_text((10, 12), "DocuSign Envelope ID: 0A1B2C3D-0000-4000-8000-123456789ABC", fontsize=8)
    assert read(pdf).text == CAP


def test_a_pasted_picture_of_a_clause_is_read_in_its_place():
    pdf = contract([CAP])
    write(pdf[0], TERM, y=300)
    pdf[0].insert_image((40, 160, 520, 280), pixmap=small(LAW)[0].get_pixmap(dpi=200))
    assert paragraphs(read(pdf)) == [CAP, LAW, TERM]


def test_text_drawn_as_outlines_is_read():
    drawing = pymupdf.open(stream=small(CAP)[0].get_svg_image().encode(), filetype="svg")
    pdf = pymupdf.open(stream=drawing.convert_to_pdf())
    assert not pdf[0].get_text()
    assert read(pdf).text == CAP


@pytest.mark.parametrize("meaning", ["none", "shifted"])
def test_a_garbage_text_layer_is_replaced(meaning):
    pdf = small("")
    write(pdf[0], CAP, x=30, y=40, fontname=unicode_font(pdf[0]))
    table = int(pdf.xref_get_key(pdf[0].get_fonts()[0][0], "ToUnicode")[1].split()[0])
    start = {"none": "e000", "shifted": "0002"}[meaning]
    pdf.update_stream(table, f"begincmap 1 beginbfrange <0000> <00f0> <{start}> endbfrange endcmap".encode())
    assert "Supplier" not in pymupdf.open(stream=pdf.tobytes())[0].get_text()
    assert read(pdf).text == CAP


@pytest.mark.parametrize("poor", [False, True])
def test_someone_elses_ocr_is_kept_only_if_it_is_good(poor):
    pdf = scanned(small(CAP))
    write(pdf[0], CAP.replace("i", "l").replace("m", "rn") if poor else CAP, x=32, y=50, render_mode=3)
    document = read(pdf)
    assert (document.text, states(document)) == (CAP, ["ocr" if poor else "text"])


def test_scanned_columns_that_are_out_of_step_are_read_in_turn():
    pdf = small("", "", "")
    write(pdf[0], CAP, x=10, y=30, width=40)
    write(pdf[0], LAW, x=250, y=37, width=40)
    assert " ".join(read(scanned(pdf)).text.split()) == f"{CAP} {LAW}"


def test_a_page_that_cannot_be_read_is_marked_and_a_blank_one_is_not():
    def smudge(pixels):
        noise = np.random.default_rng(0).random((pixels.shape[0] // 3 + 1, pixels.shape[1] // 3 + 1))
        noise = noise.repeat(3, 0).repeat(3, 1)[: pixels.shape[0], : pixels.shape[1]]
        near_ink = sum(np.roll(pixels < 128, shift, 1) for shift in range(-6, 7)) > 0
        return np.where(near_ink & (noise < 0.5), 0, 255)

    pdf = contract([CAP[:99]], [])
    pdf.insert_pdf(scanned(small(LAW), spoil=smudge))
    pdf.insert_pdf(
        scanned(small(""), spoil=lambda pixels: pixels - np.random.default_rng(0).normal(20, 4, pixels.shape))
    )
    pdf.insert_pdf(contract([CAP[100:]]))
    document = read(pdf)
    assert states(document) == ["text", "blank", "unread", "blank", "text"]
    assert document.unread
    assert document.warnings[0].startswith("Page 3 could not be read")
    assert CAP not in document.text


def test_a_logo_or_a_signature_calls_for_no_ocr():
    pdf = contract([CAP, LAW])
    pdf[0].insert_image(
        (450, 20, 570, 60), pixmap=small("ACME")[0].get_pixmap(clip=(20, 30, 80, 60), dpi=200)
    )
    pdf[0].draw_bezier((72, 300), (120, 240), (150, 360), (240, 290))
    assert states(read(pdf, ocr=False)) == ["text"]


def test_text_that_only_looks_like_nonsense_is_kept():
    codes = ["XK4-99Z1 QB7-001X ZZ9-PL7A", "JX2-77KQ WQ8-120F KP0-33XV"]
    document = read(small(*codes))
    assert (document.text.split(), document.unread) == (" ".join(codes).split(), False)


def test_another_script_is_kept_as_text_and_marked_unread_as_a_scan():
    lines = ["本协议受中华人民共和国法律管辖，并按其解释。", "未经对方书面同意，任何一方不得转让本协议。"]
    pdf = small("")
    for i, line in enumerate(lines):
        pdf[0].insert_text((30, 40 + 30 * i), line, fontname="china-s")
    assert read(pdf).text.split() == lines
    assert states(read(scanned(pdf))) == ["unread"]


def test_someone_elses_ocr_in_the_wrong_place_is_not_read_twice():
    pdf = scanned(small(CAP, ""))
    write(pdf[0], CAP, x=32, y=130, render_mode=3)
    assert read(pdf).text == CAP


def test_line_numbers_on_a_scan_stay_out_of_sentences():
    pdf = small("", "", "", "")
    write(pdf[0], f"{CAP} {LAW}", x=60, y=30, width=50, pitch=22)
    for number in range(1, 12):
        pdf[0].insert_text((20, 8 + 22 * number), str(number))
    assert " ".join(read(scanned(pdf)).text.split()) == f"{CAP} {LAW}"


@pytest.mark.parametrize("dpi", [20, 25, 30, 35, 45, 96])
def test_a_scan_too_coarse_to_read_is_neither_blank_nor_read(dpi):
    assert states(read(scanned(small(CAP, LAW), dpi=dpi))) == ["unread"]


def test_a_fine_scan_over_a_coarse_background_is_read():
    scan = scanned(small(CAP, LAW))
    background = pymupdf.Pixmap(pymupdf.csGRAY, 20, 20, b"\xff" * 400, False)
    scan[0].insert_image(scan[0].rect, pixmap=background, overlay=False, keep_proportion=False)
    assert states(read(scan)) == ["ocr"]
