"""Whole files: their forms, their limits, and what becomes of damaged ones."""

import contextlib
import copy
import io
import json
import random
import re
import unicodedata
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree
from msoffcrypto.format.ooxml import OOXMLFile

from reviewer.documents import limits, serial
from reviewer.documents.errors import PasswordNeeded, Unreadable
from reviewer.documents.structure.references import find_references
from reviewer.documents.word.package import TAGS
from reviewer.documents.word.read import read_word
from tests.documents.word import building as b

RICH = b.parts(
    b.item("Term", more=b.tag("pStyle", "Head"))
    + b.p('"Fee" means ', b.deleted("ten"), b.inserted("five"), b.field("REF x", " 1.1"), layout=b.listed(1))
    + b.p("Joined", '<w:commentRangeStart w:id="1"/>', b.r("unseen", "<w:vanish/>"), layout=b.DELETED_MARK)
    + b.p(b.field(r"LISTNUM \l 2"), b.text_box(b.p("Box")), '<w:r><w:footnoteReference w:id="1"/></w:r>')
    + b.table(
        b.row(b.cell("Fee", b.tag("vMerge", "restart")), b.cell(b.table(b.row("In")), b.tag("gridSpan", 2))),
        b.row(b.cell("", "<w:vMerge/>"), b.cell("A", b.tag("hMerge", "restart")), b.cell("", "<w:hMerge/>")),
        b.row("Old", settings="<w:del/>"),
    )
    + b.p(b.control(b.r("x"), "<w14:checkbox><w14:checked/></w14:checkbox>"), b.picture(300, 300))
    + b.p("See Section 1.1", '<w:r><w:sym w:font="Symbol" w:char="F0B3"/></w:r>')
    + '<w:altChunk r:id="a.html"/>',
    files={"a.html": b"<html><p>Pasted</p>"},
    numbering=b.LEGAL,
    styles=b.style("Head", '<w:ind w:left="20"/>', "<w:b/>" + b.tag("sz", 28), based_on="Head"),
    footnotes=f'<w:footnote w:id="1">{b.p("Note")}</w:footnote>',
    comments=f'<w:comment w:id="1">{b.p("Why?")}</w:comment>',
    header=b.p("Acme"),
)


def refusal(data):
    with pytest.raises(Unreadable) as error:
        read_word(data)
    return str(error.value)


def test_strict_files_read_as_the_usual_ones():
    def strict(content):
        usual = r"http://schemas.openxmlformats.org/(wordprocessingml|officeDocument)/2006"
        return re.sub(usual, r"http://purl.oclc.org/ooxml/\1", content).replace(
            'w:left="20"', 'w:start="1pt"'
        )

    files = {name: strict(x) if isinstance(x, str) else x for name, x in RICH.items()}
    assert read_word(b.zipped(files)) == read_word(b.zipped(RICH))


def test_the_main_part_is_found_by_its_relationship():
    files = {
        "_rels/.rels": b.relationships({"officeDocument": "/Text/My%20Main.xml"}),
        "text\\my main.xml": b.xml("document", b.p("Right")).encode("utf-16"),
        "word/document.xml": b.xml("document", b.p("Wrong")),
    }
    assert read_word(b.zipped(files)).text == "Right"


def test_passwords():
    locked = io.BytesIO()
    plain = b.zipped(
        {
            "[Content_Types].xml": '<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types"/>'
        }
        | RICH,
        zipfile.ZIP_STORED,
    )
    OOXMLFile(io.BytesIO(plain)).encrypt("sésame", locked)
    for password, cause in ((None, "protected"), ("other", "wrong")):
        with pytest.raises(PasswordNeeded, match=cause):
            read_word(locked.getvalue(), password)
    document = read_word(locked.getvalue(), "sésame")
    assert document.protected and document.text == read_word(plain).text
    assert "damaged" in refusal(locked.getvalue()[:600])


def test_other_files_are_refused_with_the_cause():
    assert "damaged" in refusal(b.zipped(RICH)[:-30])
    assert "empty" in refusal(b.zipped(b.parts(b.p(" "))))
    workbook = {"_rels/.rels": b.relationships({"officeDocument": "xl/a.xml"}), "xl/a.xml": "<workbook/>"}
    assert "Excel" in refusal(b.zipped(workbook))
    assert "not a Word file" in refusal(b.zipped({"photo.jpg": "x"}))


def test_entities_are_never_expanded(tmp_path):
    secret = tmp_path / "secret.txt"
    secret.write_text("secret")
    files = b.parts("<w:p><w:r><w:t>A &x;</w:t></w:r></w:p>")
    files["word/document.xml"] = (
        f'<!DOCTYPE d [<!ENTITY x SYSTEM "{secret.as_uri()}">]>' + files["word/document.xml"]
    )
    assert "damaged" in refusal(b.zipped(files))


