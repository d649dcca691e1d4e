"""Finding an original again, replacing a contract with a new draft, and showing what that changed."""

from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QComboBox, QFileDialog, QFrame, QSizePolicy, QWidget

from reviewer.app.versions import NotTheOriginal, Redraft, Revision
from reviewer.gui import dialogs
from reviewer.gui.card_dialogs import CardDialog
from reviewer.gui.cards import Card
from reviewer.gui.commands import Commands
from reviewer.gui.desk import DOCUMENT, Desk
from reviewer.gui.parts import STRETCH, button, label, row
from reviewer.gui.redline import Redline, condensed
from reviewer.gui.rows import Row
from reviewer.gui.viewer.view import DocumentView
from reviewer.gui.wording import count, excerpt, spelled
from reviewer.matter.files import FileEntry
from reviewer.matter.words import Run

_WHAT_HAPPENS = (
    "Decisions carry over to the clauses that have not changed. Changed clauses return to undecided, "
    "with a redline. The earlier draft stays in the list."
)
_UNPROTECTED = (
    "The earlier draft has a password and this one has none. "
    "Any decisions, notes and answers that you carry over will be kept without encryption."
)


class Drafts(QFrame):
    """The strip above a contract that has an earlier draft."""

    def __init__(self, desk: Desk, commands: Commands, view: DocumentView) -> None:
        super().__init__()
        self.setObjectName("prompt")
        self._desk, self._commands, self._view = desk, commands, view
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
        desk.contract_changed.connect(self._follow)
        desk.files_changed.connect(self._follow)
        desk.current_changed.connect(self._show_note)
        self._follow()

    def _choose(self, title: str, then: Callable[[FileEntry, Path], None]) -> None:
        if file := self._desk.file:
            mode = QFileDialog.FileMode.ExistingFile
            dialogs.choose_paths(
                self.window(), title.format(file.name), mode, "", lambda paths: then(file, paths[0])
            )

    def relink(self, file: FileEntry, path: Path) -> None:
        desk = self._desk

        def tried(attempt: Future[int]) -> None:
            if isinstance(error := attempt.exception(), NotTheOriginal) and not file.earlier:
                self.offer_draft(file, path, f"{error} ")
            else:
                desk.when_done(attempt, "The original was not found.", found)

        def found(originals: int) -> None:
            others = f", and {count(originals - 1, 'other')} that moved with it" * (originals > 1)
            desk.said.emit(f"Found the original{others}.")

        if desk.review:
            attempt = desk.review.versions.relink(file.id, path)
            attempt.add_done_callback(lambda _: desk.post(partial(tried, attempt)))

    def offer_draft(self, file: FileEntry, path: Path, why: str = "") -> None:
        desk, review = self._desk, self._desk.review

        def replace() -> None:
            if review:
                desk.said.emit(f"Reading {path.name}…")
                replaced = review.versions.replace(file.id, path)
                desk.when_done(replaced, "The draft was not replaced.", lambda _: desk.said.emit(""))

        question = f"Replace {file.name} with {path.name}, as its new draft?"
        dialogs.confirm(self.window(), question, why + _WHAT_HAPPENS, "Replace", replace)

    def _follow(self) -> None:
        desk, c, file, contract = self._desk, self._commands, self._desk.file, self._desk.contract
        c.new_draft.setEnabled(bool(contract and file and not file.earlier))
        c.relink.setEnabled(bool(contract and contract.notice))
        earlier = desk.review.versions.earlier_draft(contract.file) if desk.review and contract else None
        withheld = bool(desk.review and contract and desk.review.versions.is_withheld(contract.file))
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
            elif desk.review and contract and earlier and earlier.readable:
                redraft = desk.review.versions.redraft(contract.file.id)
                desk.when_done(redraft, "The drafts could not be compared.", partial(self._show, about))
            elif earlier and earlier.state == "locked":
                self.words.setText(f"Unlock {earlier.name} to see what changed and carry its decisions over.")
                self.show()
        elif not about:
            self._show(None, None)

    def _carry_over(self) -> None:
        if (review := self._desk.review) and (file := self._desk.file):
            self._desk.when_done(review.versions.carry_unencrypted(file), "Nothing was carried over.")

    def _start_afresh(self) -> None:
        if (review := self._desk.review) and (file := self._desk.file):
            self._desk.when_done(review.versions.carry_nothing(file), "Your choice was not saved.")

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
        revision = next((each for each in changed if each.was and each.was.key == self._desk.key), None)
        if revision and revision.was:
            lead = Run("plain", f"Changed in this draft, after it was {_how(revision)}:\n")
            self.note.show_runs((lead, *condensed(revision.redline)))
        else:
            self.note.show_runs(())
        self.note.setVisible(revision is not None)

    def _list_changes(self) -> None:
        if self.redraft:
            ChangeList(self.window(), self.redraft, self._go_to).open()

    def _go_to(self, card: Card) -> None:
        revision, desk = card.subject, self._desk
        desk.turn_to(DOCUMENT)
        if revision.was and desk.contract and desk.contract.highlight(revision.was.key):
            desk.choose(revision.was.key)
        else:
            desk.choose(None, reveal=False)
            self._view.jump(revision.start, revision.end)


class ChangeList(CardDialog):
    def __init__(self, parent: QWidget, redraft: Redraft, go: Callable[[Card], object]) -> None:
        self._lists = (*redraft.gone, *redraft.changed), redraft.everything
        self.scope = QComboBox()
        self.scope.setAccessibleName("Which changes")
        for words, revisions in zip(("Clauses you had decided", "Every change"), self._lists, strict=True):
            self.scope.addItem(f"{words} ({len(revisions):,})")
        self.scope.setCurrentIndex(0 if self._lists[0] else 1)
        super().__init__(parent, "Changes from the earlier draft", row(self.scope, STRETCH), go)
        self.scope.currentIndexChanged.connect(self._list)
        self._list()

    def show_whole(self, card: Card | None) -> None:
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


def _card(revision: Revision) -> Card:
    kinds = {run.kind for run in revision.redline}
    title = "Deleted" if kinds == {"deleted"} else "Added" if kinds == {"inserted"} else "Changed"
    if was := revision.was:
        note = f", with the note “{excerpt(was.note, 80)}”" if was.note else ""
        title = f"{spelled(was.clause)}: {title.lower()}. It was {_how(revision)}{note}"
    return Card(Row(title, revision.place, strong=True), condensed(revision.redline), revision)
