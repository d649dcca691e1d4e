import pymupdf
import pytest

from tests.documents.pdf.building import CAP, LAW, contract, read, write
from tests.documents.pdf.test_strikes import sign


def signature(page):
    sign(page, 15, 25)
    sign(page, 30, 30, seed=2)


def logo(page):
    page.draw_circle((25, 25), 22, fill=(0, 0.2, 0.6))
    page.insert_text((52, 28), "ZYNTRIQ", fontname="hebo", fontsize=22)
    page.insert_text((52, 42), "Veltrano Kyoshi Grupo", fontsize=9)


def cipher(page):
    for radius in range(8, 48, 4):
        page.draw_circle((50, 50), radius, dashes="[2 2] 0", width=1.5)


def clause(page):
    write(page, LAW[:100], x=3, y=12, width=35, size=9, pitch=11)


def chinese(page):
    for y in (14, 28, 42):
        page.insert_text((3, y), "未经对方书面同意任何一方不得转让", fontname="china-s", fontsize=10)


def with_pictures(draw, dpi, size=(170, 50)):
    """A page of text, with two copies of the picture under it."""
    picture = pymupdf.open().new_page(width=size[0], height=size[1])
    draw(picture)
    pdf = contract([CAP])
    for x in (60, 320):
        pdf[0].insert_image(
            (x, 300, x + 1.4 * size[0], 300 + 1.4 * size[1]), pixmap=picture.get_pixmap(dpi=dpi)
        )
    return read(pdf)


@pytest.mark.parametrize("dpi", [72, 200])
@pytest.mark.parametrize(("draw", "size"), [(signature, (170, 50)), (logo, (170, 50)), (cipher, (100, 100))])
def test_a_logo_a_seal_or_a_signature_leaves_a_file_read_in_full(draw, size, dpi):
    document = with_pictures(draw, dpi, size)
    assert (document.unread, document.warnings) == (False, ())


@pytest.mark.parametrize(("draw", "dpi"), [(clause, 32), (clause, 40), (clause, 45), (chinese, 200)])
def test_writing_of_the_same_size_that_cannot_be_read_does_not(draw, dpi):
    assert with_pictures(draw, dpi).unread


def test_writing_of_the_same_size_is_read():
    assert "governed by the laws of the State of Delaware" in with_pictures(clause, 200).text
