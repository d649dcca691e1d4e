import io
import time
import zipfile
from random import Random

import pytest
from lxml import etree

from reviewer.answers.proposal import Proposal
from reviewer.documents.errors import Unreadable
from reviewer.documents.word.read import read_word
from reviewer.documents.word.xml_names import W
from reviewer.export.markup.word_markup import mark_up_word
from tests.documents.word import building as b
from tests.export.markup.tracking import AUTHOR, WHEN, faults, random_proposals, resolved

BODY = (
    b.item("Liability and loss")
    + b.p(
        b.r("Cap. ", "<w:b/>"), "Liability is limited to three months of the fees paid.", layout=b.listed(1)
    )
    + b.p("Tax is extra, as the note says.", '<w:r><w:footnoteReference w:id="2"/></w:r>', layout=b.listed(1))
    + b.p(
        "See ",
        b.field("REF cap", "clause 1.1 above"),
        b.deleted(" never"),
        b.inserted(" for any lost data"),
        ".",
    )
    + b.p("Read ", f'<w:fldSimple w:instr="REF fees">{b.r("Schedule 2")}</w:fldSimple>', " with care.")
    + b.p(
        '<w:commentRangeStart w:id="0"/>',
        "<w:r><w:t>first of all</w:t><w:tab/><w:t>second</w:t><w:br/><w:t>third</w:t></w:r>",
        '<w:commentRangeEnd w:id="0"/><w:r><w:commentReference w:id="0"/></w:r>',
    )
    + b.table(b.row("Monthly fee", "Ten pounds a seat"))
    + b.p("Notices go to ", b.control(b.r("the head office"), "<w:text/>"), " by post.")
    + b.p("The law is ", f"<w:hyperlink>{b.r('that of Texas')}</w:hyperlink>")
)


def word_file(body=BODY):
    footnotes = f'<w:footnote w:id="2">{b.p("Fees exclude all tax.")}</w:footnote>'
    comments = f'<w:comment w:id="0" w:author="Bo">{b.p("Is this right?")}</w:comment>'
    return b.zipped(b.parts(body, footnotes=footnotes, comments=comments, numbering=b.LEGAL))


def mark(old, new, comment="", body=BODY):
    data = word_file(body)
    text = read_word(data).text
    proposal = Proposal(text.index(old), text.index(old) + len(old), new, comment)
    return mark_up_word(data, text, [proposal], AUTHOR, WHEN)


def part(marked, name="document"):
    return etree.fromstring(zipfile.ZipFile(io.BytesIO(marked.data)).read(f"word/{name}.xml"))


def changes(marked):
    ours = (x for x in part(marked).iter(W + "ins", W + "del") if x.get(W + "author") == AUTHOR)
    return [(x.tag.removeprefix(W), "".join(x.itertext(W + "t", W + "delText")) or "¶") for x in ours]


def accepted(marked):
    return read_word(resolved(marked.data, accept=True)).text


@pytest.mark.parametrize("seed", range(60))
def test_rejecting_gives_the_original_and_accepting_gives_the_proposal(seed):
    data = word_file()
    document = read_word(data)
    proposals = random_proposals(document, Random(seed), 8)
    marked = mark_up_word(data, document.text, proposals, AUTHOR, WHEN)
    assert (faults(data, proposals, marked), marked.unplaced) == ([], ())


def test_only_the_words_that_differ_are_tracked():
    old = "Cap. Liability is limited to three months of the fees paid."
    marked = mark(old, "Cap. Liability is limited to twelve months of the fees paid or payable.")
    assert changes(marked) == [("del", "three"), ("ins", "twelve"), ("ins", " or payable")]


def test_words_added_after_a_bold_heading_are_not_bold():
    marked = mark("Liability is", "Total Liability is")
    assert changes(marked) == [("ins", "Total ")]
    assert part(marked).find(f".//{W}ins//{W}b") is None


@pytest.mark.parametrize("typed", ["", "1.2 ", "1.2\t"])
def test_a_new_paragraph_is_numbered_and_later_ones_follow(typed):
    marked = mark("paid.", f"paid.\n\n{typed}Fraud is not capped.")
    assert changes(marked) == [("ins", "¶"), ("ins", "Fraud is not capped.")]
    assert "1.2\tFraud is not capped.\n\n1.3\tTax is extra" in accepted(marked)


