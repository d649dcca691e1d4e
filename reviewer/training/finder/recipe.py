"""The settings of a clause finder's training. The defaults suit a laptop."""

import json
from dataclasses import dataclass, field, replace
from pathlib import Path

from reviewer.errors import UserError

_LITTLE = 200_000  # Tokens.
_READ = {
    False: 2_000_000,
    True: 800_000,
}  # Tokens that a network learns from, without cross-fitting and with.


@dataclass(frozen=True)
class EncoderRecipe:
    """How one encoder is trained."""

    epochs: int = 0  # 0 is from 3 to 14, fewer for more text.
    rate: float = 1e-4
    head_rate: float = 4e-3  # Of the new layer, which starts from nothing.
    batch: int = 4  # Windows.
    noise: float = 0.15  # The share of tokens hidden, so that no single word can carry a decision.


@dataclass(frozen=True)
class FinderRecipe:
    name: str = ""
    measured_on: str = "examples that were kept out of its training"
    by_heading: tuple[str, ...] = ()  # Types to label from section headings.
    window: int = 256  # Tokens.
    kept: float = 0.98  # The share of marked sentences that the filter must pass on.
    folds: int = 5
    # Without this, one fold is kept out for calibration. With it, each is in turn, and the model sees all.
    # That takes five times as long, so by default it is done only when there is little text.
    cross_fit: bool | None = None
    course: EncoderRecipe = field(default_factory=EncoderRecipe)
    final_epochs: int = 0  # With cross-fitting, the model that sees all may train for longer than the tests.
    head_start: float = 0  # How much more recall that model has than the tests' models, which set the slider.
    teacher: str = ""  # A larger encoder with the same vocabulary, whose answers the model learns too.
    teacher_course: EncoderRecipe = field(default_factory=EncoderRecipe)

    def sized_for(self, tokens: int) -> "FinderRecipe":
        cross_fit = tokens <= _LITTLE if self.cross_fit is None else self.cross_fit
        epochs = min(max(_READ[cross_fit] // max(tokens, 1), 3), 14)
        course, teacher = (replace(x, epochs=x.epochs or epochs) for x in (self.course, self.teacher_course))
        return replace(self, cross_fit=cross_fit, course=course, teacher_course=teacher)


@dataclass(frozen=True)
class PublishedRecipe(FinderRecipe):
    """With "method": "published". The course suits RoBERTa-base."""

    clause: str = ""  # The one type to find. It may be left out if no other is marked.
    window: int = 512  # Tokens of text, or as many as the encoder has room for.
    threshold: float = 0.3  # The filter passes windows that it scores above this. With 0, it passes all.
    cross_fit: bool | None = False
    course: EncoderRecipe = EncoderRecipe(epochs=3, rate=2e-5, head_rate=1e-3, batch=16)
    most_windows: int = 0  # Learn from a fixed sample of at most this size. 0 is all.
    dropout: bool = True  # Without a GPU, training is about four times as fast with it off.

    def __post_init__(self) -> None:
        if self.teacher or self.by_heading:
            raise ValueError('the published method has no "teacher" and no "by_heading"')
        if not (isinstance(self.clause, str) and isinstance(self.dropout, bool)):
            raise ValueError('"clause" must be the name of one type, and "dropout" true or false')
        if not 0 <= self.threshold < 1:
            raise ValueError('"threshold" must be at least 0 and under 1')
        counts = {"window": (self.window, 64), "most_windows": (self.most_windows or 8, 8)}
        counts |= {"epochs": (self.course.epochs, 0), "batch": (self.course.batch, 1)}
        for name, (count, least) in counts.items():
            if not isinstance(count, int) or count < least:
                raise ValueError(f'"{name}" must be a whole number, at least {least}')


def read_recipe(path: Path) -> FinderRecipe:
    try:
        fields = dict(json.loads(path.read_text(encoding="utf-8-sig")))
        if (method := fields.pop("method", None)) not in (None, "published"):
            raise ValueError('"method" must be "published", or be left out')
        usual = PublishedRecipe() if method else FinderRecipe()
        for name in fields.keys() & {"course", "teacher_course"}:
            fields[name] = replace(getattr(usual, name), **fields[name])
        fields["by_heading"] = tuple(fields.get("by_heading", ()))
        return type(usual)(**fields)
    except (OSError, ValueError, TypeError) as error:
        raise UserError(f"The recipe {path} cannot be read: {error}") from error
