"""Passing a checklist to another matter, or to a colleague, as a file."""

from concurrent.futures import Future
from pathlib import Path

from reviewer.app.review import Change, Review
from reviewer.errors import UserError
from reviewer.files import OutputKind, atomic_text_file, check_output
from reviewer.matter import setup
from reviewer.matter.checklists import SUFFIX, Checklist, checklist_text, read_checklist
from reviewer.matter.matter import Matter


def import_checklist(review: Review, path: Path) -> "Future[Change]":
    def make(now: setup.MatterSetup) -> setup.SetupEdit:
        _require_suffix(path)  # Merely opening the matter's own file would drop its lock.
        return setup.import_checklist(now, read_checklist(path))

    return review.arrange(make)


def export_checklist(review: Review, checklist: Checklist, path: Path) -> "Future[None]":
    def write(matter: Matter) -> None:
        _require_suffix(path)
        check_output(path, OutputKind("a checklist", _is_checklist), [matter.path])
        with atomic_text_file(path) as file:
            file.write(checklist_text(checklist))

    return review.ask(write)


def _is_checklist(path: Path) -> bool:
    try:
        read_checklist(path)
    except UserError:
        return False
    return True


def _require_suffix(path: Path) -> None:
    if path.suffix.lower() != SUFFIX:
        raise UserError(f"A checklist's file name ends in {SUFFIX}, and {path.name} does not.")
