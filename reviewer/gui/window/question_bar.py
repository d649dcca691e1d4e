"""The strip above a question's passages: where to look, and ways to keep the question."""

from collections.abc import Callable
from dataclasses import replace
from uuid import uuid4

from PySide6.QtWidgets import QMenu, QPushButton, QSizePolicy, QWidget

from reviewer.answers.questions import Question
from reviewer.app.matters.playbook_files import save_playbook
from reviewer.gui.common.widgets import choice, column, label, literal, row
from reviewer.gui.document.decision_actions import saving
from reviewer.gui.grid.page import GRID
from reviewer.gui.window.review_state import ReviewState
from reviewer.matter import setup
from reviewer.matter.wording import excerpt

THIS_CONTRACT, EACH_CONTRACT, THESE_WORDS = "In this contract", "In each contract", "Search for these words"


class QuestionBar(QWidget):
    def __init__(
        self, review_state: ReviewState, typed: Callable[[], str], teach: Callable[[], None]
    ) -> None:
        super().__init__()
        self._review_state, self._typed = review_state, typed
        self.scope = choice("Where to look", 14)
        self.scope.addItems([THIS_CONTRACT, EACH_CONTRACT, THESE_WORDS])
        keep, menu = QPushButton("Keep"), QMenu(self)
        keep.setAccessibleName("Keep this question")
        keep.setMenu(menu)
        self.as_column = menu.addAction("As a Column in the Grid", self._add_column)
        self.in_playbook = menu.addAction("In the Playbook", self._add_to_playbook)
        self.as_type = menu.addAction("As a Clause Type to Teach…", teach)
        menu.aboutToShow.connect(self._name_playbook)
        tools = row(self.scope, keep)
        tools.setStretch(0, 1)
        self._title = label(role="strong", wrap=True)  # The box is too narrow for most questions.
        self._title.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.setLayout(column(self._title, tools, margins=(8, 8, 8, 0)))
        self.hide()

    def show_question(self, asks: bool) -> None:
        self._title.setText(excerpt(self._question, 160))
        self.setVisible(asks)

    @property
    def _question(self) -> str:
        words = " ".join(self._typed().split()).rstrip(" ?")
        return f"{words[:1].upper()}{words[1:]}?"

    def _name_playbook(self) -> None:
        contract = self._review_state.contract
        self.in_playbook.setEnabled(contract is not None)
        if contract:
            self.in_playbook.setText(literal(f"In the Playbook “{contract.playbook.name}”, for Every Matter"))

    def _add_column(self) -> None:
        if review := self._review_state.review:
            if all(each.label != self._question for each in review.setup.questions):
                saving(self._review_state, review.arrange(setup.save_question, self._question))
            self._review_state.turn_to(GRID)

    def _add_to_playbook(self) -> None:
        review, contract = self._review_state.review, self._review_state.contract
        if not review or not contract:
            return
        # The contract's copy also has the types that were taught in this matter.
        playbook = review.setup.playbooks.get(contract.playbook.name, contract.playbook)
        if any(each.label == self._question for each in playbook.questions):
            self._review_state.said.emit(f"{playbook.name} already asks this.")
            return
        changed = replace(playbook, questions=(*playbook.questions, Question(uuid4().hex, self._question)))
        saving(self._review_state, save_playbook(review, changed, playbook.name, use=False))
