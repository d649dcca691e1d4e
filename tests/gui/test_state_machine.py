"""The window shows what a plain list of snapshots says, through decisions, rescans and restarts."""

from dataclasses import replace
from itertools import count

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule, run_state_machine_as_test

from reviewer.cascade.card import write_card
from tests.gui import standin

STATES = {"A": "accepted", "R": "rejected", "F": "flagged", "U": "undecided"}


def test_the_window_agrees_with_a_simple_model(reviewing, supply, monkeypatch):
    lawyer, numbers, everything = reviewing, count(), standin.FINDINGS
    proposed = {each.key for each in lawyer.review_state.listing.highlights}

    class Reviewing(RuleBasedStateMachine):
        def __init__(self):
            super().__init__()
            lawyer.window.opening.start_afresh(lambda: lawyer.review_state.add([supply]))
            lawyer.wait(lambda: not lawyer.review_state.opening)
            self.snapshots, self.at = [{}], 0
            self.rescan(0)

        @rule(place=st.integers(0, 7), key=st.sampled_from(list(STATES)))
        def decide(self, place, key):
            listed = lawyer.review_state.listing.highlights
            lawyer.review_state.choose(chosen := listed[place % len(listed)].key)
            lawyer.press(key)
            new = {
                k: v for k, v in (self.snapshots[self.at] | {chosen: STATES[key]}).items() if v != "undecided"
            }
            if new != self.snapshots[self.at]:
                self.at += 1
                self.snapshots[self.at :] = [new]

        @rule()
        def undo(self):
            lawyer.press("Ctrl+Z")
            self.at = max(self.at - 1, 0)

        @rule()
        def redo(self):
            lawyer.press(lawyer.window.commands.redo.shortcut().toString())
            self.at = min(self.at + 1, len(self.snapshots) - 1)

        @rule(missed=st.integers(0, 3))
        def rescan(self, missed):
            """With another model, which may miss a few."""
            lawyer.wait_for_scan()
            monkeypatch.setattr(standin, "FINDINGS", everything[missed:])
            write_card(card := replace(standin.CARD, id=f"model-{next(numbers)}"), lawyer._model)
            self.reopen()
            assert lawyer.review_state.file.model == card.id
            self.missed = missed

        @rule()
        def reopen(self):
            lawyer.restart()
            lawyer.wait_for_scan()

        @invariant()
        def agrees(self):
            decided, listed = (
                self.snapshots[self.at],
                {each.key for each in lawyer.review_state.listing.highlights},
            )
            assert lawyer.states == decided
            assert decided.items() <= lawyer.painted.items()
            assert listed <= proposed and len(proposed) - self.missed <= len(listed)
            commands = lawyer.window.commands
            assert commands.undo.isEnabled() == (self.at > 0)
            assert commands.redo.isEnabled() == (self.at < len(self.snapshots) - 1)

    run_state_machine_as_test(Reviewing, settings=settings(max_examples=3, stateful_step_count=15))
