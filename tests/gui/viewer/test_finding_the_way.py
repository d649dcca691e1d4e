from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QShortcut

from reviewer.documents.document import Aside
from reviewer.gui.viewer.colours import wash
from reviewer.gui.viewer.search import Folded

LEFT, Key = Qt.MouseButton.LeftButton, Qt.Key
SHIFT, CONTROL = Qt.KeyboardModifier.ShiftModifier, Qt.KeyboardModifier.ControlModifier


@pytest.mark.parametrize(
    ("query", "words"),
    [
        ("confidential", "CONﬁDENTIAL"),
        ('buyer\'s "fee"', "Buyer’s “Fee”"),
        ("net  30 days", "net\u00a030\n\ndays"),
        ("indemnify", "in\u00addem\u200bnify"),
        ("non-compete", "non‑compete"),
        ("societe strasse", "Société Straße"),
        ("(a) [*]", "(a) [*]"),
    ],
)
def test_words_are_found_however_they_were_typed(query, words):
    text = f"😀 ﬃ İ  Before {words} after."
    matches = Folded(text).find(query)
    assert [text[slice(*matches.span(i))] for i in range(len(matches))] == [words]


@given(st.text("aAﬁß😀’ \n\u00ad", max_size=30), st.text("aAﬁß😀’ \n\u00ad", max_size=30))
def test_a_match_has_the_offsets_of_the_original(before, after):
    assert Folded(f"{before}Cap{after}").find("cap").span(0) == (len(before), len(before) + 3)


def test_the_find_bar_counts_steps_and_leaves_the_match_selected(screen, qtbot, contract):
    screen.show_text(contract)
    stolen = []
    for key in (Key.Key_Return, Key.Key_Escape, Key.Key_I):
        QShortcut(key, screen.view).activated.connect(lambda: stolen.append(True))
    bar = screen.view.find_bar
    qtbot.keyClick(screen.area, Key.Key_F, CONTROL)
    qtbot.keyClicks(bar.field, "LIMIT")
    screen.settle()
    assert bar.count.text() == "1 of 2" and screen.where(wash("match", dark=False)).any()
    qtbot.keyClick(bar.field, Key.Key_Return)
    assert bar.count.text() == "2 of 2" and screen.sees("limits liability")
    qtbot.keyClick(bar.field, Key.Key_F3)
    assert bar.count.text() == "1 of 2"
    qtbot.keyClick(bar.field, Key.Key_Return, SHIFT)
    qtbot.keyClick(bar.field, Key.Key_Escape)
    assert screen.view.selection()[0] == contract.index("limits") and screen.area.hasFocus()
    assert not stolen and not screen.where(wash("match", dark=False)).any()


def test_find_goes_on_to_headers_footers_and_comments_but_not_hidden_words(screen, contract):
    at = contract.index("Item 20")
    asides = [Aside(kind, "No FRAUD here") for kind in ("header", "hidden", "footer")]
    asides.append(Aside("comment", "Is this fraud?", at, at + 7, "Kim"))
    screen.show(replace(screen.show_text(contract), asides=tuple(asides)))
    bar = screen.view.find_bar
    bar.summon()
    bar.field.setText("fraud")
    screen.settle()
    assert bar.count.text() == "1 of 4"
    for count, near in [
        ("2 of 4 · Header", "Definitions"),
        ("3 of 4 · Footer", "Nothing limits"),
        ("4 of 4 · Comment, § 20.1", "Item 20"),
    ]:
        bar.step(1)
        assert bar.count.text() == count
        assert screen.sees(near)


def test_matches_from_one_document_never_land_on_the_next(screen, contract):
    first = screen.show_text(contract)
    second = screen.show_text("Nothing of note.")
    screen.show(first)
    screen.view.commands.find.trigger()
    screen.view.find_bar.field.setText("parties")
    screen.show(second)
    assert screen.view.find_bar.count.text() == "Not found"


def test_a_defined_term_shows_its_definition_as_plain_text(screen, contract):
    screen.show_text(contract)
    tip = screen.area.tip_at(QPointF(screen.point("General Cap,")))
    assert "means &lt;b&gt;one million&lt;/b&gt; dollars" in tip


def test_a_click_follows_a_reference_and_back_returns(screen, qtbot, contract):
    screen.show_text(contract)
    qtbot.mouseClick(screen.area.viewport(), LEFT, pos=screen.point("Section 40.1"))
    assert screen.sees("Nothing limits") and not screen.sees("Section 40.1")
    qtbot.keyClick(screen.area, Key.Key_Left, Qt.KeyboardModifier.AltModifier)
    assert screen.sees("Section 40.1") and not screen.view.commands.back.isEnabled()


def test_the_keyboard_reaches_terms_and_references(screen, qtbot, contract):
    screen.show_text(contract)
    qtbot.keyClick(screen.area, Key.Key_L, CONTROL)
    assert screen.selected() == "General Cap"
    assert screen.view.peek.isVisible() and "one million" in screen.view.peek.text()
    qtbot.keyClick(screen.area, Key.Key_L, CONTROL)
    qtbot.keyClick(screen.area, Key.Key_Return)
    assert screen.sees("Nothing limits") and screen.view.peek.isHidden()
    qtbot.keyClick(screen.area, Key.Key_Backspace)
    assert screen.selected() == "Section 40.1" and screen.sees("Section 40.1")


def test_the_place_survives_zooming_resizing_and_reopening(screen, qtbot, contract):
    document = screen.show_text(contract)
    with qtbot.waitSignal(screen.view.position_changed) as signal:
        screen.area.verticalScrollBar().setValue(1500)
    (position,) = signal.args
    assert position > 0
    screen.view.commands.zoom_in.trigger()
    screen.view.resize(500, 500)
    screen.view.commands.fit_width.trigger()
    screen.settle()
    assert screen.view.position() == position
    screen.view.clear()
    screen.show(document, position=position)
    assert screen.view.position() == position
    screen.show(document, position=10**9)
    assert screen.sees("fraud")
