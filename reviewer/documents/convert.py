"""Older and other word-processor files, converted by LibreOffice where it is installed."""

import contextlib
import multiprocessing
import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from multiprocessing.connection import Connection
from pathlib import Path

from reviewer.dll_folder import without_dll_folder
from reviewer.documents.errors import Unreadable
from reviewer.leftovers import outlive_parent

SECONDS = 90
_TICK = 0.05
_PREFIX = "reviewer-convert-"
_ABANDONED = 3600  # Seconds.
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
# Its reader of .doc files fetches linked pictures whatever those say. So it is left no means to open any
# kind of address but these, which are all on this computer.
_PROVIDERS = (
    ("File", '"file:///".*'),
    ("Package", "vnd.sun.star.pkg"),
    ("Package", "vnd.sun.star.zip"),
    ("Expand", "vnd.sun.star.expand"),
    ("TransientDocuments", "vnd.sun.star.tdoc"),
)


def find_libreoffice() -> str | None:
    """Returns the full path of LibreOffice, whose installers for Windows and macOS leave it off the path.

    The current folder may hold the other side's files, so it is never searched. On Windows `shutil.which`
    looks there first, unless it is given a full path.
    """
    windows = (os.environ.get(name) for name in ("ProgramFiles", "ProgramFiles(x86)"))
    folders = [
        *map(Path, os.get_exec_path()),
        *(Path(folder, "LibreOffice", "program") for folder in windows if folder),
        *(root / "Applications/LibreOffice.app/Contents/MacOS" for root in (Path("/"), Path.home())),
        *sorted(Path("/opt").glob("libreoffice*/program"), reverse=True),
    ]
    names = ("soffice.com", "soffice.exe") if sys.platform == "win32" else ("soffice", "libreoffice")
    programs = (folder / name for name in names for folder in folders if folder.is_absolute())
    return next(filter(None, (shutil.which(str(program)) for program in programs)), None)


def convert_to_docx(data: bytes, suffix: str) -> bytes:
    """Returns the file converted to DOCX.

    The suffix is ".doc", ".rtf" or ".odt". Raises Unreadable.

    LibreOffice needs the contract on disk. A process of its own minds that copy, and removes it even if
    this one is killed.
    """
    program = find_libreoffice()
    if program is None:
        raise Unreadable(
            f"A {suffix} file can be read only with LibreOffice, which is not installed. "
            "Open the file in Word and save it as DOCX."
        )
    context = multiprocessing.get_context("spawn")
    ours, theirs = context.Pipe()
    minder = context.Process(target=_mind, args=(theirs, program, suffix, tempfile.gettempdir(), SECONDS))
    # A reader is a daemon, which may not have children lest they outlive it. This one is meant to.
    multiprocessing.current_process().daemon = False
    minder.start()
    theirs.close()
    try:
        ours.send_bytes(_prepared(data, suffix))
        outcome = ours.recv()
    except (EOFError, OSError):
        outcome = Unreadable("LibreOffice could not be started. Save the file as DOCX.")
    finally:
        ours.close()
        minder.join()
    if isinstance(outcome, Unreadable):
        raise outcome
    return outcome


def _prepared(data: bytes, suffix: str) -> bytes:
    """Works round two ways in which LibreOffice changes the words of Word's older formats."""
    if suffix != ".odt":
        # It works out cross-references afresh, often wrongly, but keeps the words of an unknown field.
        for encoding in ("ascii", "utf-16-le"):
            data = data.replace("REF _Ref".encode(encoding), "XXX _Ref".encode(encoding))
    if suffix == ".rtf":
        # It forgets some tracked deletions. Hidden as well, they still stay out of the contract.
        data = re.sub(rb"(?<!\\)\\deleted([01]?)(?![a-z0-9])", rb"\g<0>\\v\1", data)
    return data


