import zipfile
from dataclasses import replace
from datetime import date, datetime, timedelta

import docx
import icalendar
import openpyxl
import pytest

from reviewer.answers.playbook import Playbook, find_playbook
from reviewer.answers.positions.position import Position
from reviewer.answers.questions import QUESTIONS_BY_ID
from reviewer.cascade.card import ClauseType
from reviewer.documents.read import read_document
from reviewer.documents.structure.crossrefs import missing_annexes
from reviewer.errors import UserError
from reviewer.export.scope import Memo
from reviewer.export.wording import CLIENT_LEGEND, LEGEND
from reviewer.matter import edits, setup
from reviewer.matter.answering import answer_edits
from reviewer.matter.storage import profile
from tests.export import deal as deals
from tests.export.test_report import ACTION, written
from tests.export.test_workbook import table

ACME, BOREALIS = "Acme, Inc.", "Borealis Ltd"
OPENING = (
    f'SUPPLY AGREEMENT\n\nThis Agreement is made between {ACME} ("Supplier") and {BOREALIS} ("Customer").\n\n'
    "1. Goods\n\nSupplier shall deliver the goods.\n\n"
)
ASSIGN = "Supplier may not assign this Agreement without the prior written consent of Customer."
CONTROL = "Customer may terminate this Agreement upon a change of control of Supplier."
TERM = "This Agreement expires on 31 March 2090."
RENEWAL = "It renews automatically for one year terms unless a party gives 90 days' notice of non-renewal."
TYPES = {
    ASSIGN: ["Anti-Assignment"],
    CONTROL: ["Change Of Control"],
    TERM: ["Expiration Date"],
    RENEWAL: ["Renewal Term", "Notice Period To Terminate Renewal"],
}
PROPOSED = "Proposed, not confirmed"


@pytest.fixture(autouse=True)
def diligence(deal, monkeypatch, tmp_path):
    monkeypatch.setenv("REVIEWER_HOME", str(tmp_path / "home"))
    playbook = find_playbook("diligence")
    types = tuple(ClauseType(name, "", "sentences", 9, {}) for name in playbook.types)
    monkeypatch.setattr(deals, "CARD", replace(deals.CARD, types=types))
    deal.arrange(setup.choose_playbook, playbook.name)
    deal.arrange(setup.set_acting_for_and_date, ["Acme"], date(2089, 11, 1))


def add(deal, name, *clauses, **changes):
    text = OPENING + "".join(f"{n}. Heading\n\n{words}\n\n" for n, words in enumerate(clauses, 2)) + name
    found = [("Parties", party, 50, None) for party in (ACME, BOREALIS)]
    found += [(kind, words, 50, None) for words in clauses for kind in TYPES.get(words, ())]
    return deal.add(name, text, found, **changes)


def sheets(deal, **order):
    deal.export(workbook=deal.out / "a.xlsx", **order)
    return openpyxl.load_workbook(deal.out / "a.xlsx")


def by_file(sheet):
    return {row["Document"]: row for row in table(sheet)}


def results(sheet):
    return [(row["Document"], row["Result"]) for row in table(sheet)]


def test_consents_has_a_row_for_each_contract_worst_first_and_a_miss_is_never_a_no(deal):
    add(deal, "Silent.txt")
    add(deal, "Part.txt", unread=True)
    add(deal, "Assign.txt", ASSIGN)
    add(deal, "Both.txt", ASSIGN, CONTROL)
    deal.add_failed("Empty.docx")
    book = sheets(deal)
    assert book.sheetnames[:2] == ["Consents", "Dates"]
    assert results(book["Consents"]) == [
        ("Both.txt", "May be terminated"),
        ("Assign.txt", "Consent needed"),
        ("Part.txt", "Not read"),
        ("Empty.docx", "Not read"),
        ("Silent.txt", "None found"),
    ]
    both = by_file(book["Consents"])["Both.txt"]
    assert (both["Counterparty"], both["Section"], both["State"]) == (BOREALIS, "§ 2; § 3", PROPOSED)
    assert ASSIGN in both["Quote"] and CONTROL in both["Quote"]
    assert "waiver" in both["Action"] and "consent" in both["Action"]
    assert "Confirmed" not in {row["State"] for row in table(book["Consents"])}
    assert dict(results(book["To request"])) == {"Part.txt": "Partly read", "Empty.docx": "Not read"}


@pytest.mark.parametrize(
    ("kind", "side", "assign", "control"),
    [
        ("shares", "Acme", "None found", "May be terminated"),
        ("assets", "Acme", "Consent needed", "Cannot tell"),
        ("merger", "Borealis", "None found", "None found"),
    ],
)
def test_what_bites_depends_on_the_deal_and_the_side(deal, kind, side, assign, control):
    add(deal, "Assign.txt", ASSIGN)
    add(deal, "Control.txt", CONTROL)
    deal.arrange(setup.set_acting_for_and_date, [side], None, kind)
    assert dict(results(sheets(deal)["Consents"])) == {"Assign.txt": assign, "Control.txt": control}


