"""A day's work in the window. test_private.py runs this in a process of its own, and watches it."""

import os
from pathlib import Path

from reviewer.shipped import CLAUSE_MODEL
from tests.gui.export.test_exporting import ask, result, save
from tests.gui.lawyer import Lawyer
from tests.gui.teach.test_teaching import go_on, table_and_base


def test_open_decide_export_and_teach(qtbot, request, monkeypatch):
    monkeypatch.setattr("tests.gui.lawyer.PATIENCE", 300_000)  # It is traced, and shares the machine.
    folder, lawyer = Path(os.environ["DAY"]), Lawyer(qtbot, CLAUSE_MODEL)
    request.addfinalizer(lawyer.quit)
    lawyer.open(folder / "contracts")
    assert {file.state for file in lawyer.review_state.files} == {"scanned"}
    for file in lawyer.review_state.files:
        lawyer.review_state.show(file.id)
        lawyer.wait_for_scan()
        lawyer.window.grab()
    lawyer.press("S", "A")
    assert lawyer.review_state.listing.decided
    save(lawyer, ask(lawyer, "Excel"), folder / "From the window.xlsx")
    result(lawyer)
    wizard = table_and_base(lawyer, folder, folder / "base")
    go_on(lawyer, wizard, wizard.outcome)
