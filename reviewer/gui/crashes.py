"""An exception that nothing expected becomes a dialog, instead of a line on a terminal nobody sees."""

import platform
import sys
import threading
import traceback
from pathlib import PurePath

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QApplication, QDialogButtonBox, QPlainTextEdit, QWidget

from reviewer.gui.dialogs import Dialog
from reviewer.gui.parts import label


def release() -> str:
    from importlib.metadata import distributions  # Slow to import, and seldom wanted.

    return " ".join(["Reviewer", *{each.version for each in distributions(name="reviewer")}])


def details(error: BaseException) -> str:
    """Where it happened and its kind. Its message is left out, since that can quote a contract."""
    lines = [f"{release()}, Python {platform.python_version()}, {platform.platform()}"]
    cause: BaseException | None = error
    seen = set()
    while cause is not None and id(cause) not in seen:
        seen.add(id(cause))
        lines += ["", type(cause).__name__]
        for frame in traceback.extract_tb(cause.__traceback__):
            lines.append(f"  {'/'.join(PurePath(frame.filename).parts[-3:])}:{frame.lineno} in {frame.name}")
        cause = cause.__cause__ or cause.__context__
    return "\n".join(lines)


class CrashReporter(QObject):
    _raised = Signal(object)

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self._window = window
        self._showing = False
        # Queued, because the exception may come from another thread or from the middle of painting.
        self._raised.connect(self._show, Qt.ConnectionType.QueuedConnection)

    def install(self) -> None:
        sys.excepthook = lambda kind, error, trace: self.report(error)
        threading.excepthook = lambda raised: self.report(raised.exc_value or raised.exc_type())

    def report(self, error: BaseException) -> None:
        self._raised.emit(details(error))

    def _show(self, text: str) -> None:
        if self._showing:  # A fault in painting comes back with every frame.
            return
        self._showing = True
        if sys.stderr:
            print(text, file=sys.stderr)
        field = QPlainTextEdit(text, readOnly=True)
        field.setAccessibleName("Details of the fault")
        words = (
            "Every decision that was shown as made is saved. Check that your last action took effect, and "
            "restart Reviewer if this comes back. The details below hold no contract text."
        )
        heading = label("Reviewer met a fault of its own.", "strong")
        dialog = Dialog(self._window, "Something went wrong", heading, label(words, wrap=True), field)
        copy = dialog.buttons.addButton("Copy details", QDialogButtonBox.ButtonRole.ActionRole)
        copy.clicked.connect(lambda: QApplication.clipboard().setText(text))
        dialog.finished.connect(self._dismissed)
        dialog.resize(620, 380)
        dialog.open()

    def _dismissed(self) -> None:
        self._showing = False