def test_a_row_is_confirmed_only_when_all_that_it_rests_on_is(deal):
    needed, theirs, clear = (add(deal, f"{name}.txt", ASSIGN, TERM, RENEWAL) for name in "ABC")
    deal.confirm(needed, "assignment_consent", "expiry_date")
    for file_id in (theirs, clear):
        deal.edit(file_id, answer_edits.correct_answer, QUESTIONS_BY_ID["assignment_consent"], (BOREALIS,))
    deal.edit(clear, edits.confirm_absent, "Change Of Control", True)
    book = sheets(deal)
    assert [(row["Result"], row["State"]) for row in table(book["Consents"])] == [
        ("Consent needed", "Confirmed"),
        ("None found", "Not confirmed"),
        ("Not triggered", "Confirmed"),
    ]
    assert by_file(book["Dates"])["A.txt"]["State"] == PROPOSED
    book = sheets(deal, suggestions=False)
    assert {row["Result"] for row in table(book["Dates"])} == {"Awaiting review"}
    assert TERM not in str(list(book["Dates"].values))


def test_a_list_item_is_quoted_with_its_lead_in_however_long_the_list(deal):
    lead_in, item = "Supplier shall not, without the consent of Customer:", "assign this Agreement."
    filler = "".join(f"({letter}) {'do some other thing, ' * 30}at all;\n\n" for letter in "abcdefg")
    deal.add(
        "List.txt",
        f"{OPENING}2. Bars\n\n{lead_in}\n\n{filler}(h) {item}",
        [("Anti-Assignment", item, 50, None)],
    )
    quote = table(sheets(deal)["Consents"])[0]["Quote"]
    assert lead_in in quote and item in quote


def events(deal, **order):
    deal.export(calendar=deal.out / "a.ics", **order)
    return icalendar.Calendar.from_ical((deal.out / "a.ics").read_bytes()).walk("VEVENT")


def test_dates_and_the_calendar_agree_and_mark_what_is_unconfirmed(deal):
    renewing = add(deal, "Renews.txt", TERM, RENEWAL)
    add(deal, "Silent.txt")
    deal.edit(
        add(deal, "Late.txt", TERM), answer_edits.correct_answer, QUESTIONS_BY_ID["expiry_date"], "1 Jan 2095"
    )
    rows = by_file(sheets(deal)["Dates"])
    assert rows["Renews.txt"]["Next notice deadline"] == datetime(2089, 12, 31)
    assert (rows["Renews.txt"]["Within (months)"], rows["Silent.txt"]["Result"]) == (2, "None found")
    assert set(by_file(sheets(deal, within=12)["Dates"])) == {"Renews.txt", "Silent.txt"}
    before = events(deal)
    assert [(x.start, x["status"], x["summary"].startswith("[Unconfirmed]")) for x in before] == [
        (date(2089, 12, 31), "TENTATIVE", True),
        (date(2090, 3, 31), "TENTATIVE", True),
        (date(2095, 1, 1), "CONFIRMED", False),
    ]
    deal.confirm(renewing, "expiry_date", "renews_automatically", "renewal_term", "renewal_notice")
    after = events(deal, within=12)
    assert [(x["uid"], x["status"]) for x in after] == [(x["uid"], "CONFIRMED") for x in before[:2]]


def test_a_deadline_between_today_and_closing_is_not_rolled_past(deal):
    end = date.today() + timedelta(120)
    file_id = add(deal, "Renews.txt", TERM, RENEWAL)
    deal.edit(file_id, answer_edits.correct_answer, QUESTIONS_BY_ID["expiry_date"], end.isoformat())
    deal.arrange(setup.set_as_of, end + timedelta(30))
    [row] = table(sheets(deal)["Dates"])
    assert row["Result"] == "Notice due before closing"
    assert row["Next notice deadline"].date() == end - timedelta(90)


def test_an_amendments_confirmed_term_replaces_the_contracts_own(deal):
    base, amendment = add(deal, "Base.txt", TERM), add(deal, "Change.txt")
    deal.arrange(setup.link_files, {amendment: setup.FamilyLink(base, "amendment")})
    deal.edit(amendment, answer_edits.correct_answer, QUESTIONS_BY_ID["expiry_date"], "30 June 2092")
    row = by_file(sheets(deal)["Dates"])["Base.txt"]
    assert row["Term ends"] == datetime(2092, 6, 30) and "Change.txt" in row["Working"]


def test_only_a_contracts_own_absent_schedules_are_missing():
    text = (
        "1. Fees\n\nThis Agreement sets the fees in Schedule 1, the goods in Exhibit B and the terms in "
        "Annex 4 of the Framework Contract.\n\nSchedule 1\n\nTen dollars."
    )
    assert list(missing_annexes(read_document(text.encode(), "a.txt"))) == ["Exhibit B"]


def test_a_missing_base_agreement_and_schedule_are_requested(deal):
    deal.add("Amendment No. 1.txt", "AMENDMENT NO. 1\n\nThe Lease dated 1 May 2001 is extended.", ())
    add(deal, "Supply.txt", "The prices are in Schedule 3.")
    assert [row["Action"] for row in table(sheets(deal)["To request"])] == [
        "Request the base agreement.",
        "Request Schedule 3.",
    ]


