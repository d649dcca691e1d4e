"""Finding an original again, replacing a contract with a new draft, and showing what that changed."""

from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QComboBox, QFileDialog, QFrame, QSizePolicy, QWidget

from reviewer.app.matters.originals_and_drafts import NotTheOriginal, Redraft, Revision
from reviewer.gui.common import dialogs
from reviewer.gui.common.card_dialogs import CardDialog
from reviewer.gui.common.card_list import PassageCard
from reviewer.gui.common.redline import Redline, condensed
from reviewer.gui.common.row_list import ListRow
from reviewer.gui.common.widgets import STRETCH, button, label, row
from reviewer.gui.viewer.view import DocumentView
from reviewer.gui.window.commands import Commands
from reviewer.gui.window.review_state import DOCUMENT, ReviewState
from reviewer.matter.drafts.text_diff import Run
from reviewer.matter.file_entry import FileEntry
from reviewer.matter.wording import count, excerpt, spelled

_WHAT_HAPPENS = (
    "Decisions carry over to the clauses that have not changed. Changed clauses return to undecided, "
    "with a redline. The earlier draft stays in the list."
)
_UNPROTECTED = (
    "The earlier draft has a password and this one has none. "
    "Any decisions, notes and answers that you carry over will be kept without encryption."
)


class DraftActions(QFrame):
    """The strip above a contract that has an earlier draft."""

    def __init__(self, review_state: ReviewState, commands: Commands, view: DocumentView) -> None:
        super().__init__()
        self.setObjectName("prompt")
        self._review_state, self._commands, self._view = review_state, commands, view
        self.redraft: Redraft | None = None
        self._about: object = None
        self.words, self.note = label(wrap=True), Redline("What changed in this clause")
        self._changes = button("Show changes", commands.draft_changes.trigger)
        self._choices = button("Carry over", self._carry_over), button("Start afresh", self._start_afresh)
        layout = row(self.words, self._changes, *self._choices, margins=(10, 5, 10, 5))
        layout.setStretch(0, 1)
        self.setLayout(layout)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)

        commands.relink.triggered.connect(lambda: self._choose("Where is {} now?", self.relink))
        commands.new_draft.triggered.connect(lambda: self._choose("The new draft of {}", self.offer_draft))
        commands.draft_changes.triggered.connect(self._list_changes)
        review_state.contract_changed.connect(self._follow)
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

    def offer_draft(self, file: FileEntry, path: Path, why: str = "") -> None:
        review_state, review = self._review_state, self._review_state.review

        def replace() -> None:
            if review:
                review_state.said.emit(f"Reading {path.name}…")
                replaced = review.versions.replace(file.id, path)
                review_state.when_done(
                    replaced, "The draft was not replaced.", lambda _: review_state.said.emit("")
                )

        question = f"Replace {file.name} with {path.name}, as its new draft?"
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
            (contract.reviewed.hash, contract.file.state, earlier.state, withheld)
            if contract and earlier
            else None
        )
        self._changes.setVisible(not withheld)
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
        self.setVisible(redraft is not None)
        self._commands.draft_changes.setEnabled(redraft is not None)
        self._show_note()
        if redraft:
            fates = {
                "unchanged": redraft.unchanged,
                "changed": len(redraft.changed),
                "no longer there": len(redraft.gone),
            }
            told = ", ".join(f"{number:,} {fate}" for fate, number in fates.items() if number)
            decided = f" Clauses you had decided: {told}." if told else ""
            self.words.setText(f"New draft, with {count(len(redraft.everything), 'change')}.{decided}")

    def _show_note(self) -> None:
        changed = self.redraft.changed if self.redraft else ()
        clause, key = self._review_state.clause, self._review_state.key
        keys = {each.key for each in clause.members} if clause else {key}
        revision = next((each for each in changed if each.was and each.was.key in keys), None)
        if revision and revision.was:
            lead = Run("plain", f"Changed in this draft, after it was {_how(revision)}:\n")
            self.note.show_runs((lead, *condensed(revision.redline)))
        else:
            self.note.show_runs(())
        self.note.setVisible(revision is not None)

    def _list_changes(self) -> None:
        if self.redraft:
            ChangeList(self.window(), self.redraft, self._go_to).open()

    def _go_to(self, card: PassageCard) -> None:
        revision, review_state = card.subject, self._review_state
        review_state.turn_to(DOCUMENT)
        if revision.was and review_state.contract and review_state.contract.highlight(revision.was.key):
            review_state.choose(revision.was.key)
        else:
            review_state.choose(None, reveal=False)
            self._view.jump(revision.start, revision.end)


class ChangeList(CardDialog):
    def __init__(self, parent: QWidget, redraft: Redraft, go: Callable[[PassageCard], object]) -> None:
        self._lists = (*redraft.gone, *redraft.changed), redraft.everything
        self.scope = QComboBox()
        self.scope.setAccessibleName("Which changes")
        for words, revisions in zip(("Clauses you had decided", "Every change"), self._lists, strict=True):
            self.scope.addItem(f"{words} ({len(revisions):,})")
        self.scope.setCurrentIndex(0 if self._lists[0] else 1)
        super().__init__(parent, "Changes from the earlier draft", row(self.scope, STRETCH), go)
        self.scope.currentIndexChanged.connect(self._list)
        self._list()

    def show_whole(self, card: PassageCard | None) -> None:
        super().show_whole(card)
        if card:
            self.whole.show_runs(card.subject.redline)
            self.go.setEnabled(card.subject.end > 0)

    def _list(self) -> None:
        revisions = self._lists[self.scope.currentIndex()]
        self.show_whole(None)
        self.list.show_cards(len(revisions), lambda a, b, take: take([*map(_card, revisions[a:b])]))
        self.list.choose(0)


def _how(revision: Revision) -> str:
    was = revision.was
    return was.state if was and was.state != "undecided" else "looked at"


def _card(revision: Revision) -> PassageCard:
    kinds = {run.kind for run in revision.redline}
    title = "Deleted" if kinds == {"deleted"} else "Added" if kinds == {"inserted"} else "Changed"
    if was := revision.was:
        note = f", with the note “{excerpt(was.note, 80)}”" if was.note else ""
        title = f"{spelled(was.clause)}: {title.lower()}. It was {_how(revision)}{note}"
    return PassageCard(ListRow(title, revision.place, strong=True), condensed(revision.redline), revision)
