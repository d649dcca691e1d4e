"""An export under way, and then what came of it. The lawyer can go on working meanwhile."""

import threading
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QDialogButtonBox, QPlainTextEdit, QProgressBar, QPushButton, QWidget

from reviewer.app.exporting.export_matter import ExportResult
from reviewer.errors import Cancelled
from reviewer.gui.common.desktop import open_in_desktop
from reviewer.gui.common.dialogs import Dialog
from reviewer.gui.common.widgets import button, label, show_text
from reviewer.matter.wording import count

_STEPS = 1000
_MOST_LINES = 200  # The exports themselves list every file.


class ProgressState:
    """An export's progress, set by its threads and polled by the window, so that neither waits."""

    def __init__(self) -> None:
        self.latest = "Starting", 0.0
        self.stop = threading.Event()

    def __call__(self, activity: str, share: float) -> None:
        if self.stop.is_set():
            raise Cancelled
        self.latest = activity, share


class ExportProgress(Dialog):
    def __init__(self, parent: QWidget, watch: ProgressState) -> None:
        self._heading, self._place = label(role="strong", wrap=True), label(role="muted", wrap=True)
        self._bar = QProgressBar(maximum=_STEPS, textVisible=False)
        self._bar.setAccessibleName("Progress of the export")
        self.details = QPlainTextEdit(readOnly=True)
        self.details.setAccessibleName("What to know about this export")
        self.details.setTabChangesFocus(True)
        super().__init__(parent, "Export", self._heading, self._bar, self._place, self.details)
        self._place.hide()
        self.details.hide()
        self._leave = self.buttons.button(QDialogButtonBox.StandardButton.Close)
        self._leave.setText("Cancel")
        self._leave.setAutoDefault(False)  # The Enter that chose the file's name must not cancel it.
        self._watch = watch
        self._timer = QTimer(self, interval=100)
        self._timer.timeout.connect(self._follow)
        self._timer.start()
        self._follow()

    def _follow(self) -> None:
        activity, share = self._watch.latest
        self._heading.setText(f"{activity}…")
        self._bar.setValue(round(share * _STEPS))

    def tell(self, outcome: ExportResult) -> None:
        self._timer.stop()
        self._bar.hide()
        self._leave.setText("Close")
        written = outcome.written
        saved = written[0].name if len(written) == 1 else count(len(written), "file")
        self._heading.setText(f"Saved {saved}" if written else "Nothing was saved.")
        lines = [f"Left out: {name}. {reason}" for name, reason in outcome.missed.items()] + outcome.notes
        if more := max(len(lines) - _MOST_LINES, 0):
            lines[_MOST_LINES:] = [f"And {more:,} more."]
        self.details.setPlainText("\n\n".join(lines))
        self.details.setVisible(bool(lines))
        if written:
            show_text(self._place, f"In {written[0].parent}")
            self._offer("Show Folder", written[0].parent)
        if len(written) == 1:
            self._offer("Open", written[0]).setFocus()
        self.adjustSize()

    def _offer(self, words: str, path: Path) -> QPushButton:
        opener = button(words, lambda: open_in_desktop(path))
        self.buttons.addButton(opener, QDialogButtonBox.ButtonRole.ActionRole)
        return opener
