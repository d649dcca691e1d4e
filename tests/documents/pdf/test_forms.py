import pymupdf
import pytest

from reviewer.documents.errors import PasswordNeeded, Unreadable
from reviewer.documents.read import read_document
from tests.documents.pdf.building import CAP, LAW, asides, box_of, contract, paragraphs, read


def field(page, kind, rect, value):
    widget = pymupdf.Widget()
    widget.field_type, widget.rect, widget.field_value = kind, pymupdf.Rect(rect), value
    widget.field_name, widget.text_fontsize = f"field{len(list(page.widgets()))}", 10
    return page.add_widget(widget)


@pytest.mark.parametrize(
    ("value", "read_as"),
    [
        ("Ohio", "Ohio"),
        ("the Commonwealth of Massachusetts", "the Commonwealth of Massachusetts"),
        ("", "_____"),
    ],
)
def test_a_field_is_read_in_its_sentence_even_if_it_overflows(value, read_as):
    pdf = contract(["The laws of", LAW])
    pdf[0].insert_text((200, 110), "govern this order.")
    field(pdf[0], pymupdf.PDF_WIDGET_TYPE_TEXT, (132, 99, 196, 114), value)
    document = read(pdf)
    assert paragraphs(document) == [f"The laws of {read_as} govern this order.", LAW]
    assert box_of(document, read_as) in pymupdf.Rect(130, 95, 198, 118)


@pytest.mark.parametrize("made_of", ["fields", "drawings", "symbols"])
def test_tick_boxes_are_read_with_their_state(made_of):
    pdf = contract([])
    page = pdf[0]
    for y, label, ticked in ((110, "Exclusive", False), (130, "Non-exclusive", True)):
        page.insert_text((90, y), label)
        box = pymupdf.Rect(72, y - 9, 82, y + 1)
        if made_of == "fields":
            field(page, pymupdf.PDF_WIDGET_TYPE_CHECKBOX, box, ticked)
        elif made_of == "symbols":
            page.insert_text((72, y), "þ" if ticked else "¨")
        else:
            page.draw_rect(box, width=0.7)
            if ticked:
                page.draw_line(box.tl, box.br)
                page.draw_line(box.bl, box.tr)
    assert paragraphs(read(pdf)) == ["☐ Exclusive", "☒ Non-exclusive"]


def test_typed_on_text_is_contract_text_and_a_comment_is_not():
    pdf = contract([CAP, "", LAW])
    page = pdf[0]
    page.add_freetext_annot((72, 150, 400, 166), "This does not limit liability for fraud.")
    mark = page.add_highlight_annot(page.search_for("State of Delaware"))
    mark.set_info(content="Ask for New York", title="Jane Roe")
    document = read(pdf)
    assert " ".join(document.text.split()) == f"{CAP} This does not limit liability for fraud. {LAW}"
    [comment] = document.asides
    assert (comment.kind, comment.text, comment.author) == ("comment", "Ask for New York", "Jane Roe")
    assert document.text[comment.start : comment.end] == "State of Delaware,"


def test_a_redline_is_read_as_accepted():
    pdf = contract(["Pay within thirtysixty days of any valid invoice, in dollars."])
    page = pdf[0]
    for struck in ("thirty", "any valid"):
        box = page.search_for(struck)[0]
        page.draw_line((box.x0, 107), (box.x1, 107), width=0.6)
    underlined = page.search_for("sixty")[0]
    page.draw_line((underlined.x0, 111.5), (underlined.x1, 111.5), width=0.6)
    document = read(pdf)
    assert document.text == "Pay within sixty days of invoice, in dollars."
    assert asides(document, "deleted") == ["thirty", "any valid"]


def test_a_rule_through_a_line_strikes_nothing():
    pdf = contract(["Fees are fixed."])
    pdf[0].draw_line((30, 107), (580, 107), width=0.6)
    assert read(pdf).text == "Fees are fixed."


@pytest.mark.parametrize("pinned", [False, True])
def test_an_attached_file_is_named_as_not_read(pinned):
    pdf = contract([CAP])
    if pinned:
        pdf[0].add_file_annot((400, 400), b"terms", "Annex B.pdf")
    else:
        pdf.embfile_add("annex", b"terms", filename="Annex B.pdf")
    document = read(pdf)
    assert document.unread
    assert "Annex B.pdf" in document.warnings[0]


def test_an_xfa_form_is_named_as_not_read():
    pdf = contract(["Please wait while your viewer loads this form."])
    pdf.xref_set_key(pdf.pdf_catalog(), "AcroForm", "<</Fields[]/XFA[]>>")
    document = read(pdf)
    assert document.unread
    assert "XFA" in document.warnings[0]


def test_passwords():
    def locked(**passwords):
        return contract([CAP]).tobytes(encryption=pymupdf.PDF_ENCRYPT_AES_256, permissions=0, **passwords)

    data = locked(user_pw="sésame", owner_pw="owner")
    with pytest.raises(PasswordNeeded, match="needs a password"):
        read_document(data, "a.pdf")
    with pytest.raises(PasswordNeeded, match="not right"):
        read_document(data, "a.pdf", "sesame")
    for password in ("sésame", "owner"):
        document = read_document(data, "a.pdf", password)
        assert (document.text, document.protected) == (CAP, True)
    document = read_document(locked(owner_pw="owner"), "a.pdf")
    assert (document.text, document.protected) == (CAP, False)


def test_rights_management_is_named():
    data = contract([CAP]).tobytes(encryption=pymupdf.PDF_ENCRYPT_AES_256, user_pw="a")
    with pytest.raises(Unreadable, match="rights management"):
        read_document(data.replace(b"/Standard", b"/PubSec00"), "a.pdf")
