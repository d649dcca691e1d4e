"""Installs Reviewer beside this file if that is needed, and opens it.

    python3 start.py [ARGS]           what `reviewer [ARGS]` does: with no arguments, opens the window
    python3 start.py --test [ARGS]    runs the tests
    python3 start.py --install        only installs, with the tools for development
    python3 start.py --torch cpu      adds PyTorch, which only Thorough teaching needs (or: --torch cuda)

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
SAY_TORCH_IS_MISSING = "import reviewer.training.common.torch_install as t; print(t.missing_torch_message())"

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


def run(*command: object, quiet: bool = False) -> bool:
    """Its output goes to standard error, so that `start.py scan ... > file` holds only findings."""
    output = subprocess.DEVNULL if quiet else sys.stderr
    return subprocess.call([str(word) for word in command], stdout=output, stderr=output) == 0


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


def requirements(development: bool) -> tuple[list[str], list[str]]:
    """Returns what must be installed, and what only fine-tuning needs, with torch first and no markers."""
    import tomllib  # Not at the top, so that an older Python gets as far as being told that it is too old.

    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    listed = project["dependencies"] + (project["optional-dependencies"]["dev"] if development else [])
    torch = next(each for each in listed if each.startswith("torch=="))
    marker = torch[torch.index(";") :]
    # Pip is asked whatever the marker says: Windows on Arm can run an x64 Python, which does have torch.
    fine_tuning = [each.removesuffix(marker) for each in dict.fromkeys([torch, *listed]) if marker in each]
    return [each for each in listed if marker not in each], fine_tuning


def pip_install(*arguments: object, quiet: bool = False) -> bool:
    """Installs wheels only, since a build from source takes long and needs compilers."""
    return run(PYTHON, "-m", "pip", "install", "--only-binary=:all:", *arguments, quiet=quiet)


def install_torch(build: str, *options: str) -> bool:
    """Installs torch and what goes with it. `build` is "cpu" or "cuda" if the user asked for one, or ""."""
    torch, *others = requirements(development=False)[1]
    if build == "cuda":
        return pip_install(torch.replace("==", "==="), *others, *options)  # Which "+cpu" does not satisfy.
    installed = any(VENV.glob(f"lib/*/site-packages/{torch.replace('==', '-')}*.dist-info"))
    if sys.platform == "linux" and (build or not installed):
        # Linux's usual build brings gigabytes of CUDA. Asking for the other by name downloads none of that.
        say("Looking for a build of PyTorch without CUDA.")
        if not pip_install("--no-deps", f"{torch}+cpu", *options, quiet=True):
            # Only PyTorch's own site has it. uv knows the address, which is not one that the user gave pip.
            uv = (PYTHON, "-m", "uv", "pip", "install", "--python", PYTHON, "--torch-backend=cpu")
            if not (build and pip_install("uv") and run(*uv, "--no-deps", f"{torch}+cpu")):
                return False
    return pip_install(torch, *others, *options)


def install_project(development: bool, torch_build: str) -> None:
    # An editable install points at this folder, so moving the folder calls for a new one.
    state = hashlib.sha256(os.fsencode(ROOT) + (ROOT / "pyproject.toml").read_bytes()).hexdigest()
    wanted = f"{state} dev" if development else state
    done = PYTHON.exists() and STAMP.exists() and STAMP.read_text(encoding="ascii").startswith(wanted)
    # Compiling every module takes longer than the rest of installing, and the tests import few of them.
    options = ["--no-compile"] if development else []
    if not done:
        say("Installing Reviewer. The first time takes a few minutes.")
        install_without_torch(development, *options)
    if (torch_build or not done) and not install_torch(torch_build, *options):
        if torch_build:
            sys.exit("PyTorch was not installed: see the messages above, and docs/install.md.")
        run(PYTHON, "-c", SAY_TORCH_IS_MISSING)
        if development:
            sys.exit("The tests need PyTorch too.")
    if not done:
        STAMP.write_text(wanted, encoding="ascii")


def install_without_torch(development: bool, *options: str) -> None:
    new = not VENV.exists()
    if not (PYTHON.exists() and PIP.exists()):
        try:
            venv.create(VENV, with_pip=True, symlinks=os.name != "nt")
        except subprocess.CalledProcessError:
            sys.exit("Python could not make its environment. On Debian or Ubuntu, install python3-venv.")
    needed = requirements(development)[0]
    if not (pip_install(*needed, *options) and pip_install("--no-deps", "--editable", ROOT)):
        if new:  # Or it would tie the next attempt to this Python.
            shutil.rmtree(VENV, ignore_errors=True)
        sys.exit(
            "Reviewer was not installed: see the messages above. If the network failed, run this again.\n"
            f"If no matching version was found, a library is not made for Python {sys.version.split()[0]} "
            "on this computer.\nPython 3.13 suits the most computers: see docs/install.md."
        )
    run(PYTHON, "-m", "compileall", "-q", ROOT / "reviewer")  # As pip does for all but an editable install.


def main(arguments: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036  (this file is run by whatever Python the user has)
        sys.exit("Reviewer needs Python 3.11 or later, from python.org.")
    mode = arguments[0] if arguments else ""
    torch_build = " ".join(arguments[1:]) if mode == "--torch" else ""
    if mode == "--torch" and torch_build != "cpu" and (torch_build, sys.platform) != ("cuda", "linux"):
        sys.exit("Give --torch cpu or, on Linux with an NVIDIA card, --torch cuda.")
    if sys.platform == "linux":
        install_qt_libraries()
    install_project(mode in ("--test", "--install"), torch_build)
    if mode in ("--install", "--torch"):
        return 0
    if mode == "--test":
        os.chdir(ROOT)
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # Or every child process compiles its libraries anew.
        on_every_core = ["--numprocesses=logical", "--maxprocesses=4", "--dist=loadfile"]
        command = [str(PYTHON), "-m", "pytest", *(arguments[1:] or on_every_core)]
    else:
        command = [str(PYTHON), "-m", "reviewer", *arguments]
    if os.name != "nt":
        os.execv(PYTHON, command)  # Signals and the exit status are then the application's own.
    return subprocess.call(command)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
