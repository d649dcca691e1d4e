"""The few likeliest passages from below the slider, offered before a contract is marked reviewed."""

from functools import partial

from PySide6.QtWidgets import QDialogButtonBox, QFrame, QPushButton, QWidget

from reviewer.app.review import Review
from reviewer.app.views.second_look import SecondLook
from reviewer.gui.common import wording
from reviewer.gui.common.dialogs import Dialog
from reviewer.gui.common.widgets import STRETCH, ElidedLabel, button, column, label, row, scrolled, show_text
from reviewer.gui.document.decision_actions import NOT_SAVED, saving
from reviewer.gui.window.review_state import DOCUMENT, ReviewState
from reviewer.matter import edits
from reviewer.matter.contract_view import playbook_of
from reviewer.matter.decisions import State
from reviewer.matter.file_entry import FileEntry
from reviewer.matter.highlights import Highlight
from reviewer.matter.wording import count, excerpt, spelled

_VERBS: dict[State, str] = {"accepted": "Accept", "rejected": "Reject", "flagged": "Flag"}
_QUOTED = 900


class SecondLookDialog(Dialog):
    def __init__(
        self, parent: QWidget, review_state: ReviewState, review: Review, file: FileEntry, look: SecondLook
    ) -> None:
        self._review_state, self._review, self._file, self._look = review_state, review, file, look
        self.states: dict[str, State] = {}
        self._buttons: dict[tuple[str, State], QPushButton] = {}
        name, self.cautions = ElidedLabel("strong"), label(role="warning", wrap=True)
        name.setText(file.display_name)
        parts: list[QWidget] = [name, self.cautions]
        body = QWidget()
        if look.candidates:
            words = "These are the likeliest passages below the recall setting. Is any a missed clause?"
            body.setLayout(column(*map(self._card, look.candidates), STRETCH, gap=0))
            parts += [label(words, wrap=True), scrolled(body, "Passages below the slider")]
        else:
            parts.append(label("No passage came near enough to offer for a second look.", wrap=True))
        super().__init__(parent, "A second look", *parts, verb="Mark reviewed")
        self._caution()
        self.accepted.connect(self._sign)
        self.buttons.button(QDialogButtonBox.StandardButton.Ok).setFocus()
        if look.candidates:
            self.resize(820, min(170 + body.heightForWidth(770), parent.height() - 60))

    def _card(self, each: Highlight) -> QWidget:
        clause = spelled(each.clause)
        about = [
            wording.place(self._look.document, each),
            *["expected"] * (each.clause in self._look.missing),
        ]
        top = row(label(clause, "strong"), label(" · ".join(about), "muted"), STRETCH)
        show = button("Show in contract", partial(self._show, each))
        show.setFlat(True)
        top.addWidget(show)
        for state, verb in _VERBS.items():
            self._buttons[each.key, state] = made = button(verb, partial(self._decide, each, state))
            made.setCheckable(True)
            made.setAccessibleName(f"{verb} as {clause}")
            top.addWidget(made)
        card = QFrame()
        card.setObjectName("card")
        card.setLayout(column(top, label(excerpt(each.quote, _QUOTED), wrap=True), margins=(0, 8, 6, 10)))
        return card

    def _caution(self) -> None:
        look = self._look
        found = {
            each.clause for each in look.candidates if self.states.get(each.key) in ("accepted", "flagged")
        }
        missing = ", ".join(spelled(each) for each in look.missing if each not in found)
        flagged = look.flagged + list(self.states.values()).count("flagged")
        cautions = (
            self._file.caveat,
            f"Still undecided: {count(look.undecided, 'clause')}." * bool(look.undecided),
            f"Flagged: {count(flagged, 'clause')}." * bool(flagged),
            missing and f"Expected and not found: {missing}.",
        )
        show_text(self.cautions, " ".join(filter(None, cautions)))

    def _decide(self, each: Highlight, state: State) -> None:
        state = "undecided" if self.states.get(each.key) == state else state

        def saved(_: object) -> None:
            self.states[each.key] = state
            self._show_states()

        edit = self._review.edit(self._file.id, edits.decide, [each.key], state)
        receiver = self._review_state.receiver(self)
        self._review_state.when_done(edit, NOT_SAVED, saved, self._show_states, receiver)

    def _show_states(self) -> None:
        for (key, state), made in self._buttons.items():
            chosen = self.states.get(key) == state
            made.setChecked(chosen)
            made.setText(f"✓ {state.capitalize()}" if chosen else _VERBS[state])
        self._caution()

    def _show(self, each: Highlight) -> None:
        self.close()
        self._review_state.turn_to(DOCUMENT)
        self._review_state.show(self._file.id, each.key)

    def _sign(self) -> None:
        details = self._review_state.setting, playbook_of(self._file, self._review.setup)
        saving(self._review_state, self._review.edit(self._file.id, edits.mark_reviewed, *details))