@pytest.mark.parametrize("new", ["", "1.2\tTax is extra, as the note says.\n\nAnd more."])
def test_no_comment_holds_open_a_paragraph_that_is_to_go(new):
    body = BODY.replace("<w:p><w:pPr></w:pPr>", f"<w:p><w:pPr>{b.listed(1)}</w:pPr>", 1)
    marked = mark("1.2\tTax is extra, as the note says.", new, "Why.", body)
    [tracked] = [x for x in part(marked).iter(W + "p") if x.find(f"{W}pPr/{W}rPr/*") is not None]
    assert tracked.find(f".//{W}commentReference") is None
    assert "Why." in b.asides(read_word(marked.data), "comment")


def test_a_deleted_paragraph_takes_its_number_and_its_note():
    marked = mark("1.2\tTax is extra, as the note says.", "")
    assert "paid.\n\nSee" in accepted(marked)
    assert part(marked, "footnotes").findtext(f".//{W}del//{W}delText") == "Fees exclude all tax."


def test_deleting_a_paragraph_that_is_referred_to_is_reported():
    cap = b.p('<w:bookmarkStart w:id="1" w:name="cap"/>', "It is capped.", '<w:bookmarkEnd w:id="1"/>')
    body = cap + b.p("It is fair.") + b.p("See ", b.field("REF cap", "above"))
    assert [mark(words, "", body=body).dangling for words in ("It is capped.", "It is fair.")] == [(0,), ()]


def test_our_change_stands_inside_their_insertion():
    marked = mark("any lost data", "any corrupted data")
    assert part(marked).findtext(f".//{W}ins[@{W}author='Ann']/{W}del//{W}delText") == "lost"
    assert part(marked).find(f".//{W}ins//{W}ins") is None
    assert "clause 1.1 above for any corrupted data." in accepted(marked)


@pytest.mark.parametrize(
    ("old", "new"), [("clause 1.1 above", "clause 1.2 above"), ("Schedule 2", "Schedule 3")]
)
def test_a_changed_cross_reference_is_retyped_so_that_word_cannot_put_it_back(old, new):
    marked = mark(old, new)
    assert changes(marked) == [("del", old), ("ins", new)]
    assert len(part(marked).findall(f".//{W}del//{W}fldChar")) == 3


@pytest.mark.skipif(not hasattr(time, "tzset"), reason="The time zone cannot be set.")
def test_comments_and_changes_have_the_lawyers_name_and_local_time(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setenv("TZ", "EST5")
        time.tzset()
        marked = mark("three", "twelve", "A year is usual.")
    time.tzset()
    [comment] = [x for x in read_word(marked.data).asides if x.kind == "comment" and x.author == AUTHOR]
    assert (comment.text, read_word(marked.data).text[comment.start : comment.end]) == (
        "A year is usual.",
        "twelve",
    )
    dates = {x.get(W + "date") for name in ("document", "comments") for x in part(marked, name).iter()}
    assert dates == {None, "2027-03-01T04:30:00Z"}


def test_a_comment_alone_changes_nothing():
    marked = mark("Ten pounds", "Ten pounds", "Does this include tax?")
    assert (changes(marked), marked.unplaced) == ([], ())
    assert "Does this include tax?" in b.asides(read_word(marked.data), "comment")


def test_what_cannot_be_tracked_is_reported_and_asked_for_in_a_comment():
    body = b.p("Seller: ", b.control(b.r("Acme Ltd"), '<w:dataBinding w:xpath="/a"/>'), " of Leeds.")
    marked = mark("Acme Ltd", "Acme plc", body=body)
    [(_, reason)] = marked.unplaced
    assert "linked form field" in reason and not changes(marked)
    assert "Please replace “Acme Ltd” with “Acme plc”" in b.asides(read_word(marked.data), "comment")


def test_the_later_of_two_overlapping_proposals_is_reported():
    text = read_word(data := word_file()).text
    at = text.index("three months")
    proposals = [Proposal(at, at + 12, "a year"), Proposal(at + 6, at + 12, "weeks")]
    marked = mark_up_word(data, text, proposals, AUTHOR, WHEN)
    assert marked.unplaced == ((proposals[1], "It overlaps another proposal."),)
    assert "limited to a year of" in accepted(marked)


def test_offsets_into_another_text_are_refused():
    with pytest.raises(Unreadable, match="no longer reads"):
        mark_up_word(word_file(), "Other words", [Proposal(0, 5, "New")], AUTHOR, WHEN)
