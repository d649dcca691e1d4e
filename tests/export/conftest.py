from contextlib import closing

import pytest

from reviewer.matter.matter import Matter
from tests.export.deal import Deal


@pytest.fixture
def deal(tmp_path):
    with closing(Matter(tmp_path / "Deal.reviewer", create=True)) as matter:
        yield Deal(matter, tmp_path)
