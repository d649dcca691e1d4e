from dataclasses import replace

import pymupdf
import pytest

from reviewer.documents.read import read_document
from reviewer.export.copies.annotated_copy import OriginalFile, copy_for_the_other_side, internal_copy
from reviewer.export.copies.pdf_copy import READER_EXTENDED, SIGNED, SIGNED_AND_DAMAGED
from reviewer.export.wording import LEGEND, SOFTWARE
from tests.export.samples import highlight, on

PAGES = (
    "The fees are capped at ten pounds and\nthe costs are capped at five pounds, but",
    "not for fraud. Delaware law governs.",
)


def contract(change=lambda pdf: None, **saving):
    with pymupdf.open() as pdf:
        for words in PAGES:
            pdf.new_page().insert_text((100, 300), words)
        change(pdf)
        return pdf.tobytes(**saving)


def annotated(data, make, password=None):
    document = read_document(data, "a.pdf", password)
    return internal_copy(
        OriginalFile("a.pdf", data, password), document, make(document.text), ["Recall 90%."]
    )


def marks(data, password=""):
    """The words under each highlight, by PyMuPDF's own reading of the page."""
    found = []
    with pymupdf.open(stream=data) as pdf:
        pdf.authenticate(password)
        for page in pdf:
            for mark in page.annots([pymupdf.PDF_ANNOT_HIGHLIGHT]):
                corners = mark.vertices
                boxes = [pymupdf.Quad(corners[at : at + 4]).rect for at in range(0, len(corners), 4)]
                words = [
                    word[4]
                    for word in page.get_text("words")
                    if any(((word[0] + word[2]) / 2, (word[1] + word[3]) / 2) in box for box in boxes)
                ]
                found.append((" ".join(words), mark.info["content"], mark.info["title"]))
    return found


@pytest.mark.parametrize("turn", [0, 90, 180, 270])
def test_highlights_cover_their_words_over_lines_and_pages_however_the_page_is_turned(turn):
    def crop_and_turn(pdf):
        for page in pdf:
            page.set_cropbox((40, 60, 500, 700))
            page.set_rotation(turn)

    def second_cap(text):
        return [highlight(text, text.index("ten"), text.index(" Delaware"))]

    copy = annotated(contract(crop_and_turn), second_cap)
    assert [words for words, *_ in marks(copy.data)] == [
        "ten pounds and the costs are capped at five pounds, but",
        "not for fraud.",
    ]


def test_the_original_is_the_start_of_the_copy_and_the_legend_is_seen_but_is_not_text():
    data = contract(lambda pdf: pdf[0].add_text_annot((50, 500), "Their comment"))
    copy = annotated(data, lambda text: [on(text, "fees")])
    assert copy.data.startswith(data) and not copy.notes
    with pymupdf.open(stream=data) as old, pymupdf.open(stream=copy.data) as new:
        assert [page.get_text() for page in new] == [page.get_text() for page in old]
        assert not new[1].get_pixmap(clip=(100, 0, 500, 30)).is_unicolor
        notes = [each.info["content"] for each in new[0].annots([pymupdf.PDF_ANNOT_TEXT])]
    assert notes[0] == "Their comment" and LEGEND in notes[1] and "Recall 90%." in notes[1]
    assert read_document(copy.data, "b.pdf").text == read_document(data, "a.pdf").text


def test_a_suggestion_is_never_signed_or_worded_as_a_conclusion():
    copy = annotated(
        contract(),
        lambda text: [
            on(text, "fees", note="Ask (again) \\"),
            on(text, "costs", state="undecided", who="", when=""),
            on(text, "fraud.", state="rejected"),
        ],
    )
    assert marks(copy.data) == [
        ("costs", "Undecided suggestion: Cap On Liability (likely)", SOFTWARE),
        ("fees", "Accepted: Cap On Liability\nNote: Ask (again) \\", "Zoë"),
    ]


def test_the_other_sides_copy_has_only_the_chosen_highlights():
    data = contract()
    document = read_document(data, "a.pdf")
    chosen = [on(document.text, "fees", state="flagged", note="Walk away over this")]
    copy = copy_for_the_other_side(OriginalFile("a.pdf", data), document, chosen)
    assert marks(copy.data) == [("fees", "Cap On Liability", "")]
    assert not any(word in copy.data[len(data) :] for word in (b"Walk", b"/Watermark", b"/Text", b"/M("))


def test_a_page_that_was_not_read_says_so():
    data = contract()
    document = read_document(data, "a.pdf")
    document = replace(document, pages=(document.pages[0], replace(document.pages[1], state="unread")))
    with pymupdf.open(stream=internal_copy(OriginalFile("a.pdf", data), document, [], []).data) as pdf:
        said = ["".join(each.info["content"] for each in page.annots()) for page in pdf]
    assert ["This page was not read" in words for words in said] == [False, True]


@pytest.mark.parametrize("damaged", [False, True])
def test_the_password_stays_on(damaged):
    data = contract(encryption=pymupdf.PDF_ENCRYPT_AES_256, user_pw="open", owner_pw="own")
    data = data.replace(b"startxref\n", b"startxref\n1") if damaged else data
    copy = annotated(data, lambda text: [on(text, "fees", note="Secret plan")], "open")
    with pymupdf.open(stream=copy.data) as pdf:
        assert pdf.needs_pass
    assert b"Secret plan" not in copy.data
    assert marks(copy.data, "open") == [("fees", "Accepted: Cap On Liability\nNote: Secret plan", "Zoë")]


def test_a_signed_file_comes_with_a_word_on_what_became_of_its_signature():
    def sign(pdf):
        fields = "<</Fields[<</Kids[<</FT/Sig/V<</ByteRange[0 1 2 3]>>>>]>>]>>"
        pdf.xref_set_key(pdf.pdf_catalog(), "AcroForm", fields)

    data = contract(sign)
    copy = annotated(data, lambda text: [on(text, "fees")])
    assert copy.data.startswith(data) and copy.notes == (SIGNED,)
    broken = annotated(data.replace(b"startxref\n", b"startxref\n1"), lambda text: [on(text, "fees")])
    assert broken.notes == (SIGNED_AND_DAMAGED,)


def test_a_reader_extended_file_comes_with_a_word_on_its_features():
    def extend(pdf):
        pdf.xref_set_key(pdf.pdf_catalog(), "Perms", "<</UR3<</Type/Sig/ByteRange[0 1 2 3]>>>>")

    data = contract(extend)
    copy = annotated(data, lambda text: [on(text, "fees")])
    assert copy.data.startswith(data) and copy.notes == (READER_EXTENDED,)
    assert not annotated(contract(), lambda text: [on(text, "fees")]).notes
