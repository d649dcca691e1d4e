import pytest
from PySide6.QtWidgets import QFileDialog

from reviewer.answers.playbook import playbook_from
from reviewer.answers.proposal import Proposal
from reviewer.documents.word.read import read_word
from reviewer.matter.answering import answer_edits
from reviewer.matter.proposed_wording import save_proposal
from tests.gui.lawyer import button_in, rows_of, words_in
from tests.matter.drafts.replies import change, tracked, typed_over, word_file

POSITIONS = [
    {"subject": "Non-Compete", "test": "present"},
    {"subject": "Governing law", "test": "one of", "expected": "New York"},
]


@pytest.fixture
def replied(lawyer, tmp_path):
    (first := tmp_path / "Draft.docx").write_bytes(data := word_file())
    lawyer.open(first)
    review, file_id = lawyer.review_state.review, lawyer.review_state.file_id
    playbook = playbook_from(
        {"format": 2, "name": "Ours", "types": {"Governing Law": ""}, "positions": POSITIONS}
    )
    review.edit(file_id, answer_edits.set_contract_playbook, playbook).result()
    law = change(data, "Texas", "New York")
    review.edit(file_id, save_proposal, read_word(data).text, law, "Governing law").result()
    data = tracked(data, "Us", law)
    data = typed_over(tracked(data, "Them", change(data, "30 days", "10 days")), "36 months", "48 months")
    (second := tmp_path / "Draft 2.docx").write_bytes(data)
    review.versions.replace(file_id, second).result()
    lawyer.wait(lambda: "1 verdict changed" in words_in(lawyer.window.page))
    lawyer.wait_for_scan()
    lawyer.wait(lambda: lawyer.window.page.drafts.redraft)
    button_in(lawyer.window.page, "List changes").click()
    return lawyer


def export_to(lawyer, path):
    button_in(lawyer.window.changes, "Export redline").click()
    chooser = lawyer.window.findChild(QFileDialog)
    chooser.fileSelected.emit(str(path))
    chooser.close()


def test_a_reply_is_marked_and_listed_with_what_was_not_tracked_first(replied):
    window = replied.window
    assert "1 change was not tracked" in words_in(window.page)
    silent, theirs, ours = rows_of(window.changes.list)
    assert "Renewal Term, Not tracked" in silent
    assert theirs.startswith("§ 1 Fees, Changed")
    assert ours.startswith("Governing law, Our wording taken")
    assert "Was: Texas. Failed." in rows_of(window.clauses.verdicts.list)[0]

    text, overlay = window.view.document.text, window.view.area.overlay
    marks = {text[each.start : each.end]: each.state for each in overlay.changes.all}
    assert (len(marks), marks["48"], marks["10"]) == (3, "flagged", "accepted")
    replied.press("Down")
    assert text[slice(*overlay.spot)] == "10"
    assert "Tracked by Them" in words_in(window.changes)

    replied.review_state.show(replied.review_state.files[1].id)
    replied.wait(lambda: replied.review_state.contract)
    assert window.tabs.currentWidget() is window.files
    assert not window.view.area.overlay.changes.all


def test_the_redline_is_exported_but_never_over_a_draft(replied, tmp_path):
    export_to(replied, path := tmp_path / "Redline.docx")
    replied.wait(path.exists)
    deleted = [each.text for each in read_word(path.read_bytes()).asides if each.kind == "deleted"]
    assert deleted == ["30", "Texas", "36"]

    before = (tmp_path / "Draft.docx").read_bytes()
    export_to(replied, tmp_path / "Draft.docx")
    assert "one of the inputs" in replied.dialog().text()
    assert (tmp_path / "Draft.docx").read_bytes() == before


def test_a_reply_that_is_opened_like_any_file_is_offered_as_the_next_draft(lawyer, supply):
    lawyer.open(supply)
    state, text = lawyer.review_state, lawyer.review_state.contract.document.text
    state.review.edit(state.file_id, save_proposal, text, Proposal(0, 0, "MASTER "), "Title").result()
    reply = supply.with_name("Reply.txt")
    reply.write_text(supply.read_text("utf-8").replace("$2,000,000", "$1,000,000"), "utf-8")
    state.add([reply])
    lawyer.wait(lambda: "Is this their reply to Supply.txt?" in words_in(lawyer.window.page))
    button_in(lawyer.window.page, "Compare with it").click()
    button_in(lawyer.dialog(), "Replace").click()
    lawyer.wait(lambda: lawyer.window.page.drafts.redraft)
    assert [file.name for file in state.files] == ["Reply.txt", "Supply.txt (earlier version)"]
    assert "Is this their reply" not in words_in(lawyer.window.page)
