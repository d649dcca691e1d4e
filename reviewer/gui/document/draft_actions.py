"""Finding an original again, replacing a contract with a new draft, and summing up what that changed."""

from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFileDialog, QFrame, QSizePolicy

from reviewer.app.matters.originals_and_drafts import NotTheOriginal
from reviewer.app.matters.redraft import Redraft
from reviewer.gui.common import dialogs
from reviewer.gui.common.redline import Redline, condensed
from reviewer.gui.common.widgets import button, column, label, row, show_text
from reviewer.gui.drafts.change_cards import how_decided, overview, untracked_warning
from reviewer.gui.window.commands import Commands
from reviewer.gui.window.review_state import ReviewState
from reviewer.matter.drafts.text_diff import Run
from reviewer.matter.drafts.verdict_changes import changed_verdicts
from reviewer.matter.file_entry import FileEntry
from reviewer.matter.wording import count

_WHAT_HAPPENS = (
    "Decisions carry over to the clauses that have not changed. Changed clauses return to undecided, "
    "with a redline. The earlier draft stays in the list."
)
_UNPROTECTED = (
    "The earlier draft has a password and this one has none. "
    "Any decisions, notes and answers that you carry over will be kept without encryption."
)


class DraftActions(QFrame):
    """The strip above a contract that has an earlier draft, or seems to be the reply to one."""

    compared = Signal(object)  # The Redraft of the contract on screen, or None.
    earlier_judged = Signal(object)  # The verdicts on the earlier draft.

    def __init__(self, review_state: ReviewState, commands: Commands) -> None:
        super().__init__()
        self.setObjectName("prompt")
        self._review_state, self._commands = review_state, commands
        self.redraft: Redraft | None = None
        self._about: object = None
        self.words, self.note = label(wrap=True), Redline("What changed in this clause")
        self._changes = button("List changes", commands.draft_changes.trigger)
        self._choices = button("Carry over", self._carry_over), button("Start afresh", self._start_afresh)
        self._reply = button("Compare with it…", self._take_as_reply)
        self._replied_to: FileEntry | None = None
        self._warning = label(role="bad", wrap=True)
        buttons = self._changes, self._reply, *self._choices
        layout = row(column(self._warning, self.words, gap=1), *buttons, margins=(10, 5, 10, 5))
        layout.setStretch(0, 1)
        self.setLayout(layout)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)

        commands.relink.triggered.connect(lambda: self._choose("Where is {} now?", self.relink))
        commands.new_draft.triggered.connect(lambda: self._choose("The new draft of {}", self.offer_draft))
        review_state.contract_changed.connect(self._follow)
        review_state.contract_changed.connect(self._judge_earlier)
        review_state.files_changed.connect(self._follow)
        review_state.current_changed.connect(self._show_note)
        self._follow()

    def _choose(self, title: str, then: Callable[[FileEntry, Path], None]) -> None:
        if file := self._review_state.file:
            mode = QFileDialog.FileMode.ExistingFile
            dialogs.choose_paths(
                self.window(), title.format(file.name), mode, "", lambda paths: then(file, paths[0])
            )

    def relink(self, file: FileEntry, path: Path) -> None:
        review_state = self._review_state

        def tried(attempt: Future[int]) -> None:
            if isinstance(error := attempt.exception(), NotTheOriginal) and not file.earlier:
                self.offer_draft(file, path, f"{error} ")
            else:
                review_state.when_done(attempt, "The original was not found.", found)

        def found(originals: int) -> None:
            others = f", and {count(originals - 1, 'other')} that moved with it" * (originals > 1)
            review_state.said.emit(f"Found the original{others}.")

        if review_state.review:
            review_state.window_results.expect(review_state.review.versions.relink(file.id, path), tried)

    def offer_draft(self, file: FileEntry, draft: Path | FileEntry, why: str = "") -> None:
        review_state, review = self._review_state, self._review_state.review

        def replace() -> None:
            if review:
                review_state.said.emit(f"Reading {draft.name}…")
                review_state.show(file.id)
                replaced = review.versions.replace(file.id, draft)
                review_state.when_done(
                    replaced, "The draft was not replaced.", lambda _: review_state.said.emit("")
                )

        question = f"Replace {file.name} with {draft.name}, as its new draft?"
        dialogs.confirm(self.window(), question, why + _WHAT_HAPPENS, "Replace", replace)

    def _follow(self) -> None:
        review_state, c, file, contract = (
            self._review_state,
            self._commands,
            self._review_state.file,
            self._review_state.contract,
        )
        c.new_draft.setEnabled(bool(contract and file and not file.earlier))
        c.relink.setEnabled(bool(contract and contract.notice))
        earlier = (
            review_state.review.versions.earlier_draft(contract.file)
            if review_state.review and contract
            else None
        )
        withheld = bool(
            review_state.review and contract and review_state.review.versions.is_withheld(contract.file)
        )
        about = (
            (contract.file.id, contract.document.text, contract.file.state, earlier.state, withheld)
            if contract and earlier
            else None
        )
        review = review_state.review
        self._replied_to = (
            review.versions.replied_to(contract.file) if review and contract and not earlier else None
        )
        self._reply.setVisible(self._replied_to is not None)
        self._changes.setVisible(not withheld and not self._replied_to)
        for choice in self._choices:
            choice.setVisible(withheld)
        if about != self._about:
            self._about = about
            self._show(about, None)
            if earlier and withheld:
                self.words.setText(_UNPROTECTED)
                self.show()
            elif review_state.review and contract and earlier and earlier.readable:
                redraft = review_state.review.versions.redraft(contract.file.id)
                review_state.when_done(
                    redraft, "The drafts could not be compared.", partial(self._show, about)
                )
            elif earlier and earlier.state == "locked":
                self.words.setText(f"Unlock {earlier.name} to see what changed and carry its decisions over.")
                self.show()
        elif not about:
            self._show(None, None)
        if self._replied_to:
            self.words.setText(f"Is this their reply to {self._replied_to.name}?")
            self.show()

    def _take_as_reply(self) -> None:
        if self._replied_to and self._review_state.file:
            self.offer_draft(self._replied_to, self._review_state.file)

    def _carry_over(self) -> None:
        if (review := self._review_state.review) and (file := self._review_state.file):
            self._review_state.when_done(review.versions.carry_unencrypted(file), "Nothing was carried over.")

    def _start_afresh(self) -> None:
        if (review := self._review_state.review) and (file := self._review_state.file):
            self._review_state.when_done(review.versions.carry_nothing(file), "Your choice was not saved.")

    def _show(self, about: object, redraft: Redraft | None) -> None:
        if about != self._about:
            return
        self.redraft = redraft
        self.setVisible(redraft is not None or self._replied_to is not None)
        self._commands.draft_changes.setEnabled(redraft is not None)
        self._show_note()
        show_text(self._warning, untracked_warning(redraft.changes) if redraft else "")
        self.compared.emit(redraft)
        self._judge_earlier()

    def _judge_earlier(self) -> None:
        review, contract = self._review_state.review, self._review_state.contract
        earlier = review.versions.earlier_draft(contract.file) if review and contract else None
        if not (self.redraft and earlier and contract):
            return
        # Until the new draft has been searched, every verdict would seem to have changed.
        was = self.redraft.earlier_verdicts(contract, earlier.caveat) if contract.reviewed.proposals else ()
        self.words.setText(overview(self.redraft, len(changed_verdicts(contract.verdicts, was))))
        self.earlier_judged.emit(was)

    def _show_note(self) -> None:
        changed = self.redraft.changed if self.redraft else ()
        clause, key = self._review_state.clause, self._review_state.key
        keys = {each.key for each in clause.members} if clause else {key}
        revision = next((each for each in changed if each.was.key in keys), None)
        if revision:
            lead = Run("plain", f"Changed in this draft, after it was {how_decided(revision)}:\n")
            self.note.show_runs((lead, *condensed(revision.redline)))
        else:
            self.note.show_runs(())
        self.note.setVisible(revision is not None)
