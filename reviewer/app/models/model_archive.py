"""A model as one file: a ZIP archive of its folder, which may hold data and nothing else."""

import json
import re
import shutil
import zipfile
import zlib
from pathlib import Path
from typing import Any

from reviewer.cascade.card import CARD_FILE, read_card
from reviewer.cascade.findings import SETTINGS
from reviewer.errors import UserError, refuse_newer_format
from reviewer.files import PRIVATE_FOLDER_MODE, OutputKind, atomic_file, check_output

SUFFIX = ".reviewer-model"
FORMAT = 1
MOST_FILES = 200
MOST_BYTES = 30 * 10**9  # A six-billion-parameter model takes 24 GB.
MOST_TYPES = 1000

_CONTENTS = "contents.json"
_MOST_READ_WHOLE = 10**9  # For any file but a network's weights, which are read piece by piece.
# At most one folder deep, in letters that mean the same on every system, and never a kind that can hold code.
_DATA = re.compile(
    r"(?:(?!(?:con|prn|aux|nul|com\d|lpt\d)[./])[a-z0-9][\w-]{0,60}/)?(?!(?:con|prn|aux|nul|com\d|lpt\d)\.)"
    r"[a-z0-9][\w.-]{0,80}\.(?:json|npz|safetensors|onnx|txt|model)",
    re.ASCII | re.IGNORECASE,
)
_BROKEN = (zipfile.BadZipFile, zlib.error, EOFError, KeyError, ValueError, TypeError, RuntimeError)


def pack(folder: Path, target: Path) -> None:
    check_output(target, OutputKind("a Reviewer model", _is_bundle), [folder])
    with atomic_file(target) as file, zipfile.ZipFile(file, "w", strict_timestamps=False) as archive:
        names = _data_in(folder)
        archive.writestr(_CONTENTS, json.dumps({"format": FORMAT, "files": names}))
        for name in names:
            archive.write(folder / name, name)


def unpack(source: Path, folder: Path) -> None:
    """Copies a model into `folder` and checks it. `source` is a model file, or the card in a folder."""
    folder.mkdir(PRIVATE_FOLDER_MODE)
    try:
        if source.name == CARD_FILE:
            for name in _data_in(source.parent):
                (folder / name).parent.mkdir(exist_ok=True)
                shutil.copyfile(source.parent / name, folder / name)
        else:
            with zipfile.ZipFile(source) as archive:
                archive.extractall(folder, _checked(archive, folder))
        for arrays in folder.rglob("*.npz"):
            with zipfile.ZipFile(arrays) as archive:
                if sum(entry.file_size for entry in archive.infolist()) > _MOST_READ_WHOLE:
                    raise UserError("It unpacks to more than any model needs.")
        _check_card(folder)
    except _BROKEN as error:
        raise UserError(f"{source.name} is damaged, or is not a Reviewer model.") from error
    except UserError as error:
        raise UserError(
            f"{source.name}: {error}".replace(f" in {folder}", "").replace(str(folder), "It")
        ) from error


def _is_bundle(path: Path) -> bool:
    try:
        with zipfile.ZipFile(path) as archive:
            return {_CONTENTS, CARD_FILE} <= set(archive.namelist())
    except _BROKEN:
        return False


def _data_in(folder: Path) -> list[str]:
    files = (path for pattern in ("*", "*/*") for path in folder.glob(pattern) if path.is_file())
    return sorted(filter(_DATA.fullmatch, (path.relative_to(folder).as_posix() for path in files)))


def _checked(archive: zipfile.ZipFile, folder: Path) -> list[zipfile.ZipInfo]:
    if archive.getinfo(_CONTENTS).file_size > 10**6:
        raise ValueError
    contents = json.loads(archive.read(_CONTENTS))
    refuse_newer_format(contents["format"], FORMAT, "It")
    entries = [entry for entry in archive.infolist() if entry.filename != _CONTENTS]
    size = sum(entry.file_size for entry in entries)
    if len(entries) > MOST_FILES or size > MOST_BYTES:
        raise UserError(f"It is over the limit of {MOST_FILES} files or {MOST_BYTES // 10**9} GB.")
    for entry in entries:
        if not _DATA.fullmatch(entry.filename):
            raise UserError(f"It holds {entry.filename[:80]!a}, which is no part of a model.")
        packed_tight = entry.file_size > max(100 * entry.compress_size, 10**7)
        if packed_tight or (entry.file_size > _MOST_READ_WHOLE and not entry.filename.endswith("tensors")):
            raise UserError("It unpacks to more than any model needs.")
    if sorted(entry.filename for entry in entries) != contents["files"]:
        raise ValueError
    if size > shutil.disk_usage(folder).free:
        raise UserError(f"It needs {size // 10**6:,} MB, and the disk has less than that free.")
    return entries


def _check_card(folder: Path) -> None:
    """Raises ValueError unless an imported card is well formed, since the window shows it as it is."""
    card = read_card(folder)
    words: list[Any] = [card.name, card.measured_on]
    for kind in card.types:
        words += [kind.name, kind.description]
        counts = [kind.found[str(setting)] for setting in SETTINGS] if kind.examples else []
        if not kind.name or not all(0 <= count <= kind.examples for count in counts):
            raise ValueError
    named = re.fullmatch(r"[\w-]+", card.id) and all(isinstance(each, str) for each in words)
    if not named or len(card.types) > MOST_TYPES:
        raise ValueError
