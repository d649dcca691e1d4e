"""Installs Reviewer beside this file if that is needed, and opens it.

    python3 start.py [ARGS]           what `reviewer [ARGS]` does: with no arguments, opens the window
    python3 start.py --test [ARGS]    runs the tests
    python3 start.py --install        only installs, with the tools for development

It uses the standard library alone, and no network once everything is installed.
"""

import ctypes
import hashlib
import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
PIP = VENV / ("Scripts/pip.exe" if os.name == "nt" else "bin/pip")
STAMP = VENV / "installed.txt"

# What Qt's wheels expect Linux to have, and the Debian or Ubuntu package that holds each.
QT_LIBRARIES = {
    "libEGL.so.1": "libegl1",
    "libGL.so.1": "libgl1",
    "libdbus-1.so.3": "libdbus-1-3",
    "libfontconfig.so.1": "libfontconfig1",
    "libglib-2.0.so.0": "libglib2.0-0",
    "libX11-xcb.so.1": "libx11-xcb1",
    "libxcb-cursor.so.0": "libxcb-cursor0",
    "libxcb-icccm.so.4": "libxcb-icccm4",
    "libxcb-image.so.0": "libxcb-image0",
    "libxcb-keysyms.so.1": "libxcb-keysyms1",
    "libxcb-randr.so.0": "libxcb-randr0",
    "libxcb-render-util.so.0": "libxcb-render-util0",
    "libxcb-shape.so.0": "libxcb-shape0",
    "libxcb-sync.so.1": "libxcb-sync1",
    "libxcb-xfixes.so.0": "libxcb-xfixes0",
    "libxcb-xkb.so.1": "libxcb-xkb1",
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
}


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def run(*command: object) -> bool:
    """Its output goes to standard error, so that `start.py scan ... > file` holds only findings."""
    return subprocess.call([str(word) for word in command], stdout=sys.stderr) == 0


def loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


def install_qt_libraries() -> None:
    missing = {library: package for library, package in QT_LIBRARIES.items() if not loads(library)}
    if not missing:
        return
    if not shutil.which("apt-get"):
        say(f"The window needs these libraries from your system's packages: {', '.join(missing)}")
        return
    sudo = [] if os.geteuid() == 0 else ["sudo"]
    install = [*sudo, "apt-get", "install", "-y", "--no-install-recommends", *missing.values()]
    say(f"The window needs some system libraries: {' '.join(install)}")
    if not sudo or (shutil.which("sudo") and sys.stdin.isatty()):
        run(*sudo, "apt-get", "update")  # It fails if any one source does, which need not matter.
        if run(*install):
            return
    say("They were not installed. Run that command, or ask your administrator to.")


def install_project(development: bool) -> None:
    # An editable install points at this folder, so moving the folder calls for a new one.
    state = hashlib.sha256(os.fsencode(ROOT) + (ROOT / "pyproject.toml").read_bytes()).hexdigest()
    wanted = f"{state} dev" if development else state
    if PYTHON.exists() and STAMP.exists() and STAMP.read_text(encoding="ascii").startswith(wanted):
        return
    say("Installing Reviewer. The first time takes a few minutes.")
    if not (PYTHON.exists() and PIP.exists()):
        try:
            venv.create(VENV, with_pip=True, symlinks=os.name != "nt")
        except subprocess.CalledProcessError:
            sys.exit("Python could not make its environment. On Debian or Ubuntu, install python3-venv.")
    if not run(PYTHON, "-m", "pip", "install", "--editable", f"{ROOT}[dev]" if development else ROOT):
        sys.exit("Reviewer was not installed: see the messages above. Run this again to carry on.")
    run(PYTHON, "-m", "compileall", "-q", ROOT / "reviewer")  # As pip does for all but an editable install.
    STAMP.write_text(wanted, encoding="ascii")


def main(arguments: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036  (this file is run by whatever Python the user has)
        sys.exit("Reviewer needs Python 3.11 or later, from python.org.")
    mode = arguments[0] if arguments else ""
    if sys.platform == "linux":
        install_qt_libraries()
    install_project(development=mode in ("--test", "--install"))
    if mode == "--install":
        return 0
    if mode == "--test":
        os.chdir(ROOT)
        on_every_core = ["--numprocesses=logical", "--maxprocesses=4", "--dist=loadfile"]
        command = [str(PYTHON), "-m", "pytest", *(arguments[1:] or on_every_core)]
    else:
        command = [str(PYTHON), "-m", "reviewer", *arguments]
    if os.name != "nt":
        os.execv(PYTHON, command)  # Signals and the exit status are then the application's own.
    return subprocess.call(command)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
