"""The settings of pre-training. The defaults suit a laptop."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

from reviewer.errors import UserError
from reviewer.training.common.recipes import (
    Count,
    CountOrZero,
    NumberRange,
    Rate,
    Recipe,
    Seed,
    read_keys,
    with_keys,
)

_PUBLISHED = {"layers": 28, "heads": 16, "vocabulary": 50_257, "length": 2048, "rate": 0.6e-4}
SIZES: dict[str, dict[str, Any]] = {
    "small": {},
    "456M": _PUBLISHED | {"width": 1024, "batch": 16},
    "1.6B": _PUBLISHED | {"width": 2048, "batch": 16},
    "6B": _PUBLISHED | {"width": 4096, "batch": 8},
}
_SHAPE = ("size", "layers", "width", "heads", "vocabulary")
_CONTINUING = {"rate": 1e-4}  # Gentler, so that what the model knows is kept.


@dataclass(frozen=True)
class PretrainingRecipe(Recipe):
    layers: Count = 3
    width: Count = 192
    heads: Count = 3
    vocabulary: Annotated[int, NumberRange(257)] = 4096  # At most. A short corpus may not fill it.
    length: Annotated[int, NumberRange(16)] = 128  # Tokens in a window.
    batch: Count = 8  # Windows in a step, over all processes.
    rate: Rate = 1.5e-3
    final_rate: Annotated[float, NumberRange(0)] = 0  # 0 is a tenth of `rate`.
    epochs: Count = 1
    steps: CountOrZero = 0  # In place of `epochs`.
    held_out: Annotated[float, NumberRange(0, 0.5, above=True)] = (
        0.05  # The share of documents never trained on.
    )
    tested: Annotated[int, NumberRange(16)] = 32_768  # Of their tokens, at most, for the perplexity.
    seed: Seed = 0

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.width % (8 * self.heads):
            raise UserError("“width” must be a multiple of 8 times “heads”.")
        if self.final_rate > self.rate:
            raise UserError("“rate” must be no less than “final_rate”.")

    @property
    def floor(self) -> float:
        return self.final_rate / self.rate or 0.1


def recipe_of(given: dict[str, Any], continuing: bool) -> PretrainingRecipe:
    """Returns the recipe with the given keys. A `size` sets several at once, and any key beside it wins."""
    if continuing and (fixed := [key for key in _SHAPE if key in given]):
        raise UserError(f"A base model keeps its own shape. Leave out either “{fixed[0]}” or --base.")
    sizes = {name.lower(): size for name, size in SIZES.items()}
    size = sizes.get(str(given.get("size", "small")).lower())
    if size is None:
        raise UserError(f"“size” must be one of {', '.join(SIZES)}.")
    chosen = {key: value for key, value in given.items() if key != "size"}
    return with_keys(PretrainingRecipe(), (_CONTINUING if continuing else size) | chosen)


def read_recipe(path: Path | None, continuing: bool) -> PretrainingRecipe:
    return recipe_of(read_keys(path), continuing)
