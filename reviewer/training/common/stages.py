"""Stages of training, each kept as a folder that is either complete or absent."""

from collections.abc import Callable
from pathlib import Path

from reviewer.files import PRIVATE_FOLDER_MODE, atomic_folder


def stage(folder: Path, make: Callable[[Path], object]) -> Path:
    """Returns the folder, after having `make` fill it unless an earlier run did."""
    if not folder.is_dir():
        with atomic_folder(folder) as draft:
            draft.mkdir(parents=True, mode=PRIVATE_FOLDER_MODE)
            make(draft)
    return folder
