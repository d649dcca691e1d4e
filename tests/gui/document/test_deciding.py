import threading

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QApplication, QMessageBox

from reviewer.errors import UserError
from reviewer.matter import edits
from tests.gui.lawyer import words_in


def test_each_key_decides_and_moves_on_and_a_passage_is_read_once(reviewing):
    reviewing.press("S")
    seen = []
    for key in "AAARFAAA":
        current = reviewing.review_state.highlight
        reviewing.press(key)
        seen.append((current.clause, current.start, reviewing.painted[current.key]))
    assert [(clause, state) for clause, _, state in seen] == [
        ("Parties", "accepted"),
        ("Parties", "accepted"),
        ("Governing Law", "accepted"),
        ("Cap On Liability", "rejected"),
        ("Uncapped Liability", "flagged"),
        ("Cap On Liability", "accepted"),
        ("Revenue/Profit Sharing", "accepted"),
        ("Change Of Control", "accepted"),
    ]
    assert seen[3][1] == seen[4][1]
    assert "No highlight here is left to decide" in reviewing.window.status.currentMessage()
    assert reviewing.files == ["Supply.txt, All 8 decided · 1 flagged · License?"]


def test_one_key_decides_every_type_on_a_passage_as_one_step(reviewing):
    reviewing.go_to("Cap On Liability")
    assert "type 1 of 2 here" in words_in(reviewing.window.page.bar)
    reviewing.press("Shift+A")
    assert list(reviewing.states.values()) == ["accepted", "accepted"]
    reviewing.press("Ctrl+Z")
    assert not reviewing.states


def test_a_decision_shows_only_once_it_is_saved_and_typing_need_not_wait(reviewing, monkeypatch, qtbot):
    disk, decide = threading.Event(), edits.decide
    monkeypatch.setattr(edits, "decide", lambda *details: disk.wait(30) and decide(*details))
    reviewing.press("S")
    reviewing.press("A", "R", "F", settle=False)
    qtbot.wait(50)
    assert not reviewing.states
    assert "0 of 8 decided" in words_in(reviewing.window.status)
    disk.set()
    reviewing.settle()
    assert sorted(reviewing.states.values()) == ["accepted", "flagged", "rejected"]


def test_a_decision_that_cannot_be_saved_says_so_and_is_offered_again(reviewing, monkeypatch):
    disk = threading.Event()

    def full(*_):
        disk.wait(30)
        raise UserError("The disk is full.")

    monkeypatch.setattr(edits, "decide", full)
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
        patch.setattr(edits, "set_note", full)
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


def test_type_note_and_value_are_changed_by_keyboard_and_all_undone_and_redone(reviewing):
    reviewing.go_to("Governing Law")
    original = reviewing.review_state.highlight
    reviewing.press("V")
    reviewing.type("New York")
    reviewing.press("Return", "N")
    reviewing.type("<b>Ask</b> & see")
    reviewing.press("Return")
    assert "Governing Law, New York" in reviewing.clauses
    assert "Value: New York (corrected)" in reviewing.card
    assert "Note: <b>Ask</b> & see" in reviewing.card
    reviewing.press("T")
    reviewing.type("insur")
    reviewing.press("Return")
    changed = reviewing.review_state.highlight
    assert (changed.clause, changed.quote) == ("Insurance", original.quote)
    assert reviewing.window.clauses.list.entry.name == "Insurance"

    reviewing.press("Ctrl+Z", "Ctrl+Z", "Ctrl+Z")
    assert reviewing.review_state.highlight == original
    assert not reviewing.window.commands.undo.isEnabled()
    reviewing.press("Ctrl+Y", "Ctrl+Y", "Ctrl+Shift+Z")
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
    assert "Insurance, ✓ 1 accepted" in reviewing.clauses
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
