"""Where the originals that came in a share are kept: beside the matter, in a folder for each contract."""

import re
from pathlib import Path


def originals_folder(matter: Path) -> Path:
    return matter.with_name(f"{matter.name}-originals")


def folder_for(matter: Path, document: str) -> Path:
    return originals_folder(matter) / (re.sub("[^0-9a-f]", "", document)[:24] or "0")
