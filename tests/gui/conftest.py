import os

import pytest

from reviewer.app.scanning import pipeline
from reviewer.cascade.card import write_card
from reviewer.gui.window.welcome import SAMPLE
from tests.gui.lawyer import Lawyer
from tests.gui.standin import CARD, StandIn

if os.name == "nt":  # There, Qt's screenless platform finds no fonts by itself.
    os.environ.setdefault("QT_QPA_FONTDIR", os.environ["SYSTEMROOT"] + r"\Fonts")


def pytest_itemcollected(item):
    """Qt's screenless platform warns that it cannot size, raise or grab windows. No real one does."""
    item.add_marker(pytest.mark.qt_log_ignore("^This plugin does not support ", extend=True))


@pytest.fixture
def finder(monkeypatch):
    stand_in = StandIn()
    monkeypatch.setattr(pipeline, "load", lambda folder: stand_in)
    return stand_in


@pytest.fixture
def lawyer(qtbot, finder, tmp_path_factory):
    model = tmp_path_factory.mktemp("model")
    write_card(CARD, model)
    lawyer = Lawyer(qtbot, model)
    yield lawyer
    lawyer.quit()


@pytest.fixture
def supply(tmp_path):
    """The sample contract as plain text, which is quicker to open than the PDF."""
    path = tmp_path / "Supply.txt"
    text = SAMPLE.with_name("agreement.txt").read_text(encoding="utf-8")
    path.write_text(text.replace("[***]", "[@]").replace("*", "").replace("@", "***"), encoding="utf-8")
    return path


@pytest.fixture
def reviewing(lawyer, supply):
    lawyer.open(supply)
    return lawyer
