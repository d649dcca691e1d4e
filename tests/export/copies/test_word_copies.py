import io
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree

from reviewer.documents.convert import find_libreoffice
from reviewer.documents.errors import PasswordNeeded
from reviewer.documents.read import read_document
from reviewer.documents.word.password import encrypt
from reviewer.documents.word.xml_names import W
from reviewer.export.copies.annotated_copy import OriginalFile, copy_for_the_other_side, internal_copy
from reviewer.export.word_writer import WordWriter
from reviewer.export.word_writer import text as typed
from reviewer.export.wording import LEGEND, SOFTWARE
from tests.documents.word import building as b
from tests.export.samples import highlight, on

BODY = (
    b.p(
        "Liability is ",
        b.r("capped", "<w:b/>"),
        " at the fees.",
        '<w:r><w:footnoteReference w:id="2"/></w:r>',
    )
    + b.p(
        "See ",
        b.field("REF clause", "clause 4"),
        b.deleted(" never"),
        b.inserted(" for termi\xadnation"),
        ".",
    )
    + b.p(
        '<w:commentRangeStart w:id="0"/>',
        "<w:r><w:t>first</w:t><w:tab/><w:t>second</w:t><w:br/><w:t>third</w:t></w:r>",
        '<w:commentRangeEnd w:id="0"/><w:r><w:commentReference w:id="0"/></w:r>',
    )
    + b.table(b.row("Fee", "Ten pounds"))
    + b.p(f"<w:hyperlink>{b.r('Delaware law')}</w:hyperlink>", " governs.")
)
FILES = b.parts(
    BODY,
    footnotes=f'<w:footnote w:id="2">{b.p("Fees exclude tax.")}</w:footnote>',
    comments=f'<w:comment w:id="0" w:author="Bo">{b.p("Is this right?")}</w:comment>',
    header=b.p("Draft 3"),
)


def annotated(data, make, name="a.docx", password=None):
    document = read_document(data, name, password)
    copy = internal_copy(OriginalFile(name, data, password), document, make(document.text), ["Recall 90%."])
    return document, copy, read_document(copy.data, "copy.docx", password)


def comments(document):
    return [
        (document.text[x.start : x.end], x.text, x.author) for x in document.asides if x.kind == "comment"
    ]


def ours(document):
    return [each for each in comments(document) if each[2] != "Bo" and LEGEND not in each[1]]


def part(data, name):
    return zipfile.ZipFile(io.BytesIO(data)).read(name)


@given(st.lists(st.tuples(st.floats(0, 1), st.floats(0, 1)), min_size=1, max_size=6))
def test_any_ranges_are_commented_exactly_and_nothing_else_changes(shares):
    def ranges(text):
        ends = {tuple(sorted(round(share * text.index("governs.")) for share in pair)) for pair in shares}
        field = range(text.index("clause 4") + 1, text.index(" for"))
        clear = (pair for pair in ends if not set(pair) & set(field))
        return [highlight(text, *pair) for pair in clear if text[slice(*pair)].strip()]

    before, _, after = annotated(b.zipped(FILES), ranges)
    assert (after.text, after.blocks) == (before.text, before.blocks)
    assert set(before.asides) <= set(after.asides)
    wanted = [each.quote.strip() for each in ranges(before.text)]
    assert sorted(words.strip() for words, *_ in ours(after)) == sorted(wanted)


def test_parts_without_comments_are_copied_byte_for_byte_and_fields_and_changes_survive():
    data = b.zipped(FILES)
    _, copy, after = annotated(data, lambda text: [on(text, "use 4 for termin"), on(text, "exclude")])
    assert part(copy.data, "word/header.xml") == part(data, "word/header.xml")
    old, new = (etree.fromstring(part(each, "word/document.xml")) for each in (data, copy.data))
    for tag in ("fldChar", "instrText", "ins", "del", "footnoteReference", "hyperlink", "tab", "br"):
        assert len(list(new.iter(W + tag))) == len(list(old.iter(W + tag)))
    assert not list(new.iterfind(f".//{W}ins//{W}commentReference"))
    assert part(copy.data, "word/footnotes.xml") == part(data, "word/footnotes.xml")
    in_note, in_body = ours(after)
    assert in_body[0] == "clause 4 for termin"  # Never inside a field.
    assert in_note[1].endswith("On the words “exclude”")
    assert new.find(f".//{W}footnoteReference").getparent().getnext().tag == W + "commentRangeEnd"


def test_a_suggestion_is_never_signed_or_worded_as_a_conclusion():
    _, _, after = annotated(
        b.zipped(FILES),
        lambda text: [
            on(text, "capped", state="flagged", note="Too low <b> & \x07"),
            on(text, "Ten pounds", state="undecided", who="", when=""),
            on(text, "Delaware", state="rejected"),
        ],
    )
    assert ours(after) == [
        ("capped", "Flagged: Cap On Liability\nNote: Too low <b> & \ufffd", "Zoë"),
        ("Ten pounds", "Undecided suggestion: Cap On Liability (likely)", SOFTWARE),
    ]
    [preface] = [text for _, text, _ in comments(after) if LEGEND in text]
    assert "Recall 90%." in preface and "no lawyer has confirmed" in preface


