"""What stands in place of the page while a file is locked, failed or not yet read."""

from concurrent.futures import Future

from PySide6.QtWidgets import QLineEdit, QWidget

from reviewer.documents.errors import PasswordNeeded
from reviewer.gui.common.widgets import STRETCH, IconLabel, button, column, label, row, show_text
from reviewer.gui.window.commands import Commands
from reviewer.gui.window.review_state import ReviewState


class Placeholder(QWidget):
    def __init__(self, review_state: ReviewState, commands: Commands) -> None:
        super().__init__()
        self._review_state = review_state
        self._file_id: int | None = None
        self._icon = IconLabel("waiting", 40)
        self.name = label(role="strong", wrap=True, centred=True)
        self.words = label(wrap=True, centred=True)
        self.wrong = label(role="bad", centred=True)
        self.password = QLineEdit(echoMode=QLineEdit.EchoMode.Password, placeholderText="Password")
        self.password.setAccessibleName("Password")
        self.password.returnPressed.connect(self._unlock)
        self._locked, self._failed, middle = QWidget(), QWidget(), QWidget()
        self._locked.setLayout(row(self.password, button("Unlock", self._unlock), margins=(50, 0, 50, 0)))
        self._retry = button("Try again", commands.retry.trigger)
        self._failed.setLayout(
            row(STRETCH, self._retry, button("Remove from matter…", commands.remove.trigger), STRETCH)
        )
        glyph = row(STRETCH, self._icon, STRETCH)
        parts = (glyph, self.name, self.words, self._locked, self.wrong, self._failed)
        middle.setLayout(column(STRETCH, *parts, STRETCH, gap=12))
        middle.setFixedWidth(420)
        self.setLayout(row(STRETCH, middle, STRETCH))
        review_state.contract_changed.connect(self._show)

    def _show(self) -> None:
        file = self._review_state.file
        if not file or self._review_state.contract:
            self.password.clear()
            return
        if file.id != self._file_id:
            self._file_id = file.id
            self.password.clear()
            show_text(self.wrong, "")
        self._icon.name, words = {
            "locked": ("locked", "This file is protected. Reviewer never stores its password."),
            "failed": ("failed", f"This file was not read. {file.problem}"),
        }.get(file.state, ("waiting", "Opening…"))
        self._icon.update()
        self.name.setText(file.name)
        self.words.setText(words)
        self._locked.setVisible(file.state == "locked")
        self._failed.setVisible(file.state == "failed")
        self.setFocusProxy(self.password if file.state == "locked" else self._retry)

    def _unlock(self) -> None:
        review_state, file_id = self._review_state, self._file_id
        if not review_state.review or file_id is None or not self.password.text():
            return

        def tried(attempt: Future[None]) -> None:
            if not isinstance(attempt.exception(), PasswordNeeded):
                review_state.when_done(attempt, "The file was not unlocked.")
            elif file_id == self._file_id:
                show_text(self.wrong, "That password is not right.")
                self.password.selectAll()

        show_text(self.wrong, "")
        review_state.window_results.expect(
            review_state.review.intake.unlock(file_id, self.password.text()), tried
        )
