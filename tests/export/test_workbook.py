import csv
import getpass
import os
import re
import tempfile
from contextlib import closing
from datetime import datetime, timedelta
from pathlib import Path

import openpyxl
import pytest

from reviewer.answers.playbook import Playbook, general_playbook
from reviewer.answers.questions import QUESTIONS_BY_ID
from reviewer.app.background.child_process import ChildProcess
from reviewer.export import tasks
from reviewer.matter import edits, setup
from reviewer.matter.answering import answer_edits
from reviewer.matter.matter import Matter
from reviewer.matter.storage import encryption
from tests.export.deal import AUDIT, CAP, DATE, FOUND, INSURE


def workbook(deal, **order):
    deal.export(workbook=deal.out / "a.xlsx", **order)
    return openpyxl.load_workbook(deal.out / "a.xlsx")


def table(sheet):
    rows = list(sheet.values)
    at = next(number for number, row in enumerate(rows) if "Document" in row)
    return [dict(zip(rows[at], row, strict=True)) for row in rows[at + 1 :]]


def write_in_this_process(monkeypatch):
    call = ChildProcess.call

    def here(child, function, *arguments, **options):
        if function is tasks.assemble_file:
            return function(*arguments, **options)
        return call(child, function, *arguments, **options)

    monkeypatch.setattr(ChildProcess, "call", here)


