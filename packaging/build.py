"""Builds the application for the system that this runs on, and wraps it for installing.

Signing is switched on by the environment. See docs/install.md.
"""

import argparse
import json
import os
import platform
import shutil
import subprocess
import sys
import tarfile
from pathlib import Path

from contents import ROOT, VERSION

HERE = Path(__file__).resolve().parent


def run(*command: object) -> None:
    # Not `check`, whose error would print the command, and with it any password.
    if subprocess.call([str(word) for word in command]):
        sys.exit(f"{command[0]} failed.")


def linux_archive(dist: Path, work: Path) -> Path:
    name = f"reviewer-{VERSION}-linux-{platform.machine()}"

    def impersonal(entry: tarfile.TarInfo) -> tarfile.TarInfo:
        entry.uid, entry.gid, entry.uname, entry.gname = 0, 0, "root", "root"
        return entry

    with tarfile.open(result := dist / f"{name}.tar.gz", "w:gz", compresslevel=6) as archive:
        for each in (dist / "reviewer", *sorted((HERE / "linux").iterdir())):
            archive.add(each, f"{name}/{each.name}", filter=impersonal)
    return result


def windows_sign_command() -> list[str]:
    """Returns the command that signs the files named after it, or nothing if no key is set up."""
    if library := os.environ.get("WINDOWS_SIGNING_DLIB"):  # The key stays with a signing service.
        key = ["/dlib", library, "/dmdf", os.environ["WINDOWS_SIGNING_METADATA"]]
        stamp = "http://timestamp.acs.microsoft.com"
    elif thumbprint := os.environ.get("WINDOWS_THUMBPRINT"):
        key, stamp = ["/sha1", thumbprint], "http://timestamp.digicert.com"
    else:
        return []
    stamp = os.environ.get("WINDOWS_TIMESTAMP_URL") or stamp
    return ["signtool", "sign", *key, "/fd", "SHA256", "/tr", stamp, "/td", "SHA256"]


def windows_installer(dist: Path, work: Path) -> Path:
    from PIL import Image

    result, icon = dist / f"Reviewer-{VERSION}-setup.exe", work / "reviewer.ico"
    Image.open(work / "reviewer.png").save(icon)
    names = {"VERSION": VERSION, "BUILD": dist / "reviewer", "ICON": icon, "OUTPUT": result}
    names["LICENCE"] = ROOT / "LICENSE"
    if sign := windows_sign_command():
        run(*sign, *(dist / "reviewer").glob("*.exe"))
        names["SIGN"] = subprocess.list2cmdline(sign)  # For the installer, and the uninstaller inside it.
    defines = (f"-D{name}={value}" for name, value in names.items())
    run("makensis", "-V2", "-WX", *defines, HERE / "windows" / "reviewer.nsi")
    return result


def macos_image(dist: Path, work: Path) -> Path:
    result, folder = dist / f"Reviewer-{VERSION}-{platform.machine()}.dmg", work / "image"
    shutil.rmtree(folder, ignore_errors=True)
    run("ditto", dist / "Reviewer.app", folder / "Reviewer.app")
    (folder / "Applications").symlink_to("/Applications")
    run("hdiutil", "create", "-volname", "Reviewer", "-srcfolder", folder, "-format", "ULFO", "-ov", result)
    if identity := os.environ.get("MACOS_IDENTITY"):
        run("codesign", "--verify", "--deep", "--strict", folder / "Reviewer.app")
        run("codesign", "--sign", identity, "--timestamp", result)
        if os.environ.get("APPLE_ID"):
            notarise(result)
    return result


def notarise(image: Path) -> None:
    notary = ["xcrun", "notarytool"]
    account = [
        *("--apple-id", os.environ["APPLE_ID"]),
        *("--team-id", os.environ["APPLE_TEAM_ID"]),
        *("--password", os.environ["APPLE_APP_PASSWORD"]),
    ]
    submit = [*notary, "submit", str(image), *account, "--wait", "--output-format", "json"]
    answer = json.loads(subprocess.run(submit, stdout=subprocess.PIPE).stdout or "{}")
    if answer.get("status") != "Accepted":  # Its exit status does not tell of a refusal.
        if "id" in answer:
            run(*notary, "log", answer["id"], *account)
        sys.exit("Apple did not notarise the disk image.")
    run("xcrun", "stapler", "staple", image)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--dist", type=Path, default=ROOT / "dist", help="where the results go")
    parser.add_argument("--work", type=Path, default=ROOT / "build", help="keep it, for quick rebuilds")
    parser.add_argument("--no-installer", action="store_true", help="stop at the application itself")
    options = parser.parse_args()
    dist, work = options.dist.resolve(), options.work.resolve()
    places = ("--distpath", dist, "--workpath", work)
    run(sys.executable, "-m", "PyInstaller", "--noconfirm", *places, HERE / "reviewer.spec")
    if not options.no_installer:
        wrap = {"win32": windows_installer, "darwin": macos_image}.get(sys.platform, linux_archive)
        print(wrap(dist, work / "reviewer"))


if __name__ == "__main__":
    main()