def _mind(pipe: Connection, program: str, suffix: str, temporary: str, seconds: float) -> None:
    outlive_parent()
    _clear_abandoned(Path(temporary))
    outcome: bytes | Unreadable
    with without_dll_folder(), contextlib.suppress(EOFError, ConnectionError):  # Nobody is waiting any more.
        data = pipe.recv_bytes()
        try:
            with tempfile.TemporaryDirectory("", _PREFIX, temporary, ignore_cleanup_errors=True) as folder:
                source = Path(folder, "contract" + suffix)
                source.write_bytes(data)
                outcome = _convert(program, source, seconds, pipe)
        except Unreadable as error:
            outcome = error
        except OSError as error:
            outcome = Unreadable(f"The file could not be converted ({error.strerror}). Save it as DOCX.")
        pipe.send(outcome)


def _clear_abandoned(temporary: Path) -> None:
    """Removes the temporary folders that a crash or power cut left."""
    for folder in temporary.glob(f"{_PREFIX}*"):
        with contextlib.suppress(OSError):
            if time.time() - folder.stat().st_mtime > _ABANDONED:
                shutil.rmtree(folder)


def _convert(program: str, source: Path, seconds: float, pipe: Connection) -> bytes:
    folder = str(source.parent)
    process = subprocess.Popen(
        [
            program,
            f"-env:UserInstallation={_profile(source.parent).as_uri()}",
            *("--headless", "--norestore", "--nolockcheck", f"--infilter={_FILTERS[source.suffix]}"),
            *("--convert-to", "docx:MS Word 2007 XML", "--outdir", folder, str(source)),
        ],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        env=os.environ | dict.fromkeys(("TMPDIR", "TEMP", "TMP"), folder),
        start_new_session=True,
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    )
    waited = 0.0
    try:
        while process.poll() is None:
            waited += _TICK
            if pipe.poll(_TICK) or waited > seconds:  # The pipe stirs only when its other end closes.
                raise Unreadable(f"LibreOffice did not open the file in {seconds} seconds. Save it as DOCX.")
    finally:
        if process.poll() is None:
            _stop(process)
    if not (result := source.with_suffix(".docx")).is_file():
        raise Unreadable("LibreOffice could not open the file. It may be damaged or have a password.")
    return result.read_bytes()


def _profile(folder: Path) -> Path:
    """Returns the folder of a private LibreOffice profile.

    A profile of its own keeps the file out of the user's recent documents.
    """
    user = folder / "profile" / "user"
    user.mkdir(parents=True)

    def values(**named: str) -> str:
        return "".join(f'<prop oor:name="{name}"><value>{x}</value></prop>' for name, x in named.items())

    providers = "".join(
        f'<node oor:name="Provider{number}" oor:op="replace">'
        + values(ServiceName=f"com.sun.star.ucb.{kind}ContentProvider", URLTemplate=addresses, Arguments="")
        + "</node>"
        for number, (kind, addresses) in enumerate(_PROVIDERS, 1)
    )
    changes = [(path, values(**{name: value})) for path, name, value in _SETTINGS]
    only = f'<node oor:name="Office" oor:op="replace"><node oor:name="ProviderData">{providers}</node></node>'
    changes.append(("ucb.Configuration/ContentProviders/Local/SecondaryKeys", only))
    items = "".join(f'<item oor:path="/org.openoffice.{path}">{change}</item>' for path, change in changes)
    (user / "registrymodifications.xcu").write_text(
        f'<oor:items xmlns:oor="http://openoffice.org/2001/registry">{items}</oor:items>', encoding="utf-8"
    )
    return user.parent


def _stop(process: subprocess.Popen[bytes]) -> None:
    """Stops the converter. The program that was started is only a launcher, so its children must go too."""
    if sys.platform == "win32":
        # By its full path, since Windows looks for a bare name in the current folder first.
        taskkill = Path(os.environ.get("SYSTEMROOT", r"C:\Windows"), "System32", "taskkill.exe")
        command = [str(taskkill), "/T", "/F", "/PID", str(process.pid)]
        subprocess.run(command, capture_output=True, creationflags=subprocess.CREATE_NO_WINDOW, check=False)
    else:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
    process.wait()
