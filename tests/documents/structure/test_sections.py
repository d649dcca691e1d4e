from hypothesis import given
from hypothesis import strategies as st

from reviewer.documents.structure.sections import find_sections

CONTRACT = """\
1. Supply

1.1 Orders. The Buyer may order goods under Section 4.2 Prices at any time.

1.2 Delivery. The Seller shall:

(a) pack the goods; and

(b) ship them:

(i) by road; or

(ii) by sea.

2. CHANGE OF CONTROL

2.1 The Seller may end this Agreement if the Buyer is sold.
"""


def outline(text):
    return [(section.number, section.heading) for section in find_sections(text)]


def test_numbers_are_given_as_lawyers_cite_them():
    assert outline(CONTRACT) == [
        ("1", "Supply"),
        ("1.1", "Orders"),
        ("1.2", "Delivery"),
        ("1.2(a)", ""),
        ("1.2(b)", ""),
        ("1.2(b)(i)", ""),
        ("1.2(b)(ii)", ""),
        ("2", "CHANGE OF CONTROL"),
        ("2.1", ""),
    ]


def test_a_section_runs_over_its_subsections():
    first = find_sections(CONTRACT)[0]
    assert CONTRACT[first.body : first.end].strip().startswith("1.1 Orders")
    assert CONTRACT[: first.end].endswith("by sea.")


def test_sections_are_found_when_paragraph_breaks_are_lost():
    text = "1. Term. It lasts a year. 2. Fees 2.1 The fee is 3.5 Euros a unit. 2.2 Tax. Tax is extra."
    assert outline(text) == [("1", "Term"), ("2", "Fees"), ("2.1", ""), ("2.2", "Tax")]


def test_i_after_h_is_a_letter():
    text = "1. Duties\n\n" + "\n\n".join(f"({letter}) do a thing;" for letter in "abcdefghij")
    assert [number for number, _ in outline(text)][-3:] == ["1(h)", "1(i)", "1(j)"]


def test_a_table_of_contents_is_not_the_contract():
    text = "1. Term........2\n\n2. Fees........3\n\n1. Term. It lasts a year.\n\n2. Fees. They are due."
    assert [section.start for section in find_sections(text)] == [
        text.index("1. Term. "),
        text.index("2. Fees. "),
    ]


PIECES = [
    "1.",
    "2.1",
    "(a)",
    "(i)",
    "ARTICLE IV",
    "Exhibit A",
    "Fees",
    "The",
    "pay",
    ".",
    "\n\n",
    "\n",
    "é",
    "7",
]


@given(st.lists(st.sampled_from(PIECES), max_size=60).map(" ".join))
def test_sections_nest_and_stay_inside_the_text(text):
    sections = find_sections(text)
    for index, section in enumerate(sections):
        assert 0 <= section.start <= section.body <= section.end <= len(text)
        for later in sections[index + 1 :]:
            assert later.start > section.start
            assert later.start >= section.end or later.end <= section.end
