from dataclasses import replace

import pytest

from reviewer.cascade.card import write_card
from reviewer.cascade.findings import HIGHEST_RECALL, LOWEST_RECALL
from tests.gui.lawyer import button_in, words_in
from tests.gui.standin import CARD


def test_key_facts_come_first_then_types_by_likelihood_then_those_not_found(reviewing):
    assert reviewing.clauses == [
        "Key facts",
        "Parties, Larkfield Instruments, Inc.; Orrin Valley Medical Ltd.",
        "Governing Law, Delaware",
        "Clauses",
        "Cap On Liability, 2",
        "Revenue/Profit Sharing, 1",
        "Uncapped Liability, 1",
        "Change Of Control, 1",
        "Not found, 2",
    ]
    reviewing.go_to("Governing Law")
    assert reviewing.review_state.highlight.quote.startswith("This Agreement is governed")
    assert "What Governing Law means." in reviewing.card
    assert "90% of 50 test clauses (true rate probably 79% to 96%)" in reviewing.card
    assert "Measured on invented contracts." in reviewing.card


def test_the_arrows_walk_and_fold_the_list(reviewing):
    reviewing.press("End", "Up", "Up", "Up", "Up", "Right", "Down")
    assert reviewing.clauses[5].startswith("§ 8.3 · also Uncapped Liability, very likely, Subject to")
    assert reviewing.clauses[6].startswith("§ 8.2, likely, ")
    reviewing.press("Down")
    assert "neither party" in reviewing.review_state.highlight.quote
    reviewing.press("Left", "Left")
    assert reviewing.clauses[5] == "Revenue/Profit Sharing, 1"


def test_the_slider_filters_at_once_and_keeps_decisions_and_headings(reviewing):
    slider = reviewing.window.top_bar.recall.slider
    slider.setValue(HIGHEST_RECALL)
    assert len(reviewing.painted) == 9
    reviewing.go_to("Uncapped Liability")
    reviewing.press("R")
    slider.setValue(LOWEST_RECALL)
    assert sorted(reviewing.painted.values()) == ["heading", "rejected", *["undecided"] * 4]
    assert "6 highlights" in words_in(reviewing.window.top_bar)
    assert reviewing.files == ["Supply.txt, 5, 1 of 6 decided · License?"]


def test_a_highlight_that_the_slider_hides_cannot_be_decided_unseen(reviewing):
    reviewing.go_to("Uncapped Liability")
    reviewing.window.top_bar.recall.slider.setValue(LOWEST_RECALL)
    reviewing.press("A")
    assert not reviewing.states


def test_a_type_not_found_opens_its_nearest_passages_which_can_be_accepted(reviewing):
    reviewing.go_to("Not found")
    reviewing.go_to("Non-Disparagement")
    assert "does not show that there is no such clause" in reviewing.card
    reviewing.go_to("long shot")
    near = reviewing.review_state.highlight
    assert near.key in reviewing.painted
    reviewing.press("A")
    assert reviewing.states == {near.key: "accepted"}
    assert "Not found, 1" in reviewing.clauses


def test_heading_matches_stand_apart_and_redactions_are_flagged(reviewing):
    reviewing.go_to("Change Of Control")
    assert "Sections with this heading" in reviewing.clauses
    reviewing.go_to("Revenue/Profit Sharing")
    assert any(row.startswith("§ 4.3 · redacted") for row in reviewing.clauses)
    assert "Part of it is redacted." in reviewing.card


def test_filters_narrow_the_list_and_the_keys_say_so_and_survive_a_restart(reviewing):
    reviewing.press("Ctrl+T", "Down", "Return")
    assert reviewing.window.clauses.types.currentText() == "Cap On Liability"
    assert "The filter hides 6 highlights." in words_in(reviewing.window.clauses)
    reviewing.press("S", "F", "A")
    assert "Nothing is left to decide under this filter." in reviewing.window.status.currentMessage()
    reviewing.press("Ctrl+Shift+T", "End", "Return")
    listed = reviewing.clauses
    assert [row.split(",")[0] for row in listed] == [
        "Clauses",
        "Cap On Liability",
        "§ 8.3 · also Uncapped Liability",
    ]
    reviewing.restart()
    reviewing.wait_for_scan()
    assert reviewing.clauses == listed
    button_in(reviewing.window.clauses, "Show all").click()
    assert "Not found, 2" in reviewing.clauses


def test_in_page_order_each_passage_is_listed_once(reviewing):
    reviewing.press("P")
    assert sum(row.startswith("Cap On Liability, Uncapped Liability") for row in reviewing.clauses) == 1
    starts = []
    for _ in range(8):
        reviewing.press("J")
        starts.append(reviewing.review_state.highlight.start)
    assert starts == sorted(starts)
    assert len(set(starts)) == 7


@pytest.mark.parametrize(("examples", "words"), [(40, "missed about 1 clause in 4"), (0, "Too few examples")])
def test_the_slider_gives_what_the_model_in_use_measured(lawyer, supply, examples, words):
    found = {str(setting): 30 for setting in range(LOWEST_RECALL, HIGHEST_RECALL + 1)} if examples else {}
    types = tuple(replace(kind, examples=examples, found=found) for kind in CARD.types)
    write_card(replace(CARD, types=types), lawyer._model)
    lawyer.open(supply)
    bar = words_in(lawyer.window.top_bar)
    assert words in bar and ("missed" in bar) == bool(examples)
