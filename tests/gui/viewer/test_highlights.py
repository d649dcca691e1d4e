import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from PySide6.QtCore import QPoint, QPointF, QRectF, Qt
from PySide6.QtWidgets import QLabel

from reviewer.gui.viewer.colours import strong, wash
from reviewer.gui.viewer.highlights import RANK, PageMark, badge_picture, stretches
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


def test_clicks_go_round_the_highlights_on_the_same_words(screen, qtbot, contract):
    screen.show_text(contract)
    screen.view.set_highlights(
        [
            PageMark("long", *screen.span("Liability is limited to"), label="Cap <1>"),
            PageMark("short", *screen.span("limited"), "flagged", "Exclusion"),
        ]
    )
    clicked = []
    screen.view.highlight_clicked.connect(lambda key: (clicked.append(key), screen.view.set_current(key)))
    for _ in range(3):
        qtbot.mouseClick(screen.area.viewport(), LEFT, pos=screen.point("limited"))
    assert clicked == ["short", "long", "short"]
    assert "Exclusion<br>Cap &lt;1&gt;" in screen.area.tip_at(QPointF(screen.point("limited")))


def test_the_current_highlight_is_shown_outlined_with_the_bar_clear_of_its_words(screen, qtbot, contract):
    screen.show_text(contract)
    bar = QLabel("Cap on Liability   Accept   Reject")
    screen.view.set_action_bar(bar)
    start, end = screen.span("20. Meetings")[0], screen.span("Item 21 ends")[1]
    screen.view.set_highlights([PageMark(1, start, end)])
    assert bar.isHidden()
    screen.area.reveal(start, end)
    plain = screen.where(strong("undecided", dark=False)).sum()
    screen.view.set_current(1)
    assert screen.where(strong("undecided", dark=False)).sum() > 2 * plain
    for zoom in (None, 0.5, 1.75):
        screen.view.zoom = zoom
        screen.view.set_current(1)
        boxes = screen.area.boxes(start, end)
        assert bar.isVisible() and screen.area.viewport().rect().contains(bar.geometry())
        assert not any(box.intersects(QRectF(bar.geometry())) for box in boxes)
        assert any(box.adjusted(-60, -40, 60, 40).intersects(QRectF(bar.geometry())) for box in boxes)
    qtbot.mouseClick(screen.area.viewport(), LEFT, pos=QPoint(300, 5))
    assert bar.isHidden()
    screen.view.set_current(1)
    screen.area.verticalScrollBar().setValue(0)
    assert bar.isHidden()


def test_the_strip_maps_highlights_and_goes_to_the_one_clicked(screen, qtbot, contract):
    screen.show_text(contract)
    screen.view.set_highlights([PageMark("far", *screen.span("Item 30 ends"), "accepted")])
    green = (screen.pixels(screen.view.strip) == strong("accepted", dark=False).getRgb()[:3]).all(axis=2)
    row = int(np.nonzero(green)[0].mean())
    assert 0.65 < row / screen.view.strip.height() < 0.85
    with qtbot.waitSignal(screen.view.highlight_clicked) as signal:
        qtbot.mouseClick(screen.view.strip, LEFT, pos=QPoint(8, row))
    assert signal.args == ["far"] and screen.sees("Item 30 ends")


def test_the_outline_marks_sections_with_no_highlight_and_goes_to_them(
    screen, qtbot, qtmodeltester, contract
):
    outline = Outline(screen.view)
    qtbot.addWidget(outline)
    screen.show_text(contract)
    model = outline.model()
    assert model.index(0, 1).data() is None  # Nothing has been looked for yet.
    screen.view.set_highlights([PageMark(1, *screen.span("Liability is limited"))])
    qtmodeltester.check(model)
    rows = [(model.index(row, 0).data(), model.index(row, 1).data()) for row in range(2)]
    assert rows == [("1 Definitions", "none"), ("2 Liability", "1")]
    assert model.index(0, 0, model.index(1, 0)).data().startswith("2.1 Liability is")
    outline.activated.emit(model.index(39, 0))
    assert screen.sees("40. Exceptions")