def lines(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_a_finding_has_its_place_words_state_note_and_signature_and_stays_text(deal):
    supply = deal.add("Supply.txt")
    deal.decide(supply, "Cap On Liability", "flagged", note="@cmd \x01 _x0041_", risk="high")
    book = workbook(deal, findings_csv=deal.out / "a.csv")
    schedules = ["Consents", "Dates", "Restrictions and liability", "To request"]
    assert book.sheetnames == ["Grid", "Findings", "Answers", *schedules, "What was read"]
    dated, cap, audit = table(book["Findings"])
    assert [
        cap[name] for name in ("Document", "Clause type", "State", "Risk", "Section", "Quote", "Who")
    ] == [*("Supply.txt", "Cap On Liability", "Flagged", "High", "§ 1", CAP, getpass.getuser())]
    assert cap["Note"].replace("_x005F_", "_") == "@cmd \ufffd _x0041_"
    assert abs(cap["When"] - datetime.now()) < timedelta(minutes=10)
    assert dated["Value"] == datetime(2021, 3, 3)
    assert (audit["State"], audit["Who"], audit["When"]) == ("Undecided suggestion", None, None)
    assert not [cell for sheet in book for row in sheet for cell in row if cell.data_type == "f"]
    dated, cap, _ = lines(deal.out / "a.csv")
    assert (dated["Value"], cap["Quote"], cap["Note"][:5]) == ("2021-03-03", f"'{CAP}", "'@cmd")


def test_each_cell_of_the_grid_names_its_state_and_a_date_stays_a_date(deal):
    supply, amendment = deal.add("Supply.txt"), deal.add("Amendment.txt", found=())
    deal.arrange(setup.link_files, {amendment: setup.FamilyLink(supply, "amendment")})
    deal.arrange(setup.save_question, "Consent?", ("consent", "notice"))
    deal.edit(supply, answer_edits.correct_answer, deal.matter.setup.questions[0], "notice")
    deal.decide(supply, "Cap On Liability", risk="low")
    deal.edit(supply, edits.confirm_absent, "Non-Compete", True)
    deal.edit(amendment, edits.mark_reviewed, 90, general_playbook())
    book = workbook(deal, grid_csv=deal.out / "grid.csv")
    first, second = table(book["Grid"])
    expected = {
        "Document": "Supply.txt",
        "Review": "Not marked reviewed\n1 of 3 decided",
        "Family": "Amended by Amendment.txt",
        "Tags": "Not tagged",
        "Consent?": "Confirmed: notice (Possibly superseded)",
        "Dated": datetime(2021, 3, 3),
        "Audit Rights": f"Undecided suggestion: {AUDIT} (likely)",
        "Cap On Liability": f"Accepted: {CAP} (low risk)",
        "Insurance": "None found",
        "Non-Compete": "Confirmed absent",
    }
    assert {name: first[name] for name in expected} == expected
    dated = book["Grid"].cell(2, list(first).index("Dated") + 1)
    assert re.fullmatch('"Proposed: ".*Possibly superseded.*', dated.number_format)
    assert second["Family"] == "Amends Supply.txt" and second["Review"].startswith("Reviewed by")
    assert lines(deal.out / "grid.csv")[0]["Dated"] == ("Proposed: 2021-03-03 (Possibly superseded)")
    assert [(x["Clause type"], x["State"]) for x in table(book["Findings"])][-2:] == [
        ("Non-Compete", "Confirmed absent"),
        (None, "None found"),
    ]


def test_what_was_not_read_never_looks_like_none_found_and_a_locked_file_shows_nothing(deal, monkeypatch):
    monkeypatch.setattr(encryption, "SCRYPT_COST", 2**4)
    deal.add("Part.txt", found=(), unread=True, warnings=("Page 4 could not be read.",))
    deal.add("Waiting.txt", found=None)
    deal.add_failed("Empty.docx")
    deal.decide(deal.add("Secret.txt", password="pw"), "Audit Rights", note="Hush")
    deal.matter.close()
    with closing(Matter(deal.matter.path)) as deal.matter:
        book = workbook(deal, setting=85)
    readings = ["Partly read", "Not searched", "Not read", "Not read (locked)"]
    assert [row["Read"] for row in table(book["What was read"])] == readings
    assert [row["State"] for row in table(book["Findings"])] == readings
    assert "Page 4 could not be read." in table(book["Findings"])[0]["Remarks"]
    assert {row["Audit Rights"] for row in table(book["Grid"])} == {"Not read"}
    said = str([list(sheet.values) for sheet in book])
    assert "Hush" not in said and AUDIT not in said
    assert "Test finder (model-1)" in said and "85%" in said


def test_an_answer_has_its_state_and_words_and_a_proposal_is_no_conclusion(deal):
    supply = deal.add("Supply.txt")
    deal.edit(supply, answer_edits.correct_answer, QUESTIONS_BY_ID["expiry_date"], "31 March 2031")
    deal.edit(supply, answer_edits.rename_contract, "Widgets deal")
    deal.add("Part.txt", "Nothing here.", found=(), unread=True, warnings=("Page 4 could not be read.",))

    def answers(**order):
        return {(x["Contract"], x["Question"]): x for x in table(workbook(deal, **order)["Answers"])}

    rows = answers()
    dated, expiry = rows["Widgets deal", "Dated"], rows["Widgets deal", "First term ends"]
    assert (dated["State"], dated["Answer"]) == ("Proposed, not confirmed", datetime(2021, 3, 3))
    assert DATE in dated["Quote"] and (dated["Document"], dated["Who"]) == ("Supply.txt", None)
    assert (expiry["State"], expiry["Who"]) == ("Entered by a lawyer", getpass.getuser())
    assert rows["Widgets deal", "Current term ends"]["Answer"] == datetime(2031, 3, 31)
    assert [rows[name, "Governing law"]["State"] for name in ("Widgets deal", "Part.txt")] == [
        "Cannot tell",
        "Not read",
    ]
    rows = answers(suggestions=False)
    assert DATE not in str(rows)
    assert rows["Widgets deal", "Dated"]["Answer"] == "Not quoted"
    deal.confirm(supply, "agreement_date")
    assert answers(suggestions=False)["Widgets deal", "Dated"]["State"] == "Confirmed"


def test_a_chosen_playbook_narrows_the_findings_but_drops_no_decision(deal):
    supply = deal.add("Supply.txt", found=(*FOUND, ("Notices", "Seller", 50, None)))
    assert "Notices" in [row["Clause type"] for row in table(workbook(deal)["Findings"])]
    deal.decide(supply, "Audit Rights")
    types = {"Insurance": "red flag", "Non-Compete": "expected"}
    deal.arrange(setup.save_playbook, Playbook("Risks", types=types))
    assert [row["Quote"] for row in table(workbook(deal)["Findings"])] == [AUDIT]
    book = workbook(deal, setting=98)
    assert [row["Quote"] for row in table(book["Findings"])] == [AUDIT, INSURE]
    assert table(book["Grid"])[0]["Playbook alerts"] == (
        "Possible red flag, undecided: Insurance (likely)\nExpected, but none found: Non-Compete"
    )


def test_suggestions_that_are_left_out_are_still_counted(deal):
    deal.decide(deal.add("Supply.txt"), "Cap On Liability")
    book = workbook(deal, suggestions=False)
    assert [row["State"] for row in table(book["Findings"])] == ["Accepted"]
    assert table(book["Grid"])[0]["Audit Rights"] == "1 undecided suggestion, not quoted"
    assert table(book["What was read"])[0]["Undecided"] == 1


def test_a_quote_too_long_for_a_cell_goes_on_in_further_rows_and_loses_nothing(deal):
    quote = "Fees 𝔞re due. " * 2400 + "End."
    deal.add("Long.txt", quote, [("Insurance", quote, 50, None)])
    sheet = workbook(deal, findings_csv=deal.out / "a.csv")["Findings"]
    for rows in (table(sheet), lines(deal.out / "a.csv")):
        marks, parts = zip(*(row["Quote"].split("] ", 1) for row in rows), strict=True)
        assert list(marks) == [f"[Part {n + 1} of {len(rows)}" for n in range(len(rows))]
        assert "".join(parts) == quote
        assert {row["State"] for row in rows} == {"Undecided suggestion"}
    # Excel shows 409 points of a row, which is 39 lines of small type.
    assert max(len(row["Quote"]) for row in table(sheet)) < 39 * 90
    assert max(row.height for row in sheet.row_dimensions.values()) <= 409


def test_rows_past_the_limit_of_a_sheet_go_on_the_next(deal, monkeypatch):
    write_in_this_process(monkeypatch)
    monkeypatch.setattr("reviewer.export.workbook.MOST_ROWS", 20)
    for number in range(8):
        deal.add(f"{number}.txt")
    monkeypatch.setattr("reviewer.export.workbook._preface", lambda *_: [])
    book = workbook(deal)
    assert [len(table(book[name])) for name in ("Findings", "Findings (2)")] == [19, 5]


def test_files_of_one_name_are_told_apart_by_their_folders(deal):
    for name in ("North/Lease.txt", "South/Lease.txt", "South/Supply.txt"):
        deal.add(name)
    names = [row["Document"] for row in table(workbook(deal)["Grid"])]
    assert names == ["North/Lease.txt", "South/Lease.txt", "Supply.txt"]


def test_a_search_by_an_earlier_model_does_not_vouch_for_what_it_did_not_find(deal):
    for name in ("Supply.txt", "Lease.txt"):
        reviewed = deal.matter.load(deal.add(name))
        deal.matter.readings.keep_scan(reviewed, "model-0", reviewed.scan)
    outcome = deal.export(grid_csv=deal.out / "a.csv")
    assert len(outcome.notes) == 1 and not outcome.missed
    row = lines(deal.out / "a.csv")[0]
    assert row["Review"].startswith("Search out of date") and row["Non-Compete"] == "Not read"


@pytest.mark.parametrize(("password", "protect"), [(None, True), ("pw", True), ("pw", False)])
def test_temporary_files_are_private_and_never_made_for_a_protected_contract(
    deal, monkeypatch, password, protect
):
    monkeypatch.setattr(encryption, "SCRYPT_COST", 2**4)
    write_in_this_process(monkeypatch)
    deal.passwords[deal.matter.file(deal.add("Supply.txt", password=password)).document] = password
    folders, mkstemp = {}, tempfile.mkstemp

    def watched(**options):
        if options.get("suffix") != ".part":  # That is the export itself.
            folders[Path(options["dir"])] = Path(options["dir"]).stat().st_mode
        return mkstemp(**options)

    monkeypatch.setattr(tempfile, "mkstemp", watched)
    deal.export(workbook=deal.out / "a.xlsx", protect=protect)
    assert [folder.parent for folder in folders] == ([] if password else [deal.out])
    assert os.name == "nt" or not any(mode & 0o077 for mode in folders.values())
    assert [path.name for path in deal.out.iterdir()] == ["a.xlsx"]


@pytest.mark.parametrize("note", ["{=1+1}", "https://example.com", "007", "<r>x</r>"])
def test_text_that_looks_like_something_else_stays_text(deal, note):
    deal.decide(deal.add("Supply.txt"), "Agreement Date", note=note)
    cell = workbook(deal)["Findings"]["I2"]
    assert (cell.value, cell.data_type, cell.hyperlink, cell.quotePrefix) == (note, "s", None, True)


def test_a_free_question_exports_its_closest_sentence_until_a_lawyer_answers_it(deal):
    deal.add("Supply.txt")
    answered = deal.add("Other.txt")
    deal.arrange(setup.save_question, asked := "Who may inspect the books?")
    deal.edit(answered, answer_edits.correct_answer, deal.matter.setup.questions[0], "Buyer")
    book = workbook(deal)
    quoted, own = (row[asked] for row in table(book["Grid"]))
    assert quoted.startswith("Closest sentence") and AUDIT in quoted and own == "Confirmed: Buyer"
    row = next(row for row in table(book["Answers"]) if row["Question"] == asked)
    assert AUDIT in row["Quote"] and row["Answer"] is None
