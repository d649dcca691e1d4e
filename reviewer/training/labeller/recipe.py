"""The settings of a labelling model's training. The defaults suit a laptop."""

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
from reviewer.training.data.rows import Task

PUBLISHED = "published"
_DEPTH, _LAYERS, _CHOICE_LAYERS = 16, 8, 16


@dataclass(frozen=True)
class LabellerRecipe(Recipe):
    """Epochs, rate, depth and layers of 0 are chosen to suit the examples and the base model."""

    name: str = ""  # Otherwise the folder's.
    epochs: CountOrZero = 0
    rate: Annotated[float, NumberRange(0)] = 0
    batch: Count = 16  # Examples.
    length: Annotated[int, NumberRange(16)] = 128  # Tokens read at once.
    lora: CountOrZero = 0  # The adapters' rank. With 0, the model's own layers are trained.
    depth: CountOrZero = 0  # How many of the base's layers are kept, from the bottom.
    layers: CountOrZero = 0  # How many of those learn, from the top. The rest cost a third as much time.
    seed: Seed = 0
    encoder: str = "shipped"  # Or the folder of another teacher, or "" to use nothing that ships.
    quick: bool = False  # Makes only the quick model, with no language model.
    method: Annotated[str, ("default", PUBLISHED)] = "default"  # "published" is LexGPT's with nothing added.

    @property
    def encoder_folder(self) -> Path | None:
        return {"shipped": CLAUSE_MODEL, "": None}.get(self.encoder, Path(self.encoder))

    def kept_layers(self, task: Task) -> int:
        """Returns the depth, or 0 for all. Choices rest on the model's own English, which takes all."""
        return self.depth or (0 if task == "choice" else max(_DEPTH, self.layers))

    def learning_layers(self, task: Task) -> int:
        return self.layers or (_CHOICE_LAYERS if task == "choice" else _LAYERS)

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.encoder not in ("shipped", "") and not Path(self.encoder).is_dir():
            raise UserError("“encoder” must be “shipped”, an encoder's folder, or empty.")
        if self.method == PUBLISHED and (self.lora or self.layers or self.depth or self.quick):
            raise UserError(
                "The published method trains every weight. Leave out “lora”, “layers”, “depth” and “quick”."
            )


def read_labeller_recipe(path: Path | None) -> LabellerRecipe:
    return with_keys(LabellerRecipe(), read_keys(path))
