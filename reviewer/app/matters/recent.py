"""Where matters are kept, which were used lately, and which one to open."""

import json
import os
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from secrets import token_hex

from reviewer.errors import UserError
from reviewer.files import atomic_text_file
from reviewer.matter.file_list import sources_in
from reviewer.matter.storage.data_folder import data_folder as data_folder
from reviewer.matter.storage.data_folder import private
from reviewer.matter.storage.database import SUFFIX as SUFFIX
from reviewer.matter.storage.synced_database import has_working_copy

_SEARCHED = 10  # How many recent matters are looked into for a file that is being opened.


@dataclass(frozen=True)
class Recent:
    path: Path
    name: str
    untitled: bool = False


def new_matter_path() -> Path:
    return private(data_folder() / "matters") / f"{datetime.now():%Y-%m-%d}-{token_hex(4)}{SUFFIX}"


def untitled_name() -> str:
    today = datetime.now()
    return f"Untitled matter of {today.day} {today:%B %Y}"


def recent_matters() -> list[Recent]:
    """Returns the matters used lately, latest first, and then any others in the data folder."""
    listed = _listed()
    strays = sorted(_in_data_folder() - {each.path for each in listed}, reverse=True)
    present = [each for each in listed if _is_there(each.path)]
    return present + [Recent(path, path.stem) for path in strays]


def has_other_matters(matter: Path | None) -> bool:
    """Returns whether any other matter is known. It looks at no drive but the data folder's."""
    return bool({*_in_data_folder(), *(each.path for each in _listed())} - {matter})


def _in_data_folder() -> set[Path]:
    return set((data_folder() / "matters").glob(f"*{SUFFIX}"))


def told_apart(name: str, path: Path, others: Sequence[Recent] = ()) -> str:
    """Returns a matter's name, with its file's if it is a conflicted copy or another has the same name."""
    namesakes = [each.path for each in others or _listed() if each.name == name and each.path != path]
    if any(each.name == path.name for each in namesakes):
        return f"{name} [{path}]"
    return f"{name} [{path.name}]" if namesakes or "conflict" in path.stem.casefold() else name


def missing_last() -> Recent | None:
    """Returns the matter that was used last, if it cannot be found now."""
    return next((each for each in _listed()[:1] if not _is_there(each.path)), None)


def _is_there(matter: Path) -> bool:
    return os.path.isfile(matter) or has_working_copy(matter)  # noqa: PTH113 (this never raises)


def note_use(matter: Recent) -> None:
    """Puts a matter first in the list. Failing to write the list is no reason to stop a review."""
    with suppress(UserError):
        _relist(matter.path, matter)


def forget(matter: Path) -> None:
    _relist(matter)


def _relist(without: Path, *first: Recent) -> None:
    matters = [*first, *(each for each in _listed() if each.path != without)]
    with atomic_text_file(data_folder() / "recent.json") as file:
        json.dump([(str(each.path), each.name, each.untitled) for each in matters], file)


def matter_for(paths: Sequence[Path]) -> Path | None:
    """Returns the matter to start in, or None for a new one. New files never join a named matter."""
    recent = recent_matters()
    if not paths:
        return recent[0].path if recent else None
    holder = next((each for each in recent[:_SEARCHED] if _contains(each.path, paths)), None)
    if holder:
        return holder.path
    return recent[0].path if recent and recent[0].untitled else None


def absolute(path: Path) -> Path:
    """Returns the absolute path without resolving links, so it keeps the name that the lawyer knows."""
    return Path(os.path.abspath(path))  # noqa: PTH100


def _contains(matter: Path, paths: Sequence[Path]) -> bool:
    sources = [Path(source) for source in sources_in(matter)]
    return all(any(source.is_relative_to(path) for source in sources) for path in map(absolute, paths))


def _listed() -> list[Recent]:
    try:
        rows = json.loads((data_folder() / "recent.json").read_bytes())
        return [Recent(Path(path), name, untitled) for path, name, untitled in rows]
    except (OSError, ValueError, TypeError):
        return []
