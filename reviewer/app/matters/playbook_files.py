"""Saves and deletes playbooks for every matter, and imports and exports them as files for colleagues."""

from concurrent.futures import Future
from pathlib import Path

from reviewer.answers.playbook import (
    SUFFIX,
    SUFFIXES,
    Playbook,
    playbook_fields,
    playbook_from,
    playbook_text,
    read_playbook,
)
from reviewer.app.review import Change, Review
from reviewer.errors import UserError
from reviewer.files import OutputKind, atomic_text_file, check_output
from reviewer.matter import setup
from reviewer.matter.matter import Matter
from reviewer.matter.storage.playbook_library import forget_playbook, keep_playbook


def save_playbook(
    review: Review, playbook: Playbook, replaces: str = "", use: bool = True
) -> "Future[Change]":
    """Saves a playbook in the matter, and keeps it for every other."""

    def make(now: setup.MatterSetup) -> setup.SetupEdit:
        edit = setup.save_playbook(now, playbook, replaces, use)
        playbook_from(playbook_fields(playbook))  # A position's question may have been changed or removed.
        keep_playbook(playbook, replaces)
        return edit

    return review.arrange(make)


def delete_playbook(review: Review, name: str) -> "Future[Change]":
    def make(now: setup.MatterSetup) -> setup.SetupEdit:
        forget_playbook(name)
        return setup.delete_playbook(now, name)

    return review.arrange(make)


def import_playbook(review: Review, path: Path) -> "Future[Change]":
    def make(now: setup.MatterSetup) -> setup.SetupEdit:
        _require_suffix(path, SUFFIXES)  # Merely opening the matter's own file would drop its lock.
        playbook = setup.with_free_name(now, read_playbook(path))
        edit = setup.import_playbook(now, playbook)
        keep_playbook(playbook)
        return edit

    return review.arrange(make)


def export_playbook(review: Review, playbook: Playbook, path: Path) -> "Future[None]":
    def write(matter: Matter) -> None:
        _require_suffix(path, (SUFFIX,))
        check_output(path, OutputKind("a playbook", _is_playbook), [matter.path])
        with atomic_text_file(path) as file:
            file.write(playbook_text(playbook))

    return review.ask(write)


def _is_playbook(path: Path) -> bool:
    try:
        read_playbook(path)
    except UserError:
        return False
    return True


def _require_suffix(path: Path, suffixes: tuple[str, ...]) -> None:
    if path.suffix.lower() not in suffixes:
        raise UserError(f"A playbook's file name ends in {SUFFIX}, and {path.name} does not.")
