"""Positions in the window: verdicts, overruling, the grid, the editor, and playbooks across matters."""

import pytest

from reviewer.answers.playbook import Playbook
from reviewer.answers.positions.position import Position
from reviewer.app.matters.playbook_files import delete_playbook, save_playbook
from reviewer.app.scanning.batch import Scanned
from reviewer.app.scanning.scan_output import record, scan_result
from reviewer.matter.answering import answer_edits
from reviewer.matter.grid import build_grid
from reviewer.matter.setup import MatterSetup
from reviewer.matter.storage.playbook_library import kept_playbooks, named_playbook
from tests.gui.lawyer import button_in, rows_of, words_in

POSITIONS = (
    Position("cap", "Cap On Liability", "present"),
    Position("gag", "Non-Disparagement", "absent"),
    Position("control", "Change Of Control", "absent"),
    Position("royalty", "Revenue/Profit Sharing", "absent", importance="minor"),
    Position("law", "governing_law", "one of", ("New York",), "essential", note="Ask the board first."),
)
OURS = Playbook("Our terms", types={each.subject: "" for each in POSITIONS[:4]}, positions=POSITIONS)


@pytest.fixture
def panel(reviewing):
    assert reviewing.window.clauses.verdicts.isHidden()
    save_playbook(reviewing.review_state.review, OURS)
    reviewing.wait(lambda: reviewing.review_state.contract.verdicts)
    return reviewing.window.clauses.verdicts


def outcomes(lawyer):
    """Returns the window's outcomes, having checked that the grid's cache gives the same verdicts."""
    lawyer.settle()
    state = lawyer.review_state
    lawyer.wait(lambda: not state.contract.sheet.pending)
    review = state.review
    [row] = build_grid(review.files, review.card, review.setup, state.setting).rows
    assert row.verdicts == state.contract.verdicts
    return {each.position.id: each.outcome for each in row.verdicts}


def test_a_contract_opens_on_its_verdicts_worst_first_whatever_the_slider(panel, lawyer, qtbot):
    expected = {"law": "fail", "royalty": "fail", "control": "cannot tell", "gag": "not found", "cap": "pass"}
    assert list(outcomes(lawyer).items()) == list(expected.items())
    assert panel.list.isVisible()
    assert rows_of(panel.list)[0] == "Governing law: Delaware, Fails, You need New York."
    assert "2 fail, 2 to check, 1 passes" in words_in(panel)
    with qtbot.waitSignal(lawyer.review_state.words_wanted) as shown:
        lawyer.press("Shift+V")
    assert "Delaware" in lawyer.review_state.contract.document.text[slice(*shown.args)]
    assert "Ask the board first." in words_in(panel)
    lawyer.review_state.set_setting(50)
    assert outcomes(lawyer) == expected


def test_scan_gives_the_same_verdicts(panel, lawyer):
    reviewed = lawyer.review_state.contract.reviewed
    line = record(scan_result(Scanned("Supply.txt", reviewed.document, reviewed.scan), 50, OURS))
    assert [each["reason"] for each in line["verdicts"]] == [each.reason for each in panel.verdicts]


def test_decisions_and_corrections_count(panel, lawyer):
    lawyer.click(panel.list, "Change")
    lawyer.press("Return")
    assert not panel.list.isVisible()
    lawyer.press("A")
    assert outcomes(lawyer)["control"] == "fail"
    lawyer.press("Shift+V")
    lawyer.click(panel.list, "Governing law")
    panel.correct.click()
    lawyer.dialog().field.setText("new york")
    lawyer.press("Return")
    assert outcomes(lawyer)["law"] == "pass"


def test_an_overruling_can_be_undone_and_lapses_when_the_answer_changes(panel, lawyer):
    lawyer.click(panel.list, "Governing law")
    panel.overrule.click()
    lawyer.dialog().why.setText("<b>Agreed</b> last year.")
    lawyer.press("Return")
    assert outcomes(lawyer)["law"] == "pass" and panel.verdict.overruled.outcome == "fail"
    assert "<b>Agreed</b> last year." in words_in(panel)
    lawyer.press("Ctrl+Z")
    assert outcomes(lawyer)["law"] == "fail"
    lawyer.press("Ctrl+Y")
    assert outcomes(lawyer)["law"] == "pass"
    state = lawyer.review_state
    state.review.edit(state.file_id, answer_edits.correct_answer, panel.verdict.question, "Texas")
    assert outcomes(lawyer)["law"] == "fail"


def test_a_position_is_written_in_the_window_and_kept_for_other_matters(panel, lawyer):
    panel.edit.click()
    editor = lawyer.dialog()
    button_in(editor, "&Add a position").click()
    form = lawyer.dialog()
    form.subject.setCurrentText("Renewal term")
    form.test.setCurrentText("at most")
    form.expected.setText("30")
    form.fallbacks.setPlainText("First.\n\nSecond.")
    form.accept()
    assert "not a period" in words_in(form)
    form.expected.setText("thirty days")
    form.accept()
    editor.accept()
    lawyer.wait(lambda: len(panel.verdicts) == 6)
    added = MatterSetup().playbooks["Our terms"].positions[-1]
    assert (added.expected, added.fallbacks) == (("30 days",), ("First.", "Second."))
    assert named_playbook("our terms") == lawyer.review_state.review.setup.playbook
    delete_playbook(lawyer.review_state.review, "Our terms")
    lawyer.wait(panel.isHidden)
    assert not kept_playbooks()


def test_the_grid_has_a_column_of_verdicts(panel, lawyer):
    lawyer.review_state.turn_to("Grid")
    cells = lawyer.window.grid.sheet.cells
    lawyer.wait(lambda: cells.arranged)
    spoken = [cells.look(cells.index(0, number)).spoken for number in range(cells.columnCount())]
    assert "Governing law, Revenue/Profit Sharing, fail, 2 fail, 2 to check, 1 passes" in spoken


def test_the_words_behind_a_verdict_can_be_decided_though_their_type_makes_no_clause(panel, lawyer):
    save_playbook(lawyer.review_state.review, Playbook("Brief", types={"Insurance": ""}, positions=POSITIONS))
    lawyer.wait(lambda: lawyer.review_state.contract.playbook.name == "Brief")
    not_found = {each.clause for each in lawyer.review_state.listing.not_found}
    assert "Non-Disparagement" in not_found and "Cap On Liability" not in not_found
    lawyer.click(panel.list, "Change")
    lawyer.press("Return")
    lawyer.press("A")
    assert outcomes(lawyer)["control"] == "fail"
