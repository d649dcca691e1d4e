"""What the window lists for a contract, and what its second look puts to the lawyer."""

from contextlib import closing
from dataclasses import replace

import pytest

from reviewer.answers.playbook import Playbook
from reviewer.app.views import second_look
from reviewer.app.views.listing import SUMMARY_KEY
from reviewer.cascade.findings import Finding, Scan, Tag
from reviewer.matter import clause_edits, edits
from reviewer.matter.contract_view import answer_sheet
from reviewer.matter.matter import Matter
from tests.matter.samples import do, listed
from tests.matter.supply import CAP, SCAN, add_supply, span


@pytest.fixture
def matter(tmp_path):
    with closing(Matter(tmp_path / "matter.reviewer", create=True)) as matter:
        add_supply(matter)
        yield matter


def names(clauses):
    return [[each.name for each in clause.types] for clause in clauses]


def test_clauses_come_in_reading_order_with_the_weak_last_and_no_key_fact_or_heading_apart(matter):
    listing = listed(matter, 1)
    expected = [["Anti-Assignment", "Change Of Control"], ["Cap On Liability"], ["Audit Rights"]]
    assert names(listing.clauses) == expected and names(listing.weak_undecided) == [["Audit Rights"]]
    assert (listing.decided, listing.total) == (0, 4)
    assert listing.clause_at(span(CAP)[0]) is listing.clauses[1]
    painted = {each.clause for each in listing.highlights if each.key in listing.painted}
    assert painted == {"Anti-Assignment", "Cap On Liability"}


def test_types_not_found_offer_their_nearest_candidates(matter):
    listing = listed(matter, 1, types=["Insurance", "Exclusivity", "Notices", "Cap On Liability"])
    assert {x.clause: len(x.candidates) for x in listing.not_found} == {"Insurance": 1, "Exclusivity": 0}


def test_a_type_outside_the_playbook_names_its_section_and_can_be_accepted_without_being_work(matter):
    term, notices = listed(matter, 1).margin_names
    assert (term.types, notices.types) == (("Expiration Date",), ("Notices",))
    do(matter, 1, edits.decide, [each.key for each in notices.members], "accepted")
    listing = listed(matter, 1)
    clause = listing.clause(notices.members[0].key)
    assert (clause.state, clause.counted, listing.total, len(listing.margin_names)) == (
        "accepted",
        False,
        4,
        1,
    )


@pytest.mark.parametrize(
    ("kind", "name", "score", "named"),
    [
        ("Supply", "Term Of Employment", 0.95, False),
        ("Lease", "Quiet Enjoyment", 0.6, True),
        ("Lease", "Non-Compete", 0.6, False),
        ("Lease", "Non-Compete", 0.95, True),
    ],
)
def test_the_margin_names_only_what_is_credible_in_this_kind_of_contract(matter, kind, name, score, named):
    scan = Scan((Finding(name, *span(CAP), score, 50),), tags=(Tag(kind, 0.9, "tagger"),), taggers="tagger")
    matter.readings.keep_scan(matter.load(1), "model-1", scan)
    assert [each.types for each in listed(matter, 1).margin_names] == [(name,)] * named


def test_the_next_undecided_starts_at_the_summary_skips_decided_ones_and_wraps_round(matter):
    assignment, cap, audit = listed(matter, 1).clauses
    do(matter, 1, clause_edits.decide_clause, cap, "accepted", cap.ticked)
    listing = listed(matter, 1)
    order = [listing.next_undecided(key) for key in (None, SUMMARY_KEY, assignment.key, audit.key)]
    assert order == [SUMMARY_KEY, assignment.key, audit.key, SUMMARY_KEY]
    assert listing.next_undecided(audit.members[0].key, backwards=True) == assignment.key


def test_a_weak_clause_that_is_flagged_is_no_longer_folded(matter):
    [audit] = listed(matter, 1).weak_undecided
    do(matter, 1, clause_edits.decide_clause, audit, "flagged", audit.ticked)
    assert not listed(matter, 1).clause(audit.key).weak


def test_the_second_look_counts_clauses_and_favours_red_flags(matter, monkeypatch):
    monkeypatch.setattr(second_look, "CANDIDATES", 1)
    likelier = Finding("Exclusivity", *span(CAP), 0.04, 92)
    reviewed = replace(matter.load(1), scan=replace(SCAN, findings=(*SCAN.findings, likelier)))
    for role, first in (("", "Exclusivity"), ("red flag", "Insurance")):
        playbook = Playbook("Ours", types={"Anti-Assignment": "", "Exclusivity": "", "Insurance": role})
        look = second_look.second_look(reviewed, playbook, 90, answer_sheet(matter.file(1), matter.setup))
        assert ([each.clause for each in look.candidates], look.undecided) == ([first], 2)
