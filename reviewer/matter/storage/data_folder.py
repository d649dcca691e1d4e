"""The folder on this computer where Reviewer keeps its own things."""

import os
from pathlib import Path

from platformdirs import user_data_path

from reviewer.errors import UserError
from reviewer.files import PRIVATE_FOLDER_MODE


def data_folder() -> Path:
    folder = Path(os.environ.get("REVIEWER_HOME") or user_data_path("Reviewer", appauthor=False))
    return private(folder.absolute())


def private(folder: Path) -> Path:
    try:
        folder.mkdir(PRIVATE_FOLDER_MODE, parents=True, exist_ok=True)
    except OSError as error:
        raise UserError(f"Reviewer cannot keep its work in {folder}: {error.strerror}.") from error
    return folder
