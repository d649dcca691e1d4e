"""Starts the window."""

import gc
import signal
import sys
from pathlib import Path

from PySide6.QtWidgets import QApplication

from reviewer.errors import UserError
from reviewer.gui.common import dialogs, theme
from reviewer.gui.window.file_open_events import Application, FileOpenEvents
from reviewer.gui.window.main_window import MainWindow

# The window calls into Python many times a frame, and while a scanning thread is in Python each call waits
# this long. The default of 5 ms would add up to visible stalls. On Windows, CPython cuts the wait to whole
# milliseconds, and with none left every waiting thread spins.
SWITCH_INTERVAL = 0.001 if sys.platform == "win32" else 0.0002


def open_window(application: QApplication, paths: list[Path]) -> MainWindow:
    sys.setswitchinterval(SWITCH_INTERVAL)
    application.setApplicationName("Reviewer")
    application.setDesktopFileName("reviewer")  # By which Wayland finds the icon.
    theme.follow_system(application)
    window = MainWindow()
    window.crashes.install()
    window.show()
    FileOpenEvents(window, paths)
    # A full collection stops every thread. By default a long contract's highlights set one off every few
    # decisions, though they hold no cycles, and each would walk all the libraries too.
    gc.freeze()
    gc.set_threshold(20_000, 10, 100)
    return window


def run(paths: list[Path]) -> int:
    application = Application(sys.argv[:1])
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Every decision is already saved, so Ctrl+C may just quit.
    try:
        window = open_window(application, paths)
    except UserError as error:  # There may be no terminal to say it on.
        dialogs.tell(None, "Reviewer cannot start.", str(error)).exec()
        raise
    status = application.exec()
    window.close()  # The system can end the session without closing it.
    return status
