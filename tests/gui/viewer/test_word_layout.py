import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from PySide6.QtCore import QPointF
from PySide6.QtGui import QColor, QPalette

from reviewer.documents.document import Aside, Document
from reviewer.documents.flow import Cell, Paragraph, Table
from reviewer.documents.read import read_document
from reviewer.gui.viewer.colours import DARK, LIGHT, wash
from reviewer.gui.viewer.highlights import PageMark
from reviewer.gui.viewer.layout.flow_sheet import FlowSheet
from reviewer.gui.viewer.layout.typeset import Type
from reviewer.gui.viewer.view import TRACKED


def paragraphs(*texts, **options):
    starts = np.cumsum([0, *(len(text) + 2 for text in texts)]).tolist()
    return "\n\n".join(texts), [
        Paragraph(at, at + len(text), **options) for at, text in zip(starts, texts, strict=False)
    ]


def words_set(sheet):
    slabs = (sheet.slab(index) for index in range(len(sheet)))
    return [each.layout.text() for slab in slabs for each in slab.drawings if isinstance(each, Type)]


def test_a_highlight_sits_on_its_words_after_emoji_note_marks_and_deleted_words(screen):
    text, blocks = paragraphs("Fees 😀😀😀 𠀀𠀀 are capped at ninety dollars a month.")
    start, end = text.index("ninety"), text.index(" a month")
    asides = (
        Aside("note", "¹ Before tax.", 4, 4),
        Aside("deleted", "not 😀 ", text.index("capped"), text.index("capped")),
        Aside("inserted", "ninety dollars", start, end),
    )
    screen.show(Document("docx", text, blocks=tuple(blocks), asides=asides))
    screen.view.commands.show_changes.trigger()
    screen.view.set_highlights([PageMark(1, start, end)])
    pixels = screen.pixels()
    green = np.flatnonzero(((pixels[..., 1] > pixels[..., 0] + 50) & (pixels[..., 2] < 90)).any(axis=0))
    washed = np.flatnonzero(screen.where(wash("undecided", dark=False)).any(axis=0))
    assert abs(green[0] - washed[0]) <= 3 and abs(green[-1] - washed[-1]) <= 3


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.text("abW.😀𠀀", min_size=1, max_size=12), min_size=1, max_size=40), st.data())
def test_each_character_is_found_under_its_own_box(qapp, words, data):
    text, blocks = paragraphs(" ".join(words), indent=40, first_line=-20)
    points = data.draw(st.lists(st.integers(0, len(text)), max_size=3))
    asides = tuple(Aside("deleted", "gone 😀", at, at) for at in points)
    sheet = FlowSheet(Document("docx", text, blocks=tuple(blocks), asides=asides), LIGHT, changes=True)
    for offset in (offset for offset, character in enumerate(text) if character != " "):
        (box,) = sheet.boxes(offset, offset + 1, range(len(sheet)))
        assert sheet.character_at(box.center()) == offset


def test_tracked_changes_are_announced_and_shown_only_when_asked(screen):
    text, blocks = paragraphs("The term is two years.")
    screen.show(Document("docx", text, blocks=tuple(blocks), asides=(Aside("deleted", "ten ", 12, 12),)))
    assert screen.view.notice.label.text() == TRACKED
    assert words_set(screen.area.sheet) == [text]
    screen.view.commands.show_changes.trigger()
    assert words_set(screen.area.sheet) == ["The term is ten two years."]


def test_what_is_not_contract_text_is_set_apart_and_cannot_be_selected(screen):
    text, blocks = paragraphs("First clause.", "Second clause.")
    asides = (
        Aside("footer", "Draft 3"),
        Aside("header", "Confidential"),
        Aside("comment", "<b>Too low</b>", 0, 5, "Ana"),
        Aside("hidden", "Walk away at 5", 20, 20),
        Aside("note", "¹ As <i>amended</i>.", 13, 13),
    )
    screen.show(Document("docx", text, blocks=tuple(blocks), asides=asides))
    assert words_set(screen.area.sheet) == [
        "Header  Confidential",
        "First clause.¹",
        "Comment by Ana  <b>Too low</b>",
        "Second clause.",
        "Hidden text, not reviewed  Walk away at 5",
        "Footer  Draft 3",
    ]
    first, second = screen.area.boxes(0, len(text))
    assert "As &lt;i&gt;amended" in screen.area.tip_at(QPointF(first.right(), first.center().y()))
    assert (
        screen.area.sheet.character_at(screen.area.to_sheet((first.center() + second.center()) / 2)) is None
    )


