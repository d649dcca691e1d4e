import io

import pymupdf
import pytest
from PIL import Image, ImageDraw, ImageFilter, ImageFont

from reviewer.documents.errors import Unreadable
from reviewer.documents.pdf.painter import Painter
from reviewer.documents.picture_size import picture_size
from reviewer.documents.read import read_document
from reviewer.export.copies.annotated_copy import OriginalFile, copy_for_the_other_side, internal_copy

CAP = "The total liability of the Supplier under this Agreement shall not exceed the fees paid."
LAW = "This Agreement is governed by the laws of England, and its courts shall hear any dispute."


def page(words, dpi=200, clip=None):
    with pymupdf.open() as pdf:
        pdf.new_page().insert_textbox((72, 72, 520, 800), words, fontsize=12)
        return Image.open(io.BytesIO(pdf[0].get_pixmap(dpi=dpi, clip=clip).tobytes()))


def saved(picture, kind, **options):
    picture.save(file := io.BytesIO(), kind, **options)
    return file.getvalue()


def logo():
    picture = Image.new("RGBA", (480, 160))
    pen = ImageDraw.Draw(picture)
    pen.polygon([(20, 140), (80, 20), (140, 140)], "navy")
    pen.text((160, 40), "Acme", "navy", ImageFont.load_default(80))
    return picture


def signature():
    picture = Image.new("L", (600, 200), "white")
    ImageDraw.Draw(picture).line([(20 + 14 * n, 40 + n * n * 37 % 120) for n in range(40)], 0, 3)
    return picture


def test_a_tiff_is_read_drawn_and_copied_page_by_page():
    first, second = (page(words).convert("1", dither=Image.Dither.NONE) for words in (CAP, LAW))
    data = saved(first, "TIFF", save_all=True, append_images=[second], compression="group4", dpi=(200, 200))
    assert [each.state for each in read_document(data, "a.tif", ocr=False).pages] == ["pending"] * 2
    document = read_document(data, "a.tif")
    assert document.text == f"{CAP}\n\n{LAW}" and not document.unread
    painter = Painter()
    painter.load(data, None)
    drawn = painter.draw(1, 2, tuple(document.pages[1].boxes[1].tolist()))
    assert 0.05 < sum(value < 128 for value in drawn.rgb) / len(drawn.rgb) < 0.5
    copy = internal_copy(OriginalFile("a.tif", data), document, [], [])
    with pymupdf.open(stream=copy.data) as pdf:
        assert (copy.suffix, pdf.page_count, len(copy.data) < 200_000) == (".pdf", 2, True)


def test_a_photograph_is_turned_upright_and_its_camera_notes_are_not_sent():
    notes = Image.Exif()
    notes[0x112], notes[0x13B] = 6, "SECRET"  # Orientation and photographer.
    data = saved(page(CAP).rotate(90, expand=True), "JPEG", exif=notes)
    document = read_document(data, "misnamed.pdf")
    assert document.text == CAP and not document.unread
    assert document.pages[0].width < document.pages[0].height == pytest.approx(792)
    copy = copy_for_the_other_side(OriginalFile("a.jpg", data), document, [])
    with pymupdf.open(stream=copy.data) as pdf:
        assert b"SECRET" not in pdf.tobytes(expand=255)


def test_a_screenshot_of_a_clause_is_read():
    assert read_document(saved(page(CAP, 144, (60, 60, 540, 120)), "PNG"), "a.png").text == CAP


@pytest.mark.parametrize("size", [(480, 160), (1800, 600)])
@pytest.mark.parametrize("make", [logo, signature])
def test_a_logo_or_a_signature_is_no_alarm(make, size):
    document = read_document(saved(make().resize(size), "PNG"), "a.png")
    assert not (document.unread or document.warnings)


@pytest.mark.parametrize(("dpi", "clip"), [(30, None), (50, (60, 60, 540, 300)), (30, (60, 60, 540, 300))])
def test_writing_too_coarse_to_read_is_marked(dpi, clip):
    assert read_document(saved(page(f"{CAP} {LAW} " * 8, dpi, clip), "PNG"), "a.png").unread


def test_a_blurred_clause_is_not_taken_for_a_logo():
    blurred = page(f"{CAP} {LAW} " * 3, 200, (60, 60, 540, 200)).filter(ImageFilter.GaussianBlur(4))
    assert read_document(saved(blurred, "PNG"), "a.png").unread


@pytest.mark.parametrize("kind", ["PNG", "JPEG", "TIFF"])
def test_a_picture_that_is_cut_short_never_looks_read(kind):
    data = saved(page(CAP, 120), kind)
    try:
        assert read_document(data[: len(data) // 2], "a.png").unread
    except Unreadable as error:
        assert "damaged" in str(error)


@pytest.mark.parametrize("kind", ["PNG", "JPEG", "GIF"])
def test_a_pictures_size_comes_from_its_header(kind):
    assert picture_size(saved(signature(), kind)) == (600, 200)
