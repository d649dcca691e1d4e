import pytest

from reviewer.documents.document import Document
from reviewer.documents.structure.citations import place_of, whereabouts
from reviewer.documents.structure.sections import find_sections

LAW = "The laws of Ruritania govern this lease and all that comes of it."
LEAD = "PREMISES\n\nThe landlord shall at all times provide the following:\n\n"
SMALL = "1. heating in winter;\n\n2. a lift; and\n\n3. a porter at the door.\n\n"
CAPITAL = "1. Heating is supplied in winter.\n\n2. A lift shall run.\n\n3. A porter shall attend.\n\n"
RENT = "1. Rent. The tenant pays monthly.\n\n2. Services. The landlord shall provide:\n\n"
END = "3. Term. It lasts a year.\n\n"


@pytest.mark.parametrize(
    ("text", "words", "cited", "number"),
    [
        (f"{LEAD}{SMALL}APPLICABLE LAW\n\n{LAW}", LAW, "“APPLICABLE LAW”", ""),
        (f"{LEAD}{CAPITAL}Applicable Law\n\n{LAW}", LAW, "“Applicable Law”", ""),
        (f"{LEAD}{CAPITAL}Applicable Law. {LAW}", LAW, "“Applicable Law”", ""),
        (f"{LEAD}{SMALL}LAW AND COURTS\n\n{LAW} Thus:\n\n(a) no jury sits.", "jury", "“LAW AND COURTS”", ""),
        (f"{LEAD}{SMALL}{LAW}", LAW, "“PREMISES”", ""),
        (f"{LEAD}{SMALL}{LAW}", "porter", "“PREMISES”", ""),
        (f"{LEAD}{CAPITAL}{LAW}", LAW, "", ""),
        (f"{LEAD}1. Heating\n\n2. Lifts\n\n3. Porters\n\n{LAW}", LAW, "“PREMISES”", ""),
        (
            f"{LEAD}1. Heating\n\n2. Lifts\n\n3. Porters\n\nAPPLICABLE LAW\n\n{LAW}",
            LAW,
            "“APPLICABLE LAW”",
            "",
        ),
        (f"{RENT}{SMALL}{END}", "porter", "§ 2", "2"),
        (f"{RENT}{CAPITAL}{LAW}\n\n{END}", "porter", "§ 2", "2"),
        (f"{RENT}{CAPITAL}{LAW}\n\n{END}", LAW, "§ 2", "2"),
        (f"{RENT}{CAPITAL}{END}", "lasts", "§ 3", "3"),
        (f"{RENT}(a) heat; and\n\n(b) a lift.\n\n{LAW}\n\n{END}", "lift", "§ 2(b)", "2(b)"),
        (f"{RENT}(a) heat; and\n\n(b) a lift.\n\n{LAW}\n\n{END}", LAW, "§ 2", "2"),
        (f"{RENT}Applicable Law\n\n{LAW}\n\n{END}", LAW, "§ 2", "2"),
        (f"{RENT}{END}{LAW}", LAW, "§ 3", "3"),
        (f"{RENT}{END}APPLICABLE LAW\n\n{LAW}", LAW, "“APPLICABLE LAW”", ""),
        (f"{RENT}{END}IN WITNESS WHEREOF the parties signed on 1 May 2020.", "May", "", ""),
        (f"The parties agree as follows:\n\n{CAPITAL}", "porter", "§ 3", "3"),
        (
            f"Recitals\n\nA. The tenant is a baker.\n\nB. It has asked for a shop.\n\n{LAW}",
            LAW,
            "“Recitals”",
            "",
        ),
    ],
)
def test_a_number_is_cited_only_for_what_it_covers(text, words, cited, number):
    document, start = Document("txt", text, find_sections(text)), text.index(words)
    found = whereabouts(document, start, start + len(words))
    assert (found.section, found.number) == (cited, number)
    assert place_of(document, start) == cited
