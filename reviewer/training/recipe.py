"""The settings of a clause finder's training. The defaults suit a laptop."""

import json
from dataclasses import dataclass, field, replace
from pathlib import Path

from reviewer.errors import UserError


@dataclass(frozen=True)
class Course:
    """How one encoder is trained."""

    epochs: int = 0  # 0 is from 3 to 14, fewer for more text.
    rate: float = 3e-4
    batch: int = 4  # Windows.
    noise: float = 0.1  # The share of tokens hidden, so that no single word can carry a decision.

    def sized_for(self, tokens: int) -> "Course":
        return replace(self, epochs=self.epochs or min(max(2_000_000 // max(tokens, 1), 3), 14))


@dataclass(frozen=True)
class Recipe:
    name: str = ""
    measured_on: str = "examples that were kept out of its training"
    by_heading: tuple[str, ...] = ()  # Types to label from section headings.
    window: int = 256  # Tokens.
    kept: float = 0.98  # The share of marked sentences that the filter must pass on.
    folds: int = 5
    # Without this, one fold is kept out for calibration. With it, each is in turn, and the model sees all.
    cross_fit: bool = False
    course: Course = field(default_factory=Course)
    final_epochs: int = 0  # With cross-fitting, the model that sees all may train for longer than the tests.
    head_start: float = 0  # How much more recall that model has than the tests' models, which set the slider.
    teacher: str = ""  # A larger encoder with the same vocabulary, whose answers the model learns too.
    teacher_course: Course = field(default_factory=Course)


def read_recipe(path: Path) -> Recipe:
    try:
        fields = json.loads(path.read_text(encoding="utf-8-sig"))
        courses = {name: Course(**fields[name]) for name in ("course", "teacher_course") if name in fields}
        return Recipe(**fields | courses | {"by_heading": tuple(fields.get("by_heading", ()))})
    except (OSError, ValueError, TypeError) as error:
        raise UserError(f"The recipe {path} cannot be read: {error}") from error
