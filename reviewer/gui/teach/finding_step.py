"""The examples of a new kind of clause: the lawyer names it, and answers suggestions."""

import re
from collections.abc import Callable
from concurrent.futures import Future
from pathlib import Path
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QKeySequence, QShortcut, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QComboBox, QFileDialog, QPushButton

from reviewer.app.models.kinds.table import QUICK_FINDER
from reviewer.app.models.model_library import LONGEST_NAME
from reviewer.app.review import Review
from reviewer.app.teach.examples_from_decisions import MatterExamples
from reviewer.app.teach.suggestions import GOOD_START, Suggestion, SuggestionRound
from reviewer.cascade.card import TaughtType
from reviewer.errors import UserError
from reviewer.gui.common import dialogs
from reviewer.gui.common.theme import colours
from reviewer.gui.common.widgets import STRETCH, ElidedLabel, button, column, label, row, show_text
from reviewer.gui.teach.steps import REJECT_MEANS, ExamplesStep, WizardChoices, drop_down, reading_box
from reviewer.gui.viewer.view import DocumentView
from reviewer.gui.window.review_state import ReviewState
from reviewer.matter import edits
from reviewer.matter.wording import count, spelled

_HOW = (
    "Type a name in words that such a clause would use, such as “Data breach notice”, and press Enter.\n\n"
    "Reviewer then suggests passages from this matter, one at a time, and learns from each answer."
)
_SPACE = re.compile(r"\s+")
_ENDS_A_LINE = (".", ":", ";", "; and", "; or")


def _unwrapped(text: str) -> str:
    """Returns text with its wrapped lines joined, so that only paragraphs and list items start a line."""

    def joined(space: re.Match[str]) -> str:
        breaks = space[0].count("\n")
        ends = not space.start() or text.endswith(_ENDS_A_LINE, 0, space.start())
        return "\n" if breaks > 1 or (breaks and ends) else " "

    return _SPACE.sub(joined, text)


