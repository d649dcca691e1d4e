"""Prints which systems and Pythons have wheels for Reviewer's dependencies: the table in docs/install.md.

It asks uv's resolver (`pip install uv`), and installs nothing. It fails if the markers in pyproject.toml ask
for PyTorch where there is none, or leave it out where there is.
"""

import os
import subprocess
import sys
import tomllib
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(ROOT))

from start import requirements  # noqa: E402

LISTED = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]["dependencies"]
PYTHONS = ("3.11", "3.12", "3.13", "3.14", "3.15")
SYSTEMS = {  # The oldest Linux and macOS are those that Qt's wheels allow.
    "Windows, x64": "x86_64-pc-windows-msvc",
    "Windows on Arm": "aarch64-pc-windows-msvc",
    "macOS, Apple silicon": "aarch64-apple-darwin",
    "macOS, Intel": "x86_64-apple-darwin",
    "Linux, x86-64": "x86_64-manylinux_2_34",
    "Linux, Arm": "aarch64-manylinux_2_39",
}


def resolve(wanted: list[str], platform: str, python: str) -> str:
    """Returns the versions that would be installed, or "" if some library has no wheel."""
    command = [sys.executable, "-m", "uv", "pip", "compile", "-", "--quiet", "--only-binary=:all:"]
    command += ["--python-platform", platform, "--python-version", python]
    environment = os.environ | {"MACOSX_DEPLOYMENT_TARGET": "14.4"}
    done = subprocess.run(command, input="\n".join(wanted), env=environment, capture_output=True, text=True)
    if done.returncode and "No solution found" not in done.stderr:
        sys.exit(done.stderr)
    if done.returncode:
        print(f"{platform}, {python}: {' '.join(done.stderr.split())[:200]}", file=sys.stderr)
    return done.stdout


def support(platform: str, python: str) -> str:
    needed, fine_tuning = requirements(development=False)
    if not resolve(needed, platform, python):
        return "No"
    has_torch = bool(resolve(needed + fine_tuning, platform, python))
    with_pip = resolve(LISTED, platform, python)
    if not with_pip or ("\ntorch==" in with_pip) != has_torch:
        sys.exit(f"The markers in pyproject.toml are wrong for {platform} with Python {python}.")
    return "All" if has_torch else "No PyTorch"


def main() -> None:
    print("| Python", *PYTHONS, sep=" | ", end=" |\n")
    print("|---" * (len(PYTHONS) + 1) + "|")
    for name, platform in SYSTEMS.items():
        print(f"| {name}", *(support(platform, python) for python in PYTHONS), sep=" | ", end=" |\n")


if __name__ == "__main__":
    main()
