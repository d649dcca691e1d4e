"""Asking for a contract's answer to one of the lawyer's own columns."""

from functools import partial

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QMenu, QWidget

from reviewer.gui.common import dialogs
from reviewer.gui.common.widgets import literal, offer
from reviewer.gui.document.decision_actions import saving
from reviewer.gui.window.review_state import ReviewState
from reviewer.matter import edits
from reviewer.matter.conclusions import answer_in
from reviewer.matter.file_entry import FileEntry
from reviewer.matter.setup import Column
from reviewer.matter.wording import excerpt


class Answers:
    def __init__(self, window: QWidget, review_state: ReviewState) -> None:
        self._window, self._review_state = window, review_state
        self._drafts: dict[tuple[str | None, str], str] = {}  # Those that could not be saved.

    def ask(self, file: FileEntry, column: Column, at: QPoint) -> None:
        if not column.choices:
            self._write(file, column)
            return
        menu = QMenu(self._window)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._offer_choices(menu, file, column)
        menu.popup(at)

    def fill(self, menu: QMenu, file: FileEntry, columns: tuple[Column, ...]) -> None:
        for column in columns:
            words = ": ".join(
                filter(None, (column.name, excerpt(answer_in(file.conclusions, column.id), 40)))
            )
            if column.choices:
                self._offer_choices(menu.addMenu(literal(words)), file, column)
            else:
                offer(menu, f"{words}…", partial(self._write, file, column))

    def _offer_choices(self, menu: QMenu, file: FileEntry, column: Column) -> None:
        for words in column.choices:
            offer(
                menu,
                words,
                partial(self._save, file, column, words),
                words == answer_in(file.conclusions, column.id),
            )
        menu.addSeparator()
        offer(menu, "No answer", partial(self._save, file, column, ""))

    def _write(self, file: FileEntry, column: Column) -> None:
        text = self._drafts.pop((file.document, column.id), answer_in(file.conclusions, column.id))
        about = f"{column.name}, for {excerpt(file.name, 60)}"
        dialogs.ask_note(self._window, about, text, partial(self._save, file, column), "answer")

    def _save(self, file: FileEntry, column: Column, words: str) -> None:
        if (review := self._review_state.review) and words != answer_in(file.conclusions, column.id):
            edit = review.edit(file.id, edits.answer, column, words)
            draft = {(file.document, column.id): words}
            edit.add_done_callback(lambda _: self._drafts.update(draft if edit.exception() else {}))
            saving(self._review_state, edit)
