import contextlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from reviewer.documents import serial
from reviewer.documents.errors import Unreadable
from reviewer.documents.flow import Table
from reviewer.documents.text.plain import read_plain
from tests.documents.word import building as b


def read(markup):
    document = read_plain(markup.encode())
    b.check(document)
    return document


def page(body, head=""):
    return read(f"<html><head><title>ex10.htm</title>{head}</head><body>{body}</body></html>")


def filing(*texts):
    documents = (f"<DOCUMENT>\n<TYPE>EX-10.1\n<TEXT>\n{text}\n</TEXT>\n</DOCUMENT>\n" for text in texts)
    return read(f"<SEC-DOCUMENT>1.txt\n<SEC-HEADER>FILER: ACME\n</SEC-HEADER>\n{''.join(documents)}")


def test_a_filing_is_read_as_a_browser_shows_it():
    document = filing(
        "<HTML><P><FONT size=2>Lee &amp; Co. (&#147;Buyer&#148;)\n pays&nbsp;<B>now</B>.<P>Next</HTML>",
        "1. Fees   & costs < $5\nare due.\n<PAGE>   2\n\n<TABLE>\n<S> <C>\nRent 5\n</TABLE>",
    )
    assert document.text.split("\n\n") == [
        "Lee & Co. (“Buyer”) pays now.",
        "Next",
        "1. Fees   & costs < $5\nare due.",
        "Rent 5",
    ]
    assert "FILER: ACME" in b.asides(document, "header")[0]
    assert not document.warnings


def test_a_file_encoded_in_a_filing_is_reported_as_not_read():
    document = filing("<p>Terms</p>", "<PDF>\nbegin 644 lease.pdf\nM)5!$1BTQ\nend\n</PDF>")
    assert document.text == "Terms"
    assert document.unread and "embedded file" in document.warnings[0]


def test_a_text_that_quotes_tags_stays_as_typed():
    text = "Partner shall put <div id=ad></div> in the <body> of\neach page.\n"
    assert read_plain(text.encode()).text == text


def test_words_after_the_end_and_under_unclosed_tags_are_read():
    assert read("<html><body>" + "<font>a " * 600 + "</body></html><p>Last</p>").text.endswith("a\n\nLast")


def test_what_a_browser_does_not_show_is_set_apart():
    document = page(
        '<p>Ohio <span style="display: none">one </span><font color="#FFF">two </font>law<script>x</script>'
        '<p class="gone">three<p style="font-size:0">four<table><tr><td class="dark"><font color=white>Fees',
        "<style>.gone {visibility: hidden} td.dark {background: #003}</style>",
    )
    assert document.text == "Ohio law\n\nFees"
    assert " ".join(b.asides(document, "hidden")).split() == ["one", "two", "three", "four"]
    assert "cannot be seen" in document.warnings[0]


def test_lists_and_hanging_numbers_are_numbered_paragraphs():
    document = page(
        "<table><tr><td>&nbsp;<td>4.1<td><p>Fees.<p>More.</table><ol type=a start=2><li><p>Rent<li>Tax</ol>"
    )
    assert document.text.split("\n\n") == ["4.1\tFees.", "More.", "b.\tRent", "c.\tTax"]


def test_tables_keep_their_cells():
    (table,) = page("<table><tr><td rowspan=2>Rent<td>May<td>5<tr><td colspan=2>Free</table>").blocks
    assert isinstance(table, Table)
    assert [(x.row, x.column, x.rows, x.columns) for x in table.cells] == [
        (0, 0, 2, 1),
        (0, 1, 1, 1),
        (0, 2, 1, 1),
        (1, 1, 1, 2),
    ]


def test_a_raised_mark_is_not_a_digit():
    text = page("<p>60<sup>2</sup> days, 5 m<sup>2</sup><p><sup>2</sup> Or fewer.").text
    assert text == "60 days, 5 m²\n\n² Or fewer."


def test_nesting_is_limited():
    with pytest.raises(Unreadable, match="limit"):
        page("<table><tr><td>a" * 50)


TAGS = "p table tr td td_rowspan=3 td_colspan=2 ol li pre br sup del img font_color=white div_hidden"
PIECES = [x for tag in TAGS.split() for x in (f"<{tag.replace('_', ' ')}>", f"</{tag.split('_')[0]}>")]


@given(st.lists(st.sampled_from([*PIECES, "Fee", " ", "\n", "1", "(a)"]), max_size=40))
def test_any_markup_gives_a_document_or_a_named_error(pieces):
    with contextlib.suppress(Unreadable):
        document = page("".join(pieces))
        assert serial.load(serial.dump(document)) == document
