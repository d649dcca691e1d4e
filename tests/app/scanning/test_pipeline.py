from contextlib import closing
from itertools import cycle

import pytest

from reviewer import shipped
from reviewer.app.scanning import pipeline
from reviewer.documents.text.plain import read_plain
from reviewer.errors import Cancelled


@pytest.fixture(scope="module")
def document():
    return read_plain((shipped.RESOURCES / "sample" / "agreement.txt").read_bytes() * 2)


def test_sharing_a_file_among_the_cores_changes_no_finding(document, monkeypatch):
    monkeypatch.setattr(pipeline, "cores", lambda: 3)
    with closing(pipeline.Pipeline(shipped.CLAUSE_MODEL)) as pipe:
        runner = pipe.model_runner
        alone = runner.active_models.scan(
            lambda member, *_: runner.loaded(member).scan(document), lambda _: None
        ).findings
        assert alone
        assert pipe.scan(document, lambda _: None).findings == alone
        pipe._busy.update((-1, -2))  # Other files have the other cores, except while this one is urgent.
        assert pipe.scan(document, lambda _: None, cycle([True, True, False]).__next__).findings == alone


def test_closing_stops_a_scan(document, monkeypatch):
    monkeypatch.setattr(pipeline, "cores", lambda: 2)
    pipe = pipeline.Pipeline(shipped.CLAUSE_MODEL)
    with pytest.raises(Cancelled):
        pipe.scan(document, lambda _: pipe.close())
