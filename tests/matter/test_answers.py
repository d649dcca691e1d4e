"""Proposed answers, and the lawyer's word on them."""

from dataclasses import replace
from datetime import date

import pytest

from reviewer.answers.answer import NOT_FOUND, Answer, ContractAnswers
from reviewer.answers.playbook import Playbook
from reviewer.cascade.findings import Finding, Scan
from reviewer.documents.document import Document
from reviewer.errors import UserError
from reviewer.matter import edits, file_entry, setup
from reviewer.matter.answering import answer_edits
from reviewer.matter.answering.proposed_answers import Proposals, basis_of
from reviewer.matter.contract_view import answer_sheet, playbook_of
from reviewer.matter.setup import FamilyLink
from reviewer.matter.storage.document_store import PackedDocument
from tests.matter.samples import correct, decide, do, listed
from tests.matter.supply import ACME, BOREALIS, CAP, SCAN, TERM, TEXT, add_supply, span


@pytest.fixture
def file(matter):
    return add_supply(matter)


def sheet(matter, file):
    return answer_sheet(matter.file(file), matter.setup)


def arrange(matter, make, *details):
    matter.arrange(lambda now: make(now, *details))


def test_one_step_confirms_the_summary_but_not_what_cannot_be_told(matter, file):
    do(matter, file, answer_edits.confirm_summary, listed(matter, file).summary.answers)
    states = {id: each.state for id, each in sheet(matter, file).answers.items()}
    assert (states["agreement_date"], states["expiry_date"]) == ("confirmed", "confirmed")
    assert (states["governing_law"], states["assignment_consent"]) == ("cannot tell", "proposed")
    assert listed(matter, file).decided == 1
    assert matter.step(back=True).keys == ("summary",)
    assert not matter.load(file).conclusions


def test_a_correction_is_not_overwritten_by_a_confirmation_of_what_was_shown_before_it(matter, file):
    shown = listed(matter, file).summary.answers
    correct(matter, file, "expiry_date", "30th April, 2027")
    do(matter, file, answer_edits.confirm_summary, shown)
    answer = sheet(matter, file).answers["expiry_date"]
    assert (answer.value, answer.state, answer.evidence) == ("2027-04-30", "corrected", (span(TERM),))


def test_typed_values_are_parsed_or_refused_and_can_be_taken_back(matter, file):
    with pytest.raises(UserError, match="month's name"):
        correct(matter, file, "expiry_date", "03/04/2027")
    correct(matter, file, "assignment_consent", "customer")
    correct(matter, file, "expiry_date", None)
    values = sheet(matter, file).values
    assert (values["assignment_consent"], values["expiry_date"]) == ((BOREALIS,), None)
    correct(matter, file, "expiry_date", " ")
    assert sheet(matter, file).answers["expiry_date"].state == "proposed"


def test_an_own_question_cites_a_clause_and_finds_it_again_in_a_new_reading(matter, file):
    arrange(matter, setup.save_question, "Cap reviewed on", (), "", "date")
    [question] = matter.setup.questions
    do(matter, file, answer_edits.correct_answer, question, "June 9, 2026", [span(CAP)])
    matter.readings.keep_text("supply.txt", Document("txt", f"Draft\n\n{TEXT}"))
    answers = {each.question.id: each for each in listed(matter, file).summary.answers}
    assert answers[question.id].value == "2026-06-09"
    assert answers[question.id].evidence == (tuple(at + len("Draft\n\n") for at in span(CAP)),)
    assert answers["expiry_date"].value is None  # What was proposed for the old text has gone.


def test_only_what_is_against_us_is_a_red_flag_and_all_is_while_the_side_is_unknown(matter, file):
    flags = Playbook("Flags", types={"Anti-Assignment": "red flag", "Cap On Liability": "red flag"})
    arrange(matter, setup.save_playbook, flags)

    def red_flags():
        return [each.types[0].name for each in listed(matter, file).clauses if each.red_flag]

    assert red_flags() == ["Anti-Assignment", "Cap On Liability"]
    arrange(matter, setup.set_acting_for, ["Acme"])
    assert red_flags() == ["Anti-Assignment"]
    assert sheet(matter, file).answers["assignment_consent"].side == "binds us"
    do(matter, file, answer_edits.set_our_party, BOREALIS)
    assert red_flags() == ["Cap On Liability"]
    correct(matter, file, "assignment_consent", "Borealis Limited")  # No listed party, so it may be us.
    assert len(red_flags()) == 2


def test_the_summary_asks_for_our_party_until_it_is_told(matter, file):
    arrange(matter, setup.set_acting_for, ["Zenith plc"])
    assert listed(matter, file).summary.asks_side
    do(matter, file, answer_edits.set_our_party, "")
    assert not listed(matter, file).summary.asks_side and sheet(matter, file).us is None


def test_renewals_are_rolled_forward_to_the_matters_date(matter, file):
    for question, typed in (("renews_automatically", "yes"), ("renewal_term", "1 year")):
        correct(matter, file, question, typed)
    arrange(matter, setup.set_acting_for_and_date, [ACME], date(2029, 1, 1))
    assert sheet(matter, file).key_dates.term_end == date(2029, 3, 31)


