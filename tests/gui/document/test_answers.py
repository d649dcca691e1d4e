"""The summary, and the answers on cards."""

import threading

from PySide6.QtWidgets import QAbstractButton, QLineEdit

from reviewer.matter.answering import answer_edits
from reviewer.matter.setup import save_question, set_acting_for
from tests.gui.lawyer import button_in

LARKFIELD, ORRIN = "Larkfield Instruments, Inc.", "Orrin Valley Medical Ltd."


def settled(lawyer):
    return {name for name, (_, state) in lawyer.answers.items() if state in ("confirmed", "corrected")}


def test_a_review_starts_at_the_summary_and_one_key_confirms_what_is_in_view(reviewing):
    form = reviewing.window.clauses.summary.form
    assert f"{LARKFIELD} (Supplier)" in reviewing.summary and "✓" not in reviewing.summary
    assert form.rows["expiry_date"].field.text() == "31 Mar 2028"
    in_view = {name for name, row in form.rows.items() if row.answer.value is not None}
    reviewing.press("A")
    assert settled(reviewing) == in_view and "governing_law" in in_view and not reviewing.states
    assert "✓ confirmed" in reviewing.summary and "Governing law: Delaware" in reviewing.summary
    reviewing.press("K", "U")
    assert not settled(reviewing)


def test_accepting_confirms_only_the_answers_of_the_ticked_types(reviewing):
    reviewing.go_to("Cap On Liability")
    reviewing.press("1", "2", "A")
    assert "liability_cap" not in settled(reviewing)
    reviewing.press("Ctrl+Z")
    reviewing.wait_for_scan()  # The answers are worked out again.
    reviewing.go_to("Cap On Liability")
    reviewing.press("A")
    assert {"liability_cap", "liability_capped_for"} <= settled(reviewing)
    assert not {"governing_law", "payment_days"} & settled(reviewing)


def test_a_value_is_linked_to_its_words_and_corrected_in_place_with_undo(reviewing):
    view = reviewing.window.view
    shown = []
    reviewing.review_state.words_wanted.connect(
        lambda start, end: shown.append(view.document.text[start:end])
    )
    reviewing.press("V")
    assert shown[-1] == "March 14, 2025"
    reviewing.type("3/4/2025")
    reviewing.press("Return")
    assert not settled(reviewing) and "3/4/2025" in reviewing.summary
    button_in(reviewing.window.clauses.summary, "Confirm").click()
    reviewing.settle()
    assert not settled(reviewing)
    reviewing.press("Ctrl+A")
    reviewing.type("April 3, 2025")
    reviewing.press("Return")
    assert reviewing.answers["agreement_date"] == ("3 Apr 2025", "corrected")
    reviewing.press("Ctrl+Z")
    assert reviewing.answers["agreement_date"] == ("14 Mar 2025", "proposed")


def test_typing_is_kept_when_confirm_is_clicked_before_it_is_saved(reviewing, monkeypatch):
    disk, correct = threading.Event(), answer_edits.correct_answer
    monkeypatch.setattr(answer_edits, "correct_answer", lambda *all: disk.wait(30) and correct(*all))
    reviewing.press("V", "Up")
    reviewing.type("New York")
    button_in(reviewing.window.clauses.summary, "Confirm").click()
    disk.set()
    reviewing.settle()
    assert reviewing.answers["governing_law"] == ("New York", "corrected")
    assert reviewing.review_state.listing.summary.confirmed


def test_one_key_changes_our_party_and_the_card_says_whom_it_protects(reviewing):
    state = reviewing.review_state
    state.review.arrange(set_acting_for, ["Somebody Else LLC"])
    reviewing.wait(lambda: "Which is us?" in reviewing.summary)
    reviewing.press("W", "W", settle=False)
    reviewing.settle()
    assert state.listing.summary.us.name == ORRIN and "Which is us?" not in reviewing.summary
    reviewing.go_to("Cap On Liability")
    reviewing.press("V", "Space")
    assert state.contract.sheet.values["liability_capped_for"] == (ORRIN,)
    assert "protects us" in reviewing.card


def test_the_lawyers_own_question_is_answered_on_a_card_and_cites_the_clause(reviewing):
    state = reviewing.review_state
    state.review.arrange(save_question, "Royalty")
    reviewing.wait(lambda: "Royalty" in reviewing.summary)
    reviewing.press("S", "Q")
    reviewing.type("<b>Redacted</b>")
    reviewing.press("Return")
    answer = state.contract.sheet.answers[state.review.setup.questions[0].id]
    assert (answer.value, answer.evidence) == ("<b>Redacted</b>", ((state.clause.start, state.clause.end),))


def test_the_contract_is_renamed(reviewing):
    reviewing.press("Shift+F2")
    reviewing.type("Main supply")
    reviewing.press("Return")
    assert reviewing.files[0].startswith("Main supply")


def test_the_summary_and_a_card_fit_the_window_and_every_control_has_a_name(reviewing):
    pane = reviewing.window.clauses
    for keys, part in (((), pane.summary), (("S", "S", "S"), pane.card)):
        reviewing.press(*keys)
        controls = [
            w for kind in (QAbstractButton, QLineEdit) for w in part.findChildren(kind) if w.isVisible()
        ]
        assert len(controls) > 6 and all(w.accessibleName() or w.text() for w in controls)
        assert all(w.visibleRegion().boundingRect() == w.rect() for w in controls)
    assert reviewing.window.size().toTuple() == (1366, 700)


def test_a_proposal_out_of_view_is_scrolled_to_before_it_can_be_confirmed(reviewing):
    reviewing.window.clauses.summary.setMaximumHeight(240)
    reviewing.press("S", "K", "A")
    assert not settled(reviewing) and "out of view" in reviewing.window.status.currentMessage()
    for _ in range(3):
        if reviewing.review_state.on_summary:
            reviewing.press("A")
    assert "governing_law" in settled(reviewing)
