import pymupdf
import pytest

from reviewer.documents.pdf.hidden.visibility import unseen_text
from reviewer.documents.serial import dump, load
from tests.documents.pdf.building import (
    CAP,
    LAW,
    TERM,
    asides,
    box_of,
    check_positions,
    contract,
    read,
    scanned,
    write,
)
from tests.documents.pdf.test_forms import field

PRICE = "The price is $7,250,000 for each year."
SECRET = "Nevada law governs every claim."
WHITE, BLACK = (1, 1, 1), (0, 0, 0)


def flat(document):
    check_positions(document)
    return " ".join(document.text.split())


def plain_picture(shade, alpha=None):
    picture = pymupdf.Pixmap(pymupdf.csGRAY, (0, 0, 8, 8), alpha is not None)
    picture.set_rect(picture.irect, (shade,) if alpha is None else (shade, alpha))
    return picture


def shape(page, box, colour):
    annotation = page.add_rect_annot(box)
    annotation.set_colors(stroke=colour, fill=colour)
    annotation.update()


def black_highlight(page, box):
    annotation = page.add_highlight_annot(box)
    annotation.set_colors(stroke=BLACK)
    annotation.set_info(content="$7,250,000")
    annotation.update()


REDACTIONS = {
    "box": lambda page, box: page.draw_rect(box, color=None, fill=BLACK),
    "red box": lambda page, box: page.draw_rect(box, color=None, fill=(0.8, 0, 0)),
    "marker": lambda page, box: page.draw_line((box.x0, 106), (box.x1, 106), width=12),
    "picture": lambda page, box: page.insert_image(box, pixmap=plain_picture(0), keep_proportion=False),
    "behind": lambda page, box: page.draw_rect(box, color=None, fill=BLACK, overlay=False),
    "square annotation": lambda page, box: shape(page, box, BLACK),
    "black highlight": black_highlight,
    "redact annotation": lambda page, box: page.add_redact_annot(box).set_info(content="$7,250,000"),
}


@pytest.mark.parametrize("rotation", [0, 90])
@pytest.mark.parametrize("how", REDACTIONS)
def test_redacted_words_are_kept_nowhere(how, rotation):
    pdf = contract([PRICE, LAW])
    page = pdf[0]
    REDACTIONS[how](page, page.search_for("$7,250,000")[0])
    page.set_rotation(rotation)
    document = load(dump(read(pdf)))
    assert flat(document) == f"The price is [redacted] for each year. {LAW}"
    assert "250" not in repr(document)
    [warning] = document.warnings
    assert warning.startswith("Page 1 has words that are blacked out")
    assert not document.unread
    assert [(each.text, each.reason) for each in unseen_text(page)] == [("$7,250,000", "redacted")]


@pytest.mark.parametrize("how", ["square annotation", "black highlight", "redact annotation"])
def test_ocr_does_not_read_under_an_annotation(how):
    pdf = contract([PRICE, LAW])
    scan = scanned(pdf)
    REDACTIONS[how](scan[0], pdf[0].search_for("$7,250,000")[0])
    document = read(scan)
    assert "The price is [redacted] for each year." in document.text
    assert "250" not in repr(document)


def test_a_redacted_field_is_not_read():
    pdf = contract(["The price is", LAW])
    field(pdf[0], pymupdf.PDF_WIDGET_TYPE_TEXT, (134, 99, 200, 114), "$7,250,000")
    pdf[0].add_redact_annot((133, 98, 201, 115))
    assert flat(read(pdf)) == f"The price is [redacted] {LAW}"


def test_alternative_text_does_not_bring_redacted_words_back():
    pdf = contract([PRICE, LAW])
    page = pdf[0]
    stream = page.get_contents()[0]
    marked = f"/Span<</ActualText({PRICE})>>BDC ".encode() + pdf.xref_stream(stream) + b" EMC"
    REDACTIONS["box"](page, page.search_for("$7,250,000")[0])
    pdf.update_stream(stream, marked)
    assert flat(read(pdf)) == f"The price is [redacted] for each year. {LAW}"


