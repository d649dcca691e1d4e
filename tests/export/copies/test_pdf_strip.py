"""What a PDF copy must not carry."""

import numpy as np
import pymupdf
import pytest

from reviewer.documents.errors import Unreadable
from reviewer.documents.pdf.hidden.visibility import REDACTED
from reviewer.documents.read import read_document
from reviewer.export.copies.annotated_copy import (
    OriginalFile,
    SignatureWouldBreak,
    copy_for_the_other_side,
    internal_copy,
)
from reviewer.export.copies.pdf_strip import strip_pdf, strip_redacted
from tests.export.samples import on

AT, BOX = (100, 400), pymupdf.Rect(98, 388, 200, 405)
BLACK, WHITE = (0, 0, 0), (1, 1, 1)


def contract(change=lambda page: None, turn=0, **saving):
    with pymupdf.open() as pdf:
        page = pdf.new_page()
        page.insert_text((100, 300), "The fees are capped at ten pounds, and the law is that of Texas.")
        change(page)
        page.set_cropbox((20, 30, 560, 800))
        page.set_rotation(turn)
        return pdf.tobytes(**saving)


def outgoing(data, password=None, **options):
    document = read_document(data, "a.pdf", password)
    chosen = [on(document.text, "fees")]
    return copy_for_the_other_side(OriginalFile("a.pdf", data, password), document, chosen, **options)


def internal(data):
    document = read_document(data, "a.pdf")
    return internal_copy(OriginalFile("a.pdf", data), document, [on(document.text, "fees")], [])


def holds(data, word="SECRET", password=""):
    """Whether any version of any object has the word, as typed or in hexadecimal."""
    with pymupdf.open(stream=data) as pdf:
        pdf.authenticate(password)
        objects = [n for n in range(1, pdf.xref_length()) if pdf.xref_object(n) != "null"]
        held = data + b"".join(pdf.xref_object(n).encode() + (pdf.xref_stream(n) or b"") for n in objects)
        held += "".join(page.get_text(clip=pymupdf.INFINITE_RECT()) for page in pdf).encode()
    return word.encode() in held or word.encode().hex().encode() in held.lower()


def pixels(data):
    with pymupdf.open(stream=data) as pdf:
        return np.frombuffer(pdf[0].get_pixmap().samples, np.uint8).astype(int)


def secret(page, **how):
    page.insert_text(AT, "SECRET", **how)


def black_box(page):
    secret(page)
    page.draw_rect(BOX, fill=BLACK)


def within_a_line(page, **font):
    page.insert_text(AT, "Pay (net) SECRET each year.", **font)
    page.draw_rect(page.search_for("SECRET")[0], color=None, fill=BLACK)


def within_a_line_of_an_embedded_font(page):
    page.insert_font("own", fontbuffer=pymupdf.Font("tiro").buffer)
    within_a_line(page, fontname="own")


def box_annotation(page):
    secret(page)
    box = page.add_rect_annot(BOX)
    box.set_colors(stroke=BLACK, fill=BLACK)
    box.update()


def marked_for_redaction(page):
    secret(page)
    page.add_redact_annot(BOX)


def retyped(page):
    secret(page)
    page.draw_rect(BOX, color=WHITE, fill=WHITE)
    page.insert_text(AT, "SEVEN days")


def hidden_layer(page):
    secret(page, oc=page.parent.add_ocg("SECRET", on=False))


def in_a_form(page):
    with pymupdf.open() as other:
        black_box(other.new_page())
        page.show_pdf_page(page.rect, other)


def hidden_field(page):
    field = pymupdf.Widget()
    field.field_type, field.field_name, field.field_value = pymupdf.PDF_WIDGET_TYPE_TEXT, "floor", "SECRET"
    field.rect, field.field_display = BOX, 1
    page.add_widget(field)


ON_THE_PAGE = {
    "white": lambda page: secret(page, color=WHITE),
    "invisible": lambda page: secret(page, render_mode=3),
    "cropped off": lambda page: page.insert_text((100, 20), "SECRET"),
    **{each.__name__: each for each in (black_box, box_annotation, retyped, hidden_layer, in_a_form)},
    **{each.__name__: each for each in (within_a_line, within_a_line_of_an_embedded_font)},
    "hidden field": hidden_field,
}
BESIDE_THE_PAGE = {
    "comment": lambda page: page.add_text_annot(AT, "SECRET"),
    "properties": lambda page: page.parent.set_metadata({"author": "SECRET"}),
    "xmp": lambda page: page.parent.set_xml_metadata("<a>SECRET</a>"),
    "attachment": lambda page: page.parent.embfile_add("notes.txt", b"SECRET"),
    "pinned file": lambda page: page.add_file_annot(AT, b"SECRET", "notes.txt"),
    "bookmark": lambda page: page.parent.set_toc([[1, "SECRET", 1]]),
    "marked for redaction": marked_for_redaction,
}


