"""An NDA's answers in the summary."""

from reviewer.answers.playbook import find_playbook
from reviewer.matter.setup import choose_playbook
from tests.answers.nda.made_up import nda_text


def test_the_summary_lists_an_ndas_answers_and_one_with_no_clause_can_be_corrected(lawyer, tmp_path):
    path, playbook = tmp_path / "NDA.txt", find_playbook("nda-recipient")
    path.write_text(nda_text(), encoding="utf-8")
    lawyer.open(path)
    lawyer.review_state.review.arrange(choose_playbook, playbook.name).result()
    summary = lawyer.window.clauses.summary
    lawyer.wait(lambda: "Silent:" in summary.playbook_answers.text())
    assert summary.playbook_answers.text().count("<a ") == 17

    number = [each.id for each in playbook.questions].index("nda_no_solicitation")
    summary.playbook_answers.linkActivated.emit(str(number))
    summary.form.rows["nda_no_solicitation"].buttons["yes"].click()
    lawyer.wait(lambda: "✓" in summary.playbook_answers.text())
    assert lawyer.answers["nda_no_solicitation"] == ("yes", "corrected")
    assert "Soliciting" in summary.playbook_answers.text().split("No:")[0]
