"""Writes a file whole or not at all."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from reviewer.errors import UserError


@contextmanager
def replacing(path: Path) -> Iterator[TextIO]:
    """The new file is private to its owner, since it may quote contracts."""
    try:
        if path.exists() and not path.is_file():  # A device or a pipe is written to, and never replaced.
            with _open(path) as file:
                yield file
            return
        path = path.resolve()
        handle, draft = tempfile.mkstemp(prefix=".reviewer-", suffix=".part", dir=path.parent)
        try:
            with _open(handle) as file:
                yield file
                file.flush()
                os.fsync(handle)
            Path(draft).replace(path)
        finally:
            Path(draft).unlink(missing_ok=True)
    except OSError as error:
        raise UserError(f"{path} could not be written: {error.strerror}.") from error


def _open(target: Path | int) -> TextIO:
    return open(target, "w", encoding="utf-8", errors="backslashreplace", newline="\n")  # noqa: PTH123