def test_the_report_opens_with_the_worst_points_and_counts_those_that_do_not_fit(deal):
    for number in range(14):
        add(deal, f"{number}.txt", ASSIGN)
    add(deal, "Renews.txt", TERM, RENEWAL)
    add(deal, "Control.txt", CONTROL)
    under, _ = written(deal, memo=Memo("Priya Shah", "Sam Okoro"))
    assert "To | Priya Shah\nFrom | Sam Okoro" in under["", ""]
    points = under["", ACTION]
    assert (
        points.index("May be terminated (proposed")
        < points.index("Consent needed")
        < points.index("Notice due")
    )
    assert "(§\xa02)" in points and "more are in the chapters" in points
    assert under["Consents", ""].count(ASSIGN) == 14


def test_a_clients_version_has_no_rejections_notes_or_model_details(deal):
    file_id = add(deal, "Supply.txt", ASSIGN, CONTROL)
    deal.decide(file_id, "Anti-Assignment", "flagged", note="They will haggle", risk="high")
    deal.decide(file_id, "Change Of Control", "rejected")
    for for_client in (False, True):
        book, (under, _) = sheets(deal, for_client=for_client), written(deal, for_client=for_client)
        words = str([list(sheet.values) for sheet in book]) + str(under)
        for internal in ("They will haggle", CONTROL, "Test finder", "Rejected", "90%", LEGEND):
            assert (internal in words) != for_client, internal
        assert ASSIGN in words and CLIENT_LEGEND in words


def test_chosen_contracts_and_columns_come_in_the_chosen_order_and_the_rest_is_counted(deal):
    first, _, third = (add(deal, f"{name}.txt", ASSIGN) for name in "ABC")
    hidden = frozenset(["Anti-Assignment", "governing_law"])
    book = sheets(deal, only=frozenset([first, third]), order=(third, first), hidden=hidden)
    assert list(by_file(book["Grid"])) == ["C.txt", "A.txt"]
    assert not {"Anti-Assignment", "Governing law"} & set(table(book["Grid"])[0])
    assert "1 other file and 2 columns" in str(list(book["What was read"].values))


def test_the_real_name_replaces_the_login_name_even_on_earlier_decisions(deal):
    file_id = add(deal, "Supply.txt", ASSIGN, CONTROL)
    deal.decide(file_id, "Anti-Assignment")
    profile.save_profile(profile.Profile("Sam Okoro"))
    deal.decide(file_id, "Change Of Control")
    assert "Sam Okoro" in {each.who for each in deal.matter.load(file_id).highlights}
    assert {row["Who"] for row in table(sheets(deal)["Findings"])} == {"Sam Okoro", None}
    assert "From | Sam Okoro" in written(deal)[0]["", ""]


def test_a_template_lends_its_look_and_letterhead_and_none_of_its_text(deal, tmp_path):
    memo = docx.Document()
    memo.add_comment(memo.add_paragraph("Another client's secret").runs, "A secret comment")
    memo.core_properties.subject = "A secret subject"
    memo.sections[0].header.paragraphs[0].text = "Okoro & Shah LLP"
    memo.styles["Normal"].font.name = "Garamond"
    memo.save(tmp_path / "memo.docx")
    with zipfile.ZipFile(tmp_path / "memo.docx") as source, zipfile.ZipFile(tmp_path / "a.dotx", "w") as dotx:
        for name in source.namelist():
            dotx.writestr(name, source.read(name).replace(b"document.main+xml", b"template.main+xml"))
    add(deal, "Supply.txt", ASSIGN)
    assert ASSIGN in written(deal, memo=Memo(template=tmp_path / "a.dotx"))[0]["Consents", ""]
    report = docx.Document(deal.out / "a.docx")
    assert [each.text for each in report.sections[0].header.paragraphs] == ["Okoro & Shah LLP", LEGEND]
    assert report.styles["Normal"].font.name == "Garamond"
    with zipfile.ZipFile(deal.out / "a.docx") as archive:
        assert not [name for name in archive.namelist() if b"secret" in archive.read(name)]
    for name, complaint in (("Supply.txt", "not a Word template"), ("Gone.dotx", "could not be read")):
        with pytest.raises(UserError, match=complaint):
            written(deal, memo=Memo(template=tmp_path / name))


def test_verdicts_are_a_sheet_and_a_chapter_only_under_a_playbook_with_positions(deal):
    add(deal, "Supply.txt", ASSIGN)
    assert "Positions" not in sheets(deal).sheetnames
    position = Position("no-bar", "Anti-Assignment", "absent")
    deal.arrange(setup.save_playbook, Playbook("Ours", types={"Anti-Assignment": ""}, positions=(position,)))
    [row] = table(sheets(deal)["Positions"])
    assert (row["Result"], row["State"]) == ("Fails", PROPOSED) and ASSIGN in row["Quote"]
    assert "Fails (proposed, not confirmed)" in written(deal)[0]["", ACTION]
