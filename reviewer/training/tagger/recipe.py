"""The settings of a document tagger's training."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from reviewer.cascade.tagger.folder import STRATEGIES, WHOLE
from reviewer.training.common.recipes import Count, NumberRange, Recipe, Seed, read_keys, with_keys

# The published strategies, each with its encoder and how many tokens that reads.
PUBLISHED = {
    "first": ("google-bert/bert-base-cased", 512),
    "summary": ("google-bert/bert-base-cased", 512),
    "chunked-summary": ("google-bert/bert-base-cased", 512),
    "long": ("allenai/longformer-base-4096", 4096),
}
RANKINGS = ("textrank", "lexrank")


@dataclass(frozen=True)
class TaggerRecipe(Recipe):
    name: str = ""  # Otherwise the folder's.
    strategy: Annotated[str, STRATEGIES] = WHOLE
    # No tag is given on a lower probability. With 0, it is chosen to suit the examples.
    sure: Annotated[float, NumberRange(0, 1)] = 0
    phrases: Annotated[int, NumberRange(100)] = 200_000  # How many of the commonest it knows.
    seed: Seed = 0
    # The rest are for the published strategies.
    ranking: Annotated[str, RANKINGS] = RANKINGS[0]
    # Tokens. With 0, the published number, or as many as the encoder can read.
    length: Annotated[int, NumberRange(16, or_zero=True)] = 0
    epochs: Count = 12
    batch: Count = 8
    rate: Annotated[float, NumberRange(0, 1, above=True)] = 2e-5


def read_recipe(path: Path | None) -> TaggerRecipe:
    return with_keys(TaggerRecipe(), read_keys(path))
