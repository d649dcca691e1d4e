"""The settings of a clause finder's training. The defaults suit a laptop."""

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Annotated

from reviewer.errors import UserError
from reviewer.training.common.recipes import (
    Count,
    CountOrZero,
    NumberRange,
    Rate,
    Recipe,
    Share,
    read_keys,
    with_keys,
)

USUAL_FOLDS = 5
_FOCUSED_FOLDS = 3
_LITTLE_TEXT = 200_000  # Tokens. With no more, cross-fitting and focused training are the defaults.
# How many tokens a network learns from over all its epochs, without cross-fitting and with it.
_TOKEN_BUDGET = {False: 2_000_000, True: 700_000}

_Window = Annotated[int, NumberRange(64)]
_UpToOne = Annotated[float, NumberRange(0, 1)]


@dataclass(frozen=True)
class EncoderRecipe(Recipe):
    """How one encoder is trained."""

    epochs: CountOrZero = 0  # 0 is from 3 to 14, fewer for more text.
    rate: Rate = 1e-4
    head_rate: Rate = 4e-3  # Of the new layer, which starts from nothing.
    batch: Count = 4  # Windows.
    noise: Share = 0.15  # The share of tokens hidden, so that no single word can carry a decision.


@dataclass(frozen=True)
class FinderRecipe(Recipe):
    name: str = ""
    measured_on: str = "examples that were kept out of its training"
    by_heading: tuple[str, ...] = ()  # Types to label from section headings.
    window: _Window = 256  # Tokens.
    # The share of marked sentences that the filter must pass on.
    kept: Annotated[float, NumberRange(0, 1, above=True)] = 0.98
    folds: Annotated[int, NumberRange(2, or_zero=True)] = 0  # 0 is 3 for focused cross-fitting, or else 5.
    # Without this, one fold is kept out for calibration. With it, each is in turn, and the model sees all.
    # That takes several times as long, so by default it is done only when there is little text.
    cross_fit: bool | None = None
    # Spends a processor's time where it counts. Each epoch reads the marked sentences and a sample of those
    # most like them, the encoder's lowest third stays as it is, and the last network starts from the mean of
    # the folds' networks. The filter leans on single words. It is for little text and no teacher.
    focused: bool | None = None
    course: EncoderRecipe = field(default_factory=EncoderRecipe)
    final_epochs: CountOrZero = 0  # Of the model that sees every fold, if it should train for longer.
    head_start: Share = 0  # How much more recall that model has than the tests' models, which set the slider.
    low_lift: _UpToOne = 1  # The share of a lagging type's help that it keeps at the slider's low end.
    length_penalty: _UpToOne = 0  # How much likelier a long finding must be before the slider shows it.
    split_at_footers: bool = False  # For marks that stop at a plain text's page numbers, as CUAD's do.
    teacher: str = ""  # A larger encoder with the same vocabulary, whose answers the model learns too.
    teacher_course: EncoderRecipe = field(default_factory=EncoderRecipe)

    def sized_for(self, tokens: int, sampled: int) -> "FinderRecipe":
        """Returns the recipe with its automatic settings chosen for this much text.

        `sampled` is how many of the tokens an epoch of focused training reads.
        """
        cross_fit = tokens <= _LITTLE_TEXT if self.cross_fit is None else self.cross_fit
        focused = tokens <= _LITTLE_TEXT and not self.teacher if self.focused is None else self.focused
        folds = self.folds or (_FOCUSED_FOLDS if focused and cross_fit else USUAL_FOLDS)
        epochs = min(max(_TOKEN_BUDGET[cross_fit] // max(sampled if focused else tokens, 1), 3), 14)
        course, teacher = (replace(x, epochs=x.epochs or epochs) for x in (self.course, self.teacher_course))
        return replace(
            self, cross_fit=cross_fit, focused=focused, folds=folds, course=course, teacher_course=teacher
        )


@dataclass(frozen=True)
class PublishedRecipe(FinderRecipe):
    """The settings with "method": "published". The defaults suit RoBERTa-base."""

    clause: str = ""  # The one type to find. It may be left out if no other is marked.
    window: _Window = 512  # Tokens of text, or as many as the encoder has room for.
    threshold: Share = 0.3  # The filter passes windows that it scores above this. With 0, it passes all.
    cross_fit: bool | None = False
    focused: bool | None = False
    course: EncoderRecipe = EncoderRecipe(epochs=3, rate=2e-5, head_rate=1e-3, batch=16)
    most_windows: Annotated[int, NumberRange(8, or_zero=True)] = 0  # The size of a fixed sample. 0 is all.
    dropout: bool = True  # Without a GPU, training is about four times as fast with it off.

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.teacher or self.by_heading:
            raise UserError("The published method has no “teacher” and no “by_heading”.")


def read_recipe(path: Path | None) -> FinderRecipe:
    keys = read_keys(path)
    method = keys.pop("method", None)
    if method not in (None, "published"):
        raise UserError("“method” must be “published”, or be left out.")
    return with_keys(PublishedRecipe() if method else FinderRecipe(), keys)