@pytest.mark.parametrize("how", ["box", "picture", "annotation"])
def test_words_typed_over_a_white_out_replace_those_under_it(how):
    pdf = contract([PRICE, LAW])
    page = pdf[0]
    box = page.search_for("$7,250,000")[0]
    if how == "annotation":
        page.add_freetext_annot(
            (box.x0, box.y0 + 1, box.x1 + 1, box.y1), "$1,250,000", fontsize=10, fill_color=WHITE
        )
    else:
        if how == "box":
            page.draw_rect(box, color=None, fill=WHITE)
        else:
            page.insert_image(box, pixmap=plain_picture(255), keep_proportion=False)
        page.insert_text((box.x0, 110), "$1,250,000")
    document = read(pdf)
    assert flat(document) == f"The price is $1,250,000 for each year. {LAW}"
    assert asides(document, "hidden") == ["$7,250,000"]
    assert "cannot be seen" in document.warnings[0]


def clipped(page):
    page.insert_text((72, 300), SECRET)
    stream = page.get_contents()[-1]
    page.parent.update_stream(stream, b"q 0 0 10 10 re W n " + page.parent.xref_stream(stream) + b" Q")


def on_own_colour(page):
    page.draw_rect((60, 280, 400, 310), color=None, fill=(1, 1, 0.6))
    page.insert_text((72, 300), SECRET, color=(1, 1, 0.6))


def on_a_band_that_is_not_drawn(how):
    def make(page):
        page.draw_rect((60, 280, 400, 310), color=None, fill=BLACK, fill_opacity=0 if how == "clear" else 1)
        if how == "clipped":
            stream = page.get_contents()[-1]
            page.parent.update_stream(stream, b"q 0 0 9 9 re W n " + page.parent.xref_stream(stream) + b" Q")
        elif how == "painted over":
            page.draw_rect((60, 280, 400, 310), color=None, fill=WHITE)
        page.insert_text((72, 300), SECRET, color=WHITE)

    return make


HIDDEN = {
    **{
        f"white on a {how} band": on_a_band_that_is_not_drawn(how)
        for how in ("clear", "clipped", "painted over")
    },
    "white": lambda page: page.insert_text((72, 300), SECRET, color=WHITE),
    "nearly white": lambda page: page.insert_text((72, 300), SECRET, color=(0.97, 0.97, 0.97)),
    "white behind other words": lambda page: page.insert_text((72, 110), SECRET, color=WHITE, overlay=False),
    "its background's colour": on_own_colour,
    "render mode": lambda page: page.insert_text((72, 300), SECRET, render_mode=3),
    "render mode over other words": lambda page: page.insert_text((72, 110), SECRET, render_mode=3),
    "transparent": lambda page: page.insert_text((72, 300), SECRET, fill_opacity=0),
    "microscopic": lambda page: page.insert_text((72, 300), SECRET, fontsize=0.8),
    "clipped": clipped,
    "off the page": lambda page: page.insert_text((700, 300), SECRET),
    "layer": lambda page: page.insert_text((72, 300), SECRET, oc=page.parent.add_ocg("Old", on=False)),
    "typed on in white": lambda page: page.add_freetext_annot((72, 290, 400, 310), SECRET, text_color=WHITE),
}


@pytest.mark.parametrize("how", HIDDEN)
def test_invisible_words_are_set_apart_with_a_warning(how):
    pdf = contract([TERM], [CAP, LAW])
    HIDDEN[how](pdf[1])
    document = read(pdf)
    assert flat(document) == f"{TERM} {CAP} {LAW}"
    assert asides(document, "hidden") == [SECRET]
    [warning] = document.warnings
    assert warning.startswith("Page 2 has words that cannot be seen")


def on_dark_band(page):
    page.draw_rect((60, 280, 400, 310), color=None, fill=(0, 0, 0.3))
    page.insert_text((72, 300), SECRET, color=WHITE)


