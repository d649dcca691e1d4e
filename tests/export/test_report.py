import docx

from reviewer.answers.playbook import Playbook
from reviewer.app.exporting import export_matter
from reviewer.documents.read import read_document
from reviewer.export.wording import LEGEND
from reviewer.matter import edits, setup
from reviewer.matter.answering import answer_edits
from tests.export.deal import AUDIT, CAP

ACTION = "What needs action, worst first"


def written(deal, **order):
    """Its text under each pair of headings."""
    outcome = deal.export(report=deal.out / "a.docx", **order)
    under, chapter, part = {}, "", ""
    for block in docx.Document(deal.out / "a.docx").iter_inner_content():
        if isinstance(block, docx.table.Table):
            words = "\n".join(
                " | ".join(dict.fromkeys(cell.text for cell in row.cells)) for row in block.rows
            )
        elif block.style.name == "Heading 1":
            chapter, part, words = block.text, "", ""
        elif block.style.name == "Heading 2":
            part, words = block.text, ""
        else:
            words = block.text
        under[chapter, part] = f"{under.get((chapter, part), '')}\n{words}"
    return under, outcome


def reviewed(deal):
    supply = deal.add("Supply.txt")
    deal.decide(supply, "Cap On Liability", "flagged", note="Too <low> & \x02", risk="high")
    deal.decide(supply, "Agreement Date")
    deal.confirm(supply, "agreement_date")
    deal.edit(supply, edits.confirm_absent, "Non-Compete", True)
    deal.arrange(setup.save_question, "Consent?", ())
    deal.edit(supply, answer_edits.correct_answer, deal.matter.setup.questions[0], "Needed")
    deal.add("Part.txt", found=(), unread=True, warnings=("Page 4 could not be read.",))
    deal.add_failed("Empty.docx")


def test_by_contract_conclusions_suggestions_and_gaps_stand_apart(deal):
    reviewed(deal)
    under, _ = written(deal)
    assert "3 files" in under["", "Summary"]
    assert "Clauses and summaries undecided: 3 of 4." in under["", "Summary"]
    assert list(under)[-1] == ("Scope and method", "How to read this report")
    assert "Flagged, high risk. Too <low> & \ufffd" in under["", ACTION]
    assert "Page 4" in under["To request", ""] and "empty" in under["To request", ""]
    assert "Dated | 3 March 2021" in under["Supply.txt", "Answers"]
    assert "Cannot tell: " in under["Supply.txt", "Open questions"]
    assert "Consent? | Needed" in under["Supply.txt", "Answers"]
    assert CAP in under["Supply.txt", "Findings"]
    assert [heading for heading, words in under.items() if AUDIT in words] == [
        ("Supply.txt", "Undecided suggestions")
    ]
    assert "Non-Compete" in under["Supply.txt", "Confirmed absent"]
    assert "Insurance" in under["Supply.txt", "None found"]
    assert not {("Part.txt", "None found"), ("Empty.docx", "None found")} & set(under)
    document = read_document((deal.out / "a.docx").read_bytes(), "a.docx")
    assert LEGEND in [aside.text for aside in document.asides if aside.kind == "header"]


def test_it_counts_clauses_as_the_grid_does_however_many_findings_they_hold(deal):
    deal.add(
        "Supply.txt", found=[(name, CAP, 50, None) for name in ("Cap On Liability", "Insurance", "Indemnity")]
    )
    under, _ = written(deal)
    assert "undecided: 2 of 2." in under["", "Summary"]
    assert under["Scope and method", "Contracts"].endswith("| 0 | 2")


def test_by_clause_every_contract_is_accounted_for_under_every_type(deal):
    reviewed(deal)
    under, _ = written(deal, by_clause=True)
    assert CAP in under["Cap On Liability", "Findings"]
    assert AUDIT in under["Audit Rights", "Undecided suggestions"]
    assert "None found: Supply.txt." in under["Insurance", ""]
    assert "not searched: Part.txt; Empty.docx." in under["Insurance", ""]
    assert "Consent?: Needed" in under["Scope and method", "Answers"]


def test_a_review_is_finished_without_deciding_the_passages_of_key_facts(deal):
    supply = deal.add("Supply.txt")
    for clause in ("Cap On Liability", "Audit Rights"):
        deal.decide(supply, clause)
    deal.edit(supply, answer_edits.confirm_summary, ())
    assert "not finished" not in written(deal)[0]["", "Summary"]


def test_a_rejected_finding_is_left_out(deal):
    deal.decide(deal.add("Supply.txt"), "Audit Rights", "rejected")
    assert AUDIT not in str(written(deal)[0])


def test_more_suggestions_than_word_could_show_are_counted_and_the_lawyer_is_told(deal, monkeypatch):
    monkeypatch.setattr(export_matter, "MOST_SUGGESTIONS", 2)
    deal.add("Supply.txt")
    under, outcome = written(deal)
    assert AUDIT not in str(under) and "without quoting" in outcome.notes[0]
    assert "Audit Rights (1)" in under["Supply.txt", "Undecided suggestions, not quoted"]


def test_each_playbook_point_says_whether_a_lawyer_confirmed_it(deal):
    deal.decide(deal.add("Supply.txt"), "Audit Rights")
    roles = (("Audit Rights", "red flag"), ("Insurance", "red flag"), ("Non-Compete", "expected"))
    deal.arrange(setup.save_playbook, Playbook("Risks", types=dict(roles)))
    under, _ = written(deal, setting=98)
    points = under["", ACTION]
    assert points.index("Audit Rights (confirmed)") < points.index("Insurance (proposed, not confirmed)")
    assert "A red flag under the playbook." in points and "(§\xa02)" in points
    assert "Non-Compete not found (not confirmed)" in under["For attention", ""]
    assert "Cap On Liability" not in str(under)


def test_a_clause_flagged_as_two_types_is_one_point(deal):
    supply = deal.add("Supply.txt")
    start = deal.matter.load(supply).document.text.index(CAP)
    deal.edit(supply, edits.add_clause, "Uncapped Liability", start, start + len(CAP))
    for name in ("Cap On Liability", "Uncapped Liability"):
        deal.decide(supply, name, "flagged")
    points = written(deal)[0]["", ACTION]
    assert points.count("Take a second look") == 1 and "Cap On Liability, Uncapped Liability" in points
