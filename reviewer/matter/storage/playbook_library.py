"""The lawyer's playbooks, which are kept in the data folder so that every matter is offered them."""

import re
from collections.abc import Iterable
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

from reviewer.answers.playbook import (
    MOST_BYTES,
    SUFFIX,
    Playbook,
    find_playbook,
    playbook_for_kind,
    playbook_text,
    read_playbook,
)
from reviewer.errors import UserError
from reviewer.files import atomic_text_file
from reviewer.matter.storage.data_folder import data_folder, private


def kept_playbooks() -> dict[str, Playbook]:
    """Returns the kept playbooks by name. A file that cannot be read is left alone, and out."""
    return {playbook.name: playbook for playbook in _kept_files().values()}


def keep_playbook(playbook: Playbook, replaces: str = "") -> None:
    """Keeps a playbook, in place of any with its name or with the name `replaces`."""
    text = playbook_text(playbook)
    if len(text.encode()) > MOST_BYTES:
        raise UserError(f"A playbook can hold up to {MOST_BYTES:,} characters. Shorten it, or make two.")
    stem = re.sub(r"[^A-Za-z0-9]+", " ", playbook.name).strip()[:60]
    # The digest keeps apart names that differ only in case or punctuation.
    path = private(_folder()) / f"{stem} {sha256(playbook.name.encode()).hexdigest()[:8]}{SUFFIX}"
    with atomic_text_file(path) as file:
        file.write(text)
    _remove((replaces, playbook.name), but=path)


def forget_playbook(name: str) -> None:
    _remove([name])


def named_playbook(name_or_file: str | Path) -> Playbook:
    """Returns the kept playbook with this name, or else the built-in one, or else the one in this file."""
    kept = {name.casefold(): each for name, each in kept_playbooks().items()}
    return kept.get(str(name_or_file).strip().casefold()) or find_playbook(name_or_file)


def kept_playbook_for_kind(tags: Iterable[str]) -> Playbook:
    """Returns the playbook for a kind of contract, as the lawyer has edited it."""
    built_in = playbook_for_kind(tags)
    return kept_playbooks().get(built_in.name, built_in)


def _folder() -> Path:
    return data_folder() / "playbooks"


def _kept_files() -> dict[Path, Playbook]:
    found = {}
    with suppress(UserError):  # A review needs no data folder.
        for path in sorted(_folder().glob(f"*{SUFFIX}")):
            with suppress(UserError):
                found[path] = read_playbook(path)
    return found


def _remove(names: Iterable[str], but: Path | None = None) -> None:
    for path, playbook in _kept_files().items():
        if playbook.name in names and path != but:
            try:
                path.unlink()
            except OSError as error:
                raise UserError(f"{path.name} could not be deleted: {error.strerror}.") from error