def under(paint):
    def make(page):
        page.insert_text((72, 300), SECRET)
        paint(page, pymupdf.Rect(60, 280, 400, 310))

    return make


def with_shadow(page):
    page.insert_text((72, 300), SECRET, color=WHITE)
    page.insert_text((72, 300), SECRET)


SEEN = {
    "white on a dark band": on_dark_band,
    "white on a picture": lambda page: (
        page.insert_image((60, 280, 400, 310), pixmap=plain_picture(40), keep_proportion=False),
        page.insert_text((72, 300), SECRET, color=WHITE),
    ),
    "pale grey": lambda page: page.insert_text((72, 300), SECRET, color=(0.82, 0.82, 0.82)),
    "outlined": lambda page: page.insert_text((72, 300), SECRET, render_mode=2, fill=WHITE, color=BLACK),
    "over a white copy": with_shadow,
    "under a tint": under(
        lambda page, box: page.draw_rect(box, color=None, fill=(1, 1, 0), fill_opacity=0.4)
    ),
    "under a highlight": under(lambda page, box: page.add_highlight_annot(box)),
    "in a frame": under(lambda page, box: page.add_rect_annot(box)),
    "under a clear picture": under(
        lambda page, box: page.insert_image(box, pixmap=plain_picture(0, 30), keep_proportion=False)
    ),
}


@pytest.mark.parametrize("how", SEEN)
def test_words_that_can_be_seen_are_read(how):
    pdf = contract([CAP])
    SEEN[how](pdf[0])
    document = read(pdf)
    assert flat(document) == f"{CAP} {SECRET}"
    assert not document.warnings


def test_words_struck_by_an_annotation_are_deleted():
    pdf = contract([PRICE, LAW])
    page = pdf[0]
    page.add_strikeout_annot(page.search_for("for each year"))
    document = read(pdf)
    assert flat(document) == f"The price is $7,250,000 . {LAW}"
    assert asides(document, "deleted") == ["for each year"]
    assert "struck out" in document.warnings[0]
    assert not unseen_text(page)


def scan_with_layer(paragraphs, layer, under_picture=False):
    scan, y = scanned(contract(paragraphs)), 110
    for paragraph in layer:
        y = write(scan[0], paragraph, y=y, **({"overlay": False} if under_picture else {"render_mode": 3}))
    return scan


@pytest.mark.parametrize("under_picture", [False, True])
@pytest.mark.parametrize("paragraphs", [[PRICE], [CAP, LAW, TERM]], ids=["short", "long"])
def test_the_text_layer_of_a_scan_is_read(paragraphs, under_picture):
    scan = scan_with_layer(paragraphs, paragraphs, under_picture)
    document = read(scan)
    assert sorted(flat(document).split()) == sorted(" ".join(paragraphs).split())
    assert (document.pages[0].state, document.warnings) == ("text", ())


def test_a_text_layer_holds_only_what_its_scan_shows():
    pdf = contract([PRICE, CAP, LAW])
    box = pdf[0].search_for("$7,250,000")[0]
    REDACTIONS["box"](pdf[0], box)
    scan, y = scanned(pdf), 110
    for paragraph in (PRICE, CAP, LAW, SECRET):
        y = write(scan[0], paragraph, y=y, render_mode=3)
    document = read(scan)
    assert flat(document) == f"The price is [redacted] for each year. {CAP} {LAW}"
    assert asides(document, "hidden") == [SECRET]
    assert box_of(document, "[redacted]").intersects(box)


@pytest.mark.parametrize(
    ("shown", "layer", "under_picture"), [([CAP], [SECRET], False), ([CAP, LAW], [TERM, TERM], True)]
)
def test_a_picture_of_other_words_wins(shown, layer, under_picture):
    document = read(scan_with_layer(shown, layer, under_picture))
    assert flat(document) == " ".join(shown)
    assert "cannot be seen" in document.warnings[0]
