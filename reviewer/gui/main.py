"""Starts the window."""

import gc
import signal
import sys
from pathlib import Path

from PySide6.QtWidgets import QApplication

from reviewer.app.background.interpreter import tune_interpreter
from reviewer.errors import UserError
from reviewer.gui.common import dialogs, theme
from reviewer.gui.window.file_open_events import Application, FileOpenEvents
from reviewer.gui.window.main_window import MainWindow


def open_window(application: QApplication, paths: list[Path]) -> MainWindow:
    tune_interpreter()
    application.setApplicationName("Reviewer")
    application.setDesktopFileName("reviewer")  # By which Wayland finds the icon.
    theme.follow_system(application)
    window = MainWindow()
    window.crashes.install()
    window.show()
    FileOpenEvents(window, paths)
    gc.freeze()  # Or each full collection would walk all the libraries.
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
