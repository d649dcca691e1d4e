"""Where taught models are kept: each matter's own beside it, and the shared ones in the data folder."""

import json
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from secrets import token_hex

from reviewer.app.matters.recent import data_folder
from reviewer.app.models.active_models import ActiveModels, ModelInfo, combine_models, read_model_info
from reviewer.cascade.card import ENOUGH_TO_MEASURE
from reviewer.cascade.findings import DEFAULT_RECALL
from reviewer.errors import UserError
from reviewer.files import DRAFT_FOLDER, PRIVATE_FOLDER_MODE, atomic_folder, atomic_text_file, remove_folder
from reviewer.matter.matter import Matter

ORIGIN_FILE = "origin.json"
IN_USE = "models"  # The matter's setting: the name of each model that is switched on, by its slot.
_SLOT = "model-"


@dataclass(frozen=True)
class Origin:
    """Who taught a model, on what, and how it did. It travels with the model, so names no matter or file."""

    name: str
    when: str = ""  # ISO 8601.
    who: str = ""
    taught_on: str = ""
    results: tuple[str, ...] = ()
    decisions: int = 0  # How many a model had learned from, if it goes on learning from its matter.
    quick_model: str = ""  # The id of the quick model from the same examples. Only one of the two is ever on.


@dataclass(frozen=True)
class StoredModel:
    slot: str  # Its folder's name, which is the same whether or not it is shared.
    shared: bool
    origin: Origin
    member: ModelInfo | None  # None when it cannot be read.
    problem: str = ""

    @property
    def pair_id(self) -> str:
        """What a quick model and the thorough one from the same examples have in common."""
        return self.origin.quick_model or (self.member.card.id if self.member else self.slot)


def folder_of(matter: Path) -> Path:
    return matter.with_name(f"{matter.name}-models")


def models_folder(matter: Path, shared: bool) -> Path:
    return data_folder() / "models" if shared else folder_of(matter)


def stored_models(matter: Path) -> list[StoredModel]:
    """Returns the matter's own models, then the shared ones."""
    found = [
        _read(folder, shared)
        for shared in (False, True)
        for folder in models_folder(matter, shared).glob(f"{_SLOT}*")
    ]
    return sorted(found, key=lambda each: (each.shared, each.origin.name.casefold(), each.origin.when))


def active_models_of(matter: Matter, first: Path) -> ActiveModels:
    return combine_in_use(
        read_model_info(first), stored_models(matter.path), matter.settings().get(IN_USE, {})
    )


def combine_in_use(first: ModelInfo, models: list[StoredModel], in_use: dict[str, str]) -> ActiveModels:
    members = {each.slot: each.member for each in models}
    taught = [member for slot in in_use if (member := members.get(slot))]
    # An adapter corrects the shipped model's findings, and no other's.
    return combine_models((first, *sorted(taught, key=lambda member: not member.kind.adapts)))


def store_model(
    matter: Path, make: Callable[[Path], object], shared: bool = False, slot: str = ""
) -> StoredModel:
    """Has `make` create a model's folder, which appears whole or not at all."""
    with disk_errors():
        place = models_folder(matter, shared)
        place.mkdir(PRIVATE_FOLDER_MODE, exist_ok=True)
        folder = place / (slot or _SLOT + token_hex(6))
        with atomic_folder(folder) as draft:
            make(draft)
    return _read(folder, shared)


def discard(folder: Path) -> None:
    with disk_errors():
        remove_folder(folder)


def remove_drafts(matter: Path) -> None:
    """Deletes the folders that a crash left half made."""
    for draft in folder_of(matter).glob(f"{DRAFT_FOLDER}*"):
        shutil.rmtree(draft, ignore_errors=True)


def write_origin(origin: Origin, folder: Path) -> None:
    with atomic_text_file(folder / ORIGIN_FILE) as file:
        json.dump(asdict(origin), file)


def read_origin(folder: Path) -> Origin | None:
    """Returns the saved origin, or None for a model that was made on the command line."""
    try:
        fields = json.loads((folder / ORIGIN_FILE).read_bytes())
        words = (str(fields[name]) for name in ("name", "when", "who", "taught_on"))
        name, when, who, taught_on = words
        results, decisions = tuple(map(str, fields["results"])), int(fields["decisions"])
        return Origin(name, when, who, taught_on, results, decisions, str(fields.get("quick_model", "")))
    except FileNotFoundError:
        return None
    except (OSError, ValueError, KeyError, TypeError, RecursionError) as error:
        raise UserError(f"The model in {folder} is damaged: {ORIGIN_FILE} cannot be read.") from error


def origin_of(member: ModelInfo) -> Origin:
    """Returns an origin for a model that was made on the command line, from its saved results."""
    card = member.card
    results = [
        f"{kind.name}: found {kind.found[str(DEFAULT_RECALL)]:,} of {kind.examples:,}"
        for kind in card.types
        if kind.examples >= ENOUGH_TO_MEASURE
    ]
    measured = [f"With the slider at {DEFAULT_RECALL}, on {card.measured_on}:"] * bool(results)
    summary = saved.lines if (saved := member.kind.module.describe(member.folder)) else ()
    return Origin(card.name or "Unnamed model", results=(*summary, *measured, *results))


@contextmanager
def disk_errors() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        where = f" ({error.filename})" if error.filename else ""
        raise UserError(f"A model's files could not be read or saved: {error.strerror}{where}.") from error


def _read(folder: Path, shared: bool) -> StoredModel:
    origin = None
    try:
        origin, member = read_origin(folder), read_model_info(folder)
        origin = origin or origin_of(member)
    except UserError as error:
        return StoredModel(folder.name, shared, origin or Origin(folder.name), None, str(error))
    return StoredModel(
        folder.name, shared, origin, replace(member, card=replace(member.card, name=origin.name))
    )
