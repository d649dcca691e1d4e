import pytest
from PySide6.QtWidgets import QApplication

from reviewer.app.views.comparison import compare
from reviewer.errors import UserError
from reviewer.matter import edits
from reviewer.matter.file_entry import FileEntry
from reviewer.matter.storage.highlights_by_type import ComparedPassage
from tests.gui.lawyer import button_in, rows_of, words_in

LAW = "This Agreement is governed by the laws of Delaware, without regard to its rules on conflicts."
TEXTS = {
    "Acme": f"1. Fees. Acme pays.\n\n2. {LAW}",
    "Birch": f"Birch pays.\n\n{LAW.replace(' by', chr(10) + 'by')}",
    "Cedar": f"Cedar pays.\n\n{LAW}",
    "Dune": LAW.replace("without", "not without"),
    "Elm": "This Agreement is governed as <b>Elm</b> & its arbitrators see fit.",
    "Fir": "Fir pays.",
    "Gum": "",
}


@pytest.fixture
def comparing(lawyer, tmp_path):
    for name, text in TEXTS.items():
        (tmp_path / f"{name}.txt").write_text(text)
    lawyer.open(tmp_path)
    lawyer.go_to("Governing Law")
    lawyer.press("Ctrl+3")
    wordings(lawyer)
    return lawyer


def wordings(lawyer, wanted=""):
    listed = lawyer.window.compare.list
    lawyer.wait(lambda: (rows := rows_of(listed)) and all(rows) and wanted in "\n".join(rows))
    return rows_of(listed)


def states(lawyer):
    counts = {
        f.name[:-4]: f.grid_cache.count("Governing Law") for f in lawyer.review_state.files if f.grid_cache
    }
    return {name: n for name, each in counts.items() if (n := each.accepted + each.flagged + each.rejected)}


def test_wordings_are_grouped_with_outliers_first_and_a_redline(comparing):
    standard, outlier, near = wordings(comparing)
    assert standard.startswith("Standard · 3 contracts")
    assert outlier.startswith("Elm.txt") and "<b>Elm</b>" in outlier
    assert near.startswith("Dune.txt, 1 word changed") and "[inserted: not] without" in near
    comparing.click(comparing.window.compare.list, "Elm")
    assert "&lt;b&gt;Elm" in comparing.window.compare.detail.words.text()


def test_accepted_and_likely_wordings_come_before_outliers_that_are_long_shots():
    drawn = [(LAW, 0.9, "undecided")] * 2 + [
        ("Fees are due.", 0.05, "undecided"),
        (f"{LAW} Or Ohio.", 0.9, "undecided"),
        ("Ohio law applies to this Agreement.", 0.05, "accepted"),
    ]
    contracts = [
        (FileEntry(n, "", "", "scanned"), [ComparedPassage("k", 0, 9, words, "", "model", 50, state, score)])
        for n, (words, score, state) in enumerate(drawn)
    ]
    listed = compare("Governing Law", contracts, "", 90, False, None).in_order("outliers")
    assert [each.uses[0].file.id for each in listed] == [0, 4, 3, 2]


def test_contracts_that_are_not_in_the_comparison_are_named(comparing):
    page = comparing.window.compare
    for words, name in (("None listed in 1 contract", "Fir.txt"), ("List", "Gum.txt")):
        button_in(page, words).click()
        assert name in rows_of(comparing.dialog().focusWidget())[0]
        comparing.press("Esc")


def test_identical_wording_is_accepted_in_one_step_and_nothing_else_spreads(comparing):
    review, (acme, birch, cedar, *_) = comparing.review_state.review, comparing.review_state.files
    uses = comparing.window.compare.comparison.standard.uses
    review.edit(acme.id, edits.set_note, uses[0].instance.key, "Only Acme")
    review.edit(acme.id, edits.rate_risk, uses[0].instance.key, "high")
    review.edit(cedar.id, edits.decide, [uses[2].instance.key], "flagged")
    wordings(comparing, "2 undecided")
    comparing.press("A")
    wordings(comparing, "3 contracts, decided")
    assert states(comparing) == {"Acme": 1, "Birch": 1, "Cedar": 1}
    [entry] = review.history(birch.id).result()
    [(_, decision)] = entry.changes
    assert (entry.bulk, decision.state, decision.risk, decision.note) == (2, "accepted", "", "")
    assert review.file(cedar.id).grid_cache.count("Governing Law").flagged == 1

    comparing.restart()
    comparing.wait_for_scan()
    comparing.press("Ctrl+Z")
    assert states(comparing) == {"Cedar": 1}
    assert comparing.review_state.listing.highlights[0].note == "Only Acme"
    comparing.press("Ctrl+Shift+Z")
    assert states(comparing) == {"Acme": 1, "Birch": 1, "Cedar": 1}

    comparing.press("Ctrl+Shift+H")
    history = comparing.dialog().list
    comparing.wait(lambda: (rows := rows_of(history)) and all(rows))
    assert sum(row.startswith("Bulk decision: Accept Governing Law in 2") for row in rows_of(history)) == 2
    assert "note: none → “Only Acme”" in rows_of(history)[-1]


def test_nothing_is_accepted_if_a_clause_changed_after_it_was_listed(comparing):
    review, standard = comparing.review_state.review, comparing.window.compare.comparison.standard
    last = standard.uses[-1]
    review.edit(last.file.id, edits.move_ends, last.instance.key, last.instance.start, last.instance.end - 20)
    with pytest.raises(UserError, match="has changed"):
        review.compare.accept_all("Governing Law", standard).result()
    comparing.restart()
    assert states(comparing) == {}


def test_a_chosen_standard_is_kept_and_can_be_the_lawyer_s_own(comparing):
    page = comparing.window.compare
    comparing.click(page.list, "Dune")
    button_in(page, "Make it the standard").click()
    assert "[deleted: not] without" in wordings(comparing, "Standard · Dune.txt")[-1]
    comparing.restart()
    comparing.wait_for_scan()
    comparing.press("Ctrl+3")
    wordings(comparing, "Standard · Dune.txt")
    button_in(comparing.window.compare, "Use your own").click()
    comparing.type(LAW.replace("Delaware", "Ohio"))
    button_in(QApplication.activeModalWidget(), "Use it").click()
    assert "[deleted: Ohio] [inserted: Delaware]" in wordings(comparing, "your own wording")[-1]


def test_a_false_alarm_is_rejected_and_a_clause_opens_in_its_contract(comparing):
    comparing.click(comparing.window.compare.list, "Elm")
    comparing.press("R")
    comparing.wait(lambda: "4 clauses in 4 contracts, in 2 wordings" in words_in(comparing.window.compare))
    comparing.press("Return")
    comparing.wait(
        lambda: comparing.review_state.highlight and "not without" in comparing.review_state.highlight.quote
    )
    assert (comparing.review_state.page, comparing.review_state.file.name) == ("Document", "Dune.txt")
    comparing.press("Ctrl+Up", "Ctrl+3")
    comparing.wait(
        lambda: (shown := comparing.window.compare.detail.wording) and "not without" in shown.words
    )