class FindingStep(ExamplesStep):
    kind = QUICK_FINDER
    goal = (
        "Find a new kind of clause",
        "Name it, and say yes or no to a few passages that Reviewer suggests from this matter. A first "
        "model is ready in seconds, and it improves as you review.",
    )
    title = "Name the clause, and give a few examples"

    def __init__(
        self, review_state: ReviewState, review: Review, draft: WizardChoices, view: DocumentView
    ) -> None:
        super().__init__(review_state, review, draft)
        self._view = view
        self._clause = ""
        self._round: SuggestionRound | None = None
        self._file: MatterExamples | None = None  # Marked contracts, in place of this matter.
        self.name = drop_down("Name of the clause type")
        self.name.setEditable(True)
        self.name.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
        self.name.setCompleter(None)  # type: ignore[arg-type]
        field = self.name.lineEdit()
        assert field
        field.setMaxLength(LONGEST_NAME)
        field.returnPressed.connect(self._start)
        self.name.activated.connect(self._start)
        self.name.editTextChanged.connect(self.changed)
        self.source, self.passage = ElidedLabel("muted"), reading_box("Suggested passage")
        self.question, self.tally = ElidedLabel("strong"), label(wrap=True)
        self._answers = [
            self._key("Accept", "A", lambda: self._answer(True)),
            self._key("Reject", "R", lambda: self._answer(False)),
            self._key("Skip", "S", lambda: self._ask(self._suggestion)),
        ]
        self._undo = self._key("Undo", "Ctrl+Z", self._take_back)
        self._selected = button("Add the selected words", self._add_selection)
        self._selected.setToolTip("Select a clause in the contract behind this window, then press this")
        self._suggest = button("Suggest passages", self._start)
        from_file = button("Use a file of marked contracts instead…", self._choose_file)
        from_file.setFlat(True)
        naming = row(label("Name"), self.name, self._suggest)
        naming.setStretch(1, 1)
        self.setLayout(
            column(
                naming,
                column(self.question, self.source, gap=2),
                self.passage,
                row(*self._answers, self._undo, STRETCH, self._selected),
                self.tally,
                self.problem,
                label(REJECT_MEANS, "muted", wrap=True),
                row(from_file, STRETCH),
                gap=8,
            )
        )
        self.passage.setPlaceholderText(_HOW)
        self.changed.connect(self._enable)
        view.selection_changed.connect(self._enable)
        review_state.undo_changed.connect(self._enable)

    @property
    def ready(self) -> bool:
        found = bool(self._round and self._round.accepted and self._named)
        return self._file is not None or (found and not self.awaits("round"))

    def enter(self) -> None:
        if not self.name.count():
            typed, known = self.name.currentText(), {kind.name for kind in self.review.card.types}
            own = (k for k in self.review.models.types if isinstance(k, TaughtType) or k.name not in known)
            self.name.addItems(sorted(spelled(kind.name) for kind in own))
            self.name.setCurrentIndex(-1)
            self.name.setEditText(typed)
        self.name.setFocus()
        self._enable()

    def leave(self, then: Callable[[], None]) -> None:
        def take(marks: MatterExamples) -> None:
            self.draft.examples, self.draft.taught_on = marks, marks.description
            self.draft.name = self.name.currentText()
            then()

        if self._file:
            take(self._file)
        else:
            self.await_(
                "round", self.review.example_source.marks(), lambda marks: take(marks.only([self._clause]))
            )

    @property
    def _named(self) -> bool:
        return bool(self._clause) and spelled(self._clause) == self.name.currentText()

    @property
    def _suggestion(self) -> Suggestion | None:
        return self._round.suggestion if self._round else None

    def _key(self, words: str, key: str, action: Callable[[], None]) -> QPushButton:
        made = button(
            f"{words} ({QKeySequence(key).toString(QKeySequence.SequenceFormat.NativeText)})", action
        )
        made.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        QShortcut(QKeySequence(key), self, made.click).setAutoRepeat(False)
        return made

    def _enable(self) -> None:
        idle = self._named and not self.awaits("round")
        for each in self._answers:
            each.setEnabled(idle and self._suggestion is not None)
        self._undo.setEnabled(idle and (self.review.undo_label or "").endswith(self._clause))
        self._selected.setEnabled(idle and self._view.selection() is not None)
        self._suggest.setEnabled(not self._named)

    def _start(self) -> None:
        if self._named:
            return
        try:
            self._clause = self.review.models.type_called(self.name.currentText())
        except UserError as error:
            show_text(self.problem, str(error))
            return
        self._round = self._file = None
        self.name.setEditText(spelled(self._clause))
        self.passage.setPlainText("Reading the contracts…")
        self.passage.setFocus()
        self._ask()

    def _after(self, change: Future[Any]) -> None:
        """Saves the type and asks for more. It waits for an answer, so a mistyped name leaves no trace."""
        self.review.models.add_type(self._clause)
        self.await_("round", change, lambda _: self._ask())

    def _ask(self, skip: Suggestion | None = None) -> None:
        self.await_(
            "round",
            self.review.example_source.suggest(self._clause, self.review_state.file_id, skip),
            self._show,
        )

    def _answer(self, accept: bool) -> None:
        if self._suggestion:
            self._after(self.review.example_source.answer(self._suggestion, accept))

    def _take_back(self) -> None:
        self.await_("round", self.review.undo(), lambda _: self._ask())

    def _add_selection(self) -> None:
        selection, file_id = self._view.selection(), self.review_state.file_id
        if selection and file_id is not None:
            self._after(self.review.edit(file_id, edits.add_clause, self._clause, *selection))
            self._view.clear_selection()

    def _show(self, found: SuggestionRound) -> None:
        self._round, suggestion = found, found.suggestion
        question = f"Do the highlighted words count as “{spelled(self._clause)}”?"
        self.question.setText(question if suggestion else "")
        why = "a close call" if found.near_miss else f"the best in {count(found.searched, 'contract')}"
        self.source.setText(f"{suggestion.file.name} · {why}" if suggestion else "")
        if suggestion:
            self._quote(suggestion)
        else:
            nothing = "There is nothing left to suggest." if found.searched else "Open some contracts first."
            self.passage.setPlainText(nothing)
        advice = "That is enough to start, and more will help."
        if found.astray:
            advice = "Try a name in the clause's own words, or select an example in the contract."
        elif found.accepted < GOOD_START:
            advice = f"Accept {GOOD_START - found.accepted} more for a fair start."
        elif not found.enough:
            advice = "Answer a few more close calls: they teach it what to leave out."
        where = f" in {count(found.contracts, 'contract')}" if found.accepted else ""
        show_text(self.tally, f"{found.accepted} accepted{where}, {found.rejected} rejected. {advice}")

    def _quote(self, suggestion: Suggestion) -> None:
        """Shows the whole clause, with the suggested words marked and in view."""
        plain, marked = QTextCharFormat(), QTextCharFormat()
        marked.setBackground(QColor(colours().chosen))
        self.passage.clear()
        cursor = QTextCursor(self.passage.document())
        cursor.insertText(_unwrapped(suggestion.before).lstrip(), plain)
        start = cursor.position()
        cursor.insertText(_unwrapped(suggestion.quote), marked)
        end = cursor.position()
        cursor.insertText(_unwrapped(suggestion.after).rstrip(), plain)
        for place in (0, end, start):
            cursor.setPosition(place)
            self.passage.setTextCursor(cursor)
        self.passage.setAccessibleDescription(" ".join(suggestion.quote.split()))

    def _choose_file(self) -> None:
        kinds = "Marked contracts in CUAD's format (*.json *.gz)"
        mode = QFileDialog.FileMode.ExistingFile
        dialogs.choose_paths(self, "Marked contracts", mode, kinds, lambda paths: self.use_file(paths[0]))

    def use_file(self, path: Path) -> None:
        def show(marks: MatterExamples) -> None:
            self._file, self._clause, self._round = marks if marks.clauses else None, "", None
            self.name.setEditText(path.name.partition(".")[0])
            self.question.setText(f"It marks {count(len(marks.clauses), 'type')} of clause")
            self.source.setText(path.name)
            counts = ((name, sum(len(said.accepted) for said in marks.of(name))) for name in marks.clauses)
            self.passage.setPlainText("\n".join(f"{name}: {number:,}" for name, number in counts))
            show_text(self.tally, f"{marks.description}.")

        self.await_(
            "round",
            self.review.example_source.aside(lambda: self.kind.module.read_examples([path], lambda _: None)),
            show,
        )
