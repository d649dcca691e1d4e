"""The two changes that take a selection: marking a missed clause, and moving a highlight's ends."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent, QShortcut
from PySide6.QtWidgets import QFrame, QSizePolicy, QWidget

from reviewer.cascade.findings import complete_words
from reviewer.gui.common import dialogs
from reviewer.gui.common.widgets import button, keys_of, label, row
from reviewer.gui.document.decision_actions import saving
from reviewer.gui.viewer.view import DocumentView
from reviewer.gui.window.commands import Commands
from reviewer.gui.window.review_state import ReviewState
from reviewer.matter import edits
from reviewer.matter.wording import excerpt

_KEYS = (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Escape)


class SelectionActions(QFrame):
    """Shown above the page while it waits for the words to be selected."""

    def __init__(self, review_state: ReviewState, commands: Commands, view: DocumentView) -> None:
        super().__init__()
        self.setObjectName("prompt")
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)
        self._review_state, self._view = review_state, view
        self._use: Callable[[int, int], None] | None = None
        self._file_id: int | None = None
        self._came_from: QWidget | None = None
        self.words, self._done = label(wrap=True), button("Done", self._finish)
        self._done.setDefault(True)
        layout = row(self.words, self._done, button("Cancel", self._stop), margins=(10, 6, 10, 6))
        layout.setStretch(0, 1)
        self.setLayout(layout)
        self.hide()
        # A hidden widget's shortcuts are off, so these hold only while it waits.
        for key in _KEYS:
            QShortcut(key, self, self._stop if key == Qt.Key.Key_Escape else self._finish)

        commands.mark.triggered.connect(self._mark)
        commands.move_ends.triggered.connect(self._move_ends)
        view.selection_changed.connect(lambda: self._done.setEnabled(view.selection() is not None))
        review_state.current_changed.connect(self._stop)
        review_state.contract_changed.connect(self._leave_if_gone)

    def _wait(self, words: str, use: Callable[[int, int], None], select: Callable[[], None]) -> None:
        if self._use is None:
            self._came_from = self.window().focusWidget()
        select()
        self._use, self._file_id = use, self._review_state.file_id
        self.words.setText(words)
        self._done.setEnabled(self._view.selection() is not None)
        self._view.area.installEventFilter(self)
        self.show()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Keeps the page from claiming Enter and Escape for its own selection and links."""
        return (
            isinstance(event, QKeyEvent)
            and event.type() == QEvent.Type.ShortcutOverride
            and event.key() in _KEYS
        )

    def _finish(self) -> None:
        use, selection = self._use, self._view.selection()
        if use and selection:
            self._leave()
            use(*selection)

    def _leave(self) -> None:
        if self._use and self._came_from:
            self._came_from.setFocus()
        self._use = None
        self._view.area.removeEventFilter(self)
        self.hide()

    def _leave_if_gone(self) -> None:
        if self._review_state.file_id != self._file_id:
            self._leave()

    def _stop(self) -> None:
        if self._use:
            self._leave()
            self._view.clear_selection()

    def _mark(self) -> None:
        if selection := self._view.selection():
            self._leave()
            self._ask_type(*selection)
        elif self._use is None:
            self._wait(
                "Select the clause, by dragging or with Shift and the arrow keys. Then press Enter.",
                self._ask_type,
                self._view.commands.select_with_keys.trigger,
            )

    def _ask_type(self, start: int, end: int) -> None:
        review, contract = self._review_state.review, self._review_state.contract
        if not review or not contract:
            return
        text = contract.document.text
        start, end = complete_words(text, start, end)  # A selection made by lines ends in mid-word.

        def add(clause: str) -> None:
            if self._view.document is not contract.document:  # Its offsets would now index other words.
                cause = "More of this file was read while you were choosing. Select the words again."
                self._review_state.refused.emit("The clause was not marked.", cause)
                return
            self._view.clear_selection()
            saving(
                self._review_state,
                review.edit(contract.file.id, edits.add_clause, clause, start, end),
                new=True,
            )

        quote = f"“{excerpt(text[start:end], 200)}”"
        dialogs.TypePicker(self.window(), "Mark a missed clause", quote, review.models.types, add).open()

    def _move_ends(self) -> None:
        review_state, view = self._review_state, self._view
        review, file_id, current = review_state.review, review_state.file_id, review_state.highlight
        if not review or file_id is None or not current:
            return

        def move(start: int, end: int) -> None:
            view.clear_selection()
            if (start, end) != (current.start, current.end):
                saving(review_state, review.edit(file_id, edits.move_ends, current.key, start, end))

        selection = view.selection()
        if self._use is None and selection and selection[0] < current.end and current.start < selection[1]:
            move(*selection)
            return
        self._wait(
            f"Select the words that {current.clause} should cover, then press Enter. "
            f"Shift+arrows move one end, and {keys_of(view.commands.select_with_keys)} goes to the other.",
            move,
            lambda: view.select(current.start, current.end),
        )
