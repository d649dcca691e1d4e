from reviewer.documents.document import Aside
from tests.documents.word.building import (
    DELETED_MARK,
    asides,
    deleted,
    inserted,
    p,
    picture,
    r,
    read,
    row,
    style,
    table,
    tag,
    text_box,
)


def test_changes_are_read_as_accepted():
    document = read(
        p("Pay in ", deleted("3"), deleted("0"), inserted("6", "Bo"), inserted("0", "Bo"), " days")
    )
    assert document.text == "Pay in 60 days"
    assert document.asides == (Aside("deleted", "30", 7, 7, "Ann"), Aside("inserted", "60", 7, 9, "Bo"))


def test_an_insertion_that_was_deleted_again():
    document = read(p("A", f'<w:ins w:author="Bo">{deleted("not")}</w:ins>'))
    assert (document.text, document.asides) == ("A", (Aside("deleted", "not", 1, 1, "Ann"),))


def test_deleted_paragraphs_are_one_aside():
    gone = p(deleted("One"), layout=DELETED_MARK) + p(deleted("Two"), layout=DELETED_MARK)
    document = read(p("A") + gone + p("B"))
    assert (document.text, asides(document, "deleted")) == ("A\n\nB", ["\nOne\nTwo"])


def test_a_deleted_paragraph_mark_joins_two_paragraphs():
    document = read(p("One ", layout=DELETED_MARK) + p("sentence."))
    assert (document.text, asides(document, "deleted")) == ("One sentence.", ["¶"])


def test_deleted_and_inserted_rows():
    rows = row("Kept"), row("Old", "fee", settings="<w:del/>"), row("New", settings="<w:ins/>")
    document = read(table(*rows))
    assert document.text == "Kept\n\nNew"
    assert [cell.row for cell in document.blocks[0].cells] == [0, 1]
    assert (asides(document, "deleted"), asides(document, "inserted")) == (["\nOld\nfee"], ["New"])


def test_what_hangs_on_deleted_words_goes_with_them():
    hanging = text_box(p("Box")) + picture(400, 400) + '<w:r><w:footnoteReference w:id="1"/></w:r>'
    document = read(
        p("A", f"<w:del>{hanging}</w:del>"), footnotes=f'<w:footnote w:id="1">{p("Note")}</w:footnote>'
    )
    assert (document.text, asides(document, "deleted"), document.unread) == ("A", ["\nBox\nNote"], False)


def test_old_formatting_is_ignored():
    document = read(p(r("Shown", "<w:rPrChange><w:rPr><w:vanish/></w:rPr></w:rPrChange>")))
    assert (document.text, document.asides) == ("Shown", ())


def test_hidden_text_is_not_contract_text():
    styles = style("Note", look="<w:vanish/>")
    body = p("A", r("secret", "<w:vanish/>"), "B", r("styled", tag("rStyle", "Note")))
    document = read(
        body + p("C") + p("guide", r("D", tag("vanish", 0)), layout=tag("pStyle", "Note")), styles=styles
    )
    assert document.text == "AB\n\nC\n\nD"
    assert asides(document, "hidden") == ["secret", "styled", "guide"]


def test_a_file_of_hidden_text_does_not_look_read():
    document = read(p(r("secret", "<w:vanish/>")))
    assert document.unread and "no text" in document.warnings[0]


def test_words_struck_by_hand_are_kept_and_pointed_out():
    document = read(p("is ", r("not ", "<w:strike/>"), "liable"))
    assert document.text == "is not liable" and "struck through" in document.warnings[0]


def test_comments_hold_their_range_and_author():
    start, end = '<w:commentRangeStart w:id="1"/>', '<w:commentRangeEnd w:id="1"/>'
    comments = "".join(
        f'<w:comment w:id="{n}" w:author="Bo">{p(t)}</w:comment>' for n, t in ((1, "Why?"), (2, "Lost"))
    )
    body = p("No ", start, "cap") + p("at all", end, ".", '<w:r><w:commentReference w:id="1"/></w:r>')
    document = read(body, comments=comments)
    assert document.text == "No cap\n\nat all."
    assert document.asides == (Aside("comment", "Why?", 3, 14, "Bo"), Aside("comment", "Lost", 15, 15, "Bo"))
