"""`reviewer export`. On files, it runs the shipped model."""

import csv
import os
import shutil
from dataclasses import replace

import openpyxl
import pymupdf
import pytest

from reviewer import shipped
from reviewer.cascade.card import write_card
from reviewer.cli import main
from reviewer.documents.read import read_document
from reviewer.documents.word.password import decrypt
from reviewer.matter.storage import encryption
from tests.export.deal import CARD

SAMPLE = shipped.RESOURCES / "sample" / "Sample Supply Agreement.pdf"


@pytest.fixture
def run(capsys, monkeypatch):
    monkeypatch.setattr(os, "environ", os.environ.copy())

    def run(*arguments):
        status = main(["export", *map(str, arguments)])
        return status, *capsys.readouterr()

    return run


def rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_a_folder_is_exported_despite_a_bad_file_and_a_second_run_ignores_the_first(run, tmp_path):
    shutil.copy(SAMPLE, tmp_path / "Supply.pdf")
    (tmp_path / "Empty.docx").touch()
    outputs = (
        "--workbook",
        tmp_path / "a.xlsx",
        "--report",
        tmp_path / "a.docx",
        "--annotated",
        tmp_path / "c",
    )
    for _ in range(2):
        status, out, err = run(tmp_path, *outputs)
        assert (status, err, len(out.splitlines())) == (1, "Empty.docx: The file is empty.\n", 3)
    book = openpyxl.load_workbook(tmp_path / "a.xlsx")
    assert [row[0] for row in book["Grid"].values] == ["Document", "Empty.docx", "Supply.pdf"]
    laws = [row for row in book["Findings"].values if row[1] == "Governing Law" and row[7] == "Delaware"]
    assert (laws[0][2], laws[0][4], laws[0][5]) == ("Undecided suggestion", "§ 10.4", 5)
    with pymupdf.open(out.splitlines()[-1]) as copy:
        assert any("Governing Law" in mark.info["content"] for mark in copy[4].annots())
    assert not list(tmp_path.rglob(".reviewer-*"))


def test_a_matter_is_exported_at_its_own_setting_and_its_locked_files_need_the_password(
    run, deal, tmp_path, monkeypatch
):
    monkeypatch.setattr(encryption, "SCRYPT_COST", 2**4)
    deal.decide(deal.add("Supply.txt"), "Cap On Liability", note="Walk away")
    deal.add("Secret.txt", password="pw")
    deal.matter.remember({"setting": 60})
    deal.matter.close()
    write_card(replace(CARD, kind="clause-finder"), tmp_path)
    matter, table = (deal.matter.path, "--model", tmp_path), deal.out / "a.csv"
    status, _, err = run(*matter, "--csv", table)
    assert status == 1 and err.startswith("Secret.txt: It needs a password")
    assert [row["State"] for row in rows(table)] == ["Undecided suggestion", "Accepted", "Not read (locked)"]
    status, _, err = run(*matter, "--csv", table, "--password", "pw")
    assert (status, "add --unprotected" in err, len(rows(table))) == (1, True, 3)
    assert run(*matter, "--workbook", book := deal.out / "a.xlsx", "--password", "pw")[0] == 0
    assert decrypt(book.read_bytes(), "pw").startswith(b"PK")
    assert run(*matter, "--csv", table, "--password", "pw", "--recall", "98", "--unprotected")[0] == 0
    assert len(rows(table)) == 8
    status, out, _ = run(*matter, "--annotated", deal.out, "--other-side", "cap on liability")
    [copy] = deal.out.glob("*.docx")
    assert (status, out) == (0, f"{copy}\n")
    assert [aside.text for aside in read_document(copy.read_bytes(), copy.name).asides] == [
        "Cap On Liability"
    ]
    assert "no accepted finding" in run(*matter, "--annotated", deal.out, "--other-side", "Insurance")[2]


def test_a_playbook_a_side_and_a_date_hold_for_one_export_and_leave_the_matter_as_it_was(run, deal, tmp_path):
    deal.add("Supply.txt")
    deal.matter.close()
    write_card(replace(CARD, kind="clause-finder"), tmp_path)

    def basis(*options):
        assert run(deal.matter.path, "--model", tmp_path, "--workbook", deal.out / "a.xlsx", *options)[0] == 0
        book = openpyxl.load_workbook(deal.out / "a.xlsx")
        return {row[0]: row[1] for row in book["What was read"].values}, [
            row[1] for row in book["Findings"].values
        ]

    said, types = basis("--playbook", "diligence", "--acting-for", "Seller", "--as-of", "1 June 2030")
    assert said["Playbook"].startswith("M&A diligence") and "Audit Rights" not in types
    assert (said["Acting for"], said["Dates as of"]) == ("Seller", "1 June 2030")
    said, types = basis()
    assert said["Playbook"].startswith("General") and "Acting for" not in said and "Audit Rights" in types


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("a.docx --csv a.csv --playbook absent", "no playbook named"),
        ("a.docx --csv a.csv --as-of 03/04/2027", "03/04/2027"),
        ("a.docx", "Say what to write"),
        ("a.docx --report a.docx", "would overwrite"),
        (". --report a.docx", "would overwrite"),
        ("a.docx --workbook a.xls", "must end in .xlsx"),
        ("a.docx --workbook nowhere/a.xlsx", "there is no folder"),
        ("a.docx --csv a.csv --grid-csv a.csv", "same name"),
        ("a.docx --annotated a.docx", "could not be made"),
        ("a.docx b.reviewer --csv a.csv", "on its own"),
        ("b.reviewer --csv a.csv", "cannot be opened"),
        ("a.docx --annotated out --other-side Insurance", "needs a matter"),
        ("b.reviewer --annotated out --report out.docx --other-side Insurance", "are internal"),
    ],
)
def test_a_mistake_is_named_before_anything_is_written(run, tmp_path, monkeypatch, arguments, message):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.docx").write_bytes(b"a contract")
    status, out, err = run(*arguments.split())
    assert (status, out) == (1, "") and message in err
    assert [(path.name, path.read_bytes()) for path in tmp_path.iterdir()] == [("a.docx", b"a contract")]
