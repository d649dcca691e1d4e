from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from reviewer.documents.document import Document
from reviewer.documents.pages import Page
from reviewer.documents.structure.citations import citation
from reviewer.documents.structure.references import find_references
from reviewer.documents.structure.sections import find_sections
from tests.documents.word import building as b

CONTRACT = """This Supply Agreement is made by Acme Inc., of Ohio (the “Supplier”), and Bolt Ltd.

ARTICLE I DEFINITIONS

1.1 Defined Terms. In this Agreement the following words have these meanings.

“Fee” means:

(a) ten dollars a unit; and

(b) the cost of carriage.

“Fee Cap” or “Ceiling” means one million dollars.

"Subsidiary" has the meaning given in the Companies Act.

Business Day means a day on which banks open.

ARTICLE II LIABILITY

2.1 Limits. The parties agree as follows under this Agreement.

(a) Direct loss is capped at the agreed sum.

(b) Indirect loss is excluded in every case.

2.2 Notices. Each notice must be in writing. @

SCHEDULE 1 PRICES

1. Rates. The rates are fixed for a year.

2. Review. They are then reviewed under paragraph 1 above.
"""


def document_of(text):
    return Document("txt", text, find_sections(text))


def links(document, kind, within):
    start = document.text.index(within)
    return {
        document.text[x.start : x.end]: document.text[x.target_start : x.target_end]
        for x in find_references(document)
        if x.kind == kind and start <= x.start < start + len(within)
    }


def said(sentence, kind):
    return links(document_of(CONTRACT.replace("@", sentence)), kind, sentence)


def test_terms_lead_to_their_definitions():
    found = said(
        "Supplier's Fees, the Fee\nCap, the CEILING, Subsidiaries, two Business Days, a fee.", "term"
    )
    assert found == {
        "Supplier": "This Supply Agreement is made by Acme Inc., of Ohio (the “Supplier”)",
        "Fees": "“Fee” means:\n\n(a) ten dollars a unit; and\n\n(b) the cost of carriage.",
        "Fee\nCap": "“Fee Cap” or “Ceiling” means one million dollars.",
        "CEILING": "“Ceiling” means one million dollars.",
        "Subsidiaries": '"Subsidiary" has the meaning given in the Companies Act.',
        "Business Days": "Business Day means a day on which banks open.",
    }


def test_a_real_definition_beats_a_pointer_to_it():
    text = '"Term" has the meaning given below.\n\nIt runs for two years (the "Term").\n\nAfter the Term'
    assert links(document_of(text), "term", "After the Term") == {
        "Term": 'It runs for two years (the "Term")'
    }


def test_a_cover_page_defines_its_labels():
    cover = b.table(b.row("Term", "Meaning"), b.row("General Cap Amount", "$50,000"), b.row("Name", "Ann"))
    document = b.read(cover + b.p("No more than the General Cap Amount, by Name, in any Term."))
    found = links(document, "term", document.text.split("\n\n")[-1])
    assert found == {"General Cap Amount": "General Cap Amount\n\n$50,000"}


@pytest.mark.parametrize(
    ("sentence", "targets"),
    [
        ("See Section 2.1 for more.", ["2.1 Lim"]),
        ("See clause 2.1(b) of this Agreement.", ["(b) Ind"]),
        ("See Section 2.1(z) of the Agreement.", ["2.1 Lim"]),
        ("See Sections 1.1 (Defined Terms) and 2.1(a).", ["1.1 Def", "(a) Dir"]),
        ("See Article II and Article 1.", ["ARTICLE II", "ARTICLE I "]),
        ("See paragraph 2 of Schedule 1.", ["2. Rev", "SCHEDULE 1"]),
        ("See Section 2.1, 1 day later.", ["2.1 Lim"]),
        ("See Section 9.9.", []),
        ("See Article II (Limits of Liability).", ["ARTICLE II"]),
        ("See Article II (Payment).", []),
        ("See Section 2 of the Sherman Act.", []),
        ("See Section 1.1 (Grant) or Section 2.1 of the Licence Agreement.", []),
        ("See 15 U.S.C. § 2 and Article 1 GDPR.", []),
        ("See the lease and Section 2.1 thereof.", []),
        ("See also Framework Schedule 1.", []),
    ],
)
def test_mentions_of_sections(sentence, targets):
    found = list(said(sentence, "section").values())
    assert len(found) == len(targets) and all(map(str.startswith, found, targets))


def test_a_schedule_refers_to_its_own_paragraphs():
    assert links(document_of(CONTRACT), "section", "paragraph 1")["paragraph 1"].startswith("1. Rates")


def test_an_amendment_does_not_link_to_the_agreement_that_it_amends():
    text = "1. Change. This Amendment deletes Section 2 of the Agreement.\n\n2. Law. Ohio law applies."
    assert find_references(document_of(text)) == ()


@pytest.mark.parametrize(
    ("first", "last", "cited"),
    [
        ("Indirect", "case.\n\n", "a.pdf, § 2.1(b), p. 2"),
        ("The parties", "every case", "a.pdf, § 2.1, pp. 1–2"),
        ("Indirect", "Each notice", "a.pdf, §§ 2.1(b)–2.2, p. 2"),
        ("The rates", "a year", "a.pdf, Schedule 1, § 1, p. 2"),
        ("Acme", "Ohio", "a.pdf, p. 1"),
    ],
)
def test_citations(first, last, cited):
    turn, none = CONTRACT.index("(b) Indirect"), np.empty(0)
    pages = tuple(Page(a, z, 1, 1, "text", none, none) for a, z in ((0, turn), (turn, len(CONTRACT))))
    document = replace(document_of(CONTRACT), pages=pages)
    assert citation(document, "a.pdf", CONTRACT.index(first), CONTRACT.index(last) + len(last)) == cited


@given(st.lists(st.tuples(st.integers(0, len(CONTRACT)), st.integers(0, 200)), max_size=12))
def test_links_are_in_order_and_within_the_text(cuts):
    text = "".join(CONTRACT[start : start + length] for start, length in cuts)
    at = 0
    for link in find_references(document_of(text)):
        assert at <= link.start < link.end <= len(text) and 0 <= link.target_start < link.target_end <= len(
            text
        )
        at = link.end
