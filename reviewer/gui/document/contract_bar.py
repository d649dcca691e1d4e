"""Above the list of clauses: the checklist, tags and answers, and whether it is reviewed or amended."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMenu, QPushButton, QWidget

from reviewer.gui.common import wording
from reviewer.gui.common.widgets import Banner, ElidedLabel, button, button_for, column, keys_of, row, tooltip
from reviewer.gui.document.answers import Answers
from reviewer.gui.document.tags import in_brief, in_full
from reviewer.gui.grid.checklists import ChecklistChoice
from reviewer.gui.window.commands import Commands
from reviewer.gui.window.review_state import ReviewState
from reviewer.matter.conclusions import OTHER_PARTS, REVIEWED
from reviewer.matter.wording import count, excerpt


class ContractBar(QWidget):
    def __init__(self, review_state: ReviewState, commands: Commands, answers: Answers) -> None:
        super().__init__()
        self._review_state, self._commands, self._answers = review_state, commands, answers
        self.checklist, self.amended = ChecklistChoice(review_state, commands, prefix=""), Banner()
        self.checklist.box.setMinimumContentsLength(8)
        self.reviewed = button_for(commands.mark_reviewed, "Mark reviewed")
        self.answers = QPushButton("Answers")
        self.answers.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.answers.setMenu(QMenu(self))
        self.answers.menu().aboutToShow.connect(self._fill_answers)
        tools = row(self.checklist, self.answers, self.reviewed, gap=4, margins=(6, 5, 6, 0))
        tools.setStretch(0, 1)
        self.tags = ElidedLabel()
        self._retag = button_for(commands.tags, "Change")
        self._retag.setFlat(True)
        self._retag.setAccessibleName("Change tags")
        tags = row(self.tags, self._retag, gap=4, margins=(8, 2, 6, 0))
        tags.setStretch(0, 1)
        self.lapsed = Banner()
        self.read_myself = button("", commands.read_myself.trigger)
        self.read_myself.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._unread = QWidget()
        self._unread.setLayout(row(self.read_myself, margins=(6, 2, 6, 0)))
        self.setLayout(column(self.amended, self.lapsed, tools, tags, self._unread, gap=0))
        review_state.contract_changed.connect(self._show)
        review_state.files_changed.connect(self._show)

    def _show(self) -> None:
        review, file = self._review_state.review, self._review_state.file
        conclusion = file.conclusions.get(REVIEWED) if file else None
        action = self._commands.mark_reviewed
        self.reviewed.setText("✓ Reviewed" if conclusion else f"Mark reviewed ({keys_of(action)})")
        self.reviewed.setAccessibleName("Reviewed" if conclusion else "Mark reviewed")
        lines = (
            (wording.reviewed(conclusion), "Click to take the mark off.")
            if conclusion
            else (action.statusTip(),)
        )
        self.reviewed.setToolTip(tooltip(*lines))
        self.lapsed.say(f"{file.lapsed_review}." if file and file.lapsed_review else "")
        self._unread.setVisible(bool(file and file.state == "scanned" and file.unread_pages))
        what = "this page" if file and len(file.unread_pages) == 1 else "these pages"
        what = "the unread parts" if file and OTHER_PARTS in file.unread_pages else what
        self.read_myself.setText(f"I read {what} myself…" if file and file.unchecked else "✓ Read by eye…")
        self.read_myself.setToolTip(tooltip(*file.warnings) if file else "")
        tagged = "none" if file and file.taggers else "not tagged"
        self.tags.setText(f"Tags: {in_brief(file.tags) or tagged}" if file else "")
        self.tags.setToolTip(tooltip(*in_full(file)) if file else "")
        self.answers.setVisible(bool(review and file and file.readable and review.setup.columns))
        amendments = map(review.file, review.setup.amendments_to(file.id)) if review and file else ()
        names = [each.name for each in amendments if each]
        by = excerpt(names[0], 60) if len(names) == 1 else count(len(names), "amendment")
        self.amended.say(f"Its key facts are possibly superseded by {by}." if names else "")

    def _fill_answers(self) -> None:
        review, file, menu = self._review_state.review, self._review_state.file, self.answers.menu()
        menu.clear()
        for old in menu.findChildren(QMenu):
            old.deleteLater()
        if review and file:
            self._answers.fill(menu, file, review.setup.columns)
