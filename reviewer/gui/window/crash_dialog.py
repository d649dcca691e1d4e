"""An exception that nothing expected becomes a dialog, instead of a line on a terminal nobody sees."""

import sys
import threading

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QApplication, QDialogButtonBox, QPlainTextEdit, QWidget

from reviewer.faults import details
from reviewer.gui.common.dialogs import Dialog
from reviewer.gui.common.widgets import label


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
