"""The settings of pre-training. The defaults suit a laptop."""

import json
import math
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

from reviewer.errors import UserError

_PUBLISHED = {"layers": 28, "heads": 16, "vocabulary": 50_257, "length": 2048, "rate": 0.6e-4}
SIZES: dict[str, dict[str, Any]] = {
    "small": {},
    "456M": _PUBLISHED | {"width": 1024, "batch": 16},
    "1.6B": _PUBLISHED | {"width": 2048, "batch": 16},
    "6B": _PUBLISHED | {"width": 4096, "batch": 8},
}
_SHAPE = ("size", "layers", "width", "heads", "vocabulary")
_CONTINUING = {"rate": 1e-4}  # Gentler, so that what the model knows is kept.
_LEAST = {"vocabulary": 257, "length": 16, "tested": 16, "steps": 0, "seed": 0}  # Otherwise 1.


@dataclass(frozen=True)
class PretrainingRecipe:
    layers: int = 3
    width: int = 192
    heads: int = 3
    vocabulary: int = 4096  # At most. A short corpus may not fill it.
    length: int = 128  # Tokens in a window.
    batch: int = 8  # Windows in a step, over all processes.
    rate: float = 1.5e-3
    final_rate: float = 0  # 0 is a tenth of `rate`.
    epochs: int = 1
    steps: int = 0  # In place of `epochs`.
    held_out: float = 0.05  # The share of documents that is never learned.
    tested: int = 32_768  # Of their tokens, at most, for the perplexity.
    seed: int = 0

    def __post_init__(self) -> None:
        for field in fields(self):
            value, whole = getattr(self, field.name), field.type is int
            least = _LEAST.get(field.name, 1) if whole else 0
            if type(value) not in (int, field.type) or not least <= value < math.inf:
                raise UserError(f"“{field.name}” must be a {'whole ' * whole}number, {least} or more.")
        if self.width % (8 * self.heads):
            raise UserError("“width” must be a multiple of 8 times “heads”.")
        if not self.rate or self.final_rate > self.rate:
            raise UserError("“rate” must be above 0, and no less than “final_rate”.")
        if not 0 < self.held_out <= 0.5:
            raise UserError("“held_out” must be a share above 0, and 0.5 at most.")

    @property
    def floor(self) -> float:
        return self.final_rate / self.rate or 0.1


def recipe_of(given: dict[str, Any], continuing: bool) -> PretrainingRecipe:
    """A `size` sets several keys at once, and any key beside it wins."""
    if unknown := given.keys() - {"size", *(field.name for field in fields(PretrainingRecipe))}:
        raise UserError(f"A language model's recipe has no key “{min(unknown)}”.")
    if continuing and (fixed := [key for key in _SHAPE if key in given]):
        raise UserError(f"A base model keeps its own shape. Leave out either “{fixed[0]}” or --base.")
    sizes = {name.lower(): size for name, size in SIZES.items()}
    size = sizes.get(str(given.get("size", "small")).lower())
    if size is None:
        raise UserError(f"“size” must be one of {', '.join(SIZES)}.")
    chosen = {key: value for key, value in given.items() if key != "size"}
    return PretrainingRecipe(**(_CONTINUING if continuing else size) | chosen)


def read_recipe(path: Path | None, continuing: bool) -> PretrainingRecipe:
    try:
        given = {**json.loads(path.read_text(encoding="utf-8-sig"))} if path else {}
    except (OSError, ValueError, TypeError) as error:
        raise UserError(f"The recipe {path} cannot be read: {error}") from error
    return recipe_of(given, continuing)
