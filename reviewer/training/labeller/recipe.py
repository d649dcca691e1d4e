"""The settings of a generative model's training. The defaults suit a laptop."""

import json
import math
from dataclasses import dataclass, fields
from pathlib import Path

from reviewer.errors import UserError
from reviewer.shipped import CLAUSE_MODEL

PUBLISHED = "published"


@dataclass(frozen=True)
class LabellerRecipe:
    """Epochs and rate of 0 are chosen to suit the examples and the base model."""

    name: str = ""  # Otherwise the folder's.
    epochs: int = 0
    rate: float = 0
    batch: int = 16  # Examples.
    length: int = 128  # Tokens read at once.
    lora: int = 0  # The adapters' rank. With 0, the model's own layers are trained.
    layers: int = 16  # How many learn, from the top. Those below cost a third as much time.
    seed: int = 0
    encoder: str = "shipped"  # Or an encoder's folder, or "" to do without.
    method: str = "default"  # Or "published", which is LexGPT's with nothing added.

    @property
    def encoder_folder(self) -> Path | None:
        return {"shipped": CLAUSE_MODEL, "": None}.get(self.encoder, Path(self.encoder))

    def __post_init__(self) -> None:
        if self.encoder not in ("shipped", "") and not Path(str(self.encoder)).is_dir():
            raise UserError("“encoder” must be “shipped”, an encoder's folder, or empty.")
        if self.method not in ("default", PUBLISHED):
            raise UserError(f"“method” must be “default” or “{PUBLISHED}”.")
        if self.method == PUBLISHED and (self.lora, self.layers) != (
            LabellerRecipe.lora,
            LabellerRecipe.layers,
        ):
            raise UserError("The published method trains every weight. Leave out “lora” and “layers”.")
        for field in (field for field in fields(self) if field.type is not str):
            value, least = (
                getattr(self, field.name),
                {"batch": 1, "length": 16, "layers": 1}.get(field.name, 0),
            )
            whole = field.name != "rate"
            if type(value) not in ((int,) if whole else (int, float)) or not least <= value < math.inf:
                raise UserError(f"“{field.name}” must be a {'whole ' * whole}number, {least} or more.")


def read_labeller_recipe(path: Path) -> LabellerRecipe:
    try:
        return LabellerRecipe(**json.loads(path.read_text(encoding="utf-8-sig")))
    except (OSError, ValueError, TypeError) as error:
        raise UserError(f"The recipe {path} cannot be read: {error}") from error
