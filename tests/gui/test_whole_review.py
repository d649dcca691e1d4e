"""The lawyer's job from end to end, with the model that ships."""

import subprocess
import sys

from reviewer.gui.window.welcome import SAMPLE
from reviewer.shipped import CLAUSE_MODEL
from tests.gui.lawyer import Lawyer, words_in


def test_open_move_the_slider_decide_restart_and_find_the_decisions(qtbot, request):
    lawyer = Lawyer(qtbot, CLAUSE_MODEL)
    request.addfinalizer(lawyer.quit)
    lawyer.open(SAMPLE)
    at_90, total = lawyer.painted, lawyer.review_state.listing.total
    lawyer.press(*["Alt+Down"] * 30, settle=False)
    assert 0 < len(lawyer.painted) < len(at_90) and lawyer.review_state.listing.total <= total

    lawyer.press("A")
    assert "Governing law: Delaware" in lawyer.summary
    made = {}
    for key, state in (("A", "accepted"), ("R", "rejected"), ("F", "flagged")):
        made[lawyer.review_state.clause.key] = state
        lawyer.press(key)
    assert len(made) == 3
    assert lawyer.clause_states == made
    before = lawyer.painted, lawyer.review_state.key

    lawyer.restart()
    lawyer.wait_for_scan()
    assert lawyer.clause_states == made
    assert (lawyer.painted, lawyer.review_state.key) == before
    assert lawyer.window.top_bar.recall.slider.value() == 60
    assert "4 of" in words_in(lawyer.window.status)

    listing = lawyer.review_state.listing
    lawyer.press(*["A"] * (listing.total - listing.decided), "D")
    lawyer.dialog()
    lawyer.press("Return")
    assert lawyer.review_state.listing.decided == listing.total and "Reviewed" in lawyer.files[0]


def test_the_window_loads_none_of_the_heavy_libraries():
    heavy = {"pymupdf", "torch", "sklearn", "transformers", "onnxruntime"}
    code = "import sys, reviewer.gui.main; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert "PySide6" in loaded.split()
    assert not heavy & set(loaded.split())
