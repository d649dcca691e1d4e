import pytest

from reviewer.documents.flow import Emphasis
from tests.documents.word.building import (
    asides,
    cell,
    code,
    control,
    edge,
    field,
    lines,
    p,
    parts,
    picture,
    r,
    read,
    row,
    style,
    table,
    tag,
    text_box,
    xml,
    zipped,
)

STATES = tag("listEntry", "Ohio") + tag("listEntry", "Utah")
PROSE = p("The Supplier shall deliver the goods. " * 20)


def test_words_inside_any_wrapper_are_read():
    wrapped = [f"<w:{name}>{r(name + ' ')}</w:{name}>" for name in ("hyperlink", "smartTag", "dir", "novel")]
    body = control(control(p(*wrapped, control(r("control")))))
    assert lines(body) == ["hyperlink smartTag dir novel control"]


def test_signs_and_characters_that_defeat_search():
    signs = "<w:r><w:tab/><w:t>non</w:t><w:noBreakHyphen/>"
    signs += "<w:t>com</w:t><w:softHyphen/><w:t>pete</w:t><w:br/></w:r>"
    assert lines(p("  A", signs, "ﬁ\xadn\u200bal\xa0day ")) == ["A\tnon-compete\nfinal day"]


def test_fields_give_only_their_results():
    condition = (
        edge("begin")
        + code("IF ")
        + field("REF x", "5")
        + code("= 5")
        + edge("separate")
        + r("yes")
        + edge("end")
    )
    simple = f'<w:fldSimple w:instr="DATE">{r(" today")}</w:fldSimple>'
    contents = p(edge("begin"), code("TOC"), edge("separate"), "One") + p("Two", edge("end"))
    body = p(condition, field('XE "index"'), simple, field("MACROBUTTON Nothing [Name]")) + contents
    assert lines(body) == ["yes today[Name]", "One", "Two"]


def test_a_field_that_never_ends_swallows_nothing():
    assert lines(p("A ", edge("begin"), code("REF x"), "B") + p("C", edge("end"), edge("end"))) == [
        "A B",
        "C",
    ]


@pytest.mark.parametrize(
    ("content", "shown"),
    [
        (control(r("x"), '<w14:checkbox><w14:checked w14:val="1"/></w14:checkbox>'), "☒"),
        (control(r("☒"), '<w14:checkbox><w14:checked w14:val="0"/></w14:checkbox>'), "☐"),
        (field("FORMCHECKBOX", form=f"<w:checkBox>{tag('default', 0)}<w:checked/></w:checkBox>"), "☒"),
        (field("FORMCHECKBOX", form=f"<w:checkBox>{tag('default', 1)}{tag('checked', 0)}</w:checkBox>"), "☐"),
        ('<w:r><w:sym w:font="Wingdings" w:char="F0FE"/></w:r>', "☒"),
        ('<w:r><w:sym w:font="Wingdings 2" w:char="00A3"/></w:r>', "☐"),
        (r("þ", '<w:rFonts w:ascii="Wingdings"/>'), "☒"),
        (field(r'SYMBOL 168 \f "Wingdings"'), "☐"),
        ('<w:r><w:sym w:font="Symbol" w:char="F0B3"/></w:r>', "≥"),
        (
            field(
                "FORMDROPDOWN",
                form=f"<w:ddList>{tag('result', 1)}{STATES}</w:ddList>",
            ),
            "Utah",
        ),
        (control(r("Utah"), '<w:dropDownList><w:listItem w:value="Ohio"/></w:dropDownList>'), "Utah"),
    ],
)
def test_boxes_lists_and_symbols(content, shown):
    assert lines(p(content, " here")) == [f"{shown} here"]


def test_an_empty_form_field_stays_visible():
    assert lines(p("Fee: ", field("FORMTEXT", "\u2002" * 5))) == ["Fee: _____"]


def test_a_drop_cap_stays_in_its_word():
    assert lines(p("T", layout='<w:framePr w:dropCap="drop"/>') + p("his Agreement")) == ["This Agreement"]


def test_an_equation_keeps_its_meaning():
    top, bottom = (f"<m:r><m:t>{term}</m:t></m:r>" for term in ("A+B", "C"))
    fraction = f"<m:oMath><m:f><m:num>{top}</m:num><m:den>{bottom}</m:den></m:f></m:oMath>"
    assert lines(p("Price = ", fraction)) == ["Price = (A+B)/C"]


def test_merged_and_nested_cells_are_read_once():
    document = read(
        table(
            row(cell("Tall", tag("vMerge", "restart")), cell("Wide", tag("gridSpan", 2))),
            row(cell("Tall", "<w:vMerge/>"), control(cell("B")), cell(table(row("In", "ner")))),
            row(
                cell("Old", tag("hMerge", "restart")), cell("", "<w:hMerge/>"), settings=tag("gridBefore", 1)
            ),
        )
    )
    assert document.text.split() == ["Tall", "Wide", "B", "In", "ner", "Old"]
    places = [(x.row, x.column, x.rows, x.columns) for x in document.blocks[0].cells]
    assert places == [(0, 0, 2, 1), (0, 1, 1, 2), (1, 1, 1, 1), (1, 2, 1, 1), (2, 1, 1, 2)]
    assert asides(document, "hidden") == ["Tall"]


