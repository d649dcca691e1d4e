import threading

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QApplication, QMessageBox

from reviewer.errors import UserError
from reviewer.matter import clause_edits, edits
from tests.gui.lawyer import words_in


def types_of(clause):
    return {kind.name: (kind.state, kind.deliberate) for kind in clause.types}


def test_one_key_decides_each_clause_and_moves_on(reviewing):
    reviewing.press("A", "R", "F", "A", "R")
    assert list(reviewing.clause_states.values()) == ["rejected", "flagged", "accepted", "rejected"]
    assert "Nothing here is left to decide" in reviewing.window.status.currentMessage()
    assert reviewing.review_state.listing.decided == reviewing.review_state.listing.total == 5


def test_numbers_tick_types_and_an_unticked_one_is_closed_without_teaching(reviewing):
    state = reviewing.review_state
    reviewing.go_to("Cap On Liability")
    reviewing.press("1", "A")
    assert not reviewing.states and "Tick a type" in reviewing.window.status.currentMessage()
    reviewing.press("1", "A", "K")
    assert types_of(state.clause) == {
        "Cap On Liability": ("accepted", True),
        "Uncapped Liability": ("rejected", False),
    }
    reviewing.press("2")
    assert set(reviewing.states.values()) == {"accepted"}
    reviewing.press("Ctrl+Z")
    assert state.ticked(state.clause) == ("Cap On Liability",)
    reviewing.press("Ctrl+Z")
    assert not reviewing.states


def test_a_note_and_a_risk_go_to_the_type_that_was_meant(reviewing):
    state = reviewing.review_state
    reviewing.press("S", "S", "S", "Shift+L", "2", "Shift+H", "N")
    reviewing.type("Check the carve-outs")
    reviewing.press("Return")
    assert [(kind.risk, kind.note) for kind in state.clause.types] == [
        ("low", ""),
        ("high", "Check the carve-outs"),
    ]
    assert "low risk" in reviewing.card and "high risk" in reviewing.card


def test_decisions_that_differ_within_a_clause_are_each_shown(reviewing):
    state = reviewing.review_state
    reviewing.go_to("Cap On Liability")
    state.review.edit(state.file_id, edits.decide, [state.key], "flagged")
    state.review.edit(
        state.file_id, edits.add_clause, "Cap On Liability", state.highlight.start, state.highlight.start + 22
    )
    reviewing.settle()
    assert "”: accepted" in reviewing.card and "”: flagged" in reviewing.card


def test_a_clause_reopened_by_a_new_draft_shows_its_old_flag_and_risk(reviewing, supply):
    state = reviewing.review_state
    reviewing.go_to("Cap On Liability")
    reviewing.press("Shift+H", "F")
    draft = supply.with_name("Draft.txt")
    draft.write_text(
        supply.read_text("utf-8").replace("whether in contract, tort", "whether in tort"), "utf-8"
    )
    state.review.versions.replace(state.file_id, draft)
    reviewing.wait(lambda: state.listing and any(each.redrafted for each in state.listing.highlights))
    reviewing.wait_for_scan()
    reviewing.go_to("Cap On Liability")
    assert "Before: flagged, high risk." in reviewing.card


def test_a_decision_shows_only_once_it_is_saved_and_typing_need_not_wait(reviewing, monkeypatch, qtbot):
    disk, decide = threading.Event(), clause_edits.decide_clause
    monkeypatch.setattr(clause_edits, "decide_clause", lambda *details: disk.wait(30) and decide(*details))
    reviewing.press("S")
    reviewing.press("A", "R", "F", settle=False)
    qtbot.wait(50)
    assert not reviewing.states
    assert "0 of 5 decided" in words_in(reviewing.window.status)
    disk.set()
    reviewing.settle()
    assert sorted(reviewing.clause_states.values()) == ["accepted", "flagged", "rejected"]


def test_a_decision_that_cannot_be_saved_says_so_and_is_offered_again(reviewing, monkeypatch):
    disk = threading.Event()

    def full(*_):
        disk.wait(30)
        raise UserError("The disk is full.")

    monkeypatch.setattr(clause_edits, "decide_clause", full)
    reviewing.press("S")
    first = reviewing.review_state.key
    reviewing.press("A", "A", "A", settle=False)
    disk.set()
    reviewing.settle()
    assert len(reviewing.window.findChildren(QMessageBox)) == 1
    assert "not saved" in reviewing.dialog().text()
    assert "The disk is full." in reviewing.dialog().text()
    assert (reviewing.states, reviewing.review_state.key) == ({}, first)

    with monkeypatch.context() as patch:
        patch.setattr(clause_edits, "note_clause", full)
        reviewing.press("Escape", "N")
        reviewing.type("A long note")
        reviewing.press("Return")
    reviewing.press("Escape", "N", "Return")
    assert reviewing.review_state.highlight.note == "A long note"


