import errno
import os
from types import SimpleNamespace

import docx
import openpyxl
import pytest

from reviewer.answers.playbook import general_playbook
from reviewer.app.matters.playbook_files import export_playbook
from reviewer.documents.read import read_document
from reviewer.errors import Cancelled, UserError
from reviewer.export.copies.annotated_copy import stem_for
from reviewer.files import ReplaceNeeded
from reviewer.matter.file_entry import FileInfo


def names(folder):
    return sorted(path.name for path in folder.iterdir())


def test_no_file_of_the_matter_is_overwritten_under_any_name(deal):
    deal.add("Supply.txt")
    prices = deal.folder / "Prices.xlsx"
    prices.write_bytes(b"theirs")
    deal.matter.file_list.add([FileInfo("Prices.xlsx", str(prices), "It is a spreadsheet.")])
    deal.add_failed("Moved.docx")
    os.link(prices, deal.out / "link.xlsx")
    for order in (
        {"workbook": prices},
        {"workbook": deal.out / "link.xlsx"},
        {"report": deal.out / ".." / "Moved.docx"},
        {"workbook": deal.matter.path},
        {"findings_csv": deal.folder / "Supply.txt"},
    ):
        with pytest.raises(UserError, match=r"overwrite|must end in"):
            deal.export(**order, replace=True)
    assert prices.read_bytes() == b"theirs" and names(deal.out) == ["link.xlsx"]


def test_a_report_replaces_an_untouched_report_but_no_other_word_file(deal):
    deal.add("Supply.txt")
    path = deal.out / "a.docx"
    deal.export(report=path)
    deal.add("Lease.txt")
    deal.export(report=path)
    assert "Lease.txt" in read_document(path.read_bytes(), path.name).text
    path.write_bytes(b"PK somebody's contract")
    with pytest.raises(UserError, match="may be a contract"):
        deal.export(report=path)


@pytest.mark.parametrize(
    ("kind", "name", "load"),
    [("workbook", "a.xlsx", openpyxl.load_workbook), ("report", "a.docx", docx.Document)],
)
def test_an_export_that_was_saved_again_is_replaced_only_when_told(deal, kind, name, load):
    deal.add("Supply.txt")
    order = {kind: (path := deal.out / name)}
    deal.export(**order)
    load(str(path)).save(str(path))
    edited = path.read_bytes()
    with pytest.raises(ReplaceNeeded):
        deal.export(**order)
    assert path.read_bytes() == edited
    deal.export(**order, replace=True)
    assert path.read_bytes() != edited


def test_a_file_that_is_saved_during_the_export_is_kept(deal):
    deal.add("Supply.txt")
    path = deal.out / "a.xlsx"
    with pytest.raises(ReplaceNeeded):
        deal.export(workbook=path, progress=lambda *_: path.write_bytes(b"their work"))
    assert path.read_bytes() == b"their work" and names(deal.out) == ["a.xlsx"]


def test_a_csv_file_replaces_only_the_same_table(deal):
    deal.add("Supply.txt")
    for _ in range(2):
        deal.export(findings_csv=deal.out / "a.csv", grid_csv=deal.out / "b.csv")
    with pytest.raises(ReplaceNeeded):
        deal.export(grid_csv=deal.out / "a.csv")


def test_a_playbook_replaces_only_a_playbook(deal):
    review, path = SimpleNamespace(ask=lambda action: action(deal.matter)), deal.out / "a.playbook"
    for _ in range(2):
        export_playbook(review, general_playbook(), path)
    path.write_text("Things to do")
    with pytest.raises(ReplaceNeeded):
        export_playbook(review, general_playbook(), path)
    assert path.read_text() == "Things to do"


def test_a_cancelled_or_failed_export_leaves_the_last_one_whole(deal, monkeypatch):
    deal.add("Supply.txt")
    path = deal.out / "a.xlsx"
    deal.export(workbook=path)
    last = path.read_bytes()
    deal.add("Lease.txt")

    def cancel_when_written(activity, share):
        if share == 1:
            raise Cancelled

    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    with pytest.raises(Cancelled):
        deal.export(workbook=path, progress=cancel_when_written)
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(UserError, match="No space left"):
        deal.export(workbook=path)
    assert path.read_bytes() == last and names(deal.out) == ["a.xlsx"]


def test_copies_say_they_are_privileged_replace_nothing_and_list_what_has_none(deal):
    deal.add("Supply.txt")
    deal.add("Changed.txt")
    deal.add("Gone.txt")
    deal.add_failed("Empty.docx")
    (deal.folder / "Changed.txt").write_text("Other words")
    (deal.folder / "Gone.txt").unlink()
    earlier = deal.out / "Supply (PRIVILEGED - internal).docx"
    earlier.write_bytes(b"worked on")
    outcome = deal.export(copies=deal.out)
    assert [path.name for path in outcome.written] == ["Supply (PRIVILEGED - internal) (2).docx"]
    assert earlier.read_bytes() == b"worked on"
    assert list(outcome.missed) == ["Changed.txt", "Gone.txt", "Empty.docx"]
    [listing] = deal.out.glob("*.txt")
    assert "Changed.txt: The original has changed" in listing.read_text(encoding="utf-8")


def test_the_other_side_gets_only_what_was_chosen(deal):
    supply, lease = deal.add("Problems/Supply.txt"), deal.add("Fine/Supply.txt")
    deal.decide(supply, "Cap On Liability", note="Walk away", risk="high")
    deal.decide(supply, "Audit Rights")
    deal.export(
        copies=deal.out, chosen={supply: frozenset([deal.key(supply, "Cap On Liability")]), lease: ()}
    )
    [copy] = deal.out.iterdir()
    assert copy.name == "Supply (marked).docx"
    assert [aside.text for aside in read_document(copy.read_bytes(), copy.name).asides] == [
        "Cap On Liability"
    ]


def test_a_copy_has_a_name_that_any_system_allows():
    assert stem_for('../a:b*"c".pdf', False) == "a - b - c (marked)"
    assert len(stem_for("é" * 300 + ".pdf", True).encode()) < 200


def test_a_word_file_made_of_a_text_is_not_taken_for_a_report(deal):
    deal.add("Supply.txt")
    [copy] = deal.export(copies=deal.out).written
    with pytest.raises(UserError, match="may be a contract"):
        deal.export(report=copy)


def test_one_name_that_is_too_long_does_not_stop_the_other_copies(deal, monkeypatch):
    def stem_for(name, internal):
        return f"A ({'x' * 300})" if name == "A.txt" else "B"  # A closing label is never shortened.

    monkeypatch.setattr("reviewer.app.exporting.export_matter.stem_for", stem_for)
    deal.add("A.txt")
    deal.add("B.txt")
    result = deal.export(copies=deal.out)
    assert [path.name for path in result.written] == ["B.docx"] and "too long" in result.missed["A.txt"]
