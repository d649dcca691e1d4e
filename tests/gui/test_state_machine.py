"""The window shows what a plain list of snapshots says, through decisions, rescans and restarts."""

from dataclasses import replace
from itertools import count

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule, run_state_machine_as_test
from PySide6.QtWidgets import QCheckBox

from reviewer.cascade.card import write_card
from tests.gui import standin

STATES = {"A": "accepted", "R": "rejected", "F": "flagged", "U": "undecided"}


def is_ticked(box):
    return box.isVisible() and box.isChecked()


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
            """The ticked types get the decision, and the clause's others are closed."""
            listed = lawyer.review_state.listing.clauses
            lawyer.review_state.choose((clause := listed[place % len(listed)]).key)
            ticked = {
                box.text() for box in lawyer.window.clauses.card.findChildren(QCheckBox) if is_ticked(box)
            }
            lawyer.press(key)
            made = {
                h.key: STATES[key] if h.clause in ticked or key == "U" else "rejected" for h in clause.members
            }
            new = {k: v for k, v in (self.snapshots[self.at] | made).items() if v != "undecided"}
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

        @rule(missed=st.integers(0, 2))
        def rescan(self, missed):
            """With another model, which may miss a few."""
            lawyer.wait_for_scan()
            monkeypatch.setattr(standin, "FINDINGS", everything[:3] + everything[3 + missed :])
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
            assert {k: v for k, v in decided.items() if v != "rejected"}.items() <= lawyer.painted.items()
            assert listed <= proposed and len(proposed) - self.missed <= len(listed)
            commands = lawyer.window.commands
            assert commands.undo.isEnabled() == (self.at > 0)
            assert commands.redo.isEnabled() == (self.at < len(self.snapshots) - 1)

    run_state_machine_as_test(Reviewing, settings=settings(max_examples=3, stateful_step_count=15))
