"""The right-hand pane: the summary, and under it the list of clauses with the current one's card."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QWidget

from reviewer.gui.common import wording
from reviewer.gui.common.widgets import (
    STRETCH,
    Banner,
    button,
    button_for,
    column,
    keys_of,
    label,
    row,
    tooltip,
)
from reviewer.gui.document.answer_form import AnswerForm
from reviewer.gui.document.clause_card import ClauseCard
from reviewer.gui.document.clause_list import ClauseList
from reviewer.gui.document.decision_actions import DecisionActions
from reviewer.gui.document.list_entries import WEAK
from reviewer.gui.document.pane_widgets import link_for, set_style
from reviewer.gui.document.passage_actions import PassageActions
from reviewer.gui.document.summary.summary_panel import SummaryPanel
from reviewer.gui.playbooks.verdict_panel import VerdictPanel
from reviewer.gui.window.commands import Commands
from reviewer.gui.window.review_state import DOCUMENT, ReviewState
from reviewer.matter.conclusions import OTHER_PARTS, REVIEWED


class ClausePane(QWidget):
    def __init__(self, review_state: ReviewState, commands: Commands) -> None:
        super().__init__()
        self._review_state, self._commands = review_state, commands
        self.summary, self.card = SummaryPanel(review_state, commands), ClauseCard(review_state, commands)
        self.verdicts = VerdictPanel(review_state)
        self.list = ClauseList(review_state, self.card)
        self.list.setMinimumHeight(5 * self.fontMetrics().height())
        self.caveat, self.lapsed = Banner(), Banner()
        self.read_myself = button("", commands.read_myself.trigger)
        self.read_myself.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._unread = QWidget()
        self._unread.setLayout(row(self.read_myself, margins=(10, 4, 10, 4)))
        self.reviewed = link_for(commands.mark_reviewed, "Mark reviewed")
        self._heading = QFrame()
        self._heading.setObjectName("heading")
        self._heading.setLayout(
            row(label("Clauses", "strong"), STRETCH, self.reviewed, margins=(12, 6, 6, 6))
        )
        self.dismiss, self._dismiss_bar = button_for(commands.dismiss_weak, "Dismiss the rest"), QFrame()
        self._dismiss_bar.setObjectName("card")
        hint = label("None of those in view is real?", "muted")
        self._dismiss_bar.setLayout(row(hint, STRETCH, self.dismiss, margins=(12, 6, 10, 6)))
        self._dismiss_bar.hide()
        warnings = self.caveat, self._unread, self.lapsed
        layout = column(
            *warnings, self.verdicts, self.summary, self._heading, self.list, self._dismiss_bar, gap=0
        )
        layout.setStretchFactor(self.list, 1)
        self.setLayout(layout)
        self.setFocusProxy(self.list)
        self.deciding = DecisionActions(
            self,
            review_state,
            commands,
            lambda confirming: self._form().commit(confirming),
            self.list.weak_in_view,
        )
        self._passage_actions = PassageActions(self, review_state, commands)

        self.card.tick_wanted.connect(self.deciding.tick)
        self.list.looked_at.connect(self._show_card)
        review_state.ticks_changed.connect(self._show_card)
        review_state.page_changed.connect(self._show_card)
        review_state.ticks_changed.connect(self.list.fit_card)
        review_state.listing_changed.connect(self._show_file)
        review_state.files_changed.connect(self._show_file)
        for form in (self.summary.form, self.card.form):
            form.left.connect(self.list.setFocus)
        commands.verdicts.triggered.connect(self.verdicts.take_focus)
        commands.correct_value.triggered.connect(lambda: self._form().focus())
        self.list.customContextMenuRequested.connect(
            lambda point: commands.highlight_menu.popup(self.list.viewport().mapToGlobal(point))
        )
        self._show_file()

    def add_to_card(self, widget: QWidget) -> None:
        self.card.extra.addWidget(widget)

    def _form(self) -> AnswerForm:
        return self.summary.form if self._review_state.on_summary else self.card.form

    def _show_card(self) -> None:
        entry, listing = self.list.entry, self._review_state.listing
        self.card.show_current(self.list.missing)
        among_weak = bool(entry and WEAK in (entry.key, entry.inside))
        self._dismiss_bar.setVisible(among_weak and bool(listing and listing.weak_undecided))
        on_document = self._review_state.page == DOCUMENT
        self._commands.correct_value.setEnabled(on_document and bool(self._form().rows))

    def _show_file(self) -> None:
        """Shows the reviewed mark, and whatever could make a short list look like a clean contract."""
        review_state = self._review_state
        file, listing = review_state.file, review_state.listing
        self.caveat.say(
            review_state.contract.caveat if review_state.contract else file.caveat if file else ""
        )
        self.lapsed.say(f"{file.lapsed_review}." if file and file.lapsed_review else "")
        self._unread.setVisible(bool(file and file.state == "scanned" and file.unread_pages))
        self._heading.setVisible(listing is not None)
        if not file:
            return
        what = "this page" if len(file.unread_pages) == 1 else "these pages"
        what = "the unread parts" if OTHER_PARTS in file.unread_pages else what
        self.read_myself.setText(f"I read {what} myself…" if file.unchecked else "✓ Read by eye…")
        self.read_myself.setToolTip(tooltip(*file.warnings))
        mark, action = file.conclusions.get(REVIEWED), self._commands.mark_reviewed
        checked = wording.checked(file.conclusions)
        done = "✓ Reviewed and checked" if checked else "✓ Reviewed"
        self.reviewed.setText(done if mark else f"Mark reviewed ({keys_of(action)})")
        self.reviewed.setAccessibleName("Reviewed" if mark else "Mark reviewed")
        lines = (
            (wording.reviewed(mark), checked, "Click to take the mark off.")
            if mark
            else (action.statusTip(),)
        )
        self.reviewed.setToolTip(tooltip(*lines))
        searched = listing and listing.scanned and not file.pending
        due = bool(listing and searched and listing.decided == listing.total and not mark)
        set_style(self.reviewed, "due", "yes" if due else "no")
