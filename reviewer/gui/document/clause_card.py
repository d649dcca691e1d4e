"""All that is known of the current highlight, or of the clause type that the list is on."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QMenu, QPushButton, QWidget

from reviewer.documents.structure.gaps import gaps_in
from reviewer.gui.common import wording
from reviewer.gui.common.widgets import (
    STRETCH,
    ElidedLabel,
    button_for,
    column,
    keys_of,
    label,
    row,
    scrolled,
    show_text,
)
from reviewer.gui.document.entry_rows import others_with
from reviewer.gui.window.commands import Commands
from reviewer.gui.window.review_state import ReviewState
from reviewer.matter.checklists import setting_for
from reviewer.matter.conclusions import absence_of
from reviewer.matter.highlights import Highlight
from reviewer.matter.wording import excerpt, spelled, status_word


class ClauseCard(QFrame):
    def __init__(self, review_state: ReviewState, commands: Commands) -> None:
        super().__init__()
        self.setObjectName("card")
        self._review_state, self._commands = review_state, commands
        self.title, self.standing = ElidedLabel("strong"), label(role="muted")
        self.description, self.value, self.note = label(wrap=True), label(wrap=True), label(wrap=True)
        self.cautions = label(role="warning", wrap=True)
        self.others, self.signed = label(wrap=True), label(role="muted", wrap=True)
        self.measured = label(role="muted", wrap=True)
        self._lines = (
            self.description, self.value, self.cautions, self.note, self.others, self.signed, self.measured,
        )  # fmt: skip
        body = QWidget()
        self.body = column(*self._lines, STRETCH, gap=4)
        body.setLayout(self.body)
        scroller = scrolled(body, "About this clause")
        self._value_button = button_for(commands.correct_value, "Value")
        self.risk, self.absent = QPushButton("Risk"), button_for(commands.confirm_absent, "Confirm absent")
        self.risk.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.risk.setMenu(QMenu(self))
        self.risk.menu().addActions(list(reversed(commands.risks.values())))
        self._buttons = QWidget()
        self._buttons.setLayout(
            row(
                button_for(commands.change_type, "Type"),
                button_for(commands.move_ends, "Ends"),
                button_for(commands.note, "Note"),
                self._value_button,
                self.risk,
                STRETCH,
                gap=4,
            )
        )
        top = row(self.title, self.standing)
        top.setStretch(0, 1)
        self.setLayout(
            column(top, scroller, self._buttons, row(self.absent, STRETCH), gap=4, margins=(10, 8, 6, 8))
        )

    def show_about(self, clause: str | None, missing: bool) -> None:
        review_state, current = self._review_state, self._review_state.highlight
        clause = current.clause if current else clause
        kind = review_state.kind(clause or "")
        said = dict.fromkeys(self._lines, "")
        title, state = clause or "", ""
        if kind and review_state.review:
            setting = (
                setting_for(review_state.review.setup.checklist, kind.name, review_state.setting)
                or review_state.setting
            )
            said[self.description] = kind.description
            said[self.measured] = wording.measured(kind, setting, review_state.review.card)
        absent = review_state.file.conclusions.get(absence_of(clause or "")) if review_state.file else None
        if current:
            state = status_word(current) + (current.risk and f" · {current.risk} risk")
            if current.value is not None and (
                current.corrected or current.value.split() != current.quote.split()
            ):
                said[self.value] = f"Value: {current.value}" + " (corrected)" * current.corrected
            said[self.cautions] = self._cautions(current)
            said[self.note] = current.note and f"Note: {current.note}"
            others = others_with(current, review_state.listing) if review_state.listing else []
            if others:
                types = ", ".join(f"{each.clause} ({status_word(each)})" for each in others)
                said[self.others] = f"Also on these words: {spelled(types)}."
            said[self.signed] = wording.signed(current)
        elif missing and absent:
            state = "confirmed absent"
            said[self.signed] = wording.by_whom("Confirmed absent", absent.who, absent.when)
        elif missing and review_state.file:
            state = "not found"
            said[self.cautions] = review_state.file.caveat or (
                "Nothing was found at this setting, which does not show that there is no such clause. "
                "Open it to see the nearest passages."
            )
        elif review_state.listing and review_state.listing.total:
            title, said[self.description] = "To review", self._how_to_start()
        self.title.setText(spelled(title))
        self.standing.setText(state)
        for line, text in said.items():
            show_text(line, text)
        self._buttons.setVisible(current is not None)
        self.absent.setVisible(missing and current is None)
        self.absent.setText(
            f"{'Take back' if absent else 'Confirm absent'} ({keys_of(self._commands.confirm_absent)})"
        )
        self._value_button.setVisible(self._commands.correct_value.isEnabled())

    def _cautions(self, current: Highlight) -> str:
        cautions = [wording.GAPS[gap][1] for gap in gaps_in(current.quote)]
        if current.start == current.end:
            cautions.append(f"These words are no longer in the text: “{excerpt(current.quote, 400)}”")
        elif self._review_state.contract and not self._review_state.contract.lists(current.clause):
            cautions.append("The checklist leaves this type out, so it is not listed.")
        elif current.level > self._review_state.setting:
            cautions.append("This is only a near passage: it falls below the recall setting.")
        elif wording.look(current) == "heading":
            cautions.append("It is listed because of its heading, whatever its text says.")
        return " ".join(cautions)

    def _how_to_start(self) -> str:
        c = self._commands
        return (
            f"Press {keys_of(c.next_undecided)} to go to the first undecided highlight, or click any. "
            f"Then {keys_of(c.accept)} accepts it, {keys_of(c.reject)} rejects it and {keys_of(c.flag)} "
            "flags it, and each moves on to the next. Every decision is saved at once."
        )
