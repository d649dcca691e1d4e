import textwrap

import pytest

from tests.documents.pdf.building import CAP, LAW, TERM, check_positions, contract, paragraphs, read, scanned

FRENCH = {
    CAP: "En aucun cas la responsabilité totale du Fournisseur ne dépassera les sommes que le Client a "
    "versées pendant les douze mois précédant la réclamation, quelle que soit la cause invoquée.",
    LAW: "Le présent contrat est régi par les lois du Delaware, et chaque partie se soumet à la compétence "
    "de ses tribunaux pour tout litige que les parties ne peuvent pas régler entre elles.",
    TERM: "Chaque partie peut résilier le présent contrat moyennant un préavis écrit de trois mois, et le "
    "Fournisseur restitue alors tous les biens qu'il détient pour le compte du Client.",
}


def side_by_side(rows, lines_per_page, order="cells"):
    """Each row is the text on the left and the text on the right."""
    items, start = [], 0
    for number, row in enumerate(rows):
        cells = [textwrap.wrap(text, 42) for text in row]
        for side, cell in enumerate(cells):
            items += [(number, side, start + at, line) for at, line in enumerate(cell)]
        start += max(map(len, cells)) + 1
    pdf = contract(*[[]] * ((start - 2) // lines_per_page + 1))
    keys = {"cells": lambda item: 0, "columns": lambda item: item[1], "across": lambda item: item[2]}
    for _, side, at, line in sorted(items, key=keys[order]):
        page, y = divmod(at, lines_per_page)
        pdf[page].insert_text((60 + 260 * side, 200 + 14 * y), line, fontsize=11)
    return pdf


@pytest.mark.parametrize("order", ["cells", "columns", "across"])
@pytest.mark.parametrize("english_left", [True, False])
@pytest.mark.parametrize("lines_per_page", [4, 7, 8, 10, 16])
def test_two_languages_stay_apart_across_a_page_break(order, english_left, lines_per_page):
    rows = [row if english_left else row[::-1] for row in FRENCH.items()]
    document = read(side_by_side(rows, lines_per_page, order))
    found = paragraphs(document)
    assert [text for text in found if text in FRENCH] == list(FRENCH)
    assert " ".join(text for text in found if text not in FRENCH) == " ".join(FRENCH.values())
    check_positions(document)


def test_two_languages_stay_apart_on_a_scan():
    document = read(scanned(side_by_side(list(FRENCH.items())[:2], 8)))
    assert {CAP, LAW} <= set(paragraphs(document))


def test_a_translation_that_alone_runs_over_the_page_is_whole():
    longer = f"{FRENCH[CAP][:-1]}, même si le Fournisseur avait été averti du risque de tels dommages."
    document = read(side_by_side([(CAP, longer), (LAW, FRENCH[LAW])], 6))
    assert paragraphs(document)[:2] == [CAP, longer]
    assert LAW in paragraphs(document)


def test_a_paragraph_longer_than_a_page_is_cut_only_between_sentences():
    document = read(side_by_side([(" ".join(FRENCH), " ".join(FRENCH.values()))], 6))
    assert all(sentence in document.text for sentence in FRENCH)
    check_positions(document)


@pytest.mark.parametrize("language", [FRENCH.keys(), FRENCH.values()], ids=["English", "French"])
def test_newspaper_columns_still_run_from_the_right_to_the_next_pages_left(language):
    text = " ".join(language)
    pdf = contract([], [])
    for at, line in enumerate(textwrap.wrap(text, 42)):
        column, y = divmod(at, 4)
        pdf[column // 2].insert_text((60 + 260 * (column % 2), 200 + 14 * y), line, fontsize=11)
    assert " ".join(read(pdf).text.split()) == text


def test_english_is_cited_under_its_own_number():
    rows = [(f"{n}. {english}", f"{n}. {french}") for n, (english, french) in enumerate(FRENCH.items(), 1)]
    document = read(side_by_side(rows, 8))
    assert [document.section_at(document.text.index(text)).number for text in FRENCH] == ["1", "2", "3"]
