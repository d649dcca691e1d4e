import pytest

from reviewer.matter.storage import history
from tests.matter.team.copies import add_original, fast


@pytest.fixture
def sign(monkeypatch):
    """Signs what follows as a person, at an hour of their own clock."""

    def sign(who, hour=9):
        monkeypatch.setattr(history, "signature", lambda: (who, f"2027-01-04T{hour:02}:00:00+00:00"))

    return sign


@pytest.fixture
def lead(matter, sign):
    sign("Ann")
    fast(matter).remember({"name": "Project Heron", "untitled": False})
    add_original(matter, "supply.txt")
    return matter
