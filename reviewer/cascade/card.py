"""Reads and writes `model.json`, which describes a model. Reading it loads none of the model."""

import json
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, Literal

from reviewer.cascade.checksums import CHECKSUMS_FILE, write_checksums
from reviewer.errors import UserError, refuse_newer_format

FORMAT = 3
CARD_FILE = "model.json"
ENOUGH_TO_MEASURE = 20  # Test clauses. With fewer, a taught type's recall is little more than a guess.

Grain = Literal["words", "sentences", "sections"]

# Formats 1 and 2 named no kind. It is told by a file, which also lists what the model was trained on.
_OLD_KINDS = {
    "labels.json": "generative",
    "quick.npz": "quick-finder",
    "adapter.npz": "adapter",
    "tags.json": "document-tagger",
    "cascade.json": "clause-finder",
}


@dataclass(frozen=True)
class Recall:
    """The share of marked clauses that were found in tests, with its 95% interval."""

    found: float
    low: float
    high: float
    examples: int


@dataclass(frozen=True)
class ClauseType:
    name: str
    description: str
    grain: Grain  # What a finding of this type is made of.
    examples: int  # How many marked clauses recall was measured on.
    found: dict[str, int]  # How many of those were found, by slider setting.

    def recall(self, setting: int) -> Recall | None:
        """Returns the recall with Wilson's interval, or None when nothing was measured."""
        if not self.examples:
            return None
        n, z = self.examples, 1.96
        share = self.found[str(setting)] / n
        middle = (share + z * z / (2 * n)) / (1 + z * z / n)
        half = z * (share * (1 - share) / n + z * z / (4 * n * n)) ** 0.5 / (1 + z * z / n)
        return Recall(share, max(middle - half, 0), min(middle + half, 1), n)


@dataclass(frozen=True)
class SectionType(ClauseType):
    """A built-in type that the section classifier finds, and so was not measured on CUAD."""

    measured_on: str


@dataclass(frozen=True)
class TaughtType(ClauseType):
    model: str  # Its name.
    measured_on: str
    new: bool  # Otherwise it is a built-in type that has been adapted.


@dataclass(frozen=True)
class ModelCard:
    id: str  # Changes whenever the model does. Findings and decisions record it.
    name: str
    measured_on: str  # Completes "Measured on …".
    types: tuple[ClauseType, ...]
    kind: str = "clause-finder"  # Its name in the table of kinds.
    # Fingerprints of its examples, so that no score is reported on them. None if there is no record.
    trained_on: tuple[str, ...] | None = field(default=(), repr=False, compare=False)


def write_card(card: ModelCard, folder: Path) -> None:
    (folder / CARD_FILE).write_text(json.dumps({"format": FORMAT, **asdict(card)}) + "\n", encoding="utf-8")
    write_checksums(folder)


def read_card(folder: Path) -> ModelCard:
    try:
        fields = json.loads((folder / CARD_FILE).read_text(encoding="utf-8"))
        refuse_newer_format(version := fields.pop("format"), FORMAT, f"The model in {folder}")
        if version < 3:
            fields |= _upgraded_fields(folder)
        seen = fields["trained_on"]
        fields |= {"kind": str(fields["kind"]), "trained_on": None if seen is None else tuple(map(str, seen))}
        return ModelCard(**fields | {"types": tuple(ClauseType(**kind) for kind in fields["types"])})
    except FileNotFoundError:
        raise UserError(f"{folder} is not a model: it has no {CARD_FILE}.") from None
    except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
        raise UserError(f"The model in {folder} is damaged: {CARD_FILE} cannot be read.") from error


def has_card(folder: Path) -> bool:
    """Returns whether the folder has Reviewer's card, even a damaged one. Other programs use its name too."""
    if (folder / CARD_FILE).is_file() and (folder / CHECKSUMS_FILE).is_file():
        return True
    with suppress(OSError, ValueError, RecursionError):
        card = json.loads((folder / CARD_FILE).read_bytes())
        return isinstance(card, dict) and {"format", "id", "types"} <= card.keys()
    return False


def _upgraded_fields(folder: Path) -> dict[str, Any]:
    """Returns the fields that format 3 added, for an older model. Its files are left as they are."""
    name = next((name for name in _OLD_KINDS if (folder / name).is_file()), "cascade.json")
    trained_on = None
    with suppress(Exception):  # NumPy raises nothing narrower. The model's loader reports a damaged file.
        if name.endswith(".json"):
            trained_on = list(json.loads((folder / name).read_bytes())["trained_on"])
        else:
            import numpy as np

            with (folder / name).open("rb") as stream, np.load(stream) as arrays:
                trained_on = list(arrays["trained_on"])
    return {"kind": _OLD_KINDS[name], "trained_on": trained_on}
