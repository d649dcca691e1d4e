from datetime import date

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from reviewer.answers.answer import Party
from reviewer.cascade.findings import HIGHEST_RECALL, LOWEST_RECALL
from reviewer.gui.window.acting_for import recurring_parties
from tests.gui.lawyer import words_in


def test_the_slider_adds_marks_and_says_how_many_clauses_there_are_to_read(reviewing):
    recall, seen = reviewing.window.top_bar.recall, []
    for setting in (LOWEST_RECALL, HIGHEST_RECALL):
        recall.slider.setValue(setting)
        clauses = len(reviewing.review_state.listing.clauses)
        assert recall.count.text().startswith(f"{clauses} clause")
        seen.append((clauses, set(reviewing.painted)))
    assert seen[0][0] < seen[1][0] and seen[0][1] < seen[1][1]
    assert "missed" in recall.toolTip() and "missed" not in words_in(reviewing.window.top_bar)


def test_a_name_in_the_margin_picks_its_clause_and_shows_its_state(reviewing):
    area = reviewing.window.view.area

    def placed():
        area.viewport().repaint()
        return next(each for each in area.placed_names if each.name.text == "Cap On Liability")

    reviewing.go_to("Cap On Liability")
    reviewing.review_state.choose(None, reveal=False)
    QTest.mouseClick(area.viewport(), Qt.MouseButton.LeftButton, pos=placed().box.center().toPoint())
    clause = reviewing.review_state.clause
    assert reviewing.review_state.highlight.clause == "Cap On Liability"
    assert area.overlay.extent == (clause.start, clause.end)
    reviewing.press("F")
    area.reveal(clause.start, clause.end)
    assert placed().name.state == "flagged"


def test_parties_are_suggested_by_how_many_contracts_they_are_in():
    contracts = [
        [Party("ACME INC"), Party("Birch Ltd"), Party("Birch Ltd.")],
        [Party("Cedar LLC"), Party("Acme, Inc.")],
    ]
    assert recurring_parties(contracts) == [("Acme, Inc.", 2), ("Birch Ltd.", 1), ("Cedar LLC", 1)]


def test_we_act_for_saves_the_names_and_the_date_as_one_step(reviewing):
    button, review = reviewing.window.top_bar.acting_for, reviewing.review_state.review
    button.click()
    dialog = reviewing.dialog()
    assert dialog.client.currentText() == ""  # One contract cannot say which side is ours.
    dialog.client.setEditText("Smith & Sons")
    dialog.other_names.setPlainText("Smith Holdings\n\n")
    dialog.as_of.setText("3/4/2027")
    dialog.accept()
    assert dialog.objection.isVisible() and not review.setup.acting_for
    dialog.as_of.setText("3 April 2027")
    dialog.accept()
    reviewing.wait(lambda: button.text() == "We act for: Smith && Sons")
    assert review.setup.acting_for == ("Smith & Sons", "Smith Holdings")
    assert review.setup.as_of == date(2027, 4, 3)
    reviewing.press("Ctrl+Z")
    assert (review.setup.acting_for, review.setup.as_of) == ((), None)


def test_typing_in_the_search_box_shows_results_from_any_page_and_escape_leaves(reviewing):
    window = reviewing.window
    reviewing.press("Ctrl+2")
    window.search.field.setFocus()
    reviewing.type("Delaware")
    reviewing.wait(lambda: window.search.results)
    assert window.search.isVisible() and window.search.field.text() == "Delaware"
    reviewing.press("Escape")
    assert window.files.isVisible() and window.clauses.list.hasFocus()
