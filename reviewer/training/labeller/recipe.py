"""The settings of a generative model's training. The defaults suit a laptop."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from reviewer.errors import UserError
from reviewer.shipped import CLAUSE_MODEL
from reviewer.training.common.recipes import (
    Count,
    CountOrZero,
    NumberRange,
    Recipe,
    Seed,
    read_keys,
    with_keys,
)

PUBLISHED = "published"


@dataclass(frozen=True)
class LabellerRecipe(Recipe):
    """Epochs and rate of 0 are chosen to suit the examples and the base model."""

    name: str = ""  # Otherwise the folder's.
    epochs: CountOrZero = 0
    rate: Annotated[float, NumberRange(0)] = 0
    batch: Count = 16  # Examples.
    length: Annotated[int, NumberRange(16)] = 128  # Tokens read at once.
    lora: CountOrZero = 0  # The adapters' rank. With 0, the model's own layers are trained.
    layers: Count = 16  # How many learn, from the top. Those below cost a third as much time.
    seed: Seed = 0
    encoder: str = "shipped"  # Or an encoder's folder, or "" to do without.
    method: Annotated[str, ("default", PUBLISHED)] = "default"  # "published" is LexGPT's with nothing added.

    @property
    def encoder_folder(self) -> Path | None:
        return {"shipped": CLAUSE_MODEL, "": None}.get(self.encoder, Path(self.encoder))

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.encoder not in ("shipped", "") and not Path(self.encoder).is_dir():
            raise UserError("“encoder” must be “shipped”, an encoder's folder, or empty.")
        if self.method == PUBLISHED and (self.lora, self.layers) != (
            LabellerRecipe.lora,
            LabellerRecipe.layers,
        ):
            raise UserError("The published method trains every weight. Leave out “lora” and “layers”.")


def read_labeller_recipe(path: Path | None) -> LabellerRecipe:
    return with_keys(LabellerRecipe(), read_keys(path))