@pytest.mark.parametrize("name", ON_THE_PAGE | BESIDE_THE_PAGE)
def test_nothing_unseen_goes_to_the_other_side(name):
    data = contract((ON_THE_PAGE | BESIDE_THE_PAGE)[name])
    copy = outgoing(data)
    assert holds(data) and not holds(copy.data)
    before, after = (read_document(x, "a.pdf").text.replace(REDACTED, "").split() for x in (data, copy.data))
    assert after == before
    assert copy.notes[0].startswith("Taken out of the copy: ")


@pytest.mark.parametrize("turn", [0, 90])
@pytest.mark.parametrize("name", ON_THE_PAGE)
def test_the_page_looks_the_same_and_is_still_text(name, turn):
    data = contract(ON_THE_PAGE[name], turn)
    stripped = strip_pdf(data, None)
    assert not holds(stripped.data) and abs(pixels(stripped.data) - pixels(data)).max() < 64
    assert not any("pictures" in note for note in stripped.notes)


@pytest.mark.parametrize("strip", [strip_pdf, strip_redacted])
def test_an_earlier_version_is_left_behind(tmp_path, strip):
    (path := tmp_path / "a.pdf").write_bytes(contract(marked_for_redaction))
    with pymupdf.open(path) as pdf:
        pdf[0].apply_redactions()
        pdf.saveIncr()
    stripped = strip(path.read_bytes(), None)
    assert holds(path.read_bytes()) and not holds(stripped.data)
    assert "earlier versions" in stripped.removals.describe()


def test_page_text_that_a_redaction_left_unused_in_the_file_is_left_behind():
    data = contract(lambda page: (marked_for_redaction(page), page.apply_redactions()))
    assert holds(data) and not holds(internal(data).data)


@pytest.mark.parametrize("redact", [black_box, box_annotation, marked_for_redaction, in_a_form])
def test_our_own_copy_loses_redacted_words_but_keeps_comments(redact):
    copy = internal(contract(lambda page: (redact(page), page.add_text_annot((50, 500), "Their comment"))))
    assert not holds(copy.data) and holds(copy.data, "Their comment")
    assert copy.notes == ("Taken out of the copy: redacted words.",)


@pytest.mark.parametrize("turn", [0, 90])
@pytest.mark.parametrize("strip", [strip_pdf, strip_redacted])
def test_a_box_cannot_be_lifted_off_a_picture(strip, turn):
    def boxed_picture(page):
        red = pymupdf.Pixmap(pymupdf.csRGB, (0, 0, 20, 20))
        red.set_rect(red.irect, (255, 0, 0))
        page.insert_image(BOX, pixmap=red)
        page.draw_rect(BOX + (-2, -2, 2, 2), fill=BLACK)  # noqa: RUF005

    data = contract(boxed_picture, turn)
    with pymupdf.open(stream=strip(data, None).data) as new, pymupdf.open(stream=data) as old:
        [picture] = new[0].get_images()
        colours = pymupdf.Pixmap(new, picture[0]).color_count(colors=True)
        assert b"\xff\0\0" not in colours
        [before], [after] = old[0].search_for("capped"), new[0].search_for("capped")
        assert abs(before.tl - after.tl) < 4
        assert new[0].get_pixmap().pixel(*map(int, pymupdf.Point(130, 366) * new[0].rotation_matrix)) == (
            0,
            0,
            0,
        )


def test_our_own_copy_of_a_real_form_with_no_redaction_is_still_a_form(data):
    original = (data / "contracts" / "gsa-sf30-amendment-filled-form.pdf").read_bytes()
    with (
        pymupdf.open(stream=original) as old,
        pymupdf.open(stream=strip_redacted(original, None).data) as new,
    ):
        assert [x.field_value for x in new[0].widgets()] == [x.field_value for x in old[0].widgets()] != []


def test_the_password_stays_on():
    data = contract(black_box, encryption=pymupdf.PDF_ENCRYPT_AES_256, user_pw="open", owner_pw="own")
    copy = outgoing(data, "open")
    assert read_document(copy.data, "b.pdf", "open").protected and not holds(copy.data, password="open")


def signed(page):
    fields = "<</Fields[<</FT/Sig/V<</ByteRange[0 1 2 3]>>>>]>>"
    page.parent.xref_set_key(page.parent.pdf_catalog(), "AcroForm", fields)


def test_a_signature_is_removed_only_when_asked():
    data = contract(lambda page: (signed(page), black_box(page)))
    with pytest.raises(SignatureWouldBreak, match="redacted words"):
        outgoing(data)
    copy = outgoing(data, remove_signature=True)
    assert not holds(copy.data) and not holds(copy.data, "ByteRange")
    assert "the digital signature" in copy.notes[0]


def test_our_own_privileged_copy_is_refused_whatever_it_is_called():
    with pytest.raises(Unreadable, match="privileged"):
        outgoing(internal(contract()).data)