def test_merged_and_nested_cells_sit_where_they_belong(screen):
    text, (wide, tall, left, right, last) = paragraphs("Charges", "Tall " * 60, "Left", "Right", "Last")
    inner = Table((Cell(0, 0, (left,)), Cell(0, 1, (right,))))
    cells = (
        Cell(0, 0, (wide,), columns=2),
        Cell(1, 0, (tall,), rows=2),
        Cell(1, 1, (inner,)),
        Cell(2, 1, (last,)),
    )
    screen.show(Document("docx", text, blocks=(Table(cells, (1, 2)),)))
    wide, tall, left, right, last = (
        screen.area.boxes(p.start, p.end) for p in (wide, tall, left, right, last)
    )
    assert wide[0].bottom() < tall[0].top()
    assert max(box.right() for box in tall) < last[0].left() < left[0].left() < right[0].left()
    assert left[0].top() == right[0].top() and left[0].bottom() < last[0].top() < tall[-1].top()


@pytest.mark.parametrize("shape", ["paragraphs", "one paragraph", "one cell", "merged down"])
def test_a_long_document_is_laid_out_only_near_the_view(screen, shape):
    text, blocks = paragraphs(*[f"Clause {number} binds both of the parties." for number in range(5000)])
    if shape == "one paragraph":
        text = text.replace("\n", " ")
        blocks = [Paragraph(0, len(text))]
    elif shape == "one cell":
        blocks = [Table((Cell(0, 0, tuple(blocks)),))]
    elif shape == "merged down":
        cells = (Cell(row, 1, (block,)) for row, block in enumerate(blocks))
        blocks = [Table((Cell(0, 0, (), rows=5000), *cells))]
    screen.show(Document("docx", text, blocks=tuple(blocks)), position=text.index("Clause 4000 "))
    assert screen.sees("Clause 4000 ")
    assert sum(len(slab.lines) for slab in screen.area.sheet._slabs.values()) < 300


def test_scrolling_back_through_text_not_yet_laid_out_skips_nothing(screen, contract):
    screen.show(read_document(contract.encode(), "a.txt"), position=contract.index("30. Meet"))
    bar = screen.area.verticalScrollBar()
    while bar.value() > 400:
        offset = screen.view.position()
        before = screen.area.boxes(offset, offset + 1)[0].top()
        bar.setValue(bar.value() - 300)
        assert screen.area.boxes(offset, offset + 1)[0].top() - before == pytest.approx(300, abs=1)
    bar.setValue(bar.maximum())
    assert screen.sees("fraud") and bar.value() == bar.maximum()


def test_the_paper_follows_a_change_to_a_dark_palette(screen, contract):
    screen.show_text(contract)
    screen.view.set_highlights([PageMark(1, *screen.span("Liability is limited"))])
    screen.view.setPalette(QPalette(QColor("#333333"), QColor("#222222")))
    assert screen.where(DARK.fill).mean() > 0.5
    box = screen.area.boxes(*screen.span("Liability is limited"))[0].toRect()
    inside = screen.pixels()[box.top() : box.bottom(), box.left() : box.right()].mean(axis=2)
    assert np.median(inside) < 90 and inside.max() > 180  # Light words on a dark wash.


def test_a_document_with_no_text_says_so(screen):
    screen.show(Document("docx", "", unread=True))
    screen.view.commands.select_with_keys.trigger()
    assert words_set(screen.area.sheet) == ["There is no text to show.  "]


def test_every_word_of_real_word_files_has_a_place_on_the_sheet(qapp, data):
    paths = [path for path in sorted(data.glob("*/*.docx")) if "password" not in path.name]
    assert paths
    for path in paths:
        document = read_document(path.read_bytes(), path.name)
        sheet = FlowSheet(document, LIGHT, changes=True)
        lines = [line for _, line in sheet.lines_from(0)]
        placed = "".join(document.text[line.start : line.end] for line in lines)
        assert "".join(placed.split()) == "".join(document.text.split()), path.name
        assert all(line.box.left() >= 0 and line.box.right() <= sheet.width for line in lines), path.name
