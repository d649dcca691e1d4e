"""A day's work in the window. test_private.py runs this in a process of its own, and watches it."""

import os
from pathlib import Path

from reviewer.app.models import base_models
from reviewer.gui.teach.advanced_pane import AdvancedPane
from reviewer.shipped import CLAUSE_MODEL
from tests.gui.export.test_exporting import ask, result, save
from tests.gui.lawyer import Lawyer, button_in, words_in
from tests.gui.teach.test_teaching import choose_file, go_on, models_on, open_labels
from tests.papers import write_table


def test_open_decide_export_and_teach(qtbot, request, monkeypatch):
    monkeypatch.setattr("tests.gui.lawyer.PATIENCE", 300_000)  # It is traced, and shares the machine.
    folder, lawyer = Path(os.environ["DAY"]), Lawyer(qtbot, CLAUSE_MODEL)
    request.addfinalizer(lawyer.quit)
    lawyer.open(folder / "contracts")
    assert {file.state for file in lawyer.review_state.files} == {"scanned"}
    lawyer.review_state.add([folder / "received"])
    lawyer.wait(lambda: len(lawyer.review_state.files) > 12 and not lawyer.review_state.review.unfinished)
    read = [file for file in lawyer.review_state.files if file.state == "scanned"]
    assert {"Mail.msg", "Attached.html", "Inner.pdf", "Pasted.docx, image1.png"} < {
        file.name for file in read
    }
    for file in reversed(read):
        lawyer.review_state.show(file.id)
        lawyer.wait_for_scan()
        lawyer.window.grab()
    lawyer.press("S", "A")
    assert lawyer.review_state.listing.decided
    save(lawyer, ask(lawyer, "Excel"), folder / "From the window.xlsx")
    result(lawyer)

    monkeypatch.setattr(base_models, "fetch_base", lambda *_: folder / "base")  # As if it were downloaded.
    monkeypatch.setattr(AdvancedPane, "settings", {"epochs": 1, "encoder": ""})
    wizard = open_labels(lawyer)
    button_in(wizard, "A table").click()
    choose_file(lawyer, write_table(folder / "Topics.csv"))
    go_on(lawyer, wizard, wizard.effort)
    go_on(lawyer, wizard, wizard.outcome)
    lawyer.wait(lambda: wizard.outcome.choices[1].isEnabled() or wizard.outcome.progress.problem.isVisible())
    assert "Topics (thorough)" in models_on(lawyer), words_in(wizard)
