"""The files of a clause finder. They hold data only, so opening a colleague's model cannot run anything."""

import json
from dataclasses import asdict, dataclass, fields
from pathlib import Path
from typing import TypeVar

import numpy as np

from reviewer.cascade.evidence import TRUST
from reviewer.cascade.keywords import KeywordFilter, array_name, named_arrays
from reviewer.cascade.ranker import Ranker
from reviewer.cascade.tokens import Floats
from reviewer.cascade.windows import WindowFilter

SCORER_FILE = "scorer.onnx"
FAST_SCORER_FILE = "fast-scorer.onnx"  # If a model has one, its scans use that in place of the scorer.
TOKENIZER_FILE = "tokenizer.json"
HEAD_FILE = "head.safetensors"
WINDOWS_FILE = "windows.npz"  # The published cascade's filter.
SETTINGS_FILE = "cascade.json"
_THRESHOLDS_FILE = "thresholds.npz"
_ARRAY_FILES = {KeywordFilter: "filter.npz", WindowFilter: WINDOWS_FILE, Ranker: "ranker.npz"}

Arrays = TypeVar("Arrays", KeywordFilter, WindowFilter, Ranker)


@dataclass(frozen=True)
class FinderSettings:
    window: int
    gate: float  # The filter passes chunks whose promise is at least this, or windows that score above it.
    items: bool = False  # Its clauses are items of lists, more than whole sentences.
    trust: float = TRUST  # As in `Evidence`.
    length_penalty: float = 0  # As in `ranker.slider_scores`.
    split_at_footers: bool = False  # A plain text's sentence that runs over a page is a finding on each.


def write_settings(settings: FinderSettings, folder: Path) -> None:
    (folder / SETTINGS_FILE).write_text(json.dumps(asdict(settings)) + "\n", encoding="utf-8")


def read_settings(folder: Path) -> FinderSettings:
    saved = json.loads((folder / SETTINGS_FILE).read_text(encoding="utf-8"))
    saved.pop("trained_on", None)  # Before format 3. The card has it now.
    return FinderSettings(**saved)


def write_arrays(arrays: KeywordFilter | WindowFilter | Ranker, folder: Path) -> None:
    np.savez(folder / _ARRAY_FILES[type(arrays)], **named_arrays(arrays))


def read_arrays(kind: type[Arrays], folder: Path) -> Arrays:
    with (folder / _ARRAY_FILES[kind]).open("rb") as stream, np.load(stream) as file:
        return kind(*(file[array_name(field.name)] for field in fields(kind)))


def read_filter(folder: Path) -> KeywordFilter | WindowFilter:
    if (folder / WINDOWS_FILE).exists():
        return read_arrays(WindowFilter, folder)
    return read_arrays(KeywordFilter, folder)


def write_thresholds(thresholds: Floats, folder: Path) -> None:
    np.savez(folder / _THRESHOLDS_FILE, thresholds=thresholds)


def read_thresholds(folder: Path) -> Floats:
    with (folder / _THRESHOLDS_FILE).open("rb") as stream, np.load(stream) as file:
        return file["thresholds"]
