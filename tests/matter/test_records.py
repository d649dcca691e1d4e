"""Records are stored by field name, and what is derived from them is rebuilt when it is out of date."""

import json
import shutil
from dataclasses import dataclass, field, make_dataclass
from typing import NamedTuple

import pytest

from reviewer.cascade.findings import HIGHEST_RECALL
from reviewer.matter.records import from_json, to_json
from reviewer.matter.storage import document_store, schema
from reviewer.matter.storage.document_store import DocumentStore
from tests.matter.samples import add_scanned, decide
from tests.matter.test_released_formats import FORMAT_1, FORMAT_2, HELD


class Span(NamedTuple):
    start: int
    end: int


@dataclass(frozen=True)
class Note:
    words: str
    span: Span | None = None
    more: tuple[Span, ...] = ()
    pair: tuple[Span | None, str] = (None, "")
    conclusions: dict[str, Span] = field(default_factory=dict)


NOTES = Note("a", Span(0, 1), (Span(2, 3), Span(4, 5)), (Span(6, 7), "b"), {"c": Span(8, 9)}), Note("")


@pytest.mark.parametrize("notes", [NOTES, NOTES[1:], ()])
def test_records_come_back_as_they_were(notes):
    stored = json.loads(json.dumps(to_json(notes, tuple[Note, ...])))
    assert repr(from_json(tuple[Note, ...], stored)) == repr(notes)


def test_fields_can_be_reordered_and_added():
    later = make_dataclass("Span", [("end", int), ("start", int), ("notes", tuple[Note, ...], NOTES)])
    assert from_json(later, to_json(Span(1, 2))) == later(2, 1)
    assert from_json(tuple[later, ...], to_json([Span(1, 2)], tuple[Span, ...])) == (later(2, 1),)


def test_a_field_is_found_under_its_former_name():
    stored = {"words": "", "verdicts": {"a": {"start": 1, "end": 2}}}
    assert from_json(Note, stored).conclusions == {"a": Span(1, 2)}


@pytest.mark.parametrize("stored", [{"start": [1]}, {"start": [1], "end": [2], "other": [3]}])
@pytest.mark.parametrize("kind", [Span, tuple[Span, ...]])
def test_a_missing_or_unknown_field_is_never_passed_over(kind, stored):
    with pytest.raises(TypeError):
        from_json(kind, stored)


def cached(matter):
    """Leaves out the two values that are worked out differently today."""
    caches = {file.id: file.grid_cache for file in matter.files.values() if file.grid_cache}
    return {
        (file_id, clause): (
            cache.count(clause)._replace(score=0, clauses=""),
            cache.cell_highlights(clause, HIGHEST_RECALL),
            {
                digest: [x._replace(place="", score=None) for x in packed.open()]
                for digest, packed in matter.passages_of_type(clause).items()
            },
        )
        for file_id, cache in caches.items()
        for clause in cache.clauses
    }


@pytest.mark.parametrize(
    ("fixture", "locked", "password"),
    [(FORMAT_1, 2, "sesame"), (FORMAT_2 / "matter.reviewer", 4, HELD["password"])],
)
def test_old_rows_read_the_same_as_the_records_that_replace_them(path, reopen, fixture, locked, password):
    shutil.copyfile(fixture, path)
    matter = reopen()
    before = cached(matter)
    for document in {file.document for file in matter.files.values() if file.readable}:
        matter.readings.finish_upgrade(document)
    assert before and cached(matter) == before
    matter = reopen()
    assert list(matter.readings.upgrading) == [matter.file(locked).document]
    matter.unlock(locked, password)
    assert not reopen().readings.upgrading


def test_a_new_derived_version_rebuilds_each_document_once(matter, reopen, monkeypatch):
    plain, locked = add_scanned(matter), add_scanned(matter, "b.txt", "b" * 64, "sesame")
    decide(matter, plain, "Cap On Liability")
    assert not reopen().readings.upgrading
    monkeypatch.setattr(schema, "DERIVED_VERSION", schema.DERIVED_VERSION + 1)
    monkeypatch.setattr(document_store, "unread_pages", lambda document: (7,))
    matter = reopen()
    assert matter.file(plain).unread_pages == ()
    matter.readings.finish_upgrade(matter.file(plain).document)
    matter.unlock(locked, "sesame")
    assert matter.file(plain).unread_pages == matter.file(locked).unread_pages == (7,)
    monkeypatch.delattr(DocumentStore, "write_derived")
    matter = reopen()
    matter.unlock(locked, "sesame")
    assert not matter.readings.upgrading and matter.step(back=True).label == "Undo Accept Cap On Liability"


def test_the_stamp_of_an_original_is_kept_with_what_else_is_known_of_it(matter, reopen):
    file = add_scanned(matter)
    matter.file_list.note_problem(file, "It could not be scanned.")
    matter.drafts.link(file, "a" * 64, stamp="10:20")
    entry = reopen().file(file)
    assert (entry.stamp, entry.problem) == ("10:20", "It could not be scanned.")