def test_a_key_held_down_decides_nothing_more(reviewing):
    reviewing.press("S", "A")
    held = QKeyEvent(QEvent.Type.KeyPress, Qt.Key.Key_A, Qt.KeyboardModifier.NoModifier, "a", autorep=True)
    QApplication.sendEvent(reviewing.window.windowHandle(), held)
    reviewing.settle()
    assert len(reviewing.states) == 1


def test_letters_typed_into_the_search_box_decide_nothing(reviewing):
    reviewing.press("S", "Ctrl+F", "A", "R", "F")
    assert reviewing.window.focusWidget().text().lower() == "arf"
    assert not reviewing.states


def test_type_and_note_are_changed_by_keyboard_and_all_undone_and_redone(reviewing):
    reviewing.go_to("Revenue/Profit Sharing")
    original = reviewing.review_state.highlight
    reviewing.press("N")
    reviewing.type("<b>Ask</b> & see")
    reviewing.press("Return")
    assert "Note: <b>Ask</b> & see" in reviewing.card
    reviewing.press("T")
    reviewing.type("insur")
    reviewing.press("Return")
    changed = reviewing.review_state.highlight
    assert (changed.clause, changed.quote) == ("Insurance", original.quote)
    assert reviewing.clauses[0].startswith("§ 4.3  Insurance")

    reviewing.press("Ctrl+Z", "Ctrl+Z")
    assert reviewing.review_state.highlight == original
    assert not reviewing.window.commands.undo.isEnabled()
    reviewing.press("Ctrl+Y", "Ctrl+Shift+Z")
    assert (reviewing.review_state.highlight.clause, reviewing.review_state.highlight.note) == (
        "Insurance",
        changed.note,
    )


def test_both_ends_move_by_keyboard(reviewing):
    reviewing.go_to("Governing Law")
    before = reviewing.review_state.highlight
    reviewing.press("E", "Shift+Left", "Escape")
    assert reviewing.review_state.highlight == before
    assert not reviewing.window.page.selecting.isVisible()
    reviewing.press("E", "Shift+Left", "F7", *["Shift+Right"] * 5, "Return")
    assert reviewing.review_state.highlight.quote == before.quote.removeprefix("This ").removesuffix(".")


def test_a_missed_clause_is_marked_from_a_selection_and_can_be_removed(reviewing):
    words = "each party shall maintain product liability insurance"
    start = reviewing.review_state.contract.document.text.index(words)
    reviewing.window.view.select(start, start + len(words))
    reviewing.press("M")
    reviewing.type("insurance")
    reviewing.press("Return")
    added = reviewing.review_state.highlight
    assert (added.clause, added.quote, added.state) == ("Insurance", words, "accepted")
    assert any(row.endswith("Insurance, accepted") for row in reviewing.clauses)
    reviewing.press("Del")
    assert added.key not in reviewing.painted


def test_a_mark_takes_whole_words(reviewing):
    view = reviewing.window.view
    start = view.document.text.index("Agreement")
    view.select(start + 2, start + 5)
    reviewing.press("M", "Return")
    assert reviewing.review_state.highlight.quote == "Agreement"


def test_a_missed_clause_is_marked_with_no_mouse(reviewing):
    reviewing.go_to("Governing Law")
    reviewing.press("M", "Return")
    assert QApplication.activeModalWidget() is None
    reviewing.press(*["Shift+Right"] * 4, "Return")
    reviewing.type("no such type")
    reviewing.press("Return")
    assert not reviewing.states
    reviewing.press("Ctrl+A")
    reviewing.type("liability")
    reviewing.press("Down", "Return")
    assert (reviewing.review_state.highlight.clause, reviewing.review_state.highlight.quote) == (
        "Uncapped Liability",
        "This",
    )


def test_undo_goes_to_the_file_that_it_changes(lawyer, supply, tmp_path):
    other = tmp_path / "Other.txt"
    other.write_text("This Agreement is governed by the laws of Ohio.")
    lawyer.open(supply, other)
    lawyer.press("S")
    decided = lawyer.review_state.key
    lawyer.press("A", "Ctrl+Down")
    lawyer.wait_for_scan()
    assert lawyer.review_state.file.name == "Other.txt"
    lawyer.press("Ctrl+Z", settle=False)
    lawyer.wait(lambda: lawyer.review_state.contract and lawyer.review_state.file.name == "Supply.txt")
    assert (lawyer.review_state.key, lawyer.states) == (decided, {})
