"""Hands a file or folder to the system's own program for it."""

from pathlib import Path

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices

from reviewer.dll_folder import without_dll_folder


def open_in_desktop(path: Path | str) -> None:
    with without_dll_folder():
        QDesktopServices.openUrl(QUrl.fromLocalFile(str(path)))
