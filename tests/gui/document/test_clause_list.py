from reviewer.answers.playbook import Playbook
from reviewer.cascade.findings import HIGHEST_RECALL, LOWEST_RECALL
from reviewer.matter.setup import import_playbook
from tests.gui import standin


def titles(lawyer):
    return [row.split(",")[0] for row in lawyer.clauses]


def test_clauses_are_in_reading_order_with_the_weak_and_the_missing_folded_last(reviewing):
    assert titles(reviewing)[:4] == [
        "§ 4.3  Revenue/Profit Sharing",
        "§ 8.2  Cap On Liability",
        "§ 8.3  Cap On Liability",
        "Less likely",
    ]
    assert reviewing.clauses[-1] == "Not found, 2"
    reviewing.go_to("Revenue/Profit Sharing")
    assert "What Revenue/Profit Sharing means." in reviewing.card
    assert "Part of it is redacted." in reviewing.card and "not “I agree to it”" in reviewing.card


def test_the_arrows_walk_the_list_the_types_and_the_folds(reviewing):
    state = reviewing.review_state
    reviewing.press("Down", "Down", "Down")
    assert "in no event" in state.highlight.quote
    reviewing.press("Right")
    assert state.highlight.clause == "Uncapped Liability"
    reviewing.press("Down", "Right", "Down")
    assert state.clause.weak and "because of its heading" in reviewing.card
    reviewing.press("Up", "Left")
    assert not any("Change Of Control" in row for row in reviewing.clauses)
    reviewing.press("Up", "Up", "Up", "Up")
    assert state.on_summary


def test_the_slider_changes_the_list_at_once_and_keeps_decisions(reviewing):
    slider = reviewing.window.top_bar.recall.slider
    slider.setValue(HIGHEST_RECALL)
    assert "Less likely, 2 to decide" in reviewing.clauses
    reviewing.press("S", "R", "S")
    slider.setValue(LOWEST_RECALL)
    assert reviewing.clauses[0] == "§ 4.3  Revenue/Profit Sharing, rejected"
    assert [kind.name for kind in reviewing.review_state.clause.types] == ["Cap On Liability"]


def test_a_clause_that_the_slider_hides_cannot_be_decided_unseen(reviewing):
    reviewing.go_to("Revenue/Profit Sharing")
    reviewing.window.top_bar.recall.slider.setValue(LOWEST_RECALL)
    reviewing.press("A")
    assert not reviewing.states and not reviewing.review_state.listing.summary.confirmed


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


def test_one_key_dismisses_only_the_weak_clauses_that_have_been_in_view(lawyer, tmp_path, monkeypatch):
    monkeypatch.setattr(
        standin, "FINDINGS", [("Insurance", r"Each party shall insure[^.]*\.", 0.1, 80, None)]
    )
    filler = "The parties shall meet and shall talk about the goods. " * 12
    sections = (f"{n}. Matter {n}\n\nEach party shall insure site {n}. {filler}" for n in range(1, 31))
    (path := tmp_path / "Long.txt").write_text("\n\n".join(sections))
    lawyer.open(path)
    assert len(lawyer.review_state.listing.weak_undecided) == 30
    lawyer.press("Shift+R")
    assert not lawyer.states and lawyer.review_state.clause.weak
    lawyer.press("Shift+R")
    assert 1 < len(lawyer.states) < 15
    assert not any(
        each.deliberate for each in lawyer.review_state.listing.highlights if each.key in lawyer.states
    )
    lawyer.press("Ctrl+Z")
    assert not lawyer.states


def test_a_contract_has_a_playbook_of_its_own_and_other_types_can_still_be_accepted(reviewing):
    state = reviewing.review_state
    narrow = Playbook("Caps", types={"Cap On Liability": ""})
    state.review.arrange(import_playbook, narrow).result(60)
    reviewing.press("P")
    reviewing.dialog().list.setCurrentRow(1 + list(state.review.setup.playbooks).index("Caps"))
    reviewing.press("Return")
    assert (state.listing.playbook.name, state.listing.total) == ("Caps", 3)
    reviewing.go_to("Outside the playbook")
    reviewing.go_to("§ 4.3")
    reviewing.press("A")
    assert list(reviewing.states.values()) == ["accepted"] and state.listing.total == 3


def test_a_long_contracts_list_follows_the_slider_from_another_thread(reviewing, monkeypatch):
    monkeypatch.setattr("reviewer.gui.window.review_state._QUICK_TO_LIST", 0)
    state = reviewing.review_state
    before = state.listing
    for setting in (98, 70, 50):
        state.set_setting(setting)
    assert state.listing is before
    reviewing.wait(lambda: state.listing is not before)
    assert state.listing.clauses == state.contract.at(50).clauses != before.clauses
