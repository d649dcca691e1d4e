"""The wizard and the library, on real models: the shipped encoder, and a tiny language model."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog, QLineEdit

from reviewer.app.models import model_store
from reviewer.gui.teach import base_picker
from reviewer.shipped import CLAUSE_MODEL
from tests.gui.lawyer import Lawyer, button_in, rows_of, words_in
from tests.papers import BREACH, CLAUSES, agreement, write_agreements, write_table
from tests.training.tiny import tiny_base


@pytest.fixture
def with_the_shipped_model(qtbot, tmp_path):
    lawyer = Lawyer(qtbot, CLAUSE_MODEL)
    lawyer.open(*write_agreements(tmp_path / "papers"))
    yield lawyer
    lawyer.quit()


def open_wizard(lawyer):
    lawyer.press("F8")
    return lawyer.window.teaching.wizard


def go_on(lawyer, wizard, to):
    lawyer.wait(wizard.next.isEnabled)
    wizard.next.click()
    lawyer.wait(lambda: wizard.step is to or wizard.step.problem.isVisible())
    assert wizard.step is to, wizard.step.problem.text()


def choose_file(lawyer, path):
    dialog = lawyer.dialog()
    assert isinstance(dialog, QFileDialog)
    dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
    dialog.accept()


def use_in_review(lawyer, wizard, clause):
    wizard.next.click()
    lawyer.wait(lambda: clause in {k.name for k in lawyer.review_state.review.card.types})
    lawyer.wait(lambda: not lawyer.review_state.review.unfinished and not lawyer.review_state.contract.caveat)
    lawyer.wait_until_idle()


def table_and_base(lawyer, tmp_path, base):
    wizard = open_wizard(lawyer)
    wizard.goal.choices["generative"].click()
    go_on(lawyer, wizard, wizard.labels)
    button_in(wizard, "A table").click()
    choose_file(lawyer, write_table(tmp_path / "Topics.csv"))
    lawyer.wait(wizard.next.isEnabled)
    go_on(lawyer, wizard, wizard.effort)
    button_in(wizard, "Advanced").click()
    wizard.effort.numbers["epochs"].setValue(12)
    button_in(wizard, "A folder").click()
    choose_file(lawyer, base)
    lawyer.wait(lambda: "It will take" in words_in(wizard) or wizard.effort.problem.isVisible())
    return wizard


def test_from_a_spreadsheet_through_a_restart_to_highlights(lawyer, tmp_path, monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", "1")
    lawyer.open(*write_agreements(tmp_path / "papers", 1))
    wizard = table_and_base(lawyer, tmp_path, tiny_base(tmp_path / "base"))
    assert "<|label|> Data breach" in wizard.labels.preview.toPlainText()
    assert all(words in wizard.labels.notes.toPlainText() for words in ("repeats", "“payment” and “Payment”"))
    go_on(lawyer, wizard, wizard.training)
    lawyer.wait(lambda: wizard.training.plot.curve)
    lawyer.press("A")
    assert lawyer.review_state.listing.summary.confirmed

    lawyer.restart()
    lawyer.wait(lambda: lawyer.window.teaching.isVisible() and lawyer.review_state.contract)
    lawyer.window.teaching.click()
    wizard = lawyer.window.teaching.wizard
    if wizard.step is wizard.training:
        button_in(wizard, "Resume").click()
    lawyer.wait(lambda: wizard.step is wizard.outcome or wizard.training.problem.isVisible())
    assert "keyword model" in words_in(wizard)
    assert wizard.outcome.table.rowCount() == len(CLAUSES)

    wizard.outcome.tabs.setCurrentIndex(2)
    wizard.outcome.text.setPlainText("Each invoice is payable within ninety days.")
    button_in(wizard, "Try it").click()
    lawyer.wait(lambda: "It says" in words_in(wizard))
    assert "It says: Payment" in words_in(wizard)

    use_in_review(lawyer, wizard, "Payment")
    state = lawyer.review_state  # Payment is outside the playbook, so it is no work until it is accepted.
    [found] = [
        each
        for each in state.contract.highlights
        if each.clause == "Payment" and each.score and each.level <= state.setting
    ]
    state.choose(found.key)
    assert CLAUSES["Payment"][0] in found.quote and found.key in lawyer.painted
    lawyer.press("A")
    assert lawyer.states == {found.key: "accepted"}
    assert [each.name[:6] for each in model_store.folder_of(lawyer.review_state.review.path).iterdir()] == [
        "model-"
    ]


def test_a_table_with_the_wrong_column_says_why_it_cannot_be_taught(lawyer, tmp_path):
    lawyer.start()
    wizard = open_wizard(lawyer)
    wizard.goal.choices["generative"].click()
    go_on(lawyer, wizard, wizard.labels)
    wizard.labels.use(write_table(tmp_path / "Topics.csv"))
    lawyer.wait(wizard.next.isEnabled)
    for action in wizard.labels.columns.labels.menu().actions():
        action.trigger()  # The wording, in place of the topic.
    lawyer.wait(wizard.labels.problem.isVisible)
    assert "right column" in words_in(wizard) and not wizard.next.isEnabled()


def test_a_new_kind_from_its_name_and_a_few_answers_then_the_library(with_the_shipped_model, tmp_path):
    lawyer, clause = with_the_shipped_model, "Personal data breach notice"
    wizard = open_wizard(lawyer)
    go_on(lawyer, wizard, step := wizard.finding)
    assert "not this type of clause" in words_in(wizard) and not wizard.next.isEnabled()
    wizard.activateWindow()
    lawyer.wait(wizard.isActiveWindow)
    QTest.keyClicks(step.name, clause)
    QTest.keyClick(step.name, Qt.Key.Key_Return)
    for _ in range(12):
        lawyer.wait(button_in(wizard, "Accept").isEnabled)
        if words_in(wizard).count("3 accepted"):
            break
        QTest.keySequence(step.passage, "A" if step.passage.accessibleDescription() in BREACH else "R")
    assert "3 accepted in 3 contracts" in words_in(wizard)
    assert {each.clause for each in lawyer.review_state.contract.highlights if each.state != "undecided"} <= {
        clause
    }
    go_on(lawyer, wizard, wizard.effort)

    wizard.effort.thorough.click()
    lawyer.wait(wizard.effort.problem.isVisible)
    assert "contracts" in wizard.effort.problem.text() and not wizard.next.isEnabled()
    wizard.effort.quick.click()
    go_on(lawyer, wizard, wizard.outcome)
    assert "tested on 3 clauses in 3 contracts" in words_in(wizard)
    use_in_review(lawyer, wizard, clause)

    lawyer.review_state.show(6)
    lawyer.wait_for_scan()
    lawyer.review_state.choose(
        next(
            x.key
            for x in lawyer.review_state.listing.highlights
            if (x.clause, x.quote) == (clause, BREACH[5])
        )
    )
    slider = lawyer.window.top_bar.recall
    assert "too few examples to measure recall" in slider.toolTip() and "%" not in words_in(slider)
    lawyer.press("F")
    flagged = lawyer.states

    lawyer.press("Shift+F8")
    models = lawyer.dialog()
    assert rows_of(models.list) == [f"{clause}, On, This matter only · 1 type"]
    assert "3 accepted" in models.card.toPlainText()
    button_in(models, "Export").click()
    assert "can reveal the text" in lawyer.dialog().text()
    button_in(lawyer.dialog(), "Export").click()
    choose_file(lawyer, file := tmp_path / "breach.reviewer-model")
    lawyer.wait(lambda: file.exists() and button_in(models, "Delete").isEnabled())
    button_in(models, "Delete").click()
    button_in(QApplication.activeModalWidget(), "Delete").click()
    lawyer.wait(lambda: not rows_of(models.list) and button_in(models, "Import").isEnabled())
    button_in(models, "Import").click()
    choose_file(lawyer, file)
    lawyer.wait(lambda: rows_of(models.list) == [f"{clause}, Off, This matter only · 1 type"])
    assert lawyer.states == flagged


def test_from_the_matters_decisions_with_a_download_only_on_a_click_to_the_keyword_model(
    lawyer, tmp_path, monkeypatch
):
    monkeypatch.setenv("OMP_NUM_THREADS", "1")
    base, fetched = tiny_base(tmp_path / "base"), []
    monkeypatch.setattr(base_picker, "local_base", lambda name: None)
    monkeypatch.setattr(base_picker, "fetch_base", lambda name, *_: fetched.append(name) or base)
    lawyer.open(*write_agreements(tmp_path / "papers"))
    for n, file in enumerate(lawyer.review_state.files):
        for clause in ("Payment", "Law"):
            start = agreement(n).index(words := CLAUSES[clause][n])
            lawyer.review_state.review.add_clause(file.id, clause, start, start + len(words)).result()
    wizard = open_wizard(lawyer)
    wizard.goal.choices["generative"].click()
    go_on(lawyer, wizard, wizard.labels)
    button_in(wizard, "This matter").click()
    lawyer.wait(lambda: "12 examples, 2 labels" in words_in(wizard))
    go_on(lawyer, wizard, wizard.effort)
    lawyer.wait(wizard.effort.base.fetch.isVisible)
    assert not fetched and not wizard.next.isEnabled()
    wizard.effort.numbers["epochs"].setValue(1)
    wizard.effort.base.fetch.click()
    go_on(lawyer, wizard, wizard.outcome)
    assert len(fetched) == 1

    assert "keyword model did at least as well" in words_in(wizard)
    button_in(wizard, "Take the keyword model").click()
    lawyer.wait(wizard.next.isEnabled)
    assert "blends" not in words_in(wizard)
    use_in_review(lawyer, wizard, "Law")
    [model] = lawyer.review_state.review.models.listed
    assert model.on and not list(model.member.folder.glob("*.safetensors"))
