"""What a lawyer vouches for: the "reviewed" mark, and pages read by eye."""

from dataclasses import replace

import numpy as np
import pytest

from reviewer.app.matters.freshness import carry_over
from reviewer.documents.document import Document
from reviewer.documents.pages import Page
from reviewer.errors import UserError
from reviewer.matter import edits
from reviewer.matter.conclusions import OTHER_PARTS, REVIEWED
from reviewer.matter.storage import history
from tests.matter.samples import TEXT, add_scanned, decide, do, scan_of

DIGEST = "a" * 64


@pytest.fixture
def file(matter):
    return add_scanned(matter)


@pytest.mark.parametrize(
    "change",
    [
        lambda matter, file: decide(matter, file, "Governing Law", "rejected"),
        lambda matter, file: do(matter, file, edits.confirm_absent, "Insurance", True),
        lambda matter, file: matter.edit_together("Add", {file: lambda x: edits.add_clause(x, "Term", 0, 9)}),
    ],
)
def test_a_later_change_takes_the_mark_off_in_the_same_step(matter, file, change, reopen):
    do(matter, file, edits.mark_reviewed, 90)
    mark = matter.file(file).conclusions[REVIEWED]
    change(matter, file)
    matter = reopen()
    assert REVIEWED not in matter.file(file).conclusions
    assert matter.file(file).lapsed_review == f"Changed since {mark.who} marked it reviewed"
    matter.step(back=True)
    assert matter.file(file).conclusions == {REVIEWED: mark}
    matter.step(back=False)
    do(matter, file, edits.mark_reviewed, 90)
    assert REVIEWED in matter.file(file).conclusions and not matter.file(file).lapsed_review


def test_tagging_leaves_the_mark_on(matter, file):
    do(matter, file, edits.mark_reviewed, 90)
    do(matter, file, edits.set_tags, ["Supply"], [])
    assert REVIEWED in matter.file(file).conclusions


@pytest.mark.parametrize("undone", [False, True])
def test_a_mark_that_outlived_a_change_in_an_earlier_format_comes_off(matter, file, monkeypatch, undone):
    decide(matter, file, "Cap On Liability")
    do(matter, file, edits.mark_reviewed, 90)
    with monkeypatch.context() as earlier:
        earlier.setattr(history, "lapsing", lambda conclusions: {})
        decide(matter, file, "Cap On Liability", "rejected")
        if undone:
            matter.step(back=True)
    matter.readings.upgrading[DIGEST] = 0
    matter.readings.finish_upgrade(DIGEST)
    assert (REVIEWED in matter.file(file).conclusions, bool(matter.file(file).lapsed_review)) == (
        undone,
        not undone,
    )


def keep_pages(matter, *states, digest=DIGEST, **more):
    nothing = np.empty((0, 2), np.int32), np.empty((0, 4), np.float32)
    pages = tuple(Page(0, 0, 600, 800, state, *nothing) for state in states)
    document = replace(Document("pdf", TEXT, pages=pages, unread=True), **more)
    matter.readings.keep_scan(matter.readings.keep_text(digest, document), "model-1", scan_of())


def test_a_file_is_partly_read_until_a_lawyer_has_read_every_unread_page(matter, file, reopen):
    keep_pages(matter, "text", "unread", "unread")
    do(matter, file, edits.record_pages_read, DIGEST, {2})
    assert "could not be read" in matter.file(file).caveat
    do(matter, file, edits.record_pages_read, DIGEST, {2, 3})
    matter = reopen()
    assert not matter.file(file).caveat
    assert f"{history.signature()[0]} read pages 2, 3 by eye" in matter.file(file).warnings[-1]
    matter.step(back=True)
    assert matter.file(file).caveat and "read page 2 by eye" in matter.file(file).warnings[-1]


def test_reading_the_pages_does_not_vouch_for_an_attachment(matter, file):
    keep_pages(matter, "unread", unread_parts=True)
    do(matter, file, edits.record_pages_read, DIGEST, {1})
    assert matter.file(file).caveat
    do(matter, file, edits.record_pages_read, DIGEST, {1, OTHER_PARTS})
    assert not matter.file(file).caveat


def test_pages_read_by_eye_are_void_when_the_file_changes(matter, file):
    keep_pages(matter, "unread")
    do(matter, file, edits.record_pages_read, DIGEST, {1})
    matter.drafts.link(file, "second")
    keep_pages(matter, "unread", digest="second")
    carry_over(lambda action: action(matter))
    assert matter.file(file).caveat and not matter.file(file).warnings
    with pytest.raises(UserError, match="has changed"):
        do(matter, file, edits.record_pages_read, DIGEST, {1})
