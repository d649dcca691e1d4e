"""Correcting the parties in the window."""

from reviewer.answers.answer import Party
from reviewer.gui.document.pane_widgets import LinkLabel
from reviewer.matter.answering.answer_edits import correct_parties
from tests.gui.lawyer import button_in, words_in

LARKFIELD, ORRIN = "Larkfield Instruments, Inc.", "Orrin Valley Medical Ltd."


def names(lawyer):
    return [party.name for party in lawyer.review_state.listing.summary.parties]


def capped_for(lawyer):
    return lawyer.answers["liability_capped_for"][0]


def test_a_party_is_renamed_added_and_removed_in_one_step_that_can_be_undone(reviewing):
    before = capped_for(reviewing)
    reviewing.press("Shift+P")
    dialog = reviewing.dialog()
    dialog.rows[0].name.setText("Larkfield Holdings LLC")
    button_in(dialog.rows[1].widget, "Remove").click()
    button_in(dialog, "Add a party").click()
    reviewing.type("Tarn Ltd")
    reviewing.press("Tab")
    reviewing.type("Tarn; Customer")
    reviewing.press("Return")
    reviewing.wait(lambda: "Larkfield Holdings LLC" in str(capped_for(reviewing)))
    assert names(reviewing) == ["Larkfield Holdings LLC", "Tarn Ltd"]
    assert "Tarn Ltd (Customer)" in reviewing.summary
    reviewing.press("Ctrl+Z")
    reviewing.wait(lambda: names(reviewing) == [LARKFIELD, ORRIN])
    assert capped_for(reviewing) == before


def test_a_name_given_twice_keeps_the_dialog_open_and_says_why(reviewing):
    reviewing.press("Shift+P")
    dialog = reviewing.dialog()
    dialog.rows[1].name.setText(LARKFIELD)
    reviewing.press("Return")
    assert dialog.isVisible() and "listed twice" in dialog.problem.text()
    dialog.reject()
    assert names(reviewing) == [LARKFIELD, ORRIN]


def test_a_long_list_of_parties_is_shown_whole_on_a_click(reviewing):
    state, summary = reviewing.review_state, reviewing.window.clauses.summary
    parties = [Party(f"Lender {number}") for number in range(12)]
    state.review.edit(state.file_id, correct_parties, parties, {})
    reviewing.wait(lambda: "Show all 12 parties" in words_in(summary))
    assert "Lender 9" in words_in(summary) and "Lender 11" not in words_in(summary)
    [link] = [
        each for each in summary.findChildren(LinkLabel) if each.isVisible() and "all 12" in each.text()
    ]
    link.mousePressEvent(None)
    assert "Lender 11" in words_in(summary)
