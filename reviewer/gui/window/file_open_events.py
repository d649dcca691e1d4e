"""The files that the system asks to have opened. macOS names them in events, at the start and later."""

import sys
from pathlib import Path

from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication

from reviewer.app.matters.recent import SUFFIX
from reviewer.gui.window.main_window import MainWindow

_GATHERING = 150  # Milliseconds. Each file comes in an event of its own.


class Application(QApplication):
    def event(self, event: QEvent) -> bool:
        # A filter on the application would call into Python for every event of every object.
        if isinstance(event, QFileOpenEvent) and event.file():
            for window in self.topLevelWidgets():
                if arrivals := window.findChild(FileOpenEvents):
                    arrivals.take(Path(event.file()))
                    return True
        return super().event(event)


class FileOpenEvents(QObject):
    """Starts the window on the command line's paths and whichever come in the first moment."""

    def __init__(self, window: MainWindow, paths: list[Path]) -> None:
        super().__init__(window)
        self._window, self._paths, self._started = window, list(paths), False
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._open)
        self._timer.start(_GATHERING if sys.platform == "darwin" else 0)

    def take(self, path: Path) -> None:
        if path not in map(Path.absolute, self._paths):  # macOS tells of the command line's too.
            self._paths.append(path)
            self._timer.start(_GATHERING)

    def _open(self) -> None:
        window, paths, self._paths = self._window, self._paths, []
        if not self._started:
            self._started = True
            window.start(paths)
        elif self._belong_elsewhere(paths):
            window.opening.start_afresh(lambda: window.opening.open_paths(paths))
        else:
            window.opening.open_paths(paths)

    def _belong_elsewhere(self, paths: list[Path]) -> bool:
        """Returns whether the paths would fall into a named matter that they do not belong to."""
        review = self._window.review_state.review
        if not review or review.untitled or any(path.suffix.lower() == SUFFIX for path in paths):
            return False
        return not {file.source for file in review.files}.issuperset(map(str, paths))
