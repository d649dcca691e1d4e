"""Sets the slider for a quick model's type, which has few examples to set it by.

Scores are measured against what an example scores when its contract is left out. On that scale, types and
matters behave much alike. Finished contracts, once there are enough, move the slider to their own recall.
"""

from dataclasses import dataclass

import numpy as np

from reviewer.cascade.card import ENOUGH_TO_MEASURE
from reviewer.cascade.findings import SETTINGS
from reviewer.cascade.quick import DISCOUNT
from reviewer.cascade.tokens import Floats

# These were chosen on the training splits of ContractNLI and, with keywords alone, of CUAD.
_KNOTS = (50, 70, 80, 90, 95, 98)  # Settings of the slider.
_NEEDED = (0.8, 0.6, 0.48, 0.35, 0.15, 0.03)  # At each, the share of an example's score that shows.
_MOST_SHOWN = (3, 5, 8, 12, 20, 30)  # At each, sentences in the average contract.
_FIRST_UNIT, _GREATEST_UNIT = 0.25, 0.55
_EXAMPLES, _LEAST_UNITS = (0, 10), (0.18, 0.33)  # More examples give all wording higher scores.
_BEST_COUNTED = 1.4  # A contract's best score discounts the rest only up to this many units.
# Clauses that were accepted from suggestions are the easy ones, and rejections show that there were
# suggestions. So less is needed: this many units, times the share of answers that were rejections.
_EASY = 0.35
_CERTAIN = 0.4  # What nearly repeats an example shows at any setting.
_SLOPE, _BIAS, _SENTENCES = 6.0, -4.6, 45  # The logit by units, in a contract so long.


def score_unit(example_score: float | None, examples: int) -> float:
    """Returns the score that a new clause of the type can be expected to get.

    It is bounded, since examples may be copies of each other, or have nothing in common.
    """
    least = float(np.interp(examples, _EXAMPLES, _LEAST_UNITS))
    return _FIRST_UNIT if example_score is None else min(max(example_score, least), _GREATEST_UNIT)


def most_discount(unit: float) -> float:
    return DISCOUNT * _BEST_COUNTED * unit


@dataclass(frozen=True)
class SliderCalibration:
    """All its scores are discounted."""

    unit: float
    rejected_share: float  # Of the decisions.
    usual: Floats  # The scores of sentences that were not accepted.
    contracts: int  # That they come from.
    finished: dict[int, list[float]]  # The scores of a finished contract's clauses, when it is left out.

    def thresholds(self, without: int = -1) -> Floats:
        wanted = self.unit * (np.interp(SETTINGS, _KNOTS, _NEEDED) - _EASY * self.rejected_share)
        fair = [score for n, scores in self.finished.items() if n != without for score in scores]
        if len(fair) >= ENOUGH_TO_MEASURE:
            measured = np.quantile(fair, 1 - np.array(SETTINGS) / 100, method="lower")
            wanted += (measured - wanted) * len(fair) / (len(fair) + ENOUGH_TO_MEASURE)
        shown = np.interp(SETTINGS, _KNOTS, _MOST_SHOWN) * self.contracts / len(self.usual)
        return np.maximum(wanted, np.quantile(self.usual, 1 - shown.clip(max=0.5))).clip(max=_CERTAIN)

    def odds(self) -> tuple[float, float]:
        """Returns the slope and bias that turn a score into a logit."""
        longer = np.log(max(len(self.usual) / self.contracts / _SENTENCES, 1))
        return _SLOPE / self.unit, float(_BIAS + _SLOPE * _EASY * self.rejected_share - longer)

    def recall(self) -> tuple[int, dict[str, int]]:
        """Measures recall on finished contracts. Elsewhere, missed clauses were never marked."""
        found = np.zeros(len(SETTINGS), np.int64)
        for n, scores in self.finished.items():
            found += (np.array(scores)[:, None] >= self.thresholds(without=n)).sum(axis=0)
        tested = sum(map(len, self.finished.values()))
        return tested, dict(zip(map(str, SETTINGS), found.tolist(), strict=True))