def test_a_contract_is_named_by_title_parties_and_year_until_it_is_renamed(matter, file):
    assert matter.file(file).display_name == "Supply Agreement: Acme and Borealis, 2024"
    correct(matter, file, "agreement_date", "1 May 2023")
    assert matter.file(file).display_name.endswith(", 2023")
    do(matter, file, edits.mark_reviewed, 90)
    do(matter, file, answer_edits.rename_contract, " Flour  deal ")
    assert matter.file(file).display_name == "Flour deal" and not matter.file(file).lapsed_review


def test_a_contracts_own_playbook_comes_before_the_matters(matter, file):
    ours, own = (Playbook(name, types={"Insurance": ""}) for name in ("Ours", "Own"))
    assert playbook_of(matter.file(file), matter.setup).key == "general"
    arrange(matter, setup.save_playbook, ours)
    do(matter, file, answer_edits.set_contract_playbook, own)
    assert playbook_of(matter.file(file), matter.setup) == own
    matter.step(back=True)
    assert playbook_of(matter.file(file), matter.setup) == ours


def test_an_amendments_term_is_shown_beside_its_bases_once_it_is_settled(matter, file):
    amendment = add_supply(matter, "amendment.txt")
    arrange(matter, setup.link_files, {amendment: FamilyLink(file, "amendment")})
    assert not listed(matter, file).summary.amended
    correct(matter, amendment, "expiry_date", "31 March 2030")
    [term] = listed(matter, file).summary.amended
    assert (term.file.id, term.answer.value) == (amendment, "2030-03-31")
    assert sheet(matter, file).values["expiry_date"] == "2027-03-31"


def test_answers_names_and_counts_are_read_without_loading_a_document(matter, file, reopen, monkeypatch):
    monkeypatch.setattr(PackedDocument, "open", None)
    matter = reopen()
    assert sheet(matter, file).answers["assignment_consent"].value == (ACME,)
    assert matter.file(file).tally_under(playbook_of(matter.file(file), matter.setup)).shown(90) == 4


def test_proposals_go_stale_only_when_what_they_depend_on_changes(matter, file, reopen, monkeypatch):
    decide(matter, file, "Cap On Liability")
    decide(matter, file, "Audit Rights", "rejected")
    assert not matter.file(file).answers_stale
    decide(matter, file, "Expiration Date", "rejected")
    assert matter.file(file).answers_stale and sheet(matter, file).values["expiry_date"] is None
    reviewed = matter.load(file)
    matter.readings.keep_proposals(reviewed, reviewed.make_proposals())
    assert not matter.file(file).answers_stale and sheet(matter, file).values["expiry_date"] is None
    monkeypatch.setattr(file_entry, "ANSWERS_VERSION", -1)
    assert reopen().file(file).answers_stale


def test_an_answer_says_that_its_clause_was_rejected_and_not_that_none_was_found(matter, file):
    decide(matter, file, "Cap On Liability", "rejected")
    answers = {each.question: each for each in matter.load(file).with_fresh_proposals().proposed.answers}
    assert answers["liability_capped_for"].value is None
    assert "rejected" in answers["liability_capped_for"].working
    assert answers["indemnity_from"].working == NOT_FOUND


def test_rejecting_a_clause_withdraws_the_nda_answer_that_rests_on_it(matter, file):
    exceptions = Finding("Confidentiality Exceptions", *span(CAP), 0.9, 50)
    said = Answer("nda_independent_development", "yes", 0.9, (span(CAP),))
    proposals = Proposals(ContractAnswers(answers=(said,)), basis_of("model-1", ()))
    matter.readings.keep_scan(matter.load(file), "model-1", Scan((exceptions,)), proposals)
    arrange(matter, setup.choose_playbook, "NDA, for the recipient")
    decide(matter, file, exceptions.clause, "rejected")
    assert sheet(matter, file).answers[said.question].state == "cannot tell"
    matter.step(back=True)
    assert sheet(matter, file).values[said.question] == "yes"


def test_a_passage_marked_by_hand_gives_an_answer(matter, file):
    matter.readings.keep_scan(matter.load(file), "model-2", replace(SCAN, findings=()))
    do(matter, file, edits.add_clause, "Expiration Date", *span(TERM))
    answers = matter.load(file).with_fresh_proposals().proposed
    assert answers.values["expiry_date"] == "2027-03-31"
    assert not sheet(matter, file).answers["expiry_date"].settled


def test_proposals_made_for_another_text_are_not_kept(matter, file):
    old = matter.load(file)
    matter.readings.keep_text("supply.txt", Document("txt", "Other words."))
    matter.readings.keep_proposals(old, old.proposals)
    assert matter.load(file).proposals is None


def test_a_locked_file_gives_away_no_name_party_or_answer(matter, reopen):
    file = add_supply(matter, password="sesame")
    matter = reopen()
    assert (matter.file(file).display_name, sheet(matter, file).parties) == ("supply.txt", ())
    matter.unlock(file, "sesame")
    assert len(sheet(matter, file).parties) == 2
