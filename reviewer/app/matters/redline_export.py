"""Saves the redline of two drafts, with a password if either has one."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from reviewer.documents.errors import Unreadable
from reviewer.documents.sources import Source
from reviewer.errors import UserError
from reviewer.export.copies.annotated_copy import MARKED, read_original, stem_for
from reviewer.files import OutputKind, atomic_file, check_output
from reviewer.matter.file_entry import FileEntry
from reviewer.matter.storage.document_store import ReviewedDocument

_NOUN = "redline"


class RedlineNeedsPassword(UserError):
    """One draft's password must not open the other's words."""


def redline_path(file: FileEntry) -> Path:
    """Returns the place to suggest, which is beside the new draft."""
    stem = stem_for(file.name, internal=False).removesuffix(MARKED)
    return Source.parse(file.source).path.with_name(f"{stem} ({_NOUN}).docx")


def save_redline(
    path: Path,
    drafts: tuple[ReviewedDocument, ReviewedDocument],
    files: Iterable[FileEntry],
    passwords: Mapping[str | None, str],
    password: str | None = None,
) -> str:
    """Writes the redline, over anything but a matter or one of `files`. Returns what to tell the lawyer."""
    from reviewer.documents.word.password import decrypt
    from reviewer.export.protection import finish_office_file
    from reviewer.export.redline import redline_file

    (old, new), files = drafts, list(files)
    if path.suffix.lower() != ".docx":
        raise UserError(f"The name of {path} must end in .docx.")
    originals = [Source.parse(each.source).path for each in files]
    check_output(path, OutputKind(f"a {_NOUN}", lambda _: False), originals, replace=True)
    needed = {passwords.get(each.hash) for each in drafts if each.document.protected}
    if needed and not password and (len(needed) > 1 or not (password := needed.pop())):
        raise RedlineNeedsPassword("The two drafts have different passwords. Give the redline its own.")
    original = None
    if old.document.kind == "docx" and (earlier := next((x for x in files if x.document == old.hash), None)):
        with suppress(Unreadable):  # It may have been saved over. Its text is in the matter.
            data = read_original(earlier, None).data
            original = decrypt(data, passwords.get(old.hash)) if old.document.protected else data
    data, has_layout = redline_file(old.document, new.document, original, datetime.now().astimezone())
    with atomic_file(path) as file:
        file.write(finish_office_file(data, _NOUN, password))
    remarks = ", in plain paragraphs" * (not has_layout) + ", with a password" * bool(password)
    return f"Wrote {path.name}{remarks}."
