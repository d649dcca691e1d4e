"""The wizard and the library, on real models: the shipped encoder, and a tiny language model."""

import time

import pytest
from huggingface_hub import constants
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog, QLineEdit

from reviewer.app.models import base_models, model_store
from reviewer.errors import UserError
from reviewer.gui.teach.advanced_pane import AdvancedPane
from reviewer.gui.teach.result_step import answer_in_words
from reviewer.matter import edits
from reviewer.shipped import CLAUSE_MODEL
from reviewer.training.common import torch_install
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


def with_no_base_model(monkeypatch, tmp_path):
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "downloads"))


def open_labels(lawyer):
    wizard = open_wizard(lawyer)
    wizard.goal.choices["generative"].click()
    go_on(lawyer, wizard, wizard.labels)
    return wizard


def reopen_wizard(lawyer, status):
    lawyer.wait(lambda: status in lawyer.window.teaching.text() and lawyer.window.teaching.isVisible())
    lawyer.window.teaching.click()
    return lawyer.window.teaching.wizard


def wait_for_words(lawyer, wizard, words):
    lawyer.wait(lambda: words in words_in(wizard))


def models_on(lawyer):
    return {each.origin.name: each.on for each in lawyer.review_state.review.models.listed}


def test_from_a_spreadsheet_to_a_quick_model_then_through_a_restart_to_a_thorough_one(
    lawyer, tmp_path, monkeypatch
):
    def unreachable(name, *_):
        raise UserError(f"{name} could not be downloaded: there is no network.")

    def try_payment():
        wizard.outcome.tabs.setCurrentIndex(2)
        wizard.outcome.text.setPlainText("Each invoice is payable within ninety days.")
        button_in(wizard, "Try it").click()
        lawyer.wait(lambda: not wizard.outcome.awaits("try"))
        assert "It says “Payment”." in words_in(wizard)

    def payments():
        state = lawyer.review_state
        shown = (x for x in state.contract.highlights if x.score and x.level <= state.setting)
        return [each for each in shown if each.clause == "Payment"]

    monkeypatch.setenv("OMP_NUM_THREADS", "1")
    with_no_base_model(monkeypatch, tmp_path)
    monkeypatch.setattr(base_models, "fetch_base", unreachable)
    chosen = AdvancedPane.settings.fget  # With no encoder it trains no teacher, which is slow.
    monkeypatch.setattr(AdvancedPane, "settings", property(lambda pane: chosen(pane) | {"encoder": ""}))
    lawyer.open(*write_agreements(tmp_path / "papers", 1))
    wizard = open_labels(lawyer)
    button_in(wizard, "A table").click()
    choose_file(lawyer, write_table(tmp_path / "Topics.csv"))
    go_on(lawyer, wizard, wizard.effort)
    assert "<|label|> Data breach" in wizard.labels.preview.toPlainText()
    assert all(words in wizard.labels.notes.toPlainText() for words in ("repeats", "“payment” and “Payment”"))
    wait_for_words(lawyer, wizard, "and the thorough one")
    assert wizard.next.text() == "Download and teach" and not wizard.effort.advanced.isVisible()
    button_in(wizard, "Advanced").click()
    wizard.effort.advanced.numbers["epochs"].setValue(3)
    go_on(lawyer, wizard, wizard.outcome)
    wait_for_words(lawyer, wizard, "The base model could not be downloaded")
    assert "The quick model works without it." in words_in(wizard)
    assert wizard.outcome.table.rowCount() == len(CLAUSES)
    try_payment()

    base = tiny_base(tmp_path / "base")
    monkeypatch.setattr(base_models, "fetch_base", lambda *_: base)
    button_in(wizard, "Download and resume").click()
    use_in_review(lawyer, wizard, "Payment")
    [found] = payments()  # Payment is outside the playbook, so it is no work until it is accepted.
    lawyer.review_state.choose(found.key)
    assert CLAUSES["Payment"][0] in found.quote and found.key in lawyer.painted
    lawyer.press("A")
    assert lawyer.states == {found.key: "accepted"}
    assert "Topics" in lawyer.window.teaching.text()

    lawyer.restart()
    wizard = reopen_wizard(lawyer, "Topics")
    assert models_on(lawyer)["Topics (quick)"]
    if lawyer.review_state.review.teacher.state.phase != "done":
        assert "Reviewer was closed before it had finished." in words_in(wizard)
        button_in(wizard, "Resume").click()
        lawyer.wait(lambda: wizard.outcome.plot.curve or wizard.outcome.progress.problem.isVisible())
    lawyer.wait(lambda: wizard.outcome.choices[1].isEnabled() or wizard.outcome.progress.problem.isVisible())
    assert models_on(lawyer) == {"Topics (quick)": True, "Topics (thorough)": False}, words_in(wizard)

    lawyer.restart()  # The choice is still offered.
    wizard = reopen_wizard(lawyer, "Finished teaching")
    assert words_in(wizard).count("It was right for") == 2
    assert wizard.outcome.choices[0].text() == "Quick model (recommended, in use)"
    wizard.outcome.choices[1].click()
    try_payment()
    lawyer.wait_for_scan()
    before = lawyer.review_state.file.model
    wizard.next.click()
    lawyer.wait(lambda: lawyer.review_state.file.model != before and not lawyer.window.teaching.isVisible())
    lawyer.wait_for_scan()
    assert models_on(lawyer) == {"Topics (quick)": False, "Topics (thorough)": True}
    assert len(payments()) == 1 and lawyer.states == {found.key: "accepted"}
    folders = model_store.folder_of(lawyer.review_state.review.path).iterdir()
    assert [each.name[:6] for each in folders] == ["model-"] * 2

    lawyer.press("Shift+F8")
    button_in(lawyer.dialog(), "Switch on").click()
    lawyer.wait(lambda: models_on(lawyer) == {"Topics (quick)": True, "Topics (thorough)": False})


