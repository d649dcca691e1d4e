"""Changing the passage in focus: its type or its note, or putting it back as it was found."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from reviewer.app.review import Review
from reviewer.gui.common import dialogs
from reviewer.gui.document.decision_actions import saving
from reviewer.gui.window.commands import Commands
from reviewer.gui.window.review_state import ReviewState
from reviewer.matter import clause_edits, edits
from reviewer.matter.highlights import Highlight
from reviewer.matter.wording import excerpt, spelled


class PassageActions(QObject):
    def __init__(self, pane: QWidget, review_state: ReviewState, commands: Commands) -> None:
        super().__init__(pane)
        self._pane, self._review_state = pane, review_state
        self._drafts: dict[tuple[Path, int, str], str] = {}  # Notes that could not be saved.
        commands.change_type.triggered.connect(partial(self._on_current, self._change_type))
        commands.note.triggered.connect(partial(self._on_current, self._note))
        commands.discard.triggered.connect(partial(self._on_current, self._discard))

    def _on_current(self, change: Callable[[Review, int, Highlight], None], _: bool = False) -> None:
        review_state = self._review_state
        if review_state.review and review_state.file and (current := review_state.highlight):
            change(review_state.review, review_state.file.id, current)

    def _change_type(self, review: Review, file_id: int, current: Highlight) -> None:
        def change(clause: str) -> None:
            if clause != current.clause:
                saving(self._review_state, review.edit(file_id, edits.change_type, current.key, clause))

        quote = f"Now {spelled(current.clause)}: “{excerpt(current.quote, 200)}”"
        dialogs.TypePicker(self._pane.window(), "Change type", quote, review.models.types, change).open()

    def _note(self, review: Review, file_id: int, current: Highlight) -> None:
        clause = self._review_state.clause
        kind = clause.type(current.clause) if clause else None
        whole_type = kind is not None and not kind.mixed  # Otherwise each passage keeps its own note.
        old = kind.note if kind and whole_type else current.note
        about = review.path, file_id, current.key

        def write(note: str) -> None:
            if note != old:
                if clause and whole_type:
                    edit = review.edit(file_id, clause_edits.note_clause, clause, current.clause, note)
                else:
                    edit = review.edit(file_id, edits.set_note, current.key, note)
                edit.add_done_callback(
                    lambda _: self._drafts.update({about: note} if edit.exception() else {})
                )
                saving(self._review_state, edit)

        draft, quote = self._drafts.pop(about, old), f"“{excerpt(current.quote, 400)}”"
        dialogs.ask_note(self._pane.window(), spelled(current.clause), draft, write, quote=quote)

    def _discard(self, review: Review, file_id: int, current: Highlight) -> None:
        saving(self._review_state, review.edit(file_id, edits.discard, current.key))
