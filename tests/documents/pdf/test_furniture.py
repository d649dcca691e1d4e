import textwrap

import pymupdf
import pytest

from tests.documents.pdf.building import CAP, LAW, TERM, asides, contract, paragraphs, read, write


@pytest.mark.parametrize("folio", ["{}", "- {} -", "Page {} of 9", "A-{}", "Acme Ltd | {}", "ACME00{}"])
@pytest.mark.parametrize("count", [2, 3])
def test_a_clause_across_a_page_break_is_one_clause(folio, count):
    pdf = contract(*[[LAW, CAP[:99]], [CAP[100:]], [TERM]][:count])
    for number, page in enumerate(pdf, 1):
        page.insert_text((72, 45), "Acme Supply Agreement, Confidential")
        page.insert_text((290, 760), folio.format(number))
    document = read(pdf)
    assert paragraphs(document) == [LAW, CAP, TERM][:count]
    assert asides(document, "header") == ["Acme Supply Agreement, Confidential"] * count
    assert asides(document, "footer") == [folio.format(number + 1) for number in range(count)]


def test_a_filed_contract_has_its_page_numbers_in_mid_page():
    pdf = contract([CAP[:99], "2", "", CAP[100:]], [LAW[:64], "3", "", LAW[65:]])
    for page in pdf:
        page.insert_text((60, 770), "Source: ACME CORP, 10-K, 3/19/2007")
    assert paragraphs(read(pdf)) == [CAP, LAW]


def test_the_title_stays_though_later_pages_repeat_it():
    pdf = contract([CAP], [LAW], [TERM])
    pdf[0].insert_text((200, 80), "Supply Agreement", fontsize=18)
    for index in (1, 2):
        pdf[index].insert_text((200, 40), "Supply Agreement", fontsize=9)
    assert paragraphs(read(pdf)) == ["Supply Agreement", CAP, LAW, TERM]


@pytest.mark.parametrize(
    "pages",
    [
        [[CAP, LAW]] * 4,
        [[CAP]] * 4,
        [[f"ARTICLE {n}", text] for n, text in enumerate((CAP, LAW, TERM), 1)],
        [[text, "The Supplier shall bear the cost."] for text in (CAP, LAW, TERM)],
        [[text, "[***]"] for text in (CAP, LAW, TERM)],
        [[text, "By: Jane Roe"] for text in (CAP, LAW, TERM)],
        [[CAP, "Five ringtones"], [LAW, "Five ringtones"], [TERM, "Five ringtones"]]
        + [[f"{n}. {CAP}"] for n in range(5)],
    ],
)
def test_terms_that_repeat_are_not_furniture(pages):
    assert paragraphs(read(contract(*pages))) == [paragraph for page in pages for paragraph in page]


@pytest.mark.parametrize(("x", "step"), [(40, 1), (560, 1), (40, 5)])
def test_line_numbers_stay_out_of_sentences(x, step):
    pdf = contract([])
    for number, line in enumerate(textwrap.wrap(f"{CAP} {LAW} {TERM}", 38), 1):
        if number % step == 0:
            pdf[0].insert_text((x, 100 + 22 * number), str(number))
        pdf[0].insert_text((72, 100 + 22 * number), line)
    assert " ".join(read(pdf).text.split()) == f"{CAP} {LAW} {TERM}"


def test_the_numbers_of_a_list_are_not_line_numbers():
    pdf = contract([])
    items = ["Hosting", "Support", "Training", "Audit", "Travel", "Storage", "Backups"]
    for number, item in enumerate(items, 1):
        pdf[0].insert_text((72, 100 + 14 * number), str(number))
        pdf[0].insert_text((100, 100 + 14 * number), item)
    assert paragraphs(read(pdf)) == [f"{number} {item}" for number, item in enumerate(items, 1)]


@pytest.mark.parametrize("angle", [0, 45])
def test_a_watermark_is_set_aside(angle):
    pdf = contract([CAP, LAW, TERM])
    turn = pymupdf.Point(150, 200), pymupdf.Matrix(angle)
    pdf[0].insert_text(turn[0], "DRAFT", fontsize=70, color=(0.8, 0.8, 0.8), morph=turn)
    document = read(pdf)
    assert paragraphs(document) == [CAP, LAW, TERM]
    assert asides(document, "header") == ["DRAFT"]


def test_sideways_text_is_kept_unless_it_is_in_the_margin():
    pdf = contract([CAP])
    write(pdf[0], "Filed 3 March", x=20, y=500, rotate=90)
    write(pdf[0], "Prices exclude tax", x=300, y=500, rotate=90)
    assert paragraphs(read(pdf)) == [CAP, "Prices exclude tax"]
