"""The settings of a section classifier's training."""

from dataclasses import dataclass
from typing import Annotated

from reviewer.training.common.recipes import NumberRange, Rate, Recipe, Seed


@dataclass(frozen=True)
class SectionRecipe(Recipe):
    name: str = ""  # Otherwise the folder's.
    features: Annotated[int, NumberRange(100)] = 80_000  # How many of the commonest it knows.
    cost: Rate = 1.0  # The SVMs' C.
    folds: Annotated[int, NumberRange(2, 20)] = 4
    seed: Seed = 0
