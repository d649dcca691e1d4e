"""What a partner would trip over in the schedules."""

from datetime import date, timedelta

import docx

from reviewer.answers.playbook import Playbook
from reviewer.answers.positions.position import Position
from reviewer.matter import edits, setup
from tests.export import test_diligence as made
from tests.export.test_diligence import (
    ASSIGN,
    RENEWAL,
    add,
    by_file,
    diligence,  # noqa: F401
    results,
    sheets,
)
from tests.export.test_report import ACTION, written
from tests.export.test_workbook import table


def term(monkeypatch, end):
    words = f"This Agreement expires on {end.day} {end:%B %Y}."
    monkeypatch.setitem(made.TYPES, words, ["Expiration Date"])
    return words


def test_a_consent_under_an_ended_contract_says_so_and_comes_after_those_in_force(deal, monkeypatch):
    add(deal, "Ended.txt", ASSIGN, term(monkeypatch, date(2002, 9, 30)))
    add(deal, "Live.txt", ASSIGN, made.TERM)
    consents = sheets(deal)["Consents"]
    assert results(consents) == [("Live.txt", "Consent needed"), ("Ended.txt", "Consent needed")]
    assert by_file(consents)["Ended.txt"]["Action"].startswith("Its term seems to have ended on 30 Sep 2002.")


def test_a_deadline_between_today_and_closing_does_not_read_as_missed(deal, monkeypatch):
    add(deal, "Supply.txt", term(monkeypatch, date.today() + timedelta(200)), RENEWAL)
    deal.arrange(setup.set_acting_for_and_date, ["Acme"], date.today() + timedelta(150))
    [row] = table(sheets(deal)["Dates"])
    assert row["Result"] == "Notice due before closing"
    assert "is due" in row["Working"] and "was due" not in row["Working"]


def test_a_point_in_the_summary_cites_only_the_clause_behind_it(deal):
    add(deal, "Supply.txt", ASSIGN, made.CONTROL)
    points = written(deal)[0]["", ACTION]
    assert "may be terminated. (§\xa03)" in points


def test_the_report_and_the_schedules_count_a_duplicate_once(deal):
    text = deal.matter.load(add(deal, "Supply.txt", ASSIGN)).document.text
    deal.add("Supply (1).txt", text, [("Anti-Assignment", ASSIGN, 50, None)])
    summary = written(deal)[0]["", "Summary"]
    assert "2 files" in summary and "1 duplicate" in summary and "Confirmed: 0 of 1." in summary
    book = sheets(deal)
    assert [row["Document"] for row in table(book["Consents"])] == ["Supply.txt"]
    assert "Same as Supply.txt" in table(book["Grid"])[1]["Review"]


def test_contracts_of_which_the_same_is_said_are_listed_across_the_page(deal):
    for name in "ABC":
        add(deal, f"{name}.txt")
    written(deal)
    rows = [row for each in docx.Document(deal.out / "a.docx").tables for row in each.rows]
    under = next(rows[n + 1] for n, row in enumerate(rows) if row.cells[0].text == "3 contracts")
    assert len({cell.text for cell in under.cells}) == 1 and len(under.cells[0].paragraphs) == 3


def test_a_verdict_with_no_quote_says_why_and_is_confirmed_with_the_absence(deal):
    file_id = add(deal, "Supply.txt")
    position = Position("law", "governing_law", "one of", ("France",))
    deal.arrange(setup.save_playbook, Playbook("Ours", types={"Governing Law": ""}, positions=(position,)))
    [row] = table(sheets(deal)["Positions"])
    assert (row["Subject"], row["Position"]) == ("Governing law", "You need France.")
    assert "None of the words" in row["Found"] and row["State"] == made.PROPOSED
    deal.edit(file_id, edits.confirm_absent, "Governing Law", True)
    [row] = table(sheets(deal)["Positions"])
    assert (row["Result"], row["State"]) == ("Fails", "Confirmed")
