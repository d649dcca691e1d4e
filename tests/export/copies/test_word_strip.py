"""What a Word copy must not carry."""

import io
import zipfile

import docx
import pymupdf
import pytest
from lxml import etree

from reviewer.documents.errors import Unreadable
from reviewer.documents.read import read_document
from reviewer.documents.word.password import decrypt, encrypt
from reviewer.documents.word.xml_names import W
from reviewer.export.copies.annotated_copy import (
    OriginalFile,
    SignatureWouldBreak,
    copy_for_the_other_side,
    internal_copy,
)
from tests.documents.word import building as b
from tests.export.samples import on

CAP = b.p("Fees are capped.")
HIDDEN, WHITE = "<w:vanish/>", b.tag("color", "FFFFFF")
BLACKED_OUT = b.tag("color", "000000") + b.tag("highlight", "black")


def outgoing(data, name="a.docx", password=None, **options):
    document = read_document(data, name, password)
    chosen = [on(document.text, "capped")]
    return copy_for_the_other_side(OriginalFile(name, data, password), document, chosen, **options)


def internal(data):
    document = read_document(data, "a.docx")
    return internal_copy(OriginalFile("a.docx", data), document, [on(document.text, "capped")], [])


def everything(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return "".join(name + archive.read(name).decode(errors="replace") for name in archive.namelist())


def section(*settings):
    return f"<w:sectPr>{''.join(settings)}</w:sectPr>"


def cited(look=""):
    return f'<w:r><w:rPr>{look}</w:rPr><w:footnoteReference w:id="2"/></w:r>'


def at_the_root(files, kind, name, content):
    links = b.relationships({"officeDocument": "word/document.xml", kind: name})
    return files | {"_rels/.rels": links, name: content}


NOTE = f'<w:footnote w:id="2">{b.p("SECRET")}</w:footnote>'
HEADER, FIRST_HEADER = (f'<w:headerReference w:type="{x}" r:id="header"/>' for x in ("default", "first"))
CHOICES = "".join(f'<w:listItem w:displayText="{x}" w:value="{x}"/>' for x in ("Texas", "SECRET"))
ENTRIES = b.tag("result", 1) + b.tag("listEntry", "SECRET") + b.tag("listEntry", "Texas")
HIDING_PLACES = {
    "hidden run": b.parts(CAP + b.p("Law: ", b.r("SECRET ", HIDDEN), "Texas.")),
    "hidden by style": b.parts(
        CAP + b.p("SECRET", layout=b.tag("pStyle", "Note")), styles=b.style("Note", look=HIDDEN)
    ),
    "white run": b.parts(CAP + b.p(b.r("SECRET", WHITE))),
    "white between words": b.parts(CAP + b.p("Due on", b.r("SECRET", WHITE), "1 May")),
    "blacked out": b.parts(CAP + b.p("Pay ", b.r("SECRET", BLACKED_OUT))),
    "in a text box": b.parts(CAP + b.p(b.text_box(b.p("Seen", b.r("SECRET", HIDDEN))))),
    "in a header": b.parts(CAP + section(HEADER), header=b.p("Draft", b.r("SECRET", HIDDEN))),
    "header switched off": b.parts(CAP + section(FIRST_HEADER), header=b.p("SECRET")),
    "note of hidden words": b.parts(CAP + b.p(cited(HIDDEN)), footnotes=NOTE),
    "merged cell": b.parts(
        CAP
        + b.table(b.row(b.cell("Top", b.tag("vMerge", "restart"))), b.row(b.cell("SECRET", "<w:vMerge/>")))
    ),
    "comment": b.parts(
        CAP + b.p("Law.", '<w:r><w:commentReference w:id="0"/></w:r>'),
        comments=f'<w:comment w:id="0" w:author="SECRET">{b.p("SECRET")}</w:comment>',
    ),
    "variable": b.parts(CAP, settings='<w:docVars><w:docVar w:name="Floor" w:val="SECRET"/></w:docVars>'),
    "field code": b.parts(CAP + b.p(b.field('IF 1 = 1 "Texas" "SECRET"', "Texas"))),
    "simple field": b.parts(CAP + b.p(f'<w:fldSimple w:instr="DOCVARIABLE SECRET">{b.r("X")}</w:fldSimple>')),
    "list choice": b.parts(CAP + b.p(b.control(b.r("Texas"), f"<w:dropDownList>{CHOICES}</w:dropDownList>"))),
    "form choice": b.parts(CAP + b.p(b.field("FORMDROPDOWN", form=f"<w:ddList>{ENTRIES}</w:ddList>"))),
    "properties": at_the_root(b.parts(CAP), "core-properties", "docProps/core.xml", "<a>SECRET</a>"),
    "unused picture": b.parts(CAP, {"old.png": b"SECRET"}),
    "stray part": b.parts(CAP) | {"notes.txt": "SECRET"},
}


@pytest.mark.parametrize("files", HIDING_PLACES.values(), ids=HIDING_PLACES)
def test_nothing_unseen_goes_to_the_other_side_and_the_words_stay(files):
    data = b.zipped(files)
    copy = outgoing(data)
    assert "SECRET" in everything(data) and "SECRET" not in everything(copy.data)
    assert read_document(copy.data, "b.docx").text == read_document(data, "a.docx").text
    assert copy.notes[0].startswith("Taken out of the copy: ")


def test_the_list_quotes_hidden_words_but_never_redacted_ones():
    body = CAP + b.p(b.r("Settle at two", HIDDEN), b.r("$7,500", BLACKED_OUT))
    assert outgoing(b.zipped(b.parts(body))).notes == (
        "Taken out of the copy: hidden text (“Settle at two”); redacted words.",
    )


def test_what_the_pages_show_stays():
    body = CAP + b.p(b.deleted("old"), b.inserted("new"), b.field("PAGE", "1"), cited())
    files = b.parts(body + section(FIRST_HEADER, "<w:titlePg/>"), header=b.p("Cover"), footnotes=NOTE)
    copy = outgoing(b.zipped(files))
    assert all(x in everything(copy.data) for x in (">old<", ">new<", ">PAGE<", ">Cover<", ">SECRET<"))
    assert len(copy.notes) == 1 and "tracked changes" in copy.notes[0]


def test_the_cropped_off_part_of_a_picture_is_blanked():
    picture = pymupdf.Pixmap(pymupdf.csRGB, (0, 0, 10, 10))
    picture.set_rect(picture.irect, (255, 0, 0))
    cropped = b.picture(9, 9).replace('r:embed="x"/>', 'r:embed="a.png"/><a:srcRect b="50000"/>')
    copy = outgoing(b.zipped(b.parts(CAP + b.p(cropped), {"a.png": picture.tobytes()})))
    left = pymupdf.Pixmap(zipfile.ZipFile(io.BytesIO(copy.data)).read("word/a.png"))
    assert [left.pixel(5, y) for y in (4, 5)] == [(255, 0, 0), (255, 255, 255)]


def test_a_mark_on_words_that_were_taken_out_does_not_quote_them():
    sentence = "The SECRET floor is two million."
    as_once_read = read_document(b.zipped(b.parts(CAP + b.p(sentence))), "a.docx")
    original = OriginalFile("a.docx", b.zipped(b.parts(CAP + b.p(b.r(sentence, WHITE)))))
    copy = copy_for_the_other_side(original, as_once_read, [on(as_once_read.text, sentence)])
    assert "SECRET" not in everything(copy.data) and "is not marked" in copy.notes[0]


def test_a_bound_control_keeps_the_value_that_word_showed():
    binding = '<w:dataBinding w:xpath="/deal/law" w:storeItemID="{1}"/>'
    files = b.parts(CAP + b.p(b.control(b.r("Ohio"), binding)), customXml="")
    files["word/customXml.xml"] = "<deal><law>Texas</law><floor>SECRET</floor></deal>"
    held = everything(outgoing(b.zipped(files)).data)
    assert "Texas" in held and not any(x in held for x in ("Ohio", "SECRET", "dataBinding"))


def test_a_whole_file_still_opens_elsewhere_and_keeps_its_password():
    original = docx.Document()
    original.add_paragraph("Fees are capped.")
    original.core_properties.author = "SECRET"
    original.save(plain := io.BytesIO())
    opened = decrypt(outgoing(encrypt(plain.getvalue(), "open"), password="open").data, "open")
    assert "SECRET" not in everything(opened)
    assert docx.Document(io.BytesIO(opened)).paragraphs[0].text == "Fees are capped."


def test_a_signature_is_removed_only_when_asked():
    data = b.zipped(at_the_root(b.parts(CAP), "origin", "_xmlsignatures/origin.sigs", ""))
    with pytest.raises(SignatureWouldBreak):
        outgoing(data)
    copy = outgoing(data, remove_signature=True)
    assert "signatures" not in everything(copy.data) and "the digital signature" in copy.notes[0]


def test_our_own_privileged_copy_is_refused_whatever_it_is_called():
    with pytest.raises(Unreadable, match="privileged"):
        outgoing(internal(b.zipped(b.parts(CAP))).data, "renamed.docx")


def test_our_own_copy_loses_redacted_words_and_nothing_else():
    body = CAP + b.p(b.r("Drafting note", HIDDEN), b.r("SECRET", BLACKED_OUT))
    held = everything(internal(b.zipped(b.parts(body))).data)
    assert "Drafting note" in held and "SECRET" not in held


CONTENTS = b.p(b.edge("begin"), b.code("TOC"), b.edge("separate"), "1. Fees") + b.p("2. Law", b.edge("end"))


@pytest.mark.parametrize(
    ("body", "beside"),
    [
        (b.control(b.p("Title"), "<w:text/>") + CAP, "Fees are capped."),
        (b.p(b.control(b.r("Title"))) + CAP, "Fees are capped."),
        (CONTENTS + CAP, "Fees are capped."),
        (b.control(CONTENTS + CAP) + section(), ""),
    ],
)
def test_the_legend_is_in_no_control_or_table_of_contents(body, beside):
    with zipfile.ZipFile(io.BytesIO(internal(b.zipped(b.parts(body))).data)) as archive:
        root, comments = (etree.fromstring(archive.read(f"word/{x}.xml")) for x in ("document", "comments"))
    [mark] = [x for x in root.iter(W + "commentReference") if x.get(W + "id") == comments[0].get(W + "id")]
    assert "PRIVILEGED" in "".join(comments[0].itertext()) and not list(mark.iterancestors(W + "sdt"))
    assert "".join(next(mark.iterancestors(W + "p")).itertext()) == beside
