"""Keeps the Windows build's DLLs from other programs.

PyInstaller gives its folder to SetDllDirectory, and every program that is started inherits that setting.
"""

import ctypes
import sys
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def without_dll_folder() -> Iterator[None]:
    """Has programs that the block starts load their own DLLs."""
    folder = getattr(sys, "_MEIPASS", None)
    if sys.platform == "win32" and folder:
        ctypes.windll.kernel32.SetDllDirectoryW(None)
        try:
            yield
        finally:
            ctypes.windll.kernel32.SetDllDirectoryW(folder)  # Libraries that are not loaded yet need it.
    else:
        yield
