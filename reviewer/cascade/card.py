"""What a model says about itself. Reading it is quick, and loads none of the model."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Literal

from reviewer.cascade.checksums import write_checksums
from reviewer.errors import UserError

FORMAT = 2
CARD_FILE = "model.json"
ENOUGH_TO_MEASURE = 20  # Test clauses. With fewer, a taught type's recall is little more than a guess.

Grain = Literal["words", "sentences", "sections"]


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
        """Wilson's interval, or None when nothing was measured."""
        if not self.examples:
            return None
        n, z = self.examples, 1.96
        share = self.found[str(setting)] / n
        middle = (share + z * z / (2 * n)) / (1 + z * z / n)
        half = z * (share * (1 - share) / n + z * z / (4 * n * n)) ** 0.5 / (1 + z * z / n)
        return Recall(share, max(middle - half, 0), min(middle + half, 1), n)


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


def write_card(card: ModelCard, folder: Path) -> None:
    (folder / CARD_FILE).write_text(json.dumps({"format": FORMAT, **asdict(card)}) + "\n", encoding="utf-8")
    write_checksums(folder)


def read_card(folder: Path) -> ModelCard:
    try:
        fields = json.loads((folder / CARD_FILE).read_text(encoding="utf-8"))
        if fields.pop("format") > FORMAT:
            raise UserError(f"The model in {folder} was made by a newer version of Reviewer.")
        return ModelCard(**fields | {"types": tuple(ClauseType(**kind) for kind in fields["types"])})
    except FileNotFoundError:
        raise UserError(f"{folder} is not a model: it has no {CARD_FILE}.") from None
    except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
        raise UserError(f"The model in {folder} is damaged: {CARD_FILE} cannot be read.") from error
