"""The answers to a playbook's own questions at a glance, grouped by value."""

import html
from collections.abc import Sequence

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QLabel

from reviewer.answers.values import CANNOT_TELL
from reviewer.gui.document.answer_form import is_close_call
from reviewer.matter.answering.shown_answers import ShownAnswer


def _mark(answer: ShownAnswer) -> str:
    return " ✓" if answer.settled else "?" * is_close_call(answer)


class PlaybookAnswers(QLabel):
    """Each question is a link. It also holds the answers that no card does, since their clause is absent."""

    picked = Signal(str)  # A question's id.

    def __init__(self) -> None:
        super().__init__(wordWrap=True)
        self.setTextFormat(Qt.TextFormat.RichText)
        self.setTextInteractionFlags(
            Qt.TextInteractionFlag.LinksAccessibleByMouse | Qt.TextInteractionFlag.LinksAccessibleByKeyboard
        )
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setAccessibleName("Answers to the playbook’s questions")
        self.setToolTip("Click one to see its words, or to correct it. ? is a close call, and ✓ is settled.")
        self._ids: list[str] = []
        self.linkActivated.connect(lambda number: self.picked.emit(self._ids[int(number)]))

    def show_answers(self, answers: Sequence[ShownAnswer]) -> None:
        self._ids = [each.question.id for each in answers]
        groups: dict[str, list[str]] = {choice: [] for each in answers for choice in each.question.choices}
        for number, answer in enumerate(answers):
            words = html.escape(answer.question.label + _mark(answer)).replace(" ", "&nbsp;")
            link = f'<a href="{number}" style="text-decoration: none">{words}</a>'
            groups.setdefault(answer.text or CANNOT_TELL, []).append(link)
        lines = (
            f'<p style="margin: 2px 0"><b>{html.escape(value.capitalize())}:</b> {"&nbsp;· ".join(links)}</p>'
            for value, links in groups.items()
            if links
        )
        self.setText("".join(lines))
        self.setVisible(bool(answers))