def test_a_merge_with_nothing_above_and_a_misplaced_paragraph_lose_nothing():
    assert lines(table(row(cell("Orphan", "<w:vMerge/>")), p("Stray"))) == ["Orphan", "Stray"]


def test_a_text_box_follows_its_paragraph_once():
    document = read(p("One ", text_box(p("Boxed")), "sentence.") + p("Next"))
    assert document.text.split("\n\n") == ["One sentence.", "Boxed", "Next"]
    assert [block.role for block in document.blocks] == ["body", "text box", "body"]


def test_notes_come_last_and_their_marks_stay_out_of_sentences():
    cite = '<w:r><w:{}Reference w:id="{}"/></w:r>'.format
    document = read(
        p("Pay $100", cite("footnote", 9), " a day", cite("endnote", 2), cite("footnote", 3), "."),
        footnotes=f'<w:footnote w:id="3">{p("Or less.")}</w:footnote>'
        f'<w:footnote w:id="9">{p("Net.")}</w:footnote>',
        endnotes=f'<w:endnote w:id="2">{p("Weekdays.")}</w:endnote>',
    )
    assert document.text.split("\n\n") == ["Pay $100 a day.", "¹ Net.", "² Or less.", "ⁱ Weekdays."]
    assert [(x.start, x.text) for x in document.asides] == [
        (8, "¹ Net."),
        (14, "ⁱ Weekdays."),
        (14, "² Or less."),
    ]
    assert read(p("Pay", cite("footnote", 1))).unread


def test_headers_and_footers_stand_apart():
    watermark = '<w:r><w:pict><v:shape><v:textpath string="DRAFT"/></v:shape></w:pict></w:r>'
    document = read(p("Body"), header=p("Acme", watermark), footer=p("Confidential"))
    assert document.text == "Body"
    assert (asides(document, "header"), asides(document, "footer")) == (["Acme\nDRAFT"], ["Confidential"])


def test_looks_come_through_styles():
    styles = (
        style("Base", tag("jc", "center") + tag("outlineLvl", 1), "<w:b/><w:i/>" + tag("sz", 28))
        + style("Head", based_on="Base")
        + style("Stress", look="<w:i/>")
    )
    runs = r("aa"), r("a"), r("b", tag("rStyle", "Stress")), r("c", tag("b", 0) + tag("u", "single"))
    [block] = read(p(*runs, layout=tag("pStyle", "Head")), styles=styles).blocks
    assert (block.heading, block.size, block.align) == (2, 14, "center")
    assert block.emphasis == (
        Emphasis(0, 3, bold=True, italic=True),
        Emphasis(3, 4, bold=True),
        Emphasis(4, 5, italic=True, underline=True),
    )


@pytest.mark.parametrize("size", [(450, 700), (50, 50)])
def test_a_file_of_pictures_never_looks_read(size):
    document = read(p(picture(*size)) * 3 + p("Scanned copy"))
    assert document.unread and "3 pictures" in document.warnings[0]
    assert asides(document, "unread") == ["picture"] * 3


def test_pictures_among_text():
    assert read(PROSE + p(picture(430, 30)) + PROSE).unread
    assert read(p(picture(450, 700)) + PROSE).unread
    signed = read(PROSE + p(picture(120, 40)))
    assert not signed.unread and "small picture" in signed.warnings[0]
    assert read(p(picture(400, 60)) + PROSE).warnings == ()


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.docx", zipped(parts(p("Café terms") + p("apply")))),
        (
            "a.html",
            "<html><style>p{}</style><p>Café <b>terms</b></p>apply<i style='display:none'>no</i>".encode(),
        ),
        (
            "a.mht",
            b"MIME-Version: 1.0\nContent-Type: text/html\nContent-Transfer-Encoding: quoted-printable\n\n"
            b"<p>Caf=C3=A9 terms<p>apply",
        ),
        ("a.txt", "Café terms\r\napply".encode()),
    ],
)
def test_files_pasted_in_are_read(name, content):
    document = read(p("Before") + f'<w:altChunk r:id="{name}"/>' + p("After"), files={name: content})
    assert document.text.split("\n\n") == ["Before", "Café terms", "apply", "After"]
    assert not document.unread


@pytest.mark.parametrize(
    "content",
    [
        '<w:altChunk r:id="a.rtf"/>',
        '<w:altChunk r:id="absent"/>',
        p('<w:r><w:object><v:shape/><o:OLEObject r:id="a.xlsx"/></w:object></w:r>'),
        p("<w:r><w:drawing><a:graphic><a:chart/></a:graphic></w:drawing></w:r>"),
        p('<w:subDoc r:id="absent"/>'),
    ],
)
def test_what_cannot_be_read_is_said_so(content):
    document = read(
        PROSE + content, files={"a.rtf": rb"{\rtf1 Words}", "a.xlsx": zipped({"xl/a.xml": "<a/>"})}
    )
    assert document.unread and "not read" in document.warnings[0]


def test_the_words_of_a_diagram():
    diagram = p('<w:r><w:drawing><a:graphic><a:relIds r:dm="data.xml"/></a:graphic></w:drawing></w:r>')
    words = xml("data", "<a:t><a:p><a:r><a:t>Escalate</a:t></a:r></a:p></a:t>")
    assert lines(diagram, files={"data.xml": words}) == ["Escalate"]
