"""Older and other word-processor files, converted by LibreOffice where it is installed."""

import contextlib
import os
import shutil
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

from reviewer.documents.errors import Unreadable

SECONDS = 90
# Named, so that LibreOffice does not open a mislabelled file as a web page or a spreadsheet.
_FILTERS = {".doc": "MS Word 97", ".rtf": "Rich Text Format", ".odt": "writer8"}
_SETTINGS = (
    ("Office.Common/Security/Scripting", "BlockUntrustedRefererLinks", "true"),  # Linked pictures and files.
    ("Office.Common/Security/Scripting", "DisableMacrosExecution", "true"),
    ("Office.Common/Security/Scripting", "DisableActiveContent", "true"),
    ("Office.Common/Misc", "CrashReport", "false"),
    ("Office.Writer/Content/Update", "Link", "0"),
    ("Office.Jobs/Jobs/org.openoffice.Office.Jobs:Job['UpdateCheck']/Arguments", "AutoCheckEnabled", "false"),
    ("Office.Update/Update", "Enabled", "false"),
)


def find_libreoffice() -> str | None:
    """Its installers for Windows and macOS do not put it on the path."""
    windows = (os.environ.get(name) for name in ("ProgramFiles", "ProgramFiles(x86)"))
    folders = [
        *(Path(folder, "LibreOffice", "program") for folder in windows if folder),
        *(root / "Applications/LibreOffice.app/Contents/MacOS" for root in (Path("/"), Path.home())),
        *sorted(Path("/opt").glob("libreoffice*/program"), reverse=True),
    ]
    path = os.pathsep.join([os.environ.get("PATH", ""), *map(str, folders)])
    return shutil.which("soffice", path=path) or shutil.which("libreoffice", path=path)


def convert_to_docx(data: bytes, suffix: str) -> bytes:
    """The suffix is ".doc", ".rtf" or ".odt". Raises Unreadable."""
    program = find_libreoffice()
    if program is None:
        raise Unreadable(
            f"A {suffix} file can be read only with LibreOffice, which is not installed. "
            "Open the file in Word and save it as DOCX."
        )
    try:
        with tempfile.TemporaryDirectory(prefix="reviewer-", ignore_cleanup_errors=True) as name:
            folder = Path(name)
            source = folder / f"contract{suffix}"
            source.write_bytes(data)
            _run(
                [
                    program,
                    f"-env:UserInstallation={_profile(folder).as_uri()}",
                    *("--headless", "--norestore", "--nolockcheck", f"--infilter={_FILTERS[suffix]}"),
                    *("--convert-to", "docx:MS Word 2007 XML", "--outdir", name, str(source)),
                ],
                name,
            )
            if (result := source.with_suffix(".docx")).is_file():
                return result.read_bytes()
    except OSError as error:
        raise Unreadable(f"LibreOffice failed ({error.strerror}). Save it as DOCX.") from error
    raise Unreadable(
        "LibreOffice could not open the file. It may be damaged or have a password. Save it as DOCX."
    )


def _profile(folder: Path) -> Path:
    """A profile of its own keeps the file out of the user's recent documents."""
    user = folder / "profile" / "user"
    user.mkdir(parents=True)
    items = "".join(
        f'<item oor:path="/org.openoffice.{path}"><prop oor:name="{name}"><value>{value}</value></prop></item>'
        for path, name, value in _SETTINGS
    )
    (user / "registrymodifications.xcu").write_text(
        f'<oor:items xmlns:oor="http://openoffice.org/2001/registry">{items}</oor:items>', encoding="utf-8"
    )
    return user.parent


def _run(command: list[str], folder: str) -> None:
    process = subprocess.Popen(
        command,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        env=os.environ | dict.fromkeys(("TMPDIR", "TEMP", "TMP"), folder),
        start_new_session=True,
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    )
    try:
        process.wait(SECONDS)
    except subprocess.TimeoutExpired:
        raise Unreadable(
            f"LibreOffice did not open the file in {SECONDS} seconds. Save it as DOCX."
        ) from None
    finally:
        if process.poll() is None:
            _stop(process)


def _stop(process: subprocess.Popen[bytes]) -> None:
    """The program that was started is only a launcher, so its children must go too."""
    if sys.platform == "win32":
        command = ["taskkill", "/T", "/F", "/PID", str(process.pid)]
        subprocess.run(command, capture_output=True, creationflags=subprocess.CREATE_NO_WINDOW, check=False)
    else:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
    process.wait()
