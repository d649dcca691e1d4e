"""The buttons that stand on the page beside the current highlight."""

from PySide6.QtWidgets import QFrame

from reviewer.gui.common.widgets import button_for, label, row, show_text
from reviewer.gui.window.commands import Commands
from reviewer.gui.window.review_state import ReviewState
from reviewer.matter.wording import spelled


class DecisionBar(QFrame):
    def __init__(self, review_state: ReviewState, commands: Commands) -> None:
        super().__init__()
        self.setObjectName("bar")
        self.setAccessibleName("Decide this highlight")
        self._review_state = review_state
        self.clause, self.remark = label(role="strong"), label(role="muted")
        actions = {"Accept": commands.accept, "Reject": commands.reject, "Flag": commands.flag}
        buttons = (button_for(action, words) for words, action in actions.items())
        self.setLayout(row(self.clause, self.remark, *buttons, margins=(10, 4, 5, 4)))

    def refresh(self) -> None:
        current, listing = self._review_state.highlight, self._review_state.listing
        if not current or not listing:
            return
        remarks: list[str] = [] if current.state == "undecided" else [current.state]
        passage = listing.passage_of(current.key)
        keys = [each.key for each in passage.highlights] if passage else []
        if len(keys) > 1:
            remarks.append(f"type {keys.index(current.key) + 1} of {len(keys)} here")
        self.clause.setText(spelled(current.clause))
        show_text(self.remark, ", ".join(remarks))
        self.adjustSize()
