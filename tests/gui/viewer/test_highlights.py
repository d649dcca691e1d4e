from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PySide6.QtCore import QPoint, QPointF, Qt

from reviewer.gui.viewer.colours import strong, wash
from reviewer.gui.viewer.highlights import RANK, MarginLabel, PageMark, badge_picture, stretches
from reviewer.gui.viewer.outline import Outline

LEFT = Qt.MouseButton.LeftButton


@given(st.lists(st.tuples(st.integers(0, 30), st.integers(1, 10), st.sampled_from(list(RANK))), max_size=8))
def test_each_character_is_washed_once_in_its_most_pressing_state(rows):
    highlights = [
        PageMark(key, start, start + length, state) for key, (start, length, state) in enumerate(rows)
    ]
    washed = [(at, state) for start, end, state in stretches(highlights) for at in range(start, end)]
    over = {at: [each.state for each in highlights if each.start <= at < each.end] for at in range(41)}
    assert washed == [(at, min(states, key=RANK.get)) for at, states in over.items() if states]


def test_states_differ_in_shape_and_not_only_in_colour(qapp):
    def shape(state):
        image = badge_picture(state, dark=False, size=16).toImage()
        return np.array([image.pixelColor(x, y).alpha() > 127 for x in range(16) for y in range(16)])

    assert all((shape(one) != shape(two)).sum() > 20 for one in RANK for two in RANK if one != two)


def test_many_overlapping_highlights_are_no_darker_than_one(screen, contract):
    screen.show_text(contract)
    start, end = screen.span("Liability is limited to the General Cap")
    screen.view.set_highlights([PageMark(0, start, end)])
    alone = screen.where(wash("undecided", dark=False)).sum()
    screen.view.set_highlights([PageMark(key, start + key // 3 * 10, end) for key in range(6)])
    assert screen.where(wash("undecided", dark=False)).sum() > 0.95 * alone > 0


def test_a_click_picks_the_likeliest_type_on_those_words_or_else_the_clause(screen, qtbot, contract):
    screen.show_text(contract)
    clause = screen.span("2.1 Liability is limited to the General Cap, except")
    screen.view.set_highlights(
        [
            PageMark("likely", *screen.span("Liability is limited to"), label="Cap <1>", score=0.9),
            PageMark("long shot", *screen.span("limited"), label="Exclusion", faint=True, score=0.1),
        ],
        [MarginLabel("clause", *clause, "Cap")],
    )
    clicked = []
    screen.view.highlight_clicked.connect(lambda key: (clicked.append(key), screen.view.set_current(key)))
    for words in ("limited", "limited", "except"):
        qtbot.mouseClick(screen.area.viewport(), LEFT, pos=screen.point(words))
    assert clicked == ["likely", "likely", "clause"]
    assert "Cap &lt;1&gt;<br>Exclusion" in screen.area.tip_at(QPointF(screen.point("limited")))


def test_faint_words_are_underlined_and_take_colour_only_while_current(screen, contract):
    screen.show_text(contract)
    bare = screen.pixels()
    screen.view.set_highlights([PageMark(1, *screen.span("Liability is limited"), faint=True)])
    assert 1 <= (screen.pixels() != bare).any(axis=(1, 2)).sum() <= 2  # Rows of pixels.
    screen.view.set_current(1, extent=screen.span("2.1 Liability is limited to the General Cap, except"))
    coloured = screen.pixels()
    x, y = screen.point("except").toTuple()
    assert screen.where(wash("extent", dark=False))[y, x - 15 : x + 15].any()
    x, y = screen.point("limited").toTuple()
    assert (coloured[y, x - 15 : x + 15, 2] <= wash("undecided", dark=False).blue()).all()


@pytest.mark.parametrize("kind", ["text", "pdf"])
@pytest.mark.parametrize("zoom", [None, 0.5, 1.25])
def test_margin_names_cover_neither_the_text_nor_one_another_and_none_is_lost(screen, kind, zoom):
    lines = [f"{number}. Supplier shall do thing number {number}." for number in range(1, 8)]
    screen.show_text("\n\n".join(lines)) if kind == "text" else screen.show_pdf(lines)
    screen.view.zoom = zoom
    screen.area.horizontalScrollBar().setValue(0)
    types = ("Unlimited/All-You-Can-Eat-License", "Competitive Restriction Exception", "Insurance")
    names = [
        MarginLabel((line, text), *screen.span(line), text, "accepted" if text == types[0] else "undecided")
        for line in lines
        for text in types
    ]
    screen.view.set_highlights([], names)
    screen.settle()
    placed, words = screen.area.placed_names, screen.area.boxes(0, len(screen.area.text))
    assert sorted(name.key for each in placed for name in (each.name, *each.left_out)) == sorted(
        name.key for name in names
    )
    assert all(each.lines[-1].endswith(f"+{len(each.left_out)}") for each in placed if each.left_out)
    assert not any(one.box.intersects(two.box) for one, two in combinations(placed, 2))
    assert all(0 <= each.box.left() < each.box.right() < box.left() for each in placed for box in words)


def test_a_quiet_name_can_be_clicked(screen, qtbot, contract):
    screen.show_text(contract)
    screen.view.set_highlights(
        [], [MarginLabel("meetings", *screen.span("3. Meetings"), "Notices", quiet=True)]
    )
    screen.settle()
    with qtbot.waitSignal(screen.view.highlight_clicked) as signal:
        qtbot.mouseClick(screen.area.viewport(), LEFT, pos=screen.area.placed_names[0].box.center().toPoint())
    assert signal.args == ["meetings"]


def test_the_strip_maps_highlights_and_goes_to_the_one_clicked(screen, qtbot, contract):
    screen.show_text(contract)
    screen.view.set_highlights([PageMark("far", *screen.span("Item 30 ends"), "accepted")])
    green = (screen.pixels(screen.view.strip) == strong("accepted", dark=False).getRgb()[:3]).all(axis=2)
    row = int(np.nonzero(green)[0].mean())
    assert 0.65 < row / screen.view.strip.height() < 0.85
    with qtbot.waitSignal(screen.view.highlight_clicked) as signal:
        qtbot.mouseClick(screen.view.strip, LEFT, pos=QPoint(8, row))
    assert signal.args == ["far"] and screen.sees("Item 30 ends")


def test_the_outline_names_the_types_in_each_section_and_goes_to_them(screen, qtbot, qtmodeltester, contract):
    outline = Outline(screen.view)
    qtbot.addWidget(outline)
    screen.show_text(contract)
    model = outline.model()
    span = screen.span("Liability is limited")
    screen.view.set_highlights(
        [], [MarginLabel(1, *span, "Notices", quiet=True), MarginLabel(2, *span, "Cap")]
    )
    qtmodeltester.check(model)
    rows = [(model.index(row, 0).data(), model.index(row, 1).data()) for row in range(2)]
    assert rows == [("1 Definitions", ""), ("2 Liability", "Cap, Notices")]
    assert model.index(0, 0, model.index(1, 0)).data().startswith("2.1 Liability is")
    outline.activated.emit(model.index(39, 0))
    assert screen.sees("40. Exceptions")
