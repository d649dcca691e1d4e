"""A matter of format 1 gets its tags from the text that it holds, and nothing else about it changes."""

import shutil
import time
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from reviewer.app.review import open_review
from reviewer.app.scanning import pipeline
from reviewer.cascade.card import ModelCard, write_card
from reviewer.matter.matter import Matter


def test_contracts_that_were_read_before_tags_are_tagged_and_not_searched_again(tmp_path, monkeypatch):
    path = shutil.copyfile(
        Path(__file__).parents[2] / "matter" / "format-1.reviewer", tmp_path / "a.reviewer"
    )
    with closing(Matter(path)) as matter:
        before = matter.load(1)
        assert not matter.file(1).taggers
    (model := tmp_path / "model").mkdir()
    write_card(ModelCard(before.model, "The same", "", (), kind="clause-finder"), model)
    monkeypatch.setattr(pipeline, "load", lambda folder: "It cannot scan.")
    with closing(open_review(path, lambda event: None, model=model).result()) as review:
        assert review.unfinished == [1]
        review.start()
        deadline = time.monotonic() + 60
        while review.unfinished and time.monotonic() < deadline:
            time.sleep(0.01)
    with closing(Matter(path)) as matter:
        after = matter.load(1)
        assert matter.file(1).taggers and not matter.file(1).problem
        assert (replace(after.scan, tags=(), taggers=""), after.decisions) == (before.scan, before.decisions)
