import pytest

from reviewer.documents.word.file import WordFile
from reviewer.documents.word.package import Allowance
from reviewer.documents.word.read import read_word
from reviewer.documents.word.xml_names import W
from tests.documents.word import building as b

WHITE, NAVY = b.tag("color", "FFFFFF"), b.tag("color", "002060")


def fill(colour):
    return f'<w:shd w:val="clear" w:color="auto" w:fill="{colour}"/>'


def word(look="", layout=""):
    return b.p(b.r("Nevada", look), layout=layout)


def styled_table(*rows):
    return b.table(f"<w:tblPr>{b.tag('tblStyle', 'Grid')}</w:tblPr>", *map(b.row, rows))


def shape(colour, content="", behind=0):
    paint = f'<a:solidFill><a:srgbClr val="{colour}"/></a:solidFill>' if colour else "<a:noFill/>"
    inner = f"<a:wsp><a:spPr>{paint}</a:spPr><w:txbxContent>{content}</w:txbxContent></a:wsp>"
    return b.p(f'<w:r><w:drawing><wp:anchor behindDoc="{behind}">{inner}</wp:anchor></w:drawing></w:r>')


PARTS = {
    "styles": b.style("Ghost", look=WHITE)
    + b.style("Child", based_on="Ghost")
    + b.style("Banner", fill("002060"), WHITE)
    + f'<w:style w:styleId="Grid"><w:tblStylePr w:type="firstRow"><w:tcPr>{fill("002060")}</w:tcPr>'
    "</w:tblStylePr></w:style>",
    "theme": '<a:themeElements><a:clrScheme><a:accent1><a:srgbClr val="002060"/></a:accent1>'
    "</a:clrScheme></a:themeElements>",
}
UNSEEN = {
    "white": word(WHITE),
    "nearly white": word(b.tag("color", "FAFAFA")),
    "theme white": word('<w:color w:val="000000" w:themeColor="background1"/>'),
    "faint tint": word('<w:color w:val="auto" w:themeColor="text1" w:themeTint="05"/>'),
    "theme colour on itself": word('<w:color w:val="auto" w:themeColor="accent1"/>' + fill("002060")),
    "character style": word(b.tag("rStyle", "Child")),
    "paragraph style": word(layout=b.tag("pStyle", "Child")),
    "paragraph shading": word(NAVY, fill("002060")),
    "cell shading": b.table(b.row(b.cell(word(NAVY), fill("002060")))),
    "black highlight": word(b.tag("highlight", "black")),
    "same highlight": word(b.tag("color", "FFFF00") + b.tag("highlight", "yellow")),
    "solid shading": word(b.tag("color", "000000") + '<w:shd w:val="solid" w:color="auto" w:fill="auto"/>'),
    "below a dark first row": styled_table("Head", word(WHITE)),
    "white box": shape("FFFFFF", word(WHITE)),
    "clear box": shape("", word(WHITE)),
    "one point": word(b.tag("sz", 2)),
    "no width": word(b.tag("w", 1)),
    "no fill": word("<w14:textFill><w14:noFill/></w14:textFill>"),
}
SEEN = {
    "grey": word(b.tag("color", "BFBFBF")),
    "small print": word(b.tag("sz", 10)),
    "dark cell": b.table(b.row(b.cell(word(WHITE), fill("002060")))),
    "dark outer cell": b.table(b.row(b.cell(b.table(b.row(word(WHITE))), fill("002060")))),
    "dark table": b.table(f"<w:tblPr>{fill('002060')}</w:tblPr>", b.row(word(WHITE))),
    "dark first row": styled_table(word(WHITE), "Body"),
    "dark style": word(layout=b.tag("pStyle", "Banner")),
    "dark highlight": word(WHITE + b.tag("highlight", "black")),
    "automatic on black shading": word(fill("000000")),
    "colour overrides style": word(b.tag("color", "auto"), b.tag("pStyle", "Ghost")),
    "dark box": shape("002060", word(WHITE)),
    "over a shape": word(WHITE) + shape("002060", behind=1),
    "clear box over a shape": shape("002060") + shape("", word(WHITE)),
    "outlined": word(WHITE + "<w:outline/>"),
}


def unseen_runs(body):
    file = WordFile(b.zipped(b.parts(body, **PARTS)), Allowance(), keep=True)
    runs = file.package.xml(file.main).iter(W + "r")
    return ["".join(run.itertext()) for run in runs if file.is_unseen(run)]


@pytest.mark.parametrize("body", UNSEEN.values(), ids=UNSEEN)
def test_words_that_cannot_be_seen_are_set_apart_with_a_warning(body):
    document = b.read(b.p("Ohio") + body, **PARTS)
    assert "Nevada" not in document.text
    assert b.asides(document, "hidden") == unseen_runs(body) == ["Nevada"]
    assert "cannot be seen" in document.warnings[0] and not document.unread


@pytest.mark.parametrize("body", SEEN.values(), ids=SEEN)
def test_words_that_stand_out_from_their_background_are_read(body):
    document = b.read(b.p("Ohio") + body, **PARTS)
    assert "Nevada" in document.text
    assert not document.warnings and not unseen_runs(body)


@pytest.mark.parametrize(
    ("name", "redacted"), [("black highlight", True), ("white", False), ("one point", False)]
)
def test_only_words_under_a_bar_count_as_redacted(name, redacted):
    file = WordFile(b.zipped(b.parts(UNSEEN[name])), Allowance(), keep=True)
    assert file.is_redacted(next(file.package.xml(file.main).iter(W + "r"))) is redacted


def test_a_coloured_page():
    body = b.p(b.r("Ohio", WHITE)) + word(NAVY)
    files = b.parts("", settings="<w:displayBackgroundShape/>")
    files["word/document.xml"] = b.xml("document", f'<w:background w:color="002060"/><w:body>{body}</w:body>')
    assert read_word(b.zipped(files)).text == "Ohio"


def test_white_spaces_and_words_still_part_their_neighbours():
    document = b.read(
        b.p("made", b.r(" ", WHITE), "on", b.r("/tag/", WHITE), "1 May", b.r("/x/", WHITE), ".")
    )
    assert document.text == "made on 1 May."


def raised(text):
    return b.r(text, b.tag("vertAlign", "superscript"))


def test_a_typed_note_mark_leaves_the_text_and_shows_its_note():
    body = b.p("By 2026", raised("1"), " give 60", raised("1"), raised("2 "), "days for 9 m", raised("2"))
    notes = [b.p(raised(mark), f" Note {mark}.") for mark in ("1", "2", "12")]
    document = b.read(body + "".join(notes))
    assert document.text.split("\n\n") == [
        "By 2026 give 60 days for 9 m²",
        "¹ Note 1.",
        "² Note 2.",
        "¹² Note 12.",
    ]
    assert b.asides(document, "note") == ["¹ Note 1.", "¹² Note 12."]


@pytest.mark.parametrize(
    ("content", "text"),
    [
        (("60", raised("2"), " days"), "60² days"),
        (("60", b.r("2", b.tag("position", 8) + b.tag("sz", 12)), " days"), "60² days"),
        (("the 1", raised("st"), " day"), "the 1st day"),
        (("3 × 10", raised("6")), "3 × 10⁶"),
        (("$100", raised("00")), "$100⁰⁰"),
        ((raised("100"),), "100"),
        (("Pay ", b.r("100", b.tag("position", 8))), "Pay 100"),
    ],
)
def test_other_raised_figures_never_join_the_number_before_them(content, text):
    assert b.lines(b.p(*content)) == [text]
