from xml.sax.saxutils import escape

import pytest

from reviewer.documents.word.read import read_word
from tests.documents.word import building as b

CORE = "{6C3C8BC8-F283-45AE-878A-BAB7291924A1}"
LIST = '<w:dropDownList><w:listItem w:displayText="New York" w:value="NY"/></w:dropDownList>'


def bound(content, kind="<w:text/>", store="{AB}", path="/n:deal[1]/n:term[1]"):
    binding = f'w:prefixMappings="xmlns:n=\'urn:deal\'" w:xpath="{path}" w:storeItemID="{store}"'
    return b.control(content, f"<w:dataBinding {binding}/>{kind}")


def text(body, value):
    def data(term):
        return f'<deal xmlns="urn:deal"><term>{escape(term)}</term></deal>'

    files = b.parts(body)
    files["_rels/.rels"] = b.relationships(
        {"officeDocument": "word/document.xml", "core-properties": "c.xml"}
    )
    files["c.xml"] = data("Title")
    files["word/_rels/document.xml.rels"] = b.relationships({"customXml": "../customXml/item1.xml"})
    files["customXml/item1.xml"] = data(value)
    files["customXml/_rels/item1.xml.rels"] = b.relationships({"customXmlProps": "props.xml"})
    files["customXml/props.xml"] = '<item xmlns:ds="urn:store" ds:itemID="{ab}"/>'
    document = read_word(b.zipped(files))
    b.check(document)
    return document.text


def date(picture):
    return f"<w:date>{b.tag('dateFormat', picture)}{b.tag('lid', 'en-GB')}</w:date>"


@pytest.mark.parametrize(
    ("kind", "value", "shown"),
    [
        ("<w:text/>", "$5,000", "$5,000"),
        ("<w:text/>", "", ""),
        ("<w:showingPlcHdr/>", "", "old"),
        (LIST, "NY", "New York"),
        (date("dddd, d MMMM yyyy"), "2027-03-05T00:00:00Z", "Friday, 5 March 2027"),
        (date("MM/dd/yy 'at' h:mm am/pm"), "2027-03-05T13:00:00", "03/05/27 at 1:00 PM"),
        (date("d MMMM yyyy"), "on signing", "on signing"),
        ("", f"<pkg:package xmlns:pkg='urn:p'>{b.xml('body', b.p('Rich'))}</pkg:package>", "Rich"),
    ],
)
def test_a_control_shows_its_bound_value(kind, value, shown):
    assert text(b.p("(", bound(b.r("o") + b.r("ld"), kind), ")"), value) == f"({shown})"


@pytest.mark.parametrize(
    "body",
    [
        bound(b.p("old")),
        bound(b.p()),
        b.p(bound("")),
        b.table(b.row(bound(b.cell("old")))),
    ],
)
def test_wherever_the_control_stands(body):
    assert text(body, "new") == "new"


def test_document_properties():
    assert text(b.p(bound(b.r("old"), store=CORE)), "new") == "Title"


def test_a_tick_box():
    assert (
        text(b.p(bound(b.r("☐"), '<w14:checkbox><w14:checked w14:val="0"/></w14:checkbox>')), "true") == "☒"
    )


@pytest.mark.parametrize("path", ["/n:deal/n:absent", "/x:deal", "//*[count(//*)]", ""])
def test_a_binding_that_leads_nowhere_leaves_the_stored_words(path):
    assert text(b.p(bound(b.r("old"), path=path)), "new") == "old"
