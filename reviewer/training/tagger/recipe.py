"""The settings of a document tagger's training."""

import json
import math
from dataclasses import dataclass
from pathlib import Path

from reviewer.cascade.tagger.folder import STRATEGIES, WHOLE
from reviewer.errors import UserError

# The published strategies, each with its encoder and how many tokens that reads.
PUBLISHED = {
    "first": ("google-bert/bert-base-cased", 512),
    "summary": ("google-bert/bert-base-cased", 512),
    "chunked-summary": ("google-bert/bert-base-cased", 512),
    "long": ("allenai/longformer-base-4096", 4096),
}
RANKINGS = ("textrank", "lexrank")

# The least and the most of each number, and whether it must be whole.
_RANGES = {
    "sure": (0, 1, False),
    "phrases": (100, math.inf, True),
    "length": (0, math.inf, True),
    "epochs": (1, math.inf, True),
    "batch": (1, math.inf, True),
    "rate": (1e-9, 1, False),
    "seed": (0, 2**32, True),
}


@dataclass(frozen=True)
class TaggerRecipe:
    name: str = ""  # Otherwise the folder's.
    strategy: str = WHOLE
    sure: float = 0  # No tag is given on a lower chance. With 0, it is chosen to suit the examples.
    phrases: int = 200_000  # How many of the commonest it knows.
    seed: int = 0
    # The rest are for the published strategies.
    ranking: str = RANKINGS[0]
    length: int = 0  # Tokens. With 0, the published number, or as many as the encoder can read.
    epochs: int = 12
    batch: int = 8
    rate: float = 2e-5

    def __post_init__(self) -> None:
        for name, choices in (("strategy", STRATEGIES), ("ranking", RANKINGS)):
            if getattr(self, name) not in choices:
                raise UserError(f"“{name}” must be one of: {', '.join(choices)}.")
        for name, (least, most, whole) in _RANGES.items():
            value = getattr(self, name)
            if type(value) not in ((int,) if whole else (int, float)) or not least <= value <= most:
                span = f"{least} or more" if most == math.inf else f"from {least} to {most}"
                raise UserError(f"“{name}” must be a {'whole ' * whole}number, {span}.")
        if not isinstance(self.name, str) or 0 < self.length < 16:
            raise UserError("“name” must be text, and “length” at least 16.")


def read_recipe(path: Path) -> TaggerRecipe:
    try:
        return TaggerRecipe(**json.loads(path.read_text(encoding="utf-8-sig")))
    except (OSError, ValueError, TypeError) as error:
        raise UserError(f"The recipe {path} cannot be read: {error}") from error
