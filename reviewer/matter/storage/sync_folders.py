"""Whether a sync client looks after a file's folder. A wrong yes costs only the time to copy the file."""

import os
import re
from pathlib import Path

from reviewer.matter.storage.data_folder import data_folder

_NAMES = re.compile(
    r"(?:onedrive|dropbox|google ?drive|nextcloud|owncloud)(?:[ -].*)?|.* dropbox|box(?: sync)?|my drive"
    r"|shared drives|icloud ?drive|mobile documents|cloudstorage",  # macOS keeps them all in the last two.
    re.IGNORECASE,
)
# What each keeps at the top of its folder, whatever that is called: Dropbox, OneDrive and SharePoint,
# Google Drive, and Syncthing.
_MARKERS = (".dropbox.cache", ".849C9593-D756-4E56-8D6E-42412F2A707B", ".tmp.driveupload", ".stfolder")
_CLOUD_FILE = 0x80000 | 0x100000 | 0x400000  # Windows' attributes: pinned, unpinned, and fetched on access.
_ICLOUD = "Library/Mobile Documents/com~apple~CloudDocs"


def is_synced(path: Path) -> bool:
    real = Path(os.path.realpath(path))
    if real.is_relative_to(data_folder().resolve()):  # There is nowhere safer to take it.
        return False
    return any(map(_is_synced_folder, real.parents)) or any(map(_is_cloud_file, (real, *real.parents)))


def _is_synced_folder(folder: Path) -> bool:
    # With "Desktop & Documents" on, these two stay where they were, and iCloud Drive has a link to each.
    linked = folder.name in ("Desktop", "Documents") and os.path.lexists(
        folder.parent / _ICLOUD / folder.name
    )
    marked = any(os.path.lexists(folder / marker) for marker in _MARKERS)
    return linked or marked or _NAMES.fullmatch(folder.name) is not None


def _is_cloud_file(path: Path) -> bool:
    try:
        return bool(getattr(path.stat(), "st_file_attributes", 0) & _CLOUD_FILE)
    except OSError:
        return False
