"""The Team menu's commands, and a bar that shows only in a share or while there are disagreements."""

from collections.abc import Callable

from PySide6.QtWidgets import QDialog, QFrame, QWidget

from reviewer.app.review import Review
from reviewer.app.team.checking import RejectedClause
from reviewer.gui.common.widgets import ElidedLabel, button, row
from reviewer.gui.team.assign_dialog import AssignDialog
from reviewer.gui.team.check_dialog import CheckDialog
from reviewer.gui.team.disagreements_dialog import DisagreementsDialog, Listed
from reviewer.gui.team.transfers import Transfers
from reviewer.gui.window.commands import Commands
from reviewer.gui.window.file_commands import FileCommands
from reviewer.gui.window.review_state import ReviewState
from reviewer.matter.conclusions import CHECKED
from reviewer.matter.team.people import assignments, mark_checked, reviewer_of
from reviewer.matter.wording import count


class TeamBar(QFrame):
    def __init__(
        self, window: QWidget, review_state: ReviewState, commands: Commands, opening: FileCommands
    ) -> None:
        super().__init__(window)
        self._window, self._review_state, self._commands = window, review_state, commands
        self._review: Review | None = None
        self._listed: Listed = []
        self._receiver, self._stale = review_state.receiver(self), False
        self.words = ElidedLabel()
        self._settle = button("Settle them…", commands.disagreements.trigger)
        self._send_back = button("Send work back…", commands.send_back.trigger)
        layout = row(self.words, self._settle, self._send_back, margins=(10, 3, 10, 3))
        layout.setStretch(0, 1)
        self.setLayout(layout)
        self.transfers = transfers = Transfers(window, review_state, opening, commands.disagreements.trigger)
        actions: dict[object, Callable[[Review], object]] = {
            commands.assign: self._assign,
            commands.send_share: lambda review: transfers.ask_to_send(review, back=False),
            commands.send_back: lambda review: transfers.ask_to_send(review, back=True),
            commands.merge: transfers.ask_to_merge,
            commands.disagreements: self._show_disagreements,
            commands.check_work: self._check_work,
            commands.mark_checked: self._mark_checked,
        }
        for action in commands.team:
            action.triggered.connect(
                lambda _=False, run=actions[action]: review_state.review and run(review_state.review)
            )
        review_state.matter_changed.connect(self._change_matter)
        review_state.files_changed.connect(self._look_for_disagreements)
        review_state.contract_changed.connect(self._refresh)
        self._refresh()

    def _assign(self, review: Review) -> None:
        AssignDialog(self._window, self._review_state, review, self._commands.send_share.trigger).open()

    def _change_matter(self) -> None:
        if self._review is not self._review_state.review:
            self._review, self._listed = self._review_state.review, []
            self._close(DisagreementsDialog, CheckDialog, AssignDialog)
            self._refresh()

    def _close(self, *kinds: type[QDialog]) -> None:
        for dialog in self._window.findChildren(QDialog):
            if isinstance(dialog, kinds):
                dialog.close()

    def _look_for_disagreements(self) -> None:
        def show(listed: Listed) -> None:
            changed, self._listed = listed != self._listed, listed
            for dialog in self._window.findChildren(DisagreementsDialog) if changed else ():
                dialog.show_listed(listed)
            self._refresh()
            if self._stale:
                self._look_for_disagreements()

        self._stale = self._receiver.busy
        if (review := self._review_state.review) and not self._stale:
            failure = "The disagreements could not be listed."
            self._review_state.when_done(review.team.disagreements(), failure, show, via=self._receiver)

    def _refresh(self) -> None:
        c, review, file = self._commands, self._review_state.review, self._review_state.file
        share, has_files = review and review.team.share, bool(review and review.files)
        for action in (c.assign, c.merge, c.check_work):
            action.setEnabled(has_files)
        c.send_share.setEnabled(bool(review and assignments(review.setup)))
        c.send_back.setEnabled(bool(share) and has_files)
        c.disagreements.setEnabled(bool(self._listed))
        c.mark_checked.setEnabled(bool(file and reviewer_of(file)))
        checked = file is not None and CHECKED in file.conclusions
        c.mark_checked.setText("Mark Contract Not Chec&ked" if checked else "Mark Contract Chec&ked")
        words = [f"{share.recipient}'s share of {share.matter_name}, from {share.sender}."] if share else []
        words += [f"A merge left {count(len(self._listed), 'disagreement')}."] * bool(self._listed)
        self.words.setText(" ".join(words))
        self._settle.setVisible(bool(self._listed))
        self._send_back.setVisible(bool(share))
        if (look := "banner" * bool(self._listed)) != self.objectName():  # A share is no warning.
            self.setObjectName(look)
            self.style().polish(self)
        self.setVisible(bool(words))

    def _show_in_corner(self, dialog: QDialog) -> None:
        """Shows a list at the window's bottom left, clear of the clause that it goes to and of its card."""
        corner = self._window.mapToGlobal(self._window.rect().bottomLeft())
        dialog.setGeometry(corner.x() + 8, corner.y() - dialog.height() - 8, dialog.width(), dialog.height())
        dialog.show()

    def _show_disagreements(self, review: Review) -> None:
        self._close(DisagreementsDialog)
        self._show_in_corner(DisagreementsDialog(self._window, self._review_state, review, self._listed))

    def _check_work(self, review: Review) -> None:
        def show(rejected: list[RejectedClause]) -> None:
            self._close(CheckDialog)
            self._show_in_corner(CheckDialog(self._window, self._review_state, review, rejected))

        self._review_state.when_done(review.team.rejected_clauses(), "Their work could not be listed.", show)

    def _mark_checked(self, review: Review) -> None:
        if file := self._review_state.file:
            work = review.edit(file.id, mark_checked, CHECKED not in file.conclusions)
            self._review_state.when_done(work, "The mark was not changed.")
