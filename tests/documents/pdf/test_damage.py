from contextlib import suppress
from functools import cache

import pymupdf
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from reviewer.documents.errors import Unreadable
from reviewer.documents.read import read_document
from tests.documents.pdf.building import CAP, LAW, TERM, check_positions, contract, read, scanned
from tests.documents.pdf.test_forms import field


@cache
def fixture():
    """It is not compressed, so that a mutation lands on something that is parsed."""
    pdf = contract(["1. Liability", CAP], [LAW], [TERM])
    field(pdf[0], pymupdf.PDF_WIDGET_TYPE_TEXT, (72, 200, 200, 215), "Ohio")
    field(pdf[0], pymupdf.PDF_WIDGET_TYPE_CHECKBOX, (72, 230, 82, 240), True)
    page = pdf[1]
    page.add_highlight_annot(page.search_for("Delaware")).set_info(content="Why?")
    page.add_freetext_annot((72, 300, 300, 320), "Agreed")
    page.draw_rect((60, 101, 70, 111))
    pdf[2].set_rotation(90)
    pdf.insert_pdf(scanned(contract([LAW]), dpi=4))
    pdf.embfile_add("annex", b"terms")
    return pdf.tobytes(expand=255, no_new_id=True)


_JUNK = st.sampled_from(
    [b"", b"0", b"-1", b"99999999999", b"null", b"[", b">>", b"/X", b"1 0 R", b"(", b"\xff\0"]
)


@settings(max_examples=200)
@given(
    st.lists(st.tuples(st.integers(0, 10**6), st.integers(0, 12), _JUNK | st.binary(max_size=4)), max_size=8)
)
def test_a_mutated_pdf_gives_a_document_or_a_named_error(changes):
    data = bytearray(fixture())
    for place, length, junk in changes:
        start = place * 7919 % len(data)
        data[start : start + length] = junk
    with suppress(Unreadable):
        document = read_document(bytes(data), "a.pdf", ocr=False)
        check_positions(document)
        document.text.encode()


@given(st.floats(0.01, 0.97))
def test_a_file_cut_short_never_passes_for_whole(share):
    with suppress(Unreadable):
        assert read_document(fixture()[: int(len(fixture()) * share)], "a.pdf", ocr=False).unread


@pytest.mark.parametrize("harm", ["corrupt", "missing"])
def test_a_damaged_page_is_marked_and_the_rest_are_read(harm):
    pdf = contract([CAP], [LAW], [TERM])
    if harm == "missing":
        pdf.xref_set_key(pdf[1].xref, "Contents", "9999 0 R")
    else:
        stream = pdf[1].get_contents()[1]
        pdf.update_stream(stream, b"x\x9c\xff\xff\xff\xff", compress=False)
        pdf.xref_set_key(stream, "Filter", "/FlateDecode")
    document = read(pdf)
    assert [page.state for page in document.pages] == ["text", "unread", "text"]
    assert CAP in document.text
    assert TERM in document.text