def test_nesting_is_limited():
    def nested(depth):
        content = b.p("Deep")
        for _ in range(depth):
            content = b.table(b.row(b.cell(content)))
        return b.zipped(b.parts(content))

    deepest = read_word(nested(limits.NESTING))
    assert serial.load(serial.dump(deepest)).text == "Deep"
    assert "nests" in refusal(nested(limits.NESTING + 1))
    assert "nests" in refusal(nested(2000))


def test_files_within_files_end_with_a_warning():
    data = b.zipped(b.parts(b.p("Innermost")))
    for _ in range(8):
        data = b.zipped(b.parts(b.p("Outer") + '<w:altChunk r:id="a.docx"/>', files={"a.docx": data}))
    assert read_word(data).unread


def test_size_is_limited_before_unpacking():
    data = bytearray(b.zipped({"word/document.xml": "<a/>"}))
    size_field = data.rindex(b"PK\x01\x02") + 24
    data[size_field : size_field + 4] = (limits.UNPACKED_BYTES + 1).to_bytes(4, "little")
    assert "limit" in refusal(bytes(data))
    assert "limit" in refusal(b.zipped(b.parts("<a/>" * (TAGS + 1))))
    assert "limit" in refusal(b.zipped(b.parts(b.table(b.row(b.cell("A", b.tag("gridSpan", 10**8)))))))


def survives(data):
    with contextlib.suppress(Unreadable):
        document = read_word(data)
        b.check(document)
        assert serial.load(serial.dump(document)) == document
        find_references(document)


@settings(max_examples=200)
@given(st.integers(), st.sampled_from([zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED]))
def test_damaged_bytes_give_a_document_or_a_named_error(seed, method):
    chance = random.Random(seed)
    data = bytearray(b.zipped(RICH, method))
    for _ in range(chance.randint(1, 4)):
        at = chance.choice([chance.randrange(len(data)), -chance.randint(2, 700)])  # The directory is last.
        data[at : at + 1] = chance.randbytes(chance.choice([1, 1, 1, 0, 5]))
    survives(bytes(data))


@settings(max_examples=300)
@given(st.integers())
def test_rearranged_xml_gives_a_document_or_a_named_error(seed):
    chance = random.Random(seed)
    trees = {name: etree.fromstring(content) for name, content in RICH.items() if isinstance(content, str)}
    elements = [element for tree in trees.values() for element in tree.iterdescendants()]
    odd = [
        "",
        " ",
        "-1",
        "0",
        "1",
        "2",
        "99999999999",
        "1e9",
        "%9%1",
        "restart",
        "end",
        "\u2003",
        "../..",
        "😀",
    ]
    for _ in range(chance.randint(1, 25)):
        element, other = chance.choice(elements), chance.choice(elements)
        match chance.randrange(6):
            case 0 if element.getparent() is not None:
                element.getparent().remove(element)
            case 1:
                other.insert(chance.randint(0, len(other)), copy.deepcopy(element))
            case 2:
                element.tag = other.tag
            case 3 if element.attrib:
                element.set(chance.choice(element.keys()), chance.choice(odd))
            case 4:
                element.attrib.clear()
            case _:
                element.text = chance.choice(odd)
    survives(b.zipped(RICH | {name: etree.tostring(tree) for name, tree in trees.items()}))


def comparable(text):
    return " ".join(unicodedata.normalize("NFKC", text).split())


def test_the_public_test_files(data):
    expected = json.loads((data / "formats" / "expected.json").read_text(encoding="utf-8"))
    for name, wanted in expected.items():
        if not name.endswith(".docx"):
            continue
        document = read_word((data / "formats" / name).read_bytes(), wanted["password"])
        b.check(document)
        for words, label in wanted.get("labels", {}).items():
            assert re.search(rf"(?m)^{re.escape(label)}\W?\t{re.escape(words)}", document.text), name
        text = comparable(re.sub(r"(?m)^\(?\w{1,4}[.)]\t", "", document.text))
        assert all(comparable(phrase) in text for phrase in wanted["must"]), name
        assert not any(comparable(phrase) in text for phrase in wanted["must_not"]), name
        assert all(text.count(phrase) == 1 for phrase in wanted.get("exactly_once", ())), name
        apart = " ".join(aside.text for aside in document.asides)
        for phrase in wanted.get("comments", []) + wanted.get("headers_footers", []):
            assert phrase in apart and phrase not in text, name


def test_every_word_stored_in_the_real_contracts_is_read(data):
    for path in (data / "contracts").glob("*.docx"):
        document = read_word(path.read_bytes())
        b.check(document)
        with zipfile.ZipFile(path) as archive:
            root = etree.fromstring(archive.read("word/document.xml"))
        stored = {word for text in root.iter("{*}t") for word in re.findall(r"[A-Za-z]+", text.text or "")}
        # The demo redline has no dark cells behind its white headings, so they cannot be seen.
        white = b.asides(document, "hidden") if path.name == "demo-nda-redline.docx" else []
        read = " ".join([document.text, *white])
        assert [word for word in stored if word not in read] == [], path.name
        assert not document.unread, path.name
