import pytest

from reviewer.matter.matter import Matter
from reviewer.matter.storage import encryption


@pytest.fixture
def path(tmp_path):
    return tmp_path / "Проект 100% #1.reviewer"


@pytest.fixture
def reopen(path, monkeypatch):
    """Closes the matter, if it is open, and opens it again."""
    monkeypatch.setattr(encryption, "SCRYPT_COST", 2**10)
    opened = []

    def reopen():
        for each in opened:
            each.close()
        opened.append(Matter(path, create=not path.exists()))
        return opened[-1]

    yield reopen
    for each in opened:
        each.close()


@pytest.fixture
def matter(reopen):
    return reopen()
