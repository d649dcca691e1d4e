import pytest
from PySide6.QtWidgets import QApplication, QFileDialog

from reviewer.documents.word.read import read_word
from reviewer.gui.common.redline import spoken
from reviewer.matter.setup import import_playbook
from tests.export.markup.drafts import draft, playbook
from tests.gui.lawyer import button_in, words_in


@pytest.fixture
def negotiating(lawyer, tmp_path):
    (path := tmp_path / "Draft.docx").write_bytes(draft())
    lawyer.open(path)
    return lawyer


def select(lawyer, words):
    start = lawyer.window.view.document.text.index(words)
    lawyer.window.view.select(start, start + len(words))


def propose(lawyer, old, new, comment=""):
    select(lawyer, old)
    lawyer.press("C")
    dialog = lawyer.dialog()
    dialog.wording.setPlainText(new)
    dialog.comment.setPlainText(comment)
    dialog.accept()
    lawyer.settle()
    return dialog


def proposed(lawyer):
    return [each.proposal.wording for each in lawyer.window.markup.saved]


def test_wording_for_a_selection_is_shown_on_the_page_and_can_be_undone(negotiating):
    propose(negotiating, "within 15 days", "within 45 days", "We pay monthly.")
    assert proposed(negotiating) == ["45"]
    assert "1 proposal" in words_in(negotiating.window.markup)
    [(_, note)] = negotiating.window.view._proposals
    assert [(note.text[start:end], kind) for start, end, kind in note.changes] == [
        ("15", "deleted"),
        ("45", "inserted"),
    ]
    negotiating.press("Ctrl+Z")
    assert (proposed(negotiating), negotiating.window.view._proposals) == ([], [])
    assert negotiating.window.markup.isHidden()


def test_the_same_words_reopen_their_proposal_which_can_be_withdrawn(negotiating):
    propose(negotiating, "within 15 days", "within 45 days")
    select(negotiating, "15 days")
    negotiating.press("C")
    dialog = negotiating.dialog()
    assert "[deleted: 15] [inserted: 45]" in spoken(dialog.preview.runs)
    button_in(dialog, "Withdraw").click()
    negotiating.settle()
    assert proposed(negotiating) == []


def test_saving_no_change_is_refused_and_keeps_the_dialog(negotiating):
    dialog = propose(negotiating, "within 15 days", "within 15 days")
    assert "Change the wording" in dialog.objection.text() and dialog.isVisible()


def test_a_missing_clause_starts_from_the_playbook_and_only_the_chosen_fallback_is_sent(
    negotiating, tmp_path
):
    negotiating.review_state.review.arrange(import_playbook, playbook())
    negotiating.wait(lambda: negotiating.review_state.contract.verdicts)
    verdict = next(x for x in negotiating.review_state.contract.verdicts if x.position.subject == "Insurance")
    negotiating.window.clauses.verdicts.wording_wanted.emit(verdict)
    dialog = negotiating.dialog()
    assert dialog.wording.toPlainText() == "Each party shall keep ample insurance."
    dialog.start.setCurrentIndex(dialog.start.findText("Fallback 1"))
    dialog.accept()
    negotiating.settle()
    button_in(negotiating.window.markup, "Export mark-up").click()
    negotiating.dialog()
    negotiating.type("Ada Quill")
    negotiating.press("Return")
    negotiating.wait(lambda: isinstance(QApplication.activeModalWidget(), QFileDialog))
    chooser = negotiating.dialog()
    chooser.hide()
    chooser.fileSelected.emit(str(tmp_path / "out"))
    chooser.close()
    negotiating.wait(lambda: list(tmp_path.glob("out/*.docx")))
    sent = read_word((tmp_path / "out" / "Draft (mark-up).docx").read_bytes())
    assert [(each.kind, each.text) for each in sent.asides if each.text != "¶"] == [
        ("comment", "We ask this of every supplier."),
        ("inserted", "Each party shall keep modest insurance."),
    ]
    assert {each.author for each in sent.asides} == {"Ada Quill"}


def test_c_on_a_verdict_proposes_its_wording_and_the_verdict_then_says_so(negotiating):
    negotiating.review_state.review.arrange(import_playbook, playbook())
    panel = negotiating.window.clauses.verdicts
    negotiating.wait(lambda: panel.verdicts)
    negotiating.press("Shift+V", "C")
    negotiating.dialog().accept()
    negotiating.settle()
    assert [each.position for each in negotiating.window.markup.saved] == [panel.verdicts[0].position.id]
    assert panel._describe(0).detail.startswith("Wording proposed.")
