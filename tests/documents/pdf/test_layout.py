import random
import textwrap
from collections import Counter

import pymupdf
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.documents.pdf.building import (
    CAP,
    LAW,
    TERM,
    asides,
    box_of,
    check_positions,
    contract,
    paragraphs,
    read,
    unicode_font,
    write,
)


def placed(*items, size=11):
    pdf = contract([])
    for x, y, text in items:
        pdf[0].insert_text((x, y), text, fontsize=size)
    return pdf


def column(text, x, y=110, width=42):
    return [(x, y + 14 * i, line) for i, line in enumerate(textwrap.wrap(text, width))]


def test_lines_become_paragraphs():
    document = read(contract(["SUPPLY AGREEMENT", CAP, LAW], [TERM]))
    assert paragraphs(document) == ["SUPPLY AGREEMENT", CAP, LAW, TERM]
    assert document.page_at(document.text.index(TERM)) == 2
    assert not document.unread
    check_positions(document)


def test_paragraphs_with_no_space_between_them_are_told_apart():
    lines = [line for text in ("1. Liability", CAP, LAW) for line in textwrap.wrap(text, 80)]
    document = read(placed(*((72, 110 + 14 * i, line) for i, line in enumerate(lines))))
    assert paragraphs(document) == ["1. Liability", CAP, LAW]


def test_double_spacing_does_not_part_a_paragraph():
    pdf = contract([])
    write(pdf[0], LAW, y=write(pdf[0], CAP, pitch=28) + 18, pitch=28)
    assert paragraphs(read(pdf)) == [CAP, LAW]


def test_a_hanging_number_joins_its_text_even_if_drawn_last():
    items = [
        *column(CAP, 130, width=70),
        *column(LAW, 130, y=170, width=70),
        (72, 110, "9.1"),
        (72, 170, "(b)"),
    ]
    assert paragraphs(read(placed(*items))) == [f"9.1 {CAP}", f"(b) {LAW}"]


def test_a_number_that_wraps_to_the_start_of_a_line_starts_nothing():
    lines = [
        "The Customer may withhold any payment that it disputes in good faith under Section",
        "4.2. It must say why.",
    ]
    assert paragraphs(read(placed((72, 110, lines[0]), (72, 124, lines[1])))) == [" ".join(lines)]


@pytest.mark.parametrize("order", ["down", "across", "right first", "shuffled"])
@pytest.mark.parametrize("drop", [0, 6])
def test_columns_are_read_in_turn_however_they_were_drawn(order, drop):
    left, right = column(f"{CAP} {TERM}", 60), column(f"{LAW} {CAP}", 320, y=110 + drop)
    items = {
        "down": left + right,
        "across": sorted(left + right, key=lambda item: item[1]),
        "right first": right + left,
        "shuffled": random.Random(1).sample(left + right, len(left + right)),
    }[order]
    document = read(placed((150, 80, "TERMS AND CONDITIONS FOR THE SUPPLY OF GOODS"), *items))
    assert " ".join(document.text.split()).endswith(f"GOODS {CAP} {TERM} {LAW} {CAP}")


@pytest.mark.parametrize("across", [False, True])
def test_a_table_is_read_a_cell_at_a_time(across):
    items = [
        *[(72, 110, "Limit of"), (72, 124, "liability"), *column(CAP, 220, width=55)],
        *[(72, 194, "Law"), *column(LAW, 220, y=180, width=55)],
    ]
    document = read(placed(*(sorted(items, key=lambda item: item[1]) if across else items)))
    assert " ".join(document.text.split()) == f"Limit of liability {CAP} Law {LAW}"


@pytest.mark.parametrize("down", [False, True])
def test_a_price_stays_with_its_item(down):
    rows = [("Hosting", "$1,200"), ("Support plan", "$300"), ("Training", "$950")]
    items = [
        (x, 110 + 14 * i, text) for i, row in enumerate(rows) for x, text in zip((72, 400), row, strict=True)
    ]
    document = read(placed(*(sorted(items) if down else items)))
    assert paragraphs(document) == [" ".join(row) for row in rows]


def test_a_value_written_on_its_blank_takes_its_place():
    pdf = placed(
        (72, 110, "The term is ______________ from today."), (72, 140, LAW[:60]), (135, 108, "two years")
    )
    assert paragraphs(read(pdf))[0] == "The term is two years from today."