def test_a_wrong_column_is_explained_and_without_torch_there_is_still_a_quick_model(
    lawyer, tmp_path, monkeypatch
):
    monkeypatch.setattr(torch_install, "find_spec", lambda name: None)
    lawyer.start()
    wizard = open_labels(lawyer)
    wizard.labels.use(write_table(tmp_path / "Topics.csv"))
    lawyer.wait(wizard.next.isEnabled)
    for action in (columns := wizard.labels.columns.labels.menu().actions()):
        action.trigger()  # The wording, in place of the topic.
    lawyer.wait(wizard.labels.problem.isVisible)
    assert "right column" in words_in(wizard) and not wizard.next.isEnabled()

    for action in columns:
        action.trigger()
    go_on(lawyer, wizard, wizard.effort)
    assert "Only the quick model can be made here" in words_in(wizard) and wizard.next.text() == "Teach"
    go_on(lawyer, wizard, wizard.outcome)
    wait_for_words(lawyer, wizard, "PyTorch, which is not installed")
    wizard.next.click()
    lawyer.wait(lambda: not lawyer.window.teaching.isVisible())
    assert models_on(lawyer) == {"Topics (quick)": True}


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
    assert "It found the clause in 3 of 3 tests." in words_in(wizard)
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


def test_from_the_matters_decisions_a_refused_or_stopped_download_leaves_the_quick_model(
    lawyer, tmp_path, monkeypatch
):
    def endless(name, report, progress):
        fetched.append(name)
        while True:
            progress(1, 4)
            time.sleep(0.01)

    fetched = []
    with_no_base_model(monkeypatch, tmp_path)
    monkeypatch.setattr(base_models, "fetch_base", endless)
    lawyer.open(*write_agreements(tmp_path / "papers"))
    for n, file in enumerate(lawyer.review_state.files):
        for clause in ("Payment", "Law"):
            start = agreement(n).index(words := CLAUSES[clause][n])
            end = start + len(words)
            lawyer.review_state.review.edit(file.id, edits.add_clause, clause, start, end).result()
    wizard = open_labels(lawyer)
    button_in(wizard, "This matter").click()
    wait_for_words(lawyer, wizard, "12 examples, 2 labels")
    go_on(lawyer, wizard, wizard.effort)
    lawyer.wait(wizard.effort.download.isVisible)
    wizard.effort.download.click()
    assert wizard.next.text() == "Teach"
    go_on(lawyer, wizard, wizard.outcome)
    wait_for_words(lawyer, wizard, "because it needs a download")
    assert not fetched

    button_in(wizard, "Download and resume").click()
    wait_for_words(lawyer, wizard, "25%")
    button_in(wizard, "Stop").click()
    wait_for_words(lawyer, wizard, "because it needs a download")
    assert len(fetched) == 1
    use_in_review(lawyer, wizard, "Law")

    button_in(reopen_wizard(lawyer, "Resume teaching"), "Discard").click()
    button_in(lawyer.dialog(), "Discard").click()
    lawyer.wait(lambda: not lawyer.window.teaching.isVisible())
    [model] = lawyer.review_state.review.models.listed
    assert model.on and not model.member.needs_torch
    assert list(model.member.folder.parent.iterdir()) == [model.member.folder]


@pytest.mark.parametrize(
    ("found", "noun", "words"),
    [
        ([("Law", 0.6, True), ("Staff", 0.3, False)], "label", "It says “Law”."),
        ([("Law", 0.52, False)], "label", "It gives no label. “Law” came nearest, but not near enough."),
        ([("Lease", 0.02, False)], "tag", "It gives no tag."),
        ([], "type", "It would not suggest this passage."),
    ],
)
def test_a_tried_text_gets_one_plain_answer(found, noun, words):
    assert answer_in_words(found, noun) == words