def test_the_other_sides_copy_has_no_note_name_date_state_or_legend():
    data = b.zipped(FILES)
    document = read_document(data, "a.docx")
    chosen = [on(document.text, "capped", state="flagged", note="Walk away over this")]
    copy = copy_for_the_other_side(OriginalFile("a.docx", data), document, chosen)
    assert ours(read_document(copy.data, "b.docx")) == [("capped", "Cap On Liability", "Reviewer")]
    written = part(copy.data, "word/comments.xml").decode()
    assert not any(word in written for word in ("Walk", "Zoë", "Flagged", "PRIVILEGED", "w:date"))
    assert "comments (“Is this right?”)" in copy.notes[0] and "tracked changes" in copy.notes[1]


def test_words_that_word_cannot_comment_on_are_quoted_beside_their_place():
    body = b.p("Before.", b.text_box(b.p("Boxed words."))) + b.p(
        "By ", b.control(b.r("Acme Limited"), "<w:text/>"), "."
    )
    _, copy, after = annotated(b.zipped(b.parts(body)), lambda text: [on(text, "Boxed"), on(text, "Acme")])
    assert "On the words “Boxed”" in ours(after)[0][1]
    assert ours(after)[1][0] == "Acme Limited"
    root = etree.fromstring(part(copy.data, "word/document.xml"))
    assert not [
        x for tag in ("txbxContent", "sdt") for x in root.iterfind(f".//{W}{tag}//{W}commentRangeEnd")
    ]


def test_a_tick_box_keeps_its_own_sign_though_the_reader_rewrites_it():
    box = b.control(b.r("x"), '<w14:checkbox><w14:checked w14:val="1"/></w14:checkbox>')
    _, copy, _ = annotated(b.zipped(b.parts(b.p(box, " Annual"))), lambda text: [on(text, "☒ Annual")])
    assert "☒" not in part(copy.data, "word/document.xml").decode()


def test_a_strict_file_stays_strict():
    strict = "http://purl.oclc.org/ooxml/wordprocessingml/main"
    files = {name: x.replace(W[1:-1], strict) for name, x in b.parts(b.p("Fees are capped.")).items()}
    _, copy, after = annotated(b.zipped(files), lambda text: [on(text, "capped")])
    assert ours(after)[0][0] == "capped"
    assert W[1:-1].encode() not in part(copy.data, "word/comments.xml") + part(copy.data, "word/document.xml")


def test_the_password_stays_on():
    writer = WordWriter()
    writer.add([typed("Fees are capped.")])
    writer.save(plain := io.BytesIO())
    data = encrypt(plain.getvalue(), "sésame")
    _, copy, after = annotated(data, lambda text: [on(text, "capped")], password="sésame")
    assert ours(after)[0][0] == "capped"
    with pytest.raises(PasswordNeeded):
        read_document(copy.data, "copy.docx")


def test_a_text_file_becomes_a_word_file_with_the_same_words():
    words = "  1. Fees\n\n\n\nFees are capped & <fixed>.\x0c\nLate fees are capped too.\n"
    before, copy, after = annotated(
        words.encode(), lambda text: [highlight(text, at := text.rindex("capped"), at + 6)], "a.txt"
    )
    assert copy.suffix == ".docx" and after.text.split() == before.text.split()
    [start] = [x.start for x in after.asides if x.author == "Zoë"]
    assert start == after.text.rindex("capped")


def test_a_decision_whose_words_are_gone_is_told_of_in_the_preface():
    _, _, after = annotated(b.zipped(FILES), lambda text: [highlight(text, 0, 0, quote="Old words")])
    assert not ours(after) and "“Old words”" in comments(after)[0][1]


def test_words_after_a_ligature_and_trimmed_space_are_found_in_their_run():
    body = b.p("   The ﬁnal ofﬁce fee is capped.")
    _, _, after = annotated(b.zipped(b.parts(body)), lambda text: [on(text, "fee")])
    assert ours(after)[0][0] == "fee"


def test_real_word_files_keep_their_text_layout_and_asides(data):
    def every_so_often(text):
        return [
            highlight(text, at, min(at + 70, len(text))) for at in range(3, len(text), len(text) // 9 + 1)
        ]

    names = ("demo-nda-redline", "yc-safe-discount", "gsa-fips201-evaluation-agreement")
    paths = [*(data / "formats").glob("[dp]*.docx"), *(data / "contracts" / f"{name}.docx" for name in names)]
    for path in paths:
        before, _, after = annotated(path.read_bytes(), every_so_often)
        assert (after.text, after.blocks) == (before.text, before.blocks), path.name
        assert set(before.asides) < set(after.asides), path.name


@pytest.mark.skipif(not find_libreoffice(), reason="LibreOffice is not installed")
def test_an_older_format_becomes_a_word_file_and_says_so():
    _, copy, after = annotated(rb"{\rtf1 Fees are capped.\par}", lambda text: [on(text, "capped")], "a.rtf")
    assert (copy.suffix, ours(after)[0][0]) == (".docx", "capped") and "converted" in copy.notes[0]