def test_text_drawn_twice_to_look_bold_is_read_once():
    pdf = placed((72, 110, "No Warranty"), (72, 140, "Goods are sold as is."), (72.3, 110, "No Warranty"))
    assert paragraphs(read(pdf)) == ["No Warranty", "Goods are sold as is."]


def test_a_footnote_does_not_cut_a_clause_that_runs_over_the_page():
    pdf = contract([LAW, TERM, CAP[:99]], [CAP[100:]])
    write(pdf[0], "1 As amended from time to time.", y=700, size=8)
    assert paragraphs(read(pdf)) == [LAW, TERM, "1 As amended from time to time.", CAP]


@pytest.mark.parametrize(
    ("lines", "text"),
    [
        (["a duty of indemni-", "fication applies"], "a duty of indemnification applies"),
        (["it grants a non-", "exclusive licence"], "it grants a non-exclusive licence"),
        (["a sub-licence or a sub-", "licence"], "a sub-licence or a sub-licence"),
        (["a sublicence or a sub-", "licence"], "a sublicence or a sublicence"),
        (["all of the pre-", "and post-closing costs"], "all of the pre- and post-closing costs"),
        (["in\xaddemnify for know\xadhow and By\xadLaws"], "indemnify for know-how and By-Laws"),
        (["ﬁnal eﬀect"], "final effect"),
    ],
)
def test_words_are_spelled_as_a_search_would_spell_them(lines, text):
    pdf = contract([])
    for i, line in enumerate(lines):
        pdf[0].insert_text((72, 110 + 14 * i), line.replace("\xad", "~"), fontname=unicode_font(pdf[0]))
    with_meaning(pdf, "~", "\xad")
    document = read(pdf)
    assert document.text == text
    check_positions(document)


def test_zero_width_spaces_vanish():
    pdf = contract([])
    pdf[0].insert_text((72, 110), "shall ~ not as~sign ~this~ Agreement", fontname=unicode_font(pdf[0]))
    with_meaning(pdf, "~", "\u200b")
    assert read(pdf).text == "shall not assign this Agreement"


def with_meaning(pdf, character, meaning):
    """Has the font say that one of its glyphs stands for another character."""
    table = int(pdf.xref_get_key(pdf[0].get_fonts()[0][0], "ToUnicode")[1].split()[0])
    entry = (
        f"1 beginbfchar <{pymupdf.Font('helv').has_glyph(ord(character)):04x}> <{ord(meaning):04x}> endbfchar"
    )
    pdf.update_stream(table, pdf.xref_stream(table).replace(b"endcmap", f"{entry}\nendcmap".encode()))


@pytest.mark.parametrize("rotation", [0, 90, 180, 270])
def test_boxes_are_where_the_words_are_shown(rotation):
    pdf = contract([CAP, LAW, "Cropped"])
    page = pdf[0]
    page.set_cropbox(pymupdf.Rect(40, 60, 560, 198))
    page.set_rotation(rotation)
    document = read(pdf)
    assert paragraphs(document) == [CAP, LAW]
    assert asides(document, "hidden") == ["Cropped"]
    assert (document.pages[0].width, document.pages[0].height) == (page.rect.width, page.rect.height)
    expected = page.search_for("Delaware,")[0] * page.rotation_matrix
    assert tuple(box_of(document, "Delaware")) == pytest.approx(tuple(expected), abs=1.5)


_WORDS = st.sampled_from(["the", "Fee", "shall", "1.2", "(a)", "7", "Name:", "pay.", "and,", "$500"])
_LINES = st.tuples(
    st.sampled_from([50, 190, 330, 470]), st.integers(0, 25), st.lists(_WORDS, min_size=1, max_size=4)
)


@given(st.lists(st.lists(_LINES, max_size=40, unique_by=lambda line: line[:2]), min_size=1, max_size=3))
def test_no_layout_loses_or_repeats_a_word(pages):
    pdf = contract(*([] for _ in pages))
    for page, lines in zip(pdf, pages, strict=True):
        shape = page.new_shape()
        for x, row, words in lines:
            shape.insert_text((x, 40 + 15 * row + x % 7), " ".join(words), fontsize=9)
        shape.commit()
    document = read(pdf)
    found = " ".join([document.text, *(aside.text for aside in document.asides)])
    assert Counter(found.split()) == Counter(word for lines in pages for *_, words in lines for word in words)
    check_positions(document)
