"""The files in an e-mail or a PDF portfolio, offered as a ZIP archive's are. They stay in memory."""

import multiprocessing
from collections.abc import Iterable
from contextlib import suppress
from multiprocessing.connection import Connection

from reviewer.documents import limits
from reviewer.documents.errors import Unreadable

_SECONDS = 120
_NOT_UNPACKED = "The portfolio's files could not be taken out of it. Save them from a PDF viewer."


class AttachedFiles:
    def __init__(self, files: Iterable[tuple[str, bytes | None]]) -> None:
        self._files: dict[str, bytes | None] = {}
        for number, (given, data) in enumerate(files, 1):
            name = given.encode(errors="replace").decode().replace("/", "-").replace("\\", "-")
            name = " ".join(name.split()) or "unnamed"
            self._files[f"{number}/{name}" if name in self._files else name] = data
        self.sizes = {name: len(data or b"") for name, data in self._files.items()}

    def check(self, name: str) -> None:
        """Raises Unreadable if a file cannot be had."""
        if name not in self._files:
            raise Unreadable("The file is no longer attached.")
        if not self._files[name]:
            raise Unreadable("The attachment is empty, or only a link or an object. Open it and save it.")

    def read(self, name: str, at_most: int = limits.FILE_BYTES) -> bytes:
        self.check(name)
        return (self._files[name] or b"")[:at_most]


def mail_attachments(data: bytes) -> AttachedFiles:
    """Returns an e-mail's attachments, but for the small pictures in its body. Raises Unreadable."""
    from reviewer.documents.mail.parse import parse_mail

    return AttachedFiles((each.name, each.data) for each in parse_mail(data).attachments if not each.is_logo)


def portfolio_files(data: bytes) -> AttachedFiles:
    """Returns a portfolio's files. PyMuPDF runs only in a child process. Raises Unreadable."""
    if multiprocessing.current_process().daemon:  # This is such a child, and may have none of its own.
        return _unpack(data)
    context = multiprocessing.get_context("spawn")
    ours, theirs = context.Pipe()
    child = context.Process(target=_serve, args=(theirs,), daemon=True)
    child.start()
    theirs.close()
    try:
        ours.send_bytes(data)
        files = ours.recv() if ours.poll(_SECONDS) else None
    except (EOFError, OSError):
        files = None
    finally:
        child.kill()
        child.join()
        child.close()
        ours.close()
    if files is None:
        raise Unreadable(_NOT_UNPACKED)
    return files


def _unpack(data: bytes) -> AttachedFiles:
    from reviewer.documents.pdf.portfolio import unpack_portfolio

    return AttachedFiles(unpack_portfolio(data))


def _serve(pipe: Connection) -> None:
    with pipe, suppress(Exception):  # The parent reports it. A traceback could quote the contract.
        pipe.send(_unpack(pipe.recv_bytes()))
